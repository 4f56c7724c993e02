//! The commands that need a file, and the dialog that each one opens.

use std::path::{Path, PathBuf};

use egui::{Key, KeyboardShortcut, Modifiers};

use super::dialog::{FileDialog, Wanted};

const MODEL_EXTENSIONS: &[&str] = &["md3", "pk3", "glb", "gltf", "vrm", "skin", "txt"];
const WEARABLE_EXTENSIONS: &[&str] = &["tga", "png", "jpg", "jpeg", "bmp", "pcx", "dds", "skin"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FileCommand {
    Open,
    AddGame,
    Wear,
    /// Attaches a model to this tag.
    Attach(String),
    Picture,
    Gif,
    Template,
    Export,
    NewSkin,
    /// Asks for the folder to pack, and leads to `PackInto`.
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

    /// Whether the command writes files, or leads to one that does.
    pub fn writes(&self) -> bool {
        !matches!(self, Self::Open | Self::AddGame | Self::Wear | Self::Attach(_))
    }

    pub fn title(&self) -> String {
        match self {
            Self::Open => "Open".into(),
            Self::AddGame => "Add a game folder".into(),
            Self::Wear => "Wear an image, a skin file or a material".into(),
            Self::Attach(tag) => format!("Attach a model to {tag}"),
            Self::Picture => "Save a picture".into(),
            Self::Gif => "Save a GIF".into(),
            Self::Template => "Save a UV template".into(),
            Self::Export => "Export glTF".into(),
            Self::NewSkin => "New skin".into(),
            Self::Pack => "Pack a folder".into(),
            Self::PackInto(folder) => format!("Pack {} as", folder.file_stem().unwrap_or_default().display()),
        }
    }

    /// The line of help in the command's dialog. Export has its settings there instead.
    pub fn help(&self) -> &'static str {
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

    /// The command's dialog, which starts in `folder`. One that asks for a new name suggests `stem`.
    pub fn dialog(&self, folder: &Path, stem: &str) -> FileDialog {
        let (wanted, extensions): (Wanted, &'static [&'static str]) = match self {
            Self::Open => (Wanted::FileOrFolder, MODEL_EXTENSIONS),
            Self::AddGame => (Wanted::FileOrFolder, &["pk3"]),
            Self::Wear => (Wanted::FileOrName, WEARABLE_EXTENSIONS),
            Self::Attach(_) => (Wanted::FileOrName, MODEL_EXTENSIONS),
            Self::Picture => (Wanted::NewName, &["png", "jpg", "jpeg", "tga"]),
            Self::Gif => (Wanted::NewName, &["gif"]),
            Self::Template => (Wanted::NewName, &["png", "tga"]),
            Self::Export => (Wanted::NewName, &["glb"]),
            Self::NewSkin => (Wanted::NewName, &[]),
            Self::Pack => (Wanted::Folder, &[]),
            Self::PackInto(_) => (Wanted::NewName, &["pk3"]),
        };
        let dialog = FileDialog::new(self.title(), wanted, extensions, folder);
        match (wanted, extensions.first()) {
            (Wanted::NewName, Some(usual)) => dialog.suggesting(format!("{stem}.{usual}")),
            (Wanted::NewName, None) => dialog.suggesting(stem.into()),
            _ => dialog,
        }
    }
}
