//! Small numeric helpers. Trigonometry goes through `libm`, and only glam's scalar types are used, so that
//! every platform rounds alike and makes the same files.

use glam::{Affine3, Affine3A, Mat3, Vec3};
use std::f32::consts::TAU;

/// The sine of a fraction of a full turn.
pub fn wave(turns: f32) -> f32 {
    libm::sinf(turns * TAU)
}

/// The cosine of a fraction of a full turn.
pub fn cowave(turns: f32) -> f32 {
    libm::cosf(turns * TAU)
}

/// Eases from 0 at `from` to 1 at `to`, which may be the smaller.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

pub fn mix(from: f32, to: f32, weight: f32) -> f32 {
    from + (to - from) * weight
}

/// The signed distance from `value` to the nearest multiple of `period`.
pub fn repeat(value: f32, period: f32) -> f32 {
    value - libm::roundf(value / period) * period
}

/// A rotation from degrees of roll (about X), then pitch (about Y; positive leans forward), then yaw.
pub fn turn(degrees: impl Into<Vec3>) -> Mat3 {
    let [(sx, cx), (sy, cy), (sz, cz)] = degrees.into().to_array().map(|d| libm::sincosf(d.to_radians()));
    let roll = Mat3::from_cols_array(&[1.0, 0.0, 0.0, 0.0, cx, sx, 0.0, -sx, cx]);
    let pitch = Mat3::from_cols_array(&[cy, 0.0, -sy, 0.0, 1.0, 0.0, sy, 0.0, cy]);
    let yaw = Mat3::from_cols_array(&[cz, sz, 0.0, -sz, cz, 0.0, 0.0, 0.0, 1.0]);
    yaw * pitch * roll
}

/// The rotation whose Z axis is along `up` and whose Y axis is as near to `left` as that allows.
pub fn upright(up: Vec3, left: Vec3) -> Mat3 {
    let z = up.normalize();
    let x = left.cross(z).normalize();
    Mat3::from_cols(x, z.cross(x), z)
}

/// A rotation between two that are well under half a turn apart.
pub fn between(from: Mat3, to: Mat3, weight: f32) -> Mat3 {
    upright(from.z_axis.lerp(to.z_axis, weight), from.y_axis.lerp(to.y_axis, weight))
}

pub fn placed(rotation: Mat3, origin: Vec3) -> Affine3 {
    Affine3::from_mat3_translation(rotation, origin)
}

/// The same transform in the type that `md3` takes for tags.
pub fn tag(transform: Affine3) -> Affine3A {
    Affine3A::from_mat3_translation(transform.matrix3, transform.translation)
}

/// A smooth curve through `(time, value)` keys. It eases at both ends, and never overshoots a key, so a foot
/// held on the floor by two equal keys stays there.
pub fn spline(keys: &[(f32, Vec3)], time: f32) -> Vec3 {
    let last = keys.len() - 1;
    let i = keys[..last].iter().rposition(|key| key.0 <= time).unwrap_or(0);
    let slope = |k: usize| (keys[k + 1].1 - keys[k].1) / (keys[k + 1].0 - keys[k].0);
    let tangent = |k: usize| {
        if k == 0 || k == last {
            return slope(k.min(last - 1)) * 0.5;
        }
        let (before, after) = (slope(k - 1), slope(k));
        Vec3::select((before * after).cmpgt(Vec3::ZERO), 2.0 * before * after / (before + after), Vec3::ZERO)
    };
    let span = keys[i + 1].0 - keys[i].0;
    let t = ((time - keys[i].0) / span).clamp(0.0, 1.0);
    keys[i].1.lerp(keys[i + 1].1, ramp(0.0, 1.0, t))
        + (tangent(i) * (1.0 - t) - tangent(i + 1) * t) * (t * (1.0 - t) * span)
}
