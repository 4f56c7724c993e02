//! Images that are named after a model or its surfaces, for a model that names none.
//!
//! The Quake ports seek `SURFACE_SKIN_FRAME`, `SURFACE_SKIN` and `SURFACE`, then the same after the model's
//! name, beside the model and in `textures/`. Cube's engines seek `skin` beside the model and one folder up.

use super::{Description, Subject};
use crate::{
    Skin, Surface,
    assets::{
        files::name::{join, normalize, split},
        player::DEFAULT_SKIN,
    },
    material::{Place, game_names},
};

const MOST_SKINS: usize = 32;
/// Far more surfaces than any engine draws. Each costs a few dozen look-ups.
const MOST_SURFACES: usize = 256;

pub(super) fn read(subject: Subject<'_>, description: &mut Description) {
    let mut first = images(subject, 0);
    if description.skins.is_empty() {
        let others = (1..MOST_SKINS).map(|number| (number, images(subject, number)));
        let others = others.take_while(|(_, images)| !images.is_empty() && !first.is_empty());
        let others: Vec<_> = others.map(|(number, images)| (number.to_string(), wearing(images))).collect();
        let variants = folder_variants(subject);
        if !first.is_empty() || variants.is_empty() {
            let name = if others.is_empty() { DEFAULT_SKIN } else { "0" };
            description.skins.push((name.into(), Skin::default()));
        }
        description.skins.extend(others.into_iter().chain(variants));
    }
    // Other engines ignore a surface's shader name. In Quake 3, a path that leads nowhere is a fault to be shown.
    if !(description.is_foreign || is_cube(subject) || subject.name.starts_with("progs/")) {
        let is_game_path = |name: &String| name.starts_with("models/") || name.starts_with("textures/");
        first.retain(|(surface, _)| !game_names(surface.shader()).iter().any(is_game_path));
    }
    for (_, skin) in &mut description.skins {
        first.iter().for_each(|(surface, image)| skin.fall_back(surface, image));
    }
}

fn wearing(images: Vec<(&Surface, String)>) -> Skin {
    let mut skin = Skin::default();
    images.into_iter().for_each(|(surface, image)| skin.assign(surface, &image, 0));
    skin
}

/// Each surface that has an image for the skin of this number, with that image.
fn images(subject: Subject<'_>, skin: usize) -> Vec<(&Surface, String)> {
    let (folder, stem) = (subject.folder(), subject.stem());
    let place = Place { files: subject.files, folder };
    let find = |stem: &str| Some(place.with_added_extension(&normalize(stem)?)?.0);
    let numbered = |stem: &str| {
        // A surface may be named as its image is, extension and all.
        let plain = || Some(place.with_any_extension(&normalize(stem).filter(|_| skin == 0)?)?.0);
        find(&format!("{stem}_{skin}_0")).or_else(|| find(&format!("{stem}_{skin}"))).or_else(plain)
    };
    let cube = || {
        let folders = [folder].into_iter().chain(is_cube(subject).then(|| split(folder).0));
        folders.filter(|_| skin == 0).find_map(|folder| find(&join(folder, "skin")))
    };
    let of_model = numbered(stem).or_else(|| numbered(subject.name)).or_else(cube);
    let of_surface = |surface: &Surface| {
        let name = Some(surface.name().trim()).filter(|name| !name.is_empty());
        let own = name.and_then(|name| [folder, "textures"].iter().find_map(|at| numbered(&join(at, name))));
        own.or_else(|| find(&format!("{stem}_{}_{skin}_0", surface.index))).or_else(|| of_model.clone())
    };
    let surfaces = subject.model.surfaces().iter().take(MOST_SURFACES);
    surfaces.filter_map(|surface| Some((surface, of_surface(surface)?))).collect()
}

fn is_cube(subject: Subject<'_>) -> bool {
    split(subject.name).1 == "tris.md3"
}

/// In Cube, `armor/green/skin.jpg` dresses `armor/tris.md3`.
fn folder_variants(subject: Subject<'_>) -> Vec<(String, Skin)> {
    let Subject { files, model, .. } = subject;
    let variant = |(folder, file): (String, &str)| {
        let has_own_model = ["tris.md3", "tris.md2"].iter().any(|own| files.contains(&join(&folder, own)));
        let images = model.surfaces().iter().map(|surface| (surface, join(&folder, file)));
        (!has_own_model).then(|| (split(&folder).1.into(), wearing(images.collect())))
    };
    let with =
        |file| files.folders_with(subject.folder(), file).into_iter().map(move |folder| (folder, file));
    ["skin.jpg", "skin.png"]
        .into_iter()
        .filter(|_| is_cube(subject))
        .flat_map(with)
        .filter_map(variant)
        .collect()
}
