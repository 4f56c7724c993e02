//! Where the viewer is in time, for the legs and the torso apart.

use md3::{Animation, Blend, Clip, Part};

use crate::content::Subject;

/// How long an animation that does not loop rests on its last frame before it starts over.
const REST_SECONDS: f32 = 0.6;

/// One part's animation. A single model uses the legs' alone.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    /// `None` plays every frame of the file.
    pub animation: Option<Animation>,
    /// Fractional frames since the animation's start.
    pub step: f32,
}

pub(super) struct Timeline {
    pub lanes: [Lane; 2],
    pub playing: bool,
    pub speed: f32,
    pub interpolate: bool,
    /// For materials that move.
    pub seconds: f64,
}

impl Default for Timeline {
    fn default() -> Self {
        let lanes =
            [Animation::LegsIdle, Animation::TorsoStand].map(|a| Lane { animation: Some(a), step: 0.0 });
        Self { lanes, playing: false, speed: 1.0, interpolate: true, seconds: 0.0 }
    }
}

impl Timeline {
    /// Looked up afresh each time, so that a reloaded `animation.cfg` takes effect.
    pub fn clips(&self, subject: &Subject) -> [Clip; 2] {
        [0, 1].map(|lane| match subject.asset.player().zip(self.lanes[lane].animation) {
            Some((player, animation)) => player.config().clip(animation),
            None => subject.all_frames(Part::ALL[lane]),
        })
    }

    /// One for the whole body takes both lanes, and leaving it frees both.
    pub fn choose(&mut self, lane: usize, animation: Option<Animation>) {
        let whole_body =
            |animation: Option<Animation>| animation.is_some_and(|a| a.moves_legs() && a.moves_torso());
        if whole_body(animation) {
            self.lanes = [Lane { animation, step: 0.0 }; 2];
        } else if whole_body(self.lanes[lane].animation) {
            self.lanes = Self::default().lanes;
        }
        self.lanes[lane] = Lane { animation, step: 0.0 };
    }

    /// Moves one lane, and the other with it if they play the same animation.
    pub fn scrub(&mut self, lane: usize, step: f32) {
        self.playing = false;
        self.lanes[lane].step = step;
        if self.lanes[lane].animation.is_some() && self.lanes[0].animation == self.lanes[1].animation {
            self.lanes[1 - lane].step = step;
        }
    }

    pub fn advance(&mut self, clips: [Clip; 2], seconds: f32) {
        if !self.playing {
            return;
        }
        self.seconds += f64::from(seconds * self.speed);
        for (lane, clip) in self.lanes.iter_mut().zip(clips) {
            let (count, looping) = (clip.count as f32, clip.looping as f32);
            lane.step += seconds * self.speed * clip.fps;
            if looping > 0.0 && lane.step >= count {
                lane.step = (count - looping).max(0.0) + (lane.step - count) % looping;
            } else if lane.step >= count + REST_SECONDS * clip.fps {
                lane.step = 0.0;
            }
        }
    }

    /// Pauses on the next keyframe or the one before, going round.
    pub fn step(&mut self, clips: [Clip; 2], forward: bool) {
        self.playing = false;
        for (lane, clip) in self.lanes.iter_mut().zip(clips) {
            let step = if forward { lane.step.floor() + 1.0 } else { lane.step.ceil() - 1.0 };
            lane.step = step.rem_euclid(clip.count.max(1) as f32);
        }
    }

    pub fn frames(&self, clips: [Clip; 2]) -> [Blend; 2] {
        [0, 1].map(|lane| {
            let (clip, step) = (clips[lane], self.lanes[lane].step);
            let weight = if self.interpolate { step.fract() } else { 0.0 };
            Blend::new(clip.frame(step as u32), clip.frame((step as u32).saturating_add(1)), weight)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLIPS: [Clip; 2] = [
        Clip { first: 10, count: 4, looping: 4, fps: 2.0, reversed: false },
        Clip { first: 20, count: 3, looping: 0, fps: 2.0, reversed: false },
    ];

    #[test]
    fn playing_blends_across_a_loop_and_holds_a_last_frame() {
        let mut timeline = Timeline { playing: true, speed: 0.5, ..Timeline::default() };
        timeline.advance(CLIPS, 3.5);
        assert_eq!(timeline.frames(CLIPS), [Blend::new(13, 10, 0.5), Blend::new(22, 22, 0.5)]);
        timeline.interpolate = false;
        assert_eq!(timeline.frames(CLIPS)[0].weight, 0.0);
    }

    #[test]
    fn stepping_lands_on_keyframes_and_goes_round() {
        let mut timeline = Timeline::default();
        timeline.scrub(0, 1.4);
        timeline.step(CLIPS, false);
        assert_eq!(timeline.frames(CLIPS).map(|blend| (blend.from, blend.weight)), [(11, 0.0), (22, 0.0)]);
    }

    #[test]
    fn a_death_takes_both_lanes_until_one_leaves_it() {
        let mut timeline = Timeline::default();
        timeline.choose(1, Some(Animation::BothDeath1));
        timeline.scrub(0, 2.5);
        assert!(
            timeline
                .lanes
                .iter()
                .all(|lane| lane.animation == Some(Animation::BothDeath1) && lane.step == 2.5)
        );
        timeline.choose(0, Some(Animation::LegsRun));
        assert_eq!(
            timeline.lanes.map(|lane| lane.animation),
            [Some(Animation::LegsRun), Some(Animation::TorsoStand)]
        );
    }
}
