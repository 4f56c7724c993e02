//! The state of the whole arena, and the order of one tick.

pub(crate) mod edit;
pub(crate) mod population;
pub(crate) mod report;
pub(crate) mod view;

use std::time::Duration;

use rayon::prelude::*;

use crate::actor::Actor;
use crate::actor::bot::PlayerSeen;
use crate::actor::intent::Intent;
use crate::actor::rig::Rigs;
use crate::crowd::Crowd;
use crate::crowd::act::{Acting, BATCH, Surroundings};
use crate::crowd::hits::Hits;
use crate::crowd::ids::ActorId;
use crate::crowd::push::{Bodies, Pusher};
use crate::crowd::respawn::{Respawner, free_the_trapped};
use crate::crowd::roster::Roster;
use crate::crowd::shots::Shots;
use crate::level::Level;
use crate::random::{Purpose, Random, StateHasher};
use crate::sim::population::Population;
use crate::{BoundsMode, Input, Scene};

/// How often the roster is sorted by place. Few actors get farther than the next cell meanwhile.
const SORT_TICKS: u64 = 64;

/// Where the time of one tick went, by the clock given to [`Sim::set_clock`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Timings {
    /// Steering, sliding, animation, tags and bounds.
    pub actors: Duration,
    /// Pushing bodies apart, and sorting them into cells.
    pub pushing: Duration,
    /// The broad phase, and the tests of its pairs.
    pub hits: Duration,
    /// Projectiles and respawns.
    pub shots: Duration,
}

impl Timings {
    /// Each stage under a short name.
    pub fn stages(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        [("actors", self.actors), ("pushing", self.pushing), ("hits", self.hits), ("shots", self.shots)]
            .into_iter()
    }
}

/// An arena and everyone in it.
///
/// It works on rayon's current thread pool, and its state does not depend on that pool's size.
pub struct Sim {
    pub(crate) seed: u64,
    pub(crate) tick: u64,
    pub(crate) level: Level,
    pub(crate) rigs: Rigs,
    pub(crate) crowd: Crowd,
    pub(crate) population: Population,
    pub(crate) hits: Hits,
    pub(crate) shots: Shots,
    stages: Stages,
}

/// The stages that keep nothing that can be seen between ticks, and their stopwatch.
#[derive(Default)]
struct Stages {
    respawner: Respawner,
    acting: Acting,
    pusher: Pusher,
    clock: Option<fn() -> Duration>,
    timings: Timings,
}

impl Sim {
    pub(crate) fn assemble(
        scene: &Scene,
        level: Level,
        rigs: Rigs,
        crowd: Crowd,
        population: Population,
    ) -> Self {
        let (hits, shots, stages) = (Hits::new(scene.bounds), Shots::default(), Stages::default());
        Self { seed: scene.seed, tick: 0, level, rigs, crowd, population, hits, shots, stages }
    }

    /// Times each tick from now on by `clock`, which gives the time since any fixed moment.
    pub fn set_clock(&mut self, clock: fn() -> Duration) {
        self.stages.clock = Some(clock);
    }

    /// Advances by one tick, with `input` held by the player.
    pub fn tick(&mut self, input: Input) {
        let clock = self.stages.clock.unwrap_or(Duration::default);
        let mut last = clock();
        let mut lap = || {
            let started = std::mem::replace(&mut last, clock());
            last.saturating_sub(started)
        };

        self.make_room();
        let respawning = lap();

        self.level.move_obstacles(self.tick + 1);
        let early = self.early_batches();
        let reach = self.run_actors(input, early);
        let pushing = self.push_and_bound(early, reach, clock);
        let actors = lap().saturating_sub(pushing);

        if (self.tick + 1).is_multiple_of(SORT_TICKS) {
            self.sort_by_place();
        }
        let shooting = self.shoot_and_find_hits(clock);
        let hits = lap().saturating_sub(shooting);

        self.tick += 1;
        self.stages.timings = Timings { actors, pushing, hits, shots: respawning + shooting };
        debug_assert!(self.crowd.roster.bodies.iter().all(|body| body.position.is_finite()));
    }

    /// Frees whoever is trapped, and brings back the dead.
    fn make_room(&mut self) {
        let (seed, tick) = (self.seed, self.tick);
        let random = |id: ActorId| Random::new(seed, Purpose::Placing, tick, id.0);
        if self.population.end_events() {
            self.refresh_and_sort();
        }
        if std::mem::take(&mut self.population.may_be_trapped) {
            self.update_stills();
            if free_the_trapped(&mut self.crowd.roster, &self.level, random) {
                self.refresh_and_sort();
            }
        }
        let Stages { respawner, acting, .. } = &mut self.stages;
        respawner.run(&acting.pending.may_respawn, &mut self.crowd, &mut self.level, &self.rigs, random);
        respawner.returned.iter().for_each(|&slot| self.hits.actors[slot] = 0);
        self.update_stills();
    }

    pub(crate) fn update_stills(&mut self) {
        self.level.update_stills(self.crowd.roster.bodies_before(self.population.first_bot));
    }

    /// How many batches get their bounds as they act, which is the cheaper time. The rest are left as work for the
    /// other threads while one pushes: that takes no longer than the bounds of two thirds of the crowd.
    fn early_batches(&self) -> usize {
        let batches = self.crowd.roster.len().div_ceil(BATCH);
        batches.saturating_sub(batches * (rayon::current_num_threads() - 1) * 2 / 3)
    }

    /// Returns the greatest reach of the bounds of the `early` batches.
    fn run_actors(&mut self, input: Input, early: usize) -> f32 {
        let roster = &mut self.crowd.roster;
        std::mem::swap(&mut roster.bounds, &mut roster.earlier_bounds);
        let player = self
            .population
            .player
            .map(|player| roster.slot(player))
            .filter(|&slot| roster.bodies[slot].alive);
        let player = player.map(|slot| PlayerSeen {
            position: roster.bodies[slot].position,
            is_firing: roster.actors[slot].timers.attack > 0,
        });
        let surroundings = Surroundings {
            level: &self.level,
            rigs: &self.rigs,
            seed: self.seed,
            tick: self.tick,
            first_bot: self.population.first_bot,
            player_intent: Intent::new(input.heading(), input),
            player,
        };
        self.stages.acting.run(roster, &self.hits.actors, &surroundings, early)
    }

    /// Pushing cannot be shared out, but it changes no pose. So one thread pushes while the others
    /// find the bounds after the `early` batches, which have `early_reach`. Returns the time of that one.
    fn push_and_bound(&mut self, early: usize, early_reach: f32, clock: fn() -> Duration) -> Duration {
        let Self { crowd, level, rigs, hits, stages: Stages { pusher, respawner, .. }, .. } = self;
        let Crowd { roster: Roster { actors, bodies, bounds, .. }, grid, .. } = crowd;
        let (count, rounding) = (actors.len(), level.rounding());
        let push = || {
            pusher.separate(hits, &respawner.returned, Bodies { list: bodies, grid, level });
            grid.rebuild(level.size(), bodies);
        };
        let bound = || {
            let batches =
                actors.par_chunks(BATCH).zip(bounds.par_chunks_mut(BATCH)).skip(early).with_max_len(1);
            let reaches = batches.map(|(actors, bounds)| Actor::bound_each(actors, rigs, rounding, bounds));
            reaches.reduce(|| 0.0, f32::max).max(early_reach)
        };
        let (pushing, reach) = beside(count, clock, push, bound);
        crowd.set_reach(reach, level);
        pushing
    }

    /// Projectiles go one after another, but move nobody. So one thread flies them while the others find the hits.
    /// Returns the time of that one.
    fn shoot_and_find_hits(&mut self, clock: fn() -> Duration) -> Duration {
        let Self { crowd, level, rigs, hits, shots, stages, .. } = self;
        let shoot = || shots.advance(&stages.acting.pending.shooters, crowd, level, rigs);
        let (shooting, ()) = beside(crowd.roster.len(), clock, shoot, || hits.search(crowd, level));
        shots.kill_victims(&mut crowd.roster.bodies, level);
        shooting
    }

    /// The hits are then out of date.
    fn sort_by_place(&mut self) {
        self.crowd.sort_by_place();
        self.stages.acting.find_pending(&self.crowd.roster);
    }

    /// Works out again all that follows from the bodies, after they changed between ticks. It changes no state, so
    /// events may share one call: a replay, which does that, ends as the game that it was recorded from.
    pub(crate) fn refresh(&mut self) {
        self.fit_level();
        self.crowd.reindex(&self.level);
        self.hits.search(&self.crowd, &self.level);
    }

    /// The order of the slots decides the order of pushes, so unlike `refresh`, this is part of the state.
    pub(crate) fn refresh_and_sort(&mut self) {
        self.fit_level();
        self.crowd.reindex(&self.level);
        self.sort_by_place();
        self.hits.search(&self.crowd, &self.level);
    }

    /// The number of ticks run so far.
    pub fn tick_count(&self) -> u64 {
        self.tick
    }

    /// Where the time of the newest tick went.
    pub fn timings(&self) -> Timings {
        self.stages.timings
    }

    /// Which bounds are shown, and how they are paired.
    pub fn bounds_mode(&self) -> BoundsMode {
        self.hits.mode
    }

    /// A hash of the whole state. It reads every actor, so it costs a fair part of a tick.
    pub fn hash(&self) -> u64 {
        let (mut hasher, roster) = (StateHasher::default(), &self.crowd.roster);
        hasher.word(self.tick);
        hasher.word(self.level.solid());
        for slot in roster.slots() {
            roster.actors[slot].hash(&roster.bodies[slot], roster.bounds[slot], &mut hasher);
        }
        for obstacle in self.listed_obstacles() {
            let bounds = obstacle.shape_at(self.tick as f64).bounds();
            hasher.floats(&[bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y].map(|side| side + 0.0));
        }
        self.shots.hash(&mut hasher);
        hasher.finish()
    }
}

/// Runs `serial` on this thread and `shared` on any that are free. Returns the time of the one and the result of the
/// other.
fn beside<R: Send>(
    actors: usize,
    clock: fn() -> Duration,
    serial: impl FnOnce() + Send,
    shared: impl FnOnce() -> R + Send,
) -> (Duration, R) {
    let timed = || {
        let start = clock();
        serial();
        clock().saturating_sub(start)
    };
    // Waking another thread takes longer than a small arena's whole tick.
    if actors > BATCH { rayon::join(timed, shared) } else { (timed(), shared()) }
}
