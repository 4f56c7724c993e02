//! The documented answers of the pair queries, case by case.

use collide::{Aabb, Circle, Ray, Shape, Vec2};

use crate::support::{Random, Turn, disc, rect, v};

const INF: f32 = f32::INFINITY;

#[test]
fn concrete_types_answer_as_shapes_do() {
    macro_rules! assert_same {
        ($a:expr, $b:expr, $motion:expr) => {
            let a = Shape::from($a);
            let b = Shape::from($b);
            assert_eq!(
                ($a.intersects(&$b), $a.overlaps(&b), a.contact(&$b)),
                (a.intersects(&b), a.overlaps(&b), a.contact(&b))
            );
            assert_eq!(($a.sweep($motion, &$b), $a.distance(&$b)), (a.sweep($motion, &b), a.distance(&b)));
        };
    }
    let mut random = Random(1);
    for _ in 0..1000 {
        let [p, q] = [(); 2].map(|()| random.shape(Vec2::ZERO, 2.0, 1.0).bounds());
        let [c, d] = [(); 2].map(|()| Circle::new(random.point(2.0), 1.0));
        let motion = random.point(3.0);
        assert_same!(p, q, motion);
        assert_same!(p, c, motion);
        assert_same!(c, p, motion);
        assert_same!(c, d, motion);
    }
}

#[test]
fn tests_are_exact_where_even_f64_rounds() {
    for turn in Turn::all() {
        for (gap, intersects, overlaps) in [(1e-30, false, false), (0.0, true, false), (-1e-30, true, true)] {
            let ball = turn.disc(-3e10, 0.0, 3e10);
            for other in [turn.rect([gap, 1.0], [-1.0, 1.0]), turn.disc(gap, 0.0, 0.0)] {
                assert_eq!(
                    (ball.intersects(&other), ball.overlaps(&other)),
                    (intersects, overlaps),
                    "{other:?}"
                );
                assert_eq!(ball.signed_distance(&other).partial_cmp(&0.0), gap.partial_cmp(&0.0));
            }
        }
    }
}

#[test]
fn tests_are_exact_where_f32_squares_overflow_or_vanish() {
    for scale in [2f32.powi(120), 2f32.powi(-140)] {
        let point = disc(3.0 * scale, 4.0 * scale, 0.0);
        for (radius, answers) in [(4.75, (false, false)), (5.0, (true, false)), (5.25, (true, true))] {
            let ball = disc(0.0, 0.0, radius * scale);
            assert_eq!((ball.intersects(&point), ball.overlaps(&point)), answers);
            assert_eq!((ball.intersects(&point.bounds()), ball.overlaps(&point.bounds())), answers);
        }
    }
}

/// Within a few ulps of touching, where the quick f32 test has to know that it cannot tell.
#[test]
fn tests_are_exact_near_touching() {
    let mut random = Random(2);
    for _ in 0..500_000 {
        // All of these are whole numbers, once scaled, and small enough to square in an i128.
        let [x, y, dx, dy] = [(); 4].map(|()| random.float(-1.0, 1.0) * (1u64 << random.int(24, 30)) as f32);
        let p = v(x, y);
        let q = v(x + dx, y + dy);
        let r = (p.distance(q) * random.float(0.0, 1.0)).round();
        let s = (p.distance(q) * (1.0 + random.float(-2e-6, 2e-6)) - r).round().max(0.0);
        let square = |a: f32, b: f32| (a as i128 + b as i128).pow(2);
        let side = (square(p.x, -q.x) + square(p.y, -q.y)).cmp(&square(r, s));

        let scale = f32::from_bits(((127 + random.int(-120, 90)) as u32) << 23);
        let a = Circle::new(p * scale, r * scale);
        let b = Circle::new(q * scale, s * scale);
        assert_eq!((a.intersects(&b), a.overlaps(&b)), (side.is_le(), side.is_lt()), "{a:?} {b:?}");
        assert_eq!(a.contact(&b).is_some_and(|contact| contact.depth > 0.0), side.is_lt(), "{a:?} {b:?}");
    }
}

#[test]
fn a_shape_of_zero_size_overlaps_what_it_lies_inside() {
    for point in [rect([1.0, 1.0], [0.0, 0.0]), disc(1.0, 0.0, 0.0), disc(1.0, 0.0, -0.0)] {
        assert!(point.overlaps(&rect([0.0, 2.0], [-1.0, 1.0])) && point.overlaps(&disc(0.0, 0.0, 2.0)));
        for touching in [point, rect([1.0, 2.0], [-1.0, 1.0]), disc(0.0, 0.0, 1.0)] {
            assert!(point.intersects(&touching) && !point.overlaps(&touching));
        }
    }
}

#[test]
fn infinite_sides_give_finite_answers() {
    for turn in Turn::all() {
        let ground = turn.rect([-INF, INF], [-INF, 0.0]);
        let contact = turn.disc(7.0, 0.5, 1.0).contact(&ground).unwrap();
        assert_eq!(
            (contact.normal, contact.depth, contact.point),
            (turn.v(0.0, -1.0), 0.5, turn.v(7.0, 0.0))
        );
        let contact = turn.rect([-INF, INF], [-1.0, INF]).contact(&ground).unwrap();
        assert_eq!((contact.normal, contact.depth, contact.point), (turn.v(0.0, -1.0), 1.0, Vec2::ZERO));
        let hit = turn.rect([0.0, 2.0], [3.0, 4.0]).sweep(turn.v(4.0, -4.0), &ground).unwrap();
        assert_eq!((hit.t, hit.normal, hit.point), (0.75, turn.v(0.0, 1.0), turn.v(4.0, 0.0)));
        assert_eq!(
            Ray::new(turn.v(0.0, 2.0), turn.v(1.0, -1.0)).cast(&ground).unwrap().point,
            turn.v(2.0, 0.0)
        );
        assert!(disc(0.0, 0.0, INF).overlaps(&turn.disc(3e38, 3e38, 0.0)));
    }
}

#[test]
fn a_sweep_from_an_overlap_hits_only_going_deeper() {
    let a = disc(0.0, 0.0, 1.0);
    let b = rect([0.5, 9.0], [-9.0, 9.0]);
    let hit = a.sweep(v(0.1, 5.0), &b).unwrap();
    assert_eq!((hit.t, hit.normal, hit.point), (0.0, Vec2::NEG_X, v(0.5, 0.0)));
    for motion in [Vec2::ZERO, Vec2::Y, v(-0.1, 5.0), v(INF, 0.0), v(1.0, f32::NAN)] {
        assert_eq!(a.sweep(motion, &b), None);
    }
}

#[test]
fn a_ray_from_inside_hits_at_its_origin() {
    for shape in [disc(0.0, 0.0, 5.0), rect([-3.0, 3.0], [-4.0, 4.0])] {
        for origin in [v(1.0, 1.0), v(3.0, 4.0)] {
            let hit = Ray::new(origin, v(0.0, 7.0)).cast(&shape).unwrap();
            assert_eq!((hit.t, hit.normal, hit.point), (0.0, Vec2::NEG_Y, origin));
            assert_eq!(Ray::new(origin, Vec2::ZERO).cast(&shape).unwrap().normal, Vec2::NEG_X);
            assert_eq!(Ray::new(origin, v(INF, 0.0)).cast(&shape), None);
        }
        assert_eq!(Ray::new(v(9.0, 0.0), Vec2::ZERO).cast(&shape), None);
    }
}

#[test]
fn distances_and_closest_points() {
    let block = rect([-2.0, 0.0], [-2.0, 0.0]);
    let ball = disc(6.0, 8.0, 5.0);
    assert_eq!((block.distance(&ball), block.closest_points(&ball)), (5.0, Some([Vec2::ZERO, v(3.0, 4.0)])));
    assert_eq!(block.closest_points(&rect([1.0, 2.0], [-1.0, 5.0])), Some([v(0.0, -0.5), v(1.0, -0.5)]));
    assert_eq!(
        (block.distance(&block), block.signed_distance(&block), block.closest_points(&block)),
        (0.0, -2.0, None)
    );
    assert_eq!(ball.closest_point(Vec2::ZERO), Some(v(3.0, 4.0)));
    assert_eq!(ball.closest_point(v(6.0, 7.0)), Some(v(6.0, 7.0)));
    assert_eq!(block.closest_point(v(-1.0, 3.0)), Some(v(-1.0, 0.0)));
    assert!(ball.contains_point(v(3.0, 4.0)) && !ball.contains_point(v(3.0, 4f32.next_down())));
}

#[test]
fn box_helpers() {
    let aabb = Aabb::from_xywh(1.0, 2.0, 4.0, 6.0);
    assert_eq!((aabb.center(), aabb.size()), (v(3.0, 5.0), v(4.0, 6.0)));
    assert_eq!(Aabb::from_center(v(3.0, 5.0), v(2.0, 3.0)), aabb);
    assert_eq!(aabb.expanded(1.0).translated(v(0.0, -1.0)), Aabb::from_xywh(0.0, 0.0, 6.0, 8.0));
    assert_eq!(aabb.union(&Aabb::from_xywh(0.0, 3.0, 1.0, 9.0)), Aabb::from_xywh(0.0, 2.0, 5.0, 10.0));
    let inverted = Aabb::from_xywh(0.0, 0.0, -1.0, 1.0);
    assert_eq!((inverted.union(&aabb), inverted.size()), (aabb, Vec2::ZERO));
    assert!(inverted.expanded(5.0).is_empty());
    assert_eq!(rect([-INF, INF], [0.0, 2.0]).bounds().center(), v(0.0, 1.0));
}
