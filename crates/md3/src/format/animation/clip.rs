//! One animation's frames.

use crate::{Blend, Error};

/// The highest frame number, which keeps a [`Track`](crate::Track) small. The game's own limit is 1,024.
pub(super) const MAX_FRAMES: f32 = u16::MAX as f32;
/// The game counts whole milliseconds, so it can go no faster.
const MAX_FPS: f32 = 1000.0;

/// A run of frames and its speed, as in a row of `animation.cfg`.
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
    /// Whether the clip plays from its highest frame down.
    pub reversed: bool,
}

impl Clip {
    /// The most clips that one file may give, which is far more than any game defines.
    pub(crate) const MAX_IN_A_FILE: usize = 4096;

    pub(crate) fn too_many(line: usize) -> Error {
        Error::on_line(line, format!("there are over {} animations", Self::MAX_IN_A_FILE))
    }

    /// A clip from a text file's numbers, which may be anything finite. A negative count plays in reverse.
    pub(crate) fn from_numbers(first: f32, count: f32, looping: f32, fps: f32) -> Self {
        let whole = |frames: f32| frames.clamp(0.0, MAX_FRAMES) as u32;
        Self {
            first: whole(first),
            count: whole(count.abs()),
            looping: whole(looping),
            fps: if fps > 0.0 { fps.clamp(1.0 / MAX_FPS, MAX_FPS) } else { 1.0 },
            reversed: count < 0.0,
        }
    }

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
        Blend::between(self.frame(steps.from), self.frame(steps.to), steps.weight)
    }

    /// Seconds until it holds its last frame or, if it loops, until it is back at the start of the loop.
    pub fn duration(&self) -> f32 {
        (self.last_step() + u32::from(self.looping > 0)) as f32 / self.fps
    }

    /// The highest frame that it shows.
    pub(crate) fn end(&self) -> u32 {
        self.first.saturating_add(self.last_step())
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
