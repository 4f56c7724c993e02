//! The dark plates that the display is made of.

use egui::{Align2, Color32, CornerRadius, Margin, Rect, Stroke, Vec2};

use super::{GLASS, PANEL};

/// From a card to the window's edge, in points.
const MARGIN: f32 = 10.0;

/// A plate at an edge of the picture.
pub(super) struct Card {
    name: &'static str,
    place: Align2,
    offset: Vec2,
    has_controls: bool,
    takes_clicks: bool,
}

impl Card {
    /// A translucent card, which clicks pass through.
    pub fn text(name: &'static str, place: Align2) -> Self {
        Self { name, place, offset: place.to_sign() * -MARGIN, has_controls: false, takes_clicks: false }
    }

    /// An opaque card, which takes clicks.
    pub fn controls(name: &'static str, place: Align2) -> Self {
        Self { has_controls: true, ..Self::text(name, place).taking_clicks() }
    }

    pub fn taking_clicks(self) -> Self {
        Self { takes_clicks: true, ..self }
    }

    /// Moves a card from the top of the window to under another.
    pub fn below(mut self, other: Rect) -> Self {
        self.offset.y += other.bottom();
        self
    }

    /// Moves a card down by so many points.
    pub fn lowered(mut self, points: f32) -> Self {
        self.offset.y += points;
        self
    }

    /// Returns where it lies.
    pub fn show(self, context: &egui::Context, contents: impl FnOnce(&mut egui::Ui)) -> Rect {
        let frame = egui::Frame::new()
            .fill(if self.has_controls { PANEL } else { GLASS })
            .stroke(Stroke::new(1.0, Color32::from_white_alpha(22)))
            .corner_radius(CornerRadius::same(6))
            .inner_margin(Margin::symmetric(10, 8));
        let area = egui::Area::new(egui::Id::unique(self.name)).anchor(self.place, self.offset);
        let shown = area.interactable(self.takes_clicks).fade_in(false).show(context, |ui| {
            ui.style_mut().interaction.selectable_labels = false;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().item_spacing.y = if self.has_controls { 4.0 } else { 2.0 };
            frame.show(ui, contents);
        });
        shown.response.rect
    }
}
