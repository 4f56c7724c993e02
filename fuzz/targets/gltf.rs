//! A glTF file is refused, or becomes a model that loads.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(import) = md3_import::import_bytes(bytes, &md3_import::Options::new("fuzz")) {
        import.to_asset(&md3::GameFiles::new()).unwrap();
    }
});
