use md3::glam::{Mat4, Vec2, Vec3};
use md3::{Angle, Figure, GameFiles, Locomotion, Materials, Motion, Player};
use md3_wgpu::{Instances, Loader, Options, Renderer, View};
use wgpu::{TextureFormat, TextureUsages};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, folder, name] = &std::env::args().collect::<Vec<_>>()[..] else { Err("give a game folder and a player")? };
    let files = GameFiles::open(folder)?;
    let player = Player::load(&files, name)?;
    let drawable = Loader::new().load(Figure::new(&Materials::new(&files), &files, &player));

    // An orthographic camera, looking down a little, that shows 160 by 80 units.
    let camera = Mat4::from_translation(Vec3::new(0.0, -26.0, -200.0)) * Mat4::from_rotation_x(-1.2);
    let view = View::new(camera, Mat4::from_scale(Vec3::new(1.0 / 80.0, 1.0 / 40.0, -1.0 / 400.0)), 256);
    let mut instances = Instances::new();
    let mut walkers = [(1.0, Angle::ZERO), (-1.0, Angle::from_degrees(180.0))].map(|(way, facing)| {
        (Vec2::X * 90.0 * way, facing, player.animator(), Locomotion::new(facing))
    });
    for tick in 1..600 {
        instances.clear();
        let [a, b] = walkers.each_mut().map(|(velocity, facing, animator, locomotion)| {
            let (position, motion) = (*velocity * (tick as f32 / 60.0 - 1.1), &mut Motion::new(*velocity, *facing));
            motion.gait = md3::Gait::Walk;
            locomotion.animate(animator, motion, 1.0 / 60.0);
            let pose = locomotion.pose(&player, animator, motion).standing_at(position.extend(0.0));
            instances.add(&view, &drawable, &pose);
            let footprint = pose.footprint();
            collide::Aabb::new(footprint.min, footprint.max)
        });
        if let Some(contact) = a.contact(&b) {
            println!("they touch at tick {tick}, {:.2} deep", contact.depth);
            break;
        }
    }

    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let options = Options::new(TextureFormat::Rgba8Unorm, TextureFormat::Depth32Float);
    let models = Renderer::new(&device, &queue, options)?.prepare(&view, &instances)?;
    let size = wgpu::Extent3d { width: 512, height: 256, depth_or_array_layers: 1 };
    let [color, depth] = [options.color_format, options.depth_format].map(|format| {
        device.create_texture(&wgpu::TextureDescriptor {
            size, format, usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            dimension: wgpu::TextureDimension::D2, mip_level_count: 1, sample_count: 1, label: None, view_formats: &[],
        })
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    models.render(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &color.create_view(&Default::default()), ops: Default::default(), depth_slice: None, resolve_target: None,
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth.create_view(&Default::default()), stencil_ops: None,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
        }),
        ..Default::default()
    }));
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor { size: 512 * 256 * 4, usage, label: None, mapped_at_creation: false });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(512 * 4), ..Default::default() };
    encoder.copy_texture_to_buffer(color.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer, layout }, size);
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(image::save_buffer("meeting.png", &buffer.get_mapped_range(..)?, 512, 256, image::ColorType::Rgba8)?)
}
