//! What stops a step, and what the step reports.

use collide::{Aabb, Filter, MoverSettings, Vec2, World};

use super::{Kind, play};
use crate::support::v;

#[test]
fn the_ground_is_what_it_stands_on_afterwards() {
    play(|game| {
        let ledge = game.block([-32.0, 16.0], [-16.0, 0.0]);
        let ground = game.step(2.0, 0.0).ground.unwrap();
        assert_eq!((ground.body, ground.normal), (ledge, game.turn.v(0.0, 1.0)));
        assert_eq!((game.step(0.0, 0.0).ground, game.hero.ground()), (Some(ground), Some(ground)));
        assert_eq!(game.step(0.0, 0.5).ground, None);
        assert_eq!(game.step(0.0, -0.5).ground, Some(ground));

        game.put(20.0, 0.0);
        assert_eq!(game.step(6.0, -0.5).ground, None);
        assert!(game.kind != Kind::Box || game.feet() == v(26.0, -0.5));
    });
}

#[test]
fn it_reports_walls_ceilings_and_the_velocity_left() {
    play(|game| {
        let floor = game.block([-99.0, 99.0], [-9.0, 0.0]);
        let wall = game.block([10.0, 20.0], [0.0, 99.0]);
        let ceiling = game.block([-99.0, 10.0], [40.0, 50.0]);
        let step = game.step(9.0, -3.0);
        assert_eq!((game.feet(), step.velocity, step.ceiling), (v(4.0, 0.0), Vec2::ZERO, None));
        assert_eq!(step.wall.map(|wall| (wall.body, wall.normal)), Some((wall, game.turn.v(-1.0, 0.0))));
        assert!(step.touches().map(|touch| touch.body).eq([wall, floor]));

        let step = game.step(1.0, 2.0);
        assert_eq!((step.moved, step.velocity), (game.turn.v(0.0, 2.0), game.turn.v(0.0, 2.0)));
        let step = game.step(-3.0, 60.0);
        assert_eq!((step.ceiling.unwrap().body, step.wall, step.ground), (ceiling, None, None));
        assert_eq!(step.clip(game.turn.v(-180.0, 3600.0)), game.turn.v(-180.0, 0.0));
        assert_eq!(game.feet(), v(1.0, 40.0 - game.kind.height()));
    });
}

#[test]
fn seen_from_above_it_slides_along_walls_and_stops_in_corners() {
    play(|game| {
        game.hero.settings = MoverSettings::top_down();
        game.floor();
        game.polygon(&[[20.0, 0.0], [-20.0, 80.0], [40.0, 80.0]]);
        let step = game.step(-4.0, -3.0);
        assert_eq!(
            (step.moved, step.velocity, step.ground),
            (game.turn.v(-4.0, 0.0), game.turn.v(-4.0, 0.0), None)
        );
        assert_eq!(step.wall.unwrap().normal, game.turn.v(0.0, 1.0));
        assert_eq!(game.step(50.0, -3.0).velocity, Vec2::ZERO);
        assert_eq!(game.step(50.0, -3.0).moved, Vec2::ZERO);
    });
}

#[test]
fn it_passes_through_what_its_filter_leaves_out_and_leaves_what_it_starts_in() {
    play(|game| {
        game.floor();
        game.put(0.0, -3.0);
        assert!(game.run(0.0).ground.is_some() && game.feet().y == 0.0);
        let own = game.world.insert(game.hero.shape(), 1);
        game.world.insert(game.turn.rect([10.0, 20.0], [0.0, 99.0]), 2);
        let step = game.hero.step(&game.world, game.turn.v(40.0, -1.0), Filter::layers(1).except(own));
        assert_eq!((step.moved, step.crushed), (game.turn.v(40.0, 0.0), false));

        game.hero.set_shape(game.kind.at(game.turn, 100.0, 3.0));
        assert_eq!(game.hero.ground(), None);
        game.hero.set_shape(Aabb::EMPTY);
        assert_eq!(game.hero.step(&game.world, Vec2::ONE, Filter::ALL).moved, Vec2::ZERO);
    });
}

#[test]
fn a_wall_that_overhangs_takes_the_run_and_a_sloped_ceiling_the_rise() {
    play(|game| {
        game.polygon(&[[7.5, 0.0], [-2.5, 300.0], [100.0, 300.0], [100.0, 0.0]]);
        game.fall = 6.0;
        game.run_for(23, 4.0);
        assert!(game.feet().y > 68.8, "{} against 69 in the open", game.feet());

        game.world = World::new();
        game.polygon(&[[-100.0, 0.0], [100.0, 100.0], [-100.0, 100.0]]);
        game.put(0.0, 0.0);
        let step = game.step(0.0, 60.0);
        assert!(
            step.ceiling.is_some() && step.velocity == Vec2::ZERO && game.feet().x.abs() < 1e-4,
            "{step:?}"
        );
    });
}
