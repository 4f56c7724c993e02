//! Triangles for an obstacle that no prop fits: one that is turned, rounded, slanted or moving.

use std::f32::consts::{FRAC_PI_2, TAU};

use arena::Obstacle;
use collide::AnyShape;
use glam::{Vec2, Vec3, vec2};

use super::scenery::{FOOT_LIGHT, WALL_TILE, crate_tile, light_on, repeats, vertex};
use super::{SceneryVertex, height_of};

const DECK_TILE: f32 = 96.0;
const HAZARD_TILE: f32 = 48.0;
/// A box narrower than this is a wall, and not a row of crates.
const THINNEST_CRATE: f32 = 32.0;

/// Which texture a triangle of a prism wears.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Finish {
    Crate,
    Wall,
    Deck,
    Hazard,
}

/// For each [`Finish`], its triangles.
pub(crate) type Prisms = [Vec<[SceneryVertex; 3]>; 4];

/// A shape's outline, counter-clockwise, with curves as straight pieces that stray by about `tolerance`.
pub(crate) fn outline_of(shape: &AnyShape, tolerance: f32) -> Vec<Vec2> {
    let (corners, radius): (Vec<Vec2>, f32) = match shape {
        AnyShape::Circle(circle) => (vec![circle.center], circle.radius),
        AnyShape::Convex(convex) => (convex.corners().collect(), convex.radius()),
        _ => {
            let collide::Aabb { min, max } = shape.bounds();
            (vec![min, vec2(max.x, min.y), max, vec2(min.x, max.y)], 0.0)
        }
    };
    if radius == 0.0 {
        return corners;
    }
    let step = (8.0 * tolerance / radius).sqrt().clamp(TAU / 64.0, FRAC_PI_2);
    let outward =
        |edge: usize| (corners[edge % corners.len()] - corners[(edge + 1) % corners.len()]).perp().to_angle();
    let arc = |(index, &corner): (usize, &Vec2)| {
        let start = outward(index + corners.len() - 1);
        let sweep = if corners.len() == 1 { TAU } else { (outward(index) - start).rem_euclid(TAU) };
        let pieces = (sweep / step).ceil().max(1.0);
        (0..=pieces as u32)
            .map(move |piece| corner + Vec2::from_angle(start + sweep * piece as f32 / pieces) * radius)
    };
    corners.iter().enumerate().flat_map(arc).collect()
}

/// Whether an instance of the crate or the pillar shows it rightly.
pub(crate) fn fits_a_prop(obstacle: &Obstacle) -> bool {
    match obstacle.shape() {
        AnyShape::Circle(_) => true,
        _ => finishes(obstacle)[0] == Finish::Crate && obstacle.angle == 0.0,
    }
}

/// Of its sides and its top.
fn finishes(obstacle: &Obstacle) -> [Finish; 2] {
    match obstacle.shape() {
        _ if obstacle.motion.is_some() => [Finish::Hazard; 2],
        AnyShape::Aabb(aabb) if aabb.size().min_element() >= THINNEST_CRATE => [Finish::Crate; 2],
        _ => [Finish::Wall, Finish::Deck],
    }
}

/// Adds `obstacle` as it is after `ticks`, moved by `offset`. Its textures go with it as it moves. Sides that face
/// away from `eye` are left out.
pub(crate) fn add_prism(
    prisms: &mut Prisms,
    obstacle: &Obstacle,
    ticks: f64,
    offset: Vec2,
    tolerance: f32,
    eye: Vec2,
) {
    let (shape, height, [sides, top]) = (obstacle.shape(), height_of(obstacle), finishes(obstacle));
    let (outline, bounds, center) = (outline_of(&shape, tolerance), shape.bounds(), obstacle.center());
    let (slid, angle) = obstacle.placement(ticks);
    let turn = angle.direction();
    let placed = |point: Vec2| center + turn.rotate(point - center) + slid + offset;

    let mut along = 0.0;
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let length = from.distance(to);
        let (u, v) = match sides {
            Finish::Crate => ([0.0, repeats(length, crate_tile(bounds.size(), height))], 1.0),
            Finish::Hazard => ([along, along + length].map(|at| at / HAZARD_TILE), height / HAZARD_TILE),
            _ => ([along, along + length].map(|at| at / WALL_TILE), 1.0),
        };
        along += length;
        let outward = turn.rotate(from - to).perp();
        if outward.dot(eye - placed(from)) <= 0.0 {
            continue;
        }
        let light = light_on(outward.normalize_or_zero().extend(0.0));
        let [a, b] =
            [(from, u[0]), (to, u[1])].map(|(at, u)| vertex(placed(at), 0.0, vec2(u, v), light * FOOT_LIGHT));
        let [d, c] =
            [(from, u[0]), (to, u[1])].map(|(at, u)| vertex(placed(at), height, vec2(u, 0.0), light));
        prisms[sides as usize].extend([[a, b, c], [a, c, d]]);
    }

    let uv = |point: Vec2| match top {
        Finish::Crate => {
            (point - bounds.min) / bounds.size()
                * bounds.size().map(|side| repeats(side, crate_tile(bounds.size(), height)))
        }
        Finish::Hazard => (point - center) / HAZARD_TILE,
        _ => (point - center) / DECK_TILE,
    };
    let corner = |point: Vec2| vertex(placed(point), height, uv(point) * vec2(1.0, -1.0), light_on(Vec3::Z));
    let fan = outline.windows(2).skip(1).map(|pair| [outline[0], pair[0], pair[1]].map(corner));
    prisms[top as usize].extend(fan);
}

#[cfg(test)]
mod tests {
    use collide::{Circle, Convex};

    use super::*;

    #[test]
    fn an_outline_lies_on_the_shape_and_goes_once_round_it() {
        let triangle = Convex::hull(&[Vec2::ZERO, Vec2::X * 40.0, Vec2::Y * 30.0]).unwrap();
        let capsule = Convex::capsule(Vec2::ZERO, vec2(30.0, 40.0), 10.0);
        let disc = std::f32::consts::PI * 100.0;
        for (shape, area) in [
            (AnyShape::new(triangle), 600.0),
            (AnyShape::new(capsule), 1000.0 + disc),
            (AnyShape::new(Circle::new(Vec2::ONE, 10.0)), disc),
        ] {
            let outline = outline_of(&shape, 0.05);
            assert!(
                outline.iter().all(|&point| shape.signed_distance(&Circle::new(point, 0.0)).abs() < 1e-3)
            );
            let found: f32 =
                outline.iter().zip(outline.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b) / 2.0).sum();
            assert!((found - area).abs() < area * 0.01, "{found} is not {area}");
        }
    }
}
