//! What a mover is asked between its steps, its nudges round corners, and the points where it touches.

use collide::{Aabb, Circle, Convex, Filter, Mover, MoverSettings, Movers, Response, Shape, Vec2, World};

use crate::mover::Kind;
use crate::mover_at_random::Room;
use crate::movers::yard::Yard;
use crate::support::{Random, Turn, assert_near, ulp, v};

const ALL: Filter = Filter::ALL;

fn platformer(turn: Turn) -> MoverSettings {
    MoverSettings::platformer(turn.v(0.0, 1.0)).with_step_height(4.0).with_snap_distance(4.0)
}

fn every_way() -> impl Iterator<Item = (Turn, Kind)> {
    Turn::all().flat_map(|turn| Kind::ALL.map(|kind| (turn, kind)))
}

#[test]
fn a_trial_step_tells_the_step_and_changes_nothing() {
    let mut random = Random(1);
    for _ in 0..20 {
        let mut room = Room::new(&mut random, 20);
        for _ in 0..200 {
            room.move_shuttles();
            let motion = random.point(9.0);
            let before = room.hero.clone();
            let trial = room.hero.trial_step(&room.world, motion, ALL);
            assert_eq!(room.hero, before);
            assert_eq!(room.hero.step(&room.world, motion, ALL), trial);
        }
    }
}

#[test]
fn trials_between_a_walls_moves_make_none_of_those_forgotten() {
    let mut world = World::new();
    let wall = world.insert(Aabb::from_xywh(-6.0, -50.0, 2.0, 100.0), 1);
    let mut hero = Mover::new(Circle::new(Vec2::ZERO, 4.0), MoverSettings::top_down());
    hero.step(&world, Vec2::ZERO, ALL);
    for _ in 0..20 {
        world.translate(wall, v(0.5, 0.0));
        hero.trial_step(&world, Vec2::X, ALL);
    }
    assert_eq!(hero.step(&world, Vec2::ZERO, ALL).carried, v(10.0, 0.0));
}

#[test]
fn the_wall_beside_is_found_within_its_distance_from_a_floor_a_ramp_or_the_air() {
    for (turn, kind) in every_way() {
        for rise in [None, Some(0.0), Some(30.0), Some(-30.0)] {
            let mut world = World::new();
            let wall = world.insert(turn.rect([20.3, 40.0], [-99.0, 99.0]), 1);
            if let Some(rise) = rise {
                world.insert(turn.polygon(&[[-99.0, -rise], [99.0, rise], [99.0, -99.0], [-99.0, -99.0]]), 1);
            }
            let mut hero = Mover::new(kind.at(turn, 0.0, 20.0), platformer(turn));
            hero.step(&world, turn.v(0.0, -40.0), ALL);
            let beside = |hero: &Mover, side: f32, distance: f32| {
                hero.wall_beside(&world, turn.v(side, 0.0), distance, ALL)
                    .map(|found| (found.body, found.normal))
            };
            let expected = Some((wall, turn.v(-1.0, 0.0)));
            assert_eq!(
                [beside(&hero, 1.0, 14.0), beside(&hero, 3.0, 16.0)],
                [None, expected],
                "{kind:?} {rise:?}"
            );

            hero.step(&world, turn.v(20.0, 0.0), ALL);
            hero.step(&world, Vec2::ZERO, ALL);
            assert_eq!(
                [beside(&hero, 1.0, 0.0), beside(&hero, -1.0, 9.0)],
                [expected, None],
                "{kind:?} {rise:?}"
            );
        }
    }
}

#[test]
fn a_stair_and_the_side_of_a_one_way_platform_are_no_wall_beside() {
    for (turn, kind) in every_way() {
        let mut world = World::new();
        world.insert(turn.rect([-99.0, 99.0], [-9.0, 0.0]), 1);
        world.insert(turn.rect([7.0, 99.0], [0.0, 3.0]), 1);
        let shelf = world.insert(turn.rect([-99.0, -7.0], [5.0, 9.0]), 1);
        let mut hero = Mover::new(kind.at(turn, 0.0, 0.0), platformer(turn));
        hero.step(&world, turn.v(0.0, -1.0), ALL);
        assert_eq!(hero.wall_beside(&world, turn.v(1.0, 0.0), 4.0, ALL), None);
        assert!(hero.wall_beside(&world, turn.v(-1.0, 0.0), 4.0, ALL).is_some());
        world.set_one_way(shelf, Some(turn.v(0.0, 1.0)));
        assert_eq!(hero.wall_beside(&world, turn.v(-1.0, 0.0), 4.0, ALL), None);
    }
}

#[test]
fn a_mover_stands_up_exactly_where_there_is_headroom() {
    let mut random = Random(2);
    for _ in 0..3000 {
        let unit = random.pick(&[1.0 / 16.0, 0.02, 1.0]);
        let origin = random.point(unit) * random.pick(&[0.0, 100.0, 20_000.0]);
        let place = |x: f32, y: f32| origin + v(x, y) * unit;
        let is_round = random.one_in(2);
        let figure = |feet: Vec2, height: f32| -> Shape {
            if is_round {
                Convex::capsule(v(0.0, 6.0) * unit, v(0.0, height - 6.0) * unit, 6.0 * unit)
                    .translated(feet)
                    .into()
            } else {
                Aabb::new(v(-6.0, 0.0) * unit, v(6.0, height) * unit).translated(feet).into()
            }
        };
        let headroom = random.pick(&[20.0, 27.5, 28.5, 40.0]);
        let is_one_way = random.one_in(4);
        let mut world = World::new();
        let floor = world.insert(Aabb::new(place(-50.0, -8.0), place(50.0, 0.0)), 1);
        let roof = world.insert(Aabb::new(place(-50.0, headroom), place(50.0, 50.0)), 1);
        world.set_one_way(roof, is_one_way.then_some(Vec2::Y));
        let mut hero = Mover::new(figure(place(0.0, 2.0), 14.0), MoverSettings::platformer(Vec2::Y));
        hero.step(&world, v(0.0, -4.0) * unit, ALL);

        // Both may be a lift that has moved already in this tick.
        let by = random.point(3.0 * unit) * random.pick(&[0.0, 1.0]);
        world.translate(floor, by);
        world.translate(roof, by);
        let stands = hero.try_set_shape(&world, figure(hero.feet(), 28.0), ALL);
        assert_eq!(stands, headroom > 28.0 || is_one_way, "{hero:?} under {headroom}, moved {by}");
        let step = hero.step(&world, v(0.0, -unit), ALL);
        assert!(!step.crushed && step.ground.is_some(), "{step:?}");
        assert!((hero.bounds().size().y / unit - if stands { 28.0 } else { 14.0 }).abs() < 0.1);
    }
}

#[test]
fn one_of_the_movers_is_asked_about_the_others_and_never_about_itself() {
    let mut world = World::new();
    world.insert(Aabb::from_xywh(-99.0, -8.0, 198.0, 8.0), 1);
    let mut movers = Movers::new();
    let [hero, load, neighbour] = [v(0.0, 0.0), v(0.0, 14.0), v(13.0, 0.0)].map(|corner| {
        let shape = Aabb::from_xywh(corner.x, corner.y, 12.0, 14.0);
        movers.insert(&mut world, Mover::new(shape, MoverSettings::platformer(Vec2::Y)), 1, ALL)
    });
    movers.step(&mut world);
    let standing = Aabb::from_xywh(0.0, 0.0, 12.0, 28.0);
    assert!(!movers.try_set_shape(&mut world, hero, standing));
    assert_eq!(movers.wall_beside(&world, hero, Vec2::X, 2.0).unwrap().body, neighbour);
    assert_eq!(movers.trial_step(&world, hero, v(5.0, 0.0)).unwrap().moved, Vec2::X);

    movers.set_response(load, Response::Soft);
    movers.set_response(neighbour, Response::Soft);
    assert!(movers.try_set_shape(&mut world, hero, standing));
    assert_eq!(world.shape(hero), Some(standing.into()));
    assert_eq!(movers.wall_beside(&world, hero, Vec2::X, 2.0), None);

    world.remove(hero);
    assert!(!movers.try_set_shape(&mut world, hero, standing));
    assert_eq!(movers.trial_step(&world, hero, Vec2::X), None);
}

/// On whole numbers, the oracle tries each whole shift in turn.
#[test]
fn a_box_is_nudged_by_the_least_shift_that_clears_its_way() {
    const MAX_NUDGE: i32 = 4;
    let mut random = Random(3);
    let mut nudges = 0;
    for round in 0..20_000 {
        let turn = random.pick(&Turn::all().collect::<Vec<_>>());
        // The mover goes along the turn's y: as seen from above, in a jump, in a dash, or in a fall.
        let up = [Vec2::ZERO, turn.v(0.0, 1.0), turn.v(1.0, 0.0), turn.v(0.0, -1.0)][round % 4];
        let is_falling = round % 4 == 3;
        let mut world = World::new();
        for _ in 0..random.int(1, 3) {
            let left = random.int(-14, 14) as f32;
            world.insert(turn.rect([left, left + random.int(1, 6) as f32], [12.0, 30.0]), 1);
        }
        let swept = |shift: i32| turn.rect([shift as f32 - 4.0, shift as f32 + 4.0], [0.0, 16.0]);
        let is_clear = |shift: &i32| !world.overlaps(&swept(*shift), ALL);
        let reach = if is_falling { 0 } else { MAX_NUDGE };
        let expected = (-reach..=reach).filter(is_clear).map(i32::abs).min();

        let settings = MoverSettings::platformer(up).with_corner_nudge(MAX_NUDGE as f32);
        let mut hero = Mover::new(turn.rect([-4.0, 4.0], [0.0, 10.0]), settings);
        let step = hero.step(&world, turn.v(0.0, 6.0), ALL);
        let went = v(step.moved.dot(turn.v(1.0, 0.0)).abs(), step.moved.dot(turn.v(0.0, 1.0)));
        assert_near(went, expected.map_or(v(0.0, 2.0), |shift| v(shift as f32, 6.0)), 1e-4);
        assert_eq!(step.velocity, turn.v(0.0, if expected.is_some() { 6.0 } else { 0.0 }), "round {round}");
        assert!(!world.overlaps(&hero.shape(), ALL));
        nudges += usize::from(expected > Some(0));
    }
    assert!(nudges > 3000, "only {nudges} nudges");
}

#[test]
fn a_jump_that_clips_a_ceiling_goes_as_high_as_a_free_one_unless_a_wall_bars_the_nudge() {
    for (turn, kind) in every_way() {
        for (clipped, is_barred) in [(0.5, false), (2.0, false), (3.9, false), (3.9, true)] {
            let mut world = World::new();
            world.insert(turn.rect([6.0 - clipped, 99.0], [40.0, 56.0]), 1);
            if is_barred {
                world.insert(turn.rect([-99.0, -7.0], [-99.0, 99.0]), 1);
            }
            let mut hero = Mover::new(kind.at(turn, 0.0, 0.0), platformer(turn).with_corner_nudge(4.0));
            let mut velocity = turn.v(0.0, 6.0);
            let mut height = 0.0;
            while velocity.dot(turn.v(0.0, 1.0)) > 0.0 {
                velocity = hero.step(&world, velocity, ALL).velocity - turn.v(0.0, 0.25);
                height = hero.feet().dot(turn.v(0.0, 1.0));
            }
            assert_eq!(height > 74.9, !is_barred, "{turn:?} {kind:?}, {clipped} clipped: {height}");
        }
    }
}

#[test]
fn seen_from_above_any_shape_is_nudged_into_a_corridor_of_its_own_width() {
    let mut random = Random(4);
    for _ in 0..600 {
        let unit = random.pick(&[0.02, 1.0]);
        let origin = random.point(unit) * random.pick(&[0.0, 2000.0]);
        let place = |x: f32, y: f32| origin + v(x, y) * unit;
        let mut world = World::new();
        world.insert(Aabb::new(place(20.0, 8.01), place(99.0, 99.0)), 1);
        world.insert(Aabb::new(place(20.0, -99.0), place(99.0, -8.01)), 1);
        let center = place(0.0, random.float(-3.9, 3.9));
        let shapes: [Shape; 2] = [
            Circle::new(center, 8.0 * unit).into(),
            Aabb::from_center(center, Vec2::splat(8.0 * unit)).into(),
        ];
        let mut hero =
            Mover::new(random.pick(&shapes), MoverSettings::top_down().with_corner_nudge(4.0 * unit));
        for _ in 0..30 {
            hero.step(&world, v(1.7, 0.0) * unit, ALL);
        }
        assert_near(hero.feet(), place(51.0, 0.0), 0.05 * unit);
    }
}

#[test]
fn with_nudges_a_mover_still_ends_in_no_body_and_goes_no_further_than_they_allow() {
    let mut random = Random(5);
    let mut nudged = 0;
    for _ in 0..150 {
        let mut world = World::new();
        for _ in 0..60 {
            world.insert(random.any_shape(Vec2::ZERO, 100.0, 8.0), 1);
        }
        let Some(shape) = world.find_room(random.shape(Vec2::ZERO, 50.0, 5.0), 99.0, ALL) else { continue };
        let settings = MoverSettings::platformer(random.pick(&[Vec2::ZERO, Vec2::Y]));
        let mut hero = Mover::new(shape, settings.with_corner_nudge(3.0));
        for _ in 0..300 {
            let motion = random.point(9.0);
            let mut plain = hero.clone();
            plain.settings = settings;
            let step = hero.step(&world, motion, ALL);
            assert!(!step.crushed && !world.overlaps(&hero.shape(), ALL), "{plain:?} by {motion}");
            if plain.step(&world, motion, ALL).moved != step.moved {
                assert!(
                    step.moved.length() < 2.0 * motion.length() + 3.01,
                    "{plain:?} by {motion}: {step:?}"
                );
                nudged += 1;
            }
        }
    }
    assert!(nudged > 500, "only {nudged} nudges");
}

#[test]
fn a_surfaces_point_is_on_the_body_and_where_the_mover_was() {
    let mut random = Random(6);
    let mut grounds = 0;
    let mut others = 0;
    for _ in 0..60 {
        let mut room = Room::new(&mut random, 30);
        for _ in 0..500 {
            room.move_shuttles();
            let before = room.hero.bounds();
            let motion = random.point(9.0) - room.hero.settings.up * 3.0;
            let step = room.hero.step(&room.world, motion, ALL);
            assert_eq!(room.hero.ground(), step.ground);
            let shape = room.hero.shape();
            for surface in step.touches().filter(|_| !step.crushed) {
                let body = room.world.shape(surface.body).unwrap();
                let point = Circle::new(surface.point, 0.0);
                let slack = 64.0 * ulp(&shape).max(ulp(&body));
                assert!(
                    (-slack * 1e-6..slack).contains(&body.signed_distance(&point)),
                    "{body:?} {surface:?}"
                );
                if Some(surface) == step.ground {
                    assert!(shape.distance(&point) < slack, "{shape:?} {body:?} {surface:?}");
                    grounds += 1;
                } else {
                    let reach = motion.length() + step.carried.length() + room.hero.settings.step_height;
                    assert!(before.distance(&point) < reach + slack, "{before:?} {step:?}");
                    others += 1;
                }
            }
        }
    }
    assert!(grounds > 3000 && others > 3000, "{grounds} on ground, and {others} others");
}

#[test]
fn among_movers_the_grounds_point_is_where_the_tick_ended() {
    let mut random = Random(7);
    let mut grounds = 0;
    for _ in 0..6 {
        let mut yard = Yard::new(&mut random);
        for _ in 0..400 {
            let motions = yard.plan(&mut random);
            yard.game.tick(&motions);
            for (id, mover) in yard.game.movers.iter() {
                let Some(ground) = yard.game.movers.last_step(id).unwrap().ground else { continue };
                assert_eq!(mover.ground(), Some(ground));
                let body = yard.game.world.shape(ground.body).unwrap();
                let point = Circle::new(ground.point, 0.0);
                assert!(body.signed_distance(&point).abs() < 1e-3, "{body:?} {ground:?}");
                assert!(
                    mover.shape().distance(&point) < mover.shape().distance(&body) + 0.01,
                    "{mover:?} {body:?}"
                );
                grounds += 1;
            }
        }
    }
    assert!(grounds > 10_000, "only {grounds} on ground");
}
