//! The arena's heads-up display.

use egui::{Align2, Rect, RichText, Sense, vec2};

use super::{ACCENT, DIM, History, Menu, TEXT, TROUBLE, card, color, toolbar};
use crate::content::Character;
use crate::play::Command;
use crate::play::editor::Editor;
use crate::play::game::Game;
use crate::play::stage::{CLEAR, Composer, Explanation, HIT};

/// Softer than the outlines that they stand for, whose colours nothing else wears.
const SWATCH_RED: egui::Color32 = egui::Color32::from_rgb(0xf0, 0x48, 0x48);
const SWATCH_CYAN: egui::Color32 = egui::Color32::from_rgb(0x48, 0xc8, 0xd8);

/// A message shown for a while.
pub(crate) struct Notice {
    pub text: String,
    pub is_error: bool,
}

/// The window's switches. Those of the picture are the [`Composer`]'s.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub paused: bool,
    pub slow_motion: bool,
    pub interpolate: bool,
    pub building: bool,
    pub list_keys: bool,
    pub frame_graph: bool,
    pub antialiasing: bool,
    pub full_screen: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            paused: false,
            slow_motion: false,
            interpolate: true,
            building: false,
            list_keys: true,
            frame_graph: false,
            antialiasing: false,
            full_screen: false,
        }
    }
}

pub(crate) struct Hud<'a> {
    pub game: &'a Game,
    pub player: Option<&'a Character>,
    pub composer: &'a Composer,
    pub settings: &'a Settings,
    pub editor: &'a Editor,
    pub history: &'a History,
    pub notice: Option<&'a Notice>,
}

impl Hud<'_> {
    /// Returns the rectangles that it covers.
    pub fn show(
        &self,
        context: &egui::Context,
        in_lesson: bool,
        menu: Option<&mut Menu>,
        commands: &mut Vec<Command>,
    ) -> Vec<Rect> {
        let mut cards = Vec::new();
        if !in_lesson {
            cards.push(card(context, "status", Align2::LEFT_TOP, false, |ui| self.status(ui)));
            if self.settings.building {
                cards.push(card(context, "toolbar", Align2::CENTER_BOTTOM, true, |ui| {
                    toolbar::show(ui, self, commands)
                }));
            } else if self.settings.list_keys {
                cards.push(card(context, "hints", Align2::CENTER_BOTTOM, false, hints));
            }
        }
        if let Some(menu) = menu {
            cards.push(card(context, "menu", Align2::RIGHT_TOP, true, |ui| menu.show(ui, self, commands)));
        } else if self.composer.explain && !in_lesson {
            cards.push(card(context, "explanation", Align2::RIGHT_TOP, false, |ui| {
                explanations(ui, &self.composer.explanations)
            }));
        }
        if let Some(notice) = self.notice {
            // Above the bar at the foot.
            let area = egui::Area::new(egui::Id::unique("notice"))
                .anchor(Align2::CENTER_BOTTOM, [0.0, -78.0])
                .order(egui::Order::Foreground);
            let shown = area.interactable(false).fade_in(false).show(context, |ui| {
                ui.set_max_width((context.content_rect().width() - 60.0).clamp(120.0, 620.0));
                let text = RichText::new(&notice.text).color(if notice.is_error { TROUBLE } else { TEXT });
                let frame = egui::Frame::new()
                    .fill(super::GLASS)
                    .corner_radius(6)
                    .inner_margin(egui::Margin::symmetric(10, 6));
                frame.show(ui, |ui| ui.add(egui::Label::new(text).selectable(false).wrap()));
            });
            cards.push(shown.response.rect);
        }
        cards
    }

    fn status(&self, ui: &mut egui::Ui) {
        let sim = self.game.sim();
        let (colliding, score) = (sim.hit_count(), sim.score());
        for (count, what, outline) in
            [(colliding, "colliding", HIT), (sim.actor_count() - colliding, "clear", CLEAR)]
        {
            ui.horizontal(|ui| {
                // A key to the outlines on the floor.
                let swatch = ui.allocate_exact_size(vec2(14.0, 14.0), Sense::hover()).0;
                let fill =
                    if outline == HIT { color(HIT).gamma_multiply(0.25) } else { egui::Color32::TRANSPARENT };
                ui.painter().circle(
                    swatch.center(),
                    6.0,
                    fill,
                    (2.0, if outline == HIT { SWATCH_RED } else { SWATCH_CYAN }),
                );
                ui.label(
                    RichText::new(format!("{count} {} {what}", if count == 1 { "actor" } else { "actors" }))
                        .size(15.0),
                );
            });
        }
        if let Some(player) = self.player {
            ui.add_space(3.0);
            ui.colored_label(DIM, format!("You are {}", player.short_name()));
            ui.label(format!("Kills {}   Deaths {}", score.kills, score.deaths));
        }
        let (speed, Settings { paused, slow_motion, .. }) = (self.history.game_speed(), *self.settings);
        let slowed = format!("Slowed to {:.0}% to keep up", speed * 100.0);
        let bounds = format!("Bounds: {}", sim.bounds_mode().name());
        let is_dead = sim.player().is_some_and(|player| !sim.summary(player, 1.0).alive);
        for (is_so, state) in [
            (is_dead, "You were shot; back in a moment"),
            (speed < 0.9 && !paused && !slow_motion, &slowed),
            (sim.bounds_mode() != arena::BoundsMode::Both, &bounds),
            (!sim.solid(), "Nothing is solid"),
            (!self.settings.interpolate, "Keyframes are not blended"),
            (slow_motion, "Slow motion"),
            (self.game.run.replaying(), "Replaying"),
            (self.game.record.is_some(), "Recording"),
            (paused, "Paused; the full stop key steps"),
        ] {
            if is_so {
                ui.colored_label(ACCENT, state);
            }
        }
        if self.settings.frame_graph {
            ui.add_space(3.0);
            ui.colored_label(DIM, format!("{:.0} frames a second", self.history.frame_rate()));
            self.history.show(ui);
        }
    }
}

fn hints(ui: &mut egui::Ui) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        let all = [
            ("WASD", "move"),
            ("Mouse", "aim and fire"),
            ("E", "explain"),
            ("L", "lessons"),
            ("R", "build"),
            ("Tab", "menu"),
            ("H", "hide"),
        ];
        for (index, (keys, action)) in all.into_iter().enumerate() {
            ui.add_space(if index > 0 { 10.0 } else { 0.0 });
            ui.colored_label(ACCENT, keys);
            ui.label(action);
        }
    });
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
        explanation_steps(ui, explanation);
    }
}

pub(super) fn explanation_steps(ui: &mut egui::Ui, explanation: &Explanation) {
    for (step_color, step) in &explanation.steps {
        ui.colored_label(color(*step_color), step);
    }
    ui.colored_label(if explanation.hit { TROUBLE } else { color(CLEAR) }, explanation.verdict);
}
