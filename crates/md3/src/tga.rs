//! The header of a TGA, a format with no magic number.

pub(crate) const HEADER_BYTES: usize = 18;

const COLOR_MAP_KIND: usize = 1;
const IMAGE_KIND: usize = 2;
const PIXEL_BITS: usize = 16;
const DESCRIPTOR: usize = 17;
const TOP_DOWN: u8 = 0x20;

pub(crate) struct Header([u8; HEADER_BYTES]);

impl Header {
    /// `None` if `file` cannot be a TGA.
    pub fn read(file: &[u8]) -> Option<Self> {
        let header: [u8; HEADER_BYTES] = *file.first_chunk()?;
        let plausible = header[COLOR_MAP_KIND] <= 1
            && matches!(header[IMAGE_KIND], 1..=3 | 9..=11)
            && matches!(header[PIXEL_BITS], 8 | 15 | 16 | 24 | 32);
        plausible.then_some(Self(header))
    }

    pub fn is_top_down(&self) -> bool {
        self.0[DESCRIPTOR] & TOP_DOWN != 0
    }

    /// The header with the count of alpha bits that the game assumes. It goes by the pixel size alone, so
    /// many 32-bit files declare none and still mean their alpha.
    #[cfg(feature = "images")]
    pub fn repaired(&self) -> [u8; HEADER_BYTES] {
        const ALPHA_BITS: u8 = 0x0f;
        let mut header = self.0;
        let is_color_mapped = matches!(header[IMAGE_KIND], 1 | 9);
        match header[PIXEL_BITS] {
            32 => header[DESCRIPTOR] = header[DESCRIPTOR] & !ALPHA_BITS | 8,
            8 | 24 if !is_color_mapped => header[DESCRIPTOR] &= !ALPHA_BITS,
            _ => {}
        }
        header
    }
}
