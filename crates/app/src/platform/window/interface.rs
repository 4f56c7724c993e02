//! egui in the window: its input, its clipboard, and what it has to draw.

use std::collections::HashMap;
use std::time::Duration;

use egui::TextureId;
use egui::epaint::ImageDelta;
use winit::event::WindowEvent;
use winit::window::Window;

use crate::platform::gpu::Gpu;
use crate::platform::system;

/// It outlives any device.
pub(super) struct Interface {
    input: egui_winit::State,
    shapes: Vec<egui::ClippedPrimitive>,
    pixels_per_point: f32,
    /// Each texture's last whole image, and its patches since. egui gives each only once, and a new device needs all.
    textures: HashMap<TextureId, Vec<ImageDelta>>,
    /// The textures that are no longer needed once the newest shapes are drawn.
    unused: Vec<TextureId>,
    /// The images and patches that the painter has yet to get.
    unsent: Vec<(TextureId, ImageDelta)>,
}

impl Interface {
    pub fn new(context: egui::Context, window: &Window) -> Self {
        let scale = window.scale_factor() as f32;
        Self {
            input: egui_winit::State::new(context, egui::ViewportId::ROOT, window, Some(scale), None, None),
            shapes: Vec::new(),
            pixels_per_point: scale,
            textures: HashMap::new(),
            unused: Vec::new(),
            unsent: Vec::new(),
        }
    }

    /// Returns whether the event calls for another frame.
    pub fn hear(&mut self, window: &Window, event: &WindowEvent) -> bool {
        self.input.on_window_event(window, event).repaint
    }

    /// Lets go of the mouse's buttons, with no click. A window that is hidden or loses the focus never hears them lift.
    pub fn release_pointer(&mut self) {
        let context = self.input.egui_ctx().clone();
        let place = context.input_mut(|input| std::mem::take(&mut input.pointer).latest_pos());
        context.stop_dragging();
        let events = &mut self.input.egui_input_mut().events;
        events.retain(|event| !matches!(event, egui::Event::PointerButton { .. }));
        events.splice(..0, place.map(egui::Event::PointerMoved));
    }

    /// Runs `build` once or twice, as the layout needs. Returns how soon the interface wants another frame.
    pub fn lay_out(
        &mut self,
        window: &Window,
        size: [u32; 2],
        max_side: u32,
        build: impl FnMut(&mut egui::Ui),
    ) -> Duration {
        self.input.set_max_texture_side(max_side as usize);
        let context = self.input.egui_ctx().clone();
        let mut input = self.input.take_egui_input(window);
        let pixels = egui::vec2(size[0] as f32, size[1] as f32);
        let points = pixels / egui_winit::pixels_per_point(&context, window);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));
        input.events.extend(system::window::pasted_text().map(egui::Event::Paste));
        let mut output = context.run_ui(input, build);
        system::window::copy_text(&output.platform_output);
        self.input.handle_platform_output(window, output.platform_output);

        for (id, changes) in output.textures_delta.set.drain() {
            for change in changes {
                let kept = self.textures.entry(id).or_default();
                if change.is_whole() {
                    kept.clear();
                }
                kept.push(change.clone());
                self.unsent.push((id, change));
            }
        }
        self.unused.extend(output.textures_delta.free.drain());
        self.shapes = context.tessellate(output.shapes, output.pixels_per_point);
        self.pixels_per_point = output.pixels_per_point;
        let viewport = output.viewport_output.get(&egui::ViewportId::ROOT);
        viewport.map_or(Duration::MAX, |viewport| viewport.repaint_delay)
    }

    /// A painter for a new device, which will get every texture.
    pub fn new_painter(&mut self, gpu: &Gpu, format: wgpu::TextureFormat) -> egui_wgpu::Renderer {
        self.unsent.clear();
        for (&id, changes) in &self.textures {
            self.unsent.extend(changes.iter().map(|change| (id, change.clone())));
        }
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        egui_wgpu::Renderer::new(&gpu.device, format, options)
    }

    /// Draws the last layout over what `target` holds.
    pub fn paint(&mut self, painter: &mut egui_wgpu::Renderer, gpu: &Gpu, target: &wgpu::TextureView) {
        let Gpu { device, queue, .. } = gpu;
        for (id, change) in self.unsent.drain(..) {
            painter.update_texture(device, queue, id, &change);
        }
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: self.pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = painter.update_buffers(device, queue, &mut encoder, &self.shapes, &screen);

        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color =
            wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
        let descriptor =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
        painter.render(&mut encoder.begin_render_pass(&descriptor).forget_lifetime(), &self.shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));

        for id in self.unused.drain(..) {
            painter.free_texture(&id);
            self.textures.remove(&id);
        }
    }
}
