//! The part of the UV view that shows the image, and that pans and zooms.

use std::collections::HashSet;

use egui::{Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, TextureHandle};
use glam::Vec2;
use md3::Surface;

use super::layout::{UvLayout, uv_triangles};
use crate::play::ui::{color, paint_hint};
use crate::viewer::viewport::Selection;

/// The side of one square of the checker behind a clear image.
const CHECKER_POINTS: f32 = 10.0;
/// The room round an image that just fits. Most of it is for the hint below.
const MARGIN: egui::Vec2 = egui::vec2(8.0, 40.0);
/// Scrolling by this many points doubles the image's size.
const POINTS_PER_DOUBLING: f32 = 200.0;

#[derive(Default)]
pub(super) struct Canvas {
    pub hides_layout: bool,
    /// How many times the image has been doubled from the size that fits.
    zoom: f32,
    /// The offset from the canvas's middle to the image's, in points.
    pan: egui::Vec2,
}

impl Canvas {
    /// Fills the rest of the panel. `size` is the image's, in pixels.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        layout: &UvLayout<'_>,
        texture: Option<&TextureHandle>,
        [width, height]: [u32; 2],
        selection: &mut Option<Selection>,
    ) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        self.steer(ui, &response);
        let size = egui::vec2(width as f32, height as f32);
        let fitting_scale = ((response.rect.size() - MARGIN) / size).min_elem().max(0.001);
        let scale = fitting_scale * self.zoom.exp2();
        let image_rect = Rect::from_center_size(response.rect.center() + self.pan, size * scale);
        let uv_at = |point: Pos2| {
            let uv = (point - image_rect.min) / image_rect.size();
            Vec2::new(uv.x, uv.y)
        };

        if response.clicked()
            && let Some(point) = response.interact_pointer_pos()
        {
            *selection = layout.triangle_at(uv_at(point), *selection);
            // The list has been laid out already.
            ui.ctx().request_repaint();
        }

        paint_checker(&painter, image_rect.intersect(response.rect));
        if let Some(texture) = texture {
            let whole = Rect::from_min_max(Pos2::ZERO, egui::pos2(1.0, 1.0));
            painter.image(texture.id(), image_rect, whole, Color32::WHITE);
        }
        if !self.hides_layout {
            paint_layout(&painter, image_rect, layout, *selection);
        }
        if let Some(point) = response.hover_pos().filter(|&point| image_rect.contains(point)) {
            let uv = uv_at(point);
            let pixel = (point - image_rect.min) / scale;
            let text = format!("pixel {}, {} · uv {:.3}, {:.3}", pixel.x as u32, pixel.y as u32, uv.x, uv.y);
            paint_hint(&painter, &text);
        }
    }

    /// A drag pans, the wheel zooms, and a double click undoes both.
    fn steer(&mut self, ui: &egui::Ui, response: &egui::Response) {
        self.pan += response.drag_delta();
        if let Some(pointer) = response.hover_pos() {
            let doublings = ui
                .input(|input| input.smooth_scroll_delta.y / POINTS_PER_DOUBLING + input.zoom_delta().log2());
            let zoom = (self.zoom + doublings).clamp(-1.0, 7.0);
            // What is under the pointer stays there.
            let from_middle = pointer - response.rect.center();
            self.pan = from_middle + (self.pan - from_middle) * (zoom - self.zoom).exp2();
            self.zoom = zoom;
        }
        if response.double_clicked() {
            self.zoom = 0.0;
            self.pan = egui::Vec2::ZERO;
        }
    }
}

fn paint_checker(painter: &Painter, area: Rect) {
    painter.rect_filled(area, 0.0, Color32::from_gray(0x50));
    let columns = (area.width() / CHECKER_POINTS).ceil() as u32;
    let rows = (area.height() / CHECKER_POINTS).ceil() as u32;
    let mut light_squares = egui::Mesh::default();
    for row in 0..rows {
        for column in (row % 2..columns).step_by(2) {
            let corner = area.min + egui::vec2(column as f32, row as f32) * CHECKER_POINTS;
            let square = Rect::from_min_size(corner, egui::Vec2::splat(CHECKER_POINTS)).intersect(area);
            light_squares.add_colored_rect(square, Color32::from_gray(0x68));
        }
    }
    painter.add(light_squares);
}

fn paint_layout(painter: &Painter, image_rect: Rect, layout: &UvLayout<'_>, selection: Option<Selection>) {
    let selected_id = selection.map(|selection| selection.id);
    let triangles_of =
        |surfaces: Vec<&Surface>| surfaces.into_iter().flat_map(uv_triangles).collect::<Vec<_>>();
    let all = triangles_of(layout.surfaces.iter().map(|listed| listed.surface).collect());
    let others = layout.surfaces.iter().filter(|listed| Some(listed.id) != selected_id);
    let others = triangles_of(others.map(|listed| listed.surface).collect());
    let selected = triangles_of(selected_id.and_then(|id| layout.surface(id)).into_iter().collect());

    // A dark line under each light one shows on any paint.
    paint_edges(painter, image_rect, &all, Stroke::new(2.0, Color32::from_black_alpha(60)));
    let light = Color32::from_white_alpha(if selection.is_some() { 60 } else { 110 });
    paint_edges(painter, image_rect, &others, Stroke::new(1.0, light));
    paint_edges(painter, image_rect, &selected, Stroke::new(1.2, color(Selection::SURFACE_COLOR)));
    if let Some(&clicked) = selection.and_then(|selection| selected.get(selection.triangle?)) {
        paint_edges(painter, image_rect, &[clicked], Stroke::new(2.5, color(Selection::TRIANGLE_COLOR)));
    }
}

/// Paints each edge once, however many triangles share it, since the lines are translucent.
fn paint_edges(painter: &Painter, image_rect: Rect, triangles: &[[Vec2; 3]], stroke: Stroke) {
    let on_screen = |uv: Vec2| image_rect.min + egui::vec2(uv.x, uv.y) * image_rect.size();
    let mut painted = HashSet::new();
    let mut lines = Vec::new();
    for &[a, b, c] in triangles {
        for ends in [[a, b], [b, c], [c, a]] {
            let [from, to] = ends.map(|end| end.to_array().map(f32::to_bits));
            if painted.insert([from.min(to), from.max(to)]) {
                lines.push(Shape::line_segment(ends.map(on_screen), stroke));
            }
        }
    }
    painter.extend(lines);
}
