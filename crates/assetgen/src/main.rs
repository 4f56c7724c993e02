//! Writes the bundled art to `assets/`, or to the folder given.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const USAGE: &str =
    "Usage: assetgen [FOLDER]\n\nWrites the bundled art to FOLDER, or to the repository's assets/.";

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let folder = match &arguments[..] {
        [] => Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets"),
        [flag] if flag == "--help" || flag == "-h" => {
            println!("{USAGE}");
            return ExitCode::SUCCESS;
        }
        [folder] if !folder.as_encoded_bytes().starts_with(b"-") => PathBuf::from(folder),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match write(&folder) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn write(folder: &Path) -> Result<(), assetgen::Error> {
    let assets = assetgen::generate()?;
    assets.save(folder)?;
    let file_count = assets.files().count();
    let byte_count: usize = assets.files().map(|(_, bytes)| bytes.len()).sum();
    let shown = folder.canonicalize().unwrap_or_else(|_| folder.into());
    eprintln!("Wrote {file_count} files, {byte_count} bytes, to {}", shown.display());
    Ok(())
}
