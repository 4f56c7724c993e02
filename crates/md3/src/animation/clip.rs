//! One animation's frames.

use crate::Blend;

/// One row of `animation.cfg`.
///
/// A *step* counts the frames played since the start, through any number of loops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clip {
    /// The lowest frame, in the part's own file.
    pub first: u32,
    /// The number of frames. A clip of 0 frames holds `first`.
    pub count: u32,
    /// How many of the final steps repeat; 0 holds the last.
    pub looping: u32,
    /// Steps per second.
    pub fps: f32,
    /// Whether it plays from its highest frame down.
    pub reversed: bool,
}

impl Clip {
    /// Loops all of a model's frames at 15 fps. An MD3 stores no speed of its own.
    pub fn all_frames(frame_count: usize) -> Self {
        let count = frame_count as u32;
        Self { first: 0, count, looping: count, fps: 15.0, reversed: false }
    }

    /// The frame shown at a step.
    #[inline]
    pub fn frame(&self, step: u32) -> u32 {
        let step = self.wrap(step);
        self.first.saturating_add(if self.reversed { self.last_step() - step } else { step })
    }

    /// The pose `seconds` after the start. The blend runs across the end of a loop.
    ///
    /// ```
    /// let run = md3::Clip { first: 10, count: 4, looping: 4, fps: 2.0, reversed: false };
    /// assert_eq!(run.at(1.75), md3::Blend::new(13, 10, 0.5));
    /// ```
    pub fn at(&self, seconds: f32) -> Blend {
        let steps = Blend::from(seconds * self.fps);
        let (from, to) = (self.frame(steps.from), self.frame(steps.to));
        Blend::new(from, to, if from == to { 0.0 } else { steps.weight })
    }

    /// Seconds until it holds its last frame or, if it loops, until it is back at the start of the loop.
    pub fn duration(&self) -> f32 {
        (self.last_step() + u32::from(self.looping > 0)) as f32 / self.fps
    }

    #[inline]
    pub(crate) fn last_step(&self) -> u32 {
        self.count.saturating_sub(1)
    }

    /// The step in `0..=last_step` that shows the same frame.
    #[inline]
    pub(crate) fn wrap(&self, step: u32) -> u32 {
        let looping = self.looping.min(self.count);
        match step.checked_sub(self.count) {
            None => step,
            Some(_) if looping == 0 => self.last_step(),
            Some(0) => self.count - looping,
            Some(past) => self.count - looping + past % looping,
        }
    }
}
