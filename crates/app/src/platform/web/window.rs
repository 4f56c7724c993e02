//! A window that fills the page.

use std::time::Duration;

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowAttributes};

use super::{page, uploads};
use crate::platform::error::{Error, Result};
use crate::platform::window::{Application, Event, Message, Runner};

/// Whether it is for the program to close its window.
pub const CAN_CLOSE: bool = false;

#[wasm_bindgen(module = "/src/platform/web/page.js")]
extern "C" {
    #[wasm_bindgen(js_name = inputCanvas)]
    fn input_canvas() -> HtmlCanvasElement;
    #[wasm_bindgen(js_name = isFullScreen)]
    fn is_page_full_screen() -> bool;
    #[wasm_bindgen(js_name = toggleFullScreen)]
    fn toggle_page_full_screen();
    #[wasm_bindgen(js_name = showLink)]
    pub fn show_link(link: &str);
    #[wasm_bindgen(js_name = whenPasted)]
    fn when_pasted(callback: &JsValue);
    /// The text that has been pasted since the last call.
    #[wasm_bindgen(js_name = takePastedText)]
    pub fn pasted_text() -> Option<String>;
    fn copy(text: &str);
}

pub(in crate::platform) fn connect() -> Result<EventLoop<Message>> {
    EventLoop::with_user_event().build().map_err(|error| Error::new(format!("cannot open a window: {error}")))
}

/// Hands the runner to the browser, and returns.
pub(in crate::platform) fn run(
    event_loop: EventLoop<Message>,
    runner: Runner<impl Application + 'static>,
) -> Result<()> {
    // Sending fails only once the window has closed, when it no longer matters.
    let proxy = event_loop.create_proxy();
    let send = move |event| drop(proxy.send_event(Message::Event(event)));
    let wake = send.clone();
    when_pasted(&Closure::<dyn Fn()>::new(move || wake(Event::Woken)).into_js_value());
    uploads::when_dropped(move |taken| {
        send(taken.map_or_else(|error| Event::Answered(Err(error)), Event::Dropped));
    });
    event_loop.spawn_app(runner);
    Ok(())
}

/// Puts words in place of the picture, which would otherwise stay there, dead.
pub fn closed(failure: Option<&Error>) {
    match failure {
        Some(error) => page::fail(error),
        None => page::tell("Opening was cancelled."),
    }
}

/// The page's style sizes the window.
pub struct Placement;

impl Placement {
    pub fn new(_size: Option<[u32; 2]>) -> Self {
        Self
    }

    pub fn attributes(&mut self, _event_loop: &ActiveEventLoop) -> WindowAttributes {
        Window::default_attributes().with_canvas(Some(input_canvas()))
    }

    pub fn follow(&mut self, _event_loop: &ActiveEventLoop, _window: &Window, _event: &mut WindowEvent) {}
}

/// In pixels. The browser's own count is exact, but is of no use where it only imitates a screen's density, as its
/// developer tools do. That shows as a difference from what the page's layout comes to.
pub fn size(window: &Window) -> [u32; 2] {
    let canvas = input_canvas();
    let laid_out = [canvas.client_width(), canvas.client_height()];
    let expected = laid_out.map(|points| (f64::from(points) * window.scale_factor()).round() as u32);
    let counted: [u32; 2] = window.inner_size().into();
    let rounding = window.scale_factor().ceil() as u32;
    if counted[0].abs_diff(expected[0]) <= rounding { counted } else { expected }
}

/// The browser paces the frames.
pub fn pace(_took: Duration) {}

pub fn is_full_screen(_window: &Window) -> bool {
    is_page_full_screen()
}

/// The whole page goes, since the picture is not on the window's own canvas.
pub fn toggle_full_screen(_window: &Window) {
    toggle_page_full_screen();
}

pub fn copy_text(output: &egui::PlatformOutput) {
    for command in &output.commands {
        if let egui::OutputCommand::CopyText(text) = command {
            copy(text);
        }
    }
}
