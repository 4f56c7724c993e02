//! The simulation: scenes, actors, movement, hits and recordings. It knows no GPU and no window.
//!
//! [`Run`] plays a [`Scene`] on a [`Sim`]. One tick of a `Sim` has four stages:
//!
//! | Stage | Modules | Threads |
//! |---|---|---|
//! | Each actor steers, slides and animates | `act`, `bot`, `motion`, `animate` | all |
//! | Bodies push each other apart and are sorted into cells, while poses become footprints | `push`, `grid`; `footprint`, `rig` | one; the rest |
//! | Footprints are tested in pairs | `hits` | all |
//! | Projectiles fly | `shots` | one |
//!
//! The state depends on the scene, the models and the input alone. Work is split by the data and
//! never by the number of threads, random numbers are seeded, and every floating-point operation is
//! one that IEEE 754 rounds exactly.

mod act;
mod actor;
mod angle;
mod animate;
mod arena;
mod bot;
mod cast;
mod footprint;
mod grid;
mod hits;
mod input;
mod motion;
mod population;
mod push;
mod random;
mod report;
mod rig;
mod roster;
mod run;
mod scene;
mod shots;
mod spawn;
mod view;
mod world;

pub use cast::{Casting, CharacterId};
pub use input::{Event, Input};
pub use population::SimError;
pub use rig::Rig;
pub use run::Run;
pub use scene::{BoundsMode, CameraSetting, Control, Recording, Scene, SceneActor, SceneError};
pub use shots::{Impact, Projectile, Score};
pub use view::{ActorPose, Glance, Neighbour};
pub use world::{Sim, Timings};

/// Ticks in one second of game time.
pub const TICK_RATE: u32 = 60;

/// The length of one tick, in seconds.
pub const TICK_SECONDS: f32 = 1.0 / TICK_RATE as f32;

/// The most actors that a simulation holds, besides the player.
pub const MAX_ACTORS: usize = 1_000_000;

/// The radius of the circle that blocks movement in a solid scene.
pub const BODY_RADIUS: f32 = 10.0;
