//! The window's event loop, which shows the arena or the viewer.

mod aim;
mod clock;
mod display;
mod game_screen;
mod keys;

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use display::Display;
use game_screen::GameScreen;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::WindowId;

use crate::platform::error::{Error, Result};
use crate::platform::exit::{self, SaveOnExit, lock};
use crate::play::game::Game;
use crate::render::Antialias;
use crate::viewer::Viewer;

/// With no vertical sync, as on a virtual display, frames would otherwise come as fast as they can.
const SHORTEST_FRAME: Duration = Duration::from_micros(4000);
/// How often a hidden window looks whether it is back, for systems that do not say.
const HIDDEN_POLL: Duration = Duration::from_millis(200);

pub(crate) struct WindowOptions {
    /// In pixels; left out, it follows the monitor's scale and size.
    pub size: Option<[u32; 2]>,
    pub antialias: Antialias,
}

/// What the arena asks of the window.
enum Request {
    Show(Box<Viewer>),
    ToggleFullScreen,
    ToggleAntialiasing,
    Quit,
}

/// News from another thread.
enum Wake {
    /// A file that the viewer watches has changed.
    FilesChanged,
    /// A signal asks the program to end.
    Interrupted,
}

/// What the window shows first.
pub(crate) enum Opening {
    /// It closes at `last_tick`, if there is one.
    Arena {
        game: Box<Game>,
        last_tick: Option<u64>,
    },
    Viewer(Box<Viewer>),
}

/// Runs until the user closes the window.
pub(crate) fn run(opening: Opening, options: WindowOptions) -> Result<()> {
    let event_loop = connect()?;
    let (proxy, stopper) = (event_loop.create_proxy(), event_loop.create_proxy());
    exit::on_signal(move || stopper.send_event(Wake::Interrupted).is_ok());
    let last_frame = Instant::now();
    let mut app = App {
        display: None,
        arena: None,
        viewer: None,
        options,
        proxy,
        last_frame,
        occluded: false,
        failure: None,
    };
    let _unsaved = match opening {
        Opening::Arena { game, last_tick } => {
            let (screen, game) = (GameScreen::new(&game, last_tick), Arc::new(Mutex::new(*game)));
            app.arena = Some((screen, Arc::clone(&game)));
            Some(SaveOnExit::new(move || lock(&game).finish()))
        }
        Opening::Viewer(viewer) => {
            app.show_viewer(*viewer);
            None
        }
    };
    let ran = event_loop
        .run_app(&mut app)
        .map_err(|error| Error::new(format!("the window system failed: {error}")));
    // Whatever went wrong, what was played is kept.
    let saved = exit::save();
    app.failure.map_or(ran, Err).and(saved)
}

/// winit panics when a library that it loads is missing, so that is caught and explained.
fn connect() -> Result<EventLoop<Wake>> {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let attempt = panic::catch_unwind(AssertUnwindSafe(|| EventLoop::with_user_event().build()));
    panic::set_hook(usual_hook);
    let cause = match attempt {
        Ok(Ok(event_loop)) => return Ok(event_loop),
        // winit starts the message with a place in its own source.
        Ok(Err(error)) => {
            error.to_string().split_once(": ").map_or(error.to_string(), |(_, cause)| cause.into())
        }
        Err(panic) => {
            panic.downcast_ref::<String>().cloned().unwrap_or_else(|| "a library is missing".into())
        }
    };
    Err(Error::new(format!("cannot open a window: {cause}")).with_advice(
        "A window needs a display (DISPLAY or WAYLAND_DISPLAY) and its libraries \
         (Debian and Ubuntu: apt install libxkbcommon-x11-0 libxcursor1 libxi6).\n\
         With no display, run `md3-arena simulate --ticks 120 --screenshot arena.png` or `md3-arena render` instead.",
    ))
}

struct App {
    display: Option<Display>,
    /// The game is shared with the way out, which may need it while this thread is inside the window system. So
    /// it is never locked across a call to that.
    arena: Option<(GameScreen, Arc<Mutex<Game>>)>,
    viewer: Option<Viewer>,
    options: WindowOptions,
    proxy: EventLoopProxy<Wake>,
    last_frame: Instant,
    occluded: bool,
    failure: Option<Error>,
}

impl App {
    fn show_viewer(&mut self, mut viewer: Viewer) {
        let proxy = self.proxy.clone();
        // Sending fails only when the window has closed.
        viewer.watch_files(move || drop(proxy.send_event(Wake::FilesChanged)));
        viewer.keep_recent_files();
        self.viewer = Some(viewer);
    }

    fn request_redraw(&self) {
        if let Some(display) = &self.display {
            display.window.request_redraw();
        }
    }

    fn exit_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if let Err(error) = result {
            self.failure.get_or_insert(error);
            event_loop.exit();
        }
    }

    /// Returns when the next frame is due, if anything is moving.
    fn redraw(&mut self) -> Result<Option<Instant>> {
        let Some(display) = &mut self.display else { return Ok(None) };
        let now = Instant::now();
        let mut seconds = (now - std::mem::replace(&mut self.last_frame, now)).as_secs_f32();
        let Some(size) = display.size().filter(|_| !self.occluded) else {
            return Ok(Some(now + HIDDEN_POLL));
        };
        let (drawn, wait) = if let Some(viewer) = &mut self.viewer {
            let overlay = display.lay_out(|ui| viewer.show(ui, std::mem::take(&mut seconds)));
            (display.draw(size, viewer.frame(), &overlay)?, overlay.repaint_after)
        } else if let Some((screen, game)) = &mut self.arena {
            (screen.settings.full_screen, screen.settings.antialiasing) =
                (display.is_full_screen(), display.is_antialiased());
            let overlay =
                display.lay_out(|ui| screen.show(&mut lock(game), ui, std::mem::take(&mut seconds)));
            let drawn = display.draw(size, screen.frame(), &overlay)?;
            screen.end_frame(&mut lock(game), now.elapsed());
            (drawn, overlay.repaint_after)
        } else {
            return Ok(None);
        };
        Ok(now.checked_add(if drawn { wait.max(SHORTEST_FRAME) } else { SHORTEST_FRAME * 4 }))
    }

    fn pass_on(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) {
        let Some(display) = &mut self.display else { return };
        if let Some(viewer) = &mut self.viewer {
            if display.pass_to_interface(event) {
                display.window.request_redraw();
            }
            match (event, pressed_key(event).filter(|_| !viewer.is_typing())) {
                (WindowEvent::DroppedFile(path), _) => viewer.open_path(path),
                (_, Some(KeyCode::Escape | KeyCode::KeyV)) if self.arena.is_some() => self.viewer = None,
                (_, Some(KeyCode::Escape)) => event_loop.exit(),
                (_, Some(KeyCode::F11)) => display.toggle_full_screen(),
                _ => {}
            }
        } else if let Some((screen, game)) = &mut self.arena {
            let is_for_interface = screen.handle(&mut lock(game), event);
            if is_for_interface {
                display.pass_to_interface(event);
            }
            if !matches!(event, WindowEvent::AxisMotion { .. }) {
                display.window.request_redraw();
            }
        }
    }

    /// Does what the arena has asked for.
    fn serve_requests(&mut self, event_loop: &ActiveEventLoop) {
        for request in
            self.arena.as_mut().map(|(screen, _)| std::mem::take(&mut screen.requests)).unwrap_or_default()
        {
            match (request, &mut self.display) {
                (Request::Show(viewer), _) => self.show_viewer(*viewer),
                (Request::ToggleFullScreen, Some(display)) => display.toggle_full_screen(),
                (Request::ToggleAntialiasing, Some(display)) => {
                    let toggled = display.toggle_antialiasing();
                    self.exit_on_error(event_loop, toggled);
                }
                (Request::Quit, _) => event_loop.exit(),
                (_, None) => {}
            }
            self.request_redraw();
        }
    }
}

fn pressed_key(event: &WindowEvent) -> Option<KeyCode> {
    match event {
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
            if event.state.is_pressed() && !event.repeat =>
        {
            match event.physical_key {
                PhysicalKey::Code(key) => Some(key),
                PhysicalKey::Unidentified(_) => None,
            }
        }
        _ => None,
    }
}

impl ApplicationHandler<Wake> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.display.is_none() {
            let opened = Display::open(event_loop, &self.options).map(|display| self.display = Some(display));
            self.exit_on_error(event_loop, opened);
            self.last_frame = Instant::now();
            self.request_redraw();
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.request_redraw();
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, wake: Wake) {
        if !matches!(wake, Wake::FilesChanged) {
            event_loop.exit();
        } else if let Some(viewer) = &mut self.viewer {
            viewer.files_changed();
            self.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if !event_loop.exiting() => {
                let next = self.redraw().map(|next| {
                    event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
                });
                self.exit_on_error(event_loop, next);
                if self.arena.as_ref().is_some_and(|(screen, game)| screen.is_over(&lock(game))) {
                    event_loop.exit();
                }
            }
            WindowEvent::Occluded(occluded) => {
                self.occluded = occluded;
                self.request_redraw();
            }
            _ => self.pass_on(event_loop, &event),
        }
        self.serve_requests(event_loop);
    }

    /// After Cmd+Q on macOS, this is the last code that runs.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Err(error) = exit::save() {
            self.failure.get_or_insert(error);
        }
        // The surface has to go while the connection to the display is still open.
        self.display = None;
    }
}
