//! The pinned hashes of a few crowded, eventful runs. They must be the same on every processor.
//!
//! CI runs this twice: as usual, and with `--features glam/scalar-math`. That feature turns off glam's SIMD code, so
//! it sums a vector's lanes in another order, as ARM and WebAssembly do.
//!
//! After a deliberate change to the rules, pin the new values.

mod models;

use std::fmt::Write;

use arena::{Input, Run, Scene};
use models::Models;

/// Every kind of obstacle: upright and turned, rounded and sharp, still, sliding and spinning.
const OBSTACLES: &str = "
[[obstacle]]
box = { min = [-56, 104], max = [56, 120] }
motion = { by = [112, 0], seconds = 2.5 }
[[obstacle]]
capsule = { a = [76, 24], b = [244, 24], radius = 8 }
angle = 50
motion = { spin = 35 }
[[obstacle]]
box = { min = [-220, 74], max = [-80, 94] }
angle = 40
[[obstacle]]
polygon = [[-220, -104], [-116, -120], [-92, -72], [-172, -24]]
[[obstacle]]
circle = { center = [44, -132], radius = 28 }
[[obstacle]]
box = { min = [120, -200], max = [200, -120] }
";

/// The player runs, jumps, strafes and aims, and fires throughout.
const INPUTS: &str = "
[[input]]
tick = 0
hold = ['right', 'fire']
[[input]]
tick = 30
hold = ['up', 'jump', 'fire']
aim = 203.17
[[input]]
tick = 70
hold = ['left', 'down', 'strafe', 'crouch', 'fire']
[[input]]
tick = 110
hold = ['walk', 'fire']
aim = 12.5
";

/// One event of each kind that changes the state.
const EVENTS: &str = "
[[event]]
tick = 100
add_bots = 150
[[event]]
tick = 200
player = 'wild'
[[event]]
tick = 300
add_obstacle = 0
to = { polygon = [[-40, -30], [50, -20], [10, 60]], motion = { spin = -80 } }
[[event]]
tick = 400
add_actor = 0
to = { model = 'tumbling', position = [-60, -60], facing = 33 }
[[event]]
tick = 500
solid = false
[[event]]
tick = 560
solid = true
[[event]]
tick = 900
remove_bots = 60
";

const PLAYER: &str = "[[actor]]\ncontrol = 'player'\n";

/// Plays a scene, and returns the models' fingerprint and a digest of every tick's hash and hits. The last hash
/// alone would miss a bound that differs in one bit for one tick.
fn play(text: &str, ticks: u32) -> [String; 2] {
    let mut models = Models::synthetic();
    // Tags that leap and skew leave the most to rounding.
    models.bots = ["plain", "tumbling", "broad", "wild", "fixedlegs"].map(String::from).into();
    let scene = Scene::parse(&format!("version = 1\n{text}"), "pinned.toml").unwrap();
    let mut run = Run::new(scene, &mut models).unwrap();
    let mut digest = 0u64;
    for _ in 0..ticks {
        run.step(Input::NONE, &mut models).unwrap();
        digest = (digest.rotate_left(5) ^ run.sim().hash()).wrapping_add(run.sim().hit_count() as u64);
    }
    assert!(run.sim().score().kills > 0, "the run should include deaths");
    let recording = run.recording(Vec::new()).recording.unwrap();
    [recording.fingerprint, format!("{digest:016x}")]
}

/// Enough bots for several bands and batches, among copies of the obstacles.
#[test]
fn a_large_crowd() {
    let text = format!("seed = 1\nbots = 6000\nrepeat = 700\n{PLAYER}{OBSTACLES}{INPUTS}");
    assert_eq!(play(&text, 140), ["1d8d75aa1d8d75aa", "263c1e16eedc3747"]);
}

/// Long enough for the bots to open fire, in an arena tight enough to press them against the obstacles.
#[test]
fn a_long_brawl() {
    let text = format!("seed = 2\nbots = 150\nsize = [640, 640]\n{PLAYER}{OBSTACLES}{INPUTS}{EVENTS}");
    assert_eq!(play(&text, 1200), ["1d8d75aa1d8d75aa", "4d4c3cf73e44981b"]);
}

/// A pile and a giant are searched by trees. The pile starts on both zeros, of which `min` and `max` may return either.
#[test]
fn a_pile_and_a_giant() {
    let mut text = format!("seed = 3\nbots = 20\n{PLAYER}");
    for position in ["[0.0, 0.0]", "[-0.0, 0.0]", "[0.0, -0.0]", "[-0.0, -0.0]"].repeat(60) {
        writeln!(text, "[[actor]]\ncontrol = 'wander'\nposition = {position}").unwrap();
    }
    text += "[[actor]]\nmodel = 'giant'\ncontrol = 'wander'\nposition = [-400, 400]\n";
    assert_eq!(play(&(text + OBSTACLES + INPUTS), 300), ["60e3853e60e3853e", "22ace07b5c9aef86"]);
}
