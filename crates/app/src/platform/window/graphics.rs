//! Draws to the window, on whichever adapter can, and starts again when that fails.
//!
//! Every failure has one remedy. All that is on the GPU is dropped, down to the instance, and made again on the
//! adapter that [`Attempts`] chooses. The application keeps nothing there but its renderer, so it goes on.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};

use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::Application;
use super::interface::Interface;
use super::swapchain::Swapchain;
use crate::platform::clock::Instant;
use crate::platform::error::{Error, Result};
use crate::platform::gpu::{Attempts, Gpu};
use crate::platform::panics;
use crate::platform::system::drivers::Drivers;

/// All that belongs to one device. Fields drop in order.
struct Device<Renderer> {
    /// `None` until the next frame makes it.
    renderer: Option<Renderer>,
    painter: egui_wgpu::Renderer,
    swapchain: Swapchain,
    gpu: Gpu,
}

/// The inner error is the chosen adapter's; the outer, that none is left.
type Started = Result<Result<(Gpu, Swapchain)>>;

/// A start that is under way, which has the attempts meanwhile. Only in a browser does one outlast a frame.
type Starting = Pin<Box<dyn Future<Output = (Attempts, Started)>>>;

pub(super) struct Graphics<A: Application> {
    device: Option<Device<A::Renderer>>,
    starting: Option<Starting>,
    attempts: Attempts,
    /// No device is started before this.
    next_start: Instant,
    window: Arc<Window>,
    display: OwnedDisplayHandle,
}

async fn start(window: Arc<Window>, display: OwnedDisplayHandle, attempts: &mut Attempts) -> Started {
    let drivers = Drivers::find(Some(display)).await;
    Ok(Gpu::open_next(&drivers, attempts).await?.and_then(|gpu| {
        let swapchain = gpu.guard(|| {
            let surface = drivers.into_surface(window, &gpu).map_err(|cause| gpu.failed(cause))?;
            Swapchain::new(surface, &gpu)
        })?;
        Ok((gpu, swapchain))
    }))
}

impl<A: Application> Graphics<A> {
    pub fn new(window: Arc<Window>, display: OwnedDisplayHandle) -> Self {
        let attempts = Gpu::attempts();
        Self { device: None, starting: None, attempts, next_start: Instant::now(), window, display }
    }

    /// The device, which is started if there is none; `None` if a later frame should try again.
    ///
    /// # Errors
    /// If no adapter is left to try.
    pub fn gpu(&mut self, interface: &mut Interface) -> Result<Option<&Gpu>> {
        if self.device.is_none()
            && Instant::now() >= self.next_start
            && let Poll::Ready(started) = self.go_on_starting()
        {
            let device = started?.and_then(|(gpu, swapchain)| {
                let painter = gpu.guard(|| Ok(interface.new_painter(&gpu, swapchain.format())))?;
                Ok(Device { renderer: None, painter, swapchain, gpu })
            });
            match device {
                Ok(device) => self.device = Some(device),
                Err(error) => self.fail(&error),
            }
        }
        Ok(self.device.as_ref().map(|device| &device.gpu))
    }

    fn go_on_starting(&mut self) -> Poll<Started> {
        let starting = self.starting.get_or_insert_with(|| {
            let mut attempts = std::mem::replace(&mut self.attempts, Gpu::attempts());
            let window = Arc::clone(&self.window);
            let display = self.display.clone();
            Box::pin(async move {
                let started = start(window, display, &mut attempts).await;
                (attempts, started)
            })
        });
        // Frames go on being asked for until there is a device, so nothing needs waking.
        let (attempts, started) = ready!(starting.as_mut().poll(&mut Context::from_waker(Waker::noop())));
        self.starting = None;
        self.attempts = attempts;
        Poll::Ready(started)
    }

    /// Has the next frame ask the application for another renderer.
    pub fn drop_renderer(&mut self) {
        if let Some(device) = &mut self.device {
            device.renderer = None;
        }
    }

    /// Draws a frame of that size. Returns whether it was presented, on a surface that is known to work.
    pub fn draw(&mut self, size: [u32; 2], application: &mut A, interface: &mut Interface) -> bool {
        let Some(Device { renderer, painter, swapchain, gpu }) = &mut self.device else { return false };
        let outcome = gpu.guard(|| {
            let format = swapchain.format();
            let renderer = match renderer {
                Some(renderer) => renderer,
                None => renderer.insert(application.new_renderer(gpu, format)?),
            };
            let Some(target) = swapchain.acquire(gpu, size, self.window.has_focus())? else {
                return Ok(false);
            };
            let view = wgpu::TextureViewDescriptor { format: Some(format), ..Default::default() };
            let view = target.texture.create_view(&view);
            application.draw(renderer, &view)?;
            interface.paint(painter, gpu, &view);
            // On Wayland, a frame that is announced and then not presented would hold back all the others.
            gpu.health()?;
            self.window.pre_present_notify();
            gpu.queue.present(target);
            Ok(swapchain.is_proven())
        });
        match &outcome {
            Ok(true) => gpu.note_success(&mut self.attempts),
            Ok(false) => {}
            Err(error) => self.fail(error),
        }
        outcome == Ok(true)
    }

    fn fail(&mut self, error: &Error) {
        // wgpu may panic as it takes a lost device apart. What is then left of it is leaked.
        let device = self.device.take();
        let _ = panics::catch(|| drop(device));
        let now = Instant::now();
        self.next_start = now + self.attempts.fail(error, now);
    }
}
