use md3_import::{Options, import, md3};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let knight = import(&["knight.glb"], &Options::new("knight"), |_| {})?;
    for guess in &knight.guesses {
        println!("{}: {} ({})", guess.subject, guess.choice, guess.reason);
    }

    // Use it at once,
    let game = md3::GameFiles::new();
    println!("{:?}", knight.to_asset(&game)?.player().map(md3::Player::skins));

    // or pack it for the game.
    std::fs::write("knight.pk3", md3::pack::pack_memory(&game, "knight", knight.files)?.pk3)?;
    Ok(())
}
