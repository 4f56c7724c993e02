//! The viewer's camera.

use glam::{Vec2, Vec3};
use md3::Bounds;

use crate::render::{Axes, Camera};

const FOV: f32 = 30.0;
/// A framed model leaves this much room round it.
const MARGIN: f32 = 1.25;
/// With no perspective, this many of the model's sizes are seen before and behind its middle.
const DEPTH_IN_SIZES: f32 = 3.0;
const DEGREES_PER_POINT: f32 = 0.45;
const MAX_PITCH: f32 = 89.0;

/// A camera that goes round its target. The fields are those of [`Camera::orbiting`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Orbit {
    target: Vec3,
    yaw: f32,
    pitch: f32,
    distance: f32,
    /// The camera's [`Camera::orthographic_depth`]. Turning the orbit brings perspective back.
    orthographic_depth: Option<f32>,
}

/// Where to see the model from. All but `Free` have no perspective.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Viewpoint {
    /// From the front and a little to the model's left.
    #[default]
    Free,
    Front,
    Side,
    Top,
}

impl Viewpoint {
    /// Every viewpoint, in the order of their keys.
    pub const ALL: [Self; 4] = [Self::Front, Self::Side, Self::Top, Self::Free];

    pub fn name(self) -> &'static str {
        match self {
            Self::Free => "3D",
            Self::Front => "Front",
            Self::Side => "Side",
            Self::Top => "Top",
        }
    }

    fn yaw_and_pitch(self) -> [f32; 2] {
        match self {
            Self::Free => [30.0, 12.0],
            Self::Front => [0.0, 0.0],
            Self::Side => [-90.0, 0.0],
            // From exactly above, the camera would have no way up.
            Self::Top => [0.0, 89.99],
        }
    }
}

impl Orbit {
    /// The orbit that has all the points in a view of that aspect ratio.
    pub fn framing(points: &[Vec3], viewpoint: Viewpoint, aspect: f32) -> Self {
        let bounds =
            Bounds::of(points.iter().copied()).unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::ZERO });
        let depth = bounds.size().length().max(1.0) * DEPTH_IN_SIZES;
        let orthographic_depth = (viewpoint != Viewpoint::Free).then_some(depth);
        let [yaw, pitch] = viewpoint.yaw_and_pitch();
        let unfitted = Self { target: bounds.center(), yaw, pitch, distance: 100.0, orthographic_depth };
        let fitted = unfitted.camera().fitted(points.iter().copied(), aspect, MARGIN);
        Self { distance: fitted.distance(), ..unfitted }
    }

    /// The viewpoint that the orbit is at; `Free` once it has been turned.
    pub fn viewpoint(&self) -> Viewpoint {
        if self.orthographic_depth.is_none() {
            return Viewpoint::Free;
        }
        let is_here = |viewpoint: &Viewpoint| viewpoint.yaw_and_pitch() == [self.yaw, self.pitch];
        Viewpoint::ALL.into_iter().find(is_here).unwrap_or_default()
    }

    pub fn camera(&self) -> Camera {
        let in_perspective = Camera::orbiting(self.target, self.yaw, self.pitch, self.distance, FOV);
        Camera { orthographic_depth: self.orthographic_depth, ..in_perspective }
    }

    /// Turns so that the model follows the pointer. `drag` is in points, with y down.
    pub fn turn(&mut self, drag: Vec2) {
        if drag != Vec2::ZERO {
            self.orthographic_depth = None;
        }
        self.yaw -= drag.x * DEGREES_PER_POINT;
        self.pitch = (self.pitch + drag.y * DEGREES_PER_POINT).clamp(-MAX_PITCH, MAX_PITCH);
    }

    /// Slides so that the model follows the pointer. `drag` is in heights of the view.
    pub fn pan(&mut self, drag: Vec2) {
        let camera = self.camera();
        let Axes { right, up, .. } = camera.axes();
        let view_height = 2.0 * camera.half_height() * self.distance;
        self.target += (up * drag.y - right * drag.x) * view_height;
    }

    /// A factor above 1 moves in.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(0.1, 100_000.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn panning_keeps_the_model_under_the_pointer() {
        let mut orbit = Orbit::framing(&[Vec3::splat(-10.0), Vec3::splat(10.0)], Viewpoint::Free, 1.5);
        orbit.turn(Vec2::new(70.0, 40.0));
        orbit.pan(Vec2::new(60.0, -30.0) / 600.0);
        let pixel = orbit.camera().lens(Vec2::new(900.0, 600.0)).pixel_of(Vec3::ZERO).unwrap();
        assert!(pixel.abs_diff_eq(Vec2::new(510.0, 270.0), 0.01), "{pixel}");
    }
}
