use core::f64::consts::PI;

use glam::Vec2;

use crate::dvec2::{DVec2, ToF64, max, min, sqrt};
use crate::scene::LEAST_TILT;

/// How a [`Mover`](crate::Mover) treats slopes and steps. Lengths are in your own unit. A number that is negative or
/// NaN counts as zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct MoverSettings {
    /// The direction against gravity. If it is zero, every surface is a wall and the other settings do nothing.
    pub up: Vec2,
    /// The steepest slope that is ground, in radians. The mover stands still on ground, and slides down and cannot
    /// climb anything steeper.
    pub max_slope: f32,
    /// The highest step that it walks up.
    pub step_height: f32,
    /// The highest step that it walks down without leaving the ground. Unless this is zero, it also follows ground that
    /// slopes away, at any speed.
    pub snap_distance: f32,
}

impl MoverSettings {
    /// For a game seen from the side: `up` is `Vec2::Y` or, if y runs down the screen, `Vec2::NEG_Y`.
    ///
    /// Slopes of up to 50° are ground. The step height is zero and the snap distance 0.01, which follows ramps but no
    /// stairs: set both to suit your unit.
    pub const fn platformer(up: Vec2) -> Self {
        Self { up, max_slope: 50f32.to_radians(), step_height: 0.0, snap_distance: 0.01 }
    }

    /// For a game seen from above: there is no ground, and the mover slides along whatever it meets.
    pub const fn top_down() -> Self {
        Self::platformer(Vec2::ZERO)
    }
}

/// The settings of a mover that has an up, made sound.
#[derive(Clone, Copy)]
pub(super) struct Gait {
    pub up: DVec2,
    /// The least that the normal of ground has along `up`.
    level: f64,
    pub step_height: f64,
    pub snap_distance: f64,
}

impl Gait {
    /// Covers the rounding of an angle and of a ramp's corners, so that a limit of 45° takes a ramp of 45°.
    const SLACK: f64 = 1e-5;

    /// No ramp is followed that falls more steeply than this, in heights for each length.
    const MAX_GRADIENT: f64 = 8.0;

    #[inline]
    pub fn new(settings: &MoverSettings) -> Option<Self> {
        let (up, sound) = (settings.up.to_f64(), |value: f32| min(max(value.into(), 0.0), f32::MAX.into()));
        (settings.up.is_finite() && settings.up != Vec2::ZERO).then(|| Self {
            up: up / up.length(),
            level: max(cosine(min(sound(settings.max_slope), PI / 2.0)) - Self::SLACK, LEAST_TILT),
            step_height: sound(settings.step_height),
            snap_distance: sound(settings.snap_distance),
        })
    }

    /// The level direction that is to the right when y is up.
    #[inline(always)]
    pub fn side(&self) -> DVec2 {
        -self.up.perp()
    }

    #[inline(always)]
    pub fn is_ground(&self, normal: DVec2) -> bool {
        normal.dot(self.up) >= self.level
    }

    #[inline(always)]
    pub fn is_ceiling(&self, normal: DVec2) -> bool {
        self.is_ground(-normal)
    }

    /// The most that ground falls for each length along it.
    #[inline]
    pub fn max_gradient(&self) -> f64 {
        min(sqrt(1.0 - self.level * self.level) / self.level, Self::MAX_GRADIENT)
    }
}

/// By Taylor's series, to within 10⁻⁸ up to a right angle. `core` has no cosine, and platforms' differ.
#[inline]
fn cosine(angle: f64) -> f64 {
    [132.0, 90.0, 56.0, 30.0, 12.0, 2.0]
        .iter()
        .fold(1.0, |rest, divisor| 1.0 - angle * angle * (1.0 / divisor) * rest)
}
