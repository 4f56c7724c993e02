//! Exports every player in a game folder or pk3 to glTF:
//! `cargo run -p md3 --features gltf --example export_players -- GAME_FOLDER OUT_FOLDER`

use std::{fs, path::PathBuf};

use md3::{Asset, GameFiles};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [game_folder, out] = &paths[..] else { return Err("usage: GAME_FOLDER OUT_FOLDER".into()) };
    let files = GameFiles::open(game_folder)?;
    let players = files.players();
    if players.is_empty() {
        return Err(format!("there are no players in {files}").into());
    }
    fs::create_dir_all(out)?;
    for player in players {
        let export = md3::gltf::export(&Asset::open(&files, &player)?, None)?;
        for warning in &export.warnings {
            eprintln!("warning: {warning}");
        }
        fs::write(out.join(format!("{player}.glb")), export.glb)?;
    }
    Ok(())
}
