//! A subject through time, as the moments to draw for a picture or a GIF.

use md3::{Blend, Clip};

use super::{Subject, period};
use crate::platform::pictures::GIF_FPS;

pub(crate) const LONGEST_GIF_SECONDS: f32 = 30.0;

/// One moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shot {
    /// Of the legs and the torso. A single model goes by the first alone.
    pub frames: [Blend; 2],
    /// For materials that move.
    pub seconds: f32,
}

/// What the legs and the torso do.
pub(crate) struct Playback {
    pub clips: [Option<Clip>; 2],
    /// For a part with no clip.
    pub held: [Blend; 2],
}

impl Playback {
    /// The part whose clip is the longer.
    pub fn lead(&self) -> usize {
        let duration = |part: usize| self.clips[part].map_or(-1.0, |clip| clip.duration());
        usize::from(duration(1) > duration(0))
    }

    /// Once through the longer clip, if that moves. One that does not loop stays on its last frame for a step,
    /// so that it is seen.
    fn once(&self) -> Option<f32> {
        self.clips[self.lead()].filter(|clip| clip.count > 1).map(|clip| clip.count as f32 / clip.fps)
    }

    /// In seconds: once through the animation or, with none, through the materials' motion. `None` if nothing moves.
    pub fn length(&self, subject: &Subject) -> Option<f32> {
        self.once().or_else(|| {
            period::of(
                (0..subject.pieces().len()).flat_map(|piece| subject.drawable.figure().materials(piece, 0)),
            )
        })
    }

    /// The animation starts over at its end, but materials run on.
    pub fn at(&self, seconds: f32) -> Shot {
        let played = self.once().map_or(seconds, |once| seconds % once);
        let frames = [0, 1].map(|part| self.clips[part].map_or(self.held[part], |clip| clip.at(played)));
        Shot { frames, seconds }
    }

    /// The pictures of a GIF that is `seconds` long. There is always one.
    pub fn gif(&self, start: f32, seconds: f32) -> Vec<Shot> {
        let seconds = seconds.min(LONGEST_GIF_SECONDS);
        let count = (seconds * GIF_FPS as f32).round().max(1.0);
        (0..count as u32).map(|index| self.at(start + index as f32 / count * seconds)).collect()
    }
}
