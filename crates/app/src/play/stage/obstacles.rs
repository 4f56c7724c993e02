//! Puts the obstacles that are in view into the frame, with their shadows and outlines.

use arena::{BoundsMode, Obstacle, ObstacleMotion, Sim};
use collide::{AnyShape, Circle};
use glam::{Vec2, Vec3Swizzles};

use super::{bounds, surroundings};
use crate::content::{Placement, SUN, add_prism, fits_a_prop, height_of, outline_of};
use crate::render::{Frame, Lens, Shadow};

/// Higher than any obstacle, and than any throws its shadow.
const TALLEST: f32 = 96.0;
/// Smaller than this many pixels, anything passes for a crate.
const LEAST_PRISM_PIXELS: f32 = 4.0;
const SHADOW_DARKNESS: f32 = 0.42;
const SHADOW_SOFTNESS: f32 = 7.0;

pub(super) fn add(frame: &mut Frame, lens: &Lens, sim: &Sim, alpha: f32) {
    sim.for_each_obstacle_in(super::floor_in_view(lens, TALLEST), |index| {
        let (shape, (listed, offset)) = (sim.obstacle(index, alpha), sim.obstacle_source(index));
        let (obstacle, bounds) = (&sim.listed_obstacles()[listed], shape.bounds());
        let (center, height, reach) =
            (bounds.min.midpoint(bounds.max), height_of(obstacle), bounds.size().length() / 2.0);
        let scale = lens.view.pixels_per_unit(center.extend(0.0));
        if scale > 0.3 {
            mark_track(frame, obstacle, offset);
        }
        if !lens.view.sees(center.extend(0.0), reach + TALLEST) {
            return;
        }
        if fits_a_prop(obstacle) || 2.0 * reach * scale < LEAST_PRISM_PIXELS {
            let (prop, placement) =
                Placement::of(&shape, height, scale.max(lens.view.pixels_per_unit(center.extend(height))));
            frame.props[prop as usize].push(placement);
        } else {
            add_prism(
                &mut frame.prisms,
                obstacle,
                sim.time(alpha),
                offset,
                0.25 / scale,
                lens.camera.eye.xy(),
            );
        }
        if height * scale > 2.0 {
            add_shadow(frame, &shape, height, scale);
        }
        if sim.bounds_mode() != BoundsMode::Off {
            bounds::add_obstacle(frame, &shape, sim.obstacle_hit(index), scale / frame.point_size);
        }
    });
}

/// It is seen at `scale` pixels to a unit.
pub(super) fn add_shadow(frame: &mut Frame, shape: &AnyShape, height: f32, scale: f32) {
    let throw = -SUN.xy() / SUN.z * height;
    let (center, half_size, radius) = match *shape {
        AnyShape::Aabb(aabb) => (aabb.min.midpoint(aabb.max), aabb.size() / 2.0, 0.0),
        AnyShape::Circle(circle) => (circle.center, Vec2::ZERO, circle.radius),
        _ => return add_smeared(frame, &outline_of(shape, (0.25 / scale).max(1.0)), throw, scale),
    };
    let (softness, darkness) = (SHADOW_SOFTNESS, SHADOW_DARKNESS);
    frame.shadows.push(Shadow { center, half_size, throw, radius: radius + 2.0, softness, darkness });
}

/// The shadow of a convex outline: its edges that face away from the light move by `throw`. A fringe softens it,
/// unless that would be thinner than a pixel.
fn add_smeared(frame: &mut Frame, outline: &[Vec2], throw: Vec2, scale: f32) {
    let edges = |corners: &[Vec2]| -> Vec<[Vec2; 2]> {
        corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&a, &b)| [a, b]).collect()
    };
    let outward = |[from, to]: [Vec2; 2]| (from - to).perp().normalize_or_zero();
    let moved =
        |edge: [Vec2; 2]| edge.map(|end| if outward(edge).dot(throw) > 0.0 { end + throw } else { end });
    let mut smeared: Vec<Vec2> = edges(outline).into_iter().flat_map(moved).collect();
    smeared.dedup();
    smeared.pop_if(|last| outline.len() > 1 && *last == moved([outline[0], outline[1]])[0]);

    let dark = [0, 0, 0, (255.0 * SHADOW_DARKNESS) as u8];
    frame.fill(&smeared, dark);
    if SHADOW_SOFTNESS * scale < 1.0 {
        return;
    }
    let edges = edges(&smeared);
    for (&edge, &next) in edges.iter().zip(edges.iter().cycle().skip(1)) {
        let [out, next_out] = [edge, next].map(|edge| outward(edge) * SHADOW_SOFTNESS);
        frame.fill_between((edge, dark), (edge.map(|end| end + out), [0; 4]));
        frame.fill_between(([edge[1]; 2], dark), ([edge[1] + out, edge[1] + next_out], [0; 4]));
    }
}

/// Paint on the floor shows where something that moves will go.
fn mark_track(frame: &mut Frame, obstacle: &Obstacle, offset: Vec2) {
    let center = obstacle.center() + offset;
    match obstacle.motion {
        Some(ObstacleMotion::Spin(_)) => {
            let farthest = outline_of(&obstacle.shape(), 1.0)
                .into_iter()
                .map(|corner| corner.distance(obstacle.center()));
            surroundings::paint_ring(
                frame,
                Circle::new(center, farthest.fold(0.0, f32::max) + 6.0),
                3.0,
                0.55,
            );
        }
        Some(ObstacleMotion::Slide { by, .. }) => {
            let reach = by.normalize_or_zero() * obstacle.shape().bounds().size().max_element() / 2.0;
            let (ends, side) = ([center - reach, center + by + reach], by.normalize_or_zero().perp() * 2.0);
            frame.fill_between(
                (ends.map(|end| end - side), [0, 0, 0, 150]),
                (ends.map(|end| end + side), [0, 0, 0, 150]),
            );
        }
        _ => {}
    }
}
