//! Movers that push and stop others.

use super::{Game, make, play};
use crate::mover::Kind;
use crate::support::{assert_near, v};

#[test]
fn a_piston_pushes_a_row_and_crushes_only_at_the_wall() {
    play(|game, kind, is_reversed| {
        game.block(-100.0, -8.0, 400.0, 8.0);
        game.block(200.0, 0.0, 20.0, 99.0);
        let piston = game.block(-60.0, 0.0, 50.0, 99.0);
        let row = make(5, is_reversed, |at| game.walker(kind, at as f32 * 15.0, 0.0));
        game.tick(&[]);
        // The row is 60 long, so the piston's face has room as far as 140.
        for tick in 1..=100 {
            game.world.translate(piston, v(1.5, 0.0));
            game.tick(&[]);
            assert!(!game.is_any_crushed() && game.deepest_overlap() < 1e-3, "tick {tick}");
        }
        assert_near(game.feet(row[4]), v(194.0, 0.0), 1e-2);
        game.world.translate(piston, v(5.0, 0.0));
        game.tick(&[]);
        assert!(game.last(row[0]).crushed);
    });
}

#[test]
fn a_walker_pushes_a_row_of_crates_with_their_load_as_far_as_the_wall() {
    play(|game, kind, is_reversed| {
        game.block(-100.0, -8.0, 400.0, 8.0);
        game.block(200.0, 0.0, 20.0, 99.0);
        let all = make(5, is_reversed, |at| match at {
            0 => game.walker(kind, 0.0, 0.0),
            1..=3 => game.pushable(at as f32 * 20.0, 0.0),
            _ => game.pushable(20.0, 16.0),
        });
        for _ in 0..73 {
            game.tick(&[(all[0], v(2.0, 0.0))]);
            assert_near(game.last(all[0]).moved, v(2.0, 0.0), 1e-2);
        }
        for _ in 0..5 {
            game.tick(&[(all[0], v(2.0, 0.0))]);
        }
        let ends = [v(146.0, 0.0), v(160.0, 0.0), v(176.0, 0.0), v(192.0, 0.0), v(160.0, 16.0)];
        for (id, feet) in all.iter().zip(ends) {
            assert_near(game.feet(*id), feet, 1e-2);
        }
        assert!(game.last(all[0]).wall.is_some_and(|wall| wall.body == all[1]) && !game.is_any_crushed());
    });
}

#[test]
fn a_solid_mover_stops_another_and_a_queue_keeps_its_pace() {
    play(|game, kind, is_reversed| {
        game.block(-100.0, -8.0, 400.0, 8.0);
        let queue = make(4, is_reversed, |at| game.walker(kind, at as f32 * 12.0, 0.0));
        let motions: Vec<_> = queue.iter().map(|id| (*id, v(2.0, 0.0))).collect();
        game.tick(&motions);
        for (at, id) in queue.iter().enumerate() {
            assert_near(game.feet(*id), v(at as f32 * 12.0 + 2.0, 0.0), 1e-3);
        }
        game.tick(&motions[..3]);
        assert!(queue.iter().all(|id| game.last(*id).moved.length() < 1e-3));
    });
}

#[test]
fn a_mover_that_is_carried_into_another_slips_and_crushes_nobody() {
    let mut game = Game::default();
    let belt = game.block(-100.0, -8.0, 130.0, 8.0);
    game.world.set_conveyor(belt, v(2.0, 0.0));
    game.block(30.0, -8.0, 99.0, 8.0);
    let carried = game.walker(Kind::Box, 0.0, 0.0);
    let waiting = game.walker(Kind::Box, 37.0, 0.0);
    for _ in 0..30 {
        game.tick(&[]);
    }
    assert_eq!([game.feet(carried), game.feet(waiting)], [v(25.0, 0.0), v(37.0, 0.0)]);
}
