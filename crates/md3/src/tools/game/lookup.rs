//! How the game finds a file, and reads it.

use crate::{
    GameFiles,
    assets::files::{FileRef, WrongChecksum, name::normalize},
    limits::MAX_GAME_PATH_BYTES,
};

/// The files as the game finds them: by their exact paths.
#[derive(Clone, Copy)]
pub(crate) struct Lookup<'a> {
    pub files: &'a GameFiles,
    /// Files built into the program count only for a model that is one of them.
    pub has_built_in: bool,
}

impl Lookup<'_> {
    /// Case, the direction of slashes and one leading slash do not matter. `.`, `..` and `//` lead nowhere.
    pub fn find(self, path: &str) -> Option<FileRef> {
        let written = path.strip_prefix(['/', '\\']).unwrap_or(path).replace('\\', "/").to_lowercase();
        let name = normalize(path).filter(|name| *name == written)?;
        self.files.find(&name).filter(|file| self.has_built_in || !file.is_built_in())
    }

    /// The first of a player's `names` that exists and fits in a path. Outside `models/`, the length is not yet known.
    pub fn first(self, names: &[String]) -> Option<(String, FileRef)> {
        let fits = |name: &&String| name.len() <= MAX_GAME_PATH_BYTES || !name.starts_with("models/");
        names.iter().filter(fits).find_map(|name| Some((name.clone(), self.find(name)?)))
    }
}

/// The bytes that the game gets of a text file. It never looks at a checksum, and takes what it cannot read as empty.
pub(crate) fn read_text(file: &FileRef) -> Vec<u8> {
    file.read_text().unwrap_or_else(|error| {
        WrongChecksum::of(&error).map(|wrong| wrong.bytes.clone()).unwrap_or_default()
    })
}

/// How a loose file that was found as `path` is spelt on disk, if that differs. Only a pk3 ignores case everywhere.
pub(crate) fn other_case(path: &str, file: &FileRef) -> Option<String> {
    let FileRef::Disk(file) = file else { return None };
    let written: Vec<&str> = path.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    let on_disk: Vec<_> = file.iter().map(|part| part.to_string_lossy()).collect();
    let on_disk = on_disk[on_disk.len().checked_sub(written.len())?..].join("/");
    let written = written.join("/");
    (written != on_disk && written.eq_ignore_ascii_case(&on_disk)).then_some(on_disk)
}

/// Something that has been worked out for one set of game files, and is kept until another set is asked about.
pub(crate) struct PerFiles<T>(Option<(GameFiles, T)>);

impl<T> Default for PerFiles<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> PerFiles<T> {
    pub fn get(&mut self, files: &GameFiles, make: impl FnOnce() -> T) -> &mut T {
        self.0.take_if(|(known, _)| !known.is_same(files));
        &mut self.0.get_or_insert_with(|| (files.clone(), make())).1
    }
}
