//! Decoding images.

use std::io::Cursor;

use md3::{ErrorKind, material::Image};

use crate::support::{assert_fails, bytes::tga};

fn rgba(file: &[u8]) -> Vec<u8> {
    Image::decode(file).unwrap().rgba
}

#[test]
fn tga_raw_and_rle() {
    assert_eq!(rgba(&tga(2, [2, 1], 24, 0, &[1, 2, 3, 4, 5, 6])), [3, 2, 1, 255, 6, 5, 4, 255]);
    assert_eq!(rgba(&tga(10, [2, 1], 32, 8, &[0x81, 1, 2, 3, 4])), [3, 2, 1, 4, 3, 2, 1, 4]);
    assert_eq!(rgba(&tga(3, [1, 1], 8, 8, &[9])), [9, 9, 9, 255]);
}

#[test]
fn tga_alpha_goes_by_pixel_size_not_by_the_declared_bits() {
    assert_eq!(rgba(&tga(2, [1, 1], 32, 0, &[1, 2, 3, 4])), [3, 2, 1, 4]);
    assert_eq!(rgba(&tga(2, [1, 1], 24, 8, &[1, 2, 3])), [3, 2, 1, 255]);
}

#[test]
fn tga_rows_come_out_top_first() {
    assert_eq!(rgba(&tga(3, [1, 2], 8, 0, &[1, 2]))[0], 2);
    assert_eq!(rgba(&tga(3, [1, 2], 8, 0x20, &[1, 2]))[0], 1);
}

#[test]
fn png_and_jpeg_are_known_by_their_contents() {
    for format in [image::ImageFormat::Png, image::ImageFormat::Jpeg] {
        let mut file = Cursor::new(Vec::new());
        image::RgbImage::from_pixel(3, 2, image::Rgb([128; 3])).write_to(&mut file, format).unwrap();
        assert_eq!(
            Image::decode(file.get_ref()),
            Ok(Image { width: 3, height: 2, rgba: [128, 128, 128, 255].repeat(6) })
        );
    }
}

#[test]
fn sizes_are_checked_before_decoding() {
    assert_eq!(Image::decode(&tga(3, [8192, 1], 8, 0, &[0; 8192])).unwrap().width, 8192);
    assert_eq!(Image::decode(&tga(3, [8193, 1], 8, 0, &[0; 8193])).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_fails(Image::decode(&tga(10, [8192, 8192], 32, 8, &[0xff; 50])), &["8192 x 8192", "68 bytes"]);
    assert_fails(Image::decode(&tga(2, [2, 2], 24, 0, &[0; 5])), &["cut short"]);
    assert_fails(Image::decode(b"GIF89a, and then some more bytes"), &["not a TGA, JPEG or PNG"]);
}
