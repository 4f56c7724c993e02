//! Budgets, sizes and geometry.

use glam::Vec3;
use md3::{Animation, Model, Part, Weapon};

use crate::{FLOOR, PLAYERS, files, players, points};

fn triangle_count(model: &Model) -> usize {
    model.surfaces().iter().map(|surface| surface.triangles().len()).sum()
}

#[test]
fn check_finds_nothing() {
    let findings = md3::check::check_files(&files(), |_| {});
    assert!(findings.is_empty(), "{findings:#?}");
}

#[test]
fn there_are_three_players_with_three_skins_each() {
    assert_eq!(files().players(), PLAYERS);
    for name in PLAYERS {
        let skins = files().skins(name);
        assert!(skins.len() == 3 && skins.contains(&"default".into()), "{name} has {skins:?}");
    }
}

#[test]
fn players_keep_their_triangle_budget() {
    for (name, player) in players() {
        let total: usize = Part::ALL.iter().map(|&part| triangle_count(player.model(part))).sum();
        println!("{name}: {total} triangles");
        assert!((1000..=2000).contains(&total), "{name} has {total} triangles");
        assert!(Part::ALL.iter().all(|&part| player.model(part).surfaces().len() == 1));
    }
}

#[test]
fn the_weapon_has_a_flash_at_its_muzzle() {
    let weapon = Weapon::load(&files(), "models/weapons2/pulser/pulser.md3").unwrap();
    assert!((100..=350).contains(&triangle_count(weapon.root().model())));
    assert!(weapon.piece(md3::PieceKind::Flash).is_some());
    let muzzle = weapon.root().model().tag("tag_flash", 0.0).unwrap().translation;
    assert!((muzzle.x - weapon.root().model().bounds(0.0).unwrap().max.x).abs() < 0.5);
}

#[test]
fn idle_players_are_quake_sized() {
    for (name, player) in players() {
        let frame = |animation| player.config().clip(animation).first;
        let pose = player.pose_at(frame(Animation::LegsIdle), frame(Animation::TorsoStand));
        let height = pose.bounds().unwrap().max.z - FLOOR;
        let all = Part::ALL.into_iter().flat_map(|part| points(&player, &pose, part));
        let reach = all.map(|point| point.truncate().length()).fold(0.0, f32::max);
        println!("{name}: {height:.1} tall, reaching {reach:.1}");
        assert!(
            (54.0..58.5).contains(&height) && (11.0..17.5).contains(&reach),
            "{name}: {height} by {reach}"
        );
    }
}

#[test]
fn faces_are_clockwise_and_normals_follow_them_in_every_frame() {
    for (name, player) in players() {
        for model in Part::ALL.map(|part| player.model(part)) {
            let surface = &model.surfaces()[0];
            for frame in 0..model.frame_count() as u32 {
                let positions = surface.positions(frame);
                let normals = surface.normals(frame);
                let middle = positions.iter().sum::<Vec3>() / positions.len() as f32;
                let mut volume = 0.0;
                let mut area = 0.0;
                let mut agreement = 0.0;
                for corners in surface.triangles() {
                    let [a, b, c] = corners.map(|i| positions[i as usize]);
                    let outward = (c - a).cross(b - a);
                    volume += outward.dot(a - middle);
                    area += outward.length();
                    agreement +=
                        outward.dot(corners.iter().map(|&i| normals[i as usize]).sum::<Vec3>().normalize());
                }
                assert!(volume > 0.0, "{name}'s {} is inside out in frame {frame}", surface.name());
                assert!(
                    agreement / area > 0.9,
                    "{name}'s {} in frame {frame}: {}",
                    surface.name(),
                    agreement / area
                );
            }
        }
    }
}
