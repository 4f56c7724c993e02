//! Builds the floor, the walls, and a crate or pillar for each obstacle.

use std::f32::consts::TAU;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use collide::{Aabb, Circle, Shape};
use glam::{Vec2, Vec3, vec2};

use super::Picture;

/// Unit vector towards the arena's key light, which is over the camera's left shoulder.
pub(crate) const SUN: Vec3 = Vec3::new(-0.48, -0.36, 0.8);

const FLOOR_TILE: f32 = 256.0;
const WALL_HEIGHT: f32 = 32.0;
const WALL_THICKNESS: f32 = 14.0;
const WALL_TILE: f32 = WALL_HEIGHT * 4.0;
/// How far from a wall the floor is darkened.
const WALL_SHADE: f32 = 40.0;
const CRATE_HEIGHT: f32 = 48.0;
const PILLAR_HEIGHT: f32 = 80.0;
const PILLAR_SIDES: u32 = 32;
/// How much of its light a side keeps where it meets the floor.
const FOOT_LIGHT: f32 = 0.72;

/// Triangles that never move, grouped by image.
pub(crate) struct Scenery {
    pub size: Vec2,
    /// Under everything else, so it needs no depth test.
    pub floor: Patch,
    pub solids: [Patch; 4],
}

pub(crate) struct Patch {
    pub picture: Arc<Picture>,
    /// Three to a triangle, counter-clockwise.
    pub vertices: Vec<SceneryVertex>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct SceneryVertex {
    position: Vec3,
    uv: Vec2,
    light: f32,
}

impl Scenery {
    /// `picture` loads an image by its name in the assets.
    pub fn new(size: Vec2, obstacles: &[Shape], mut picture: impl FnMut(&str) -> Arc<Picture>) -> Self {
        let [mut floor, mut walls, mut crates, mut pillars, mut caps] =
            ["floor", "wall", "crate", "pillar", "cap"].map(|name| Patch {
                picture: picture(&format!("textures/arena/{name}.png")),
                vertices: Vec::new(),
            });
        floor.add_floor(size / 2.0);
        walls.add_walls(size / 2.0);
        for obstacle in obstacles {
            let height = height_of(obstacle);
            match *obstacle {
                Shape::Aabb(aabb) => crates.add_crate(aabb, height),
                Shape::Circle(circle) => add_pillar(&mut pillars, &mut caps, circle, height),
            }
        }
        Self { size, floor, solids: [walls, crates, pillars, caps] }
    }
}

/// Collision is flat, so an obstacle's height is only for show.
pub(crate) fn height_of(obstacle: &Shape) -> f32 {
    match obstacle {
        Shape::Aabb(aabb) => (aabb.max - aabb.min).min_element().clamp(WALL_HEIGHT, CRATE_HEIGHT),
        Shape::Circle(_) => PILLAR_HEIGHT,
    }
}

fn light_on(normal: Vec3) -> f32 {
    0.62 + 0.55 * normal.dot(SUN).max(0.0)
}

/// Counter-clockwise from the lowest.
fn corners(min: Vec2, max: Vec2) -> [Vec2; 4] {
    [min, vec2(max.x, min.y), max, vec2(min.x, max.y)]
}

fn vertex(at: Vec2, z: f32, uv: Vec2, light: f32) -> SceneryVertex {
    SceneryVertex { position: at.extend(z), uv, light }
}

impl Patch {
    fn add_quad(&mut self, [a, b, c, d]: [SceneryVertex; 4]) {
        self.vertices.extend([a, b, c, a, c, d]);
    }

    /// An upright face, seen with `ends[0]` on the left.
    fn add_side(&mut self, ends: [Vec2; 2], height: f32, u: [f32; 2], light: [f32; 2]) {
        let foot = |i: usize| vertex(ends[i], 0.0, vec2(u[i], 1.0), light[i] * FOOT_LIGHT);
        let top = |i: usize| vertex(ends[i], height, vec2(u[i], 0.0), light[i]);
        self.add_quad([foot(0), foot(1), top(1), top(0)]);
    }

    fn add_flat_side(&mut self, left: Vec2, right: Vec2, height: f32, tile: f32) {
        let light = light_on((left - right).perp().normalize_or_zero().extend(0.0));
        self.add_side([left, right], height, [0.0, repeats(left.distance(right), tile)], [light; 2]);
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

    fn add_walls(&mut self, half: Vec2) {
        let (inner, outer) = (corners(-half, half), corners(-half - WALL_THICKNESS, half + WALL_THICKNESS));
        for (i, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            self.add_flat_side(inner[next], inner[i], WALL_HEIGHT, WALL_TILE);
            self.add_flat_side(outer[i], outer[next], WALL_HEIGHT, WALL_TILE);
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

    /// A long box is drawn as a row of crates.
    fn add_crate(&mut self, aabb: Aabb, height: f32) {
        let size = aabb.max - aabb.min;
        let tile = size.min_element().clamp(height, 2.0 * CRATE_HEIGHT);
        let base = corners(aabb.min, aabb.max);
        for (i, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            self.add_flat_side(base[i], base[next], height, tile);
        }
        let uvs = corners(vec2(0.0, repeats(size.y, tile)), vec2(repeats(size.x, tile), 0.0));
        self.add_quad([0, 1, 2, 3].map(|i| vertex(base[i], height, uvs[i], light_on(Vec3::Z))));
    }
}

fn add_pillar(sides: &mut Patch, caps: &mut Patch, circle: Circle, height: f32) {
    let wraps = repeats(circle.radius * TAU, 2.5 * height);
    let cap = |out: Vec2| {
        vertex(
            circle.center + out * circle.radius,
            height,
            vec2(out.x, -out.y) * 0.49 + 0.5,
            light_on(Vec3::Z),
        )
    };
    for side in 0..PILLAR_SIDES {
        let turns = [side, side + 1].map(|step| step as f32 / PILLAR_SIDES as f32);
        let out = turns.map(|turn| Vec2::from_angle(turn * TAU));
        let ends = out.map(|out| circle.center + out * circle.radius);
        sides.add_side(
            ends,
            height,
            turns.map(|turn| turn * wraps),
            out.map(|out| light_on(out.extend(0.0))),
        );
        caps.vertices.extend([cap(Vec2::ZERO), cap(out[0]), cap(out[1])]);
    }
}

/// Whole copies of an image, so that its border lands on the edges.
fn repeats(length: f32, tile: f32) -> f32 {
    (length / tile).round().max(1.0)
}
