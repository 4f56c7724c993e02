//! What a `Mover` does in a level, as a box, a circle and a capsule, with each of the four ups and in the mirror.

mod moving_bodies;
mod one_way;
mod slopes_and_stairs;
mod steps;

use collide::{BodyId, Convex, Filter, Mover, MoverSettings, Shape, Step, Vec2, World};

use crate::support::{Turn, v};

const GRAVITY: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Box,
    Circle,
    Capsule,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Box, Self::Circle, Self::Capsule];

    /// A shape 12 wide, and 28 high unless it is a circle, with the middle of its base at (x, y).
    pub fn at(self, turn: Turn, x: f32, y: f32) -> Shape {
        match self {
            Self::Box => Shape::new(turn.rect([x - 6.0, x + 6.0], [y, y + 28.0])),
            Self::Circle => Shape::new(turn.disc(x, y + 6.0, 6.0)),
            Self::Capsule => Shape::new(Convex::capsule(turn.v(x, y + 6.0), turn.v(x, y + 22.0), 6.0)),
        }
    }

    fn height(self) -> f32 {
        if self == Self::Circle { 12.0 } else { 28.0 }
    }
}

/// A level and its hero. All its methods take and give coordinates in which y is up.
struct Game {
    turn: Turn,
    kind: Kind,
    world: World,
    hero: Mover,
    /// The hero's velocity along up.
    fall: f32,
}

/// Plays `test` in every way. The hero starts at (0, 0), with a slope limit of 45°, steps of 5 and snapping of 6.
fn play(test: impl Fn(&mut Game)) {
    for (turn, kind) in Turn::all().flat_map(|turn| Kind::ALL.map(|kind| (turn, kind))) {
        println!("{turn:?} {kind:?}");
        let settings = MoverSettings::platformer(turn.v(0.0, 1.0))
            .with_max_slope(45f32.to_radians())
            .with_step_height(5.0)
            .with_snap_distance(6.0);
        let hero = Mover::new(kind.at(turn, 0.0, 0.0), settings);
        test(&mut Game { turn, kind, world: World::new(), hero, fall: 0.0 });
    }
}

impl Game {
    fn block(&mut self, x: [f32; 2], y: [f32; 2]) -> BodyId {
        self.world.insert(self.turn.rect(x, y), 1)
    }

    fn polygon(&mut self, corners: &[[f32; 2]]) -> BodyId {
        self.world.insert(self.turn.polygon(corners), 1)
    }

    fn floor(&mut self) {
        for x in -20..20 {
            self.block([x as f32 * 16.0, x as f32 * 16.0 + 16.0], [-16.0, 0.0]);
        }
    }

    fn one_way(&mut self, x: [f32; 2], top: f32) -> BodyId {
        let id = self.block(x, [top - 4.0, top]);
        self.world.set_one_way(id, Some(self.turn.v(0.0, 1.0)));
        id
    }

    /// Starts the hero afresh, with its feet at (x, y).
    fn put(&mut self, x: f32, y: f32) {
        self.hero = Mover::new(self.kind.at(self.turn, x, y), self.hero.settings);
        self.fall = 0.0;
    }

    fn shift(&mut self, body: BodyId, x: f32, y: f32) {
        self.world.translate(body, self.turn.v(x, y));
    }

    /// `vector` as it would be if y were up.
    fn upright(&self, vector: Vec2) -> Vec2 {
        v(vector.dot(self.turn.v(1.0, 0.0)), vector.dot(self.turn.v(0.0, 1.0)))
    }

    /// The middle of the hero's base.
    fn feet(&self) -> Vec2 {
        self.upright(self.hero.bounds().center()) - v(0.0, self.kind.height() / 2.0)
    }

    fn step(&mut self, x: f32, y: f32) -> Step {
        let step = self.hero.step(&self.world, self.turn.v(x, y), Filter::ALL);
        let is_solid = |body| self.world.one_way(body).is_none();
        assert_eq!(step.crushed, self.world.overlaps(&self.hero.shape(), is_solid), "{:?}", self.hero);
        step
    }

    /// A step under gravity.
    fn run(&mut self, speed: f32) -> Step {
        let step = self.step(speed, self.fall - GRAVITY);
        self.fall = self.upright(step.velocity).y;
        step
    }

    fn run_for(&mut self, ticks: usize, speed: f32) -> Step {
        (0..ticks).map(|_| self.run(speed)).last().unwrap()
    }

    /// Runs to `x`, never off the ground and never held up.
    #[track_caller]
    fn run_to(&mut self, x: f32, speed: f32) {
        while (x - self.feet().x) * speed > 0.0 {
            let step = self.run(speed);
            let gain = self.upright(step.moved).x / speed;
            assert!(
                step.ground.is_some() && gain > 0.7 && gain < 1.001,
                "at {} by {speed}: {step:?}",
                self.feet()
            );
        }
    }
}
