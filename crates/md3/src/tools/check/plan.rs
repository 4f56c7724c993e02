//! Listing what there is to check, before any of it is read, so that progress has a total.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    Code, Error, GameFiles, GamePath, Warning,
    assets::{
        dialect::{self, modeldef::is_modeldef},
        files::{
            Archive, FileRef, MAX_DEPTH,
            disk::{self, Format},
            name::{join, split, split_extension, wrapping_folder},
        },
        load::is_player_text,
        player::{Layout, holds_player},
    },
    material::is_image_extension,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum JobKind {
    Model,
    Animation,
    Skin,
    Script,
    Image,
    PlayerText,
    /// Another engine's file about models. In a folder, the models' own jobs read it.
    Definition,
    /// What GZDoom would mind in the MODELDEFs themselves.
    Modeldef,
    /// What only shows when the files of a player's folder are put together.
    PlayerFolder,
}

impl JobKind {
    /// The kind of job that a file is by its name, if it is one.
    fn of(name: &str, file: &FileRef) -> Option<Self> {
        Some(match split_extension(split(name).1) {
            (_, "md3") => Self::Model,
            _ if is_modeldef(name) => Self::Modeldef,
            ("animation", "cfg") => Self::Animation,
            (_, "skin") => Self::Skin,
            (_, "shader") => Self::Script,
            // The UV templates of a working copy are for its painter, and not for the game.
            (stem, "png") if stem.ends_with("_uv") => return None,
            (_, extension) if is_image_extension(extension) => Self::Image,
            (_, "txt" | "player") if matches!(file, FileRef::Disk(_)) && is_player_text(file) => {
                Self::PlayerText
            }
            _ => return None,
        })
    }
}

/// One thing to check.
pub(super) struct Job {
    pub kind: JobKind,
    /// The file's name in `files`, or the player's folder.
    pub name: String,
    pub file: FileRef,
    /// Where what the file refers to is sought.
    pub files: Arc<GameFiles>,
}

#[derive(Default)]
pub(super) struct Plan {
    pub jobs: Vec<Job>,
    /// The paths that could not be listed.
    pub errors: Vec<(Code, Error)>,
    pub archives: Vec<Arc<Archive>>,
    /// What mounting found wrong with the pk3s.
    pub archive_warnings: Vec<Warning>,
    /// Each game folder over the base, mounted once however many of its files are named.
    roots: HashMap<PathBuf, Arc<GameFiles>>,
    /// The game folder of each folder whose files are named. Finding it lists the folder.
    places: HashMap<PathBuf, GamePath>,
}

impl Plan {
    pub fn of_files(files: &GameFiles) -> Self {
        let mut plan = Self::default();
        plan.archive_warnings.extend_from_slice(files.warnings());
        plan.archives.extend(files.archives().cloned());
        plan.add_names(Arc::new(files.clone()), files.names());
        plan
    }

    #[cfg(feature = "images")]
    pub fn of_last_mount(files: &GameFiles) -> Self {
        let mut plan = Self::default();
        plan.add_names(Arc::new(files.clone()), files.top().names());
        plan
    }

    pub fn of_paths(base: &GameFiles, paths: &[&Path]) -> Self {
        let mut plan = Self::default();
        for path in paths {
            let first_job = plan.jobs.len();
            let reported = plan.reported_count();
            plan.add_path(base, path);
            plan.seek_player_elsewhere(base, first_job, paths.iter().copied().filter(|other| other != path));
            if plan.jobs.len() == first_job && plan.reported_count() == reported {
                let error = Error::not_found("holds no model, player, skin, script or image");
                plan.errors.push((Code::NothingToCheck, error.in_file(path.display())));
            }
        }
        plan
    }

    /// The number of errors that are known before any job is done.
    fn reported_count(&self) -> usize {
        self.errors.len() + self.archive_warnings.iter().filter(|warning| warning.code().is_error()).count()
    }

    /// If the jobs from `first_job` on hold skins for an unknown player, puts beneath them one of the `other_paths`
    /// that has the player.
    fn seek_player_elsewhere<'a>(
        &mut self,
        base: &GameFiles,
        first_job: usize,
        mut other_paths: impl Iterator<Item = &'a Path>,
    ) {
        let jobs = &mut self.jobs[first_job..];
        let unknown_player = |job: &Job| {
            let (layout, ..) = Layout::of_skin(&job.name)?;
            let is_unknown = layout.is_installed() && !holds_player(&job.files, layout.folder());
            is_unknown.then(|| (layout, job.files.clone()))
        };
        let Some((layout, without_player)) = jobs.iter().find_map(unknown_player) else { return };
        let with_player = other_paths.find_map(|other| {
            let mut files = base.clone();
            files.mount(if disk::is_dir(other) { GamePath::of(other).root } else { other.into() }).ok()?;
            holds_player(&files, layout.folder()).then(|| Arc::new(files.under(&without_player.top())))
        });
        let Some(with_player) = with_player else { return };
        for job in jobs.iter_mut().filter(|job| job.files.is_same(&without_player)) {
            job.files = with_player.clone();
        }
    }

    fn add_path(&mut self, base: &GameFiles, path: &Path) {
        let added = if disk::is_dir(path) { self.add_folder(base, path) } else { self.add_file(base, path) };
        if let Err(error) = added {
            self.errors.push((Code::Unreadable, error));
        }
    }

    fn add_file(&mut self, base: &GameFiles, path: &Path) -> Result<(), Error> {
        if !disk::exists(path) {
            let hint = disk::did_you_mean_sibling(path);
            return Err(Error::not_found(format!("no such file or folder{hint}")).in_file(path.display()));
        }
        let format = disk::format(path)?;
        if format == Format::Archive {
            let mut files = base.clone();
            files.mount(path)?;
            self.add_archives(base, &files);
            self.add_names(Arc::new(files.clone()), files.top().names());
            return Ok(());
        }
        let folder = disk::parent(path);
        let place = self.places.entry(folder.into()).or_insert_with(|| GamePath::of(folder)).clone();
        let name = place.name_of(path);
        // A file can be readable in a folder that cannot be listed.
        let files = self.mounted(base, &place).unwrap_or_else(|_| Arc::new(base.clone()));
        let file = base.disk_file(path);
        let kind = match (format, JobKind::of(&name, &file)) {
            (Format::Model, _) => JobKind::Model,
            (_, Some(kind)) => kind,
            (Format::Text, None) if !dialect::described_by(&files, &name).is_empty() => JobKind::Definition,
            (Format::Text, None) if name.ends_with(".cfg") => JobKind::Animation,
            (Format::Text, None) if is_player_text(&file) => JobKind::PlayerText,
            (Format::Text, None) => return Ok(()),
            (_, None) => JobKind::Model,
        };
        // A MODELDEF that is named by itself stands for its models too.
        if kind == JobKind::Modeldef {
            let kind = JobKind::Definition;
            self.jobs.push(Job { kind, name: name.clone(), file: file.clone(), files: files.clone() });
        }
        self.jobs.push(Job { kind, name, file, files });
        Ok(())
    }

    /// Adds the pk3s of the mount that `files` has over `base`.
    fn add_archives(&mut self, base: &GameFiles, files: &GameFiles) {
        self.archive_warnings.extend_from_slice(&files.warnings()[base.warnings().len()..]);
        self.archives.extend(files.top().archives().cloned());
    }

    fn mounted(&mut self, base: &GameFiles, place: &GamePath) -> Result<Arc<GameFiles>, Error> {
        if let Some(files) = self.roots.get(&place.root) {
            return Ok(files.clone());
        }
        let mut files = base.clone();
        place.mount_in(&mut files)?;
        let files = Arc::new(files);
        self.roots.insert(place.root.clone(), files.clone());
        Ok(files)
    }

    fn add_folder(&mut self, base: &GameFiles, path: &Path) -> Result<(), Error> {
        let place = GamePath::of(path);
        let folder = place.name();
        let files = self.mounted(base, &place)?;
        if folder.is_empty() {
            self.add_archives(base, &files);
        }
        let own = files.top();
        let mut names = own.names_in(&folder, MAX_DEPTH);

        // Game folders and pk3s further down, as in a folder of downloads, are each checked by themselves.
        let mut nested_paths = BTreeSet::new();
        let mut nested_prefixes = BTreeSet::new();
        for name in &names {
            let Some(FileRef::Disk(file)) = own.find(name) else { continue };
            let may_hold_games = folder.is_empty() && !name.starts_with("models/");
            if may_hold_games && let Some(at) = name.find("/models/") {
                let depth_in_game = name[at..].matches('/').count();
                nested_paths.extend(file.ancestors().nth(depth_in_game).map(Path::to_owned));
                nested_prefixes.insert(name[..=at].to_owned());
            } else if name.ends_with(".pk3") && name.contains('/') {
                nested_paths.insert(file.to_path_buf());
            }
        }
        names.retain(|name| !name.match_indices('/').any(|(at, _)| nested_prefixes.contains(&name[..=at])));
        self.add_names(files, names.iter().map(String::as_str));
        for path in &nested_paths {
            if !path.ancestors().skip(1).any(|outer| nested_paths.contains(outer)) {
                self.add_path(base, path);
            }
        }
        Ok(())
    }

    fn add_names<'a>(&mut self, files: Arc<GameFiles>, names: impl Iterator<Item = &'a str>) {
        let mut wrapped: Vec<Wrapped> = files.archives().filter_map(Wrapped::of).collect();
        let mut players = BTreeSet::new();
        for name in names {
            let Some(file) = files.find(name) else { continue };
            if wrapped.iter_mut().any(|wrapped| wrapped.take(name, &file)) {
                continue;
            }
            let job =
                |kind, name: &str| Job { kind, name: name.into(), file: file.clone(), files: files.clone() };
            if let Some(kind) = JobKind::of(name, &file) {
                self.jobs.push(job(kind, name));
            }
            let (folder, file_name) = split(name);
            let is_part = matches!(file_name, "lower.md3" | "upper.md3") && holds_player(&files, folder);
            if is_part && players.insert(folder) {
                self.jobs.push(job(JobKind::PlayerFolder, folder));
            }
        }
        for Wrapped { archive, inside, .. } in
            wrapped.into_iter().filter(|wrapped| !wrapped.inside.is_empty())
        {
            let names: Vec<String> = inside.keys().cloned().collect();
            let mut unwrapped = GameFiles::clone(&files);
            unwrapped.mount_listed(&archive.label, inside);
            self.add_names(Arc::new(unwrapped), names.iter().map(String::as_str));
        }
    }
}

/// A pk3 whose `models` lies in a wrapping folder. What is in there is checked as it will be once that is gone.
struct Wrapped {
    archive: Arc<Archive>,
    /// The wrapping folder, with its slash.
    prefix: String,
    /// The files taken so far, by their names without the prefix.
    inside: BTreeMap<String, FileRef>,
}

impl Wrapped {
    fn of(archive: &Arc<Archive>) -> Option<Self> {
        let folder = wrapping_folder(archive.names().map(String::as_str))?;
        Some(Self { archive: archive.clone(), prefix: join(folder, ""), inside: BTreeMap::new() })
    }

    /// Takes a file if it is in the wrapping folder, and says whether it is.
    fn take(&mut self, name: &str, file: &FileRef) -> bool {
        let is_in_archive =
            matches!(file, FileRef::Packed(archive, _) if Arc::ptr_eq(archive, &self.archive));
        let Some(inside) = name.strip_prefix(&self.prefix).filter(|_| is_in_archive) else { return false };
        self.inside.insert(inside.into(), file.clone());
        true
    }
}
