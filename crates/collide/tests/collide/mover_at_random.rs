//! Over a million random steps of a `Mover`, with every promise checked after each.

use collide::{Aabb, BodyId, Convex, Filter, Mover, MoverSettings, Ray, Shape, Step, Vec2, World};

use crate::mover::Kind;
use crate::support::{Random, Turn, ulp, v};

/// Half the width of the room.
const ROOM: f32 = 120.0;

const WALLS: u32 = 1;
const SOLID: u32 = 2;
const ONE_WAY: u32 = 4;

/// A closed room with walls of no thickness, full of shapes of every kind.
pub struct Room {
    pub world: World,
    pub hero: Mover,
    center: Vec2,
    /// Bodies that shuttle to and fro, and their speeds.
    shuttles: Vec<(BodyId, Vec2)>,
    ticks: usize,
}

impl Room {
    pub fn new(random: &mut Random, shuttles: usize) -> Self {
        let turn = random.pick(&Turn::all().collect::<Vec<_>>());
        let center = random.point(1.0) * random.pick(&[0.0, 300.0, 9000.0]);
        let mut settings = MoverSettings::platformer(random.pick(&[
            turn.v(0.0, 1.0),
            turn.v(0.0, 1.0),
            v(0.6, -0.8),
            Vec2::ZERO,
        ]));
        settings.max_slope = random.float(0.3, 1.2);
        (settings.step_height, settings.snap_distance) =
            random.pick(&[(0.0, 0.0), (5.0, 6.0), (5.0, 6.0), (9.0, 2.0)]);
        let hero = Mover::new(random.pick(&Kind::ALL).at(turn, 0.0, 0.0).translated(center), settings);

        let mut world = World::new();
        let corners =
            [v(-1.0, -1.0), v(1.0, -1.0), v(1.0, 1.0), v(-1.0, 1.0)].map(|corner| center + corner * ROOM);
        for at in 0..4 {
            world.insert(Convex::segment(corners[at], corners[(at + 1) % 4]), WALLS);
        }
        let mut bodies = Vec::new();
        while bodies.len() < 40 {
            let tile =
                Aabb::new(Vec2::ZERO, v(16.0, 16.0)).translated(center + (random.point(7.0)).round() * 16.0);
            let most = random.pick(&[4.0, 12.0, 24.0]);
            let shape =
                if random.one_in(3) { Shape::new(tile) } else { random.any_shape(center, ROOM, most) };
            if !shape.intersects(&hero.shape()) {
                let is_one_way = random.one_in(6);
                bodies.push(world.insert(shape, if is_one_way { ONE_WAY } else { SOLID }));
                world.set_one_way(bodies[bodies.len() - 1], is_one_way.then(|| turn.v(0.0, 1.0)));
            }
        }
        let shuttles = bodies[..shuttles].iter().map(|body| (*body, random.point(3.0))).collect();
        Self { world, hero, center, shuttles, ticks: 0 }
    }

    pub fn move_shuttles(&mut self) {
        self.ticks += 1;
        let sign = if self.ticks % 80 < 40 { 1.0 } else { -1.0 };
        for (body, speed) in self.shuttles.iter() {
            self.world.translate(*body, *speed * sign);
        }
    }

    fn step(&mut self, motion: Vec2) -> Step {
        let before = self.hero.clone();
        let step = self.hero.step(&self.world, motion, Filter::ALL);
        if let Err(broken) = self.check(&before, motion, &step) {
            let mut near = Vec::new();
            let area = before.bounds().union(&self.hero.bounds()).expanded(3.0);
            self.world.for_each_near(&area, Filter::ALL, |id| {
                let shape = self.world.shape(id).unwrap();
                near.push((id, shape.signed_distance(&self.hero.shape()), shape, self.world.one_way(id)))
            });
            panic!("{broken}\n{before:?}\nby {motion:?}\n{step:?}\n{:?}\n{near:?}", self.hero.shape());
        }
        step
    }

    /// Names the first promise that `step` has broken, if any.
    fn check(&self, before: &Mover, motion: Vec2, step: &Step) -> Result<(), &'static str> {
        let promise = |holds: bool, broken| holds.then_some(()).ok_or(broken);
        let world = &self.world;
        let shape = self.hero.shape();
        let MoverSettings { up, max_slope, step_height, snap_distance, .. } = self.hero.settings;
        let from = before.bounds();
        let to = shape.bounds();
        let slack = 24.0 * ulp(&shape).max(ulp(&before.shape()));
        promise((to.center() - self.center).abs().max_element() < ROOM, "it left the room")?;
        promise(to.size().abs_diff_eq(from.size(), slack), "its size changed")?;
        promise(step.moved.abs_diff_eq(to.center() - from.center(), slack), "`moved` is wrong")?;
        promise(step.crushed == world.overlaps(&shape, Filter::layers(WALLS | SOLID)), "`crushed` is wrong")?;
        promise(
            !self.shuttles.is_empty() || (!step.crushed && step.carried.length() <= slack),
            "nothing moved it",
        )?;
        promise(step.carried.length() < 26.0, "it was thrown")?;
        promise(step.velocity.length() <= motion.length() * 1.0001, "it gained speed")?;

        let own = step.moved - step.carried;
        let run = motion.perp_dot(up).abs();
        let rise = own.dot(up);

        promise(
            own.length() <= motion.length() + step_height + snap_distance + run * max_slope.tan() + slack,
            "it leapt",
        )?;
        promise(rise <= motion.dot(up).max(0.0) + run + step_height + slack, "it rose")?;
        promise(
            up != Vec2::ZERO || (own.length() <= motion.length() + slack && own.dot(motion) >= -slack),
            "it went back",
        )?;
        // No corner can be rounded in less than the mover's width.
        if step.moved.length() < 6.0 && !step.crushed && self.shuttles.is_empty() {
            let crossed =
                world.cast_ray(Ray::new(from.center(), step.moved), 1.0, Filter::layers(WALLS | SOLID));
            promise(crossed.is_none(), "it tunnelled")?;
        }

        if let Some(ground) = step.ground {
            promise(ground.normal.dot(up) >= max_slope.cos() - 1e-4, "the ground is too steep")?;
            promise(
                shape.distance(&world.shape(ground.body).unwrap()) <= 8.0 * slack,
                "it is not on its ground",
            )?;
        } else if up != Vec2::ZERO && !step.crushed {
            // From the middle of a face, not the very edge.
            let stands = |(aside, lift): (f32, f32)| {
                let from = shape.translated(up.perp() * aside + up * lift);
                let below = world.sweep(&from, up * -(lift + slack * 0.05), Filter::layers(WALLS | SOLID));
                below.is_some_and(|below| below.hit.normal.dot(up) > max_slope.cos() + 1e-2)
                    && !world.overlaps(&from, Filter::layers(WALLS | SOLID))
            };
            promise(
                ![(0.0, 0.0), (-slack, 4.0 * slack), (slack, 4.0 * slack)].into_iter().all(stands),
                "it missed the ground",
            )?;
        }
        Ok(())
    }
}

/// Plays 250 rooms for 1,000 steps each, and returns how many ended on the ground and how many crushed.
fn play(seed: u64, shuttles: usize) -> [usize; 2] {
    let mut random = Random(seed);
    let mut counts = [0; 2];
    for _ in 0..250 {
        let mut room = Room::new(&mut random, shuttles);
        let up = room.hero.settings.up;
        let mut velocity = Vec2::ZERO;
        let mut run = 0.0;
        for _ in 0..1000 {
            room.move_shuttles();
            match random.int(0, 99) {
                0..=4 => run = random.float(-4.0, 4.0) * random.pick(&[0.0, 0.01, 1.0, 1.0]),
                5 | 6 => velocity = up * random.float(0.0, 8.0),
                7 => room.hero.drop_through(),
                _ => {}
            }
            let motion = if random.one_in(40) || (up == Vec2::ZERO && random.one_in(5)) {
                random.point(1.0) * random.pick(&[1e-4, 3.0, 30.0, 500.0])
            } else if up == Vec2::ZERO {
                velocity.clamp_length_max(9.0)
            } else {
                up * (velocity.dot(up).clamp(-12.0, 8.0) - 0.25) + up.perp() * run
            };
            let step = room.step(motion);
            velocity = step.velocity;
            counts = [counts[0] + usize::from(step.ground.is_some()), counts[1] + usize::from(step.crushed)];
        }
    }
    counts
}

#[test]
fn among_fixed_shapes() {
    for seed in [1, 2] {
        let [grounded, _] = play(seed, 0);
        assert!(grounded > 50_000, "only {grounded} on the ground");
    }
}

#[test]
fn among_moving_shapes() {
    for seed in [3, 4] {
        let [grounded, crushed] = play(seed, 12);
        assert!(grounded > 50_000 && crushed > 500, "{grounded} on the ground, {crushed} crushed");
    }
}

#[test]
fn under_a_steady_motion_it_never_jitters() {
    let mut random = Random(5);
    let mut rests = 0;
    for _ in 0..2000 {
        let mut room = Room::new(&mut random, 0);
        let up = room.hero.settings.up;
        let motion = if up == Vec2::ZERO {
            random.direction() * 4.0
        } else {
            up * -3.0 + up.perp() * random.pick(&[0.0, 3.0, -3.0])
        };
        let mut places = vec![room.hero.bounds()];
        for _ in 0..150 {
            let step = room.step(motion);
            let is_back = places[..places.len() - 1].contains(&room.hero.bounds());
            assert!(step.moved == Vec2::ZERO || !is_back, "{:?} by {motion}: {step:?}", room.hero);
            if step.moved != Vec2::ZERO {
                places.push(room.hero.bounds());
            }
        }
        rests += usize::from(room.step(motion).moved == Vec2::ZERO);
    }
    assert!(rests > 1800, "only {rests} came to rest");
}

#[test]
fn on_tiled_ramps_and_stairs_it_never_snags_or_loses_the_ground() {
    let mut random = Random(6);
    for (turn, kind) in
        Turn::all().flat_map(|turn| Kind::ALL.repeat(8).into_iter().map(move |kind| (turn, kind)))
    {
        let mut world = World::new();
        let origin = random.point(1.0) * random.pick(&[0.0, 5000.0]);
        let mut height = origin.y;
        let mut was_flat = true;
        for column in 0..60 {
            let [left, right] = [column, column + 1].map(|column| origin.x + column as f32 * 16.0);
            let rise = if column < 2 { 0.0 } else { random.pick(&[0.0, 0.0, 8.0, -8.0, 16.0, -16.0, 3.3]) };
            if column > 2 && was_flat && rise == 0.0 {
                height += random.pick(&[0.0, 4.9, -4.9, 1.0]);
            }
            world.insert(
                turn.polygon(&[
                    [left, height],
                    [right, height + rise],
                    [right, height - 32.0],
                    [left, height - 32.0],
                ]),
                1,
            );
            height += rise;
            was_flat = rise == 0.0;
        }
        let settings =
            MoverSettings::platformer(turn.v(0.0, 1.0)).with_step_height(5.0).with_snap_distance(6.0);
        let mut hero = Mover::new(kind.at(turn, origin.x + 12.0, origin.y + 1.0), settings);
        hero.step(&world, turn.v(0.0, -2.0), Filter::ALL);
        let pace = random.float(0.5, 5.0);
        for (goal, speed) in [(940.0, pace), (20.0, -pace)] {
            while (origin.x + goal - hero.bounds().center().dot(turn.v(1.0, 0.0))) * speed > 0.0 {
                let step = hero.step(&world, turn.v(speed, -0.25), Filter::ALL);
                let gain = step.moved.dot(turn.v(1.0, 0.0)) / speed;
                assert!(
                    step.ground.is_some() && step.wall.is_none() && gain > 0.6,
                    "{hero:?} by {speed}: {step:?}"
                );
            }
        }
    }
}

#[test]
fn hostile_input_makes_no_panic_and_no_nan() {
    let mut random = Random(7);
    for _ in 0..15_000 {
        let mut world = World::new();
        let ids: Vec<_> = (0..4).map(|_| world.insert(random.hostile_any_shape(), 1)).collect();
        world.set_one_way(ids[0], Some(random.hostile_point()));
        let settings = MoverSettings::platformer(random.hostile_point())
            .with_max_slope(random.hostile())
            .with_step_height(random.hostile())
            .with_snap_distance(random.hostile());
        let mut hero = Mover::new(random.hostile_any_shape(), settings);
        for _ in 0..6 {
            let before = hero.clone();
            let motion = random.hostile_point();
            let step = hero.step(&world, motion, Filter::ALL);
            let is_sound = [step.moved, step.carried, step.velocity].iter().all(|vector| vector.is_finite())
                && step.touches().all(|touch| touch.normal.is_normalized())
                && hero.shape().is_empty() == before.shape().is_empty();
            assert!(is_sound, "{before:?} by {motion}: {step:?}");
            world.translate(random.pick(&ids), random.hostile_point());
        }
    }
}
