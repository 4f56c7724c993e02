//! The bar across the top: the File menu, the viewpoints, the UV view's switch, and the latest news.

use egui::{Button, RichText};

use super::file_command::FileCommand;
use super::orbit::Viewpoint;
use super::recent::Opened;
use super::viewport::Viewport;
use crate::play::ui::DIM;

pub(super) enum Pick {
    File(FileCommand),
    Recent(Opened),
}

pub(super) struct Toolbar<'a> {
    pub recent: &'a [Opened],
    pub is_player: bool,
    /// Whether a file is being written; another must wait.
    pub is_busy: bool,
    pub status: &'a str,
    pub viewport: &'a mut Viewport,
    pub shows_uv: &'a mut bool,
}

impl Toolbar<'_> {
    pub fn show(self, ui: &mut egui::Ui) -> Option<Pick> {
        ui.add_space(2.0);
        let pick = ui.horizontal(|ui| {
            let pick = ui.menu_button("File", |ui| self.file_menu(ui)).inner.flatten();
            ui.separator();
            for (number, (viewpoint, name)) in (1..).zip(Viewpoint::ALL) {
                let button = Button::new(name).selected(self.viewport.viewpoint() == viewpoint);
                if ui.add(button).on_hover_text(format!("Key {number}")).clicked() {
                    self.viewport.frame_from(viewpoint);
                }
            }
            ui.separator();
            let uv = Button::new("UV view").selected(*self.shows_uv);
            *self.shows_uv ^= ui.add(uv).on_hover_text("Key U").clicked();
            ui.add_space(8.0);
            ui.add(egui::Label::new(RichText::new(self.status).color(DIM)).truncate());
            pick
        });
        ui.add_space(1.0);
        pick.inner
    }

    fn file_menu(&self, ui: &mut egui::Ui) -> Option<Pick> {
        let mut pick = None;
        let mut item = |ui: &mut egui::Ui, is_enabled: bool, command: FileCommand| {
            let keys = command.shortcut().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
            if ui
                .add_enabled(is_enabled, Button::new(format!("{}…", command.title())).shortcut_text(keys))
                .clicked()
            {
                pick = Some(Pick::File(command));
            }
        };
        item(ui, true, FileCommand::Open);
        item(ui, true, FileCommand::AddGame);
        ui.separator();
        for command in [FileCommand::Picture, FileCommand::Gif, FileCommand::Template, FileCommand::Export] {
            item(ui, !self.is_busy, command);
        }
        ui.separator();
        item(ui, !self.is_busy && self.is_player, FileCommand::NewSkin);
        item(ui, !self.is_busy, FileCommand::Pack);
        if !self.recent.is_empty() {
            ui.separator();
            ui.colored_label(DIM, "Recent");
        }
        for opened in self.recent {
            let name = opened.path.file_name().unwrap_or_default().to_string_lossy();
            let folder = opened.path.parent().and_then(|folder| folder.file_name()).unwrap_or_default();
            let button = Button::new(name).shortcut_text(folder.to_string_lossy());
            if ui.add(button).on_hover_text(opened.path.to_string_lossy()).clicked() {
                pick = Some(Pick::Recent(opened.clone()));
            }
        }
        pick
    }
}
