//! Builds the floor and the walls, and the crate and the pillar that obstacles are drawn with.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use collide::AnyShape;
use glam::{Vec2, Vec3, vec2};
use md3_wgpu::Texture;

/// Unit vector towards the arena's key light, which is over the camera's left shoulder.
pub(crate) const SUN: Vec3 = Vec3::new(-0.48, -0.36, 0.8);

const FLOOR_TILE: f32 = 512.0;
const YARD_TILE: f32 = 128.0;
/// How far the ground goes on beyond the walls, fading as it goes.
const YARD_WIDTH: f32 = 420.0;
pub(crate) const WALL_HEIGHT: f32 = 32.0;
const WALL_THICKNESS: f32 = 14.0;
pub(super) const WALL_TILE: f32 = WALL_HEIGHT * 4.0;
/// How far from a wall the floor is darkened.
const WALL_SHADE: f32 = 40.0;
const CRATE_HEIGHT: f32 = 48.0;
const PILLAR_HEIGHT: f32 = 80.0;
const PILLAR_SIDES: u32 = 32;
const FAR_PILLAR_SIDES: u32 = 8;
/// Under this radius in pixels, the fewer sides are off by less than a quarter of one.
const FAR_PILLAR_PIXELS: f32 = 3.0;
/// How much of its light a side keeps where it meets the floor.
pub(super) const FOOT_LIGHT: f32 = 0.72;

/// Triangles that never move.
pub(crate) struct Scenery {
    pub size: Vec2,
    /// Under everything else, so it needs no depth test.
    pub floor: Patch,
    pub yard: Patch,
    /// For each `Finish`.
    pub finishes: [Texture; 4],
    pub walls: Patch,
    /// One unit in size, to be drawn at each [`Placement`].
    pub props: Vec<(Prop, Patch)>,
}

/// What an obstacle is drawn as.
#[derive(Clone, Copy)]
pub(crate) enum Prop {
    Crate,
    Pillar,
    FarPillar,
}

/// Triangles with one texture.
pub(crate) struct Patch {
    pub texture: Texture,
    /// Three to a triangle, counter-clockwise.
    pub vertices: Vec<SceneryVertex>,
}

/// `Vertex` in `scenery.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct SceneryVertex {
    position: Vec3,
    uv: Vec2,
    light: f32,
    /// What multiplies each of u and v.
    repeat: [u32; 2],
}

const ONCE: u32 = 0;
const REPEATS_X: u32 = 1;
const REPEATS_Y: u32 = 2;

/// `Placement` in `scenery.wgsl`: where a prop stands, and how large it is.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Placement {
    offset: Vec2,
    /// Copies of the image along x and y, or round a pillar.
    repeats: Vec2,
    scale: Vec3,
    /// Multiplies its light.
    pub light: f32,
}

impl Placement {
    pub const IDENTITY: Self = Self { offset: Vec2::ZERO, repeats: Vec2::ONE, scale: Vec3::ONE, light: 1.0 };

    /// For a circle, or for the bounds of anything else, seen at `scale` pixels to a unit.
    pub fn of(obstacle: &AnyShape, height: f32, scale: f32) -> (Prop, Self) {
        match obstacle {
            AnyShape::Circle(circle) => {
                let prop =
                    if circle.radius * scale < FAR_PILLAR_PIXELS { Prop::FarPillar } else { Prop::Pillar };
                let (repeats, scale) =
                    (Vec2::splat(repeats(circle.radius * TAU, 2.5 * height)), Vec2::splat(circle.radius));
                (prop, Self { offset: circle.center, repeats, scale: scale.extend(height), light: 1.0 })
            }
            _ => {
                let (offset, size) = (obstacle.bounds().min, obstacle.bounds().size());
                let repeats = size.map(|side| repeats(side, crate_tile(size, height)));
                (Prop::Crate, Self { offset, repeats, scale: size.extend(height), light: 1.0 })
            }
        }
    }
}

/// The length of one crate, where a long box is drawn as a row of them.
pub(super) fn crate_tile(size: Vec2, height: f32) -> f32 {
    size.min_element().clamp(height, 2.0 * CRATE_HEIGHT)
}

impl Scenery {
    /// `texture` loads an image by its name in the assets.
    pub fn new(size: Vec2, texture: impl Fn(&str) -> Texture) -> Self {
        let patch =
            |name| Patch { texture: texture(&format!("textures/arena/{name}.png")), vertices: Vec::new() };
        let [mut floor, mut yard, mut walls, mut unit_crate] = ["floor", "yard", "wall", "crate"].map(patch);
        floor.add_floor(size / 2.0);
        yard.add_yard(size / 2.0 + WALL_THICKNESS);
        walls.add_walls(size / 2.0);
        unit_crate.add_crate();
        let mut props = vec![(Prop::Crate, unit_crate)];
        for (prop, count) in [(Prop::Pillar, PILLAR_SIDES), (Prop::FarPillar, FAR_PILLAR_SIDES)] {
            let [mut sides, mut cap] = ["pillar", "cap"].map(patch);
            add_pillar(&mut sides, &mut cap, count);
            props.extend([(prop, sides), (prop, cap)]);
        }
        let finishes = ["crate", "wall", "deck", "hazard"].map(|name| patch(name).texture);
        Self { size, floor, yard, finishes, walls, props }
    }
}

/// Collision is flat, so an obstacle's height is only for show. It goes by the unturned shape.
pub(crate) fn height_of(obstacle: &arena::Obstacle) -> f32 {
    let height = match obstacle.shape() {
        AnyShape::Circle(_) => PILLAR_HEIGHT,
        AnyShape::Aabb(aabb) => aabb.size().min_element().clamp(WALL_HEIGHT, CRATE_HEIGHT),
        _ => WALL_HEIGHT,
    };
    // A door is lower than the wall that it slides into, or their tops would flicker.
    if obstacle.motion.is_some() { height - 3.0 } else { height }
}

pub(super) fn light_on(normal: Vec3) -> f32 {
    0.62 + 0.55 * normal.dot(SUN).max(0.0)
}

/// Counter-clockwise from the lowest.
fn corners(min: Vec2, max: Vec2) -> [Vec2; 4] {
    [min, vec2(max.x, min.y), max, vec2(min.x, max.y)]
}

pub(super) fn vertex(at: Vec2, z: f32, uv: Vec2, light: f32) -> SceneryVertex {
    SceneryVertex { position: at.extend(z), uv, light, repeat: [ONCE; 2] }
}

impl Patch {
    fn add_quad(&mut self, [a, b, c, d]: [SceneryVertex; 4]) {
        self.vertices.extend([a, b, c, a, c, d]);
    }

    /// An upright face, seen with `ends[0]` on the left.
    fn add_side(&mut self, ends: [Vec2; 2], height: f32, u: [f32; 2], light: [f32; 2], repeat: u32) {
        let foot = |i: usize| vertex(ends[i], 0.0, vec2(u[i], 1.0), light[i] * FOOT_LIGHT);
        let top = |i: usize| vertex(ends[i], height, vec2(u[i], 0.0), light[i]);
        self.add_quad(
            [foot(0), foot(1), top(1), top(0)].map(|v| SceneryVertex { repeat: [repeat, ONCE], ..v }),
        );
    }

    fn add_flat_side(&mut self, left: Vec2, right: Vec2, height: f32, copies: f32, repeat: u32) {
        let light = light_on((left - right).perp().normalize_or_zero().extend(0.0));
        self.add_side([left, right], height, [0.0, copies], [light; 2], repeat);
    }

    fn add_floor(&mut self, half: Vec2) {
        let at = |point: Vec2, light: f32| vertex(point, 0.0, vec2(point.x, -point.y) / FLOOR_TILE, light);
        let open = (half - WALL_SHADE).max(Vec2::ZERO);
        let inner = corners(-open, open).map(|point| at(point, 1.0));
        let outer = corners(-half, half).map(|point| at(point, 0.6));
        self.add_quad(inner);
        for (i, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            self.add_quad([outer[i], outer[next], inner[next], inner[i]]);
        }
    }

    fn add_yard(&mut self, half: Vec2) {
        let ring = |out: f32, light| {
            corners(-half - out, half + out).map(|at| vertex(at, 0.0, vec2(at.x, -at.y) / YARD_TILE, light))
        };
        let rings = [ring(0.0, 0.45), ring(50.0, 0.7), ring(YARD_WIDTH, 0.06)];
        for (inner, outer) in rings.iter().zip(&rings[1..]) {
            for (i, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                self.add_quad([outer[i], outer[next], inner[next], inner[i]]);
            }
        }
    }

    fn add_walls(&mut self, half: Vec2) {
        let (inner, outer) = (corners(-half, half), corners(-half - WALL_THICKNESS, half + WALL_THICKNESS));
        for (i, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            for (left, right) in [(inner[next], inner[i]), (outer[i], outer[next])] {
                self.add_flat_side(left, right, WALL_HEIGHT, repeats(left.distance(right), WALL_TILE), ONCE);
            }
            // The top borrows the trim along the image's upper edge.
            let along = (inner[next] - inner[i]).normalize_or_zero() / WALL_TILE;
            let top = |point: Vec2, v: f32| vertex(point, WALL_HEIGHT, vec2(point.dot(along), v), FOOT_LIGHT);
            self.add_quad([
                top(outer[i], 0.03),
                top(outer[next], 0.03),
                top(inner[next], 0.12),
                top(inner[i], 0.12),
            ]);
        }
    }

    fn add_crate(&mut self) {
        let base = corners(Vec2::ZERO, Vec2::ONE);
        for (i, next, repeat) in [(0, 1, REPEATS_X), (1, 2, REPEATS_Y), (2, 3, REPEATS_X), (3, 0, REPEATS_Y)]
        {
            self.add_flat_side(base[i], base[next], 1.0, 1.0, repeat);
        }
        let top = |at: Vec2| vertex(at, 1.0, vec2(at.x, 1.0 - at.y), light_on(Vec3::Z));
        self.add_quad(base.map(|at| SceneryVertex { repeat: [REPEATS_X, REPEATS_Y], ..top(at) }));
    }
}

fn add_pillar(sides: &mut Patch, cap: &mut Patch, count: u32) {
    let top = |out: Vec2| vertex(out, 1.0, vec2(out.x, -out.y) * 0.49 + 0.5, light_on(Vec3::Z));
    for side in 0..count {
        let turns = [side, side + 1].map(|step| step as f32 / count as f32);
        let out = turns.map(|turn| Vec2::from_angle(turn * TAU));
        sides.add_side(out, 1.0, turns, out.map(|out| light_on(out.extend(0.0))), REPEATS_X);
        cap.vertices.extend([top(Vec2::ZERO), top(out[0]), top(out[1])]);
    }
}

/// Whole copies of an image, so that its border lands on the edges.
pub(super) fn repeats(length: f32, tile: f32) -> f32 {
    (length / tile).round().max(1.0)
}
