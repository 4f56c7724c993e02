//! How drawing grows with the crowd, and start-up with the assets, as ratios in one run of the real program.

use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const ROUNDS: usize = 3;

fn run(folder: &Path, arguments: &[&str]) -> Vec<u8> {
    let mut program = Command::new(env!("CARGO_BIN_EXE_md3-arena"));
    let output =
        program.args(arguments).current_dir(folder).stderr(Stdio::piped()).output().expect("md3-arena runs");
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// The contenders take turns, and each is scored by its best round.
fn best_of<T, const N: usize>(contenders: [T; N], measure: impl Fn(&T) -> f64) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..ROUNDS {
        best.iter_mut().zip(&contenders).for_each(|(best, contender)| *best = best.min(measure(contender)));
    }
    best
}

fn compare_crowds(folder: &Path, camera: &str, counts: [u32; 2], goal: f64) {
    std::fs::write(
        folder.join("crowd.toml"),
        format!("version = 1\ncamera = \"{camera}\"\n[[actor]]\ncontrol = \"player\"\n"),
    )
    .unwrap();
    let [few, many] = best_of(counts, |bots| {
        let report =
            run(folder, &["bench", "crowd.toml", "--frames", "40", "--json", "--bots", &bots.to_string()]);
        let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
        report["prepare_ms"].as_f64().unwrap() + report["frame_ms"].as_f64().unwrap()
    });
    let ([small, large], ratio) = (counts, many / few);
    println!(
        "{camera} camera: {small} bots {few:.1} ms, {large} bots {many:.1} ms: {ratio:.2}x (goal: at most {goal}x)"
    );
}

/// Processor time of the child processes that have ended, on all their threads. Linux only.
fn children_cpu_ms() -> Option<f64> {
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    let hundredths =
        stat.rsplit(") ").next()?.split(' ').skip(13).take(2).map(|field| field.parse::<f64>().ok());
    Some(hundredths.sum::<Option<f64>>()? * 10.0)
}

/// Sixteen armed players close up, less the same view with none.
fn cost_of_a_player(folder: &Path, baseoa: &str) {
    const FRAMES: u32 = 200;
    let empty = "version = 1\nsize = [512, 512]\nsolid = false\nbounds = \"off\"\n\
        camera = { eye = [0, -222.4, 139.2], target = [0, -19.2, 24], fov = 51.6 }\n";
    let mut full = empty.to_owned();
    for i in 0..16 {
        let (x, y, facing) = (i % 4 * 48 - 72, i / 4 * 48 - 72, i * 57 % 360);
        let outfit = "model = \"major/red\"\nweapon = \"models/weapons2/machinegun/machinegun.md3\"";
        writeln!(full, "[[actor]]\n{outfit}\nposition = [{x}, {y}]\nfacing = {facing}").unwrap();
    }
    if children_cpu_ms().is_none() {
        return println!("a player: not measured, since this system has no /proc");
    }
    let [none_once, none, sixteen_once, sixteen] =
        best_of([(empty, 1), (empty, FRAMES + 1), (&full, 1), (&full, FRAMES + 1)], |(scene, frames)| {
            std::fs::write(folder.join("players.toml"), scene).unwrap();
            let before = children_cpu_ms();
            run(folder, &["bench", "players.toml", "--assets", baseoa, "--frames", &frames.to_string()]);
            children_cpu_ms().zip(before).map_or(f64::NAN, |(after, before)| after - before)
        });
    let [none, sixteen] = [none - none_once, sixteen - sixteen_once].map(|total| total / f64::from(FRAMES));
    println!(
        "a player: {:.2} ms of processor time ({sixteen:.1} ms a frame with 16, {none:.1} with none)",
        (sixteen - none) / 16.0
    );
}

fn cost_of_starting(folder: &Path, baseoa: &str) {
    let start = ["simulate", "--ticks", "0", "--screenshot", "start.tga"];
    let [bundled, sarge] = best_of([&[][..], &["--assets", baseoa, "--player", "sarge"]], |flags| {
        let started = Instant::now();
        run(folder, &[&start[..], flags].concat());
        started.elapsed().as_secs_f64() * 1000.0
    });
    println!(
        "first picture: {bundled:.0} ms bundled, {sarge:.0} ms with OpenArena: {:.0} ms more (goal: at most 250)",
        sarge - bundled
    );
}

fn main() {
    let baseoa =
        std::env::var("OPENARENA_BASEOA").expect("OPENARENA_BASEOA should name OpenArena's baseoa folder");
    let folder = tempfile::tempdir().unwrap();
    compare_crowds(folder.path(), "follow", [1_000, 100_000], 2.0);
    compare_crowds(folder.path(), "top", [100, 10_000], 4.0);
    cost_of_a_player(folder.path(), &baseoa);
    cost_of_starting(folder.path(), &baseoa);
}
