//! All the shader scripts of a game folder, and which definition of a material the game takes.

use std::{collections::HashMap, rc::Rc};

use super::{
    Effect, Fault, Lookup, PerFiles,
    material::Reading,
    read_text,
    script::{Definition, Script},
};
use crate::{
    GameFiles,
    assets::files::{FileRef, name::split_extension},
    format::text::decode,
    limits::MAX_GAME_PATH_BYTES,
    material::script_files,
};

/// One definition of a material, with the script that it is in.
#[derive(Clone)]
pub(crate) struct Defined {
    pub file: FileRef,
    script: Rc<Script>,
    index: usize,
}

impl Defined {
    pub fn all_in(file: &FileRef, script: &Rc<Script>) -> impl Iterator<Item = Self> {
        (0..script.definitions.len()).map(|index| Self { file: file.clone(), script: script.clone(), index })
    }

    pub fn definition(&self) -> &Definition {
        &self.script.definitions[self.index]
    }

    /// What the game makes of the material.
    pub fn read(&self) -> Reading {
        self.script.material(self.definition())
    }

    /// The material's words in lower case, so that two definitions can be compared.
    pub fn words(&self) -> impl Iterator<Item = String> {
        self.script.words(self.definition())
    }
}

impl PartialEq for Defined {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && self.file == other.file
    }
}

/// Each material's definitions, starting with the one that the game takes.
type Index = HashMap<String, Vec<Defined>>;
type ReadScripts = HashMap<FileRef, Result<Rc<Script>, Fault>>;

/// The scripts that have been read as the game reads them.
#[derive(Default)]
pub(crate) struct Scripts {
    read: ReadScripts,
    index: PerFiles<Index>,
    index_with_built_in: PerFiles<Index>,
    by_label: PerFiles<HashMap<String, FileRef>>,
}

impl Scripts {
    /// A script, or why the game drops it. A file that cannot be read defines nothing.
    pub fn read(&mut self, file: &FileRef) -> Result<Rc<Script>, Fault> {
        self.read.entry(file.clone()).or_insert_with_key(read_script).clone()
    }

    /// The definition that the game takes for the name in a skin or a surface.
    pub fn find(&mut self, game: Lookup<'_>, name: &str) -> Option<Defined> {
        let stem = split_extension(name).0;
        let key = stem[..stem.floor_char_boundary(MAX_GAME_PATH_BYTES)].to_lowercase();
        self.index(game).get(&key)?.first().cloned()
    }

    /// The first `count` definitions of a material that the game does not take.
    pub fn losers(&mut self, game: Lookup<'_>, name: &str, count: usize) -> Vec<Defined> {
        self.index(game).get(name).into_iter().flatten().skip(1).take(count).cloned().collect()
    }

    /// The script of `files` that messages call `label`.
    pub fn labelled(&mut self, files: &GameFiles, label: &str) -> Option<FileRef> {
        let by_label =
            || script_files(files).into_iter().map(|found| (found.file.to_string(), found.file)).collect();
        self.by_label.get(files, by_label).get(label).cloned()
    }

    fn index(&mut self, game: Lookup<'_>) -> &Index {
        let index = if game.has_built_in { &mut self.index_with_built_in } else { &mut self.index };
        index.get(game.files, || build_index(game, &mut self.read))
    }
}

fn build_index(game: Lookup<'_>, read: &mut ReadScripts) -> Index {
    let mut index = Index::new();
    let files = script_files(game.files).into_iter().map(|found| found.file);
    for file in files.filter(|file| game.has_built_in || !file.is_built_in()) {
        let Ok(script) = read.entry(file.clone()).or_insert_with_key(read_script) else { continue };
        for defined in Defined::all_in(&file, script) {
            index.entry(defined.definition().name.clone()).or_default().push(defined);
        }
    }
    index
}

fn read_script(file: &FileRef) -> Result<Rc<Script>, Fault> {
    let bytes = read_text(file);
    if needs_decoding(&bytes) {
        return Err(Fault::of_encoding(&bytes, Effect::IGNORED_SCRIPT));
    }
    Script::read(&bytes).map(Rc::new)
}

/// Whether the game would find more materials in a script once that had been decoded.
pub(crate) fn needs_decoding(bytes: &[u8]) -> bool {
    let material_count = |text: &[u8]| Script::read(text).map_or(0, |script| script.definitions.len());
    !is_plain_text(bytes)
        && material_count(bytes) < material_count(decode(bytes).unwrap_or_default().as_bytes())
}

/// Whether decoding could change nothing that matters, which spares most scripts a second reading.
fn is_plain_text(bytes: &[u8]) -> bool {
    let has_cr_line_ends = bytes.contains(&b'\r') && !bytes.contains(&b'\n');
    bytes.is_ascii() && !bytes.contains(&0) && !bytes.contains(&b'`') && !has_cr_line_ends
}
