//! How the model is shown, whichever it is: the background, the light and the overlays, with their controls.

use egui::{Sense, Slider, Stroke};
use glam::{Vec2, Vec3};

use super::overlays::{COMPUTED, Overlays, STORED};
use crate::play::ui::{ACCENT, DIM, color};
use crate::render::{Axes, BACKGROUND, Camera, Color};

/// The last is for finding holes, and for keying out.
const BACKGROUNDS: [Color; 5] =
    [BACKGROUND, [0, 0, 0, 255], [0x80, 0x80, 0x80, 255], [255; 4], [0xff, 0x00, 0xff, 255]];

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub overlays: Overlays,
    pub background: Color,
    pub is_lit: bool,
    /// Degrees to the camera's right, and above it.
    light: [f32; 2],
}

impl Default for Look {
    fn default() -> Self {
        Self { overlays: Overlays::default(), background: BACKGROUND, is_lit: true, light: [-33.0, 38.0] }
    }
}

impl Look {
    /// Towards the light, which goes round with the camera.
    pub fn light(&self, camera: &Camera) -> Vec3 {
        let Axes { right, up, forward } = camera.axes();
        let [round, above] = self.light.map(|degrees| Vec2::from_angle(degrees.to_radians()));
        (right * round.y - forward * round.x) * above.x + up * above.y
    }

    /// Every control is always there, so that none moves when another is used.
    pub fn show(&mut self, ui: &mut egui::Ui) {
        let overlays = &mut self.overlays;
        egui::Grid::new("look").min_col_width(84.0).show(ui, |ui| {
            ui.checkbox(&mut overlays.tags, "Tags");
            ui.checkbox(&mut overlays.grid, "Grid");
            ui.end_row();
            ui.checkbox(&mut overlays.wireframe, "Wireframe");
            ui.checkbox(&mut overlays.normals, "Normals");
            ui.end_row();
            ui.checkbox(&mut overlays.boxes, "Boxes").on_hover_ui(legend);
            ui.checkbox(&mut overlays.spheres, "Spheres").on_hover_ui(legend);
            ui.end_row();
            ui.checkbox(&mut overlays.player_box, "Player box")
                .on_hover_text("The space that the game gives a player, standing and crouched");
            ui.checkbox(&mut self.is_lit, "Light")
                .on_hover_text("Without it, images show as they are painted");
            ui.end_row();
            ui.label("Light from");
            ui.horizontal(|ui| {
                ui.spacing_mut().slider_width = 52.0;
                let [round, above] = &mut self.light;
                for (angle, most, hint) in [(round, 180.0, "Left or right"), (above, 90.0, "Below or above")]
                {
                    ui.add_enabled(self.is_lit, Slider::new(angle, -most..=most).show_value(false))
                        .on_hover_text(hint);
                }
            });
            ui.end_row();
            ui.label("Background");
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 5.0;
                BACKGROUNDS.into_iter().for_each(|choice| swatch(ui, &mut self.background, choice));
            });
            ui.end_row();
        });
    }
}

fn legend(ui: &mut egui::Ui) {
    ui.colored_label(color(STORED), "stored in the file");
    ui.colored_label(color(COMPUTED), "computed from the vertices");
}

fn swatch(ui: &mut egui::Ui, background: &mut Color, choice: Color) {
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(18.0), Sense::click());
    if response.clicked() {
        *background = choice;
    }
    let stroke = if *background == choice { Stroke::new(2.0, ACCENT) } else { Stroke::new(1.0, DIM) };
    ui.painter().rect(rect, 3.0, color(choice), stroke, egui::StrokeKind::Inside);
}
