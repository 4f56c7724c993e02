//! What is allocated, and when.

use std::hint::black_box;

use allocation_counter::measure;
use collide::{Aabb, BroadPhase, Obstacles, Ray, Shape, Vec2};

use crate::broad_phase::{LAYOUTS, lay_out};
use crate::support::Random;

const COUNT: usize = 20_000;

#[test]
fn a_warm_broad_phase_allocates_nothing() {
    let mut random = Random(1);
    for (name, layout) in LAYOUTS {
        let fixed = Obstacles::new(lay_out(layout, COUNT / 10, &mut random));
        let (mut boxes, mut broad) = (lay_out(layout, COUNT, &mut random), BroadPhase::new());
        let mut tick = |count: usize| {
            // Moving boxes about among the slots changes the sample and the strips, but not the number of pairs.
            boxes.rotate_left(7);
            black_box(broad.pairs(&boxes[..count]));
            black_box(broad.pairs_with(&boxes[..count], &fixed));
        };
        assert!(measure(|| tick(COUNT - 100)).count_total > 0);
        assert_eq!(
            measure(|| [COUNT, 10, COUNT / 2, COUNT].into_iter().for_each(tick)).count_total,
            0,
            "{name}"
        );
    }
}

#[test]
fn the_broad_phase_needs_under_100_bytes_a_box_plus_the_pairs() {
    let mut random = Random(2);
    let usual = LAYOUTS.map(|layout| (layout, COUNT));
    for ((name, layout), count) in usual.into_iter().chain([(LAYOUTS[0], 1000), (LAYOUTS[0], 300_000)]) {
        let (boxes, mut broad, mut pairs) = (lay_out(layout, count, &mut random), BroadPhase::new(), 0);
        let held = measure(|| pairs = broad.pairs(&boxes).len()).bytes_current as usize;
        // A pair is eight bytes, and their list keeps an eighth spare.
        assert!(held < 100 * count + pairs * 9, "{name}: {held} bytes for {count} boxes and {pairs} pairs");
    }
}

#[test]
fn obstacles_need_under_100_bytes_each() {
    let mut random = Random(3);
    for (name, layout) in LAYOUTS {
        let (boxes, mut obstacles) = (lay_out(layout, COUNT, &mut random), None);
        let held = measure(|| obstacles = Some(Obstacles::new(&boxes))).bytes_current as usize;
        assert!((size_of::<Aabb>() * COUNT..100 * COUNT).contains(&held), "{name}: {held} bytes");
    }
}

#[test]
fn obstacle_queries_and_slides_allocate_nothing() {
    let mut random = Random(4);
    let obstacles: Obstacles = (0..2000).map(|_| random.shape(Vec2::ZERO, 50.0, 2.0)).collect();
    let allocations = measure(|| {
        for _ in 0..2000 {
            let (shape, motion): (Shape, _) = (random.shape(Vec2::ZERO, 50.0, 2.0), random.point(20.0));
            obstacles.for_each_near(&shape.bounds().expanded(motion.x), |index| _ = black_box(index));
            black_box(obstacles.sweep(&shape, motion));
            black_box(obstacles.cast_ray(Ray::new(shape.bounds().min, motion), f32::INFINITY));
            black_box(obstacles.move_and_slide(shape, motion));
        }
    });
    assert_eq!(allocations.count_total, 0);
}
