//! Where a frame is seen from, and what that view can see.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec2, Vec3};
use md3_wgpu::View;

/// A perspective camera in Quake's space: X forward, Y left, Z up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub(crate) eye: Vec3,
    pub(crate) target: Vec3,
    /// Vertical, in degrees.
    pub(crate) fov: f32,
    /// With this there is no perspective: all is as large as it would be at the target, and is seen for this
    /// many units before and behind that.
    pub(crate) orthographic: Option<f32>,
}

impl Camera {
    /// Looks from `eye` at `target`, with a vertical field of view of `fov` degrees.
    pub fn new(eye: Vec3, target: Vec3, fov: f32) -> Self {
        Self { eye, target, fov, orthographic: None }
    }

    /// Looks at `target` from `distance` away. `yaw` is where the eye is, in degrees counter-clockwise
    /// from +X, and `pitch` is how far above.
    pub(crate) fn orbiting(target: Vec3, yaw: f32, pitch: f32, distance: f32, fov: f32) -> Self {
        let level = Vec2::from_angle(yaw.to_radians()) * pitch.to_radians().cos();
        Self::new(target + level.extend(pitch.to_radians().sin()) * distance, target, fov)
    }

    /// Keeps its direction and target, and moves until the points just fill a view of that aspect ratio.
    pub(crate) fn fitted(self, points: impl IntoIterator<Item = Vec3>, aspect: f32, margin: f32) -> Self {
        let [right, up, forward] = self.axes();
        let slope = Vec2::new(aspect, 1.0) * self.half_height() / margin;
        let needed = |point: Vec3| {
            let offset = point - self.target;
            let depth = if self.orthographic.is_some() { 0.0 } else { offset.dot(forward) };
            (Vec2::new(offset.dot(right), offset.dot(up)).abs() / slope).max_element() - depth
        };
        let distance = points.into_iter().map(needed).fold(0.0, f32::max);
        Self { eye: self.target - forward * if distance > 1e-3 { distance } else { 1.0 }, ..self }
    }

    pub(crate) fn distance(&self) -> f32 {
        self.eye.distance(self.target)
    }

    /// Right, up and forward. Looking straight down, up is +Y.
    pub(crate) fn axes(&self) -> [Vec3; 3] {
        let forward = (self.target - self.eye).normalize_or(Vec3::Y);
        let right = forward.cross(Vec3::Z).normalize_or(Vec3::X);
        [right, right.cross(forward), forward]
    }

    /// Half the view's height, one unit in front of the eye.
    pub(crate) fn half_height(&self) -> f32 {
        (self.fov.to_radians() / 2.0).tan()
    }

    pub(crate) fn lens(&self, size: Vec2) -> Lens {
        let [_, up, forward] = self.axes();
        let near = (self.distance() / 200.0).clamp(0.01, 4.0);
        let distance = self.distance();
        // Where the clip-space w is 1.
        let half_height = self.half_height() * self.orthographic.map_or(1.0, |_| distance);
        let half = Vec2::new(size.x / size.y, 1.0) * half_height;
        // Reversed depth keeps its precision from one model's buckle to a million-actor arena.
        let projection = match self.orthographic {
            None => directx::perspective_infinite_reverse(self.fov.to_radians(), size.x / size.y, near),
            Some(reach) => {
                directx::orthographic(-half.x, half.x, -half.y, half.y, distance + reach, distance - reach)
            }
        };
        let world_to_camera = view::look_to_mat4(self.eye, forward, up);
        Lens {
            camera: *self,
            size,
            view: View::new(world_to_camera, projection, size.y as u32),
            world_to_clip: projection * world_to_camera,
            pixel_size: 2.0 * half_height / size.y,
        }
    }
}

/// A camera fitted to a view of some size in pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lens {
    pub camera: Camera,
    pub size: Vec2,
    pub world_to_clip: Mat4,
    /// World units that one pixel covers, one unit in front of the eye or with no perspective.
    pub pixel_size: f32,
    pub view: View,
}

impl Lens {
    /// The pixel that shows `point`, from the top left; `None` behind the eye.
    pub fn pixel_of(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.world_to_clip * point.extend(1.0);
        (clip.w > 0.0).then(|| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * self.size / 2.0)
    }

    /// The line of sight through a pixel: its start, and its direction, which is not of unit length.
    pub fn ray(&self, pixel: Vec2) -> (Vec3, Vec3) {
        let [right, up, forward] = self.camera.axes();
        let offset = (pixel - self.size / 2.0) * self.pixel_size;
        let aside = right * offset.x - up * offset.y;
        match self.camera.orthographic {
            None => (self.camera.eye, forward + aside),
            Some(reach) => (self.camera.target + aside - forward * reach, forward),
        }
    }

    /// The point at `height` that a pixel shows; `None` if it looks past that level.
    pub fn point_at(&self, pixel: Vec2, height: f32) -> Option<Vec2> {
        let (eye, ray) = self.ray(pixel);
        let distance = (height - eye.z) / ray.z;
        (distance > 0.0 && distance.is_finite()).then(|| (eye + ray * distance).truncate())
    }

    /// The corners of a rectangle of floor that holds everything in view up to `height`; `None` if the view
    /// reaches the horizon.
    pub fn floor_in_view(&self, height: f32) -> Option<(Vec2, Vec2)> {
        let [right, up, forward] = self.camera.axes();
        let (eye, reach) = (self.camera.eye, self.size * self.pixel_size / 2.0);
        let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for (x, y) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
            let ray = forward + right * reach.x * x + up * reach.y * y;
            if ray.z > -1e-3 {
                return None;
            }
            for level in [0.0, height] {
                let point = (eye + ray * ((level - eye.z) / ray.z).max(0.0)).truncate();
                (min, max) = (min.min(point), max.max(point));
            }
        }
        Some((min, max))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Vec2 = Vec2::new(800.0, 600.0);

    #[test]
    fn from_straight_above_right_is_x_and_up_is_y() {
        let lens = Camera::new(Vec3::Z * 300.0, Vec3::ZERO, 90.0).lens(SIZE);
        let pixel = lens.pixel_of(Vec3::new(100.0, 50.0, 0.0)).unwrap();
        assert!(pixel.abs_diff_eq(Vec2::new(500.0, 250.0), 0.01), "{pixel}");
        assert!((lens.view.pixels_per_unit(Vec3::ZERO) - 1.0).abs() < 1e-4);
        assert_eq!(lens.pixel_of(Vec3::Z * 400.0), None);
        assert!(lens.point_at(pixel, 150.0).unwrap().abs_diff_eq(Vec2::new(50.0, 25.0), 0.01));
    }

    #[test]
    fn every_visible_point_is_seen_and_on_the_floor_in_view() {
        let lens = Camera::orbiting(Vec3::new(50.0, 20.0, 0.0), -90.0, 50.0, 400.0, 40.0).lens(SIZE);
        let (min, max) = lens.floor_in_view(60.0).unwrap();
        let mut visible = 0;
        for i in 0..20_000 {
            let point = Vec3::new((i % 100) as f32, (i / 100 % 100) as f32, 0.0) * 13.0
                - Vec3::new(650.0, 650.0, 0.0)
                + Vec3::Z * (i / 10_000 * 60) as f32;
            let on_screen =
                lens.pixel_of(point).is_some_and(|p| p.cmpgt(Vec2::ZERO).all() && p.cmplt(SIZE).all());
            assert_eq!(lens.view.sees(point, 0.0), on_screen, "{point}");
            assert!(!on_screen || point.truncate().clamp(min, max) == point.truncate(), "{point}");
            visible += usize::from(on_screen);
        }
        assert!(visible > 1000);
        assert_eq!(Camera::orbiting(Vec3::ZERO, 0.0, 10.0, 400.0, 40.0).lens(SIZE).floor_in_view(60.0), None);
    }

    #[test]
    fn a_fitted_camera_just_holds_its_points() {
        let points = [Vec3::new(30.0, -10.0, 5.0), Vec3::new(-8.0, 40.0, -20.0), Vec3::new(0.0, 0.0, 25.0)];
        let lens = Camera::orbiting(Vec3::ZERO, 30.0, 20.0, 1.0, 35.0)
            .fitted(points, SIZE.x / SIZE.y, 1.0)
            .lens(SIZE);
        let reach = points.map(|p| (lens.pixel_of(p).unwrap() / SIZE * 2.0 - 1.0).abs().max_element());
        assert!((reach.into_iter().fold(0.0, f32::max) - 1.0).abs() < 1e-3, "{reach:?}");
    }
}
