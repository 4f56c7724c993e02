//! Movers that ride on others.

use collide::{Convex, Response, Vec2};

use super::{LEVEL, make, play};
use crate::mover::Kind;
use crate::support::{assert_near, v};

#[test]
fn a_stack_rides_a_lift_in_any_direction() {
    play(|game, kind, is_reversed| {
        let lift = game.block(-50.0, -8.0, 100.0, 8.0);
        let stack = make(4, is_reversed, |at| {
            if at < 3 { game.pushable(0.0, at as f32 * 16.0) } else { game.walker(kind, 0.0, 48.0) }
        });
        game.tick(&[]);
        for is_one_way in [false, true] {
            game.world.set_one_way(lift, is_one_way.then_some(Vec2::Y));
            for by in [v(0.0, 1.3), v(2.1, 0.0), v(-0.7, -6.0), v(3.0, 12.0), v(0.01, 0.003)] {
                for _ in 0..20 {
                    game.world.translate(lift, by);
                    game.tick(&[]);
                    for (id, below) in stack.iter().zip([lift].iter().chain(&stack)) {
                        let step = game.last(*id);
                        assert_eq!(step.ground.map(|ground| ground.body), Some(*below), "{by} {step:?}");
                        assert_near(step.moved, by, 1e-3);
                        assert_near(step.carried, by, 1e-3);
                    }
                }
            }
        }
    });
}

#[test]
fn a_tall_piston_keeps_a_stack_whole() {
    play(|game, kind, is_reversed| {
        game.block(-100.0, -8.0, 400.0, 8.0);
        let piston = game.block(-60.0, 0.0, 50.0, 99.0);
        let stack = make(3, is_reversed, |at| {
            if at < 2 { game.pushable(0.0, at as f32 * 16.0) } else { game.walker(kind, -2.0, 32.0) }
        });
        game.tick(&[]);
        for _ in 0..50 {
            game.world.translate(piston, v(2.0, 0.0));
            game.tick(&[]);
        }
        for (id, feet) in stack.into_iter().zip([v(98.0, 0.0), v(98.0, 16.0), v(96.0, 32.0)]) {
            assert_near(game.feet(id), feet, 1e-2);
        }
    });
}

#[test]
fn a_soft_mover_rides_a_solid_one() {
    play(|game, kind, is_reversed| {
        game.block(-100.0, -8.0, 400.0, 8.0);
        let pair = make(2, is_reversed, |at| {
            if at == 0 { game.walker(Kind::Box, 0.0, 0.0) } else { game.walker(kind, 0.0, 28.0) }
        });
        game.movers.set_response(pair[1], Response::Soft);
        game.tick(&[]);
        for _ in 0..20 {
            game.tick(&[(pair[0], v(2.0, 0.0))]);
        }
        assert_near(game.feet(pair[1]), v(40.0, 28.0), 1e-3);
    });
}

#[test]
fn a_mover_takes_its_rider_up_a_ramp_up_stairs_and_into_a_jump() {
    play(|game, kind, is_reversed| {
        game.block(-100.0, -8.0, 600.0, 8.0);
        game.world.insert(Convex::hull(&[v(20.0, 0.0), v(100.0, 0.0), v(100.0, 40.0)]).unwrap(), LEVEL);
        game.block(100.0, 0.0, 400.0, 40.0);
        game.block(140.0, 40.0, 300.0, 4.0);
        let pair = make(2, is_reversed, |at| {
            if at == 0 { game.walker(Kind::Box, 0.0, 0.0) } else { game.walker(kind, 0.0, 28.0) }
        });
        game.tick(&[]);
        for tick in 0..150 {
            game.tick(&[(pair[0], v(2.0, if tick == 100 { 4.0 } else { 0.0 }))]);
            assert!(game.last(pair[0]).moved.x > 1.7, "tick {tick}: {:?}", game.last(pair[0]));
            assert_near(game.feet(pair[1]) - game.feet(pair[0]), v(0.0, 28.0), 1e-2);
        }
    });
}
