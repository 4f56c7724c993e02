//! Ground that is not level.

use collide::{MoverSettings, Vec2, World};

use super::{Kind, play};
use crate::support::{assert_near, v};

#[test]
fn it_does_not_creep_on_any_slope_within_the_limit() {
    play(|game| {
        for degrees in [0.5f32, 6.0, 26.6, 45.0] {
            game.world = World::new();
            let rise = 300.0 * degrees.to_radians().tan();
            game.polygon(&[[-300.0, -rise], [300.0, rise], [300.0, -400.0]]);
            game.put(0.3, 20.0);
            game.run_for(20, 0.0);
            assert!((game.feet().x - 0.3).abs() < 1e-5);
            for _ in 0..600 {
                let step = game.run(0.0);
                assert_eq!((step.moved, step.velocity), (Vec2::ZERO, Vec2::ZERO));
                assert_near(
                    game.upright(step.ground.unwrap().normal),
                    Vec2::from_angle(degrees.to_radians()).perp(),
                    1e-5,
                );
            }
        }
    });
}

#[test]
fn it_cannot_climb_or_stand_on_a_steeper_slope() {
    play(|game| {
        game.floor();
        for (x, y) in (0..12).map(|tile| (16.0 + tile as f32 * 8.0, tile as f32 * 10.0)) {
            game.polygon(&[[x, y], [x + 8.0, y], [x + 8.0, y + 10.0]]);
            game.block([x + 8.0, 200.0], [y, y + 10.0]);
        }
        game.run_for(30, 3.0);
        for _ in 0..30 {
            let step = game.run(3.0);
            assert!(step.moved == Vec2::ZERO && step.ground.is_some() && step.wall.is_some(), "{step:?}");
        }
        assert!(game.feet().y.abs() < 1e-4);
        for speed in [0.0, 3.0] {
            game.put(70.0, 90.0);
            for _ in 0..90 {
                let step = game.run(speed);
                assert!(
                    game.upright(step.moved).y < 1e-4 && step.ground.is_some() == (game.feet().y < 1e-3),
                    "{step:?}"
                );
            }
            assert!(game.feet().y < 1e-3);
        }
        assert!(game.step(30.0, 2.0).moved.dot(game.turn.v(0.0, 1.0)) <= 2.0001);
    });
}

#[test]
fn it_keeps_to_the_ground_over_hills_at_any_speed() {
    play(|game| {
        game.floor();
        game.polygon(&[[16.0, 0.0], [80.0, 64.0], [80.0, 0.0]]);
        game.polygon(&[[80.0, 0.0], [80.0, 64.0], [144.0, 0.0]]);
        game.polygon(&[[160.0, 0.0], [192.0, 16.0], [224.0, 16.0], [256.0, 0.0]]);
        for speed in [0.3, 2.0, 7.0, 13.0] {
            game.run_to(280.0, speed);
            game.run_to(0.0, -speed);
        }
        game.hero.settings.snap_distance = MoverSettings::platformer(Vec2::Y).snap_distance;
        game.run_to(70.0, 2.0);
        game.run_to(120.0, 2.0);
        game.hero.settings.snap_distance = 0.0;
        assert_eq!(game.run(2.0).ground, None);
    });
}

#[test]
fn it_walks_up_and_down_stairs_and_no_higher() {
    play(|game| {
        game.floor();
        for stair in 0..8 {
            game.block([16.0 + stair as f32 * 10.0, 200.0], [stair as f32 * 5.0, stair as f32 * 5.0 + 5.0]);
        }
        game.block([150.0, 200.0], [40.0, 45.1]);
        for speed in [0.1, 1.0, 3.0] {
            game.run_to(120.0, speed);
            assert_near(game.feet(), v(120.0, 40.0), speed.max(1e-3) + 1e-3);
            let step = game.run_for((40.0 / speed) as usize, speed);
            assert!(
                step.wall.is_some() && step.moved == Vec2::ZERO && (game.feet().y - 40.0).abs() < 1e-4,
                "{step:?}"
            );
            game.run_to(0.0, -speed);
            assert_eq!(game.feet().y, 0.0);
        }
        game.hero.settings.step_height = 0.0;
        game.run_for(30, 1.0);
        assert!(game.feet().x < 11.0 && game.feet().y < 1e-4);
    });
}

#[test]
fn it_takes_stairs_that_are_all_but_a_wall_one_at_a_time() {
    play(|game| {
        game.floor();
        for stair in (0..8).map(|stair| stair as f32) {
            game.block([16.0 + stair * 0.5, 200.0], [stair * 5.0, stair * 5.0 + 5.0]);
        }
        assert!((0..40).all(|_| game.run(2.0).moved.dot(game.turn.v(0.0, 1.0)) <= 7.0));
        assert!(game.kind != Kind::Box || game.feet().y == 40.0);
    });
}

#[test]
fn it_steps_over_pebbles_and_across_cracks() {
    play(|game| {
        game.block([-99.0, 60.0], [-16.0, 0.0]);
        game.block([70.0, 199.0], [-16.0, 0.0]);
        game.world.insert(game.turn.disc(30.0, 1.0, 3.0), 1);
        game.polygon(&[[100.0, 0.0], [100.0, 3.0], [130.0, 13.0], [160.0, 0.0]]);
        game.run(0.0);
        for (x, speed) in [(180.0, 1.0), (0.0, -1.0)] {
            for _ in 0..200 {
                if (x - game.feet().x) * speed > 0.0 {
                    // A round hero slips into the crack, and climbs out.
                    let is_over_the_crack = game.kind != Kind::Box && (game.feet().x - 65.0).abs() < 3.0;
                    assert!(game.run(speed).ground.is_some() || is_over_the_crack, "at {}", game.feet());
                }
            }
            assert_near(game.feet(), v(x, 0.0), 1.0);
        }
    });
}

#[test]
fn it_does_not_step_up_where_it_has_no_headroom_or_snap_down_a_cliff() {
    play(|game| {
        game.block([-20.0, 99.0], [-16.0, 0.0]);
        game.block([-99.0, -20.0], [-16.0, -13.0]);
        game.block([20.0, 99.0], [0.0, 4.0]);
        game.block([0.0, 99.0], [game.kind.height() + 3.0, 99.0]);
        game.run_for(40, 1.0);
        assert!(game.feet().x < 20.0 && game.feet().y < 3.01 && game.run(1.0).moved == Vec2::ZERO);
        let airborne = (0..80).filter(|_| game.run(-1.0).ground.is_none()).count();
        assert!(airborne >= 7 && game.feet().y == -13.0, "{airborne} ticks");
    });
}

#[test]
fn it_stands_in_a_wedge_of_steep_slopes() {
    play(|game| {
        game.polygon(&[[1.0, -50.0], [-30.0, 30.0], [-30.0, -50.0]]);
        game.polygon(&[[1.0, -50.0], [40.0, 30.0], [40.0, -50.0]]);
        game.run_for(60, 0.0);
        for speed in [0.0, 1.0, -1.0] {
            let step = game.run(speed);
            assert_eq!((step.moved, step.ground.unwrap().normal), (Vec2::ZERO, game.turn.v(0.0, 1.0)));
        }
    });
}
