//! A player that `md3` exported, perhaps edited since. It is in three parts already, and its keys are its frames,
//! so nothing is guessed, scaled or cut.

use md3::glam::{Affine3A, Mat3, Vec3};
use md3::{Animation, Part};

use crate::clip::{Clip, LocalPose};
use crate::error::{Result, too_large};
use crate::layout::{Files, Layout};
use crate::math::{FROM_Y_UP, tag_of};
use crate::mesh::{self, Samples};
use crate::player::JOINT_TAGS;
use crate::player::folder::Folder;
use crate::pose::{Pose, Skinner};
use crate::scene::Scene;
use crate::single::UNITS_A_METRE;
use crate::surfaces::{Geometry, Tags};
use crate::texture::Textures;
use crate::{Job, Topic};

/// Keys in all the clips. No real player has a tenth of this.
const MOST_KEYS: usize = 4096;

/// The nodes that an exported player's parts hang from.
pub struct Joints {
    torso: usize,
    head: usize,
    weapon: Option<usize>,
}

impl Joints {
    pub fn find(scene: &Scene) -> Option<Self> {
        let [torso, head, weapon] = JOINT_TAGS.map(|name| scene.tag(name));
        let (torso, head) = (torso?, head?);
        let is_rigid = scene.primitives.iter().all(|primitive| !primitive.is_skinned);
        let has_rows = || Animation::ALL.iter().any(|row| scene.clips.iter().any(|clip| is_row(clip, *row)));
        let is_player = is_rigid && scene.subtree(torso).contains(&head) && (scene.is_export || has_rows());
        is_player.then_some(Self { torso, head, weapon })
    }

    /// `None` for the weapon, which is no part of a player.
    fn part(&self, scene: &Scene, node: usize) -> Option<Part> {
        let is_under = |tag: usize| node != tag && scene.subtree(tag).contains(&node);
        match node {
            _ if self.weapon.is_some_and(is_under) => None,
            _ if is_under(self.head) => Some(Part::Head),
            _ if is_under(self.torso) => Some(Part::Torso),
            _ => Some(Part::Legs),
        }
    }
}

/// Editors add to a clip's name, as in `LEGS_RUN_lower` or `LEGS_RUN.001`.
fn is_row(clip: &Clip, row: Animation) -> bool {
    let name = clip.name.to_ascii_uppercase();
    name.match_indices(row.name())
        .any(|(at, found)| !name[at + found.len()..].starts_with(|next: char| next.is_ascii_alphanumeric()))
}

/// The axes and the unit that a file was exported in.
#[derive(Clone, Copy)]
pub struct Space {
    /// From the file's axes to Quake's.
    turn: Mat3,
    scale: f32,
}

impl Space {
    pub const PLAIN: Self = Self { turn: FROM_Y_UP, scale: 1.0 };

    /// An editor drops what the file says of itself, so the shape is asked too.
    pub fn of(job: &mut Job<'_>, scene: &Scene) -> Self {
        let numbers = || scene.vertices.iter().flat_map(|vertex| vertex.position.to_array());
        let off_grid = numbers().filter(|x| (x * 64.0 - (x * 64.0).round()).abs() > 0.01).count();
        let is_in_metres = numbers().all(|x| x.abs() < 8.0) && 2 * off_grid > numbers().count();
        let looks_along_z = || {
            let gun = Pose::rest(scene, Affine3A::IDENTITY).origin(scene.tag(JOINT_TAGS[2])?);
            let run = scene.clips.iter().find(|clip| is_row(clip, Animation::LegsRun))?;
            let [first, second, third] = [0.0, 1.0, 2.0].map(|thirds| {
                let pose =
                    Pose::new(scene, run.sample(scene, run.duration() * thirds / 3.0), Affine3A::IDENTITY);
                Skinner::new(scene, &pose).positions()
            });
            // The longest way that any vertex goes in a run is a foot's stride.
            let paths =
                first.iter().zip(second).zip(third).map(|((&a, b), c)| a.max(b).max(c) - a.min(b).min(c));
            let travel = paths.fold(Vec3::ZERO, Vec3::max);
            Some(gun.x < 0.3 * gun.z && travel.z > travel.x)
        };
        let asked = job.recipe.facing.map(|axis| axis.0 == Vec3::Z);
        let faces_z = asked.or(scene.faces_z).or_else(looks_along_z).unwrap_or(false);
        job.note_axes(
            Vec3::Y,
            if faces_z { Vec3::Z } else { Vec3::X },
            if asked.is_some() { "the recipe" } else { "as exported" },
        );
        job.guess(Topic::Figure, "unit", if is_in_metres { "the metre" } else { "Quake's" }, "as exported");
        Self {
            turn: if faces_z { Mat3::from_cols(Vec3::Y, Vec3::Z, Vec3::X) } else { FROM_Y_UP },
            scale: if is_in_metres { UNITS_A_METRE } else { 1.0 },
        }
    }

    pub fn transform(self) -> Affine3A {
        Affine3A::from_mat3(self.turn * self.scale)
    }

    /// The `wanted` nodes that are named as tags, in each pose.
    pub fn tags(self, scene: &Scene, poses: &[Pose], wanted: impl Fn(usize) -> bool) -> Tags {
        let (mut tags, axes) = (Tags::new(), Affine3A::from_mat3(self.turn.transpose() * FROM_Y_UP));
        for (node, name) in (0..scene.nodes.len())
            .filter(|&node| wanted(node))
            .filter_map(|node| Some((node, scene.tag_name(node)?)))
        {
            if tags.iter().all(|tag| tag.0 != name) {
                tags.push((name, poses.iter().map(|pose| tag_of(pose.nodes[node] * axes)).collect()));
            }
        }
        tags
    }
}

/// A clip's keys as frames.
pub struct Keyframes {
    pub poses: Vec<LocalPose>,
    pub fps: f32,
    pub looping: usize,
}

impl Keyframes {
    /// `usually_loops` decides for a clip that no longer says whether it does.
    pub fn of(scene: &Scene, clip: &Clip, usually_loops: bool) -> Self {
        let (keys, start) = (clip.keys(), clip.start());
        let fps = if clip.duration() > 0.0 { (keys.len().max(2) - 1) as f32 / clip.duration() } else { 15.0 };
        let mut poses: Vec<_> = keys.iter().map(|key| clip.sample(scene, key - start)).collect();
        // The export closes a loop with a key that repeats its start. An editor that samples it anew may cut that off.
        let (end, earlier) = (&poses[poses.len() - 1], &poses[..poses.len() - 1]);
        // Between its keys, a clip may pass its last pose by chance.
        let is_resampled =
            poses.iter().flat_map(|pose| &pose.weights).any(|weight| (0.01..0.99).contains(weight));
        let starts = &earlier[..if is_resampled { earlier.len().min(1) } else { earlier.len() }];
        let repeated = || {
            starts
                .iter()
                .position(|pose| is_alike(pose, end))
                .filter(|_| usually_loops)
                .map(|start| earlier.len() - start)
        };
        let closed = clip.loop_frames.or_else(repeated).map(|looping| looping.min(earlier.len()));
        poses.truncate(poses.len() - usize::from(closed.is_some_and(|looping| looping > 0)));
        let looping = closed.unwrap_or(if usually_loops { poses.len() } else { 0 });
        Self { poses, fps: fps.clamp(0.01, 1000.0), looping }
    }
}

pub fn is_alike(a: &LocalPose, b: &LocalPose) -> bool {
    let nodes = a.nodes.iter().zip(&b.nodes).all(|(a, b)| a.matrix().abs_diff_eq(b.matrix(), 1e-4));
    nodes && a.weights.iter().zip(&b.weights).all(|(a, b)| (a - b).abs() < 1e-3)
}

pub fn check_keys(scene: &Scene) -> Result<()> {
    let keys: usize = scene.clips.iter().map(|clip| clip.keys().len()).sum();
    if keys > MOST_KEYS || keys * (scene.nodes.len() + scene.weights.len() / 10) > 1 << 22 {
        return Err(too_large(format!("animations: {keys} keys are too many for an MD3's frames")));
    }
    Ok(())
}

/// Each row's frames in its own model, and the poses of the legs' and the torso's.
fn lay_out(job: &mut Job<'_>, scene: &Scene) -> (Vec<(Animation, md3::Clip)>, [Vec<LocalPose>; 2]) {
    use Animation::*;
    let (mut rows, mut frames) =
        (Vec::<(Animation, md3::Clip)>::new(), [Vec::<LocalPose>::new(), Vec::new()]);
    let last = Animation::ALL[..=TorsoNegative as usize]
        .iter()
        .rfind(|&&row| scene.clips.iter().any(|clip| is_row(clip, row)));
    for &row in &Animation::ALL[..=last.map_or(LegsTurn, |&last| last.max(LegsTurn)) as usize] {
        // An editor may split a clip into one for each node.
        let pieces = scene.clips.iter().filter(|clip| is_row(clip, row));
        let loop_frames = pieces.clone().find_map(|clip| clip.loop_frames);
        let clip = Clip {
            name: String::new(),
            channels: pieces.flat_map(|clip| clip.channels.clone()).collect(),
            loop_frames,
        };
        if clip.channels.is_empty() {
            job.guess(Topic::Row, row.name(), "held", "the file has no clip of this name");
        }
        let plays_once = row <= TorsoRaise || (LegsJump..=LegsLandB).contains(&row) || row > LegsTurn;
        let Keyframes { poses, fps, looping } = Keyframes::of(scene, &clip, !plays_once);

        let own = &frames[usize::from(row.moves_torso())];
        let is_dead = matches!(row, BothDead1 | BothDead2 | BothDead3) && poses.len() == 1;
        let is_stored = is_dead && own.last().is_some_and(|last| is_alike(last, &poses[0]));
        let (first, count) = ((own.len() - usize::from(is_stored)) as u32, poses.len() as u32);
        rows.push((row, md3::Clip { first, count, looping: looping as u32, fps, reversed: false }));
        for (frames, _) in frames
            .iter_mut()
            .zip([row.moves_legs(), row.moves_torso()])
            .filter(|(_, moves)| *moves && !is_stored)
        {
            frames.extend_from_slice(&poses);
        }
    }
    (rows, frames)
}

pub fn build(job: &mut Job<'_>, scene: &Scene, joints: &Joints) -> Result<Files> {
    check_keys(scene)?;
    job.guess(
        Topic::Figure,
        "kind",
        "player",
        "it was exported from one, so its parts, tags and frames are kept",
    );
    let (rows, [legs, torso]) = lay_out(job, scene);
    let (torso_frames, space) = (torso.len() as u32, Space::of(job, scene));
    let frames = [legs, torso, vec![LocalPose::rest(scene)]];

    let rest = Pose::rest(scene, space.transform());
    let mut triangles = scene.triangles.clone();
    triangles.retain(|triangle| joints.part(scene, scene.owner(triangle)).is_some());
    if triangles.is_empty() {
        return Err(crate::error::invalid("has no mesh but a weapon's"));
    }
    let mut faces = mesh::faces(scene, &triangles, &rest);
    let positions = Skinner::new(scene, &rest).positions();
    let layout = Layout::of_player(job.name);
    let textures = Textures::bake(scene, &mut faces, &positions, &layout)?;
    let mut folder = Folder::new(&layout, scene, &textures);
    for (part, frames) in Part::ALL.into_iter().zip(frames) {
        job.progress("skinning", 0.2 + 0.25 * part as usize as f32);
        let parent = [None, Some(joints.torso), Some(joints.head)][part as usize];
        let in_part = |mut local: LocalPose| {
            // A part is stored in the space of its tag, so all above that is left out of its pose.
            let above = parent.into_iter().flat_map(|tag| scene.ancestors(tag).chain([tag]));
            above.for_each(|node| local.nodes[node] = crate::scene::Transform::IDENTITY);
            Pose::new(scene, local, space.transform())
        };
        let poses: Vec<_> = frames.into_iter().map(in_part).collect();
        let own = |node: usize| joints.part(scene, node) == Some(part);
        let mut tags = space.tags(scene, &poses, |node| own(node) || Some(node) == parent);
        if part == Part::Torso && joints.weapon.is_none() {
            tags.push((JOINT_TAGS[2].into(), vec![Affine3A::IDENTITY; poses.len()]));
        }
        let own_faces = faces
            .iter()
            .zip(&triangles)
            .filter(|(_, triangle)| own(scene.owner(triangle)))
            .map(|(face, _)| *face);
        let samples = Samples::new(scene, [1, 3, 5, 7].map(|eighths| &poses[poses.len() * eighths / 8]));
        for (level, faces) in mesh::levels(own_faces.collect(), &samples)?.iter().enumerate() {
            folder.add_model(part, level, Geometry::of_faces(scene, faces, poses.iter().cloned())?, &tags)?;
        }
    }
    folder.finish(&rows, torso_frames)
}
