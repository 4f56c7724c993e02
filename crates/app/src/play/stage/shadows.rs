//! The shadows that obstacles throw on the floor.

use collide::Shape;
use glam::Vec2;

use super::polygon::{edges, outward, polygon_of};
use super::scenery::SUN;
use crate::render::{Color, ColoredEdge, Frame, Shadow};

const DARKNESS: f32 = 0.42;
/// The width of a shadow's blurred edge, in units.
const SOFTNESS: f32 = 7.0;
/// How far a shadow reaches past its shape, so that it shows on the lit side too.
const SPREAD: f32 = 2.0;

/// Adds the shadow of a shape that stands `height` tall.
pub(super) fn add(frame: &mut Frame, shape: &Shape, height: f32, pixels_per_unit: f32) {
    let throw = -SUN.truncate() / SUN.z * height;
    let (center, half_size, radius) = match *shape {
        Shape::Aabb(aabb) => (aabb.min.midpoint(aabb.max), aabb.size() / 2.0, 0.0),
        Shape::Circle(circle) => (circle.center, Vec2::ZERO, circle.radius),
        _ => return paint_polygon(frame, shape, throw, pixels_per_unit),
    };
    let radius = radius + SPREAD;
    frame.shadows.push(Shadow { center, half_size, throw, radius, softness: SOFTNESS, darkness: DARKNESS });
}

/// The shader knows only boxes and circles, so any other shape's shadow is painted. A fringe softens it, unless that
/// would be thinner than a pixel.
fn paint_polygon(frame: &mut Frame, shape: &Shape, throw: Vec2, pixels_per_unit: f32) {
    const DARK: Color = [0, 0, 0, (255.0 * DARKNESS) as u8];
    let tolerance = (0.25 / pixels_per_unit).max(1.0);
    let shadow = smeared(&polygon_of(shape, tolerance), throw);
    frame.fill(&shadow, DARK);
    if SOFTNESS * pixels_per_unit < 1.0 {
        return;
    }

    let dark = |ends| ColoredEdge { ends, color: DARK };
    let clear = |ends| ColoredEdge { ends, color: [0; 4] };
    let fringe_of = |edge| outward(edge).normalize_or_zero() * SOFTNESS;
    let sides: Vec<[Vec2; 2]> = edges(&shadow).collect();
    for [side, next_side] in edges(&sides) {
        let fringe = fringe_of(side);
        frame.fill_between(dark(side), clear(side.map(|end| end + fringe)));
        // A wedge closes the gap between this side's fringe and the next one's.
        let corner = side[1];
        frame.fill_between(dark([corner; 2]), clear([corner + fringe, corner + fringe_of(next_side)]));
    }
}

/// A convex polygon whose edges that face along `throw` have moved by it.
fn smeared(corners: &[Vec2], throw: Vec2) -> Vec<Vec2> {
    let mut smeared = Vec::new();
    for edge in edges(corners) {
        let is_in_shade = outward(edge).normalize_or_zero().dot(throw) > 0.0;
        smeared.extend(edge.map(|end| if is_in_shade { end + throw } else { end }));
    }
    // Neighbouring edges that moved alike share an end.
    smeared.dedup();
    if smeared.len() > 1 && smeared.first() == smeared.last() {
        smeared.pop();
    }
    smeared
}
