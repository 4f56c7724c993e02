//! DirectDraw Surfaces: the largest level of the first image, block-compressed or plain.
//!
//! `image-extras` has a decoder too, but it refuses grey images as Pillow writes them, and brings a second `glam`.
//!
//! See <https://learn.microsoft.com/en-us/windows/win32/direct3ddds/dds-header>.

use std::io;

use image::{ColorType, ImageDecoder, ImageError, ImageResult};

const HEADER_BYTES: usize = 128;
const DX10_HEADER_BYTES: usize = 20;

// Where fields are in the header.
const HEIGHT: usize = 12;
const WIDTH: usize = 16;
const FLAGS: usize = 80;
const FOURCC: usize = 84;
const PIXEL_BITS: usize = 88;
const MASKS: usize = 92;

// The flags of the pixel format.
const HAS_ALPHA: u32 = 0x1;
const HAS_FOURCC: u32 = 0x4;
const IS_GREY: u32 = 0x2_0000;

/// Writes a block of 4 x 4 pixels as RGBA, with rows this many bytes apart.
type BlockDecoder = fn(&[u8], &mut [u8], usize);

#[derive(Clone, Copy)]
enum Encoding {
    /// Blocks of 4 x 4 pixels: their decoder, and the bytes of one.
    Blocks(BlockDecoder, usize),
    /// Plain pixels: the bits of red, green, blue and alpha, and the bytes of one.
    Masks([u32; 4], usize),
}

const BC1: Encoding = Encoding::Blocks(bcdec_rs::bc1, 8);
const BC2: Encoding = Encoding::Blocks(bcdec_rs::bc2, 16);
const BC3: Encoding = Encoding::Blocks(bcdec_rs::bc3, 16);
const BC7: Encoding = Encoding::Blocks(bcdec_rs::bc7, 16);

pub(super) struct DdsDecoder<'a> {
    size: [u32; 2],
    encoding: Encoding,
    data: &'a [u8],
}

fn invalid(cause: impl Into<String>) -> ImageError {
    io::Error::new(io::ErrorKind::InvalidData, cause.into()).into()
}

/// An error that says the file is whole, but of a kind that is not read.
fn unread(kind: String) -> ImageError {
    let cause = format!("its pixels are in {kind}; only DXT1 to DXT5, BC7 and plain colour are read");
    io::Error::new(io::ErrorKind::Unsupported, cause).into()
}

/// The encoding of pixels that are not compressed.
fn plain(flags: u32, bits: u32, [red, green, blue, alpha]: [u32; 4]) -> ImageResult<Encoding> {
    if !matches!(bits, 8 | 16 | 24 | 32) {
        return Err(unread(format!("{bits} bits")));
    }
    // Some writers give grey images masks that miss the pixel. They mean grey in one byte, and alpha in the next.
    let or_byte = |mask: u32, byte: u32| if mask.trailing_zeros() < bits { mask } else { 0xff << (8 * byte) };
    let mut masks = [red, green, blue, alpha];
    if flags & IS_GREY != 0 {
        let grey = or_byte(red, 0);
        masks = [grey, grey, grey, or_byte(alpha, 1)];
    }
    if flags & HAS_ALPHA == 0 {
        masks[3] = 0;
    }
    Ok(Encoding::Masks(masks, bits as usize / 8))
}

impl<'a> DdsDecoder<'a> {
    pub fn new(file: &'a [u8]) -> ImageResult<Self> {
        let word = |at: usize| {
            let bytes = file.get(at..).and_then(|rest| rest.first_chunk());
            bytes.map(|&bytes| u32::from_le_bytes(bytes)).ok_or_else(|| invalid("no whole header"))
        };
        let size = [word(WIDTH)?, word(HEIGHT)?];
        let flags = word(FLAGS)?;
        let code = word(FOURCC)?.to_le_bytes();
        let mut start = HEADER_BYTES;
        let encoding = match &code {
            _ if flags & HAS_FOURCC == 0 => {
                let masks = [word(MASKS)?, word(MASKS + 4)?, word(MASKS + 8)?, word(MASKS + 12)?];
                plain(flags, word(PIXEL_BITS)?, masks)?
            }
            b"DXT1" => BC1,
            b"DXT2" | b"DXT3" => BC2,
            b"DXT4" | b"DXT5" => BC3,
            b"DX10" => {
                start += DX10_HEADER_BYTES;
                // The numbers of `DXGI_FORMAT`.
                match word(HEADER_BYTES)? {
                    27..=29 => Encoding::Masks([0xff, 0xff00, 0xff_0000, 0xff00_0000], 4),
                    87 | 90 | 91 => Encoding::Masks([0xff_0000, 0xff00, 0xff, 0xff00_0000], 4),
                    88 | 92 | 93 => Encoding::Masks([0xff_0000, 0xff00, 0xff, 0], 4),
                    70..=72 => BC1,
                    73..=75 => BC2,
                    76..=78 => BC3,
                    97..=99 => BC7,
                    format => return Err(unread(format!("DXGI format {format}"))),
                }
            }
            _ => return Err(unread(format!("the format `{}`", code.escape_ascii()))),
        };
        Ok(Self { size, encoding, data: file.get(start..).ok_or_else(|| invalid("no whole header"))? })
    }
}

impl ImageDecoder for DdsDecoder<'_> {
    fn dimensions(&self) -> (u32, u32) {
        self.size.into()
    }

    fn color_type(&self) -> ColorType {
        ColorType::Rgba8
    }

    fn read_image(self, rgba: &mut [u8]) -> ImageResult<()> {
        let [width, height] = self.size.map(|side| side as usize);
        let data = |bytes: usize| self.data.get(..bytes).ok_or_else(|| invalid("the pixels end early"));
        match self.encoding {
            Encoding::Blocks(decode, bytes) => {
                let across = width.div_ceil(4);
                for (index, block) in data(across * height.div_ceil(4) * bytes)?.chunks(bytes).enumerate() {
                    let mut pixels = [[0; 16]; 4];
                    decode(block, pixels.as_flattened_mut(), 16);
                    let left = index % across * 4;
                    let top = index / across * 4;
                    // The last blocks may reach past the edges.
                    let length = 4 * (width - left).min(4);
                    for (y, row) in (top..height).zip(&pixels) {
                        rgba[4 * (y * width + left)..][..length].copy_from_slice(&row[..length]);
                    }
                }
            }
            Encoding::Masks(masks, bytes) => {
                for (packed, pixel) in data(width * height * bytes)?.chunks(bytes).zip(rgba.as_chunks_mut().0)
                {
                    let packed = packed.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
                    let channel = |mask: u32| (u64::from(packed & mask) * 255).checked_div(mask.into());
                    let [red, green, blue, alpha] = masks.map(|mask| channel(mask).map(|value| value as u8));
                    *pixel = [red.unwrap_or(0), green.unwrap_or(0), blue.unwrap_or(0), alpha.unwrap_or(255)];
                }
            }
        }
        Ok(())
    }

    fn read_image_boxed(self: Box<Self>, rgba: &mut [u8]) -> ImageResult<()> {
        (*self).read_image(rgba)
    }
}
