//! The UV view: an image, with the triangles that wear it laid over it.

use std::collections::HashSet;

use egui::{Color32, ComboBox, Pos2, Rect, RichText, Sense, Shape, Stroke, TextureHandle};
use glam::Vec2;
use md3::material::{ImageRef, Material};
use md3::{Figure, PieceKind, Surface};

use super::file_name;
use super::selection::{self, CLICKED, SELECTED, Selection, SurfaceId, surfaces_of};
use crate::play::ui::{DIM, TROUBLE, color};

/// For a layout that has no image.
const BLANK_SIZE: [u32; 2] = [512; 2];
const CHECKER_POINTS: f32 = 10.0;

#[derive(Default)]
pub(super) struct UvView {
    /// The image of the layout in view, once there has been one.
    chosen: Option<Option<ImageRef>>,
    /// The selection that `chosen` has been brought in line with.
    followed: Option<SurfaceId>,
    loaded: Option<Loaded>,
    hides_layout: bool,
    shows_alpha: bool,
    /// In doublings from the size that fits.
    zoom: f32,
    pan: egui::Vec2,
}

struct Loaded {
    image: ImageRef,
    with_alpha: bool,
    /// With its size in the file.
    texture: Result<(TextureHandle, [u32; 2]), String>,
}

/// An image and the surfaces that show it or, with no image, the surfaces that have none.
pub(super) struct Layout<'a> {
    pub image: Option<&'a ImageRef>,
    pub surfaces: Vec<(SurfaceId, PieceKind, &'a Surface)>,
}

impl Layout<'_> {
    pub fn name(&self) -> String {
        self.image.map_or("no image".into(), |image| file_name(&image.to_string()).into())
    }

    pub fn template(&self) -> Result<md3::material::Image, md3::Error> {
        let size_of = |image: &ImageRef| {
            md3::material::Image::size_of(&image.read()?).map_err(|error| error.in_file(image))
        };
        let size = self.image.map_or(Ok(BLANK_SIZE), size_of)?;
        Ok(md3::pack::uv_template(size, self.surfaces.iter().map(|&(_, kind, surface)| (kind, surface))))
    }
}

/// The images that lie by the surface's own coordinates, which chrome does not.
fn painted_images(material: &Material) -> impl Iterator<Item = &ImageRef> {
    let stages = material.stages.iter().filter(|stage| stage.tc_gen == md3::material::TcGen::Base);
    stages.flat_map(|stage| stage.map.images())
}

fn layouts(figure: &Figure, lod: usize) -> Vec<Layout<'_>> {
    let mut layouts: Vec<Layout<'_>> = Vec::new();
    for (id, surface, material) in
        (0..figure.pieces().len()).flat_map(|piece| surfaces_of(figure, piece, lod))
    {
        let mut images: Vec<_> = painted_images(material).map(Some).collect();
        if images.is_empty() && !material.stages.is_empty() {
            images.push(None);
        }
        for image in images {
            let index = layouts.iter().position(|layout| layout.image == image).unwrap_or_else(|| {
                layouts.push(Layout { image, surfaces: Vec::new() });
                layouts.len() - 1
            });
            if layouts[index].surfaces.last().is_none_or(|last| last.0 != id) {
                layouts[index].surfaces.push((id, figure.pieces()[id.piece].kind, surface));
            }
        }
    }
    layouts
}

/// Images repeat, so each triangle is moved to the copy that holds its middle.
fn triangles(surface: &Surface) -> impl Iterator<Item = [Vec2; 3]> {
    surface.triangles().iter().map(|triangle| {
        let [a, b, c] = triangle.map(|corner| Vec2::from(surface.uvs()[corner as usize]));
        [a, b, c].map(|corner| corner - ((a + b + c) / 3.0).floor())
    })
}

impl UvView {
    /// For files that have changed.
    pub fn forget_image(&mut self) {
        self.loaded = None;
    }

    /// The layout in view, which is one of the selected surface's if that has just changed.
    pub fn layout<'a>(
        &mut self,
        figure: &'a Figure,
        lod: usize,
        selection: Option<Selection>,
    ) -> Option<Layout<'a>> {
        let mut layouts = layouts(figure, lod);
        let selected = selection.map(|selection| selection.id);
        let is_new = std::mem::replace(&mut self.followed, selected) != selected;
        // The greatest key wins, and of equals the first.
        let fitness = |layout: &Layout<'_>| {
            let has_selected = layout.surfaces.iter().any(|(id, ..)| Some(*id) == selected);
            (
                is_new && has_selected,
                self.chosen.as_ref().is_some_and(|chosen| chosen.as_ref() == layout.image),
                has_selected,
            )
        };
        let index = (0..layouts.len()).rev().max_by_key(|&index| fitness(&layouts[index]))?;
        self.chosen = Some(layouts[index].image.cloned());
        Some(layouts.swap_remove(index))
    }

    /// Returns whether a template is asked for.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        figure: &Figure,
        lod: usize,
        selection: &mut Option<Selection>,
    ) -> bool {
        let Some(layout) = self.layout(figure, lod, *selection) else {
            ui.centered_and_justified(|ui| ui.colored_label(DIM, "No surface is drawn."));
            return false;
        };
        let texture = layout.image.map(|image| self.texture(ui.ctx(), image));
        let size = texture.as_ref().and_then(|texture| texture.as_ref().ok()).map(|(_, size)| *size);
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            let measure = size.map_or(String::new(), |[width, height]| format!("{width} × {height}"));
            let menu = ComboBox::from_id_salt("image").width((ui.available_width() - 90.0).min(220.0));
            menu.truncate().selected_text(layout.name()).show_ui(ui, |ui| {
                for other in layouts(figure, lod) {
                    if ui.selectable_label(other.image == layout.image, other.name()).clicked() {
                        self.chosen = Some(other.image.cloned());
                    }
                }
            });
            ui.label(measure);
        });
        let wants_template = ui.horizontal_wrapped(|ui| {
            let mut shows_layout = !self.hides_layout;
            self.hides_layout ^= ui.checkbox(&mut shows_layout, "Layout").changed();
            ui.checkbox(&mut self.shows_alpha, "Alpha");
            ui.button("Save template…").clicked()
        });
        if let Some(Err(error)) = &texture {
            ui.label(RichText::new(error).small().color(TROUBLE));
        }
        let texture = texture.and_then(Result::ok).map(|(texture, _)| texture);
        self.canvas(ui, &layout, texture.as_ref(), size.unwrap_or(BLANK_SIZE), selection);
        wants_template.inner
    }

    fn texture(
        &mut self,
        context: &egui::Context,
        image: &ImageRef,
    ) -> Result<(TextureHandle, [u32; 2]), String> {
        let with_alpha = self.shows_alpha;
        self.loaded.take_if(|loaded| loaded.image != *image || loaded.with_alpha != with_alpha);
        let load =
            || Loaded { image: image.clone(), with_alpha, texture: upload(context, image, with_alpha) };
        self.loaded.get_or_insert_with(load).texture.clone()
    }

    fn canvas(
        &mut self,
        ui: &mut egui::Ui,
        layout: &Layout<'_>,
        texture: Option<&TextureHandle>,
        size: [u32; 2],
        selection: &mut Option<Selection>,
    ) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        self.steer(ui, &response);
        let size = egui::vec2(size[0] as f32, size[1] as f32);
        let scale =
            ((response.rect.size() - egui::vec2(8.0, 40.0)) / size).min_elem().max(0.001) * self.zoom.exp2();
        let place = Rect::from_center_size(response.rect.center() + self.pan, size * scale);
        paint_checker(&painter, place.intersect(response.rect));
        if let Some(texture) = texture {
            painter.image(
                texture.id(),
                place,
                Rect::from_min_max(Pos2::ZERO, egui::pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        let uv_at = |point: Pos2| Vec2::from(<[f32; 2]>::from((point - place.min) / place.size()));
        if let Some(point) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            *selection = under(layout, uv_at(point), *selection);
            ui.ctx().request_repaint();
        }
        if !self.hides_layout {
            paint_layout(&painter, place, layout, *selection);
        }
        if let Some(point) = response.hover_pos().filter(|point| place.contains(*point)) {
            let (uv, pixel) = (uv_at(point), (point - place.min) / scale);
            let text = format!("pixel {}, {} · uv {:.3}, {:.3}", pixel.x as u32, pixel.y as u32, uv.x, uv.y);
            crate::play::ui::paint_hint(&painter, &text);
        }
    }

    fn steer(&mut self, ui: &egui::Ui, response: &egui::Response) {
        self.pan += response.drag_delta();
        if let Some(pointer) = response.hover_pos() {
            let change = ui.input(|input| input.smooth_scroll_delta.y / 200.0 + input.zoom_delta().log2());
            let zoom = (self.zoom + change).clamp(-1.0, 7.0);
            // What is under the pointer stays there.
            let from_middle = pointer - response.rect.center();
            self.pan = from_middle + (self.pan - from_middle) * (zoom - self.zoom).exp2();
            self.zoom = zoom;
        }
        if response.double_clicked() {
            (self.zoom, self.pan) = (0.0, egui::Vec2::ZERO);
        }
    }
}

/// Mirrored halves share their place, so clicking again goes on to the next triangle there.
fn under(layout: &Layout<'_>, uv: Vec2, current: Option<Selection>) -> Option<Selection> {
    let of_surface = |&(id, _, surface): &(SurfaceId, PieceKind, &Surface)| {
        let holding = triangles(surface).enumerate().filter(|(_, corners)| selection::contains(*corners, uv));
        holding.map(|(index, _)| Selection { id, triangle: Some(index) }).collect::<Vec<_>>()
    };
    let found: Vec<_> = layout.surfaces.iter().flat_map(of_surface).collect();
    let next = found.iter().position(|&other| Some(other) == current).map_or(0, |index| index + 1);
    found.get(next).or(found.first()).copied()
}

fn upload(
    context: &egui::Context,
    image: &ImageRef,
    with_alpha: bool,
) -> Result<(TextureHandle, [u32; 2]), String> {
    let md3::material::Image { width, height, rgba } = image.load().map_err(|error| error.to_string())?;
    let mut pixels = image::RgbaImage::from_raw(width, height, rgba).unwrap_or_default();
    let longest = context.input(|input| input.max_texture_side) as u32;
    if width.max(height) > longest {
        pixels = image::imageops::thumbnail(&pixels, width.min(longest), height.min(longest));
    }
    if !with_alpha {
        pixels.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    }
    let colors = egui::ColorImage::from_rgba_unmultiplied(
        [pixels.width() as usize, pixels.height() as usize],
        &pixels,
    );
    // Magnified texels stay square, to be counted.
    let options =
        egui::TextureOptions { magnification: egui::TextureFilter::Nearest, ..egui::TextureOptions::LINEAR };
    Ok((context.load_texture("uv", colors, options), [width, height]))
}

fn paint_checker(painter: &egui::Painter, area: Rect) {
    painter.rect_filled(area, 0.0, Color32::from_gray(0x50));
    let [columns, rows] = [area.width(), area.height()].map(|side| (side / CHECKER_POINTS).ceil() as u32);
    let mut squares = egui::Mesh::default();
    for (column, row) in
        (0..rows).flat_map(|row| (row % 2..columns).step_by(2).map(move |column| (column, row)))
    {
        let corner = area.min + egui::vec2(column as f32, row as f32) * CHECKER_POINTS;
        let square = Rect::from_min_size(corner, egui::Vec2::splat(CHECKER_POINTS)).intersect(area);
        squares.add_colored_rect(square, Color32::from_gray(0x68));
    }
    painter.add(squares);
}

fn paint_layout(painter: &egui::Painter, place: Rect, layout: &Layout<'_>, selection: Option<Selection>) {
    let on_screen = |uv: Vec2| place.min + egui::vec2(uv.x, uv.y) * place.size();
    let is_selected = |id| selection.is_some_and(|selection| selection.id == id);
    let plain = Color32::from_white_alpha(if selection.is_some() { 60 } else { 110 });
    // A dark line under each light one shows on any paint.
    for (of_selected, stroke) in [
        (None, Stroke::new(2.0, Color32::from_black_alpha(60))),
        (Some(false), Stroke::new(1.0, plain)),
        (Some(true), Stroke::new(1.2, color(SELECTED))),
    ] {
        let surfaces = layout
            .surfaces
            .iter()
            .filter(|(id, ..)| of_selected.is_none_or(|wanted| is_selected(*id) == wanted));
        let edges = surfaces
            .flat_map(|(.., surface)| triangles(surface))
            .flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut drawn = HashSet::new();
        let is_new = |ends: &[Vec2; 2]| {
            let [a, b] = ends.map(|end| end.to_array().map(f32::to_bits));
            drawn.insert([a.min(b), a.max(b)])
        };
        painter.extend(edges.filter(is_new).map(|ends| Shape::line_segment(ends.map(on_screen), stroke)));
    }
    let clicked = layout.surfaces.iter().find(|(id, ..)| is_selected(*id));
    if let Some([a, b, c]) = clicked.and_then(|(.., surface)| triangles(surface).nth(selection?.triangle?)) {
        let stroke = Stroke::new(2.5, color(CLICKED));
        painter.extend([[a, b], [b, c], [c, a]].map(|ends| Shape::line_segment(ends.map(on_screen), stroke)));
    }
}
