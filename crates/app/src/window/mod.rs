//! The window's event loop, which shows the arena or the viewer.

mod aim;
mod clock;
mod connect;
mod display;
mod game_screen;
mod keys;
mod session;

use std::time::{Duration, Instant};

use display::Display;
use session::Session;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::WindowId;

use crate::platform::error::{Error, Result};
use crate::platform::exit::{self, lock};
use crate::platform::output::Output;
use crate::play::game::Game;
use crate::render::Antialias;
use crate::viewer::Viewer;

/// With no vertical sync, as on a virtual display, frames would otherwise come as fast as they can.
const MIN_FRAME_TIME: Duration = Duration::from_millis(4);
/// How long to wait when the surface had nothing to draw on.
const RETRY_AFTER: Duration = Duration::from_millis(16);
/// How often a hidden window looks whether it is back, for systems that do not say.
const HIDDEN_POLL: Duration = Duration::from_millis(200);

pub(crate) struct WindowOptions {
    /// In pixels; left out, it follows the monitor's scale and size.
    pub size: Option<[u32; 2]>,
    pub antialias: Antialias,
}

/// What the window shows first.
pub(crate) enum Opening {
    Arena {
        game: Box<Game>,
        /// The file of `--record`.
        recording: Option<Output>,
        /// The tick at which the window closes.
        last_tick: Option<u64>,
    },
    Viewer(Box<Viewer>),
}

/// What the arena asks of the window.
enum Request {
    ShowViewer(Box<Viewer>),
    ToggleFullScreen,
    ToggleAntialiasing,
    Quit,
}

/// News from another thread. Sending it fails only once the window has closed, when it no longer matters.
enum Wake {
    /// A file that the viewer watches has changed.
    FilesChanged,
    AutosaveFailed(Error),
    /// A signal asks the program to end.
    Interrupted,
}

/// Runs until the user closes the window.
pub(crate) fn run(opening: Opening, options: WindowOptions) -> Result<()> {
    let event_loop = connect::connect()?;
    let proxy = event_loop.create_proxy();
    exit::on_signal(move || proxy.send_event(Wake::Interrupted).is_ok());

    let mut app = App {
        session: None,
        viewer: None,
        display: None,
        options,
        proxy: event_loop.create_proxy(),
        last_frame: None,
        is_occluded: false,
        failure: None,
    };
    match opening {
        Opening::Arena { game, recording, last_tick } => {
            let proxy = app.proxy.clone();
            let on_failure = move |error| drop(proxy.send_event(Wake::AutosaveFailed(error)));
            app.session = Some(Session::new(*game, recording, last_tick, on_failure));
        }
        Opening::Viewer(viewer) => app.show_viewer(*viewer),
    }
    if let Err(error) = event_loop.run_app(&mut app) {
        app.fail(Error::new(format!("the window system failed: {error}")));
    }
    app.save();
    app.failure.take().map_or(Ok(()), Err)
}

struct App {
    /// First, so that even a panic saves before anything that draws is dropped.
    session: Option<Session>,
    /// While there is one, it is shown in place of the arena.
    viewer: Option<Viewer>,
    display: Option<Display>,
    options: WindowOptions,
    proxy: EventLoopProxy<Wake>,
    /// `None` until a frame has been shown. No time passes before that, so a start that fails has played nothing.
    last_frame: Option<Instant>,
    is_occluded: bool,
    /// The error that the program ends with.
    failure: Option<Error>,
}

impl App {
    fn show_viewer(&mut self, mut viewer: Viewer) {
        let proxy = self.proxy.clone();
        viewer.watch_files(move || drop(proxy.send_event(Wake::FilesChanged)));
        viewer.keep_recent_files();
        self.viewer = Some(viewer);
    }

    fn request_redraw(&self) {
        if let Some(display) = &self.display {
            display.window.request_redraw();
        }
    }

    /// The first failure is the program's result, and any later one is printed.
    fn fail(&mut self, error: Error) {
        match self.failure {
            None => self.failure = Some(error),
            Some(_) => crate::platform::terminal::error(&error),
        }
    }

    fn fail_and_exit(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        self.fail(error);
        event_loop.exit();
    }

    fn save(&mut self) {
        if let Err(error) = exit::save() {
            self.fail(error);
        }
    }

    /// Draws a frame, and returns how long to wait for the next.
    fn redraw(&mut self, now: Instant) -> Result<Duration> {
        let Some(display) = &mut self.display else { return Ok(Duration::MAX) };
        let mut seconds = self.last_frame.map_or(0.0, |last_frame| (now - last_frame).as_secs_f32());
        self.last_frame = self.last_frame.and(Some(now));
        let Some(size) = display.size().filter(|_| !self.is_occluded) else { return Ok(HIDDEN_POLL) };

        // The layout may run twice, and the time must pass only once.
        let mut take_seconds = || std::mem::take(&mut seconds);
        let (is_drawn, overlay) = if let Some(viewer) = &mut self.viewer {
            let overlay = display.lay_out(|ui| viewer.show(ui, take_seconds()));
            (display.draw(size, viewer.frame(), &overlay)?, overlay)
        } else if let Some(Session { screen, game, .. }) = &mut self.session {
            screen.settings.full_screen = display.is_full_screen();
            screen.settings.antialiasing = display.is_antialiased();
            let overlay = display.lay_out(|ui| screen.show(&mut lock(game), ui, take_seconds()));
            let is_drawn = display.draw(size, screen.frame(), &overlay)?;
            screen.end_frame(&mut lock(game), now.elapsed());
            (is_drawn, overlay)
        } else {
            return Ok(Duration::MAX);
        };
        if !is_drawn {
            return Ok(RETRY_AFTER);
        }
        self.last_frame = Some(now);
        Ok(overlay.repaint_after.max(MIN_FRAME_TIME))
    }

    fn on_redraw_requested(&mut self, event_loop: &ActiveEventLoop) {
        let now = Instant::now();
        match self.redraw(now) {
            Ok(wait) => {
                event_loop.set_control_flow(
                    now.checked_add(wait).map_or(ControlFlow::Wait, ControlFlow::WaitUntil),
                );
            }
            Err(error) => self.fail_and_exit(event_loop, error),
        }
        if self.session.as_ref().is_some_and(|session| session.screen.is_over(&lock(&session.game))) {
            event_loop.exit();
        }
    }

    fn pass_to_viewer(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) {
        let (Some(display), Some(viewer)) = (&mut self.display, &mut self.viewer) else { return };
        if display.pass_to_interface(event) {
            display.window.request_redraw();
        }
        if let WindowEvent::DroppedFile(path) = event {
            viewer.open_path(path);
        }
        match pressed_key(event).filter(|_| !viewer.is_typing()) {
            Some(KeyCode::Escape | KeyCode::KeyV) if self.session.is_some() => self.viewer = None,
            Some(KeyCode::Escape) => event_loop.exit(),
            Some(KeyCode::F11) => display.toggle_full_screen(),
            _ => {}
        }
    }

    fn pass_to_arena(&mut self, event: &WindowEvent) {
        let (Some(display), Some(session)) = (&mut self.display, &mut self.session) else { return };
        let is_for_interface = session.screen.handle(&mut lock(&session.game), event);
        if is_for_interface {
            display.pass_to_interface(event);
        }
        if !matches!(event, WindowEvent::AxisMotion { .. }) {
            display.window.request_redraw();
        }
    }

    /// Does what the arena has asked for.
    fn serve_requests(&mut self, event_loop: &ActiveEventLoop) {
        let Some(session) = &mut self.session else { return };
        for request in std::mem::take(&mut session.screen.requests) {
            match (request, &mut self.display) {
                (Request::ShowViewer(viewer), _) => self.show_viewer(*viewer),
                (Request::Quit, _) => event_loop.exit(),
                (Request::ToggleFullScreen, Some(display)) => display.toggle_full_screen(),
                (Request::ToggleAntialiasing, Some(display)) => {
                    if let Err(error) = display.toggle_antialiasing() {
                        self.fail_and_exit(event_loop, error);
                    }
                }
                (_, None) => {}
            }
            self.request_redraw();
        }
    }
}

fn pressed_key(event: &WindowEvent) -> Option<KeyCode> {
    let WindowEvent::KeyboardInput { event, is_synthetic: false, .. } = event else { return None };
    let PhysicalKey::Code(key) = event.physical_key else { return None };
    (event.state.is_pressed() && !event.repeat).then_some(key)
}

impl ApplicationHandler<Wake> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.display.is_none() {
            match Display::open(event_loop, &self.options) {
                Ok(display) => self.display = Some(display),
                Err(error) => self.fail_and_exit(event_loop, error),
            }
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
        match wake {
            Wake::FilesChanged if let Some(viewer) = &mut self.viewer => viewer.files_changed(),
            Wake::AutosaveFailed(error) if let Some(session) = &mut self.session => {
                session.screen.report(error)
            }
            Wake::Interrupted => event_loop.exit(),
            _ => {}
        }
        self.request_redraw();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            // A scene that is being left is neither ticked nor edited.
            _ if event_loop.exiting() => {}
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => self.on_redraw_requested(event_loop),
            WindowEvent::Occluded(is_occluded) => {
                self.is_occluded = is_occluded;
                self.request_redraw();
            }
            _ if self.viewer.is_some() => self.pass_to_viewer(event_loop, &event),
            _ => self.pass_to_arena(&event),
        }
        self.serve_requests(event_loop);
    }

    /// After Cmd+Q on macOS, this is the last code that runs.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.save();
        // The surface has to go while the connection to the display is still open.
        self.display = None;
    }
}
