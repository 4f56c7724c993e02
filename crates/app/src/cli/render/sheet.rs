//! A contact sheet: pictures in rows, each with its frame number.

use image::{Rgba, RgbaImage, imageops};

use crate::render::Color;

/// Each digit is five rows of three dots, from the top. One octal digit gives one row.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];
const INK: Rgba<u8> = Rgba([0xb4, 0xbc, 0xc8, 255]);

pub(super) struct Sheet {
    pub image: RgbaImage,
    /// The width and height of each picture.
    pub cell_size: [u32; 2],
    columns: u32,
}

impl Sheet {
    /// An empty sheet for `count` pictures, with the number of columns that makes them nearest to square.
    pub fn new([width, height]: [u32; 2], count: u32, background: Color) -> Self {
        let cell_size = |columns: u32| [(width / columns).max(1), (height / count.div_ceil(columns)).max(1)];
        let shorter_side = |&columns: &u32| cell_size(columns).into_iter().min();
        let rows = count.div_ceil((1..=count).max_by_key(shorter_side).unwrap_or(1));
        // With the rows known, the cells are spread evenly over them.
        let columns = count.div_ceil(rows);
        Self {
            image: RgbaImage::from_pixel(width, height, Rgba(background)),
            cell_size: cell_size(columns),
            columns,
        }
    }

    /// Puts a picture in the cell of that index, marked with its frame's number.
    pub fn place(&mut self, index: u32, mut picture: RgbaImage, frame: u32) {
        stamp(&mut picture, frame);
        let left = index % self.columns * self.cell_size[0];
        let top = index / self.columns * self.cell_size[1];
        imageops::replace(&mut self.image, &picture, left.into(), top.into());
    }
}

/// Writes a number in the top left corner.
fn stamp(picture: &mut RgbaImage, number: u32) {
    const MARGIN_DOTS: u32 = 3;
    const DOTS_PER_DIGIT: u32 = 4;
    let dot_side = (picture.height() / 110).clamp(1, 4);
    let dot = RgbaImage::from_pixel(dot_side, dot_side, INK);
    for (place, digit) in (0..).zip(number.to_string().bytes()) {
        let pattern = DIGITS[usize::from(digit - b'0')];
        for row in 0..5 {
            for column in 0..3 {
                let bit = 14 - (row * 3 + column);
                if pattern >> bit & 1 == 1 {
                    let x = (MARGIN_DOTS + place * DOTS_PER_DIGIT + column) * dot_side;
                    let y = (MARGIN_DOTS + row) * dot_side;
                    imageops::replace(picture, &dot, x.into(), y.into());
                }
            }
        }
    }
}
