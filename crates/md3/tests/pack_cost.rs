//! What packing costs, counted in allocations, which do not depend on the machine's load.
//!
//! This is a program of its own, with one test, since the allocator counts for every thread.

use std::{alloc::System, io::Cursor};

use md3::{GameFiles, ModelBuilder, Vertex, glam::Vec3, pack::Pack};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn png(side: u32) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image::RgbImage::new(side, side).write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

/// Packs `count` scripts and as many props, each with a path from its author's disk to an image that may be there.
fn pack_props(count: usize, has_images: bool) -> (Pack, usize) {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: String, bytes: &[u8]| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    };
    let corners = [Vec3::ZERO, Vec3::Y, Vec3::X].map(|corner| Vertex::new(corner, Vec3::Z));
    for index in 0..count {
        let shader = format!(r"C:\art\s{index}.png");
        let prop = ModelBuilder::new("", 1).surface(
            "body",
            &shader,
            vec![[0, 1, 2]],
            vec![[0.0; 2]; 3],
            corners.into(),
        );
        write(format!("models/p{index}/m.md3"), &prop.build().unwrap().to_bytes());
        write(
            format!("scripts/s{index}.shader"),
            format!("a{index}\n{{\n{{\nmap $whiteimage\n}}\n}}\n").as_bytes(),
        );
        if has_images {
            write(format!("models/p{index}/s{index}.png"), &png(4));
        }
    }
    let region = Region::new(ALLOCATOR);
    let pack = md3::pack::pack(&GameFiles::new(), folder.path()).unwrap();
    (pack, region.change().allocations)
}

#[test]
fn ten_times_the_props_and_scripts_cost_about_ten_times_as_much() {
    for has_images in [true, false] {
        let (_, few) = pack_props(20, has_images);
        let (pack, many) = pack_props(200, has_images);
        assert_eq!(pack.findings.len(), if has_images { 0 } else { 200 });
        assert!(many < 12 * few, "{few} allocations became {many}");
    }
}
