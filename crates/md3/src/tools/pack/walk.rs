//! Every file in a folder on disk, including those that the loader passes over, so that none is dropped unsaid.

use std::path::{Path, PathBuf};

use crate::disk;
use glob::{MatchOptions, Pattern};

use super::allow_list::Exclusion;
use crate::{
    Error,
    assets::files::{MAX_DEPTH, name::join},
    format::text::quoted,
};

const MATCHING: MatchOptions = MatchOptions {
    case_sensitive: false,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// A file, or a folder that was not entered.
pub(super) struct Entry {
    /// The path from the folder that was walked, with forward slashes. A folder's ends in one.
    pub relative: String,
    pub path: PathBuf,
    /// Whether the user asked for it by a glob.
    pub is_included: bool,
    /// Why it cannot be packed, whatever it holds.
    pub exclusion: Option<Exclusion>,
}

struct Glob {
    pattern: Pattern,
    has_matched: bool,
}

struct Walk<'a> {
    /// The game folder, with its links followed.
    real_root: PathBuf,
    /// The walked folder's name inside the game folder.
    inside: &'a str,
    globs: Vec<Glob>,
    /// The folders that are being listed, with their links followed, so that a loop of links ends.
    open_folders: Vec<PathBuf>,
    entries: Vec<Entry>,
}

/// Lists `folder`, which is called `inside` in the game folder `root`, in order of name.
pub(super) fn walk(folder: &Path, root: &Path, inside: &str, globs: &[String]) -> Result<Vec<Entry>, Error> {
    let mut walk = Walk {
        real_root: disk::canonicalize(root).map_err(|error| Error::io(root, error))?,
        inside,
        globs: globs.iter().map(|text| Glob::new(text)).collect::<Result<_, _>>()?,
        open_folders: Vec::new(),
        entries: Vec::new(),
    };
    walk.folder(folder, "", false)?;
    match walk.globs.iter().position(|glob| !glob.has_matched) {
        Some(index) => Err(Error::not_found(format!("holds nothing that matches {}", quoted(&globs[index])))
            .in_file(folder.display())),
        None => Ok(walk.entries),
    }
}

impl Glob {
    fn new(text: &str) -> Result<Self, Error> {
        let slashed = text.replace('\\', "/");
        let trimmed = slashed.trim_start_matches("./").trim_end_matches('/');
        let anchored = if trimmed.contains('/') {
            trimmed.trim_start_matches('/').into()
        } else {
            format!("**/{trimmed}")
        };
        let pattern = Pattern::new(&anchored)
            .map_err(|error| Error::invalid(format!("{} is not a glob: {}", quoted(text), error.msg)))?;
        Ok(Self { pattern, has_matched: false })
    }

    /// Whether the glob spells out a way into `folder`, as `a/b/*.wav` does into `a/b`.
    fn leads_into(&self, folder: &str) -> bool {
        let parts: Vec<&str> = self.pattern.as_str().split('/').collect();
        let depth = folder.split('/').count();
        depth < parts.len()
            && !parts[..depth].contains(&"**")
            && Pattern::new(&parts[..depth].join("/")).is_ok_and(|start| start.matches_with(folder, MATCHING))
    }
}

impl Walk<'_> {
    fn folder(&mut self, path: &Path, relative: &str, is_included: bool) -> Result<(), Error> {
        let failed = |error| Error::io(path, error);
        let mut listing: Vec<PathBuf> = disk::read_dir(path).and_then(Iterator::collect).map_err(failed)?;
        listing.sort();
        self.open_folders.push(disk::canonicalize(path).map_err(failed)?);
        for item in listing {
            self.item(item, relative, is_included)?;
        }
        self.open_folders.pop();
        Ok(())
    }

    fn item(&mut self, path: PathBuf, folder: &str, is_in_included: bool) -> Result<(), Error> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut relative = join(folder, &name);
        let is_folder = disk::is_dir(&path);
        // Every glob is tried, so that each one that matches is known to.
        let is_included = self.matches(&relative) | is_in_included;
        let is_asked_for = is_included || (is_folder && self.leads_into(&relative));
        let reason =
            self.obstacle(&path, &name).or_else(|| self.doubt(&path, &name).filter(|_| !is_asked_for));
        if is_folder {
            if reason.is_none() {
                return self.folder(&path, &relative, is_included);
            }
            relative.push('/');
        }
        self.entries.push(Entry { relative, path, is_included, exclusion: reason.map(Exclusion::always) });
        Ok(())
    }

    /// Why something cannot go into a pk3 at all.
    fn obstacle(&self, path: &Path, name: &str) -> Option<&'static str> {
        if name.contains([char::REPLACEMENT_CHARACTER, '\\']) {
            Some("its name is not UTF-8, or holds a backslash")
        } else if disk::is_dir(path) {
            let is_loop = disk::canonicalize(path).is_ok_and(|real| self.open_folders.contains(&real));
            (is_loop || self.open_folders.len() > MAX_DEPTH)
                .then_some("a loop of links, or too deep a folder")
        } else {
            (!disk::is_file(path)).then_some("a broken link, or no ordinary file")
        }
    }

    /// Why something is left out unless it is asked for.
    fn doubt(&self, path: &Path, name: &str) -> Option<&'static str> {
        let leads_out = || !disk::canonicalize(path).is_ok_and(|real| real.starts_with(&self.real_root));
        if name.starts_with('.') {
            Some("hidden")
        } else if path.is_symlink() && disk::is_dir(path) {
            Some("a link to a folder")
        } else if path.is_symlink() && leads_out() {
            Some("a link that leads out of the game folder")
        } else if disk::is_dir(path) && name.to_lowercase().ends_with(".pk3dir") {
            Some("a pack of its own")
        } else {
            None
        }
    }

    /// A glob may start from the walked folder or from the game folder.
    fn spellings(&self, relative: &str) -> [String; 2] {
        [relative.into(), join(self.inside, relative)]
    }

    fn matches(&mut self, relative: &str) -> bool {
        let spellings = self.spellings(relative);
        let mut is_matched = false;
        for glob in &mut self.globs {
            if spellings.iter().any(|path| glob.pattern.matches_with(path, MATCHING)) {
                glob.has_matched = true;
                is_matched = true;
            }
        }
        is_matched
    }

    fn leads_into(&self, relative: &str) -> bool {
        self.spellings(relative).iter().any(|folder| self.globs.iter().any(|glob| glob.leads_into(folder)))
    }
}
