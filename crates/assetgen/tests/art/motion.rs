//! The animations, measured from the written frames.

use glam::{Vec3, vec3};
use md3::Animation::{self, *};
use md3::{Blend, Part, Player};

use crate::{FLOOR, players, points};

/// A vertex this near the floor is on it. MD3 rounds positions to 1/64 unit.
const CONTACT: f32 = 0.04;

/// How many samples are taken in each frame, so that blends are measured as well as keyframes.
const SUBSTEPS: u32 = 4;

/// Each gait, and the speed over the ground that it must match.
const GAITS: [(Animation, f32); 6] = [
    (LegsRun, 320.0),
    (LegsBack, -320.0),
    (LegsWalk, 160.0),
    (LegsWalkCr, 80.0),
    (LegsBackWalk, -160.0),
    (LegsBackCr, -80.0),
];

/// Each death, and the frame that is held after it.
const DEATHS: [(Animation, Animation); 3] =
    [(BothDeath1, BothDead1), (BothDeath2, BothDead2), (BothDeath3, BothDead3)];

/// The times and blends of one pass through an animation.
fn samples(player: &Player, animation: Animation) -> impl Iterator<Item = (f32, Blend)> {
    let clip = player.config().clip(animation);
    (0..=clip.count * SUBSTEPS)
        .map(move |i| i as f32 / SUBSTEPS as f32 / clip.fps)
        .map(move |time| (time, clip.at(time)))
}

fn leg_vertices(player: &Player, at: Blend) -> Vec<Vec3> {
    player.model(Part::Legs).surfaces()[0].positions(at)
}

fn height_above_floor(points: &[Vec3]) -> f32 {
    points.iter().map(|point| point.z - FLOOR).fold(f32::MAX, f32::min)
}

/// How the feet meet the floor during one pass through an animation.
#[derive(Debug)]
struct Footing {
    /// The farthest that any vertex strays from where it touched down.
    slide: f32,
    /// The share of the time that some vertex is on the floor.
    grounded: f32,
}

/// Plays `animation` while the player is carried along at `speed`.
fn footing(player: &Player, animation: Animation, speed: f32) -> Footing {
    let vertex_count = player.model(Part::Legs).surfaces()[0].vertex_count();
    // Where each vertex touched down, for as long as it stays on the floor.
    let mut touchdowns: Vec<Option<Vec3>> = vec![None; vertex_count];
    let mut slide = 0.0_f32;
    let mut grounded_samples = 0;
    for (time, at) in samples(player, animation) {
        for (touchdown, point) in touchdowns.iter_mut().zip(leg_vertices(player, at)) {
            let in_world = point + Vec3::X * speed * time;
            if point.z < FLOOR + CONTACT {
                slide = slide.max(touchdown.get_or_insert(in_world).distance(in_world));
            } else {
                *touchdown = None;
            }
        }
        grounded_samples += usize::from(touchdowns.iter().any(Option::is_some));
    }
    Footing { slide, grounded: grounded_samples as f32 / samples(player, animation).count() as f32 }
}

#[test]
fn planted_feet_do_not_slide() {
    for (name, player) in players() {
        for (animation, speed) in GAITS {
            let Footing { slide, grounded } = footing(&player, animation, speed);
            let report = format!("{name} {animation}: slides {slide:.3}, grounded {grounded:.2}");
            println!("{report}");
            assert!(slide < 0.1 && grounded > 0.35, "{report}");
            assert!(
                footing(&player, animation, speed * 1.1).slide > 2.0,
                "a wrong speed must show as a slide"
            );
        }
        for animation in [LegsIdle, LegsIdleCr, LegsLand, LegsLandB] {
            let found = footing(&player, animation, 0.0);
            assert!(found.slide < 0.1 && found.grounded == 1.0, "{name} {animation}: {found:?}");
        }
    }
}

#[test]
fn all_25_animations_move_within_their_files() {
    for (name, player) in players() {
        assert_eq!(player.config().listed().len(), 25);
        for &animation in player.config().listed() {
            let clip = player.config().clip(animation);
            let parts = [(Part::Legs, animation.moves_legs()), (Part::Torso, animation.moves_torso())];
            for (part, _) in parts.into_iter().filter(|(_, moves)| *moves) {
                let model = player.model(part);
                let label = format!("{name} {}", animation.name());
                assert!((clip.first + clip.count) as usize <= model.frame_count(), "{label}");
                let frame = |step| model.surfaces()[0].positions(clip.first + step % clip.count);
                let travel = |step| {
                    frame(step).iter().zip(frame(step + 1)).map(|(a, b)| a.distance(b)).fold(0.0, f32::max)
                };
                let longest_step = (0..clip.count - 1).map(travel).fold(0.0, f32::max);
                let is_held_frame = DEATHS.iter().any(|&(_, dead)| dead == animation);
                assert_eq!(longest_step == 0.0, is_held_frame, "{label}");
                assert!(
                    clip.looping == 0 || travel(clip.count - 1) < 1.2 * longest_step,
                    "{label} jumps as it loops"
                );
            }
        }
    }
}

#[test]
fn nothing_sinks_into_the_floor() {
    for (name, player) in players() {
        let stand = player.config().clip(TorsoStand).at(0.0);
        for &animation in player.config().listed().iter().filter(|animation| animation.moves_legs()) {
            for (time, at) in samples(&player, animation) {
                let pose = player.pose_at(at, if animation.moves_torso() { at } else { stand });
                let depth = FLOOR - pose.bounds().unwrap().min.z;
                // A falling torso is blended apart from its tag, so it can dip between keyframes.
                let allowed = if animation.moves_torso() { 1.0 } else { CONTACT };
                assert!(depth < allowed, "{name} {} sinks {depth} at {time} s", animation.name());
            }
        }
    }
}

#[test]
fn deaths_end_lying_on_the_floor_in_different_ways() {
    for (name, player) in players() {
        // How far each death leaves the chest facing up.
        let chests = DEATHS.map(|(death, dead)| {
            let fall = player.config().clip(death);
            let rest = player.config().clip(dead).first;
            assert_eq!((fall.first + fall.count - 1, fall.looping), (rest, 0));
            let pose = player.pose_at(rest, rest);
            let torso = pose.transform(Part::Torso).matrix3;
            let label = format!("{name} {}", dead.name());
            assert!(torso.z_axis.z.abs() < 0.55, "{label} sits up: {}", torso.z_axis);
            for part in [Part::Legs, Part::Torso] {
                let gap = height_above_floor(&points(&player, &pose, part));
                assert!(gap.abs() < 0.25, "{label}: {part:?} is {gap} off the floor");
            }
            torso.x_axis.z
        });
        let [on_back, face_down, on_side] = chests;
        assert!(on_back > 0.7 && face_down < -0.7 && on_side.abs() < 0.7, "{name}: {chests:?}");
    }
}

#[test]
fn both_hands_hold_the_weapon_and_it_points_ahead() {
    for (name, player) in players() {
        let idle = player.config().clip(LegsIdle).at(0.0);
        for (_, at) in samples(&player, TorsoStand).chain(samples(&player, TorsoAttack)) {
            let pose = player.pose_at(idle, at);
            assert!(pose.weapon_transform().matrix3.x_axis.x > 0.98, "{name} aims wide");
            let torso = points(&player, &pose, Part::Torso);
            for grip in
                [Vec3::ZERO, vec3(6.2, 0.0, 0.0)].map(|grip| pose.weapon_transform().transform_point3(grip))
            {
                let fist = torso.iter().filter(|point| point.distance(grip) < 3.0).count();
                assert!(fist >= 15, "{name} has {fist} vertices round a grip");
            }
        }
    }
}
