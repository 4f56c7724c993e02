//! Tests, contacts and sweeps of single pairs, against the fastest of parry2d's calls for each.

use std::cell::RefCell;
use std::hint::black_box;
use std::time::Instant;

use collide::{Aabb, Circle, Vec2};
use parry2d::bounding_volume::BoundingVolume;
use parry2d::math::{Pose, Vector};
use parry2d::query::{ContactManifold, ShapeCastOptions, details};
use parry2d::shape::{Ball, Cuboid};

use crate::contenders::parry_aabb;
use crate::scenes::Random;

/// So many pairs are too many for the branch predictor to learn, and few enough to stay in the cache.
const PAIRS: usize = 16_384;

const ROUNDS: usize = 40;

/// The same place and size as a circle and as a box.
struct Body {
    center: Vec2,
    half_size: Vec2,
}

impl Body {
    fn circle(&self) -> Circle {
        Circle::new(self.center, self.half_size.x)
    }

    fn aabb(&self) -> Aabb {
        Aabb::from_center(self.center, self.half_size)
    }

    fn ball(&self) -> (Vector, Ball) {
        (vector(self.center), Ball::new(self.half_size.x))
    }

    fn cuboid(&self) -> (Vector, Cuboid) {
        (vector(self.center), Cuboid::new(vector(self.half_size)))
    }
}

fn vector(vector: Vec2) -> Vector {
    vector.to_array().into()
}

fn offset(a: Vector, b: Vector) -> Pose {
    Pose::from_translation(b - a)
}

/// A pass over all pairs that counts the hits.
type Pass<'a> = Box<dyn Fn() -> usize + 'a>;

/// A pass of one call at a time: each answer is kept, so the compiler cannot merge the calls.
fn tests<'a, T: 'a>(cases: impl Iterator<Item = T>, test: impl Fn(&T) -> bool + 'a) -> Pass<'a> {
    counts(cases, move |case| black_box(test(case)))
}

/// [`tests`], eight to a turn of the loop. A loop of a few cycles takes up to half as long again if the linker puts it
/// across two cache lines, so each side is scored by the better of the two forms.
fn unrolled<'a, T: 'a>(cases: impl Iterator<Item = T>, test: impl Fn(&T) -> bool + 'a) -> Pass<'a> {
    let cases: Vec<T> = cases.collect();
    let hits = move |cases: &[T; 8]| cases.iter().filter(|case| black_box(test(case))).count();
    Box::new(move || black_box(&cases).as_chunks().0.iter().map(&hits).sum())
}

/// A pass in which only the number of hits is kept, so the compiler may test several pairs at once.
fn counts<'a, T: 'a>(cases: impl Iterator<Item = T>, test: impl Fn(&T) -> bool + 'a) -> Pass<'a> {
    let cases: Vec<T> = cases.collect();
    Box::new(move || black_box(&cases).iter().filter(|case| test(case)).count())
}

/// A pass in which each whole result is kept, so that none of its work is optimised away.
fn results<'a, T: 'a, R>(cases: impl Iterator<Item = T>, query: impl Fn(&T) -> Option<R> + 'a) -> Pass<'a> {
    counts(cases, move |case| query(case).map(black_box).is_some())
}

pub fn run() {
    let mut random = Random(1);
    let mut body = || Body { center: random.pair() * 5.0, half_size: random.pair() + 0.5 };
    let bodies: Vec<[Body; 2]> = (0..PAIRS).map(|_| [body(), body()]).collect();
    let motions: Vec<Vec2> = (0..PAIRS).map(|_| random.pair() * 8.0 - 4.0).collect();
    let all = || bodies.iter();
    // The libraries treat a sweep that starts in an overlap differently, so sweeps start apart.
    let apart = || {
        all()
            .zip(&motions)
            .filter(|([a, b], _)| {
                !a.aabb().union(&a.circle().bounds()).intersects(&b.aabb().union(&b.circle().bounds()))
            })
            .cycle()
            .take(PAIRS)
    };
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);

    println!("\nPair queries, nanoseconds each.\n");
    println!("| Query   | Shapes        | Hits | collide | parry2d |  Ratio |  Goal |");
    println!("|---------|---------------|-----:|--------:|--------:|-------:|------:|");
    let cuboid_ball = || all().map(|[a, b]| (b.cuboid(), a.ball()));
    macro_rules! race_tests {
        ($name:literal, $($pass:ident),+) => {
            race_best(
                [$name, "circle–circle"],
                &[$($pass(all().map(|[a, b]| (a.circle(), b.circle())), |(a, b)| a.intersects(b))),+],
                &[$($pass(all().map(|[a, b]| (a.ball(), b.ball())), |(a, b)| {
                    details::intersection_test_ball_ball(b.0 - a.0, &a.1, &b.1)
                })),+],
            );
            race_best(
                [$name, "box–box"],
                &[$($pass(all().map(|[a, b]| (a.aabb(), b.aabb())), |(a, b)| a.intersects(b))),+],
                &[$($pass(all().map(|[a, b]| (parry_aabb(&a.aabb()), parry_aabb(&b.aabb()))), |(a, b)| {
                    a.intersects(b)
                })),+],
            );
            race_best(
                [$name, "circle–box"],
                &[$($pass(all().map(|[a, b]| (a.circle(), b.aabb())), |(a, b)| a.intersects(b))),+],
                &[$($pass(cuboid_ball(), |(a, b)| {
                    details::intersection_test_point_query_ball(&offset(a.0, b.0), &a.1, &b.1).intersecting
                })),+],
            );
        };
    }
    race_tests!("test", tests, unrolled);
    race_tests!("count", counts);
    race(
        ["contact", "circle–circle"],
        results(all().map(|[a, b]| (a.circle(), b.circle())), |(a, b)| a.contact(b)),
        [results(all().map(|[a, b]| (a.ball(), b.ball())), |(a, b)| {
            details::contact_ball_ball(&offset(a.0, b.0), &a.1, &b.1, 0.0)
        })],
    );
    let manifold = RefCell::new(ContactManifold::<(), ()>::new());
    let cuboids = || all().map(|[a, b]| (a.cuboid(), b.cuboid()));
    race(
        ["contact", "box–box"],
        results(all().map(|[a, b]| (a.aabb(), b.aabb())), |(a, b)| a.contact(b)),
        [
            // `contact_cuboid_cuboid` misses most overlaps, so it does not count.
            tests(cuboids(), |(a, b)| {
                let manifold = &mut *manifold.borrow_mut();
                manifold.clear();
                details::contact_manifold_cuboid_cuboid(&offset(a.0, b.0), &a.1, &b.1, 0.0, manifold);
                manifold.points.iter().any(|point| point.dist <= 0.0)
            }),
            results(cuboids(), |(a, b)| {
                details::contact_support_map_support_map(&offset(a.0, b.0), &a.1, &b.1, 0.0)
            }),
        ],
    );
    race(
        ["contact", "circle–box"],
        results(all().map(|[a, b]| (a.circle(), b.aabb())), |(a, b)| a.contact(b)),
        [results(cuboid_ball(), |(a, b)| {
            details::contact_convex_polyhedron_ball(&offset(a.0, b.0), &a.1, &b.1, 0.0)
        })],
    );
    race(
        ["sweep", "circle–circle"],
        results(apart().map(|([a, b], motion)| (a.circle(), *motion, b.circle())), |(a, motion, b)| {
            a.sweep(*motion, b)
        }),
        [results(
            apart().map(|([a, b], motion)| (a.ball(), vector(-*motion), b.ball())),
            |(a, motion, b)| details::cast_shapes_ball_ball(&offset(a.0, b.0), *motion, &a.1, &b.1, options),
        )],
    );
    race(
        ["sweep", "box–box"],
        results(apart().map(|([a, b], motion)| (a.aabb(), *motion, b.aabb())), |(a, motion, b)| {
            a.sweep(*motion, b)
        }),
        [results(
            apart().map(|([a, b], motion)| (a.cuboid(), vector(-*motion), b.cuboid())),
            |(a, motion, b)| {
                details::cast_shapes_support_map_support_map(&offset(a.0, b.0), *motion, &a.1, &b.1, options)
            },
        )],
    );
    race(
        ["sweep", "circle–box"],
        results(apart().map(|([a, b], motion)| (a.circle(), *motion, b.aabb())), |(a, motion, b)| {
            a.sweep(*motion, b)
        }),
        [results(
            apart().map(|([a, b], motion)| (a.ball(), vector(-*motion), b.cuboid())),
            |(a, motion, b)| {
                details::cast_shapes_support_map_support_map(&offset(a.0, b.0), *motion, &a.1, &b.1, options)
            },
        )],
    );
}

fn race<const N: usize>(names: [&str; 2], ours: Pass, theirs: [Pass; N]) {
    race_best(names, &[ours], &theirs);
}

fn race_best([query, shapes]: [&str; 2], ours: &[Pass], theirs: &[Pass]) {
    let hits = ours[0]();
    for pass in theirs {
        // parry2d iterates to a tolerance, and so differs on a few pairs that all but touch.
        assert!(
            pass().abs_diff(hits) <= PAIRS / 1000,
            "{query}, {shapes}: {hits} hits against parry2d's {}",
            pass()
        );
    }
    let nanoseconds = |pass: &Pass| {
        let start = Instant::now();
        black_box(pass());
        start.elapsed().as_secs_f64() * 1e9 / PAIRS as f64
    };
    let mut our_best = f64::INFINITY;
    let mut their_best = f64::INFINITY;
    for _ in 0..ROUNDS {
        our_best = ours.iter().map(nanoseconds).fold(our_best, f64::min);
        their_best = theirs.iter().map(nanoseconds).fold(their_best, f64::min);
    }
    let share = 100 * hits / PAIRS;
    let ratio = their_best / our_best;
    // At most 1.1 times parry2d's time.
    let goal = if query == "test" && shapes != "circle–box" { "0.91×" } else { "" };
    println!(
        "| {query:7} | {shapes:13} | {share:3}% | {our_best:7.2} | {their_best:7.2} | {ratio:5.2}× | {goal:>5} |"
    );
}
