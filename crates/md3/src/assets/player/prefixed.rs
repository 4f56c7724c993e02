//! The layout of many tutorials: `ada_lower.md3`, `ada_lower.skin` and `ada_animation.cfg`.

use std::collections::BTreeMap;

use crate::{
    GameFiles, Part,
    assets::files::name::{join, split},
};

/// Whether the normalised names that begin with `start`, such as `folder/ada_`, make a whole player.
fn is_whole(files: &GameFiles, start: &str) -> bool {
    let has = |file: &str| files.contains(&format!("{start}{file}"));
    start.ends_with(['_', '-'])
        && ["lower.md3", "upper.md3", "head.md3"].into_iter().all(has)
        && (has("animation.cfg") || files.contains(&join(split(start).0, "animation.cfg")))
}

/// Whether a normalised name is that of one of such a player's parts.
pub(super) fn is_part(files: &GameFiles, name: &str) -> bool {
    let stem = name.strip_suffix(".md3").unwrap_or("");
    Part::ALL
        .iter()
        .filter_map(|part| stem.strip_suffix(part.file_stem()))
        .any(|start| is_whole(files, start))
}

/// If `folder` holds such a player: `files`, with its files also under the names that Quake 3 gives them.
pub(crate) fn renamed(files: &GameFiles, folder: &str) -> Option<GameFiles> {
    let names = files.names_in(folder, 0);
    let start = names
        .iter()
        .filter_map(|name| name.strip_suffix("lower.md3"))
        .find(|start| is_whole(files, start))?;
    let mut aliases = BTreeMap::new();
    for (name, plain) in names.iter().filter_map(|name| Some((name, name.strip_prefix(start)?))) {
        let unnamed_skin =
            plain.strip_suffix(".skin").filter(|stem| Part::ALL.iter().any(|part| part.file_stem() == *stem));
        let plain = unnamed_skin.map_or(plain.into(), |stem| format!("{stem}_default.skin"));
        aliases.extend(files.find(name).map(|file| (join(folder, &plain), file)));
    }
    let mut renamed = files.clone();
    renamed.mount_listed(&files.to_string(), aliases);
    Some(renamed)
}
