//! Against exact integer arithmetic, on a lattice so coarse that touching and grazing are common.

use std::cmp::Ordering;

use collide::{Aabb, Circle, Convex, Ray, Shape, Vec2};

use crate::support::{Random, ulp, v};

type Point = [i128; 2];

/// Every point within `radius` of a hull, whose corners run anticlockwise.
#[derive(Clone, Debug)]
struct Exact {
    corners: Vec<Point>,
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
    /// The hull of `points`, by Andrew's monotone chain.
    fn around(points: impl IntoIterator<Item = Point>, radius: i128) -> Self {
        let mut points: Vec<Point> = points.into_iter().collect();
        points.sort_unstable();
        points.dedup();
        let mut corners = Vec::new();
        for _ in 0..2 {
            let mut chain: Vec<Point> = Vec::new();
            for &point in &points {
                while matches!(chain[..], [.., a, b] if cross(minus(b, a), minus(point, b)) <= 0) {
                    chain.pop();
                }
                chain.push(point);
            }
            corners.extend(&chain[..chain.len() - 1]);
            points.reverse();
        }
        Self { corners: if corners.is_empty() { points } else { corners }, radius }
    }

    /// The moves of `self` that make it meet `other`.
    fn against(&self, other: &Self) -> Self {
        let moves = self.corners.iter().flat_map(|a| other.corners.iter().map(|b| minus(*b, *a)));
        Self::around(moves, self.radius + other.radius)
    }

    fn sides(&self) -> impl Iterator<Item = (Point, Point)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    fn core_holds_origin(&self) -> bool {
        self.sides().all(|(from, to)| cross(from, to) > 0)
    }

    /// The origin's squared distance from each side, as a fraction.
    fn gaps(&self) -> impl Iterator<Item = (i128, i128)> {
        self.sides().map(|(from, to)| match minus(to, from) {
            side if dot(from, side) >= 0 => (dot(from, from), 1),
            side if dot(to, side) <= 0 => (dot(to, to), 1),
            side => (cross(from, to).pow(2), dot(side, side)),
        })
    }

    /// The sign of the origin's signed distance.
    fn side(&self) -> Ordering {
        let outside = self.gaps().map(|(over, under)| over.cmp(&(self.radius.pow(2) * under))).min().unwrap();
        if self.core_holds_origin() { Ordering::Less } else { outside }
    }

    fn signed_distance(&self) -> f64 {
        let gap =
            self.gaps().map(|(over, under)| (over as f64 / under as f64).sqrt()).fold(f64::MAX, f64::min);
        (if self.core_holds_origin() { -gap } else { gap }) - self.radius as f64
    }

    /// Whether the segment from the origin to `end` gets inside (`Less`), only touches (`Equal`) or misses.
    fn side_of_segment(&self, end: Point) -> Ordering {
        let side = Self::around([[0, 0], end], 0).against(self).side();
        if self.radius > 0 || self.corners.len() > 2 { side } else { side.max(Ordering::Equal) }
    }

    /// [`side_of_segment`](Self::side_of_segment) for the whole ray: no shape here is a hundred steps away.
    fn side_of_ray(&self, direction: Point) -> Ordering {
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
        let radius = random.int(0, 5).into();
        let place = |point| self.origin + self.vector(point);
        match random.int(0, 3) {
            0 => {
                (Exact::around([min], radius), Shape::new(Circle::new(place(min), radius as f32 * self.step)))
            }
            1 => {
                let max = min.map(|side| side + i128::from(random.int(0, 4)));
                let exact = Exact::around([min, [min[0], max[1]], max, [max[0], min[1]]], 0);
                (exact, Shape::new(Aabb::new(place(min), place(max))))
            }
            _ => {
                let count = random.pick(&[1, 2, 2, 3, 4, 8]);
                let points: Vec<Point> = (0..count).map(|_| minus(min, point(random, 3))).collect();
                // Half are made in their place, and half are moved there.
                let by = random.pick(&[Vec2::ZERO, self.origin]);
                let hull =
                    Convex::hull(&points.iter().map(|point| place(*point) - by).collect::<Vec<_>>()).unwrap();
                let radius = random.pick(&[0, radius]);
                let exact = Exact::around(points, radius);
                assert_eq!(hull.corners().len(), exact.corners.len());
                (exact, Shape::new(hull.translated(by).rounded(radius as f32 * self.step)))
            }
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

const CASES: usize = 400_000;

#[test]
fn tests_distances_and_contacts() {
    let mut random = Random(1);
    let mut touching = 0;
    for _ in 0..CASES {
        let lattice = Lattice::new(&mut random);
        let (exact_a, a) = lattice.shape(&mut random);
        let (exact_b, b) = lattice.shape(&mut random);
        let side = exact_a.against(&exact_b).side();
        let tolerance = lattice.tolerance([&a, &b]);
        let distance = (exact_a.against(&exact_b).signed_distance() * f64::from(lattice.step)) as f32;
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
            // In a tie, each order of the shapes prefers the same way.
            let is_tie = back.normal.abs().abs_diff_eq(contact.normal.abs(), 1e-6);
            assert!(back.depth == contact.depth && is_tie, "{a:?} {b:?}");
        }
        assert_eq!(a.closest_points(&b).is_some(), side.is_ge());
        if let Some([p, q]) = a.closest_points(&b) {
            assert!((p.distance(q) - distance).abs() <= tolerance, "{a:?} {b:?}");
            assert!(distance_to_boundary(&a, p).max(distance_to_boundary(&b, q)) <= tolerance, "{a:?} {b:?}");
        }
    }
    assert!(touching > CASES / 60, "only {touching} cases touch");
}

#[test]
fn sweeps() {
    let mut random = Random(2);
    let mut grazes = 0;
    let mut hits_at_the_end = 0;
    for _ in 0..CASES {
        let lattice = Lattice::new(&mut random);
        let (exact_a, a) = lattice.shape(&mut random);
        let (exact_b, b) = lattice.shape(&mut random);
        let exact = exact_a.against(&exact_b);
        let steps = point(&mut random, 8);
        let motion = lattice.vector(steps);
        let tolerance = lattice.tolerance([&a, &b]);
        let hit = a.sweep(motion, &b);
        let case = (a, motion, b);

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
    let mut random = Random(3);
    let mut grazes = 0;
    for _ in 0..CASES {
        let lattice = Lattice::new(&mut random);
        let (exact, shape) = lattice.shape(&mut random);
        let from = point(&mut random, 7);
        let steps = point(&mut random, 3);
        let exact = Exact::around([from], 0).against(&exact);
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

/// Squares of these products need over 100 bits, and differ in their last few.
#[test]
fn the_widest_lattice_is_exact() {
    let mut random = Random(4);
    let mut seen = [0; 3];
    for _ in 0..50_000 {
        // A side of whole length, so that a circle can touch it exactly.
        let m = i128::from(random.int(2, 1400));
        let n = i128::from(random.int(1, 1400));
        let side = [m * m - n * n, 2 * m * n];
        let length = m * m + n * n;
        let ends = [side.map(|part| -part), minus(side, point(&mut random, 1))];
        let center = minus([-side[1], side[0]], point(&mut random, 1));
        let radius = length;
        let expected = Exact::around([center], radius).against(&Exact::around(ends, 0)).side();
        let place = |[x, y]: Point| v(x as f32, y as f32);
        let a = Convex::segment(place(ends[0]), place(ends[1]));
        let b = Circle::new(place(center), radius as f32);
        assert_eq!((a.intersects(&b), a.overlaps(&b)), (expected.is_le(), expected.is_lt()), "{a:?} {b:?}");
        seen[(expected as i8 + 1) as usize] += 1;
    }
    assert!(seen.iter().all(|count| *count > 300), "{seen:?}");
}
