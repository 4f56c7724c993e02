//! Small game folders, in memory, on disk and zipped.

pub mod bytes;
pub mod glb;

use std::{
    collections::BTreeMap,
    fmt::Debug,
    io::{Cursor, Write},
    path::Path,
};

use md3::{
    Asset, Figure, GameFiles, Materials, PieceKind,
    glam::{Affine3A, Quat, Vec3},
    material::Material,
};
use tempfile::TempDir;

use self::bytes::{RawModel, pixel};

/// Files by name.
#[derive(Clone, Default)]
pub struct Tree(pub BTreeMap<String, Vec<u8>>);

impl Tree {
    /// A complete player in `folder`, which is empty or ends in a slash. Her skins name `models/players/ada`.
    pub fn player(folder: &str) -> Self {
        let tag = |frame: usize, index: usize| {
            let turn = Quat::from_rotation_z(frame as f32 * 0.1) * Quat::from_rotation_y(index as f32 * 0.5);
            let origin = Vec3::new(index as f32, frame as f32 * 0.25, 8.0);
            let mut numbers =
                Affine3A::from_scale_rotation_translation(Vec3::splat(3.0), turn, origin).to_cols_array();
            numbers.rotate_right(3);
            numbers
        };
        let lower = RawModel::triangle(LEGS_FRAMES, "l_legs", "").with_tags(&["tag_torso"], tag);
        let upper = RawModel::triangle(TORSO_FRAMES, "u_torso", "")
            .with_tags(&["tag_head", "tag_weapon", "tag_torso"], tag);
        let mut tree = Self::default()
            .with(&format!("{folder}lower.md3"), lower.bytes())
            .with(&format!("{folder}upper.md3"), upper.bytes())
            .with(&format!("{folder}head.md3"), RawModel::triangle(1, "h_head", "").bytes())
            .with(&format!("{folder}animation.cfg"), config_text());
        for (skin, red) in [("default", 10), ("red", 200)] {
            tree = tree.with(&format!("{folder}{skin}.tga"), pixel(red));
            tree = tree.with(&format!("{folder}icon_{skin}.tga"), pixel(red));
            for (part, surface) in [("lower", "l_legs"), ("upper", "u_torso"), ("head", "h_head")] {
                let line = format!("{surface},models/players/ada/{skin}.tga\n");
                tree = tree.with(&format!("{folder}{part}_{skin}.skin"), line);
            }
        }
        tree
    }

    pub fn ada() -> Self {
        Self::player(ADA)
    }

    pub fn of(name: &str, contents: impl Into<Vec<u8>>) -> Self {
        Self::default().with(name, contents)
    }

    pub fn with(mut self, name: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.0.insert(name.into(), contents.into());
        self
    }

    /// Removes every file whose name holds `part`.
    pub fn without(mut self, part: &str) -> Self {
        self.0.retain(|name, _| !name.contains(part));
        self
    }

    pub fn files(&self) -> GameFiles {
        let mut files = GameFiles::new();
        files.mount_memory("memory", self.0.clone());
        files
    }

    pub fn on_disk(&self) -> TempDir {
        let folder = TempDir::new().unwrap();
        for (name, contents) in &self.0 {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, contents).unwrap();
        }
        folder
    }

    pub fn zipped(&self) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, contents) in &self.0 {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(contents).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }
}

pub const ADA: &str = "models/players/ada/";
/// Six shared rows and twelve of the legs' own, of four frames each, and two frames that no row uses.
pub const LEGS_FRAMES: usize = 74;
pub const TORSO_FRAMES: usize = 52;

/// Row `n` is frames `4n..4n + 4` at 20 fps. Only the legs' rows loop.
pub fn config_rows() -> Vec<String> {
    (0..25).map(|row| format!("{} 4 {} 20", 4 * row, if row >= 13 { 4 } else { 0 })).collect()
}

pub fn config_text() -> String {
    config_rows().join("\n")
}

/// [`config_text`] with one row replaced.
pub fn config_with(animation: md3::Animation, row: &str) -> String {
    let mut rows = config_rows();
    rows[animation as usize] = row.into();
    rows.join("\n")
}

pub fn open_on_disk(folder: &Path, model: &str) -> Result<Asset, md3::Error> {
    Asset::open_relative(&GameFiles::new(), model, folder)
}

/// The material of each surface of an asset, legs first.
pub fn materials_of(asset: &Asset) -> Vec<Material> {
    let figure = Figure::of_asset(&Materials::new(asset.files()), asset);
    let is_main =
        |&index: &usize| matches!(figure.pieces()[index].kind, PieceKind::Part(_) | PieceKind::Model);
    (0..figure.pieces().len()).filter(is_main).flat_map(|index| figure.materials(index, 0).to_vec()).collect()
}

/// Which [`pixel`] a material shows.
#[track_caller]
pub fn red_of(material: &Material) -> u8 {
    material.images().next().unwrap_or_else(|| panic!("no image: {material:?}")).load().unwrap().rgba[0]
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, tolerance), "found {found}, expected {expected}");
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, words: &[&str]) {
    let text = text.to_string();
    for word in words {
        assert!(text.contains(word), "`{word}` is not in: {text}");
    }
}

#[track_caller]
pub fn assert_fails<T: Debug>(result: Result<T, md3::Error>, words: &[&str]) {
    assert_mentions(result.unwrap_err(), words);
}
