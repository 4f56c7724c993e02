//! Any text is a skin, and each surface that it dresses can be looked up.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let skin = md3::Skin::parse(bytes).expect("only a file over the size limit is refused");
    for (surface, _) in skin.entries() {
        assert_ne!(skin.material(surface), Some(""));
    }
});
