//! Where a frame is seen from, and what that view can see.

use glam::camera::rh::{proj::directx, view};
use glam::{BVec3, Mat4, Vec2, Vec3};
use md3_wgpu::View;

/// A camera in Quake's space: X forward, Y left, Z up. It has no roll.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub eye: Vec3,
    pub target: Vec3,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// If set, the camera has no perspective: everything is as large as it would be at the target, and is seen for
    /// this many units before and behind the target.
    pub orthographic_depth: Option<f32>,
}

/// A camera's unit vectors.
#[derive(Clone, Copy)]
pub(crate) struct Axes {
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
}

impl Camera {
    /// Looks from `eye` at `target`, with a vertical field of view of `fov` degrees.
    pub fn new(eye: Vec3, target: Vec3, fov: f32) -> Self {
        Self { eye, target, fov, orthographic_depth: None }
    }

    /// Looks at `target` from `distance` away. `yaw` is where the eye is, in degrees counter-clockwise from +X, and
    /// `pitch` is how many degrees above.
    pub fn orbiting(target: Vec3, yaw: f32, pitch: f32, distance: f32, fov: f32) -> Self {
        let level = Vec2::from_angle(yaw.to_radians()) * pitch.to_radians().cos();
        let towards_eye = level.extend(pitch.to_radians().sin());
        Self::new(target + towards_eye * distance, target, fov)
    }

    /// Keeps the direction and the target, and moves the eye until the points just fill a view of that aspect
    /// ratio. A `margin` above 1 leaves room round them.
    pub fn fitted(self, points: impl IntoIterator<Item = Vec3>, aspect: f32, margin: f32) -> Self {
        let Axes { right, up, forward } = self.axes();
        let half_view = Vec2::new(aspect, 1.0) * self.half_height() / margin;
        let distance_to_see = |point: Vec3| {
            let offset = point - self.target;
            let aside = Vec2::new(offset.dot(right), offset.dot(up)).abs();
            let behind_target = if self.orthographic_depth.is_some() { 0.0 } else { offset.dot(forward) };
            (aside / half_view).max_element() - behind_target
        };
        let needed = points.into_iter().map(distance_to_see).fold(0.0, f32::max);
        let distance = if needed > 1e-3 { needed } else { 1.0 };
        Self { eye: self.target - forward * distance, ..self }
    }

    /// The distance from the eye to the target.
    pub fn distance(&self) -> f32 {
        self.eye.distance(self.target)
    }

    /// When the camera looks straight down, up is +Y.
    pub fn axes(&self) -> Axes {
        let forward = (self.target - self.eye).normalize_or(Vec3::Y);
        let right = forward.cross(Vec3::Z).normalize_or(Vec3::X);
        Axes { right, up: right.cross(forward), forward }
    }

    /// Half the view's height, one unit in front of the eye.
    pub fn half_height(&self) -> f32 {
        (self.fov.to_radians() / 2.0).tan()
    }

    /// The camera, for a view of that many pixels.
    pub fn lens(&self, size: Vec2) -> Lens {
        let aspect = size.x / size.y;
        let distance = self.distance();
        // This is half the view's height where the clip-space w is 1.
        let half_height = match self.orthographic_depth {
            None => self.half_height(),
            Some(_) => self.half_height() * distance,
        };
        // Reversed depth keeps its precision from one model's buckle to a million-actor arena.
        let projection = match self.orthographic_depth {
            None => {
                let near = (distance / 200.0).clamp(0.01, 4.0);
                directx::perspective_infinite_reverse(self.fov.to_radians(), aspect, near)
            }
            Some(depth) => {
                let half = Vec2::new(aspect, 1.0) * half_height;
                directx::orthographic(-half.x, half.x, -half.y, half.y, distance + depth, distance - depth)
            }
        };
        Lens {
            camera: *self,
            size,
            pixel_size: 2.0 * half_height / size.y,
            view: View::new(self.world_to_camera(), projection, size.y as u32),
        }
    }

    fn world_to_camera(&self) -> Mat4 {
        let Axes { up, forward, .. } = self.axes();
        view::look_to_mat4(self.eye, forward, up)
    }
}

/// A camera fitted to a view of some size in pixels. It converts between pixels and the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lens {
    pub camera: Camera,
    pub size: Vec2,
    /// The world units that one pixel covers: one unit in front of the eye, or anywhere if there is no perspective.
    pub pixel_size: f32,
    /// The same camera as `md3-wgpu` takes it, for culling and levels of detail.
    pub view: View,
}

/// A line of sight.
#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub start: Vec3,
    /// The direction is not of unit length.
    pub direction: Vec3,
}

impl Lens {
    /// The pixel that shows `point`, counted from the top left; `None` if the point is behind the eye.
    pub fn pixel_of(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.view.world_to_clip() * point.extend(1.0);
        (clip.w > 0.0).then(|| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * self.size / 2.0)
    }

    /// The line of sight through a pixel.
    pub fn ray(&self, pixel: Vec2) -> Ray {
        let Axes { right, up, forward } = self.camera.axes();
        let offset = (pixel - self.size / 2.0) * self.pixel_size;
        let aside = right * offset.x - up * offset.y;
        match self.camera.orthographic_depth {
            None => Ray { start: self.camera.eye, direction: forward + aside },
            Some(depth) => Ray { start: self.camera.target + aside - forward * depth, direction: forward },
        }
    }

    /// The point at `height` that a pixel shows; `None` if the pixel looks past that level.
    pub fn point_at(&self, pixel: Vec2, height: f32) -> Option<Vec2> {
        let Ray { start, direction } = self.ray(pixel);
        let distance = (height - start.z) / direction.z;
        (distance > 0.0 && distance.is_finite()).then(|| (start + direction * distance).truncate())
    }

    /// The lowest and the highest corner of a rectangle of floor that holds everything in view up to `height`;
    /// `None` if the view reaches the horizon.
    pub fn floor_in_view(&self, height: f32) -> Option<[Vec2; 2]> {
        let mut min = Vec2::INFINITY;
        let mut max = Vec2::NEG_INFINITY;
        for corner in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
            let Ray { start, direction } = self.ray(corner * self.size);
            if direction.z > -1e-3 {
                return None;
            }
            for level in [0.0, height] {
                let distance = ((level - start.z) / direction.z).max(0.0);
                let point = (start + direction * distance).truncate();
                min = min.min(point);
                max = max.max(point);
            }
        }
        Some([min, max])
    }
}

/// A size in pixels, to calculate with.
pub(crate) fn extent([width, height]: [u32; 2]) -> Vec2 {
    Vec2::new(width as f32, height as f32)
}

/// The eight corners of an upright box. Bits 0, 1 and 2 of a corner's index say whether it takes `max` for x, y and z.
pub(crate) fn corners_of_box(min: Vec3, max: Vec3) -> [Vec3; 8] {
    std::array::from_fn(|bits| {
        Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), max, min)
    })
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
        let [min, max] = lens.floor_in_view(60.0).unwrap();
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
