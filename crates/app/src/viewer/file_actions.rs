//! What the viewer does for each file command: it asks for a file, and then carries the command out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Event, Key};
use md3::GamePath;

use super::Viewer;
use super::document::Mounts;
use super::files::{Answer, FileCommand, FileDialog, Job, Report, Work, outputs};
use crate::content::{Choice, game_folder_of, name_of_dropped};
use crate::platform::error::{Error, Result};
use crate::platform::files::extension;
use crate::play::ui::DIM;

/// A command whose dialog is open.
pub(super) struct OpenDialog {
    command: FileCommand,
    dialog: FileDialog,
}

impl Viewer {
    /// Opens a command's dialog. A command that writes is ignored while another is writing.
    pub(super) fn ask_for_file(&mut self, command: FileCommand) {
        if self.job.is_some() && command.writes() {
            return;
        }
        let folder = match &command {
            FileCommand::Pack => self.work_folder().unwrap_or(self.dialog_folder.clone()),
            FileCommand::PackInto(packed) => packed.parent().unwrap_or(packed).into(),
            _ => self.dialog_folder.clone(),
        };
        let stem = match &command {
            FileCommand::PackInto(packed) => stem_of(packed),
            FileCommand::Template => format!("{}_uv", self.template_stem()),
            FileCommand::NewSkin => "mine".into(),
            _ => self.document.subject.asset.name().into(),
        };
        self.dialog = Some(OpenDialog { dialog: command.dialog(&folder, &stem), command });
    }

    /// The name of the UV view's image or, if it has none, of the model.
    fn template_stem(&mut self) -> String {
        match self.uv.layout(&self.viewport.preview, self.viewport.selection) {
            Some(layout) if layout.image.is_some() => stem_of(Path::new(&layout.name())),
            _ => self.document.subject.asset.name().into(),
        }
    }

    /// The game folder, or else the plain folder, of the loose files that the model is made of. A skin's files come
    /// after the model's, and so win.
    fn work_folder(&self) -> Option<PathBuf> {
        let sources = self.document.subject.asset.sources();
        let loose_file = sources.iter().rfind(|file| extension(file) != "pk3")?;
        Some(GamePath::of(std::path::absolute(loose_file).ok()?.parent()?).root)
    }

    pub(super) fn show_dialog(&mut self, context: &egui::Context) {
        let Some(OpenDialog { command, dialog }) = &mut self.dialog else { return };
        // Enter both chooses a name and agrees to replace that file, so a key that is held must count only once.
        context.input_mut(|input| {
            input.events.retain(|event| !matches!(event, Event::Key { key: Key::Enter, repeat: true, .. }));
        });
        let answer = dialog.show(context, |ui| {
            if *command == FileCommand::Export {
                self.export_settings.show(ui, &self.document.subject.asset);
            } else {
                ui.colored_label(DIM, command.help());
            }
        });
        let Some(answer) = answer else { return };
        let command = command.clone();
        let folder = dialog.folder().to_owned();
        self.dialog = None;
        context.request_repaint();

        let Answer::Chosen(path) = answer else { return };
        // Pictures should not land among the files to be packed.
        if command != FileCommand::Pack {
            self.dialog_folder = folder;
        }
        if let Err(error) = self.carry_out(command, &path) {
            self.tell(Report::of_error(&error));
        }
    }

    fn carry_out(&mut self, command: FileCommand, path: &Path) -> Result<()> {
        let mut choice = self.document.choice().clone();
        let asset = &self.document.subject.asset;
        let reads = self.document.subject.reads();
        match command {
            FileCommand::Open => self.open_path(path),
            FileCommand::AddGame => self.add_game(path)?,
            FileCommand::Wear => self.change_outfit(Choice { texture: Some(path.into()), ..choice })?,
            FileCommand::Attach(tag) => {
                choice.attachments.push((tag, name_of_dropped(path)?));
                self.change_outfit(choice)?;
            }
            FileCommand::Picture => {
                let frame = self.viewport.picture(self.timeline.playhead(asset));
                self.start_job(path, outputs::picture(path, frame, self.viewport.picture_size, reads)?);
            }
            FileCommand::Gif => {
                let playback = self.timeline.playback(asset);
                let seconds = playback.length(&self.viewport.preview).unwrap_or(0.0);
                let frames =
                    playback.gif(0.0, seconds).into_iter().map(|at| self.viewport.picture(at)).collect();
                self.start_job(path, outputs::gif(path, frames, self.viewport.picture_size, reads)?);
            }
            FileCommand::Template => {
                let layout = self.uv.layout(&self.viewport.preview, self.viewport.selection);
                let layout =
                    layout.ok_or_else(|| Error::new("no surface is drawn, so there is no layout"))?;
                self.start_job(path, outputs::template(path, layout.template()?, reads)?);
            }
            FileCommand::Export => {
                let options = self.export_settings.options(asset, &self.timeline);
                let subject = Arc::clone(&self.document.subject);
                self.start_job(path, outputs::export(path, subject, options)?);
            }
            FileCommand::NewSkin => self.new_skin(path)?,
            FileCommand::Pack => self.ask_for_file(FileCommand::PackInto(path.into())),
            FileCommand::PackInto(folder) => {
                self.start_job(path, outputs::pack(path, folder, self.mounts.games.paths.clone())?);
            }
        }
        Ok(())
    }

    fn start_job(&mut self, path: &Path, work: Work) {
        self.job = Some(Job::start(format!("Writing {}…", path.display()), work));
    }

    /// Makes a working copy of the skin in view, and shows that from there on.
    fn new_skin(&mut self, folder: &Path) -> Result<()> {
        let asset = &self.document.subject.asset;
        let (model, report) = outputs::new_skin(asset, folder)?;

        // The copy holds no models, so the player's own folder or pk3 has to stay.
        let mut games: Vec<PathBuf> = Vec::new();
        games.extend(game_folder_of(asset).or_else(|| self.mounts.opened().map(PathBuf::from)));
        games.push(folder.into());
        self.mounts = Mounts::new(self.mounts.reopened(&games)?.games);
        self.library.refresh(self.mounts.all());

        let choice =
            Choice { model, skin: None, texture: None, recipe: None, ..self.document.choice().clone() };
        self.change_outfit(choice)?;
        let mut under_the_copy = self.mounts.games.paths.clone();
        under_the_copy.pop();
        self.recent.add(folder, &under_the_copy);
        self.tell(report);
        Ok(())
    }
}

fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::Assets;

    /// Shows one frame, in which Enter goes down or up.
    fn with_enter(viewer: &mut Viewer, context: &egui::Context, pressed: bool) {
        let modifiers = egui::Modifiers::NONE;
        let events =
            vec![Event::Key { key: Key::Enter, physical_key: None, pressed, repeat: false, modifiers }];
        let mut output =
            context.run_ui(egui::RawInput { events, ..Default::default() }, |ui| viewer.show(ui, 0.0));
        output.textures_delta.clear();
    }

    #[test]
    fn holding_enter_does_not_agree_to_replace_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let precious = folder.path().join("wisp.glb");
        std::fs::write(&precious, "precious").unwrap();
        let choice = Choice::of("wisp");
        let mut viewer = Viewer::open(Assets::open(&[]).unwrap(), choice).unwrap();
        viewer.dialog_folder = folder.path().into();
        let context = egui::Context::default();

        viewer.ask_for_file(FileCommand::Export);
        with_enter(&mut viewer, &context, false);
        for _ in 0..5 {
            with_enter(&mut viewer, &context, true);
        }
        assert!(viewer.dialog.is_some() && viewer.job.is_none());
        assert_eq!(std::fs::read(&precious).unwrap(), b"precious");

        with_enter(&mut viewer, &context, false);
        with_enter(&mut viewer, &context, true);
        drop(viewer);
        assert!(std::fs::read(&precious).unwrap().starts_with(b"glTF"));
    }
}
