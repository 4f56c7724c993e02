//! ZSoft's PCX, with 256 colours or in three planes of 8 bits.

use std::{io, iter};

use image::{ColorType, ImageDecoder, ImageError, ImageResult};

const HEADER_BYTES: usize = 128;
const PALETTE_BYTES: usize = 768;
/// A byte with these bits set holds a count, in its other bits, for the byte after it.
const RUN: u8 = 0xc0;

pub(super) struct PcxDecoder<'a> {
    size: [usize; 2],
    planes: usize,
    /// The bytes of one plane of one row, with padding.
    stride: usize,
    data: &'a [u8],
    /// Empty with three planes.
    palette: &'a [u8],
}

fn invalid(cause: &str) -> ImageError {
    io::Error::new(io::ErrorKind::InvalidData, cause).into()
}

impl<'a> PcxDecoder<'a> {
    pub fn new(file: &'a [u8]) -> ImageResult<Self> {
        let (header, rest) = file.split_at_checked(HEADER_BYTES).ok_or_else(|| invalid("no whole header"))?;
        let word = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
        let size = [0, 2].map(|axis| (word(8 + axis) + 1).saturating_sub(word(4 + axis)));
        let (planes, stride) = (usize::from(header[65]), word(66));
        let palette_bytes = match (header[3], planes) {
            _ if stride < size[0] => return Err(invalid("its rows are shorter than its width")),
            (8, 1) => PALETTE_BYTES,
            (8, 3) => 0,
            _ => return Err(invalid("only 256 colours and 24-bit colour are read")),
        };
        let (data, palette) =
            rest.split_at(rest.len().checked_sub(palette_bytes).ok_or_else(|| invalid("no palette"))?);
        Ok(Self { size, planes, stride, data, palette })
    }
}

impl ImageDecoder for PcxDecoder<'_> {
    fn dimensions(&self) -> (u32, u32) {
        (self.size[0] as u32, self.size[1] as u32)
    }

    fn color_type(&self) -> ColorType {
        ColorType::Rgb8
    }

    fn read_image(self, rgb: &mut [u8]) -> ImageResult<()> {
        let mut packed = self.data.iter().copied();
        let runs = iter::from_fn(|| match packed.next()? {
            count if count >= RUN => Some(iter::repeat_n(packed.next()?, usize::from(count - RUN))),
            byte => Some(iter::repeat_n(byte, 1)),
        });
        let mut bytes = runs.flatten();
        for pixels in rgb.chunks_mut(3 * self.size[0]) {
            let row: Vec<u8> = bytes.by_ref().take(self.planes * self.stride).collect();
            if row.len() < self.planes * self.stride {
                return Err(invalid("the pixels end early"));
            }
            for (at, value) in pixels.iter_mut().enumerate() {
                let (x, channel) = (at / 3, at % 3);
                *value = match self.palette {
                    [] => row[channel * self.stride + x],
                    palette => palette[3 * usize::from(row[x]) + channel],
                };
            }
        }
        Ok(())
    }

    fn read_image_boxed(self: Box<Self>, rgb: &mut [u8]) -> ImageResult<()> {
        (*self).read_image(rgb)
    }
}
