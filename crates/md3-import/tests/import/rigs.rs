//! The same figure from every kind of exporter is the same player.

use md3::Part;
use md3::glam::{Quat, Vec3, vec3};
use md3_import::{Import, Kind, Topic};
use serde_json::json;

use crate::support::character::{Action, Character, Names, Style};
use crate::support::*;

const BONES: [(&str, &str); 9] = [
    ("spine", "Spine"),
    ("head", "Head"),
    ("right_upper_arm", "RightArm"),
    ("right_forearm", "RightForeArm"),
    ("right_hand", "RightHand"),
    ("left_hand", "LeftHand"),
    ("left_thigh", "LeftUpLeg"),
    ("left_shin", "LeftLeg"),
    ("right_foot", "RightFoot"),
];

fn assert_bones(character: &Character, import: &Import, case: &str) {
    assert_eq!(import.kind, Kind::Player, "{case}: {:?}", import.guesses);
    for (role, bone) in BONES {
        assert_eq!(choice(import, role), character.label(bone), "{case}: {role}");
    }
}

#[test]
fn names_rolls_units_and_axes_change_nothing() {
    let plain = Style::default;
    let quarter = Quat::from_rotation_x(90_f32.to_radians());
    let expected = player(&imported(&Character::new(plain()).document()));
    for (case, facing, style) in [
        (
            "Mixamo",
            "-z",
            Style { armature: (quarter, 0.01), forward: Vec3::NEG_Z, is_rolled: true, ..plain() },
        ),
        ("no names", "+x", Style { names: Names::None, forward: Vec3::X, is_rolled: true, ..plain() }),
        ("sides swapped", "-x", Style { names: Names::Swapped, forward: Vec3::NEG_X, ..plain() }),
        ("centimetres", "+z", Style { unit: 100.0, armature: (quarter, 100.0), ..plain() }),
        ("Z up", "-y", Style { up: Vec3::Z, forward: Vec3::NEG_Y, names: Names::None, ..plain() }),
        ("saved mid-stride", "+z", Style { saved_in: Some((Action::Run, 0.15)), ..plain() }),
        ("saved dead", "+y", Style { saved_in: Some((Action::Die, 1.0)), ..plain() }),
    ] {
        let character = Character::new(style);
        let import = imported(&character.document());
        assert_bones(&character, &import, case);
        assert_eq!(choice(&import, "facing"), facing, "{case}");
        let found = player(&import);
        assert_eq!(found.config(), expected.config(), "{case}");
        for frame in (0..expected.model(Part::Legs).frame_count() as u32).step_by(7) {
            let [a, b] = [&found, &expected].map(|player| player.pose_at(frame, frame));
            assert!(a.weapon_transform().abs_diff_eq(b.weapon_transform(), 0.05), "{case}: frame {frame}");
            for (ours, theirs) in Part::ALL.map(|part| (points(&a, part), points(&b, part))) {
                let worst =
                    ours.iter().step_by(5).map(|&point| distance_to(&theirs, point)).fold(0.0, f32::max);
                assert!(worst < 0.1, "{case}: frame {frame} is {worst} off");
            }
        }
    }
}

#[test]
fn bones_are_found_in_other_builds_poses_and_trees() {
    let nameless = || Style { names: Names::None, is_rolled: true, clips: Vec::new(), ..Style::default() };
    for (case, style) in [
        ("A-pose", Style { droop: 45.0, ..nameless() }),
        ("arms down", Style { droop: 78.0, ..nameless() }),
        ("cartoon", Style { is_cartoon: true, droop: 30.0, ..nameless() }),
        ("wings and pigtails", Style { has_trimmings: true, ..nameless() }),
        ("Rigify", Style { names: Names::Rigify, droop: 35.0, is_rolled: true, ..Style::default() }),
    ] {
        let character = Character::new(style);
        let import = imported(&character.document());
        assert_bones(&character, &import, case);
        assert_clean(&import);
        let player = player(&import);
        let pose = standing(&player);
        let gun = standing(&player).weapon_transform();
        assert!(gun.matrix3.x_axis.x > 0.99 && gun.matrix3.z_axis.z > 0.99, "{case}: {gun}");
        assert!(
            gun.translation.x > 6.0 && distance_to(&points(&pose, Part::Torso), gun.translation.into()) < 1.5,
            "{case}: {gun}"
        );
    }
}

#[test]
fn a_vrm_s_list_of_bones_wins() {
    let character = Character::new(Style { names: Names::None, forward: Vec3::NEG_Z, ..Style::default() });
    let listed = [("spine", "Spine1"), ("leftUpperLeg", "LeftUpLeg"), ("rightUpperLeg", "RightUpLeg")];
    let old = listed.map(|(role, bone)| json!({ "bone": role, "node": character.node(bone) }));
    let new: serde_json::Value =
        listed.iter().map(|(role, bone)| (*role, json!({ "node": character.node(bone) }))).collect();
    for extensions in [
        json!({ "VRM": { "humanoid": { "humanBones": old } } }),
        json!({ "VRMC_vrm": { "humanoid": { "humanBones": new } } }),
    ] {
        let mut document = character.document();
        document.json["extensions"] = extensions;
        let import = imported(&document);
        assert_eq!(
            (choice(&import, "spine"), choice(&import, "facing")),
            (&*character.label("Spine1"), "-z")
        );
    }
}

#[test]
fn what_a_hand_holds_is_left_out_and_a_hat_is_not() {
    let character = Character::new(Style::default());
    let mut document = character.document();
    let blade = document.floats(&[[0.0, 0.0, 0.0], [0.1, 0.0, 0.0], [0.0, -1.9, 0.0]]);
    let brim = document.floats(&[[0.2, 0.0, 0.0], [-0.2, 0.0, -0.2], [-0.2, 0.0, 0.2]]);
    for (name, bone, positions) in [("Cube.002", "RightHand", blade), ("Cube.003", "Head", brim)] {
        let mesh =
            document.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
        character.hang(
            &mut document,
            bone,
            json!({ "name": name, "mesh": mesh }),
            character.joint(bone) + Vec3::Z * 0.1,
            Vec3::X,
        );
    }
    // A pommel, too small to be a prop by itself.
    let pommel = document.floats(&[[0.0, 0.0, 0.0], [0.02, 0.0, 0.0], [0.0, 0.02, 0.0]]);
    let mesh = document.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": pommel } }] }));
    let pommel = document.push("nodes", json!({ "name": "Sphere", "mesh": mesh }));
    document.json["nodes"][pommel - 2]["children"] = json!([pommel]);
    let import = imported(&document);
    let left_out: Vec<_> = import
        .guesses
        .iter()
        .filter(|guess| guess.topic == Topic::LeftOut)
        .map(|guess| &guess.subject)
        .collect();
    assert_eq!(left_out, ["Cube.002"]);
    assert_bones(&character, &import, "armed");
    let player = player(&import);
    assert!(player.model(Part::Head).bounds(0.0).unwrap().size().y > 12.0);
    assert!((standing(&player).bounds().unwrap().min.z + 24.0).abs() < 0.05);
}

#[test]
fn nodes_named_as_tags_win() {
    let character =
        Character::new(Style { clips: vec![("Death".into(), Action::Die)], droop: 0.0, ..Style::default() });
    let mut document = character.document();
    let waist = character.joint("Spine") + vec3(0.03, 0.0, 0.06);
    let neck = character.joint("Head") + vec3(0.02, 0.0, 0.0);
    character.hang(&mut document, "Spine", json!({ "name": "tag_torso" }), waist, Vec3::X);
    character.hang(&mut document, "Head", json!({ "name": "TAG_HEAD.001" }), neck, Vec3::Y);
    character.hang(&mut document, "Spine2", json!({ "name": "tag_weapon" }), vec3(0.0, 0.25, 1.6), Vec3::X);
    character.hang(&mut document, "Spine2", json!({ "name": "tag_flag" }), vec3(-0.2, 0.0, 1.3), Vec3::NEG_X);
    let player = player(&imported(&document));
    // The death starts as the figure was modelled.
    let pose = player.pose_at(0.0, 0.0);
    let top = pose.bounds().unwrap().max.z;
    let flag = pose.transform(Part::Torso) * player.model(Part::Torso).tag("tag_flag", 0.0).unwrap();
    let in_game = |point: Vec3| point * (top + 24.0) / 1.78 - Vec3::Z * 24.0;
    let tags = [pose.transform(Part::Torso), pose.transform(Part::Head), pose.weapon_transform(), flag];
    for (tag, wanted) in tags.iter().zip([waist, neck, vec3(0.0, 0.25, 1.6), vec3(-0.2, 0.0, 1.3)]) {
        assert!(
            in_game(wanted).distance(tag.translation.into()) < 0.15,
            "{tag} is not at {}",
            in_game(wanted)
        );
    }
    assert!(flag.matrix3.x_axis.x < -0.99 && flag.matrix3.z_axis.z > 0.99);
    assert!(standing(&player).weapon_transform().matrix3.x_axis.x > 0.99);
}

#[test]
fn what_stands_on_four_legs_is_a_single_model_with_named_clips() {
    // Bent double, with its arms for forelegs. Its bones still have a biped's names.
    let character = Character::new(Style { droop: 0.0, ..Style::default() });
    let mut document = character.document();
    for (bone, turn) in [
        ("Spine", Quat::from_rotation_y(1.5)),
        ("LeftArm", Quat::from_rotation_z(-1.5)),
        ("RightArm", Quat::from_rotation_z(1.5)),
    ] {
        document.json["nodes"][character.node(bone)]["rotation"] = json!(turn.to_array());
    }
    // With a bone scaled, the nodes' own pose is the only one to go by.
    document.json["nodes"][character.node("Head")]["scale"] = json!([1.5, 1.5, 1.5]);
    let import = imported(&document);
    assert_eq!((import.kind, &*import.model), (Kind::Model, "models/ada/ada.md3"));
    assert_clean(&import);
    let asset = asset(&import);
    assert_eq!(
        asset.clips().iter().map(|clip| &*clip.name).collect::<Vec<_>>(),
        ["Sit_Idle", "Idle", "Run", "Death", "Shoot"]
    );
    assert_fails(with_recipe(&document, "kind = \"player\""), &["cannot be a player", "[bones]"]);
}
