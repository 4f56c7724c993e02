//! Random play in a yard, which other tests use too.

use collide::{Aabb, BodyId, Convex, Filter, Mover, MoverSettings, Response, Vec2};

use super::{Game, LEVEL};
use crate::mover::Kind;
use crate::support::{Random, ulp, v};

/// A closed yard with a ramp, a lift that has open sky above it, and twelve movers.
pub struct Yard {
    pub game: Game,
    lift: BodyId,
    motions: Vec<(BodyId, Vec2)>,
    ticks: usize,
}

impl Yard {
    pub fn new(random: &mut Random) -> Self {
        let mut game = Game::default();
        game.block(-140.0, -20.0, 280.0, 20.0);
        game.block(-140.0, 0.0, 20.0, 9000.0);
        game.block(120.0, 0.0, 20.0, 9000.0);
        game.world.insert(Convex::hull(&[v(40.0, 0.0), v(120.0, 0.0), v(120.0, 40.0)]).unwrap(), LEVEL);
        // The lift is a block that never leaves the floor, so nothing gets under it.
        let lift = game.block(-120.0, -90.0, 60.0, 90.0);
        let is_from_above = random.one_in(4);
        while game.movers.len() < 12 {
            let at = v(random.float(-105.0, 105.0), random.float(41.0, 150.0));
            if game.world.intersects(&Aabb::from_xywh(at.x - 8.0, at.y, 16.0, 28.0), Filter::ALL) {
                continue;
            }
            let id = if random.one_in(2) {
                game.pushable(at.x, at.y)
            } else {
                game.walker(random.pick(&Kind::ALL), at.x, at.y)
            };
            if is_from_above {
                game.movers.set_settings(id, MoverSettings::top_down());
            }
        }
        let motions = game.ids().into_iter().map(|id| (id, Vec2::ZERO)).collect();
        Self { game, lift, motions, ticks: 0 }
    }

    /// Moves the lift, and chooses what each mover does.
    pub fn plan(&mut self, random: &mut Random) -> Vec<(BodyId, Vec2)> {
        self.ticks += 1;
        self.game.world.translate(self.lift, v(0.0, if (self.ticks - 1) % 120 < 60 { 1.25 } else { -1.25 }));
        for (id, motion) in &mut self.motions {
            let mover = self.game.movers.get(*id).unwrap();
            let is_from_above = mover.settings.up == Vec2::ZERO;
            if !is_from_above {
                motion.y = if mover.ground().is_some() && random.one_in(60) { 5.0 } else { 0.0 };
            }
            if self.game.movers.response(*id) == Some(Response::Pushable) {
                *motion = Vec2::ZERO;
            } else if random.one_in(30) {
                *motion =
                    v(random.float(-3.0, 3.0), if is_from_above { random.float(-3.0, 1.0) } else { 0.0 });
            }
        }
        self.motions.clone()
    }
}

#[test]
fn over_a_million_steps_in_a_yard_none_overlaps_leaps_or_is_crushed() {
    let mut random = Random(4);
    let mut riding = 0;
    for round in 0..140 {
        let mut yard = Yard::new(&mut random);
        for tick in 0..600 {
            let motions = yard.plan(&mut random);
            let game = &mut yard.game;
            let before: Vec<Mover> = game.movers.iter().map(|(_, mover)| mover.clone()).collect();
            game.tick(&motions);
            assert!(game.deepest_overlap() < 1e-3, "round {round}, tick {tick}: {}", game.deepest_overlap());
            for ((id, mover), before) in game.movers.iter().zip(before) {
                let step = game.last(id);
                let slack = 16.0 * ulp(&mover.shape()).max(ulp(&before.shape()));
                let moved = mover.bounds().center() - before.bounds().center();
                let is_sound = !step.crushed && step.moved.abs_diff_eq(moved, slack) && moved.length() < 40.0;
                assert!(
                    is_sound && mover.bounds().min.y >= 0.0,
                    "round {round}, tick {tick}: {before:?}\n{step:?}"
                );
                riding +=
                    usize::from(step.ground.is_some_and(|ground| game.movers.get(ground.body).is_some()));
            }
        }
    }
    assert!(riding > 100_000, "only {riding} steps were on other movers");
}
