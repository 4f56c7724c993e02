//! Random stacks, rows and crowds, in metres, in pixels and far from the origin, held to the promises of `Movers`.

use collide::{
    Aabb, BodyId, Circle, Convex, Filter, Mover, MoverSettings, Movers, Response, Shape, Step, Vec2, World,
};

use crate::support::{Random, Turn, v};
use crate::watertight::{Room, WALLS};

const LEVEL: u32 = 1;
const MOVERS: u32 = 2;

/// Each test makes at least this many steps of one mover.
const STEPS: usize = 350_000;

/// A game in a random unit, place and direction. Its methods take and give pixels, with y up.
struct Stage {
    world: World,
    movers: Movers,
    unit: f32,
    origin: Vec2,
    turn: Turn,
    up: Vec2,
    /// A length in pixels that covers the rounding of one position.
    rounding: f32,
}

impl Stage {
    fn new(random: &mut Random, up: Vec2) -> Self {
        let unit = random.pick(&[0.02, 1.0]);
        let distance = random.pick(&[0.0, 300.0, 30_000.0]);
        let origin = random.point(distance * unit);
        let turn = random.pick(&Turn::all().collect::<Vec<_>>());
        let rounding = (distance + 1000.0) * 4.0 * f32::EPSILON;
        Self { world: World::new(), movers: Movers::new(), unit, origin, turn, up, rounding }
    }

    fn vector(&self, pixels: Vec2) -> Vec2 {
        self.turn.v(pixels.x, pixels.y) * self.unit
    }

    fn pixels(&self, vector: Vec2) -> Vec2 {
        v(vector.dot(self.turn.v(1.0, 0.0)), vector.dot(self.turn.v(0.0, 1.0))) / self.unit
    }

    fn point(&self, x: f32, y: f32) -> Vec2 {
        self.origin + self.vector(v(x, y))
    }

    fn rect(&self, [left, right]: [f32; 2], [bottom, top]: [f32; 2]) -> Aabb {
        Aabb::around(&[self.point(left, bottom), self.point(right, top)])
    }

    fn block(&mut self, x: [f32; 2], y: [f32; 2]) -> BodyId {
        self.world.insert(self.rect(x, y), LEVEL)
    }

    /// An upright capsule that fills a box.
    fn capsule(&self, [left, right]: [f32; 2], [bottom, top]: [f32; 2]) -> Shape {
        let radius = (right - left) / 2.0;
        let spine = self.vector(v(0.0, top - bottom - 2.0 * radius));
        Convex::capsule(Vec2::ZERO, spine, radius * self.unit)
            .translated(self.point(left + radius, bottom + radius))
            .into()
    }

    /// Adds movers in a random order, and lists them in the order given.
    fn add(&mut self, random: &mut Random, movers: &[(Shape, Response)]) -> Vec<BodyId> {
        let mut order: Vec<usize> = (0..movers.len()).collect();
        order.sort_by_cached_key(|_| random.bits());
        let mut ids = vec![None; movers.len()];
        for at in order {
            let (shape, response) = movers[at];
            let mover = Mover::new(shape, MoverSettings::platformer(self.vector(self.up)));
            let id = self.movers.insert(&mut self.world, mover, MOVERS, Filter::ALL);
            self.movers.set_response(id, response);
            ids[at] = Some(id);
        }
        ids.into_iter().flatten().collect()
    }

    /// One step, in which all fall, and `walker` also goes by `motion`. Returns the number of movers.
    fn tick(&mut self, walker: Option<BodyId>, motion: Vec2) -> usize {
        for id in self.movers.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            let own = if Some(id) == walker { motion } else { Vec2::ZERO };
            self.movers.set_motion(id, self.vector(own - self.up));
        }
        self.movers.step(&mut self.world);
        self.movers.len()
    }

    fn shift(&mut self, body: BodyId, by: Vec2) {
        self.world.translate(body, self.vector(by));
    }

    fn center(&self, body: BodyId) -> Vec2 {
        self.pixels(self.world.shape(body).unwrap().bounds().center() - self.origin)
    }

    fn last(&self, id: BodyId) -> Step {
        self.movers.last_step(id).unwrap()
    }

    fn is_any_crushed(&self) -> bool {
        self.movers.iter().any(|(id, _)| self.last(id).crushed)
    }

    /// Asserts that none is crushed, none is in the level, and none is in another by more than rounding.
    #[track_caller]
    fn assert_all_have_room(&self, case: impl std::fmt::Debug) {
        for (id, mover) in self.movers.iter() {
            let shape = mover.shape();
            assert!(!self.last(id).crushed, "{case:?}: {mover:?} is crushed");
            assert!(
                !self.world.overlaps(&shape, Filter::layers(LEVEL)),
                "{case:?}: {mover:?} is in the level"
            );
            self.world.for_each_intersecting(&shape, Filter::layers(MOVERS).except(id), |other| {
                let depth = -shape.signed_distance(&self.world.shape(other).unwrap()) / self.unit;
                assert!(depth < 2.0 * self.rounding, "{case:?}: {mover:?} is {depth} deep in another");
            });
        }
    }
}

fn hard_response(random: &mut Random) -> Response {
    random.pick(&[Response::Solid, Response::Pushable])
}

/// A row on a floor at y = 0, from x = 0 on, and the sum of its widths.
fn row(
    stage: &Stage,
    random: &mut Random,
    count: i32,
    response: impl Fn(&mut Random) -> Response,
) -> (Vec<(Shape, Response)>, f32) {
    let mut left = 0.1;
    let mut length = 0.0;
    let mut movers = Vec::new();
    for _ in 0..count {
        let width = random.float(8.0, 16.0);
        let x = [left, left + width];
        let y = [0.1, random.float(24.0, 32.0)];
        let shape = if random.one_in(3) { stage.capsule(x, y) } else { stage.rect(x, y).into() };
        movers.push((shape, response(random)));
        left += width + random.pick(&[0.05, 0.05, 3.0]);
        length += width;
    }
    (movers, length)
}

#[test]
fn a_piston_crushes_a_row_only_when_it_is_longer_than_the_room() {
    let mut random = Random(1);
    let mut steps = 0;
    while steps < STEPS {
        let up = random.pick(&[Vec2::Y, Vec2::Y, Vec2::ZERO]);
        let mut stage = Stage::new(&mut random, up);
        let count = random.int(1, 24);
        let (movers, length) = row(&stage, &mut random, count, hard_response);
        let wall = length + 3.0 * count as f32 + 30.0;
        stage.block([-200.0, 900.0], [-20.0, 0.0]);
        stage.block([-200.0, 900.0], [33.0, 50.0]);
        stage.block([wall, wall + 20.0], [0.0, 33.0]);
        let piston = stage.block([-100.0, 0.0], [0.0, 33.0]);
        stage.add(&mut random, &movers);
        stage.tick(None, Vec2::ZERO);

        let room = |stage: &Stage| wall - (stage.center(piston).x + 50.0) - length;
        let margin = stage.rounding * (count + 2) as f32;
        let speed = random.float(0.5, 9.0);
        while room(&stage) > 2.0 * margin {
            stage.shift(piston, v(speed.min(room(&stage) - margin), 0.0));
            steps += stage.tick(None, Vec2::ZERO);
            stage.assert_all_have_room((steps, count, room(&stage)));
        }
        stage.shift(piston, v(4.0, 0.0));
        stage.tick(None, Vec2::ZERO);
        assert!(stage.is_any_crushed(), "after {steps} steps, a row of {count} fits in too little room");
    }
}

#[test]
fn a_line_that_is_seen_from_above_buckles_into_the_room_beside_it() {
    let mut random = Random(8);
    let mut steps = 0;
    while steps < STEPS / 3 {
        let mut stage = Stage::new(&mut random, Vec2::ZERO);
        let count = random.int(2, 10);
        let length = 17.0 * count as f32 + 20.0;
        let wall = stage.block([length, length + 100.0], [-900.0, 900.0]);
        let half_width = random.pick(&[6.0, 900.0, 900.0]);
        let piston = stage.block([-100.0, 0.0], [-half_width, half_width]);
        let gap = |stage: &Stage| stage.center(wall).x - stage.center(piston).x - 100.0;
        // A third wall may leave room on one side only.
        let third_wall = random.pick(&[None, None, Some([8.1, 20.0]), Some([-20.0, -8.1])]);
        if let Some(y) = third_wall {
            stage.block([-200.0, 900.0], y);
        }
        let crookedness = random.pick(&[0.0, 0.0, 0.05]);
        let box_share = random.pick(&[0.0, 0.5, 1.0]);
        let is_soft = random.one_in(4);
        let mut line = Vec::new();
        for at in 0..count {
            let center = stage.point(9.0 + 17.0 * at as f32, random.float(-1.0, 1.0) * crookedness);
            let circle = Circle::new(center, 8.0 * stage.unit);
            let shape =
                if random.float(0.0, 1.0) < box_share { circle.bounds().into() } else { circle.into() };
            line.push((shape, if is_soft { Response::Soft } else { hard_response(&mut random) }));
        }
        stage.add(&mut random, &line);
        stage.tick(None, Vec2::ZERO);

        let speed = random.float(0.5, 4.0);
        let walls_speed = random.pick(&[0.0, 0.0, speed]);
        let case =
            (steps, count, half_width, third_wall, crookedness, box_share, is_soft, speed, walls_speed);
        // The piston stops where there is just room for one mover, or for three if they must all leave one way.
        let last_gap = if third_wall.is_some() { 49.0 } else { 17.0 };
        while gap(&stage) - speed - walls_speed > last_gap {
            stage.shift(piston, v(speed, 0.0));
            stage.shift(wall, v(-walls_speed, 0.0));
            steps += stage.tick(None, Vec2::ZERO);
            if is_soft {
                assert!(!stage.is_any_crushed(), "{case:?}");
            } else {
                stage.assert_all_have_room((case, gap(&stage)));
            }
        }
        for _ in 0..200 {
            stage.tick(None, Vec2::ZERO);
        }
        for [a, b] in stage.world.pairs(MOVERS, MOVERS).to_vec() {
            let depth = -stage.movers[a].shape().signed_distance(&stage.movers[b].shape()) / stage.unit;
            assert!(depth < 1.0, "{case:?}: {depth} deep");
        }
    }
}

#[test]
fn a_walker_pushes_any_row_of_crates_at_its_own_pace_over_a_hill() {
    let mut random = Random(2);
    let mut steps = 0;
    while steps < STEPS {
        let mut stage = Stage::new(&mut random, Vec2::Y);
        let count = random.int(2, 16);
        let (movers, _) = row(&stage, &mut random, count, |_| Response::Pushable);
        stage.block([-200.0, 2000.0], [-20.0, 0.0]);
        let height = random.pick(&[-1.0, 10.0, 30.0]);
        let hill =
            [(320.0, 0.0), (420.0, height), (460.0, height), (560.0, 0.0)].map(|(x, y)| stage.point(x, y));
        stage.world.insert(Convex::hull(&hill).unwrap(), LEVEL);
        let ids = stage.add(&mut random, &movers);
        stage.tick(None, Vec2::ZERO);

        let speed = random.float(1.5, 4.0);
        while stage.center(ids[0]).x < 580.0 {
            steps += stage.tick(Some(ids[0]), v(speed, 0.0));
            stage.assert_all_have_room((steps, count));
            let step = stage.last(ids[0]);
            assert!(stage.pixels(step.moved).x > speed * 0.9, "after {steps} steps, at {speed}: {step:?}");
        }
    }
}

#[test]
fn a_stack_keeps_its_shape_on_a_lift_and_is_crushed_only_by_a_roof_that_is_too_low() {
    let mut random = Random(3);
    let mut steps = 0;
    while steps < STEPS {
        let mut stage = Stage::new(&mut random, Vec2::Y);
        let count = random.int(1, 30);
        let mut height = 0.0;
        let mut movers = Vec::new();
        for at in 0..count {
            let x = [random.float(-12.0, -4.0), random.float(4.0, 12.0)];
            let y =
                [height + 0.05 * (at + 1) as f32, height + 0.05 * (at + 1) as f32 + random.float(8.0, 20.0)];
            movers.push((stage.rect(x, y).into(), hard_response(&mut random)));
            height += y[1] - y[0];
        }
        let lift = stage.block([-40.0, 40.0], [-8.0, 0.0]);
        stage.block([-900.0, 900.0], [height + 200.0, height + 300.0]);
        let ids = stage.add(&mut random, &movers);
        for _ in 0..count + 2 {
            stage.tick(None, Vec2::ZERO);
        }

        let room = |stage: &Stage| 200.0 - (stage.center(lift).y + 4.0);
        let margin = stage.rounding * (count + 2) as f32;
        let places: Vec<Vec2> = ids.iter().map(|id| stage.center(*id) - stage.center(lift)).collect();
        let mut ticks = 0;
        while room(&stage) > 2.0 * margin {
            let by = random.point(6.0) + v(0.0, 3.0);
            stage.shift(lift, v(by.x, by.y.min(room(&stage) - margin)));
            steps += stage.tick(None, Vec2::ZERO);
            ticks += 1;
            stage.assert_all_have_room((steps, count, room(&stage)));
            for (at, id) in ids.iter().enumerate() {
                let below = if at == 0 { lift } else { ids[at - 1] };
                assert_eq!(
                    stage.last(*id).ground.map(|ground| ground.body),
                    Some(below),
                    "after {steps} steps"
                );
                let slip = stage.center(*id) - stage.center(lift) - places[at];
                assert!(
                    slip.length() < stage.rounding * (ticks + count) as f32,
                    "after {steps} steps: {slip}"
                );
            }
        }
        stage.shift(lift, v(0.0, 4.0));
        stage.tick(None, Vec2::ZERO);
        assert!(stage.is_any_crushed(), "after {steps} steps, a stack of {count} fits in too little room");
    }
}

#[test]
fn a_wall_that_sweeps_a_heap_together_crushes_nobody_while_half_the_floor_is_free() {
    let mut random = Random(4);
    let mut steps = 0;
    while steps < STEPS / 3 {
        let mut stage = Stage::new(&mut random, Vec2::ZERO);
        stage.block([-200.0, 420.0], [-20.0, 0.0]);
        stage.block([-200.0, 420.0], [100.0, 120.0]);
        stage.block([400.0, 420.0], [0.0, 100.0]);
        let piston = stage.block([-100.0, 0.0], [0.0, 100.0]);
        let mut movers: Vec<(Shape, Response)> = Vec::new();
        while movers.len() < 30 {
            let circle =
                Circle::new(stage.point(random.float(9.0, 391.0), random.float(9.0, 91.0)), 8.0 * stage.unit);
            if !movers.iter().any(|(other, _)| other.intersects(&circle)) {
                movers.push((circle.into(), hard_response(&mut random)));
            }
        }
        stage.add(&mut random, &movers);
        stage.tick(None, Vec2::ZERO);
        let speed = random.float(1.0, 4.0);
        // Thirty circles of radius 8 cover half of a floor of 120 by 100.
        while stage.center(piston).x + 50.0 + speed < 280.0 {
            stage.shift(piston, v(speed, 0.0));
            steps += stage.tick(None, Vec2::ZERO);
            stage.assert_all_have_room((steps, stage.center(piston)));
        }
    }
}

#[test]
fn a_crowd_that_presses_into_a_corner_stays_in_its_room_and_comes_apart_again() {
    let mut random = Random(5);
    let mut steps = 0;
    for walls in WALLS.into_iter().cycle() {
        if steps > STEPS {
            break;
        }
        let mut room = Room::new(&mut random, walls);
        let mut movers = Movers::new();
        let radius = room.size / 80.0;
        let mut ids = Vec::new();
        for _ in 0..16 {
            let center = room.center + random.point(radius);
            let shapes: [Shape; 2] =
                [Circle::new(center, radius).into(), Aabb::from_center(center, Vec2::splat(radius)).into()];
            let mover = Mover::new(random.pick(&shapes), MoverSettings::top_down());
            ids.push(movers.insert(&mut room.world, mover, MOVERS, Filter::ALL));
        }
        let corner = random.pick(&room.corners);
        for tick in 0..220 {
            for &id in &ids {
                let at = movers.get(id).unwrap().feet();
                let goal = if tick < 70 {
                    corner
                } else if tick < 130 {
                    room.center
                } else {
                    at
                };
                movers.set_motion(id, (goal - at).clamp_length_max(radius * 1.5));
            }
            movers.step(&mut room.world);
            steps += ids.len();
            for (id, mover) in movers.iter() {
                let is_in_a_wall = room.world.overlaps(&mover.shape(), Filter::layers(LEVEL));
                let is_sound =
                    room.holds(mover.feet()) && !is_in_a_wall && !movers.last_step(id).unwrap().crushed;
                assert!(is_sound, "{walls:?} {:?}, tick {tick}: {mover:?}", room.corners);
            }
        }
        for [a, b] in room.world.pairs(MOVERS, MOVERS).to_vec() {
            let depth = -movers.get(a).unwrap().shape().signed_distance(&movers.get(b).unwrap().shape());
            assert!(depth < radius / 20.0, "{walls:?} {:?}: {depth} deep", room.corners);
        }
    }
}

/// Runs `test` on a stack far too small for one call to wait on another all along a row.
fn with_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(128 << 10).spawn(test).unwrap().join().unwrap();
}

fn plain_stage() -> Stage {
    let turn = Turn::all().next().unwrap();
    Stage {
        world: World::new(),
        movers: Movers::new(),
        unit: 1.0,
        origin: Vec2::ZERO,
        turn,
        up: Vec2::Y,
        rounding: 0.02,
    }
}

#[test]
fn a_row_of_thousands_is_pushed_as_one() {
    with_a_small_stack(|| {
        let mut stage = plain_stage();
        stage.block([-200.0, 50_000.0], [-20.0, 0.0]);
        let piston = stage.block([-100.0, 0.0], [0.0, 33.0]);
        let crate_at = |x: f32| (stage.rect([x, x + 8.0], [0.0, 8.0]).into(), Response::Pushable);
        let row: Vec<_> = (0..4000).map(|at| crate_at(at as f32 * 8.0)).collect();
        let ids = stage.add(&mut Random(6), &row);
        stage.tick(Some(ids[0]), v(2.0, 0.0));
        stage.shift(piston, v(5.0, 0.0));
        stage.tick(None, Vec2::ZERO);
        stage.assert_all_have_room("a row");
        assert!((stage.center(ids[3999]).x - (3999.0 * 8.0 + 4.0 + 5.0)).abs() < 0.02);
    });
}

#[test]
fn a_stack_of_a_thousand_rides_a_lift_as_one() {
    with_a_small_stack(|| {
        let mut stage = plain_stage();
        let lift = stage.block([-40.0, 40.0], [-8.0, 0.0]);
        let crate_at = |y: f32| (stage.rect([-4.0, 4.0], [y, y + 8.0]).into(), Response::Pushable);
        let stack: Vec<_> = (0..1000).map(|at| crate_at(at as f32 * 8.0)).collect();
        let ids = stage.add(&mut Random(7), &stack);
        stage.tick(None, Vec2::ZERO);
        for by in [v(1.3, 2.1), v(-0.4, -3.3), v(2.0, 0.7)] {
            stage.shift(lift, by);
            stage.tick(None, Vec2::ZERO);
            stage.assert_all_have_room(by);
            assert!(stage.last(ids[999]).moved.abs_diff_eq(by, 0.02), "{:?}", stage.last(ids[999]));
        }
    });
}
