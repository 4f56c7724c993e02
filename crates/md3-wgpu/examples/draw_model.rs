//! Loads one MD3 with one texture, draws it between two keyframes with no window, and saves the picture.
//!
//! ```text
//! cargo run -p md3-wgpu --example draw_model -- assets/models/players/vanguard/lower.md3 \
//!     assets/models/players/vanguard/default.png 2.4 legs.png
//! ```

use std::error::Error;

use md3::Model;
use md3::glam::{Affine3A, Vec3};
use md3::material::ImageRef;
use md3_wgpu::{Instances, Loader, Mesh, Options, Renderer, View};
use wgpu::{TextureFormat, TextureUsages};

/// wgpu copies a picture's rows in multiples of 256 bytes, so the width is a multiple of 64 pixels.
const WIDTH: u32 = 768;
const HEIGHT: u32 = 576;
const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.17, g: 0.19, b: 0.23, a: 1.0 };

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [model, texture, frame, out] = arguments.as_slice() else {
        return Err("usage: draw_model MODEL.md3 TEXTURE FRAME OUT.png".into());
    };
    let model = Model::open(model)?;
    let texture = Loader::new().texture(&ImageRef::on_disk(texture))?;
    // 2.4 is 0.6 of frame 2 and 0.4 of frame 3.
    let frame: f32 = frame.parse()?;

    let bounds = model.bounds(frame).ok_or("the model has no vertices")?;
    let eye = bounds.center() + Vec3::new(1.4, 0.9, 0.5) * bounds.size().length();
    let view = View::perspective(eye, bounds.center(), 35.0, [WIDTH, HEIGHT]);
    let mut instances = Instances::new();
    instances.add_mesh(&Mesh::textured(model, texture), Affine3A::IDENTITY, frame);

    let pixels = draw(&view, &instances)?;
    image::save_buffer(out, &pixels, WIDTH, HEIGHT, image::ColorType::Rgba8)?;
    println!("wrote {out}");
    Ok(())
}

/// Opens a device, draws into a texture, and returns its pixels.
fn draw(view: &View, instances: &Instances) -> Result<Vec<u8>, Box<dyn Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;

    let options = Options::new(TextureFormat::Rgba8Unorm, TextureFormat::Depth32Float);
    let models = Renderer::new(&device, &queue, options)?.prepare(view, instances)?;

    let color = attachment(&device, options.color_format, TextureUsages::COPY_SRC);
    let depth = attachment(&device, options.depth_format, TextureUsages::empty());
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &color.create_view(&Default::default()),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(BACKGROUND), store: wgpu::StoreOp::Store },
            depth_slice: None,
            resolve_target: None,
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth.create_view(&Default::default()),
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(1.0),
                store: wgpu::StoreOp::Discard,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    models.render(&mut pass);
    drop(pass);

    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(WIDTH * HEIGHT * 4),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(WIDTH * 4), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(color.as_image_copy(), destination, color.size());
    queue.submit([encoder.finish()]);

    // A failure to map shows in `get_mapped_range`.
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..)?.to_vec())
}

fn attachment(device: &wgpu::Device, format: TextureFormat, usage: TextureUsages) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    })
}
