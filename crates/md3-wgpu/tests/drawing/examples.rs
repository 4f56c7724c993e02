//! Runs the programs in `examples/`. `cargo test` builds them, unless it is narrowed to one test program.

use std::path::PathBuf;
use std::process::Command;

use crate::host::ASSETS;

fn example(name: &str) -> Command {
    // This test program is in `deps`, beside `examples`.
    let mut path = std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples");
    path.push(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    assert!(path.is_file(), "{} is not built: run `cargo test` without `--test`", path.display());
    Command::new(path)
}

/// An empty folder for one test.
fn scratch_folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("md3-wgpu-{name}"));
    if folder.exists() {
        std::fs::remove_dir_all(&folder).unwrap();
    }
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn draw_model_saves_the_frame_that_it_is_given() {
    let folder = scratch_folder("draw_model");
    let [early, later] = ["2.4", "9"].map(|frame| {
        let out = folder.join(format!("{frame}.png"));
        let mut command = example("draw_model");
        command.current_dir(format!("{ASSETS}/models/players/vanguard"));
        assert!(command.args(["lower.md3", "default.png", frame]).arg(&out).status().unwrap().success());
        image::open(out).unwrap().into_rgba8()
    });
    let background = early[(0, 0)];
    assert!(early.pixels().filter(|&&pixel| pixel != background).count() > 20_000);
    assert!(early != later);
}

#[cfg(target_os = "linux")]
mod in_a_window {
    use std::io::{BufRead, BufReader};
    use std::process::{Child, Stdio};
    use std::time::{Duration, Instant};

    use super::*;

    const RED: [u8; 3] = [255, 0, 0];
    const CYAN: [u8; 3] = [0, 255, 255];
    /// Only a failing test waits this long.
    const PATIENCE: Duration = Duration::from_secs(90);

    /// A process that does not outlive its test.
    struct Process(Child);

    impl Drop for Process {
        fn drop(&mut self) {
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
    }

    /// A private X server, which keeps its screen in a file.
    struct Desktop {
        _server: Process,
        display: String,
        screen: PathBuf,
    }

    impl Desktop {
        fn start() -> Self {
            let folder = scratch_folder("minimal");
            let mut xvfb = Command::new("Xvfb");
            xvfb.args("-displayfd 1 -screen 0 800x600x24 -nolisten tcp -nocursor -noreset -fbdir".split(' '));
            xvfb.arg(&folder).stdout(Stdio::piped()).stderr(Stdio::null());
            let mut server = Process(xvfb.spawn().expect("Xvfb: `just test` installs it"));
            let mut number = String::new();
            BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
            assert!(!number.is_empty(), "Xvfb did not start");
            Self {
                _server: server,
                display: format!(":{}", number.trim()),
                screen: folder.join("Xvfb_screen0"),
            }
        }

        fn xdotool(&self, arguments: &str) {
            let status =
                Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).status();
            assert!(status.expect("xdotool: `just test` installs it").success(), "xdotool {arguments}");
        }

        /// The column of each pixel of that colour on the screen.
        fn columns_of(&self, [red, green, blue]: [u8; 3]) -> Vec<usize> {
            let file = std::fs::read(&self.screen).unwrap();
            let (pixels, _) = file[file.len() - 800 * 600 * 4..].as_chunks::<4>();
            let matching = pixels.iter().enumerate().filter(|(_, pixel)| pixel[..3] == [blue, green, red]);
            matching.map(|(index, _)| index % 800).collect()
        }

        /// Whether there are outlines in one colour, and none in the other.
        fn shows_only(&self, color: [u8; 3], other: [u8; 3]) -> bool {
            self.columns_of(color).len() > 300 && self.columns_of(other).is_empty()
        }
    }

    #[track_caller]
    fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !is_done() {
            assert!(Instant::now() < deadline, "gave up waiting until {what}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[test]
    fn the_minimal_games_bounds_turn_red_while_the_players_touch() {
        let desktop = Desktop::start();
        let mut command = example("minimal");
        command
            .env("DISPLAY", &desktop.display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env_remove("WAYLAND_DISPLAY");
        let mut game = Process(command.spawn().unwrap());
        wait_until("the players stand apart", || desktop.shows_only(CYAN, RED));
        desktop.xdotool("search --sync --name ^Minimal$ windowfocus --sync");

        // The hero runs to and fro through the guard, in case the screen is not looked at while they touch.
        let mut key = "d";
        desktop.xdotool("keydown d");
        wait_until("the bounds are red", || {
            let outlines = desktop.columns_of(CYAN);
            let is_at_the_far_end = match key {
                "d" => outlines.iter().any(|&column| column > 680),
                _ => outlines.iter().any(|&column| column < 250),
            };
            if is_at_the_far_end {
                desktop.xdotool(&format!("keyup {key}"));
                key = if key == "d" { "a" } else { "d" };
                desktop.xdotool(&format!("keydown {key}"));
            }
            desktop.shows_only(RED, CYAN)
        });

        desktop.xdotool(&format!("keyup {key} keydown Left"));
        wait_until("they have parted", || desktop.shows_only(CYAN, RED));
        desktop.xdotool("keyup Left key Escape");
        wait_until("it ends", || game.0.try_wait().unwrap().is_some());
        assert!(game.0.wait().unwrap().success());
    }
}
