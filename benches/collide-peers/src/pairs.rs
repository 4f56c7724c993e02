//! Moving 100,000 boxes and listing their pairs: a `World` beside grids that are tuned by hand to each scene.

use std::hint::black_box;

use collide::{Aabb, BodyId, BroadPhase, World};

use crate::grids::{TunedGrid, Tuning};
use crate::scenes::{Kind, Scene};
use crate::support::cpu_time;

const BODIES: usize = 100_000;

/// Some contenders rebuild only now and then, so each is scored by all its blocks and not by its best.
const BLOCK: usize = 16;
const ROUNDS: usize = 8;

trait Contender {
    /// Takes the boxes' new places, and lists every pair that intersects.
    fn tick(&mut self, boxes: &[Aabb]);

    /// The pairs of the last tick, by index.
    fn listed(&mut self, boxes: &[Aabb]) -> Vec<[u32; 2]>;
}

impl Contender for BroadPhase {
    fn tick(&mut self, boxes: &[Aabb]) {
        black_box(self.pairs(boxes));
    }

    fn listed(&mut self, boxes: &[Aabb]) -> Vec<[u32; 2]> {
        self.pairs(boxes).to_vec()
    }
}

impl Contender for TunedGrid {
    fn tick(&mut self, boxes: &[Aabb]) {
        TunedGrid::tick(self, boxes);
    }

    fn listed(&mut self, _: &[Aabb]) -> Vec<[u32; 2]> {
        TunedGrid::listed(self)
    }
}

struct Ours(World, Vec<BodyId>);

impl Contender for Ours {
    fn tick(&mut self, boxes: &[Aabb]) {
        self.1.iter().zip(boxes).for_each(|(body, aabb)| self.0.set_shape(*body, aabb));
        black_box(self.0.pairs(1, 1));
    }

    fn listed(&mut self, _: &[Aabb]) -> Vec<[u32; 2]> {
        self.0.pairs(1, 1).iter().map(|pair| pair.map(|body| body.index() as u32)).collect()
    }
}

fn contenders(kind: Kind, speed: f32, scene: &Scene) -> Vec<(String, Box<dyn Contender>)> {
    let mut world = World::new();
    let bodies = scene.moving.iter().map(|aabb| world.insert(aabb, 1)).collect();
    let mut all: Vec<(String, Box<dyn Contender>)> = vec![
        ("World".into(), Box::new(Ours(world, bodies))),
        ("BroadPhase".into(), Box::new(BroadPhase::new())),
    ];
    for tuning in Tuning::all(speed) {
        all.push((tuning.to_string(), Box::new(TunedGrid::new(kind, scene, speed, tuning))));
    }
    all
}

pub fn run() {
    println!("Moving {BODIES} boxes and listing their pairs, milliseconds a tick.\n");
    println!("| Scene | Pairs | `World` | `BroadPhase` | Best grid | Its tuning | Ratio |");
    println!("|---|--:|--:|--:|--:|---|--:|");
    for speed in [1.0, 0.1] {
        [Kind::Uniform, Kind::Clustered, Kind::Mixed].into_iter().for_each(|kind| race(kind, speed));
    }
}

fn race(kind: Kind, speed: f32) {
    let start = Scene::new(kind, BODIES).with_speed(speed);
    let all = contenders(kind, speed, &start).into_iter();
    let mut runners: Vec<_> = all.map(|(name, contender)| (name, contender, start.clone(), 0.0)).collect();
    let mut count = 0;
    // The first round warms up.
    for round in 0..=ROUNDS {
        let mut expected = None;
        for (name, contender, scene, total) in &mut runners {
            let seconds = cpu_time(|| {
                for _ in 0..BLOCK {
                    scene.advance();
                    contender.tick(&scene.moving);
                }
            });
            *total += if round > 0 { seconds * 1e3 / (BLOCK * ROUNDS) as f64 } else { 0.0 };
            if round % ROUNDS == 0 {
                let mut pairs = contender.listed(&scene.moving);
                pairs.iter_mut().for_each(|pair| pair.sort_unstable());
                pairs.sort_unstable();
                count = pairs.len();
                assert!(*expected.get_or_insert_with(|| pairs.clone()) == pairs, "{name} differs from World");
            }
        }
    }
    let (tuning, .., best) = runners[2..].iter().min_by(|a, b| a.3.total_cmp(&b.3)).unwrap();
    let (slow, name, ours, broad) =
        (if speed < 1.0 { "slow " } else { "" }, kind.name(), runners[0].3, runners[1].3);
    println!(
        "| {slow}{name} | {count} | {ours:.2} | {broad:.2} | {best:.2} | {tuning} | {:.2}× |",
        best / ours
    );
}
