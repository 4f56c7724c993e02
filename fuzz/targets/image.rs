//! An image is refused, or has as many pixels as it says.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = md3::GameFiles::new();
    files.mount_memory("fuzz", ["a.tga", "a.jpg", "a.png", "a.pcx", "a.bmp"].map(|name| (name, bytes.to_vec())));
    md3::check::check_files(&files, |_| {});

    if let Ok(image) = md3::material::Image::decode(bytes) {
        assert!(image.width.max(image.height) <= md3::limits::MAX_IMAGE_SIDE);
        assert_eq!(image.rgba.len(), 4 * image.width as usize * image.height as usize);
    }
});
