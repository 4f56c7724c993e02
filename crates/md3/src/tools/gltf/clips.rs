//! Which clips to write, and in what order.

use super::Options;
use crate::{Animation, Assembly, Clip, Error, NamedClip};

/// The clips that the options name, or else all of them. A model with none gets one of all its frames, called `name`.
pub(super) fn chosen(assembly: &Assembly, name: &str, options: &Options) -> Result<Vec<NamedClip>, Error> {
    let mut clips: Vec<NamedClip> = Vec::new();
    for name in &options.clips {
        let clip = assembly.config().clip_named(name)?;
        if !clips.contains(clip) {
            clips.push(clip.clone());
        }
    }
    if clips.is_empty() {
        clips = assembly.config().clips().to_vec();
        // Blender opens a file in its first clip, so the standing ones come first.
        for animation in [Animation::TorsoStand, Animation::LegsIdle] {
            move_to_front(&mut clips, animation, assembly.config().clip(animation));
        }
    }
    let frame_count = assembly.root().model().frame_count();
    if clips.is_empty() && frame_count > 1 {
        clips.push(NamedClip::new(name, Clip { looping: 0, ..Clip::all_frames(frame_count) }));
    }
    Ok(clips)
}

/// Moves the clip that is named for `animation`, or else the one that has its frames, to the front.
fn move_to_front(clips: &mut [NamedClip], animation: Animation, frames: Clip) {
    let has_name = |named: &NamedClip| named.name == animation.name();
    let has_frames = |named: &NamedClip| {
        named.moves_legs == animation.moves_legs()
            && named.clip.first == frames.first
            && named.clip.count == frames.count
    };
    if let Some(index) = clips.iter().position(has_name).or_else(|| clips.iter().position(has_frames)) {
        clips[..=index].rotate_right(1);
    }
}
