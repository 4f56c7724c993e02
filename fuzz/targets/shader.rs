//! Any text is a shader script: every material in it is parsed, and one has its images sought.

#![no_main]

use md3::{GameFiles, Materials};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = GameFiles::new();
    files.mount_memory("fuzz", [("scripts/a.shader", bytes.to_vec())]);
    assert!(md3::check::check_files(&files, |_| {}).iter().all(|finding| !finding.code.is_error()));

    files.mount_memory("images", [("a.tga", &[][..])]);
    assert!(Materials::new(&files).named(&files, "a").sort.is_finite());
});
