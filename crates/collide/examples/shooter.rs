//! `cargo run --example shooter [FILE.svg]`: seen from above, a hero clears two rooms as a crowd flees past it, and the fight is drawn.

mod svg;

use collide::{Aabb, BodyId, Circle, Convex, Filter, Mover, MoverSettings, Movers, Ray, Vec2, World};
use svg::Svg;

const WALLS: u32 = 1;
const ENEMIES: u32 = 2;
const PLATES: u32 = 4;
const HERO: u32 = 8;
const CROWD: u32 = 16;

const RADIUS: f32 = 9.0;

enum Order {
    /// Heads for a place for some ticks.
    Walk(Vec2, usize),
    /// A shot at the nearest enemy that is in sight.
    Pistol,
    /// A beam that bounces off walls, and goes through every enemy on its way.
    Laser(Vec2),
    /// A ball that is thrown this far, and bursts where it stops.
    Grenade(Vec2),
}

const SCRIPT: [Order; 8] = [
    Order::Pistol,
    Order::Walk(v(240.0, 60.0), 130),
    Order::Pistol,
    Order::Walk(v(320.0, 150.0), 62),
    Order::Walk(v(445.0, 150.0), 64),
    Order::Laser(v(0.8, 0.6)),
    Order::Walk(v(520.0, 80.0), 54),
    Order::Grenade(v(300.0, -20.0)),
];

const INK: &str = "#20252c";
const BLUE: &str = "#1668c7";
const GREEN: &str = "#1a8a4a";
const ORANGE: &str = "#e07800";
const RED: &str = "#d3312b";
const PURPLE: &str = "#8a4fc7";
const GREY: &str = "#c5ccd6";

const fn v(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

struct Game {
    world: World,
    movers: Movers,
    hero: BodyId,
    /// The bystanders, who run for the hero's first room once the door opens.
    crowd: Vec<BodyId>,
    door: BodyId,
    is_door_open: bool,
    trail: Vec<Vec2>,
    picture: Svg,
}

impl Game {
    fn new() -> Self {
        let mut world = World::new();
        let mut picture = Svg::new(800.0, 300.0);
        let corners = [v(10.0, 10.0), v(790.0, 10.0), v(790.0, 290.0), v(10.0, 290.0), v(10.0, 10.0)];
        let partition = [[v(380.0, 10.0), v(380.0, 120.0)], [v(380.0, 180.0), v(380.0, 290.0)]];
        let walls = corners.windows(2).map(|ends| [ends[0], ends[1]]).chain(partition);
        let furniture = [
            Convex::rectangle(v(125.0, 120.0), v(130.0, 20.0), Vec2::from_angle(-0.2)),
            Convex::hull(&[v(700.0, 30.0), v(750.0, 40.0), v(745.0, 95.0), v(712.0, 90.0)]).unwrap(),
        ];
        for wall in walls.map(|[a, b]| Convex::capsule(a, b, 5.0)).chain(furniture) {
            world.insert(wall, WALLS);
            picture.shape(wall, GREY, 1.0);
        }
        let plate = Aabb::from_center(v(296.0, 123.0), v(14.0, 14.0));
        world.insert(plate, PLATES);
        picture.shape(plate, GREEN, 0.3);
        let door = world.insert(Aabb::from_xywh(377.0, 120.0, 6.0, 60.0), WALLS);
        picture.shape(world.shape(door).unwrap(), GREEN, 0.3);

        let in_line = [v(685.0, 236.0), v(737.0, 197.0)];
        let in_a_knot = [v(672.0, 40.0), v(680.0, 104.0), v(655.0, 96.0)];
        for at in [v(170.0, 240.0), v(70.0, 80.0)].into_iter().chain(in_line).chain(in_a_knot) {
            world.insert(Circle::new(at, RADIUS), ENEMIES);
        }
        let mut movers = Movers::new();
        let mut add = |at: Vec2, layer: u32| {
            let mover = Mover::new(Circle::new(at, RADIUS), MoverSettings::top_down());
            movers.insert(&mut world, mover, layer, Filter::layers(!PLATES))
        };
        let hero = add(v(45.0, 190.0), HERO);
        let crowd = (0..8)
            .map(|at| add(v(410.0 + (at / 4) as f32 * 20.0, 120.0 + (at % 4) as f32 * 20.0), CROWD))
            .collect();
        // The hero keeps to its way, and the crowd makes room.
        movers.set_filter(hero, Filter::layers(WALLS | ENEMIES));
        Self { world, movers, hero, crowd, door, is_door_open: false, trail: Vec::new(), picture }
    }

    fn place_of(&self, body: BodyId) -> Vec2 {
        self.world.shape(body).expect("the body is still there").bounds().center()
    }

    fn head_for(&mut self, body: BodyId, goal: Vec2, speed: f32) {
        self.movers.set_motion(body, (goal - self.place_of(body)).clamp_length_max(speed));
    }

    fn walk(&mut self, goal: Vec2) {
        self.trail.push(self.place_of(self.hero));
        self.head_for(self.hero, goal, 2.0);
        if self.is_door_open {
            for runner in self.crowd.clone() {
                let is_through = self.place_of(runner).x < 365.0;
                self.head_for(runner, if is_through { v(325.0, 232.0) } else { v(355.0, 150.0) }, 1.7);
            }
        }
        self.movers.step(&mut self.world);

        self.is_door_open |= !self.world.pair_changes(HERO, PLATES).began.is_empty();
        if self.is_door_open && self.world.shape(self.door).is_some_and(|door| door.bounds().min.y < 180.0) {
            self.world.translate(self.door, v(0.0, 2.0));
        }
    }

    fn pistol(&mut self, from: Vec2) -> Vec<BodyId> {
        let shot_at = |body| {
            let ray = Ray::new(from, self.world.shape(body)?.bounds().center() - from);
            self.world.cast_ray(ray, 1.0, Filter::ALL.except(self.hero)).filter(|first| first.body == body)
        };
        let is_target = |body| self.world.layers(body) == Some(ENEMIES) && shot_at(body).is_some();
        let target = self.world.nearest(&Circle::new(from, 0.0), 300.0, is_target);
        let Some(shot) = target.and_then(|target| shot_at(target.body)) else { return Vec::new() };
        self.picture.line(&[from, shot.hit.point], ORANGE, false);
        vec![shot.body]
    }

    fn laser(&mut self, mut ray: Ray) -> Vec<BodyId> {
        let mut struck = Vec::new();
        for _ in 0..2 {
            let Some(wall) = self.world.cast_ray_from_surface(ray, 999.0, Filter::layers(WALLS)) else {
                break;
            };
            struck.extend(
                self.world.ray_hits(ray, wall.hit.t, Filter::layers(ENEMIES)).map(|found| found.body),
            );
            self.picture.line(&[ray.origin, wall.hit.point], ORANGE, false);
            let along = wall.hit.normal.perp() * wall.hit.normal.perp_dot(ray.direction);
            ray = Ray::new(wall.hit.point, 2.0 * along - ray.direction);
        }
        struck
    }

    fn grenade(&mut self, from: Vec2, throw: Vec2) -> Vec<BodyId> {
        let stop = self.world.sweep(&Circle::new(from, 4.0), throw, Filter::layers(WALLS | ENEMIES));
        let blast = Circle::new(from + throw * stop.map_or(1.0, |stop| stop.hit.t), 50.0);
        self.picture.line(&[from, blast.center], ORANGE, true);
        self.picture.shape(blast, ORANGE, 0.2);
        let mut struck = Vec::new();
        self.world.for_each_intersecting(&blast, Filter::layers(ENEMIES), |body| struck.push(body));
        struck
    }
}

fn main() -> std::io::Result<()> {
    let (picture, kills) = play();
    println!("the hero shot {kills} of 7 enemies");
    picture.save("shooter")
}

#[test]
fn the_hero_clears_both_rooms() {
    assert_eq!(play().1, 7);
}

/// Plays the script, and returns the picture and the number of enemies shot.
fn play() -> (Svg, usize) {
    let mut game = Game::new();
    let mut kills = 0;
    for order in SCRIPT {
        let from = game.place_of(game.hero);
        let struck = match order {
            Order::Walk(goal, ticks) => {
                for _ in 0..ticks {
                    game.walk(goal);
                }
                continue;
            }
            Order::Pistol => game.pistol(from),
            Order::Laser(direction) => game.laser(Ray::new(from, direction)),
            Order::Grenade(throw) => game.grenade(from, throw),
        };
        game.picture.shape(Circle::new(from, RADIUS), BLUE, 1.0);
        for enemy in struck {
            game.picture.shape(Circle::new(game.place_of(enemy), RADIUS), RED, 1.0);
            kills += usize::from(game.world.remove(enemy));
        }
    }
    game.picture.shape(game.world.shape(game.door).unwrap(), GREEN, 1.0);
    game.picture.line(&game.trail, BLUE, false);
    for &runner in &game.crowd {
        game.picture.shape(Circle::new(game.place_of(runner), RADIUS), PURPLE, 1.0);
    }
    for (at, text, colour) in [
        (v(130.0, 262.0), "shoots the nearest enemy in sight", INK),
        (v(175.0, 150.0), "slides along a wall", BLUE),
        (v(296.0, 176.0), "a plate opens the door", GREEN),
        (v(305.0, 270.0), "a crowd gets through", PURPLE),
        (v(636.0, 176.0), "a laser bounces and pierces", INK),
        (v(570.0, 44.0), "a grenade bursts on a wall", INK),
    ] {
        game.picture.label(at, text, colour);
    }
    (game.picture, kills)
}
