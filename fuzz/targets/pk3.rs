//! A pk3 is refused, or lists only names that stay inside it, each of which reads or fails cleanly.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = md3::GameFiles::new();
    if files.mount_pk3_bytes("fuzz.pk3", bytes.to_vec()).is_err() {
        return;
    }
    for name in files.names() {
        assert!(files.contains(name) && name.split('/').all(|part| !matches!(part, "" | "..")));
        files.read(name).ok();
    }
    files.players();
});
