//! Any text beside a model, as each other engine's file, leaves it loading and posing.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Each of the five readers gives at least a skin and a piece.
    assert!(md3::fuzz_dialects(bytes) >= 10);
});
