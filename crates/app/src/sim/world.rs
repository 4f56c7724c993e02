//! The state of the whole arena, and the order of one tick.

use std::time::{Duration, Instant};

use glam::Vec2;
use rayon::prelude::*;

use super::actor::{Actor, Body};
use super::arena::Arena;
use super::bot::Senses;
use super::cast::Cast;
use super::grid::Grid;
use super::hits::{Crowd, Hits, envelope};
use super::motion::Intent;
use super::push::Pusher;
use super::random::{Purpose, Random, StateHasher};
use super::shots::Shots;
use super::{BoundsMode, Control, Input, Scene};

/// Actors in one piece of work for a thread.
const BATCH: usize = 1024;
/// This many bots come over to the player now and then, so that a newcomer soon sees a hit.
const CURIOUS_BOTS: usize = 2;

/// Where the time of one tick went.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timings {
    /// Steering, sliding, animation, tags and bounds.
    pub actors: Duration,
    /// Pushing bodies apart.
    pub pushing: Duration,
    /// Sorting into cells, the broad phase, and the tests of its pairs.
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

/// What the stages that run on one thread need to know of a run of actors, so that they read no others.
#[derive(Default)]
pub struct News {
    pub shooters: Vec<u32>,
    pub may_respawn: Vec<u32>,
    /// The farthest that an envelope reaches from its actor's position.
    reach: f32,
}

impl News {
    fn clear(&mut self) {
        self.shooters.clear();
        self.may_respawn.clear();
        self.reach = 0.0;
    }

    fn gather(&mut self, first: usize, bodies: &[Body]) {
        self.clear();
        let mut reach = Vec2::ZERO;
        for (index, body) in (first as u32..).zip(bodies) {
            let envelope = envelope(&body.footprint);
            reach = reach.max(envelope.max.max(-envelope.min));
            if body.fired {
                self.shooters.push(index);
            }
            if body.may_respawn {
                self.may_respawn.push(index);
            }
        }
        self.reach = reach.max_element();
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

    pub(super) actors: Vec<Actor>,
    pub(super) bodies: Vec<Body>,
    /// The bodies as the newest tick began.
    pub(super) earlier_bodies: Vec<Body>,
    pub(super) first_bot: usize,
    pub(super) player: Option<usize>,
    pub(super) player_weapon: Option<String>,
    pub(super) shots: Shots,

    /// Someone may be outside the arena or inside an obstacle.
    pub(super) may_be_trapped: bool,
    /// A still actor died or came back.
    pub(super) blockers_changed: bool,
    pub(super) news: News,
    /// No footprint reaches farther from its actor's position.
    pub(super) reach: f32,
    pub(super) grid: Grid,
    pub(super) hits: Hits,
    batch_news: Vec<News>,
    pusher: Pusher,
    timings: Timings,
}

/// What every actor reads during a tick.
struct Surroundings<'a> {
    arena: &'a Arena,
    cast: &'a Cast,
    seed: u64,
    tick: u64,
    first_bot: usize,
    player_intent: Intent,
    player_position: Option<Vec2>,
}

impl Surroundings<'_> {
    #[inline]
    fn act(&self, index: usize, actor: &mut Actor, body: &mut Body) {
        let rig = self.cast.rig(actor.role);
        let random = |purpose| Random::new(self.seed, purpose, self.tick, index);
        actor.earlier = actor.stance;
        body.fired = false;
        if !body.alive {
            actor.fall();
            return actor.animate_dead(body, rig, random(Purpose::Dying));
        }
        let intent = match actor.control {
            Control::Still => return actor.play(rig, actor.rest, 1.0),
            Control::Player => self.player_intent,
            Control::Wander => actor.brain.carry_on().unwrap_or_else(|| {
                let curious = (self.first_bot..self.first_bot + CURIOUS_BOTS).contains(&index);
                let senses = Senses {
                    arena: self.arena,
                    position: body.position,
                    velocity: actor.velocity,
                    aim: actor.stance.aim,
                    tick: self.tick,
                    player: self.player_position.filter(|_| curious),
                };
                actor.brain.think(&senses, || random(Purpose::Steering))
            }),
        };
        actor.travel(body, &intent, self.arena);
        actor.animate_living(body, &intent, rig);
    }

    fn run_batch(&self, first: usize, actors: &mut [Actor], bodies: &mut [Body]) {
        for (offset, (actor, body)) in actors.iter_mut().zip(&mut *bodies).enumerate() {
            self.act(first + offset, actor, body);
        }
        // A loop of its own has no hard branches, so the processor works on several actors at once.
        let rounding = self.arena.rounding();
        for (actor, body) in actors.iter().zip(bodies) {
            body.footprint = actor.footprint(self.cast.rig(actor.role), body.alive, rounding);
        }
    }
}

impl Sim {
    pub(super) fn assemble(
        scene: &Scene,
        arena: Arena,
        cast: Cast,
        actors: Vec<Actor>,
        bodies: Vec<Body>,
    ) -> Self {
        let player = actors.iter().position(|actor| actor.control == Control::Player);
        Self {
            seed: scene.seed,
            tick: 0,
            mode: scene.bounds,
            arena,
            fixed_size: scene.size,
            cast,
            first_bot: actors.len(),
            actors,
            earlier_bodies: bodies.clone(),
            bodies,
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

        self.respawn();
        if std::mem::take(&mut self.blockers_changed) {
            self.arena.update_blockers(&self.bodies[..self.first_bot]);
        }
        if std::mem::take(&mut self.may_be_trapped) {
            self.free_the_trapped();
        }
        let respawning = lap();

        self.run_actors(input);
        let actors = lap();

        self.pusher.separate(self.hits.neighbours(), &mut self.actors, &mut self.bodies, &self.arena);
        let pushing = lap();

        self.grid.rebuild(self.arena.size(), &self.bodies);
        self.find_hits();
        let hits = lap();

        self.fly_shots();
        self.tick += 1;
        self.timings = Timings { actors, pushing, hits, shots: respawning + lap() };
    }

    fn run_actors(&mut self, input: Input) {
        let player = self.player.map(|player| &self.bodies[player]);
        let surroundings = Surroundings {
            arena: &self.arena,
            cast: &self.cast,
            seed: self.seed,
            tick: self.tick,
            first_bot: self.first_bot,
            player_intent: Intent::new(input.heading(), input),
            player_position: player.filter(|body| body.alive).map(|body| body.position),
        };
        std::mem::swap(&mut self.bodies, &mut self.earlier_bodies);
        self.batch_news.resize_with(self.actors.len().div_ceil(BATCH), News::default);
        let batches = (
            self.actors.par_chunks_mut(BATCH),
            self.bodies.par_chunks_mut(BATCH),
            self.earlier_bodies.par_chunks(BATCH),
            self.batch_news.par_iter_mut(),
        );
        batches.into_par_iter().with_max_len(1).enumerate().for_each(
            |(batch, (actors, bodies, earlier, news))| {
                bodies.copy_from_slice(earlier);
                surroundings.run_batch(batch * BATCH, actors, bodies);
                news.gather(batch * BATCH, bodies);
            },
        );

        self.news.clear();
        for news in &self.batch_news {
            self.news.shooters.extend(&news.shooters);
            self.news.may_respawn.extend(&news.may_respawn);
            self.news.reach = self.news.reach.max(news.reach);
        }
        self.reach = self.news.reach + 2.0 * self.arena.rounding();
    }

    /// Works out again all that follows from the bodies, after they changed between ticks.
    pub(super) fn refresh(&mut self) {
        self.news.gather(0, &self.bodies);
        self.reach = self.news.reach + 2.0 * self.arena.rounding();
        self.grid.rebuild(self.arena.size(), &self.bodies);
        self.find_hits();
    }

    pub(super) fn find_hits(&mut self) {
        let Self { bodies, grid, arena, reach, mode, .. } = self;
        self.hits.search(&Crowd { bodies, grid, arena, reach: *reach, mode: *mode });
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
        for (actor, body) in self.actors.iter().zip(&self.bodies) {
            actor.hash(body, &mut hasher);
        }
        self.shots.hash(&mut hasher);
        hasher.finish()
    }
}
