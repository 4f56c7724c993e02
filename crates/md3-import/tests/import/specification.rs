//! Corners of glTF 2.0 that few files use. What an MD3 and a script can show is kept, and the rest is named.

use md3::glam::Vec3;
use md3::material::{AlphaGen, RgbGen};
use md3_import::{Options, Topic, import_bytes};
use serde_json::json;

use crate::support::document::Document;
use crate::support::*;

#[test]
fn keys_may_repeat_and_data_uris_need_not_be_clean_base64() {
    let document = triangle();
    let escaped: String = document.binary.iter().map(|byte| format!("%{byte:02x}")).collect();
    let base64 = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, &document.binary);
    let wrapped = format!(" DATA:application/gltf-buffer;base64,{}\r\n{}\n", &base64[..9], &base64[9..]);
    for uri in [format!("data:application/octet-stream,{escaped}"), wrapped] {
        let text = document.gltf(&uri).replace("\"mesh\":0", "\"mesh\":7,\"mesh\":0");
        assert_eq!(triangle_count(&import_bytes(text.as_bytes(), &Options::new("a")).unwrap()), 1);
    }
}

#[test]
fn unknown_chunks_are_ignored_and_later_versions_are_refused() {
    let document = triangle();
    let base64 = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, &document.binary);
    let text = document.gltf(&format!("data:;base64,{base64}"));
    let word = |number: usize| (number as u32).to_le_bytes();
    let chunks = [&word(text.len()), b"JSON", text.as_bytes(), &word(4), b"MORE", &[0; 4]].concat();
    let glb = [b"glTF", &word(2), &word(12 + chunks.len()), &chunks[..]].concat();
    assert_eq!(triangle_count(&import_bytes(&glb, &Options::new("a")).unwrap()), 1);

    let mut later = triangle();
    later.json["asset"] = json!({ "version": "2.1" });
    assert_eq!(triangle_count(&imported(&later)), 1);
    later.json["asset"]["minVersion"] = "2.1".into();
    assert_fails(with_recipe(&later, ""), &["asset.minVersion"]);
}

#[test]
fn a_library_of_meshes_is_shown_and_a_hidden_node_is_not() {
    let mut library = triangle();
    library.json.as_object_mut().unwrap().remove("nodes");
    assert_eq!(triangle_count(&imported(&library)), 1);

    let mut document = triangle();
    document.push("nodes", json!({ "mesh": 0 }));
    document.push(
        "nodes",
        json!({ "children": [1], "extensions": { "KHR_node_visibility": { "visible": false } } }),
    );
    assert_eq!(triangle_count(&imported(&document)), 1);
}

#[test]
fn nodes_named_as_tags_are_a_model_by_themselves() {
    let mut document = Document::new();
    document.push("nodes", json!({ "name": "tag_weapon", "translation": [0, 1, 0.5] }));
    let tag = asset(&imported(&document)).assembly().root().model().tag("tag_weapon", 0).unwrap();
    assert_eq!(Vec3::from(tag.translation), Vec3::new(16.0, 0.0, 32.0));
}

#[test]
fn flat_normals_follow_a_morph_target() {
    let mut document = triangle();
    let offsets = document.floats(&[[0.0; 3], [0.0; 3], [0.0, -1.0, -1.0]]);
    document.json["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": offsets }]);
    let sampler =
        json!({ "input": document.floats(&[[0.0], [1.0]]), "output": document.floats(&[[0.0], [1.0]]) });
    let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "weights" } });
    document.push("animations", json!({ "samplers": [sampler], "channels": [channel] }));
    let asset = asset(&imported(&document));
    let surface = &asset.assembly().root().model().surfaces()[0];
    assert!(
        surface.normals(0)[0].abs_diff_eq(Vec3::X, 0.03) && surface.normals(15)[0].abs_diff_eq(Vec3::Z, 0.03)
    );
}

#[test]
fn a_glow_shows_in_the_dark() {
    let all_glow =
        json!({ "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1] }, "emissiveFactor": [1, 0.5, 0] });
    let stages = first_material(&asset(&imported(&checkered(all_glow)))).stages;
    assert!(stages.len() == 1 && stages[0].rgb_gen != RgbGen::LightingDiffuse);

    let import = imported(&checkered(json!({
        "pbrMetallicRoughness": { "baseColorFactor": [0.2, 0.2, 0.2, 1] },
        "emissiveFactor": [1, 1, 1],
        "emissiveTexture": { "index": 0 },
    })));
    assert_clean(&import);
    let [lit, glow] = &first_material(&asset(&import)).stages[..] else { panic!("it needs two stages") };
    assert!(lit.rgb_gen == RgbGen::LightingDiffuse && glow.rgb_gen != lit.rgb_gen && glow.blend.is_some());
    assert!(!matches!(glow.alpha_gen, AlphaGen::Constant(_)));
    assert_eq!(glow.map.images()[0].load().unwrap().rgba[..8], [255, 255, 255, 255, 124, 124, 124, 0]);
}

#[test]
fn a_material_that_is_named_by_a_path_keeps_it() {
    let with_texture = json!({ "baseColorTexture": { "index": 0 } });
    for (name, pbr, shader, image) in [
        ("models/lamps/glow", &with_texture, "models/lamps/glow", Some("models/lamps/glow.tga")),
        ("textures\\x\\wood.jpg.001", &with_texture, "textures/x/wood.tga", Some("textures/x/wood.tga")),
        ("models/ada/red", &json!({}), "models/ada/red", Some("models/ada/red.tga")),
        ("textures/common/nodraw", &json!({}), "textures/common/nodraw", None),
        (
            "models/../../up",
            &with_texture,
            "models/ada/ada-modelsup.tga",
            Some("models/ada/ada-modelsup.tga"),
        ),
    ] {
        let import = imported(&checkered(json!({ "name": name, "pbrMetallicRoughness": pbr })));
        let asset = asset(&import);
        let surface = &asset.assembly().root().model().surfaces()[0];
        assert_eq!((surface.shader(), surface.uvs()[1]), (shader, [1.0, 0.0]));
        let images: Vec<&str> =
            import.files.keys().map(String::as_str).filter(|path| path.ends_with(".tga")).collect();
        assert_eq!((images, import.warnings.len()), (Vec::from_iter(image), usize::from(image.is_none())));
    }
}

#[test]
fn what_is_left_out_is_named() {
    let map = json!({ "index": 0 });
    let mut document = checkered(json!({ "normalTexture": map, "occlusionTexture": map }));
    document.json["scenes"] = json!([{ "nodes": [0] }, { "nodes": [0] }]);
    document.json["extensionsUsed"] =
        json!(["KHR_materials_sheen", "KHR_animation_pointer", "KHR_materials_unlit"]);
    let slide = document.floats(&[[0.5, 0.0]; 3]);
    document.json["meshes"][0]["primitives"][0]["targets"] = json!([{ "TEXCOORD_0": slide }]);
    let flip = document.floats(&[[1.0; 3], [-1.0, 1.0, 1.0]]);
    let sampler = json!({ "input": document.floats(&[[0.0], [1.0]]), "output": flip });
    let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "scale" } });
    document.push("animations", json!({ "samplers": [sampler], "channels": [channel] }));

    let import = imported(&document);
    let left_out =
        import.guesses.iter().filter(|guess| guess.topic == Topic::LeftOut).map(|guess| &*guess.subject);
    assert!(left_out.eq([
        "normal maps",
        "occlusion maps",
        "metal and gloss",
        "other scenes",
        "KHR_materials_sheen"
    ]));
    let wanted = ["KHR_animation_pointer", "morph targets change only", "a clip mirrors `thing`"];
    assert_eq!(import.warnings.len(), wanted.len(), "{:?}", import.warnings);
    assert!(import.warnings.iter().zip(wanted).all(|(warning, wanted)| warning.contains(wanted)));
}
