#![doc = include_str!("../README.md")]

// One tick has four stages, in `sim`:
//
// | Stage                                                        | Modules                          | Threads       |
// |--------------------------------------------------------------|----------------------------------|---------------|
// | Each actor steers, slides and animates                       | `act`, `bot`, `motion`, `animate`| all           |
// | Bodies push each other apart, while poses become bounds      | `push`; `bounds`                 | one; the rest |
// | Bounds are tested in pairs                                   | `hits`                           | all           |
// | Projectiles fly, and on the next tick the dead come back     | `shots`, `respawn`               | one           |
//
// Work is split by the data and never by the number of threads, random numbers are seeded, and every
// floating-point operation is one that IEEE 754 rounds exactly.

mod actor;
mod crowd;
mod error;
mod level;
mod random;
mod run;
mod scene;
mod sim;
mod simd;

pub use actor::rig::{CharacterId, ModelSource, Rig};
pub use crowd::ids::ActorId;
pub use crowd::shots::{Impact, Projectile, Score};
pub use error::SimError;
pub use run::Run;
pub use scene::input::{Event, Input};
pub use scene::obstacle::{Obstacle, ObstacleMotion};
pub use scene::{BoundsMode, CameraSetting, Control, Recording, Scene, SceneActor, SceneError, Undo};
pub use sim::edit::Change;
pub use sim::view::{ActorSummary, Neighbour};
pub use sim::{Sim, Timings};

/// Ticks in one second of game time.
pub const TICK_RATE: u32 = 60;

/// The length of one tick, in seconds.
pub const TICK_SECONDS: f32 = 1.0 / TICK_RATE as f32;

/// The most actors that a simulation holds, besides the player.
pub const MAX_ACTORS: usize = 1_000_000;

/// The radius of the circle that blocks movement in a solid scene.
pub const BODY_RADIUS: f32 = 10.0;
