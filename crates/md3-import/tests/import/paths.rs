//! Where the files go, and what an older import left there.

use std::path::Path;

use image::{Rgba, RgbaImage};
use md3_import::{Import, Options, import_bytes};
use serde_json::json;

use crate::support::character::{Character, Style};
use crate::support::document::Document;
use crate::support::*;

/// Gives the first mesh a copy for each of `count` two-sided, textured materials with long names.
fn with_materials(mut document: Document, count: u8) -> Document {
    let uvs: Vec<[f32; 2]> = {
        let positions =
            document.json["meshes"][0]["primitives"][0]["attributes"]["POSITION"].as_u64().unwrap();
        let vertices = document.json["accessors"][positions as usize]["count"].as_u64().unwrap();
        (0..vertices).map(|vertex| [(vertex % 2) as f32, (vertex % 3 / 2) as f32]).collect()
    };
    let mut primitive = document.json["meshes"][0]["primitives"][0].take();
    primitive["attributes"]["TEXCOORD_0"] = document.floats(&uvs).into();
    let mut primitives = Vec::new();
    for number in 0..count {
        let texture =
            document.texture(&RgbaImage::from_fn(2, 2, |x, _| Rgba([number, 200 * x as u8, 0, 255])));
        let colors = json!({ "baseColorTexture": { "index": texture } });
        let material =
            json!({ "name": "painted_cast_iron", "doubleSided": true, "pbrMetallicRoughness": colors });
        primitive["material"] = document.push("materials", material).into();
        primitives.push(primitive.clone());
    }
    document.json["meshes"][0]["primitives"] = primitives.into();
    document
}

fn biped() -> Document {
    Character::new(Style { sides: 3, clips: Vec::new(), ..Style::default() }).document()
}

fn in_folder(document: &Document, name: &str, folder: &str) -> Result<Import, md3::Error> {
    import_bytes(&document.glb(), &Options::new(name).with_folder(folder))
}

fn assert_works(import: &Import) {
    assert_clean(import);
    assert!(import.files.keys().all(|path| path.len() <= 63 || path.ends_with(".framegroups")));
}

fn write(import: &Import, game: &Path) {
    for (path, bytes) in &import.files {
        std::fs::create_dir_all(game.join(path).parent().unwrap()).unwrap();
        std::fs::write(game.join(path), bytes).unwrap();
    }
}

#[test]
fn a_folder_of_any_length_gives_a_working_model_or_a_refusal() {
    let document = with_materials(triangle(), 11);
    for length in 30..70 {
        let folder = format!("models/{}", "f".repeat(length - "models/".len()));
        // The last image is `/lamp-10.tga`, or shorter.
        match in_folder(&document, "lamp", &folder) {
            Ok(import) => assert_works(&import),
            refusal => {
                assert!(length > 51, "{length}");
                assert_fails(refusal, &[&folder, "limit of 63", "shorter"]);
            }
        }
    }
}

#[test]
fn a_name_of_any_length_works() {
    let prop = with_materials(triangle(), 11).glb();
    for length in 20..32 {
        assert_works(&import_bytes(&prop, &Options::new(&"n".repeat(length))).unwrap());
    }
    assert_works(&import_bytes(&with_materials(biped(), 2).glb(), &Options::new(&"n".repeat(40))).unwrap());
}

#[test]
fn a_folder_that_a_script_cannot_name_plainly_is_quoted_or_refused() {
    let document = with_materials(triangle(), 1);
    let spaced = in_folder(&document, "lamp", "models/my props").unwrap();
    assert_eq!(first_material(&asset(&spaced)).cull, md3::material::Cull::None);
    for folder in ["models/\"a\"", "models/../..", "/models", "models//a", "models/m\u{f6}bel", "c:/models"] {
        assert_fails(in_folder(&document, "lamp", folder), &["cannot name the folder"]);
    }
}

#[test]
fn a_tag_whose_name_does_not_fit_is_refused() {
    let with_tag = |length: usize| {
        let mut document = triangle();
        document.push("nodes", json!({ "name": format!("tag_{}", "x".repeat(length - 4)) }));
        with_recipe(&document, "")
    };
    assert_clean(&with_tag(63).unwrap());
    assert_fails(with_tag(64), &["tag_xxx", "64 bytes", "shorten"]);
}

#[test]
fn models_of_one_name_in_two_folders_have_a_script_each() {
    let game = tempfile::tempdir().unwrap();
    let document = with_materials(triangle(), 1);
    let street = in_folder(&document, "lamp", "models/street").unwrap();
    let house = in_folder(&document, "lamp", "models/house").unwrap();
    assert!(street.files.keys().all(|path| !house.files.contains_key(path)));
    write(&street, game.path());
    assert!(house.leftovers(game.path()).is_empty());
}

#[test]
fn leftovers_are_what_the_older_import_wrote_and_nothing_else() {
    for (plain, kept) in [(triangle(), "models/ada/ada-notes.tga"), (biped(), "models/players/ada/mine.tga")]
    {
        let game = tempfile::tempdir().unwrap();
        let older = imported(&with_materials(plain.clone(), 2));
        write(&older, game.path());
        std::fs::write(game.path().join(kept), "painted by hand").unwrap();
        assert!(older.leftovers(game.path()).is_empty());

        let newer = imported(&plain);
        let stale: Vec<&String> =
            older.files.keys().filter(|path| !newer.files.contains_key(*path)).collect();
        assert!(stale.len() >= 3);
        assert_eq!(newer.leftovers(game.path()).iter().collect::<Vec<_>>(), stale);
    }
}
