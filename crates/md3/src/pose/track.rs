//! Playback of one part.

use crate::{Animation, AnimationConfig, Blend, Clip};

/// The slowest that the two blends of a change of animation run, so that a slow clip cannot delay it.
const CHANGE_FPS: f32 = 15.0;

/// Where one part is in its animation: 16 bytes, with no heap and no reference, for crowds.
///
/// The pose is always two frames and a weight. A change of animation finishes the current blend, then blends
/// to the new first frame, so nothing pops; together they take at most 2/15 s. The same calls give the same
/// bits on every machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Track {
    /// How far the blend is from frame `from` to frame `to`.
    weight: f32,
    /// How much the weight grows in a second.
    rate: f32,
    from: u16,
    to: u16,
    /// While playing, the clip's step that `to` shows.
    step: u16,
    animation: Animation,
    phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    /// Finishing a blend of the animation before.
    Leaving,
    /// Blending to the first frame.
    Entering,
    /// Blending from one step of the clip to the next.
    Playing,
    /// On the last frame of a clip that does not loop.
    Holding,
}

impl Track {
    /// Starts on the first frame of `animation`.
    pub fn new(config: &AnimationConfig, animation: Animation) -> Self {
        let mut track =
            Self { weight: 0.0, rate: 0.0, from: 0, to: 0, step: 0, animation, phase: Phase::Playing };
        track.go_to_step(&config.clip(animation), 0, 0.0);
        track
    }

    /// Changes to `animation`, unless that is the current one.
    #[inline]
    pub fn play(&mut self, config: &AnimationConfig, animation: Animation) {
        if animation != self.animation {
            self.restart(config, animation);
        }
    }

    /// Changes to the start of `animation`, even if that is the current one.
    pub fn restart(&mut self, config: &AnimationConfig, animation: Animation) {
        self.animation = animation;
        if self.weight == 0.0 || self.from == self.to {
            self.enter(&config.clip(animation), self.from);
        } else {
            self.phase = Phase::Leaving;
            self.rate = self.rate.max(CHANGE_FPS);
        }
    }

    /// Moves time on. A negative or non-finite time does nothing.
    #[inline]
    pub fn advance(&mut self, config: &AnimationConfig, seconds: f32) {
        let weight = self.weight + self.rate * seconds;
        if (self.weight..1.0).contains(&weight) {
            self.weight = weight;
        } else if (1.0..f32::INFINITY).contains(&weight) {
            self.pass_frames(&config.clip(self.animation), weight);
        }
    }

    /// The animation last asked for.
    #[inline]
    pub fn animation(&self) -> Animation {
        self.animation
    }

    /// The pose, in frames of the part's own file. If the config names frames that the model lacks, so
    /// does this: see [`Model::clamp`](crate::Model::clamp).
    #[inline]
    pub fn blend(&self) -> Blend {
        Blend::new(self.from.into(), self.to.into(), self.weight)
    }

    /// Whether the track has reached the last frame of a clip that does not loop.
    #[inline]
    pub fn finished(&self, config: &AnimationConfig) -> bool {
        self.phase == Phase::Holding && config.clip(self.animation).looping == 0
    }

    /// Moves on to later frames, since `weight` has reached 1 or more. Only a change of animation, or a leap past a loop's end, divides.
    fn pass_frames(&mut self, clip: &Clip, mut weight: f32) {
        if self.phase == Phase::Leaving {
            let seconds_over = (weight - 1.0) / self.rate;
            self.enter(clip, self.to);
            weight = seconds_over * self.rate;
            if weight < 1.0 {
                self.weight = weight;
                return;
            }
        }
        let mut steps_over = weight - 1.0;
        if self.phase == Phase::Entering {
            steps_over *= clip.fps / self.rate;
        }
        let whole = steps_over as u32;
        let fraction = steps_over - whole as f32;
        // A leap too long for a `u32` leaves more than a fraction.
        let weight = if fraction < 1.0 { fraction } else { 0.0 };
        self.go_to_step(clip, whole.saturating_add(self.step.into()), weight);
    }

    /// Starts the blend from a frame of the old animation to the first of `clip`.
    fn enter(&mut self, clip: &Clip, from: u16) {
        self.from = from;
        self.to = narrow(clip.frame(0));
        self.step = 0;
        self.weight = 0.0;
        self.rate = clip.fps.max(CHANGE_FPS);
        self.phase = Phase::Entering;
    }

    /// Starts the blend from a step of `clip` to the next, or holds the step if it is the last.
    #[inline]
    fn go_to_step(&mut self, clip: &Clip, step: u32, weight: f32) {
        let step = clip.wrap(step);
        let next = clip.wrap(step + 1);
        self.from = narrow(clip.frame(step));
        self.to = narrow(clip.frame(next));
        self.step = narrow(next);
        if next == step {
            self.weight = 0.0;
            self.rate = 0.0;
            self.phase = Phase::Holding;
        } else {
            self.weight = weight;
            self.rate = clip.fps;
            self.phase = Phase::Playing;
        }
    }
}

#[inline]
fn narrow(frame: u32) -> u16 {
    u16::try_from(frame).unwrap_or(u16::MAX)
}
