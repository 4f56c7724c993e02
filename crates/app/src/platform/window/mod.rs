//! The window: its events, its frames, and graphics that recover.
//!
//! A program implements [`Application`], and hands it to [`WindowSystem::run`].

mod event_loop;
mod graphics;
mod interface;
mod swapchain;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use event_loop::WindowSystem;
pub(super) use event_loop::{Message, Runner};

use super::clock::FrameTime;
use super::dialog::{Answer, FileDialog};
use super::error::{Error, Result};
use super::gpu::Gpu;
use super::input::{Keyboard, Press};
pub(crate) use super::system::window::CAN_CLOSE;

/// What a window shows. Each frame calls [`show`](Self::show), [`draw`](Self::draw) and
/// [`end_frame`](Self::end_frame). The next follows any event, or when egui is asked to repaint.
pub(crate) trait Application {
    /// All that the application keeps on the GPU. It is made again for each new device, and so holds nothing else.
    type Renderer;

    fn new_renderer(&self, gpu: &Gpu, format: wgpu::TextureFormat) -> Result<Self::Renderer>;

    /// Returns whether the interface should get the key too.
    fn on_key(&mut self, press: &Press, window: &mut Window) -> bool;

    fn on_event(&mut self, event: Event, window: &mut Window);

    /// Moves on by `time`, and lays out the interface. A layout may take a second call, in which no time passes.
    fn show(&mut self, ui: &mut egui::Ui, time: FrameTime, window: &mut Window);

    /// Draws what lies under the interface. An error counts as a failure of the device.
    fn draw(&mut self, renderer: &mut Self::Renderer, target: &wgpu::TextureView) -> Result<()>;

    fn end_frame(&mut self, took: Duration, window: &mut Window);
}

/// What happens to a window, apart from its keys and its pointer.
pub(crate) enum Event {
    Dropped(PathBuf),
    /// The dialog that [`Window::ask`] opened has closed.
    Answered(Answer),
    /// A [`Waker`] was called.
    Woken,
}

/// Sends [`Event::Woken`] from any thread. Once the window has closed, it does nothing.
pub(crate) type Waker = Arc<dyn Fn() + Send + Sync>;

/// What an application asks of its window. It is done when the application's call returns.
#[derive(Debug)]
pub(crate) enum Request {
    Close,
    Fail(Error),
    ToggleFullScreen,
    NewRenderer,
    ChangeScreen,
    Dialog(FileDialog),
    /// Has a browser show the link that leads to what is in view, such as `lesson=rays`.
    ShowLink(String),
}

/// The window, as its application sees it. It is plain data, so tests need no display.
#[derive(Default)]
pub(crate) struct Window {
    pub keyboard: Keyboard,
    pub is_full_screen: bool,
    pub requests: Vec<Request>,
    /// Whether a dialog has been asked for, and not yet answered.
    pub has_dialog: bool,
}

impl Window {
    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    /// Call when the keys and the pointer go to something else. Nothing stays held, and the change takes no time.
    pub fn change_screen(&mut self) {
        self.keyboard.release_all();
        self.request(Request::ChangeScreen);
    }

    /// Opens a dialog, unless one is open already.
    pub fn ask(&mut self, dialog: FileDialog) {
        if !std::mem::replace(&mut self.has_dialog, true) {
            self.request(Request::Dialog(dialog));
        }
    }
}
