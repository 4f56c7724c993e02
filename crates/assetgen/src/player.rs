//! Writes a character as a Quake 3 player folder.

use glam::{Affine3, Affine3A, Vec3};
use md3::{AnimationConfig, Clip, Figure, GameFiles, Materials, ModelBuilder, Player};

use crate::bake::Canvas;
use crate::characters::{Character, Skin};
use crate::error::Error;
use crate::math::to_tag;
use crate::mesh::Mesh;
use crate::motion::{Sequence, Sequences, fit_to_floor, spread_pose};
use crate::output::Assets;
use crate::rig::{Proportions, Skeleton};

const TEXTURE_SIZE: usize = 512;

/// A skin's channels are multiples of this. That is too fine to see under the painted grain, and makes the files a
/// quarter smaller.
const COLOR_STEP: f32 = 3.0;

/// Gives the transform of one place on a posed skeleton.
type Locator = fn(&Skeleton) -> Affine3;

/// One of a player's three models.
struct Part {
    file_stem: &'static str,
    surface: &'static str,
    /// The space that the part's vertices and tags are stored in.
    space: Locator,
    tags: &'static [(&'static str, Locator)],
}

const PARTS: [Part; 3] = [
    Part {
        file_stem: "lower",
        surface: "l_legs",
        space: |_| Affine3::from_translation(Vec3::Z * Player::ORIGIN_HEIGHT),
        tags: &[("tag_torso", |skeleton| skeleton.waist)],
    },
    Part {
        file_stem: "upper",
        surface: "u_torso",
        space: |skeleton| skeleton.waist,
        tags: &[
            ("tag_head", |skeleton| skeleton.head),
            ("tag_weapon", |skeleton| skeleton.weapon),
            ("tag_torso", |skeleton| skeleton.waist),
        ],
    },
    Part {
        file_stem: "head",
        surface: "h_head",
        space: |skeleton| skeleton.head,
        tags: &[("tag_head", |skeleton| skeleton.head)],
    },
];

pub fn write(assets: &mut Assets, character: Character) -> Result<(), Error> {
    let Character { name, keywords, proportions, parts, skins } = character;
    let folder = format!("models/players/{name}");
    let meshes = Mesh::sharing_texture(parts, TEXTURE_SIZE);
    let sequences = Sequences::new(&proportions);

    assets.add(format!("{folder}/animation.cfg"), animation_cfg(keywords, &sequences));
    write_models(assets, &folder, &proportions, &meshes, &sequences)?;
    write_skins(assets, &folder, &proportions, &meshes, &skins)?;
    write_icons(assets, &folder, &skins)
}

/// The rows are in Quake 3's layout, which numbers the legs' frames as if they followed the torso's.
fn animation_cfg(keywords: &str, sequences: &Sequences) -> String {
    let mut rows = Vec::new();
    let mut first = 0;
    for sequence in sequences.deaths.iter().chain(&sequences.torso).chain(&sequences.legs) {
        let count = sequence.poses.len() as u32;
        let looping = if sequence.looping { count } else { 0 };
        let clip = Clip { first, count, looping, fps: sequence.fps as f32, reversed: false };
        rows.push((sequence.animation, clip));
        first += count;
        if let Some(held) = sequence.held_after {
            rows.push((held, Clip { first: first - 1, count: 1, ..clip }));
        }
    }
    AnimationConfig::write(keywords, rows, 0)
}

/// The legs and the torso each hold the deaths, and then their own animations. The head has one frame.
fn write_models(
    assets: &mut Assets,
    folder: &str,
    proportions: &Proportions,
    meshes: &[Mesh; 3],
    sequences: &Sequences,
) -> Result<(), Error> {
    let keyframes = |own: &[Sequence]| -> Vec<Skeleton> {
        let poses = sequences.deaths.iter().chain(own).flat_map(|sequence| &sequence.poses);
        poses.map(|&pose| fit_to_floor(proportions, meshes, pose)).collect()
    };
    let head_frame = Skeleton::solve(proportions, &spread_pose());
    let frames = [keyframes(&sequences.legs), keyframes(&sequences.torso), vec![head_frame]];

    for ((part, mesh), frames) in PARTS.iter().zip(meshes).zip(frames) {
        let path = format!("{folder}/{}.md3", part.file_stem);
        let model = part.model(&path, mesh, &format!("{folder}/default.png"), &frames).build()?;
        assets.add(path, model.to_bytes());
    }
    Ok(())
}

/// The texture is painted once, and each skin is that in another palette.
fn write_skins(
    assets: &mut Assets,
    folder: &str,
    proportions: &Proportions,
    meshes: &[Mesh; 3],
    skins: &[Skin],
) -> Result<(), Error> {
    let skeleton = Skeleton::solve(proportions, &spread_pose());
    let canvas = Canvas::of_model(meshes, &meshes.each_ref().map(|mesh| mesh.skinned(&skeleton)));
    for Skin { name, palette } in skins {
        let image = format!("{folder}/{name}.png");
        for Part { file_stem, surface, .. } in PARTS {
            assets.add(format!("{folder}/{file_stem}_{name}.skin"), format!("{surface},{image}\n"));
        }
        assets.add_png(image, &canvas.image(palette, COLOR_STEP))?;
    }
    Ok(())
}

/// Loads the player that has just been written, and has `md3` draw its portrait in each skin.
fn write_icons(assets: &mut Assets, folder: &str, skins: &[Skin]) -> Result<(), Error> {
    let mut files = GameFiles::new();
    files.mount_memory("generated", assets.files().map(|(path, bytes)| (path, bytes.to_vec())));
    for Skin { name, .. } in skins {
        let player = Player::load_folder(&files, folder, Some(name))?;
        let figure = Figure::new(&Materials::new(&files), &files, &player);
        assets.add(format!("{folder}/icon_{name}.tga"), md3::pack::icon(&figure));
    }
    Ok(())
}

impl Part {
    /// This part's model, with a keyframe for each of `frames`.
    fn model(&self, path: &str, mesh: &Mesh, shader: &str, frames: &[Skeleton]) -> ModelBuilder {
        let from_world = |frame: &Skeleton| (self.space)(frame).inverse();
        let mut model = ModelBuilder::new(path, frames.len());
        for (name, locate) in self.tags {
            let tags: Vec<Affine3A> =
                frames.iter().map(|frame| to_tag(from_world(frame) * locate(frame))).collect();
            model = model.tag(name, &tags);
        }
        let positions_in = |frame: &Skeleton| -> Vec<Vec3> {
            let from_world = from_world(frame);
            mesh.skinned(frame).into_iter().map(|point| from_world.transform_point3(point)).collect()
        };
        let positions: Vec<Vec<Vec3>> = frames.iter().map(positions_in).collect();
        mesh.add_as_surface(model, self.surface, shader, &positions)
    }
}
