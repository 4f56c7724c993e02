//! The panel that Tab opens: scenes, lessons, characters, settings and keys.

use arena::BoundsMode;
use egui::{Button, FocusDirection, Key, RichText, ScrollArea, Sense};

use super::portraits::{PlayerSkin, Portraits};
use super::{ACCENT, DIM, Hud};
use crate::content::Content;
use crate::platform::window::CAN_CLOSE;
use crate::play::Command;
use crate::play::keys::{Keys, UNSURE};
use crate::play::lessons::LESSONS;
use crate::play::saving::UnsavedWork;
use crate::play::scene_files::{bundled_scenes, path_of_bundled, scenes_in_current_folder};

const WIDTH: f32 = 284.0;

/// Every key, as [`Keys::fill`] takes them.
const KEYS: [(&str, &str); 26] = [
    ("{WASD}, arrows", "move"),
    ("Mouse", "aim; click to fire"),
    ("{F}, Enter", "fire at the marked target"),
    ("Shift, {C}, Space", "walk, crouch, jump"),
    ("{Q}{or Ctrl}", "strafe: hold the aim"),
    ("{G}", "gesture"),
    ("{J}", "survival; start it again"),
    ("{L}, Shift+{L}", "next lesson, previous"),
    ("{B}", "next bounds"),
    ("{X}", "solid, or pass through"),
    ("{E}", "explain the nearest test"),
    ("{K}, {I}", "ghosts, interpolation"),
    ("{T}, {+} {-}, wheel", "camera, zoom"),
    ("{P}  {.}  {O}", "pause, step, slow motion"),
    ("{M}, {N}", "next model, next skin"),
    ("{[}  {]}", "fewer, more bots"),
    ("{V}", "model viewer"),
    ("{U}", "open unsaved work"),
    ("F3, F11", "frame times, full screen"),
    ("{H}", "hide the hints"),
    ("Tab, Esc", if CAN_CLOSE { "menu; back, or quit" } else { "menu; back" }),
    ("{R}", "build, and then:"),
    ("1 to 5, Delete", "add a thing, delete it"),
    ("Ctrl+Z, Ctrl+Y", "undo, redo"),
    ("Ctrl+S", "save the level"),
    ("Ctrl+Shift+S", "save it under a name"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Page {
    Scenes,
    Lessons,
    Characters,
    Settings,
    Keys,
}

impl Page {
    const ALL: [Self; 5] = [Self::Scenes, Self::Lessons, Self::Characters, Self::Settings, Self::Keys];

    /// The page that many tabs to the right, going round.
    fn turned(self, steps: isize) -> Self {
        Self::ALL[(self as isize + steps).rem_euclid(Self::ALL.len() as isize) as usize]
    }
}

pub(crate) struct Menu {
    page: Page,
    /// Whether the open page's tab is to take the keyboard's focus, so that the arrow keys start from there.
    wants_focus: bool,
    is_tab_focused: bool,
    bundled_scenes: Vec<String>,
    own_scenes: Vec<String>,
    unsaved_work: Vec<UnsavedWork>,
    players: Vec<String>,
    portraits: Portraits,
}

impl Menu {
    pub fn open(content: &Content, unsaved_work: Vec<UnsavedWork>) -> Self {
        Self {
            page: Page::Scenes,
            wants_focus: true,
            is_tab_focused: true,
            bundled_scenes: bundled_scenes(),
            own_scenes: scenes_in_current_folder(),
            unsaved_work,
            players: content.assets.players_for_all_ages(),
            portraits: Portraits::default(),
        }
    }

    pub(super) fn show(&mut self, ui: &mut egui::Ui, hud: &Hud<'_>, commands: &mut Vec<Command>) {
        ui.set_width(WIDTH);
        self.turn_page(ui);
        ui.horizontal(|ui| self.tabs(ui));
        ui.separator();
        let height = (ui.ctx().content_rect().height() - 150.0).clamp(60.0, 440.0);
        let scroll = ScrollArea::vertical()
            .id_salt(self.page as usize)
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink(false);
        scroll.show(ui, |ui| match self.page {
            Page::Scenes => self.scenes(ui, hud, commands),
            Page::Lessons => lessons(ui, commands),
            Page::Characters => self.characters(ui, hud, commands),
            Page::Settings => settings(ui, hud, commands),
            Page::Keys => keys(ui, hud.keys),
        });
        ui.label(RichText::new("Arrows and Enter work here too. Tab closes it.").small().color(DIM));
    }

    /// Left and Right open the page beside this one. Among portraits and settings, they go along a row instead.
    fn turn_page(&mut self, ui: &egui::Ui) {
        let presses = |key| ui.input(|input| input.num_presses(key)) as isize;
        let steps = presses(Key::ArrowRight) - presses(Key::ArrowLeft);
        if steps != 0 && (self.is_tab_focused || !matches!(self.page, Page::Characters | Page::Settings)) {
            self.page = self.page.turned(steps);
            self.wants_focus = true;
            ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        }
    }

    fn tabs(&mut self, ui: &mut egui::Ui) {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 4.0;
        let open_page = self.page;
        for page in Page::ALL {
            // Only the open page's tab takes the focus, so none is ever outlined without being open.
            let is_open = page == open_page;
            let sense = if is_open { Sense::click() } else { Sense::CLICK };
            let response = ui.add(Button::selectable(is_open, format!("{page:?}")).sense(sense));
            if is_open && !ui.is_sizing_pass() {
                if std::mem::take(&mut self.wants_focus) {
                    response.request_focus();
                }
                self.is_tab_focused = response.has_focus();
            }
            if response.clicked() {
                self.page = page;
            }
        }
        if self.page != open_page {
            self.wants_focus = true;
            ui.ctx().request_repaint();
        }
    }

    fn scenes(&self, ui: &mut egui::Ui, hud: &Hud<'_>, commands: &mut Vec<Command>) {
        if !self.unsaved_work.is_empty() {
            heading(ui, "Unsaved work");
        }
        for work in &self.unsaved_work {
            if row(ui, false, &work.title()) {
                commands.push(Command::OpenScene(work.path.clone()));
            }
        }
        let label = hud.game.run.scene().label.as_str();
        heading(ui, "Built in");
        for name in &self.bundled_scenes {
            if row(ui, name == label.trim_end_matches(".toml"), name) {
                commands.push(Command::OpenScene(path_of_bundled(name)));
            }
        }
        heading(ui, "In this folder");
        for name in &self.own_scenes {
            if row(ui, name == label, name) {
                commands.push(Command::OpenScene(name.into()));
            }
        }
        let help = "What you build and save shows here. You can also drop a scene on the window.";
        ui.add(egui::Label::new(RichText::new(help).color(DIM)).wrap());
        ui.add_space(4.0);
        if row(ui, hud.settings.building, &hud.keys.fill("Build in this scene ({R})")) {
            commands.push(Command::ToggleBuilding);
        }
        if row(ui, false, "Open a scene or a model…") {
            commands.push(Command::ChooseFile);
        }
        if row(ui, false, "Save a recording of this game") {
            commands.push(Command::SaveRecording);
        }
    }

    fn characters(&mut self, ui: &mut egui::Ui, hud: &Hud<'_>, commands: &mut Vec<Command>) {
        let player = hud.game.player();
        ui.spacing_mut().item_spacing.x = 6.0;
        if let Some(player) = player {
            heading(ui, "Skin");
            let asset = &player.asset;
            ui.horizontal_wrapped(|ui| {
                for skin in asset.skins() {
                    let shown = PlayerSkin { files: asset.files(), folder: asset.folder(), skin };
                    if self.portraits.button(ui, &shown, skin, skin == asset.skin_name()) {
                        commands.push(Command::PlayAs(player.in_skin(skin)));
                    }
                }
            });
        }
        heading(ui, "Model");
        ui.horizontal_wrapped(|ui| {
            for name in &self.players {
                let folder = format!("models/players/{name}");
                let shown =
                    PlayerSkin { files: &hud.game.content.assets.files, folder: &folder, skin: "default" };
                let is_current = player.is_some_and(|player| player.asset.name() == name);
                if self.portraits.button(ui, &shown, name, is_current) {
                    commands.push(Command::PlayAs(name.clone()));
                }
            }
        });
        ui.add_space(4.0);
        if row(ui, false, &hud.keys.fill("Open it in the viewer ({V})")) {
            commands.push(Command::OpenViewer);
        }
    }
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

fn lessons(ui: &mut egui::Ui, commands: &mut Vec<Command>) {
    for (index, lesson) in LESSONS.iter().enumerate() {
        if index == 0 || lesson.chapter != LESSONS[index - 1].chapter {
            heading(ui, lesson.chapter);
        }
        if row(ui, false, &format!("{}.  {}", index + 1, lesson.title)) {
            commands.push(Command::OpenLesson(Some(index)));
        }
    }
}

fn settings(
    ui: &mut egui::Ui,
    Hud { game, composer, settings, keys, .. }: &Hud<'_>,
    commands: &mut Vec<Command>,
) {
    let sim = game.sim();
    heading(ui, "Collision");
    ui.horizontal(|ui| bounds_modes(ui, sim.bounds_mode(), commands));
    ui.horizontal(|ui| {
        ui.label("Bots");
        if ui.button("Fewer").clicked() {
            commands.push(Command::RemoveBots);
        }
        if ui.button("More").clicked() {
            commands.push(Command::AddBots);
        }
        ui.colored_label(DIM, sim.bot_count().to_string());
    });
    let mut switch = |ui: &mut egui::Ui, name: &str, mut is_on: bool, command: Command| {
        if ui.checkbox(&mut is_on, keys.fill(name)).changed() {
            commands.push(command);
        }
    };
    switch(ui, "Solid bodies ({X})", sim.solid(), Command::ToggleSolid);
    switch(ui, "Explain the nearest test ({E})", composer.explain, Command::ToggleExplanation);

    heading(ui, "Animation");
    switch(ui, "Blend between keyframes ({I})", settings.interpolate, Command::ToggleInterpolation);
    switch(ui, "Keyframe ghosts ({K})", composer.ghosts, Command::ToggleGhosts);
    switch(ui, "Slow motion ({O})", settings.slow_motion, Command::ToggleSlowMotion);
    switch(ui, "Paused ({P})", settings.paused, Command::TogglePause);

    heading(ui, "Picture");
    switch(ui, "Whole arena from above ({T})", composer.camera.is_top(), Command::ToggleCamera);
    switch(ui, "Figures cast shadows", composer.shadows, Command::ToggleShadows);
    switch(ui, "Smooth edges", settings.antialiasing, Command::ToggleAntialiasing);
    switch(ui, "Full screen (F11)", settings.full_screen, Command::ToggleFullScreen);
    switch(ui, "Frame times (F3)", settings.frame_graph, Command::ToggleFrameGraph);
}

fn bounds_modes(ui: &mut egui::Ui, current: BoundsMode, commands: &mut Vec<Command>) {
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.spacing_mut().button_padding.x = 4.0;
    ui.label("Bounds");
    for mode in BoundsMode::ALL {
        if ui.selectable_label(mode == current, mode.name()).clicked() {
            commands.push(Command::SetBounds(mode));
        }
    }
}

fn keys(ui: &mut egui::Ui, keys: &Keys) {
    const POINTS_PER_PRESS: f32 = 60.0;
    // No row here takes the focus, so the arrows would not scroll by themselves.
    let presses = |key| ui.input(|input| input.num_presses(key)) as f32;
    let scrolled = presses(Key::ArrowUp) - presses(Key::ArrowDown);
    if scrolled != 0.0 {
        ui.scroll_with_delta(egui::vec2(0.0, scrolled * POINTS_PER_PRESS));
    }

    let mut is_any_unsure = false;
    egui::Grid::new("keys").min_row_height(0.0).spacing([10.0, 2.0]).show(ui, |ui| {
        for (template, action) in KEYS {
            let names = keys.fill(template);
            is_any_unsure |= names.contains(UNSURE);
            ui.colored_label(ACCENT, names);
            ui.label(action);
            ui.end_row();
        }
    });
    if is_any_unsure {
        let note = format!("{UNSURE} Where a US keyboard has it. Press the key, and its own name shows.");
        ui.add(egui::Label::new(RichText::new(note).small().color(DIM)).wrap());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::keys::BINDINGS;

    #[test]
    fn the_keys_page_has_every_command() {
        let page = KEYS.map(|(template, _)| template).join(" ").replace(['{', '}'], "");
        let mut words: Vec<&str> = page.split([' ', ',']).collect();
        // The page shortens these, or leaves them out as second keys for a command.
        words.extend(["Escape", "2", "3", "4", "=", "Backspace", "Ctrl+Shift+Z"]);
        for (shortcut, command) in BINDINGS {
            let name = shortcut.to_string().replace("Cmd", "Ctrl");
            assert!(words.contains(&name.as_str()), "{name}, for {command:?}");
        }
    }
}
