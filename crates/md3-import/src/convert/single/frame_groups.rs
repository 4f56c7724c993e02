//! A single model's clips as runs of frames, and the `.framegroups` file that names them.

use crate::convert::exported::{Keyframes, check_key_count};
use crate::convert::job::Job;
use crate::convert::report::Topic;
use crate::convert::row_frames::rounded_fps;
use crate::error::Result;
use crate::scene::{Clip, LocalPose, Scene};
use crate::words::Words;

/// Clips are sampled this many times a second, where their frames fit.
const SAMPLE_RATE: f32 = 15.0;
/// The most frames that Quake 3 allows a model.
const MAX_FRAMES: usize = 1024;
/// The most frames times nodes: about 200 MiB. Every frame holds a pose of every node until it is skinned.
const MAX_POSED_NODES: usize = 1 << 21;
const MAX_NAME_LETTERS: usize = 48;
/// Words for a clip that loops, though its last key may not repeat its first.
const LOOP_WORDS: &str = "idle* walk* run* fly* swim* loop* cycle";

/// One clip's frames.
pub struct FrameGroup {
    name: String,
    pub poses: Vec<LocalPose>,
    fps: f32,
    is_loop: bool,
}

/// A group for each of the scene's clips.
pub fn frame_groups(job: &mut Job<'_>) -> Result<Vec<FrameGroup>> {
    let scene = job.scene;
    if scene.is_export {
        check_key_count(scene)?;
    }
    let max_frames = MAX_FRAMES.min(MAX_POSED_NODES / scene.nodes.len().max(1));
    let clips = &scene.clips[..scene.clips.len().min(max_frames / 4)];
    if clips.len() < scene.clips.len() {
        job.warnings.push(format!(
            "animations: only the first {} of {} were kept",
            clips.len(),
            scene.clips.len()
        ));
    }
    // Each clip has a frame or two however short it is, and the rest are shared out by length.
    let seconds: f32 = clips.iter().map(Clip::duration).sum();
    let sample_rate = SAMPLE_RATE.min((max_frames - 2 * clips.len()) as f32 / seconds);

    let is_only_clip = clips.len() == 1;
    let mut groups: Vec<FrameGroup> = Vec::new();
    for clip in clips {
        let usually_loops = usually_loops(scene, clip);
        let Keyframes { poses, fps, looping } = if scene.is_export {
            // The one clip of a model that named none is all its frames, with no key to close it.
            let loop_frames = clip.loop_frames.or(is_only_clip.then_some(0));
            Keyframes::of_keys(scene, &Clip { loop_frames, ..clip.clone() }, usually_loops)
        } else {
            resampled(scene, clip, sample_rate, usually_loops)
        };
        let mut name = one_word(&clip.name);
        if groups.iter().any(|other| other.name.eq_ignore_ascii_case(&name)) {
            name += &format!("_{}", groups.len());
        }
        groups.push(FrameGroup { name, poses, fps, is_loop: looping > 0 || is_only_clip });
    }
    Ok(groups)
}

/// Whether a clip is meant to loop, though its last key may not repeat its first.
pub fn usually_loops(scene: &Scene, clip: &Clip) -> bool {
    scene.clips.len() == 1 || Words::of(&clip.name).has(LOOP_WORDS)
}

/// A clip's name as one word, without the `Armature|` that an exporter may put before it.
fn one_word(name: &str) -> String {
    let name = name.rsplit('|').next().filter(|last| !last.is_empty()).unwrap_or(name);
    let plain = |c: char| if c.is_alphanumeric() || "-.".contains(c) { c } else { '_' };
    name.chars().take(MAX_NAME_LETTERS).map(plain).collect()
}

/// At least `rate` frames a second, with the first and the last on the clip's ends.
fn resampled(scene: &Scene, clip: &Clip, rate: f32, usually_loops: bool) -> Keyframes {
    let seconds = clip.duration();
    let steps = (seconds * rate).ceil();
    let pose_at = |step: usize| clip.sample(scene, seconds * step as f32 / steps.max(1.0));
    let mut poses: Vec<LocalPose> = (0..=steps as usize).map(pose_at).collect();
    let ends_as_it_starts = matches!(&poses[..], [first, .., last] if first.is_like(last));
    if ends_as_it_starts {
        poses.pop();
    }
    let looping = if ends_as_it_starts || usually_loops { poses.len() } else { 0 };
    Keyframes { poses, fps: Keyframes::fps(steps, seconds), looping }
}

/// One line of a `.framegroups` file.
pub fn frame_group_line(name: &str, clip: md3::Clip) -> String {
    let name = one_word(name);
    // Readers take a name from a remark only if it looks like a word. Any other goes in the fifth column.
    let is_a_word = name.starts_with(char::is_alphabetic) && !name.contains('.');
    let mark = if is_a_word { "// " } else { "" };
    let loops = u8::from(clip.looping > 0);
    format!("{} {} {} {loops} {mark}{name}\n", clip.first, clip.count, rounded_fps(clip.fps))
}

/// The text of the `.framegroups` file. Each group is noted in the job too.
pub fn frame_groups_text(job: &mut Job<'_>, groups: &[FrameGroup]) -> String {
    let mut text = String::new();
    let mut first = 0;
    for FrameGroup { name, poses, fps, is_loop } in groups {
        let count = poses.len() as u32;
        let looping = if *is_loop { count } else { 0 };
        text += &frame_group_line(name, md3::Clip { first, count, looping, fps: *fps, reversed: false });
        let frames = format!("frames {first} to {}", first + count - 1);
        job.note(Topic::Row, name, &frames, if *is_loop { "it loops" } else { "it plays once" });
        first += count;
    }
    text
}
