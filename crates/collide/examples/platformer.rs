//! `cargo run --example platformer [FILE.svg]`: a hero runs a level from a script, and the run is drawn.

mod svg;

use collide::{Aabb, BodyId, Circle, Convex, Filter, Mover, MoverSettings, Movers, Response, Vec2, World};
use svg::Svg;

const LEVEL: u32 = 1;
const COINS: u32 = 2;
const HERO: u32 = 4;
const CRATES: u32 = 8;

// Speeds are in units a tick.
const GRAVITY: f32 = 0.25;
const RUN_SPEED: f32 = 2.0;
const JUMP_SPEED: f32 = 6.2;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    None,
    Right,
    Jump,
    Down,
}

/// Each key, and for how many ticks it is held.
const SCRIPT: [(Key, usize); 9] = [
    (Key::Right, 174),
    (Key::Jump, 1),
    (Key::None, 45),
    (Key::Right, 30),
    (Key::None, 110),
    (Key::Right, 44),
    (Key::Down, 1),
    (Key::None, 25),
    (Key::Right, 70),
];

const GROUND_COLOUR: &str = "#c5ccd6";
const PLATFORM_COLOUR: &str = "#1a8a4a";
const FERRY_COLOUR: &str = "#8a4fc7";
const CRATE_COLOUR: &str = "#b5651d";
const COIN_COLOUR: &str = "#f0a800";
const INK: &str = "#20252c";
const HERO_COLOUR: &str = "#1668c7";

fn v(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

/// The ferry waits, crosses the pit, and stays.
fn ferry_at(tick: usize) -> Aabb {
    Aabb::from_xywh(400.0 + (tick as f32 - 250.0).clamp(0.0, 112.0), 102.0, 48.0, 8.0)
}

/// Builds the level, and returns the ferry.
fn build_level(world: &mut World) -> BodyId {
    let stairs = (0..5).map(|stair| (15 + stair..16 + stair, 75.0 - 5.0 * stair as f32));
    let floors = [(0..5, 32.0), (11..15, 80.0), (20..25, 50.0), (35..45, 32.0)];
    for (columns, height) in floors.into_iter().chain(stairs) {
        for column in columns {
            world.insert(Aabb::from_xywh(column as f32 * 16.0, 0.0, 16.0, height), LEVEL);
        }
    }
    for [from, to] in [[v(80.0, 32.0), v(176.0, 80.0)], [v(720.0, 32.0), v(800.0, 150.0)]] {
        let slope = Convex::hull(&[from, to, v(to.x, 0.0), v(from.x, 0.0)]);
        world.insert(slope.expect("four corners are few enough"), LEVEL);
    }
    for x in [328.0, 560.0] {
        let platform = world.insert(Aabb::from_xywh(x, 106.0, 72.0, 4.0), LEVEL);
        world.set_one_way(platform, Some(Vec2::Y));
    }
    for coin in [v(205.0, 98.0), v(360.0, 158.0), v(490.0, 128.0), v(670.0, 50.0)] {
        world.insert(Circle::new(coin, 5.0), COINS);
    }
    world.insert(ferry_at(0), LEVEL)
}

fn main() -> std::io::Result<()> {
    let (picture, coins) = play();
    println!("the hero took {coins} of 4 coins");
    picture.save("platformer")
}

/// Plays the script, and returns the picture and the number of coins taken.
fn play() -> (Svg, usize) {
    let mut world = World::new();
    let ferry = build_level(&mut world);
    let mut picture = draw_level(&world, ferry);

    let settings = MoverSettings::platformer(Vec2::Y).with_step_height(5.0).with_snap_distance(6.0);
    let mut movers = Movers::new();
    let hero = Mover::new(Convex::capsule(v(24.0, 38.0), v(24.0, 54.0), 6.0), settings);
    let hero = movers.insert(&mut world, hero, HERO, Filter::layers(LEVEL | CRATES));
    let cargo = Mover::new(Aabb::from_xywh(408.0, 110.0, 14.0, 14.0), settings);
    let cargo = movers.insert(&mut world, cargo, CRATES, Filter::layers(LEVEL | HERO));
    movers.set_response(cargo, Response::Pushable);

    let mut coins = 0;
    let mut trail = Vec::new();
    let keys = SCRIPT.into_iter().flat_map(|(key, ticks)| std::iter::repeat_n(key, ticks));
    for (tick, key) in keys.enumerate() {
        world.set_shape(ferry, ferry_at(tick));

        let fall = |id| v(0.0, movers.last_step(id).map_or(0.0, |step| step.velocity.y) - GRAVITY);
        let mut motion = fall(hero);
        movers.set_motion(cargo, fall(cargo));
        match key {
            Key::Right => motion.x = RUN_SPEED,
            Key::Jump => motion.y = JUMP_SPEED,
            Key::Down => movers.drop_through(hero),
            Key::None => {}
        }
        movers.set_motion(hero, motion);
        movers.step(&mut world);

        for [_, coin] in world.pairs(HERO, COINS).to_vec() {
            world.remove(coin);
            coins += 1;
        }

        let shape = world.shape(hero).expect("the hero stays");
        trail.push(shape.bounds().center());
        if tick % 18 == 0 && movers.last_step(hero).is_some_and(|step| step.moved != Vec2::ZERO) {
            picture.shape(shape, HERO_COLOUR, 0.2);
        }
    }
    for (id, mover) in movers.iter() {
        picture.shape(mover.shape(), if id == hero { HERO_COLOUR } else { CRATE_COLOUR }, 1.0);
    }

    picture.line(&trail, HERO_COLOUR, false);
    (picture, coins)
}

fn draw_level(world: &World, ferry: BodyId) -> Svg {
    let mut picture = Svg::new(800.0, 204.0);
    for (body, shape) in world.bodies().filter_map(|body| Some((body, world.shape(body)?))) {
        if body == ferry {
            picture.shape(shape, FERRY_COLOUR, 0.3);
        } else if world.one_way(body).is_some() {
            picture.shape(shape, PLATFORM_COLOUR, 1.0);
        } else if world.layers(body) == Some(COINS) {
            picture.shape(shape, COIN_COLOUR, 1.0);
        } else {
            picture.shape(shape, GROUND_COLOUR, 1.0);
        }
    }
    picture.shape(ferry_at(usize::MAX), FERRY_COLOUR, 1.0);
    picture.line(&[v(454.0, 106.0), v(506.0, 106.0)], FERRY_COLOUR, true);
    for (at, text, colour) in [
        (v(96.0, 104.0), "runs up a ramp", INK),
        (v(262.0, 120.0), "snaps down stairs", INK),
        (v(360.0, 180.0), "jumps through a one-way platform", PLATFORM_COLOUR),
        (v(480.0, 82.0), "rides over a pit with a crate", FERRY_COLOUR),
        (v(604.0, 152.0), "drops through", PLATFORM_COLOUR),
        (v(700.0, 92.0), "cannot climb", INK),
    ] {
        picture.label(at, text, colour);
    }
    picture
}

#[test]
fn the_hero_takes_every_coin_as_the_readme_shows() {
    let (picture, coins) = play();
    assert_eq!(coins, 4);
    assert!(picture.text("platformer").lines().eq(include_str!("../platformer.svg").lines()));
}
