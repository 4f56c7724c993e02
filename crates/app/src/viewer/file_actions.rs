//! What the viewer does for each file command: it asks any question of its own, has the system ask for a file, and then
//! carries the command out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use md3::GamePath;
use md3::disk;

use super::Viewer;
use super::files::{FileCommand, Report, outputs};
use super::loading::Load;
use super::panels::PromptAnswer;
use super::preview::MAX_GIF_SECONDS;
use crate::content::{Choice, name_of_dropped};
use crate::platform::dialog::Answer;
use crate::platform::error::{Error, Result};
use crate::platform::files::{extension, file_name};
use crate::platform::jobs::{Job, Work};
use crate::platform::pictures::GIF_FPS;
use crate::platform::window::Window;

impl Viewer {
    /// A command is ignored while a dialog is open, and one that writes while another is writing.
    pub(super) fn begin(&mut self, command: FileCommand, window: &mut Window) {
        if window.has_dialog || (self.writing.is_some() && command.writes()) {
            return;
        }
        if !command.has_prompt() {
            return self.ask_for_file(command, window);
        }
        let one_loop = self.timeline.playback(&self.document.subject.asset).length(&self.viewport.preview);
        self.prompt.gif_seconds = one_loop.unwrap_or(0.0).clamp(1.0 / GIF_FPS as f32, MAX_GIF_SECONDS);
        self.prompt.name.clear();
        self.prompting = Some(command);
        self.is_typing = true;
    }

    pub(super) fn show_prompt(&mut self, context: &egui::Context, window: &mut Window) {
        let Some(command) = self.prompting.clone() else { return };
        let Some(answer) = self.prompt.show(context, &command, &self.document.subject.asset) else { return };
        self.prompting = None;
        context.request_repaint();
        match answer {
            PromptAnswer::ChooseFile => self.ask_for_file(command, window),
            PromptAnswer::Name(name) => self.carry_out(command, Path::new(&name), window),
            PromptAnswer::Cancel => {}
        }
    }

    fn ask_for_file(&mut self, command: FileCommand, window: &mut Window) {
        let folder = match &command {
            FileCommand::Pack => self.work_folder().unwrap_or(self.dialog_folder.clone()),
            FileCommand::PackInto(packed) => folder_of(packed),
            _ => self.dialog_folder.clone(),
        };
        let name = match &command {
            FileCommand::PackInto(packed) => file_name(packed),
            FileCommand::Template => format!("{}_uv", self.template_stem()),
            FileCommand::NewSkin => "mine".into(),
            _ => self.document.subject.asset.name().into(),
        };
        window.ask(command.dialog(&folder, &name));
        self.asking = Some(command);
    }

    /// The name of the UV view's image or, if it has none, of the model.
    fn template_stem(&mut self) -> String {
        match self.uv.layout(&self.viewport.preview, self.viewport.selection) {
            Some(layout) if layout.image.is_some() => {
                file_name(&Path::new(&layout.name()).with_extension(""))
            }
            _ => self.document.subject.asset.name().into(),
        }
    }

    /// The game folder, or else the plain folder, of the loose files that the model is made of. A skin's files come
    /// after the model's, and so win.
    fn work_folder(&self) -> Option<PathBuf> {
        let sources = self.document.subject.asset.sources();
        let loose_file = sources.iter().rfind(|file| extension(file) != "pk3")?;
        Some(GamePath::of(disk::absolute(loose_file).ok()?.parent()?).root)
    }

    /// Takes the answer of the system's dialog.
    pub fn on_answer(&mut self, answer: Answer, window: &mut Window) {
        // The arena's dialog may have been left open.
        let command = self.asking.take().unwrap_or(FileCommand::Open);
        let chosen = match answer {
            Ok(Some(chosen)) => chosen,
            Ok(None) => return,
            Err(error) => return self.tell(Report::of_error(&error)),
        };
        // Pictures should not land among the files to be packed.
        if command != FileCommand::Pack {
            self.dialog_folder = folder_of(&chosen);
        }
        let path = command.completed(&chosen);
        if path != chosen && disk::exists(&path) {
            // The dialog never saw that name, so it has yet to ask whether to replace the file.
            window.ask(command.dialog(&self.dialog_folder, &file_name(&path)));
            self.asking = Some(command);
        } else {
            self.carry_out(command, &path, window);
        }
    }

    fn carry_out(&mut self, command: FileCommand, path: &Path, window: &mut Window) {
        if let Err(error) = self.try_to_carry_out(command, path, window) {
            self.tell(Report::of_error(&error));
        }
    }

    fn try_to_carry_out(&mut self, command: FileCommand, path: &Path, window: &mut Window) -> Result<()> {
        let mut choice = self.wanted_choice().clone();
        let asset = &self.document.subject.asset;
        let reads = self.document.subject.reads();
        match command {
            FileCommand::Open | FileCommand::OpenFolder => self.open_path(path),
            FileCommand::AddGame | FileCommand::AddPk3 => self.load(Load::Game(path.into())),
            FileCommand::Wear => self.load(Load::Outfit(Choice { texture: Some(path.into()), ..choice })),
            FileCommand::Attach(tag) => {
                choice.attachments.push((tag, name_of_dropped(path)?));
                self.load(Load::Outfit(choice));
            }
            FileCommand::Picture => {
                let at = self.timeline.playhead(asset);
                self.write(path, outputs::picture(path, self.viewport.copy(), at, reads)?);
            }
            FileCommand::Gif => {
                let moments = self.timeline.playback(asset).gif(0.0, self.prompt.gif_seconds);
                self.write(path, outputs::gif(path, self.viewport.copy(), moments, reads)?);
            }
            FileCommand::Template => {
                let draw = self.uv.template(&self.viewport);
                let draw = draw.ok_or_else(|| Error::new("no surface is drawn, so there is no layout"))?;
                self.write(path, outputs::template(path, draw, reads)?);
            }
            FileCommand::Export => {
                let options = self.prompt.export.options(asset, &self.timeline);
                self.write(path, outputs::export(path, Arc::clone(&self.document.subject), options)?);
            }
            FileCommand::NewSkin => self.load(Load::NewSkin(path.into())),
            FileCommand::Pack => self.ask_for_file(FileCommand::PackInto(path.into()), window),
            FileCommand::PackInto(folder) => {
                self.write(path, outputs::pack(path, folder, self.mounts.games.paths.clone())?);
            }
        }
        Ok(())
    }

    fn write(&mut self, path: &Path, work: impl Work<Report>) {
        // The failure is printed by the job, since the window may have closed by then.
        let job = Job::start(format!("Writing {}", file_name(path)), async |progress| {
            Ok(work(progress).await.unwrap_or_else(|error| Report::of_error(&error)))
        });
        self.status = String::new();
        self.writing = Some(job);
    }
}

fn folder_of(path: &Path) -> PathBuf {
    path.parent().unwrap_or(path).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::dialog::Wanted;
    use crate::platform::window::Request;

    /// Answers the dialog that the viewer has asked for, and returns what that wanted.
    fn answer(viewer: &mut Viewer, window: &mut Window, path: &Path) -> Wanted {
        let Some(Request::Dialog(dialog)) = window.requests.pop() else { panic!("no dialog was asked for") };
        window.has_dialog = false;
        viewer.on_answer(Ok(Some(path.into())), window);
        dialog.wanted
    }

    #[test]
    fn a_file_is_replaced_only_under_the_name_that_the_dialog_has_asked_about() {
        let folder = tempfile::tempdir().unwrap();
        let precious = folder.path().join("old.glb");
        std::fs::write(&precious, "precious").unwrap();
        let mut viewer = Viewer::of("wisp");
        let mut window = Window::default();

        viewer.ask_for_file(FileCommand::Export, &mut window);
        let wanted = answer(&mut viewer, &mut window, &folder.path().join("old"));
        assert_eq!(wanted, Wanted::NewFile("wisp.glb".into()));
        assert!(viewer.writing.is_none());

        assert_eq!(answer(&mut viewer, &mut window, &precious), Wanted::NewFile("old.glb".into()));
        // Closing the viewer waits for the file.
        drop(viewer);
        assert!(std::fs::read(&precious).unwrap().starts_with(b"glTF"));
    }
}
