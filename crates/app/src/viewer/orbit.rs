//! The viewer's camera.

use glam::{Vec2, Vec3};
use md3::Bounds;

use crate::render::Camera;

const FOV: f32 = 30.0;
const DEGREES_A_POINT: f32 = 0.45;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Orbit {
    target: Vec3,
    yaw: f32,
    pitch: f32,
    distance: f32,
}

impl Orbit {
    /// From the front and a little to the left, with all the points in a view of that aspect ratio.
    pub fn framing(points: &[Vec3], aspect: f32) -> Self {
        let target = Bounds::of(points.iter().copied()).map_or(Vec3::ZERO, Bounds::center);
        let orbit = Self { target, yaw: 30.0, pitch: 12.0, distance: 1.0 };
        Self { distance: orbit.camera().fitted(points.iter().copied(), aspect, 1.25).distance(), ..orbit }
    }

    pub fn camera(&self) -> Camera {
        Camera::orbiting(self.target, self.yaw, self.pitch, self.distance, FOV)
    }

    /// The model follows the pointer; `drag` is in points, with y down.
    pub fn turn(&mut self, drag: Vec2) {
        self.yaw -= drag.x * DEGREES_A_POINT;
        self.pitch = (self.pitch + drag.y * DEGREES_A_POINT).clamp(-89.0, 89.0);
    }

    /// `drag` is in heights of the view.
    pub fn pan(&mut self, drag: Vec2) {
        let camera = self.camera();
        let [right, up, _] = camera.axes();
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
        let mut orbit = Orbit::framing(&[Vec3::splat(-10.0), Vec3::splat(10.0)], 1.5);
        orbit.turn(Vec2::new(70.0, 40.0));
        orbit.pan(Vec2::new(60.0, -30.0) / 600.0);
        let pixel = orbit.camera().lens(Vec2::new(900.0, 600.0)).pixel_of(Vec3::ZERO).unwrap();
        assert!(pixel.abs_diff_eq(Vec2::new(510.0, 270.0), 0.01), "{pixel}");
    }
}
