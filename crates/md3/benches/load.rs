//! Parsing speed, memory and start-up time on OpenArena: `OPENARENA_BASEOA=DIR cargo bench -p md3`.

use std::{
    alloc::System,
    collections::HashSet,
    hint::black_box,
    time::{Duration, Instant},
};

use md3::{Animation, Asset, Figure, GameFiles, Materials, Model, Track};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const ROUNDS: usize = 30;

fn main() -> Outcome {
    let folder =
        std::env::var("OPENARENA_BASEOA").map_err(|_| "set OPENARENA_BASEOA to OpenArena's baseoa folder")?;
    let files = GameFiles::open(&folder)?;
    let names = files.names().filter(|name| name.ends_with(".md3"));
    let models: Vec<_> = names.map(|name| Ok((name, files.read(name)?))).collect::<Outcome<_>>()?;
    parsing(&models);
    memory(&models)?;
    start_up(&folder)?;
    playback(&files)
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

fn timed_on_each<T>(models: &[(&str, Vec<u8>)], work: impl Fn(&[u8]) -> T) -> Duration {
    timed(|| {
        for (_, bytes) in models {
            black_box(work(bytes));
        }
    })
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// Each result is dropped at once, so the copy reuses warm memory: the hardest case to keep up with.
fn parsing(models: &[(&str, Vec<u8>)]) {
    let mut copy = Duration::MAX;
    let mut parse = Duration::MAX;
    for _ in 0..ROUNDS {
        copy = copy.min(timed_on_each(models, <[u8]>::to_vec));
        parse = parse.min(timed_on_each(models, Model::parse));
    }
    let megabytes = models.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() as f64 / 1e6;
    println!(
        "parse:    {:.2} x a plain copy (goal: 3); {} models, {megabytes:.1} MB, {:.1} ms against {:.1} ms",
        parse.div_duration_f64(copy),
        models.len(),
        milliseconds(parse),
        milliseconds(copy),
    );
}

fn memory(models: &[(&str, Vec<u8>)]) -> Outcome {
    let mut held_in_all = 0;
    let mut size_in_all = 0;
    let mut worst = (0.0, "");
    for (name, bytes) in models {
        let region = Region::new(ALLOCATOR);
        let model = Model::parse(bytes)?;
        let change = region.change();
        let held = size_of_val(&model) + change.bytes_allocated - change.bytes_deallocated;
        held_in_all += held;
        size_in_all += bytes.len();
        let ratio = held as f64 / bytes.len() as f64;
        if ratio > worst.0 {
            worst = (ratio, name);
        }
    }
    let overall = held_in_all as f64 / size_in_all as f64;
    println!(
        "memory:   {overall:.2} x the files' size (goal: 1.2); at worst {:.2} x, for {}",
        worst.0, worst.1
    );
    Ok(())
}

fn start_up(folder: &str) -> Outcome {
    let load = || -> Outcome {
        let asset = Asset::open(&GameFiles::open(folder)?, "sarge")?;
        let figure = Figure::of_asset(&Materials::new(asset.files()), &asset);
        let in_full_detail = (0..figure.pieces().len()).flat_map(|piece| figure.materials(piece, 0));
        let images: HashSet<_> = in_full_detail.flat_map(|material| material.images()).collect();
        for image in images {
            image.load()?;
        }
        Ok(())
    };
    load()?;
    let best = (0..ROUNDS).map(|_| timed(load)).min().unwrap_or_default();
    println!(
        "start-up: {:.1} ms (goal: 250) to open the folder and load sarge with his textures",
        milliseconds(best)
    );
    Ok(())
}

fn playback(files: &GameFiles) -> Outcome {
    let player = md3::Player::load(files, "sarge")?;
    let config = player.config();
    let mut random = fastrand::Rng::with_seed(1);
    let mut tracks = vec![Track::new(config, Animation::LegsRun); 200_000];
    for track in &mut tracks {
        track.advance(config, random.f32());
    }
    let mut tick = || {
        for track in black_box(&mut tracks) {
            track.advance(config, 1.0 / 60.0);
        }
    };
    let best = (0..ROUNDS).map(|_| timed(&mut tick)).min().unwrap_or_default();
    println!("playback: {:.2} ms to advance 200,000 running tracks by one tick", milliseconds(best));
    Ok(())
}
