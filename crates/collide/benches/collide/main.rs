//! `cargo bench -p collide [-- WORD...]`: collide beside broccoli, parry2d and grids tuned by hand, in one process, on
//! one thread.
//!
//! Words choose what runs: scenes by name or as `main` or `awkward`, sizes such as `100k` or `1m`, `queries`
//! for the pair queries and rays, and `alone` to leave the peers out, as for a profile.

mod contenders;
mod grids;
mod queries;
mod rays;
mod scenes;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use contenders::{Contender, SetUp};
use grids::{TunedGrid, Tuning};
use scenes::{Kind, Scene};

/// parry's tree decays as bodies drift, and other work disturbs the machine. So contenders take turns on
/// blocks of this many ticks, and each is scored by its best block.
const BLOCK: usize = 8;

/// A row gets as many rounds of blocks as start within this time, and at least two.
const ROW_TIME: Duration = Duration::from_secs(3);

const SIZES: [usize; 4] = [1_000, 10_000, 100_000, 1_000_000];

/// The size at which the goals hold, and the only one at which awkward scenes run unless sizes are given.
const GOAL_SIZE: usize = 100_000;

/// What the command line asks for.
#[derive(Default)]
struct Choice {
    scenes: Vec<Kind>,
    sizes: Vec<usize>,
    queries: bool,
    alone: bool,
}

fn main() -> ExitCode {
    let choice = match choose(std::env::args().skip(1)) {
        Ok(choice) => choice,
        Err(word) => {
            let scenes = Kind::ALL.map(Kind::name).join(", ");
            eprintln!(
                "unknown word `{word}`: try a size such as 100k, main, awkward, queries, alone, {scenes}"
            );
            return ExitCode::from(2);
        }
    };
    if !choice.scenes.is_empty() {
        println!("Broad phase, milliseconds a tick. Growth is collide's time over that at the size above.");
        println!(
            "A peer marked – was left out: by choice, or as ten times slower than the other on a small trial.\n"
        );
        println!(
            "| Scene      |  Bodies |   Pairs |  collide | broccoli |  parry2d |  Ratio | Goal | Tuned grid | Its ratio | Growth |"
        );
        println!(
            "|------------|--------:|--------:|---------:|---------:|---------:|-------:|-----:|-----------:|----------:|-------:|"
        );
    }
    for &kind in &choice.scenes {
        let usual: &[usize] = if kind.is_awkward() { &[GOAL_SIZE] } else { &SIZES };
        let mut previous = None;
        for &size in if choice.sizes.is_empty() { usual } else { &choice.sizes } {
            previous = Some(race(kind, size, choice.alone, previous));
        }
    }
    if choice.queries {
        queries::run();
        rays::run();
    }
    ExitCode::SUCCESS
}

fn choose(words: impl Iterator<Item = String>) -> Result<Choice, String> {
    let mut choice = Choice::default();
    for word in words {
        match word.as_str() {
            "--bench" => {}
            "queries" => choice.queries = true,
            "alone" => choice.alone = true,
            "main" => choice.scenes.extend(Kind::ALL.into_iter().filter(|kind| !kind.is_awkward())),
            "awkward" => choice.scenes.extend(Kind::ALL.into_iter().filter(|kind| kind.is_awkward())),
            name => match Kind::ALL.into_iter().find(|kind| kind.name() == name) {
                Some(kind) => choice.scenes.push(kind),
                None => {
                    let digits = name.to_lowercase().replace('k', "000").replace('m', "000000");
                    choice.sizes.push(digits.parse().ok().filter(|size| *size > 0).ok_or(word)?);
                }
            },
        }
    }
    if choice.scenes.is_empty() && !choice.queries {
        choice.scenes = Kind::ALL.into();
        choice.queries = choice.sizes.is_empty();
    }
    Ok(choice)
}

/// A contender, its own copy of the scene, and the time of its best block.
struct Runner {
    contender: Box<dyn Contender>,
    scene: Scene,
    best: Duration,
}

/// Prints one row, and returns collide's milliseconds a tick.
fn race(kind: Kind, size: usize, alone: bool, previous: Option<f64>) -> f64 {
    let scene = Scene::new(kind, size);
    let peers = if alone { Vec::new() } else { peers_that_keep_up(kind, size) };
    let mut runners: Vec<Runner> = [contenders::COLLIDE]
        .into_iter()
        .chain(peers)
        .map(|set_up| Runner::new(set_up(&scene), &scene))
        .collect();
    // A grid of equal cells has no tuning that suits an awkward scene.
    for tuning in Tuning::all(1.0).filter(|_| !alone && !kind.is_awkward()) {
        runners.push(Runner::new(Box::new(TunedGrid::new(kind, &scene, 1.0, tuning)), &scene));
    }

    for runner in &mut runners {
        runner.tick();
    }
    let pairs = agreed_pairs(&runners);
    let row_start = Instant::now();
    let mut rounds = 0;
    while rounds < 2 || row_start.elapsed() < ROW_TIME {
        rounds += 1;
        for runner in &mut runners {
            let start = Instant::now();
            for _ in 0..BLOCK {
                runner.tick();
            }
            runner.best = runner.best.min(start.elapsed());
        }
    }
    agreed_pairs(&runners);

    let milliseconds = |runner: &Runner| runner.best.as_secs_f64() * 1e3 / BLOCK as f64;
    let best_of = |name| {
        let set_ups = runners.iter().filter(|runner| runner.contender.name() == name);
        set_ups.map(milliseconds).reduce(f64::min)
    };
    let ours = milliseconds(&runners[0]);
    let broccoli = best_of("broccoli");
    let parry = best_of("parry2d");
    let time = |time: Option<f64>| time.map_or("–".into(), |time| format!("{time:.3}"));
    let factor = |factor: Option<f64>| factor.map_or(String::new(), |factor| format!("{factor:.1}×"));
    println!(
        "| {:10} | {size:7} | {pairs:7} | {ours:8.3} | {:>8} | {:>8} | {:>6} | {:>4} | {:>10} | {:>9} | {:>6} |",
        kind.name(),
        time(broccoli),
        time(parry),
        factor(broccoli.into_iter().chain(parry).reduce(f64::min).map(|peer| peer / ours)),
        factor((size == GOAL_SIZE).then(|| kind.goal())),
        time(best_of("grid")),
        factor(best_of("grid").map(|grid| grid / ours)),
        factor(previous.map(|previous| ours / previous)),
    );
    ours
}

/// A peer can take quadratic time on an awkward scene, which is minutes a tick. So they first race on smaller
/// copies of it, and one that is ten times slower than the best there, and slow outright, is left out.
fn peers_that_keep_up(kind: Kind, size: usize) -> Vec<SetUp> {
    let mut peers = contenders::peers(kind == Kind::Static);
    for trial_size in [2_000, 8_000, 32_000].into_iter().filter(|trial| kind.is_awkward() && *trial < size) {
        let scene = Scene::new(kind, trial_size);
        let time = |set_up: &SetUp| {
            let start = Instant::now();
            Runner::new(set_up(&scene), &scene).tick();
            start.elapsed()
        };
        let times: Vec<Duration> = peers.iter().map(|peer| time(peer).min(time(peer))).collect();
        let limit = (*times.iter().min().expect("the best peer stays") * 10).max(Duration::from_millis(50));
        peers =
            peers.into_iter().zip(times).filter(|(_, time)| *time <= limit).map(|(peer, _)| peer).collect();
    }
    peers
}

impl Runner {
    fn new(contender: Box<dyn Contender>, scene: &Scene) -> Self {
        Self { contender, scene: scene.clone(), best: Duration::MAX }
    }

    fn tick(&mut self) {
        self.scene.advance();
        self.contender.find_pairs(&self.scene);
    }
}

/// The number of pairs, which must be the very same ones for every runner.
fn agreed_pairs(runners: &[Runner]) -> usize {
    let sorted = |runner: &Runner| {
        let mut pairs = runner.contender.pairs(&runner.scene);
        for pair in &mut pairs {
            pair.sort_unstable();
        }
        pairs.sort_unstable();
        pairs
    };
    let ours = sorted(&runners[0]);
    for peer in &runners[1..] {
        let name = peer.contender.name();
        let theirs = sorted(peer);
        assert!(ours == theirs, "collide's {} pairs differ from {name}'s {}", ours.len(), theirs.len());
    }
    ours.len()
}
