//! The panel that Tab opens: scenes, lessons, characters, settings and keys.

use arena::BoundsMode;
use egui::{Button, RichText, ScrollArea};

use super::{ACCENT, DIM, Hud};
use crate::content::{Content, scenes_at_hand};
use crate::play::Command;
use crate::play::lessons::LESSONS;

const WIDTH: f32 = 284.0;

const KEYS: [(&str, &str); 20] = [
    ("WASD, arrows", "move"),
    ("Mouse", "aim; click to fire"),
    ("F, Enter", "fire"),
    ("Shift, C, Space", "walk, crouch, jump"),
    ("Q, Ctrl", "strafe: hold the aim"),
    ("G", "gesture"),
    ("L, Shift+L", "next lesson, previous"),
    ("R", "build"),
    ("B", "next bounds"),
    ("X", "solid, or pass through"),
    ("E", "explain the nearest test"),
    ("K, I", "ghosts, interpolation"),
    ("T, + −, wheel", "camera, zoom"),
    ("P, full stop, O", "pause, step, slow motion"),
    ("M, N", "next model, next skin"),
    ("[  ]", "fewer, more bots"),
    ("V", "model viewer"),
    ("F3, F11", "frame times, full screen"),
    ("H", "hide the hints"),
    ("Esc", "back, or quit"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Page {
    Scenes,
    Lessons,
    Characters,
    Settings,
    Keys,
}

pub(crate) struct Menu {
    page: Page,
    /// Until it has, the arrow keys have nowhere to start from.
    has_taken_focus: bool,
    /// The bundled ones, and those in the current folder.
    scenes: [Vec<String>; 2],
    players: Vec<String>,
}

/// A button as wide as the menu. Returns whether it was chosen.
fn row(ui: &mut egui::Ui, is_current: bool, text: &str) -> bool {
    let button = Button::selectable(is_current, (text, egui::Atom::grow())).truncate();
    let response = ui.add_sized([ui.available_width(), 22.0], button);
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    response.clicked()
}

fn heading(ui: &mut egui::Ui, text: &str) {
    ui.add_space(4.0);
    ui.colored_label(ACCENT, text);
}

impl Menu {
    pub fn open(content: &Content) -> Self {
        Self {
            page: Page::Scenes,
            has_taken_focus: false,
            scenes: scenes_at_hand(),
            players: content.assets.players_for_all_ages(),
        }
    }

    pub(super) fn show(&mut self, ui: &mut egui::Ui, hud: &Hud<'_>, commands: &mut Vec<Command>) {
        ui.set_width(WIDTH);
        ui.horizontal(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 4.0);
            for page in [Page::Scenes, Page::Lessons, Page::Characters, Page::Settings, Page::Keys] {
                let response = ui.selectable_label(page == self.page, format!("{page:?}"));
                if !ui.is_sizing_pass() && !std::mem::replace(&mut self.has_taken_focus, true) {
                    response.request_focus();
                }
                if response.clicked() {
                    self.page = page;
                }
            }
        });
        ui.separator();
        let height = (ui.ctx().content_rect().height() - 150.0).clamp(60.0, 440.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(
            ui,
            |ui| match self.page {
                Page::Scenes => self.scenes(ui, hud, commands),
                Page::Lessons => {
                    let chosen = (0..).zip(&LESSONS).filter(|(index, lesson)| {
                        row(ui, false, &format!("{}.  {}", index + 1, lesson.title))
                    });
                    commands.extend(chosen.map(|(index, _)| Command::OpenLesson(Some(index))));
                }
                Page::Characters => self.characters(ui, hud, commands),
                Page::Settings => settings(ui, hud, commands),
                Page::Keys => keys(ui),
            },
        );
        ui.label(RichText::new("Arrows and Enter work here too. Tab closes it.").small().color(DIM));
    }

    fn scenes(&self, ui: &mut egui::Ui, hud: &Hud<'_>, commands: &mut Vec<Command>) {
        let label = hud.game.run.scene().label.as_str();
        for (title, names) in ["Built in", "In this folder"].into_iter().zip(&self.scenes) {
            heading(ui, title);
            let chosen = names.iter().filter(|name| {
                row(ui, [label, label.trim_end_matches(".toml")].contains(&name.as_str()), name)
            });
            commands.extend(chosen.map(|name| Command::OpenScene(name.into())));
        }
        ui.add(
            egui::Label::new(
                RichText::new("What you build and save shows here. You can also drop a scene on the window.")
                    .color(DIM),
            )
            .wrap(),
        );
        ui.add_space(4.0);
        commands.extend(
            row(ui, hud.settings.building, "Build in this scene (R)").then_some(Command::ToggleBuilding),
        );
    }

    fn characters(&self, ui: &mut egui::Ui, hud: &Hud<'_>, commands: &mut Vec<Command>) {
        if let Some(player) = hud.player {
            heading(ui, "Skin");
            let chosen =
                player.player.skins().iter().filter(|skin| row(ui, *skin == player.player.skin_name(), skin));
            commands.extend(chosen.map(|skin| Command::PlayAs(player.in_skin(skin))));
        }
        heading(ui, "Model");
        let chosen = self
            .players
            .iter()
            .filter(|name| row(ui, hud.player.is_some_and(|player| player.short_name() == *name), name));
        commands.extend(chosen.cloned().map(Command::PlayAs));
        ui.add_space(4.0);
        commands.extend(row(ui, false, "Open it in the viewer (V)").then_some(Command::OpenViewer));
    }
}

fn settings(ui: &mut egui::Ui, Hud { game, composer, settings, .. }: &Hud<'_>, commands: &mut Vec<Command>) {
    let sim = game.sim();
    heading(ui, "Collision");
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (4.0, 4.0);
        ui.label("Bounds");
        let modes = std::iter::successors(Some(BoundsMode::Both), |mode| {
            Some(mode.next()).filter(|&next| next != BoundsMode::Both)
        });
        commands.extend(
            modes
                .filter(|&mode| ui.selectable_label(mode == sim.bounds_mode(), mode.name()).clicked())
                .map(Command::SetBounds),
        );
    });
    ui.horizontal(|ui| {
        ui.label("Bots");
        commands.extend(ui.button("Fewer").clicked().then_some(Command::RemoveBots));
        commands.extend(ui.button("More").clicked().then_some(Command::AddBots));
        ui.colored_label(DIM, sim.bot_count().to_string());
    });
    let mut switches = |ui: &mut egui::Ui, rows: &[(&str, bool, Command)]| {
        commands.extend(
            rows.iter()
                .filter(|&&(name, mut is_on, _)| ui.checkbox(&mut is_on, name).changed())
                .map(|row| row.2.clone()),
        );
    };
    switches(
        ui,
        &[
            ("Solid bodies (X)", sim.solid(), Command::ToggleSolid),
            ("Explain the nearest test (E)", composer.explain, Command::ToggleExplanation),
        ],
    );
    heading(ui, "Animation");
    switches(
        ui,
        &[
            ("Blend between keyframes (I)", settings.interpolate, Command::ToggleInterpolation),
            ("Keyframe ghosts (K)", composer.ghosts, Command::ToggleGhosts),
            ("Slow motion (O)", settings.slow_motion, Command::ToggleSlowMotion),
            ("Paused (P)", settings.paused, Command::TogglePause),
        ],
    );
    heading(ui, "Picture");
    switches(
        ui,
        &[
            ("Whole arena from above (T)", composer.camera.is_top(), Command::ToggleCamera),
            ("Figures cast shadows", composer.shadows, Command::ToggleShadows),
            ("Smooth edges", settings.antialiasing, Command::ToggleAntialiasing),
            ("Full screen (F11)", settings.full_screen, Command::ToggleFullScreen),
            ("Frame times (F3)", settings.frame_graph, Command::ToggleFrameGraph),
        ],
    );
}

fn keys(ui: &mut egui::Ui) {
    egui::Grid::new("keys").min_row_height(0.0).spacing([14.0, 5.0]).show(ui, |ui| {
        for (keys, action) in KEYS {
            ui.colored_label(ACCENT, keys);
            ui.label(action);
            ui.end_row();
        }
    });
}
