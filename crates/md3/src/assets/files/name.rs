//! Names of files inside the game folders.

use std::{collections::BTreeMap, ops::Bound};

/// The form in which names are compared: lower case, with single forward slashes and no `.` or `..`.
/// `None` if it would lead out of the game folder.
pub(crate) fn normalize(name: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in name.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            _ => parts.push(part),
        }
    }
    Some(parts.join("/").to_lowercase())
}

pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The folder and the file name of a normalised name.
pub(crate) fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('/').unwrap_or(("", name))
}

/// The name without its extension, and the extension without its dot.
pub(crate) fn split_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(_, extension)| !extension.contains(['/', '\\'])).unwrap_or((name, ""))
}

/// The folder that holds `models`, if the top level has none.
pub(crate) fn wrapping_folder<'a>(mut names: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let is_part_of_game = |top: &str| ["textures", "gfx", "sound", "maps"].contains(&top);
    if names.clone().any(|name| name.starts_with("models/")) {
        return None;
    }
    names.find_map(|name| {
        Some(name.split_once("/models/")?.0).filter(|top| !top.split('/').any(is_part_of_game))
    })
}

/// The keys of `map` that begin with `start`, in order.
pub(super) fn keys_starting<'a, T>(
    map: &'a BTreeMap<String, T>,
    start: &'a str,
) -> impl Iterator<Item = &'a String> {
    let onwards = map.range::<str, _>((Bound::Included(start), Bound::Unbounded));
    onwards.map(|(name, _)| name).take_while(move |name| name.starts_with(start))
}
