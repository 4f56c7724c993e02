//! What an actor wants to do, whether a person or a bot decided it.

use md3::glam::Vec2;
use md3::{Angle, Gait};

use crate::scene::Input;

/// The way that an actor wants to go, and the controls that it holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Intent {
    /// A unit vector along `heading`, or zero to stand.
    pub direction: Vec2,
    pub heading: Angle,
    /// The controls that are held. `heading` takes the place of the direction keys among them.
    pub held: Input,
}

impl Intent {
    /// With no `heading`, the actor stands.
    pub fn new(heading: Option<Angle>, held: Input) -> Self {
        let direction = heading.map_or(Vec2::ZERO, Angle::direction);
        Self { direction, heading: heading.unwrap_or_default(), held }
    }

    #[inline]
    pub fn moves(&self) -> bool {
        self.direction != Vec2::ZERO
    }

    /// Whether the actor aims apart from where it goes.
    #[inline]
    pub fn strafes(&self) -> bool {
        self.held.contains(Input::STRAFE) || self.held.aim().is_some()
    }

    /// The velocity that the actor wants to have.
    #[inline]
    pub fn velocity(&self) -> Vec2 {
        self.direction * self.gait().speed()
    }

    #[inline]
    pub fn gait(&self) -> Gait {
        let upright = if self.held.contains(Input::WALK) { Gait::Walk } else { Gait::Run };
        if self.held.contains(Input::CROUCH) { Gait::Crouch } else { upright }
    }
}
