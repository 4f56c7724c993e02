//! The viewer's 3D picture: the pointer moves its camera and selects in it, and it composes the frame.

use std::collections::{HashMap, HashSet};

use egui::{PointerButton, Rect, Sense};
use glam::{Vec2, Vec3};
use md3::{Bounds, Player};
use md3_wgpu::Mesh;

use super::look::Look;
use super::orbit::{Orbit, Viewpoint};
use super::overlays::{self, Drawn};
use super::selection::{self, Selection, SurfaceId, surfaces_of};
use crate::content::{Shot, Subject, nearest_lod};
use crate::play::stage::{Label, Labels};
use crate::play::ui;
use crate::render::{Camera, Frame, extent};

pub(super) struct Viewport {
    pub frame: Frame,
    pub look: Look,
    pub firing: bool,
    pub selection: Option<Selection>,
    /// The selection that the list has last scrolled to.
    pub listed: Option<SurfaceId>,
    /// In pixels.
    pub picture_size: [u32; 2],
    lod: usize,
    hidden: HashSet<SurfaceId>,
    /// By piece.
    meshes: HashMap<usize, Option<Mesh>>,
    orbit: Orbit,
    /// Where to frame the model from, once the view's shape is known.
    to_frame: Option<Viewpoint>,
    /// The longest side of the model at rest, and the height of its floor.
    size: f32,
    floor: f32,
}

impl Viewport {
    pub fn new(subject: &Subject) -> Self {
        let bounds = Bounds::of(subject.positions(Shot { frames: subject.rest(), seconds: 0.0 }, false));
        Self {
            frame: Frame::new(Camera::new(Vec3::X, Vec3::ZERO, 30.0)),
            look: Look::default(),
            firing: false,
            selection: None,
            listed: None,
            picture_size: [1, 1],
            lod: 0,
            hidden: HashSet::new(),
            meshes: HashMap::new(),
            orbit: Orbit::framing(&[], Viewpoint::Free, 1.0),
            to_frame: Some(Viewpoint::Free),
            size: bounds.map_or(32.0, |bounds| bounds.size().max_element().max(0.1)),
            floor: if subject.asset.player().is_some() {
                -Player::ORIGIN_HEIGHT
            } else {
                bounds.map_or(0.0, |bounds| bounds.min.z)
            },
        }
    }

    /// For another model. The look and the viewpoint stay as they were.
    pub fn start_over(&mut self, subject: &Subject) {
        *self = Self { look: self.look, to_frame: Some(self.viewpoint()), ..Self::new(subject) };
    }

    pub fn viewpoint(&self) -> Viewpoint {
        self.to_frame.unwrap_or(self.orbit.viewpoint())
    }

    pub fn frame_from(&mut self, viewpoint: Viewpoint) {
        self.to_frame = Some(viewpoint);
    }

    pub fn reframe(&mut self) {
        self.frame_from(self.viewpoint());
    }

    pub fn forget_meshes(&mut self) {
        self.meshes.clear();
    }

    pub fn lod(&self) -> usize {
        self.lod
    }

    pub fn set_lod(&mut self, lod: usize) {
        (self.lod, self.selection) = (lod, None);
        self.forget_meshes();
    }

    pub fn is_shown(&self, id: SurfaceId) -> bool {
        !self.hidden.contains(&id)
    }

    pub fn toggle(&mut self, id: SurfaceId) {
        if !self.hidden.remove(&id) {
            self.hidden.insert(id);
        }
        self.meshes.remove(&id.piece);
    }

    pub fn show(&mut self, ui: &mut egui::Ui, area: Rect, subject: &Subject, shot: Shot) {
        let point_size = ui.pixels_per_point();
        let pixels = |points: f32| (points * point_size).round().max(0.0) as u32;
        let size = [area.width(), area.height()].map(|points| pixels(points).max(1));
        let response = ui.allocate_rect(area, Sense::click_and_drag());
        if response.double_clicked() {
            self.reframe();
        }
        if let Some(viewpoint) = self.to_frame.take() {
            self.orbit = Orbit::framing(
                &self.points_to_frame(subject, shot),
                viewpoint,
                size[0] as f32 / size[1] as f32,
            );
        }
        steer(&mut self.orbit, ui, &response);

        let lens = self.orbit.camera().lens(extent(size));
        if let Some(point) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let ray = lens.ray(Vec2::new(point.x - area.left(), point.y - area.top()) * point_size);
            self.selection =
                selection::along(ray, subject, (shot, self.firing, self.lod), |id| self.is_shown(id));
            // The list and the UV view have been laid out already.
            ui.ctx().request_repaint();
        }
        let (frame, labels) = self.compose(subject, shot, self.selection);
        let viewport = Some([pixels(area.left()), pixels(area.top()), size[0], size[1]]);
        (self.frame, self.picture_size) = (Frame { viewport, point_size, ..frame }, size);
        ui::paint_labels(
            &ui.painter_at(area),
            area.min,
            &lens,
            &Labels { list: labels, ..Labels::default() },
            Vec::new(),
        );
    }

    /// What is in view at some moment, to be saved: with the overlays, but not the selection.
    pub fn picture(&mut self, subject: &Subject, shot: Shot) -> Frame {
        Frame { point_size: self.frame.point_size, ..self.compose(subject, shot, None).0 }
    }

    fn points_to_frame(&self, subject: &Subject, shot: Shot) -> Vec<Vec3> {
        let mut points: Vec<_> = subject.positions(shot, false).collect();
        if self.look.overlays.player_box {
            let Bounds { min, max } = overlays::player_box(self.floor);
            let feet = [min, min.with_x(max.x), min.with_y(max.y), max.with_z(min.z)];
            points.extend(feet.into_iter().flat_map(|corner| [corner, corner.with_z(max.z)]));
        }
        if points.is_empty() { vec![Vec3::splat(-self.size), Vec3::splat(self.size)] } else { points }
    }

    fn compose(
        &mut self,
        subject: &Subject,
        shot: Shot,
        selection: Option<Selection>,
    ) -> (Frame, Vec<Label>) {
        let (camera, Look { overlays, background, is_lit, .. }) = (self.orbit.camera(), self.look);
        let (light, time) = (Some(self.look.light(&camera)), shot.seconds.into());
        let mut frame = Frame { background, light, unlit: !is_lit, time, ..Frame::new(camera) };
        let mut labels = Vec::new();
        overlays.add_grid(&mut frame, self.floor, self.size);
        overlays.add_player_box(&mut frame, &mut labels, self.floor);
        for placed in subject.placed(shot.frames, self.firing) {
            let (piece, lod) = (placed.index, nearest_lod(placed.piece, self.lod));
            let shown = |surface| !self.hidden.contains(&SurfaceId { piece, surface });
            if let Some(mesh) = self.meshes.entry(piece).or_insert_with(|| subject.mesh(&placed, lod, shown))
            {
                frame.models.add_mesh(mesh, placed.transform, placed.frames);
            }
            for (id, surface, material) in surfaces_of(subject.drawable.figure(), piece, lod) {
                let drawn = Drawn { placed: &placed, surface, material, seconds: shot.seconds };
                if shown(id.surface) {
                    overlays.add_surface(&mut frame, drawn, self.size);
                }
                if let Some(selection) = selection.filter(|selection| selection.id == id) {
                    overlays::add_selection(&mut frame, drawn, selection.triangle);
                }
            }
            overlays.add_bounds(&mut frame, &placed.piece.lods[lod], &placed);
            overlays.add_tags(&mut frame, &mut labels, &placed, self.size);
        }
        (frame, labels)
    }
}

fn steer(orbit: &mut Orbit, ui: &egui::Ui, response: &egui::Response) {
    let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y);
    let (shift, scroll, pinch) =
        ui.input(|input| (input.modifiers.shift, input.smooth_scroll_delta.y, input.zoom_delta()));
    if response.dragged_by(PointerButton::Primary) && !shift {
        orbit.turn(drag);
    } else if response.dragged() {
        orbit.pan(drag / response.rect.height().max(1.0));
    }
    if response.hovered() {
        orbit.zoom(pinch * (scroll / 300.0).exp());
    }
}
