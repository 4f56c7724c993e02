//! How collision bounds look.

use collide::{Aabb, AnyShape, Circle};

use crate::content::outline_of;
use crate::render::{Color, Frame, Line, Outline, Pen};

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

/// Adds those of an actor's bounds that are shown, each with whether it is hit, seen at `scale` points to a unit.
#[inline]
pub(super) fn add(frame: &mut Frame, aabb: Option<(Aabb, bool)>, circle: Option<(Circle, bool)>, scale: f32) {
    for hit in [false, true] {
        let pen = pen(hit, scale);
        let aabb =
            aabb.filter(|shown| shown.1 == hit).map(|(aabb, _)| Outline::rectangle(aabb.min, aabb.max, pen));
        let outline = match (aabb, circle.filter(|shown| shown.1 == hit)) {
            _ if pen.color[3] == 0 => continue,
            (None, None) => continue,
            (Some(aabb), None) => aabb,
            (None, Some((circle, _))) => Outline::circle(circle.center, circle.radius, pen),
            (Some(aabb), Some((circle, _))) => aabb.with_circle(circle.center, circle.radius),
        };
        let list = match (scale * USUAL_SIZE < THIN_BELOW, hit) {
            (false, false) => &mut frame.outlines,
            (false, true) => &mut frame.top_outlines,
            (true, false) => &mut frame.small_outlines,
            (true, true) => &mut frame.small_top_outlines,
        };
        list.push(outline);
    }
}

/// A clear obstacle's outline is fainter where it runs behind a solid, as a drawing's hidden lines are.
pub(super) fn add_obstacle(frame: &mut Frame, shape: &AnyShape, hit: bool, scale: f32) {
    // The obstacle itself covers the inner half.
    let pen = pen(hit, scale);
    draw(
        frame,
        shape,
        hit,
        if hit { pen } else { Pen { width: pen.width * 2.0, hidden: 0.25, ..pen } },
        scale,
    );
}

/// A shape that stands for itself, in a lesson. It is filled, since it can be taken hold of.
pub(crate) fn add_filled(frame: &mut Frame, shape: &AnyShape, hit: bool) {
    draw(frame, shape, hit, if hit { HIT_PEN } else { Pen { fill: 0.12, ..CLEAR_PEN } }, 2.0);
}

/// Hits go on top.
#[inline]
fn draw(frame: &mut Frame, shape: &AnyShape, hit: bool, pen: Pen, scale: f32) {
    let outline = match *shape {
        _ if pen.color[3] == 0 => return,
        AnyShape::Aabb(aabb) => Outline::rectangle(aabb.min, aabb.max, pen),
        AnyShape::Circle(circle) => Outline::circle(circle.center, circle.radius, pen),
        _ => return draw_edges(frame, shape, hit, pen, scale),
    };
    if hit { &mut frame.top_outlines } else { &mut frame.outlines }.push(outline);
}

fn draw_edges(frame: &mut Frame, shape: &AnyShape, hit: bool, pen: Pen, scale: f32) {
    let corners = outline_of(shape, 0.2 / scale);
    let faded =
        |opacity: f32| [pen.color[0], pen.color[1], pen.color[2], (f32::from(pen.color[3]) * opacity) as u8];
    if pen.fill > 0.0 {
        frame.fill(&corners, faded(pen.fill));
    }
    let edges = |color, width| {
        let line = move |(from, to): (&glam::Vec2, &glam::Vec2)| Line {
            start: from.extend(0.0),
            end: to.extend(0.0),
            color,
            width,
        };
        corners.iter().zip(corners.iter().cycle().skip(1)).map(line)
    };
    if hit {
        frame.top_edges.extend(edges(pen.color, pen.width));
    } else {
        frame.edges.extend(edges(pen.color, pen.width));
        frame.hidden_edges.extend(edges(faded(pen.hidden.sqrt()), pen.width * pen.hidden));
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
