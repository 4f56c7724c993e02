//! The panel about the model in view: what it wears, how it is shown, `check`'s findings and its surfaces.

use egui::{Atom, Button, CollapsingHeader, ComboBox, RichText, ScrollArea};
use md3::material::Source;
use md3::{Piece, PieceKind};

use super::document::Document;
use super::file_command::FileCommand;
use super::library::{Library, short_name};
use super::selection::{Selection, surfaces_of};
use super::viewport::Viewport;
use super::{file_name, findings};
use crate::content::{Choice, NO_WEAPON, Subject, nearest_lod};
use crate::platform::error::Error;
use crate::play::ui::{ACCENT, DIM, TROUBLE};

const MENU_WIDTH: f32 = 140.0;

/// What it shows, and what it can change.
pub(super) struct Inspector<'a> {
    pub document: &'a Document,
    pub error: Option<&'a Error>,
    pub library: &'a Library,
    pub viewport: &'a mut Viewport,
    pub choice: &'a mut Choice,
    pub command: &'a mut Option<FileCommand>,
}

impl Inspector<'_> {
    pub fn show(mut self, ui: &mut egui::Ui) {
        let Document { subject, findings, .. } = self.document;
        let pieces = subject.pieces();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.add_space(8.0);
            let shown = pieces
                .iter()
                .flat_map(|piece| piece.lods[nearest_lod(piece, self.viewport.lod())].surfaces());
            let triangles: usize = shown.map(|surface| surface.triangles().len()).sum();
            egui::Sides::new().shrink_left().truncate().show(
                ui,
                |ui| ui.heading(subject.asset.name()),
                |ui| ui.colored_label(DIM, format!("{triangles} triangles")),
            );
            ui.add_space(4.0);
            egui::Grid::new("outfit").show(ui, |ui| self.outfit(ui, subject));
            section(ui, "View", None, |ui| {
                let had_box = self.viewport.look.overlays.player_box;
                self.viewport.look.show(ui);
                // A player is about as large as its box already.
                if had_box != self.viewport.look.overlays.player_box && subject.asset.player().is_none() {
                    self.viewport.reframe();
                }
            });
            let count = findings.len() + usize::from(self.error.is_some());
            section(ui, "Check", Some(count), |ui| findings::show(ui, findings, self.error));
            section(ui, "Surfaces", None, |ui| {
                (0..pieces.len())
                    .for_each(|piece| surfaces(ui, subject.drawable.figure(), piece, self.viewport))
            });
        });
    }

    fn outfit(&mut self, ui: &mut egui::Ui, subject: &Subject) {
        let (asset, pieces) = (&subject.asset, subject.pieces());
        let worn =
            self.choice.texture.as_ref().map(|texture| file_name(&texture.to_string_lossy()).to_owned());
        menu_row(ui, "Skin", worn.as_deref().unwrap_or(asset.skin_name()), |ui| {
            for skin in asset.skins() {
                if ui.selectable_label(worn.is_none() && skin == asset.skin_name(), skin).clicked() {
                    (self.choice.skin, self.choice.texture) = (Some(skin.clone()), None);
                }
            }
            if asset.skins().is_empty() {
                ui.selectable_value(&mut self.choice.texture, None, "its own");
            }
            if ui.selectable_label(worn.is_some(), "An image or a material…").clicked() {
                *self.command = Some(FileCommand::Wear);
            }
        });
        if let Some(player) = asset.player() {
            let usual = if player.muzzle().is_some() { "its own" } else { NO_WEAPON };
            let held = self.choice.weapon.as_deref().map_or(usual, short_name).to_owned();
            menu_row(ui, "Weapon", &held, |ui| {
                ui.selectable_value(&mut self.choice.weapon, None, usual);
                for weapon in player.muzzle().map(|_| NO_WEAPON).into_iter().chain(self.library.weapons()) {
                    ui.selectable_value(&mut self.choice.weapon, Some(weapon.into()), short_name(weapon));
                }
            });
        }
        if pieces.iter().any(|piece| piece.lods[0].tag_names().next().is_some()) {
            let names: Vec<_> = self.choice.attachments.iter().map(|(_, model)| file_name(model)).collect();
            let attached = if names.is_empty() { "nothing".into() } else { names.join(", ") };
            menu_row(ui, "Attach", &attached, |ui| self.attachments(ui, pieces));
        }
        ui.label("LOD");
        ui.horizontal(|ui| {
            for lod in 0..pieces.iter().map(|piece| piece.lods.len()).max().unwrap_or(1) {
                if ui.add(Button::new(lod.to_string()).selected(self.viewport.lod() == lod)).clicked() {
                    self.viewport.set_lod(lod);
                }
            }
        });
        ui.end_row();
        ui.label("Show");
        ui.horizontal(|ui| {
            let has_flash = pieces.iter().any(|piece| piece.kind == PieceKind::Flash);
            ui.checkbox(&mut self.choice.image_alpha, "Image alpha")
                .on_hover_text("Use the alpha of images that have no script, as Quake ports do");
            ui.add_enabled(has_flash, egui::Checkbox::new(&mut self.viewport.firing, "Flash"))
                .on_hover_text("The muzzle flash");
        });
        ui.end_row();
    }

    fn attachments(&mut self, ui: &mut egui::Ui, pieces: &[Piece]) {
        let remove = |(tag, model): &(String, String)| {
            ui.button(format!("Take {} off {tag}", file_name(model))).clicked()
        };
        if let Some(index) = self.choice.attachments.iter().position(remove) {
            self.choice.attachments.remove(index);
        }
        for piece in pieces {
            for tag in piece.lods[0].tag_names() {
                if ui
                    .button((format!("To {tag}…"), Atom::grow(), RichText::new(&piece.name).color(DIM)))
                    .clicked()
                {
                    *self.command = Some(FileCommand::Attach(format!("{}:{tag}", piece.name)));
                }
            }
        }
    }
}

fn menu_row(ui: &mut egui::Ui, label: &str, chosen: &str, items: impl FnOnce(&mut egui::Ui)) {
    ui.label(label);
    ui.scope(|ui| {
        ui.set_max_width(MENU_WIDTH);
        ComboBox::from_id_salt(label)
            .width(MENU_WIDTH)
            .height(400.0)
            .truncate()
            .selected_text(chosen)
            .show_ui(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                items(ui);
            });
    });
    ui.end_row();
}

fn section(ui: &mut egui::Ui, name: &str, count: Option<usize>, contents: impl FnOnce(&mut egui::Ui)) {
    ui.separator();
    let title = count.map_or(name.into(), |count| format!("{name} ({count})"));
    CollapsingHeader::new(RichText::new(title).strong())
        .id_salt(name)
        .default_open(true)
        .show_unindented(ui, contents);
}

fn surfaces(ui: &mut egui::Ui, figure: &md3::Figure, piece: usize, viewport: &mut Viewport) {
    let pieces = figure.pieces();
    let frames = pieces[piece].lods[nearest_lod(&pieces[piece], viewport.lod())].frame_count();
    ui.colored_label(ACCENT, format!("{} · frames: {frames}", pieces[piece].name));
    for (id, surface, material) in surfaces_of(figure, piece, viewport.lod()) {
        let is_selected = viewport.selection.is_some_and(|selection| selection.id == id);
        let row = ui.horizontal(|ui| {
            if ui.checkbox(&mut viewport.is_shown(id), ()).on_hover_text("Draw it").changed() {
                viewport.toggle(id);
            }
            let name = Button::selectable(is_selected, (surface.name(), Atom::grow())).truncate();
            if ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], name).clicked() {
                viewport.selection = (!is_selected).then_some(Selection { id, triangle: None });
            }
        });
        let details = ui.indent(id, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let counts =
                format!("{} vertices, {} triangles", surface.vertex_count(), surface.triangles().len());
            ui.label(RichText::new(counts).small().color(DIM));
            let shade = if material.warnings.is_empty() { DIM } else { TROUBLE };
            let found = RichText::new(briefly(&material.source)).small().color(shade);
            ui.label(found).on_hover_text(format!("{}\n{}", material.name, material.source));
        });
        if is_selected && viewport.listed.replace(id) != Some(id) {
            ui.scroll_to_rect(row.response.rect.union(details.response.rect), None);
        }
    }
}

/// The panel is narrow, so a file that was found goes by its name alone.
fn briefly(source: &Source) -> String {
    match source {
        Source::Script { file, line } => format!("script {}, line {line}", file_name(file)),
        Source::Image(image) => format!("image {}", file_name(&image.to_string())),
        _ => source.to_string(),
    }
}
