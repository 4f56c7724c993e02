//! What a `Mover` does in a level, as a box, a circle and a capsule, with each of the four ups and in the mirror.

use collide::{Aabb, BodyId, Convex, Filter, Mover, MoverSettings, Shape, Step, Vec2, World};

use crate::support::{Turn, assert_near, v};

const GRAVITY: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Box,
    Circle,
    Capsule,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Box, Self::Circle, Self::Capsule];

    /// A shape 12 wide, and 28 high unless it is a circle, with the middle of its base at (x, y).
    pub fn at(self, turn: Turn, x: f32, y: f32) -> Shape {
        match self {
            Self::Box => Shape::new(turn.rect([x - 6.0, x + 6.0], [y, y + 28.0])),
            Self::Circle => Shape::new(turn.disc(x, y + 6.0, 6.0)),
            Self::Capsule => Shape::new(Convex::capsule(turn.v(x, y + 6.0), turn.v(x, y + 22.0), 6.0)),
        }
    }

    fn height(self) -> f32 {
        if self == Self::Circle { 12.0 } else { 28.0 }
    }
}

/// A level and its hero. All its methods take and give coordinates in which y is up.
struct Game {
    turn: Turn,
    kind: Kind,
    world: World,
    hero: Mover,
    /// The hero's velocity along up.
    fall: f32,
}

/// Plays `test` in every way. The hero starts at (0, 0), with a slope limit of 45°, steps of 5 and snapping of 6.
fn play(test: impl Fn(&mut Game)) {
    for (turn, kind) in Turn::all().flat_map(|turn| Kind::ALL.map(|kind| (turn, kind))) {
        println!("{turn:?} {kind:?}");
        let settings = MoverSettings::platformer(turn.v(0.0, 1.0))
            .with_max_slope(45f32.to_radians())
            .with_step_height(5.0)
            .with_snap_distance(6.0);
        let hero = Mover::new(kind.at(turn, 0.0, 0.0), settings);
        test(&mut Game { turn, kind, world: World::new(), hero, fall: 0.0 });
    }
}

impl Game {
    fn block(&mut self, x: [f32; 2], y: [f32; 2]) -> BodyId {
        self.world.insert(self.turn.rect(x, y), 1)
    }

    fn polygon(&mut self, corners: &[[f32; 2]]) -> BodyId {
        self.world.insert(self.turn.polygon(corners), 1)
    }

    fn floor(&mut self) {
        for x in -20..20 {
            self.block([x as f32 * 16.0, x as f32 * 16.0 + 16.0], [-16.0, 0.0]);
        }
    }

    fn one_way(&mut self, x: [f32; 2], top: f32) -> BodyId {
        let id = self.block(x, [top - 4.0, top]);
        self.world.set_one_way(id, Some(self.turn.v(0.0, 1.0)));
        id
    }

    /// Starts the hero afresh, with its feet at (x, y).
    fn put(&mut self, x: f32, y: f32) {
        self.hero = Mover::new(self.kind.at(self.turn, x, y), self.hero.settings);
        self.fall = 0.0;
    }

    fn shift(&mut self, body: BodyId, x: f32, y: f32) {
        self.world.translate(body, self.turn.v(x, y));
    }

    /// `vector` as it would be if y were up.
    fn upright(&self, vector: Vec2) -> Vec2 {
        v(vector.dot(self.turn.v(1.0, 0.0)), vector.dot(self.turn.v(0.0, 1.0)))
    }

    /// The middle of the hero's base.
    fn feet(&self) -> Vec2 {
        self.upright(self.hero.bounds().center()) - v(0.0, self.kind.height() / 2.0)
    }

    fn step(&mut self, x: f32, y: f32) -> Step {
        let step = self.hero.step(&self.world, self.turn.v(x, y), Filter::ALL);
        let is_solid = |body| self.world.one_way(body).is_none();
        assert_eq!(step.crushed, self.world.overlaps(&self.hero.shape(), is_solid), "{:?}", self.hero);
        step
    }

    /// A step under gravity.
    fn run(&mut self, speed: f32) -> Step {
        let step = self.step(speed, self.fall - GRAVITY);
        self.fall = self.upright(step.velocity).y;
        step
    }

    fn run_for(&mut self, ticks: usize, speed: f32) -> Step {
        (0..ticks).map(|_| self.run(speed)).last().unwrap()
    }

    /// Runs to `x`, never off the ground and never held up.
    #[track_caller]
    fn run_to(&mut self, x: f32, speed: f32) {
        while (x - self.feet().x) * speed > 0.0 {
            let step = self.run(speed);
            let gain = self.upright(step.moved).x / speed;
            assert!(
                step.ground.is_some() && gain > 0.7 && gain < 1.001,
                "at {} by {speed}: {step:?}",
                self.feet()
            );
        }
    }
}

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
