//! Decoding images.

use std::io::Cursor;

use md3::{ErrorKind, material::Image};

use crate::support::{
    Tree, assert_fails,
    bytes::{RawModel, tga},
    materials_of, red_of,
};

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

/// `format` is the flags, the four-letter code, the bits of a pixel, and the four masks.
fn dds([width, height]: [u32; 2], format: [u32; 7], data: &[u8]) -> Vec<u8> {
    let mut words = [0; 32];
    words[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, height, width]);
    words[20..27].copy_from_slice(&format);
    [words.map(u32::to_le_bytes).as_flattened(), data].concat()
}

fn compressed(code: &[u8; 4]) -> [u32; 7] {
    [4, u32::from_le_bytes(*code), 0, 0, 0, 0, 0]
}

#[test]
fn dds_is_read_in_blocks_of_any_size_or_by_its_masks() {
    // Green at both ends of the block's line of colours. DXT1 then makes index 3 clear.
    let green = |indices: u8| [0xe0, 0x07, 0xe0, 0x07, indices, 0, 0, 0];
    let dxt1 = Image::decode(&dds([5, 1], compressed(b"DXT1"), &[green(0b1100), green(0)].concat())).unwrap();
    assert_eq!(dxt1.rgba.as_chunks::<4>().0, [0, 1, 0, 0, 0].map(|clear| [[0, 255, 0, 255], [0; 4]][clear]));
    let dxt5 = [[77, 77, 0, 0, 0, 0, 0, 0], green(0)].concat();
    assert_eq!(Image::decode(&dds([1, 1], compressed(b"DXT5"), &dxt5)).unwrap().rgba, [0, 255, 0, 77]);
    let as_dx10 = [&[77, 0, 0, 0], &[0; 16][..], &dxt5].concat();
    assert_eq!(Image::decode(&dds([1, 1], compressed(b"DX10"), &as_dx10)).unwrap().rgba, [0, 255, 0, 77]);
    let bgr = [0x40, 0, 24, 0xff_0000, 0xff00, 0xff, 0];
    assert_eq!(Image::decode(&dds([1, 1], bgr, &[1, 2, 3])).unwrap().rgba, [3, 2, 1, 255]);

    assert_fails(Image::decode(&dds([8, 8], compressed(b"DXT1"), &green(0))), &["DDS", "end early"]);
    let unread = Image::decode(&dds([4, 4], compressed(b"ATI2"), &[0; 16])).unwrap_err().to_string();
    assert!(unread.contains("`ATI2`") && !unread.contains("damaged"), "{unread}");
}

#[test]
fn a_dds_is_found_and_only_quake_3_minds_it() {
    let image = dds([1, 1], [0x40, 0, 24, 0xff, 0xff00, 0xff_0000, 0], &[7, 0, 0]);
    for name in ["models/a/skin.dds", "dds/models/a/skin.dds"] {
        let model = RawModel::triangle(1, "s", "models/a/skin.tga").bytes();
        let files = Tree::of("models/a/a.md3", model).with(name, image.clone()).files();
        assert_eq!(red_of(&materials_of(&md3::Asset::load(&files, "models/a/a.md3").unwrap())[0]), 7);
        let found = md3::check::check_files(&files, |_| {});
        assert_eq!((found.len(), found[0].code, found[0].only_ioquake3), (1, md3::Code::ImageFormat, true));
    }
}

#[test]
fn a_grey_dds_whose_masks_miss_its_pixels_is_still_grey() {
    let grey = 0x2_0000;
    let with_alpha = 0x2_0001;
    let high = 0xff00_0000;
    assert_eq!(rgba(&dds([1, 1], [grey, 0, 8, high, high, high, 0], &[200])), [200, 200, 200, 255]);
    assert_eq!(
        rgba(&dds([1, 1], [with_alpha, 0, 16, 0xff, 0xff, 0xff, high], &[200, 9])),
        [200, 200, 200, 9]
    );
}

/// A PCX of two pixels in one row of two bytes for each plane.
fn pcx(bits: u8, planes: u8, data: &[u8]) -> Vec<u8> {
    let mut header = [0; 128];
    header[..4].copy_from_slice(&[10, 5, 1, bits]);
    header[8] = 1;
    header[65] = planes;
    header[66] = 2;
    [&header, data].concat()
}

#[test]
fn a_pcx_is_read_with_a_palette_or_in_planes_and_damage_never_panics() {
    let palette: Vec<u8> = (0..=255).flat_map(|index| [index, 0, 7]).collect();
    let files = [
        pcx(8, 1, &[&[0xc2, 200, 12], &palette[..]].concat()),
        pcx(8, 3, &[1, 2, 3, 4, 5, 6]),
        pcx(1, 1, &[0x80, 0]),
    ];
    assert_eq!(rgba(&files[0]), [200, 0, 7, 255, 200, 0, 7, 255]);
    assert_eq!(rgba(&files[1]), [1, 3, 5, 255, 2, 4, 6, 255]);
    assert_eq!(rgba(&files[2]), [255, 255, 255, 255, 0, 0, 0, 255]);

    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..30_000 {
        let mut file = files[round % 3].clone();
        for _ in 0..2 {
            let field = random.choice([3, 4, 6, 8, 9, 10, 11, 65, 66, 67, 128, 129]).unwrap();
            file[field] = if random.bool() { random.u8(..9) } else { random.u8(..) };
        }
        file.truncate(random.usize(100..2 * file.len()));
        if let Ok(image) = Image::decode(&file) {
            assert_eq!(image.rgba.len() as u32, 4 * image.width * image.height);
        }
    }
}
