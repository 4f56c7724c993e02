//! Every command that writes is interrupted at each call that changes the disk, and must leave all or nothing.
//!
//! `strace` makes the interruptions, so the program under test is the one that users get.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Output};

use crate::support::{Folder, assert_mentions, exited, player_files, squares};
use crate::x11::Desktop;

/// The system calls that change the disk, on any processor. `?` passes over one that a processor lacks.
const CALLS: &str = "write,fsync,?mkdir,mkdirat,?rename,?renameat,renameat2,?link,linkat,fchmod";
const BIPED: &str = include_str!("../released/0.2.0/biped.gltf");

/// Each path under a folder, with its bytes if it is a file.
type Tree = BTreeMap<String, Option<Vec<u8>>>;

fn tree_of(folder: &Path) -> Tree {
    let mut tree = Tree::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            tree.extend(
                tree_of(&entry.path()).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
            );
        }
        tree.insert(name, std::fs::read(entry.path()).ok());
    }
    tree
}

/// A command whose outputs all lie in `out/`.
struct Trial {
    folder: Folder,
    arguments: &'static str,
    /// The display, for a command that opens a window.
    desktop: Option<Desktop>,
    before: Tree,
    after: Tree,
    /// Each call that it makes on `out/`: the call's name, and which of that name it is, counted from 1.
    calls: Vec<(String, usize)>,
}

impl Trial {
    /// `earlier` are the commands that leave older outputs.
    fn new(earlier: &[&str], arguments: &'static str) -> Self {
        let folder = Folder::new();
        folder.write("biped.gltf", BIPED);
        folder.write("short.toml", "version = 1\nheight = 40\n");
        folder.write("square.md3", squares(&[("skin", 0.0)]).to_bytes());
        for (name, bytes) in player_files("wisp", "wisp") {
            folder.write(&format!("mod/{name}"), bytes);
        }
        std::fs::create_dir(folder.path("out")).unwrap();
        for arguments in earlier {
            folder.exits(0, arguments);
        }
        let before = tree_of(&folder.path("out"));
        let desktop = arguments.starts_with("play").then(Desktop::new);
        let mut trial = Self { folder, arguments, desktop, before, after: Tree::new(), calls: Vec::new() };

        let whole = trial.run(None);
        assert!(whole.status.success(), "{}", String::from_utf8_lossy(&whole.stderr));
        trial.after = trial.tree();
        assert!(trial.after != trial.before, "{arguments} changed nothing");
        let mut counts = BTreeMap::new();
        for line in std::fs::read_to_string(trial.folder.path("trace")).unwrap().lines() {
            let Some((call, operands)) = line.split_once('(') else { continue };
            let count: &mut usize = counts.entry(call).or_default();
            *count += 1;
            if operands.contains(trial.folder.path("out").canonicalize().unwrap().to_str().unwrap()) {
                trial.calls.push((call.into(), *count));
            }
        }
        assert!(trial.calls.iter().any(|(call, _)| call == "write"), "{arguments}: no write was seen");
        if trial.desktop.is_some() {
            // A window wakes itself with writes of its own, so their numbers differ from run to run. A draft is still
            // interrupted, at the `fsync` that follows its write.
            trial.calls.retain(|(call, _)| call != "write");
        }
        trial
    }

    fn tree(&self) -> Tree {
        tree_of(&self.folder.path("out"))
    }

    /// Runs it on the older outputs. Only the main thread is traced, which is the one that writes.
    fn run(&self, fault: Option<String>) -> Output {
        std::fs::remove_dir_all(self.folder.path("out")).unwrap();
        std::fs::create_dir(self.folder.path("out")).unwrap();
        for (name, bytes) in &self.before {
            match bytes {
                Some(bytes) => self.folder.write(&format!("out/{name}"), bytes),
                None => std::fs::create_dir_all(self.folder.path("out").join(name)).unwrap(),
            }
        }
        let mut strace = Command::new("env");
        strace.args([
            "--default-signal",
            "strace",
            "-o",
            "trace",
            "-y",
            "-s",
            "0",
            "-e",
            &format!("trace={CALLS}"),
        ]);
        strace.args(fault.map(|fault| format!("--inject={fault}")));
        self.finish(self.folder.command_under(strace, self.arguments))
    }

    fn finish(&self, mut command: Command) -> Output {
        if let Some(desktop) = &self.desktop {
            // The driver's cache makes folders and renames files too.
            command.env("DISPLAY", &desktop.display).env("MESA_SHADER_CACHE_DISABLE", "true");
        }
        command.output().unwrap()
    }

    fn leaves_all_or_nothing(&self) {
        for (call, number) in &self.calls {
            for fault in ["error=ENOSPC", "signal=TERM"] {
                let place = format!("{}: {fault} at {call} {number}", self.arguments);
                let output = self.run(Some(format!("{call}:{fault}:when={number}")));
                let tree = self.tree();
                match output.status.code() {
                    Some(0) => assert!(tree == self.after, "{place}: it succeeded with {:?}", tree.keys()),
                    Some(1) => {
                        assert!(tree == self.before, "{place}: it failed with {:?}", tree.keys());
                        let message = String::from_utf8_lossy(&output.stderr);
                        assert!(
                            message.contains("out/") && message.contains("cannot be written"),
                            "{place}: {message}"
                        );
                    }
                    None => assert!(
                        tree == self.before || tree == self.after,
                        "{place}: it left {:?}",
                        tree.keys()
                    ),
                    Some(code) => panic!("{place}: exit {code}"),
                }
                assert!(
                    call != "write" || fault != "error=ENOSPC" || !output.status.success(),
                    "{place}: no error"
                );
            }
        }
    }

    /// Nothing can be done about SIGKILL, but each file must be whole, and the same command must then finish the job.
    fn recovers_from_being_killed(&self) {
        let is_shown = |name: &String| !name.contains(".md3-arena-");
        for (call, number) in self.calls.iter().filter(|(call, _)| call.starts_with("rename")) {
            let place = format!("{}: killed at {call} {number}", self.arguments);
            assert_eq!(
                self.run(Some(format!("{call}:signal=KILL:when={number}"))).status.code(),
                None,
                "{place}"
            );
            for (name, bytes) in self.tree().iter().filter(|(name, _)| is_shown(name)) {
                assert!(
                    [&self.before, &self.after].iter().any(|tree| tree.get(name) == Some(bytes)),
                    "{place}: {name}"
                );
            }
            exited(0, self.finish(self.folder.command(self.arguments)));
            let mut tree = self.tree();
            tree.retain(|name, _| is_shown(name));
            assert!(tree == self.after, "{place}: the second try left {:?}", tree.keys());
        }
    }
}

fn interrupt(earlier: &[&str], arguments: &'static str) {
    let trial = Trial::new(earlier, arguments);
    trial.leaves_all_or_nothing();
    trial.recovers_from_being_killed();
}

#[test]
fn simulate() {
    let older = "simulate box-box --ticks 1 --size 16x16 --record out/a.toml --screenshot out/a.png";
    interrupt(&[older], "simulate box-box --ticks 2 --size 32x32 --record out/a.toml --screenshot out/a.png");
}

#[test]
fn play() {
    let older = "simulate box-box --ticks 1 --record out/a.toml";
    interrupt(&[older], "play box-box --ticks 3 --size 64x64 --record out/a.toml");
}

#[test]
fn render() {
    interrupt(
        &["render square.md3 --size 16x16 --out out/a.png"],
        "render square.md3 --size 32x32 --out out/a.png",
    );
}

#[test]
fn export() {
    interrupt(&["export square.md3 --metres --out out/a.glb"], "export square.md3 --out out/a.glb");
    interrupt(&[], "export square.md3 --out out/a.md3");
}

#[test]
fn pack() {
    interrupt(&["import biped.gltf --out out/a.pk3"], "pack mod --out out/a.pk3");
}

#[test]
fn new_skin() {
    interrupt(&["new-skin wisp older --out out/skins"], "new-skin wisp newer --out out/skins");
}

#[test]
fn import_into_a_new_folder() {
    interrupt(&[], "import biped.gltf --out out/game --name ada --save-recipe out/ada.toml");
}

#[test]
fn import_over_an_older_one() {
    let older = "import biped.gltf --out out/game --name ada --recipe short.toml";
    interrupt(&[older], "import biped.gltf --out out/game --name ada --overwrite");
    interrupt(
        &["import biped.gltf --out out/a.md3 --recipe short.toml"],
        "import biped.gltf --out out/a.md3 --overwrite",
    );
}

#[test]
fn a_limit_on_the_size_of_files_is_an_error_and_no_crash() {
    let folder = Folder::new();
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -f 8; exec env --default-signal \"$@\"", "sh"]);
    let output = folder.command_under(shell, "new-skin wisp neon --out neon").output().unwrap();
    assert_mentions(&exited(1, output).1, &["neon", "cannot be written"]);
    assert!(tree_of(&folder.path("")).is_empty());
}
