//! Touches, filters, changes from outside, and hostile input.

use collide::{Circle, Convex, Filter, MoverSettings, Response, Vec2};

use super::{Game, LEVEL};
use crate::mover::Kind;
use crate::support::{Random, v};

#[test]
fn a_touch_begins_once_and_ends_once_whatever_the_rounding() {
    let mut random = Random(3);
    for _ in 0..300 {
        let mut game = Game::default();
        let towards = if random.one_in(2) { Vec2::X } else { random.direction() };
        let from = random.point(500.0);
        let wall =
            game.world.insert(Convex::rectangle(from + towards * 30.0, v(20.0, 400.0), towards), LEVEL);
        let hero = game.add(Circle::new(from, random.float(5.0, 9.0)), MoverSettings::top_down());
        let mut changes = Vec::new();
        for (ticks, motion) in
            [(20, towards), (10, towards + towards.perp()), (10, Vec2::ZERO), (3, -towards)]
        {
            for _ in 0..ticks {
                game.tick(&[(hero, motion)]);
                let touches = game.movers.touch_changes();
                changes.extend(touches.began.iter().map(|touch| ("began", *touch)));
                changes.extend(
                    touches
                        .ended
                        .iter()
                        .map(|touch| (if motion == -towards { "ended" } else { "slipped" }, *touch)),
                );
            }
        }
        assert_eq!(changes, [("began", [hero, wall]), ("ended", [hero, wall])]);
    }
}

#[test]
fn a_mover_can_be_moved_and_removed_through_the_world_or_the_movers() {
    let mut game = Game::default();
    let floor = game.block(-100.0, -8.0, 200.0, 8.0);
    let [first, second] = [0.0, 30.0].map(|x| game.pushable(x, 0.0));
    assert_eq!(game.movers.last_step(first), None);
    game.tick(&[]);
    assert_eq!(game.movers.touch_changes().began, [[first, floor], [second, floor]]);

    game.world.translate(first, v(-60.0, 0.0));
    game.tick(&[]);
    assert_eq!(game.feet(first), v(-60.0, 0.0));

    assert!(game.movers.remove(&mut game.world, first) && !game.world.contains(first));
    assert!(!game.movers.remove(&mut game.world, first) && !game.movers.remove(&mut game.world, floor));
    game.world.remove(second);
    game.movers.step(&mut game.world);
    assert!(game.movers.is_empty() && game.world.contains(floor));
    assert_eq!(game.movers.touch_changes().ended, [[first, floor], [second, floor]]);
}

#[test]
fn movers_that_do_not_see_each_other_pass_through() {
    let mut game = Game::default();
    game.block(-100.0, -8.0, 200.0, 8.0);
    let [ghost, other] = [0.0, 30.0].map(|x| game.walker(Kind::Box, x, 0.0));
    game.movers.set_filter(ghost, Filter::layers(LEVEL));
    game.movers.set_filter(other, Filter::ALL.except(ghost));
    for _ in 0..30 {
        game.tick(&[(ghost, v(2.0, 0.0))]);
    }
    assert_eq!([game.feet(ghost), game.feet(other)], [v(60.0, 0.0), v(30.0, 0.0)]);
}

#[test]
fn hostile_movers_make_no_panic_and_no_nan() {
    let mut random = Random(5);
    for _ in 0..5000 {
        let mut game = Game::default();
        let bodies = [(); 3].map(|()| game.world.insert(random.hostile_any_shape(), LEVEL));
        game.world.set_conveyor(bodies[0], random.hostile_point());
        for _ in 0..4 {
            let id = game.add(random.hostile_any_shape(), MoverSettings::platformer(random.hostile_point()));
            game.movers.set_response(id, random.pick(&[Response::Solid, Response::Pushable, Response::Soft]));
        }
        for _ in 0..4 {
            game.world.set_shape(random.pick(&bodies), random.hostile_any_shape());
            for id in game.ids() {
                game.movers.set_motion(id, random.hostile_point());
            }
            game.movers.step(&mut game.world);
            for step in game.ids().into_iter().map(|id| game.last(id)) {
                assert!(
                    step.moved.is_finite() && step.carried.is_finite() && step.velocity.is_finite(),
                    "{step:?}"
                );
            }
        }
    }
}
