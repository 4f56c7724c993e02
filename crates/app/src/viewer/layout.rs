//! One frame of the viewer: its keys, its panels round the picture, and its messages.

use std::time::Duration;

use egui::{Key, Panel, Rect};

use super::Viewer;
use super::files::{FileCommand, Job};
use super::panels::{Inspector, MenuChoice, Toolbar, show_report, show_transport};
use super::viewport::Viewpoint;
use crate::play::ui::{GLASS, TROUBLE, paint_hint};

/// How often to look whether a job has ended.
const JOB_POLL: Duration = Duration::from_millis(200);
/// The most time that one frame plays, so that the first after a long rest does not leap.
const MAX_FRAME_SECONDS: f32 = 0.1;
/// A window narrower than this many points gets narrower panels.
const NARROW_WIDTH: f32 = 1000.0;

impl Viewer {
    /// Lays out the interface and composes the frame, `seconds` after the last one.
    pub fn show(&mut self, ui: &mut egui::Ui, seconds: f32) {
        self.catch_up(seconds);
        if !self.is_typing {
            self.obey_keys(ui);
        }

        let is_narrow = ui.available_width() < NARROW_WIDTH;
        self.show_toolbar(ui);
        // In a narrow window, the UV view takes the library's place.
        if !(is_narrow && self.shows_uv) {
            self.show_library(ui, if is_narrow { 150.0 } else { 200.0 });
        }
        self.show_inspector(ui, if is_narrow { 230.0 } else { 270.0 });
        Panel::bottom("transport")
            .show(ui, |ui| show_transport(ui, &self.document.subject.asset, &mut self.timeline));
        if self.shows_uv {
            self.show_uv(ui);
        }
        let area = ui.available_rect_before_wrap();
        self.viewport.show(ui, area, self.timeline.playhead(&self.document.subject.asset));
        self.paint_messages(ui, area);
        self.show_modal(ui.ctx());

        let is_modal = self.dialog.is_some() || self.report.is_some();
        self.is_typing = is_modal || ui.ctx().text_edit_focused() || egui::Popup::is_any_open(ui.ctx());
        if self.timeline.playing {
            ui.ctx().request_repaint();
        } else if self.job.is_some() {
            ui.ctx().request_repaint_after(JOB_POLL);
        }
    }

    /// Takes in what has happened since the last frame: a save, the end of a job, and the time.
    fn catch_up(&mut self, seconds: f32) {
        if std::mem::take(&mut self.is_reload_due) {
            let advice = "The last good model is shown. R: load anyway.";
            let outcome = self.reload().map_err(|error| error.with_advice(advice));
            self.show_any_failure(outcome);
        }
        if let Some(report) = self.job.as_mut().and_then(Job::take_report) {
            self.job = None;
            self.tell(report);
        }
        let clips = self.timeline.clips(&self.document.subject.asset);
        self.timeline.advance(clips, seconds.min(MAX_FRAME_SECONDS));
    }

    fn obey_keys(&mut self, ui: &egui::Ui) {
        for command in FileCommand::WITH_SHORTCUTS {
            if command.shortcut().is_some_and(|keys| ui.input_mut(|input| input.consume_shortcut(&keys))) {
                self.ask_for_file(command);
            }
        }
        // A key is taken from the interface, so that Space does not also press a focused button.
        let pressed = |key| ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
        if pressed(Key::Space) {
            self.timeline.playing = !self.timeline.playing;
        }
        if pressed(Key::U) {
            self.shows_uv = !self.shows_uv;
        }
        for (key, forward) in
            [(Key::Period, true), (Key::ArrowRight, true), (Key::Comma, false), (Key::ArrowLeft, false)]
        {
            if pressed(key) {
                self.timeline.step(self.timeline.clips(&self.document.subject.asset), forward);
            }
        }
        for (key, viewpoint) in [Key::Num1, Key::Num2, Key::Num3, Key::Num4].into_iter().zip(Viewpoint::ALL) {
            if pressed(key) {
                self.viewport.frame_from(viewpoint);
            }
        }
        if pressed(Key::F) {
            self.viewport.reframe();
        }
        if pressed(Key::R) {
            let outcome = self.load_anyway(&[]);
            self.show_any_failure(outcome);
        }
    }

    fn show_toolbar(&mut self, ui: &mut egui::Ui) {
        let toolbar = Toolbar {
            recent: &self.recent.list,
            is_player: self.document.subject.asset.player().is_some(),
            is_busy: self.job.is_some(),
            status: self.job.as_ref().map_or(&self.status, |job| &job.doing),
            viewport: &mut self.viewport,
            shows_uv: &mut self.shows_uv,
        };
        match Panel::top("toolbar").show(ui, |ui| toolbar.show(ui)).inner {
            Some(MenuChoice::Command(command)) => self.ask_for_file(command),
            Some(MenuChoice::Recent(recent)) => {
                let outcome = self.open_recent(&recent);
                self.show_any_failure(outcome);
            }
            None => {}
        }
    }

    fn show_library(&mut self, ui: &mut egui::Ui, width: f32) {
        let panel = Panel::left("library").default_size(width);
        if let Some(model) = panel.show(ui, |ui| self.library.show(ui, &self.document.choice().model)).inner {
            let outcome = self.open_model(model);
            self.show_any_failure(outcome);
        }
    }

    fn show_inspector(&mut self, ui: &mut egui::Ui, width: f32) {
        let mut choice = self.document.choice().clone();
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

        if choice != *self.document.choice() {
            let outcome = self.change_outfit(choice);
            self.show_any_failure(outcome);
            // The panel still shows the old outfit.
            ui.ctx().request_repaint();
        }
        if let Some(command) = command {
            self.ask_for_file(command);
        }
    }

    fn show_uv(&mut self, ui: &mut egui::Ui) {
        let room = ui.available_width();
        let panel = Panel::right("uv").default_size(room / 2.0).size_range(room * 0.2..=room * 0.8);
        let wants_template = panel.show(ui, |ui| self.uv.show(ui, &mut self.viewport)).inner;
        if wants_template {
            self.ask_for_file(FileCommand::Template);
        }
    }

    /// Paints the hint at the foot of the picture, and any error at its top.
    fn paint_messages(&self, ui: &egui::Ui, area: Rect) {
        let painter = ui.painter_at(area);
        let leave = if self.returns_to_arena { "back to the arena" } else { "quit" };
        let hint =
            format!("Click: select · drag: orbit · right drag: pan · wheel: zoom · F: frame · Esc: {leave}");
        paint_hint(&painter, &hint);

        let Some(error) = &self.error else { return };
        let font = egui::FontId::proportional(13.0);
        let text = painter.layout(error.to_string(), font, TROUBLE, area.width() - 32.0);
        let corner = area.min + egui::vec2(16.0, 14.0);
        painter.rect_filled(Rect::from_min_size(corner, text.size()).expand(8.0), 5.0, GLASS);
        painter.galley(corner, text, TROUBLE);
    }

    /// Shows the file dialog, if one is open, or else any report.
    fn show_modal(&mut self, context: &egui::Context) {
        if self.dialog.is_some() {
            self.show_dialog(context);
        } else if self.report.as_ref().is_some_and(|report| show_report(context, report)) {
            self.report = None;
            context.request_repaint();
        }
    }
}
