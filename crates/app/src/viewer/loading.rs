//! How the viewer changes what is in view: another model, another outfit, or the same files after a save.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Viewer;
use super::document::Document;
use super::file_command::IMAGES;
use super::mounts::Mounts;
use super::recent::{Opened, Recent};
use super::watch::FolderWatch;
use crate::content::{Choice, name_of_dropped};
use crate::platform::error::Result;
use crate::platform::{files, terminal};

impl Viewer {
    /// Offers the user's recent files, and adds to them, starting with the one in view.
    pub fn keep_recent_files(&mut self) {
        self.recent = Recent::of_user();
        self.note_as_recent();
    }

    fn note_as_recent(&mut self) {
        let path = Path::new(&self.document.choice.model);
        if path.exists() {
            self.recent.add(path, &self.mounts.games.paths);
        }
    }

    /// `changed` is called on another thread, and should lead to [`files_changed`](Self::files_changed).
    pub fn watch_files(&mut self, changed: impl Fn() + Send + Sync + 'static) {
        self.on_change = Some(Arc::new(changed));
        self.renew_watch();
    }

    fn renew_watch(&mut self) {
        let Some(changed) = self.on_change.clone() else { return };
        self.watch = Some(FolderWatch::new(self.document.subject.sources(), move || changed()));
    }

    pub fn files_changed(&mut self) {
        self.reload_due = true;
    }

    /// An image is put on the model in view. Anything else takes its place.
    pub fn open_path(&mut self, path: &Path) {
        let opened = if IMAGES.contains(&files::extension(path).as_str()) {
            self.try_to_choose(Choice { texture: Some(path.into()), ..self.document.choice.clone() })
        } else {
            name_of_dropped(path).and_then(|model| self.open_model(model))
        };
        self.report_failure(opened);
    }

    pub(super) fn open_model(&mut self, model: String) -> Result<()> {
        let plain = Choice { model, image_alpha: self.document.choice.image_alpha, ..Choice::default() };
        let mounts = self.mounts.opening(&plain.model);
        let assets = mounts.as_ref().unwrap_or(&self.mounts).for_model(&plain.model);
        // It may hold nothing, or the weapon may have gone with the last pk3.
        let armed = self.weapon.clone().map(|weapon| Choice { weapon: Some(weapon), ..plain.clone() });
        let armed = armed.and_then(|armed| Document::load(armed, assets).ok());
        let document = armed.map_or_else(|| Document::load(plain, assets), Ok)?;
        let mounts = mounts?;
        if Path::new(&document.choice.model).exists() {
            self.library.refresh(mounts.all());
        }
        self.mounts = mounts;
        self.viewport.start_over(&document.subject);
        self.timeline.start_over(&document.subject);
        self.replace(document);
        self.note_as_recent();
        Ok(())
    }

    pub(super) fn open_recent(&mut self, opened: &Opened) {
        let games: Vec<_> = opened.assets.iter().filter(|game| game.exists()).cloned().collect();
        let mounted = Mounts::new(self.mounts.games.clone()).reopened(&games).and_then(|mounts| {
            let before = std::mem::replace(&mut self.mounts, mounts);
            name_of_dropped(&opened.path)
                .and_then(|model| self.open_model(model))
                .inspect_err(|_| self.mounts = before)
        });
        self.report_failure(mounted);
    }

    pub(super) fn add_game(&mut self, path: &Path) -> Result<()> {
        let others = self.mounts.games.paths.clone();
        self.load_again(&[path.into()])?;
        self.recent.add(path, &others);
        self.status = format!("Added {}", path.display());
        Ok(())
    }

    /// For the same model in another outfit.
    pub(super) fn try_to_choose(&mut self, choice: Choice) -> Result<()> {
        let assets = self.mounts.for_model(&choice.model);
        let document = Document::load(choice, assets)?;
        if document.subject.asset.player().is_some() {
            self.weapon.clone_from(&document.choice.weapon);
        }
        self.replace(document);
        Ok(())
    }

    /// Takes the files as they are, with `more` game folders.
    pub(super) fn load_again(&mut self, more: &[PathBuf]) -> Result<()> {
        self.mounts = self.mounts.reopened(more)?;
        self.library.refresh(self.mounts.all());
        self.try_to_choose(self.document.choice.clone())
    }

    /// After a save. It keeps the camera and the time.
    pub(super) fn reload(&mut self) -> Result<()> {
        let mounts = self.mounts.reopened(&[])?;
        let document = self.document.reloaded(mounts.for_model(&self.document.choice.model))?;
        self.library.refresh(mounts.all());
        self.mounts = mounts;
        self.replace(document);
        Ok(())
    }

    fn replace(&mut self, document: Document) {
        (self.document, self.error) = (document, None);
        self.viewport.forget_meshes();
        self.uv.forget_image();
        self.renew_watch();
    }

    pub(super) fn report_failure(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            terminal::error(&error);
            self.error = Some(error);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::Assets;

    #[test]
    fn a_dropped_model_opens_and_a_bad_one_leaves_the_last_in_view() {
        let players = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/models/players");
        let choice = Choice { model: "vanguard".into(), ..Choice::default() };
        let mut viewer = Viewer::open(Assets::open(&[]).unwrap(), choice).unwrap();
        let mut drop_file = |name: &str| {
            viewer.open_path(&players.join(name));
            (viewer.document.subject.asset.name().to_owned(), viewer.error.is_some())
        };
        assert_eq!(drop_file("wisp"), ("wisp".into(), false));
        assert_eq!(drop_file("bastion/gone.md3"), ("wisp".into(), true));
        assert_eq!(drop_file("bastion/head.md3"), ("bastion".into(), false));
        assert_eq!(drop_file("wisp/default.png"), ("bastion".into(), false));
        assert_eq!(viewer.document.choice.texture, Some(players.join("wisp/default.png")));
    }
}
