//! The viewer's camera.

use glam::{Vec2, Vec3};
use md3::Bounds;

use crate::render::{Axes, Camera};

const FOV: f32 = 30.0;
/// With no perspective, this many of the model's sizes are seen before and behind its middle.
const DEPTH_IN_SIZES: f32 = 3.0;
const DEGREES_A_POINT: f32 = 0.45;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Orbit {
    target: Vec3,
    yaw: f32,
    pitch: f32,
    distance: f32,
    /// As in [`Camera`]. Turning it brings perspective back.
    orthographic: Option<f32>,
}

/// Where to see the model from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Viewpoint {
    /// From the front and a little to its left, in perspective.
    #[default]
    Free,
    Front,
    Side,
    Top,
}

impl Viewpoint {
    pub const ALL: [(Self, &str); 4] =
        [(Self::Front, "Front"), (Self::Side, "Side"), (Self::Top, "Top"), (Self::Free, "3D")];

    /// Yaw and pitch.
    fn angles(self) -> [f32; 2] {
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
    /// With all the points in a view of that aspect ratio.
    pub fn framing(points: &[Vec3], viewpoint: Viewpoint, aspect: f32) -> Self {
        let bounds =
            Bounds::of(points.iter().copied()).unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::ZERO });
        let orthographic =
            (viewpoint != Viewpoint::Free).then(|| bounds.size().length().max(1.0) * DEPTH_IN_SIZES);
        let [yaw, pitch] = viewpoint.angles();
        let orbit = Self { target: bounds.center(), yaw, pitch, distance: 100.0, orthographic };
        Self { distance: orbit.camera().fitted(points.iter().copied(), aspect, 1.25).distance(), ..orbit }
    }

    pub fn viewpoint(&self) -> Viewpoint {
        let is_this = |viewpoint: &Viewpoint| {
            self.orthographic.is_some() && viewpoint.angles() == [self.yaw, self.pitch]
        };
        Viewpoint::ALL.map(|(viewpoint, _)| viewpoint).into_iter().find(is_this).unwrap_or_default()
    }

    pub fn camera(&self) -> Camera {
        Camera {
            orthographic_depth: self.orthographic,
            ..Camera::orbiting(self.target, self.yaw, self.pitch, self.distance, FOV)
        }
    }

    /// The model follows the pointer; `drag` is in points, with y down.
    pub fn turn(&mut self, drag: Vec2) {
        if drag != Vec2::ZERO {
            self.orthographic = None;
        }
        self.yaw -= drag.x * DEGREES_A_POINT;
        self.pitch = (self.pitch + drag.y * DEGREES_A_POINT).clamp(-89.0, 89.0);
    }

    /// `drag` is in heights of the view.
    pub fn pan(&mut self, drag: Vec2) {
        let camera = self.camera();
        let Axes { right, up, .. } = camera.axes();
        self.target += (up * drag.y - right * drag.x) * 2.0 * camera.half_height() * self.distance;
    }

    /// Above 1 moves in.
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
