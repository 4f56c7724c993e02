//! The inspector's list of every piece's surfaces, to hide and to select.

use egui::{Atom, Button, Rect, RichText};
use md3::material::Source;

use super::file_name;
use crate::play::ui::{ACCENT, DIM, TROUBLE};
use crate::viewer::preview::{ListedSurface, SurfaceId};
use crate::viewer::viewport::{Selection, Viewport};

#[derive(Default)]
pub(crate) struct SurfaceList {
    /// The selected surface that the list has last scrolled to. It scrolls only once for each.
    scrolled_to: Option<SurfaceId>,
}

impl SurfaceList {
    pub(super) fn show(&mut self, ui: &mut egui::Ui, viewport: &mut Viewport) {
        let preview = &viewport.preview;
        let mut toggled = None;
        for (index, piece) in preview.pieces().iter().enumerate() {
            let frames = piece.lods[preview.lod_of(piece)].frame_count();
            ui.colored_label(ACCENT, format!("{} · frames: {frames}", piece.name));
            for listed in preview.surfaces_of(index) {
                let id = listed.id;
                let is_selected = viewport.selection.is_some_and(|selection| selection.id == id);
                let row = ui.horizontal(|ui| {
                    if ui.checkbox(&mut preview.is_shown(id), ()).on_hover_text("Draw it").changed() {
                        toggled = Some(id);
                    }
                    let name =
                        Button::selectable(is_selected, (listed.surface.name(), Atom::grow())).truncate();
                    if ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], name).clicked() {
                        viewport.selection = (!is_selected).then_some(Selection { id, triangle: None });
                    }
                });
                let details = details(ui, listed);
                if is_selected && self.scrolled_to != Some(id) {
                    self.scrolled_to = Some(id);
                    ui.scroll_to_rect(row.response.rect.union(details), None);
                }
            }
        }
        if let Some(id) = toggled {
            viewport.preview.toggle(id);
        }
    }
}

/// Writes a surface's size and what it wears in small print, and returns where.
fn details(ui: &mut egui::Ui, ListedSurface { id, surface, material, .. }: ListedSurface<'_>) -> Rect {
    let details = ui.indent(id, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let counts = format!("{} vertices, {} triangles", surface.vertex_count(), surface.triangles().len());
        ui.label(RichText::new(counts).small().color(DIM));
        let color = if material.warnings.is_empty() { DIM } else { TROUBLE };
        let source = RichText::new(briefly(&material.source)).small().color(color);
        ui.label(source).on_hover_text(format!("{}\n{}", material.name, material.source));
    });
    details.response.rect
}

/// The panel is narrow, so a file that was found goes by its name alone.
fn briefly(source: &Source) -> String {
    match source {
        Source::Script { file, line } => format!("script {}, line {line}", file_name(file)),
        Source::Image(image) => format!("image {}", file_name(&image.to_string())),
        _ => source.to_string(),
    }
}
