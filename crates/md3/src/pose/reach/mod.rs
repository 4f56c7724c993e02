//! Tables of how far a player's legs, torso and head reach in each frame. They spare a footprint reading any vertex.

mod groups;
mod lanes;
mod legs;
mod upper;

use std::sync::Arc;

use glam::{Vec3, Vec4};

pub(super) use self::upper::{Projection, Waist};
use self::{legs::Outlines, upper::UpperBody};
use super::joint::Joint;
use crate::{AnimationConfig, Model};

/// The reach of no vertices. It is finite, so that blending two of them gives no NaN.
const NOWHERE: f32 = -262_144.0;

/// What is kept of one player's vertices.
pub(super) struct Tables {
    pub legs: Outlines,
    pub upper: UpperBody,
}

impl Tables {
    pub fn new([legs, torso, head]: &[Arc<Model>; 3], neck: &Joint, config: &AnimationConfig) -> Self {
        let upper = UpperBody::new(torso, head, neck, config);
        Self { legs: Outlines::new(legs, upper.is_empty), upper }
    }

    /// Every number in the tables.
    pub fn vectors(&self) -> impl Iterator<Item = Vec4> {
        self.legs.vectors().copied().chain(self.upper.vectors())
    }
}

/// Every vertex of one frame.
fn positions(model: &Model, frame: usize) -> impl Iterator<Item = Vec3> {
    model.surfaces().iter().flat_map(move |surface| surface.frame(frame)).map(|vertex| vertex.position())
}
