//! The broad phase against testing every pair.

use collide::{Aabb, BroadPhase, Obstacles, Vec2};

use crate::support::{Random, v};

type Layout = fn(&mut Random, f32) -> Aabb;

fn unit(at: Vec2) -> Aabb {
    Aabb::from_center(at, Vec2::splat(0.5))
}

fn whole(random: &mut Random, reach: i32) -> Vec2 {
    v(random.int(-reach, reach) as f32, random.int(-reach, reach) as f32)
}

/// Each layout makes one box, given the square root of their number. Together they take every path: strips along
/// either axis, too many copies, nested cuts, the full sort, and crowding that is real.
pub const LAYOUTS: [(&str, Layout); 14] = [
    ("uniform", |random, side| unit(random.point(side / 2.0))),
    ("touching", |random, side| unit(whole(random, side as i32))),
    ("points", |random, side| Aabb::from_center(whole(random, side as i32), Vec2::ZERO)),
    ("far away", |random, side| unit(random.point(side) + 1e7)),
    ("horizontal", |random, side| unit(Vec2::X * random.float(0.0, side * side))),
    ("vertical", |random, side| unit(Vec2::Y * random.float(0.0, side * side))),
    ("diagonal", |random, side| unit(Vec2::splat(random.float(0.0, side * side)))),
    ("cross", |random, side| unit(random.pick(&Vec2::AXES) * random.float(-side, side) * side)),
    ("islands", |random, side| unit(whole(random, 1) * 1e5 + random.point(side / 6.0))),
    ("islands of islands", |random, side| {
        unit(whole(random, 1) * 1e6 + whole(random, 1) * 1e3 + random.point(side / 12.0))
    }),
    ("every scale", |random, _| {
        let at = random.point(1.0) * f32::from_bits((random.int(20, 230) as u32) << 23);
        Aabb::from_center(at, at.abs() * 0.05)
    }),
    ("mixed sizes", |random, side| {
        let half = [(); 2].map(|()| if random.one_in(100) { random.float(0.0, side * 2.0) } else { 0.5 });
        Aabb::from_center(random.point(side * 2.0), half.into())
    }),
    ("a few endless", |random, side| {
        let half_height = if random.one_in(70) { f32::INFINITY } else { 1e-3 };
        Aabb::from_center(random.point(side), v(0.2, half_height))
    }),
    (
        "a few hostile",
        |random, side| if random.one_in(50) { random.hostile_box() } else { unit(random.point(side)) },
    ),
];

pub fn lay_out(layout: Layout, count: usize, random: &mut Random) -> Vec<Aabb> {
    (0..count).map(|_| layout(random, (count as f32).sqrt())).collect()
}

#[track_caller]
fn assert_finds_all(broad: &mut BroadPhase, boxes: &[Aabb], name: &str) -> usize {
    let mut expected = Vec::new();
    for (i, a) in boxes.iter().enumerate() {
        let later = boxes.iter().enumerate().skip(i + 1);
        expected.extend(later.filter(|(_, b)| a.intersects(b)).map(|(j, _)| [i as u32, j as u32]));
    }
    let mut found = broad.pairs(boxes).to_vec();
    assert!(found == BroadPhase::new().pairs(boxes), "{name}: the order depends on earlier calls");
    found.sort_unstable();
    assert!(found == expected, "{name}, {} boxes: {} pairs for {}", boxes.len(), found.len(), expected.len());
    found.len()
}

#[test]
fn equals_brute_force_in_every_layout() {
    let mut random = Random(1);
    let mut broad = BroadPhase::new();
    for (name, layout) in LAYOUTS {
        let counts = (0..20).chain([100, 257, 1000, 8000]);
        let pairs: usize = counts
            .map(|count| assert_finds_all(&mut broad, &lay_out(layout, count, &mut random), name))
            .sum();
        assert!(pairs > 50, "{name} has only {pairs} pairs");
    }
}

#[test]
fn equals_brute_force_on_hostile_boxes() {
    let mut random = Random(2);
    let mut broad = BroadPhase::new();
    for count in (0..2000).map(|round| round % 40).chain([300, 700, 1500]) {
        assert_finds_all(
            &mut broad,
            &lay_out(|random, _| random.hostile_box(), count, &mut random),
            "hostile",
        );
    }
}

/// So many boxes are too many for brute force, but `Obstacles` finds pairs in quite another way.
#[test]
fn a_large_crowd_agrees_with_obstacles() {
    let mut random = Random(4);
    let mut broad = BroadPhase::new();
    for (name, layout) in
        LAYOUTS.into_iter().filter(|(name, _)| ["vertical", "islands", "mixed sizes"].contains(name))
    {
        let mut boxes = lay_out(layout, 100_000, &mut random);
        if name == "mixed sizes" {
            for aabb in &mut boxes {
                aabb.max = aabb.max.min(aabb.min + 60.0);
            }
        }
        let mut expected = broad.pairs_with(&boxes, &Obstacles::new(&boxes)).to_vec();
        expected.retain(|[a, b]| a < b);
        expected.sort_unstable();
        let mut found = broad.pairs(&boxes).to_vec();
        found.sort_unstable();
        assert!(
            found.len() > 10_000 && found == expected,
            "{name}: {} pairs for {}",
            found.len(),
            expected.len()
        );
    }
}

#[test]
fn boxes_that_are_all_the_same() {
    let everything = Aabb::new(Vec2::NEG_INFINITY, Vec2::INFINITY);
    for (aabb, pairs) in [(unit(Vec2::ONE), 700 * 699 / 2), (everything, 700 * 699 / 2), (Aabb::EMPTY, 0)] {
        assert_eq!(assert_finds_all(&mut BroadPhase::new(), &[aabb; 700], "same"), pairs);
    }
}

/// Callers hash their state after going through the pairs in order. This holds with and without `std` and AVX2,
/// and may change only with the crate's version.
#[test]
fn the_order_of_pairs_is_pinned() {
    let mut random = Random(3);
    let mut broad = BroadPhase::new();
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for (_, layout) in LAYOUTS {
        for index in broad.pairs(&lay_out(layout, 20_000, &mut random)).as_flattened() {
            hash = (hash ^ u64::from(*index)).wrapping_mul(0x100_0000_01b3);
        }
    }
    assert_eq!(hash, 0x0ce2_39c5_70db_cde7, "{hash:#x}");
}
