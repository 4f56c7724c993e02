//! What is not wrong, but matters in some of the game's modes, settings or engines.

use std::fmt;

/// What a [`Note`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum NoteKind {
    /// A model, a skin or an image is in no pk3.
    LooseFiles,
    /// A file of a new pk3 is also in a pk3 that the game loads later.
    LoadOrder,
    /// A player has no skins for team games.
    TeamSkins,
    /// An image is a palette whose colours mix when the game halves it.
    Picmip,
    /// A map object's material takes the colours that a map compiler gives its vertices.
    MapLighting,
    /// ioquake3 reads an image, and Quake 3 1.32 does not.
    Quake3Format,
    /// ioquake3 finds an image by trying other extensions, and Quake 3 1.32 does not.
    Quake3Path,
}

impl NoteKind {
    /// The stable name, such as `team-skins`.
    pub fn name(self) -> &'static str {
        match self {
            Self::LooseFiles => "loose-files",
            Self::LoadOrder => "load-order",
            Self::TeamSkins => "team-skins",
            Self::Picmip => "picmip",
            Self::MapLighting => "map-lighting",
            Self::Quake3Format => "quake3-format",
            Self::Quake3Path => "quake3-path",
        }
    }

    /// When it matters, and what to do then.
    pub fn message(self) -> &'static str {
        match self {
            Self::LooseFiles => {
                "At its default of `sv_pure 1`, the game opens no model, skin or image outside a pk3. `pack` makes one."
            }
            Self::LoadOrder => {
                "Within one game folder, the pk3 whose name sorts last wins, and another has files of these names. \
                 To replace them, start this pk3's name with `zz-`."
            }
            Self::TeamSkins => {
                "In team games, the game puts on its default player in place of one that has no `red` and `blue` skins."
            }
            Self::Picmip => {
                "At its default of `r_picmip 1`, the game halves each image, and a palette's colours then mix. \
                 Double its size, or give its material `nopicmip`. `pack` doubles it."
            }
            Self::MapLighting => {
                "`rgbGen vertex` and `alphaGen vertex` are right only for a model that is compiled into a map."
            }
            Self::Quake3Format => {
                "Quake 3 1.32 reads no PNG, no `.jpeg`, and no grey or progressive JPEG. `pack` saves them as TGA."
            }
            Self::Quake3Path => {
                "Quake 3 1.32 finds an image only by its own extension, or a JPEG by `.tga`. `pack` corrects the paths."
            }
        }
    }
}

impl fmt::Display for NoteKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Something that matters only in some of the game's modes, settings or engines. A note is never a failure.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What the note is about.
    pub kind: NoteKind,
    /// The files, or the players' folders, that it is true of, in order.
    pub files: Vec<String>,
}

impl fmt::Display for Note {
    /// The message, and the first few files.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_NAMED: usize = 3;
        let (named, others) = self.files.split_at(self.files.len().min(MAX_NAMED));
        f.write_str(&named.join(", "))?;
        if !others.is_empty() {
            write!(f, " and {} more", others.len())?;
        }
        write!(f, ": {}", self.kind.message())
    }
}
