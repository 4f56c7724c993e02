//! Plays a scene's script on a simulation, and records all that happens as a new scene.

use std::time::Duration;

use crate::scene::{EventRow, InputRow};
use crate::{CharacterId, Event, Input, ModelSource, Recording, Rig, Scene, Sim, SimError};

const PROGRAM_VERSION: &str = env!("CARGO_PKG_VERSION");

/// A simulation, the script of its scene, and a recorder.
pub struct Run {
    sim: Sim,
    scene: Scene,
    /// How many of the scene's rows have been played.
    next_input: usize,
    next_event: usize,
    scripted: Input,
    recorded_inputs: Vec<InputRow>,
    recorded_events: Vec<EventRow>,
    /// Of the models in use before any event.
    first_fingerprint: u64,
    differences: Vec<String>,
}

/// Lets a recording play without the models that it names: the default takes their place.
struct Fallback<'a> {
    models: &'a mut dyn ModelSource,
    /// `None` for a scene that is no recording, where a missing model is an error.
    differences: Option<&'a mut Vec<String>>,
}

impl ModelSource for Fallback<'_> {
    fn character(&mut self, model: Option<&str>, weapon: Option<&str>) -> Result<(CharacterId, Rig), String> {
        match (self.models.character(model, weapon), &mut self.differences) {
            (Err(cause), Some(differences)) => {
                note(differences, format!("the default stands in for a recorded model: {cause}"));
                self.models.character(model, None).or_else(|_| self.models.character(None, None))
            }
            (result, _) => result,
        }
    }

    fn bot_models(&mut self) -> Vec<String> {
        self.models.bot_models()
    }

    /// A bot's model that failed was passed over when it was recorded, too.
    fn bot(&mut self, model: &str) -> Result<(CharacterId, Rig), String> {
        self.models.bot(model)
    }
}

fn note(differences: &mut Vec<String>, difference: String) {
    const MOST_NOTED: usize = 32;
    if differences.len() < MOST_NOTED && !differences.contains(&difference) {
        differences.push(difference);
    }
}

/// A fingerprint has two halves, so that other models show at the start and not only at the end.
fn fingerprint_half(fingerprint: u64) -> String {
    format!("{:08x}", fingerprint >> 32)
}

const OTHER_MODELS: &str = "the models differ from those that it was recorded with";

impl Run {
    /// Starts `scene`, and applies its events of tick 0.
    pub fn new(scene: Scene, models: &mut dyn ModelSource) -> Result<Self, SimError> {
        let mut differences = Vec::new();
        let noted = scene.recording.is_some().then_some(&mut differences);
        let sim = Sim::new(&scene, &mut Fallback { models, differences: noted })?;
        let first_fingerprint = sim.rigs.fingerprint();
        if let Some(recording) = &scene.recording {
            if recording.program != PROGRAM_VERSION {
                differences.push(format!(
                    "it was recorded by version {}, and this is {PROGRAM_VERSION}",
                    recording.program
                ));
            }
            if !recording.fingerprint.starts_with(&fingerprint_half(first_fingerprint)) {
                differences.push(OTHER_MODELS.into());
            }
        }
        let mut run = Self {
            sim,
            scene,
            next_input: 0,
            next_event: 0,
            scripted: Input::NONE,
            recorded_inputs: Vec::new(),
            recorded_events: Vec::new(),
            first_fingerprint,
            differences,
        };
        run.catch_up(models)?;
        Ok(run)
    }

    /// The simulation, to read.
    pub fn sim(&self) -> &Sim {
        &self.sim
    }

    /// See [`Sim::set_clock`].
    pub fn set_clock(&mut self, clock: fn() -> Duration) {
        self.sim.set_clock(clock);
    }

    /// The scene that it started from.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Runs one tick. Keys in `live` take the place of the script's while any is held, except during a replay.
    ///
    /// An error is a scripted event that was refused. The tick has run all the same, and the run can go on.
    pub fn step(&mut self, live: Input, models: &mut dyn ModelSource) -> Result<(), SimError> {
        let tick = self.sim.tick_count();
        while let Some(row) = self.scene.inputs.get(self.next_input).filter(|row| row.tick <= tick) {
            self.scripted = row.hold;
            self.next_input += 1;
        }
        let hold = match live.keys() {
            _ if self.replaying() => self.scripted,
            Input::NONE => live | self.scripted,
            _ => live,
        };
        if hold != self.recorded_inputs.last().map_or(Input::NONE, |row| row.hold) {
            self.recorded_inputs.push(InputRow { tick, hold });
        }
        self.sim.tick(hold);
        self.catch_up(models)
    }

    /// Makes a change now, and records it. Any but a change of bounds ends a replay, and play goes on from here.
    pub fn apply(&mut self, event: Event, models: &mut dyn ModelSource) -> Result<(), SimError> {
        self.sim.apply(&event, models)?;
        if self.replaying() && !matches!(event, Event::SetBounds(_)) {
            (self.next_input, self.next_event) = (self.scene.inputs.len(), self.scene.events.len());
            (self.scripted, self.scene.recording) = (Input::NONE, None);
        }
        self.recorded_events.push(EventRow { tick: self.sim.tick_count(), event, line: None });
        Ok(())
    }

    /// Applies the script's events up to this tick, and compares with the recording if it ends here.
    fn catch_up(&mut self, models: &mut dyn ModelSource) -> Result<(), SimError> {
        let tick = self.sim.tick_count();
        let (mut outcome, first_event) = (Ok(()), self.next_event);
        while let Some(row) = self.scene.events.get(self.next_event).filter(|row| row.tick <= tick) {
            self.next_event += 1;
            let differences = self.scene.recording.is_some().then_some(&mut self.differences);
            match self.sim.apply_unrefreshed(&row.event, &mut Fallback { models, differences }) {
                Ok(()) => self.recorded_events.push(row.clone()),
                Err(cause) => {
                    let cause = self.scene.locate(row.line, format_args!("at tick {tick}: {cause}"));
                    outcome = outcome.and(Err(SimError(cause)));
                }
            }
        }
        if self.next_event > first_event {
            self.sim.refresh();
        }
        if let Some(recording) = self.scene.recording.as_ref().filter(|recording| recording.last_tick == tick)
        {
            if recording.fingerprint != self.fingerprint() {
                note(&mut self.differences, OTHER_MODELS.into());
            }
            let (hash, recorded) = (self.sim.hash(), recording.hash);
            if hash != recorded {
                self.differences.push(format!(
                    "the hash at tick {tick}, {hash:016x}, differs from the recorded {recorded:016x}"
                ));
            }
        }
        outcome
    }

    fn fingerprint(&self) -> String {
        fingerprint_half(self.first_fingerprint) + &fingerprint_half(self.sim.rigs.fingerprint())
    }

    /// Whether a recording is being played and has not reached its end.
    pub fn replaying(&self) -> bool {
        self.recorded_end().is_some_and(|end| self.sim.tick_count() < end)
    }

    /// The last tick of the recording, if the scene is one.
    pub fn recorded_end(&self) -> Option<u64> {
        self.scene.recording.as_ref().map(|recording| recording.last_tick)
    }

    /// How this run differs from the recording that it plays: the version and models from the start,
    /// and the hash once the last tick is reached. The list only grows.
    pub fn differences(&self) -> Vec<String> {
        self.differences.clone()
    }

    /// A scene that starts with all the edits made so far, and has no script.
    pub fn edited_scene(&self) -> Scene {
        let mut scene = Scene {
            solid: self.sim.solid(),
            bounds: self.sim.bounds_mode(),
            bots: self.sim.bot_count() as u32,
            actors: self.sim.listed_actors().into(),
            obstacles: self.sim.listed_obstacles().into(),
            inputs: Vec::new(),
            events: Vec::new(),
            recording: None,
            ..self.scene.clone()
        };
        // Something near the edge would make a fitted floor larger than the one that it was placed on.
        if crate::sim::population::fitted_size(&scene) != self.sim.size() {
            scene.size = Some(self.sim.size());
        }
        scene
    }

    /// A scene that replays everything up to now. `assets` are the game folders and pk3s in use.
    pub fn recording(&self, assets: Vec<String>) -> Scene {
        let last_tick = self.sim.tick_count();
        let mut inputs = self.recorded_inputs.clone();
        if inputs.last().is_some_and(|row| row.hold != Input::NONE) {
            inputs.push(InputRow { tick: last_tick, hold: Input::NONE });
        }
        let (program, fingerprint) = (PROGRAM_VERSION.into(), self.fingerprint());
        let recording = Recording { program, assets, fingerprint, last_tick, hash: self.sim.hash() };
        Scene {
            inputs,
            events: self.recorded_events.clone(),
            recording: Some(recording),
            ..self.scene.clone()
        }
    }
}
