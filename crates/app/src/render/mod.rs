//! Draws a [`Frame`] into any texture view. It knows no window and no game rule.
//!
//! Keyframes are uploaded once and blended in the vertex shader. Everything is instanced, so the number of
//! draw calls depends on the meshes and materials in view, and never on how many actors wear them.

mod camera;
mod draws;
mod frame;
mod gpu;
mod offscreen;
mod passes;
mod pipelines;
mod shaders;
mod stream;
mod uploads;

pub use camera::Camera;
pub(crate) use camera::Lens;
use draws::{Draw, DrawList};
pub use frame::Frame;
pub(crate) use frame::{Color, Glow, Line, Outline, Pen, Shadow, Speck};
use glam::{Mat4, Vec2};
use gpu::TextureSpec;
pub(crate) use gpu::{Antialias, Gpu};
pub use offscreen::Offscreen;
use pipelines::{DEPTH_FORMAT, Pipelines};
use stream::Stream;
use uploads::Uploads;

/// `View` in `view.wgsl`.
type ViewUniform = [[f32; 4]; 9];

#[derive(Clone, Copy, Debug)]
pub(crate) struct DrawStats {
    pub draw_calls: usize,
    pub triangles: u64,
}

pub(crate) struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    uploads: Uploads,
    stream: Stream,
    view_buffer: wgpu::Buffer,
    view: wgpu::BindGroup,
    attachments: Option<Attachments>,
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
            let spec = TextureSpec::new(size, format, wgpu::TextureUsages::RENDER_ATTACHMENT);
            gpu.texture(TextureSpec { samples: pipelines.samples, ..spec }).create_view(&Default::default())
        };
        let multisampled = (pipelines.samples > 1).then(|| attachment(pipelines.format));
        Self { size, depth: attachment(DEPTH_FORMAT), multisampled }
    }
}

impl Renderer {
    /// `format` must not be an sRGB one: colours are blended as they are stored, as in Quake 3.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, antialias: Antialias) -> Self {
        let pipelines = Pipelines::new(gpu, format, gpu.samples(antialias, format));
        let view_buffer = gpu.empty_buffer(wgpu::BufferUsages::UNIFORM, size_of::<ViewUniform>() as u64);
        let view = gpu.bind(&pipelines.layouts.view, &[view_buffer.as_entire_binding()]);
        let (uploads, stream) = (Uploads::new(gpu), Stream::default());
        Self { gpu: gpu.clone(), pipelines, uploads, stream, view_buffer, view, attachments: None }
    }

    /// Submits the frame, and does not wait for it.
    pub fn draw(&mut self, frame: &Frame, target: &wgpu::TextureView) -> DrawStats {
        let Self { gpu, pipelines, uploads, stream, .. } = self;
        let size = [target.texture().width(), target.texture().height()];
        let [x, y, width, height] = frame.viewport.unwrap_or([0, 0, size[0], size[1]]);
        let corner = extent([x, y]).min(extent(size) - 1.0);
        let viewport = extent([width, height]).clamp(Vec2::ONE, extent(size) - corner);
        gpu.queue.write_buffer(&self.view_buffer, 0, bytemuck::bytes_of(&view_uniform(frame, viewport)));
        uploads.sweep();
        stream.rewind(gpu);
        let draws = DrawList { gpu, pipelines, uploads, stream, draws: Vec::new() }.of(frame);

        self.attachments.take_if(|attachments| attachments.size != size);
        let attachments = self.attachments.get_or_insert_with(|| Attachments::new(gpu, size, pipelines));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = begin_pass(&mut encoder, target, attachments, frame.background);
        pass.set_viewport(corner.x, corner.y, viewport.x, viewport.y, 0.0, 1.0);
        pass.set_bind_group(0, &self.view, &[]);
        draws.iter().for_each(|draw| draw.record(&mut pass));
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        DrawStats { draw_calls: draws.len(), triangles: draws.iter().map(Draw::triangles).sum() }
    }
}

/// A size in pixels, to calculate with.
pub(crate) fn extent([width, height]: [u32; 2]) -> Vec2 {
    Vec2::new(width as f32, height as f32)
}

fn view_uniform(frame: &Frame, viewport: Vec2) -> ViewUniform {
    let lens = frame.camera.lens(viewport);
    let [right, up, _] = frame.camera.axes();
    let Mat4 { x_axis, y_axis, z_axis, w_axis } = lens.world_to_clip;
    let (eye, right) = (frame.camera.eye.extend(lens.pixel_size), right.extend(frame.point_size));
    let viewport = viewport.extend(0.0).extend(0.0);
    [x_axis, y_axis, z_axis, w_axis, eye, right, up.extend(0.0), frame.light.extend(0.0), viewport]
        .map(Into::into)
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    attachments: &Attachments,
    background: Color,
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
        ..Default::default()
    })
}
