//! Nanoseconds a pair for `Convex` and for every plausible call of parry2d and Box2D, each checked against brute force.
//! A peer is scored by its fastest call that gives no wrong answer.
//!
//! Each library has the shapes in its own form: placed for collide, and local with a pose for the peers, which must find
//! the relative pose. Nothing is cached between calls.

mod brute_force;
mod calls;
mod set;
mod shapes;

use std::hint::black_box;

use collide::Vec2;
use parry2d::math::Pose;
use parry2d::query::sweep_toi::{SweepToiStatus, proxy_distance};
use parry2d::query::{self, ShapeCastOptions, Sweep, details};
use parry2d::shape::{Capsule, ConvexPolygon, Cuboid};

use brute_force::MISS;
use calls::Query::{Cast, Contact, Distance, Test};
use calls::{Calls, report};
use set::{B2Pair, Set};
use shapes::Kind;

use crate::support::{b2, b2_vec, parry_vec};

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
