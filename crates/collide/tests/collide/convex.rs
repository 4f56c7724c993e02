//! Making a `Convex`, its precision off the lattice, and the box and the circle around points.

use collide::{Aabb, Circle, Convex, Ray, Shape, Vec2};

use crate::support::{Random, Turn, assert_near, polygon, rect, v};

#[test]
fn a_hull_keeps_only_the_corners() {
    let square =
        polygon(&[[1.0, 1.0], [2.0, 2.0], [0.0, 2.0], [1.0, 0.0], [0.0, 0.0], [2.0, 0.0], [2.0, 2.0]]);
    assert_eq!(square.corners().collect::<Vec<_>>(), [v(0.0, 0.0), v(2.0, 0.0), v(2.0, 2.0), v(0.0, 2.0)]);
    assert_eq!(square, Convex::rectangle(Vec2::ONE, v(2.0, 2.0), Vec2::Y));
    assert_eq!(polygon(&[[1.0, 1.0], [3.0, 3.0], [0.0, 0.0]]), Convex::segment(v(3.0, 3.0), Vec2::ZERO));

    let parabola: Vec<Vec2> = (0..9).map(|x| v(x as f32, (x * x) as f32)).collect();
    assert_eq!(Convex::hull(&parabola[..8]).unwrap().corners().len(), 8);
    assert_eq!(Convex::hull(&parabola), None);
}

#[test]
fn a_hull_holds_points_that_are_all_but_in_a_line() {
    let mut random = Random(1);
    for _ in 0..20_000 {
        let from = random.point(100.0);
        let along = random.direction();
        let points: Vec<Vec2> = (0..8).map(|_| from + along * random.float(-50.0, 50.0)).collect();
        let hull = Convex::hull(&points).unwrap();
        assert!(
            hull.corners().all(|corner| points.contains(&corner) && hull.contains_point(corner)),
            "{hull:?}"
        );
        assert!(points.iter().all(|point| hull.rounded(1e-11).contains_point(*point)), "{hull:?}");
    }
}

#[test]
fn bad_numbers_make_an_empty_shape() {
    let good = Convex::capsule(Vec2::ZERO, Vec2::ONE, 1.0);
    let empty = [
        Convex::hull(&[]).unwrap(),
        Convex::segment(Vec2::ZERO, Vec2::NAN),
        Convex::segment(Vec2::INFINITY, Vec2::ZERO),
        Convex::capsule(Vec2::ZERO, Vec2::ONE, -1.0),
        Convex::rectangle(Vec2::ZERO, v(1.0, -1.0), Vec2::X),
        Convex::rectangle(Vec2::ZERO, Vec2::ONE, Vec2::NAN),
        good.rounded(f32::NAN),
        good.translated(Vec2::INFINITY),
        good.rounded(-2.0).rounded(5.0),
    ];
    let everything = Aabb::new(Vec2::NEG_INFINITY, Vec2::INFINITY);
    for shape in empty {
        assert!(shape.is_empty() && shape.bounds().is_empty() && shape.corners().len() == 0, "{shape:?}");
        assert!(!shape.intersects(&everything) && !good.intersects(&shape), "{shape:?}");
        assert_eq!((shape.contact(&good), good.sweep(Vec2::X, &shape)), (None, None));
        assert_eq!(
            (shape.distance(&good), Ray::new(Vec2::ZERO, Vec2::X).cast(&shape)),
            (f32::INFINITY, None)
        );
    }
    assert!(good.rounded(f32::INFINITY).overlaps(&Circle::new(Vec2::MAX, 0.0)));
}

#[test]
fn moving_never_deforms_it() {
    let mut random = Random(2);
    let start = polygon(&[[0.1, 0.2], [0.7, 0.3], [0.3, 0.9]]);
    let mut shape = start;
    let mut offset = Vec2::ZERO;
    for _ in 0..10_000 {
        let by = random.point(1000.0);
        shape = shape.translated(by);
        offset += by;
    }
    assert_eq!(shape.translated(-offset), start);
}

#[test]
fn it_turns_about_the_origin() {
    let capsule = Convex::capsule(v(1.0, 0.0), v(2.0, 0.0), 0.5).translated(v(3.0, 0.0));
    assert_eq!(capsule.rotated(Vec2::Y), Convex::capsule(v(0.0, 4.0), v(0.0, 5.0), 0.5));
    assert_eq!(capsule.rotated(Vec2::Y).bounds(), Aabb::new(v(-0.5, 3.5), v(0.5, 5.5)));
}

#[test]
fn a_box_or_a_circle_made_as_a_convex_gives_the_same_answers() {
    let mut random = Random(3);
    let twin = |shape| match shape {
        Shape::Aabb(aabb) => Convex::rectangle(aabb.center(), aabb.size(), Vec2::X),
        Shape::Circle(Circle { center, radius }) => Convex::capsule(center, center, radius),
        _ => unreachable!("only boxes and circles are made"),
    };
    for _ in 0..50_000 {
        let a = random.whole_shape(5, 4);
        let b = random.whole_shape(5, 4);
        let motion = random.point(8.0).round();
        assert_eq!((twin(a).overlaps(&b), a.intersects(&twin(b))), (a.overlaps(&b), a.intersects(&b)));
        assert_eq!(twin(a).signed_distance(&twin(b)), a.signed_distance(&b));
        assert_eq!(twin(a).sweep(motion, &twin(b)), a.sweep(motion, &b));
    }
}

#[test]
fn it_meets_endless_boxes() {
    const INF: f32 = f32::INFINITY;
    for turn in Turn::all() {
        let diamond = turn.polygon(&[[3.0, 1.0], [5.0, 4.0], [3.0, 6.0], [1.0, 4.0]]);
        for floor in
            [rect([-INF, INF], [-INF, 0.0]), rect([-INF, 3.5], [-1.0, 0.0])].map(|floor| turn.shape(floor))
        {
            assert_eq!(diamond.distance(&floor), 1.0);
            let hit = diamond.sweep(turn.v(0.0, -4.0), &floor).unwrap();
            assert_eq!((hit.t, hit.normal, hit.point), (0.25, turn.v(0.0, 1.0), turn.v(3.0, 0.0)));
            let contact = diamond.rounded(1.5).contact(&floor).unwrap();
            assert_eq!(
                (contact.depth, contact.normal, contact.point),
                (0.5, turn.v(0.0, -1.0), turn.v(3.0, 0.0))
            );
        }
    }
}

#[test]
fn flat_sides_meet_in_the_middle_of_what_they_share() {
    for turn in Turn::all() {
        let ramp = turn.polygon(&[[0.0, 0.0], [8.0, 8.0], [8.0, 0.0]]);
        let plank = turn.polygon(&[[6.0, 6.0], [12.0, 12.0]]);
        assert_near(ramp.contact(&plank).unwrap().point, turn.v(7.0, 7.0), 1e-6);
        assert_near(plank.contact(&ramp).unwrap().point, turn.v(7.0, 7.0), 1e-6);
    }
}

/// The signed distance by separating axes, or by every corner against every side, in f64.
fn plain_distance(a: &Convex, b: &Convex) -> f64 {
    let corners = |shape: &Convex| shape.corners().map(|corner| corner.to_array().map(f64::from)).collect();
    let (first, second): (Vec<_>, Vec<_>) = (corners(a), corners(b));
    let mut axis = f64::MIN;
    let mut nearest = f64::MAX;
    for (sides, others) in [(&first, &second), (&second, &first)] {
        for ([x, y], [to_x, to_y]) in sides.iter().zip(sides.iter().cycle().skip(1)) {
            let length = (to_x - x).hypot(to_y - y);
            let cos = (to_x - x) / length;
            let sin = (to_y - y) / length;
            let seen =
                others.iter().map(|[p, q]| ((p - x) * cos + (q - y) * sin, (p - x) * sin - (q - y) * cos));
            axis = axis.max(seen.clone().map(|(_, out)| out).fold(f64::MAX, f64::min));
            nearest = seen.map(|(on, out)| (on - on.clamp(0.0, length)).hypot(out)).fold(nearest, f64::min);
        }
    }
    (if axis < 0.0 { axis } else { nearest }) - f64::from(a.radius()) - f64::from(b.radius())
}

#[test]
fn off_the_lattice_it_errs_by_no_more_than_the_docs_say() {
    let mut random = Random(4);
    let mut close = 0;
    for _ in 0..100_000 {
        let about = random.point(1.0) * random.pick(&[0.0, 1000.0]);
        // Made afresh from their corners, so that those are exact.
        let afresh = |shape: Convex| {
            Convex::hull(&shape.corners().collect::<Vec<_>>()).unwrap().rounded(shape.radius())
        };
        let a = afresh(random.convex(about, 2.0, 2.0));
        let mut b = random.convex(about, 2.0, 2.0);
        // Brought to within rounding of touching.
        if let Some(contact) = a.contact(&b) {
            b = b.translated(contact.normal * contact.depth);
        }
        let b = afresh(b);
        let expected = plain_distance(&a, &b);
        let bound = 1e-14 * f64::from(about.abs().max_element() + 10.0);
        let error = (f64::from(a.signed_distance(&b)) - expected).abs();
        assert!(error <= bound + expected.abs() * f64::from(f32::EPSILON), "{a:?} {b:?}: {error}");
        assert!(expected.abs() < bound || a.intersects(&b) == (expected < 0.0), "{a:?} {b:?}");
        close += usize::from(expected.abs() < 1e-6);
    }
    assert!(close > 10_000, "only {close} all but touch");
}

/// The least radius among the circles through two or three of `points` that hold them all.
fn smallest_radius(points: &[Vec2]) -> f32 {
    let mut best = f32::INFINITY;
    for (&a, &b) in points.iter().flat_map(|a| points.iter().map(move |b| (a, b))) {
        let through = points.iter().map(|&c| {
            let u = b - a;
            let w = c - a;
            a + (u * w.length_squared() - w * u.length_squared()).perp() / (2.0 * u.perp_dot(w))
        });
        for center in through.chain([(a + b) / 2.0]).filter(|center| center.is_finite()) {
            best = best.min(points.iter().map(|point| point.distance(center)).fold(0.0, f32::max));
        }
    }
    best
}

#[test]
fn the_box_and_the_circle_around_points_are_the_smallest() {
    let mut random = Random(5);
    for round in 0..3000 {
        let point = |random: &mut Random| match round % 3 {
            0 => random.point(3.0).round(),
            1 => random.direction() * 3.0,
            _ => random.point(3.0),
        };
        let points: Vec<Vec2> = (0..random.int(1, 12)).map(|_| point(&mut random)).collect();
        let aabb = Aabb::around(&points);
        let circle = Circle::around(&points);
        assert!(points.iter().all(|point| aabb.contains_point(*point) && circle.contains_point(*point)));
        assert_eq!(aabb, points.iter().fold(Aabb::EMPTY, |all, point| all.union(&Aabb::new(*point, *point))));
        assert!((circle.radius - smallest_radius(&points)).abs() < 1e-5, "{points:?} {circle:?}");
    }
    for _ in 0..20_000 {
        let points: Vec<Vec2> = (0..random.int(0, 4)).map(|_| random.hostile_point()).collect();
        let circle = Circle::around(&points);
        let is_sound = points.iter().all(|point| point.is_finite());
        assert_eq!(
            (circle.is_empty(), Aabb::around(&points).is_empty()),
            (points.is_empty() || !is_sound, circle.is_empty())
        );
        assert!(!is_sound || points.iter().all(|point| circle.contains_point(*point)), "{points:?}");
    }
}
