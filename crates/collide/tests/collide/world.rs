//! `World` against a plain list of bodies, under random changes.

use std::collections::{BTreeMap, BTreeSet};

use collide::{Aabb, BodyId, Circle, Convex, Filter, Hit, Ray, Shape, Vec2, World, WorldHit};

use crate::support::{Random, Turn, assert_first, disc, has_area, sorted, v};

/// A world, and what it should hold.
#[derive(Default)]
pub struct Checked {
    pub world: World,
    bodies: BTreeMap<BodyId, (Shape, u32)>,
    /// Every id that there has been, removed ones too.
    ids: Vec<BodyId>,
    /// What `pair_changes` last listed for each two masks.
    reported: BTreeMap<[u32; 2], Vec<[BodyId; 2]>>,
}

/// How to make random shapes, and random moves for them.
#[derive(Clone, Copy)]
pub struct Style {
    shape: fn(&mut Random) -> Shape,
    vector: fn(&mut Random) -> Vec2,
}

pub const SCATTERED: Style = Style {
    shape: |random| {
        let most = if random.one_in(40) { 15.0 } else { 1.0 };
        random.any_shape(v(20.0, -300.0), 30.0, most)
    },
    vector: |random| random.point(30.0) * random.pick(&[0.002, 0.02, 1.0]),
};

pub const LATTICE: Style = Style {
    shape: |random| Shape::new(random.whole_shape(16, 3)),
    vector: |random| v(random.int(-9, 9) as f32, random.int(-9, 9) as f32),
};

const HOSTILE: Style = Style { shape: Random::hostile_any_shape, vector: Random::hostile_point };

/// Heaps on a few spots, some of them too fine and some too far out for the tree's squares.
const HEAPS: Style = Style {
    shape: |random| {
        let spot = random.pick(&[0.0, 1.0, -77.0, 1e6, -1e12]);
        let spread = random.pick(&[0.0, 1e-7, 1e-3]);
        Shape::new(Aabb::from_center(Vec2::splat(spot) + random.point(spread), Vec2::splat(spread)))
    },
    vector: |random| random.point(random.0 as u8 as f32 * 1e-6),
};

impl Checked {
    /// Makes one random change, which tends towards `wanted` bodies.
    pub fn change(&mut self, random: &mut Random, style: Style, wanted: usize) {
        let layers = random.pick(&[1, 1, 2, 3, 4, 0, 1 << 31]);
        if self.ids.is_empty() || (self.bodies.len() < wanted && !random.one_in(4)) {
            let shape = (style.shape)(random);
            let id = self.world.insert(shape, layers);
            assert!(!self.ids.contains(&id));
            self.ids.push(id);
            self.bodies.insert(id, (shape, layers));
            return;
        }
        let alive = self.bodies.keys().nth(random.int(0, self.bodies.len() as i32) as usize);
        let id = alive.copied().filter(|_| !random.one_in(10)).unwrap_or(random.pick(&self.ids));
        if random.one_in(if self.bodies.len() > wanted { 2 } else { 10 }) {
            return assert_eq!(self.world.remove(id), self.bodies.remove(&id).is_some());
        }
        let mut removed = (Shape::new(Aabb::EMPTY), 0);
        let body = self.bodies.get_mut(&id).unwrap_or(&mut removed);
        match random.int(0, 9) {
            0 => {
                body.1 = layers;
                self.world.set_layers(id, layers);
            }
            1 | 2 => {
                body.0 = (style.shape)(random);
                self.world.set_shape(id, body.0);
            }
            _ => {
                let offset = (style.vector)(random);
                body.0 = body.0.translated(offset);
                self.world.translate(id, offset);
            }
        }
    }

    /// Checks each kind of query once, and returns how many casts hit.
    fn check_queries(&self, random: &mut Random, style: Style) -> usize {
        let world = &self.world;
        let mask = random.pick(&[1, 6, u32::MAX]);
        let left_out = random.pick(&self.ids);
        let filter = Filter::layers(mask).except(left_out);
        let seen = || {
            let is_seen =
                |id, shape: &Shape, layers| layers & mask != 0 && id != left_out && !shape.is_empty();
            self.bodies.iter().filter(move |(id, (shape, layers))| is_seen(**id, shape, *layers))
        };
        let those = |test: &dyn Fn(&Shape) -> bool| -> Vec<BodyId> {
            seen().filter(|(_, (shape, _))| test(shape)).map(|(id, _)| *id).collect()
        };
        let probe = (style.shape)(random);
        let motion = (style.vector)(random);
        let area = probe.bounds().union(&(style.shape)(random).bounds());
        let point = probe.bounds().min;
        let near = those(&|shape| shape.bounds().intersects(&area));
        assert_eq!(sorted(|visit| world.for_each_near(&area, filter, visit)), near, "{area:?}");
        let meeting = those(&|shape| shape.intersects(&probe));
        assert_eq!(sorted(|visit| world.for_each_intersecting(&probe, filter, visit)), meeting, "{probe:?}");
        let closure = |id| id != left_out && world.layers(id).unwrap() & mask != 0;
        assert_eq!(sorted(|visit| world.for_each_intersecting(&probe, closure, visit)), meeting);
        assert_eq!(world.intersects(&probe, filter), !meeting.is_empty());
        assert_eq!(world.overlaps(&probe, filter), !those(&|shape| shape.overlaps(&probe)).is_empty());
        assert_eq!(
            sorted(|visit| world.for_each_at(point, filter, visit)),
            those(&|shape| shape.contains_point(point))
        );

        let most = random.pick(&[0.0, 1.0, 5.0, f32::INFINITY, f32::INFINITY, f32::NAN, -1.0]);
        let distances = seen().map(|(id, (shape, _))| (probe.distance(shape), *id));
        let nearest = distances.filter(|(distance, _)| *distance <= most && !probe.is_empty());
        assert_eq!(
            world.nearest(&probe, most, filter).map(|found| (found.distance, found.body)),
            nearest.min_by(|a, b| a.partial_cmp(b).unwrap()),
            "{probe:?} {most}"
        );

        let named = |found: WorldHit| (found.body, found.hit);
        let all = |cast: &dyn Fn(&Shape) -> Option<Hit>| -> Vec<_> {
            seen().filter_map(|(id, (shape, _))| Some((*id, cast(shape)?))).collect()
        };
        let ray = Ray::new(point, motion);
        let mut hits = all(&|shape| ray.cast(shape).filter(|hit| hit.t <= most));
        assert_first(world.cast_ray(ray, most, filter).map(named), hits.clone(), ray.origin, (ray, most));
        hits.sort_by(|a, b| a.1.t.total_cmp(&b.1.t));
        let mut listed: Vec<_> = world.ray_hits(ray, most, filter).map(named).collect();
        // The sides of a crack are hit too: see `watertight.rs`.
        listed.retain(|(id, hit)| {
            let shape = world.shape(*id).unwrap();
            let rounding = 1e-3 * hit.point.abs().max(ray.origin.abs()).max_element();
            ray.cast(&shape).is_some() || shape.distance(&Aabb::new(hit.point, hit.point)) > rounding
        });
        assert_eq!(listed.len(), hits.len(), "{ray:?} {most}");
        for ((id, hit), &(expected_id, expected)) in listed.into_iter().zip(&hits) {
            // A buried face has another normal.
            let found = (id, Hit { normal: expected.normal, ..hit });
            assert_first(Some(found), vec![(expected_id, expected)], ray.origin, (ray, most));
        }

        // What has no area, or is sunk by a hair, meets seams as no single body shows: see `seams.rs`.
        let found = world.sweep(&probe, motion, filter).map(named);
        if has_area(&probe) && !world.overlaps(&probe, filter) {
            assert_first(
                found,
                all(&|shape| probe.sweep(motion, shape)),
                probe.bounds().center(),
                (probe, motion),
            );
        }
        usize::from(found.is_some()) + usize::from(!hits.is_empty())
    }

    /// Checks the pairs between two masks, and returns how many there are.
    fn check_pairs(&mut self, [a, b]: [u32; 2]) -> usize {
        let mut expected = Vec::new();
        for (first, (shape, layers)) in &self.bodies {
            for (second, (other, its)) in &self.bodies {
                let comes_turned = its & a != 0 && layers & b != 0 && second <= first;
                if layers & a != 0 && its & b != 0 && !comes_turned && shape.intersects(other) {
                    expected.push([*first, *second]);
                }
            }
        }
        let mut listed = self.world.pairs(a, b).to_vec();
        if listed.len() > 4096 {
            listed.sort_unstable();
        }
        assert_eq!(listed, expected);

        let before = self.reported.insert([a, b], expected.clone()).unwrap_or_default();
        let lacking = |some: &[[BodyId; 2]], others: &[[BodyId; 2]]| -> Vec<_> {
            let others: BTreeSet<_> = others.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
            some.iter().copied().filter(|pair| !others.contains(pair)).collect()
        };
        let changes = self.world.pair_changes(a, b);
        assert_eq!(changes.pairs, expected);
        assert_eq!(changes.began, lacking(&expected, &before));
        assert_eq!(changes.ended, lacking(&before, &expected));
        expected.len()
    }
}

fn check(seed: u64, style: Style) {
    let mut random = Random(seed);
    let mut checked = Checked::default();
    let mut hits = 0;
    let mut pairs = 0;
    for wanted in [3, 40, 400, 10, 0, 200] {
        for round in 0..150 {
            for _ in 0..random.pick(&[1, 3, 60]) {
                checked.change(&mut random, style, wanted);
            }
            hits += (0..8).map(|_| checked.check_queries(&mut random, style)).sum::<usize>();
            let usual = [[u32::MAX; 2], [1, 2], [1, 1], [3, 6]];
            pairs += checked.check_pairs(if round % 50 == 0 { [0, 4] } else { random.pick(&usual) });
        }
        assert!(checked.world.bodies().eq(checked.bodies.keys().copied()));
        assert_eq!(checked.world.len(), checked.bodies.len());
        for id in &checked.ids {
            let stored = checked.world.shape(*id).zip(checked.world.layers(*id));
            // As text, since NaN equals nothing.
            assert_eq!(format!("{stored:?}"), format!("{:?}", checked.bodies.get(id)));
        }
    }
    assert!(hits > 500 && pairs > 5000, "only {hits} hits and {pairs} pairs");
}

#[test]
fn scattered_shapes_of_every_kind() {
    check(1, SCATTERED);
}

#[test]
fn shapes_on_a_lattice_where_hits_tie() {
    check(2, LATTICE);
}

#[test]
fn hostile_shapes() {
    check(3, HOSTILE);
}

#[test]
fn heaps_of_shapes_on_a_few_spots() {
    check(4, HEAPS);
}

#[test]
fn pairs_of_a_crowd_that_drifts_turns_and_stops() {
    let mut random = Random(5);
    let mut checked = Checked::default();
    while checked.bodies.len() < 300 {
        checked.change(&mut random, LATTICE, 300);
    }
    let mut velocities = vec![Vec2::ZERO; checked.ids.len()];
    for (tick, speed) in
        [0.01, 0.1, 0.0, 2.0, 0.03].into_iter().flat_map(|speed| (0..60).map(move |tick| (tick, speed)))
    {
        for ((id, (shape, _)), velocity) in checked.bodies.iter_mut().zip(&mut velocities) {
            if tick == 0 || random.one_in(200) {
                *velocity = random.point(speed);
            }
            *shape = shape.translated(*velocity);
            checked.world.translate(*id, *velocity);
        }
        assert!(checked.check_pairs([u32::MAX; 2]) > 10);
        if tick % 7 == 0 {
            checked.change(&mut random, LATTICE, 0);
            checked.check_pairs([2, 1]);
        }
    }
}

#[test]
fn the_order_of_a_search_depends_only_on_where_bodies_are() {
    let mut random = Random(6);
    let mut moved = World::new();
    let mut placed = World::new();
    let ids: Vec<_> = (0..3000).map(|_| moved.insert(random.shape(Vec2::ZERO, 5.0, 1.0), 1)).collect();
    for _ in 0..100_000 {
        moved.translate(random.pick(&ids), random.point(9.0));
    }
    for id in ids.iter() {
        assert_eq!(placed.insert(moved.shape(*id).unwrap(), 1), *id);
    }
    let [first, second] = [&moved, &placed].map(|world| {
        let mut found = Vec::new();
        world.for_each_near(&Aabb::from_center(Vec2::ZERO, Vec2::splat(1e4)), Filter::ALL, |id| {
            found.push(id)
        });
        found
    });
    assert!(first.len() == 3000 && first == second);
}

#[test]
fn a_filter_leaves_out_any_number_of_bodies() {
    let mut world = World::new();
    let row: Vec<BodyId> = (0..200).map(|x| world.insert(disc(x as f32 * 3.0, 0.0, 1.0), 1)).collect();
    let laser = Ray::new(v(-9.0, 0.0), Vec2::X);
    let mut filter = Filter::ALL;
    for &body in &row {
        assert_eq!(world.cast_ray(laser, 999.0, filter).unwrap().body, body);
        filter = filter.except(body);
    }
    assert_eq!(world.cast_ray(laser, 999.0, filter), None);
}

#[test]
fn a_filter_with_a_closure_keeps_its_layers_and_exceptions() {
    let mut world = World::new();
    let row = [1, 2, 2, 2, 2].map(|layers| world.insert(disc(0.0, 0.0, 1.0), layers));
    let filter = Filter::layers(2).except(row[1]).matching(|body| body != row[2]);
    assert_eq!(sorted(|visit| world.for_each_at(Vec2::ZERO, filter, visit)), row[3..]);
}

#[test]
fn a_removed_id_is_harmless() {
    let mut world = World::new();
    let old = world.insert(disc(0.0, 0.0, 1.0), 1);
    assert!(world.remove(old) && world.is_empty());
    let new = world.insert(disc(5.0, 0.0, 1.0), 2);
    assert_eq!(new.index(), old.index());
    world.set_shape(old, disc(9.0, 9.0, 1.0));
    world.translate(old, Vec2::ONE);
    world.set_layers(old, 4);
    world.set_one_way(old, Some(Vec2::Y));
    assert!(!world.remove(old) && !world.contains(old) && world.shape(old).is_none());
    assert_eq!(world.shape(new), Some(Shape::new(disc(5.0, 0.0, 1.0))));
    assert_eq!((world.layers(new), world.one_way(new)), (Some(2), None));
    assert!(world.intersects(&disc(5.0, 0.0, 1.0), Filter::ALL.except(old)));
}

#[test]
fn a_one_way_body_stops_only_what_comes_from_its_side() {
    for turn in Turn::all() {
        let plank = turn.rect([-8.0, 8.0], [-2.0, 0.0]);
        let wire = Convex::segment(turn.v(-8.0, 0.0), turn.v(8.0, 0.0));
        for shape in [Shape::new(plank), Shape::new(wire)] {
            let mut world = World::new();
            let id = world.insert(shape, 1);
            world.set_one_way(id, Some(turn.v(0.0, 3.0)));
            world.translate(id, Vec2::ZERO);
            assert_eq!(world.one_way(id), Some(turn.v(0.0, 1.0)));
            let ray =
                |x, y, dx, dy| world.cast_ray(Ray::new(turn.v(x, y), turn.v(dx, dy)), 99.0, Filter::ALL);
            let sweep =
                |x, y, dx, dy| world.sweep(&Circle::new(turn.v(x, y), 1.0), turn.v(dx, dy), Filter::ALL);
            let hits = [ray(0.0, 4.0, 0.0, -8.0), sweep(0.0, 5.0, 0.0, -8.0), sweep(0.0, 1.0, 1.0, -8.0)];
            let up = turn.v(0.0, 1.0);
            let times = [0.5, 0.5, 0.0];
            assert_eq!(
                hits.map(|found| found.map(|found| (found.hit.t, found.hit.normal))),
                times.map(|t| Some((t, up)))
            );
            let below = [ray(0.0, -5.0, 0.0, 1.0), ray(-20.0, -1.0, 1.0, 0.0), ray(0.0, -1.0, 0.0, -1.0)];
            let within =
                [sweep(0.0, -5.0, 0.0, 20.0), sweep(-20.0, -1.0, 40.0, 0.0), sweep(0.0, 0.5, 0.0, -5.0)];
            assert_eq!([below, within], [[None; 3]; 2]);
            assert!(world.overlaps(&turn.disc(0.0, 0.0, 1.0), Filter::ALL));
            world.set_one_way(id, None);
            assert!(world.cast_ray(Ray::new(turn.v(0.0, -5.0), up), 99.0, Filter::ALL).is_some());
        }
    }
}

#[test]
fn threads_can_share_a_world() {
    let mut world = World::new();
    world.insert(disc(0.0, 0.0, 1.0), 1);
    let look = || world.intersects(&disc(1.0, 0.0, 1.0), Filter::ALL);
    assert!(std::thread::scope(|scope| scope.spawn(look).join().unwrap()));
}
