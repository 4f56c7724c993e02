//! Runs an [`Application`] on winit's event loop.

use std::sync::Arc;
use std::time::Duration;

use winit::application::ApplicationHandler;
use winit::event::{KeyEvent, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use super::graphics::Graphics;
use super::interface::Interface;
use super::{Application, Event, Request, Waker, Window};
use crate::platform::clock::{FrameClock, Instant};
use crate::platform::error::{Error, Result};
use crate::platform::system::window::Placement;
use crate::platform::{exit, system, terminal};

const TITLE: &str = "MD3 Arena";
/// How long to wait after a frame that may not have been seen. No time passes until one has, so a start that fails has
/// played nothing.
const RETRY_AFTER: Duration = Duration::from_millis(16);
/// How often a hidden window looks whether it is back, for systems that do not say.
const HIDDEN_POLL: Duration = Duration::from_millis(200);

/// News from another thread. Sending it fails only once the window has closed, when it no longer matters.
pub(in crate::platform) enum Message {
    Event(Event),
    /// A signal asks the program to end.
    Interrupted,
}

/// A connection to the window system.
pub(crate) struct WindowSystem(EventLoop<Message>);

impl WindowSystem {
    /// # Errors
    /// If there is no display, or a library is missing. The error says what to install.
    pub fn connect() -> Result<Self> {
        let event_loop = system::window::connect()?;
        let proxy = event_loop.create_proxy();
        exit::on_signal(move || proxy.send_event(Message::Interrupted).is_ok());
        Ok(Self(event_loop))
    }

    pub fn waker(&self) -> Waker {
        let proxy = self.0.create_proxy();
        Arc::new(move || drop(proxy.send_event(Message::Event(Event::Woken))))
    }

    /// Opens a window, and runs until it closes. `size` is in pixels; left out, it follows the monitor. In a browser
    /// the window fills the page, and this returns at once.
    ///
    /// # Errors
    /// If no window opens, no adapter can draw to it, the application fails, or its work cannot be saved.
    pub fn run(
        self,
        application: impl Application + 'static,
        context: egui::Context,
        size: Option<[u32; 2]>,
    ) -> Result<()> {
        let runner = Runner {
            application,
            window: Window::default(),
            open: None,
            context,
            placement: Placement::new(size),
            clock: FrameClock::default(),
            is_occluded: false,
            proxy: self.0.create_proxy(),
            failure: None,
        };
        system::window::run(self.0, runner)
    }
}

/// What exists only while the window does. Fields drop in order, and the window must outlive what draws to it.
struct OpenWindow<A: Application> {
    graphics: Graphics<A>,
    interface: Interface,
    native: Arc<winit::window::Window>,
}

pub(in crate::platform) struct Runner<A: Application> {
    /// First, so that even a panic saves before anything that draws is dropped.
    application: A,
    window: Window,
    open: Option<OpenWindow<A>>,
    context: egui::Context,
    placement: Placement,
    clock: FrameClock,
    is_occluded: bool,
    proxy: EventLoopProxy<Message>,
    /// The error that the program ends with.
    failure: Option<Error>,
}

impl<A: Application> Runner<A> {
    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<OpenWindow<A>> {
        let attributes = self.placement.attributes(event_loop).with_title(TITLE);
        let native = event_loop.create_window(attributes);
        let native = Arc::new(native.map_err(|error| Error::new(format!("cannot open a window: {error}")))?);
        self.window.keyboard.layout.refresh();
        Ok(OpenWindow {
            graphics: Graphics::new(Arc::clone(&native), event_loop.owned_display_handle()),
            interface: Interface::new(self.context.clone(), &native),
            native,
        })
    }

    fn request_redraw(&self) {
        if let Some(open) = &self.open {
            open.native.request_redraw();
        }
    }

    /// The first failure is the program's result, and any later one is printed.
    pub fn fail(&mut self, error: Error) {
        match self.failure {
            None => self.failure = Some(error),
            Some(_) => terminal::error(&error),
        }
    }

    fn save(&mut self) {
        if let Err(error) = exit::save() {
            self.fail(error);
        }
    }

    /// Saves, and gives the program's result.
    pub fn finish(mut self) -> Result<()> {
        self.save();
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Shows a frame if it can, and returns how long to wait for the next.
    fn frame(&mut self) -> Result<Duration> {
        let Some(OpenWindow { graphics, interface, native }) = &mut self.open else {
            return Ok(Duration::MAX);
        };
        // Asking costs a round trip to the window system, and a focused window is never minimised.
        let is_minimised = !native.has_focus() && native.is_minimized() == Some(true);
        let size = system::window::size(native);
        if self.is_occluded || is_minimised || size.contains(&0) {
            return Ok(HIDDEN_POLL);
        }
        let Some(gpu) = graphics.gpu(interface)? else { return Ok(RETRY_AFTER) };
        let max_side = gpu.max_side();

        let began = Instant::now();
        let mut time = self.clock.begin_frame(began);
        self.window.is_full_screen = system::window::is_full_screen(native);
        let wait = interface.lay_out(native, size, max_side, |ui| {
            self.application.show(ui, std::mem::take(&mut time), &mut self.window);
        });
        let is_presented =
            graphics.draw(size.map(|side| side.min(max_side)), &mut self.application, interface);
        self.application.end_frame(began.elapsed(), &mut self.window);
        Ok(if is_presented { wait } else { RETRY_AFTER })
    }

    fn on_redraw_requested(&mut self, event_loop: &ActiveEventLoop) {
        let began = Instant::now();
        match self.frame() {
            // No timer is used here: Windows holds those back while the title bar is held, but it goes on painting.
            Ok(Duration::ZERO) => {
                system::window::pace(began.elapsed());
                self.clock.end_frame(Instant::now());
                event_loop.set_control_flow(ControlFlow::Wait);
                self.request_redraw();
            }
            Ok(wait) => {
                self.clock.rest();
                let deadline = Instant::now().checked_add(wait);
                event_loop.set_control_flow(deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
            }
            Err(error) => self.window.request(Request::Fail(error)),
        }
    }

    /// Returns whether the interface should get the key too. It gets every release.
    fn on_key(&mut self, event: &KeyEvent) -> bool {
        match self.window.keyboard.hear(event) {
            Some(press) => self.application.on_key(&press, &mut self.window),
            None => true,
        }
    }

    fn release_all(&mut self) {
        self.window.keyboard.release_all();
        if let Some(open) = &mut self.open {
            open.interface.release_pointer();
        }
    }

    /// Takes in any event but the call for a frame.
    fn on_window_event(&mut self, event_loop: &ActiveEventLoop, mut event: WindowEvent) {
        let Some(native) = self.open.as_ref().map(|open| Arc::clone(&open.native)) else { return };
        let mut is_for_interface = true;
        match &mut event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            // On gaining the focus, keys that are down for another window's sake arrive as presses.
            WindowEvent::KeyboardInput { event, is_synthetic: true, .. } if event.state.is_pressed() => {
                return;
            }
            WindowEvent::KeyboardInput { event, .. } => is_for_interface = self.on_key(event),
            WindowEvent::ModifiersChanged(modifiers) => self.window.keyboard.set_modifiers(modifiers.state()),
            WindowEvent::Focused(true) => self.window.keyboard.layout.refresh(),
            WindowEvent::Focused(false) => {
                self.window.keyboard.set_modifiers(Default::default());
                self.release_all();
            }
            WindowEvent::Occluded(is_occluded) => {
                self.is_occluded = *is_occluded;
                if self.is_occluded {
                    self.release_all();
                }
            }
            WindowEvent::DroppedFile(path) => {
                self.application.on_event(Event::Dropped(path.clone()), &mut self.window);
            }
            other => self.placement.follow(event_loop, &native, other),
        }
        let Some(open) = &mut self.open else { return };
        if !is_for_interface || open.interface.hear(&native, &event) {
            native.request_redraw();
        }
    }

    /// Does what the application has asked for.
    fn serve_requests(&mut self, event_loop: &ActiveEventLoop) {
        for request in std::mem::take(&mut self.window.requests) {
            match (request, &mut self.open) {
                (Request::Close, _) => event_loop.exit(),
                (Request::Fail(error), _) => {
                    self.fail(error);
                    event_loop.exit();
                }
                (_, None) => {}
                (Request::ToggleFullScreen, Some(open)) => system::window::toggle_full_screen(&open.native),
                (Request::ShowLink(link), Some(_)) => system::window::show_link(&link),
                (Request::NewRenderer, Some(open)) => open.graphics.drop_renderer(),
                (Request::ChangeScreen, Some(open)) => {
                    open.interface.release_pointer();
                    self.clock.rest();
                }
                (Request::Dialog(dialog), Some(open)) => {
                    let proxy = self.proxy.clone();
                    system::dialog::show(dialog, Arc::clone(&open.native), move |answer| {
                        let _ = proxy.send_event(Message::Event(Event::Answered(answer)));
                    });
                }
            }
            self.request_redraw();
        }
    }
}

impl<A: Application> ApplicationHandler<Message> for Runner<A> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            match self.open_window(event_loop) {
                Ok(open) => self.open = Some(open),
                Err(error) => self.window.request(Request::Fail(error)),
            }
            self.request_redraw();
            self.serve_requests(event_loop);
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.request_redraw();
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: Message) {
        match message {
            _ if event_loop.exiting() => {}
            Message::Interrupted => event_loop.exit(),
            Message::Event(event) => {
                self.window.has_dialog &= !matches!(event, Event::Answered(_));
                self.application.on_event(event, &mut self.window);
            }
        }
        self.request_redraw();
        self.serve_requests(event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            // A scene that is being left is neither ticked nor edited.
            _ if event_loop.exiting() => {}
            WindowEvent::RedrawRequested => self.on_redraw_requested(event_loop),
            _ => self.on_window_event(event_loop, event),
        }
        self.serve_requests(event_loop);
    }

    /// After Cmd+Q on macOS, this is the last code that runs.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.save();
        // The surface and the clipboard have to go while the connection to the display is still open.
        self.open = None;
        system::window::closed(self.failure.as_ref());
    }
}
