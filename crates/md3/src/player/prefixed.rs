//! The layout of many tutorials: `ada_lower.md3`, `ada_lower.skin` and `ada_animation.cfg`.

use std::collections::BTreeMap;

use super::Part;
use crate::{
    GameFiles,
    files::name::{join, split},
};

/// `ada_`, if a normalised `name` is `ada_lower.md3` and the other parts are beside it.
pub(crate) fn prefix_of<'a>(files: &GameFiles, name: &'a str) -> Option<&'a str> {
    let start = name.strip_suffix("lower.md3").filter(|start| start.ends_with(['_', '-']))?;
    let has = |file: &str| files.contains(&format!("{start}{file}"));
    let has_config = has("animation.cfg") || files.contains(&join(split(name).0, "animation.cfg"));
    (has("upper.md3") && has("head.md3") && has_config).then(|| split(start).1)
}

/// `files`, with those of `folder` that start with `prefix` also under the names that Quake 3 gives them.
pub(crate) fn without_prefix(files: &GameFiles, folder: &str, prefix: &str) -> GameFiles {
    let (start, mut renamed) = (join(folder, prefix), BTreeMap::new());
    for name in files.names_starting(&start) {
        let plain = &name[start.len()..];
        let unnamed_skin =
            plain.strip_suffix(".skin").filter(|stem| Part::ALL.iter().any(|part| part.file_stem() == *stem));
        let plain = unnamed_skin.map_or(plain.into(), |stem| format!("{stem}_default.skin"));
        renamed.extend(files.find(&name).map(|file| (join(folder, &plain), file)));
    }
    files.with_aliases(renamed)
}
