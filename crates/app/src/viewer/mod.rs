//! The model viewer, and the preview that it shares with the commands.

// The parts. Each uses only those before it.
pub(crate) mod preview;

mod document;

mod timeline;

mod viewport;

mod files;

mod panels;

// What the whole viewer does with them.
mod file_actions;
mod layout;
mod loading;

use std::path::PathBuf;

use document::{Document, Mounts, Recent, Watch};
use file_actions::OpenDialog;
use files::{Job, Report};
use panels::{ExportSettings, Library, SurfaceList, UvView};
use timeline::Timeline;
use viewport::Viewport;

use crate::content::{Assets, Choice};
use crate::platform::error::{Error, Result};
use crate::render::Frame;

pub(crate) struct Viewer {
    // What is in view, and where it comes from.
    mounts: Mounts,
    document: Document,
    /// Why the last thing that was asked for is not what is shown.
    error: Option<Error>,
    /// The weapon that a player last held, for the next player.
    last_weapon: Option<String>,
    recent: Recent,
    watch: Option<Watch>,
    is_reload_due: bool,

    // How it is shown.
    viewport: Viewport,
    timeline: Timeline,
    library: Library,
    surface_list: SurfaceList,
    uv: UvView,
    shows_uv: bool,

    // The file command that is under way, from its dialog through its job to its report.
    dialog: Option<OpenDialog>,
    /// The folder where the next dialog starts.
    dialog_folder: PathBuf,
    export_settings: ExportSettings,
    job: Option<Job>,
    /// A report that is on show until the user closes it.
    report: Option<Report>,
    /// The latest news, for the toolbar.
    status: String,

    is_typing: bool,
    /// Whether Esc goes back to a game, and does not quit.
    returns_to_arena: bool,
}

impl Viewer {
    /// # Errors
    /// If the model cannot be loaded. Once the viewer is open, it shows such errors itself.
    pub fn open(assets: Assets, choice: Choice) -> Result<Self> {
        let document = Document::load(choice, &assets)?;
        let mounts = Mounts::new(assets).opening(&document.choice().model)?;
        let mut timeline = Timeline::default();
        timeline.start_over(&document.subject.asset);
        Ok(Self {
            error: None,
            last_weapon: document.choice().weapon.clone(),
            recent: Recent::default(),
            watch: None,
            is_reload_due: false,
            viewport: Viewport::new(&document.subject),
            timeline,
            library: Library::new(mounts.all()),
            surface_list: SurfaceList::default(),
            uv: UvView::default(),
            shows_uv: false,
            dialog: None,
            dialog_folder: ".".into(),
            export_settings: ExportSettings::default(),
            job: None,
            report: None,
            status: String::new(),
            is_typing: false,
            returns_to_arena: false,
            mounts,
            document,
        })
    }

    /// The same viewer, whose hint says that Esc goes back to the arena.
    pub fn returning_to_arena(self) -> Self {
        Self { returns_to_arena: true, ..self }
    }

    /// Whether keys belong to a text box, an open menu or a dialog.
    pub fn is_typing(&self) -> bool {
        self.is_typing
    }

    /// The 3D picture that [`show`](Self::show) last composed.
    pub fn frame(&self) -> &Frame {
        &self.viewport.frame
    }

    /// Puts a success in the toolbar, and opens a box for a report that has more to say.
    fn tell(&mut self, report: Report) {
        self.status = if report.failed { String::new() } else { report.summary.clone() };
        self.report = report.needs_reading().then_some(report);
    }
}
