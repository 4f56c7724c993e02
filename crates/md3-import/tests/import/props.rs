//! What is no character stays a single model, of its own size and on its own feet.

use md3::glam::{Quat, Vec3, vec3};
use md3::{Bounds, Model};
use md3_import::{Import, Kind};
use serde_json::json;

use crate::support::character::{Character, Style};
use crate::support::document::Document;
use crate::support::*;

/// A box's name, its middle and its sides, in glTF's axes and metres.
type Block<'a> = (&'a str, [f32; 3], [f32; 3]);

/// A node for each box, with no skin. Its origin is the middle of its top, so that it can swing as a limb.
fn blocks(blocks: &[Block<'_>]) -> Document {
    let mut document = Document::new();
    let corners: Vec<[f32; 3]> =
        (0..8_u8).map(|bits| [bits >> 2, bits >> 1 & 1, bits & 1].map(f32::from)).collect();
    let corners: Vec<[f32; 3]> = corners.iter().map(|[x, y, z]| [x - 0.5, y - 1.0, z - 0.5]).collect();
    let sides = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let indices = sides.map(|[a, b, c, d]| [a, b, c, a, c, d]);
    let attributes = json!({ "POSITION": document.floats(&corners) });
    let indices = document.shorts(indices.as_flattened(), "SCALAR", 1);
    document.push("meshes", json!({ "primitives": [{ "attributes": attributes, "indices": indices }] }));
    for (name, [x, y, z], sides) in blocks {
        document.push(
            "nodes",
            json!({ "name": name, "mesh": 0, "translation": [x, y + sides[1] / 2.0, z], "scale": sides }),
        );
    }
    document
}

/// Adds a clip of one second, which takes a property of each of `nodes` from one value to another.
fn animate<const N: usize>(
    document: &mut Document,
    name: &str,
    nodes: &[usize],
    path: &str,
    keys: [[f32; N]; 2],
) {
    let sampler = json!({ "input": document.floats(&[[0.0], [1.0]]), "output": document.floats(&keys) });
    let channel = |node: &usize| json!({ "sampler": 0, "target": { "node": node, "path": path } });
    let channels: Vec<_> = nodes.iter().map(channel).collect();
    document.push("animations", json!({ "name": name, "samplers": [sampler], "channels": channels }));
}

fn bounds(import: &Import, frame: u32) -> Bounds {
    assert_eq!(import.kind, Kind::Model, "{:?}", import.guesses);
    Model::parse(&import.files[&import.model]).unwrap().bounds(frame).unwrap()
}

#[track_caller]
fn assert_near(found: Vec3, wanted: Vec3) {
    assert!(found.abs_diff_eq(wanted, 0.05), "{found} is not {wanted}");
}

/// The head, the trunk, two arms and two legs, under these names.
fn block_figure(names: [&str; 6]) -> Document {
    blocks(&[
        (names[0], [0.0, 1.6, 0.0], [0.3; 3]),
        (names[1], [0.0, 1.1, 0.0], [0.5, 0.7, 0.3]),
        (names[2], [0.35, 1.1, 0.0], [0.15, 0.6, 0.15]),
        (names[3], [-0.35, 1.1, 0.0], [0.15, 0.6, 0.15]),
        (names[4], [0.13, 0.375, 0.0], [0.2, 0.75, 0.2]),
        (names[5], [-0.13, 0.375, 0.0], [0.2, 0.75, 0.2]),
    ])
}

#[test]
fn furniture_is_no_player_and_is_not_tipped_over() {
    let leg = |x: f32, z: f32| ("leg", [x, 0.35, z], [0.05, 0.7, 0.05]);
    let top = ("top", [0.0, 0.72, 0.0], [1.2, 0.04, 0.8]);
    let table = blocks(&[leg(-0.5, -0.3), leg(-0.5, 0.3), leg(0.5, -0.3), leg(0.5, 0.3), top]);
    let mut folding = table.clone();
    animate(
        &mut folding,
        "fold",
        &[0, 1, 2, 3],
        "rotation",
        [[0.0, 0.0, 0.0, 1.0], Quat::from_rotation_z(1.0).to_array()],
    );
    for document in [table, folding] {
        assert_near(bounds(&imported(&document), 0).size(), vec3(0.8, 1.2, 0.74) * 32.0);
    }
    let bricks: Vec<Block<'_>> = (0..12_u8)
        .map(|brick| ("", [f32::from(brick % 4), f32::from(brick / 4) + 0.5, 0.0], [1.0; 3]))
        .collect();
    assert_near(bounds(&imported(&blocks(&bricks)), 0).size(), vec3(1.0, 4.0, 3.0) * 32.0);
}

#[test]
fn a_figure_of_blocks_is_a_player_by_its_names_its_clips_or_a_recipe() {
    let nameless = block_figure(["a", "b", "c", "d", "e", "f"]);
    let armchair = block_figure(["cushion", "seat", "arm.L", "arm.R", "leg.L", "leg.R"]);
    let mut sliding = nameless.clone();
    animate(&mut sliding, "apart", &[4, 5], "translation", [[0.0; 3], [1.0; 3]]);
    for document in [&nameless, &armchair, &sliding] {
        assert_eq!(imported(document).kind, Kind::Model);
    }
    let named = block_figure(["head", "torso", "arm.L", "arm.R", "leg.L", "leg.R"]);
    let mut kicking = nameless.clone();
    animate(
        &mut kicking,
        "kick",
        &[4, 5],
        "rotation",
        [[0.0, 0.0, 0.0, 1.0], Quat::from_rotation_x(0.5).to_array()],
    );
    for import in [imported(&named), imported(&kicking), with_recipe(&nameless, "kind = \"player\"").unwrap()]
    {
        assert_eq!(import.kind, Kind::Player);
    }
}

#[test]
fn what_fits_keeps_its_size_and_a_moved_origin_is_told() {
    for (middle, sides, is_moved) in [
        ([0.0; 3], [0.01, 0.01, 0.02], false),
        ([0.0, 0.5, 0.0], [2.0, 1.0, 18.75], false),
        ([0.0, 0.5, 15.0], [2.0, 1.0, 30.0], true),
        ([0.0, 15.9, 0.0], [2.0, 31.8, 2.0], true),
        ([900.0, 0.0, 0.0], [1.0; 3], true),
    ] {
        let document = blocks(&[("", middle, sides)]);
        let import = imported(&document);
        assert_near(bounds(&import, 0).size(), vec3(sides[2], sides[0], sides[1]) * 32.0);
        assert_eq!(import.warnings.iter().any(|warning| warning.contains("origin")), is_moved, "{sides:?}");
        let again = with_recipe(&document, &import.recipe.to_toml("".as_ref())).unwrap();
        assert_near(bounds(&again, 0).max, bounds(&import, 0).max);
    }
}

#[test]
fn what_does_not_fit_is_scaled_whole_with_a_warning_or_refused() {
    let tower = imported(&blocks(&[("", [0.0, 50.0, 0.0], [10.0, 100.0, 10.0])]));
    assert_near(bounds(&tower, 0).size(), vec3(5.6, 5.6, 56.0));
    assert!(tower.warnings[0].contains("100 m"), "{:?}", tower.warnings);

    for way in [[0.0, 30.0, 0.0], [-60.0, 0.0, 0.0]] {
        let mut document = blocks(&[("", [0.0; 3], [1.0; 3])]);
        animate(&mut document, "fly", &[0], "translation", [[0.0; 3], way]);
        let import = imported(&document);
        assert_near(bounds(&import, 15).size(), bounds(&import, 0).size());
        assert!(bounds(&import, 15).center().length() > 490.0 && import.warnings[0].contains("scaled by"));
    }

    let plank = with_recipe(&blocks(&[("", [0.0; 3], [10.0, 1.0, 1.0])]), "height = 200").unwrap();
    assert_near(bounds(&plank, 0).size(), vec3(102.2, 1022.0, 102.2));
    let giant = Character::new(Style { sides: 3, clips: Vec::new(), ..Style::default() }).document();
    assert_fails(with_recipe(&giant, "height = 1000"), &["512 units", "`height`"]);
}

#[test]
fn a_recipes_facing_is_followed_or_named_as_not() {
    let plank = with_recipe(&blocks(&[("", [0.0; 3], [1.0, 2.0, 3.0])]), "facing = \"-y\"").unwrap();
    assert_near(bounds(&plank, 0).size(), vec3(2.0, 1.0, 3.0) * 32.0);
    assert!(plank.warnings.is_empty());
    let upright = Character::new(Style { sides: 3, clips: Vec::new(), ..Style::default() }).document();
    let warnings = with_recipe(&upright, "facing = \"-y\"").unwrap().warnings;
    assert!(warnings[0].contains("`facing` of -y is not followed"), "{warnings:?}");
}

#[test]
fn clips_keep_their_names() {
    let names = ["1H_Attack", "01", "Walk.001", "_open", "walk-left", "LEGS_RUN_fast", "\u{e9}t\u{e9}"];
    let mut document = blocks(&[("", [0.0; 3], [1.0; 3])]);
    for name in names {
        animate(&mut document, name, &[0], "translation", [[0.0; 3], [1.0; 3]]);
    }
    let asset = asset(&imported(&document));
    assert_eq!(asset.clips().iter().map(|clip| &*clip.name).collect::<Vec<_>>(), names);
}

#[test]
fn a_mesh_with_no_normals_is_shaded_flat() {
    let asset = asset(&imported(&blocks(&[("", [0.0; 3], [1.0; 3])])));
    let normals = asset.assembly().root().model().surfaces()[0].normals(0);
    assert_eq!(normals.len(), 24);
    assert!(normals.iter().all(|normal| normal.abs().max_element() > 0.999), "{normals:?}");
}

#[test]
fn every_instance_of_a_mesh_is_there() {
    let mut document = blocks(&[("", [0.0; 3], [1.0; 3])]);
    let places = document.floats(&[[0.0; 3], [2.0, 0.0, 0.0], [4.0, 0.0, 0.0]]);
    let scales = document.floats(&[[1.0; 3], [1.0; 3], [1.0, 3.0, 1.0]]);
    let attributes = json!({ "TRANSLATION": places, "SCALE": scales });
    document.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    document.json["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    let import = imported(&document);
    assert_eq!(choice(&import, "triangles"), "36");
    assert_near(bounds(&import, 0).size(), vec3(1.0, 5.0, 3.0) * 32.0);
}
