//! The state of the whole arena, and the order of one tick.

use std::time::{Duration, Instant};

use glam::Vec2;
use rayon::prelude::*;

use super::act::{News, Surroundings};
use super::arena::Arena;
use super::cast::Cast;
use super::footprint::Footprint;
use super::grid::Grid;
use super::hits::{Crowd, Hits};
use super::motion::Intent;
use super::push::{Pusher, Scrum};
use super::random::StateHasher;
use super::roster::Roster;
use super::shots::Shots;
use super::{BoundsMode, Control, Input, Scene};

/// Actors in one piece of work for a thread.
const BATCH: usize = 1024;
/// How often the roster is sorted by place. Few actors get farther than the next cell meanwhile.
const SORT_TICKS: u64 = 64;

/// Where the time of one tick went.
#[derive(Clone, Copy, Debug, Default)]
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
    pub fn stages(&self) -> [(&'static str, Duration); 4] {
        [("actors", self.actors), ("pushing", self.pushing), ("hits", self.hits), ("shots", self.shots)]
    }

    /// The whole tick.
    pub fn total(&self) -> Duration {
        self.stages().iter().map(|stage| stage.1).sum()
    }
}

/// An arena and everyone in it. Actors are numbered from 0: the scene's in order, then the bots.
///
/// It works on rayon's current thread pool, and its state does not depend on that pool's size.
pub struct Sim {
    pub(super) seed: u64,
    pub(super) tick: u64,
    pub(super) mode: BoundsMode,
    pub(super) arena: Arena,
    /// The scene's `size`. Without one the arena grows with the crowd.
    pub(super) fixed_size: Option<Vec2>,
    pub(super) cast: Cast,

    pub(super) roster: Roster,
    /// The numbers of the first bot and of the player.
    pub(super) first_bot: usize,
    pub(super) player: Option<usize>,
    pub(super) player_weapon: Option<String>,
    pub(super) shots: Shots,

    /// Someone may be outside the arena or inside an obstacle.
    pub(super) may_be_trapped: bool,
    /// A still actor died or came back.
    pub(super) blockers_changed: bool,
    pub(super) news: News,
    /// The farthest that an envelope reaches from its position, before rounding.
    reach: f32,
    pub(super) grid: Grid,
    pub(super) hits: Hits,
    batch_news: Vec<News>,
    pub(super) pusher: Pusher,
    timings: Timings,
}

impl Sim {
    pub(super) fn assemble(scene: &Scene, arena: Arena, cast: Cast, roster: Roster) -> Self {
        let player = scene.actors.iter().position(|actor| actor.control == Control::Player);
        Self {
            seed: scene.seed,
            tick: 0,
            mode: scene.bounds,
            arena,
            fixed_size: scene.size,
            cast,
            first_bot: roster.len(),
            roster,
            player,
            player_weapon: player.and_then(|player| scene.actors[player].weapon.clone()),
            shots: Shots::default(),
            may_be_trapped: true,
            blockers_changed: false,
            news: News::default(),
            reach: 0.0,
            grid: Grid::default(),
            hits: Hits::default(),
            batch_news: Vec::new(),
            pusher: Pusher::default(),
            timings: Timings::default(),
        }
    }

    /// Advances by one tick, with `input` held by the player.
    pub fn tick(&mut self, input: Input) {
        let mut clock = Instant::now();
        let mut lap = || std::mem::replace(&mut clock, Instant::now()).elapsed();

        if std::mem::take(&mut self.may_be_trapped) {
            self.update_blockers();
            if self.free_the_trapped() {
                self.refresh();
            }
        }
        self.respawn();
        self.update_blockers();
        let respawning = lap();

        self.run_actors(input);
        let pushing = self.push_and_bound();
        let actors = lap().saturating_sub(pushing);

        if (self.tick + 1).is_multiple_of(SORT_TICKS) {
            self.sort_roster();
        }
        self.find_hits();
        let hits = lap();

        self.fly_shots();
        self.tick += 1;
        self.timings = Timings { actors, pushing, hits, shots: respawning + lap() };
    }

    fn update_blockers(&mut self) {
        if std::mem::take(&mut self.blockers_changed) {
            let listed = self.roster.slots().take(self.first_bot);
            self.arena.update_blockers(listed.map(|slot| &self.roster.bodies[slot]));
        }
    }

    fn run_actors(&mut self, input: Input) {
        let player = self.player.map(|player| &self.roster.bodies[self.roster.slot(player)]);
        let surroundings = Surroundings {
            arena: &self.arena,
            cast: &self.cast,
            seed: self.seed,
            tick: self.tick,
            first_bot: self.first_bot,
            player_intent: Intent::new(input.heading(), input),
            player_position: player.filter(|body| body.alive).map(|body| body.position),
        };
        let Roster { actors, bodies, numbers, .. } = &mut self.roster;
        self.batch_news.resize_with(actors.len().div_ceil(BATCH), News::default);
        let batches = (
            numbers.par_chunks(BATCH),
            actors.par_chunks_mut(BATCH),
            bodies.par_chunks_mut(BATCH),
            &mut self.batch_news,
        );
        batches.into_par_iter().with_max_len(1).enumerate().for_each(
            |(batch, (numbers, actors, bodies, news))| {
                surroundings.act_all(numbers, actors, bodies);
                news.gather(batch * BATCH, bodies);
            },
        );
        self.news.merge(&self.batch_news);
    }

    /// Pushing cannot be shared out, but it changes no pose. So one thread pushes while the others
    /// start on the footprints. Returns the time of that one.
    fn push_and_bound(&mut self) -> Duration {
        let Self { roster, grid, arena, cast, pusher, hits, .. } = self;
        let Roster { actors, bodies, footprints, earlier_footprints, .. } = roster;
        let (is_crowd, rounding) = (actors.len() > BATCH, arena.rounding());
        let mut push = || {
            let start = Instant::now();
            pusher.separate(hits.neighbours(), Scrum { bodies, grid, arena });
            grid.rebuild(arena.size(), bodies);
            start.elapsed()
        };
        std::mem::swap(footprints, earlier_footprints);
        let mut bound = || {
            let batches = actors.par_chunks(BATCH).zip(footprints.par_chunks_mut(BATCH)).with_max_len(1);
            let reaches = batches.map(|(actors, footprints)| {
                for (actor, footprint) in actors.iter().zip(&mut *footprints) {
                    *footprint = Footprint::of(actor, cast.rig(actor.role), rounding);
                }
                Footprint::reach(footprints)
            });
            reaches.reduce(|| 0.0, f32::max)
        };
        let pushing;
        // Waking another thread takes longer than a small arena's whole tick.
        (pushing, self.reach) = if is_crowd { rayon::join(push, bound) } else { (push(), bound()) };
        pushing
    }

    /// Sorts the slots by their place in the grid. The hits are then out of date.
    fn sort_roster(&mut self) {
        self.roster.arrange(self.grid.in_rows(0..self.grid.cells().rows()));
        self.grid.follow_own_order();
        self.news.gather(0, &self.roster.bodies);
    }

    /// Works out again all that follows from the bodies, after they changed between ticks.
    pub(super) fn refresh(&mut self) {
        self.reach = Footprint::reach(&self.roster.footprints);
        self.grid.rebuild(self.arena.size(), &self.roster.bodies);
        self.sort_roster();
        self.find_hits();
    }

    /// No footprint reaches farther from its actor's position.
    pub(super) fn reach(&self) -> f32 {
        self.reach + 2.0 * self.arena.rounding()
    }

    pub(super) fn find_hits(&mut self) {
        let (reach, mode) = (self.reach(), self.mode);
        self.hits.search(&Crowd { roster: &self.roster, grid: &self.grid, arena: &self.arena, reach, mode });
    }

    /// The number of ticks run so far.
    pub fn tick_count(&self) -> u64 {
        self.tick
    }

    /// Where the time of the newest tick went.
    pub fn timings(&self) -> Timings {
        self.timings
    }

    /// A hash of the whole state. It reads every actor, so it costs a fair part of a tick.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::default();
        hasher.word(self.tick);
        hasher.word(self.arena.solid());
        for slot in self.roster.slots() {
            self.roster.actors[slot].hash(
                &self.roster.bodies[slot],
                self.roster.footprints[slot],
                &mut hasher,
            );
        }
        self.shots.hash(&mut hasher);
        hasher.finish()
    }
}
