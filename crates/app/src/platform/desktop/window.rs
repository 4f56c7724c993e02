//! A window on a desktop.

use std::time::Duration;

use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window, WindowAttributes};

use super::size::OpeningSize;
use crate::platform::error::{Error, Result};
use crate::platform::panics;
use crate::platform::window::{Application, Message, Runner};

/// Whether it is for the program to close its window.
pub const CAN_CLOSE: bool = true;
/// With no vertical sync, as on a virtual display, frames would otherwise come as fast as they can.
const MIN_FRAME_TIME: Duration = Duration::from_millis(2);

const ADVICE: &str = "A window needs a display (DISPLAY or WAYLAND_DISPLAY) and its libraries \
    (Debian and Ubuntu: apt install libxkbcommon-x11-0 libxcursor1 libxi6).\n\
    With no display, run `md3-arena simulate --ticks 120 --screenshot arena.png` or `md3-arena render` instead.";

/// Reaches the window system, or explains why not.
pub(in crate::platform) fn connect() -> Result<EventLoop<Message>> {
    // winit panics when a library that it loads is missing.
    let cause = match panics::catch(|| EventLoop::with_user_event().build()) {
        Ok(Ok(event_loop)) => return Ok(event_loop),
        Ok(Err(error)) => {
            // winit starts the message with a place in its own source.
            let message = error.to_string();
            message.split_once(": ").map_or(message.as_str(), |(_, cause)| cause).to_owned()
        }
        Err(message) => message,
    };
    Err(Error::new(format!("cannot open a window: {cause}")).with_advice(ADVICE))
}

/// Runs until the window has closed.
pub(in crate::platform) fn run(
    event_loop: EventLoop<Message>,
    mut runner: Runner<impl Application>,
) -> Result<()> {
    if let Err(error) = event_loop.run_app(&mut runner) {
        runner.fail(Error::new(format!("the window system failed: {error}")));
    }
    runner.finish()
}

/// The command prints any failure.
pub fn closed(_failure: Option<&Error>) {}

/// Sizes the window to its monitor.
pub struct Placement(OpeningSize);

impl Placement {
    pub fn new(size: Option<[u32; 2]>) -> Self {
        Self(OpeningSize::new(size))
    }

    pub fn attributes(&mut self, event_loop: &ActiveEventLoop) -> WindowAttributes {
        let monitor = first_monitor(event_loop);
        let scale = monitor.as_ref().map_or(1.0, MonitorHandle::scale_factor);
        let mut attributes = Window::default_attributes();
        attributes.inner_size = self.0.choose(monitor.map(|monitor| monitor.size()), scale).map(Into::into);
        attributes
    }

    pub fn follow(&mut self, event_loop: &ActiveEventLoop, window: &Window, event: &mut WindowEvent) {
        match event {
            WindowEvent::Resized(size) => self.0.note_resize(size.to_logical(window.scale_factor())),
            WindowEvent::ScaleFactorChanged { scale_factor, inner_size_writer } => {
                let monitor = window.current_monitor().or_else(|| first_monitor(event_loop));
                if let Some(size) = self.0.choose(monitor.map(|monitor| monitor.size()), *scale_factor) {
                    // It fails only after this event has been handled.
                    let _ = inner_size_writer.request_inner_size(size.to_physical(*scale_factor));
                }
            }
            _ => {}
        }
    }
}

/// Wayland names no primary monitor.
fn first_monitor(event_loop: &ActiveEventLoop) -> Option<MonitorHandle> {
    event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next())
}

/// In pixels.
pub fn size(window: &Window) -> [u32; 2] {
    window.inner_size().into()
}

/// Waits between a frame that took so long and the next.
pub fn pace(took: Duration) {
    std::thread::sleep(MIN_FRAME_TIME.saturating_sub(took));
}

pub fn is_full_screen(window: &Window) -> bool {
    window.fullscreen().is_some()
}

pub fn toggle_full_screen(window: &Window) {
    window.set_fullscreen((!is_full_screen(window)).then_some(Fullscreen::Borderless(None)));
}

/// A desktop has no address bar.
pub fn show_link(_link: &str) {}

/// egui-winit reads the clipboard by itself.
pub fn pasted_text() -> Option<String> {
    None
}

/// egui-winit writes the clipboard by itself.
pub fn copy_text(_output: &egui::PlatformOutput) {}
