//! Bodies that carry, push and crush a mover.

use collide::{Convex, Filter, Mover, MoverSettings, Vec2, World};

use super::play;
use crate::support::{assert_near, v};

#[test]
fn its_ground_carries_it_in_any_direction() {
    play(|game| {
        for is_one_way in [false, true] {
            game.world = World::new();
            let lift = [-16.0, 0.0].map(|x| game.one_way([x, x + 16.0], 0.0));
            for tile in lift.iter().filter(|_| !is_one_way) {
                game.world.set_one_way(*tile, None);
            }
            game.put(0.0, 0.0);
            game.run(0.0);
            for by in [v(0.7, 0.0), v(0.0, 1.3), v(-2.1, -9.0), v(15.0, 40.0), v(0.01, 0.003), v(-30.0, 0.1)]
            {
                for _ in 0..20 {
                    for tile in lift.iter() {
                        game.shift(*tile, by.x, by.y);
                    }
                    let step = game.run(0.0);
                    assert!(step.ground.is_some() && !step.crushed, "{by} {step:?}");
                    assert_near(game.upright(step.moved), by, 1e-3);
                    assert_near(step.carried, step.moved, 1e-3);
                }
            }
        }
    });
}

#[test]
fn it_is_not_carried_through_a_wall_or_by_ground_that_grows_or_leaps() {
    play(|game| {
        let belt = game.block([-99.0, 99.0], [-9.0, 0.0]);
        game.block([16.0, 17.0], [0.0, 99.0]);
        game.run(0.0);
        game.world.set_shape(belt, game.turn.rect([-199.0, 99.0], [-9.0, 0.0]));
        assert_eq!(game.run(0.0).moved, Vec2::ZERO);
        game.shift(belt, 50.0, 0.0);
        assert!(!game.run(0.0).crushed && game.feet() == v(10.0, 0.0));
        game.shift(belt, -5000.0, 0.0);
        let step = game.run(0.0);
        assert_eq!((step.ground, step.carried), (None, Vec2::ZERO));
    });
}

#[test]
fn it_stays_on_a_plank_that_tilts() {
    play(|game| {
        for is_one_way in [false, true] {
            let turn = game.turn;
            let mut world = World::new();
            let plank = |angle: f32| {
                let along = turn.v(angle.cos(), angle.sin());
                Convex::rectangle(turn.v(-30.0, -2.0), v(160.0, 4.0), along)
            };
            let id = world.insert(plank(0.0), 1);
            world.set_one_way(id, is_one_way.then(|| turn.v(0.0, 1.0)));
            game.world = world;
            game.put(0.0, 0.0);
            for tick in 0..200 {
                game.world.set_shape(id, plank((tick as f32 * 0.04).sin() * 0.5));
                let step = game.run(0.0);
                assert!(
                    step.ground.is_some() && !step.crushed && step.moved.length() < 1.5,
                    "{tick}: {step:?}"
                );
            }
        }
    });
}

#[test]
fn a_body_pushes_it_however_fast_and_thin() {
    play(|game| {
        for (speed, thickness) in [(0.3, 32.0), (11.0, 32.0), (11.0, 0.5), (17.0, 0.5)] {
            game.world = World::new();
            game.floor();
            let piston = game.block([-6.0 - thickness, -6.0], [0.0, 9.0]);
            game.put(0.0, 0.0);
            game.run(0.0);
            for tick in 1..=10 {
                game.shift(piston, speed, 0.0);
                assert_eq!(game.run(0.0).wall.map(|wall| wall.body), Some(piston));
                assert_near(game.feet(), v(speed * tick as f32, 0.0), 1e-3);
            }
        }
    });
}

#[test]
fn a_push_drives_it_up_a_ramp_and_a_rising_platform_catches_it() {
    play(|game| {
        game.floor();
        game.polygon(&[[10.0, 0.0], [110.0, 80.0], [110.0, 0.0]]);
        let piston = game.block([-40.0, -6.0], [0.0, 199.0]);
        for _ in 0..30 {
            game.shift(piston, 2.0, 0.0);
            assert!(!game.run(0.0).crushed);
        }
        assert!((game.feet().x - 60.0).abs() < 1e-3 && game.hero.ground().is_some());

        let lift = game.one_way([-199.0, -99.0], 98.0);
        game.put(-150.0, 100.0);
        game.run(0.0);
        game.shift(lift, 0.0, 9.0);
        assert_eq!((game.run(0.0).ground.unwrap().body, game.feet().y), (lift, 107.0));
    });
}

#[test]
fn with_no_room_it_is_crushed_and_stays() {
    play(|game| {
        for (from, by) in
            [([-38.0, -6.0, 0.0, 28.0], v(1.0, 0.0)), ([-48.0, 6.0, game.kind.height(), 60.0], v(0.0, -1.0))]
        {
            game.world = World::new();
            game.floor();
            game.block([6.0, 22.0], [0.0, 99.0]);
            let press = game.block([from[0], from[1]], [from[2], from[3]]);
            game.put(0.0, 0.0);
            assert!(!game.run(0.0).crushed);
            for depth in (1..=20).chain((4..20).rev()) {
                let target = game.turn.rect([from[0], from[1]], [from[2], from[3]]);
                game.world.set_shape(press, target.translated(game.turn.v(by.x, by.y) * depth as f32));
                assert!(game.run(1.0).crushed && game.feet() == Vec2::ZERO, "{depth} deep: {}", game.feet());
            }
            game.world.remove(press);
            assert!(!game.run(-1.0).crushed && game.feet() == v(-1.0, 0.0));
        }
    });
}

#[test]
fn a_lift_crushes_it_against_a_ceiling_unless_it_is_one_way() {
    play(|game| {
        game.block([-99.0, 99.0], [game.kind.height() + 4.0, 99.0]);
        let lift = game.one_way([-30.0, 30.0], 0.0);
        let solid = game.world.clone();
        for is_one_way in [true, false] {
            game.world = solid.clone();
            game.world.set_one_way(lift, is_one_way.then(|| game.turn.v(0.0, 1.0)));
            game.put(0.0, 0.0);
            game.run(0.0);
            for height in 1..=8 {
                game.shift(lift, 0.0, 1.0);
                assert_eq!(game.run(0.0).crushed, height > 4 && !is_one_way);
                assert!(game.feet().y <= 4.0);
            }
        }
    });
}

#[test]
fn all_of_a_bodys_moves_since_its_last_step_push_it() {
    play(|game| {
        game.floor();
        let wall = game.block([-8.0, -6.0], [0.0, 99.0]);
        // Another mover steps three times as often.
        let mut busy = Mover::new(game.kind.at(game.turn, -200.0, 0.0), game.hero.settings);
        game.run(0.0);
        for tick in 1..=10 {
            for _ in 0..3 {
                for _ in 0..12 {
                    game.shift(wall, 0.25, 0.0);
                }
                game.shift(wall, 0.0, -0.5);
                busy.step(&game.world, Vec2::ZERO, Filter::ALL);
            }
            game.run(0.0);
            assert_near(game.feet(), v(9.0 * tick as f32, 0.0), 1e-3);
        }
    });
}

#[test]
fn a_boat_that_rocks_as_it_sails_keeps_it_in_its_place() {
    play(|game| {
        for is_one_way in [false, true] {
            let turn = game.turn;
            let boat = |tick: i32| {
                let angle = 0.2 * (tick as f32 * 0.05).sin();
                Convex::rectangle(
                    turn.v(2.0 * tick as f32, -6.0),
                    v(140.0, 12.0),
                    turn.v(angle.cos(), angle.sin()),
                )
            };
            game.world = World::new();
            let id = game.world.insert(boat(0), 1);
            game.world.set_one_way(id, is_one_way.then(|| turn.v(0.0, 1.0)));
            game.put(40.0, 0.0);
            game.hero.settings.snap_distance = 0.01;
            game.run(0.0);
            // Five whole rocks.
            for tick in 1..=628 {
                game.world.set_shape(id, boat(tick));
                assert!(game.run(0.0).ground.is_some(), "tick {tick}");
            }
            assert!((game.feet().x - 2.0 * 628.0 - 40.0).abs() < 0.2, "{}", game.feet());
        }
    });
}

#[test]
fn a_door_that_turns_pushes_it() {
    play(|game| {
        for rate in [0.01, 0.08] {
            let turn = game.turn;
            let along = |tick: i32| turn.v((tick as f32 * rate).cos(), (tick as f32 * rate).sin());
            let door = |tick| Convex::rectangle(Vec2::ZERO, v(800.0, 2.0), along(tick));
            game.world = World::new();
            let id = game.world.insert(door(0), 1);
            game.put(100.0, 2.0);
            game.hero.settings = MoverSettings::top_down();
            for tick in 0..25 {
                game.world.set_shape(id, door(tick));
                assert!(!game.step(0.0, 0.0).crushed);
                let ahead = game.upright(along(tick)).perp_dot(game.upright(game.hero.bounds().center()));
                assert!(ahead > 6.9, "{ahead} ahead at tick {tick}");
            }
        }
    });
}

#[test]
fn a_conveyor_carries_it_along_until_it_stops() {
    play(|game| {
        let belt = game.block([-99.0, 99.0], [-9.0, 0.0]);
        game.block([46.0, 50.0], [0.0, 99.0]);
        game.world.set_conveyor(belt, game.turn.v(2.0, 5.0));
        game.run(0.0);
        assert_eq!(game.run_for(10, 1.0).carried, game.turn.v(2.0, 0.0));
        assert_eq!(game.feet(), v(30.0, 0.0));
        assert!(!game.run_for(10, 0.0).crushed && game.feet() == v(40.0, 0.0));
        game.world.set_conveyor(belt, Vec2::ZERO);
        assert_eq!(game.run(-1.0).moved, game.turn.v(-1.0, 0.0));
        assert_eq!(game.hero.feet(), game.turn.v(39.0, 0.0));
    });
}
