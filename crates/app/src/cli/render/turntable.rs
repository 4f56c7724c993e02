//! Frames a preview and draws it on a plain background, from any side.

use glam::Vec3;
use image::RgbaImage;
use md3::Bounds;

use crate::platform::error::Result;
use crate::platform::terminal;
use crate::render::{Camera, Color, Frame, Offscreen, extent};
use crate::viewer::preview::{Playhead, Preview};

const FOV: f32 = 24.0;
/// The model leaves this much room round it.
const MARGIN: f32 = 1.1;

/// One picture to draw: a moment, and the side that it is seen from.
#[derive(Clone, Copy)]
pub(super) struct Shot {
    pub at: Playhead,
    /// The degrees round from the model's front.
    pub yaw: f32,
}

/// Where a camera looks and from how far, whichever side it is on.
#[derive(Clone, Copy)]
struct Framing {
    target: Vec3,
    distance: f32,
}

pub(super) struct Turntable<'a> {
    pub preview: &'a mut Preview,
    pub offscreen: Offscreen,
    /// The degrees by which the camera is above the model.
    pub pitch: f32,
    pub background: Color,
}

impl Turntable<'_> {
    /// Draws one picture, which the model fills.
    pub fn draw(&mut self, shot: Shot) -> Result<RgbaImage> {
        self.draw_framed(shot, self.framing(&[shot]))
    }

    /// Draws each shot with one framing, so that the model keeps its size and place, and shows a progress bar.
    pub fn draw_all(&mut self, shots: &[Shot]) -> impl Iterator<Item = Result<RgbaImage>> {
        let framing = self.framing(shots);
        let progress = terminal::progress(shots.len() as u64, "frames");
        progress.wrap_iter(shots.iter()).map(move |&shot| self.draw_framed(shot, framing))
    }

    /// The nearest framing that holds the model in every shot.
    fn framing(&self, shots: &[Shot]) -> Framing {
        let bounds =
            shots.iter().filter_map(|shot| Bounds::of(self.preview.points(shot.at))).reduce(Bounds::union);
        let target = bounds.map_or(Vec3::ZERO, Bounds::center);
        let size = extent(self.offscreen.size());
        let distance_for = |&shot: &Shot| {
            let camera = self.camera(shot, Framing { target, distance: 1.0 });
            camera.fitted(self.preview.points(shot.at), size.x / size.y, MARGIN).distance()
        };
        Framing { target, distance: shots.iter().map(distance_for).fold(0.0, f32::max) }
    }

    fn camera(&self, shot: Shot, framing: Framing) -> Camera {
        Camera::orbiting(framing.target, shot.yaw, self.pitch, framing.distance, FOV)
    }

    fn draw_framed(&mut self, shot: Shot, framing: Framing) -> Result<RgbaImage> {
        let frame = self.preview.frame(shot.at, self.camera(shot, framing));
        pollster::block_on(self.offscreen.capture(&Frame { background: self.background, ..frame }))
    }
}
