//! Listing what there is to check, before any of it is read, so that progress has a total.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    Code, Error, GameFiles, GamePath, Warning,
    assets::{
        dialect,
        files::{
            Archive, FileRef, MAX_DEPTH,
            disk::{self, Format},
            name::{join, split, split_extension, wrapping_folder},
        },
        load::is_player_text,
        player::{Layout, holds_player},
    },
    material::IMAGE_EXTENSIONS,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Model,
    Config,
    Skin,
    Script,
    Image,
    PlayerText,
    /// Another engine's file about models. In a folder, the models' own jobs read it.
    Definition,
    /// What only shows when the files of a player's folder are put together.
    PlayerFolder,
}

pub(super) struct Job {
    pub kind: Kind,
    /// Its name in `files`.
    pub name: String,
    pub file: FileRef,
    pub files: Arc<GameFiles>,
}

#[derive(Default)]
pub(super) struct Plan {
    pub jobs: Vec<Job>,
    pub errors: Vec<(Code, Error)>,
    pub archive_faults: Vec<Warning>,
    pub archives: Vec<Arc<Archive>>,
    /// Each game folder over the base, mounted once however many of its files are named.
    roots: HashMap<PathBuf, Arc<GameFiles>>,
}

impl Plan {
    pub fn add_files(&mut self, files: &GameFiles) {
        self.archive_faults.extend_from_slice(files.warnings());
        self.archives.extend(files.archives().cloned());
        self.add_names(files.clone().into(), files.names());
    }

    /// `all` are the paths that were given together with it.
    pub fn add_path<'a>(&mut self, base: &GameFiles, path: &Path, all: impl Iterator<Item = &'a Path>) {
        let (jobs, errors, faults) = (self.jobs.len(), self.errors.len(), self.archive_faults.len());
        self.add_or_report(base, path);
        self.find_players(base, jobs, path, all);
        let has_bad_archive = self.archive_faults[faults..].iter().any(|fault| fault.code().is_error());
        if (self.jobs.len(), self.errors.len()) == (jobs, errors) && !has_bad_archive {
            let error =
                Error::not_found("holds no model, player, skin, script or image").in_file(path.display());
            self.errors.push((Code::NothingToCheck, error));
        }
    }

    /// If the jobs from `first` on are skins for an unknown player, puts a path that holds it beneath `path`.
    fn find_players<'a>(
        &mut self,
        base: &GameFiles,
        first: usize,
        path: &Path,
        all: impl Iterator<Item = &'a Path>,
    ) {
        let mut skins =
            self.jobs[first..].iter().filter_map(|job| Some((Layout::of_skin(&job.name)?.0, &job.files)));
        let unknown =
            skins.find(|(layout, files)| layout.is_installed() && !holds_player(files, layout.folder()));
        let Some((layout, alone)) = unknown.map(|(layout, files)| (layout, files.clone())) else { return };
        let with_player = all.filter(|other| *other != path).find_map(|other| {
            let mut files = base.clone();
            files.mount(if other.is_dir() { GamePath::of(other).root } else { other.into() }).ok()?;
            holds_player(&files, layout.folder()).then(|| Arc::new(files.under(&alone.top())))
        });
        let Some(files) = with_player else { return };
        self.jobs[first..]
            .iter_mut()
            .filter(|job| job.files.is_same(&alone))
            .for_each(|job| job.files = files.clone());
    }

    fn add_or_report(&mut self, base: &GameFiles, path: &Path) {
        let added = if path.is_dir() { self.add_folder(base, path) } else { self.add_file(base, path) };
        self.errors.extend(added.err().map(|error| (Code::Unreadable, error)));
    }

    fn add_file(&mut self, base: &GameFiles, path: &Path) -> Result<(), Error> {
        if !path.exists() {
            let hint = disk::did_you_mean_sibling(path);
            return Err(Error::not_found(format!("no such file or folder{hint}")).in_file(path.display()));
        }
        let format = disk::format(path)?;
        if format == Format::Archive {
            let mut files = base.clone();
            files.mount(path)?;
            self.archive_faults.extend_from_slice(&files.warnings()[base.warnings().len()..]);
            self.archives.extend(files.top().archives().cloned());
            self.add_names(files.clone().into(), files.top().names());
            return Ok(());
        }
        let place = GamePath::of(disk::parent(path));
        // A file can be readable in a folder that cannot be listed.
        let files = self.mounted(base, &place).unwrap_or_else(|_| base.clone().into());
        let (name, file) = (place.name_of(path), base.disk_file(path));
        let kind = match (format, kind_of(&name, &file)) {
            (Format::Model, _) => Kind::Model,
            (_, Some(kind)) => kind,
            (Format::Text, None) if !dialect::described_by(&files, &name).is_empty() => Kind::Definition,
            (Format::Text, None) if name.ends_with(".cfg") => Kind::Config,
            (Format::Text, None) if is_player_text(&file) => Kind::PlayerText,
            (Format::Text, None) => return Ok(()),
            (_, None) => Kind::Model,
        };
        self.jobs.push(Job { kind, name, file, files });
        Ok(())
    }

    fn mounted(&mut self, base: &GameFiles, place: &GamePath) -> Result<Arc<GameFiles>, Error> {
        if let Some(files) = self.roots.get(&place.root) {
            return Ok(files.clone());
        }
        let mut files = base.clone();
        place.mount_in(&mut files)?;
        Ok(self.roots.entry(place.root.clone()).or_insert(files.into()).clone())
    }

    fn add_folder(&mut self, base: &GameFiles, path: &Path) -> Result<(), Error> {
        let place = GamePath::of(path);
        let folder = place.name();
        let files = self.mounted(base, &place)?;
        if folder.is_empty() {
            self.archive_faults.extend_from_slice(&files.warnings()[base.warnings().len()..]);
            self.archives.extend(files.top().archives().cloned());
        }
        let own = files.top();
        let mut names = own.names_in(&folder, MAX_DEPTH);

        // Game folders and pk3s further down, as in a folder of downloads, are each checked by themselves.
        let mut nested = BTreeSet::new();
        let mut nested_prefixes = BTreeSet::new();
        for name in &names {
            let Some(FileRef::Disk(file)) = own.find(name) else { continue };
            if let Some(at) =
                name.find("/models/").filter(|_| folder.is_empty() && !name.starts_with("models/"))
            {
                nested.extend(file.ancestors().nth(name[at..].matches('/').count()).map(Path::to_owned));
                nested_prefixes.insert(name[..=at].to_owned());
            } else if name.ends_with(".pk3") && name.contains('/') {
                nested.insert(file.to_path_buf());
            }
        }
        names.retain(|name| !name.match_indices('/').any(|(at, _)| nested_prefixes.contains(&name[..=at])));
        self.add_names(files, names.iter().map(String::as_str));
        for path in nested.iter().filter(|path| !path.ancestors().skip(1).any(|outer| nested.contains(outer)))
        {
            self.add_or_report(base, path);
        }
        Ok(())
    }

    pub fn add_names<'a>(&mut self, files: Arc<GameFiles>, names: impl Iterator<Item = &'a str>) {
        // What is in a wrapping folder is checked as it will be once that is gone.
        let mut wrapped = Vec::new();
        for archive in files.archives() {
            wrapped.extend(
                wrapping_folder(archive.names().map(String::as_str))
                    .map(|top| (archive, join(top, ""), BTreeMap::new())),
            );
        }
        let mut players = BTreeSet::new();
        for name in names {
            let Some(file) = files.find(name) else { continue };
            let holds_it = |archive| matches!(&file, FileRef::Packed(own, _) if Arc::ptr_eq(own, archive));
            if let Some((_, top, inside)) =
                wrapped.iter_mut().find(|(archive, top, _)| holds_it(archive) && name.starts_with(top))
            {
                inside.insert(name[top.len()..].to_owned(), file);
                continue;
            }
            let mut add = |kind, name: &str| {
                self.jobs.push(Job { kind, name: name.into(), file: file.clone(), files: files.clone() });
            };
            if let Some(kind) = kind_of(name, &file) {
                add(kind, name);
            }
            let (folder, file_name) = split(name);
            let is_part = matches!(file_name, "lower.md3" | "upper.md3") && holds_player(&files, folder);
            if is_part && players.insert(folder) {
                add(Kind::PlayerFolder, folder);
            }
        }
        for (archive, _, inside) in wrapped.into_iter().filter(|(.., inside)| !inside.is_empty()) {
            let (mut unwrapped, names) = (GameFiles::clone(&files), Vec::from_iter(inside.keys().cloned()));
            unwrapped.mount_listed(&archive.label, inside);
            self.add_names(unwrapped.into(), names.iter().map(String::as_str));
        }
    }
}

fn kind_of(name: &str, file: &FileRef) -> Option<Kind> {
    Some(match split_extension(split(name).1) {
        (_, "md3") => Kind::Model,
        ("animation", "cfg") => Kind::Config,
        (_, "skin") => Kind::Skin,
        (_, "shader") => Kind::Script,
        (_, extension) if IMAGE_EXTENSIONS.contains(&extension) || extension == "dds" => Kind::Image,
        (_, "txt" | "player") if matches!(file, FileRef::Disk(_)) && is_player_text(file) => Kind::PlayerText,
        _ => return None,
    })
}
