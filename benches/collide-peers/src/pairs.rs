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

struct Ours {
    world: World,
    bodies: Vec<BodyId>,
}

impl Contender for Ours {
    fn tick(&mut self, boxes: &[Aabb]) {
        for (body, aabb) in self.bodies.iter().zip(boxes) {
            self.world.set_shape(*body, aabb);
        }
        black_box(self.world.pairs(1, 1));
    }

    fn listed(&mut self, _: &[Aabb]) -> Vec<[u32; 2]> {
        self.world.pairs(1, 1).iter().map(|pair| pair.map(|body| body.index() as u32)).collect()
    }
}

fn contenders(kind: Kind, speed: f32, scene: &Scene) -> Vec<(String, Box<dyn Contender>)> {
    let mut world = World::new();
    let bodies = scene.moving.iter().map(|aabb| world.insert(aabb, 1)).collect();
    let mut all: Vec<(String, Box<dyn Contender>)> = vec![
        ("World".into(), Box::new(Ours { world, bodies })),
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
        for kind in [Kind::Uniform, Kind::Clustered, Kind::Mixed] {
            race(kind, speed);
        }
    }
}

/// A contender, its own copy of the scene, and its time so far.
struct Runner {
    name: String,
    contender: Box<dyn Contender>,
    scene: Scene,
    milliseconds: f64,
}

impl Runner {
    /// Runs a block of ticks, and returns the seconds that they took.
    fn run_block(&mut self) -> f64 {
        cpu_time(|| {
            for _ in 0..BLOCK {
                self.scene.advance();
                self.contender.tick(&self.scene.moving);
            }
        })
    }

    fn sorted_pairs(&mut self) -> Vec<[u32; 2]> {
        let mut pairs = self.contender.listed(&self.scene.moving);
        for pair in &mut pairs {
            pair.sort_unstable();
        }
        pairs.sort_unstable();
        pairs
    }
}

/// The number of pairs, which must be the very same ones for every runner.
fn agreed_pairs(runners: &mut [Runner]) -> usize {
    let expected = runners[0].sorted_pairs();
    for runner in &mut runners[1..] {
        assert!(runner.sorted_pairs() == expected, "{} differs from World", runner.name);
    }
    expected.len()
}

fn race(kind: Kind, speed: f32) {
    let scene = Scene::new(kind, BODIES).with_speed(speed);
    let mut runners = Vec::new();
    for (name, contender) in contenders(kind, speed, &scene) {
        let mut runner = Runner { name, contender, scene: scene.clone(), milliseconds: 0.0 };
        // The first block warms up.
        runner.run_block();
        runners.push(runner);
    }
    agreed_pairs(&mut runners);
    for _ in 0..ROUNDS {
        for runner in &mut runners {
            runner.milliseconds += runner.run_block() * 1e3 / (BLOCK * ROUNDS) as f64;
        }
    }
    let count = agreed_pairs(&mut runners);

    let [world, broad_phase, grids @ ..] = &runners[..] else { unreachable!("ours come first") };
    let grid = grids.iter().min_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds)).unwrap();
    println!(
        "| {}{} | {count} | {:.2} | {:.2} | {:.2} | {} | {:.2}× |",
        if speed < 1.0 { "slow " } else { "" },
        kind.name(),
        world.milliseconds,
        broad_phase.milliseconds,
        grid.milliseconds,
        grid.name,
        grid.milliseconds / world.milliseconds
    );
}
