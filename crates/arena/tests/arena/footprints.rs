//! Bounds against every vertex, as the models' own tags place them for the reported frames and facings.

use arena::{ActorId, Input};
use md3::glam::{Affine3A, DVec2, Mat3A, Vec2, Vec3};
use md3::{Animation, Blend, Part, Player};

use crate::models::Models;
use crate::support::{ActorState, Game, PartState, hold, scene, turn};

fn vertices(player: &Player, actor: &ActorState) -> Vec<Vec2> {
    let blend = |part: &PartState| Blend { from: part.frames[0], to: part.frames[1], weight: part.blend };
    let legs = blend(&actor.legs);
    let torso = blend(&actor.torso);
    let tag = |part, name, frames| player.model(part).tag(name, frames).unwrap_or_default();
    // The torso turns about the vertical through its tag.
    let waist = tag(Part::Legs, "tag_torso", legs);
    let twist = Mat3A::from_rotation_z(turn(actor.legs.facing, actor.torso.facing).to_radians());
    let of_legs = Affine3A::from_rotation_z(actor.legs.facing.to_radians());
    let of_torso = of_legs * Affine3A { matrix3: twist * waist.matrix3, ..waist };
    let of_head = of_torso * tag(Part::Torso, "tag_head", torso);

    let mut vertices = Vec::new();
    let parts =
        [(Part::Legs, of_legs, legs), (Part::Torso, of_torso, torso), (Part::Head, of_head, 0.into())];
    for (part, transform, frames) in parts {
        let positions = player.model(part).surfaces().iter().flat_map(|surface| surface.positions(frames));
        vertices
            .extend(positions.map(|position| transform.transform_point3(position).truncate() + actor.at()));
    }
    vertices
}

/// Checks every actor, and passes it and its vertices on.
fn assert_contained(game: &Game, mut also: impl FnMut(&ActorState, &[Vec2])) {
    for (index, actor) in game.actors().iter().enumerate() {
        let vertices =
            vertices(game.models.player(game.sim().summary(ActorId(index as u32), 1.0).character), actor);
        for &vertex in &vertices {
            let held = actor.aabb().contains_point(vertex) && actor.circle().contains_point(vertex);
            assert!(held, "tick {}: {vertex} is outside actor {index}: {actor:?}", game.sim().tick_count());
        }
        let spare = actor.circle().radius - actor.circle().center.distance(actor.at());
        assert!(!actor.alive || spare > 10.1, "the circle does not hold the body: {actor:?}");
        also(actor, &vertices);
    }
}

/// Still actors of `model` in every animation, and two players that go through every move and shoot them.
fn gymnasium(model: &str) -> String {
    let mut text = "size = [600, 600]\n".to_owned();
    for (i, animation) in Animation::ALL.iter().enumerate() {
        let x = i % 7 * 70;
        let y = i / 7 * 70;
        let facing = i * 47;
        text += &format!(
            "[[actor]]\nmodel = '{model}'\nposition = [{}, {}]\nfacing = {facing}\n",
            x as i32 - 210,
            y
        );
        for (key, moves) in [("legs", animation.moves_legs()), ("torso", animation.moves_torso())] {
            text += &if moves { format!("{key} = '{}'\n", animation.name()) } else { String::new() };
        }
    }
    for x in [-200, 100] {
        text += &format!("[[actor]]\nmodel = '{model}'\ncontrol = 'player'\nposition = [{x}, -100]\n");
    }
    let moves = [
        "up fire",
        "left strafe gesture",
        "down strafe jump",
        "right strafe crouch fire",
        "left",
        "right walk",
    ];
    text + &(0..).step_by(25).zip(moves).map(|(tick, keys)| hold(tick, keys)).collect::<String>()
}

fn assert_all_poses_contained(models: fn() -> Models, names: &[impl AsRef<str>], every: u64) {
    for model in names {
        let mut game = Game::with(scene(&gymnasium(model.as_ref())), models());
        while game.sim().tick_count() < 180 {
            assert_contained(&game, |_, _| ());
            game.step(every);
        }
    }
}

#[test]
fn odd_models_are_contained_in_every_pose() {
    let models = ["plain", "fixedlegs", "wild", "tumbling", "bare", "empty", "giant"];
    assert_all_poses_contained(Models::synthetic, &models, 1);
    assert_all_poses_contained(Models::synthetic, &["bighead"], 77);
}

#[test]
fn the_bundled_players_are_contained_in_every_pose() {
    assert_all_poses_contained(Models::bundled, &Models::bundled().bots, 3);
}

#[test]
#[ignore = "needs OpenArena: just test-openarena"]
fn openarena_players_are_contained_in_every_pose() {
    assert_all_poses_contained(Models::openarena, &Models::openarena().bots, 3);
}

#[test]
fn bounds_hold_far_from_the_origin() {
    let text = "size = [2000000, 2000000]\n[[actor]]\ncontrol = 'player'\nposition = [999900, -999900]";
    let mut game = Game::new(text);
    for _ in 0..60 {
        assert_contained(game.press(Input::RIGHT | Input::DOWN, 1), |_, _| ());
    }
    assert_eq!(game.first().at(), Vec2::new(999_990.0, -999_990.0));
}

#[test]
fn the_drawn_pose_is_the_bounded_one() {
    let mut game = Game::new(&gymnasium("wild"));
    game.step(30);
    for (index, actor) in game.actors().iter().enumerate() {
        let sim = game.sim();
        let pose = game.sim().pose(ActorId(index as u32), 1.0);
        let player = game.models.player(sim.summary(ActorId(index as u32), 1.0).character);
        let drawn = Part::ALL.into_iter().flat_map(|part| {
            let transform = pose.transform(part);
            let frames = pose.frames(part);
            let positions = player.model(part).surfaces()[0].positions(frames);
            positions.into_iter().map(move |position| transform.transform_point3(position))
        });
        for (drawn, expected) in drawn.map(Vec3::truncate).zip(vertices(player, actor)) {
            assert!(drawn.abs_diff_eq(expected, 0.01), "{drawn} is not {expected}");
        }
        assert_eq!(sim.bounds(ActorId(index as u32), 1.0), (actor.aabb(), actor.circle()));
        assert_eq!(pose.origin().z, 24.0 + actor.height);
    }
}

/// The radius of the smallest circle round `points`, by adding the farthest point until all are in.
fn smallest_radius(points: &[Vec2]) -> f64 {
    let farthest = |center: DVec2, points: &mut dyn Iterator<Item = DVec2>| {
        points.map(|point| (point.distance(center), point)).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
    };
    let mut rim = vec![points[0].as_dvec2()];
    loop {
        // The smallest circle of a few points passes through two or three of them.
        let mut centers = Vec::new();
        for (i, &a) in rim.iter().enumerate() {
            for (j, &b) in rim[..=i].iter().enumerate() {
                centers.push((a + b) / 2.0);
                centers.extend(rim[..j].iter().map(|&c| {
                    let u = b - a;
                    let v = c - a;
                    a + (u * v.length_squared() - v * u.length_squared()).perp() / (2.0 * u.perp_dot(v))
                }));
            }
        }
        let circles = centers.into_iter().filter(|center| center.is_finite());
        let circles = circles.map(|center| (farthest(center, &mut rim.iter().copied()).0, center));
        let (radius, center) = circles.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        match farthest(center, &mut points.iter().copied().map(Vec2::as_dvec2)) {
            (distance, point) if distance > radius + 1e-6 => rim.push(point),
            _ => return radius,
        }
    }
}

/// The means, pose by pose, of the box's area and the circle's radius over the smallest possible.
fn looseness(models: fn() -> Models) -> [f64; 2] {
    let names = models().bots;
    let means = names.iter().map(|model| {
        let mut text = String::new();
        let gaits = ["IDLE", "IDLECR", "RUN", "WALK", "WALKCR", "BACK"];
        for (i, gait) in gaits.iter().cycle().take(gaits.len() * 7).enumerate() {
            text += &format!("[[actor]]\nmodel = '{model}'\nlegs = 'LEGS_{gait}'\nfacing = {}\n", i * 53);
        }
        let mut game = Game::with(scene(&text), models());
        let mut sums = DVec2::ZERO;
        let mut poses = 0.0;
        for _ in 0..9 {
            assert_contained(game.step(7), |actor, vertices| {
                let (low, high) =
                    vertices.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &v| (low.min(v), high.max(v)));
                sums.x += f64::from(actor.aabb().size().element_product() / (high - low).element_product());
                sums.y += f64::from(actor.circle().radius) / smallest_radius(vertices);
                poses += 1.0;
            });
        }
        println!("{model:<12} {:.3}", sums / poses);
        sums / poses
    });
    let mean = means.sum::<DVec2>() / names.len() as f64;
    println!("box area and circle radius over {} players: {mean:.3}", names.len());
    mean.to_array()
}

#[test]
fn the_bundled_players_have_tight_bounds() {
    let [area, radius] = looseness(Models::bundled);
    assert!((1.0..=1.25).contains(&area) && (1.0..=1.2).contains(&radius), "{area}, {radius}");
}

#[test]
#[ignore = "needs OpenArena: just test-openarena"]
fn openarena_players_have_tight_bounds() {
    assert_eq!(Models::openarena().bots.len(), 18);
    let [area, radius] = looseness(Models::openarena);
    assert!((1.0..=1.25).contains(&area) && (1.0..=1.2).contains(&radius), "{area}, {radius}");
}
