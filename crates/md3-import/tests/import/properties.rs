//! The properties of glTF's schemas, at the ends of their ranges and past them.

use image::{Rgba, RgbaImage};
use md3::glam::{Mat4, Quat, Vec2, Vec3, vec3};
use md3::{Figure, Materials};
use md3_import::{Import, Topic};
use serde_json::{Value, json};

use crate::support::document::Document;
use crate::support::*;

fn primitive(document: &mut Document) -> &mut Value {
    &mut document.json["meshes"][0]["primitives"][0]
}

fn with_texture() -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0 } })
}

fn animate(document: &mut Document, node: usize, path: &str, times: &[[f32; 1]], values: &[[f32; 3]]) {
    let sampler = json!({ "input": document.floats(times), "output": document.floats(values), "interpolation": "STEP" });
    let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
    document.push("animations", json!({ "samplers": [sampler], "channels": [channel] }));
}

fn left_out(import: &Import) -> Vec<&str> {
    import.guesses.iter().filter(|guess| guess.topic == Topic::LeftOut).map(|guess| &*guess.subject).collect()
}

fn assert_warns(document: &Document, wanted: &str) {
    let warnings = imported(document).warnings;
    assert!(warnings.len() == 1 && warnings[0].contains(wanted), "{warnings:?} is not just `{wanted}`");
}

/// The colour that the first triangle shows, this far along its first edge.
fn color_along(import: &Import, share: f32) -> [u8; 4] {
    let asset = asset(import);
    let uvs = asset.assembly().root().model().surfaces()[0].uvs();
    let uv = Vec2::from(uvs[0]).lerp(uvs[1].into(), share);
    let image = first_material(&asset).images().next().unwrap().load().unwrap();
    let [x, y] = [uv.x * image.width as f32, uv.y * image.height as f32].map(|along| along as usize);
    image.rgba.as_chunks().0[y * image.width as usize + x]
}

#[test]
fn a_property_that_is_missing_or_wrong_is_named_with_its_place() {
    let mut whole = triangle();
    whole.json["nodes"][0]["scale"] = json!([1.0, 1.0, 1.0]);
    for (key, value, parts) in [
        ("accessors", json!([{ "componentType": 5126, "type": "VEC3" }]), ["accessors[0]", "`count`"]),
        ("materials", json!([{}, { "emissiveFactor": [1.0] }]), ["materials[1].emissiveFactor", "length"]),
        ("scenes", json!([{ "nodes": [0, 5] }]), ["scenes[0].nodes", "5"]),
        (
            "bufferViews",
            json!([{ "buffer": 0, "byteLength": 36, "byteStride": 4 }]),
            ["bufferViews[0].byteStride", "12"],
        ),
    ] {
        let mut document = whole.clone();
        document.json[key] = value;
        assert_fails(with_recipe(&document, ""), &parts);
    }
}

#[test]
fn a_value_that_is_passed_over_gets_a_warning() {
    assert_warns(&checkered(json!({ "alphaMode": "blend" })), "materials[0].alphaMode");

    let mut document = checkered(with_texture());
    document.json["textures"][0]["sampler"] =
        document.push("samplers", json!({ "wrapS": 0, "wrapT": 0 })).into();
    assert_warns(&document, "textures[0]: its sampler's wrapping");

    let mut document = checkered(with_texture());
    document.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = 2.into();
    assert_warns(&document, "primitives[0]: has no TEXCOORD_2");

    let mut document = triangle();
    primitive(&mut document)["targets"] = json!([{ "TEXCOORD_1": document.floats(&[[0.5, 0.0]; 3]) }]);
    assert_warns(&document, "morph targets change only");

    let mut document = triangle();
    document.json["nodes"][0]["matrix"] = json!([1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    assert_warns(&document, "nodes[0].matrix: its shear");

    let mut document = triangle();
    animate(&mut document, 0, "position", &[[0.0]], &[[0.0; 3]]);
    assert_warns(&document, "`position`");
}

#[test]
fn shine_a_copyright_notice_and_a_mesh_in_no_scene_are_listed() {
    let mut document = checkered(with_texture());
    assert_eq!(left_out(&imported(&document)), [""; 0]);
    document.json["materials"][0]["pbrMetallicRoughness"]["roughnessFactor"] = 0.2.into();
    document.json["asset"]["copyright"] = "CC BY Ada".into();
    document.push("nodes", json!({ "mesh": 0 }));
    document.push("scenes", json!({ "nodes": [0] }));
    let wanted = ["metal and gloss", "meshes in no scene", "the copyright notice `CC BY Ada`"];
    assert_eq!(left_out(&imported(&document)), wanted);
}

#[test]
fn another_scene_gives_no_tags_and_no_clips() {
    let mut document = triangle();
    let other = document.push("nodes", json!({ "name": "tag_flash" }));
    let own = document.push("nodes", json!({ "name": "tag_flash.001", "translation": [0, 1, 0] }));
    document.json["scenes"] = json!([{ "nodes": [other] }, { "nodes": [0, own] }]);
    document.json["scene"] = 1.into();
    animate(&mut document, other, "translation", &[[0.0], [1.0]], &[[0.0; 3], [1.0; 3]]);
    let asset = asset(&imported(&document));
    let model = asset.assembly().root().model();
    assert_eq!(model.frame_count(), 1);
    assert_eq!(model.tag("tag_flash", 0).unwrap().translation.z, 32.0);
}

#[test]
fn a_skin_is_animated_though_its_scene_lists_only_the_mesh() {
    let mut document = triangle();
    let joint = document.push("nodes", json!({}));
    let armature = document.push("nodes", json!({ "children": [joint] }));
    document.json["nodes"][0]["skin"] = document.push("skins", json!({ "joints": [joint] })).into();
    primitive(&mut document)["attributes"]["JOINTS_0"] = document.shorts(&[0; 12], "VEC4", 4).into();
    primitive(&mut document)["attributes"]["WEIGHTS_0"] = document.floats(&[[1.0, 0.0, 0.0, 0.0]; 3]).into();
    document.push("scenes", json!({ "nodes": [0] }));
    animate(&mut document, armature, "translation", &[[0.0], [1.0]], &[[0.0; 3], [0.0, 1.0, 0.0]]);
    let asset = asset(&imported(&document));
    assert_eq!(asset.assembly().root().model().surfaces()[0].positions(15)[0].z, 32.0);
}

#[test]
fn a_matrix_that_flattens_a_mesh_still_turns_it() {
    let turn = Quat::from_euler(md3::glam::EulerRot::XYZ, 0.4, 1.0, -2.0);
    for scale in [vec3(1.0, 2.0, 0.0), vec3(0.0, -1.0, 1.0), vec3(1.0, 0.0, 1.0), Vec3::X, Vec3::Y] {
        let matrix = Mat4::from_scale_rotation_translation(scale, turn, Vec3::ZERO);
        let mut document = triangle();
        document.json["nodes"][0]["matrix"] = json!(matrix.to_cols_array());
        let tag = document.push("nodes", json!({ "name": "tag_a", "translation": [1, 1, 1] }));
        document.json["nodes"][0]["children"] = json!([tag]);
        document.push("nodes", json!({ "mesh": 0 }));
        let found =
            asset(&imported(&document)).assembly().root().model().tag("tag_a", 0).unwrap().translation;
        let wanted = 32.0 * matrix.transform_point3(Vec3::ONE);
        assert!(
            vec3(found.y, found.z, found.x).abs_diff_eq(wanted, 0.01),
            "{scale}: {found} is not {wanted}"
        );
    }
}

#[test]
fn a_step_is_taken_in_the_frame_of_its_key() {
    let heights: Vec<[f32; 3]> = (0..=30).map(|key| [0.0, key as f32 / 32.0, 0.0]).collect();
    for start in [0.0, 1.0 / 24.0, 0.7] {
        let times: Vec<[f32; 1]> = (0..=30).map(|key| [(start + f64::from(key) / 15.0) as f32]).collect();
        let mut document = triangle();
        animate(&mut document, 0, "translation", &times, &heights);
        let asset = asset(&imported(&document));
        let surface = &asset.assembly().root().model().surfaces()[0];
        assert!((0..=30).all(|frame| surface.positions(frame)[0].z == frame as f32), "from {start} s");
    }
}

#[test]
fn vertex_colours_run_from_0_to_1() {
    let mut document = triangle();
    let grey = json!({ "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0.5, 0.5, 1] } });
    primitive(&mut document)["material"] = document.push("materials", grey).into();
    let not_normalised = document.shorts(&[u16::MAX, 0, u16::MAX].repeat(3), "VEC3", 3);
    let too_bright = document.floats(&[[4.0, -1.0, 1.0]; 3]);
    for colors in [not_normalised, too_bright] {
        primitive(&mut document)["attributes"]["COLOR_0"] = colors.into();
        assert_eq!(color_along(&imported(&document), 0.0), [188, 0, 188, 255]);
    }
}

#[test]
fn a_sampler_with_no_mipmaps_gets_none() {
    for (filter, is_mipmapped) in [(9728, false), (9729, false), (9984, true), (9987, true)] {
        let mut document = checkered(with_texture());
        document.json["textures"][0]["sampler"] =
            document.push("samplers", json!({ "minFilter": filter })).into();
        let import = imported(&document);
        let (_, script) = import.files.iter().find(|(path, _)| path.ends_with(".shader")).unwrap();
        assert_eq!(!String::from_utf8_lossy(script).contains("nomipmaps"), is_mipmapped, "{filter}");
    }
}

#[test]
fn a_glow_keeps_its_own_size_and_wrapping() {
    let mut document = checkered(json!({
        "pbrMetallicRoughness": { "baseColorTexture": { "index": 1 } },
        "emissiveFactor": [0, 1, 0],
        "emissiveTexture": { "index": 0 },
    }));
    // The base colour is red and then blue, and is clamped. The glow's 16 checks repeat.
    document.texture(&RgbaImage::from_fn(2, 2, |x, _| Rgba([255 * (1 - x as u8), 0, 255 * x as u8, 255])));
    document.json["textures"][1]["sampler"] = document.push("samplers", json!({ "wrapS": 33071 })).into();
    primitive(&mut document)["attributes"]["TEXCOORD_0"] =
        document.floats(&[[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]]).into();
    let import = imported(&document);
    let colors = [0.5, 1.5, 16.5, 17.5].map(|check| color_along(&import, check / 32.0));
    assert_eq!(colors, [[255, 255, 0, 255], [255, 0, 0, 255], [0, 255, 255, 255], [0, 0, 255, 255]]);
}

#[test]
fn the_panes_of_a_mostly_solid_material_stay_blended_and_its_soft_edges_are_named() {
    let house = |last_face: [[f32; 2]; 3]| {
        let mut document = Document::new();
        let pixel = |x: u32, y: u32| Rgba([8 * x as u8, 8 * y as u8, 0, if x < 16 { 255 } else { 100 }]);
        document.texture(&RgbaImage::from_fn(32, 32, pixel));
        let mut uvs = [[0.1, 0.1], [0.4, 0.1], [0.1, 0.9]].repeat(5);
        uvs.extend(last_face);
        let corner = |vertex: usize| [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]][vertex % 3];
        let positions: Vec<[f32; 3]> = (0..uvs.len())
            .map(|vertex| Vec2::from(corner(vertex)).extend((vertex / 3) as f32).into())
            .collect();
        let attributes =
            json!({ "POSITION": document.floats(&positions), "TEXCOORD_0": document.floats(&uvs) });
        document.push("meshes", json!({ "primitives": [{ "attributes": attributes, "material": 0 }] }));
        document.push("materials", with_texture());
        document.json["materials"][0]["alphaMode"] = "BLEND".into();
        document
    };
    let import = imported(&house([[0.6, 0.1], [0.9, 0.1], [0.6, 0.9]]));
    assert_clean(&import);
    assert_eq!(import.warnings, [""; 0]);
    let asset = asset(&import);
    let figure = Figure::of_asset(&Materials::new(asset.files()), &asset);
    let surfaces = asset.assembly().root().model().surfaces().iter().zip(figure.materials(0, 0));
    assert!(
        surfaces
            .map(|(surface, material)| (surface.triangles().len(), material.is_blended()))
            .eq([(5, false), (1, true)])
    );

    assert_warns(&house([[0.1, 0.1], [0.9, 0.1], [0.1, 0.9]]), "soft edges");
}
