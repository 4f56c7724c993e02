//! What the fuzz target for other games' files runs.

use glam::Vec3;

use crate::{Asset, Figure, GameFiles, Materials, ModelBuilder, Vertex};

const FRAMES: usize = 8;
/// Each kind of text file that may describe `a.md3`.
const TEXT_FILES: [&str; 5] = ["animation.cfg", "a.md3.framegroups", "a.md3.skin", "md3.cfg", "modeldef"];

/// Loads, poses and bounds a model with `bytes` as each kind of file beside it. Returns how much was understood.
pub fn fuzz_dialects(bytes: &[u8]) -> usize {
    let vertices = vec![Vertex::new(Vec3::ZERO, Vec3::Z); FRAMES];
    let model = ModelBuilder::new("a", FRAMES).surface("body", "", Vec::new(), vec![[0.0; 2]], vertices);
    let model = model.build().map(|model| model.to_bytes()).unwrap_or_default();

    let mut understood = 0;
    for text_file in TEXT_FILES {
        let mut files = GameFiles::new();
        files.mount_memory(
            "fuzz",
            [("a.md3", model.clone()), ("b.md3", model.clone()), (text_file, bytes.to_vec())],
        );
        let Ok(asset) = Asset::load(&files, "a.md3") else { continue };
        let figure = Figure::of_asset(&Materials::new(&files), &asset);
        let pose = figure.assembly().rest_pose();
        std::hint::black_box(pose.footprint());
        understood += asset.clips().len() + asset.skins().len() + figure.place(&pose).count();
    }
    understood
}
