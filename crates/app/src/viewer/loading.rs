//! How the viewer changes what is in view: another model, another outfit, or the same files after a save.
//!
//! Each change is a job, which works on a copy of what is in view. That stays on show until the job has succeeded.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Viewer;
use super::document::{Document, Mounts, Recent, RecentFile};
use super::files::{Report, outputs};
use crate::content::{Choice, game_folder_of, name_of_dropped};
use crate::platform::Watch;
use crate::platform::error::{Error, Result};
use crate::platform::files::{IMAGE_EXTENSIONS, extension, file_name};
use crate::platform::jobs::{Job, Progress};
use crate::platform::terminal;
use md3::disk;

/// Most loads end within this time, and then show in the very next frame.
const PATIENCE: Duration = Duration::from_millis(50);

/// A change to what is in view.
#[derive(Clone)]
pub(super) enum Load {
    Model(String),
    /// A file, with the game folders that it was last seen with.
    Recent(RecentFile),
    /// The same model with another skin, weapon or attachment.
    Outfit(Choice),
    /// A further game folder or pk3, under the model in view.
    Game(PathBuf),
    /// The files after a save, unless that broke one.
    AfterSave,
    /// The files as they are, faults and all.
    Anyway,
    /// A working copy of the skin in view, made in this folder.
    NewSkin(PathBuf),
}

/// What is in view, and where it comes from.
struct Shown {
    mounts: Mounts,
    document: Document,
}

pub(super) struct Loaded {
    shown: Shown,
    report: Option<Report>,
}

pub(super) struct Loading {
    load: Load,
    pub job: Job<Loaded>,
}

impl Load {
    fn title(&self, in_view: &str) -> String {
        match self {
            Self::Model(model) => format!("Opening {}", file_name(Path::new(model))),
            Self::Recent(RecentFile { path, .. }) | Self::Game(path) => {
                format!("Opening {}", file_name(path))
            }
            Self::Outfit(_) | Self::AfterSave | Self::Anyway => format!("Reloading {in_view}"),
            Self::NewSkin(folder) => format!("Making {}", file_name(folder)),
        }
    }

    fn run(self, now: Shown, last_weapon: Option<String>, progress: &Progress) -> Result<Loaded> {
        let choice = now.document.choice().clone();
        let as_another = |model| Choice { image_alpha: choice.image_alpha, ..Choice::of(model) };
        let mut report = None;
        let shown = match self {
            Self::Model(model) => open_model(&now.mounts, as_another(&model), last_weapon, progress)?,
            Self::Recent(recent) => {
                let games: Vec<PathBuf> =
                    recent.assets.into_iter().filter(|game| disk::exists(game)).collect();
                let mounts = Mounts::new(now.mounts.games).reopened(&games)?;
                let model = name_of_dropped(&recent.path)?;
                open_model(&mounts, Choice { model, ..as_another("") }, last_weapon, progress)?
            }
            Self::Outfit(choice) => Shown::load(now.mounts, choice, progress)?,
            Self::Game(path) => Shown::load(now.mounts.reopened(&[path])?, choice, progress)?,
            Self::Anyway => Shown::load(now.mounts.reopened(&[])?, choice, progress)?,
            Self::AfterSave => {
                let mounts = now.mounts.reopened(&[])?;
                let document =
                    now.document.reloaded(&mounts.for_model(&choice.model).reporting_to(progress))?;
                Shown { mounts, document }
            }
            Self::NewSkin(folder) => {
                let asset = &now.document.subject.asset;
                progress.commit();
                let (model, made) = outputs::new_skin(asset, &folder)?;
                report = Some(made);
                // The copy holds no models, so the player's own folder or pk3 has to stay.
                let own = game_folder_of(asset).or_else(|| now.mounts.opened().map(PathBuf::from));
                let games: Vec<PathBuf> = own.into_iter().chain([folder]).collect();
                let mounts = Mounts::new(now.mounts.reopened(&games)?.games);
                Shown::load(
                    mounts,
                    Choice { model, skin: None, texture: None, recipe: None, ..choice },
                    progress,
                )?
            }
        };
        Ok(Loaded { shown, report })
    }
}

impl Shown {
    fn load(mounts: Mounts, choice: Choice, progress: &Progress) -> Result<Self> {
        let assets = mounts.for_model(&choice.model).reporting_to(progress);
        Ok(Self { document: Document::load(choice, &assets)?, mounts })
    }
}

/// Loads a model in its own skin. It gets the last weapon, unless that has gone with the last pk3.
fn open_model(
    before: &Mounts,
    choice: Choice,
    last_weapon: Option<String>,
    progress: &Progress,
) -> Result<Shown> {
    // If a pk3 is broken, the error from its model says more than the one from mounting it, so that comes first.
    let mounts = before.opening(&choice.model);
    let assets = mounts.as_ref().unwrap_or(before).for_model(&choice.model).reporting_to(progress);
    let armed =
        last_weapon.map(|weapon| Document::load(Choice { weapon: Some(weapon), ..choice.clone() }, &assets));
    let document = match armed {
        Some(Ok(document)) => document,
        _ => Document::load(choice, &assets)?,
    };
    Ok(Shown { mounts: mounts?, document })
}

impl Viewer {
    /// Offers the user's recent files, and adds to them, starting with the one in view.
    pub fn keep_recent_files(&mut self) {
        self.recent = Recent::of_user();
        self.note_as_recent();
    }

    fn note_as_recent(&mut self) {
        let path = Path::new(&self.document.choice().model);
        if disk::exists(path) {
            self.recent.add(path, &self.mounts.games.paths);
        }
    }

    /// Starts to watch the files of whichever model is in view. `changed` is called on another thread, and should
    /// lead to [`files_changed`](Self::files_changed).
    pub fn watch_files(&mut self, changed: impl Fn() + Send + 'static) {
        self.watch = Some(Watch::start(changed));
        self.follow_the_documents_files();
    }

    fn follow_the_documents_files(&self) {
        if let Some(watch) = &self.watch {
            watch.follow(&self.document.subject.sources(), self.document.read_since);
        }
    }

    /// Has the model reloaded, as soon as nothing else is loading.
    pub fn files_changed(&mut self) {
        self.is_reload_due = true;
    }

    /// Takes a file that was dropped, pasted or chosen. An image is put on the model in view, and anything else takes
    /// the model's place.
    pub fn open_path(&mut self, path: &Path) {
        if IMAGE_EXTENSIONS.contains(&extension(path).as_str()) {
            return self
                .load(Load::Outfit(Choice { texture: Some(path.into()), ..self.wanted_choice().clone() }));
        }
        match name_of_dropped(path) {
            Ok(model) => self.load(Load::Model(model)),
            Err(error) => self.show_failure(error),
        }
    }

    /// The outfit in view or, while another is loading, that one. A further change is made to this.
    pub(super) fn wanted_choice(&self) -> &Choice {
        match &self.loading {
            Some(Loading { load: Load::Outfit(choice), .. }) => choice,
            _ => self.document.choice(),
        }
    }

    /// Begins a change, in place of any that is under way.
    pub(super) fn load(&mut self, load: Load) {
        self.cancel_loading();
        let now = Shown { mounts: self.mounts.clone(), document: self.document.clone() };
        let last_weapon = self.last_weapon.clone();
        let title = load.title(self.document.subject.asset.name());
        let work = load.clone();
        let job = Job::start(title, async move |progress| work.run(now, last_weapon, progress));
        self.loading = Some(Loading { load, job });
        self.finish_loading(PATIENCE);
    }

    fn cancel_loading(&mut self) {
        match &self.loading {
            Some(Loading { load, job }) if job.cancel() => {
                self.is_reload_due |= matches!(load, Load::AfterSave);
                self.loading = None;
            }
            _ => self.finish_loading(Duration::MAX),
        }
    }

    /// Shows what has been loaded, if the job ends within that time.
    pub(super) fn finish_loading(&mut self, patience: Duration) {
        let Some(outcome) = self.loading.as_ref().and_then(|loading| loading.job.wait(patience)) else {
            return;
        };
        let Some(Loading { load, .. }) = self.loading.take() else { return };
        match outcome {
            Ok(loaded) => self.take_up(&load, loaded),
            Err(error) => {
                self.show_failure(error);
                self.is_out_of_date = matches!(load, Load::AfterSave);
            }
        }
    }

    /// For the same model, the camera and the time stay.
    fn take_up(&mut self, load: &Load, Loaded { shown, report }: Loaded) {
        self.mounts = shown.mounts;
        self.document = shown.document;
        self.error = None;
        self.viewport.preview.set_drawable(self.document.subject.drawable().clone());
        self.uv.forget_image();
        self.follow_the_documents_files();
        if !matches!(load, Load::Outfit(_)) {
            self.library.refresh(self.mounts.all());
        }
        match load {
            Load::Model(_) | Load::Recent(_) => {
                self.viewport.start_over(&self.document.subject);
                self.timeline.start_over(&self.document.subject.asset);
                self.note_as_recent();
            }
            Load::Outfit(choice) if self.document.subject.asset.player().is_some() => {
                self.last_weapon.clone_from(&choice.weapon);
            }
            Load::Game(path) | Load::NewSkin(path) => {
                let under_it = self.mounts.games.paths.split_last().map_or(&[][..], |(_, others)| others);
                self.recent.add(path, under_it);
                self.status = format!("Added {}", path.display());
            }
            Load::Outfit(_) | Load::AfterSave | Load::Anyway => {}
        }
        if let Some(report) = report {
            self.tell(report);
        }
    }

    /// Shows an error over the picture, which stays as it was, and prints it too.
    fn show_failure(&mut self, error: Error) {
        terminal::error(&error);
        self.error = Some(error);
        self.is_out_of_date = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::Assets;

    #[test]
    fn a_dropped_model_opens_and_a_bad_one_leaves_the_last_in_view() {
        let players = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/models/players");
        let mut viewer = Viewer::of("vanguard");
        let mut drop_file = |name: &str| {
            viewer.open_path(&players.join(name));
            viewer.finish_loading(Duration::MAX);
            (viewer.document.subject.asset.name().to_owned(), viewer.error.is_some())
        };
        assert_eq!(drop_file("wisp"), ("wisp".into(), false));
        assert_eq!(drop_file("bastion/gone.md3"), ("wisp".into(), true));
        assert_eq!(drop_file("bastion/head.md3"), ("bastion".into(), false));
        assert_eq!(drop_file("wisp/default.png"), ("bastion".into(), false));
        assert_eq!(viewer.document.choice().texture, Some(players.join("wisp/default.png")));
    }

    #[test]
    fn a_gltf_file_tells_how_far_it_is_and_cancelling_it_leaves_the_last_model_in_view() {
        let folder = tempfile::tempdir().unwrap();
        let glb = folder.path().join("ada.glb");
        let biped = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/0.2.0/player.glb");
        std::fs::copy(biped, &glb).unwrap();
        let mut viewer = Viewer::of("wisp");

        // The first job waits before it begins, for as long as the test wants.
        let (to_work, from_test) = std::sync::mpsc::channel::<()>();
        let load = Load::Model(glb.to_str().unwrap().into());
        let start = |viewer: &Viewer, wait: Box<dyn FnOnce() + Send>| {
            let now = Shown { mounts: viewer.mounts.clone(), document: viewer.document.clone() };
            let work = load.clone();
            let job = Job::start("Opening".into(), async move |progress| {
                wait();
                work.run(now, None, progress)
            });
            Some(Loading { load: load.clone(), job })
        };
        viewer.loading = start(&viewer, Box::new(move || _ = from_test.recv()));
        while !viewer.cancel_the_job_on_show() {
            std::thread::sleep(Duration::from_millis(20));
        }
        drop(to_work);
        viewer.finish_loading(Duration::MAX);
        assert_eq!(viewer.document.subject.asset.name(), "wisp");
        assert_eq!(viewer.status, "Cancelled: Opening");

        let Some(Loading { job, .. }) = start(&viewer, Box::new(|| {})) else { unreachable!() };
        assert_eq!(job.wait(Duration::MAX).unwrap().unwrap().shown.document.subject.asset.name(), "ada");
        assert_eq!(job.status().unwrap().fraction, 1.0);
    }

    #[test]
    fn a_save_during_a_load_or_a_reload_is_not_missed() {
        let folder = tempfile::tempdir().unwrap();
        let texture = folder.path().join("paint.png");
        let paint = |side: u32| image::RgbaImage::new(side, side).save(&texture).unwrap();
        paint(1);
        let choice = Choice { model: "wisp".into(), texture: Some(texture.clone()), ..Choice::default() };
        let mut viewer = Viewer::open(Assets::open(&[]).unwrap(), choice, &Progress::default()).unwrap();
        let (sender, changes) = std::sync::mpsc::channel();
        let wait_for_a_change = || changes.recv_timeout(Duration::from_secs(60));

        // The files have been read, and nothing watches them yet.
        paint(20);
        viewer.watch_files(move || sender.send(()).unwrap_or_default());
        assert_eq!(wait_for_a_change(), Ok(()));

        // They have been read again, and the new model is not yet in view.
        let now = Shown { mounts: viewer.mounts.clone(), document: viewer.document.clone() };
        let reloaded = Load::AfterSave.run(now, None, &Progress::default()).unwrap();
        paint(300);
        viewer.take_up(&Load::AfterSave, reloaded);
        assert_eq!(wait_for_a_change(), Ok(()));
    }
}
