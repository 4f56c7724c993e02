//! Where the viewer is in time, for the legs and the torso apart.

use md3::{Animation, Blend, Clip, NamedClip, Part};

use crate::content::{Playback, Shot, Subject};

/// How long an animation that does not loop rests on its last frame before it starts over.
const REST_SECONDS: f32 = 0.6;

/// One part's animation. A single model uses the legs' alone.
#[derive(Clone, Default)]
pub(super) struct Lane {
    /// A clip's name. `None` plays every frame of the file.
    pub animation: Option<String>,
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
        Self { lanes: Default::default(), playing: false, speed: 1.0, interpolate: true, seconds: 0.0 }
    }
}

/// Each lane at the start of its idle animation.
fn idling(subject: &Subject) -> [Lane; 2] {
    let idle = subject.drawable.figure().assembly().config().clip(Animation::LegsIdle);
    let names = match subject.asset.player() {
        Some(_) => {
            [Animation::LegsIdle, Animation::TorsoStand].map(|animation| Some(animation.name().into()))
        }
        None => [
            subject
                .asset
                .clips()
                .iter()
                .find(|named| named.clip.first == idle.first)
                .map(|named| named.name.clone()),
            None,
        ],
    };
    names.map(|animation| Lane { animation, step: 0.0 })
}

impl Timeline {
    /// For another model. It keeps the animations if that has them too.
    pub fn start_over(&mut self, subject: &Subject) {
        let parts = if subject.asset.player().is_some() { 2 } else { 1 };
        let is_known =
            |lane: &Lane| lane.animation.as_ref().is_some_and(|name| subject.asset.clip(name).is_ok());
        if self.lanes[..parts].iter().all(is_known) {
            self.lanes.iter_mut().for_each(|lane| lane.step = 0.0);
        } else {
            self.lanes = idling(subject);
        }
    }

    /// Looked up afresh each time, so that a reloaded `animation.cfg` takes effect.
    pub fn clips(&self, subject: &Subject) -> [Clip; 2] {
        [0, 1].map(|lane| {
            let named = self.lanes[lane].animation.as_ref().and_then(|name| subject.asset.clip(name).ok());
            named.map_or_else(|| subject.all_frames(Part::ALL[lane]), |named| named.clip)
        })
    }

    fn is_whole_body(&self) -> bool {
        self.lanes[0].animation.is_some() && self.lanes[0].animation == self.lanes[1].animation
    }

    /// One for the whole body takes both lanes, and leaving it frees both.
    pub fn choose(&mut self, subject: &Subject, lane: usize, clip: Option<&NamedClip>) {
        if self.is_whole_body() {
            self.lanes = idling(subject);
        }
        self.lanes[lane] = Lane { animation: clip.map(|clip| clip.name.clone()), step: 0.0 };
        if clip.is_some_and(|clip| clip.moves_legs && clip.moves_torso) {
            self.lanes[1 - lane] = self.lanes[lane].clone();
        }
    }

    /// Moves one lane, and the other with it if they play the same animation.
    pub fn scrub(&mut self, lane: usize, step: f32) {
        self.playing = false;
        self.lanes[lane].step = step;
        if self.is_whole_body() {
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

    pub fn shot(&self, subject: &Subject) -> Shot {
        // Materials start over each hour.
        Shot { frames: self.frames(self.clips(subject)), seconds: (self.seconds % 3600.0) as f32 }
    }

    /// The chosen animations, at the chosen speed.
    pub fn playback(&self, subject: &Subject) -> Playback {
        let mut clips = self.clips(subject).map(|clip| Some(Clip { fps: clip.fps * self.speed, ..clip }));
        clips[1].take_if(|_| subject.asset.player().is_none());
        Playback { clips, held: subject.rest() }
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
    use crate::content::{Assets, Choice};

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
        let choice = Choice { model: "wisp".into(), ..Choice::default() };
        let subject = Subject::load(&choice, &Assets::open(&[]).unwrap()).unwrap();
        let mut timeline = Timeline::default();
        timeline.choose(&subject, 1, subject.asset.clip("BOTH_DEATH1").ok());
        timeline.scrub(0, 2.5);
        assert!(
            timeline
                .lanes
                .iter()
                .all(|lane| lane.animation.as_deref() == Some("BOTH_DEATH1") && lane.step == 2.5)
        );
        timeline.choose(&subject, 0, subject.asset.clip("LEGS_RUN").ok());
        assert_eq!(timeline.lanes.map(|lane| lane.animation.unwrap()), ["LEGS_RUN", "TORSO_STAND"]);
    }
}
