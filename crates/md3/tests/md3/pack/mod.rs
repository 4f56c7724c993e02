//! What `pack` takes, where it puts it, and what it says.

mod contents;
mod images;
mod mending;
mod placing;

use md3::{
    Code, GameFiles, Model,
    check::{NoteKind, Report},
    material::Image,
    pack::{ChangeKind, Options, Pack},
};

use crate::support::{
    ADA, Tree, assert_fails, assert_mentions,
    bytes::{IDENTITY, RawModel, pixel, webp},
};

fn try_pack(tree: &Tree, folder: &str, base: &GameFiles, options: Options) -> Result<Pack, md3::Error> {
    options.pack(base, tree.on_disk().path().join(folder))
}

fn pack(tree: &Tree) -> Pack {
    try_pack(tree, "", &GameFiles::new(), Options::default()).unwrap()
}

fn unpacked(pack: &Pack) -> GameFiles {
    let mut files = GameFiles::new();
    files.mount_pk3_bytes("new.pk3", pack.pk3.clone()).unwrap();
    files
}

fn text_in(pack: &Pack, name: &str) -> String {
    String::from_utf8(unpacked(pack).read(name).unwrap()).unwrap()
}

fn changed(pack: &Pack, kind: ChangeKind) -> Vec<&str> {
    pack.changes.iter().filter(|change| change.kind == kind).map(|change| change.name.as_str()).collect()
}

fn has(pack: &Pack, name: &str) -> bool {
    pack.names.iter().any(|packed| packed == name)
}

/// The pk3 itself, read back, has no finding, and nothing that depends on `r_picmip` or on the engine.
#[track_caller]
fn assert_sound(pack: &Pack) {
    let report = Report::of_files(&unpacked(pack), |_| {});
    assert_eq!(report.findings, []);
    assert_eq!(pack.findings, []);
    assert!(report.notes.iter().all(|note| note.kind == NoteKind::TeamSkins), "{:?}", report.notes);
}

fn png(width: u32, height: u32, colour_at: impl Fn(u32, u32) -> [u8; 3]) -> Vec<u8> {
    let image = image::RgbImage::from_fn(width, height, |x, y| image::Rgb(colour_at(x, y)));
    let mut file = std::io::Cursor::new(Vec::new());
    image.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

fn red_png(red: u8) -> Vec<u8> {
    png(4, 4, |_, _| [red, 0, 0])
}

fn red_in(pack: &Pack, name: &str) -> u8 {
    Image::decode(&unpacked(pack).read(name).unwrap()).unwrap().rgba[0]
}

fn prop(shader: &str) -> Vec<u8> {
    RawModel::triangle(1, "body", shader).bytes()
}

fn material(name: &str, stage: &str) -> String {
    format!("{name}\n{{\n\t{{\n\t\t{stage}\n\t}}\n}}\n")
}
