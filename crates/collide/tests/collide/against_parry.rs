//! Against parry2d, away from the boundary: it iterates to a tolerance, and has its own rules for touching.

use collide::{Circle, Ray, Shape, Vec2};
use parry2d::math::{Pose, Vector};
use parry2d::query::{self, ShapeCastOptions};
use parry2d::shape::{ConvexPolygon, RoundShape, SharedShape};

use crate::support::{Random, assert_near};

const CASES: usize = 20_000;
const MARGIN: f32 = 0.01;

/// parry's search for the nearest points of a polygon can stop this short.
fn tolerance(shapes: &[Shape]) -> f32 {
    if shapes.iter().any(|shape| matches!(shape, Shape::Convex(_))) { MARGIN } else { 1e-3 }
}

fn theirs(vector: Vec2) -> Vector {
    vector.to_array().into()
}

fn ours(vector: Vector) -> Vec2 {
    vector.to_array().into()
}

fn posed(shape: Shape) -> (Pose, SharedShape) {
    grown(shape, 0.0)
}

/// `shape` in parry's types, with `margin` added all round.
fn grown(shape: Shape, margin: f32) -> (Pose, SharedShape) {
    let center = shape.bounds().center();
    let half = shape.bounds().size() / 2.0;
    let shape = match shape {
        Shape::Circle(circle) => SharedShape::ball(circle.radius + margin),
        Shape::Convex(convex) => {
            let corners: Vec<Vector> = convex.corners().map(|corner| theirs(corner - center)).collect();
            let radius = convex.radius() + margin;
            match corners[..] {
                [a, b] => SharedShape::capsule(a, b, radius),
                _ => SharedShape::new(RoundShape {
                    inner_shape: ConvexPolygon::from_convex_polyline_unmodified(corners).unwrap(),
                    border_radius: radius,
                }),
            }
        }
        _ => SharedShape::cuboid(half.x + margin, half.y + margin),
    };
    (Pose::from_translation(theirs(center)), shape)
}

/// Our shape to match `grown(shape, MARGIN)`. A polygon cannot be made smaller, so comparisons start from this.
fn with_margin(shape: Shape) -> Shape {
    match shape {
        Shape::Circle(circle) => Shape::new(Circle::new(circle.center, circle.radius + MARGIN)),
        Shape::Convex(convex) => Shape::new(convex.rounded(MARGIN)),
        _ => Shape::new(shape.bounds().expanded(MARGIN)),
    }
}

fn shape(random: &mut Random) -> Shape {
    random.any_shape(Vec2::ZERO, 3.0, 2.0)
}

#[test]
fn tests_distances_and_contacts() {
    let mut random = Random(1);
    let mut contacts = 0;
    let mut other_normals = 0;
    for _ in 0..CASES {
        let a = shape(&mut random);
        let b = shape(&mut random);
        let (at_a, shape_a) = posed(a);
        let (at_b, shape_b) = posed(b);
        // parry finds depths between curved sides only roughly, so it is given the cores.
        let radius = |shape| match shape {
            Shape::Convex(convex) => convex.radius(),
            Shape::Circle(circle) => circle.radius,
            _ => 0.0,
        };
        let [(_, core_a), (_, core_b)] = [a, b].map(|shape| grown(shape, -radius(shape)));
        let mut expected = query::contact(&at_a, &*core_a, &at_b, &*core_b, 100.0).unwrap().unwrap();
        expected.dist -= radius(a) + radius(b);
        assert!(
            (a.signed_distance(&b) - expected.dist).abs() < tolerance(&[a, b]),
            "{a:?} {b:?} {expected:?}"
        );
        if expected.dist.abs() > MARGIN {
            let intersecting =
                query::intersection_test(&at_a, &*shape_a, &at_b, &*shape_b).unwrap().intersecting;
            assert_eq!((a.intersects(&b), a.overlaps(&b)), (intersecting, intersecting), "{a:?} {b:?}");
            if let Some(contact) = a.contact(&b) {
                contacts += 1;
                other_normals += usize::from(!contact.normal.abs_diff_eq(ours(expected.normal1), 1e-2));
            }
        }
    }
    // Where two ways out are all but equally short, either is right.
    assert!(contacts > CASES / 10 && other_normals <= contacts / 1000, "{other_normals} of {contacts}");
}

#[test]
fn sweeps() {
    let mut random = Random(2);
    let mut hits = 0;
    for _ in 0..CASES {
        let a = shape(&mut random);
        let b = shape(&mut random);
        let motion = random.point(6.0);
        let cast = |margin| {
            let (at_a, shape_a) = grown(a, margin);
            let (at_b, shape_b) = posed(b);
            let options = ShapeCastOptions::with_max_time_of_impact(1.0);
            let hit =
                query::cast_shapes(&at_a, theirs(motion), &*shape_a, &at_b, Vector::ZERO, &*shape_b, options);
            hit.unwrap().map_or(f32::INFINITY, |hit| hit.time_of_impact)
        };
        // Our hit must come between parry's for a slightly larger and a slightly smaller mover.
        if a.distance(&b) > 4.0 * MARGIN {
            let t = with_margin(a).sweep(motion, &b).map_or(f32::INFINITY, |hit| hit.t);
            let [early, late] = [2.0 * MARGIN, 0.0].map(cast);
            assert!(early <= t && t <= late, "{a:?} {motion} {b:?}: {early} {t} {late}");
            hits += usize::from(t <= 1.0);
        }
    }
    assert!(hits > CASES / 20, "only {hits} hits");
}

#[test]
fn rays_and_points() {
    let mut random = Random(3);
    let mut hits = 0;
    let mut other_normals = 0;
    for _ in 0..CASES {
        let shape = shape(&mut random);
        let ray = Ray::new(random.point(5.0), random.point(2.0));
        let (at, their_shape) = posed(shape);
        let projection = their_shape.project_point(&at, theirs(ray.origin), true);
        let [found, expected] = [shape.closest_point(ray.origin).unwrap(), ours(projection.point)];
        assert!(
            (found.distance(ray.origin) - expected.distance(ray.origin)).abs() < tolerance(&[shape]),
            "{shape:?} {ray:?} {found} {expected}"
        );
        assert!(shape.distance(&Circle::new(found, 0.0)) < 1e-5, "{shape:?} {found}");

        let their_ray = query::Ray::new(theirs(ray.origin), theirs(ray.direction));
        let [outer, expected, inner] = [2.0 * MARGIN, MARGIN, 0.0].map(|by| {
            let (at, shape) = grown(shape, by);
            shape.cast_ray_and_get_normal(&at, &their_ray, f32::MAX, true)
        });
        let shape = with_margin(shape);
        if outer.is_some() == inner.is_some() {
            assert_eq!(ray.cast(&shape).is_some(), expected.is_some(), "{ray:?} {shape:?}");
            if let Some((hit, expected)) = ray.cast(&shape).zip(expected).filter(|(hit, _)| hit.t > 0.0) {
                assert_near(
                    hit.point,
                    ray.origin + ray.direction * expected.time_of_impact,
                    tolerance(&[shape]),
                );
                other_normals += usize::from(!hit.normal.abs_diff_eq(ours(expected.normal), 0.05));
                hits += 1;
            }
        }
    }
    // On the tight arcs of a barely rounded polygon, a small error in the point is a large one in the normal.
    assert!(hits > CASES / 20 && other_normals <= hits / 100, "{other_normals} of {hits}");
}
