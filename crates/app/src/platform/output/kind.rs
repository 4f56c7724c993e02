//! The kinds of file that the program writes, known by their contents and not by their names.

use std::io::BufReader;
use std::path::Path;

use crate::platform::files;

/// A kind of file, and how to know one.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    /// With its article, as in "is not a picture".
    pub name: &'static str,
    pub test: fn(&Path) -> bool,
}

impl Kind {
    pub const MD3: Self = Self { name: "an MD3", test: |path| starts_with(path, b"IDP3") };
    pub const GLB: Self = Self { name: "a glTF file", test: |path| starts_with(path, b"glTF") };
    pub const PK3: Self = Self { name: "a pk3", test: |path| starts_with(path, b"PK") };
    pub const PICTURE: Self = Self { name: "a picture", test: is_picture };

    pub fn matches(self, path: &Path) -> bool {
        (self.test)(path)
    }
}

fn starts_with(path: &Path, magic: &[u8]) -> bool {
    files::read(path, magic.len()).is_ok_and(|start| start == magic)
}

fn is_picture(path: &Path) -> bool {
    let reader = md3::disk::open(path).and_then(|file| {
        let mut reader = image::ImageReader::new(BufReader::new(file));
        // A TGA has nothing at its start to be known by.
        if let Ok(format) = image::ImageFormat::from_path(path) {
            reader.set_format(format);
        }
        reader.with_guessed_format()
    });
    reader.is_ok_and(|reader| reader.into_dimensions().is_ok())
}
