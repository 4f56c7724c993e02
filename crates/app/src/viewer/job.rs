//! Slow work on another thread, and what it has to say when it ends.

use std::thread::JoinHandle;

use egui::{RichText, ScrollArea};
use md3::check::Finding;

use super::findings;
use crate::platform::error::{Error, Result};
use crate::platform::terminal;
use crate::play::ui::{DIM, TEXT, TROUBLE};

#[derive(Default)]
pub(super) struct Report {
    pub summary: String,
    pub failed: bool,
    /// What was changed on the way, or is to be minded.
    pub notes: Vec<String>,
    pub findings: Vec<Finding>,
}

impl Report {
    pub fn of(summary: String) -> Self {
        Self { summary, ..Self::default() }
    }

    pub fn of_error(error: &Error) -> Self {
        terminal::error(error);
        Self { summary: error.to_string(), failed: true, ..Self::default() }
    }

    /// Whether it has more to say than fits in the toolbar.
    pub fn needs_reading(&self) -> bool {
        self.failed || !self.notes.is_empty() || !self.findings.is_empty()
    }

    /// Returns whether it has been closed.
    pub fn show(&self, context: &egui::Context) -> bool {
        let room = context.content_rect().size() - egui::vec2(60.0, 160.0);
        let modal = egui::Modal::new(egui::Id::unique("report")).show(context, |ui| {
            ui.set_width(room.x.clamp(200.0, 560.0));
            ui.spacing_mut().item_spacing.y = 6.0;
            ui.label(RichText::new(&self.summary).size(14.0).color(if self.failed { TROUBLE } else { TEXT }));
            ScrollArea::vertical().max_height(room.y).show(ui, |ui| {
                findings::list(ui, &self.findings);
                self.notes.iter().for_each(|note| drop(ui.colored_label(DIM, note)));
            });
            ui.button("Close").clicked() || ui.input(|input| input.key_pressed(egui::Key::Enter))
        });
        modal.inner || modal.should_close()
    }
}

/// Dropping it waits for its end, so that quitting loses no file.
pub(super) struct Job {
    /// Such as "Saving ada.gif".
    pub doing: String,
    thread: Option<JoinHandle<Report>>,
}

impl Job {
    pub fn start(doing: String, work: impl FnOnce() -> Result<Report> + Send + 'static) -> Self {
        let thread = std::thread::spawn(|| work().unwrap_or_else(|error| Report::of_error(&error)));
        Self { doing, thread: Some(thread) }
    }

    /// Gives the report once, when there is one.
    pub fn finished(&mut self) -> Option<Report> {
        let report = self.thread.take_if(|thread| thread.is_finished())?.join();
        Some(report.unwrap_or_else(|_| Report::of_error(&Error::new(format!("{} failed", self.doing)))))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.thread.take().map(JoinHandle::join);
    }
}
