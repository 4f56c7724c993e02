use core::f64::consts::PI;

use glam::Vec2;

use crate::math::{DVec2, ToF64, cosine, max, min, sqrt};
use crate::slide::MIN_TILT;

/// How a [`Mover`](crate::Mover) treats slopes and steps. Lengths are in your own unit. A number that is negative or
/// NaN counts as zero.
///
/// ```
/// use collide::{MoverSettings, Vec2};
///
/// let settings = MoverSettings::platformer(Vec2::Y)
///     .with_max_slope(45f32.to_radians())
///     .with_step_height(5.0)
///     .with_snap_distance(6.0);
/// assert_eq!(settings.step_height, 5.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct MoverSettings {
    /// The direction against gravity. If it is zero, every surface is a wall and the other settings do nothing.
    pub up: Vec2,
    /// The steepest slope that is ground, in radians. The mover stands still on ground, and slides down and cannot
    /// climb anything steeper.
    pub max_slope: f32,
    /// The highest step that the mover walks up.
    pub step_height: f32,
    /// The highest step that the mover walks down without leaving the ground. Unless this is zero, it also follows ground that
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

    /// The same settings with another [`max_slope`](Self::max_slope), in radians.
    #[must_use]
    pub const fn with_max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// The same settings with another [`step_height`](Self::step_height).
    #[must_use]
    pub const fn with_step_height(self, step_height: f32) -> Self {
        Self { step_height, ..self }
    }

    /// The same settings with another [`snap_distance`](Self::snap_distance).
    #[must_use]
    pub const fn with_snap_distance(self, snap_distance: f32) -> Self {
        Self { snap_distance, ..self }
    }
}

/// The settings of a mover that has an up, in f64 and with no bad number left.
#[derive(Clone, Copy)]
pub(super) struct WalkRules {
    /// The unit vector against gravity.
    pub up: DVec2,
    /// The least that the normal of ground has along `up`.
    min_ground_cosine: f64,
    pub step_height: f64,
    pub snap_distance: f64,
}

impl WalkRules {
    /// Covers the rounding of an angle and of a ramp's corners, so that a limit of 45° takes a ramp of 45°.
    const SLACK: f64 = 1e-5;

    /// No ramp is followed that falls more steeply than this, in heights for each length.
    const MAX_GRADIENT: f64 = 8.0;

    /// The rules for `settings`; `None` for a mover that is seen from above.
    #[inline]
    pub fn new(settings: &MoverSettings) -> Option<Self> {
        let up = settings.up.to_f64();
        let sound = |value: f32| min(max(value.into(), 0.0), f32::MAX.into());
        (settings.up.is_finite() && settings.up != Vec2::ZERO).then(|| Self {
            up: up / up.length(),
            min_ground_cosine: max(cosine(min(sound(settings.max_slope), PI / 2.0)) - Self::SLACK, MIN_TILT),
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
        normal.dot(self.up) >= self.min_ground_cosine
    }

    #[inline(always)]
    pub fn is_ceiling(&self, normal: DVec2) -> bool {
        self.is_ground(-normal)
    }

    /// The most that ground falls for each length along it.
    #[inline]
    pub fn max_gradient(&self) -> f64 {
        let cosine = self.min_ground_cosine;
        min(sqrt(1.0 - cosine * cosine) / cosine, Self::MAX_GRADIENT)
    }
}
