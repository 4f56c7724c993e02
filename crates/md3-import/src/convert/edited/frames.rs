//! What the scene's clips do to each piece's frames.
//!
//! A clip that is as long as it was changes only the frames whose keys were edited. One of another length, or a new
//! one, gets new frames after the last, so that all the others keep their numbers.

use md3::glam::Vec3;
use md3::gltf::originals::{ClipRecord, Originals};
use md3::{Animation, AnimationConfig};

use super::keys::{Curve, MAX_SAMPLE_GAP};
use super::names;
use super::piece::{Frame, Piece};
use super::tree::Tree;
use crate::convert::exported::{Keyframes, check_key_count, check_posed_nodes};
use crate::convert::job::Job;
use crate::convert::report::Topic;
use crate::convert::row_frames::rounded_fps;
use crate::convert::single::usually_loops;
use crate::error::Result;
use crate::math::Quat;
use crate::scene::{Channel, Clip, Property, Transform};

/// How far a morph weight, a scale or a part of a quaternion may be off by rounding alone.
const TOLERANCE: f32 = 5e-4;
/// A straight blend of two quaternions strays from the arc by at most this times the cube of their distance.
const ROTATION_BEND: f32 = 0.03;

/// A clip that is new, or that has another speed or other frames.
pub struct ChangedClip {
    pub name: String,
    pub clip: md3::Clip,
}

/// How a clip's keys are timed, against the export's.
enum Timing {
    /// The clip has the export's keys, or samples of those, at this rate.
    Keys { fps: f32 },
    /// The clip has another length.
    Other,
}

/// Edits the pieces' frames, and returns the clips whose rows must change.
pub fn follow_clips(
    job: &mut Job<'_>,
    originals: &Originals,
    tree: &Tree,
    pieces: &mut [Piece<'_>],
) -> Result<Vec<ChangedClip>> {
    let scene = job.scene;
    let records = &originals.manifest.clips;
    let (known, new) = sort_clips(job, records);
    let mut changed = Vec::new();
    let mut to_append = Vec::new();
    for (record, clip) in records.iter().zip(&known).filter(|(_, clip)| !clip.channels.is_empty()) {
        let Some(exported) = exported_clip(record) else { continue };
        let Timing::Keys { fps } = timing(clip, record, scene.is_saved_by_md3) else {
            to_append.push((Some(record), clip));
            continue;
        };
        for piece in pieces.iter_mut() {
            if let Some(frames) = record.frames.get(&piece.index) {
                edit_keys(piece, tree, clip, frames, fps)?;
            }
        }
        if fps != record.fps {
            changed.push(ChangedClip { name: record.name.clone(), clip: md3::Clip { fps, ..exported } });
        }
    }

    to_append.extend(new.into_iter().map(|clip| (None, clip)));
    if !to_append.is_empty() && !pieces.is_empty() {
        check_key_count(scene)?;
        if originals.manifest.is_player {
            append_rows(job, originals, &to_append, pieces, &mut changed)?;
        } else {
            append_groups(job, &to_append, &mut pieces[0], &mut changed);
        }
    }
    for ChangedClip { name, clip } in &changed {
        let frames = format!("frames {} to {}", clip.first, clip.first + clip.count.max(1) - 1);
        job.note(Topic::Row, name, &frames, &format!("it was edited, and has {} a second", clip.fps));
    }
    Ok(changed)
}

/// For each record, all the scene's clips that are part of it as one. Then the clips that are part of none.
fn sort_clips<'a>(job: &Job<'a>, records: &[ClipRecord]) -> (Vec<Clip>, Vec<&'a Clip>) {
    let node_names: Vec<&str> = job.scene.nodes.iter().map(|node| node.name.as_str()).collect();
    let mut known = vec![Clip::default(); records.len()];
    let mut new = Vec::new();
    for clip in &job.scene.clips {
        let is_part = |record: &ClipRecord| names::is_part_of_clip(&record.name, &clip.name, &node_names);
        let exact = records.iter().position(|record| record.name == clip.name);
        match exact.or_else(|| records.iter().position(is_part)) {
            Some(index) => known[index].channels.extend_from_slice(&clip.channels),
            None => new.push(clip),
        }
    }
    (known, new)
}

/// A clip's frames in the first piece that it moves.
pub fn exported_clip(record: &ClipRecord) -> Option<md3::Clip> {
    let keys = record.frames.values().next()?;
    let frames = &keys[..keys.len().checked_sub(usize::from(record.looping > 0))?];
    Some(md3::Clip {
        first: *frames.iter().min()?,
        count: frames.len() as u32,
        looping: record.looping,
        fps: record.fps,
        reversed: frames.first() > frames.last(),
    })
}

fn timing(clip: &Clip, record: &ClipRecord, is_saved_by_md3: bool) -> Timing {
    let key_count = record.frames.values().next().map_or(1, Vec::len);
    let steps = (key_count - 1) as f32;
    let seconds = steps / record.fps;
    let slack = if is_saved_by_md3 { 1e-4 * seconds } else { MAX_SAMPLE_GAP };
    if (clip.duration() - seconds).abs() <= slack {
        Timing::Keys { fps: record.fps }
    } else if clip.keys().len() == key_count {
        Timing::Keys { fps: rounded_fps(Keyframes::fps(steps, clip.duration())) }
    } else {
        Timing::Other
    }
}

/// Gives a piece's `frames`, which are those of the clip's keys, whatever was edited in those keys.
fn edit_keys(piece: &mut Piece<'_>, tree: &Tree, clip: &Clip, frames: &[u32], fps: f32) -> Result<()> {
    check_posed_nodes(piece.scene, frames.len())?;
    let start = clip.start();
    for channel in &clip.channels {
        if tree.owner(channel.node) != Some(piece.index) || frames.is_empty() {
            continue;
        }
        let times: Vec<f32> = channel.times.iter().map(|time| time - start).collect();
        let curve = exported_curve(piece, channel, frames, fps);
        let edited = |seconds: f32, exported: &[f32]| value(piece, clip, channel, start + seconds, exported);
        for (key, value) in curve.edits(&times, edited) {
            set_value(piece, piece.original.clamp(frames[key]).from, channel, &value);
        }
    }
    Ok(())
}

/// What the export had a channel's property do. A property that it did not key stays at rest.
fn exported_curve(piece: &Piece<'_>, channel: &Channel, frames: &[u32], fps: f32) -> Curve {
    let node = &piece.scene.nodes[channel.node];
    let tag = piece.tags.iter().find(|tag| tag.node == channel.node);
    let mut keys: Vec<Vec<f32>> = Vec::new();
    for &frame in frames {
        let transform =
            tag.map_or(node.rest.with_mirror_along_x(), |tag| piece.exported_tag(tag.index, frame));
        keys.push(match channel.property {
            Property::Translation => transform.translation.to_array().into(),
            Property::Rotation => nearer_sign(transform.rotation, keys.last().map_or(&[], Vec::as_slice)),
            Property::Scale => transform.scale.to_array().into(),
            Property::Weights => piece.unedited_pose(frame).weights[node.weights.clone()].into(),
        });
    }
    let size = keys.iter().flatten().fold(0.0, |size, number| number.abs().max(size));
    let units = if channel.property == Property::Translation { piece.space.units() } else { 1.0 };
    let bend = if channel.property == Property::Rotation { ROTATION_BEND } else { 0.0 };
    Curve { keys, fps, tolerance: TOLERANCE / units + 1e-5 * size, bend }
}

/// A rotation's four numbers, or their negatives if those are nearer to `other`.
fn nearer_sign(rotation: Quat, other: &[f32]) -> Vec<f32> {
    let numbers = rotation.to_array();
    let dot: f32 = numbers.iter().zip(other).map(|(a, b)| a * b).sum();
    numbers.map(|number| if dot < 0.0 { -number } else { number }).into()
}

/// A channel's value at a time, in the form of the `exported` one.
fn value(piece: &Piece<'_>, clip: &Clip, channel: &Channel, time: f32, exported: &[f32]) -> Vec<f32> {
    // An editor may put a mirror on any axis, and turn the node to make up for it.
    let transform = || -> Transform { clip.transform(piece.scene, channel.node, time).with_mirror_along_x() };
    match channel.property {
        Property::Translation => channel.vector(time).to_array().into(),
        Property::Scale => transform().scale.to_array().into(),
        Property::Rotation => {
            // Between two keys, the exported quaternion is a little short.
            let length = exported.iter().map(|number| number * number).sum::<f32>().sqrt();
            nearer_sign(transform().rotation, exported).into_iter().map(|number| number * length).collect()
        }
        Property::Weights => {
            let mut weights = vec![0.0; exported.len()];
            channel.sample(time, &mut weights);
            weights
        }
    }
}

fn set_value(piece: &mut Piece<'_>, frame: u32, channel: &Channel, value: &[f32]) {
    let edited = piece.frames[frame as usize].edited.take();
    let mut pose = edited.unwrap_or_else(|| piece.unedited_pose(frame));
    let node = &mut pose.nodes[channel.node];
    *node = node.with_mirror_along_x();
    match channel.property {
        Property::Translation => node.translation = Vec3::from_slice(value),
        Property::Rotation => node.rotation = Quat::from_numbers(value),
        Property::Scale => node.scale = Vec3::from_slice(value),
        Property::Weights => {
            pose.weights[piece.scene.nodes[channel.node].weights.clone()].copy_from_slice(value)
        }
    }
    let frame = &mut piece.frames[frame as usize];
    frame.edited = Some(pose);
    frame.is_reshaped |= channel.property == Property::Weights;
}

/// A clip's keys as new frames of a piece, and their row, which starts at frame 0.
fn new_frames(piece: &Piece<'_>, clip: &Clip, loops: bool) -> (Vec<Frame>, md3::Clip) {
    let Keyframes { poses, fps, looping } = Keyframes::of_keys(piece.scene, clip, loops);
    let count = poses.len() as u32;
    let frame = |pose| Frame { number: piece.record.rest_frame, edited: Some(pose), is_reshaped: true };
    let row = md3::Clip { first: 0, count, looping: looping as u32, fps: rounded_fps(fps), reversed: false };
    (poses.into_iter().map(frame).collect(), row)
}

/// Adds clips to a single model.
fn append_groups(
    job: &Job<'_>,
    clips: &[(Option<&ClipRecord>, &Clip)],
    piece: &mut Piece<'_>,
    changed: &mut Vec<ChangedClip>,
) {
    for &(record, clip) in clips {
        let loops = record.map_or_else(|| usually_loops(job.scene, clip), |record| record.looping > 0);
        let (frames, row) = new_frames(piece, clip, loops);
        // The one clip of a model that names none is all of its frames.
        if record.is_some_and(|record| record.is_implied) {
            piece.frames.clear();
        }
        let name = record.map_or(&clip.name, |record| &record.name).clone();
        changed.push(ChangedClip { name, clip: md3::Clip { first: piece.frames.len() as u32, ..row } });
        piece.frames.extend(frames);
    }
}

/// Gives rows of a player new frames. `pieces` start with its legs and its torso.
fn append_rows(
    job: &mut Job<'_>,
    originals: &Originals,
    clips: &[(Option<&ClipRecord>, &Clip)],
    pieces: &mut [Piece<'_>],
    changed: &mut Vec<ChangedClip>,
) -> Result<()> {
    let [legs, torso, ..] = pieces else { return Ok(()) };
    let config =
        AnimationConfig::parse(originals.file(&format!("{}/animation.cfg", originals.manifest.model))?)?;
    // The game takes these two rows to start at the same frame, each in its own model.
    let paired = [Animation::LegsWalkCr, Animation::TorsoGesture].map(|row| config.clips().get(row as usize));
    let is_paired = |name: &str| paired.iter().flatten().any(|row| row.name == name);
    let mut paired_frames: [Option<(Vec<Frame>, md3::Clip)>; 2] = [None, None];

    for &(record, clip) in clips {
        let Some(record) = record else {
            job.warnings
                .push(format!("animations: `{}` is left out, as it is no row of this player's", clip.name));
            continue;
        };
        let moves = [&*legs, &*torso].map(|piece| record.frames.contains_key(&piece.index));
        let made = [&*legs, &*torso].map(|piece| new_frames(piece, clip, record.looping > 0));
        if is_paired(&record.name) {
            let side = usize::from(moves[1]);
            paired_frames[side] = made.into_iter().nth(side);
            continue;
        }
        let row = made[0].1;
        let mut additions = made.into_iter().zip(moves).map(|((frames, _), moves)| moves.then_some(frames));
        let first =
            append([&mut *legs, &mut *torso], [additions.next().flatten(), additions.next().flatten()]);
        changed.push(ChangedClip { name: record.name.clone(), clip: md3::Clip { first, ..row } });
    }

    if paired_frames.iter().any(Option::is_some) {
        let mut additions = [None, None];
        let mut rows = Vec::new();
        for (side, (piece, named)) in [&*legs, &*torso].into_iter().zip(paired).enumerate() {
            let Some(named) = named else { continue };
            let earlier = changed.iter().position(|changed| changed.name == named.name);
            let old = earlier.map_or(named.clip, |index| changed.remove(index).clip);
            let copy = |step: u32| piece.frames[piece.original.clamp(old.first + step).from as usize].clone();
            let copied = || ((0..old.count.max(1)).map(copy).collect(), old);
            let (frames, row) = paired_frames[side].take().unwrap_or_else(copied);
            additions[side] = Some(frames);
            rows.push((named.name.clone(), row));
        }
        let first = append([legs, torso], additions);
        changed.extend(
            rows.into_iter().map(|(name, row)| ChangedClip { name, clip: md3::Clip { first, ..row } }),
        );
    }
    Ok(())
}

/// Adds frames to the legs, the torso or both, and returns the number of the first. That is the same in both, for
/// which the shorter is padded with its last frame.
fn append(pieces: [&mut Piece<'_>; 2], additions: [Option<Vec<Frame>>; 2]) -> u32 {
    let growing: Vec<(&mut Vec<Frame>, Vec<Frame>)> = pieces
        .into_iter()
        .zip(additions)
        .filter_map(|(piece, added)| Some((&mut piece.frames, added?)))
        .collect();
    let first = growing.iter().map(|(frames, _)| frames.len()).max().unwrap_or(0);
    for (frames, added) in growing {
        frames.resize(first, frames[frames.len() - 1].clone());
        frames.extend(added);
    }
    first as u32
}
