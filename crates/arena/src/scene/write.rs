//! Writes a scene as a person would: settings first, then one short row for each thing.

use std::fmt::{self, Display, Formatter};

use collide::Shape;
use toml::Value;

use super::{CameraSetting, Control, Recording, Scene, SceneActor, VERSION};
use crate::{Event, Input};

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
            write_actor(f, actor)?;
        }
        for obstacle in &scene.obstacles {
            writeln!(f, "\n[[obstacle]]")?;
            match obstacle {
                Shape::Circle(circle) => {
                    writeln!(
                        f,
                        "circle = {{ center = {:?}, radius = {:?} }}",
                        circle.center.to_array(),
                        circle.radius
                    )?;
                }
                _ => {
                    let aabb = obstacle.bounds();
                    writeln!(
                        f,
                        "box = {{ min = {:?}, max = {:?} }}",
                        aabb.min.to_array(),
                        aabb.max.to_array()
                    )?;
                }
            }
        }
        for row in &scene.events {
            writeln!(f, "\n[[event]]\ntick = {}", row.tick)?;
            match &row.event {
                Event::SetBounds(mode) => writeln!(f, "bounds = {:?}", mode.name()),
                Event::SetSolid(solid) => writeln!(f, "solid = {solid}"),
                Event::SetPlayerModel(model) => writeln!(f, "player = {}", Value::from(model.as_str())),
                Event::AddBots(count) => writeln!(f, "add_bots = {count}"),
                Event::RemoveBots(count) => writeln!(f, "remove_bots = {count}"),
            }?;
        }
        for row in &scene.inputs {
            let held = Input::NAMED.iter().filter(|key| row.hold.contains(key.1)).map(|key| key.0);
            writeln!(f, "\n[[input]]\ntick = {}\nhold = {}", row.tick, texts(held))?;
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

fn write_actor(f: &mut Formatter<'_>, actor: &SceneActor) -> fmt::Result {
    writeln!(f, "\n[[actor]]")?;
    for (key, name) in [("model", &actor.model), ("weapon", &actor.weapon)] {
        if let Some(name) = name {
            writeln!(f, "{key} = {}", Value::from(name.as_str()))?;
        }
    }
    writeln!(f, "position = {:?}\nfacing = {:?}", actor.position.to_array(), actor.facing)?;
    writeln!(f, "control = {:?}", Control::NAMED[actor.control as usize].0)?;
    let default = SceneActor::default();
    for (key, animation, default) in
        [("legs", actor.legs, default.legs), ("torso", actor.torso, default.torso)]
    {
        if animation != default {
            writeln!(f, "{key} = {:?}", animation.name())?;
        }
    }
    Ok(())
}
