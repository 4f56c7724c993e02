//! Nanoseconds a pair for `Convex` and for every plausible call of parry2d and Box2D, each checked against brute force.
//! A peer is scored by its fastest call that gives no wrong answer.
//!
//! Each library has the shapes in its own form: placed for collide, and local with a pose for the peers, which must find
//! the relative pose. Nothing is cached between calls.

use std::hint::black_box;

use collide::{Convex, Vec2};
use parry2d::math::Pose;
use parry2d::query::sweep_toi::{SweepToiStatus, proxy_distance};
use parry2d::query::{self, ContactManifold, ShapeCastOptions, Sweep, ToiProxy, details};
use parry2d::shape::{Capsule, ConvexPolygon, Cuboid, PolygonalFeatureMap, Shape, SupportMap};

use crate::scenes::Random;
use crate::support::{b2, b2_polygon, b2_vec, cpu_time, parry_vec};

const PAIRS: usize = 4096;
const PASSES: usize = 40;
/// A little over Box2D's linear slop of 0.005, for shapes about 1.5 across.
const TOLERANCE: f32 = 0.007;
const TAU: f32 = std::f32::consts::TAU;
/// What a cast that misses gives.
const MISS: f32 = 2.0;

/// A convex core, anticlockwise, and a radius.
#[derive(Clone)]
struct Body {
    points: Vec<Vec2>,
    radius: f32,
    at: Vec2,
    angle: f32,
}

/// One kind of shape, in parry's and Box2D's types.
trait Kind: Shape + SupportMap + Sized {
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

/// The signed distance with `b` moved by `shift`: separating axes if the cores overlap, else every corner and edge.
fn separation(a: &Body, b: &Body, shift: Vec2) -> f32 {
    let placed = |body: &Body, at: Vec2| -> Vec<Vec2> {
        body.points.iter().map(|&point| Vec2::from_angle(body.angle).rotate(point) + at).collect()
    };
    let first = placed(a, Vec2::ZERO);
    let second = placed(b, b.at - a.at + shift);
    let mut axis = f32::MIN;
    let mut nearest = f32::MAX;
    for (edges, corners) in [(&first, &second), (&second, &first)] {
        for (index, &from) in edges.iter().enumerate() {
            let edge = edges[(index + 1) % edges.len()] - from;
            let normal = -edge.perp().normalize();
            axis =
                axis.max(corners.iter().map(|&corner| (corner - from).dot(normal)).fold(f32::MAX, f32::min));
            for &corner in corners {
                let along = ((corner - from).dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
                nearest = nearest.min(corner.distance(from + edge * along));
            }
        }
    }
    (if axis < 0.0 { axis } else { nearest }) - a.radius - b.radius
}

/// When the separation first falls to `target`. It is convex in time, so its least value can be searched for.
fn first_time(Pair { a, b, motion }: &Pair, target: f32) -> f32 {
    let at = |t: f32| separation(a, b, *motion * t);
    let mut low = 0.0;
    let mut high = 1.0;
    for _ in 0..28 {
        let third = (high - low) / 3.0;
        if at(low + third) < at(high - third) { high -= third } else { low += third }
    }
    if at(high) > target {
        return MISS;
    }
    low = 0.0;
    for _ in 0..20 {
        let middle = (low + high) / 2.0;
        if at(middle) > target { low = middle } else { high = middle }
    }
    high
}

struct Pair {
    a: Body,
    b: Body,
    /// How far `b` moves in a cast.
    motion: Vec2,
}

/// Still pairs lie within `spread` of each other on each axis. For a cast, `b` starts 3 away, and moves 3 within
/// `spread` radians of the way to `a`.
fn random_pairs<A: Kind, B: Kind>(cast: bool, spread: f32) -> Vec<Pair> {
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

/// A pair in one library's types.
struct Posed<A, B, P> {
    a: A,
    b: B,
    poses: [P; 2],
    motion: Vec2,
}

impl<A, B> Posed<A, B, Pose> {
    fn pose(&self) -> Pose {
        self.poses[0].inv_mul(&self.poses[1])
    }
}

impl<A, B> Posed<A, B, (Vec2, Vec2)> {
    fn local(&self, vector: Vec2) -> b2::b2Vec2 {
        b2_vec((self.poses[0].1 * Vec2::new(1.0, -1.0)).rotate(vector))
    }

    fn pose(&self) -> b2::b2Transform {
        let turn = self.local(self.poses[1].1);
        b2::b2Transform {
            p: self.local(self.poses[1].0 - self.poses[0].0),
            q: b2::b2Rot { c: turn.x, s: turn.y },
        }
    }
}

type ParryPair<A, B> = Posed<A, B, Pose>;
type B2Pair<A, B> = Posed<A, B, (Vec2, Vec2)>;

/// The same pairs in every library's types.
struct Set<A: Kind, B: Kind> {
    pairs: Vec<Pair>,
    ours: Vec<([Convex; 2], Vec2)>,
    parry: Vec<ParryPair<A, B>>,
    parry_proxies: Vec<ParryPair<ToiProxy<'static>, ToiProxy<'static>>>,
    b2: Vec<B2Pair<A::B2, B::B2>>,
    b2_proxies: Vec<B2Pair<b2::b2ShapeProxy, b2::b2ShapeProxy>>,
}

impl<A: Kind, B: Kind> Set<A, B> {
    /// The pairs, spread so that about a third hit. They are leaked, so that the calls can simply borrow it.
    fn new(cast: bool) -> &'static Self {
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

#[derive(Clone, Copy, Debug, PartialEq)]
enum Query {
    /// Answers 1 or 0.
    Test,
    /// Answers the depth, or 0.
    Contact,
    Distance,
    /// Answers the time, or `MISS`.
    Cast,
}
use Query::*;

/// Every way to answer each query, with a name that starts with its library's.
#[derive(Default)]
struct Calls(Vec<(Query, &'static str, Pass)>);

/// Writes the answer for each pair.
type Pass = Box<dyn FnMut(&mut [f32])>;

impl Calls {
    fn add<P>(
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
    fn add_distance<P>(
        &mut self,
        name: &'static str,
        pairs: &'static [P],
        call: impl Fn(&P) -> f32 + Copy + 'static,
    ) {
        self.add(Distance, name, pairs, call);
        self.add(Test, name, pairs, move |pair| (call(pair) <= 1e-6).into());
    }

    fn add_manifold<P>(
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

fn depth(contact: Option<query::Contact>) -> f32 {
    black_box(contact).map_or(0.0, |contact| -contact.dist)
}

fn race<A: Kind, B: Kind>(
    title: &str,
    b2_collide: unsafe extern "C" fn(*const A::B2, *const B::B2, b2::b2Transform) -> b2::b2LocalManifold,
    add_special: impl Fn(&mut Calls, &'static Set<A, B>),
) -> [f64; 4] {
    let still = Set::<A, B>::new(false);
    let moving = Set::<A, B>::new(true);
    let mut calls = Calls::default();
    add_special(&mut calls, still);

    calls.add(Test, "collide", &still.ours, |([a, b], _)| a.intersects(b).into());
    calls.add(Contact, "collide", &still.ours, |([a, b], _)| {
        black_box(a.contact(b)).map_or(0.0, |contact| contact.depth)
    });
    calls.add(Distance, "collide", &still.ours, |([a, b], _)| a.distance(b));
    calls.add(Cast, "collide", &moving.ours, |([a, b], motion)| {
        black_box(b.sweep(*motion, a)).map_or(MISS, |hit| hit.t)
    });

    calls.add(Test, "parry query::intersection_test", &still.parry, |p| {
        query::intersection_test(&p.poses[0], &p.a, &p.poses[1], &p.b).unwrap().intersecting.into()
    });
    calls.add(Test, "parry support maps", &still.parry, |p| {
        details::intersection_test_support_map_support_map(&p.pose(), &p.a, &p.b).into()
    });
    calls.add(Contact, "parry query::contact", &still.parry, |p| {
        depth(query::contact(&p.poses[0], &p.a, &p.poses[1], &p.b, 0.0).unwrap())
    });
    calls.add(Contact, "parry support maps", &still.parry, |p| {
        depth(details::contact_support_map_support_map(&p.pose(), &p.a, &p.b, 0.0))
    });
    calls.add_manifold("parry manifold_pfm_pfm", &still.parry, |p, manifold| {
        let (a, a_radius) = p.a.core();
        let (b, b_radius) = p.b.core();
        details::contact_manifold_pfm_pfm(&p.pose(), a, a_radius, None, b, b_radius, None, 0.0, manifold);
    });
    calls.add(Distance, "parry query::distance", &still.parry, |p| {
        query::distance(&p.poses[0], &p.a, &p.poses[1], &p.b).unwrap().distance
    });
    calls.add_distance("parry support maps of the cores", &still.parry, |p| {
        let (a, a_radius) = p.a.core();
        let (b, b_radius) = p.b.core();
        (details::distance_support_map_support_map(&p.pose(), a, b) - a_radius - b_radius).max(0.0)
    });
    calls.add_distance("parry proxy_distance", &still.parry_proxies, |p| {
        proxy_distance(&p.pose(), &p.a, &p.b, true, &mut Default::default()).distance
    });
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    calls.add(Cast, "parry query::cast_shapes", &moving.parry, move |p| {
        let hit = query::cast_shapes(
            &p.poses[0],
            Default::default(),
            &p.a,
            &p.poses[1],
            parry_vec(p.motion),
            &p.b,
            options,
        );
        black_box(hit.unwrap()).map_or(MISS, |hit| hit.time_of_impact)
    });
    calls.add(Cast, "parry support maps", &moving.parry, move |p| {
        let motion = p.poses[0].rotation.inverse() * parry_vec(p.motion);
        let hit = details::cast_shapes_support_map_support_map(&p.pose(), motion, &p.a, &p.b, options);
        black_box(hit).map_or(MISS, |hit| hit.time_of_impact)
    });
    calls.add(Cast, "parry sweep_time_of_impact", &moving.parry_proxies, |p| {
        let origin = Default::default();
        let end = Pose::from_translation(parry_vec(p.motion)) * p.poses[1];
        let still = Sweep::constant(&p.poses[0], origin);
        let moving = Sweep::from_poses(&p.poses[1], &end, origin);
        let output = query::sweep_time_of_impact(&p.a, &still, &p.b, &moving, 1.0, 0.005);
        if output.status == SweepToiStatus::Separated { MISS } else { output.fraction }
    });

    let least_separation = move |p: &B2Pair<A::B2, B::B2>| {
        let manifold = unsafe { b2_collide(&p.a, &p.b, p.pose()) };
        manifold.points[..manifold.pointCount as usize]
            .iter()
            .fold(1.0, |least, point| point.separation.min(least))
    };
    calls.add(Test, "box2d b2Collide*", &still.b2, move |p| (least_separation(p) <= 0.0).into());
    calls.add(Contact, "box2d b2Collide*", &still.b2, move |p| (-least_separation(p)).max(0.0));
    calls.add_distance("box2d b2ShapeDistance", &still.b2_proxies, |p| unsafe {
        let input = b2::b2DistanceInput { proxyA: p.a, proxyB: p.b, transform: p.pose(), useRadii: true };
        b2::b2ShapeDistance(&input, &mut std::mem::zeroed(), std::ptr::null_mut(), 0).distance
    });
    calls.add(Cast, "box2d b2ShapeCast", &moving.b2_proxies, |p| {
        let input = b2::b2ShapeCastPairInput {
            proxyA: p.a,
            proxyB: p.b,
            transform: p.pose(),
            translationB: p.local(p.motion),
            maxFraction: 1.0,
            canEncroach: false,
        };
        let output = unsafe { b2::b2ShapeCast(&input) };
        if output.hit { output.fraction } else { MISS }
    });
    report(title, calls, &still.pairs, &moving.pairs)
}

/// Prints a row for each query, and returns their ratios.
fn report(title: &str, Calls(mut calls): Calls, still: &[Pair], moving: &[Pair]) -> [f64; 4] {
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

pub fn run() {
    println!("Convex pairs, a third of them hitting, nanoseconds each.\n");
    println!("| Shapes | Query | collide | parry2d | Box2D | Ratio |\n|---|---|--:|--:|--:|--:|");
    let capsules = race::<Capsule, Capsule>("capsules", b2::b2CollideCapsules, |calls, set| {
        calls.add_distance("parry distance_segment_segment", &set.parry, |p| {
            (details::distance_segment_segment(&p.pose(), &p.a.segment, &p.b.segment)
                - p.a.radius
                - p.b.radius)
                .max(0.0)
        });
        calls.add_manifold("parry manifold_capsule_capsule", &set.parry, |p, manifold| {
            details::contact_manifold_capsule_capsule(&p.pose(), &p.a, &p.b, 0.0, manifold);
        });
        calls.add_distance("box2d b2SegmentDistance", &set.b2, |p| {
            let place =
                |end: b2::b2Vec2, (at, turn): (Vec2, Vec2)| b2_vec(at + turn.rotate(Vec2::new(end.x, end.y)));
            let [a, b] = [(&p.a, p.poses[0]), (&p.b, p.poses[1])]
                .map(|(c, pose)| [place(c.center1, pose), place(c.center2, pose)]);
            let squared = unsafe { b2::b2SegmentDistance(a[0], a[1], b[0], b[1]) }.distanceSquared;
            (squared.sqrt() - p.a.radius - p.b.radius).max(0.0)
        });
    });
    let boxes = race::<Cuboid, Cuboid>("turned boxes", b2::b2CollidePolygons, |calls, set| {
        calls.add(Test, "parry cuboid_cuboid", &set.parry, |p| {
            details::intersection_test_cuboid_cuboid(&p.pose(), &p.a, &p.b).into()
        });
        calls.add(Contact, "parry cuboid_cuboid", &set.parry, |p| {
            depth(details::contact_cuboid_cuboid(&p.pose(), &p.a, &p.b, 0.0))
        });
        calls.add(Distance, "parry cuboid_cuboid", &set.parry, |p| {
            details::distance_cuboid_cuboid(&p.pose(), &p.a, &p.b)
        });
        calls.add_manifold("parry manifold_cuboid_cuboid", &set.parry, |p, manifold| {
            details::contact_manifold_cuboid_cuboid(&p.pose(), &p.a, &p.b, 0.0, manifold);
        });
    });
    let hexagons = race::<ConvexPolygon, ConvexPolygon>("hexagons", b2::b2CollidePolygons, |_, _| {});
    let mixed = race::<ConvexPolygon, Capsule>("hexagon, capsule", b2::b2CollidePolygonAndCapsule, |_, _| {});
    let ratios = [capsules, boxes, hexagons, mixed].concat();
    println!(
        "| Geometric mean | | | | | {:.2}× |",
        ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64)
    );
}
