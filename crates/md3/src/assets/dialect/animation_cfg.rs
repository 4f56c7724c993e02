//! An `animation.cfg` beside a single model, as in Tremulous, and Turtle Arena's `NAME.cfg`.

use super::{Description, Subject};
use crate::{
    Animation, Code, Error, NamedClip,
    assets::{
        files::{
            FileRef,
            name::{join, split},
        },
        log::Log,
        player::{holds_player, one_piece},
    },
    format::animation::rows::{MAX_ROWS, REQUIRED_ROWS, Rows},
};

/// The rows of a `nonsegmented` player, for a file that does not name them.
const ONE_PIECE_ROWS: &str = "STAND GESTURE WALK RUN RUNBACK CHARGE RUNLEFT WALKLEFT RUNRIGHT WALKRIGHT SWIM \
    JUMP LAND JUMPBACK LANDBACK TURN ATTACK1 ATTACK2 ATTACK3 PAIN1 PAIN2 DEATH1 DEAD1 DEATH2 DEAD2 DEATH3 DEAD3";

pub(super) fn read(subject: Subject<'_>, description: &mut Description, log: &mut Log) {
    let Subject { files, name, model } = subject;
    let is_player = one_piece(files, subject.folder()).is_some_and(|player| player == name);
    description.is_foreign |= is_player;
    if !description.clips.is_empty() || (model.frame_count() == 1 && !is_player) {
        return;
    }
    // Anything may be in a `NAME.cfg`, so it counts only if it reads as rows that start with their names.
    let own = files.find(&format!("{}.cfg", subject.stem()));
    let own = own.and_then(|file| Some((load(&file).ok().filter(|rows| rows.names_lead)?, file)));
    let shared = || {
        let file = files.find(&join(subject.folder(), "animation.cfg"));
        let file = file.filter(|_| !holds_player(files, subject.folder()))?;
        let rows = log.tolerate(load(&file), Code::BadAnimation)?;
        // The folder's other models, such as a weapon's flash, have frames of their own.
        let fits = rows.list.iter().all(|row| (row.clip(0.0).end() as usize) < model.frame_count());
        (fits || is_player || is_main_model(subject)).then_some((rows, file))
    };
    if let Some((rows, file)) = own.or_else(shared) {
        description.clips = clips(&rows);
        description.clips_file = Some(file);
        description.is_foreign = true;
    }
}

fn load(file: &FileRef) -> Result<Rows, Error> {
    Rows::of_model(&file.read_decoded()?).map_err(|error| error.in_file(file))
}

/// Whether the model is named after its folder, or is alone there.
fn is_main_model(subject: Subject<'_>) -> bool {
    let others = || subject.files.names_in(subject.folder(), 0).into_iter();
    split(subject.stem()).1 == split(subject.folder()).1
        || !others().any(|other| other.ends_with(".md3") && !other.starts_with(subject.stem()))
}

fn clips(rows: &Rows) -> Vec<NamedClip> {
    let by_position = |index: usize| match rows.list.len() {
        _ if rows.nonsegmented => ONE_PIECE_ROWS.split(' ').nth(index),
        REQUIRED_ROWS | MAX_ROWS => Some(Animation::ALL[index].name()),
        _ => None,
    };
    let named = rows.list.iter().enumerate().map(|(index, row)| {
        let name = row.name.as_deref().or_else(|| by_position(index));
        NamedClip::new(name.map_or_else(|| format!("clip_{index}"), String::from), row.clip(0.0))
    });
    named.collect()
}
