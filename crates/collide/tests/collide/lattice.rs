//! Against exact integer arithmetic, on a lattice so coarse that touching and grazing are common.

use std::cmp::Ordering;

use collide::{Aabb, Circle, Ray, Shape, Vec2};

use crate::support::{Random, ulp, v};

type Point = [i128; 2];

/// Every point within `radius` of the box from `min` to `max`.
#[derive(Clone, Copy, Debug)]
struct Exact {
    min: Point,
    max: Point,
    radius: i128,
}

fn dot(a: Point, b: Point) -> i128 {
    a[0] * b[0] + a[1] * b[1]
}

fn cross(a: Point, b: Point) -> i128 {
    a[0] * b[1] - a[1] * b[0]
}

fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

impl Exact {
    /// The moves of `self` that make it meet `other`.
    fn against(self, other: Self) -> Self {
        Self {
            min: minus(other.min, self.max),
            max: minus(other.max, self.min),
            radius: self.radius + other.radius,
        }
    }

    fn gaps(self) -> Point {
        [0, 1].map(|axis| self.min[axis].max(-self.max[axis]))
    }

    /// The sign of the origin's signed distance.
    fn side(self) -> Ordering {
        let outside = self.gaps().map(|gap| gap.max(0));
        if self.gaps().iter().all(|gap| *gap < 0) {
            Ordering::Less
        } else {
            dot(outside, outside).cmp(&self.radius.pow(2))
        }
    }

    fn signed_distance(self) -> f64 {
        let [x, y] = self.gaps().map(|gap| gap as f64);
        x.max(0.0).hypot(y.max(0.0)) + x.max(y).min(0.0) - self.radius as f64
    }

    /// Whether the segment from the origin to `end` gets inside (`Less`), only touches (`Equal`) or misses. The
    /// shape is taken apart into two boxes and four circles.
    fn side_of_segment(self, end: Point) -> Ordering {
        let Self { min, max, radius } = self;
        let corners = |min: Point, max: Point| [min, [min[0], max[1]], max, [max[0], min[1]]];
        let boxes = [[radius, 0], [0, radius]].map(|by| {
            let (min, max) = (minus(min, by), [max[0] + by[0], max[1] + by[1]]);
            // The widest gap along the three axes that could part them.
            let sides = corners(min, max).map(|corner| cross(end, corner));
            let across = sides.into_iter().min().unwrap().max(-sides.into_iter().max().unwrap());
            let gaps = [0, 1].map(|axis| (min[axis] - end[axis].max(0)).max(end[axis].min(0) - max[axis]));
            let side = across.max(gaps[0]).max(gaps[1]).cmp(&0);
            if min[0] < max[0] && min[1] < max[1] { side } else { side.max(Ordering::Equal) }
        });
        let circles = corners(min, max).map(|center| {
            let beyond = minus(center, end);
            if dot(center, end) <= 0 {
                dot(center, center).cmp(&radius.pow(2))
            } else if dot(beyond, end) >= 0 {
                dot(beyond, beyond).cmp(&radius.pow(2))
            } else {
                cross(end, center).pow(2).cmp(&(radius.pow(2) * dot(end, end)))
            }
        });
        boxes.into_iter().chain(circles).min().unwrap()
    }

    /// The same for the whole ray: no shape here is a hundred steps away.
    fn side_of_ray(self, direction: Point) -> Ordering {
        self.side_of_segment(direction.map(|step| step * 100))
    }
}

/// Lays the lattice somewhere among the multiples of 1/64 below 2¹⁷.
struct Lattice {
    origin: Vec2,
    step: f32,
}

impl Lattice {
    fn new(random: &mut Random) -> Self {
        let reach = random.pick(&[0, 1 << 22]);
        let origin = v(random.int(-reach, reach) as f32, random.int(-reach, reach) as f32) / 64.0;
        let any = random.int(1, 100_000);
        Self { origin, step: random.pick(&[1, 64, any]) as f32 / 64.0 }
    }

    fn vector(&self, [x, y]: Point) -> Vec2 {
        v(x as f32, y as f32) * self.step
    }

    fn shape(&self, random: &mut Random) -> (Exact, Shape) {
        let min = point(random, 5);
        let at = self.origin + self.vector(min);
        if random.one_in(2) {
            let radius = random.int(0, 5).into();
            (Exact { min, max: min, radius }, Circle::new(at, radius as f32 * self.step).into())
        } else {
            let max = min.map(|side| side + i128::from(random.int(0, 4)));
            (Exact { min, max, radius: 0 }, Aabb::new(at, self.origin + self.vector(max)).into())
        }
    }

    fn tolerance(&self, shapes: [&Shape; 2]) -> f32 {
        self.step * 1e-5 + 2.0 * ulp(shapes[0]).max(ulp(shapes[1]))
    }
}

fn point(random: &mut Random, reach: i32) -> Point {
    [(); 2].map(|()| random.int(-reach, reach).into())
}

fn distance_to_boundary(shape: &Shape, point: Vec2) -> f32 {
    shape.signed_distance(&Aabb::new(point, point)).abs()
}

const CASES: usize = 200_000;

#[test]
fn tests_distances_and_contacts() {
    let (mut random, mut touching) = (Random(1), 0);
    for _ in 0..CASES {
        let lattice = Lattice::new(&mut random);
        let ((exact_a, a), (exact_b, b)) = (lattice.shape(&mut random), lattice.shape(&mut random));
        let (side, tolerance) = (exact_a.against(exact_b).side(), lattice.tolerance([&a, &b]));
        let distance = (exact_a.against(exact_b).signed_distance() * f64::from(lattice.step)) as f32;
        touching += usize::from(side.is_eq());

        assert_eq!((a.intersects(&b), a.overlaps(&b)), (side.is_le(), side.is_lt()), "{a:?} {b:?}");
        assert!((a.signed_distance(&b) - distance).abs() <= distance.abs() * 1e-6, "{a:?} {b:?}");
        assert_eq!(a.contact(&b).is_some(), side.is_le(), "{a:?} {b:?}");
        if let Some(contact) = a.contact(&b) {
            assert!((contact.depth + distance).abs() <= lattice.step * 1e-5, "{a:?} {b:?}");
            assert_eq!(contact.depth == 0.0, side.is_eq(), "{a:?} {b:?}");
            assert!((contact.normal.length() - 1.0).abs() < 1e-6, "{a:?} {b:?}");
            let parted = b.translated(contact.normal * contact.depth);
            assert!(a.signed_distance(&parted).abs() <= tolerance, "{a:?} {b:?}");
            assert!(distance_to_boundary(&b, contact.point) <= tolerance, "{a:?} {b:?}");
            let back = b.contact(&a).unwrap();
            let is_tie = back.normal == contact.normal && contact.normal.min_element() == 0.0;
            assert!(back.depth == contact.depth && (back.normal == -contact.normal || is_tie), "{a:?} {b:?}");
        }
        assert_eq!(a.closest_points(&b).is_some(), side.is_ge());
        if let Some([p, q]) = a.closest_points(&b) {
            assert!((p.distance(q) - distance).abs() <= tolerance, "{a:?} {b:?}");
            assert!(distance_to_boundary(&a, p).max(distance_to_boundary(&b, q)) <= tolerance, "{a:?} {b:?}");
        }
    }
    assert!(touching > CASES / 30, "only {touching} cases touch");
}

#[test]
fn sweeps() {
    let (mut random, mut grazes, mut hits_at_the_end) = (Random(2), 0, 0);
    for _ in 0..CASES {
        let lattice = Lattice::new(&mut random);
        let ((exact_a, a), (exact_b, b)) = (lattice.shape(&mut random), lattice.shape(&mut random));
        let (exact, steps) = (exact_a.against(exact_b), point(&mut random, 8));
        let (motion, tolerance) = (lattice.vector(steps), lattice.tolerance([&a, &b]));
        let (hit, case) = (a.sweep(motion, &b), (a, motion, b));

        if exact.side().is_lt() {
            // Whole numbers leave no true slope as gentle as this margin.
            let contact = a.contact(&b).unwrap();
            assert_eq!(hit.is_some(), motion.dot(contact.normal) > 1e-3 * lattice.step, "{case:?}");
            assert!(
                hit.is_none_or(|hit| hit.t == 0.0 && hit.normal.abs_diff_eq(-contact.normal, 1e-6)),
                "{case:?}"
            );
            continue;
        }
        let moves = steps != [0, 0];
        let expected = moves && exact.side_of_ray(steps).is_lt() && exact.side_of_segment(steps).is_le();
        assert_eq!(hit.is_some(), expected, "{case:?}");
        assert_eq!(
            b.sweep(-motion, &a).map(|hit| (hit.t, -hit.normal)),
            hit.map(|hit| (hit.t, hit.normal)),
            "{case:?}"
        );
        grazes += usize::from(moves && exact.side_of_ray(steps).is_eq());
        if let Some(hit) = hit {
            hits_at_the_end += usize::from(hit.t == 1.0);
            let there = a.translated(motion * hit.t);
            assert_eq!(hit.t == 0.0, exact.side().is_eq(), "{case:?}");
            assert!(hit.t <= 1.0 && there.signed_distance(&b).abs() <= tolerance, "{case:?}");
            assert!(hit.normal.dot(motion) < 0.0 && (hit.normal.length() - 1.0).abs() < 1e-6, "{case:?}");
            assert!(
                distance_to_boundary(&b, hit.point).max(distance_to_boundary(&there, hit.point)) <= tolerance,
                "{case:?}"
            );
            // Only along the true normal does a step away open a gap of the same length.
            let gap = there.translated(hit.normal * lattice.step).distance(&b);
            assert!((gap - lattice.step).abs() <= tolerance, "{case:?}");
        }
    }
    assert!(
        grazes > CASES / 100 && hits_at_the_end > CASES / 300,
        "{grazes} grazes, {hits_at_the_end} at the end"
    );
}

#[test]
fn rays_and_points() {
    let (mut random, mut grazes) = (Random(3), 0);
    for _ in 0..CASES {
        let lattice = Lattice::new(&mut random);
        let ((exact, shape), from, steps) =
            (lattice.shape(&mut random), point(&mut random, 7), point(&mut random, 3));
        let exact = Exact { min: from, max: from, radius: 0 }.against(exact);
        let ray = Ray::new(lattice.origin + lattice.vector(from), lattice.vector(steps));
        let side = if steps == [0, 0] { exact.side() } else { exact.side_of_ray(steps) };
        grazes += usize::from(side.is_eq());

        assert_eq!(shape.contains_point(ray.origin), exact.side().is_le(), "{ray:?} {shape:?}");
        assert_eq!(ray.cast(&shape).is_some(), side.is_le(), "{ray:?} {shape:?}");
        if let Some(hit) = ray.cast(&shape) {
            let tolerance = lattice.tolerance([&shape; 2]);
            assert_eq!(hit.t == 0.0, exact.side().is_le(), "{ray:?} {shape:?}");
            assert!(
                hit.point.abs_diff_eq(ray.origin + ray.direction * hit.t, tolerance),
                "{ray:?} {shape:?}"
            );
            assert!(
                hit.t == 0.0 || distance_to_boundary(&shape, hit.point) <= tolerance,
                "{ray:?} {shape:?}"
            );
            assert!(hit.normal.dot(ray.direction) <= lattice.step * 1e-6, "{ray:?} {shape:?}");
            assert!((hit.normal.length() - 1.0).abs() < 1e-6, "{ray:?} {shape:?}");
        }
    }
    assert!(grazes > CASES / 50, "only {grazes} rays graze");
}
