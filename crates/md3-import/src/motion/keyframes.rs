//! The frames of one row, and easing between keys that are written by hand.

use crate::math::smoothstep;
use crate::scene::Pose;

/// Keyframes, in character space.
#[derive(Clone)]
pub struct Motion {
    /// There is always at least one.
    pub poses: Vec<Pose>,
    pub fps: f32,
    pub is_loop: bool,
}

impl Motion {
    /// A loop, from a function of the phase, which runs from 0 up to 1.
    pub(super) fn cycle(frames: usize, fps: f32, pose_at: impl Fn(f32) -> Pose) -> Self {
        let poses = (0..frames).map(|frame| pose_at(frame as f32 / frames as f32)).collect();
        Self { poses, fps, is_loop: true }
    }

    /// A motion that plays once, from a function of the time, which runs from 0 to 1.
    pub(super) fn once(frames: usize, fps: f32, pose_at: impl Fn(f32) -> Pose) -> Self {
        let poses = (0..frames).map(|frame| pose_at(frame as f32 / (frames - 1) as f32)).collect();
        Self { poses, fps, is_loop: false }
    }

    pub(super) fn reversed(mut self) -> Self {
        self.poses.reverse();
        self
    }
}

/// The numbers at `time`, between keys that are each a time and its numbers, in order.
pub fn ease<const N: usize>(keys: &[(f32, [f32; N])], time: f32) -> [f32; N] {
    let next = keys.iter().position(|&(key_time, _)| key_time >= time).unwrap_or(keys.len() - 1).max(1);
    let (start, from) = keys[next - 1];
    let (end, to) = keys[next];
    // The easing is only half smooth: a full stop at every key looks mechanical.
    let amount = (smoothstep(start, end, time) + (time - start) / (end - start)) / 2.0;
    std::array::from_fn(|lane| from[lane] + (to[lane] - from[lane]) * amount)
}
