//! Fills a folder with the site: `site PROGRAM.wasm FOLDER`.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use wasm_bindgen_cli_support::Bindgen;

const PAGE: &str = include_str!("index.html");
const LOADER: &str = include_str!("loader.js");

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [program, site] = &arguments[..] else { bail!("usage: site PROGRAM.wasm FOLDER") };

    // All but the page lies in a folder named after this build, so that no cache ever mixes two builds.
    let build = build_name(program)?;
    let folder = site.join(&build);
    Bindgen::new()
        .input_path(program)
        .out_name("arena")
        .web(true)?
        .remove_name_section(true)
        .generate(&folder)?;
    fs::write(folder.join("loader.js"), LOADER)?;

    // A host that compresses tells only the compressed length, which is of no use for showing progress.
    let bytes = folder.join("arena_bg.wasm").metadata()?.len();
    let page = PAGE.replace("{build}", &build).replace("{bytes}", &bytes.to_string());
    Ok(fs::write(site.join("index.html"), page)?)
}

fn build_name(program: &Path) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    fs::read(program).with_context(|| program.display().to_string())?.hash(&mut hasher);
    LOADER.hash(&mut hasher);
    Ok(format!("{:08x}", hasher.finish() as u32))
}
