//! One frame of the viewer: its panels round the picture, and its messages.

use std::path::Path;
use std::time::Duration;

use egui::{Panel, Rect};
use md3::disk;

use super::files::{FileCommand, Report};
use super::loading::Load;
use super::panels::{Inspector, MenuChoice, Toolbar, show_report, show_transport};
use super::{Viewer, keys};
use crate::platform::jobs::Job;
use crate::platform::window::Window;
use crate::play::ui::{GLASS, TROUBLE, is_on_show, paint_hint, show_progress};

/// A window narrower than this many points gets narrower panels.
const NARROW_WIDTH: f32 = 1000.0;

impl Viewer {
    /// Lays out the interface and composes the frame, `seconds` after the last one.
    pub fn show(&mut self, ui: &mut egui::Ui, seconds: f32, window: &mut Window) {
        self.keymap.follow(&window.keyboard.layout);
        self.catch_up(seconds);
        if !self.is_typing {
            self.open_what_is_pasted(ui);
        }

        let is_narrow = ui.available_width() < NARROW_WIDTH;
        self.show_toolbar(ui, window);
        // In a narrow window, the UV view takes the library's place.
        if !(is_narrow && self.shows_uv) {
            self.show_library(ui, if is_narrow { 150.0 } else { 200.0 });
        }
        self.show_inspector(ui, if is_narrow { 230.0 } else { 270.0 }, window);
        Panel::bottom("transport")
            .show(ui, |ui| show_transport(ui, &self.document.subject.asset, &mut self.timeline));
        if self.shows_uv {
            self.show_uv(ui, window);
        }
        let area = ui.available_rect_before_wrap();
        self.viewport.show(ui, area, self.timeline.playhead(&self.document.subject.asset));
        self.paint_messages(ui, area);
        self.show_jobs(ui.ctx());
        self.show_modal(ui.ctx(), window);

        let is_modal = self.prompting.is_some() || self.report.is_some();
        self.is_typing = is_modal || ui.ctx().text_edit_focused() || egui::Popup::is_any_open(ui.ctx());
        if self.is_moving() {
            ui.ctx().request_repaint();
        }
    }

    /// Whether the next picture will differ by itself. A model that has nothing to play needs no frames.
    fn is_moving(&self) -> bool {
        let playback = self.timeline.playback(&self.document.subject.asset);
        let is_animated = playback.clips.iter().flatten().any(|clip| clip.count > 1);
        self.timeline.playing && (is_animated || playback.length(&self.viewport.preview).is_some())
    }

    /// Takes in what has happened since the last frame: the end of a job, a save, and the time.
    fn catch_up(&mut self, seconds: f32) {
        self.finish_loading(Duration::ZERO);
        if self.loading.is_none() && std::mem::take(&mut self.is_reload_due) {
            self.load(Load::AfterSave);
        }
        if let Some(outcome) = self.writing.as_ref().and_then(Job::poll) {
            self.writing = None;
            self.tell(outcome.unwrap_or_else(|error| Report::of_error(&error)));
        }
        let clips = self.timeline.clips(&self.document.subject.asset);
        self.timeline.advance(clips, seconds);
    }

    /// A file manager copies a file as its path. Any other text may be private, and so is not shown.
    fn open_what_is_pasted(&mut self, ui: &egui::Ui) {
        let text_of = |event: &egui::Event| match event {
            egui::Event::Paste(text) => Some(text.clone()),
            _ => None,
        };
        let Some(text) = ui.input(|input| input.events.iter().find_map(text_of)) else { return };
        // Windows puts a copied path in quotes.
        let path = Path::new(text.trim().trim_matches('"'));
        if disk::exists(path) {
            self.open_path(path);
        } else {
            self.status = "Nothing to open: the clipboard holds no file's path".into();
        }
    }

    /// Shows the progress of the load or, with none, of the file that is being written.
    fn show_jobs(&mut self, context: &egui::Context) {
        let is_cancelled = match (&self.loading, &self.writing) {
            (Some(loading), _) => show_progress(context, &loading.job),
            (None, Some(job)) => show_progress(context, job),
            (None, None) => false,
        };
        if is_cancelled {
            self.cancel_the_job_on_show();
        }
    }

    /// Returns whether a job was on show. One that has begun to write is left to end.
    pub(super) fn cancel_the_job_on_show(&mut self) -> bool {
        match (&self.loading, &self.writing) {
            (Some(loading), _) if is_on_show(&loading.job) => {
                if let Some(cancelled) = self.loading.take_if(|loading| loading.job.cancel()) {
                    self.status = format!("Cancelled: {}", cancelled.job.title);
                }
            }
            (_, Some(_)) => {
                if let Some(cancelled) = self.writing.take_if(|job| job.cancel()) {
                    self.status = format!("Cancelled: {}", cancelled.title);
                }
            }
            _ => return false,
        }
        true
    }

    fn show_toolbar(&mut self, ui: &mut egui::Ui, window: &mut Window) {
        let toolbar = Toolbar {
            recent: &self.recent.list,
            is_player: self.document.subject.asset.player().is_some(),
            is_busy: self.writing.is_some(),
            status: if window.has_dialog { "Waiting for the file dialog" } else { &self.status },
            viewport: &mut self.viewport,
            shows_uv: &mut self.shows_uv,
            uv_key: &self.keymap.name('U'),
            shortcut_of: keys::shortcut_of,
        };
        match Panel::top("toolbar").show(ui, |ui| toolbar.show(ui)).inner {
            Some(MenuChoice::Command(command)) => self.begin(command, window),
            Some(MenuChoice::Recent(recent)) => self.load(Load::Recent(recent)),
            None => {}
        }
    }

    fn show_library(&mut self, ui: &mut egui::Ui, width: f32) {
        let panel = Panel::left("library").default_size(width);
        if let Some(model) = panel.show(ui, |ui| self.library.show(ui, &self.document.choice().model)).inner {
            self.load(Load::Model(model));
        }
    }

    fn show_inspector(&mut self, ui: &mut egui::Ui, width: f32, window: &mut Window) {
        let mut choice = self.wanted_choice().clone();
        let mut command = None;
        let inspector = Inspector {
            document: &self.document,
            error: self.error.as_ref(),
            library: &self.library,
            viewport: &mut self.viewport,
            surface_list: &mut self.surface_list,
            choice: &mut choice,
            command: &mut command,
        };
        Panel::right("inspector").default_size(width).show(ui, |ui| inspector.show(ui));

        if choice != *self.wanted_choice() {
            self.load(Load::Outfit(choice));
            // The panel still shows the old outfit.
            ui.ctx().request_repaint();
        }
        if let Some(command) = command {
            self.begin(command, window);
        }
    }

    fn show_uv(&mut self, ui: &mut egui::Ui, window: &mut Window) {
        let room = ui.available_width();
        let panel = Panel::right("uv").default_size(room / 2.0).size_range(room * 0.2..=room * 0.8);
        let wants_template = panel.show(ui, |ui| self.uv.show(ui, &mut self.viewport)).inner;
        if wants_template {
            self.begin(FileCommand::Template, window);
        }
    }

    /// Paints the hint at the foot of the picture, and any error at its top.
    fn paint_messages(&self, ui: &egui::Ui, area: Rect) {
        let painter = ui.painter_at(area);
        let frame_key = self.keymap.name('F');
        let way_out = self.way_out();
        let hint = format!(
            "Click: select · drag: orbit · right drag: pan · wheel: zoom · {frame_key}: frame · Esc: {way_out}"
        );
        paint_hint(&painter, &hint);

        let Some(error) = &self.error else { return };
        let mut message = error.to_string();
        if self.is_out_of_date {
            message += &format!("\nThe last good model is shown. {}: load anyway.", self.keymap.name('R'));
        }
        let font = egui::FontId::proportional(13.0);
        let text = painter.layout(message, font, TROUBLE, area.width() - 32.0);
        let corner = area.min + egui::vec2(16.0, 14.0);
        painter.rect_filled(Rect::from_min_size(corner, text.size()).expand(8.0), 5.0, GLASS);
        painter.galley(corner, text, TROUBLE);
    }

    /// Shows the prompt, if one is open, or else any report.
    fn show_modal(&mut self, context: &egui::Context, window: &mut Window) {
        if self.prompting.is_some() {
            self.show_prompt(context, window);
        } else if self.report.as_ref().is_some_and(|report| show_report(context, report)) {
            self.report = None;
            context.request_repaint();
        }
    }
}
