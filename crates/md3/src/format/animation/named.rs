//! Clips that are known by name, whatever file they come from.

use std::collections::HashMap;

use super::{Clip, roles};
use crate::{
    Error,
    format::text::{did_you_mean, quoted},
};

/// One animation of a player or of a single model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NamedClip {
    /// The clip's name. No other clip of its model has the same, in any case.
    pub name: String,
    /// The frames and their speed.
    pub clip: Clip,
    /// Whether the clip has frames in `lower.md3`. A single model counts as legs, so this is true of all its clips.
    pub moves_legs: bool,
    /// Whether the clip has frames in `upper.md3`.
    pub moves_torso: bool,
}

impl NamedClip {
    /// A clip of a model that is not a player in three parts.
    pub fn new(name: impl Into<String>, clip: Clip) -> Self {
        Self { name: name.into(), clip, moves_legs: true, moves_torso: false }
    }

    /// A clip from a format that does not say whether it loops. It does, unless its name is that of a single act.
    pub(crate) fn looping_by_name(name: &str, clip: Clip) -> Self {
        Self::new(name, Clip { looping: if roles::is_single_act(name) { 0 } else { clip.count }, ..clip })
    }

    /// The clip called `name`, in any case. The error suggests the nearest.
    pub(crate) fn find<'a>(clips: &'a [Self], name: &str) -> Result<&'a Self, Error> {
        let name = name.trim();
        clips.iter().find(|clip| clip.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let hint = match clips {
                [] => "; this model has no named animations".into(),
                _ => did_you_mean(name, clips.iter().map(|clip| &clip.name)),
            };
            Error::not_found(format!("there is no animation {}{hint}", quoted(name)))
        })
    }
}

/// Ends each repeat of a name in `_2`, `_3` and so on.
pub(crate) fn number_repeats<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for name in names {
        // The numbered name may be taken too.
        loop {
            let count = uses.entry(name.to_lowercase()).or_default();
            *count += 1;
            if *count == 1 {
                break;
            }
            *name += &format!("_{count}");
        }
    }
}
