//! Reads a scene's script: its `[[input]]` and `[[event]]` rows.

use md3::toml::{Field, Result, Table};

use super::read::{ANY_NUMBER, ANY_WHOLE, SETTINGS, actor, bot_count, bounds_mode, name};
use super::{EventRow, InputRow, obstacle_keys};
use crate::{Change, Event, Input};

/// An `[[event]]` row has exactly one of these.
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
/// The events that take a row, under the key `to`.
const TAKE_A_ROW: &[&str] = &["add_obstacle", "set_obstacle", "add_actor", "set_actor"];

/// A row's tick, which may not be before `latest`, that of the row above.
fn tick(row: Table, latest: &mut u64) -> Result<u64> {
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

pub fn input(row: Table, latest: &mut u64) -> Result<InputRow> {
    let row = row.allow(&["tick", "hold", "aim"], SETTINGS)?;
    let mut hold = Input::NONE;
    if let Some(keys) = row.get("hold") {
        for key in keys.items()? {
            hold |= key.choice(&Input::NAMED)?;
        }
    }
    if let Some(aim) = row.get("aim") {
        hold = hold.aiming(aim.number(ANY_NUMBER)?);
    }
    Ok(InputRow { tick: tick(row, latest)?, hold })
}

pub fn event(row: Table, latest: &mut u64) -> Result<EventRow> {
    let row = row.allow(&[&["tick", "to"], EVENTS].concat(), SETTINGS)?;
    let mut given = EVENTS.iter().filter_map(|&key| Some((key, row.get(key)?)));
    let (Some((key, field)), None) = (given.next(), given.next()) else {
        return Err(row.error(format!("the event needs exactly one of: {}", EVENTS.join(", "))));
    };
    if row.get("to").is_some() && !TAKE_A_ROW.contains(&key) {
        return Err(row.error("`to` goes only with an `add_` or a `set_` of an obstacle or an actor"));
    }
    let event = match key {
        "bounds" => Event::SetBounds(bounds_mode(field)?),
        "solid" => Event::SetSolid(field.boolean()?),
        "player" => Event::SetPlayerModel(name(field)?),
        "add_bots" => Event::AddBots(bot_count(field)?),
        "remove_bots" => Event::RemoveBots(count(field)?),
        _ if key.ends_with("_obstacle") => Event::EditObstacle(change(row, key, field, obstacle_keys::read)?),
        _ => Event::EditActor(change(row, key, field, actor)?),
    };
    Ok(EventRow { tick: tick(row, latest)?, event, line: Some(row.line()) })
}

fn count(field: Field) -> Result<u32> {
    field.whole(0..=u32::MAX.into()).map(|count| count as u32)
}

/// What a key `add_…`, `set_…` or `remove_…` says. Its value is the row's index.
fn change<Row>(event: Table, key: &str, index: Field, read: fn(Table) -> Result<Row>) -> Result<Change<Row>> {
    let index = count(index)? as usize;
    if key.starts_with("remove_") {
        return Ok(Change::Remove(index));
    }
    let row = read(event.require("to")?.table()?)?;
    Ok(if key.starts_with("add_") { Change::Insert(index, row) } else { Change::Replace(index, row) })
}
