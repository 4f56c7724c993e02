//! The files of a pk3 that is being put together.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{Cursor, Write},
    path::Path,
    sync::Arc,
};

use zip::{CompressionMethod, DateTime, ZipWriter, write::SimpleFileOptions};

use super::{Change, TEMPLATES};
use crate::{
    Error, ErrorKind, GameFiles, Part, Skin,
    assets::{
        files::{
            FileRef, MAX_DEPTH, disk,
            name::{join, normalize, split, split_extension, wrapping_folder},
        },
        player::{Layout, PLAYERS, holds_player},
    },
};

pub(super) struct Contents {
    /// By name in the pk3. Each keeps the label of the user's file, so that findings point there.
    pub files: BTreeMap<String, FileRef>,
    pub changes: Vec<Change>,
    label: String,
    base: GameFiles,
    /// The loose files of the game folder that the packed folder is in.
    pub around: GameFiles,
}

/// Why a file is not for the game.
fn reason_to_leave_out(name: &str) -> Option<&'static str> {
    let file = split(name).1;
    Some(match split_extension(file).1 {
        "png" if split(name).0 == TEMPLATES => "a UV template",
        "pk3" => "a pk3 inside a pk3 is never read",
        "psd" | "xcf" | "kra" | "blend" | "blend1" | "bak" => "the game does not read it",
        _ if ["thumbs.db", "desktop.ini"].contains(&file)
            || name.starts_with("__macosx/")
            || file.ends_with('~') =>
        {
            "the system's own"
        }
        _ => return None,
    })
}

impl Contents {
    pub fn empty(base: &GameFiles, label: &str) -> Self {
        let (files, changes, around) = Default::default();
        Self { files, changes, label: label.into(), base: base.clone(), around }
    }

    pub fn gather(base: &GameFiles, path: &Path) -> Result<Self, Error> {
        if !path.is_dir() {
            let cause = if path.exists() {
                "is a file; name the folder to pack".into()
            } else {
                format!("no such folder{}", disk::did_you_mean_sibling(path))
            };
            return Err(Error::not_found(cause).in_file(path.display()));
        }
        let place = crate::GamePath::of(path);
        let folder = place.name();
        let around = base.loose(&place.root)?;
        let files = around
            .names_in(&folder, MAX_DEPTH)
            .into_iter()
            .filter_map(|name| around.find(&name).map(|file| (name, file)));
        let (files, label) = (files.collect(), path.display().to_string());
        let mut contents = Self { files, changes: Vec::new(), label, base: base.clone(), around };

        if let Some(top) = wrapping_folder(contents.files.keys().map(String::as_str)).map(str::to_owned) {
            contents.move_folder(&top, "", |_| true);
        }
        let names: Vec<_> = contents.files.keys().cloned().collect();
        for (name, reason) in names.iter().filter_map(|name| Some((name, reason_to_leave_out(name)?))) {
            contents.files.remove(name);
            contents.note(name, format!("left out: {reason}"));
        }
        contents.place_players(&disk::file_name(&path.canonicalize().unwrap_or(path.into())));
        contents.add_built_in_players();
        let is_content = |name: &String| !matches!(split_extension(name).1, "txt" | "md" | "");
        if !contents.files.keys().any(is_content) {
            return Err(Error::not_found("holds nothing for the game").in_file(path.display()));
        }
        Ok(contents)
    }

    fn players(&self) -> BTreeSet<String> {
        let layout = |name: &String| {
            Layout::of_skin(name).map(|skin| skin.0).or_else(|| {
                Layout::of_model(name).filter(|(_, part)| *part == Part::Legs).map(|model| model.0)
            })
        };
        self.files.keys().filter_map(layout).map(|layout| layout.folder().to_owned()).collect()
    }

    /// Moves each player that is outside `models` to where the game looks. `title` names one at the top.
    fn place_players(&mut self, title: &str) {
        for folder in self.players().into_iter().filter(|folder| !folder.starts_with("models/")) {
            let skins =
                self.files.iter().filter(|(name, _)| split(name).0 == folder && name.ends_with(".skin"));
            let named = skins.filter_map(|(_, file)| Skin::load(file).ok()).find_map(|skin| {
                let mut paths = skin.lines().filter_map(|(_, path, _)| normalize(path));
                paths.find_map(|path| {
                    Some(path.split_once("models/players/")?.1.split_once('/')?.0.to_owned())
                })
            });
            // A copy of an installed player still names that one in its skins, and must not replace it.
            let is_whole = self.files.contains_key(&join(&folder, "lower.md3"));
            let named = named.filter(|name| !is_whole || !holds_player(&self.base, &join(PLAYERS, name)));
            let own = if folder.is_empty() { title } else { split(&folder).1 };
            let name =
                named.unwrap_or_else(|| own.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_"));
            let stays = |rest: &str| {
                ["models/", "scripts/", "sound/", "textures/"].iter().any(|top| rest.starts_with(top))
            };
            self.move_folder(&folder, &join(PLAYERS, &name), |rest| !stays(rest));
        }
    }

    /// No game has the program's own players, so a skin for one brings the player along.
    fn add_built_in_players(&mut self) {
        for folder in self
            .players()
            .into_iter()
            .filter(|folder| !self.files.contains_key(&join(folder, "lower.md3")))
            .collect::<Vec<_>>()
        {
            if self.base.find(&join(&folder, "lower.md3")).is_some_and(|legs| legs.is_built_in()) {
                for name in self.base.names_in(&folder, 1) {
                    if let Some(file) = self.base.find(&name).filter(|_| !self.files.contains_key(&name)) {
                        self.borrow(&name, &file);
                    }
                }
                self.note(
                    &format!("{folder}/"),
                    "added the bundled player, which the game does not have".into(),
                );
            }
        }
    }

    fn move_folder(&mut self, from: &str, to: &str, moves: impl Fn(&str) -> bool) {
        let prefix = join(from, "");
        let names: Vec<_> = self
            .files
            .keys()
            .filter(|name| name.strip_prefix(&prefix).is_some_and(&moves))
            .cloned()
            .collect();
        for name in names {
            // Of two files that would share a name, the other stays where it is.
            self.rename(&name, &join(to, &name[prefix.len()..]));
        }
        let place = if to.is_empty() { "the top".into() } else { format!("{to}/") };
        self.note(
            &format!("{}/", if from.is_empty() { "." } else { from }),
            format!("moved what is in it to {place}"),
        );
    }

    /// Whether it was done: no file is ever replaced.
    pub fn rename(&mut self, from: &str, to: &str) -> bool {
        let file = if self.files.contains_key(to) { None } else { self.files.remove(from) };
        file.map(|file| self.files.insert(to.into(), file)).is_some()
    }

    /// Adds a file from elsewhere.
    pub fn borrow(&mut self, name: &str, file: &FileRef) {
        match file.read() {
            Ok(bytes) if file.is_built_in() => self.put(name, bytes),
            _ => drop(self.files.insert(name.into(), file.clone())),
        }
    }

    pub fn put(&mut self, name: &str, bytes: Vec<u8>) {
        let label = self.files.get(name).map_or_else(|| format!("{}:{name}", self.label), FileRef::to_string);
        self.files.insert(name.into(), FileRef::Memory(label, Arc::new(bytes.into())));
    }

    pub fn note(&mut self, name: &str, description: String) {
        self.changes.push(Change { name: name.into(), description });
    }

    /// These files alone.
    pub fn alone(&self) -> GameFiles {
        self.over(GameFiles::new())
    }

    /// The game's files, with these on top.
    pub fn installed(&self) -> GameFiles {
        self.over(self.base.clone())
    }

    fn over(&self, mut files: GameFiles) -> GameFiles {
        files.mount_listed(&self.label, self.files.clone());
        files
    }

    /// In order of name, and with one date for all.
    pub fn zip(&self) -> Result<Vec<u8>, Error> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::new(ErrorKind::Archive, format!("cannot be packed: {cause}")).in_file(&self.label)
        };
        if self.files.len() >= usize::from(u16::MAX) {
            return Err(failed(&"the game reads no pk3 of over 65,534 files"));
        }
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::default())
            .system(zip::System::Unix)
            .unix_permissions(0o644);
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, file) in &self.files {
            zip.start_file(name, options).map_err(|error| failed(&error))?;
            zip.write_all(&file.read()?).map_err(|error| failed(&error))?;
        }
        let bytes = zip.finish().map_err(|error| failed(&error))?.into_inner();
        if i32::try_from(bytes.len()).is_err() {
            return Err(failed(&"the game reads no pk3 of over 2 GiB"));
        }
        Ok(bytes)
    }
}
