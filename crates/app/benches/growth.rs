//! Runs the real program on each kind of input at a usual size and at ten times it, and prints how its time
//! and memory grow. Words choose kinds: `cargo bench -p app --bench growth -- pk3`.

// The tests' helpers, of which this needs a few.
#[allow(dead_code)]
#[path = "../tests/program/support.rs"]
mod support;

use std::process::{Command, Stdio};

use glam::Vec3;
use md3::{ModelBuilder, Vertex};
use support::{Folder, player_files, squares};
use wait4::Wait4;

const ROUNDS: usize = 3;
/// The variable that tells a copy of this benchmark which arguments to measure.
const TO_MEASURE: &str = "GROWTH_ARGUMENTS";
/// Ten times, with a logarithm and some noise.
const MOST_GROWTH: f64 = 15.0;
/// Less than these over the smallest input is noise, and counts as this much.
const LEAST_MILLISECONDS: f64 = 10.0;
const LEAST_MEBIBYTES: f64 = 2.0;

/// Its name, its usual size, and what writes an input of some size and returns the arguments that use it.
type Kind = (&'static str, u32, fn(&Folder, u32) -> &'static str);

const KINDS: &[Kind] = &[
    ("bots", 10_000, |folder, n| {
        scene(folder, &format!("bots = {n}"), 0, |_| String::new());
        "simulate scene.toml --ticks 20"
    }),
    ("listed actors, recorded", 25_000, |folder, n| {
        scene(folder, "", n, |i| format!("[[actor]]\nposition = {:?}", on_grid(i, n, 60.0)));
        "simulate scene.toml --ticks 1 --record tape.toml"
    }),
    ("tiny models in one area", 3_000, |folder, n| {
        folder.write("tiny.md3", sheet(1, 1, 0.04));
        let place = |i| on_grid(i, n, 100.0 / (n as f32).sqrt());
        scene(folder, "solid = false", n, |i| {
            format!("[[actor]]\nmodel = 'tiny.md3'\nposition = {:?}", place(i))
        });
        "simulate scene.toml --ticks 10"
    }),
    ("actors on one spot", 1_000, |folder, n| {
        scene(folder, "", n, |_| "[[actor]]\ncontrol = 'wander'".into());
        "simulate scene.toml --ticks 10"
    }),
    ("actors crushed in pens", 400, |folder, n| {
        scene(folder, "", n, |i| {
            let [x, y] = on_grid(i / 20, n / 20, 200.0);
            let actor = format!(
                "[[actor]]\ncontrol = 'wander'\nposition = [{}, {}]\n",
                x + (i % 5) as f32,
                y + (i % 4) as f32
            );
            let walls = [
                [-50.0, -50.0, -40.0, 50.0],
                [40.0, -50.0, 50.0, 50.0],
                [-50.0, -50.0, 50.0, -40.0],
                [-50.0, 40.0, 50.0, 50.0],
            ];
            let wall = |[a, b, c, d]: [f32; 4]| {
                format!("[[obstacle]]\nbox = {{ min = {:?}, max = {:?} }}", [x + a, y + b], [x + c, y + d])
            };
            actor + &walls.get(i as usize % 20).copied().map(wall).unwrap_or_default()
        });
        "simulate scene.toml --ticks 20"
    }),
    ("add_bots rows", 5_000, |folder, n| {
        scene(folder, "", n, |_| "[[event]]\ntick = 0\nadd_bots = 1".into());
        "simulate scene.toml --ticks 1"
    }),
    ("input rows", 20_000, |folder, n| {
        scene(folder, "", n, |i| format!("[[input]]\ntick = {i}\nhold = ['up']"));
        "simulate scene.toml --ticks 1"
    }),
    ("obstacles, drawn", 10_000, |folder, n| {
        let pillar =
            |i| format!("[[obstacle]]\ncircle = {{ center = {:?}, radius = 20 }}", on_grid(i, n, 80.0));
        scene(folder, "camera = 'top'", n, pillar);
        "simulate scene.toml --ticks 1 --screenshot out.tga"
    }),
    ("players, drawn as bots", 10, |folder, n| {
        (0..n)
            .for_each(|i| folder.write_pk3(&format!("game/{i}.pk3"), player_files("wisp", &format!("p{i}"))));
        scene(folder, &format!("bots = {}", 2 * n), 0, |_| String::new());
        "simulate scene.toml --assets game --ticks 1 --screenshot out.tga"
    }),
    ("pk3s, checked", 300, |folder, n| {
        (0..n).for_each(|i| {
            folder.write_pk3(&format!("game/{i}.pk3"), [(format!("models/{i}.md3"), sheet(1, 1, 9.0))])
        });
        "check game"
    }),
    ("models and scripts, checked", 1_000, |folder, n| {
        for i in 0..n {
            folder.write(&format!("game/models/{i}.md3"), squares(&[(&format!("m{i}"), 0.0)]).to_bytes());
            folder.write(
                &format!("game/scripts/{i}.shader"),
                format!("m{i}\n{{\n{{\nmap $whiteimage\n}}\n}}\n"),
            );
        }
        "check game"
    }),
    ("frames, exported", 10_000, |folder, n| {
        folder.write("m.md3", sheet(1, n, 9.0));
        "export m.md3 --out m.glb"
    }),
    ("triangles, simplified", 10_000, |folder, n| {
        folder.write("m.md3", sheet((n / 2).max(1).isqrt(), 2, 40.0));
        scene(folder, "camera = { eye = [0, -900, 900], target = [0, 0, 0] }", 1, |_| {
            "[[actor]]\nmodel = 'm.md3'".into()
        });
        "simulate scene.toml --ticks 1 --screenshot out.tga"
    }),
    ("missing images, drawn", 2_000, |folder, n| {
        write_surfaces(folder, n);
        "render m.md3 --size 16x16 --out out.tga"
    }),
    ("large images, drawn", 4, |folder, n| {
        // A run-length TGA of 2048 x 2048 in one grey.
        let header = [0, 0, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 8, 8, 0];
        (0..n).for_each(|i| {
            folder.write(&format!("i{i}.tga"), [&header[..], &[255, 90].repeat(1 << 15)].concat())
        });
        write_surfaces(folder, n);
        "render m.md3 --size 16x16 --out out.tga"
    }),
];

/// `head`, then so many rows.
fn scene(folder: &Folder, head: &str, count: u32, row: impl Fn(u32) -> String) {
    let rows: Vec<_> = (0..count).map(row).collect();
    folder.write("scene.toml", format!("version = 1\n{head}\n{}\n", rows.join("\n")));
}

/// The `index`th of `count` places on a square grid about the origin.
fn on_grid(index: u32, count: u32, spacing: f32) -> [f32; 2] {
    let side = count.isqrt() + 1;
    [index % side, index / side].map(|step| (step as f32 - side as f32 / 2.0) * spacing)
}

/// An MD3 of a rippling sheet of `cells` squares a side.
fn sheet(cells: u32, frames: u32, width: f32) -> Vec<u8> {
    let points =
        || (0..=cells).flat_map(|y| (0..=cells).map(move |x| [x, y].map(|n| n as f32 / cells as f32)));
    let vertex = |frame: u32, [u, v]: [f32; 2]| {
        Vertex::new(Vec3::new(u, v, (u * 9.0 + v * v * 7.0 + frame as f32).sin() * 0.2) * width, Vec3::Z)
    };
    let vertices = (0..frames).flat_map(|frame| points().map(move |point| vertex(frame, point))).collect();
    let corners = (0..cells * cells).map(|cell| cell + cell / cells);
    let triangles =
        corners.flat_map(|v| [[v, v + cells + 1, v + 1], [v + 1, v + cells + 1, v + cells + 2]]).collect();
    ModelBuilder::new("sheet", frames as usize)
        .surface("sheet", "", triangles, points().collect(), vertices)
        .build()
        .unwrap()
        .to_bytes()
}

/// `m.md3`, whose surfaces each name another image.
fn write_surfaces(folder: &Folder, count: u32) {
    let names: Vec<_> = (0..count).map(|i| format!("i{i}.tga")).collect();
    folder.write(
        "m.md3",
        squares(&names.iter().map(|name| (name.as_str(), 0.0)).collect::<Vec<_>>()).to_bytes(),
    );
}

/// Milliseconds of processor time, and the most MiB resident.
///
/// A child's peak memory starts from its parent's, and this process has grown by writing the inputs. So a fresh copy
/// of it runs the program.
fn measure(folder: &Folder, arguments: &str) -> [f64; 2] {
    let mut fresh = Command::new(std::env::current_exe().unwrap());
    let output = fresh.env(TO_MEASURE, arguments).current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", folder.exits(1, arguments).1);
    serde_json::from_slice(&output.stdout).unwrap()
}

fn run_and_report(arguments: &str) {
    let mut program = Command::new(env!("CARGO_BIN_EXE_md3-arena"));
    let used = program
        .args(arguments.split(' '))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
        .wait4()
        .unwrap();
    assert!(used.status.success());
    println!(
        "{:?}",
        [
            (used.rusage.utime + used.rusage.stime).as_secs_f64() * 1e3,
            used.rusage.maxrss as f64 / f64::from(1 << 20)
        ]
    );
}

fn main() {
    if let Ok(arguments) = std::env::var(TO_MEASURE) {
        return run_and_report(&arguments);
    }
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!(
        "Each figure is over that for an input of size 1. The goal is a growth of at most {MOST_GROWTH}x.\n"
    );
    println!(
        "| Input | Size | ms | At 10x | Growth | MiB | At 10x | Growth |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    );
    for (name, size, write) in KINDS.iter().filter(|kind| words.iter().all(|word| kind.0.contains(word))) {
        let inputs = [1, *size, size * 10].map(|size| {
            let folder = Folder::new();
            (write(&folder, size), folder)
        });
        // The sizes take turns, and each is scored by its best round.
        let mut best = [[f64::INFINITY; 2]; 3];
        for _ in 0..ROUNDS {
            for (best, (arguments, folder)) in best.iter_mut().zip(&inputs) {
                let measured = measure(folder, arguments);
                *best = [0, 1].map(|i| best[i].min(measured[i]));
            }
        }
        let [time, memory] = [(0, LEAST_MILLISECONDS), (1, LEAST_MEBIBYTES)].map(|(i, least)| {
            let [usual, tenfold] = [1, 2].map(|input| (best[input][i] - best[0][i]).max(least));
            let verdict = if tenfold / usual > MOST_GROWTH { ", too much" } else { "" };
            format!("{usual:.0} | {tenfold:.0} | {:.1}×{verdict}", tenfold / usual)
        });
        println!("| {name} | {size} | {time} | {memory} |");
    }
}
