//! A model through time, as the moments to draw for a picture or a GIF.

use md3::{Assembly, Blend, Clip, Part, Piece};

use super::{Preview, period};
use crate::platform::pictures::GIF_FPS;

pub(crate) const MAX_GIF_SECONDS: f32 = 30.0;

/// The pieces that play clips of their own: a player's legs and torso, or else the model itself. Wherever something is
/// kept for the legs and the torso, a single model has only the first.
pub(crate) fn animated_pieces(assembly: &Assembly) -> &[Piece] {
    &assembly.pieces()[..if assembly.is_in_parts() { 2 } else { 1 }]
}

/// One moment of a model's animation and of its materials.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Playhead {
    /// The frames of the legs and of the torso.
    pub frames: [Blend; 2],
    /// The time, for materials that move.
    pub seconds: f32,
}

impl Playhead {
    /// The start of standing still.
    pub fn at_rest(assembly: &Assembly) -> Self {
        let pose = assembly.rest_pose();
        Self { frames: [pose.frames(Part::Legs), pose.frames(Part::Torso)], seconds: 0.0 }
    }
}

/// What the legs and the torso do.
pub(crate) struct Playback {
    /// The clip that each part plays, if it plays one.
    pub clips: [Option<Clip>; 2],
    /// The frames at which a part with no clip stays.
    pub held: [Blend; 2],
}

impl Playback {
    /// The index of the part whose clip is the longer.
    pub fn leading_part(&self) -> usize {
        let [legs, torso] = self.clips.map(|clip| clip.map(|clip| clip.duration()));
        usize::from(torso > legs)
    }

    /// The seconds for once through the longer clip; `None` if that has only one frame. A clip that does not loop
    /// stays on its last frame for a step, so that the frame is seen.
    fn animation_length(&self) -> Option<f32> {
        let clip = self.clips[self.leading_part()]?;
        (clip.count > 1).then(|| clip.count as f32 / clip.fps)
    }

    /// The seconds for once through the animation or, with none, through the materials' motion; `None` if nothing
    /// moves.
    pub fn length(&self, preview: &Preview) -> Option<f32> {
        self.animation_length().or_else(|| period::of(preview.materials()))
    }

    /// The moment that many seconds in. The animation starts over at its end, but materials run on.
    pub fn at(&self, seconds: f32) -> Playhead {
        let into_animation = self.animation_length().map_or(seconds, |length| seconds % length);
        let frames_of =
            |part: usize| self.clips[part].map_or(self.held[part], |clip| clip.at(into_animation));
        Playhead { frames: [frames_of(0), frames_of(1)], seconds }
    }

    /// The moments of a GIF that begins at `start` and is `seconds` long. There is always at least one.
    pub fn gif(&self, start: f32, seconds: f32) -> Vec<Playhead> {
        let seconds = seconds.min(MAX_GIF_SECONDS);
        let count = (seconds * GIF_FPS as f32).round().max(1.0);
        (0..count as u32).map(|index| self.at(start + index as f32 / count * seconds)).collect()
    }
}
