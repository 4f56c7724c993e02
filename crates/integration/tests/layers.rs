//! Folders show the layers: in each crate, a module uses only those before it in [`LAYERS`].
//!
//! Every path in the source counts, whether it is in a `use`, a type, an expression or a macro, and unit tests are no
//! exception. Paths are followed through `super::` and through the root's re-exports. Method calls are not seen, so a
//! type's `impl` in a higher layer must hold only what higher layers call.

#[path = "layers/source.rs"]
mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use source::{ItemPath, SourceFile, Use};

/// A folder of sources, and its modules from the lowest layer to the highest.
const LAYERS: &[(&str, &str)] = &[
    ("app/src", "platform content render play viewer window cli link"),
    ("arena/src", "cpu error random scene level actor crowd sim run"),
    ("assetgen/src", "error math output rig paint mesh bake motion characters player weapon flash arena"),
    ("collide/src", "math shape query slide index world mover"),
    ("md3/src", "format pose assets tools"),
    ("md3/src/assets", "files tga log material player dialect game_path asset load figure fuzz"),
    (
        "md3-import/src",
        "error limits math words scene read rig motion mesh layout texture recipe convert import",
    ),
    ("md3-wgpu/src", "view load frame gpu"),
];

#[test]
fn each_folder_uses_only_those_before_it() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut faults = Vec::new();
    for (folder, order) in LAYERS {
        let (name, parent) = folder.split_once("/src").unwrap();
        let mut files = Vec::new();
        read_sources(&crates.join(name).join("src"), "", &mut files);
        for fault in Layers::new(&files, parent, order).faults() {
            faults.push(format!("crates/{name}/src/{fault}"));
        }
    }
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

/// Adds every Rust file under `folder` to `files`, with `prefix` before its name.
fn read_sources(folder: &Path, prefix: &str, files: &mut Vec<SourceFile>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = format!("{prefix}{}", path.file_name().unwrap().display());
        if path.is_dir() {
            read_sources(&path, &format!("{name}/"), files);
        } else if name.ends_with(".rs") {
            files.push(SourceFile::parse(&name, &fs::read_to_string(&path).unwrap()));
        }
    }
}

/// The layers of one module of a crate, their *parent*. Its own file, such as `lib.rs`, stands above them all: they may
/// use its constants and what it re-exports, and nothing else of it.
struct Layers<'a> {
    files: &'a [SourceFile],
    /// It is empty for the crate's root.
    parent: ItemPath,
    order: Vec<&'a str>,
}

impl<'a> Layers<'a> {
    /// `parent` is a folder inside `src`, and `order` names its modules, with spaces between.
    fn new(files: &'a [SourceFile], parent: &str, order: &'a str) -> Self {
        let parent = parent.split('/').filter(|name| !name.is_empty()).map(String::from).collect();
        Self { files, parent, order: order.split(' ').collect() }
    }

    /// A line for each fault.
    fn faults(&self) -> BTreeSet<String> {
        let mut faults = BTreeSet::new();
        for file in self.files {
            for (line, fault) in self.faults_in(file) {
                faults.insert(format!("{}:{line}: {fault}", file.name));
            }
        }
        for &layer in &self.order {
            if !self.files.iter().any(|file| self.child_holding(&file.module) == Some(layer)) {
                faults.insert(format!("{layer}: there is no such layer"));
            }
        }
        faults
    }

    /// The line and the text of each fault in one file.
    fn faults_in(&self, file: &SourceFile) -> Vec<(usize, String)> {
        if self.is_above_the_layers(file) {
            // The names that a glob brings in could not be followed.
            let globs = file.uses.iter().filter(|used| used.is_glob && used.path.is_some());
            return globs.map(|used| (used.line, "re-exports with `*`; list the names".into())).collect();
        }
        match self.child_holding(&file.module) {
            None => Vec::new(),
            Some(layer) if self.rank(layer).is_none() => {
                vec![(1, format!("`{layer}` is not in the order of layers"))]
            }
            Some(layer) => {
                file.uses.iter().filter_map(|used| Some((used.line, self.fault_of(layer, used)?))).collect()
            }
        }
    }

    /// What is wrong with this use in `layer`, if anything is.
    fn fault_of(&self, layer: &str, used: &Use) -> Option<String> {
        let path = self.follow_re_exports(used.path.clone()?)?;
        if self.parent.starts_with(&path) {
            return Some(format!("`{layer}` imports every layer at once"));
        }
        let target = self.child_holding(&path)?;
        match self.rank(target) {
            Some(rank) if Some(rank) <= self.rank(layer) => None,
            Some(_) => Some(format!("`{layer}` uses `{target}`, which comes after it")),
            None if self.files.iter().any(|file| file.constants.contains(&path)) => None,
            None => Some(format!("`{layer}` uses `{target}`, which is above every layer")),
        }
    }

    /// Where `path` really leads; `None` if that is into another crate.
    fn follow_re_exports(&self, mut path: ItemPath) -> Option<ItemPath> {
        let files = self.files.iter().filter(|file| self.is_above_the_layers(file));
        let uses = files.flat_map(|file| &file.uses);
        let mut re_exports: BTreeMap<&ItemPath, &Use> =
            uses.filter_map(|used| Some((used.imported_as.as_ref()?, used))).collect();
        // A module and a function may share a name, and a layer's name always means the layer.
        while self.child_holding(&path).is_none_or(|child| self.rank(child).is_none())
            && let Some(name) = re_exports.keys().copied().find(|name| path.starts_with(name))
        {
            let target = re_exports.remove(name)?.path.as_ref()?;
            path = [target, &path[name.len()..]].concat();
        }
        Some(path)
    }

    /// Whether `file` is the parent's own, or that of a module which the parent is in.
    fn is_above_the_layers(&self, file: &SourceFile) -> bool {
        self.parent.starts_with(&file.module)
    }

    /// The name that follows the parent's in `path`, if that leads inside the parent.
    fn child_holding<'p>(&self, path: &'p [String]) -> Option<&'p str> {
        path.strip_prefix(&self.parent[..])?.first().map(String::as_str)
    }

    fn rank(&self, layer: &str) -> Option<usize> {
        self.order.iter().position(|&name| name == layer)
    }
}

/// The check itself, on a small crate whose layers are `low`, `middle` and `high`.
mod the_check {
    use super::*;

    const ROOT: &str = "
        mod low; mod middle; mod high;
        pub use glam;
        pub use self::{low::Plain, high::{Fancy as Renamed, inner}};
        pub use high::Fancy;
        use crate::Fancy as Chained;
        pub const LIMIT: u32 = 1;
        pub struct Options;";

    fn faults_of(files: &[(&str, &str)], parent: &str, order: &str) -> Vec<String> {
        let files: Vec<SourceFile> = files.iter().map(|(name, text)| SourceFile::parse(name, text)).collect();
        Layers::new(&files, parent, order).faults().into_iter().collect()
    }

    /// The faults that are found when `middle/part.rs` holds `text`.
    fn faults(text: &str) -> Vec<String> {
        let files = [
            ("lib.rs", ROOT),
            ("low.rs", ""),
            ("middle/mod.rs", ""),
            ("middle/part.rs", text),
            ("high.rs", ""),
        ];
        faults_of(&files, "", "low middle high")
    }

    #[test]
    fn finds_every_way_to_name_a_higher_layer() {
        for text in [
            "use crate::high::Fancy;",
            "use crate::high;",
            "use crate::high::*;",
            "use crate::{low::Plain, high::{self as up}};",
            "use {std::fmt, crate::{{high::Fancy}}};",
            "pub(crate) use super::super::high::Fancy;",
            "use super::{super::high};",
            "use self::super::super::Fancy;",
            "use crate::Fancy;",
            "use crate::{LIMIT, Renamed};",
            "use crate::Chained;",
            "use crate::inner::Deep;",
            "fn make() -> Vec<crate::Fancy> { Vec::new() }",
            "fn make() { let _ = crate::high::make::<u8>(); }",
            "fn make() { println!(\"{}\", crate::Fancy::NAME); }",
            "struct Holder { field: crate::Fancy }",
            "macro_rules! make { () => { $crate::high::Fancy } }",
            "mod tests { use super::super::super::high; }",
        ] {
            assert_eq!(
                faults(text),
                ["middle/part.rs:1: `middle` uses `high`, which comes after it"],
                "{text}"
            );
        }
    }

    #[test]
    fn allows_lower_layers_constants_and_other_crates() {
        for text in [
            "use crate::{LIMIT, Plain, glam::Vec2, low::*, middle::Own};",
            "use super::{high, *};",
            "mod tests { use super::super::high; use super::*; }",
            "use other::high::Fancy; fn make(high: u8) { other::Fancy::new(high) }",
            "pub(crate) struct A; pub(super) struct B; pub(in crate::middle) struct C;",
            "impl Own { fn get(self: Box<Self>) -> impl Sized + use<> { self.high } }",
            "/// See [`crate::high::Fancy`].\nconst TEXT: &str = \"crate::high\"; // crate::high",
        ] {
            assert_eq!(faults(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn refuses_what_would_hide_a_use() {
        for text in
            ["use crate::*;", "use super::super::*;", "use crate as root;", "use crate::{self as root};"]
        {
            assert_eq!(faults(text), ["middle/part.rs:1: `middle` imports every layer at once"], "{text}");
        }
        assert_eq!(
            faults("\n\nuse crate::Options;"),
            ["middle/part.rs:3: `middle` uses `Options`, which is above every layer"]
        );
        assert_eq!(
            faults_of(&[("lib.rs", "mod low; pub use low::*;"), ("low.rs", "")], "", "low"),
            ["lib.rs:1: re-exports with `*`; list the names"]
        );
    }

    #[test]
    fn holds_the_order_to_the_modules_that_there_are() {
        assert_eq!(
            faults_of(&[("lib.rs", ""), ("low.rs", ""), ("new/mod.rs", "")], "", "low gone"),
            ["gone: there is no such layer", "new/mod.rs:1: `new` is not in the order of layers"]
        );
    }

    #[test]
    fn follows_the_roots_re_exports_into_a_folders_own_layers() {
        let files = [
            ("lib.rs", "mod base; mod folder; pub use folder::Second; pub use base::Base;"),
            ("base.rs", ""),
            ("folder/mod.rs", "mod first; mod second; pub use second::Second;"),
            ("folder/first.rs", "use crate::Base;\nuse crate::Second;"),
            ("folder/second.rs", "use super::first::First;"),
        ];
        assert_eq!(
            faults_of(&files, "/folder", "first second"),
            ["folder/first.rs:2: `first` uses `second`, which comes after it"]
        );
    }
}
