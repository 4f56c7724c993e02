//! Small numeric helpers. Trigonometry goes through `libm`, and only glam's scalar types are used, so that
//! every platform rounds alike and makes the same files.

use std::f32::consts::TAU;

use glam::{Affine3, Affine3A, Mat3, Vec3};

/// The sine of an angle that is given in whole turns.
pub fn sin_turns(turns: f32) -> f32 {
    libm::sinf(turns * TAU)
}

/// The cosine of an angle that is given in whole turns.
pub fn cos_turns(turns: f32) -> f32 {
    libm::cosf(turns * TAU)
}

/// Eases from 0 where `value` is at `from` to 1 where it is at `to`. `to` may be the smaller.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

pub fn lerp(from: f32, to: f32, weight: f32) -> f32 {
    from + (to - from) * weight
}

/// The signed distance to `value` from the nearest multiple of `period`. A shape that is drawn in it repeats.
pub fn repeat(value: f32, period: f32) -> f32 {
    value - libm::roundf(value / period) * period
}

/// A rotation from degrees of roll (about X), then pitch (about Y; positive leans forward), then yaw (about Z).
pub fn rotation(degrees: impl Into<Vec3>) -> Mat3 {
    let degrees: Vec3 = degrees.into();
    let (sin, cos) = libm::sincosf(degrees.x.to_radians());
    let roll = Mat3::from_cols(Vec3::X, Vec3::new(0.0, cos, sin), Vec3::new(0.0, -sin, cos));
    let (sin, cos) = libm::sincosf(degrees.y.to_radians());
    let pitch = Mat3::from_cols(Vec3::new(cos, 0.0, -sin), Vec3::Y, Vec3::new(sin, 0.0, cos));
    let (sin, cos) = libm::sincosf(degrees.z.to_radians());
    let yaw = Mat3::from_cols(Vec3::new(cos, sin, 0.0), Vec3::new(-sin, cos, 0.0), Vec3::Z);
    yaw * pitch * roll
}

/// The rotation whose Z axis is along `up`, and whose Y axis is as near to `left` as that allows.
pub fn basis_from_up(up: Vec3, left: Vec3) -> Mat3 {
    let z = up.normalize();
    let x = left.cross(z).normalize();
    Mat3::from_cols(x, z.cross(x), z)
}

/// A rotation between two that are well under half a turn apart.
pub fn blend_rotations(from: Mat3, to: Mat3, weight: f32) -> Mat3 {
    basis_from_up(from.z_axis.lerp(to.z_axis, weight), from.y_axis.lerp(to.y_axis, weight))
}

/// The transform that turns by `rotation`, and then moves the origin to `origin`.
pub fn transform(rotation: Mat3, origin: Vec3) -> Affine3 {
    Affine3::from_mat3_translation(rotation, origin)
}

/// The same transform in the type that `md3` takes for tags.
pub fn to_tag(transform: Affine3) -> Affine3A {
    Affine3A::from_mat3_translation(transform.matrix3, transform.translation)
}

/// A value that a [`spline`] passes through, and when.
#[derive(Clone, Copy)]
pub struct Key {
    pub time: f32,
    pub value: Vec3,
}

/// The value at `time` of a cubic Hermite spline through `keys`, which are in order of time.
///
/// It eases at both ends. It never overshoots a key, so a foot that two equal keys hold on the floor stays there.
pub fn spline(keys: &[Key], time: f32) -> Vec3 {
    let index = keys[..keys.len() - 1].iter().rposition(|key| key.time <= time).unwrap_or(0);
    let from = keys[index];
    let to = keys[index + 1];
    let duration = to.time - from.time;
    let t = ((time - from.time) / duration).clamp(0.0, 1.0);

    let eased = from.value.lerp(to.value, smoothstep(0.0, 1.0, t));
    let pull_of_tangents = tangent(keys, index) * (1.0 - t) - tangent(keys, index + 1) * t;
    eased + pull_of_tangents * (t * (1.0 - t) * duration)
}

/// The spline's slope at a key. Between two others, that is the harmonic mean of the slopes on either side, or zero
/// where the value turns round. At an end it is half the one slope that there is.
fn tangent(keys: &[Key], index: usize) -> Vec3 {
    let slope_after = |index: usize| {
        (keys[index + 1].value - keys[index].value) / (keys[index + 1].time - keys[index].time)
    };
    if index == 0 {
        return slope_after(0) * 0.5;
    }
    let before = slope_after(index - 1);
    if index == keys.len() - 1 {
        return before * 0.5;
    }
    let after = slope_after(index);
    let keeps_direction = (before * after).cmpgt(Vec3::ZERO);
    Vec3::select(keeps_direction, 2.0 * before * after / (before + after), Vec3::ZERO)
}
