//! Lines drawn over the model: tags, wireframe, normals, bounds, the selection, a floor grid and the player's box.
//!
//! Where a function takes `size`, that is the longest side of the whole model, which small marks are scaled by.

use std::collections::HashSet;
use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3};
use md3::{Bounds, Model, Placed};

use super::Selection;
use crate::play::stage::Labels;
use crate::render::{Color, Frame, Line, corners_of_box, with_alpha};
use crate::viewer::preview::PosedSurface;

/// The colour of bounds as the file stores them, and as they are computed from the vertices.
pub(crate) const STORED: Color = [0xff, 0xb8, 0x48, 255];
pub(crate) const COMPUTED: Color = [0x50, 0xe0, 0xc0, 255];
/// Stored bounds are drawn wider than computed ones, so that both show where they agree.
const STORED_STROKE: Stroke = Stroke { color: STORED, width: 3.0 };
const COMPUTED_STROKE: Stroke = Stroke { color: COMPUTED, width: 1.3 };
const WIRE: Stroke = Stroke { color: [0xf0, 0xf4, 0xff, 190], width: 0.9 };
const NORMAL: Stroke = Stroke { color: [0x90, 0xe0, 0x60, 220], width: 1.0 };
const AXIS_COLORS: [Color; 3] = [[0xff, 0x70, 0x60, 255], [0x70, 0xe0, 0x60, 255], [0x70, 0xa0, 0xff, 255]];
const PLAYER_BOX: Color = [0x70, 0xa0, 0xff, 255];
const CIRCLE_SEGMENTS: u32 = 48;

// The box of Quake 3's player.
const PLAYER_WIDTH: f32 = 30.0;
const PLAYER_HEIGHT: f32 = 56.0;
const CROUCHED_HEIGHT: f32 = 40.0;

#[derive(Clone, Copy)]
struct Stroke {
    color: Color,
    /// The width, in points.
    width: f32,
}

impl Stroke {
    fn line(self, lines: &mut Vec<Line>, start: Vec3, end: Vec3) {
        // Stored bounds and tags can hold anything.
        if start.is_finite() && end.is_finite() {
            lines.push(Line { start, end, color: self.color, width: self.width });
        }
    }

    /// Draws each edge of the triangles once.
    fn edges(self, lines: &mut Vec<Line>, positions: &[Vec3], triangles: &[[u32; 3]]) {
        let mut drawn = HashSet::new();
        for &[a, b, c] in triangles {
            for [from, to] in [[a, b], [b, c], [c, a]] {
                if drawn.insert([from.min(to), from.max(to)]) {
                    self.line(lines, positions[from as usize], positions[to as usize]);
                }
            }
        }
    }

    fn cuboid(self, lines: &mut Vec<Line>, bounds: Bounds, transform: Affine3A) {
        let corners = corners_of_box(bounds.min, bounds.max).map(|corner| transform.transform_point3(corner));
        // An edge joins two corners whose indices differ in one bit.
        for from in 0..corners.len() {
            for axis_bit in [1, 2, 4] {
                if from & axis_bit == 0 {
                    self.line(lines, corners[from], corners[from | axis_bit]);
                }
            }
        }
    }

    /// Draws a sphere as three circles.
    fn sphere(self, lines: &mut Vec<Line>, center: Vec3, radius: f32, transform: Affine3A) {
        for (u, v) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
            let point = |segment: u32| {
                let out = Vec2::from_angle(segment as f32 / CIRCLE_SEGMENTS as f32 * TAU) * radius;
                transform.transform_point3(center + u * out.x + v * out.y)
            };
            for segment in 0..CIRCLE_SEGMENTS {
                self.line(lines, point(segment), point(segment + 1));
            }
        }
    }
}

pub(super) fn add_wireframe(frame: &mut Frame, posed: &PosedSurface<'_>) {
    WIRE.edges(&mut frame.lines, &posed.positions(), posed.surface.triangles());
}

pub(super) fn add_normals(frame: &mut Frame, posed: &PosedSurface<'_>, size: f32) {
    for (position, normal) in posed.positions().into_iter().zip(posed.normals()) {
        NORMAL.line(&mut frame.lines, position, position + normal * size * 0.025);
    }
}

/// Draws the selected surface's edges and, over everything, those of the triangle that was clicked.
pub(super) fn add_selection(frame: &mut Frame, posed: &PosedSurface<'_>, triangle: Option<usize>) {
    let positions = posed.positions();
    let triangles = posed.surface.triangles();
    Stroke { color: Selection::SURFACE_COLOR, width: 1.1 }.edges(&mut frame.lines, &positions, triangles);
    if let Some(&clicked) = triangle.and_then(|index| triangles.get(index)) {
        Stroke { color: Selection::TRIANGLE_COLOR, width: 2.5 }.edges(
            &mut frame.top_lines,
            &positions,
            &[clicked],
        );
    }
}

/// Draws the stored and the computed box of `model`, which is one of the piece's files.
pub(super) fn add_boxes(frame: &mut Frame, model: &Model, placed: &Placed<'_>) {
    let at = model.clamp(placed.frames);
    let Some(computed) = model.bounds(at) else { return };
    let from = model.frames()[at.from as usize].bounds;
    let to = model.frames()[at.to as usize].bounds;
    let stored = Bounds { min: from.min.lerp(to.min, at.weight), max: from.max.lerp(to.max, at.weight) };
    STORED_STROKE.cuboid(&mut frame.lines, stored, placed.transform);
    COMPUTED_STROKE.cuboid(&mut frame.lines, computed, placed.transform);
}

/// Draws the stored and the computed sphere of `model`, which is one of the piece's files.
pub(super) fn add_spheres(frame: &mut Frame, model: &Model, placed: &Placed<'_>) {
    let at = model.clamp(placed.frames);
    let Some(bounds) = model.bounds(at) else { return };
    let from = &model.frames()[at.from as usize];
    let to = &model.frames()[at.to as usize];
    let stored_radius = from.radius + (to.radius - from.radius) * at.weight;
    STORED_STROKE.sphere(
        &mut frame.lines,
        from.origin.lerp(to.origin, at.weight),
        stored_radius,
        placed.transform,
    );

    let positions = model.surfaces().iter().flat_map(|surface| surface.iter_positions(at));
    let radius = positions.map(|position| position.distance(bounds.center())).fold(0.0, f32::max);
    COMPUTED_STROKE.sphere(&mut frame.lines, bounds.center(), radius, placed.transform);
}

/// Draws the axes and the name of each of a piece's tags.
pub(super) fn add_tags(frame: &mut Frame, labels: &mut Labels, placed: &Placed<'_>, size: f32) {
    let model = placed.piece.model();
    for (index, name) in model.tag_names().enumerate() {
        let tag = placed.transform * model.tag_at(index, placed.frames);
        let origin = Vec3::from(tag.translation);
        for (axis, color) in Vec3::AXES.into_iter().zip(AXIS_COLORS) {
            let tip = tag.transform_point3(axis * size * 0.08);
            Stroke { color, width: 2.2 }.line(&mut frame.top_lines, origin, tip);
        }
        // A joint has a tag of one name on both its parts, and gets one label.
        let below = origin - Vec3::Z * size * 0.035;
        if !labels.list.iter().any(|label| label.text == name && label.at.distance(below) < size * 0.02) {
            labels.add(below, [255; 4], name.into());
        }
    }
}

/// The space that the game gives a player who stands on a floor at that height.
pub(super) fn player_box(floor: f32) -> Bounds {
    let corner = Vec2::splat(PLAYER_WIDTH / 2.0);
    Bounds { min: (-corner).extend(floor), max: corner.extend(floor + PLAYER_HEIGHT) }
}

/// Draws the [`player_box`], with a ring where it ends when crouching.
pub(super) fn add_player_box(frame: &mut Frame, labels: &mut Labels, floor: f32) {
    let standing = player_box(floor);
    let crouched_top = floor + CROUCHED_HEIGHT;
    let ring = Bounds { min: standing.min.with_z(crouched_top), max: standing.max.with_z(crouched_top) };
    Stroke { color: PLAYER_BOX, width: 1.6 }.cuboid(&mut frame.lines, standing, Affine3A::IDENTITY);
    Stroke { color: PLAYER_BOX, width: 0.6 }.cuboid(&mut frame.lines, ring, Affine3A::IDENTITY);
    labels.add(standing.max, PLAYER_BOX, format!("{PLAYER_WIDTH} × {PLAYER_WIDTH} × {PLAYER_HEIGHT}"));
}

/// Draws squares a power of two wide, fading out from the origin. The +X line, which is forward, is marked.
pub(super) fn add_grid(frame: &mut Frame, floor: f32, size: f32) {
    const SQUARES_EACH_SIDE: i32 = 8;
    const GREY: Color = [0x90, 0x9c, 0xb0, 110];
    const FORWARD: Color = [0xe0, 0x90, 0x80, 220];
    let spacing = (size / 7.0).log2().round().exp2();
    let point = |x: i32, y: i32| Vec3::new(x as f32 * spacing, y as f32 * spacing, floor);
    // Each side of each square is a line of its own, so that it can have its own opacity.
    for along in -SQUARES_EACH_SIDE..SQUARES_EACH_SIDE {
        for across in -SQUARES_EACH_SIDE..=SQUARES_EACH_SIDE {
            let from_origin = Vec2::new(along as f32 + 0.5, across as f32).length();
            let fade = (1.0 - from_origin / SQUARES_EACH_SIDE as f32).max(0.0);
            let faded = |color: Color| Stroke {
                color: with_alpha(color, (f32::from(color[3]) * fade) as u8),
                width: 1.0,
            };
            let x_color = if across == 0 && along >= 0 { FORWARD } else { GREY };
            faded(x_color).line(&mut frame.lines, point(along, across), point(along + 1, across));
            faded(GREY).line(&mut frame.lines, point(across, along), point(across, along + 1));
        }
    }
}
