//! Writes a scene as a person would: settings first, then one short row for each thing.

use std::fmt::{self, Display, Formatter};

use toml::Value;

use super::{CameraSetting, Control, Recording, Scene, SceneActor, VERSION, obstacle_keys};
use crate::{Change, Event, Input};

pub struct Toml<'a>(pub &'a Scene);

fn texts(items: impl IntoIterator<Item = impl AsRef<str>>) -> Value {
    Value::Array(items.into_iter().map(|item| item.as_ref().into()).collect())
}

// Numbers are written with `{:?}`, which gives the fewest digits that read back exactly.
impl Display for Toml<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let scene = self.0;
        write_settings(f, scene)?;
        if let Some(recording) = &scene.recording {
            write_recording(f, recording)?;
        }
        for actor in &scene.actors {
            writeln!(f, "\n[[actor]]\n{}", actor_keys(actor).join("\n"))?;
        }
        for row in &scene.obstacles {
            writeln!(f, "\n[[obstacle]]\n{}", obstacle_keys::keys(row).join("\n"))?;
        }
        for row in &scene.events {
            writeln!(f, "\n[[event]]\ntick = {}", row.tick)?;
            match &row.event {
                Event::SetBounds(mode) => writeln!(f, "bounds = {:?}", mode.name()),
                Event::SetSolid(solid) => writeln!(f, "solid = {solid}"),
                Event::SetPlayerModel(model) => writeln!(f, "player = {}", Value::from(model.as_str())),
                Event::AddBots(count) => writeln!(f, "add_bots = {count}"),
                Event::RemoveBots(count) => writeln!(f, "remove_bots = {count}"),
                Event::EditObstacle(change) => write_change(f, "obstacle", change, obstacle_keys::keys),
                Event::EditActor(change) => write_change(f, "actor", change, actor_keys),
            }?;
        }
        for row in &scene.inputs {
            let held = Input::NAMED.iter().filter(|key| row.hold.contains(key.1)).map(|key| key.0);
            writeln!(f, "\n[[input]]\ntick = {}\nhold = {}", row.tick, texts(held))?;
            row.hold.aim().map_or(Ok(()), |aim| writeln!(f, "aim = {aim:?}"))?;
        }
        Ok(())
    }
}

fn write_settings(f: &mut Formatter<'_>, scene: &Scene) -> fmt::Result {
    writeln!(f, "version = {VERSION}\nseed = {}", scene.seed)?;
    if let Some(size) = scene.size {
        writeln!(f, "size = {:?}", size.to_array())?;
    }
    writeln!(f, "solid = {}\nbounds = {:?}", scene.solid, scene.bounds.name())?;
    match scene.camera {
        CameraSetting::Follow => writeln!(f, r#"camera = "follow""#),
        CameraSetting::Top => writeln!(f, r#"camera = "top""#),
        CameraSetting::Fixed { eye, target, fov } => {
            writeln!(
                f,
                "camera = {{ eye = {:?}, target = {:?}, fov = {fov:?} }}",
                eye.to_array(),
                target.to_array()
            )
        }
    }?;
    scene.repeat.map_or(Ok(()), |period| writeln!(f, "repeat = {period:?}"))?;
    if scene.explain {
        writeln!(f, "explain = true")?;
    }
    writeln!(f, "bots = {}", scene.bots)
}

fn write_recording(f: &mut Formatter<'_>, recording: &Recording) -> fmt::Result {
    writeln!(f, "\n[recording]\nprogram = {}", Value::from(recording.program.as_str()))?;
    writeln!(f, "assets = {}", texts(&recording.assets))?;
    writeln!(f, "fingerprint = {}", Value::from(recording.fingerprint.as_str()))?;
    writeln!(f, "last_tick = {}\nhash = \"{:016x}\"", recording.last_tick, recording.hash)
}

fn write_change<T: Clone>(
    f: &mut Formatter<'_>,
    kind: &str,
    change: &Change<T>,
    keys: fn(&T) -> Vec<String>,
) -> fmt::Result {
    let (verb, (index, row)) = match change {
        Change::Insert(..) => ("add", change.parts()),
        Change::Replace(..) => ("set", change.parts()),
        Change::Remove(_) => ("remove", change.parts()),
    };
    writeln!(f, "{verb}_{kind} = {index}")?;
    row.map_or(Ok(()), |row| writeln!(f, "to = {{ {} }}", keys(row).join(", ")))
}

/// Each `key = value`.
pub fn actor_keys(actor: &SceneActor) -> Vec<String> {
    let names = [("model", &actor.model), ("weapon", &actor.weapon)].into_iter();
    let mut keys: Vec<_> =
        names.filter_map(|(key, name)| Some(format!("{key} = {}", Value::from(name.as_deref()?)))).collect();
    keys.push(format!("position = {:?}", actor.position.to_array()));
    keys.push(format!("facing = {:?}", actor.facing));
    keys.push(format!("control = {:?}", Control::NAMED[actor.control as usize].0));
    let default = SceneActor::default();
    let animations = [("legs", actor.legs, default.legs), ("torso", actor.torso, default.torso)].into_iter();
    let unusual = animations.filter(|(_, animation, default)| animation != default);
    keys.extend(unusual.map(|(key, animation, _)| format!("{key} = {:?}", animation.name())));
    keys
}
