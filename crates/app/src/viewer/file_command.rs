//! What the viewer does with a file that the user chooses: the dialog for each command, and the work after it.

use std::path::{Path, PathBuf};

use egui::{Key, KeyboardShortcut, Modifiers};

use super::Viewer;
use super::dialog::{Answer, FileDialog, Wanted};
use super::job::{Job, Report};
use super::mounts::Mounts;
use super::outputs;
use crate::content::{Choice, name_of_dropped};
use crate::platform::error::{Error, Result};

const MODELS: &[&str] = &["md3", "pk3", "glb", "gltf", "vrm", "skin", "txt"];
pub(super) const IMAGES: &[&str] = &["tga", "png", "jpg", "jpeg", "bmp", "pcx", "dds"];
const WEARABLE: &[&str] = &["tga", "png", "jpg", "jpeg", "bmp", "pcx", "dds", "skin"];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum FileCommand {
    Open,
    AddGame,
    Wear,
    /// To this tag.
    Attach(String),
    Picture,
    Gif,
    Template,
    Export,
    NewSkin,
    /// Asks for the folder, and leads to `PackInto`.
    Pack,
    /// Asks for the pk3 to make of this folder.
    PackInto(PathBuf),
}

impl FileCommand {
    pub const WITH_SHORTCUTS: [Self; 5] = [Self::Open, Self::Picture, Self::Gif, Self::Export, Self::Pack];

    pub fn shortcut(&self) -> Option<KeyboardShortcut> {
        let key = match self {
            Self::Open => Key::O,
            Self::Picture => Key::S,
            Self::Gif => Key::G,
            Self::Export => Key::E,
            Self::Pack => Key::P,
            _ => return None,
        };
        Some(KeyboardShortcut::new(Modifiers::COMMAND, key))
    }

    pub fn title(&self) -> String {
        let title = match self {
            Self::Open => "Open",
            Self::AddGame => "Add a game folder",
            Self::Wear => "Wear an image, a skin file or a material",
            Self::Attach(tag) => return format!("Attach a model to {tag}"),
            Self::Picture => "Save a picture",
            Self::Gif => "Save a GIF",
            Self::Template => "Save a UV template",
            Self::Export => "Export glTF",
            Self::NewSkin => "New skin",
            Self::Pack => "Pack a folder",
            Self::PackInto(folder) => return format!("Pack {} as", stem(folder)),
        };
        title.into()
    }

    /// What its dialog is to give, and the files that it lists.
    fn wanted(&self) -> (Wanted, &'static [&'static str]) {
        match self {
            Self::Open => (Wanted::FileOrFolder, MODELS),
            Self::AddGame => (Wanted::FileOrFolder, &["pk3"]),
            Self::Wear => (Wanted::FileOrName, WEARABLE),
            Self::Attach(_) => (Wanted::FileOrName, MODELS),
            Self::Picture => (Wanted::NewName, &["png", "jpg", "jpeg", "tga"]),
            Self::Gif => (Wanted::NewName, &["gif"]),
            Self::Template => (Wanted::NewName, &["png", "tga"]),
            Self::Export => (Wanted::NewName, &["glb"]),
            Self::NewSkin => (Wanted::NewName, &[]),
            Self::Pack => (Wanted::Folder, &[]),
            Self::PackInto(_) => (Wanted::NewName, &["pk3"]),
        }
    }

    fn help(&self) -> &'static str {
        match self {
            Self::Open => "An MD3, a player's folder, a game folder, a pk3 or a glTF file.",
            Self::AddGame => "Such as baseoa or baseq3. Models are seen with its scripts and images.",
            Self::Wear => "Or type a material's name, such as powerups/quad.",
            Self::Attach(_) => "Or type its name in the game, such as models/flags/r_flag.md3.",
            Self::Picture | Self::Gif => "It shows what is in view, at that size.",
            Self::Template => "The layout of the UV view's image, to lay over a painting.",
            Self::Export => "",
            Self::NewSkin => "Name a new folder. It gets a copy of this skin under that name, to paint.",
            Self::Pack => "Go into the folder that holds your work.",
            Self::PackInto(_) => "The folder is left as it is.",
        }
    }
}

/// A command whose dialog is open.
pub(super) struct Asking {
    command: FileCommand,
    dialog: FileDialog,
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

impl Viewer {
    pub(super) fn ask(&mut self, command: FileCommand) {
        let (wanted, extensions) = command.wanted();
        if self.job.is_some() && matches!(wanted, Wanted::NewName | Wanted::Folder) {
            return;
        }
        let subject = &self.document.subject;
        let (folder, name) = match &command {
            FileCommand::Pack => (self.work_folder().unwrap_or(self.folder.clone()), String::new()),
            FileCommand::PackInto(folder) => (folder.parent().unwrap_or(folder).into(), stem(folder)),
            FileCommand::Template => {
                let layout =
                    self.uv.layout(subject.drawable.figure(), self.viewport.lod(), self.viewport.selection);
                let image = layout
                    .filter(|layout| layout.image.is_some())
                    .map(|layout| stem(Path::new(&layout.name())));
                (self.folder.clone(), format!("{}_uv", image.as_deref().unwrap_or(subject.asset.name())))
            }
            FileCommand::NewSkin => (self.folder.clone(), "mine".into()),
            _ => (self.folder.clone(), subject.asset.name().into()),
        };
        let name = match (wanted, extensions) {
            (Wanted::NewName, []) => name,
            (Wanted::NewName, [usual, ..]) => format!("{name}.{usual}"),
            _ => String::new(),
        };
        let dialog = FileDialog::new(command.title(), wanted, extensions, &folder).suggesting(name);
        self.asking = Some(Asking { command, dialog });
    }

    /// The game folder, or else the plain folder, of the loose files that the model is made of. A skin's files come
    /// after the model's, and so win.
    fn work_folder(&self) -> Option<PathBuf> {
        let sources = self.document.subject.asset.sources();
        let file = std::path::absolute(
            sources.iter().rfind(|file| crate::platform::files::extension(file) != "pk3")?,
        )
        .ok()?;
        Some(md3::GamePath::of(file.parent()?).root)
    }

    pub(super) fn show_dialog(&mut self, context: &egui::Context) {
        let Some(Asking { command, dialog }) = &mut self.asking else { return };
        let options = |ui: &mut egui::Ui| match command {
            FileCommand::Export => self.export.show(ui, self.document.subject.asset.player().is_some()),
            _ => drop(ui.colored_label(crate::play::ui::DIM, command.help())),
        };
        let Some(answer) = dialog.show(context, options) else { return };
        let (command, folder) = (command.clone(), dialog.folder().to_owned());
        self.asking = None;
        context.request_repaint();
        if let Answer::Chosen(path) = answer {
            // Pictures should not land among the files to be packed.
            if command != FileCommand::Pack {
                self.folder = folder;
            }
            if let Err(error) = self.carry_out(command, path) {
                self.tell(Report::of_error(&error));
            }
        }
    }

    fn carry_out(&mut self, command: FileCommand, path: PathBuf) -> Result<()> {
        let (subject, choice) = (&self.document.subject, self.document.choice.clone());
        let doing = format!("Writing {}…", path.display());
        let work = match command {
            FileCommand::Open => {
                self.open_path(&path);
                return Ok(());
            }
            FileCommand::AddGame => return self.add_game(&path),
            FileCommand::Wear => return self.try_to_choose(Choice { texture: Some(path), ..choice }),
            FileCommand::Attach(tag) => {
                let mut choice = choice;
                choice.attachments.push((tag, name_of_dropped(&path)?));
                return self.try_to_choose(choice);
            }
            FileCommand::Pack => {
                self.ask(FileCommand::PackInto(path));
                return Ok(());
            }
            FileCommand::NewSkin => return self.new_skin(&path),
            FileCommand::Picture => {
                let frame = self.viewport.picture(subject, self.timeline.shot(subject));
                outputs::pictures(&path, vec![frame], self.viewport.picture_size)?
            }
            FileCommand::Gif => {
                let playback = self.timeline.playback(subject);
                let shots = playback.gif(0.0, playback.length(subject).unwrap_or(0.0));
                let frames = shots.into_iter().map(|shot| self.viewport.picture(subject, shot)).collect();
                outputs::pictures(&path, frames, self.viewport.picture_size)?
            }
            FileCommand::Template => {
                let layout =
                    self.uv.layout(subject.drawable.figure(), self.viewport.lod(), self.viewport.selection);
                outputs::template(
                    &path,
                    &layout.ok_or_else(|| Error::new("no surface is drawn, so there is no layout"))?,
                )?
            }
            FileCommand::Export => {
                let options = self.export.options(&self.timeline, subject);
                outputs::export(&path, self.mounts.for_model(&choice.model).clone(), choice, options)?
            }
            FileCommand::PackInto(folder) => outputs::pack(&path, folder, self.mounts.games.paths.clone())?,
        };
        self.job = Some(Job::start(doing, work));
        Ok(())
    }

    /// Makes the working copy, and shows it from there on.
    fn new_skin(&mut self, folder: &Path) -> Result<()> {
        let asset = &self.document.subject.asset;
        let (model, report) = outputs::new_skin(asset, folder)?;
        // The copy holds no models, so the player's own folder or pk3 has to stay.
        let own = crate::content::game_folder_of(asset).or_else(|| self.mounts.opened().map(PathBuf::from));
        let more: Vec<_> = own.into_iter().chain([folder.into()]).collect();
        self.mounts = Mounts::new(self.mounts.reopened(&more)?.games);
        self.library.refresh(self.mounts.all());
        self.try_to_choose(Choice {
            model,
            skin: None,
            texture: None,
            recipe: None,
            ..self.document.choice.clone()
        })?;
        self.recent.add(folder, self.mounts.games.paths.split_last().map_or(&[], |(_, others)| others));
        self.tell(report);
        Ok(())
    }
}
