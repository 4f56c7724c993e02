//! Movers that meet: stacks, rows and crowds.

mod calls;
mod crowds;
mod rows;
mod stacks;
pub mod yard;

use collide::{Aabb, BodyId, Filter, Mover, MoverSettings, Movers, Response, Shape, Step, Vec2, World};

use crate::mover::Kind;
use crate::support::Turn;

const GRAVITY: f32 = 0.25;
const LEVEL: u32 = 1;
const MOVERS: u32 = 2;

/// A level with movers in it. Those that have an up fall.
#[derive(Clone, Default)]
pub struct Game {
    pub world: World,
    pub movers: Movers,
}

impl Game {
    fn block(&mut self, x: f32, y: f32, width: f32, height: f32) -> BodyId {
        self.world.insert(Aabb::from_xywh(x, y, width, height), LEVEL)
    }

    fn add(&mut self, shape: impl Into<Shape>, settings: MoverSettings) -> BodyId {
        self.movers.insert(&mut self.world, Mover::new(shape.into(), settings), MOVERS, Filter::ALL)
    }

    /// A walker with its feet at (x, y).
    fn walker(&mut self, kind: Kind, x: f32, y: f32) -> BodyId {
        let settings = MoverSettings::platformer(Vec2::Y).with_step_height(4.0).with_snap_distance(4.0);
        self.add(kind.at(Turn::all().next().unwrap(), x, y), settings)
    }

    /// A crate of 16 by 16, with the middle of its base at (x, y).
    fn pushable(&mut self, x: f32, y: f32) -> BodyId {
        let id = self.add(Aabb::from_xywh(x - 8.0, y, 16.0, 16.0), MoverSettings::platformer(Vec2::Y));
        self.movers.set_response(id, Response::Pushable);
        id
    }

    fn feet(&self, id: BodyId) -> Vec2 {
        self.movers.get(id).unwrap().feet()
    }

    fn last(&self, id: BodyId) -> Step {
        self.movers.last_step(id).unwrap()
    }

    fn ids(&self) -> Vec<BodyId> {
        self.movers.iter().map(|(id, _)| id).collect()
    }

    /// One step, in which the movers in `motions` add those to their fall.
    pub fn tick(&mut self, motions: &[(BodyId, Vec2)]) {
        for id in self.ids() {
            let up = self.movers.get(id).unwrap().settings.up;
            let fall =
                self.movers.last_step(id).map_or(0.0, |step| step.velocity.dot(up)).max(-8.0) - GRAVITY;
            let own =
                motions.iter().find(|(other, _)| *other == id).map_or(Vec2::ZERO, |(_, motion)| *motion);
            self.movers.set_motion(id, own + up * fall);
        }
        self.movers.step(&mut self.world);
        for (id, mover) in self.movers.iter() {
            assert_eq!(self.world.shape(id), Some(mover.shape()));
            let is_in_a_wall = self.world.overlaps(&mover.shape(), |body| {
                self.world.layers(body) == Some(LEVEL) && self.world.one_way(body).is_none()
            });
            assert!(self.last(id).crushed || !is_in_a_wall, "{mover:?}");
        }
    }

    fn is_any_crushed(&self) -> bool {
        self.ids().into_iter().any(|id| self.last(id).crushed)
    }

    /// The depth of the deepest overlap of two movers.
    fn deepest_overlap(&self) -> f32 {
        let shapes: Vec<Shape> = self.movers.iter().map(|(_, mover)| mover.shape()).collect();
        let depths = (0..shapes.len())
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .map(|(a, b)| -shapes[a].signed_distance(&shapes[b]));
        depths.fold(0.0, f32::max)
    }
}

/// Plays `test` for each kind of walker, with the movers inserted in either order.
fn play(test: impl Fn(&mut Game, Kind, bool)) {
    for kind in Kind::ALL {
        for is_reversed in [false, true] {
            println!("{kind:?}, reversed: {is_reversed}");
            test(&mut Game::default(), kind, is_reversed);
        }
    }
}

/// Makes one thing for each of `0..count`, forwards or backwards, and lists them forwards.
fn make(count: usize, is_reversed: bool, mut one: impl FnMut(usize) -> BodyId) -> Vec<BodyId> {
    if !is_reversed {
        return (0..count).map(one).collect();
    }
    let mut made: Vec<_> = (0..count).rev().map(&mut one).collect();
    made.reverse();
    made
}
