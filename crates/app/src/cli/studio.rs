//! Frames and draws a subject on a plain background, for `render`.

use std::collections::HashMap;

use glam::Vec3;
use image::RgbaImage;
use md3::Bounds;
use md3_wgpu::Mesh;

use crate::content::{Shot, Subject};
use crate::platform::error::Result;
use crate::platform::terminal;
use crate::render::{BACKGROUND, Camera, Color, Frame, Offscreen, extent};

const FOV: f32 = 24.0;
const MARGIN: f32 = 1.1;

/// A moment, and how many degrees round from the front it is seen from.
#[derive(Clone, Copy)]
pub(super) struct Take {
    pub shot: Shot,
    pub yaw: f32,
}

pub(super) struct Studio<'a> {
    pub pitch: f32,
    pub lod: usize,
    pub firing: bool,
    pub background: Color,
    /// Of the pictures so far, the greatest mean difference from the background, from 0 to 1.
    pub most_shown: f32,
    subject: &'a Subject,
    offscreen: Offscreen,
    /// By piece.
    meshes: HashMap<usize, Option<Mesh>>,
}

impl<'a> Studio<'a> {
    pub fn new(subject: &'a Subject, offscreen: Offscreen) -> Self {
        let meshes = HashMap::new();
        Self {
            pitch: 0.0,
            lod: 0,
            firing: false,
            background: BACKGROUND,
            most_shown: 0.0,
            subject,
            offscreen,
            meshes,
        }
    }

    /// A picture that the subject fills, and its mean difference from the background.
    pub fn still(&mut self, take: Take) -> Result<(RgbaImage, f32)> {
        self.draw(take, self.framing(&[take]))
    }

    /// A picture of each, all from one distance, with a progress bar.
    pub fn film(&mut self, takes: &[Take]) -> impl Iterator<Item = Result<RgbaImage>> {
        let (framing, progress) = (self.framing(takes), terminal::progress(takes.len() as u64, "frames"));
        progress.wrap_iter(takes.iter()).map(move |&take| Ok(self.draw(take, framing)?.0))
    }

    /// One target and distance that hold every take.
    fn framing(&self, takes: &[Take]) -> (Vec3, f32) {
        let points = |take: &Take| self.subject.positions(take.shot, self.firing);
        let bounds = takes.iter().filter_map(|take| Bounds::of(points(take))).reduce(Bounds::union);
        let (target, size) = (bounds.map_or(Vec3::ZERO, Bounds::center), extent(self.offscreen.size()));
        let fitted =
            |take: &Take| self.camera(*take, (target, 1.0)).fitted(points(take), size.x / size.y, MARGIN);
        (target, takes.iter().map(|take| fitted(take).distance()).fold(0.0, f32::max))
    }

    fn camera(&self, take: Take, (target, distance): (Vec3, f32)) -> Camera {
        Camera::orbiting(target, take.yaw, self.pitch, distance, FOV)
    }

    fn draw(&mut self, take: Take, framing: (Vec3, f32)) -> Result<(RgbaImage, f32)> {
        let (background, time) = (self.background, take.shot.seconds.into());
        let mut frame = Frame { background, time, ..Frame::new(self.camera(take, framing)) };
        for placed in self.subject.placed(take.shot.frames, self.firing) {
            let build = || self.subject.mesh(&placed, self.lod, |_| true);
            if let Some(mesh) = self.meshes.entry(placed.index).or_insert_with(build) {
                frame.models.add_mesh(mesh, placed.transform, placed.frames);
            }
        }
        let picture = self.offscreen.capture(&frame)?;
        let shown = mean_difference(&picture, background);
        self.most_shown = self.most_shown.max(shown);
        Ok((picture, shown))
    }
}

fn mean_difference(picture: &RgbaImage, background: Color) -> f32 {
    let pixels = picture.as_chunks::<4>().0;
    let difference = |pixel: &[u8; 4]| match background[3] {
        0 => pixel[3],
        _ => (0..3).map(|channel| pixel[channel].abs_diff(background[channel])).max().unwrap_or(0),
    };
    pixels.iter().map(|pixel| u64::from(difference(pixel))).sum::<u64>() as f32
        / (255.0 * pixels.len() as f32)
}
