//! Why the simulation refuses a scene or an event.

use std::error::Error;
use std::fmt;

use md3::glam::Vec2;

/// The error that a [`ModelSource`](crate::ModelSource) gave. `downcast_ref` recovers its own type.
pub type ModelError = Box<dyn Error + Send + Sync>;

/// Why a scene cannot start, or an event cannot happen. A refused event changes nothing.
///
/// It displays as a sentence for the user, after the scene's name and line if the cause is in the scene.
#[derive(Debug)]
pub struct SimError {
    kind: SimErrorKind,
    /// What comes before the cause in the message, such as `level.toml:7: `.
    prefix: String,
}

/// The cause of a [`SimError`].
#[derive(Debug)]
#[non_exhaustive]
pub enum SimErrorKind {
    /// A model or a weapon did not load.
    Model(ModelError),
    /// There would be more than [`MAX_ACTORS`](crate::MAX_ACTORS) actors.
    TooManyActors {
        /// How many there would be, besides the player.
        count: u64,
        /// Whether there is a player as well.
        has_player: bool,
    },
    /// There would be more than [`MAX_REPEATED_OBSTACLES`](crate::MAX_REPEATED_OBSTACLES) obstacles.
    TooManyObstacles {
        /// How many there would be, copies included.
        count: u64,
        /// The size of the floor that they are repeated over.
        size: Vec2,
    },
    /// A solid arena of a fixed size is too small for its actors.
    ArenaTooSmall {
        /// The arena's size.
        size: Vec2,
        /// The side of the square of floor that each actor needs.
        side: f32,
        /// How many actors the arena holds.
        capacity: u64,
        /// How many actors there would be.
        count: u64,
    },
    /// Obstacles and bodies leave too little free floor for new bots.
    NoFreeFloor {
        /// How many of the bots found a place.
        placed: u32,
        /// How many were asked for.
        wanted: u32,
    },
    /// An edit names a row that the scene does not list.
    NoSuchRow {
        /// The kind of row: `"actor"` or `"obstacle"`.
        table: &'static str,
        /// The index that the edit names.
        index: usize,
        /// How many such rows there are.
        count: usize,
    },
    /// An edit is of an actor that is not still, or would make one.
    ActorNotStill {
        /// The index that the edit names.
        index: usize,
    },
    /// An edit, or a scene that was made in code, has a value that no scene file could hold, such as a box at infinity.
    InvalidValue {
        /// A sentence that names the key, and says what is wrong with its value.
        cause: String,
    },
}

impl SimError {
    /// The cause, for a program to act on.
    pub fn kind(&self) -> &SimErrorKind {
        &self.kind
    }

    /// The same error, with `prefix` before its cause.
    pub(crate) fn with_prefix(self, prefix: String) -> Self {
        Self { prefix, ..self }
    }
}

impl From<SimErrorKind> for SimError {
    fn from(kind: SimErrorKind) -> Self {
        Self { kind, prefix: String::new() }
    }
}

impl fmt::Display for SimError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.prefix, self.kind)
    }
}

impl Error for SimError {}

impl fmt::Display for SimErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Model(error) => error.fmt(f),
            Self::TooManyActors { count, has_player } => {
                let besides = if *has_player { " besides the player" } else { "" };
                write!(f, "{count} actors{besides} are more than the limit of 1,000,000")
            }
            Self::TooManyObstacles { count, size } => write!(
                f,
                "`repeat` would put {count} obstacles on a floor of {} x {}, and the limit is 250,000; \
                 raise `repeat`, or use fewer obstacles or a smaller floor",
                size.x, size.y
            ),
            Self::ArenaTooSmall { size, side, capacity, count } => write!(
                f,
                "a solid arena of {} x {} holds at most {capacity} actors, at {side} x {side} units each, \
                 not {count}; raise `size`, leave it out, or set `solid = false`",
                size.x, size.y
            ),
            Self::NoFreeFloor { placed, wanted } => {
                write!(f, "there is free floor for only {placed} of {wanted} bots; raise `size`")
            }
            Self::NoSuchRow { table, index, count } => {
                write!(f, "there is no {table} {index}: the scene lists {count}, counted from 0")
            }
            Self::ActorNotStill { index } => {
                write!(f, "actor {index} moves by itself, and only still actors can be edited")
            }
            Self::InvalidValue { cause } => f.write_str(cause),
        }
    }
}
