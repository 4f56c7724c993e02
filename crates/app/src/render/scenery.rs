//! The textured triangles of the floor, the walls and the obstacles, as `scenery.wgsl` takes them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use md3_wgpu::Texture;

/// Triangles and images that never change. They go to the GPU once.
pub(crate) struct Scenery {
    /// The size of the floor that it was built for.
    pub size: Vec2,
    /// The ground inside the walls and beyond them. It lies under everything else, so it writes no depth.
    pub ground: Vec<Patch>,
    pub walls: Patch,
    /// The patches of each prop. A prop is one unit in size, and is drawn at each of its [`Placement`]s.
    pub props: Vec<(Prop, Patch)>,
    /// The image of each [`Finish`].
    pub finishes: [Texture; Finish::COUNT],
}

/// A shape that many obstacles are copies of.
#[derive(Clone, Copy)]
pub(crate) enum Prop {
    Crate,
    Pillar,
    /// A pillar with fewer sides.
    FarPillar,
}

impl Prop {
    pub const COUNT: usize = 3;
}

/// The image on a face of an obstacle that no prop fits.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Finish {
    Crate,
    Wall,
    Deck,
    /// Warning stripes, for what moves.
    Hazard,
}

impl Finish {
    pub const COUNT: usize = 4;
}

/// Triangles with one texture.
pub(crate) struct Patch {
    pub texture: Texture,
    /// Three vertices for each triangle, counter-clockwise.
    pub vertices: Vec<SceneryVertex>,
}

/// `Vertex` in `scenery.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct SceneryVertex {
    position: Vec3,
    uv: Vec2,
    /// What multiplies the image's colour.
    light: f32,
    /// A [`Repeat`] for u, and one for v.
    repeat: [u32; 2],
}

/// What multiplies a texture coordinate of a prop, so that a long crate shows its image several times.
#[derive(Clone, Copy)]
pub(crate) enum Repeat {
    Once = 0,
    /// The x of the placement's `repeats`.
    AlongX = 1,
    /// The y of the placement's `repeats`.
    AlongY = 2,
}

impl SceneryVertex {
    /// A vertex at `height` over a point of the floor.
    pub fn new(point: Vec2, height: f32, uv: Vec2, light: f32) -> Self {
        Self { position: point.extend(height), uv, light, repeat: [Repeat::Once as u32; 2] }
    }

    pub fn repeating(self, u: Repeat, v: Repeat) -> Self {
        Self { repeat: [u as u32, v as u32], ..self }
    }
}

/// `Placement` in `scenery.wgsl`: where a copy of a prop stands, and how large it is.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Placement {
    pub offset: Vec2,
    /// The copies of the image along x and y, or round a pillar.
    pub repeats: Vec2,
    pub scale: Vec3,
    /// What multiplies the prop's own light.
    pub light: f32,
}

impl Placement {
    /// The placement for triangles that are in the world's space already.
    pub const IDENTITY: Self = Self { offset: Vec2::ZERO, repeats: Vec2::ONE, scale: Vec3::ONE, light: 1.0 };
}
