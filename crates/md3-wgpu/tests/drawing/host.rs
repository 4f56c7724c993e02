//! A host with a device and a render pass of its own, and small models to draw in it.

use std::sync::LazyLock;

use image::{ImageFormat, Rgba, RgbaImage};
use md3::glam::{Mat4, Vec3, Vec4};
use md3::{Asset, Figure, GameFiles, Materials, ModelBuilder, Player, Vertex, Weapon};
use md3_wgpu::{Drawable, Filter, Instances, Loader, Options, Prepared, Renderer, View};
use wgpu::{TextureFormat, TextureUsages};

pub const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets");
pub const SIDE: u32 = 128;
pub const CLEAR: [u8; 4] = [0; 4];

static ADAPTER: LazyLock<wgpu::Adapter> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    pollster::block_on(instance.request_adapter(&Default::default()))
        .expect("a graphics driver: `just test` installs one")
});

pub fn plain() -> Options {
    Options::new(TextureFormat::Rgba8Unorm, TextureFormat::Depth32Float).with_filter(Filter::Bilinear)
}

/// Opens a device on which any fault panics.
pub fn device(required_limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
    pollster::block_on(
        ADAPTER.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }),
    )
    .unwrap()
}

pub struct Host {
    device: wgpu::Device,
    queue: wgpu::Queue,
    options: Options,
    pub renderer: Renderer,
}

impl Host {
    /// A host with the limits of WebGL 2, the lowest that wgpu knows.
    pub fn new(options: Options) -> Self {
        Self::with_limits(options, wgpu::Limits::downlevel_webgl2_defaults())
    }

    pub fn with_limits(options: Options, limits: wgpu::Limits) -> Self {
        let (device, queue) = device(limits);
        Self { renderer: Renderer::new(&device, &queue, options).unwrap(), device, queue, options }
    }

    /// A renderer on the same device, to prepare with while a pass is open.
    pub fn another_renderer(&self) -> Renderer {
        Renderer::new(&self.device, &self.queue, self.options).unwrap()
    }

    pub fn draw(&mut self, view: &View, instances: &Instances) -> RgbaImage {
        let prepared = self.prepare(view, instances);
        self.pass(if self.options.reversed_depth { 0.0 } else { 1.0 }, |pass| prepared.render(pass))
    }

    pub fn prepare(&mut self, view: &View, instances: &Instances) -> Prepared {
        self.renderer.prepare(view, instances).unwrap()
    }

    /// The target's bytes after a pass that starts with that depth everywhere.
    pub fn pass(&self, depth: f32, record: impl FnOnce(&mut wgpu::RenderPass<'_>)) -> RgbaImage {
        let size = wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
        let texture = |format, sample_count, usage| {
            self.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size,
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: usage | TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            })
        };
        let Options { color_format, depth_format, samples, .. } = self.options;
        let result = texture(color_format, 1, TextureUsages::COPY_SRC);
        let attachment =
            |format| texture(format, samples, TextureUsages::empty()).create_view(&Default::default());
        let result_view = result.create_view(&Default::default());
        let multisampled = attachment(color_format);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: if samples > 1 { &multisampled } else { &result_view },
                resolve_target: (samples > 1).then_some(&result_view),
                depth_slice: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &attachment(depth_format),
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(depth),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        }));

        let buffer = &self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(SIDE * SIDE * 4),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIDE * 4), ..Default::default() };
        encoder.copy_texture_to_buffer(
            result.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            size,
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        RgbaImage::from_raw(SIDE, SIDE, buffer.get_mapped_range(..).unwrap().to_vec()).unwrap()
    }
}

/// A camera at `distance` along +X, looking at the origin with Z up.
pub fn camera(distance: f32) -> Mat4 {
    Mat4::from_cols(Vec4::Z, Vec4::X, Vec4::Y, Vec4::new(0.0, 0.0, -distance, 1.0))
}

/// A projection 90 degrees wide, with no far plane. At a distance `d`, the depth is `1 - 1 / d`, or `1 / d` if reversed.
pub fn perspective(reversed: bool) -> Mat4 {
    let (z, w) = if reversed { (0.0, 1.0) } else { (-1.0, -1.0) };
    Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::new(0.0, 0.0, z, -1.0), Vec4::Z * w)
}

pub fn view(distance: f32) -> View {
    View::new(camera(distance), perspective(false), SIDE)
}

pub fn png(side: u32, color: [u8; 4]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    RgbaImage::from_pixel(side, side, Rgba(color)).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Squares 20 wide that face +X: for each, its material and its x. `others` are the files around them.
pub fn squares(squares: &[(&str, f32)], others: &[(&str, Vec<u8>)]) -> Figure {
    let uvs = vec![[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let model = squares.iter().fold(ModelBuilder::new("squares", 1), |builder, &(material, x)| {
        let corner = |[u, v]: &[f32; 2]| Vertex::new(Vec3::new(x, u * 20.0 - 10.0, 10.0 - v * 20.0), Vec3::X);
        builder.surface(
            material,
            material,
            vec![[0, 1, 2], [0, 2, 3]],
            uvs.clone(),
            uvs.iter().map(corner).collect(),
        )
    });
    let mut files = GameFiles::new();
    files.mount_memory("test", others.iter().cloned().chain([("a.md3", model.build().unwrap().to_bytes())]));
    Figure::of_asset(&Materials::new(&files), &Asset::load(&files, "a.md3").unwrap())
}

pub const TEAL: [u8; 4] = [40, 128, 160, 255];
pub const GOLD: [u8; 4] = [220, 170, 8, 255];

/// Squares in the unlit materials `teal`, `gold` and `glass`, which is gold at half opacity.
pub fn unlit(list: &[(&str, f32)]) -> Drawable {
    let script = "teal\n{\n{\nmap teal.png\n}\n}\ngold\n{\n{\nmap gold.png\n}\n}\n\
        glass\n{\n{\nmap gold.png\nblendFunc blend\nalphaGen const 0.5\n}\n}\n";
    let files = [("scripts/a.shader", script.into()), ("teal.png", png(4, TEAL)), ("gold.png", png(4, GOLD))];
    Loader::new().load(squares(list, &files))
}

/// A bundled player, with the bundled weapon.
pub fn armed(loader: &Loader, name: &str) -> Drawable {
    let files = GameFiles::open(ASSETS).unwrap();
    let player = Player::load(&files, name).unwrap();
    let materials = Materials::new(&files);
    let weapon = Weapon::load(&files, "models/weapons2/pulser/pulser.md3").unwrap();
    loader.load(Figure::new(&materials, &files, &player).holding(&materials, &files, Some(&weapon)))
}

#[track_caller]
pub fn assert_middle(image: &RgbaImage, expected: [u8; 4]) {
    let found = image[(SIDE / 2, SIDE / 2)].0;
    assert!(
        found.into_iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1),
        "{found:?} is not {expected:?}"
    );
}

pub fn covered(image: &RgbaImage) -> usize {
    image.pixels().filter(|pixel| pixel[3] > 0).count()
}
