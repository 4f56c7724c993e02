//! The arena's heads-up display.

use egui::{Align2, RichText};

use super::{ACCENT, DIM, History, TEXT, TROUBLE, card, color};
use crate::stage::{CLEAR, Composer, Explanation};
use arena::Sim;

/// A message shown for a while.
pub(crate) struct Notice {
    pub text: String,
    pub is_error: bool,
}

pub(crate) struct Hud<'a> {
    pub sim: &'a Sim,
    pub composer: &'a Composer,
    pub history: &'a History,
    pub player_name: Option<&'a str>,
    pub notice: Option<&'a Notice>,
    pub list_keys: bool,
    pub paused: bool,
    pub slow_motion: bool,
    pub interpolate: bool,
    /// "recording" or "replaying", if either is going on.
    pub tape: Option<&'static str>,
}

impl Hud<'_> {
    pub fn show(&self, context: &egui::Context) {
        card(context, "status", Align2::LEFT_TOP, |ui| self.status(ui));
        card(context, "keys", Align2::LEFT_BOTTOM, |ui| self.keys(ui));
        if self.composer.explain {
            card(context, "explanation", Align2::RIGHT_TOP, |ui| {
                explanations(ui, &self.composer.explanations)
            });
        }
        if let Some(notice) = self.notice {
            card(context, "notice", Align2::RIGHT_BOTTOM, |ui| {
                ui.set_max_width((context.content_rect().width() - 290.0).clamp(120.0, 560.0));
                let text = RichText::new(&notice.text).color(if notice.is_error { TROUBLE } else { TEXT });
                ui.add(egui::Label::new(text).wrap());
            });
        }
    }

    fn status(&self, ui: &mut egui::Ui) {
        let (hits, score) = (self.sim.hit_count(), self.sim.score());
        ui.horizontal(|ui| {
            let text = RichText::new(format!("{hits} {}", if hits == 1 { "hit" } else { "hits" })).heading();
            ui.label(text.color(if hits > 0 { TROUBLE } else { color(CLEAR) }));
            let actors = self.sim.actor_count();
            let plural = if actors == 1 { "" } else { "s" };
            ui.label(
                RichText::new(format!("{actors} actor{plural} · {:.0} fps", self.history.frame_rate()))
                    .color(DIM),
            );
        });
        if let Some(name) = self.player_name {
            ui.label(format!("{name} · score {} : {}", score.kills, score.deaths));
        }
        let speed = self.history.game_speed();
        if speed < 0.9 && !self.paused && !self.slow_motion {
            ui.colored_label(ACCENT, format!("slowed to {:.0}% to keep up", speed * 100.0));
        }
        if let Some(tape) = self.tape {
            ui.colored_label(ACCENT, tape);
        }
        if self.paused {
            ui.colored_label(ACCENT, "paused; the full stop key steps");
        }
        ui.add_space(3.0);
        self.history.show(ui);
    }

    fn keys(&self, ui: &mut egui::Ui) {
        let on_off = |on: bool| if on { "on" } else { "off" };
        let on = |on: bool| if on { "on" } else { "" };
        let rows = [
            ("WASD", "move, or the arrows", ""),
            ("Shift, C", "walk, crouch", ""),
            ("Space, Q", "jump, strafe", ""),
            ("F, G", "fire, gesture", ""),
            ("B", "bounds", self.sim.bounds_mode().name()),
            ("X", "solid", on_off(self.sim.solid())),
            ("E", "explain the test", on(self.composer.explain)),
            ("K", "keyframe ghosts", on(self.composer.ghosts)),
            ("I", "interpolation", on_off(self.interpolate)),
            ("T, + −", "camera, zoom", self.composer.camera.name()),
            ("P", "pause", on(self.paused)),
            ("O", "slow motion", on(self.slow_motion)),
            ("M, N", "model, skin", ""),
            ("[  ]", "fewer, more bots", ""),
            ("V", "model viewer", ""),
            ("H, Esc", "hide keys, quit", ""),
        ];
        let rows = if self.list_keys { &rows[..] } else { &[("H", "keys", "")] };
        ui.spacing_mut().interact_size.y = 14.0;
        let text = |text: &str, color| RichText::new(text).size(12.0).color(color);
        egui::Grid::new("keys").min_col_width(0.0).min_row_height(0.0).spacing([10.0, 1.0]).show(ui, |ui| {
            for &(keys, action, state) in rows {
                ui.label(text(keys, ACCENT));
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 5.0;
                    ui.label(text(action, DIM));
                    ui.label(text(state, TEXT));
                });
                ui.end_row();
            }
        });
    }
}

fn explanations(ui: &mut egui::Ui, explanations: &[Explanation]) {
    ui.set_min_width(330.0);
    if explanations.is_empty() {
        ui.colored_label(DIM, "There is no player with a neighbour to test against.");
    }
    for (index, explanation) in explanations.iter().enumerate() {
        if index > 0 {
            ui.add_space(8.0);
        }
        ui.heading(explanation.title);
        for (step_color, step) in &explanation.steps {
            ui.colored_label(color(*step_color), step);
        }
        ui.colored_label(if explanation.hit { TROUBLE } else { color(CLEAR) }, explanation.verdict);
    }
}
