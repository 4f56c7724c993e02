//! How drawing grows with the crowd and the view, and start-up with the assets, as ratios in one run of the real program.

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
        for (best, contender) in best.iter_mut().zip(&contenders) {
            *best = best.min(measure(contender));
        }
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
    let [small, large] = counts;
    let ratio = many / few;
    println!(
        "{camera} camera: {small} bots {few:.1} ms, {large} bots {many:.1} ms: {ratio:.2}x (goal: at most {goal}x)"
    );
}

/// The views take turns within one run of the program.
fn compare_views(folder: &Path) {
    const GOAL: f64 = 1.5;
    let table =
        String::from_utf8(run(folder, &["bench", "--sweep", "--bots", "100000", "--frames", "21"])).unwrap();
    let over_follow = |row: &str| row.strip_suffix("x |")?.rsplit(' ').next()?.parse().ok();
    let dearest = table.lines().filter_map(over_follow).reduce(f64::max).expect("the table has rows");
    println!("\n{table}\ndearest view: {dearest:.2}x the follow camera's (goal: at most {GOAL}x)");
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
    compare_views(folder.path());
    cost_of_starting(folder.path(), &baseoa);
}
