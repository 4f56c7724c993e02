//! Timing every way to answer a query, and scoring each library by its fastest that is right.

use std::hint::black_box;

use collide::Vec2;
use parry2d::query::ContactManifold;

use super::brute_force::{first_time, separation};
use super::shapes::{PAIRS, Pair};
use crate::support::cpu_time;
use Query::{Cast, Contact, Distance, Test};

const PASSES: usize = 40;

/// A little over Box2D's linear slop of 0.005, for shapes about 1.5 across.
const TOLERANCE: f32 = 0.007;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Query {
    /// Answers 1 or 0.
    Test,
    /// Answers the depth, or 0.
    Contact,
    Distance,
    /// Answers the time, or `MISS`.
    Cast,
}

/// Every way to answer each query, with a name that starts with its library's.
#[derive(Default)]
pub struct Calls(pub Vec<(Query, &'static str, Pass)>);

/// Writes the answer for each pair.
pub type Pass = Box<dyn FnMut(&mut [f32])>;

impl Calls {
    pub fn add<P>(
        &mut self,
        query: Query,
        name: &'static str,
        pairs: &'static [P],
        mut call: impl FnMut(&P) -> f32 + 'static,
    ) {
        let pass = move |answers: &mut [f32]| {
            for (answer, pair) in answers.iter_mut().zip(pairs) {
                *answer = call(pair);
            }
        };
        self.0.push((query, name, Box::new(pass)));
    }

    /// A distance also serves as a test.
    pub fn add_distance<P>(
        &mut self,
        name: &'static str,
        pairs: &'static [P],
        call: impl Fn(&P) -> f32 + Copy + 'static,
    ) {
        self.add(Distance, name, pairs, call);
        self.add(Test, name, pairs, move |pair| (call(pair) <= 1e-6).into());
    }

    pub fn add_manifold<P>(
        &mut self,
        name: &'static str,
        pairs: &'static [P],
        call: impl Fn(&P, &mut ContactManifold<(), ()>) + 'static,
    ) {
        let mut manifold = ContactManifold::new();
        self.add(Contact, name, pairs, move |pair| {
            manifold.clear();
            call(pair, &mut manifold);
            manifold.points.iter().fold(0.0, |depth, point| (-point.dist).max(depth))
        });
    }
}

/// Prints a row for each query, and returns their ratios.
pub fn report(title: &str, Calls(mut calls): Calls, still: &[Pair], moving: &[Pair]) -> [f64; 4] {
    let mut results = vec![(f64::INFINITY, vec![0.0; PAIRS]); calls.len()];
    for _ in 0..PASSES {
        for ((.., pass), (best, answers)) in calls.iter_mut().zip(&mut results) {
            *best = best.min(cpu_time(|| pass(black_box(answers))));
        }
    }
    // The least and greatest right answers.
    let allowed = |query, index: usize| {
        let gap = separation(&still[index].a, &still[index].b, Vec2::ZERO);
        match query {
            Test => [gap < -TOLERANCE, gap < TOLERANCE].map(f32::from),
            Contact => [-TOLERANCE, TOLERANCE].map(|slack| (slack - gap).max(0.0)),
            Distance => [-TOLERANCE, TOLERANCE].map(|slack| (slack + gap).max(0.0)),
            Cast => [TOLERANCE, -TOLERANCE].map(|target| first_time(&moving[index], target)),
        }
    };
    [Test, Contact, Distance, Cast].map(|query| {
        let allowed: Vec<[f32; 2]> = (0..PAIRS).map(|index| allowed(query, index)).collect();
        let is_right = |answers: &[f32]| {
            answers
                .iter()
                .zip(&allowed)
                .all(|(answer, [least, most])| (least - 1e-5..=most + 1e-5).contains(answer))
        };
        let [ours, parry, box2d] = ["collide", "parry", "box2d"].map(|library| {
            let own =
                calls.iter().zip(&results).filter(|(call, _)| call.0 == query && call.1.starts_with(library));
            let right = own.filter(|(_, (_, answers))| is_right(answers));
            right.map(|(_, (best, _))| best * 1e9 / PAIRS as f64).fold(f64::INFINITY, f64::min)
        });
        assert!(ours.is_finite(), "collide gave a wrong answer");
        let ratio = parry.min(box2d) / ours;
        println!("| {title} | {query:?} | {ours:.0} | {parry:.0} | {box2d:.0} | {ratio:.2}× |");
        ratio
    })
}
