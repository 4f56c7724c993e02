//! Clips from the frames' own names, as in Quake: `walk1`, `walk2`, `pain101`, `pain201`.

use super::{Description, Subject};
use crate::{Clip, NamedClip, format::animation::roles};

/// Quake's monsters change frame ten times a second.
const FPS: f32 = 10.0;

/// Frames in a row whose names differ only by a number that counts up.
struct Run {
    name: String,
    first: usize,
    count: usize,
    last_number: Option<u64>,
}

pub(super) fn read(subject: Subject<'_>, description: &mut Description) {
    if !description.clips.is_empty() {
        return;
    }
    let Some(runs) = runs(subject.model.frames().iter().map(|frame| frame.name().into_owned())) else {
        return;
    };
    // Most exporters put one label on all the frames, numbered or not.
    let names_differ = runs.iter().any(|run| run.name != runs[0].name);
    let is_numbered = runs.iter().any(|run| run.count > 1 && run.last_number.is_some());
    let is_known = runs.iter().any(|run| run.count > 1 && roles::is_known(&run.name));
    if (is_known || (names_differ && is_numbered)) && runs.len() <= Clip::MAX_IN_A_FILE {
        let clip = |run: &Run| Clip::from_numbers(run.first as f32, run.count as f32, 0.0, FPS);
        description.clips = runs.iter().map(|run| NamedClip::looping_by_name(&run.name, clip(run))).collect();
    }
}

/// Splits the frames into runs. `None` if any name is empty or is junk, as many are.
fn runs(names: impl Iterator<Item = String>) -> Option<Vec<Run>> {
    let mut runs: Vec<Run> = Vec::new();
    for (first, name) in names.enumerate() {
        let stem = name.trim_end().trim_end_matches(|c: char| c.is_ascii_digit());
        let number = name.trim_end()[stem.len()..].parse::<u64>().ok();
        let stem = stem.trim_end_matches(['_', '-', '.', ' ']);
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-. ".contains(c);
        if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) || !stem.chars().all(is_plain) {
            return None;
        }
        let follows = |run: &&mut Run| match (run.last_number, number) {
            _ if run.name != stem => false,
            // Quake 2 numbers an animation's variants by hundreds.
            (Some(last), Some(next)) => next == last + 1 || (next > last && next / 100 == last / 100),
            (last, next) => last == next,
        };
        match runs.last_mut().filter(follows) {
            Some(run) => {
                run.count += 1;
                run.last_number = number;
            }
            None => runs.push(Run { name: stem.into(), first, count: 1, last_number: number }),
        }
    }
    Some(runs)
}
