//! The model viewer.

mod dialog;
mod document;
mod file_command;
mod findings;
mod inspector;
mod job;
mod library;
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

use std::path::{Path, PathBuf};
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

use crate::content::{Assets, Choice, name_of_dropped};
use crate::error::{Error, Result};
use crate::render::Frame;
use crate::ui::TROUBLE;
use crate::{files, terminal};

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

    /// Offers the user's recent files, and adds to them, starting with the one in view.
    pub fn keep_recent_files(&mut self) {
        self.recent = Recent::of_user();
        self.note_as_recent();
    }

    fn note_as_recent(&mut self) {
        let path = Path::new(&self.document.choice.model);
        if path.exists() {
            self.recent.add(path, &self.mounts.games.paths);
        }
    }

    pub fn returning_to_arena(self) -> Self {
        Self { returns_to_arena: true, ..self }
    }

    /// `changed` is called on another thread, and should lead to [`files_changed`](Self::files_changed).
    pub fn watch_files(&mut self, changed: impl Fn() + Send + Sync + 'static) {
        self.on_change = Some(Arc::new(changed));
        self.renew_watch();
    }

    fn renew_watch(&mut self) {
        let Some(changed) = self.on_change.clone() else { return };
        self.watch = Some(FolderWatch::new(self.document.subject.sources(), move || changed()));
    }

    pub fn files_changed(&mut self) {
        self.reload_due = true;
    }

    /// An image is put on the model in view. Anything else takes its place.
    pub fn open_path(&mut self, path: &Path) {
        let opened = if file_command::IMAGES.contains(&files::extension(path).as_str()) {
            self.try_to_choose(Choice { texture: Some(path.into()), ..self.document.choice.clone() })
        } else {
            name_of_dropped(path).and_then(|model| self.open_model(model))
        };
        self.report_failure(opened);
    }

    fn open_model(&mut self, model: String) -> Result<()> {
        let plain = Choice { model, image_alpha: self.document.choice.image_alpha, ..Choice::default() };
        let mounts = self.mounts.opening(&plain.model);
        let assets = mounts.as_ref().unwrap_or(&self.mounts).for_model(&plain.model);
        // It may hold nothing, or the weapon may have gone with the last pk3.
        let armed = self.weapon.clone().map(|weapon| Choice { weapon: Some(weapon), ..plain.clone() });
        let armed = armed.and_then(|armed| Document::load(armed, assets).ok());
        let document = armed.map_or_else(|| Document::load(plain, assets), Ok)?;
        let mounts = mounts?;
        if Path::new(&document.choice.model).exists() {
            self.library.refresh(mounts.all());
        }
        self.mounts = mounts;
        self.viewport.start_over(&document.subject);
        self.timeline.start_over(&document.subject);
        self.replace(document);
        self.note_as_recent();
        Ok(())
    }

    fn open_recent(&mut self, opened: &recent::Opened) {
        let games: Vec<_> = opened.assets.iter().filter(|game| game.exists()).cloned().collect();
        let mounted = Mounts::new(self.mounts.games.clone()).reopened(&games).and_then(|mounts| {
            let before = std::mem::replace(&mut self.mounts, mounts);
            name_of_dropped(&opened.path)
                .and_then(|model| self.open_model(model))
                .inspect_err(|_| self.mounts = before)
        });
        self.report_failure(mounted);
    }

    fn add_game(&mut self, path: &Path) -> Result<()> {
        let others = self.mounts.games.paths.clone();
        self.load_again(&[path.into()])?;
        self.recent.add(path, &others);
        self.status = format!("Added {}", path.display());
        Ok(())
    }

    /// Whether keys belong to a text box, an open menu or a dialog.
    pub fn is_typing(&self) -> bool {
        self.typing
    }

    pub fn frame(&self) -> &Frame {
        &self.viewport.frame
    }

    /// For the same model in another outfit.
    fn try_to_choose(&mut self, choice: Choice) -> Result<()> {
        let assets = self.mounts.for_model(&choice.model);
        let document = Document::load(choice, assets)?;
        if document.subject.asset.player().is_some() {
            self.weapon.clone_from(&document.choice.weapon);
        }
        self.replace(document);
        Ok(())
    }

    /// Takes the files as they are, with `more` game folders.
    fn load_again(&mut self, more: &[PathBuf]) -> Result<()> {
        self.mounts = self.mounts.reopened(more)?;
        self.library.refresh(self.mounts.all());
        self.try_to_choose(self.document.choice.clone())
    }

    /// After a save. It keeps the camera and the time.
    fn reload(&mut self) -> Result<()> {
        let mounts = self.mounts.reopened(&[])?;
        let document = self.document.reloaded(mounts.for_model(&self.document.choice.model))?;
        self.library.refresh(mounts.all());
        self.mounts = mounts;
        self.replace(document);
        Ok(())
    }

    fn replace(&mut self, document: Document) {
        (self.document, self.error) = (document, None);
        self.viewport.forget_meshes();
        self.uv.forget_image();
        self.renew_watch();
    }

    fn report_failure(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            terminal::error(&error);
            self.error = Some(error);
        }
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
                .show(ui, |ui| self.uv.show(ui, subject.pieces(), lod, &mut self.viewport.selection))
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
        crate::ui::paint_hint(&painter, &hint);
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
                crate::ui::GLASS,
            );
            painter.galley(corner, text, TROUBLE);
        }
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_model_opens_and_a_bad_one_leaves_the_last_in_view() {
        let players = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/models/players");
        let choice = Choice { model: "vanguard".into(), ..Choice::default() };
        let mut viewer = Viewer::open(Assets::open(&[]).unwrap(), choice).unwrap();
        let mut drop_file = |name: &str| {
            viewer.open_path(&players.join(name));
            (viewer.document.subject.asset.name().to_owned(), viewer.error.is_some())
        };
        assert_eq!(drop_file("wisp"), ("wisp".into(), false));
        assert_eq!(drop_file("bastion/gone.md3"), ("wisp".into(), true));
        assert_eq!(drop_file("bastion/head.md3"), ("bastion".into(), false));
        assert_eq!(drop_file("wisp/default.png"), ("bastion".into(), false));
        assert_eq!(viewer.document.choice.texture, Some(players.join("wisp/default.png")));
    }
}
