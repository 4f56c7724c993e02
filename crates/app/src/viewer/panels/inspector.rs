//! The panel about the model in view: what it wears, how it is shown, `check`'s findings and its surfaces.

use egui::{CollapsingHeader, RichText, ScrollArea};

use super::outfit::Outfit;
use super::{Library, SurfaceList, findings, look};
use crate::content::Choice;
use crate::platform::error::Error;
use crate::play::ui::DIM;
use crate::viewer::document::Document;
use crate::viewer::files::FileCommand;
use crate::viewer::viewport::Viewport;

/// What the panel shows, and what it can change.
pub(crate) struct Inspector<'a> {
    pub document: &'a Document,
    /// Why the files on disk are not what is shown, if they are not.
    pub error: Option<&'a Error>,
    pub library: &'a Library,
    pub viewport: &'a mut Viewport,
    pub surface_list: &'a mut SurfaceList,
    /// A copy of the document's choice, for the menus to change.
    pub choice: &'a mut Choice,
    /// Where a menu puts a command that needs a file.
    pub command: &'a mut Option<FileCommand>,
}

impl Inspector<'_> {
    pub fn show(self, ui: &mut egui::Ui) {
        let Self { document, error, library, viewport, surface_list, choice, command } = self;
        let asset = &document.subject.asset;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.add_space(8.0);
            heading(ui, asset.name(), viewport);
            ui.add_space(4.0);
            Outfit { asset, library, viewport, choice, command }.show(ui);

            section(ui, "View", "View".into(), |ui| {
                let had_player_box = viewport.look.player_box;
                look::show(ui, &mut viewport.look);
                // A player is about as large as its box already.
                if had_player_box != viewport.look.player_box && asset.player().is_none() {
                    viewport.reframe();
                }
            });
            let faults = document.findings.len() + usize::from(error.is_some());
            section(ui, "Check", format!("Check ({faults})"), |ui| {
                findings::show(ui, &document.findings, error)
            });
            section(ui, "Surfaces", "Surfaces".into(), |ui| surface_list.show(ui, viewport));
        });
    }
}

fn heading(ui: &mut egui::Ui, name: &str, viewport: &Viewport) {
    let triangles: usize = viewport.preview.surfaces().map(|listed| listed.surface.triangles().len()).sum();
    egui::Sides::new().shrink_left().truncate().show(
        ui,
        |ui| ui.heading(name),
        |ui| ui.colored_label(DIM, format!("{triangles} triangles")),
    );
}

/// A part of the panel that folds away. `id` stays the same when `title` changes.
fn section(ui: &mut egui::Ui, id: &str, title: String, contents: impl FnOnce(&mut egui::Ui)) {
    ui.separator();
    let header = CollapsingHeader::new(RichText::new(title).strong()).id_salt(id).default_open(true);
    header.show_unindented(ui, contents);
}
