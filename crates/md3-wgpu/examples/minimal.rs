//! A whole small game. WASD or the arrow keys move one player, another stands, and their bounds turn red when they
//! touch. `md3` animates and bounds them, `collide` tests the bounds, and `md3-wgpu` draws them.
//!
//! ```text
//! cargo run -p md3-wgpu --example minimal                      # the bundled players
//! cargo run -p md3-wgpu --example minimal -- baseoa sarge kyonshi
//! ```

use std::collections::HashSet;
use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use collide::Aabb;
use md3::glam::{Vec2, Vec3};
use md3::{Angle, Animator, Figure, GameFiles, Locomotion, Materials, Motion, Player, Pose};
use md3_wgpu::{Drawable, Filter, Instances, Loader, Options, Renderer, View};
use wgpu::util::DeviceExt;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Color = [f32; 3];

const BUNDLED_ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets");
/// The floor's size, in units. A player is about 56 units tall.
const FLOOR: Vec2 = Vec2::new(300.0, 200.0);
/// How fast the hero runs, in units a second.
const SPEED: f32 = 160.0;
const GREY: Color = [0.05, 0.055, 0.07];
const CYAN: Color = [0.0, 1.0, 1.0];
const RED: Color = [1.0, 0.0, 0.0];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let game = match arguments.as_slice() {
        [] => Game::load(BUNDLED_ASSETS, "vanguard", "bastion")?,
        [folder, hero, guard] => Game::load(folder, hero, guard)?,
        _ => return Err("give a game folder and two of its players, or nothing".into()),
    };
    let mut app = App { game, graphics: None, last_frame: Instant::now(), outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

// The game: two characters, the keys, and one collision test.

struct Character {
    player: Player,
    drawable: Drawable,
    position: Vec2,
    motion: Motion,
    /// Plays the animations.
    animator: Animator,
    /// Chooses the animations that suit the motion, and turns the legs.
    locomotion: Locomotion,
}

impl Character {
    fn load(files: &GameFiles, loader: &Loader, name: &str, position: Vec2) -> Result<Self> {
        let player = Player::load(files, name)?;
        let drawable = loader.load(Figure::new(&Materials::new(files), files, &player));
        for warning in drawable.warnings() {
            eprintln!("{warning}");
        }
        let towards_the_middle = Angle::of(-position);
        Ok(Self {
            drawable,
            position,
            motion: Motion::new(Vec2::ZERO, towards_the_middle),
            animator: player.animator(),
            locomotion: Locomotion::new(towards_the_middle),
            player,
        })
    }

    fn update(&mut self, velocity: Vec2, seconds: f32) {
        self.position = (self.position + velocity * seconds).clamp(-FLOOR / 2.0, FLOOR / 2.0);
        let facing = if velocity == Vec2::ZERO { self.motion.aim } else { Angle::of(velocity) };
        self.motion = Motion::new(velocity, facing);
        self.locomotion.animate(&mut self.animator, &self.motion, seconds);
    }

    fn pose(&self) -> Pose<'_> {
        let pose = self.locomotion.pose(&self.player, &self.animator, &self.motion);
        pose.standing_at(self.position.extend(0.0))
    }

    /// The box on the floor that holds the character as it is posed just now.
    fn bounds(&self) -> Aabb {
        let footprint = self.pose().footprint();
        Aabb::new(footprint.min, footprint.max)
    }
}

struct Game {
    hero: Character,
    guard: Character,
    held_keys: HashSet<KeyCode>,
}

impl Game {
    fn load(folder: &str, hero: &str, guard: &str) -> Result<Self> {
        let files = GameFiles::open(folder)?;
        let loader = Loader::new();
        Ok(Self {
            hero: Character::load(&files, &loader, hero, Vec2::new(-70.0, 0.0))?,
            guard: Character::load(&files, &loader, guard, Vec2::new(70.0, 0.0))?,
            held_keys: HashSet::new(),
        })
    }

    fn update(&mut self, seconds: f32) {
        let mut direction = Vec2::ZERO;
        for key in &self.held_keys {
            direction += match key {
                KeyCode::KeyW | KeyCode::ArrowUp => Vec2::Y,
                KeyCode::KeyA | KeyCode::ArrowLeft => Vec2::NEG_X,
                KeyCode::KeyS | KeyCode::ArrowDown => Vec2::NEG_Y,
                KeyCode::KeyD | KeyCode::ArrowRight => Vec2::X,
                _ => Vec2::ZERO,
            };
        }
        self.hero.update(direction.normalize_or_zero() * SPEED, seconds);
        self.guard.update(Vec2::ZERO, seconds);
    }

    /// Says what to draw: the models, and the paint on the floor.
    fn describe(&self, view: &View) -> (Instances, FloorPaint) {
        let are_touching = self.hero.bounds().intersects(&self.guard.bounds());
        let mut models = Instances::new();
        let mut paint = FloorPaint { view: *view, vertices: Vec::new() };
        paint.fill(-FLOOR / 2.0, FLOOR / 2.0, GREY);
        for character in [&self.hero, &self.guard] {
            models.add(view, &character.drawable, &character.pose());
            paint.outline(character.bounds(), if are_touching { RED } else { CYAN });
        }
        (models, paint)
    }
}

// The game's own drawing: coloured rectangles on the floor. `md3-wgpu` is a guest in the same render pass.

const FLOOR_SHADER: &str = "
    struct Corner { @builtin(position) clip: vec4f, @location(0) color: vec3f }
    @vertex fn vertex(@location(0) clip: vec4f, @location(1) color: vec3f) -> Corner { return Corner(clip, color); }
    @fragment fn fragment(corner: Corner) -> @location(0) vec4f { return vec4f(corner.color, 1.0); }";

struct FloorPaint {
    view: View,
    /// Each vertex is a position in clip space and a colour. Three of them make a triangle.
    vertices: Vec<[f32; 7]>,
}

impl FloorPaint {
    fn fill(&mut self, min: Vec2, max: Vec2, [red, green, blue]: Color) {
        let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
        for index in [0, 1, 2, 0, 2, 3] {
            let clip = self.view.world_to_clip() * corners[index].extend(0.0).extend(1.0);
            self.vertices.push([clip.x, clip.y, clip.z, clip.w, red, green, blue]);
        }
    }

    /// Paints four strips, one along each side of the box.
    fn outline(&mut self, Aabb { min, max }: Aabb, color: Color) {
        const WIDTH: f32 = 1.5;
        self.fill(min, Vec2::new(max.x, min.y + WIDTH), color);
        self.fill(min, Vec2::new(min.x + WIDTH, max.y), color);
        self.fill(Vec2::new(min.x, max.y - WIDTH), max, color);
        self.fill(Vec2::new(max.x - WIDTH, min.y), max, color);
    }
}

fn floor_pipeline(device: &wgpu::Device, options: Options) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(FLOOR_SHADER.into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let vertices = wgpu::VertexBufferLayout {
        array_stride: size_of::<[f32; 7]>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3],
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("floor"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("vertex"),
            compilation_options: Default::default(),
            buffers: &[Some(vertices)],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some("fragment"),
            compilation_options: Default::default(),
            targets: &[Some(options.color_format.into())],
        }),
        // The paint is drawn first and leaves the depth alone, so the models cover it.
        depth_stencil: Some(wgpu::DepthStencilState {
            format: options.depth_format,
            depth_write_enabled: Some(false),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

// The rest is what any wgpu program has: a device, a surface, a render pass and an event loop.

const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

struct Graphics {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    depth: wgpu::TextureView,
    floor_pipeline: wgpu::RenderPipeline,
    renderer: Renderer,
}

impl Graphics {
    fn open(event_loop: &ActiveEventLoop) -> Result<Self> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title("Minimal"))?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(Arc::clone(&window))?;
        let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
        let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;

        // The first frame gives the surface the window's size.
        let config = surface.get_default_config(&adapter, 1, 1).ok_or("cannot draw to this window")?;
        surface.configure(&device, &config);
        let depth = depth_buffer(&device, &config);

        let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        let filter = if is_software { Filter::Bilinear } else { Filter::Anisotropic };
        let options = Options::new(config.format, DEPTH_FORMAT).with_filter(filter);
        let renderer = Renderer::new(&device, &queue, options)?;
        let floor_pipeline = floor_pipeline(&device, options);
        Ok(Self { window, surface, config, device, queue, depth, floor_pipeline, renderer })
    }

    /// The texture for the next frame; `None` if the window cannot be drawn to just now.
    fn next_frame(&mut self) -> Option<wgpu::SurfaceTexture> {
        let size = self.window.inner_size();
        let is_resized = self.config.width != size.width || self.config.height != size.height;
        if !is_resized && let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture()
        {
            return Some(frame);
        }
        self.config.width = size.width.max(1);
        self.config.height = size.height.max(1);
        self.surface.configure(&self.device, &self.config);
        self.depth = depth_buffer(&self.device, &self.config);
        None
    }

    fn draw(&mut self, game: &Game) -> Result<()> {
        self.window.request_redraw();
        let Some(frame) = self.next_frame() else { return Ok(()) };

        let eye = Vec3::new(0.0, -260.0, 230.0);
        let view = View::perspective(eye, Vec3::ZERO, 45.0, [self.config.width, self.config.height]);
        let (models, paint) = game.describe(&view);
        let models = self.renderer.prepare(&view, &models)?;
        let paint_buffer = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("floor"),
            contents: bytemuck::cast_slice(&paint.vertices),
            usage: wgpu::BufferUsages::VERTEX,
        });

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &frame.texture.create_view(&Default::default()),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                    store: wgpu::StoreOp::Store,
                },
                depth_slice: None,
                resolve_target: None,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.floor_pipeline);
        pass.set_vertex_buffer(0, paint_buffer.slice(..));
        pass.draw(0..paint.vertices.len() as u32, 0..1);
        models.render(&mut pass);
        drop(pass);

        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        Ok(())
    }
}

fn depth_buffer(device: &wgpu::Device, config: &wgpu::SurfaceConfiguration) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("depth"),
        size: wgpu::Extent3d { width: config.width, height: config.height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: DEPTH_FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

struct App {
    game: Game,
    graphics: Option<Graphics>,
    last_frame: Instant,
    /// The error that ended the event loop, if one did.
    outcome: Result<()>,
}

impl App {
    fn advance_and_draw(&mut self) -> Result<()> {
        // After a stall the game slows down, and does not leap.
        const MAX_FRAME_SECONDS: f32 = 0.1;
        let now = Instant::now();
        self.game.update((now - self.last_frame).as_secs_f32().min(MAX_FRAME_SECONDS));
        self.last_frame = now;
        match &mut self.graphics {
            Some(graphics) => graphics.draw(&self.game),
            None => Ok(()),
        }
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Box<dyn Error>) {
        self.outcome = Err(error);
        event_loop.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match Graphics::open(event_loop) {
            Ok(graphics) => self.graphics = Some(graphics),
            Err(error) => self.fail(event_loop, error),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Focused(false) => self.game.held_keys.clear(),
            WindowEvent::KeyboardInput { event, .. } => match event.physical_key {
                PhysicalKey::Code(KeyCode::Escape) => event_loop.exit(),
                PhysicalKey::Code(key) if event.state.is_pressed() => _ = self.game.held_keys.insert(key),
                PhysicalKey::Code(key) => _ = self.game.held_keys.remove(&key),
                PhysicalKey::Unidentified(_) => {}
            },
            WindowEvent::RedrawRequested => {
                if let Err(error) = self.advance_and_draw() {
                    self.fail(event_loop, error);
                }
            }
            _ => {}
        }
    }

    /// The surface has to go while the event loop is still connected to the display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.graphics = None;
    }
}
