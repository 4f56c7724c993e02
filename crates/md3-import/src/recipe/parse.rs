//! The keys of a recipe, and what each may hold.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use md3::Animation;
use md3::toml::{Field, Result, Source};

use super::{Axis, ClipEntry, HEIGHTS, Kind, Recipe, VERSION};
use crate::motion::ROWS;
use crate::scene::Role;

const SETTINGS: &[&str] = &["version", "files", "kind", "up", "facing", "height", "triangles", "leave_out"];
const TABLES: &[&str] = &["bones", "clips"];

const TRIANGLES: RangeInclusive<u64> = 50..=100_000;

/// `label` names the file in errors.
pub fn recipe(text: &str, label: &str) -> Result<Recipe> {
    let source = Source::new(text, label, 0);
    let document = source.parse()?;
    let root = document.root("recipe");
    // A newer version explains any key that is unknown here, so it is reported first.
    root.optional("version", version)?;
    root.allow(&[SETTINGS, TABLES].concat(), &[])?;

    let up = root.optional("up", axis)?;
    let files = root.optional("files", names)?.unwrap_or_default();
    Ok(Recipe {
        files: files.into_iter().map(PathBuf::from).collect(),
        kind: root.optional("kind", kind)?,
        up,
        facing: root.optional("facing", |field| facing(field, up))?,
        height: root.optional("height", |field| field.number(HEIGHTS))?,
        triangles: root.optional("triangles", |field| field.whole(TRIANGLES))?.map(|count| count as usize),
        leave_out: root.optional("leave_out", names)?,
        bones: root.optional("bones", bones)?.unwrap_or_default(),
        clips: root.optional("clips", clips)?.unwrap_or_default(),
        path: None,
    })
}

fn version(field: Field<'_>) -> Result<()> {
    let version = field.whole(1..=u64::MAX)?;
    if version > VERSION {
        let cause =
            format!("is {version}, newer than the {VERSION} that this program reads; update the program");
        return Err(field.error(cause));
    }
    Ok(())
}

fn names(field: Field<'_>) -> Result<Vec<String>> {
    field.items()?.map(|item| item.text().map(String::from)).collect()
}

fn kind(field: Field<'_>) -> Result<Kind> {
    field.choice(&[Kind::Player, Kind::Model].map(|kind| (kind.name(), kind)))
}

fn axis(field: Field<'_>) -> Result<Axis> {
    Axis::named(field.text()?).ok_or_else(|| field.must_be("one of +x, -x, +y, -y, +z and -z"))
}

fn facing(field: Field<'_>, up: Option<Axis>) -> Result<Axis> {
    let facing = axis(field)?;
    if up.is_some_and(|up| !facing.is_perpendicular_to(up.0)) {
        return Err(field.error("lies along `up`; name another axis"));
    }
    Ok(facing)
}

fn bones(field: Field<'_>) -> Result<BTreeMap<Role, String>> {
    let table = field.table()?.allow(&Role::all().map(Role::key), SETTINGS)?;
    let mut bones = BTreeMap::new();
    for role in Role::all() {
        if let Some(label) = table.optional(role.key(), Field::text)? {
            bones.insert(role, label.into());
        }
    }
    Ok(bones)
}

fn clips(field: Field<'_>) -> Result<BTreeMap<Animation, ClipEntry>> {
    let table = field.table()?.allow(&ROWS.map(Animation::name), SETTINGS)?;
    let mut clips = BTreeMap::new();
    for row in ROWS {
        if let Some(entry) = table.optional(row.name(), clip_entry)? {
            clips.insert(row, entry);
        }
    }
    Ok(clips)
}

fn clip_entry(field: Field<'_>) -> Result<ClipEntry> {
    if let Ok(name) = field.text() {
        return Ok(ClipEntry::whole_clip(name));
    }
    if let Ok(wants_a_clip) = field.boolean() {
        return Ok(if wants_a_clip { ClipEntry::Guessed } else { ClipEntry::Made });
    }
    let forms =
        r#"a clip's name, false, or a table such as { clip = "Run", from = 0.2, to = 0.9, reversed = true }"#;
    let table = field.table().map_err(|_| field.must_be(forms))?;
    table.allow(&["clip", "from", "to", "reversed"], &[])?;
    let seconds = |field: Field<'_>| field.number(0.0..=f32::MAX);
    let from = table.optional("from", seconds)?;
    let to = table.optional("to", seconds)?;
    if from.zip(to).is_some_and(|(from, to)| from > to) {
        return Err(field.error("has its `from` after its `to`"));
    }
    Ok(ClipEntry::Clip {
        name: table.require("clip")?.text()?.into(),
        from,
        to,
        is_reversed: table.optional("reversed", Field::boolean)?.unwrap_or(false),
    })
}
