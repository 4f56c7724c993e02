//! From what a user typed to the files that they meant.

use std::{
    collections::{BTreeSet, HashSet},
    path::Path,
};

use super::single;
use crate::{
    Asset, Error, ErrorKind, GameFiles, GamePath, Part,
    assets::{
        dialect::{cube, model_of_skin},
        files::{
            disk::{self, Format},
            name::{normalize, split, split_extension},
        },
        player::{CUBE_CONFIG, Layout, find_player, holds_player, is_player, skin_of_file},
    },
    format::text::quoted,
    suggest::did_you_mean,
};

/// How far down a folder is searched for something to open. It may be a home directory.
const SEARCH_DEPTH: usize = 5;

/// Opens a path on disk from `base`, or else a name in `files`.
pub(super) fn anywhere(files: &GameFiles, model: &str, base: &Path) -> Result<Asset, Error> {
    if model.trim().is_empty() {
        return Err(Error::not_found("the model's name is empty"));
    }
    let path = disk::resolve(base, model);
    // A file that is there but cannot be read is an error, and never stands for its namesake in the game files.
    // A folder may share a player's name by chance, so it wins only if it holds a player or may hide one.
    let wins = if disk::is_dir(&path) {
        is_player_folder(&path) || disk::read_dir(&path).is_err()
    } else {
        disk::is_there(&path)
    };
    if wins {
        return on_disk(files, &path, "");
    }
    if let Some(asset) = in_files(files, model) {
        return asset;
    }
    if disk::exists(&path) {
        return on_disk(files, &path, "");
    }

    // The path may go on inside something that exists, as `ada.pk3/red` does.
    let holder = path.ancestors().find(|ancestor| disk::exists(ancestor)).unwrap_or(Path::new(""));
    let inside = path.strip_prefix(holder).unwrap_or(&path).to_string_lossy();
    let names_a_skin = !inside.contains(['.', '/', '\\']) && holder != base && is_player_folder(holder);
    if names_a_skin || matches!(disk::format(holder), Ok(Format::Archive | Format::Model)) {
        return on_disk(files, holder, &inside);
    }
    Err(not_found(files, model, &path))
}

/// Opens a name in `files`.
pub(super) fn in_files_only(files: &GameFiles, model: &str) -> Result<Asset, Error> {
    in_files(files, model).unwrap_or_else(|| Err(not_found(files, model, Path::new(""))))
}

/// Opens a path on disk. `inside` picks a skin, a player or a model in a folder or a pk3; it may be empty.
pub(super) fn on_disk(given: &GameFiles, path: &Path, inside: &str) -> Result<Asset, Error> {
    let picked = Some(inside).filter(|inside| !inside.is_empty());
    let mut asset = if disk::is_dir(path) {
        folder_on_disk(given, path, picked).map_err(|error| error.in_file(path.display()))?
    } else if disk::format(path)? == Format::Archive {
        archive_on_disk(given, path, picked).map_err(|error| error.in_file(path.display()))?
    } else {
        in_skin(file_on_disk(given, path)?, picked)?
    };
    let known: HashSet<_> = given.warnings().iter().collect();
    let own_warnings = asset.files().warnings().iter().filter(|warning| !known.contains(warning));
    asset.mount_warnings = own_warnings.cloned().collect();
    asset.path = Some(picked.map_or(path.into(), |inside| path.join(inside)));
    Ok(asset.changed(|assembly| assembly))
}

fn folder_on_disk(given: &GameFiles, path: &Path, picked: Option<&str>) -> Result<Asset, Error> {
    let place = GamePath::of(path);
    let mut files = given.clone();
    place.mount_in(&mut files)?;
    let title = disk::file_name(&disk::canonicalize(path).unwrap_or(path.into()));
    first_in_top_mount(&files, &place.name(), picked, &title)
}

fn archive_on_disk(given: &GameFiles, path: &Path, picked: Option<&str>) -> Result<Asset, Error> {
    let mut files = given.clone();
    files.mount(path)?;
    let packaging_fault = files.warnings().get(given.warnings().len());
    let file_name = disk::file_name(path);
    first_in_top_mount(&files, "", picked, split_extension(&file_name).0).map_err(|error| {
        let holds_nothing = error.kind() == ErrorKind::NotFound && error.file().is_empty();
        match packaging_fault {
            Some(why) if holds_nothing => {
                Error::not_found(format!("{}; it {}", error.message(), why.message()))
            }
            _ => error,
        }
    })
}

/// Opens a model, a player text file, or the model that a skin or an `animation.cfg` is for.
fn file_on_disk(given: &GameFiles, path: &Path) -> Result<Asset, Error> {
    let folder = disk::parent(path);
    let file_name = disk::file_name(path);
    let skin = skin_of_file(&file_name);
    let is_config = file_name.ends_with("animation.cfg") || file_name == CUBE_CONFIG;
    if is_config || (skin.is_some() && is_player_folder(folder)) {
        return on_disk(given, &Path::new(".").join(folder), skin.unwrap_or(""));
    }

    let place = GamePath::of(folder);
    let name = place.name_of(path);
    let mut files = given.clone();
    // A file can be readable in a folder that cannot be listed; it then has no textures.
    place.mount_in(&mut files).ok();
    if let Some(asset) = wearer_of(&files, &name) {
        return asset;
    }
    match disk::format(path)? {
        Format::Text => Asset::of_text_file(&files, path),
        _ => Asset::of_file(&files, &name, &files.disk_file(path)),
    }
}

/// Opens what is `picked` under `folder` of what was mounted last, or else the first thing worth showing there.
/// `title` names a model that is the folder itself.
fn first_in_top_mount(
    files: &GameFiles,
    folder: &str,
    picked: Option<&str>,
    title: &str,
) -> Result<Asset, Error> {
    let own = files.top();
    let dresses_installed = picked.is_some() && !folder.is_empty() && is_player(files, folder);
    if is_player(&own, folder) || dresses_installed {
        return Ok(Asset::of_player_folder(files, folder, picked)?.named(title));
    }
    if let Some(asset) = cube::main_model(&own, folder).and_then(|_| cube_folder(files, folder, picked)) {
        return Ok(asset?.named(title));
    }
    if let Some(name) = picked.filter(|name| in_files(&own, name).is_some()) {
        return in_files_only(files, name);
    }

    let names = own.names_in(folder, SEARCH_DEPTH);
    if let Some(folder) = first_player(files, &own, &names) {
        return Asset::of_player_folder(files, folder, picked);
    }
    // A pack of skins is for a player that is already installed.
    let mut skins =
        names.iter().map(|name| split(name)).filter_map(|(folder, file)| Some((folder, skin_of_file(file)?)));
    if let Some((folder, first_skin)) = skins.find(|(folder, _)| holds_player(files, folder)) {
        return Asset::of_player_folder(files, folder, picked.or(Some(first_skin)));
    }
    // `gun.md3` sorts before `gun_1.md3` and `gun_flash.md3`.
    let first_model = names.iter().find(|name| name.ends_with(".md3")).map(|name| single::named(files, name));
    match picked {
        None => first_model.unwrap_or_else(|| Err(Error::not_found("holds no player and no .md3 file"))),
        Some(skin) => first_model
            .and_then(|asset| asset.ok()?.with_skin_named(skin).ok())
            .ok_or_else(|| not_found(&own, skin, Path::new(""))),
    }
}

/// The folder of the first player among `names`, which are in `own`. One that has all three parts is preferred.
fn first_player<'a>(files: &GameFiles, own: &GameFiles, names: &'a [String]) -> Option<&'a str> {
    let in_parts = || {
        let with_legs = names.iter().filter_map(|name| name.strip_suffix("/lower.md3"));
        with_legs.filter(|folder| holds_player(files, folder))
    };
    let is_complete =
        |folder: &&str| Part::ALL.iter().all(|&part| Layout::of(folder).model(files, part).is_some());
    let in_another_layout = || {
        let models = names.iter().filter(|name| name.ends_with(".md3"));
        let folders: BTreeSet<&str> = models.map(|name| split(name).0).collect();
        folders.into_iter().find(|folder| is_player(own, folder))
    };
    in_parts().find(is_complete).or_else(|| in_parts().next()).or_else(in_another_layout)
}

/// Opens `MODEL` or `MODEL/SKIN` in the game files. `None` if nothing there has that name.
fn in_files(files: &GameFiles, model: &str) -> Option<Result<Asset, Error>> {
    let name = normalize(model.trim()).filter(|name| !name.is_empty())?;
    let (outer, last) = split(&name);
    let may_end_in_skin = !outer.is_empty() && !last.contains('.');
    wearer_of(files, &name)
        .or_else(|| model_in_files(files, &name, None))
        .or_else(|| may_end_in_skin.then(|| model_in_files(files, outer, Some(last)))?)
}

/// Opens the file, the player or the Cube folder of a normalised name.
fn model_in_files(files: &GameFiles, name: &str, skin: Option<&str>) -> Option<Result<Asset, Error>> {
    let file_names = [name.into(), format!("{name}.md3")];
    if let Some(name) = file_names.iter().find(|name| files.contains(name)) {
        return Some(single::named(files, name).and_then(|asset| in_skin(asset, skin)));
    }
    if let Some(folder) = find_player(files, name) {
        return Some(folder.and_then(|folder| Asset::of_player_folder(files, &folder, skin)));
    }
    cube_folder(files, name, skin)
}

/// Opens the model that a folder's `md3.cfg` loads.
fn cube_folder(files: &GameFiles, folder: &str, skin: Option<&str>) -> Option<Result<Asset, Error>> {
    let model = cube::main_model(files, folder)?;
    let (outer, title) = split(folder);
    // A folder such as `armor/red` may load the model in the one above, in a skin of its own.
    let is_a_skin = skin.is_none() && !folder.is_empty() && split(&model).0 == outer;
    Some(single::named(files, &model).and_then(|asset| {
        let asset = asset.named(title);
        if is_a_skin { Ok(asset.with_skin_named(title).unwrap_or(asset)) } else { in_skin(asset, skin) }
    }))
}

/// Opens the model that a `.skin` file is for, in that skin.
fn wearer_of(files: &GameFiles, name: &str) -> Option<Result<Asset, Error>> {
    let label = files.find(name).filter(|_| name.ends_with(".skin"))?.to_string();
    let of_player = Layout::of_skin(name).filter(|(layout, ..)| holds_player(files, layout.folder()));
    if let Some((layout, _, skin)) = of_player {
        return Some(Asset::of_player_folder(files, layout.folder(), Some(&skin)));
    }
    let model = model_of_skin(files, name)?;
    Some(single::named(files, &model).and_then(|asset| {
        let mut skins = asset.named_skins().iter();
        let own = skins.find(|(_, skin)| skin.file.as_ref().is_some_and(|file| file.label == label));
        asset.with_skin_named(own.map_or(asset.skin_name(), |(name, _)| name))
    }))
}

fn in_skin(asset: Asset, skin: Option<&str>) -> Result<Asset, Error> {
    match skin {
        Some(skin) => asset.with_skin_named(skin),
        None => Ok(asset),
    }
}

fn is_player_folder(path: &Path) -> bool {
    let files = GameFiles::new().loose(disk::or_current(path));
    files.is_ok_and(|files| is_player(&files, "") || files.contains(CUBE_CONFIG))
}

/// The error for a `model` that is neither in `files` nor at `path`, with the likeliest correction.
fn not_found(files: &GameFiles, model: &str, path: &Path) -> Error {
    let name = normalize(model).unwrap_or_default();
    let mut models = files.names_in("models", SEARCH_DEPTH);
    models.retain(|name| name.ends_with(".md3"));
    let could_be_player = !name.contains('.') && name.matches('/').count() <= 1;
    let players = if could_be_player { files.players() } else { Vec::new() };
    let same_file_name = models.iter().find(|known| split(known).1 == split(&name).1);

    let hints = [
        did_you_mean(name.split('/').next().unwrap_or(""), players),
        disk::did_you_mean_sibling(path),
        did_you_mean(&name, &models),
        did_you_mean(split(&name).1, same_file_name),
    ];
    let hint = hints.into_iter().find(|hint| !hint.is_empty()).unwrap_or_default();
    Error::not_found(format!("there is no player or model {} on disk or in {files}{hint}", quoted(model)))
}
