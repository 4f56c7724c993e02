//! Single moves, rays and areas among 100,000 boxes: a `World` beside the trees of parry and Box2D.

use std::hint::black_box;

use collide::{Aabb, BodyId, Filter, Ray, Vec2, World};
use parry2d::partitioning::{Bvh, BvhBuildStrategy};

use crate::grids::{holds, meets};
use crate::scenes::{Kind, Random, Scene};
use crate::support::{B2Tree, cpu_time, parry_aabb, parry_vec};

const BODIES: usize = 100_000;
const QUERIES: usize = 20_000;
const TICKS: usize = 16;
const PASSES: usize = 8;

pub fn run() {
    let mut scene = Scene::new(Kind::Uniform, BODIES);
    let mut all = Index::all(&scene);
    let mut rows = vec![vec![0.0]; all.len()];
    for _ in 0..TICKS {
        scene.advance();
        for ((_, index), row) in all.iter_mut().zip(&mut rows) {
            row[0] += cpu_time(|| index.move_each(&scene.moving)) * 1e6 / (BODIES * TICKS) as f64;
        }
    }
    for (row, more) in rows.iter_mut().zip(query_times(&all, &scene.moving)) {
        row.extend(more);
    }

    println!("An index of {BODIES} boxes that changes, microseconds.\n");
    println!("| | Move by 0.1 | Ray of 2 | Ray of 8 | Area 2 × 2 |\n|---|--:|--:|--:|--:|");
    for ((name, _), row) in all.iter().zip(&rows) {
        println!("| {name} |{}", row.iter().map(|time| format!(" {time:.3} |")).collect::<String>());
    }
    let best = |column: usize| rows[1..].iter().map(|row| row[column]).fold(f64::INFINITY, f64::min);
    let ratios = (0..4).map(|column| format!(" {:.1}× |", best(column) / rows[0][column]));
    println!("| Ratio |{}", ratios.collect::<String>());
}

/// Fat boxes with each body a random part of its way to the edge, so that the first ticks are not free.
fn staggered(scene: &Scene, margin: f32) -> Vec<Aabb> {
    let mut random = Random(7);
    let mut next = scene.clone();
    next.advance();
    let fat = |(index, aabb): (usize, &Aabb)| {
        let velocity = next.moving[index].center() - aabb.center();
        let way = velocity / velocity.abs().max_element().max(1e-9) * margin;
        aabb.translated(-way * random.unit()).expanded(margin)
    };
    scene.moving.iter().enumerate().map(fat).collect()
}

fn parry_tree(boxes: &[Aabb]) -> Bvh {
    Bvh::from_iter(BvhBuildStrategy::Binned, boxes.iter().map(parry_aabb).enumerate())
}

/// An index that can be queried after every single move.
enum Index {
    Collide(Box<World>, Vec<BodyId>),
    Parry(Bvh, f32),
    Box2d(B2Tree, Vec<Aabb>, f32),
}

impl Index {
    fn all(scene: &Scene) -> Vec<(String, Self)> {
        let mut world = Box::new(World::new());
        let bodies = scene.moving.iter().map(|aabb| world.insert(aabb, 1)).collect();
        let mut all = vec![("`World`".into(), Self::Collide(world, bodies))];
        for margin in [0.05, 0.5] {
            let fat = staggered(scene, margin);
            all.push((format!("parry, margin {margin}"), Self::Parry(parry_tree(&fat), margin)));
            all.push((format!("Box2D, margin {margin}"), Self::Box2d(B2Tree::new(&fat), fat, margin)));
        }
        all
    }

    /// Moves the bodies with one call each, in an order that is random in space.
    fn move_each(&mut self, boxes: &[Aabb]) {
        let each = boxes.iter().zip(0u32..);
        match self {
            Self::Collide(world, bodies) => {
                for (body, aabb) in bodies.iter().zip(boxes) {
                    world.set_shape(*body, aabb);
                }
            }
            Self::Parry(tree, margin) => {
                for (aabb, body) in each {
                    let _ = tree.reinsert_or_update_with_change_detection(parry_aabb(aabb), body, *margin);
                }
            }
            Self::Box2d(tree, fat, margin) => {
                for ((aabb, body), fat) in each.zip(fat) {
                    if !holds(fat, aabb) {
                        *fat = aabb.expanded(*margin);
                        tree.reinsert(body as usize, fat);
                    }
                }
            }
        }
    }

    /// The sum of the numbers, from one, of the bodies in `area`.
    fn area(&self, area: &Aabb, boxes: &[Aabb]) -> u64 {
        let mut sum = 0;
        let exact = |body: u32| u64::from(meets(area, &boxes[body as usize])) * (u64::from(body) + 1);
        match self {
            Self::Collide(world, _) => {
                world.for_each_intersecting(area, Filter::ALL, |body| sum += body.index() as u64 + 1)
            }
            Self::Parry(tree, _) => sum = tree.intersect_aabb(&parry_aabb(area)).map(exact).sum(),
            Self::Box2d(tree, ..) => tree.query(area, |body| sum += exact(body)),
        }
        sum
    }

    /// The fraction of the ray before its first hit, or 1.
    fn ray(&self, ray: Ray, boxes: &[Aabb]) -> f32 {
        let inverse = ray.direction.recip();
        let slab = |body: u32, limit: f32| {
            let aabb = &boxes[body as usize];
            let a = (aabb.min - ray.origin) * inverse;
            let b = (aabb.max - ray.origin) * inverse;
            let enter = a.min(b).max_element().max(0.0);
            (enter <= a.max(b).min_element().min(limit)).then_some(enter)
        };
        match self {
            Self::Collide(world, _) => world.cast_ray(ray, 1.0, Filter::ALL).map_or(1.0, |first| first.hit.t),
            Self::Parry(tree, _) => {
                let ray = parry2d::query::Ray::new(parry_vec(ray.origin), parry_vec(ray.direction));
                tree.cast_ray(&ray, 1.0, slab).map_or(1.0, |(_, t)| t)
            }
            Self::Box2d(tree, ..) => {
                let mut first = 1.0;
                tree.cast_ray(ray.origin, ray.direction, |body| {
                    slab(body, first).inspect(|t| first = *t).unwrap_or(-1.0)
                });
                first
            }
        }
    }
}

fn query_times(all: &[(String, Index)], boxes: &[Aabb]) -> Vec<Vec<f64>> {
    let mut random = Random(2);
    let side = (BODIES as f32 / 0.75).sqrt();
    let ours = &all[0].1;
    let places = std::iter::repeat_with(|| random.pair() * side);
    let open: Vec<Vec2> =
        places.filter(|&at| ours.area(&Aabb::new(at, at), boxes) == 0).take(QUERIES).collect();
    let rays = [2.0, 8.0].map(|length| {
        open.iter()
            .map(|&at| Ray::new(at, Vec2::from_angle(random.unit() * std::f32::consts::TAU) * length))
            .collect::<Vec<_>>()
    });
    let areas: Vec<Aabb> = (0..QUERIES).map(|_| Aabb::from_center(random.pair() * side, Vec2::ONE)).collect();
    for (name, index) in &all[1..] {
        let rays =
            rays.iter().flatten().filter(|&&ray| (index.ray(ray, boxes) - ours.ray(ray, boxes)).abs() > 1e-4);
        let areas = areas.iter().filter(|area| index.area(area, boxes) != ours.area(area, boxes));
        assert_eq!((rays.count(), areas.count()), (0, 0), "{name} differs from World");
    }
    let mut rows = vec![vec![f64::INFINITY; 3]; all.len()];
    for _ in 0..PASSES {
        for ((_, index), row) in all.iter().zip(&mut rows) {
            let cast = |rays: &[Ray]| {
                cpu_time(|| {
                    for &ray in rays {
                        black_box(index.ray(ray, boxes));
                    }
                })
            };
            let find = || {
                cpu_time(|| {
                    for area in &areas {
                        black_box(index.area(area, boxes));
                    }
                })
            };
            for (best, time) in row.iter_mut().zip([cast(&rays[0]), cast(&rays[1]), find()]) {
                *best = best.min(time * 1e6 / QUERIES as f64);
            }
        }
    }
    rows
}
