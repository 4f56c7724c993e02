//! The panel about the model in view: what it wears, the overlays, its surfaces and `check`'s findings.

use egui::{CollapsingHeader, ComboBox, RichText, ScrollArea};
use md3::check::{Finding, InGame};
use md3::material::Source;
use md3::{Piece, PieceKind};

use super::document::Document;
use super::library::{Library, short_name};
use super::overlays::{COMPUTED, STORED};
use super::viewport::Viewport;
use crate::content::{Choice, NO_WEAPON, nearest_lod};
use crate::error::Error;
use crate::ui::{ACCENT, DIM, TROUBLE, color};

pub(super) fn show(
    ui: &mut egui::Ui,
    document: &Document,
    error: Option<&Error>,
    library: &Library,
    viewport: &mut Viewport,
    choice: &mut Choice,
) {
    let subject = &document.subject;
    let pieces = subject.pieces();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.add_space(8.0);
        ui.add(egui::Label::new(RichText::new(subject.asset.name()).heading()).truncate());
        let shown = pieces.iter().flat_map(|piece| piece.lods[nearest_lod(piece, viewport.lod())].surfaces());
        ui.colored_label(
            DIM,
            format!("{} triangles", shown.map(|surface| surface.triangles().len()).sum::<usize>()),
        );
        ui.add_space(4.0);
        egui::Grid::new("outfit").show(ui, |ui| {
            if let Some(player) = subject.asset.player() {
                outfit(ui, player, library, choice);
            }
            lod(ui, pieces, viewport);
        });
        if pieces.iter().any(|piece| piece.kind == PieceKind::Flash) {
            ui.checkbox(&mut viewport.firing, "Muzzle flash");
        }
        section(ui, "Overlays", None, |ui| overlays(ui, viewport));
        let count = document.findings.len() + usize::from(error.is_some());
        section(ui, "Check", Some(count), |ui| findings(ui, &document.findings, error));
        section(ui, "Surfaces", None, |ui| pieces.iter().for_each(|piece| surfaces(ui, piece, viewport)));
    });
}

fn section(ui: &mut egui::Ui, name: &str, count: Option<usize>, contents: impl FnOnce(&mut egui::Ui)) {
    ui.separator();
    let title = count.map_or(name.into(), |count| format!("{name} ({count})"));
    CollapsingHeader::new(RichText::new(title).strong())
        .id_salt(name)
        .default_open(true)
        .show_unindented(ui, contents);
}

fn outfit(ui: &mut egui::Ui, player: &md3::Player, library: &Library, choice: &mut Choice) {
    ui.label("Skin");
    ComboBox::from_id_salt("skin").width(140.0).truncate().selected_text(player.skin_name()).show_ui(
        ui,
        |ui| {
            for skin in player.skins() {
                if ui.selectable_label(skin == player.skin_name(), skin).clicked() {
                    (choice.skin, choice.texture) = (Some(skin.clone()), None);
                }
            }
        },
    );
    ui.end_row();

    ui.label("Weapon");
    let usual = if player.weapon().is_some() { "its own" } else { NO_WEAPON };
    let held = choice.weapon.as_deref().map_or(usual, short_name).to_owned();
    ComboBox::from_id_salt("weapon").width(140.0).truncate().selected_text(held).show_ui(ui, |ui| {
        ui.selectable_value(&mut choice.weapon, None, usual);
        for weapon in player.weapon().map(|_| NO_WEAPON).into_iter().chain(library.weapons()) {
            ui.selectable_value(&mut choice.weapon, Some(weapon.into()), short_name(weapon));
        }
    });
    ui.end_row();
}

fn lod(ui: &mut egui::Ui, pieces: &[Piece], viewport: &mut Viewport) {
    ui.label("LOD");
    ui.horizontal(|ui| {
        for lod in 0..pieces.iter().map(|piece| piece.lods.len()).max().unwrap_or(1) {
            if ui.selectable_label(viewport.lod() == lod, lod.to_string()).clicked() {
                viewport.set_lod(lod);
            }
        }
    });
    ui.end_row();
}

fn overlays(ui: &mut egui::Ui, viewport: &mut Viewport) {
    let overlays = &mut viewport.overlays;
    egui::Grid::new("overlays").show(ui, |ui| {
        ui.checkbox(&mut overlays.tags, "Tags");
        ui.checkbox(&mut overlays.grid, "Grid");
        ui.end_row();
        ui.checkbox(&mut overlays.wireframe, "Wireframe");
        ui.checkbox(&mut overlays.normals, "Normals");
        ui.end_row();
        ui.checkbox(&mut overlays.boxes, "Boxes");
        ui.checkbox(&mut overlays.spheres, "Spheres");
        ui.end_row();
        if overlays.boxes || overlays.spheres {
            ui.colored_label(color(STORED), "stored in the file");
            ui.colored_label(color(COMPUTED), "computed");
        }
    });
}

/// `error` is why the files on disk are not what is shown.
fn findings(ui: &mut egui::Ui, findings: &[Finding], error: Option<&Error>) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
    match error {
        Some(error) => drop(ui.label(RichText::new(error.message()).small().color(TROUBLE))),
        None if findings.is_empty() => drop(ui.colored_label(DIM, "Nothing is wrong.")),
        None => {}
    }
    for (index, finding) in findings.iter().enumerate() {
        let verdict = finding.in_game.map_or(finding.severity.name(), InGame::name);
        let title = format!("{verdict} · {}: {}", finding.code, file_name(&finding.file));
        let title = RichText::new(title).small().color(if finding.is_grave() { TROUBLE } else { ACCENT });
        CollapsingHeader::new(title).id_salt(index).default_open(index < 2).show(ui, |ui| {
            ui.label(RichText::new(&finding.message).small()).on_hover_text(&finding.file);
            if !finding.also.is_empty() {
                let others: Vec<_> = finding.also.iter().map(|(file, _)| file_name(file)).collect();
                ui.label(RichText::new(format!("Also in {}.", others.join(", "))).small());
            }
            ui.label(RichText::new(finding.advice()).small().color(DIM));
        });
    }
}

fn surfaces(ui: &mut egui::Ui, piece: &Piece, viewport: &mut Viewport) {
    let lod = nearest_lod(piece, viewport.lod());
    let model = &piece.lods[lod];
    ui.colored_label(ACCENT, format!("{} · frames: {}", piece.kind.name(), model.frame_count()));
    for (index, (surface, material)) in model.surfaces().iter().zip(&piece.materials[lod]).enumerate() {
        if ui.checkbox(&mut viewport.is_shown(piece.kind, index), surface.name()).changed() {
            viewport.toggle(piece.kind, index);
        }
        ui.indent((piece.kind, index), |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let counts =
                format!("{} vertices, {} triangles", surface.vertex_count(), surface.triangles().len());
            ui.label(RichText::new(counts).small().color(DIM));
            let shade = if material.warnings.is_empty() { DIM } else { TROUBLE };
            let found = RichText::new(briefly(&material.source)).small().color(shade);
            ui.label(found).on_hover_text(format!("{}\n{}", material.name, material.source));
        });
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

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
