//! The interface drawn over the arena, and the look that it shares with the viewer.

mod graph;
mod hud;

use egui::{Align2, Color32, CornerRadius, FontId, Margin, Stroke, TextStyle};
pub(crate) use graph::{FrameTimes, History};
pub(crate) use hud::{Hud, Notice};

use crate::render::{Color, Lens};
use crate::stage::Label;

pub(crate) const TEXT: Color32 = Color32::from_rgb(0xe8, 0xec, 0xf2);
pub(crate) const DIM: Color32 = Color32::from_rgb(0xa4, 0xae, 0xbe);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0xff, 0xcf, 0x70);
/// Softer than a hit outline, whose red nothing else wears.
pub(crate) const TROUBLE: Color32 = Color32::from_rgb(0xff, 0x9c, 0x94);
pub(crate) const GLASS: Color32 = Color32::from_rgba_premultiplied(11, 14, 20, 205);

pub(crate) fn apply_theme(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // Ctrl is a game key, so Ctrl with + must not scale the interface.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        style.visuals.panel_fill = Color32::from_rgb(0x1a, 0x1e, 0x26);
        style.visuals.selection.bg_fill = Color32::from_rgb(0x2c, 0x5a, 0x86);
        style.visuals.selection.stroke.color = Color32::WHITE;
        style.visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        style.visuals.widgets.inactive.fg_stroke.color = TEXT;
        style.visuals.widgets.inactive.bg_fill = Color32::from_rgb(0x36, 0x3d, 0x4b);
        style.visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(0x2e, 0x35, 0x42);
        style.visuals.weak_text_color = Some(DIM);
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.5));
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(16.0));
    });
}

pub(crate) fn color([red, green, blue, _]: Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// A dark, translucent card in a corner of the picture.
pub(crate) fn card(
    context: &egui::Context,
    name: &str,
    corner: Align2,
    contents: impl FnOnce(&mut egui::Ui),
) {
    let frame = egui::Frame::new()
        .fill(GLASS)
        .stroke(Stroke::new(1.0, Color32::from_white_alpha(22)))
        .corner_radius(CornerRadius::same(6))
        .inner_margin(Margin::symmetric(10, 8));
    let area = egui::Area::new(egui::Id::unique(name)).anchor(corner, corner.to_sign() * -10.0);
    area.interactable(false).fade_in(false).show(context, |ui| {
        ui.style_mut().interaction.selectable_labels = false;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 2.0;
        frame.show(ui, contents);
    });
}

/// Writes each label at its place in a view whose top left corner is at `origin`.
pub(crate) fn paint_labels(painter: &egui::Painter, origin: egui::Pos2, lens: &Lens, labels: &[Label]) {
    let mut taken: Vec<egui::Rect> = Vec::new();
    for label in labels {
        let Some(pixel) = lens.pixel_of(label.at) else { continue };
        let center = origin + egui::vec2(pixel.x, pixel.y) / painter.pixels_per_point();
        let text = painter.layout_no_wrap(label.text.clone(), FontId::proportional(13.0), color(label.color));
        let mut plate = Align2::CENTER_CENTER.anchor_size(center, text.size()).expand2(egui::vec2(4.0, 1.0));
        while let Some(other) = taken.iter().find(|other| other.intersects(plate)) {
            plate = plate.translate(egui::vec2(0.0, other.bottom() - plate.top() + 1.0));
        }
        painter.rect_filled(plate, 3.0, GLASS);
        painter.galley(plate.min + egui::vec2(4.0, 1.0), text, TEXT);
        taken.push(plate);
    }
}
