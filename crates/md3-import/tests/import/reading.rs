//! Each of glTF's ways to say where a vertex is. A metre is 32 units, and glTF's +Z becomes +X.

use md3::glam::{Vec3, vec3};
use md3_import::{Options, import};
use serde_json::{Value, json};

use crate::support::character::{Action, Character, Style};
use crate::support::document::Document;
use crate::support::*;

/// The vertices of a frame, back in glTF's space.
fn vertices(document: &Document, frame: u32) -> Vec<Vec3> {
    let asset = asset(&imported(document));
    asset.assembly().root().model().surfaces()[0]
        .positions(frame)
        .iter()
        .map(|point| vec3(point.y, point.z, point.x) / 32.0)
        .collect()
}

fn assert_near(found: Vec3, wanted: Vec3) {
    assert!(found.distance(wanted) < 0.001, "{found} is not {wanted}");
}

fn animate(document: &mut Document, path: &str, interpolation: &str, output: usize) {
    let input = document.floats(&[[0.5], [2.5]]);
    let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
    let channel = json!({ "sampler": 0, "target": { "node": 0, "path": path } });
    document.push("animations", json!({ "name": "go", "samplers": [sampler], "channels": [channel] }));
}

fn primitive(document: &mut Document) -> &mut Value {
    &mut document.json["meshes"][0]["primitives"][0]
}

#[test]
fn all_three_interpolations() {
    let still = [0.0; 3];
    let moved = [0.0, 0.0, 3.0];
    // Frame 6 is a fifth of the way. Hermite's weights there are 0.104 for the end, and 0.128 for the first tangent.
    for (interpolation, keys, wanted) in [
        ("STEP", vec![still, moved], 0.0),
        ("LINEAR", vec![still, moved], 0.6),
        (
            "CUBICSPLINE",
            vec![[9.0; 3], still, [0.0, 0.0, 5.0], still, moved, [9.0; 3]],
            0.104 * 3.0 + 0.128 * 2.0 * 5.0,
        ),
    ] {
        let mut document = triangle();
        let output = document.floats(&keys);
        animate(&mut document, "translation", interpolation, output);
        assert_near(vertices(&document, 6)[0], Vec3::Z * wanted);
        assert_near(vertices(&document, 30)[0], Vec3::Z * 3.0);
    }
}

#[test]
fn quantised_rotations_take_the_short_way_round() {
    let mut document = triangle();
    let keys: Vec<_> =
        [0, 0, 0, 32767_i16, 0, 0, -23170, -23170].iter().flat_map(|x| x.to_le_bytes()).collect();
    let output = document.accessor(&keys, 5122, "VEC4", 2);
    document.json["accessors"][output]["normalized"] = true.into();
    animate(&mut document, "rotation", "LINEAR", output);
    assert_near(vertices(&document, 10)[1], vec3(30_f32.to_radians().cos(), 0.5, 0.0));
}

#[test]
fn a_sparse_morph_target_with_a_weight_at_rest_and_in_a_clip() {
    let mut document = triangle();
    let indices = document.view(&[2]);
    let values = document.view([0.0, 0.0, 2.0_f32].map(f32::to_le_bytes).as_flattened());
    let sparse = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    let target = document
        .push("accessors", json!({ "componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse }));
    primitive(&mut document)["targets"] = json!([{ "POSITION": target }]);
    document.json["meshes"][0]["weights"] = json!([0.25]);
    assert_near(vertices(&document, 0)[2], vec3(0.0, 1.0, 0.5));
    let output = document.floats(&[[0.0], [1.0]]);
    animate(&mut document, "weights", "LINEAR", output);
    assert_near(vertices(&document, 15)[2], vec3(0.0, 1.0, 1.0));
    assert_near(vertices(&document, 15)[1], Vec3::X);
}

#[test]
fn quantised_and_interleaved_positions_in_a_strip() {
    let mut document = triangle();
    let bytes = [0, 0, 0, 99, 127, 0, 0, 99, 0, 127, 0, 99, 127, 127, -127_i8, 99].map(|x| x as u8);
    let positions = document.accessor(&bytes, 5120, "VEC3", 4);
    document.json["accessors"][positions]["normalized"] = true.into();
    document.json["bufferViews"][1]["byteStride"] = 4.into();
    document.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    document.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    let normals = document.floats(&[[0.0, 0.0, 1.0]; 4]);
    *primitive(&mut document) =
        json!({ "attributes": { "POSITION": positions, "NORMAL": normals }, "mode": 5 });
    assert_near(vertices(&document, 0)[3], vec3(2.0, 2.0, -2.0));
    assert_eq!(
        asset(&imported(&document)).assembly().root().model().surfaces()[0].triangles(),
        [[0, 2, 1], [1, 2, 3]]
    );
}

#[test]
fn many_primitives_may_index_one_long_list_of_vertices() {
    let mut document = triangle();
    let positions = document.floats(
        &(0..30_000).map(|at| [at % 2, at / 2 % 2, at / 4 % 8].map(|x| x as f32)).collect::<Vec<_>>(),
    );
    let mut primitive = |at: u16| json!({ "attributes": { "POSITION": positions }, "indices": document.shorts(&[at, at + 1, at + 2], "SCALAR", 1) });
    let primitives: Vec<_> = (0..100).map(|at| primitive(4 * at + 4)).collect();
    document.json["meshes"][0]["primitives"] = primitives.into();
    let found = vertices(&document, 0);
    assert_eq!(found.len(), 300);
    assert_near(found[2], vec3(0.0, 1.0, 1.0));
}

#[test]
fn a_mirrored_node_keeps_its_front() {
    let mut document = triangle();
    document.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    let import = imported(&document);
    assert_clean(&import);
    assert!(asset(&import).assembly().root().model().surfaces()[0].normals(0.0)[0].x > 0.99);
}

#[test]
fn json_may_take_every_form_that_the_specification_allows() {
    let plain = imported(&triangle()).files;
    for extras in
        [json!("made by hand"), json!(null), json!([1, { "extras": 2 }]), json!(4.5), json!({ "a": 1 })]
    {
        let mut document = triangle();
        document.json["asset"]["extras"] = extras.clone();
        document.json["nodes"][0]["extras"] = extras.clone();
        primitive(&mut document)["extras"] = extras;
        assert!(imported(&document).files == plain);
    }
    let mut document = triangle();
    document.json["accessors"][0]["count"] = json!(3.0);
    document.json["accessors"][0]["componentType"] = json!(5126.0);
    document.json["nodes"][0]["mesh"] = json!(0.0);
    assert!(imported(&document).files == plain);
    document.json["accessors"][0]["count"] = json!(2.5);
    assert_fails(with_recipe(&document, ""), &["2.5"]);
}

#[test]
fn lines_are_left_out_with_one_warning() {
    let mut document = triangle();
    let mut lines = primitive(&mut document).clone();
    lines["mode"] = 1.into();
    document.json["meshes"][0]["primitives"].as_array_mut().unwrap().extend([lines.clone(), lines]);
    let warnings = imported(&document).warnings;
    assert!(warnings.len() == 1 && warnings[0].contains("primitives[1]: points and lines"), "{warnings:?}");
}

#[test]
fn more_than_four_weights() {
    let mut document = triangle();
    for joint in 1..=5 {
        document.push("nodes", json!({ "translation": [0, 0, joint] }));
    }
    document.push("skins", json!({ "joints": [1, 2, 3, 4, 5] }));
    document.json["nodes"][0]["skin"] = 0.into();
    for (set, joints, weights) in [(0, [0, 1, 2, 3], [0.1; 4]), (1, [4, 0, 0, 0], [0.6, 0.0, 0.0, 0.0])] {
        let joints = document.shorts(&joints.repeat(3), "VEC4", 4);
        let weights = document.floats(&[weights; 3]);
        primitive(&mut document)["attributes"][format!("JOINTS_{set}")] = joints.into();
        primitive(&mut document)["attributes"][format!("WEIGHTS_{set}")] = weights.into();
    }
    assert_near(vertices(&document, 0)[0], Vec3::Z * 4.0);
}

#[test]
fn further_files_bring_clips_named_after_them_from_a_rig_of_another_size() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, bytes: Vec<u8>| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name)
    };
    let style = |clips: &[Action]| Style {
        clips: clips.iter().map(|&action| ("mixamo.com".into(), action)).collect(),
        ..Style::default()
    };
    let model = save("ada.glb", Character::new(style(&[])).document().glb());
    let mut run = Character::new(Style { unit: 100.0, ..style(&[Action::Run]) }).animations();
    run.json = serde_json::from_str(&run.json.to_string().replace("mixamorig:", "mixamorig7:")).unwrap();
    let files = [
        model.clone(),
        save("Fast Run.glb", run.glb()),
        save("Dying.glb", Character::new(style(&[Action::Die])).animations().glb()),
    ];
    let found = import(&files, &Options::new("ada"), |_| {}).unwrap();
    assert_eq!([choice(&found, "LEGS_RUN"), choice(&found, "BOTH_DEATH1")], ["Fast Run", "Dying"]);
    assert_eq!(found.sources, files);

    let found = player(&found);
    let whole = player(&imported(&Character::new(style(&[Action::Run, Action::Die])).document()));
    for (ours, theirs) in frames(&found, md3::Animation::LegsRun).zip(frames(&whole, md3::Animation::LegsRun))
    {
        let [a, b] = [(&found, ours), (&whole, theirs)]
            .map(|(player, frame)| points(&player.pose_at(frame, 0.0), md3::Part::Legs));
        assert!(a.iter().zip(b).all(|(a, b)| a.distance(b) < 0.05));
    }
    let mut stranger = triangle();
    let output = stranger.floats(&[[0.0; 3]; 2]);
    animate(&mut stranger, "translation", "LINEAR", output);
    assert_fails(
        import(&[&model, &save("door.glb", stranger.glb())], &Options::new("ada"), |_| {}),
        &["door.glb", "same rig"],
    );
    assert_fails(import(&[&files[1], &model], &Options::new("ada"), |_| {}), &["ada.glb", "no animations"]);
    assert_fails(import(&files[1..], &Options::new("ada"), |_| {}), &["Fast Run.glb", "model's file first"]);
}
