//! NaN, infinite, huge, tiny, zero-size and inverted input: no panic, no NaN, and the answers still agree.

use collide::{Hit, Obstacles, Ray, Shape, Vec2};

use crate::support::Random;

fn is_unit(normal: Vec2) -> bool {
    (normal.length() - 1.0).abs() < 1e-5
}

fn is_sound(hit: &Hit) -> bool {
    hit.t >= 0.0 && hit.t.is_finite() && is_unit(hit.normal) && hit.point.is_finite()
}

#[test]
fn pair_queries() {
    let mut random = Random(1);
    let mut contacts = 0;
    let mut hits = 0;
    for _ in 0..2_000_000 {
        let a = random.hostile_any_shape();
        let b = random.hostile_any_shape();
        let motion = random.hostile_point();
        let intersects = a.intersects(&b);
        let overlaps = a.overlaps(&b);
        let case = (a, motion, b);
        assert_eq!((b.intersects(&a), b.overlaps(&a)), (intersects, overlaps), "{case:?}");
        assert!(intersects || !overlaps, "{case:?}");
        assert!(!intersects || a.bounds().intersects(&b.bounds()), "{case:?}");

        let distance = a.signed_distance(&b);
        assert_eq!(
            (distance <= 0.0, distance < 0.0, distance),
            (intersects, overlaps, b.signed_distance(&a)),
            "{case:?}"
        );
        assert!(a.closest_points(&b).is_none_or(|[p, q]| p.is_finite() && q.is_finite()), "{case:?}");
        assert!(a.closest_point(motion).is_none_or(Vec2::is_finite), "{case:?}");

        assert_eq!(a.contact(&b).is_some(), intersects, "{case:?}");
        if let Some(contact) = a.contact(&b) {
            assert!(is_unit(contact.normal) && contact.point.is_finite(), "{case:?} {contact:?}");
            assert!(contact.depth.is_finite() && contact.depth >= 0.0, "{case:?} {contact:?}");
            assert_eq!(contact.depth > 0.0, overlaps, "{case:?} {contact:?}");
            contacts += 1;
        }
        if let Some(hit) = a.sweep(motion, &b) {
            assert!(is_sound(&hit) && hit.t <= 1.0 && motion.is_finite(), "{case:?} {hit:?}");
            hits += 1;
        }
        let ray = Ray::new(random.hostile_point(), motion);
        assert!(ray.cast(&b).as_ref().is_none_or(is_sound), "{ray:?} {b:?} {:?}", ray.cast(&b));
    }
    assert!(contacts > 100_000 && hits > 50_000, "{contacts} contacts, {hits} hits");
}

#[test]
fn slides() {
    let mut random = Random(2);
    let mut began_clear = 0;
    for _ in 0..20_000 {
        let shapes: Vec<Shape> = (0..random.int(0, 5)).map(|_| random.hostile_any_shape()).collect();
        let obstacles = Obstacles::new(&shapes);
        for _ in 0..8 {
            let mover = random.hostile_any_shape();
            let motion = random.hostile_point();
            let slide = obstacles.move_and_slide(mover, motion);
            let case = (&shapes, mover, motion, slide);
            assert!(
                slide.moved.is_finite() && slide.touches().all(|touch| is_unit(touch.normal)),
                "{case:?}"
            );
            assert_eq!(slide.shape.is_empty(), mover.is_empty(), "{case:?}");
            if !shapes.iter().any(|shape| shape.overlaps(&mover)) {
                assert!(!slide.stuck && !shapes.iter().any(|shape| shape.overlaps(&slide.shape)), "{case:?}");
                assert!(motion.is_finite() || slide.moved == Vec2::ZERO, "{case:?}");
                began_clear += 1;
            }
        }
    }
    assert!(began_clear > 50_000, "only {began_clear} began clear");
}
