//! Moving 100,000 boxes and listing their pairs: a `World` beside grids that are tuned by hand to each scene.

use std::hint::black_box;

use collide::{Aabb, BodyId, BroadPhase, World};

use crate::grids::{Grid, Skinned};
use crate::scenes::{Kind, Scene};
use crate::support::cpu_time;

const BODIES: usize = 100_000;

/// Some contenders rebuild only now and then, so each is scored by all its blocks and not by its best.
const BLOCK: usize = 16;
const ROUNDS: usize = 8;

pub trait Contender {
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

fn contenders(kind: Kind, speed: f32, boxes: &[Aabb]) -> Vec<(String, Box<dyn Contender>)> {
    let mut world = World::new();
    let bodies = boxes.iter().map(|aabb| world.insert(aabb, 1)).collect();
    let mut all: Vec<(String, Box<dyn Contender>)> = vec![
        ("World".into(), Box::new(Ours(world, bodies))),
        ("BroadPhase".into(), Box::new(BroadPhase::new())),
    ];
    let area = boxes.iter().fold(Aabb::EMPTY, |area, aabb| area.union(aabb));
    let (sizes, cells): (&[f32], _) =
        if kind == Kind::Mixed { (&[2.0, 10.0], [2.0, 3.0, 4.0]) } else { (&[1.0], [1.0, 1.5, 2.0]) };
    for cell in cells {
        all.push((format!("cells of {cell}"), Box::new(Grid::new(area, sizes, cell, 0.0))));
    }
    for period in [4.0, 8.0, 16.0, 32.0].into_iter().filter(|period| period * speed <= 8.0) {
        // The fastest body leaves this margin once in each period.
        let margin = (period - 0.5) * 0.1 * speed;
        let grid = Grid::new(area, sizes, cells[1], 2.0 * margin);
        all.push((format!("fat boxes, {period} ticks"), Box::new(Skinned::new(grid, margin, BODIES))));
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
    let all = contenders(kind, speed, &start.moving).into_iter();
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
