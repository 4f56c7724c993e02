//! The arena's cameras.

use glam::{Vec2, Vec3};

use crate::render::Camera;
use arena::CameraSetting;

/// The eye is on the -Y side, so right is +X and up is +Y.
const YAW: f32 = -90.0;
const FOV: f32 = 34.0;
const FOLLOW_DISTANCE: f32 = 640.0;
const FOLLOW_PITCH: f32 = 45.0;
const TOP_PITCH: f32 = 60.0;
const CHEST_HEIGHT: f32 = 26.0;
const NEAREST: f32 = 130.0;
/// How much of the way to its goal the camera has left after a second is e to the minus this.
const STIFFNESS: f32 = 7.0;

#[derive(Clone, Copy)]
struct Orbit {
    target: Vec3,
    pitch: f32,
    distance: f32,
}

/// Glides after the player, or between there and a view of the whole arena.
pub(crate) struct FollowCamera {
    setting: CameraSetting,
    /// A scene's own fixed camera, which the camera key comes back to.
    fixed: Option<CameraSetting>,
    /// Above 1 is nearer.
    zoom: f32,
    now: Option<Orbit>,
    moving: bool,
}

impl FollowCamera {
    pub fn new(setting: CameraSetting) -> Self {
        let fixed = matches!(setting, CameraSetting::Fixed { .. }).then_some(setting);
        Self { setting, fixed, zoom: 1.0, now: None, moving: false }
    }

    pub fn is_top(&self) -> bool {
        self.setting == CameraSetting::Top
    }

    pub fn switch(&mut self) {
        self.zoom = 1.0;
        self.setting = match self.setting {
            CameraSetting::Follow => CameraSetting::Top,
            CameraSetting::Top => self.fixed.unwrap_or(CameraSetting::Follow),
            _ => CameraSetting::Follow,
        };
    }

    /// Positive steps move in.
    pub fn zoom_by(&mut self, steps: f32) {
        self.zoom *= 1.2_f32.powf(steps);
    }

    pub fn is_moving(&self) -> bool {
        self.moving
    }

    /// Moves on by `seconds`; the first call goes straight to the goal.
    pub fn advance(&mut self, seconds: f32, player: Vec2, arena: Vec2, aspect: f32) -> Camera {
        if let CameraSetting::Fixed { eye, target, fov } = self.setting {
            self.zoom = self.zoom.clamp(0.05, 20.0);
            self.moving = false;
            return Camera::new(target + (eye - target) / self.zoom, target, fov);
        }
        let goal = self.goal(player, arena, aspect);
        let from = self.now.unwrap_or(goal);
        let step = 1.0 - (-STIFFNESS * seconds).exp();
        let now = Orbit {
            target: from.target.lerp(goal.target, step),
            pitch: from.pitch + (goal.pitch - from.pitch) * step,
            distance: from.distance * (goal.distance / from.distance).powf(step),
        };
        let left = now.target.distance(goal.target) + (now.distance - goal.distance).abs();
        self.moving = left > now.distance * 1e-4 || (now.pitch - goal.pitch).abs() > 0.01;
        self.now = Some(now);
        Camera::orbiting(now.target, YAW, now.pitch, now.distance, FOV)
    }

    fn goal(&mut self, player: Vec2, arena: Vec2, aspect: f32) -> Orbit {
        let whole = whole_arena(arena, aspect);
        let top = self.is_top();
        let usual = if top { whole.distance } else { FOLLOW_DISTANCE };
        let distance = (usual / self.zoom).clamp(NEAREST.min(usual), (whole.distance * 1.5).max(usual));
        self.zoom = usual / distance;
        let player = player.extend(CHEST_HEIGHT);
        if top {
            Orbit {
                target: player.lerp(whole.target, (distance / usual).min(1.0)),
                pitch: TOP_PITCH,
                distance,
            }
        } else {
            // Close up it shows the character; from afar, the floor.
            let pitch = (FOLLOW_PITCH - 12.0 * self.zoom.ln()).clamp(24.0, TOP_PITCH);
            Orbit { target: player, pitch, distance }
        }
    }
}

fn whole_arena(size: Vec2, aspect: f32) -> Orbit {
    let half = size / 2.0 + 24.0;
    let corners = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|(x, y)| half * Vec2::new(x, y));
    let corners =
        corners.into_iter().flat_map(|corner| [corner.extend(0.0), corner.extend(2.0 * CHEST_HEIGHT)]);
    // Perspective enlarges the near half, so the view's middle is short of the arena's.
    let target = Vec3::new(0.0, -0.15 * half.y, 16.0);
    let camera = Camera::orbiting(target, YAW, TOP_PITCH, 1.0, FOV).fitted(corners, aspect, 1.02);
    Orbit { target, pitch: TOP_PITCH, distance: camera.distance() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_top_camera_holds_the_whole_arena_in_any_window() {
        for (arena, window) in [(1024.0, Vec2::new(1280.0, 720.0)), (25_000.0, Vec2::new(400.0, 900.0))] {
            let size = Vec2::new(arena, arena / 2.0);
            let camera =
                FollowCamera::new(CameraSetting::Top).advance(0.0, size / 3.0, size, window.x / window.y);
            for corner in [size, -size, size * Vec2::new(1.0, -1.0), size * Vec2::new(-1.0, 1.0)] {
                assert!(camera.lens(window).view.sees((corner / 2.0).extend(0.0), 0.0), "{corner}");
            }
        }
    }

    #[test]
    fn following_is_smooth_and_the_same_at_any_frame_rate() {
        let after_a_fifth_of_a_second = |frames: u32| {
            let mut camera = FollowCamera::new(CameraSetting::Follow);
            let mut advance =
                |seconds, player| camera.advance(seconds, player, Vec2::splat(1024.0), 1.5).target.x;
            advance(0.0, Vec2::ZERO);
            (0..frames).fold(0.0, |_, _| advance(0.2 / frames as f32, Vec2::X * 100.0))
        };
        let slow = after_a_fifth_of_a_second(4);
        assert!((50.0..90.0).contains(&slow), "{slow}");
        assert!((slow - after_a_fifth_of_a_second(48)).abs() < 0.01);
    }
}
