//! Scene files, of which recordings are a kind. `docs/scenes.md` describes the format.

mod fields;
pub(crate) mod input;
pub(crate) mod obstacle;
mod obstacle_keys;
mod pieces;
mod read;
mod write;

use std::fmt;

use md3::Animation;
use md3::glam::{Vec2, Vec3};

use crate::{Change, Event, Input, Obstacle};

pub(crate) use read::{check_actor, check_obstacle};

/// The newest version of the format.
const VERSION: u64 = 1;
/// The longest side of an arena. At its edge an `f32` still resolves a sixteenth of a unit.
pub const MAX_SIZE: f32 = 2_000_000.0;

/// Which bounds are shown, and which are tested against which.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoundsMode {
    /// Boxes against boxes and circles against circles, both shown.
    #[default]
    Both,
    /// As `Both`, with only the boxes shown.
    Box,
    /// As `Both`, with only the circles shown.
    Circle,
    /// Boxes against circles, both shown.
    Mixed,
    /// As `Both`, with neither shown.
    Off,
}

impl BoundsMode {
    const NAMED: [(&str, Self); 5] = [
        ("both", Self::Both),
        ("box", Self::Box),
        ("circle", Self::Circle),
        ("mixed", Self::Mixed),
        ("off", Self::Off),
    ];

    /// Its name in a scene.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// The mode after this one, going round.
    pub fn next(self) -> Self {
        Self::NAMED[(self as usize + 1) % Self::NAMED.len()].1
    }

    /// Whether boxes are drawn.
    pub fn shows_box(self) -> bool {
        matches!(self, Self::Both | Self::Box | Self::Mixed)
    }

    /// Whether circles are drawn.
    pub fn shows_circle(self) -> bool {
        matches!(self, Self::Both | Self::Circle | Self::Mixed)
    }
}

/// Where the arena is seen from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum CameraSetting {
    /// Behind and above the player.
    #[default]
    Follow,
    /// The whole arena from above.
    Top,
    /// A view that does not move.
    Fixed {
        /// Where the camera is.
        eye: Vec3,
        /// What it looks at. Never the same point as `eye`.
        target: Vec3,
        /// The vertical field of view, in degrees.
        fov: f32,
    },
}

/// What moves an actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Control {
    /// Nothing does: it plays its animations in place.
    #[default]
    Still,
    /// The keys, or the scene's `[[input]]` rows.
    Player,
    /// It wanders as a bot does.
    Wander,
}

impl Control {
    const NAMED: [(&str, Self); 3] =
        [("still", Self::Still), ("player", Self::Player), ("wander", Self::Wander)];
}

/// An `[[actor]]` row.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneActor {
    /// `None` is the default bundled player.
    pub model: Option<String>,
    /// `None` is the default weapon, and `"none"` is no weapon.
    pub weapon: Option<String>,
    /// Where it starts.
    pub position: Vec2,
    /// In degrees, counter-clockwise from +X.
    pub facing: f32,
    /// What moves it.
    pub control: Control,
    /// What its legs play if it is still.
    pub legs: Animation,
    /// What its torso plays if it is still.
    pub torso: Animation,
    /// Where in the file to look, for errors about its model.
    pub(crate) model_line: Option<usize>,
    pub(crate) position_line: Option<usize>,
}

impl SceneActor {
    pub(crate) const FACING_CAMERA: f32 = 270.0;

    /// A still one of the default model, standing there.
    pub fn at(position: Vec2) -> Self {
        Self { position, facing: Self::FACING_CAMERA, ..Self::default() }
    }

    /// The player of a scene that had none.
    pub(crate) fn joining_player(model: &str) -> Self {
        Self {
            model: Some(model.into()),
            control: Control::Player,
            facing: Self::FACING_CAMERA,
            ..Self::default()
        }
    }

    fn names_mut(&mut self) -> [Option<&mut String>; 2] {
        [self.model.as_mut(), self.weapon.as_mut()]
    }
}

impl Default for SceneActor {
    fn default() -> Self {
        Self {
            model: None,
            weapon: None,
            position: Vec2::ZERO,
            facing: 0.0,
            control: Control::Still,
            legs: Animation::LegsIdle,
            torso: Animation::TorsoStand,
            model_line: None,
            position_line: None,
        }
    }
}

/// An `[[input]]` row: what is held from `tick` until the next row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputRow {
    pub tick: u64,
    pub hold: Input,
}

/// An `[[event]]` row: what happens once `tick` ticks have run.
#[derive(Clone, Debug, PartialEq)]
pub struct EventRow {
    pub tick: u64,
    pub event: Event,
    pub line: Option<usize>,
}

/// The `[recording]` table: how a recording was made, and how it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recording {
    /// The version of the program.
    pub program: String,
    /// The game folders and pk3s in use.
    pub assets: Vec<String>,
    /// A hash of what the simulation took from the models.
    pub fingerprint: String,
    /// The number of ticks that ran.
    pub last_tick: u64,
    /// The state hash after them.
    pub hash: u64,
}

/// An arena and who starts in it, with a script if it has one.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The file's name, for errors.
    pub label: String,
    /// Decides where bots start and all that they do.
    pub seed: u64,
    /// `None` grows with the number of actors.
    pub size: Option<Vec2>,
    /// Whether bodies block movement.
    pub solid: bool,
    /// Which bounds are shown and paired.
    pub bounds: BoundsMode,
    /// Where it is first seen from.
    pub camera: CameraSetting,
    /// Whether the window opens with the collision test explained.
    pub explain: bool,
    /// Wandering actors to add after those listed.
    pub bots: u32,
    /// The listed actors.
    pub actors: Vec<SceneActor>,
    /// The listed obstacles.
    pub obstacles: Vec<Obstacle>,
    /// The obstacles are copied this far apart along both axes, over all the floor that they fit on.
    pub repeat: Option<f32>,
    /// Present if it is a recording.
    pub recording: Option<Recording>,
    /// The line of `size`, for errors about the room that it leaves.
    pub(crate) size_line: Option<usize>,
    pub(crate) inputs: Vec<InputRow>,
    pub(crate) events: Vec<EventRow>,
}

impl Scene {
    /// The longest that a scene's text may be: 256 MiB.
    pub const MAX_BYTES: usize = 256 << 20;

    /// Reads the contents of a scene file. `label` names it in errors.
    pub fn from_bytes(bytes: &[u8], label: &str) -> Result<Self, SceneError> {
        let failure = |cause: String| SceneError { file: label.into(), place: None, cause };
        pieces::check_length(bytes.len(), label)?;
        match str::from_utf8(bytes) {
            Ok(text) => Self::parse(text, label),
            Err(_) if bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff]) => {
                Err(failure("this is UTF-16, and a scene is TOML: save it as UTF-8".into()))
            }
            Err(error) => {
                let text = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
                let (earlier, line) = text
                    .rsplit_once('\n')
                    .map_or((0, &*text), |(earlier, line)| (earlier.matches('\n').count() + 1, line));
                let cause = "this byte is not UTF-8, and a scene is TOML: save it as UTF-8";
                Err(fields::Source::new(line, label, earlier).error(line.len(), cause))
            }
        }
    }

    /// Reads a scene from text. `label` names it in errors.
    pub fn parse(text: &str, label: &str) -> Result<Self, SceneError> {
        read::scene(text.strip_prefix('\u{feff}').unwrap_or(text), label)
    }

    /// Gives the player this model. A scene with no player gets one, at the centre.
    pub fn set_player_model(&mut self, model: &str) {
        match self.actors.iter_mut().find(|actor| actor.control == Control::Player) {
            Some(player) => (player.model, player.model_line) = (Some(model.into()), None),
            None => self.actors.push(SceneActor::joining_player(model)),
        }
    }

    /// Every model and weapon name, events included: to rewrite paths before saving in another folder.
    pub fn model_names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let scripted = self.events.iter_mut().map(|row| match &mut row.event {
            Event::SetPlayerModel(model) => [Some(model), None],
            Event::EditActor(Change::Insert(_, actor) | Change::Replace(_, actor)) => actor.names_mut(),
            _ => [None, None],
        });
        self.actors.iter_mut().map(SceneActor::names_mut).chain(scripted).flatten().flatten()
    }

    /// `cause`, after the scene's name and the line to look at.
    pub(crate) fn locate(&self, line: Option<usize>, cause: impl fmt::Display) -> String {
        match line {
            Some(line) => format!("{}:{line}: {cause}", self.label),
            None => format!("{}: {cause}", self.label),
        }
    }

    /// What the scene says but probably does not mean, each with its line: actors that start outside the arena.
    pub fn warnings(&self) -> Vec<String> {
        const MOST_NAMED: usize = 10;
        let Some(size) = self.size else { return Vec::new() };
        let mut outside = self.actors.iter().filter(|actor| actor.position.abs().cmpgt(size / 2.0).any());
        let warning = |actor: &SceneActor| {
            let outcome = if actor.control == Control::Still { "stays there" } else { "is moved inside" };
            let (Vec2 { x, y }, Vec2 { x: width, y: depth }) = (actor.position, size);
            let cause =
                format!("the actor at ({x}, {y}) is outside the arena of {width} x {depth}, and {outcome}");
            self.locate(actor.position_line, cause)
        };
        let mut warnings: Vec<String> = outside.by_ref().take(MOST_NAMED).map(warning).collect();
        if let more @ 1.. = outside.count() {
            warnings.push(self.locate(None, format_args!("{more} more actors are outside the arena")));
        }
        warnings
    }

    /// The scene as text that [`Scene::parse`] reads back the same.
    ///
    /// # Errors
    /// If the text would be too long for that.
    pub fn to_toml(&self) -> Result<String, SceneError> {
        let text = write::Toml(self).to_string();
        pieces::cut(&text, &self.label)?;
        Ok(text)
    }
}

/// Why a scene cannot be read, as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneError {
    file: String,
    place: Option<(usize, usize)>,
    cause: String,
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some((line, column)) => write!(f, "{}:{line}:{column}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

impl std::error::Error for SceneError {}
