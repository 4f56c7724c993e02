//! How the game finds an image, and which it can read. The extension picks the decoder.

use super::{Effect, Fault, Lookup};
use crate::{
    Code,
    assets::{
        files::{FileRef, name::split_extension},
        tga,
    },
    limits::MAX_GAME_PATH_BYTES,
    material::IMAGE_EXTENSIONS,
};

/// The game rounds each side down to a power of two, and cannot resample to a greater width than this.
const MAX_RESAMPLED_WIDTH: u32 = 2048;
/// The game decodes an image in a store of 24 MiB, of which this much is free.
const MAX_DECODING_BYTES: u64 = 22 << 20;
const MAX_PCX_SIDE: u32 = 1023;

pub(crate) const UNREAD: Effect = Effect::degraded("cannot read it, so what wears it is invisible or dark");

/// The file that `path` names, then the same with each other extension. The game cuts the path short first.
pub(crate) fn find(game: Lookup<'_>, path: &str) -> Option<(String, FileRef)> {
    let path = &path[..path.floor_char_boundary(MAX_GAME_PATH_BYTES)];
    let (stem, extension) = split_extension(path);
    let is_known = IMAGE_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension));
    let stem = if is_known { stem } else { path };
    let as_written = is_known.then(|| path.to_owned());
    let others = IMAGE_EXTENSIONS.iter().map(|other| format!("{stem}.{other}"));
    as_written.into_iter().chain(others).find_map(|name| game.find(&name).map(|file| (name, file)))
}

/// The path as Quake 3 1.32 seeks it when a skin or a surface names it. A script's paths get no such help.
pub(crate) fn with_default_extension(path: &str) -> String {
    if split_extension(path).1.is_empty() { format!("{path}.tga") } else { path.into() }
}

/// Whether Quake 3 1.32 could read the image called `name`, but would not find it as `path`.
pub(crate) fn needs_other_path(path: &str, name: &str) -> bool {
    let written = split_extension(path).1.to_lowercase();
    match split_extension(name).1.to_lowercase().as_str() {
        "png" | "jpeg" => false,
        "jpg" => written != "jpg" && written != "tga",
        extension => written != extension,
    }
}

/// Whether an image is of a kind that ioquake3 added to what Quake 3 1.32 reads.
pub(crate) fn needs_ioquake3(extension: &str, file: &[u8]) -> bool {
    match extension {
        "png" | "jpeg" => true,
        "jpg" => JpegFrame::read(file).is_some_and(|frame| !frame.is_sequential || frame.components != 3),
        _ => false,
    }
}

/// The size to save a TGA at: its own, unless the game cannot take that.
#[cfg(feature = "images")]
pub(crate) fn fitted_size(size: [u32; 2]) -> [u32; 2] {
    let [width, height] = size;
    if size_fault(&Header::of_size(width, height)).is_none() {
        return size;
    }
    size.map(|side| MAX_RESAMPLED_WIDTH.min(1 << side.ilog2()))
}

/// What the game does with a file that its decoder fails on.
pub(crate) fn effect_of_damage(extension: &str) -> Effect {
    if matches!(extension, "tga" | "bmp") { Effect::CRASH } else { UNREAD }
}

/// The worst that the game minds in an image that is not damaged.
pub(crate) fn fault(extension: &str, file: &[u8]) -> Option<Fault> {
    let refused =
        |what: &str| Fault::new(Code::ImageFormat, format!("is {what}"), effect_of_damage(extension));
    let format = true_extension(file)?;
    let name = format.to_uppercase().replace("JPG", "JPEG").replace("WEBP", "WebP");
    if format != extension.replace("jpeg", "jpg") {
        return Some(refused(&format!("a {name} under the name of a .{extension}")));
    }
    let header = match format {
        "tga" => tga_header(file)?,
        "png" => png_header(file)?,
        "jpg" => jpeg_header(file)?,
        "pcx" => pcx_header(file)?,
        "bmp" => bmp_header(file)?,
        _ => return Some(refused(&format!("a {name}"))),
    };
    match &header.unread_kind {
        Some(kind) => Some(refused(kind)),
        None => size_fault(&header).or(header.misdrawn),
    }
}

/// The extension that suits a file's contents.
fn true_extension(file: &[u8]) -> Option<&'static str> {
    Some(match file {
        [0x89, b'P', b'N', b'G', ..] => "png",
        [0xff, 0xd8, ..] => "jpg",
        [b'B', b'M', ..] => "bmp",
        [b'D', b'D', b'S', b' ', ..] => "dds",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "webp",
        _ if tga::is_pcx(file) => "pcx",
        _ => tga::Header::read(file).map(|_| "tga")?,
    })
}

/// What an image's header tells of how the game will take it.
#[derive(Default)]
struct Header {
    width: u32,
    height: u32,
    /// The memory that the game's decoder needs beside the finished pixels.
    scratch_bytes: u64,
    /// What the image is, as words to follow "is", if the game does not read that kind.
    unread_kind: Option<String>,
    /// The fault, if the game reads the image but draws it wrongly.
    misdrawn: Option<Fault>,
}

impl Header {
    fn of_size(width: u32, height: u32) -> Self {
        Self { width, height, ..Self::default() }
    }
}

fn size_fault(header: &Header) -> Option<Fault> {
    let Header { width, height, .. } = *header;
    let is_resampled = !(width.is_power_of_two() && height.is_power_of_two());
    let pixel_bytes = (u64::from(width) * u64::from(height)).saturating_mul(4);
    let (why, advice) = if is_resampled && width >= 2 * MAX_RESAMPLED_WIDTH {
        (
            "too wide to be resampled to powers of two",
            "Make both sides powers of two, or make it at most 2048 wide. `pack` resizes it.",
        )
    } else if pixel_bytes.saturating_add(header.scratch_bytes) > MAX_DECODING_BYTES {
        (
            "more than the game has memory to decode",
            "Make it a TGA or a JPEG of at most 2048 x 2048. `pack` does so for you.",
        )
    } else {
        return None;
    };
    let cause = format!("is {width} x {height} pixels, which is {why}");
    Some(Fault::new(Code::OverLimit, cause, Effect::CRASH).advising(advice))
}

fn misdrawn(cause: &str, words: &'static str) -> Option<Fault> {
    Some(Fault::new(Code::ImageFormat, cause, Effect::degraded(words)))
}

fn bytes_at<const LENGTH: usize>(file: &[u8], offset: usize) -> Option<[u8; LENGTH]> {
    file.get(offset..)?.first_chunk().copied()
}

fn little_u16(file: &[u8], offset: usize) -> Option<u32> {
    Some(u16::from_le_bytes(bytes_at(file, offset)?).into())
}

fn little_i32(file: &[u8], offset: usize) -> Option<i32> {
    Some(i32::from_le_bytes(bytes_at(file, offset)?))
}

fn tga_header(file: &[u8]) -> Option<Header> {
    let tga = tga::Header::read(file)?;
    let mut header = Header::of_size(little_u16(file, 12)?, little_u16(file, 14)?);
    header.unread_kind = tga.unread_kind().map(|kind| format!("a TGA {kind}"));
    if tga.is_top_down() {
        let effect = Effect::degraded("shows it upside down");
        header.misdrawn = Some(Fault::new(Code::TopDownTga, "offset 17: the top-down flag is set", effect));
    } else if tga.is_right_to_left() {
        header.misdrawn = misdrawn("offset 17: the right-to-left flag is set", "shows it mirrored");
    }
    Some(header)
}

/// The game inflates all of a PNG's rows before it converts any.
fn png_header(file: &[u8]) -> Option<Header> {
    let width = u32::from_be_bytes(bytes_at(file, 16)?);
    let height = u32::from_be_bytes(bytes_at(file, 20)?);
    let [bits, colour_type] = bytes_at(file, 24)?;
    let channels = match colour_type {
        2 => 3,
        4 => 2,
        6 => 4,
        _ => 1,
    };
    let row_bytes = u64::from(width) * channels * u64::from(bits) / 8;
    Some(Header { scratch_bytes: row_bytes.saturating_mul(height.into()), ..Header::of_size(width, height) })
}

fn jpeg_header(file: &[u8]) -> Option<Header> {
    let frame = JpegFrame::read(file)?;
    let unread_kind = (frame.components == 4).then(|| "a JPEG in CMYK".into());
    Some(Header { unread_kind, ..Header::of_size(frame.width.into(), frame.height.into()) })
}

fn pcx_header(file: &[u8]) -> Option<Header> {
    let [_, version, _, bits] = bytes_at(file, 0)?;
    let [planes] = bytes_at(file, 65)?;
    let mut header = Header::of_size(little_u16(file, 8)? + 1, little_u16(file, 10)? + 1);
    if version != 5 || bits != 8 || planes != 1 || header.width.max(header.height) > MAX_PCX_SIDE {
        header.unread_kind =
            Some(format!("not a PCX of 256 colours and at most {MAX_PCX_SIDE} pixels a side"));
    }
    Some(header)
}

fn bmp_header(file: &[u8]) -> Option<Header> {
    let stated_size = little_i32(file, 2)?;
    let signed_height = little_i32(file, 22)?;
    let bits = little_u16(file, 28)?;
    let is_compressed = little_i32(file, 30)? != 0;
    let mut header = Header::of_size(little_i32(file, 18)?.unsigned_abs(), signed_height.unsigned_abs());
    if is_compressed || bits < 8 || stated_size as usize != file.len() {
        header.unread_kind =
            Some("a BMP that is compressed, has under 256 colours, or misstates its size".into());
    } else if bits == 16 || !header.width.wrapping_mul(bits).is_multiple_of(32) {
        header.misdrawn = misdrawn("is a BMP with 16-bit pixels or padded rows", "garbles it");
    } else if signed_height < 0 {
        header.misdrawn = misdrawn("is a BMP stored top row first", "shows it upside down");
    }
    Some(header)
}

/// A JPEG's frame header. See ITU-T T.81, B.1.1 and B.2.2.
pub(crate) struct JpegFrame {
    is_sequential: bool,
    width: u16,
    height: u16,
    pub components: u8,
}

impl JpegFrame {
    pub fn read(file: &[u8]) -> Option<Self> {
        let mut rest = file.get(2..)?;
        loop {
            let length = match *rest {
                [0xff, 0xff, ..] => 1,
                [0xff, marker @ (0xc0..=0xc3 | 0xc9..=0xcb), ..] => {
                    return Some(Self {
                        is_sequential: marker <= 0xc1,
                        height: u16::from_be_bytes(bytes_at(rest, 5)?),
                        width: u16::from_be_bytes(bytes_at(rest, 7)?),
                        components: *rest.get(9)?,
                    });
                }
                [0xff, _, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
                _ => return None,
            };
            rest = rest.get(length..)?;
        }
    }
}
