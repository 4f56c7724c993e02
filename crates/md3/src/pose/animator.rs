//! Playback of a whole player.

use std::sync::Arc;

use crate::{Animation, AnimationConfig, Blend, Track};

/// Runs a player's legs and torso apart. [`Assembly::animator`](crate::Assembly::animator) makes one.
#[derive(Clone, Debug, PartialEq)]
pub struct Animator {
    config: Arc<AnimationConfig>,
    legs: Track,
    torso: Track,
}

impl Animator {
    /// Starts standing: `LEGS_IDLE` and `TORSO_STAND`.
    pub fn new(config: impl Into<Arc<AnimationConfig>>) -> Self {
        let config = config.into();
        let legs = Track::new(&config, Animation::LegsIdle);
        let torso = Track::new(&config, Animation::TorsoStand);
        Self { config, legs, torso }
    }

    /// Changes the parts that `animation` moves, unless they are playing it already.
    pub fn play(&mut self, animation: Animation) {
        self.change(animation, Track::play);
    }

    /// Plays `animation` from its start, even if it is playing already.
    pub fn restart(&mut self, animation: Animation) {
        self.change(animation, Track::restart);
    }

    /// Moves time on. A negative or non-finite time does nothing.
    pub fn advance(&mut self, seconds: f32) {
        self.advance_apart(seconds, seconds);
    }

    pub(super) fn advance_apart(&mut self, legs_seconds: f32, torso_seconds: f32) {
        self.legs.advance(&self.config, legs_seconds);
        self.torso.advance(&self.config, torso_seconds);
    }

    pub(super) fn config(&self) -> &AnimationConfig {
        &self.config
    }

    /// The frames of `lower.md3`.
    pub fn legs(&self) -> Blend {
        self.legs.blend()
    }

    /// The frames of `upper.md3`.
    pub fn torso(&self) -> Blend {
        self.torso.blend()
    }

    /// The legs' playback.
    pub fn legs_track(&self) -> Track {
        self.legs
    }

    /// The torso's playback.
    pub fn torso_track(&self) -> Track {
        self.torso
    }

    fn change(&mut self, animation: Animation, how: fn(&mut Track, &AnimationConfig, Animation)) {
        if animation.moves_legs() {
            how(&mut self.legs, &self.config, animation);
        }
        if animation.moves_torso() {
            how(&mut self.torso, &self.config, animation);
        }
    }
}
