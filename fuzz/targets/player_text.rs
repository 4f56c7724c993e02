//! A player text file is refused, or has its four required keys.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(keys) = md3::fuzz_player_text(bytes) {
        assert!((4..=9).contains(&keys));
    }
});
