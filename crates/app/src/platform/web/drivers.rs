//! What the browser offers to draw with: WebGPU, WebGL2, both or neither.
//!
//! A canvas keeps to the first kind of context that it is asked for. So each adapter has a canvas of its own, and the
//! chosen one lies under the window's, which only takes the input.

use std::sync::Arc;

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;
use wgpu::Backends;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::tasks;
use crate::platform::gpu::Gpu;

/// What to do if no adapter works.
pub const ADVICE: &str = "MD3 Arena needs WebGPU or WebGL2. Turn on graphics acceleration in this browser's settings, \
    or try a recent Chrome, Edge, Firefox or Safari.";
/// What to do if a device fails.
pub const FAULT_ADVICE: &str = "Loading the page again may help.";

#[wasm_bindgen(module = "/src/platform/web/page.js")]
extern "C" {
    #[wasm_bindgen(js_name = newCanvas)]
    fn new_canvas() -> HtmlCanvasElement;
    #[wasm_bindgen(js_name = showPicture)]
    fn show_picture(canvas: &HtmlCanvasElement, on_context_lost: &JsValue);
}

#[derive(Default)]
pub struct Drivers {
    adapters: Vec<wgpu::Adapter>,
    /// For each adapter, in the same order.
    canvases: Vec<(HtmlCanvasElement, wgpu::Surface<'static>)>,
}

impl Drivers {
    pub async fn find(_display: Option<OwnedDisplayHandle>) -> Self {
        let mut drivers = Self::default();
        for backends in [Backends::BROWSER_WEBGPU, Backends::GL] {
            let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..descriptor });
            let canvas = new_canvas();
            let Ok(surface) = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone())) else {
                continue;
            };
            let options = wgpu::RequestAdapterOptions {
                power_preference: wgpu::PowerPreference::HighPerformance,
                compatible_surface: Some(&surface),
                ..Default::default()
            };
            if let Ok(adapter) = instance.request_adapter(&options).await {
                drivers.adapters.push(adapter);
                drivers.canvases.push((canvas, surface));
            }
        }
        drivers
    }

    pub fn adapters(&self) -> &[wgpu::Adapter] {
        &self.adapters
    }

    /// The window's surface, for a device on one of the adapters.
    pub fn into_surface(mut self, window: Arc<Window>, gpu: &Gpu) -> Result<wgpu::Surface<'static>, String> {
        let backend = gpu.adapter.get_info().backend;
        let index = self.adapters.iter().position(|adapter| adapter.get_info().backend == backend);
        let (canvas, surface) = self.canvases.swap_remove(index.ok_or("it has no canvas")?);
        let gpu = gpu.clone();
        let on_context_lost = Closure::once_into_js(move || {
            gpu.note_fault("its WebGL context was lost");
            window.request_redraw();
        });
        show_picture(&canvas, &on_context_lost);
        Ok(surface)
    }
}

/// The back ends that adapters are sought on.
pub fn back_ends() -> String {
    "WebGPU or WebGL2".into()
}

/// Gives the device time to go on with what it has been given.
pub async fn wait_for(device: &wgpu::Device) -> Result<wgpu::PollStatus, wgpu::PollError> {
    tasks::pause().await;
    device.poll(wgpu::PollType::Poll)
}
