//! A player that `md3` exported, perhaps edited since. It is in three parts already, and its keys are its frames,
//! so nothing is guessed, scaled or cut.

use md3::glam::Affine3A;
use md3::{Animation, Part};

use crate::clip::{Clip, LocalPose};
use crate::error::{Result, too_large};
use crate::math::{FROM_Y_UP, tag_of};
use crate::mesh::{self, Samples};
use crate::player::JOINT_TAGS;
use crate::player::folder::{self, Folder};
use crate::pose::Pose;
use crate::scene::Scene;
use crate::surfaces::{Geometry, Tags};
use crate::texture::Textures;
use crate::{Files, Job, Topic};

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

/// From an export's scene to Quake's space. Its root node holds any turn and scale that were asked for.
pub fn space(scene: &Scene) -> Affine3A {
    let root = scene.primitives.first().and_then(|primitive| scene.ancestors(primitive.node).last());
    let undone = root.map(|root| scene.nodes[root].rest.matrix().inverse()).filter(Affine3A::is_finite);
    Affine3A::from_mat3(FROM_Y_UP) * undone.unwrap_or(Affine3A::IDENTITY)
}

/// The pose at each of a clip's keys, and their rate.
pub fn keyframes(scene: &Scene, clip: &Clip) -> (Vec<LocalPose>, f32) {
    let (keys, start) = (clip.keys(), clip.start());
    let fps = if keys.len() > 1 && clip.duration() > 0.0 {
        (keys.len() - 1) as f32 / clip.duration()
    } else {
        15.0
    };
    (keys.iter().map(|key| clip.sample(scene, key - start)).collect(), fps.clamp(0.01, 1000.0))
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
        let clip =
            Clip { name: String::new(), channels: pieces.flat_map(|clip| clip.channels.clone()).collect() };
        if clip.channels.is_empty() {
            job.guess(Topic::Row, row.name(), "held", "the file has no clip of this name");
        }
        let (mut poses, fps) = keyframes(scene, &clip);
        // The export closes a loop with a key that repeats its start. An attack that ends as it began is no loop.
        let plays_once = row <= TorsoRaise || (LegsJump..=LegsLandB).contains(&row) || row > LegsTurn;
        let (end, earlier) = (&poses[poses.len() - 1], &poses[..poses.len() - 1]);
        let start =
            earlier.iter().position(|pose| is_alike(pose, end)).filter(|_| !plays_once || earlier.len() == 1);
        let looping = start.map_or(0, |start| earlier.len() - start);
        poses.truncate(poses.len() - usize::from(looping > 0));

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
    let (torso_frames, space) = (torso.len() as u32, space(scene));
    let frames = [legs, torso, vec![LocalPose::rest(scene)]];

    let rest = Pose::rest(scene, space);
    let mut triangles = scene.triangles.clone();
    triangles.retain(|triangle| joints.part(scene, scene.owner(triangle)).is_some());
    if triangles.is_empty() {
        return Err(crate::error::invalid("has no mesh but a weapon's"));
    }
    let mut faces = mesh::faces(scene, &triangles, &rest);
    let positions = crate::pose::Skinner::new(scene, &rest).positions();
    let textures = Textures::bake(scene, &mut faces, &positions, folder::path(job.name) + "/")?;
    let mut folder = Folder::new(job.name, scene, &textures);
    for (part, frames) in Part::ALL.into_iter().zip(frames) {
        job.progress("skinning", 0.2 + 0.25 * part as usize as f32);
        let parent = [None, Some(joints.torso), Some(joints.head)][part as usize];
        let in_part = |mut local: LocalPose| {
            // A part is stored in the space of its tag, so all above that is left out of its pose.
            let above = parent.into_iter().flat_map(|tag| scene.ancestors(tag).chain([tag]));
            above.for_each(|node| local.nodes[node] = crate::scene::Transform::IDENTITY);
            Pose::new(scene, local, if parent.is_some() { Affine3A::from_mat3(FROM_Y_UP) } else { space })
        };
        let poses: Vec<_> = frames.into_iter().map(in_part).collect();
        let own = |node: usize| joints.part(scene, node) == Some(part);
        let mut tags = tags(scene, &poses, |node| own(node) || Some(node) == parent);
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

/// The `wanted` nodes that are named as tags, in each pose.
pub fn tags(scene: &Scene, poses: &[Pose], wanted: impl Fn(usize) -> bool) -> Tags {
    let mut tags = Tags::new();
    for (node, name) in (0..scene.nodes.len())
        .filter(|&node| wanted(node))
        .filter_map(|node| Some((node, scene.tag_name(node)?)))
    {
        if tags.iter().all(|tag| tag.0 != name) {
            tags.push((name, poses.iter().map(|pose| tag_of(pose.nodes[node])).collect()));
        }
    }
    tags
}
