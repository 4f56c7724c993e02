//! Any text is a skin, and each surface that it dresses can be looked up.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let skin = md3::Skin::parse(bytes).expect("only a file over the size limit is refused");
    let mut files = md3::GameFiles::new();
    files.mount_memory("fuzz", [("models/players/a/head_a.skin", bytes.to_vec())]);
    assert!(md3::check::check_files(&files, |_| {}).iter().all(|finding| !finding.code.is_error()));
    for (surface, _) in skin.entries() {
        assert_ne!(skin.material(surface), Some(""));
    }
});
