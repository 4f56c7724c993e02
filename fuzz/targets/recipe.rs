//! An import recipe is refused, or is saved as text that reads again.

#![no_main]

use md3_import::Recipe;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(recipe) = Recipe::parse(text) {
        Recipe::parse(&recipe.to_toml("".as_ref())).unwrap();
    }
});
