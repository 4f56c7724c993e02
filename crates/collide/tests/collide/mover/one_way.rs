//! One-way platforms.

use collide::{Vec2, World};

use super::play;
use crate::support::{assert_near, v};

#[test]
fn it_jumps_up_through_one_way_platforms_and_drops_back() {
    play(|game| {
        game.floor();
        for (x, top) in (-6..6).flat_map(|x| [(x as f32 * 16.0, 20.0), (x as f32 * 16.0, 36.0)]) {
            game.one_way([x, x + 16.0], top);
        }
        game.run_to(30.0, 3.0);
        game.fall = 5.0;
        assert!((0..60).all(|_| game.run(0.0).ceiling.is_none()));
        assert_eq!(game.feet().y, 36.0);
        game.run_to(-60.0, -3.0);
        for (speed, level) in [(3.0, 20.0), (0.0, 0.0), (1.0, 0.0)] {
            game.hero.drop_through();
            game.run_for(20, speed);
            assert_eq!(game.feet().y, level);
        }
    });
}

#[test]
fn a_one_way_platform_beside_a_wall_does_not_snag() {
    play(|game| {
        game.floor();
        for y in 0..8 {
            game.block([6.0, 22.0], [y as f32 * 16.0, y as f32 * 16.0 + 16.0]);
        }
        game.one_way([-26.0, 6.0], 32.0);
        for tick in 1..=25 {
            assert_eq!(game.step(1.0, 2.0).moved, game.turn.v(0.0, 2.0), "tick {tick}");
        }
        game.run_for(30, 1.0);
        assert_eq!(game.feet(), v(0.0, 32.0));
        game.hero.drop_through();
        game.run_for(30, 1.0);
        assert_eq!(game.feet(), Vec2::ZERO);
    });
}

#[test]
fn rising_through_a_one_way_platform_gives_no_ground() {
    play(|game| {
        game.one_way([-50.0, 50.0], 4.0);
        assert_eq!(game.step(0.0, 4.0).ground, None);
        assert!(game.step(0.0, 0.0).ground.is_some());
    });
}

#[test]
fn one_way_bodies_that_abut_have_no_floors_inside() {
    play(|game| {
        let tiles = [
            [[-16.0, 40.0], [0.0, 40.0], [0.0, 48.0], [-16.0, 48.0]],
            [[0.0, 40.0], [16.0, 40.0], [16.0, 48.0], [0.0, 48.0]],
        ];
        let halves = [[[-99.0, 0.0], [99.0, 0.0], [99.0, 48.0]], [[-99.0, 0.0], [99.0, 48.0], [-99.0, 48.0]]];
        for pieces in [tiles.map(Vec::from), halves.map(Vec::from)] {
            game.world = World::new();
            for piece in pieces {
                let id = game.polygon(&piece);
                game.world.set_one_way(id, Some(game.turn.v(0.0, 1.0)));
            }
            for x in [-4.0, 0.0, 2.5, 5.7] {
                game.put(x, 47.3);
                game.run_for(40, 0.0);
                assert!(game.feet().y < -50.0 && game.feet().x == x, "{}", game.feet());
                game.put(x, 48.3);
                game.run_for(40, 0.0);
                assert_near(game.feet(), v(x, 48.0), 1e-4);
            }
        }
    });
}

#[test]
fn it_walks_along_one_way_tiles_past_a_one_way_block_that_stands_on_them() {
    play(|game| {
        for x in -1..8 {
            game.one_way([x as f32 * 16.0, x as f32 * 16.0 + 16.0], 0.0);
        }
        game.one_way([32.0, 80.0], 4.0);
        game.hero.settings.step_height = 0.0;
        game.run(0.0);
        game.run_for(50, 2.0);
        assert!(game.feet().x > 95.0 && game.feet().y.abs() < 1e-4, "{}", game.feet());
    });
}

#[test]
fn it_drops_through_a_one_way_platform_at_a_bend() {
    play(|game| {
        for end in [[-100.0, 50.0], [100.0, 0.0]] {
            let id = game.polygon(&[end, [0.0, 0.0]]);
            game.world.set_one_way(id, Some(game.turn.v(0.0, 1.0)));
        }
        for x in [-3.0, 0.0, 2.0, 4.0] {
            game.put(x, 9.0);
            assert!(game.run_for(20, 0.0).ground.is_some());
            game.hero.drop_through();
            game.run_for(40, 0.0);
            assert!(game.feet().y < -50.0, "from {x} to {}", game.feet());
        }
    });
}
