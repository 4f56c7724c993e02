//! The first step of packing: which of a folder's files go in.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use super::{
    ChangeKind, Options,
    allow_list::{self, Exclusion, Surroundings},
    contents::{Contents, LeftOut},
    walk::{Entry, walk},
};
use crate::{
    Error, GameFiles, GamePath,
    assets::files::{
        FileRef, disk,
        name::{join, normalize, split, split_extension},
    },
    format::text::{Lexer, decode},
    material::is_script,
    tools::game::{self, script::Script},
};

pub(super) fn gather(base: &GameFiles, folder: &Path, options: &Options) -> Result<Contents, Error> {
    if !disk::is_dir(folder) {
        let cause = if disk::exists(folder) {
            "is a file; name the folder to pack".into()
        } else {
            format!("no such folder{}", disk::did_you_mean_sibling(folder))
        };
        return Err(Error::not_found(cause).in_file(folder.display()));
    }
    let place = GamePath::of(folder);
    let inside = place.inside.to_string_lossy().replace('\\', "/");
    // Others will have the pk3, and neither its older copy nor the loose files that it is made from.
    let installed = base
        .without_pk3s_named(options.pk3_name.as_deref().unwrap_or_default())
        .without_loose_files_of(&place.root);
    let mut contents = Contents::new(installed, &folder.display().to_string());
    contents.loose_files = base.loose(&place.root)?;

    let mut included = HashSet::new();
    let mut entries = walk(folder, &place.root, &inside, &options.globs)?;
    // Of names that differ only in case, the loader takes the one in lower case.
    entries.sort_by_key(|entry| entry.relative != entry.relative.to_lowercase());
    for entry in entries {
        let file = base.disk_file(&entry.path);
        if entry.is_included {
            included.insert(file.clone());
        }
        contents.add_entry(&entry, &inside, file);
    }
    contents.place_files(folder, options.player_name.as_deref())?;
    contents.leave_out_what_no_game_loads(&included);
    contents.take_what_is_named();
    if contents.files.keys().all(|name| allow_list::is_readme(name)) {
        return Err(Error::not_found("holds nothing that a game loads").in_file(folder.display()));
    }
    contents.add_built_in_players();
    contents.add_scripts_from_around();
    Ok(contents)
}

impl Contents {
    fn add_entry(&mut self, entry: &Entry, inside: &str, file: FileRef) {
        let path = join(inside, &entry.relative);
        let name = path.to_lowercase();
        let by_name =
            || allow_list::exclusion_by_name(&entry.relative.to_lowercase()).filter(|_| !entry.is_included);
        let by_twin = || {
            let has_twin = self.files.contains_key(&name);
            has_twin.then_some(Exclusion::always("another file has this name, in another case"))
        };
        match entry.exclusion.or_else(by_name).or_else(by_twin) {
            Some(exclusion) => self.left_out.push(LeftOut { path, name, file, exclusion }),
            None => {
                self.paths.insert(file.clone(), path);
                self.files.insert(name, file);
            }
        }
    }

    fn leave_out_what_no_game_loads(&mut self, included: &HashSet<FileRef>) {
        let surroundings = Surroundings::new(self.files.keys(), self.is_for_other_engine());
        for (name, file) in std::mem::take(&mut self.files) {
            let path = self.paths.get(&file).cloned().unwrap_or_else(|| name.clone());
            let is_wanted = || included.contains(&file) || is_misnamed_script(&name, &file);
            if let Some(exclusion) = surroundings.exclusion(&name).filter(|_| !is_wanted()) {
                self.left_out.push(LeftOut { path, name, file, exclusion });
                continue;
            }
            if path != path.to_lowercase() {
                self.list(ChangeKind::Renamed, &name, format!("renamed from {path}, in lower case"));
            }
            self.files.insert(name, file);
        }
    }

    /// Takes back each file that was left out unless named, and that a script or another text of the pack names.
    fn take_what_is_named(&mut self) {
        let mut by_stem: HashMap<String, Vec<(String, FileRef)>> = HashMap::new();
        for (name, file) in self.spare_files() {
            by_stem.entry(split_extension(split(&name).1).0.into()).or_default().push((name, file));
        }
        let mut unread: Vec<String> = self.files.keys().cloned().collect();
        while let Some(namer) = unread.pop().filter(|_| !by_stem.is_empty()) {
            if !allow_list::may_name_files(&namer) {
                continue;
            }
            for path in paths_in(&self.files[&namer]) {
                let Some(candidates) = by_stem.get_mut(split_extension(split(&path).1).0) else { continue };
                for (name, file) in candidates.extract_if(.., |(name, _)| leads_to(&path, &namer, name)) {
                    self.files.insert(name.clone(), file);
                    unread.push(name);
                }
            }
        }
    }
}

/// Whether a file is a shader script that was saved as `scripts/NAME.txt`. Mending gives it its true name.
fn is_misnamed_script(name: &str, file: &FileRef) -> bool {
    name.strip_suffix(".txt").is_some_and(|stem| is_script(&format!("{stem}.shader")))
        && Script::read(&game::read_text(file)).is_ok_and(|script| !script.definitions.is_empty())
}

/// The words of a text file that could be paths, in lower case and with forward slashes.
fn paths_in(file: &FileRef) -> Vec<String> {
    let text = file.read_text().and_then(|bytes| decode(&bytes)).unwrap_or_default();
    let words = Lexer::new(&text, 1).flat_map(|token| token.text.split(','));
    words
        .filter(|word| word.contains(['/', '\\', '.']))
        .map(|word| word.to_lowercase().replace('\\', "/"))
        .collect()
}

/// Whether `path`, written in the file `namer`, means the file `name`. An image is found under any extension.
fn leads_to(path: &str, namer: &str, name: &str) -> bool {
    let from_top_or_beside = [normalize(path), normalize(&join(split(namer).0, path))];
    from_top_or_beside.iter().flatten().any(|meant| {
        meant == name || (allow_list::is_image(name) && split_extension(meant).0 == split_extension(name).0)
    })
}
