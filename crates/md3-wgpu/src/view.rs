//! The host's camera, and what it can see.

use md3::glam::{Affine3A, Mat4, Vec3, Vec4, Vec4Swizzles};

/// Moving materials start over after this many seconds, before an `f32` makes them stutter.
const MATERIAL_PERIOD: f64 = 3600.0;

/// `View` in `view.wgsl`.
pub(crate) type ViewUniform = [[f32; 4]; 8];

/// Where a picture is seen from, how it is lit, and when.
#[derive(Clone, Copy, Debug)]
pub struct View {
    world_to_clip: Mat4,
    pub(crate) eye: Vec3,
    right: Vec3,
    up: Vec3,
    backward: Vec3,
    pub(crate) light: Vec3,
    is_lit: bool,
    pub(crate) seconds: f32,
    /// World units that one pixel covers, where the clip-space w is 1.
    pixel_size: f32,
    /// The viewport's, if its pixels are square.
    width: f32,
    /// Each row is a side of the frustum, facing in.
    sides: Mat4,
    /// The row of `world_to_clip` that gives w.
    depth: Vec4,
}

impl View {
    /// `view` takes Quake's space to the camera's, where X is right and Y is up. It may also scale evenly or
    /// mirror, so a game with other axes or units puts its conversion there. `projection` is perspective or
    /// orthographic, with depth from 0 to 1 in either direction. `height` is the viewport's, in pixels.
    ///
    /// The light comes from over the camera's left shoulder, and the time is 0.
    pub fn new(view: Mat4, projection: Mat4, height: u32) -> Self {
        let (world_to_clip, camera) = (projection * view, view.inverse());
        let [right, up] = [camera.x_axis, camera.y_axis].map(|axis| axis.xyz().normalize_or_zero());
        // A perspective camera looks the way that w grows. An orthographic one looks along its -Z.
        let backward =
            camera.z_axis.xyz().normalize_or_zero() * if projection.z_axis.w > 0.0 { -1.0 } else { 1.0 };
        // The planes come from the matrix's rows: Gribb and Hartmann, "Fast extraction of viewing frustum
        // planes from the world-view-projection matrix", 2001.
        let [x, y, w] = [0, 1, 3].map(|row| world_to_clip.row(row));
        let sides = [w + x, w - x, w + y, w - y].map(|plane| plane / plane.xyz().length());
        Self {
            world_to_clip,
            eye: camera.w_axis.xyz(),
            right,
            up,
            backward,
            light: (up * 0.65 - right * 0.45 + backward * 0.7).normalize_or_zero(),
            is_lit: true,
            seconds: 0.0,
            pixel_size: 2.0 * camera.y_axis.length() / (projection.y_axis.y.abs() * height.max(1) as f32),
            width: (height as f32 * (projection.y_axis.y / projection.x_axis.x).abs()).round().max(1.0),
            sides: Mat4::from_cols(sides[0], sides[1], sides[2], sides[3]).transpose(),
            depth: w,
        }
    }

    /// With the key light in that direction from the models.
    #[must_use]
    pub fn lit_from(self, direction: Vec3) -> Self {
        Self { light: direction.normalize_or_zero(), ..self }
    }

    /// With no light and no shade: every image shows as it is painted.
    #[must_use]
    pub fn unlit(self) -> Self {
        Self { is_lit: false, ..self }
    }

    /// With materials that scroll, pulse or wave as they are at that time.
    #[must_use]
    pub fn at_time(self, seconds: f64) -> Self {
        let seconds = if seconds.is_finite() { seconds.rem_euclid(MATERIAL_PERIOD) } else { 0.0 };
        Self { seconds: seconds as f32, ..self }
    }

    /// Whether some of a sphere may lie within the view's four sides.
    #[inline]
    pub fn sees(&self, center: Vec3, radius: f32) -> bool {
        (self.sides * center.extend(1.0)).min_element() > -radius
    }

    /// The pixels that one unit covers at `point`.
    #[inline]
    pub fn pixels_per_unit(&self, point: Vec3) -> f32 {
        1.0 / (self.pixel_size * self.depth.dot(point.extend(1.0)).max(1e-3))
    }

    /// Brings what is near `point` that far towards the eye, and leaves it where it is on screen.
    pub(crate) fn towards_eye(&self, point: Vec3, distance: f32) -> Affine3A {
        if self.depth.xyz() == Vec3::ZERO {
            return Affine3A::from_translation(self.backward * distance);
        }
        let scale = (1.0 - distance / self.eye.distance(point)).max(0.5);
        Affine3A::from_translation(self.eye * (1.0 - scale)) * Affine3A::from_scale(Vec3::splat(scale))
    }

    /// Whether the picture is a mirror image, in which front faces wind the other way.
    pub(crate) fn is_mirrored(&self, reversed_depth: bool) -> bool {
        // Clip space is left-handed and Quake's is right-handed, so a true picture has a negative
        // determinant, and reversing depth negates it.
        (self.world_to_clip.determinant() > 0.0) != reversed_depth
    }

    pub(crate) fn uniform(&self) -> ViewUniform {
        let [x, y, z, w] = self.world_to_clip.to_cols_array_2d();
        let (right, up) = (self.right.extend(self.width).into(), self.up.extend(0.0).into());
        let light = self.light.extend(f32::from(self.is_lit)).into();
        [x, y, z, w, self.eye.extend(self.pixel_size).into(), right, up, light]
    }
}
