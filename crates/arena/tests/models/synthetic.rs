//! Players built from a few waving points. The pinned hashes depend on every number here.
//!
//! | Name | What is special |
//! |---|---|
//! | `plain`, `broad` | Nothing. They reach about 17 and 26 units. |
//! | `fixedlegs`, `fixedtorso` | That keyword |
//! | `wild` | Tags that leap, skew and change their length from frame to frame |
//! | `tumbling` | Tags of unit length that leap |
//! | `bare` | No tags, a torso with no surface, and fewer frames than its animations name |
//! | `empty` | No vertex at all |
//! | `giant` | Reaches hundreds of units |
//! | `tiny` | A few hundredths of a unit across, with no tags |
//! | `bighead` | A head of 50,000 vertices |

use std::sync::OnceLock;

use md3::glam::{Affine3A, Mat3, Vec3};
use md3::{GameFiles, ModelBuilder, Vertex};

const FRAMES: usize = 90;

/// First frame, count, looping frames and fps of the 25 animations.
const ROWS: &str = "
    0 5 0 10\n4 1 0 10\n5 5 0 10\n9 1 0 10\n10 5 0 10\n14 1 0 10
    15 20 0 20\n35 6 0 15\n41 6 0 15\n47 4 0 20\n51 4 0 20\n55 4 4 5\n59 1 0 15
    15 8 8 20\n23 12 12 20\n35 9 9 15\n44 9 9 15\n53 4 4 15\n57 6 0 15\n63 2 0 15
    65 6 0 15\n71 2 0 15\n73 6 6 10\n79 4 4 10\n83 7 7 15\n";

fn wave(frame: usize, phase: usize) -> f32 {
    libm::sinf(frame as f32 * 0.7 + phase as f32 * 1.9)
}

/// The turn by `angle` about the axis with this index.
fn rotation(axis: usize, angle: f32) -> Mat3 {
    let (sin, cos) = libm::sincosf(angle);
    let a = (axis + 1) % 3;
    let b = (axis + 2) % 3;
    let mut axes = Vec3::AXES;
    axes[a][a] = cos;
    axes[a][b] = sin;
    axes[b][a] = -sin;
    axes[b][b] = cos;
    Mat3::from_cols(axes[0], axes[1], axes[2])
}

fn part(name: &str, frames: usize, reach: Option<Vec3>, tags: &[(&str, Vec3)]) -> Vec<u8> {
    let mut model = ModelBuilder::new(name, frames);
    for (phase, &(tag, origin)) in tags.iter().enumerate().filter(|_| !matches!(name, "bare" | "tiny")) {
        let at = |frame| {
            let swing = if matches!(name, "wild" | "tumbling") { 3.0 } else { 0.1 };
            let mut axes =
                rotation(2, swing * wave(frame, phase)) * rotation(1, swing * wave(frame, phase + 1));
            if name == "wild" {
                axes.x_axis = axes.x_axis * (1.5 + wave(frame, 5)) + axes.y_axis * 0.4;
            }
            Affine3A::from_mat3_translation(axes, origin + Vec3::X * wave(frame, phase + 2))
        };
        model = model.tag(tag, &(0..frames).map(at).collect::<Vec<_>>());
    }
    if let Some(reach) = reach {
        let points = if name == "bighead" && frames == 1 { 50_000 } else { 40 };
        let vertex = |i: usize| {
            let frame = i / points;
            let point = i % points;
            let rest = Vec3::new(wave(point * 3, 0), wave(point * 5, 1), wave(point * 7, 2));
            Vertex::new((rest * 0.8 + Vec3::X * 0.2 * wave(frame, point)) * reach, Vec3::Z)
        };
        let vertices = (0..frames * points).map(vertex).collect();
        model = model.surface("points", "", vec![[0, 1, 2]], vec![[0.0; 2]; points], vertices);
    }
    model.build().unwrap().to_bytes()
}

fn player(name: &str) -> [(&'static str, Vec<u8>); 4] {
    let scale = match name {
        "broad" => 1.6,
        "giant" => 25.0,
        "tiny" => 0.001,
        _ => 1.0,
    };
    let frames = if name == "bare" { 20 } else { FRAMES };
    let reach = |reach: Vec3| (name != "empty").then_some(reach * scale);
    let torso = reach(Vec3::new(10.0, 14.0, 10.0)).filter(|_| name != "bare");
    let torso_tags = [("tag_head", Vec3::Z * 16.0), ("tag_weapon", Vec3::new(8.0, 0.0, 6.0))];
    let keyword = if name.starts_with("fixed") { name } else { "" };
    [
        ("lower.md3", part(name, frames, reach(Vec3::new(15.0, 9.0, 20.0)), &[("tag_torso", Vec3::Z * 6.0)])),
        ("upper.md3", part(name, frames, torso, &torso_tags)),
        ("head.md3", part(name, 1, reach(Vec3::splat(7.0)), &[])),
        ("animation.cfg", format!("{keyword}{ROWS}").into_bytes()),
    ]
}

pub fn files() -> GameFiles {
    static FILES: OnceLock<Vec<(String, Vec<u8>)>> = OnceLock::new();
    let names = [
        "plain",
        "broad",
        "fixedlegs",
        "fixedtorso",
        "wild",
        "tumbling",
        "bare",
        "empty",
        "giant",
        "tiny",
        "bighead",
    ];
    let contents = FILES.get_or_init(|| {
        let folder =
            |name| player(name).map(|(file, bytes)| (format!("models/players/{name}/{file}"), bytes));
        names.into_iter().flat_map(folder).collect()
    });
    let mut files = GameFiles::new();
    files.mount_memory("synthetic", contents.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())));
    files
}
