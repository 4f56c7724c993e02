//! The model viewer.

mod document;
mod inspector;
mod library;
mod orbit;
mod overlays;
mod timeline;
mod transport;
mod viewport;
mod watch;

use std::path::Path;
use std::sync::Arc;

use document::Document;
use egui::{Key, Panel};
use library::Library;
use timeline::Timeline;
use viewport::Viewport;
use watch::FolderWatch;

use crate::content::{Assets, Choice, name_of_dropped};
use crate::error::{Error, Result};
use crate::render::Frame;
use crate::terminal;
use crate::ui::TROUBLE;

/// The most time that one frame plays, so that the first after a long rest does not leap.
const LONGEST_FRAME: f32 = 0.1;

pub(crate) struct Viewer {
    assets: Assets,
    library: Library,
    document: Document,
    viewport: Viewport,
    timeline: Timeline,
    /// Why the last thing asked for is not what is shown.
    error: Option<Error>,
    on_change: Option<Arc<dyn Fn() + Send + Sync>>,
    watch: Option<FolderWatch>,
    reload_due: bool,
    typing: bool,
    returns_to_arena: bool,
}

impl Viewer {
    pub fn open(assets: Assets, choice: Choice) -> Result<Self> {
        let document = Document::load(choice, &assets)?;
        Ok(Self {
            library: Library::new(&assets),
            viewport: Viewport::new(&document.subject),
            assets,
            document,
            timeline: Timeline::default(),
            error: None,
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

    pub fn open_path(&mut self, path: &Path) {
        match name_of_dropped(path) {
            Ok(model) => self.choose(Choice {
                model,
                weapon: self.document.choice.weapon.clone(),
                ..Choice::default()
            }),
            Err(error) => self.report(error),
        }
    }

    /// Whether keys belong to a text box or an open menu.
    pub fn is_typing(&self) -> bool {
        self.typing
    }

    pub fn frame(&self) -> &Frame {
        &self.viewport.frame
    }

    fn choose(&mut self, choice: Choice) {
        let another_model = choice.model != self.document.choice.model;
        let loaded = Document::load(choice, &self.assets);
        if another_model && let Ok(document) = &loaded {
            self.viewport.start_over(&document.subject);
            self.timeline.lanes.iter_mut().for_each(|lane| lane.step = 0.0);
        }
        self.replace(loaded);
    }

    /// Keeps the camera and the time.
    fn reload(&mut self) {
        let reloaded = Assets::open(&self.assets.paths).and_then(|assets| {
            let document = self.document.reloaded(&assets)?;
            self.library.refresh(&assets);
            self.assets = assets;
            Ok(document)
        });
        self.replace(
            reloaded.map_err(|error| error.with_advice("The last good model is shown. R loads it as it is.")),
        );
    }

    fn replace(&mut self, loaded: Result<Document>) {
        match loaded {
            Ok(document) => {
                (self.document, self.error) = (document, None);
                self.viewport.forget_meshes();
                self.renew_watch();
            }
            Err(error) => self.report(error),
        }
    }

    fn report(&mut self, error: Error) {
        terminal::error(&error);
        self.error = Some(error);
    }

    /// Lays out the interface and composes the frame, `seconds` after the last one.
    pub fn show(&mut self, ui: &mut egui::Ui, seconds: f32) {
        if std::mem::take(&mut self.reload_due) {
            self.reload();
        }
        self.timeline.advance(self.timeline.clips(&self.document.subject), seconds.min(LONGEST_FRAME));
        if !self.typing {
            self.obey_keys(ui);
        }

        let mut choice = self.document.choice.clone();
        let narrow = ui.available_width() < 1000.0;
        Panel::left("library")
            .default_size(if narrow { 150.0 } else { 210.0 })
            .show(ui, |ui| self.library.show(ui, &mut choice));
        Panel::right("inspector").default_size(if narrow { 230.0 } else { 290.0 }).show(ui, |ui| {
            inspector::show(
                ui,
                &self.document,
                self.error.as_ref(),
                &self.library,
                &mut self.viewport,
                &mut choice,
            );
        });
        Panel::bottom("transport")
            .show(ui, |ui| transport::show(ui, &self.document.subject, &mut self.timeline));
        if choice != self.document.choice {
            self.choose(choice);
            ui.ctx().request_repaint();
        }

        let area = ui.available_rect_before_wrap();
        self.viewport.show(ui, area, &self.document.subject, &self.timeline);
        self.show_messages(ui, area);
        self.typing = ui.ctx().text_edit_focused() || egui::Popup::is_any_open(ui.ctx());
        if self.timeline.playing {
            ui.ctx().request_repaint();
        }
    }

    fn obey_keys(&mut self, ui: &egui::Ui) {
        // Taken from the interface, so that Space does not also press a focused button.
        let pressed = |key| ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
        self.timeline.playing ^= pressed(Key::Space);
        for (key, forward) in
            [(Key::Period, true), (Key::ArrowRight, true), (Key::Comma, false), (Key::ArrowLeft, false)]
        {
            if pressed(key) {
                self.timeline.step(self.timeline.clips(&self.document.subject), forward);
            }
        }
        if pressed(Key::F) {
            self.viewport.reframe();
        }
        if pressed(Key::R) {
            match Assets::open(&self.assets.paths) {
                Ok(assets) => self.assets = assets,
                Err(error) => return self.report(error),
            }
            self.library.refresh(&self.assets);
            self.choose(self.document.choice.clone());
        }
    }

    fn show_messages(&self, ui: &egui::Ui, area: egui::Rect) {
        let painter = ui.painter_at(area);
        let layout = |text: String, size, color| {
            painter.layout(text, egui::FontId::proportional(size), color, area.width() - 32.0)
        };
        let leave = if self.returns_to_arena { "back to the arena" } else { "quit" };
        let hint = layout(
            format!(
                "Drag: orbit · right drag: pan · wheel: zoom · F: frame · drop a file to open it · Esc: {leave}"
            ),
            11.5,
            crate::ui::DIM,
        );
        painter.galley(area.left_bottom() + egui::vec2(10.0, -8.0 - hint.size().y), hint, crate::ui::DIM);
        if let Some(error) = &self.error {
            let text = layout(error.to_string(), 13.0, TROUBLE);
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
        assert_eq!(drop_file("bastion/default.png"), ("wisp".into(), true));
        assert_eq!(drop_file("bastion/head.md3"), ("bastion".into(), false));
    }
}
