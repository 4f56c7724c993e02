//! `cargo run --example platformer [FILE.svg]`: a hero runs a level from a script, and the run is drawn.

mod svg;

use collide::{Aabb, BodyId, Circle, Convex, Filter, Mover, MoverSettings, Vec2, World};
use svg::Svg;

const LEVEL: u32 = 1;
const COINS: u32 = 2;
const HERO: u32 = 4;

/// In units a tick.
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
const HERO_COLOUR: &str = "#1668c7";

fn v(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

/// The ferry waits, crosses the pit, and stays.
fn ferry_at(tick: usize) -> Aabb {
    Aabb::from_xywh(400.0 + (tick as f32 - 250.0).clamp(0.0, 112.0), 102.0, 48.0, 8.0)
}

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

fn play() -> (Svg, usize) {
    let mut world = World::new();
    let ferry = build_level(&mut world);
    let mut picture = draw_level(&world, ferry);

    let mut settings = MoverSettings::platformer(Vec2::Y);
    settings.max_slope = 45f32.to_radians();
    settings.step_height = 5.0;
    settings.snap_distance = 6.0;
    let mut hero = Mover::new(Convex::capsule(v(24.0, 38.0), v(24.0, 54.0), 6.0), settings);
    // A body that follows the hero about, to find what it collects.
    let body = world.insert(hero.shape(), HERO);

    let mut velocity = Vec2::ZERO;
    let mut coins = 0;
    let mut trail = Vec::new();
    let keys = SCRIPT.into_iter().flat_map(|(key, ticks)| std::iter::repeat_n(key, ticks));
    for (tick, key) in keys.enumerate() {
        world.set_shape(ferry, ferry_at(tick));

        velocity = v(if key == Key::Right { RUN_SPEED } else { 0.0 }, velocity.y - GRAVITY);
        match key {
            Key::Jump if hero.ground().is_some() => velocity.y = JUMP_SPEED,
            Key::Down => hero.drop_through(),
            _ => {}
        }
        let step = hero.step(&world, velocity, Filter::layers(LEVEL));
        velocity = step.velocity;

        world.set_shape(body, hero.shape());
        for [_, coin] in world.pairs(HERO, COINS).to_vec() {
            world.remove(coin);
            coins += 1;
        }

        trail.push(hero.bounds().center());
        if tick % 18 == 0 && step.moved != Vec2::ZERO {
            picture.shape(hero.shape(), HERO_COLOUR, 0.2);
        }
    }
    picture.shape(hero.shape(), HERO_COLOUR, 1.0);
    picture.line(&trail, HERO_COLOUR, false);
    (picture, coins)
}

fn draw_level(world: &World, ferry: BodyId) -> Svg {
    let mut picture = Svg::new(800.0, 204.0);
    for (body, shape) in world.bodies().filter_map(|body| Some((body, world.shape(body)?))) {
        match () {
            _ if body == ferry => picture.shape(shape, FERRY_COLOUR, 0.3),
            _ if world.one_way(body).is_some() => picture.shape(shape, PLATFORM_COLOUR, 1.0),
            _ if world.layers(body) == Some(COINS) => picture.shape(shape, "#f0a800", 1.0),
            _ => picture.shape(shape, GROUND_COLOUR, 1.0),
        }
    }
    picture.shape(ferry_at(usize::MAX), FERRY_COLOUR, 1.0);
    picture.line(&[v(454.0, 106.0), v(506.0, 106.0)], FERRY_COLOUR, true);
    for (at, text, colour) in [
        (v(96.0, 104.0), "runs up a ramp", "#20252c"),
        (v(262.0, 120.0), "snaps down stairs", "#20252c"),
        (v(360.0, 180.0), "jumps through a one-way platform", PLATFORM_COLOUR),
        (v(480.0, 82.0), "is carried over a pit", FERRY_COLOUR),
        (v(604.0, 152.0), "drops through", PLATFORM_COLOUR),
        (v(700.0, 92.0), "cannot climb", "#20252c"),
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
