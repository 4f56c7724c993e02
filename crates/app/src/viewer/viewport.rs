//! The viewer's 3D picture: the pointer moves its camera, and it composes the frame.

use std::collections::{HashMap, HashSet};

use egui::{PointerButton, Rect, Sense};
use glam::{Vec2, Vec3};
use md3::{Bounds, PieceKind, Player};
use md3_wgpu::Mesh;

use super::orbit::Orbit;
use super::overlays::Overlays;
use super::timeline::Timeline;
use crate::content::{Subject, nearest_lod};
use crate::render::{Camera, Frame, extent};
use crate::ui;

pub(super) struct Viewport {
    pub frame: Frame,
    pub overlays: Overlays,
    pub firing: bool,
    lod: usize,
    /// By piece and surface index.
    hidden: HashSet<(PieceKind, usize)>,
    meshes: HashMap<PieceKind, Option<Mesh>>,
    /// `None` until the view's shape is known.
    orbit: Option<Orbit>,
    /// The longest side of the model at rest, and the height of its floor.
    size: f32,
    floor: f32,
}

impl Viewport {
    pub fn new(subject: &Subject) -> Self {
        let bounds = Bounds::of(
            subject.positions(crate::content::Shot { frames: subject.rest(), seconds: 0.0 }, false),
        );
        Self {
            frame: Frame::new(Camera::new(Vec3::X, Vec3::ZERO, 30.0)),
            overlays: Overlays::default(),
            firing: false,
            lod: 0,
            hidden: HashSet::new(),
            meshes: HashMap::new(),
            orbit: None,
            size: bounds.map_or(32.0, |bounds| bounds.size().max_element().max(0.1)),
            floor: if subject.asset.player().is_some() {
                -Player::ORIGIN_HEIGHT
            } else {
                bounds.map_or(0.0, |bounds| bounds.min.z)
            },
        }
    }

    /// For another model. The overlays stay as they were.
    pub fn start_over(&mut self, subject: &Subject) {
        *self = Self { overlays: self.overlays, ..Self::new(subject) };
    }

    pub fn reframe(&mut self) {
        self.orbit = None;
    }

    pub fn forget_meshes(&mut self) {
        self.meshes.clear();
    }

    pub fn lod(&self) -> usize {
        self.lod
    }

    pub fn set_lod(&mut self, lod: usize) {
        self.lod = lod;
        self.forget_meshes();
    }

    pub fn is_shown(&self, piece: PieceKind, surface: usize) -> bool {
        !self.hidden.contains(&(piece, surface))
    }

    pub fn toggle(&mut self, piece: PieceKind, surface: usize) {
        if !self.hidden.remove(&(piece, surface)) {
            self.hidden.insert((piece, surface));
        }
        self.meshes.remove(&piece);
    }

    pub fn show(&mut self, ui: &mut egui::Ui, area: Rect, subject: &Subject, timeline: &Timeline) {
        let point_size = ui.pixels_per_point();
        let pixels = |points: f32| (points * point_size).round().max(0.0) as u32;
        let size = [area.width(), area.height()].map(|points| pixels(points).max(1));
        let frames = timeline.frames(timeline.clips(subject));
        let orbit = self.orbit.get_or_insert_with(|| {
            let mut points: Vec<_> =
                subject.positions(crate::content::Shot { frames, seconds: 0.0 }, false).collect();
            if points.is_empty() {
                points = vec![Vec3::splat(-self.size), Vec3::splat(self.size)];
            }
            Orbit::framing(&points, size[0] as f32 / size[1] as f32)
        });
        let reframe = steer(orbit, ui, area);

        let camera = orbit.camera();
        self.frame = Frame {
            viewport: Some([pixels(area.left()), pixels(area.top()), size[0], size[1]]),
            point_size,
            time: timeline.seconds,
            ..Frame::new(camera)
        };
        let mut labels = Vec::new();
        self.overlays.add_grid(&mut self.frame, self.floor, self.size);
        for placed in subject.placed(frames, self.firing) {
            let (kind, lod) = (placed.piece.kind, nearest_lod(placed.piece, self.lod));
            let shown = |surface| !self.hidden.contains(&(kind, surface));
            if let Some(mesh) = self.meshes.entry(kind).or_insert_with(|| subject.mesh(&placed, lod, shown)) {
                self.frame.models.add_mesh(mesh, placed.transform, placed.frames);
            }
            self.overlays.add(&mut self.frame, &placed, &placed.piece.lods[lod], shown, self.size);
            self.overlays.add_tags(&mut self.frame, &mut labels, &placed, self.size);
        }
        ui::paint_labels(&ui.painter_at(area), area.min, &camera.lens(extent(size)), &labels);
        if reframe {
            self.reframe();
            ui.ctx().request_repaint();
        }
    }
}

/// Returns whether a double click asks to frame the model again.
fn steer(orbit: &mut Orbit, ui: &mut egui::Ui, area: Rect) -> bool {
    let response = ui.allocate_rect(area, Sense::click_and_drag());
    let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y);
    let (shift, scroll, pinch) =
        ui.input(|input| (input.modifiers.shift, input.smooth_scroll_delta.y, input.zoom_delta()));
    if response.dragged_by(PointerButton::Primary) && !shift {
        orbit.turn(drag);
    } else if response.dragged() {
        orbit.pan(drag / area.height().max(1.0));
    }
    if response.hovered() {
        orbit.zoom(pinch * (scroll / 300.0).exp());
    }
    response.double_clicked()
}
