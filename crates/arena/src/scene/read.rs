//! The keys of a scene, and what each may hold.

use std::ops::RangeInclusive;

use md3::Animation;
use md3::glam::{Vec2, Vec3};

use super::fields::{Field, Result, Source, Table};
use super::{
    BoundsMode, CameraSetting, Control, EventRow, InputRow, MAX_SIZE, Recording, Scene, SceneActor, VERSION,
};
use super::{obstacle_keys, pieces};
use crate::{BODY_RADIUS, Change, Event, Input, MAX_ACTORS};

pub const SETTINGS: &[&str] =
    &["version", "seed", "size", "solid", "bounds", "camera", "explain", "bots", "repeat"];
const TABLES: &[&str] = &["actor", "obstacle", "input", "event", "recording"];
const EVENTS: &[&str] = &[
    "bounds",
    "solid",
    "player",
    "add_bots",
    "remove_bots",
    "add_obstacle",
    "set_obstacle",
    "remove_obstacle",
    "add_actor",
    "set_actor",
    "remove_actor",
];

const ANY_WHOLE: RangeInclusive<u64> = 0..=u64::MAX;
pub const ANY_NUMBER: RangeInclusive<f32> = f32::MIN..=f32::MAX;
/// Where an actor can be.
const ON_FLOOR: RangeInclusive<f32> = -MAX_SIZE / 2.0..=MAX_SIZE / 2.0;
/// Obstacles and cameras may lie far outside the arena.
pub const IN_WORLD: RangeInclusive<f32> = -1e9..=1e9;
const DEFAULT_FOV: f32 = 50.0;

pub fn scene(text: &str, label: &str) -> Result<Scene> {
    let mut scene: Option<Scene> = None;
    for (piece, earlier_lines) in pieces::cut(text, label)? {
        let source = Source::new(piece, label, earlier_lines);
        let document = source.parse()?;
        let root = Table::root(&source, document.get_ref());
        let scene = match &mut scene {
            Some(scene) => root.allow(TABLES, SETTINGS).map(|_| scene)?,
            None => scene.insert(settings(root, label)?),
        };
        add_tables(scene, root)?;
    }
    Ok(scene.expect("even an empty text is one piece"))
}

/// A scene with no rows yet.
fn settings(root: Table, label: &str) -> Result<Scene> {
    // A newer version explains any key that is unknown here, so it is reported first.
    if let Some(field) = root.get("version") {
        let version = field.whole(1..=u64::MAX)?;
        if version > VERSION {
            let cause =
                format!("is {version}, newer than the {VERSION} that this program reads; update the program");
            return Err(field.error(cause));
        }
    }
    root.allow(&[SETTINGS, TABLES].concat(), &[])?;
    if root.get("version").is_none() {
        return Err(root.error(format!("the scene needs `version = {VERSION}` at the top")));
    }

    Ok(Scene {
        label: label.into(),
        seed: root.optional("seed", |field| field.whole(ANY_WHOLE))?.unwrap_or(0),
        size: root.optional("size", |field| field.numbers(2.0 * BODY_RADIUS..=MAX_SIZE))?.map(Vec2::from),
        size_line: root.get("size").map(|field| field.line()),
        solid: root.optional("solid", Field::boolean)?.unwrap_or(true),
        bounds: root.optional("bounds", |field| field.choice(&BoundsMode::NAMED))?.unwrap_or_default(),
        camera: root.optional("camera", camera)?.unwrap_or_default(),
        explain: root.optional("explain", Field::boolean)?.unwrap_or(false),
        bots: root.optional("bots", bot_count)?.unwrap_or(0),
        repeat: root.optional("repeat", |field| field.number(64.0..=MAX_SIZE))?,
        actors: Vec::new(),
        obstacles: Vec::new(),
        inputs: Vec::new(),
        events: Vec::new(),
        recording: None,
    })
}

fn add_tables(scene: &mut Scene, root: Table) -> Result<()> {
    let mut actors = scene.actors.len();
    scene.actors.extend(root.rows("actor", |row| {
        actors += 1;
        // One more may be the player.
        if actors > MAX_ACTORS + 1 {
            Err(row.error("this actor is over the limit of 1,000,000"))
        } else {
            actor(row)
        }
    })?);
    scene.obstacles.extend(root.rows("obstacle", obstacle_keys::read)?);
    let mut latest = scene.inputs.last().map_or(0, |row| row.tick);
    scene.inputs.extend(root.rows("input", |row| input(row, &mut latest))?);
    let mut latest = scene.events.last().map_or(0, |row| row.tick);
    scene.events.extend(root.rows("event", |row| event(row, &mut latest))?);
    if let Some(field) = root.get("recording")
        && scene.recording.replace(recording(field)?).is_some()
    {
        return Err(field.error("is given twice"));
    }
    Ok(())
}

fn bot_count(field: Field) -> Result<u32> {
    field.whole(0..=MAX_ACTORS as u64).map(|count| count as u32)
}

fn name(field: Field) -> Result<String> {
    match field.text()? {
        "" => Err(field.error("is empty; leave the key out for the default")),
        name => Ok(name.to_owned()),
    }
}

fn camera(field: Field) -> Result<CameraSetting> {
    if !field.is_table() {
        field
            .text()
            .map_err(|_| field.must_be(r#""follow", "top" or { eye = [x, y, z], target = [x, y, z] }"#))?;
        return field.choice(&[("follow", CameraSetting::Follow), ("top", CameraSetting::Top)]);
    }
    let table = field.table()?.allow(&["eye", "target", "fov"], SETTINGS)?;
    let eye = Vec3::from(table.require("eye")?.numbers(IN_WORLD)?);
    let target = table.optional("target", |field| field.numbers(IN_WORLD))?.map_or(Vec3::ZERO, Vec3::from);
    if (target - eye).try_normalize().is_none() {
        return Err(field.error("looks nowhere: its `eye` and `target` are the same point"));
    }
    let fov = table.optional("fov", |field| field.number(0.1..=179.0))?.unwrap_or(DEFAULT_FOV);
    Ok(CameraSetting::Fixed { eye, target, fov })
}

fn animation(field: Field, part: &str, moves_part: fn(Animation) -> bool) -> Result<Animation> {
    let named = Animation::ALL.iter().map(|&animation| (animation.name(), animation));
    let (fitting, others): (Vec<_>, Vec<_>) = named.partition(|choice| moves_part(choice.1));
    match field.choice(&others) {
        Ok(other) => Err(field.error(format!("cannot be {}, which does not move the {part}", other.name()))),
        Err(_) => field.choice(&fitting),
    }
}

fn actor(row: Table) -> Result<SceneActor> {
    let row = row.allow(&["model", "weapon", "position", "facing", "control", "legs", "torso"], SETTINGS)?;
    let default = SceneActor::default();
    Ok(SceneActor {
        model: row.optional("model", name)?,
        weapon: row.optional("weapon", name)?,
        position: row
            .optional("position", |field| field.numbers(ON_FLOOR))?
            .map_or(default.position, Vec2::from),
        facing: row.optional("facing", |field| field.number(ANY_NUMBER))?.unwrap_or(default.facing),
        control: row.optional("control", |field| field.choice(&Control::NAMED))?.unwrap_or(default.control),
        legs: row
            .optional("legs", |field| animation(field, "legs", |a| a.moves_legs()))?
            .unwrap_or(default.legs),
        torso: row
            .optional("torso", |field| animation(field, "torso", |a| a.moves_torso()))?
            .unwrap_or(default.torso),
        position_line: row.get("position").map(|field| field.line()),
        model_line: Some(row.get("model").or(row.get("weapon")).map_or(row.line(), |field| field.line())),
    })
}

/// Refuses what a scene could not hold, so that every edit can be recorded.
fn check_row<T>(
    row: impl std::fmt::Display,
    read: fn(Table) -> Result<T>,
) -> std::result::Result<(), String> {
    let text = row.to_string();
    let source = Source::new(&text, "", 0);
    let read = source.parse().and_then(|document| read(Table::root(&source, document.get_ref())).map(drop));
    read.map_err(|error| error.cause)
}

pub fn check_obstacle(row: &crate::Obstacle) -> std::result::Result<(), String> {
    check_row(obstacle_keys::keys(row).join("\n"), obstacle_keys::read)
}

pub fn check_actor(row: &SceneActor) -> std::result::Result<(), String> {
    check_row(super::write::actor_keys(row).join("\n"), actor)
}

/// A row's tick, which may not be before that of the row above.
fn tick(row: &Table, latest: &mut u64) -> Result<u64> {
    let tick = row.optional("tick", |field| field.whole(ANY_WHOLE))?.unwrap_or(0);
    if tick < *latest {
        let cause = format!(
            "this row's tick, {tick}, is before the {latest} of the row above; keep the rows in order"
        );
        return Err(row.get("tick").map_or_else(|| row.error(&cause), |field| field.plain_error(&cause)));
    }
    *latest = tick;
    Ok(tick)
}

fn input(row: Table, latest: &mut u64) -> Result<InputRow> {
    let row = row.allow(&["tick", "hold", "aim"], SETTINGS)?;
    let keys = |field: Field| {
        field.items()?.try_fold(Input::NONE, |held, key| Ok(held | key.choice(&Input::NAMED)?))
    };
    let (held, aim) = (
        row.optional("hold", keys)?.unwrap_or_default(),
        row.optional("aim", |field| field.number(ANY_NUMBER))?,
    );
    Ok(InputRow { tick: tick(&row, latest)?, hold: aim.map_or(held, |degrees| held.aiming(degrees)) })
}

/// What an event's keys `add_…`, `set_…` and `remove_…` say, of which the first two go with a table `to`.
fn changes<'a, T>(
    row: Table<'a>,
    keys: [&'a str; 3],
    read: fn(Table) -> Result<T>,
) -> Result<[Option<Change<T>>; 3]> {
    let index = |field: Field| field.whole(0..=u32::MAX.into()).map(|index| index as usize);
    let to = || read(row.require("to")?.table()?);
    Ok([
        row.optional(keys[0], |field| Ok(Change::Insert(index(field)?, to()?)))?,
        row.optional(keys[1], |field| Ok(Change::Replace(index(field)?, to()?)))?,
        row.optional(keys[2], |field| Ok(Change::Remove(index(field)?)))?,
    ])
}

fn event(row: Table, latest: &mut u64) -> Result<EventRow> {
    let row = row.allow(&[&["tick", "to"], EVENTS].concat(), SETTINGS)?;
    let given = [
        row.optional("bounds", |field| field.choice(&BoundsMode::NAMED))?.map(Event::SetBounds),
        row.optional("solid", Field::boolean)?.map(Event::SetSolid),
        row.optional("player", name)?.map(Event::SetPlayerModel),
        row.optional("add_bots", bot_count)?.map(Event::AddBots),
        row.optional("remove_bots", |field| field.whole(0..=u32::MAX.into()))?
            .map(|count| Event::RemoveBots(count as u32)),
    ];
    let obstacles = changes(row, ["add_obstacle", "set_obstacle", "remove_obstacle"], obstacle_keys::read)?;
    let actors = changes(row, ["add_actor", "set_actor", "remove_actor"], actor)?;
    let edits = obstacles
        .map(|change| change.map(Event::EditObstacle))
        .into_iter()
        .chain(actors.map(|change| change.map(Event::EditActor)));
    let mut given = given.into_iter().chain(edits).flatten();
    let takes_a_row = |event: &Event| match event {
        Event::EditObstacle(change) => change.parts().1.is_some(),
        Event::EditActor(change) => change.parts().1.is_some(),
        _ => false,
    };
    match (given.next(), given.next()) {
        (Some(event), None) if row.get("to").is_some() && !takes_a_row(&event) => {
            Err(row.error("`to` goes only with an `add_` or a `set_` of an obstacle or an actor"))
        }
        (Some(event), None) => Ok(EventRow { tick: tick(&row, latest)?, event, line: Some(row.line()) }),
        _ => Err(row.error(format!("the event needs exactly one of: {}", EVENTS.join(", ")))),
    }
}

fn recording(field: Field) -> Result<Recording> {
    let table = field.table()?.allow(&["program", "assets", "fingerprint", "last_tick", "hash"], SETTINGS)?;
    let paths = |field: Field| field.items()?.map(|path| path.text().map(str::to_owned)).collect();
    let hash = table.require("hash")?;
    Ok(Recording {
        program: table.require("program")?.text()?.into(),
        assets: table.optional("assets", paths)?.unwrap_or_default(),
        fingerprint: table.require("fingerprint")?.text()?.into(),
        last_tick: table.require("last_tick")?.whole(ANY_WHOLE)?,
        hash: u64::from_str_radix(hash.text()?, 16).map_err(|_| hash.must_be("16 hexadecimal digits"))?,
    })
}
