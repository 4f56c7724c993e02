//! How the viewer changes what is in view: another model, another outfit, or the same files after a save.

use std::path::{Path, PathBuf};

use super::Viewer;
use super::document::{Document, IMAGE_EXTENSIONS, Mounts, Recent, RecentFile, Watch};
use crate::content::{Assets, Choice, name_of_dropped};
use crate::platform::error::Result;
use crate::platform::{files, terminal};

impl Viewer {
    /// Offers the user's recent files, and adds to them, starting with the one in view.
    pub fn keep_recent_files(&mut self) {
        self.recent = Recent::of_user();
        self.note_as_recent();
    }

    fn note_as_recent(&mut self) {
        let path = Path::new(&self.document.choice().model);
        if path.exists() {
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

    /// Has the next frame reload the model.
    pub fn files_changed(&mut self) {
        self.is_reload_due = true;
    }

    /// Takes a file that was dropped or chosen. An image is put on the model in view, and anything else takes the
    /// model's place.
    pub fn open_path(&mut self, path: &Path) {
        let outcome = if IMAGE_EXTENSIONS.contains(&files::extension(path).as_str()) {
            self.change_outfit(Choice { texture: Some(path.into()), ..self.document.choice().clone() })
        } else {
            self.open_file(path)
        };
        self.show_any_failure(outcome);
    }

    fn open_file(&mut self, path: &Path) -> Result<()> {
        self.open_model(name_of_dropped(path)?)
    }

    pub(super) fn open_model(&mut self, model: String) -> Result<()> {
        // If a pk3 is broken, the error from its model says more than the one from mounting it, so that comes first.
        let mounts = self.mounts.opening(&model);
        let assets = mounts.as_ref().unwrap_or(&self.mounts).for_model(&model);
        let document = self.load_with_last_weapon(model, assets)?;
        self.mounts = mounts?;

        if Path::new(&document.choice().model).exists() {
            self.library.refresh(self.mounts.all());
        }
        self.viewport.start_over(&document.subject);
        self.timeline.start_over(&document.subject.asset);
        self.replace(document);
        self.note_as_recent();
        Ok(())
    }

    /// Loads a model in its own skin. It gets the last weapon, unless that has gone with the last pk3.
    fn load_with_last_weapon(&self, model: String, assets: &Assets) -> Result<Document> {
        let unarmed = Choice { model, image_alpha: self.document.choice().image_alpha, ..Choice::default() };
        if self.last_weapon.is_some()
            && let Ok(armed) =
                Document::load(Choice { weapon: self.last_weapon.clone(), ..unarmed.clone() }, assets)
        {
            return Ok(armed);
        }
        Document::load(unarmed, assets)
    }

    /// Opens a file with the game folders that it was last seen with. If that fails, they are not added.
    pub(super) fn open_recent(&mut self, recent: &RecentFile) -> Result<()> {
        let games: Vec<PathBuf> = recent.assets.iter().filter(|game| game.exists()).cloned().collect();
        let mounts = Mounts::new(self.mounts.games.clone()).reopened(&games)?;
        let mounts_before = std::mem::replace(&mut self.mounts, mounts);
        let outcome = self.open_file(&recent.path);
        if outcome.is_err() {
            self.mounts = mounts_before;
        }
        outcome
    }

    pub(super) fn add_game(&mut self, path: &Path) -> Result<()> {
        let others = self.mounts.games.paths.clone();
        self.load_anyway(&[path.into()])?;
        self.recent.add(path, &others);
        self.status = format!("Added {}", path.display());
        Ok(())
    }

    /// Shows the same model with another skin, weapon or attachment. The camera and the time stay.
    pub(super) fn change_outfit(&mut self, choice: Choice) -> Result<()> {
        let assets = self.mounts.for_model(&choice.model);
        let document = Document::load(choice, assets)?;
        if document.subject.asset.player().is_some() {
            self.last_weapon.clone_from(&document.choice().weapon);
        }
        self.replace(document);
        Ok(())
    }

    /// Takes the files as they are, faults and all, with `more` game folders.
    pub(super) fn load_anyway(&mut self, more: &[PathBuf]) -> Result<()> {
        self.mounts = self.mounts.reopened(more)?;
        self.library.refresh(self.mounts.all());
        self.change_outfit(self.document.choice().clone())
    }

    /// Takes the files after a save, unless that broke one. The camera and the time stay.
    pub(super) fn reload(&mut self) -> Result<()> {
        let mounts = self.mounts.reopened(&[])?;
        let document = self.document.reloaded(mounts.for_model(&self.document.choice().model))?;
        self.mounts = mounts;
        self.library.refresh(self.mounts.all());
        self.replace(document);
        Ok(())
    }

    fn replace(&mut self, document: Document) {
        self.viewport.preview.set_drawable(document.subject.drawable().clone());
        self.uv.forget_image();
        self.document = document;
        self.error = None;
        self.follow_the_documents_files();
    }

    /// Shows an error over the picture, which stays as it was, and prints it too.
    pub(super) fn show_any_failure(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            terminal::error(&error);
            self.error = Some(error);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_model_opens_and_a_bad_one_leaves_the_last_in_view() {
        let players = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/models/players");
        let choice = Choice::of("vanguard");
        let mut viewer = Viewer::open(Assets::open(&[]).unwrap(), choice).unwrap();
        let mut drop_file = |name: &str| {
            viewer.open_path(&players.join(name));
            (viewer.document.subject.asset.name().to_owned(), viewer.error.is_some())
        };
        assert_eq!(drop_file("wisp"), ("wisp".into(), false));
        assert_eq!(drop_file("bastion/gone.md3"), ("wisp".into(), true));
        assert_eq!(drop_file("bastion/head.md3"), ("bastion".into(), false));
        assert_eq!(drop_file("wisp/default.png"), ("bastion".into(), false));
        assert_eq!(viewer.document.choice().texture, Some(players.join("wisp/default.png")));
    }

    #[test]
    fn a_save_during_a_load_or_a_reload_is_not_missed() {
        let folder = tempfile::tempdir().unwrap();
        let texture = folder.path().join("paint.png");
        let paint = |side: u32| image::RgbaImage::new(side, side).save(&texture).unwrap();
        paint(1);
        let choice = Choice { model: "wisp".into(), texture: Some(texture.clone()), ..Choice::default() };
        let mut viewer = Viewer::open(Assets::open(&[]).unwrap(), choice).unwrap();
        let (sender, changes) = std::sync::mpsc::channel();
        let wait_for_a_change = || changes.recv_timeout(std::time::Duration::from_secs(60));

        // The files have been read, and nothing watches them yet.
        paint(20);
        viewer.watch_files(move || sender.send(()).unwrap_or_default());
        assert_eq!(wait_for_a_change(), Ok(()));

        // They have been read again, and the new model is not yet in view.
        let reloaded = viewer.document.reloaded(viewer.mounts.all()).unwrap();
        paint(300);
        viewer.replace(reloaded);
        assert_eq!(wait_for_a_change(), Ok(()));
    }
}
