//! The `.skin` files beside a single model.
//!
//! | File | Skins |
//! |---|---|
//! | `NAME_SKIN.skin` | `SKIN`, as in Quake 3 and Tremulous |
//! | `NAME.md3_N.skin` | `N`, as in DarkPlaces and the Quake ports |
//! | `NAME.md3.skin`, `NAME.skin` | `default` or, if its lines are `surface,skin0,skin1`, one for each column |

use super::{Description, Subject};
use crate::{
    Code, GameFiles, Skin,
    assets::{log::Log, player::DEFAULT_SKIN},
};

pub(super) fn read(subject: Subject<'_>, description: &mut Description, log: &mut Log) {
    let Subject { files, name, model } = subject;
    let mut skins = Vec::new();
    for file_name in files.names_starting(subject.stem()) {
        let Some(label) = label(subject, &file_name) else { continue };
        let Some(file) = files.find(&file_name) else { continue };
        let Some(columns) = log.tolerate(Skin::load_columns(&file), Code::BadSkin) else { continue };
        description.is_foreign |= file_name.starts_with(name) || columns.len() > 1;
        match label {
            "" if columns.len() > 1 => {
                skins.extend(columns.into_iter().enumerate().map(|(n, skin)| (0, n.to_string(), skin)));
            }
            // Of a model's several defaults, the plain `NAME.skin` is the last resort.
            "" => skins.extend(columns.into_iter().map(|skin| (1, DEFAULT_SKIN.into(), skin))),
            _ => skins.extend(columns.into_iter().take(1).map(|skin| (0, label.into(), skin))),
        }
    }
    skins.sort_by_cached_key(|(rank, label, _)| {
        let number = label.parse::<u32>().ok();
        let is_usual = label == DEFAULT_SKIN || number == Some(0);
        (!is_usual, *rank, label != DEFAULT_SKIN, number.is_none(), number, label.clone())
    });
    // With only `NAME_red.skin`, it wears its own materials until that is asked for.
    let lacks_usual = skins.first().is_some_and(|(_, label, _)| label != DEFAULT_SKIN && label != "0");
    let has_own = model.surfaces().iter().any(|surface| !surface.shader().is_empty());
    if lacks_usual && has_own && description.skins.is_empty() {
        let name = if skins[0].1.parse::<u32>().is_ok() { "0" } else { DEFAULT_SKIN };
        description.skins.push((name.into(), Skin::default()));
    }
    description.skins.extend(skins.into_iter().map(|(_, label, skin)| (label, skin)));
}

/// The name of the skin in a file of this model's; empty if the file's name gives none.
fn label<'a>(subject: Subject<'_>, file_name: &'a str) -> Option<&'a str> {
    let stem = file_name.strip_suffix(".skin")?;
    let rest = stem.strip_prefix(subject.name).or_else(|| stem.strip_prefix(subject.stem()))?;
    let label = if rest.is_empty() { rest } else { rest.strip_prefix('_')? };
    // `gun_flash.skin` is for `gun_flash.md3`, but `key_1.skin` is no less a skin for there being a `key_1.md3`.
    let is_for_another = label.parse::<u32>().is_err()
        && model_of_skin(subject.files, file_name)
            .is_some_and(|model| model.len() > subject.stem().len() + 4);
    (!is_for_another).then_some(label)
}

/// The model that a `.skin` file is named after: the one with the longest name.
pub(crate) fn model_of_skin(files: &GameFiles, name: &str) -> Option<String> {
    let stem = name.strip_suffix(".skin")?;
    let ends = stem.rmatch_indices(['_', '/']).take_while(|(_, mark)| *mark == "_").map(|(at, _)| at);
    let mut models = [stem.len()].into_iter().chain(ends).map(|end| &stem[..end]);
    models.find_map(|model| {
        Some(format!("{}.md3", model.strip_suffix(".md3").unwrap_or(model)))
            .filter(|name| files.contains(name))
    })
}
