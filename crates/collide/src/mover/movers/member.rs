//! One of the movers, and what it is to each other one.

use glam::Vec2;

use super::Response;
use crate::math::{DVec2, ToF64, max};
use crate::mover::settings::WalkRules;
use crate::mover::{Mover, Step};
use crate::query::minkowski::Grazing;
use crate::slide::{Slider, skin_of};
use crate::world::{BodyId, Filter, View, World};

/// Movers that overlap by more than this many skins are in each other, and not only touching.
pub(super) const MAX_TOUCH_SKINS: f64 = 2.0;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub(super) struct Member {
    pub body: BodyId,
    pub mover: Mover,
    pub filter: Filter,
    pub response: Response,
    /// The motion for the next step.
    pub motion: Vec2,
    pub last_step: Option<Step>,
}

/// How a move runs into another mover.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    /// The other mover's normal.
    pub normal: DVec2,
    /// How far the whole move would go into the other mover.
    pub depth: f64,
}

impl Member {
    pub fn is_soft(&self) -> bool {
        self.response == Response::Soft
    }

    pub fn stands_on(&self, other: &Self) -> bool {
        self.mover.ground.is_some_and(|ground| ground.face.body == other.body)
    }

    /// Whether `other` is an obstacle to the mover, if that sees it. Two that are in each other are free to part.
    pub fn is_blocked_by(&self, other: &Self) -> bool {
        other.body != self.body && !other.is_soft() && !self.is_in(other)
    }

    /// Whether the two overlap by more than rounding.
    pub fn is_in(&self, other: &Self) -> bool {
        let depth = || f64::from(-self.mover.shape.signed_distance(&other.mover.shape));
        self.mover.shape.overlaps(&other.mover.shape)
            && depth() > max(self.skin(), other.skin()) * MAX_TOUCH_SKINS
    }

    /// How a move by `motion` would run into `other`, if that is an obstacle to the mover. `grazing` says whether it
    /// counts if the move goes in only by rounding.
    pub fn meeting(&self, motion: DVec2, other: &Self, world: &World, grazing: Grazing) -> Option<Meeting> {
        let view = View::new(world, &self.filter);
        let slot = view.find(other.body).filter(|_| self.is_blocked_by(other))?;
        let slider = Slider::new(&view, &self.mover.shape);
        let slider = if grazing == Grazing::Hits { slider.strict() } else { slider };
        let stop = slider.stop_at(&slider.start, motion, &view.obstacle(slot))?;
        Some(Meeting { normal: stop.normal, depth: (stop.travel - motion).dot(stop.normal) })
    }

    pub fn rules(&self) -> Option<WalkRules> {
        WalkRules::new(&self.mover.settings)
    }

    pub fn center(&self) -> DVec2 {
        self.mover.bounds().center().to_f64()
    }

    /// The depth of an overlap that is only rounding, where the mover is.
    pub fn skin(&self) -> f64 {
        skin_of(&self.mover.bounds()).max_element()
    }
}
