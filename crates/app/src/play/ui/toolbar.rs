//! The buttons that show while building.

use super::{ACCENT, DIM, Hud};
use crate::play::Command;
use crate::play::editor::{Edit, Kind, Movement};

pub(super) fn show(ui: &mut egui::Ui, hud: &Hud<'_>, commands: &mut Vec<Command>) {
    let movement = hud.editor.movement(hud.game.sim());
    let mut button = |ui: &mut egui::Ui, name: &str, key: &str, edit: Edit| {
        let is_chosen = movement.is_some_and(|movement| edit == Edit::SetMotion(movement));
        let response = ui.add_enabled(hud.editor.can(edit), egui::Button::new(name).selected(is_chosen));
        if response.on_hover_text(key).clicked() {
            commands.push(Command::Edit(edit));
        }
    };
    ui.horizontal(|ui| {
        ui.colored_label(ACCENT, "Add");
        for (key, kind) in (1..).zip(Kind::ALL) {
            button(ui, &format!("{kind:?}"), &format!("{key} adds one under the pointer"), Edit::Add(kind));
        }
        ui.separator();
        button(ui, "Still", "It stays where it is", Edit::SetMotion(Movement::Still));
        button(ui, "Slide", "It slides along its length, and back", Edit::SetMotion(Movement::Slide));
        button(ui, "Spin", "It turns about its centre", Edit::SetMotion(Movement::Spin));
        button(ui, "Delete", "Delete", Edit::Delete);
        ui.separator();
        button(ui, "Undo", "Ctrl+Z", Edit::Undo);
        button(ui, "Redo", "Ctrl+Y", Edit::Redo);
        button(ui, if hud.editor.is_unsaved { "Save •" } else { "Save" }, "Ctrl+S", Edit::Save);
    });
    ui.colored_label(DIM, "Drag a thing to move it, its amber handle to resize, its white one to turn. Shift snaps. R plays on.");
}
