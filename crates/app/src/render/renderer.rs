//! Draws a frame in one render pass.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use md3_wgpu::{Filter, View};

use super::draw_list::{DrawList, DrawStats};
use super::outline_layers::OutlineLayers;
use super::pipelines::{DEPTH_FORMAT, Pipelines};
use super::scenery_buffers::GpuScenery;
use super::timer::PassTimer;
use super::uploads::Uploads;
use super::{Color, Frame, Lens, extent};
use crate::platform::error::Result;
use crate::platform::gpu::Gpu;

/// Whether to smooth edges with four samples a pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
pub(crate) enum Antialias {
    /// On a GPU, but not on a software driver, where it triples the cost.
    #[default]
    Auto,
    On,
    Off,
}

impl Antialias {
    /// The samples for each pixel of a target of that format.
    fn samples(self, gpu: &Gpu, format: wgpu::TextureFormat) -> u32 {
        let is_wanted = self == Self::On || (self == Self::Auto && !gpu.software);
        let is_supported = gpu.adapter.get_texture_format_features(format).flags.sample_count_supported(4);
        if is_wanted && is_supported { 4 } else { 1 }
    }
}

/// The [detail](View::with_detail) that a device can afford. Triangles are dear only on a software driver.
pub(crate) fn detail_for(gpu: &Gpu) -> f32 {
    if gpu.software { 1.0 } else { 2.0 }
}

/// Draws frames into targets of one format, and keeps what it has sent to the GPU for the next frame.
pub(crate) struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    models: md3_wgpu::Renderer,
    scenery: Option<GpuScenery>,
    outlines: OutlineLayers,
    uploads: Uploads,
    view_buffer: wgpu::Buffer,
    view_group: wgpu::BindGroup,
    attachments: Option<Attachments>,
    /// If set, the device times each pass.
    pub(super) timer: Option<PassTimer>,
}

impl Renderer {
    /// `format` must not be an sRGB one: colours are blended as they are stored, as in Quake 3.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, antialias: Antialias) -> Result<Self> {
        let samples = antialias.samples(gpu, format);
        // On a software driver, blending mip levels makes a frame half as slow again, and anisotropy sixty times slower.
        let filter = if gpu.software { Filter::Bilinear } else { Filter::Anisotropic };
        let options = md3_wgpu::Options::new(format, DEPTH_FORMAT)
            .with_samples(samples)
            .with_reversed_depth(true)
            .with_linear_output(false)
            .with_filter(filter);
        let models =
            md3_wgpu::Renderer::new(&gpu.device, &gpu.queue, options).map_err(|error| gpu.failed(error))?;

        let pipelines = Pipelines::new(gpu, format, samples);
        let view_buffer = gpu.empty_buffer(wgpu::BufferUsages::UNIFORM, size_of::<ViewUniform>() as u64);
        let view_group = gpu.bind_group(&pipelines.view_layout, &[view_buffer.as_entire_binding()]);
        Ok(Self {
            gpu: gpu.clone(),
            pipelines,
            models,
            scenery: None,
            outlines: OutlineLayers::default(),
            uploads: Uploads::default(),
            view_buffer,
            view_group,
            attachments: None,
            timer: None,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn is_antialiased(&self) -> bool {
        self.pipelines.samples > 1
    }

    /// Submits the frame, and does not wait for it.
    pub fn draw(&mut self, frame: &Frame, target: &wgpu::TextureView) -> Result<DrawStats> {
        self.update_scenery(frame);
        self.outlines.sort(&frame.outlines);
        let gpu = &self.gpu;

        let target_size = [target.texture().width(), target.texture().height()];
        let [left, top, width, height] = frame.viewport.unwrap_or([0, 0, target_size[0], target_size[1]]);
        // While a window is resized, the viewport may reach past the target.
        let corner = extent([left, top]).min(extent(target_size) - 1.0);
        let size = extent([width, height]).clamp(Vec2::ONE, extent(target_size) - corner);

        let lens = frame.camera.lens(size);
        gpu.queue.write_buffer(&self.view_buffer, 0, bytemuck::bytes_of(&ViewUniform::new(frame, &lens)));
        let models = self.models.prepare(&view_for_models(frame, &lens), &frame.models);
        let models = models.map_err(|error| gpu.failed(error))?;

        self.attachments.take_if(|attachments| attachments.size != target_size);
        let attachments =
            self.attachments.get_or_insert_with(|| Attachments::new(gpu, target_size, &self.pipelines));
        let draw_list = DrawList::new(
            gpu,
            &mut self.pipelines,
            &mut self.uploads,
            frame,
            self.scenery.as_ref(),
            &self.outlines,
        );

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = attachments.begin_pass(&mut encoder, target, frame.background, self.timer.as_ref());
        let stats = draw_list.record(&mut pass, corner, size, &self.view_group, &models);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        Ok(stats)
    }

    /// Uploads the frame's scenery, unless it is the last frame's.
    fn update_scenery(&mut self, frame: &Frame) {
        match &frame.scenery {
            None => self.scenery = None,
            Some(scenery) if self.scenery.as_ref().is_some_and(|uploaded| uploaded.is_of(scenery)) => {}
            Some(scenery) => {
                self.scenery = Some(GpuScenery::new(scenery, &self.gpu, &self.pipelines, &mut self.models));
            }
        }
    }
}

/// The lens's view, with the frame's light and time.
fn view_for_models(frame: &Frame, lens: &Lens) -> View {
    let mut view = lens.view.at_time(frame.time);
    if let Some(light) = frame.light {
        view = view.lit_from(light);
    }
    if frame.unlit { view.unlit() } else { view }
}

/// `View` in `view.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ViewUniform {
    world_to_clip: [f32; 16],
    eye: Vec3,
    pixel_size: f32,
    right: Vec3,
    point_size: f32,
    up: Vec3,
    padding: f32,
    viewport: Vec2,
    end_padding: Vec2,
}

impl ViewUniform {
    fn new(frame: &Frame, lens: &Lens) -> Self {
        let axes = frame.camera.axes();
        Self {
            world_to_clip: lens.view.world_to_clip().to_cols_array(),
            eye: frame.camera.eye,
            pixel_size: lens.pixel_size,
            right: axes.right,
            point_size: frame.point_size,
            up: axes.up,
            viewport: lens.size,
            ..Self::zeroed()
        }
    }
}

/// The buffers that go with a target of one size.
struct Attachments {
    size: [u32; 2],
    depth: wgpu::TextureView,
    /// With anti-aliasing, the pass draws into this and resolves it to the target.
    multisampled: Option<wgpu::TextureView>,
}

impl Attachments {
    fn new(gpu: &Gpu, size: [u32; 2], pipelines: &Pipelines) -> Self {
        let attachment = |format| {
            let texture = gpu.target(size, format, pipelines.samples, wgpu::TextureUsages::empty());
            texture.create_view(&Default::default())
        };
        let multisampled = (pipelines.samples > 1).then(|| attachment(pipelines.format));
        Self { size, depth: attachment(DEPTH_FORMAT), multisampled }
    }

    fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        background: Color,
        timer: Option<&PassTimer>,
    ) -> wgpu::RenderPass<'a> {
        let [r, g, b, a] = background.map(|channel| f64::from(channel) / 255.0);
        let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
        let color = match &self.multisampled {
            Some(multisampled) => wgpu::RenderPassColorAttachment {
                view: multisampled,
                depth_slice: None,
                resolve_target: Some(target),
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Discard },
            },
            None => wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            },
        };
        let depth = wgpu::RenderPassDepthStencilAttachment {
            view: &self.depth,
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(0.0),
                store: wgpu::StoreOp::Discard,
            }),
            stencil_ops: None,
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(depth),
            timestamp_writes: timer.map(PassTimer::writes),
            ..Default::default()
        })
    }
}
