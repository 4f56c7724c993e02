//! What the tests share.

pub mod character;
pub mod document;
pub mod edited;
pub mod models;

use md3::glam::Vec3;
use md3::material::Material;
use md3::{Animation, Asset, Figure, GameFiles, Materials, Part, Player, Pose};
use md3_import::{Import, Options, Recipe, import_bytes};
use serde_json::{Value, json};

use self::document::Document;

pub fn imported(document: &Document) -> Import {
    with_recipe(document, "").unwrap()
}

pub fn with_recipe(document: &Document, recipe: &str) -> Result<Import, md3::Error> {
    import_bytes(&document.glb(), &Options::new("ada").with_recipe(Recipe::parse(recipe)?))
}

pub fn asset(import: &Import) -> Asset {
    import.to_asset(&GameFiles::new()).unwrap()
}

pub fn player(import: &Import) -> Player {
    asset(import).player().unwrap_or_else(|| panic!("no player: {:?}", import.guesses)).clone()
}

pub fn first_material(asset: &Asset) -> Material {
    Figure::of_asset(&Materials::new(asset.files()), asset).materials(0, 0)[0].clone()
}

pub fn choice<'a>(import: &'a Import, subject: &str) -> &'a str {
    &import.guesses.iter().find(|guess| guess.subject == subject).unwrap().choice
}

/// It would pass `check --strict` with nothing mended.
pub fn assert_clean(import: &Import) {
    let pack = import.to_pk3("ada.pk3").unwrap();
    assert!(pack.findings.is_empty() && pack.changes.is_empty(), "{:#?} {:?}", pack.findings, pack.changes);
}

pub fn assert_fails<T>(result: Result<T, md3::Error>, parts: &[&str]) {
    let message = result.err().unwrap_or_else(|| panic!("no error about {parts:?}")).to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "`{message}` lacks one of {parts:?}");
}

pub fn frames(player: &Player, row: Animation) -> impl Iterator<Item = u32> + use<> {
    let clip = player.config().clip(row);
    (0..clip.count).map(move |step| clip.frame(step))
}

pub fn standing(player: &Player) -> Pose<'_> {
    let [legs, torso] =
        [Animation::LegsIdle, Animation::TorsoStand].map(|row| player.config().clip(row).frame(0));
    player.pose_at(legs, torso)
}

pub fn points(pose: &Pose<'_>, part: Part) -> Vec<Vec3> {
    let surfaces = pose.assembly().pieces()[part as usize].model().surfaces().iter();
    let own = surfaces.flat_map(|surface| surface.positions(pose.frames(part)));
    own.map(|point| pose.transform(part).transform_point3(point)).collect()
}

pub fn distance_to(points: &[Vec3], point: Vec3) -> f32 {
    points.iter().map(|other| other.distance(point)).fold(f32::MAX, f32::min)
}

/// One triangle, a metre each way, facing glTF's +Z.
pub fn triangle() -> Document {
    let mut document = Document::new();
    let positions = document.floats(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    document.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
    document.push("nodes", json!({ "name": "thing", "mesh": 0 }));
    document
}

pub fn triangle_count(import: &Import) -> usize {
    asset(import).assembly().root().model().surfaces().iter().map(|surface| surface.triangles().len()).sum()
}

/// The triangle, with all of a checkered texture on it.
pub fn checkered(material: Value) -> Document {
    let mut document = triangle();
    let checks =
        |x: u32, y: u32| image::Rgba(if (x + y).is_multiple_of(2) { [255; 4] } else { [0, 0, 0, 255] });
    document.texture(&image::RgbaImage::from_fn(16, 16, checks));
    let uvs = document.floats(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    let material = document.push("materials", material);
    let primitive = &mut document.json["meshes"][0]["primitives"][0];
    primitive["attributes"]["TEXCOORD_0"] = uvs.into();
    primitive["material"] = material.into();
    document
}
