//! Imports glTF files into a pk3: `cargo run -p md3-import --example import OUT.pk3 MODEL.glb [CLIPS.glb]...`

use std::path::Path;

use md3_import::{Options, import};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (out, files) = arguments.split_first().ok_or("give the pk3 to write, then the glTF files")?;
    let name = Path::new(out).file_stem().unwrap_or_default().to_string_lossy();
    let import = import(files, &Options::new(&name), |_| {})?;
    import
        .guesses
        .iter()
        .for_each(|guess| println!("{}: {} ({})", guess.subject, guess.choice, guess.reason));
    import.warnings.iter().for_each(|warning| eprintln!("{warning}"));
    let pack = md3::pack::pack_memory(&md3::GameFiles::new(), out, import.files)?;
    pack.findings.iter().for_each(|finding| eprintln!("{finding}"));
    Ok(std::fs::write(out, pack.pk3)?)
}
