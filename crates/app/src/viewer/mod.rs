//! The model viewer: its state, its layout and its keys.

mod dialog;
mod document;
mod file_command;
mod findings;
mod inspector;
mod job;
mod library;
mod loading;
mod look;
mod mounts;
mod orbit;
mod outputs;
mod overlays;
mod recent;
mod selection;
mod timeline;
mod toolbar;
mod transport;
mod uv;
mod viewport;
mod watch;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use document::Document;
use egui::{Key, Panel};
use file_command::{Asking, FileCommand};
use inspector::Inspector;
use job::{Job, Report};
use library::Library;
use mounts::Mounts;
use orbit::Viewpoint;
use outputs::ExportChoices;
use recent::Recent;
use timeline::Timeline;
use toolbar::{Pick, Toolbar};
use uv::UvView;
use viewport::Viewport;
use watch::FolderWatch;

use crate::content::{Assets, Choice};
use crate::platform::error::{Error, Result};
use crate::play::ui::TROUBLE;
use crate::render::Frame;

/// How often to look whether a job has ended.
const JOB_POLL: Duration = Duration::from_millis(200);
/// The most time that one frame plays, so that the first after a long rest does not leap.
const LONGEST_FRAME: f32 = 0.1;

pub(crate) struct Viewer {
    mounts: Mounts,
    library: Library,
    document: Document,
    viewport: Viewport,
    timeline: Timeline,
    uv: UvView,
    shows_uv: bool,
    /// Why the last thing asked for is not what is shown.
    error: Option<Error>,
    /// The last that a player held, for the next player.
    weapon: Option<String>,
    recent: Recent,
    /// Where the next dialog starts.
    folder: PathBuf,
    export: ExportChoices,
    asking: Option<Asking>,
    job: Option<Job>,
    /// One that is being read.
    report: Option<Report>,
    status: String,
    on_change: Option<Arc<dyn Fn() + Send + Sync>>,
    watch: Option<FolderWatch>,
    reload_due: bool,
    typing: bool,
    returns_to_arena: bool,
}

impl Viewer {
    pub fn open(assets: Assets, choice: Choice) -> Result<Self> {
        let document = Document::load(choice, &assets)?;
        let mounts = Mounts::new(assets).opening(&document.choice.model)?;
        let mut timeline = Timeline::default();
        timeline.start_over(&document.subject);
        Ok(Self {
            library: Library::new(mounts.all()),
            viewport: Viewport::new(&document.subject),
            weapon: document.choice.weapon.clone(),
            mounts,
            document,
            timeline,
            uv: UvView::default(),
            shows_uv: false,
            error: None,
            recent: Recent::default(),
            folder: ".".into(),
            export: ExportChoices::default(),
            asking: None,
            job: None,
            report: None,
            status: String::new(),
            on_change: None,
            watch: None,
            reload_due: false,
            typing: false,
            returns_to_arena: false,
        })
    }

    pub fn returning_to_arena(self) -> Self {
        Self { returns_to_arena: true, ..self }
    }

    /// Whether keys belong to a text box, an open menu or a dialog.
    pub fn is_typing(&self) -> bool {
        self.typing
    }

    pub fn frame(&self) -> &Frame {
        &self.viewport.frame
    }

    fn tell(&mut self, report: Report) {
        self.status = if report.failed { String::new() } else { report.summary.clone() };
        self.report = Some(report).filter(Report::needs_reading);
    }

    /// Lays out the interface and composes the frame, `seconds` after the last one.
    pub fn show(&mut self, ui: &mut egui::Ui, seconds: f32) {
        if std::mem::take(&mut self.reload_due) {
            let reloaded = self.reload();
            self.report_failure(
                reloaded
                    .map_err(|error| error.with_advice("The last good model is shown. R loads it as it is.")),
            );
        }
        if let Some(report) = self.job.as_mut().and_then(Job::finished) {
            self.job = None;
            self.tell(report);
        }
        self.timeline.advance(self.timeline.clips(&self.document.subject), seconds.min(LONGEST_FRAME));
        if !self.typing {
            self.obey_keys(ui);
        }
        self.show_panels(ui);

        let (area, subject) = (ui.available_rect_before_wrap(), &self.document.subject);
        self.viewport.show(ui, area, subject, self.timeline.shot(subject));
        self.show_messages(ui, area);
        if self.asking.is_some() {
            self.show_dialog(ui.ctx());
        } else if self.report.take_if(|report| report.show(ui.ctx())).is_some() {
            ui.ctx().request_repaint();
        }
        let is_modal = self.asking.is_some() || self.report.is_some();
        self.typing = is_modal || ui.ctx().text_edit_focused() || egui::Popup::is_any_open(ui.ctx());
        if self.timeline.playing {
            ui.ctx().request_repaint();
        } else if self.job.is_some() {
            ui.ctx().request_repaint_after(JOB_POLL);
        }
    }

    fn show_panels(&mut self, ui: &mut egui::Ui) {
        let toolbar = Toolbar {
            recent: &self.recent.list,
            is_player: self.document.subject.asset.player().is_some(),
            is_busy: self.job.is_some(),
            status: self.job.as_ref().map_or(&self.status, |job| &job.doing),
            viewport: &mut self.viewport,
            shows_uv: &mut self.shows_uv,
        };
        let mut command = None;
        match Panel::top("toolbar").show(ui, |ui| toolbar.show(ui)).inner {
            Some(Pick::File(picked)) => command = Some(picked),
            Some(Pick::Recent(opened)) => self.open_recent(&opened),
            None => {}
        }

        let narrow = ui.available_width() < 1000.0;
        // In a narrow window, the UV view takes the library's place.
        if !(narrow && self.shows_uv) {
            let library = Panel::left("library").default_size(if narrow { 150.0 } else { 200.0 });
            if let Some(model) =
                library.show(ui, |ui| self.library.show(ui, &self.document.choice.model)).inner
            {
                let opened = self.open_model(model);
                self.report_failure(opened);
            }
        }
        let mut choice = self.document.choice.clone();
        let inspector = Inspector {
            document: &self.document,
            error: self.error.as_ref(),
            library: &self.library,
            viewport: &mut self.viewport,
            choice: &mut choice,
            command: &mut command,
        };
        Panel::right("inspector")
            .default_size(if narrow { 230.0 } else { 270.0 })
            .show(ui, |ui| inspector.show(ui));
        let subject = &self.document.subject;
        Panel::bottom("transport").show(ui, |ui| transport::show(ui, subject, &mut self.timeline));
        if self.shows_uv {
            let (width, lod) = (ui.available_width(), self.viewport.lod());
            let panel = Panel::right("uv").default_size(width / 2.0).size_range(width * 0.2..=width * 0.8);
            if panel
                .show(ui, |ui| self.uv.show(ui, subject.drawable.figure(), lod, &mut self.viewport.selection))
                .inner
            {
                command = Some(FileCommand::Template);
            }
        }

        if choice != self.document.choice {
            let chosen = self.try_to_choose(choice);
            self.report_failure(chosen);
            ui.ctx().request_repaint();
        }
        if let Some(command) = command {
            self.ask(command);
        }
    }

    fn obey_keys(&mut self, ui: &egui::Ui) {
        for command in FileCommand::WITH_SHORTCUTS {
            if command.shortcut().is_some_and(|keys| ui.input_mut(|input| input.consume_shortcut(&keys))) {
                self.ask(command);
            }
        }
        // Taken from the interface, so that Space does not also press a focused button.
        let pressed = |key| ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
        self.timeline.playing ^= pressed(Key::Space);
        self.shows_uv ^= pressed(Key::U);
        for (key, forward) in
            [(Key::Period, true), (Key::ArrowRight, true), (Key::Comma, false), (Key::ArrowLeft, false)]
        {
            if pressed(key) {
                self.timeline.step(self.timeline.clips(&self.document.subject), forward);
            }
        }
        for (key, (viewpoint, _)) in
            [Key::Num1, Key::Num2, Key::Num3, Key::Num4].into_iter().zip(Viewpoint::ALL)
        {
            if pressed(key) {
                self.viewport.frame_from(viewpoint);
            }
        }
        if pressed(Key::F) {
            self.viewport.reframe();
        }
        if pressed(Key::R) {
            let loaded = self.load_again(&[]);
            self.report_failure(loaded);
        }
    }

    fn show_messages(&self, ui: &egui::Ui, area: egui::Rect) {
        let painter = ui.painter_at(area);
        let leave = if self.returns_to_arena { "back to the arena" } else { "quit" };
        let hint =
            format!("Click: select · drag: orbit · right drag: pan · wheel: zoom · F: frame · Esc: {leave}");
        crate::play::ui::paint_hint(&painter, &hint);
        if let Some(error) = &self.error {
            let text = painter.layout(
                error.to_string(),
                egui::FontId::proportional(13.0),
                TROUBLE,
                area.width() - 32.0,
            );
            let corner = area.min + egui::vec2(16.0, 14.0);
            painter.rect_filled(
                egui::Rect::from_min_size(corner, text.size()).expand(8.0),
                5.0,
                crate::play::ui::GLASS,
            );
            painter.galley(corner, text, TROUBLE);
        }
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
