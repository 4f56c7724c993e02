//! How collision bounds look.

use collide::Shape;

use crate::render::{Color, Frame, Outline, Pen};

pub(crate) const HIT: Color = [0xff, 0x20, 0x20, 255];
pub(crate) const CLEAR: Color = [0x20, 0xe0, 0xf0, 255];

/// A hit differs in width and fill too, so that it shows without colour vision.
const HIT_PEN: Pen = Pen { color: HIT, width: 3.5, fill: 0.2, hidden: 1.0 };
const CLEAR_PEN: Pen = Pen { color: CLEAR, width: 2.0, fill: 0.0, hidden: 1.0 };

/// An actor's bounds are about this many units across.
const USUAL_SIZE: f32 = 30.0;
/// Bounds smaller than this many points get thinner lines, which would otherwise fill them.
const THIN_BELOW: f32 = 24.0;
/// Clear bounds fade out between these sizes, in points, and leave only the hits.
const FADE: [f32; 2] = [4.0, 8.0];

/// Whether, at `scale` points to a unit, an actor's bounds are too small to tell apart.
#[inline]
pub(super) fn is_dot(scale: f32) -> bool {
    scale * USUAL_SIZE < FADE[0]
}

/// Adds an actor's bound, seen at `scale` points to a unit. Hits go on top.
#[inline]
pub(super) fn add(frame: &mut Frame, shape: Shape, hit: bool, scale: f32) {
    let pen = pen(hit, scale);
    if hit {
        frame.top_outlines.push(outline(shape, pen));
    } else if pen.color[3] > 0 {
        frame.outlines.push(outline(shape, pen));
    }
}

/// A clear obstacle's outline is fainter where it runs behind a solid, as a drawing's hidden lines are.
pub(super) fn add_obstacle(frame: &mut Frame, shape: Shape, hit: bool, scale: f32) {
    let pen = pen(hit, scale);
    if hit {
        frame.top_outlines.push(outline(shape, pen));
    } else {
        // The obstacle itself covers the inner half.
        frame.outlines.push(outline(shape, Pen { width: pen.width * 2.0, hidden: 0.25, ..pen }));
    }
}

#[inline]
fn pen(hit: bool, scale: f32) -> Pen {
    let size = scale * USUAL_SIZE;
    let mut pen = if hit { HIT_PEN } else { CLEAR_PEN };
    pen.width *= (size / THIN_BELOW).clamp(0.3, 1.0);
    if !hit {
        pen.color[3] = (255.0 * ((size - FADE[0]) / (FADE[1] - FADE[0])).clamp(0.0, 1.0)) as u8;
    }
    pen
}

#[inline]
fn outline(shape: Shape, pen: Pen) -> Outline {
    match shape {
        Shape::Aabb(aabb) => Outline::rectangle(aabb.min, aabb.max, pen),
        Shape::Circle(circle) => Outline::circle(circle.center, circle.radius, pen),
    }
}
