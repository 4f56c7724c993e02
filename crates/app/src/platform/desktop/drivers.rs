//! The graphics drivers that are installed.

use std::sync::Arc;

use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use crate::platform::gpu::Gpu;

/// What to do if no adapter works.
pub const ADVICE: &str = "Install or update your GPU's Vulkan or OpenGL driver, or a software one \
    (Debian and Ubuntu: apt install mesa-vulkan-drivers). `simulate`, `info`, `list`, `check` and `export` need none.\n\
    To choose a back end, set WGPU_BACKEND to vulkan, dx12, metal or gl.";
/// What to do if a device fails.
pub const FAULT_ADVICE: &str = "Another back end may work: set WGPU_BACKEND to vulkan, dx12, metal or gl.";

pub struct Drivers {
    instance: wgpu::Instance,
    adapters: Vec<wgpu::Adapter>,
}

impl Drivers {
    /// With no display, they can only draw offscreen.
    pub async fn find(display: Option<OwnedDisplayHandle>) -> Self {
        let descriptor = match display {
            Some(display) => wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display)),
            None => wgpu::InstanceDescriptor::new_without_display_handle_from_env(),
        };
        // The drivers' slow debugging layers stay off in dev builds too, unless `WGPU_VALIDATION` asks.
        let flags = wgpu::InstanceFlags::empty().with_env();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { flags, ..descriptor });
        Self { adapters: instance.enumerate_adapters(wgpu::Backends::all()).await, instance }
    }

    pub fn adapters(&self) -> &[wgpu::Adapter] {
        &self.adapters
    }

    /// The window's surface, for a device on one of the adapters.
    pub fn into_surface(self, window: Arc<Window>, _gpu: &Gpu) -> Result<wgpu::Surface<'static>, String> {
        self.instance.create_surface(window).map_err(|error| error.to_string())
    }
}

/// The back ends that adapters are sought on.
pub fn back_ends() -> String {
    if let Ok(named) = std::env::var("WGPU_BACKEND") {
        return format!("WGPU_BACKEND={named}");
    }
    let backends = wgpu::Instance::enabled_backend_features();
    backends.iter_names().map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>().join(" or ")
}

/// Gives the device time to finish what it has been given.
pub async fn wait_for(device: &wgpu::Device) -> Result<wgpu::PollStatus, wgpu::PollError> {
    device.poll(wgpu::PollType::wait_indefinitely())
}
