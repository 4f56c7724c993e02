//! Draws a [`Frame`] into any texture view. It knows no window and no game rule.
//!
//! `md3-wgpu` draws the models. This owns the render pass, and draws the scenery, outlines and effects.

mod camera;
mod draws;
mod frame;
mod gpu;
mod offscreen;
mod pipelines;
mod shaders;
mod timer;

pub use camera::Camera;
pub(crate) use camera::Lens;
use draws::{DrawList, GpuScenery};
pub(crate) use frame::{BACKGROUND, Color, Glow, Line, Outline, Pen, Shadow};
pub use frame::{Frame, Mesh};
use glam::{Mat4, Vec2};
pub(crate) use gpu::{Antialias, Gpu};
pub use offscreen::Offscreen;
use pipelines::{DEPTH_FORMAT, Pipelines};
use timer::PassTimer;

use crate::platform::error::Result;

/// `View` in `view.wgsl`.
type ViewUniform = [[f32; 4]; 8];

#[derive(Clone, Copy, Debug)]
pub(crate) struct DrawStats {
    pub draw_calls: usize,
    pub triangles: u64,
}

pub(crate) struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    models: md3_wgpu::Renderer,
    scenery: Option<GpuScenery>,
    view_buffer: wgpu::Buffer,
    view: wgpu::BindGroup,
    attachments: Option<Attachments>,
    timer: Option<PassTimer>,
}

/// The buffers that go with a target of one size.
struct Attachments {
    size: [u32; 2],
    depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
}

impl Attachments {
    fn new(gpu: &Gpu, size: [u32; 2], pipelines: &Pipelines) -> Self {
        let attachment = |format| {
            gpu.target(size, format, pipelines.samples, wgpu::TextureUsages::empty())
                .create_view(&Default::default())
        };
        let multisampled = (pipelines.samples > 1).then(|| attachment(pipelines.format));
        Self { size, depth: attachment(DEPTH_FORMAT), multisampled }
    }
}

impl Renderer {
    /// `format` must not be an sRGB one: colours are blended as they are stored, as in Quake 3.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, antialias: Antialias) -> Result<Self> {
        let mut options = md3_wgpu::Options::new(format, DEPTH_FORMAT);
        (options.samples, options.reversed_depth, options.linear_output) =
            (gpu.samples(antialias, format), true, false);
        if gpu.software {
            // There, blending mip levels makes a frame half as slow again, and anisotropy sixty times slower.
            options.filter = md3_wgpu::Filter::Bilinear;
        }
        let models =
            md3_wgpu::Renderer::new(&gpu.device, &gpu.queue, options).map_err(|error| gpu.failed(error))?;
        let pipelines = Pipelines::new(gpu, format, options.samples);
        let view_buffer = gpu.empty_buffer(wgpu::BufferUsages::UNIFORM, size_of::<ViewUniform>() as u64);
        let view = gpu.bind(&pipelines.view_layout, &[view_buffer.as_entire_binding()]);
        Ok(Self {
            gpu: gpu.clone(),
            pipelines,
            models,
            scenery: None,
            view_buffer,
            view,
            attachments: None,
            timer: None,
        })
    }

    pub fn is_antialiased(&self) -> bool {
        self.pipelines.samples > 1
    }

    /// Submits the frame, and does not wait for it.
    pub fn draw(&mut self, frame: &Frame, target: &wgpu::TextureView) -> Result<DrawStats> {
        let Self { gpu, pipelines, models, .. } = self;
        let size = [target.texture().width(), target.texture().height()];
        let [x, y, width, height] = frame.viewport.unwrap_or([0, 0, size[0], size[1]]);
        let corner = extent([x, y]).min(extent(size) - 1.0);
        let viewport = extent([width, height]).clamp(Vec2::ONE, extent(size) - corner);
        let lens = frame.camera.lens(viewport);
        gpu.queue.write_buffer(&self.view_buffer, 0, bytemuck::bytes_of(&view_uniform(frame, &lens)));
        let view = frame.light.map_or(lens.view, |light| lens.view.lit_from(light)).at_time(frame.time);
        let view = if frame.unlit { view.unlit() } else { view };
        let prepared = models.prepare(&view, &frame.models).map_err(|error| gpu.failed(error))?;
        self.scenery = frame.scenery.as_ref().map(|scenery| {
            let sent = self.scenery.take().filter(|sent| sent.is_of(scenery));
            sent.unwrap_or_else(|| GpuScenery::new(scenery, gpu, pipelines, models))
        });

        self.attachments.take_if(|attachments| attachments.size != size);
        let attachments = self.attachments.get_or_insert_with(|| Attachments::new(gpu, size, pipelines));
        let draws = DrawList::new(frame, self.scenery.as_ref(), gpu, pipelines);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = begin_pass(&mut encoder, target, attachments, frame.background, self.timer.as_ref());
        let stats =
            draws.record(&mut pass, [corner.x, corner.y, viewport.x, viewport.y], &self.view, &prepared);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        Ok(stats)
    }
}

/// A size in pixels, to calculate with.
pub(crate) fn extent([width, height]: [u32; 2]) -> Vec2 {
    Vec2::new(width as f32, height as f32)
}

fn view_uniform(frame: &Frame, lens: &Lens) -> ViewUniform {
    let [right, up, _] = frame.camera.axes();
    let Mat4 { x_axis, y_axis, z_axis, w_axis } = lens.world_to_clip;
    let (eye, right) = (frame.camera.eye.extend(lens.pixel_size), right.extend(frame.point_size));
    let viewport = lens.size.extend(0.0).extend(0.0);
    [x_axis, y_axis, z_axis, w_axis, eye, right, up.extend(0.0), viewport].map(Into::into)
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    attachments: &Attachments,
    background: Color,
    timer: Option<&PassTimer>,
) -> wgpu::RenderPass<'a> {
    let [r, g, b, a] = background.map(|channel| f64::from(channel) / 255.0);
    let resolve_target = attachments.multisampled.as_ref().map(|_| target);
    let store = if resolve_target.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
    let color = wgpu::RenderPassColorAttachment {
        view: attachments.multisampled.as_ref().unwrap_or(target),
        depth_slice: None,
        resolve_target,
        ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store },
    };
    let depth = wgpu::RenderPassDepthStencilAttachment {
        view: &attachments.depth,
        depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
        stencil_ops: None,
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        depth_stencil_attachment: Some(depth),
        timestamp_writes: timer.map(PassTimer::writes),
        ..Default::default()
    })
}
