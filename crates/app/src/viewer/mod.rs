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
mod keys;
mod layout;
mod loading;
mod to_arena;

use std::path::PathBuf;
use std::time::Duration;

use document::{Document, Mounts, Recent};
use files::{FileCommand, Report};
use loading::Loading;
use panels::{Library, Prompt, SurfaceList, UvView};
use timeline::Timeline;
use to_arena::PlayerInArena;
use viewport::Viewport;

use crate::content::{Assets, Choice};
use crate::platform::Watch;
use crate::platform::error::{Error, Result};
use crate::platform::input::Keymap;
use crate::platform::jobs::{Job, Progress};
use crate::platform::terminal;
use crate::render::Frame;

pub(crate) struct Viewer {
    // What is in view, and where it comes from.
    mounts: Mounts,
    document: Document,
    /// Why the last thing that was asked for is not what is shown.
    error: Option<Error>,
    /// Whether that error is from a save, so that the files can be loaded anyway.
    is_out_of_date: bool,
    loading: Option<Loading>,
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

    // The file command that is under way, from its prompt through its dialog and its job to its report.
    prompting: Option<FileCommand>,
    prompt: Prompt,
    asking: Option<FileCommand>,
    /// The folder where the next dialog starts.
    dialog_folder: PathBuf,
    writing: Option<Job<Report>>,
    /// A report that is on show until the user closes it.
    report: Option<Report>,
    /// The latest news, for the toolbar.
    status: String,

    keymap: Keymap<keys::Command>,
    /// Whether keys belong to a text box, an open menu, a prompt or a report.
    is_typing: bool,
    /// `None` if there is no arena to go back to, and Esc quits.
    player_in_arena: Option<PlayerInArena>,
    is_left: bool,
}

impl Viewer {
    /// # Errors
    /// If the model cannot be loaded. Once the viewer is open, it shows such errors itself.
    pub fn open(assets: Assets, choice: Choice, progress: &Progress) -> Result<Self> {
        let document = Document::load(choice, &assets.reporting_to(progress))?;
        let mounts = Mounts::new(assets).opening(&document.choice().model)?;
        let mut timeline = Timeline::default();
        timeline.start_over(&document.subject.asset);
        Ok(Self {
            error: None,
            is_out_of_date: false,
            loading: None,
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
            prompting: None,
            prompt: Prompt::default(),
            asking: None,
            dialog_folder: ".".into(),
            writing: None,
            report: None,
            status: String::new(),
            keymap: keys::keymap(),
            is_typing: false,
            player_in_arena: None,
            is_left: false,
            mounts,
            document,
        })
    }

    #[cfg(test)]
    fn of(model: &str) -> Self {
        Self::open(Assets::open(&[]).unwrap(), Choice::of(model), &Progress::default()).unwrap()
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

impl Drop for Viewer {
    /// Closing the window loses no file. Only the user cancels one.
    fn drop(&mut self) {
        if let Some(job) = &self.writing {
            terminal::note(format_args!("{}; the program ends when that is done", job.title));
            job.wait(Duration::MAX);
        }
    }
}
