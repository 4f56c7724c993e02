use std::{error::Error, sync::Arc, time::Instant};

use md3::glam::{Vec2, Vec3, camera::rh::{proj::directx, view}};
use md3::{Angle, Figure, GameFiles, Locomotion, Materials, Motion, Player};
use md3_wgpu::{Instances, Loader, Options, Renderer, View};
use winit::{event::{Event, WindowEvent}, event_loop::EventLoop, window::Window};

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const TRIANGLE: &str = "
    @vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(array(vec2f(-0.5, -0.8), vec2f(0.1, -0.8), vec2f(-0.1, 0.3))[i], 0.5, 1.0);
    }
    @fragment fn orange() -> @location(0) vec4f { return vec4f(1.0, 0.25, 0.0, 1.0); }";

#[allow(deprecated)] // winit's closure API keeps this in one function.
fn main() -> Result<(), Box<dyn Error>> {
    let [_, folder, name] = &std::env::args().collect::<Vec<_>>()[..] else { Err("give a game folder and a player")? };

    // The host's own window, device and pipeline.
    let events = EventLoop::new()?;
    let window = Arc::new(events.create_window(Window::default_attributes().with_title("md3-wgpu"))?);
    let instance = wgpu::Instance::default();
    let surface = instance.create_surface(window.clone())?;
    let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let mut config = surface.get_default_config(&adapter, 0, 0).ok_or("cannot draw to this window")?;
    let source = wgpu::ShaderSource::Wgsl(TRIANGLE.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let triangle = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module, entry_point: None, compilation_options: Default::default(), targets: &[Some(config.format.into())],
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH, depth_write_enabled: Some(true), depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(), bias: Default::default(),
        }),
        primitive: Default::default(), multisample: Default::default(),
        label: None, layout: None, multiview_mask: None, cache: None,
    });

    // Once: load the player, and make a renderer for the host's formats.
    let files = GameFiles::open(folder)?;
    let player = Player::load(&files, name)?;
    let drawable = Loader::new().load(Figure::new(&Materials::new(&files), &files, &player));
    drawable.warnings().iter().for_each(|warning| eprintln!("{warning}"));
    let mut renderer = Renderer::new(&device, &queue, Options::new(config.format, DEPTH))?;
    let (mut animator, mut locomotion) = (player.animator(), Locomotion::new(Angle::ZERO));
    let (mut instances, mut depth, mut last_frame) = (Instances::new(), None, Instant::now());

    Ok(events.run(move |event, events| match event {
        Event::WindowEvent { event: WindowEvent::CloseRequested, .. } => events.exit(),
        Event::WindowEvent { event: WindowEvent::RedrawRequested, .. } => {
            window.request_redraw();
            let (width, height) = (window.inner_size().width.max(1), window.inner_size().height.max(1));
            if (config.width, config.height) != (width, height) {
                (config.width, config.height) = (width, height);
                surface.configure(&device, &config);
                depth = Some(device.create_texture(&wgpu::TextureDescriptor {
                    size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                    format: DEPTH, usage: wgpu::TextureUsages::RENDER_ATTACHMENT, dimension: wgpu::TextureDimension::D2,
                    mip_level_count: 1, sample_count: 1, label: None, view_formats: &[],
                }).create_view(&Default::default()));
            }
            let (wgpu::CurrentSurfaceTexture::Success(frame), Some(depth)) = (surface.get_current_texture(), &depth) else {
                return config.width = 0; // Configure it again next time.
            };

            // Each frame: pose the player, add it, and prepare.
            let seconds = std::mem::replace(&mut last_frame, Instant::now()).elapsed().as_secs_f32();
            let running = Motion::new(Vec2::new(320.0, 0.0), Angle::ZERO);
            locomotion.animate(&mut animator, &running, seconds);
            let camera = view::look_at_mat4(Vec3::new(70.0, -70.0, 45.0), Vec3::new(0.0, 0.0, 28.0), Vec3::Z);
            let view = View::new(camera, directx::perspective(0.7, width as f32 / height as f32, 1.0, 1000.0), height);
            instances.clear();
            instances.add(&view, &drawable, &locomotion.pose(&player, &animator, &running).standing_at(Vec3::ZERO));
            let models = renderer.prepare(&view, &instances).expect("the device takes this player");

            // One pass holds the host's triangle and the player.
            let mut encoder = device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &frame.texture.create_view(&Default::default()),
                    ops: Default::default(), depth_slice: None, resolve_target: None,
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: depth, stencil_ops: None,
                    depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
                }),
                ..Default::default()
            });
            pass.set_pipeline(&triangle);
            pass.draw(0..3, 0..1);
            models.render(&mut pass);
            drop(pass);
            queue.submit([encoder.finish()]);
            queue.present(frame);
        }
        _ => {}
    })?)
}
