//! The controls for the background, the light and the overlays.

use egui::{Sense, Slider, Stroke};

use crate::play::ui::{ACCENT, DIM, color};
use crate::render::{BACKGROUND, Color};
use crate::viewer::viewport::{COMPUTED, Look, STORED};

/// The magenta at the end is for finding holes, and for keying out.
const BACKGROUNDS: [Color; 5] =
    [BACKGROUND, [0, 0, 0, 255], [0x80, 0x80, 0x80, 255], [255; 4], [0xff, 0x00, 0xff, 255]];

/// Every control is always there, so that none moves when another is used.
pub(super) fn show(ui: &mut egui::Ui, look: &mut Look) {
    egui::Grid::new("look").min_col_width(84.0).show(ui, |ui| {
        ui.checkbox(&mut look.tags, "Tags");
        ui.checkbox(&mut look.grid, "Grid");
        ui.end_row();

        ui.checkbox(&mut look.wireframe, "Wireframe");
        ui.checkbox(&mut look.normals, "Normals");
        ui.end_row();

        ui.checkbox(&mut look.boxes, "Boxes").on_hover_ui(bounds_legend);
        ui.checkbox(&mut look.spheres, "Spheres").on_hover_ui(bounds_legend);
        ui.end_row();

        ui.checkbox(&mut look.player_box, "Player box")
            .on_hover_text("The space that the game gives a player, standing and crouched");
        ui.checkbox(&mut look.is_lit, "Light").on_hover_text("Without it, images show as they are painted");
        ui.end_row();

        ui.label("Light from");
        ui.horizontal(|ui| light_sliders(ui, look));
        ui.end_row();

        ui.label("Background");
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            for choice in BACKGROUNDS {
                swatch(ui, &mut look.background, choice);
            }
        });
        ui.end_row();
    });
}

fn bounds_legend(ui: &mut egui::Ui) {
    ui.colored_label(color(STORED), "stored in the file");
    ui.colored_label(color(COMPUTED), "computed from the vertices");
}

fn light_sliders(ui: &mut egui::Ui, look: &mut Look) {
    ui.spacing_mut().slider_width = 52.0;
    let yaw = Slider::new(&mut look.light_yaw, -180.0..=180.0).show_value(false);
    ui.add_enabled(look.is_lit, yaw).on_hover_text("Left or right");
    let pitch = Slider::new(&mut look.light_pitch, -90.0..=90.0).show_value(false);
    ui.add_enabled(look.is_lit, pitch).on_hover_text("Below or above");
}

fn swatch(ui: &mut egui::Ui, background: &mut Color, choice: Color) {
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(18.0), Sense::click());
    if response.clicked() {
        *background = choice;
    }
    let stroke = if *background == choice { Stroke::new(2.0, ACCENT) } else { Stroke::new(1.0, DIM) };
    ui.painter().rect(rect, 3.0, color(choice), stroke, egui::StrokeKind::Inside);
}
