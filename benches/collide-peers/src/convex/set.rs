//! The same pairs in each library's own types.

use collide::{Convex, Vec2};
use parry2d::math::Pose;
use parry2d::query::ToiProxy;

use super::brute_force::{MISS, first_time, separation};
use super::shapes::{Body, Kind, PAIRS, Pair, random_pairs};
use crate::support::{b2, b2_vec, parry_vec};

/// A pair in one library's types.
pub struct Posed<A, B, P> {
    pub a: A,
    pub b: B,
    pub poses: [P; 2],
    pub motion: Vec2,
}

impl<A, B> Posed<A, B, Pose> {
    pub fn pose(&self) -> Pose {
        self.poses[0].inv_mul(&self.poses[1])
    }
}

impl<A, B> Posed<A, B, (Vec2, Vec2)> {
    pub fn local(&self, vector: Vec2) -> b2::b2Vec2 {
        b2_vec((self.poses[0].1 * Vec2::new(1.0, -1.0)).rotate(vector))
    }

    pub fn pose(&self) -> b2::b2Transform {
        let turn = self.local(self.poses[1].1);
        b2::b2Transform {
            p: self.local(self.poses[1].0 - self.poses[0].0),
            q: b2::b2Rot { c: turn.x, s: turn.y },
        }
    }
}

pub type ParryPair<A, B> = Posed<A, B, Pose>;
pub type B2Pair<A, B> = Posed<A, B, (Vec2, Vec2)>;

/// The same pairs in every library's types.
pub struct Set<A: Kind, B: Kind> {
    pub pairs: Vec<Pair>,
    pub ours: Vec<([Convex; 2], Vec2)>,
    pub parry: Vec<ParryPair<A, B>>,
    pub parry_proxies: Vec<ParryPair<ToiProxy<'static>, ToiProxy<'static>>>,
    pub b2: Vec<B2Pair<A::B2, B::B2>>,
    pub b2_proxies: Vec<B2Pair<b2::b2ShapeProxy, b2::b2ShapeProxy>>,
}

impl<A: Kind, B: Kind> Set<A, B> {
    /// The pairs, spread so that about a third hit. They are leaked, so that the calls can simply borrow it.
    pub fn new(cast: bool) -> &'static Self {
        let hits = |pair: &&Pair| {
            if cast { first_time(pair, 0.0) < MISS } else { separation(&pair.a, &pair.b, Vec2::ZERO) <= 0.0 }
        };
        let excess = random_pairs::<A, B>(cast, 2.0).iter().filter(hits).count() as f32 * 3.0 / PAIRS as f32;
        let pairs = random_pairs::<A, B>(cast, 2.0 * if cast { excess } else { excess.sqrt() });
        let mut set = Self {
            pairs,
            ours: vec![],
            parry: vec![],
            parry_proxies: vec![],
            b2: vec![],
            b2_proxies: vec![],
        };
        for &Pair { ref a, ref b, motion } in &set.pairs {
            let placed = |body: &Body| {
                Convex::hull(&body.points)
                    .unwrap()
                    .rounded(body.radius)
                    .rotated(Vec2::from_angle(body.angle))
                    .translated(body.at)
            };
            set.ours.push(([placed(a), placed(b)], motion));
            let (parry_a, b2_a) = A::make(a);
            let (parry_b, b2_b) = B::make(b);
            let poses = [a, b].map(|body| Pose::new(parry_vec(body.at), body.angle));
            set.parry.push(Posed { a: parry_a, b: parry_b, poses, motion });
            let proxy = |body: &Body| {
                ToiProxy::from_points(
                    body.points.iter().copied().map(parry_vec).collect::<Vec<_>>().leak(),
                    body.radius,
                )
            };
            set.parry_proxies.push(Posed { a: proxy(a), b: proxy(b), poses, motion });
            let poses = [a, b].map(|body| (body.at, Vec2::from_angle(body.angle)));
            set.b2.push(Posed { a: b2_a, b: b2_b, poses, motion });
            let proxy = |body: &Body| {
                let points: Vec<_> = body.points.iter().copied().map(b2_vec).collect();
                unsafe { b2::b2MakeProxy(points.as_ptr(), points.len() as i32, body.radius) }
            };
            set.b2_proxies.push(Posed { a: proxy(a), b: proxy(b), poses, motion });
        }
        Box::leak(Box::new(set))
    }
}
