//! What is wrong with an image file.

use std::collections::HashMap;

use super::{NoteKind, checker::Checker, draft::Draft};
use crate::{
    Code, Error, ErrorKind,
    assets::files::{FileRef, name::split_extension},
    tools::game,
};

/// What one reading of an image has shown.
#[derive(Default)]
struct Inspection {
    fault: Option<Draft>,
    /// Whether ioquake3 reads the image and Quake 3 1.32 does not.
    needs_ioquake3: bool,
    /// The image's width and height, if it may be a palette that the game would blur.
    #[cfg(feature = "images")]
    palette_size: Option<[u32; 2]>,
}

impl Inspection {
    /// The game goes by the extension of `name`.
    fn of(name: &str, file: &FileRef) -> Self {
        let extension = split_extension(name).1.to_lowercase();
        let failed = |error: Error, effect| {
            let fault = Draft::of_error(Code::BadImage, &error.in_file(file)).in_game(effect);
            Self { fault: Some(fault), ..Self::default() }
        };
        let bytes = match file.read() {
            Ok(bytes) => bytes,
            Err(error) => return failed(error, Some(game::image::UNREAD)),
        };
        let fault = game::image::fault(&extension, &bytes);
        match verify(&bytes) {
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                failed(error, fault.map(|fault| fault.effect))
            }
            Err(error) => failed(error, Some(game::image::effect_of_damage(&extension))),
            Ok(()) => Self {
                fault: fault.map(|fault| Draft::of_fault(fault, file)),
                needs_ioquake3: game::image::needs_ioquake3(&extension, &bytes),
                #[cfg(feature = "images")]
                palette_size: super::palette::size_if_small(&bytes),
            },
        }
    }
}

/// The images read so far. Many surfaces share one, and `pack` checks the same files in several rounds.
#[derive(Default)]
pub(crate) struct ImageCache(HashMap<FileRef, Inspection>);

impl ImageCache {
    fn inspect(&mut self, name: &str, file: &FileRef) -> &Inspection {
        self.0.entry(file.clone()).or_insert_with(|| Inspection::of(name, file))
    }

    /// Takes `file` to be a plain TGA from now on, because `pack` will save it as one.
    #[cfg(feature = "images")]
    pub fn mark_converted(&mut self, file: &FileRef, is_doubled: bool) {
        let inspection = self.0.entry(file.clone()).or_default();
        inspection.fault = None;
        inspection.needs_ioquake3 = false;
        if is_doubled {
            inspection.palette_size = None;
        }
    }
}

impl Checker {
    pub fn image(&mut self, name: &str, file: &FileRef) {
        self.note_if_loose(file);
        let inspection = self.images.inspect(name, file);
        let fault = inspection.fault.clone();
        if inspection.needs_ioquake3 {
            self.note(NoteKind::Quake3Format, file);
        }
        if let Some(fault) = fault {
            self.add(fault);
        }
    }

    /// Notes an image whose colours, as `surface` takes them, mix when the game halves it.
    #[cfg(feature = "images")]
    pub fn picmip(&mut self, name: &str, file: &FileRef, surface: &crate::Surface) {
        let size = self.images.inspect(name, file).palette_size;
        if size.is_some_and(|size| super::palette::bleeds(file, size, surface)) {
            self.note(NoteKind::Picmip, file);
        }
    }

    #[cfg(not(feature = "images"))]
    pub fn picmip(&mut self, _: &str, _: &FileRef, _: &crate::Surface) {}
}

/// Fails if the image would not decode.
#[cfg(feature = "images")]
fn verify(bytes: &[u8]) -> Result<(), Error> {
    // Most of a game's images are raw TGAs, whose length is proof enough.
    if crate::assets::tga::Header::read(bytes).is_some_and(|header| header.is_whole_and_raw(bytes)) {
        return Ok(());
    }
    crate::material::Image::verify(bytes)
}

#[cfg(not(feature = "images"))]
fn verify(_: &[u8]) -> Result<(), Error> {
    Ok(())
}
