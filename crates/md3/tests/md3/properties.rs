//! Seeded properties: a failure names the seed that repeats it.

use fastrand::Rng;
use md3::{
    Animation, AnimationConfig, Asset, Blend, GameFiles, Model, ModelBuilder, Track, Vertex,
    check::check_files,
    glam::{Affine3A, Quat, Vec3},
};

use crate::support::{Tree, config_rows};

fn vector(random: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| (random.f32() * 2.0 - 1.0) * reach))
}

fn any_model(random: &mut Rng) -> Model {
    let frames = random.usize(1..5);
    let mut builder = ModelBuilder::new("any", frames);
    for tag in 0..random.usize(0..4) {
        let mut pose = |_| {
            Affine3A::from_rotation_translation(
                Quat::from_scaled_axis(vector(random, 3.0)),
                vector(random, 50.0),
            )
        };
        builder = builder.tag(&format!("tag_{tag}"), &(0..frames).map(&mut pose).collect::<Vec<_>>());
    }
    for _ in 0..random.usize(0..4) {
        let count = random.u32(0..8);
        let name: String = (0..random.usize(0..15)).map(|_| random.char('\u{1}'..)).collect();
        let triangles = (0..count).map(|_| [(); 3].map(|()| random.u32(0..count))).collect();
        let uvs = (0..count).map(|_| [random.f32(), random.f32()]).collect();
        let vertices =
            (0..count as usize * frames).map(|_| Vertex::new(vector(random, 600.0), vector(random, 1.0)));
        builder = builder.surface(&name, &name, triangles, uvs, vertices.collect());
    }
    builder.build().unwrap()
}

/// Changes a few bytes, favouring the values that break counts, offsets and syntax.
fn mutate(bytes: &mut Vec<u8>, random: &mut Rng) {
    let words = [0, 1, -1, 108, i32::MAX, i32::MIN, 0x7fc0_0000, 0x7f80_0000, 0x7d0a_227b, 0x2a2f_2f20];
    for _ in 0..random.usize(1..4) {
        let at = random.usize(0..bytes.len());
        match random.u8(0..8) {
            0 => bytes.insert(at, random.u8(..)),
            1..4 => bytes[at] = random.u8(..),
            _ => {
                let word = random.choice(words).unwrap().to_le_bytes();
                for (byte, new) in bytes[at & !3..].iter_mut().zip(word) {
                    *byte = new;
                }
            }
        }
    }
}

#[test]
fn a_model_reads_back_equal() {
    for seed in 0..500 {
        let model = any_model(&mut Rng::with_seed(seed));
        assert_eq!(Model::parse(&model.to_bytes()).as_ref(), Ok(&model), "seed {seed}");
    }
}

#[test]
fn every_truncation_is_an_error_with_an_offset() {
    for seed in 0..20 {
        let bytes = any_model(&mut Rng::with_seed(seed)).to_bytes();
        for length in 0..bytes.len() {
            let error = Model::parse(&bytes[..length]).expect_err(&format!("seed {seed}, {length} bytes"));
            assert!(error.message().contains("at offset"), "{error}");
        }
    }
}

#[test]
fn a_mutated_model_is_refused_or_is_sound() {
    let mut loaded = 0;
    for seed in 0..20_000 {
        let mut random = Rng::with_seed(seed);
        let mut bytes = any_model(&mut random).to_bytes();
        mutate(&mut bytes, &mut random);
        let Ok(model) = Model::parse(&bytes) else { continue };
        loaded += 1;
        let at = random.f32() * 6.0 - 1.0;
        for tag in (0..model.tag_names().len()).map(|index| model.tag_at(index, at)) {
            assert!(
                tag.is_finite() && [tag.x_axis, tag.y_axis, tag.z_axis].iter().all(|a| a.is_normalized()),
                "seed {seed}"
            );
        }
        for surface in model.surfaces() {
            assert!(
                surface.triangles().as_flattened().iter().all(|&i| (i as usize) < surface.vertex_count()),
                "seed {seed}"
            );
            assert!(surface.normals(at).iter().all(|normal| normal.is_normalized()), "seed {seed}");
        }
        assert_eq!(Model::parse(&model.to_bytes()), Ok(model), "seed {seed}");
    }
    assert!((5_000..19_000).contains(&loaded), "{loaded} loaded, so one outcome is hardly tested");
}

#[test]
fn a_mutated_player_that_fails_to_load_is_an_error_in_check() {
    let script =
        "models/players/ada/default\n{\ncull none\n{\nmap models/players/ada/red\ntcMod scroll 1 2\n}\n}\n";
    let sound = Tree::ada().with("scripts/ada.shader", script);
    let mut refused = 0;
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed);
        let mut tree = sound.clone();
        let mut files = GameFiles::new();
        if seed % 4 == 0 {
            let mut zip = tree.zipped();
            mutate(&mut zip, &mut random);
            files.mount_pk3_bytes("ada.pk3", zip).ok();
        } else {
            mutate(random.choice(tree.0.values_mut()).unwrap(), &mut random);
            files = tree.files();
        }
        let has_error = check_files(&files, |_| {}).iter().any(|finding| finding.code.is_error());
        match Asset::open(&files, "ada") {
            Ok(asset) => assert!(
                asset.assembly().clone().pose_at(1.5, 2.5).bounds().unwrap().size().is_finite(),
                "seed {seed}"
            ),
            Err(error) => {
                assert!(has_error || files.names().len() == 0, "seed {seed}: {error}");
                refused += 1;
            }
        }
    }
    assert!(refused > 20, "only {refused} were refused");
}

#[test]
fn packing_a_vertex_loses_at_most_half_a_step() {
    let mut random = Rng::with_seed(1);
    for _ in 0..10_000 {
        let position = vector(&mut random, 500.0);
        let normal = vector(&mut random, 1.0).normalize();
        let vertex = Vertex::new(position, normal);
        assert!(vertex.position().abs_diff_eq(position, 0.5 / 64.0 + 1e-4));
        assert!(vertex.normal().angle_between(normal).to_degrees() < 1.01);
    }
}

fn any_config(random: &mut Rng) -> AnimationConfig {
    let row = |_| {
        format!("{} {} {} {}", random.u32(100..200), random.i32(-9..9), random.u32(0..12), random.u32(0..30))
    };
    AnimationConfig::parse(config_rows().iter().map(row).collect::<Vec<_>>().join("\n")).unwrap()
}

/// How much of the pose is made of other frames than before, from 0 to 1.
fn distance(a: Blend, b: Blend) -> f32 {
    let share = |at: Blend, frame| {
        f32::from(at.from == frame) * (1.0 - at.weight) + f32::from(at.to == frame) * at.weight
    };
    [a.from, a.to, b.from, b.to]
        .map(|frame| (share(a, frame) - share(b, frame)).abs())
        .into_iter()
        .fold(0.0, f32::max)
}

#[test]
fn a_track_agrees_with_the_clips_formula() {
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let config = any_config(&mut random);
        for animation in Animation::ALL {
            let mut track = Track::new(&config, animation);
            let mut time = 0.0;
            for _ in 0..30 {
                let seconds = random.u32(0..40) as f32 / 128.0;
                track.advance(&config, seconds);
                time += seconds;
                assert!(
                    distance(track.blend(), config.clip(animation).at(time)) < 1e-3,
                    "seed {seed}, {animation}"
                );
            }
        }
    }
}

#[test]
fn a_track_never_pops() {
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let config = any_config(&mut random);
        let mut track = Track::new(&config, Animation::LegsIdle);
        for _ in 0..2000 {
            let before = track.blend();
            if random.u8(..) < 8 {
                track.restart(&config, random.choice(Animation::ALL).unwrap());
            }
            track.advance(&config, 1.0 / 300.0);
            assert!(distance(before, track.blend()) <= 30.0 / 300.0, "seed {seed}: {before:?} to {track:?}");
        }
    }
}
