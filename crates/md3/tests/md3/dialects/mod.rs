//! Clips, skins and linked parts, from the files of other games and engines.

mod clips;
mod gzdoom;
mod linked_parts;
mod other_formats;
mod players;
mod skins;

use md3::{
    Animation::*,
    AnimationConfig, Asset, Blend, Clip, Code, Figure, Materials, Part, Player, Skin,
    check::{check_asset, check_files, check_paths},
    glam::Vec3,
    material::{AlphaTest, Source},
};

use crate::support::{
    ADA, Tree, assert_fails, assert_mentions, assert_near,
    bytes::{IDENTITY, RawModel, get, pixel, tga},
    config_rows, materials_of, open_on_disk, red_of,
};

fn model(frames: usize) -> Vec<u8> {
    RawModel::triangle(frames, "body", "").bytes()
}

/// One frame, with surfaces of these names and no shader names.
fn with_surfaces(names: &[&str]) -> Vec<u8> {
    let surfaces = names.iter().flat_map(|name| RawModel::triangle(1, name, "").surfaces).collect();
    RawModel { surfaces, ..RawModel::triangle(1, "", "") }.bytes()
}

fn load(tree: &Tree, name: &str) -> Asset {
    Asset::load(&tree.files(), name).unwrap()
}

/// Each clip as `name first count looping fps`, with a negative count if it is reversed.
fn clips(asset: &Asset) -> Vec<String> {
    let row = |named: &md3::NamedClip| {
        let Clip { first, count, looping, fps, reversed } = named.clip;
        format!("{} {first} {}{count} {looping} {fps}", named.name, if reversed { "-" } else { "" })
    };
    asset.clips().iter().map(row).collect()
}

fn reds(asset: &Asset) -> Vec<u8> {
    materials_of(asset).iter().map(red_of).collect()
}

fn findings(tree: &Tree) -> Vec<String> {
    check_files(&tree.files(), |_| {}).iter().map(ToString::to_string).collect()
}
