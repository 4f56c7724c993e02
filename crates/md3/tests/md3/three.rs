//! Exports, played in three.js r180. Before r184 it applies a node's morph weights to every mesh below that node.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use md3::{
    Asset, Figure, GameFiles, Materials, PieceKind,
    glam::Vec3,
    gltf::{Options, export_figure},
};
use serde_json::Value;

use crate::support::assert_near;

/// A bundled player, with a gun in its hand and another on its head.
fn armed_player() -> (Asset, Figure) {
    let files = GameFiles::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets")).unwrap();
    let [player, gun] =
        ["vanguard", "models/weapons2/pulser/pulser.md3"].map(|name| Asset::load(&files, name).unwrap());
    let materials = Materials::new(&files);
    let figure =
        Figure::of_asset(&materials, &player).holding(&materials, &files, Some(&gun.to_weapon().unwrap()));
    (player, figure.attaching(&materials, "tag_head", &gun).unwrap())
}

/// For each time, the vertices of each piece by its node's name.
fn played(glb: &[u8], clips: &[&str], times: &[f32]) -> Vec<Value> {
    let three = PathBuf::from(std::env::var_os("THREE_FOLDER").expect("run it as `just test-three`"));
    let folder = tempfile::tempdir_in(three).unwrap();
    std::fs::write(folder.path().join("play.mjs"), include_str!("three.mjs")).unwrap();
    std::fs::write(folder.path().join("model.glb"), glb).unwrap();
    let output = Command::new("node")
        .current_dir(&folder)
        .args(["play.mjs", "model.glb", &clips.join(",")])
        .args(times.iter().map(f32::to_string))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(result["revision"], "180");
    result["moments"].as_array().unwrap().clone()
}

/// Plays `clips` together, of which the first moves the legs and the last the torso.
fn assert_plays(options: &Options, clips: &[&str], to_quake: fn(Vec3) -> Vec3) {
    let (player, figure) = armed_player();
    let glb = export_figure(&figure, "player", options).unwrap().glb;
    let named: Vec<_> = clips.iter().map(|name| player.clip(name).unwrap()).collect();
    let steps = [0.0, 1.0, 2.5, 4.0];
    let times = steps.map(|step| step / named[0].clip.fps);
    for (&seconds, moment) in times.iter().zip(played(&glb, clips, &times)) {
        // Between keys glTF turns a tag as a whole, where MD3 blends each of its axes.
        let is_key = |named: &&md3::NamedClip| (seconds * named.clip.fps + 1e-3).fract() < 2e-3;
        let tolerance = if named.iter().all(is_key) { 0.005 } else { 0.25 };
        let frames = |clip: Option<&&md3::NamedClip>, rest| {
            clip.map_or(player.clip(rest).unwrap().clip.at(0.0), |named| named.clip.at(seconds))
        };
        let legs = frames(named.iter().find(|named| named.moves_legs), "LEGS_IDLE");
        let torso = frames(named.iter().find(|named| named.moves_torso), "TORSO_STAND");
        let placed: Vec<_> = figure.place(&figure.assembly().pose_at(legs, torso)).collect();
        assert_eq!((placed.len(), moment.as_object().unwrap().len()), (5, 5));
        for md3::Placed { piece, transform, frames, .. } in placed {
            let name = if let PieceKind::Part(part) = piece.kind { part.file_stem() } else { &piece.name };
            let found: Vec<[f32; 3]> = serde_json::from_value(moment[name].clone()).unwrap();
            let surfaces = piece.lods[0].surfaces().iter();
            let expected: Vec<_> = surfaces.flat_map(|surface| surface.iter_positions(frames)).collect();
            assert_eq!(found.len(), expected.len(), "{name}");
            for (found, expected) in found.into_iter().zip(expected) {
                assert_near(to_quake(found.into()), transform.transform_point3(expected), tolerance);
            }
        }
    }
}

#[test]
#[ignore = "needs three.js: just test-three"]
fn clips_alone_and_together_move_each_vertex_as_md3_does() {
    for clips in [&["LEGS_RUN"][..], &["TORSO_GESTURE"], &["LEGS_RUN", "TORSO_ATTACK"], &["BOTH_DEATH1"]] {
        assert_plays(&Options::default(), clips, |p| Vec3::new(p.x, -p.z, p.y));
    }
}

#[test]
#[ignore = "needs three.js: just test-three"]
fn so_do_whole_body_clips_in_metres_facing_z() {
    let mut options = Options::default();
    (options.face_z, options.metres, options.whole_body) = (true, true, true);
    options.clips = vec!["LEGS_BACKWALK".into(), "TORSO_GESTURE".into()];
    for clip in ["LEGS_BACKWALK", "TORSO_GESTURE"] {
        assert_plays(&options, &[clip], |p| Vec3::new(p.z, p.x, p.y) * 32.0);
    }
}
