//! The arena's heads-up display.

use egui::{Align2, CursorIcon, Rect, RichText, Sense, vec2};

use super::{ACCENT, Card, DIM, GLASS, History, Menu, TEXT, TROUBLE, color, offer, round, status, toolbar};
use crate::play::Command;
use crate::play::editor::Editor;
use crate::play::game::Game;
use crate::play::keys::Keys;
use crate::play::saving::UnsavedWork;
use crate::play::stage::{CLEAR, Composer, Explanation};
use crate::play::survival::BestScore;

/// How far a notice stands above the foot of the window, in points: clear of the hints and the toolbar.
const NOTICE_HEIGHT: f32 = 96.0;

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

/// All that the display shows, for one frame.
pub(crate) struct Hud<'a> {
    pub game: &'a Game,
    pub composer: &'a Composer,
    pub settings: &'a Settings,
    pub editor: &'a Editor,
    pub keys: &'a Keys,
    /// The best score, in a round of survival that counts for it.
    pub best: Option<&'a BestScore>,
    pub history: &'a History,
    /// The share of its proper speed that the game runs at, while it cannot keep up.
    pub slowed_to: Option<f32>,
    pub notice: Option<&'a Notice>,
    /// What earlier runs left unsaved, the newest first.
    pub offers: &'a [UnsavedWork],
    pub is_recording: bool,
    pub is_in_lesson: bool,
}

impl Hud<'_> {
    /// `naming` is the level's name, while it is being typed. Returns the rectangles that the cards cover.
    pub fn show(
        &self,
        context: &egui::Context,
        menu: Option<&mut Menu>,
        naming: Option<&mut String>,
        commands: &mut Vec<Command>,
    ) -> Vec<Rect> {
        let mut cards = Vec::new();
        if !self.is_in_lesson {
            if let Some(survival) = self.game.survival().filter(|_| !self.settings.building) {
                round::overlay(context, self, survival, commands);
            }
            let status = Card::text("status", Align2::LEFT_TOP).show(context, |ui| status::show(ui, self));
            cards.push(status);
            if let [newest, others @ ..] = self.offers {
                let card = Card::controls("offer", Align2::LEFT_TOP).below(status);
                cards.push(
                    card.show(context, |ui| offer::show(ui, newest, others.len(), self.keys, commands)),
                );
            }
            cards.extend(self.show_foot(context, naming, commands));
        }
        if let Some(menu) = menu {
            cards.push(
                Card::controls("menu", Align2::RIGHT_TOP).show(context, |ui| menu.show(ui, self, commands)),
            );
        } else if self.composer.explain && !self.is_in_lesson {
            let card = Card::text("explanation", Align2::RIGHT_TOP);
            cards.push(card.show(context, |ui| explanations(ui, &self.composer.explanations)));
        }
        cards.extend(self.notice.map(|notice| show_notice(context, notice)));
        cards
    }

    /// The card at the foot of the window, if there is one.
    fn show_foot(
        &self,
        context: &egui::Context,
        naming: Option<&mut String>,
        commands: &mut Vec<Command>,
    ) -> Option<Rect> {
        let toolbar = Card::controls("toolbar", Align2::CENTER_BOTTOM);
        if let Some(name) = naming {
            Some(toolbar.show(context, |ui| toolbar::name_box(ui, name, commands)))
        } else if self.settings.building {
            Some(toolbar.show(context, |ui| toolbar::show(ui, self, commands)))
        } else {
            let card = Card::text("hints", Align2::CENTER_BOTTOM).taking_clicks();
            self.settings.list_keys.then(|| card.show(context, |ui| hints(ui, self, commands)))
        }
    }
}

fn show_notice(context: &egui::Context, notice: &Notice) -> Rect {
    let area = egui::Area::new(egui::Id::unique("notice"))
        .anchor(Align2::CENTER_BOTTOM, vec2(0.0, -NOTICE_HEIGHT))
        .order(egui::Order::Foreground)
        .interactable(false)
        .fade_in(false);
    let text = RichText::new(&notice.text).color(if notice.is_error { TROUBLE } else { TEXT });
    let frame = egui::Frame::new().fill(GLASS).corner_radius(6).inner_margin(egui::Margin::symmetric(10, 6));
    let shown = area.show(context, |ui| {
        ui.set_max_width((context.content_rect().width() - 60.0).clamp(120.0, 620.0));
        frame.show(ui, |ui| ui.add(egui::Label::new(text).selectable(false).wrap()));
    });
    shown.response.rect
}

/// A key, what it does, and the command that a click or a tap on those words gives.
type Hint = (&'static str, &'static str, Option<Command>);

fn hints(ui: &mut egui::Ui, hud: &Hud<'_>, commands: &mut Vec<Command>) {
    const PLAYING: &[Hint] =
        &[("{move}", "move", None), ("{fire} / click", "fire", None), ("{strafe}", "strafe", None)];
    const SANDBOX: &[Hint] = &[
        ("{J}", "survival", Some(Command::Survival)),
        ("{L}", "lessons", Some(Command::NextLesson)),
        ("{E}", "explain", Some(Command::ToggleExplanation)),
        ("{R}", "build", Some(Command::ToggleBuilding)),
        ("Tab", "menu", Some(Command::ToggleMenu)),
        ("{H}", "hide", None),
    ];
    const SURVIVAL: &[Hint] = &[
        // Shots are clicks too, and a stray one must not end the round.
        ("{J}", "restart", None),
        ("{P}", "pause", Some(Command::TogglePause)),
        ("Tab", "menu", Some(Command::ToggleMenu)),
        ("{H}", "hide", None),
    ];
    /// The hints take two lines in a window that is narrower than the first, and three if than the second.
    const MIN_WIDTHS: [f32; 2] = [800.0, 500.0];
    let others = if hud.game.survival().is_some() { SURVIVAL } else { SANDBOX };
    let width = ui.ctx().content_rect().width();
    let all = [PLAYING, others].concat();
    let lines: Vec<&[Hint]> = match MIN_WIDTHS.iter().filter(|&&least| width < least).count() {
        0 => vec![&all],
        1 => vec![PLAYING, others],
        _ => all.chunks(PLAYING.len()).collect(),
    };
    for line in lines {
        line_of_hints(ui, hud.keys, line, commands);
    }
}

fn line_of_hints(ui: &mut egui::Ui, keys: &Keys, hints: &[Hint], commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        for (index, (key, action, command)) in hints.iter().enumerate() {
            ui.add_space(if index > 0 { 10.0 } else { 0.0 });
            let words = ui.colored_label(ACCENT, keys.fill(key)) | ui.label(*action);
            let Some(command) = command else { continue };
            // It never takes the focus, or Space and Enter would press it.
            let target = ui.interact(words.rect.expand(4.0), words.id.with(action), Sense::CLICK);
            if target.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                commands.push(command.clone());
            }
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
