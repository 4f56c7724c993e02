//! How the model is shown, whichever it is: the background, the light and the overlays.

use glam::{Vec2, Vec3};

use crate::render::{Axes, BACKGROUND, Camera, Color};

#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub tags: bool,
    pub wireframe: bool,
    pub normals: bool,
    /// Whether to draw each piece's bounding box, both as stored and as computed.
    pub boxes: bool,
    /// Whether to draw each piece's bounding sphere, in the same two ways.
    pub spheres: bool,
    pub grid: bool,
    /// Whether to draw the space that the game gives a player.
    pub player_box: bool,
    pub background: Color,
    pub is_lit: bool,
    /// How many degrees to the camera's right the light is.
    pub light_yaw: f32,
    /// How many degrees above the camera the light is.
    pub light_pitch: f32,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            tags: false,
            wireframe: false,
            normals: false,
            boxes: false,
            spheres: false,
            grid: true,
            player_box: false,
            background: BACKGROUND,
            is_lit: true,
            light_yaw: -33.0,
            light_pitch: 38.0,
        }
    }
}

impl Look {
    /// The direction towards the light, which goes round with the camera.
    pub(super) fn light(&self, camera: &Camera) -> Vec3 {
        let Axes { right, up, forward } = camera.axes();
        let yaw = Vec2::from_angle(self.light_yaw.to_radians());
        let pitch = Vec2::from_angle(self.light_pitch.to_radians());
        let level = right * yaw.y - forward * yaw.x;
        level * pitch.x + up * pitch.y
    }
}
