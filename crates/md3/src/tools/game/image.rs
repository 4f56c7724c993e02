//! How the game finds an image, and which it can read. The extension picks the decoder.

use super::{Effect, Fault, Lookup, MOST_PATH_BYTES};
use crate::{
    Code,
    assets::{
        files::{FileRef, name::split_extension},
        tga,
    },
    material::IMAGE_EXTENSIONS,
};

/// Sides are rounded down to a power of two, and the game cannot resample to a greater width.
pub(crate) const MOST_RESAMPLED_WIDTH: u32 = 2048;
const MOST_PCX_SIDE: u32 = 1023;
const UNREAD: Effect = Effect::degraded("cannot read it, and leaves what wears it invisible");

/// The file that `path` names, then the same with each other extension. The game cuts the path short first.
pub(crate) fn find(game: Lookup<'_>, path: &str) -> Option<(String, FileRef)> {
    let path = &path[..path.floor_char_boundary(MOST_PATH_BYTES)];
    let (stem, extension) = split_extension(path);
    let is_known = IMAGE_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension));
    let others =
        IMAGE_EXTENSIONS.iter().map(|other| format!("{}.{other}", if is_known { stem } else { path }));
    let mut names = is_known.then(|| path.to_owned()).into_iter().chain(others);
    names.find_map(|name| game.find(&name).map(|file| (name, file)))
}

pub(crate) use crate::assets::tga::is_pcx;

pub(crate) fn is_too_wide(width: u32, height: u32) -> bool {
    width >= 2 * MOST_RESAMPLED_WIDTH && !(width.is_power_of_two() && height.is_power_of_two())
}

/// What the game does with a file that its decoder fails on.
pub(crate) fn effect_of_damage(extension: &str) -> Effect {
    if matches!(extension, "tga" | "bmp") { Effect::CRASH } else { UNREAD }
}

/// The extension that suits a file's contents.
fn true_extension(file: &[u8]) -> Option<&'static str> {
    Some(match file {
        [0x89, b'P', b'N', b'G', ..] => "png",
        [0xff, 0xd8, ..] => "jpg",
        [b'B', b'M', ..] => "bmp",
        [b'D', b'D', b'S', b' ', ..] => "dds",
        _ if is_pcx(file) => "pcx",
        _ => tga::Header::read(file).map(|_| "tga")?,
    })
}

/// The worst that the game minds in an image that is not damaged.
pub(crate) fn fault(extension: &str, file: &[u8]) -> Option<Fault> {
    let refused = |cause: String| Some(Fault::new(Code::ImageFormat, cause, effect_of_damage(extension)));
    let format = true_extension(file)?;
    if format != extension.replace("jpeg", "jpg") {
        return refused(format!(
            "is a {} under the name of a .{extension}",
            format.to_uppercase().replace("JPG", "JPEG")
        ));
    }
    let byte = |at: usize| file.get(at).copied().map(u32::from);
    let little = |at: usize| Some(byte(at)? | byte(at + 1)? << 8);
    let big = |at: usize| Some(byte(at)? << 8 | byte(at + 1)?);
    let long = |at: usize| Some((little(at)? | little(at + 2)? << 16) as i32);
    let misdrawn = |cause: &str, words| Some(Fault::new(Code::ImageFormat, cause, Effect::degraded(words)));
    let (width, height, lesser) = match format {
        "tga" => {
            let header = tga::Header::read(file)?;
            if let Some(kind) = header.unread_kind() {
                return refused(format!("is a TGA {kind}"));
            }
            let lesser = if header.is_top_down() {
                let cause = "offset 17: the top-down flag is set";
                Some(Fault::new(Code::TopDownTga, cause, Effect::degraded("shows it upside down")))
            } else if header.is_right_to_left() {
                misdrawn("offset 17: the right-to-left flag is set", "shows it mirrored")
            } else {
                None
            };
            (little(12)?, little(14)?, lesser)
        }
        "dds" => return refused("is a DDS".into()),
        "png" => (big(18)?, big(22)?, None),
        "jpg" => {
            let frame = jpeg_frame(file)?;
            if byte(frame + 9)? == 4 {
                return refused("is a JPEG in CMYK".into());
            }
            (big(frame + 7)?, big(frame + 5)?, None)
        }
        "pcx" => {
            let (width, height) = (little(8)? + 1, little(10)? + 1);
            if (byte(1)?, byte(3)?, byte(65)?) != (5, 8, 1) || width.max(height) > MOST_PCX_SIDE {
                return refused(format!(
                    "is not a PCX of 256 colours and at most {MOST_PCX_SIDE} pixels a side"
                ));
            }
            (width, height, None)
        }
        _ => {
            let (width, height, bits) = (long(18)?.unsigned_abs(), long(22)?, little(28)?);
            if long(30)? != 0 || bits < 8 || long(2)? as usize != file.len() {
                return refused(
                    "is a BMP that is compressed, has under 256 colours, or misstates its size".into(),
                );
            }
            let lesser = if bits == 16 || width.wrapping_mul(bits) % 32 != 0 {
                misdrawn("is a BMP with 16-bit pixels or padded rows", "garbles it")
            } else if height < 0 {
                misdrawn("is a BMP stored top row first", "shows it upside down")
            } else {
                None
            };
            (width, height.unsigned_abs(), lesser)
        }
    };
    if is_too_wide(width, height) {
        let cause =
            format!("is {width} x {height} pixels, which is too wide to be resampled to powers of two");
        let advice = "Make both sides powers of two, or make it at most 2048 wide. `pack` resizes it.";
        return Some(Fault::new(Code::OverLimit, cause, Effect::CRASH).advising(advice));
    }
    lesser
}

/// The offset of the marker that starts a JPEG's frame. See ITU-T T.81, B.1.1.
fn jpeg_frame(file: &[u8]) -> Option<usize> {
    let mut at = 2;
    loop {
        at += match *file.get(at..)? {
            [0xff, 0xff, ..] => 1,
            [0xff, 0xc0..=0xc3 | 0xc9..=0xcb, ..] => return Some(at),
            [0xff, _, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => return None,
        };
    }
}
