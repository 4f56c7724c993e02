//! Against parry2d, away from the boundary: it iterates to a tolerance, and has its own rules for touching.

use collide::{Ray, Shape, Vec2};
use parry2d::math::{Pose, Vector};
use parry2d::query::{self, ShapeCastOptions};
use parry2d::shape::SharedShape;

use crate::support::{Random, assert_near, shrunk};

const CASES: usize = 20_000;
const MARGIN: f32 = 0.01;

fn theirs(vector: Vec2) -> Vector {
    vector.to_array().into()
}

fn ours(vector: Vector) -> Vec2 {
    vector.to_array().into()
}

fn posed(shape: Shape) -> (Pose, SharedShape) {
    let (center, half) = (shape.bounds().center(), shape.bounds().size() / 2.0);
    let shape = match shape {
        Shape::Aabb(_) => SharedShape::cuboid(half.x, half.y),
        Shape::Circle(circle) => SharedShape::ball(circle.radius),
    };
    (Pose::from_translation(theirs(center)), shape)
}

fn shape(random: &mut Random) -> Shape {
    random.shape(Vec2::ZERO, 3.0, 2.0)
}

#[test]
fn tests_distances_and_contacts() {
    let (mut random, mut contacts, mut other_normals) = (Random(1), 0, 0);
    for _ in 0..CASES {
        let (a, b) = (shape(&mut random), shape(&mut random));
        let ((at_a, shape_a), (at_b, shape_b)) = (posed(a), posed(b));
        let expected = query::contact(&at_a, &*shape_a, &at_b, &*shape_b, 100.0).unwrap().unwrap();
        assert!((a.signed_distance(&b) - expected.dist).abs() < 1e-3, "{a:?} {b:?} {expected:?}");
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
    let (mut random, mut hits) = (Random(2), 0);
    for _ in 0..CASES {
        let (a, b, motion) = (shape(&mut random), shape(&mut random), random.point(6.0));
        let cast = |a| {
            let ((at_a, shape_a), (at_b, shape_b)) = (posed(a), posed(b));
            let options = ShapeCastOptions::with_max_time_of_impact(1.0);
            let hit =
                query::cast_shapes(&at_a, theirs(motion), &*shape_a, &at_b, Vector::ZERO, &*shape_b, options);
            hit.unwrap().map(|hit| hit.time_of_impact)
        };
        // Our hit must come between parry's for a slightly larger and a slightly smaller mover.
        if a.distance(&b) > 2.0 * MARGIN {
            let t = a.sweep(motion, &b).map_or(f32::INFINITY, |hit| hit.t);
            let [early, late] = [-MARGIN, MARGIN].map(|by| cast(shrunk(a, by)).unwrap_or(f32::INFINITY));
            assert!(early <= t && t <= late, "{a:?} {motion} {b:?}: {early} {t} {late}");
            hits += usize::from(t <= 1.0);
        }
    }
    assert!(hits > CASES / 20, "only {hits} hits");
}

#[test]
fn rays_and_points() {
    let (mut random, mut hits) = (Random(3), 0);
    for _ in 0..CASES {
        let (shape, ray) = (shape(&mut random), Ray::new(random.point(5.0), random.point(2.0)));
        let (at, their_shape) = posed(shape);
        let projection = their_shape.project_point(&at, theirs(ray.origin), true);
        assert_near(shape.closest_point(ray.origin).unwrap(), ours(projection.point), 1e-4);

        let their_ray = query::Ray::new(theirs(ray.origin), theirs(ray.direction));
        let [outer, expected, inner] = [-MARGIN, 0.0, MARGIN].map(|by| {
            let (at, shape) = posed(shrunk(shape, by));
            shape.cast_ray_and_get_normal(&at, &their_ray, f32::MAX, true)
        });
        if outer.is_some() == inner.is_some() {
            assert_eq!(ray.cast(&shape).is_some(), expected.is_some(), "{ray:?} {shape:?}");
            if let Some((hit, expected)) = ray.cast(&shape).zip(expected).filter(|_| !projection.is_inside) {
                assert_near(hit.point, ray.origin + ray.direction * expected.time_of_impact, 1e-3);
                assert_near(hit.normal, ours(expected.normal), 1e-2);
                hits += 1;
            }
        }
    }
    assert!(hits > CASES / 20, "only {hits} hits");
}
