//! Files that are refused, and files that must at least not panic.

use md3_import::{Options, import, import_bytes};
use serde_json::{Value, json};

use crate::support::character::{Action, Character, Style};
use crate::support::*;

#[test]
fn a_fault_is_named_with_its_place() {
    let huge = 1_u64 << 40;
    for (key, value, parts) in [
        ("extensionsRequired", json!(["KHR_draco_mesh_compression"]), &["Draco", "export it again"][..]),
        ("extensionsRequired", json!(["EXT_meshopt_compression"]), &["meshopt", "export it again"]),
        ("extensionsRequired", json!(["ACME_magic"]), &["ACME_magic", "Export it again"]),
        ("asset", json!({ "version": "1.0" }), &["asset.version", "2.0"]),
        ("nodes", json!([{ "mesh": 0, "children": [0] }]), &["nodes[0]", "cycle"]),
        ("nodes", json!([{ "mesh": 0 }, { "children": [2] }, { "children": [1] }]), &["cycle"]),
        (
            "nodes",
            json!([{ "children": [1] }, { "children": [2] }, { "children": [1] }]),
            &["nodes[1]", "cycle"],
        ),
        ("nodes", json!([{ "mesh": 7 }]), &["nodes[0].mesh", "7"]),
        ("nodes", json!(vec![json!({}); 9000]), &["nodes", "limit"]),
        (
            "meshes",
            json!([{ "primitives": [{ "attributes": {}, "targets": vec![json!({}); 20_000] }] }]),
            &["morph targets"],
        ),
        ("nodes", json!([{}]), &["no triangles"]),
        ("nodes", json!([{ "mesh": 0, "scale": [0, 0, 0] }]), &["no size"]),
        (
            "accessors",
            json!([{ "componentType": 5126, "type": "VEC3", "count": huge }]),
            &["primitives[0]", "limit"],
        ),
        (
            "accessors",
            json!([{ "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 6 }]),
            &["accessors[0]", "pass the end"],
        ),
        (
            "accessors",
            json!([{ "bufferView": 0, "componentType": 5126, "type": "VEC2", "count": 3 }]),
            &["POSITION", "not 3"],
        ),
        (
            "bufferViews",
            json!([{ "buffer": 0, "byteOffset": u64::MAX, "byteLength": huge }]),
            &["bufferViews[0]", "pass the end"],
        ),
    ] {
        let mut document = triangle();
        document.json[key] = value;
        assert_fails(with_recipe(&document, ""), parts);
    }
    let mut document = triangle();
    document.binary[..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_fails(with_recipe(&document, ""), &["accessors[0]", "finite"]);
    assert_fails(import_bytes(b"IDP3", &Options::default()), &["not glTF"]);
    assert_fails(import_bytes(b"{\n\"asset\": ", &Options::default()), &["line 2"]);
    let glb = triangle().glb();
    for length in 4..glb.len() {
        assert_fails(import_bytes(&glb[..length], &Options::default()), &["cut short"]);
    }
}

#[test]
fn a_small_file_cannot_ask_for_much_memory() {
    let mut document = triangle();
    let zeros =
        document.push("accessors", json!({ "componentType": 5126, "type": "VEC3", "count": 1_u64 << 33 }));
    let input = document.floats(&[[0.0]]);
    let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "scale" } });
    document.push(
        "animations",
        json!({ "samplers": [{ "input": input, "output": zeros }], "channels": [channel] }),
    );
    assert_eq!(with_recipe(&document, "").unwrap_err().kind(), md3::ErrorKind::TooLarge);
}

#[test]
fn a_uri_stays_in_its_folder_unless_it_is_let_out() {
    let folder = tempfile::tempdir().unwrap();
    let document = triangle();
    let inside = folder.path().join("model");
    let outside = folder.path().join("secret.bin");
    std::fs::create_dir_all(inside.join("data")).unwrap();
    for path in [&outside, &inside.join("data/a b.bin")] {
        std::fs::write(path, &document.binary).unwrap();
    }
    let open = |uri: &str, allow_outside| {
        std::fs::write(inside.join("x.gltf"), document.gltf(uri)).unwrap();
        let options = Options::new("x").with_allow_outside(allow_outside);
        import(&[inside.join("x.gltf")], &options, |_| {})
    };
    assert_eq!(open("data/a%20b.bin", false).unwrap().sources[1], inside.join("data/a b.bin"));
    let encoded = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, &document.binary);
    assert_eq!(
        open(&format!("data:application/octet-stream;base64,{encoded}"), false).unwrap().sources.len(),
        1
    );
    let mut ways_out = vec![
        "../secret.bin",
        "data/../../secret.bin",
        "%2e%2e%2fsecret.bin",
        "..\\secret.bin",
        outside.to_str().unwrap(),
    ];
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, inside.join("link.bin")).unwrap();
    ways_out.extend(cfg!(unix).then_some("link.bin"));
    for uri in ways_out {
        assert_fails(open(uri, false), &["x.gltf", "buffers[0].uri", "--allow-outside"]);
        assert!(open(uri, true).is_ok(), "{uri}");
    }
    assert_fails(open("gone.bin", false), &["x.gltf", "gone.bin", "no such file"]);
    assert_fails(open("data", false), &["is not a file"]);

    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    for start in ["http://", "//"] {
        assert_fails(
            open(&format!("{start}{}/x.bin", server.local_addr().unwrap()), true),
            &["never fetched"],
        );
    }
    assert!(server.accept().is_err());
}

#[test]
fn only_two_hexadecimal_digits_make_an_escape_in_a_uri() {
    let folder = tempfile::tempdir().unwrap();
    let document = triangle();
    let model = folder.path().join("x.gltf");
    for (uri, file) in
        [("a%+1.bin", "a%+1.bin"), ("100%.bin", "100%.bin"), ("%C3%A9%2b%2B.bin", "\u{e9}++.bin")]
    {
        std::fs::write(folder.path().join(file), &document.binary).unwrap();
        std::fs::write(&model, document.gltf(uri)).unwrap();
        assert_eq!(
            import(&[&model], &Options::new("x"), |_| {}).unwrap().sources[1],
            folder.path().join(file)
        );
    }
}

#[test]
fn a_missing_image_costs_only_its_colours() {
    let folder = tempfile::tempdir().unwrap();
    let mut document = triangle();
    document.push("images", json!({ "uri": "skin.png" }));
    document.push("textures", json!({ "source": 0 }));
    document.push("materials", json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }));
    document.json["meshes"][0]["primitives"][0]["material"] = 0.into();
    std::fs::write(folder.path().join("x.glb"), document.glb()).unwrap();
    let import = import(&[folder.path().join("x.glb")], &Options::new("x"), |_| {}).unwrap();
    assert!(
        import.warnings[0].contains("skin.png") && import.sources.contains(&folder.path().join("skin.png"))
    );
    assert_clean(&import);
}

/// Every number in some JSON.
fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(numbers).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

/// Set `IMPORT_SEEDS=5000` for a longer search.
#[test]
fn a_character_with_wild_numbers_gives_an_error_or_a_model_that_loads() {
    let clips = [("Run", Action::Run), ("Death", Action::Die), ("Shoot", Action::Shoot)]
        .map(|(name, action)| (name.into(), action));
    let character = Character::new(Style { sides: 3, clips: clips.into(), ..Style::default() });
    let whole = character.document();
    let mut outcomes = [0; 2];
    for seed in 0..std::env::var("IMPORT_SEEDS").map_or(120, |seeds| seeds.parse().unwrap()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut document = whole.clone();
        let section = ["nodes", "nodes", "accessors", "skins", "animations", "meshes", "bufferViews"]
            [random.usize(..7)];
        let mut found = numbers(&mut document.json[section]);

        for _ in 0..random.usize(..4) {
            let at = random.usize(..found.len());
            let wild = [json!(0), json!(1), json!(random.u8(..50)), json!(-3.5), json!(1e30), json!(1e-30)];
            *found[at] = wild[random.usize(..wild.len())].clone();
        }
        for _ in 0..random.usize(..20) {
            let at = 4 * random.usize(..document.binary.len() / 4);
            document.binary[at..at + 4]
                .copy_from_slice(&[0.0, 1.0, -7.0, 3e38, 1e15_f32][random.usize(..5)].to_le_bytes());
        }
        let result = std::panic::catch_unwind(|| with_recipe(&document, "").map(|import| asset(&import)));
        outcomes[usize::from(result.unwrap_or_else(|_| panic!("seed {seed}")).is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 10), "{outcomes:?}");
}
