//! How a body went from one place to another.

use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::math::lanes::{greater, lesser};
use crate::math::{DVec2, ToF64, narrow};
use crate::shape::{Aabb, Convex};

/// Two sets of corners are one shape if turning leaves no more than this share of their spread unexplained: a corner may
/// be out by about 1% of the shape's size.
const MAX_MISFIT: f64 = 1e-4;

/// A rigid motion: a move, and then a turn about a pivot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub(crate) struct Motion {
    by: Vec2,
    /// The turn as a unit vector, which is `Vec2::X` for none.
    turn: Vec2,
    pivot: Vec2,
}

impl Motion {
    pub const fn shift(by: Vec2) -> Self {
        Self { by, turn: Vec2::X, pivot: Vec2::ZERO }
    }

    /// The motion with the least turn that takes `from` to `to`; `None` unless they are one shape and it has turned.
    #[inline]
    pub fn turning(from: &Convex, to: &Convex) -> Option<Self> {
        let may_have_turned =
            from.count == to.count && from.count > 1 && !from.corners.are_same_as(&to.corners);
        if may_have_turned { Self::best_fit(from, to) } else { None }
    }

    fn best_fit(from: &Convex, to: &Convex) -> Option<Self> {
        let count = usize::from(from.count);
        let (from_center, from_arms) = about_center(from);
        let (to_center, to_arms) = about_center(to);
        let spread = |arms: &[DVec2]| arms.iter().map(|arm| arm.length_squared()).sum::<f64>();
        let mean_spread = (spread(&from_arms) + spread(&to_arms)) / 2.0;
        // Either list may start at any corner. For each way of matching them, the best turn is the direction of this sum
        // (the Procrustes problem), and its length is the whole spread only if the turn is a perfect fit.
        let fit = |first: usize| {
            (0..count).fold(DVec2::ZERO, |sum, at| {
                sum + from_arms[at].conjugate().rotate(to_arms[(first + at) % count])
            })
        };
        let fits = (0..count).map(fit).filter(|sum| sum.length() >= mean_spread * (1.0 - MAX_MISFIT));
        let turn = narrow(fits.max_by(|a, b| a.x.total_cmp(&b.x))?.try_normalize()?);
        let motion = Self { by: narrow(to_center - from_center), turn, pivot: narrow(to_center) };
        motion.has_turned().then_some(motion)
    }

    #[inline]
    pub fn has_turned(&self) -> bool {
        self.turn != Vec2::X
    }

    /// The farthest that the motion takes any point along an axis. With a turn there is no limit.
    #[inline]
    pub fn length(&self) -> f32 {
        if self.has_turned() { f32::INFINITY } else { self.by.abs().max_element() }
    }

    /// The sine of the turn's angle.
    pub fn sine(&self) -> f64 {
        self.turn.y.into()
    }

    /// How far the motion takes `point`.
    #[inline]
    pub fn displacement_of(&self, point: DVec2) -> DVec2 {
        if !self.has_turned() {
            return self.by.to_f64();
        }
        let arm = point + self.by.to_f64() - self.pivot.to_f64();
        self.by.to_f64() + (self.turn.to_f64().rotate(arm) - arm)
    }

    /// This motion followed by `next`.
    #[inline]
    pub fn then(&self, next: &Self) -> Self {
        if !self.has_turned() {
            return Self { by: narrow(self.by.to_f64() + next.by.to_f64()), ..*next };
        }
        // The whole motion turns about wherever this one's pivot ends.
        let onwards = next.displacement_of(self.pivot.to_f64());
        let by = narrow(self.by.to_f64() + onwards);
        let turn = self.turn.to_f64().rotate(next.turn.to_f64()).normalize_or(DVec2::X);
        Self { by, turn: narrow(turn), pivot: narrow(self.pivot.to_f64() + onwards) }
    }

    /// Whether the motion could have been made here.
    #[cfg(feature = "serde")]
    pub fn is_sound(&self) -> bool {
        self.by.is_finite() && self.pivot.is_finite() && self.turn.is_normalized()
    }
}

/// The mean of the corners, and the vector from there to each. Unused places have zero.
fn about_center(shape: &Convex) -> (DVec2, [DVec2; Convex::MAX_CORNERS]) {
    let center = shape.exact_corners().fold(DVec2::ZERO, |sum, corner| sum + corner) / f64::from(shape.count);
    let mut arms = [DVec2::ZERO; Convex::MAX_CORNERS];
    for (arm, corner) in arms.iter_mut().zip(shape.exact_corners()) {
        *arm = corner - center;
    }
    (center, arms)
}

/// How far a body went whose bounds changed `from` one box `to` another: on each axis, as far as both sides went
/// together. So a box that only grows has not moved. It is always finite.
#[inline(always)]
pub(crate) fn shift_between(from: &Aabb, to: &Aabb) -> Vec2 {
    // An endless side gives NaN, and goes as far as the other does.
    let sides = to.sides() - from.sides();
    let sides = Vec4::select(sides.cmpeq(sides), sides, sides.zwxy());
    let least = lesser(sides, sides.zwxy());
    let most = greater(sides, sides.zwxy());
    let shared = greater(least, Vec4::ZERO) + lesser(most, Vec4::ZERO);
    Vec4::select(shared.abs().cmple(Vec4::MAX), shared, Vec4::ZERO).xy()
}
