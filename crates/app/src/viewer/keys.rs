//! The viewer's keys.

use super::Viewer;
use super::files::FileCommand;
use super::loading::Load;
use super::viewport::Viewpoint;
use crate::platform::input::{KeyCode, Keymap, Press, Shortcut};
use crate::platform::window::{Request, Window};

pub(super) enum Command {
    File(FileCommand),
    TogglePlay,
    Step {
        forward: bool,
    },
    ToggleUv,
    LookFrom(Viewpoint),
    Reframe,
    LoadAnyway,
    ToggleFullScreen,
    /// Cancels the job on show; with none, goes back to the arena or quits.
    Back,
    BackToArena,
}

const BINDINGS: &[(Shortcut, Command)] = &[
    (Shortcut::control('O').with_shift(), Command::File(FileCommand::OpenFolder)),
    (Shortcut::control('O'), Command::File(FileCommand::Open)),
    (Shortcut::control('S'), Command::File(FileCommand::Picture)),
    (Shortcut::control('G'), Command::File(FileCommand::Gif)),
    (Shortcut::control('E'), Command::File(FileCommand::Export)),
    (Shortcut::control('P'), Command::File(FileCommand::Pack)),
    (Shortcut::named(KeyCode::Space), Command::TogglePlay),
    (Shortcut::named(KeyCode::ArrowRight), Command::Step { forward: true }),
    (Shortcut::named(KeyCode::ArrowLeft), Command::Step { forward: false }),
    (Shortcut::symbol('.'), Command::Step { forward: true }),
    (Shortcut::symbol(','), Command::Step { forward: false }),
    (Shortcut::symbol('U'), Command::ToggleUv),
    (Shortcut::symbol('1'), Command::LookFrom(Viewpoint::ALL[0])),
    (Shortcut::symbol('2'), Command::LookFrom(Viewpoint::ALL[1])),
    (Shortcut::symbol('3'), Command::LookFrom(Viewpoint::ALL[2])),
    (Shortcut::symbol('4'), Command::LookFrom(Viewpoint::ALL[3])),
    (Shortcut::symbol('F'), Command::Reframe),
    (Shortcut::symbol('R'), Command::LoadAnyway),
    (Shortcut::symbol('V'), Command::BackToArena),
    (Shortcut::named(KeyCode::F11), Command::ToggleFullScreen),
    (Shortcut::named(KeyCode::Escape), Command::Back),
];

pub(super) fn keymap() -> Keymap<Command> {
    Keymap::new(BINDINGS, &[])
}

pub(super) fn shortcut_of(wanted: &FileCommand) -> Option<Shortcut> {
    let is_wanted = |command: &Command| matches!(command, Command::File(command) if command == wanted);
    let bound = BINDINGS.iter().find(|(_, command)| is_wanted(command));
    bound.map(|&(shortcut, _)| shortcut).filter(Shortcut::is_heard)
}

impl Viewer {
    /// Returns whether the key is the interface's. A command's key is not, or Space would also press a button.
    pub fn on_key(&mut self, press: &Press, window: &mut Window) -> bool {
        if self.is_typing {
            // Enter opens one box after another, and must not answer them all by being held.
            return !(press.is_repeat && press.position == Some(KeyCode::Enter));
        }
        self.keymap.follow(&window.keyboard.layout);
        let Some(command) = self.keymap.command(press) else { return true };
        if !press.is_repeat || matches!(command, Command::Step { .. }) {
            self.obey(command, window);
        }
        false
    }

    fn obey(&mut self, command: &Command, window: &mut Window) {
        match command {
            Command::File(command) => self.begin(command.clone(), window),
            Command::TogglePlay => self.timeline.playing ^= true,
            Command::Step { forward } => {
                self.timeline.step(self.timeline.clips(&self.document.subject.asset), *forward);
            }
            Command::ToggleUv => self.shows_uv ^= true,
            Command::LookFrom(viewpoint) => self.viewport.frame_from(*viewpoint),
            Command::Reframe => self.viewport.reframe(),
            Command::LoadAnyway => self.load(Load::Anyway),
            Command::ToggleFullScreen => window.request(Request::ToggleFullScreen),
            Command::Back if self.cancel_the_job_on_show() => {}
            // A file that is being chosen or written would be lost.
            Command::Back | Command::BackToArena if window.has_dialog => {}
            Command::BackToArena if self.writing.is_some() => {}
            Command::Back | Command::BackToArena if self.player_in_arena.is_some() => self.is_left = true,
            Command::Back => window.request(Request::Close),
            Command::BackToArena => {}
        }
    }
}
