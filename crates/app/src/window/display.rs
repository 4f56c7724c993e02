//! A window with its surface: draws a frame and the interface over it.

use std::sync::Arc;
use std::time::Duration;

use wgpu::CurrentSurfaceTexture;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::WindowOptions;
use crate::platform::error::{Error, Result};
use crate::platform::gpu::Gpu;
use crate::render::{Antialias, Frame, Renderer};

const TITLE: &str = "MD3 Arena";
const DEFAULT_SIZE: LogicalSize<f64> = LogicalSize::new(1280.0, 720.0);
const MAX_SHARE_OF_MONITOR: f64 = 0.85;

/// Fields drop in order, and the window must outlive every GPU object that draws to it.
pub(super) struct Display {
    renderer: Renderer,
    painter: egui_wgpu::Renderer,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    gpu: Gpu,
    instance: wgpu::Instance,
    input: egui_winit::State,
    pub window: Arc<Window>,
}

/// The interface of one frame, laid out and ready to draw.
pub(super) struct Overlay {
    shapes: Vec<egui::ClippedPrimitive>,
    pixels_per_point: f32,
    unused_textures: Vec<egui::TextureId>,
    /// How soon the interface needs drawing again, as for a tooltip.
    pub repaint_after: Duration,
}

/// What to do about the surface's answer.
#[derive(Debug, PartialEq, Eq)]
enum Remedy {
    None,
    Reconfigure,
    Recreate,
}

fn remedy(answer: &CurrentSurfaceTexture) -> Remedy {
    use CurrentSurfaceTexture::{Lost, Occluded, Outdated, Suboptimal, Success, Timeout, Validation};
    match answer {
        Success(_) | Timeout | Occluded => Remedy::None,
        Suboptimal(_) | Outdated | Validation => Remedy::Reconfigure,
        Lost => Remedy::Recreate,
    }
}

/// The surface's size for a window's, or `None` if there is nothing to draw on.
fn drawable_size(window: PhysicalSize<u32>, max_side: u32) -> Option<[u32; 2]> {
    (window.width > 0 && window.height > 0).then(|| [window.width.min(max_side), window.height.min(max_side)])
}

/// The default size, or less where that would not fit on a monitor of that size, with a title bar and a task bar.
fn fitting_size(monitor: Option<LogicalSize<f64>>) -> LogicalSize<f64> {
    let monitor = monitor.filter(|monitor| monitor.width > 0.0 && monitor.height > 0.0);
    let room = |monitor: LogicalSize<f64>| {
        (monitor.width / DEFAULT_SIZE.width).min(monitor.height / DEFAULT_SIZE.height)
    };
    let scale = monitor.map_or(1.0, |monitor| (room(monitor) * MAX_SHARE_OF_MONITOR).min(1.0));
    LogicalSize::new(DEFAULT_SIZE.width * scale, DEFAULT_SIZE.height * scale)
}

fn configuration(surface: &wgpu::Surface<'_>, gpu: &Gpu) -> Result<wgpu::SurfaceConfiguration> {
    let config = surface.get_default_config(&gpu.adapter, 1, 1);
    let mut config = config.ok_or_else(|| gpu.failed("it cannot draw to this window"))?;
    // Quake 3 blends in gamma space, and so do we: the target must not convert.
    let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
    let offered = surface.get_capabilities(&gpu.adapter).formats;
    config.format = offered.into_iter().find(|format| plain.contains(format)).unwrap_or(config.format);
    if config.format.is_srgb() {
        config.view_formats.push(config.format.remove_srgb_suffix());
    }
    // The one mode that every driver has and that never tears.
    config.present_mode = wgpu::PresentMode::Fifo;
    Ok(config)
}

impl Display {
    pub fn open(event_loop: &ActiveEventLoop, options: &WindowOptions) -> Result<Self> {
        // Wayland names no primary monitor.
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let fitting = fitting_size(monitor.map(|monitor| monitor.size().to_logical(monitor.scale_factor())));
        let size = options.size.map_or(Size::from(fitting), |size| PhysicalSize::<u32>::from(size).into());
        let attributes = Window::default_attributes().with_title(TITLE).with_inner_size(size);
        let window = event_loop.create_window(attributes);
        let window = Arc::new(window.map_err(|error| Error::new(format!("cannot open a window: {error}")))?);

        let handle = Box::new(event_loop.owned_display_handle());
        let instance = Gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle_from_env(handle));
        let surface = instance.create_surface(Arc::clone(&window)).map_err(Gpu::no_driver)?;
        let (gpu, (config, renderer)) = Gpu::open(&instance, Some(&surface), |gpu| {
            let config = configuration(&surface, gpu)?;
            let renderer = Renderer::new(gpu, config.format.remove_srgb_suffix(), options.antialias)?;
            Ok((config, renderer))
        })?;
        let view_format = config.format.remove_srgb_suffix();

        let context = egui::Context::default();
        crate::play::ui::apply_theme(&context);
        let scale = window.scale_factor() as f32;
        let max_side = gpu.max_side() as usize;
        let input = egui_winit::State::new(
            context,
            egui::ViewportId::ROOT,
            &window,
            Some(scale),
            None,
            Some(max_side),
        );
        let painter_options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        Ok(Self {
            renderer,
            painter: egui_wgpu::Renderer::new(&gpu.device, view_format, painter_options),
            surface,
            config,
            configured: false,
            gpu,
            instance,
            input,
            window,
        })
    }

    pub fn is_full_screen(&self) -> bool {
        self.window.fullscreen().is_some()
    }

    pub fn toggle_full_screen(&self) {
        self.window.set_fullscreen((!self.is_full_screen()).then_some(Fullscreen::Borderless(None)));
    }

    pub fn is_antialiased(&self) -> bool {
        self.renderer.is_antialiased()
    }

    pub fn toggle_antialiasing(&mut self) -> Result<()> {
        let wanted = if self.is_antialiased() { Antialias::Off } else { Antialias::On };
        self.renderer = Renderer::new(&self.gpu, self.config.format.remove_srgb_suffix(), wanted)?;
        Ok(())
    }

    /// The size to draw at, in pixels; `None` while minimised.
    pub fn size(&self) -> Option<[u32; 2]> {
        // Asking costs a round trip to the window system, and a focused window is never minimised.
        let minimised = !self.window.has_focus() && self.window.is_minimized() == Some(true);
        drawable_size(self.window.inner_size(), self.gpu.max_side()).filter(|_| !minimised)
    }

    /// Passes an event to the interface. Returns whether that needs drawing again.
    pub fn pass_to_interface(&mut self, event: &WindowEvent) -> bool {
        self.input.on_window_event(&self.window, event).repaint
    }

    /// Runs `build` once or twice, as the layout needs.
    pub fn lay_out(&mut self, build: impl FnMut(&mut egui::Ui)) -> Overlay {
        let context = self.input.egui_ctx().clone();
        let mut output = context.run_ui(self.input.take_egui_input(&self.window), build);
        self.input.handle_platform_output(&self.window, output.platform_output);
        for (id, changes) in output.textures_delta.set.drain() {
            for change in changes.iter() {
                self.painter.update_texture(&self.gpu.device, &self.gpu.queue, id, change);
            }
        }
        let viewport = output.viewport_output.get(&egui::ViewportId::ROOT);
        Overlay {
            shapes: context.tessellate(output.shapes, output.pixels_per_point),
            pixels_per_point: output.pixels_per_point,
            unused_textures: output.textures_delta.free.drain().collect(),
            repaint_after: viewport.map_or(Duration::MAX, |viewport| viewport.repaint_delay),
        }
    }

    /// Returns false if the surface had no texture to give; the next frame tries again.
    pub fn draw(&mut self, size: [u32; 2], frame: &Frame, overlay: &Overlay) -> Result<bool> {
        let target = self.acquire(size)?;
        let drawn = target.is_some();
        if let Some(target) = target {
            let format = Some(self.config.format.remove_srgb_suffix());
            let view =
                target.texture.create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
            self.renderer.draw(frame, &view)?;
            self.draw_overlay(size, overlay, &view);
            self.window.pre_present_notify();
            self.gpu.queue.present(target);
        }
        for id in &overlay.unused_textures {
            self.painter.free_texture(id);
        }
        self.gpu.health()?;
        Ok(drawn)
    }

    fn acquire(&mut self, size: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>> {
        if !self.configured || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.gpu.device, &self.config);
            self.gpu.health()?;
        }
        let answer = self.surface.get_current_texture();
        let remedy = remedy(&answer);
        self.configured = remedy == Remedy::None;
        if remedy == Remedy::Recreate {
            let surface = self.instance.create_surface(Arc::clone(&self.window));
            self.surface = surface.map_err(|error| self.gpu.failed(error))?;
        }
        Ok(match answer {
            CurrentSurfaceTexture::Success(texture) | CurrentSurfaceTexture::Suboptimal(texture) => {
                Some(texture)
            }
            _ => None,
        })
    }

    fn draw_overlay(&mut self, size_in_pixels: [u32; 2], overlay: &Overlay, view: &wgpu::TextureView) {
        let Gpu { device, queue, .. } = &self.gpu;
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: overlay.pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &overlay.shapes, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let target = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let descriptor =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
        self.painter.render(
            &mut encoder.begin_render_pass(&descriptor).forget_lifetime(),
            &overlay.shapes,
            &screen,
        );
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_window_is_not_drawn_and_a_huge_one_is_held_to_the_limit() {
        assert_eq!(drawable_size(PhysicalSize::new(800, 0), 8192), None);
        assert_eq!(drawable_size(PhysicalSize::new(3000, 2100), 8192), Some([3000, 2100]));
        assert_eq!(drawable_size(PhysicalSize::new(9000, 600), 8192), Some([8192, 600]));
    }

    #[test]
    fn the_default_window_fits_the_monitor() {
        let on = |width, height| {
            <(u32, u32)>::from(fitting_size(Some(LogicalSize::new(width, height))).cast::<u32>())
        };
        assert_eq!([on(1920.0, 1080.0), on(0.0, 0.0)], [(1280, 720); 2]);
        assert_eq!([on(1920.0 / 1.5, 1080.0 / 1.5), on(1366.0, 768.0)], [(1088, 612), (1161, 653)]);
    }

    #[test]
    fn a_surface_in_trouble_is_reconfigured_recreated_or_skipped() {
        assert_eq!(remedy(&CurrentSurfaceTexture::Outdated), Remedy::Reconfigure);
        assert_eq!(remedy(&CurrentSurfaceTexture::Lost), Remedy::Recreate);
        assert_eq!(remedy(&CurrentSurfaceTexture::Timeout), Remedy::None);
    }
}
