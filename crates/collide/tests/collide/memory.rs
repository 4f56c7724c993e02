//! What is allocated, and when.

use std::hint::black_box;

use allocation_counter::measure;
use collide::{Aabb, BroadPhase, Filter, Motions, Obstacles, Ray, Shape, Vec2, World};

use crate::broad_phase::{LAYOUTS, lay_out};
use crate::mover_at_random::Room;
use crate::movers::yard::Yard;
use crate::support::Random;

const COUNT: usize = 20_000;

#[test]
fn a_warm_broad_phase_allocates_nothing() {
    let mut random = Random(1);
    for (name, layout) in LAYOUTS {
        let fixed = Obstacles::new(lay_out(layout, COUNT / 10, &mut random));
        let mut boxes = lay_out(layout, COUNT, &mut random);
        let mut broad = BroadPhase::new();
        let mut tick = |count: usize| {
            // Moving boxes about among the slots changes the sample and the strips, but not the number of pairs.
            boxes.rotate_left(7);
            black_box(broad.pairs(&boxes[..count]));
            black_box(broad.pairs_with(&boxes[..count], &fixed));
        };
        assert!(measure(|| tick(COUNT - 100)).count_total > 0);
        assert_eq!(
            measure(|| for count in [COUNT, 10, COUNT / 2, COUNT] {
                tick(count)
            })
            .count_total,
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
        let boxes = lay_out(layout, count, &mut random);
        let mut broad = BroadPhase::new();
        let mut pairs = 0;
        let held = measure(|| pairs = broad.pairs(&boxes).len()).bytes_current as usize;
        // A pair is eight bytes, and their list keeps an eighth spare.
        assert!(held < 100 * count + pairs * 9, "{name}: {held} bytes for {count} boxes and {pairs} pairs");
    }
}

#[test]
fn obstacles_need_under_100_bytes_each() {
    let mut random = Random(3);
    for (name, layout) in LAYOUTS {
        let boxes = lay_out(layout, COUNT, &mut random);
        let mut obstacles = None;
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

#[test]
fn a_worlds_queries_and_a_movers_steps_allocate_nothing() {
    let mut random = Random(5);
    for _ in 0..20 {
        let mut room = Room::new(&mut random, 12);
        for _ in 0..200 {
            room.move_shuttles();
            let shape = room.hero.shape();
            let motion = random.point(20.0);
            let world = &room.world;
            let motions: Motions = world.bodies().map(|body| (body, random.point(2.0))).collect();
            let ray = Ray::new(shape.bounds().min, motion);
            let allocations = measure(|| {
                black_box(room.hero.step(world, motion, Filter::ALL));
                black_box((world.sweep(&shape, motion, |_| true), world.nearest(&shape, 99.0, Filter::ALL)));
                black_box((
                    world.cast_ray(ray, 99.0, Filter::ALL),
                    world.ray_hits(ray, 99.0, Filter::ALL).count(),
                ));
                black_box(world.sweep_hits(&shape, motion, Filter::ALL).count());
                black_box(world.sweep_moving(&shape, motion, &motions, Filter::ALL));
                black_box(room.hero.wall_beside(world, motion, 2.0, Filter::ALL));
                world.for_each_intersecting(&shape.bounds().expanded(50.0), Filter::ALL, |id| {
                    _ = black_box(id)
                });
            });
            assert_eq!(allocations.count_total, 0);
        }
    }
}

#[test]
#[cfg(feature = "std")]
fn making_the_same_long_filter_again_allocates_nothing() {
    let mut world = World::new();
    let party: Vec<_> = (0..200).map(|_| world.insert(Aabb::EMPTY, 1)).collect();
    let others = || party.iter().copied().fold(Filter::ALL, Filter::except);
    let first = others();
    assert_eq!(measure(|| assert_eq!(others(), first)).count_total, 0);
}

#[test]
fn leaving_out_a_list_that_keeps_changing_allocates_nothing() {
    let mut world = World::new();
    let row: Vec<_> = (0..300).map(|x| world.insert(Aabb::from_xywh(x as f32, -1.0, 0.5, 2.0), 1)).collect();
    let arrow = Ray::new(Vec2::NEG_X, Vec2::X);
    let mut kept = Filter::ALL;
    let allocations = measure(|| {
        for (at, body) in row.iter().enumerate() {
            assert_eq!(world.cast_ray(arrow, 999.0, Filter::ALL.except_all(&row[..at])).unwrap().body, *body);
            black_box(row[at..].iter().copied().take(64).fold(Filter::ALL, Filter::except));
            kept = kept.except(row[at / 5]);
        }
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn warm_movers_step_without_allocating() {
    let mut random = Random(7);
    let mut yard = Yard::new(&mut random);
    let mut allocations = 0;
    for tick in 0..1200 {
        for (id, motion) in yard.plan(&mut random) {
            yard.game.movers.set_motion(id, motion - Vec2::Y);
        }
        let count = measure(|| yard.game.movers.step(&mut yard.game.world)).count_total;
        allocations += if tick < 600 { 0 } else { count };
    }
    assert_eq!(allocations, 0);
}

#[test]
fn a_warm_world_moves_its_bodies_and_lists_their_pairs_without_allocating() {
    let mut random = Random(6);
    let mut world = World::new();
    let bodies: Vec<_> = (0..2000)
        .map(|_| (world.insert(random.shape(Vec2::ZERO, 30.0, 1.0), 1), random.point(0.1)))
        .collect();
    let mut there_and_back = || {
        for sign in [[1.0; 20], [-1.0; 20]].as_flattened() {
            for (body, speed) in bodies.iter() {
                world.translate(*body, *speed * *sign);
            }
            assert!(world.pair_changes(1, 1).pairs.len() > 1000);
        }
    };
    assert!(
        measure(|| for _ in 0..8 {
            there_and_back()
        })
        .count_total
            > 0
    );
    assert_eq!(measure(there_and_back).count_total, 0);
}
