//! Lines drawn over the model: tags, wireframe, normals, bounds, the selection, a floor grid and the player's box.

use std::collections::HashSet;
use std::f32::consts::TAU;

use glam::{Affine3A, BVec3, Vec2, Vec3};
use md3::material::Material;
use md3::{Bounds, Model, Placed, Surface};

use super::selection::{CLICKED, SELECTED};
use crate::play::stage::Label;
use crate::render::{Color, Frame, Line};

pub(super) const STORED: Color = [0xff, 0xb8, 0x48, 255];
pub(super) const COMPUTED: Color = [0x50, 0xe0, 0xc0, 255];
const WIRE: Color = [0xf0, 0xf4, 0xff, 190];
const NORMAL: Color = [0x90, 0xe0, 0x60, 220];
const AXES: [Color; 3] = [[0xff, 0x70, 0x60, 255], [0x70, 0xe0, 0x60, 255], [0x70, 0xa0, 0xff, 255]];
const CIRCLE_SEGMENTS: u32 = 48;
const PLAYER_BOX: Color = [0x70, 0xa0, 0xff, 255];
/// Quake 3's player: half the width of its box, and the heights above the floor of its top and of its crouched top.
const PLAYER_HALF_WIDTH: f32 = 15.0;
const PLAYER_HEIGHTS: [f32; 2] = [56.0, 40.0];

/// The space that the game gives a standing player.
pub(super) fn player_box(floor: f32) -> Bounds {
    let corner = Vec2::splat(PLAYER_HALF_WIDTH);
    Bounds { min: (-corner).extend(floor), max: corner.extend(floor + PLAYER_HEIGHTS[0]) }
}

/// A surface in a pose, at a time.
#[derive(Clone, Copy)]
pub(super) struct Drawn<'a> {
    pub placed: &'a Placed<'a>,
    pub surface: &'a Surface,
    pub material: &'a Material,
    pub seconds: f32,
}

impl Drawn<'_> {
    fn positions(self) -> Vec<Vec3> {
        self.material.positions(self.surface, self.placed.frames, self.seconds)
    }
}

/// Its edges and, over everything, those of one triangle.
pub(super) fn add_selection(frame: &mut Frame, drawn: Drawn<'_>, triangle: Option<usize>) {
    let (positions, transform, triangles) =
        (drawn.positions(), drawn.placed.transform, drawn.surface.triangles());
    Pencil { lines: &mut frame.lines, transform }.edges(&positions, triangles, SELECTED, 1.1);
    let clicked = triangle.and_then(|index| triangles.get(index..=index)).unwrap_or_default();
    Pencil { lines: &mut frame.top_lines, transform }.edges(&positions, clicked, CLICKED, 2.5);
}

#[derive(Clone, Copy)]
pub(super) struct Overlays {
    pub tags: bool,
    pub wireframe: bool,
    pub normals: bool,
    pub boxes: bool,
    pub spheres: bool,
    pub grid: bool,
    pub player_box: bool,
}

impl Default for Overlays {
    fn default() -> Self {
        Self {
            tags: false,
            wireframe: false,
            normals: false,
            boxes: false,
            spheres: false,
            grid: true,
            player_box: false,
        }
    }
}

/// Draws in one piece's own space.
struct Pencil<'a> {
    lines: &'a mut Vec<Line>,
    transform: Affine3A,
}

impl Pencil<'_> {
    fn line(&mut self, start: Vec3, end: Vec3, color: Color, width: f32) {
        let [start, end] = [start, end].map(|point| self.transform.transform_point3(point));
        // Stored bounds can hold anything.
        if start.is_finite() && end.is_finite() {
            self.lines.push(Line { start, end, color, width });
        }
    }

    fn edges(&mut self, positions: &[Vec3], triangles: &[[u32; 3]], color: Color, width: f32) {
        let mut drawn = HashSet::new();
        let edges = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        for (a, b) in edges.filter(|&(a, b)| drawn.insert((a.min(b), a.max(b)))) {
            self.line(positions[a as usize], positions[b as usize], color, width);
        }
    }

    fn cuboid(&mut self, Bounds { min, max }: Bounds, color: Color, width: f32) {
        let corner =
            |bits: u8| Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), max, min);
        for (bits, axis) in
            (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis))).filter(|(bits, axis)| bits & axis == 0)
        {
            self.line(corner(bits), corner(bits | axis), color, width);
        }
    }

    fn sphere(&mut self, center: Vec3, radius: f32, color: Color, width: f32) {
        for (u, v) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
            let point = |segment: u32| {
                let out = Vec2::from_angle(segment as f32 / CIRCLE_SEGMENTS as f32 * TAU) * radius;
                center + u * out.x + v * out.y
            };
            (0..CIRCLE_SEGMENTS)
                .for_each(|segment| self.line(point(segment), point(segment + 1), color, width));
        }
    }
}

impl Overlays {
    /// `size` is the whole subject's.
    pub fn add_surface(&self, frame: &mut Frame, drawn: Drawn<'_>, size: f32) {
        let mut pencil = Pencil { lines: &mut frame.lines, transform: drawn.placed.transform };
        if self.wireframe {
            pencil.edges(&drawn.positions(), drawn.surface.triangles(), WIRE, 0.9);
        }
        if self.normals {
            for (position, normal) in
                drawn.positions().into_iter().zip(drawn.surface.normals(drawn.placed.frames))
            {
                pencil.line(position, position + normal * size * 0.025, NORMAL, 1.0);
            }
        }
    }

    /// The stored ones are drawn wider, so that both show where they agree.
    pub fn add_bounds(&self, frame: &mut Frame, model: &Model, placed: &Placed<'_>) {
        let mut pencil = Pencil { lines: &mut frame.lines, transform: placed.transform };
        let at = model.clamp(placed.frames);
        let Some(exact) = (self.boxes || self.spheres).then(|| model.bounds(at)).flatten() else { return };
        let [from, to] = [at.from, at.to].map(|frame| &model.frames()[frame as usize]);
        if self.boxes {
            let (min, max) = (
                from.bounds.min.lerp(to.bounds.min, at.weight),
                from.bounds.max.lerp(to.bounds.max, at.weight),
            );
            pencil.cuboid(Bounds { min, max }, STORED, 3.0);
            pencil.cuboid(exact, COMPUTED, 1.3);
        }
        if self.spheres {
            let radius = from.radius + (to.radius - from.radius) * at.weight;
            pencil.sphere(from.origin.lerp(to.origin, at.weight), radius, STORED, 3.0);
            let positions = model.surfaces().iter().flat_map(|surface| surface.iter_positions(at));
            let radius = positions.map(|position| position.distance(exact.center())).fold(0.0, f32::max);
            pencil.sphere(exact.center(), radius, COMPUTED, 1.3);
        }
    }

    /// A joint has a tag of one name on both its parts, and gets one label.
    pub fn add_tags(&self, frame: &mut Frame, labels: &mut Vec<Label>, placed: &Placed<'_>, size: f32) {
        let model = &placed.piece.lods[0];
        for (index, name) in model.tag_names().enumerate().filter(|_| self.tags) {
            let transform = placed.transform * model.tag_at(index, placed.frames);
            let mut pencil = Pencil { lines: &mut frame.top_lines, transform };
            Vec3::AXES
                .into_iter()
                .zip(AXES)
                .for_each(|(axis, color)| pencil.line(Vec3::ZERO, axis * size * 0.08, color, 2.2));
            let at = Vec3::from(transform.translation) - Vec3::Z * size * 0.035;
            if !labels.iter().any(|label| label.text == name && label.at.distance(at) < size * 0.02) {
                labels.push(Label { at, text: name.into(), color: [255; 4] });
            }
        }
    }

    /// The box, with a ring where it ends when crouching.
    pub fn add_player_box(&self, frame: &mut Frame, labels: &mut Vec<Label>, floor: f32) {
        if self.player_box {
            let Bounds { min, max } = player_box(floor);
            let mut pencil = Pencil { lines: &mut frame.lines, transform: Affine3A::IDENTITY };
            pencil.cuboid(Bounds { min, max }, PLAYER_BOX, 1.6);
            let crouched = floor + PLAYER_HEIGHTS[1];
            pencil.cuboid(Bounds { min: min.with_z(crouched), max: max.with_z(crouched) }, PLAYER_BOX, 0.6);
            let text = format!("{0} × {0} × {1}", 2.0 * PLAYER_HALF_WIDTH, PLAYER_HEIGHTS[0]);
            labels.push(Label { at: max, text, color: PLAYER_BOX });
        }
    }

    /// Squares a power of two wide, fading out from the origin. The +X line, which is forward, is marked.
    pub fn add_grid(&self, frame: &mut Frame, height: f32, size: f32) {
        const HALF: i32 = 8;
        let spacing = (size / 7.0).log2().round().exp2();
        let point = |x: i32, y: i32| Vec3::new(x as f32 * spacing, y as f32 * spacing, height);
        for (along, across) in
            (-HALF..HALF).flat_map(|a| (-HALF..=HALF).map(move |b| (a, b))).filter(|_| self.grid)
        {
            let fade = (1.0 - Vec2::new(along as f32 + 0.5, across as f32).length() / HALF as f32).max(0.0);
            let grey = [0x90, 0x9c, 0xb0, (110.0 * fade) as u8];
            let forward =
                if across == 0 && along >= 0 { [0xe0, 0x90, 0x80, (220.0 * fade) as u8] } else { grey };
            frame.lines.push(Line {
                start: point(along, across),
                end: point(along + 1, across),
                color: forward,
                width: 1.0,
            });
            frame.lines.push(Line {
                start: point(across, along),
                end: point(across, along + 1),
                color: grey,
                width: 1.0,
            });
        }
    }
}
