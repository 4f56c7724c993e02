//! Random pairs of shapes of three kinds.

use std::f32::consts::TAU;

use collide::Vec2;
use parry2d::shape::{Capsule, ConvexPolygon, Cuboid, PolygonalFeatureMap, Shape, SupportMap};

use crate::scenes::Random;
use crate::support::{b2, b2_polygon, b2_vec, parry_vec};

pub const PAIRS: usize = 4096;

/// A convex core, anticlockwise, and a radius.
#[derive(Clone)]
pub struct Body {
    pub points: Vec<Vec2>,
    pub radius: f32,
    pub at: Vec2,
    pub angle: f32,
}

/// One kind of shape, in parry's and Box2D's types.
pub trait Kind: Shape + SupportMap + Sized {
    type B2;
    fn random(random: &mut Random) -> (Vec<Vec2>, f32);
    fn make(body: &Body) -> (Self, Self::B2);
    fn core(&self) -> (&impl PolygonalFeatureMap, f32);
}

impl Kind for Capsule {
    type B2 = b2::b2Capsule;
    fn random(random: &mut Random) -> (Vec<Vec2>, f32) {
        let end = Vec2::Y * (0.3 + 0.4 * random.unit());
        (vec![-end, end], 0.2 + 0.2 * random.unit())
    }
    fn make(Body { points, radius, .. }: &Body) -> (Self, Self::B2) {
        let theirs =
            b2::b2Capsule { center1: b2_vec(points[0]), center2: b2_vec(points[1]), radius: *radius };
        (Capsule::new(parry_vec(points[0]), parry_vec(points[1]), *radius), theirs)
    }
    fn core(&self) -> (&impl PolygonalFeatureMap, f32) {
        (&self.segment, self.radius)
    }
}

impl Kind for Cuboid {
    type B2 = b2::b2Polygon;
    fn random(random: &mut Random) -> (Vec<Vec2>, f32) {
        let half = 0.3 + 0.5 * random.pair();
        (vec![half, half * Vec2::new(-1.0, 1.0), -half, half * Vec2::new(1.0, -1.0)], 0.0)
    }
    fn make(body: &Body) -> (Self, Self::B2) {
        (Cuboid::new(parry_vec(body.points[0])), b2_polygon(&body.points))
    }
    fn core(&self) -> (&impl PolygonalFeatureMap, f32) {
        (self, 0.0)
    }
}

impl Kind for ConvexPolygon {
    type B2 = b2::b2Polygon;
    fn random(random: &mut Random) -> (Vec<Vec2>, f32) {
        let radius = 0.5 + 0.5 * random.unit();
        ((0..6).map(|corner| Vec2::from_angle(corner as f32 * TAU / 6.0) * radius).collect(), 0.0)
    }
    fn make(body: &Body) -> (Self, Self::B2) {
        let points = body.points.iter().copied().map(parry_vec).collect();
        (ConvexPolygon::from_convex_polyline(points).unwrap(), b2_polygon(&body.points))
    }
    fn core(&self) -> (&impl PolygonalFeatureMap, f32) {
        (self, 0.0)
    }
}

pub struct Pair {
    pub a: Body,
    pub b: Body,
    /// How far `b` moves in a cast.
    pub motion: Vec2,
}

/// Still pairs lie within `spread` of each other on each axis. For a cast, `b` starts 3 away, and moves 3 within
/// `spread` radians of the way to `a`.
pub fn random_pairs<A: Kind, B: Kind>(cast: bool, spread: f32) -> Vec<Pair> {
    let mut random = Random(1);
    let mut pair = |_| {
        let at = random.pair() * 20.0;
        let toward = random.unit() * TAU;
        let offset =
            if cast { Vec2::from_angle(toward) * -3.0 } else { (random.pair() * 2.0 - 1.0) * spread };
        let motion = Vec2::from_angle(toward + (random.unit() * 2.0 - 1.0) * spread) * 3.0;
        let [a, b] = [(A::random(&mut random), at), (B::random(&mut random), at + offset)]
            .map(|((points, radius), at)| Body { points, radius, at, angle: random.unit() * TAU });
        Pair { a, b, motion }
    };
    (0..PAIRS).map(&mut pair).collect()
}
