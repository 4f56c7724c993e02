//! Writes a character as a Quake 3 player folder.

use crate::characters::Character;
use crate::math::tag;
use crate::mesh::Mesh;
use crate::motion::{Motion, Motions, settle, spread};
use crate::output::Assets;
use crate::paint::Canvas;
use crate::rig::{Build, Skeleton};
use glam::{Affine3, Vec3};
use md3::{Figure, GameFiles, Materials, ModelBuilder, Player};
use std::error::Error;

const TEXTURE_SIZE: usize = 512;

/// Too fine to see under the painted grain, and it makes the skins a quarter smaller.
const COLOUR_STEP: f32 = 3.0;

/// A player's origin is this far above its soles.
const ORIGIN_HEIGHT: f32 = 24.0;

/// Finds a place in a solved pose.
type Anchor = fn(&Skeleton) -> Affine3;

/// One of a player's three files.
struct Part {
    file: &'static str,
    surface: &'static str,
    /// The space that its vertices and tags are stored in.
    space: Anchor,
    tags: &'static [(&'static str, Anchor)],
}

const PARTS: [Part; 3] = [
    Part {
        file: "lower",
        surface: "l_legs",
        space: |_| Affine3::from_translation(Vec3::Z * ORIGIN_HEIGHT),
        tags: &[("tag_torso", |s| s.waist)],
    },
    Part {
        file: "upper",
        surface: "u_torso",
        space: |s| s.waist,
        tags: &[("tag_head", |s| s.head), ("tag_weapon", |s| s.weapon), ("tag_torso", |s| s.waist)],
    },
    Part { file: "head", surface: "h_head", space: |s| s.head, tags: &[("tag_head", |s| s.head)] },
];

pub fn write(assets: &mut Assets, character: Character) -> Result<(), Box<dyn Error>> {
    let Character { name, keywords, build, parts, skins } = character;
    let folder = format!("models/players/{name}");
    let meshes = Mesh::sharing_texture(parts, TEXTURE_SIZE);
    let motions = Motions::new(&build);
    assets.text(format!("{folder}/animation.cfg"), animation_cfg(keywords, &motions));

    let spread = Skeleton::solve(&build, &spread());
    let canvas = Canvas::model(&meshes, &meshes.each_ref().map(|mesh| spread.skin(mesh)));
    let mut skin_names = Vec::new();
    for (skin, palette) in skins {
        skin_names.push(skin);
        assets.image(format!("{folder}/{skin}.png"), &canvas.image(&palette, COLOUR_STEP))?;
        for Part { file, surface, .. } in PARTS {
            assets.text(format!("{folder}/{file}_{skin}.skin"), format!("{surface},{folder}/{skin}.png\n"));
        }
    }

    let solve = |own: &[Motion]| keyframes(&build, &meshes, motions.deaths.iter().chain(own));
    let frames = [solve(&motions.legs), solve(&motions.torso), vec![spread]];
    for ((part, mesh), frames) in PARTS.iter().zip(&meshes).zip(frames) {
        let path = format!("{folder}/{}.md3", part.file);
        let model = part.model(&path, mesh, &format!("{folder}/default.png"), &frames).build()?;
        assets.model(path, &model);
    }

    let mut files = GameFiles::new();
    files.mount_memory(name, assets.files().map(|(path, bytes)| (path, bytes.to_vec())));
    for skin in skin_names {
        let player = Player::load_folder(&files, &folder, Some(skin))?;
        let icon = md3::pack::icon(&Figure::new(&Materials::new(&files), &files, &player));
        assets.bytes(format!("{folder}/icon_{skin}.tga"), icon);
    }
    Ok(())
}

fn keyframes<'a>(build: &Build, meshes: &[Mesh], motions: impl Iterator<Item = &'a Motion>) -> Vec<Skeleton> {
    motions.flat_map(|motion| &motion.poses).map(|&pose| settle(build, meshes, pose)).collect()
}

impl Part {
    fn model(&self, path: &str, mesh: &Mesh, shader: &str, frames: &[Skeleton]) -> ModelBuilder {
        let from_world = |skeleton| (self.space)(skeleton).inverse();
        let mut model = ModelBuilder::new(path, frames.len());
        for (name, anchor) in self.tags {
            let tags: Vec<_> = frames.iter().map(|frame| tag(from_world(frame) * anchor(frame))).collect();
            model = model.tag(name, &tags);
        }
        let positions = frames.iter().map(|frame| {
            let from_world = from_world(frame);
            frame.skin(mesh).into_iter().map(|point| from_world.transform_point3(point)).collect()
        });
        mesh.write(model, self.surface, shader, &positions.collect::<Vec<_>>())
    }
}

/// Quake 3's layout: the legs' frames are numbered as if they followed the torso's.
fn animation_cfg(keywords: &str, motions: &Motions) -> String {
    let mut text = format!("{keywords}\n\n// first frame, frames, looping frames, frames a second\n\n");
    let mut row = |first, count, looping, fps, name: &str| {
        text += &format!("{first}\t{count}\t{looping}\t{fps}\t// {name}\n")
    };
    let mut first = 0;
    for motion in motions.deaths.iter().chain(&motions.torso).chain(&motions.legs) {
        let (count, name) = (motion.poses.len(), motion.animation.name());
        row(first, count, if motion.looping { count } else { 0 }, motion.fps, name);
        first += count;
        if name.contains("DEATH") {
            row(first - 1, 1, 0, motion.fps, &name.replace("DEATH", "DEAD"));
        }
    }
    text
}
