//! The box that shows a report which is too long for the toolbar.

use egui::{RichText, ScrollArea};

use super::findings;
use crate::play::ui::{DIM, TEXT, TROUBLE};
use crate::viewer::files::Report;

/// Returns whether the user has closed the box.
pub(crate) fn show_report(context: &egui::Context, report: &Report) -> bool {
    let room = context.content_rect().size() - egui::vec2(60.0, 160.0);
    let modal = egui::Modal::new(egui::Id::unique("report")).show(context, |ui| {
        ui.set_width(room.x.clamp(200.0, 560.0));
        ui.spacing_mut().item_spacing.y = 6.0;
        let color = if report.failed { TROUBLE } else { TEXT };
        ui.label(RichText::new(&report.summary).size(14.0).color(color));
        ScrollArea::vertical().max_height(room.y).show(ui, |ui| {
            findings::list(ui, &report.findings);
            for note in &report.notes {
                ui.colored_label(DIM, note);
            }
        });
        ui.button("Close").clicked() || ui.input(|input| input.key_pressed(egui::Key::Enter))
    });
    modal.inner || modal.should_close()
}
