//! An image is refused, or has as many pixels as it says.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(image) = md3::material::Image::decode(bytes) {
        assert!(image.width.max(image.height) <= md3::limits::MAX_IMAGE_SIDE);
        assert_eq!(image.rgba.len(), 4 * image.width as usize * image.height as usize);
    }
});
