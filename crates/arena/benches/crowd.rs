//! Times whole ticks of the default arena full of bots, beside broccoli's broad phase alone.
//!
//! `cargo bench -p arena --bench crowd`. With `-- --openarena` the bots are OpenArena's players, read
//! from the folder in `OPENARENA_BASEOA`. The contenders take turns on blocks of ticks and each is
//! scored by its best block, so that other load on the machine counts against none of them. The mean
//! of all blocks is printed too: it includes the sorting of actors by place, once in 64 ticks.

#[path = "../tests/models/mod.rs"]
mod models;

use std::alloc::System;
use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use arena::{Input, Scene, Sim};
use broccoli::axgeom::Rect;
use md3::glam::Vec2;
use models::{Models, bundled_scene};
use rayon::{ThreadPool, ThreadPoolBuilder};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);

const CROWD: u32 = 100_000;
/// Long enough for bots to be firing, dying and respawning at their steady rate.
const WARM_UP_TICKS: u32 = 1000;
const BLOCK_TICKS: u32 = 8;
const BLOCKS: usize = 24;

/// Unit boxes drifting in a square at a density of 0.75, with broccoli in its best set-up: the tree
/// is rebuilt each tick from an array left in the last tick's order.
struct Baseline {
    side: f32,
    /// Each box, with the index of its centre and velocity.
    bodies: Vec<(Rect<f32>, u32)>,
    motions: Vec<(Vec2, Vec2)>,
}

impl Baseline {
    fn new(count: u32) -> Self {
        let mut state = 1u64;
        let mut uniform = || {
            state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let x = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            ((x ^ (x >> 31)) >> 40) as f32 / (1 << 24) as f32
        };
        let side = (count as f32 / 0.75).sqrt();
        let mut pair = || Vec2::new(uniform(), uniform());
        let motions = (0..count).map(|_| (pair() * side, pair() * 0.2 - 0.1)).collect();
        Self { side, bodies: (0..count).map(|i| (broccoli::rect(0.0, 0.0, 0.0, 0.0), i)).collect(), motions }
    }

    /// Moves the boxes, then times the broad phase and counts its pairs.
    fn tick(&mut self) -> (Duration, usize) {
        for (centre, velocity) in &mut self.motions {
            *centre += *velocity;
            *velocity = Vec2::select(centre.cmplt(Vec2::ZERO), velocity.abs(), *velocity);
            *velocity = Vec2::select(centre.cmpgt(Vec2::splat(self.side)), -velocity.abs(), *velocity);
        }
        let start = Instant::now();
        for (rect, index) in &mut self.bodies {
            let Vec2 { x, y } = self.motions[*index as usize].0;
            *rect = broccoli::rect(x - 0.5, x + 0.5, y - 0.5, y + 0.5);
        }
        let mut pairs = 0;
        broccoli::Tree::new(&mut self.bodies).find_colliding_pairs(|_, _| pairs += 1);
        (start.elapsed(), black_box(pairs))
    }
}

/// The mean tick of the best block so far, in milliseconds: whole, and by stage.
#[derive(Clone, Copy)]
struct Best {
    total: f64,
    stages: [(&'static str, f64); 4],
    /// Of every block.
    mean: f64,
}

impl Best {
    const NONE: Self = Self { total: f64::INFINITY, stages: [("", 0.0); 4], mean: 0.0 };

    fn try_block(&mut self, sim: &mut Sim, pool: &ThreadPool) {
        let mut block = Self::NONE;
        pool.install(|| {
            let start = Instant::now();
            for _ in 0..BLOCK_TICKS {
                sim.tick(Input::NONE);
                for (sum, (name, time)) in block.stages.iter_mut().zip(sim.timings().stages()) {
                    *sum = (name, sum.1 + per_tick(time));
                }
            }
            block.total = per_tick(start.elapsed());
        });
        self.mean += block.total / BLOCKS as f64;
        if block.total < self.total {
            *self = Self { mean: self.mean, ..block };
        }
    }

    fn print(&self, name: &str) {
        let stages = self.stages.map(|(stage, time)| format!("{stage} {time:.2}"));
        println!("{name:<32} {:>7.2} ms, mean {:>6.2}   ({})", self.total, self.mean, stages.join(", "));
    }
}

fn per_tick(block: Duration) -> f64 {
    block.as_secs_f64() * 1e3 / f64::from(BLOCK_TICKS)
}

fn warmed_up(bots: u32, models: &mut Models) -> Sim {
    let mut scene = bundled_scene("arena");
    scene.bots = bots;
    let mut sim = Sim::new(&scene, models).unwrap();
    sim.set_clock(|| STARTED.elapsed());
    (0..WARM_UP_TICKS).for_each(|_| sim.tick(Input::NONE));
    sim
}

/// What one of some wanderers costs in a pen that holds sixteen, in microseconds a tick: the best of several blocks.
fn cost_of_a_crush(models: &mut Models, pool: &ThreadPool, actors: u32) -> f64 {
    let mut text = String::from("version = 1\n");
    for [x0, y0, x1, y1] in [[-50, -50, -40, 50], [40, -50, 50, 50], [-50, -50, 50, -40], [-50, 40, 50, 50]] {
        text += &format!("[[obstacle]]\nbox = {{ min = [{x0}, {y0}], max = [{x1}, {y1}] }}\n");
    }
    for i in 0..actors as i32 {
        text += &format!(
            "[[actor]]\ncontrol = 'wander'\nposition = [{}, {}]\n",
            i % 5 * 15 - 30,
            i / 5 % 4 * 20 - 30
        );
    }
    let mut sim = Sim::new(&Scene::parse(&text, "pen").unwrap(), models).unwrap();
    let mut best = Best::NONE;
    // They hold their fire for longer than this, so they all stay in.
    (0..BLOCKS).for_each(|_| best.try_block(&mut sim, pool));
    best.total * 1e3 / f64::from(actors)
}

fn main() {
    let openarena = std::env::args().any(|argument| argument == "--openarena");
    let mut models = if openarena { Models::openarena() } else { Models::bundled() };
    let [one, two] = [1, 2].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap());

    eprintln!("warming up for {WARM_UP_TICKS} ticks with {} models", models.bots.len());
    let mut small = warmed_up(CROWD / 10, &mut models);
    let region = Region::new(ALLOCATOR);
    let mut large = warmed_up(CROWD, &mut models);
    let held = region.change().bytes_allocated - region.change().bytes_deallocated;
    let mut baseline = Baseline::new(CROWD);
    assert_eq!(baseline.tick().1, 149_132, "the baseline is not the uniform scene");

    let (mut broccoli, mut bests, mut allocated) = (Vec::new(), [Best::NONE; 3], 0);
    for _ in 0..BLOCKS {
        broccoli.push(per_tick((0..BLOCK_TICKS).map(|_| baseline.tick().0).sum()));
        bests[0].try_block(&mut small, &one);
        let region = Region::new(ALLOCATOR);
        bests[1].try_block(&mut large, &one);
        bests[2].try_block(&mut large, &two);
        allocated += region.change().bytes_allocated;
    }

    let mean = broccoli.iter().sum::<f64>() / BLOCKS as f64;
    let broccoli = broccoli.into_iter().fold(f64::INFINITY, f64::min);
    println!("{:<32} {broccoli:>7.2} ms, mean {mean:>6.2}", "broccoli, 100,000 boxes");
    let names = ["10,000 bots, one thread", "100,000 bots, one thread", "100,000 bots, two threads"];
    bests.iter().zip(names).for_each(|(best, name)| best.print(name));
    let [small, large, threaded] = bests.map(|best| best.total);
    println!();
    println!("a tick over broccoli:        {:>6.2}   (goal: at most 1.5)", large / broccoli);
    println!("one thread over two:         {:>6.2}   (goal: at least 1.5)", large / threaded);
    println!("100,000 over 10,000:         {:>6.2}   (goal: at most 13)", large / small);
    let crushed = [17, 20, 40, 100].map(|actors| cost_of_a_crush(&mut models, &one, actors));
    let crushed = crushed.into_iter().fold(0.0, f64::max) / (small * 1e3 / f64::from(CROWD / 10));
    println!("a crushed actor over a free: {crushed:>6.1}   (goal: at most 100)");
    println!("bytes an actor:              {:>6}   (goal: at most 1024)", held / CROWD as usize);
    println!("bytes allocated a tick:      {:>6}", allocated / (2 * BLOCKS * BLOCK_TICKS as usize));
}
