//! Exports a model: `cargo run -p md3 --features gltf --example export -- GAME_FOLDER MODEL OUT.glb`

use md3::{Asset, GameFiles};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [game_folder, model, out] = &arguments[..] else {
        return Err("usage: GAME_FOLDER MODEL OUT.glb".into());
    };
    let export = md3::gltf::export(&Asset::open(&GameFiles::open(game_folder)?, model)?, None)?;
    for warning in &export.warnings {
        eprintln!("warning: {warning}");
    }
    Ok(std::fs::write(out, export.glb)?)
}
