//! Rays among fixed boxes: `Obstacles` against parry2d's tree, with tight leaves and a plain slab test at each.

use std::f32::consts::TAU;
use std::hint::black_box;
use std::time::Instant;

use collide::{Aabb, Obstacles, Ray, Vec2};
use parry2d::partitioning::{Bvh, BvhBuildStrategy};

use crate::GOAL_SIZE;
use crate::contenders::parry_aabb;
use crate::scenes::{Kind, Random, Scene};

const RAYS: usize = 20_000;
const ROUNDS: usize = 12;

pub fn run() {
    println!("\nRays among {GOAL_SIZE} fixed boxes, from open places, nanoseconds each.\n");
    println!("| Scene     | Length | Hits | collide | parry2d |  Ratio | Goal |");
    println!("|-----------|-------:|-----:|--------:|--------:|-------:|-----:|");
    for (kind, length) in
        [(Kind::Uniform, 2.0), (Kind::Uniform, 8.0), (Kind::Mixed, 8.0), (Kind::Clustered, 100.0)]
    {
        race(kind, length);
    }
}

fn race(kind: Kind, length: f32) {
    let boxes = Scene::new(kind, GOAL_SIZE).moving;
    let mut random = Random(2);
    let obstacles = Obstacles::new(&boxes);
    let tree = Bvh::from_iter(BvhBuildStrategy::Binned, boxes.iter().map(parry_aabb).enumerate());
    let area = boxes.iter().fold(Aabb::EMPTY, |area, aabb| area.union(aabb));
    let any_ray =
        || Ray::new(area.min + random.pair() * area.size(), Vec2::from_angle(random.unit() * TAU) * length);
    let is_in_the_open = |ray: &Ray| !obstacles.intersects(&Aabb::new(ray.origin, ray.origin));
    let rays: Vec<Ray> = std::iter::repeat_with(any_ray).filter(is_in_the_open).take(RAYS).collect();

    let ours = |ray: Ray| obstacles.cast_ray(ray, 1.0);
    let theirs = |ray: Ray| {
        let inverse = ray.direction.recip();
        let slab = |index: u32, limit: f32| {
            let aabb = &boxes[index as usize];
            let a = (aabb.min - ray.origin) * inverse;
            let b = (aabb.max - ray.origin) * inverse;
            let enter = a.min(b).max_element().max(0.0);
            (enter <= a.max(b).min_element().min(limit)).then_some(enter)
        };
        let ray = parry2d::query::Ray::new(ray.origin.to_array().into(), ray.direction.to_array().into());
        tree.cast_ray(&ray, 1.0, slab)
    };
    for &ray in &rays {
        let our_t = ours(ray).map_or(1.0, |first| first.hit.t);
        let their_t = theirs(ray).map_or(1.0, |(_, t)| t);
        assert!((our_t - their_t).abs() < 1e-4, "{ray:?}: {our_t} against parry2d's {their_t}");
    }

    let mut our_best = f64::INFINITY;
    let mut their_best = f64::INFINITY;
    for _ in 0..ROUNDS {
        our_best = our_best.min(nanoseconds(&rays, ours));
        their_best = their_best.min(nanoseconds(&rays, theirs));
    }
    let share = 100 * rays.iter().filter(|&&ray| ours(ray).is_some()).count() / RAYS;
    let name = kind.name();
    let ratio = their_best / our_best;
    let goal = if kind == Kind::Uniform { "1×" } else { "" };
    println!(
        "| {name:9} | {length:6} | {share:3}% | {our_best:7.0} | {their_best:7.0} | {ratio:5.2}× | {goal:>4} |"
    );
}

fn nanoseconds<T>(rays: &[Ray], cast: impl Fn(Ray) -> T) -> f64 {
    let start = Instant::now();
    for &ray in rays.iter() {
        black_box(cast(ray));
    }
    start.elapsed().as_secs_f64() * 1e9 / rays.len() as f64
}
