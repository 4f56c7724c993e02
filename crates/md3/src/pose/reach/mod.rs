//! Tables of how far a player's legs, torso and head reach in each frame. They spare a footprint reading any vertex.
//!
//! | Table | Bounds | Made |
//! |---|---|---|
//! | `outline` | The legs, in each frame | At once |
//! | `upright` | The upper body and the whole, in each pair of frames, while the torso has no pitch | When a pair is first needed |
//! | `upper` | The upper body at any tilt, more loosely and more slowly | At once |
//!
//! `batch` blends the first two into the bounds of upright poses.

mod batch;
mod groups;
mod outline;
mod upper;
mod upright;

use std::sync::Arc;

use glam::{Vec3, Vec4};

pub(super) use self::{
    batch::{Batch, Reach},
    outline::Turned,
};
use self::{outline::Outline, upper::UpperBody, upright::Upright};
use super::joint::Joint;
use crate::{AnimationConfig, Model};

/// The reach of no vertices. It is finite, so that blending two of them gives no NaN.
const NOWHERE: f32 = -262_144.0;

/// What is kept of one player's vertices.
pub(super) struct Tables {
    /// The legs' outline in each frame.
    pub legs: Vec<Outline>,
    pub upper: UpperBody,
    /// `None` for a model that is too large or too irregular for such a table.
    pub upright: Option<Upright>,
}

impl Tables {
    pub fn new(parts: &[Arc<Model>; 3], waist: &Joint, neck: &Joint, config: &AnimationConfig) -> Self {
        let [legs, torso, head] = parts;
        let upper = UpperBody::new(torso, head, neck, config);
        // A model with no vertex at all is a point.
        let is_a_point = upper.is_empty && positions(legs, 0).next().is_none();
        let outline = |frame| {
            let points = positions(legs, frame).chain(is_a_point.then_some(Vec3::ZERO));
            Outline::of(points.map(Vec3::truncate))
        };
        let legs: Vec<Outline> = (0..legs.frame_count().max(1)).map(outline).collect();
        let upright = Upright::new(&legs, &upper, [torso, head], waist, neck);
        Self { legs, upper, upright }
    }

    /// Every number that the tables take from the vertices at once.
    pub fn vectors(&self) -> impl Iterator<Item = Vec4> {
        self.legs.iter().flat_map(|outline| outline.0).chain(self.upper.vectors())
    }
}

/// Every vertex of one frame.
fn positions(model: &Model, frame: usize) -> impl Iterator<Item = Vec3> {
    model.surfaces().iter().flat_map(move |surface| surface.frame(frame)).map(|vertex| vertex.position())
}
