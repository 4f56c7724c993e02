//! From what a user typed to the files that they meant.

use std::{
    collections::{BTreeSet, HashSet},
    path::Path,
};

use super::{Asset, Content};
use crate::{
    Error, ErrorKind, GameFiles, GamePath, Part, Player, Weapon,
    assets::{
        dialect::{cube, model_of_skin},
        files::{
            FileRef,
            disk::{self, Format},
            name::{join, normalize, split, split_extension},
        },
        player::{Layout, find_player, holds_player, is_player, one_piece, skin_of_file},
    },
    format::text::{did_you_mean, quoted},
};

/// How far down a folder is searched for something to open. It may be a home directory.
const SEARCH_DEPTH: usize = 5;

pub(super) fn anywhere(files: &GameFiles, model: &str, base: &Path) -> Result<Asset, Error> {
    if model.trim().is_empty() {
        return Err(Error::not_found("the model's name is empty"));
    }
    let path = disk::resolve(base, model);
    // Any other folder may share a player's name by chance, so the game files come before it.
    if path.is_file() || is_player_folder(&path) {
        return on_disk(files, &path, "");
    }
    if let Some(asset) = in_files(files, model) {
        return asset;
    }
    if path.exists() {
        return on_disk(files, &path, "");
    }
    let holder = path.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(Path::new(""));
    let inside = path.strip_prefix(holder).unwrap_or(&path).to_string_lossy();
    let names_a_skin = !inside.contains(['.', '/', '\\']) && holder != base && is_player_folder(holder);
    if names_a_skin || matches!(disk::format(holder), Ok(Format::Archive | Format::Model)) {
        return on_disk(files, holder, &inside);
    }
    Err(not_found(files, model, &path))
}

pub(super) fn in_files_only(files: &GameFiles, model: &str) -> Result<Asset, Error> {
    in_files(files, model).unwrap_or_else(|| Err(not_found(files, model, Path::new(""))))
}

/// `inside` picks a skin, a player or a model in a folder or a pk3; it may be empty.
pub(super) fn on_disk(given: &GameFiles, path: &Path, inside: &str) -> Result<Asset, Error> {
    let mut files = given.clone();
    let mut asset = if path.is_dir() {
        let place = GamePath::of(path);
        place.mount_in(&mut files)?;
        let folder = place.name();
        let title = disk::file_name(&path.canonicalize().unwrap_or(path.into()));
        contents(files, &folder, inside, &title).map_err(|error| error.in_file(path.display()))?
    } else if disk::format(path)? == Format::Archive {
        files.mount(path)?;
        let (title, packaging) =
            (disk::file_name(path), files.warnings().get(given.warnings().len()).cloned());
        contents(files, "", inside, split_extension(&title).0).map_err(|error| {
            let explained =
                packaging.filter(|_| error.kind() == ErrorKind::NotFound && error.file().is_empty());
            let explained = explained.map(|why| format!("{}; it {}", error.message(), why.message()));
            explained.map_or(error, Error::not_found).in_file(path.display())
        })?
    } else {
        let asset = loose_file(files, path)?;
        if inside.is_empty() { asset } else { asset.with_skin_named(inside)? }
    };
    let known: HashSet<_> = given.warnings().iter().collect();
    asset.mount_warnings =
        asset.files.warnings().iter().filter(|warning| !known.contains(warning)).cloned().collect();
    asset.warnings.extend_from_slice(&asset.mount_warnings);
    asset.path = Some(if inside.is_empty() { path.into() } else { path.join(inside) });
    Ok(asset)
}

fn loose_file(mut files: GameFiles, path: &Path) -> Result<Asset, Error> {
    let place = GamePath::of(disk::parent(path));
    let folder = place.name();
    let file_name = disk::file_name(path);
    let skin = skin_of_file(&file_name);
    let is_config = file_name.ends_with("animation.cfg") || file_name == cube::FILE_NAME;
    if is_config || (skin.is_some() && is_player_folder(disk::parent(path))) {
        return on_disk(&files, &Path::new(".").join(disk::parent(path)), skin.unwrap_or(""));
    }
    // A file can be readable in a folder that cannot be listed; it then has no textures.
    place.mount_in(&mut files).ok();
    if let Some(asset) = wearer_of(&files, &join(&folder, &file_name)) {
        return asset;
    }
    if disk::format(path)? == Format::Text {
        let player = Player::open_text_with(&files, path)?;
        return Ok(Asset::new(split_extension(&file_name).0, files, &folder, Content::Player(player)));
    }
    let file = files.disk_file(path);
    single(files, &join(&folder, &file_name), &file)
}

/// The first thing worth showing under `folder` of what was mounted last.
fn contents(files: GameFiles, folder: &str, inside: &str, title: &str) -> Result<Asset, Error> {
    let own = files.top();
    let skin = Some(inside).filter(|inside| !inside.is_empty());
    if is_player(&own, folder) || (is_player(&files, folder) && !folder.is_empty() && skin.is_some()) {
        return player(files, folder, skin, title);
    }
    if let Some(asset) = cube::main_model(&own, folder).and_then(|_| in_folder(&files, folder, skin)) {
        return asset.map(|asset| Asset { name: title.into(), ..asset });
    }
    if skin.is_some() && in_files(&own, inside).is_some() {
        return in_files_only(&files, inside);
    }
    let names = own.names_in(folder, SEARCH_DEPTH);
    let folders = || {
        let with_legs = names.iter().filter_map(|name| name.strip_suffix("/lower.md3"));
        with_legs.filter(|folder| holds_player(&files, folder))
    };
    let complete =
        |folder: &&str| Part::ALL.iter().all(|&part| Layout::of(folder).model(&files, part).is_some());
    if let Some(folder) = folders().find(complete).or_else(|| folders().next()) {
        return player(files, folder, skin, split(folder).1);
    }
    let models = || names.iter().filter(|name| name.ends_with(".md3"));
    let with_models: BTreeSet<_> = models().map(|name| split(name).0).collect();
    if let Some(folder) = with_models.into_iter().find(|folder| is_player(&own, folder)) {
        return player(files, folder, skin, split(folder).1);
    }
    // A pack of skins for a player that is already installed.
    let mut skins = names.iter().filter_map(|name| Some((split(name).0, skin_of_file(split(name).1)?)));
    if let Some((folder, first)) = skins.find(|(folder, _)| holds_player(&files, folder)) {
        return player(files, folder, skin.or(Some(first)), split(folder).1);
    }
    // `gun.md3` sorts before `gun_1.md3` and `gun_flash.md3`.
    match (models().next(), skin) {
        (Some(name), None) => named_single(files, name, None, None),
        (None, None) => Err(Error::not_found("holds no player and no .md3 file")),
        (name, Some(_)) => name
            .and_then(|name| named_single(files, name, skin, None).ok())
            .ok_or_else(|| not_found(&own, inside, Path::new(""))),
    }
}

/// `None` if nothing in the game files has that name.
fn in_files(files: &GameFiles, model: &str) -> Option<Result<Asset, Error>> {
    let name = normalize(model.trim()).filter(|name| !name.is_empty())?;
    let (outer, last) = split(&name);
    let with_skin = Some((outer, Some(last))).filter(|_| !last.contains('.') && !outer.is_empty());
    wearer_of(files, &name).or_else(|| {
        [(&*name, None)].into_iter().chain(with_skin).find_map(|(name, skin)| {
            let file_names = [name.into(), format!("{name}.md3")];
            if let Some(name) = file_names.iter().find(|name| files.contains(name)) {
                return Some(named_single(files.clone(), name, skin, None));
            }
            if let Some(folder) = find_player(files, name) {
                return Some(
                    folder.and_then(|folder| player(files.clone(), &folder, skin, split(&folder).1)),
                );
            }
            in_folder(files, name, skin)
        })
    })
}

/// The model that a folder's `md3.cfg` loads.
fn in_folder(files: &GameFiles, folder: &str, skin: Option<&str>) -> Option<Result<Asset, Error>> {
    let model = cube::main_model(files, folder)?;
    // A folder such as `armor/red` may load the model in the one above, in a skin of its own.
    let (outer, title) = split(folder);
    let own = (split(&model).0 == outer && !folder.is_empty()).then_some(title);
    let asset = named_single(files.clone(), &model, skin, Some(title));
    Some(asset.map(|asset| {
        own.filter(|_| skin.is_none()).and_then(|own| asset.with_skin_named(own).ok()).unwrap_or(asset)
    }))
}

/// The model that a `.skin` file is for, in that skin.
fn wearer_of(files: &GameFiles, name: &str) -> Option<Result<Asset, Error>> {
    let file = files.find(name).filter(|_| name.ends_with(".skin"))?;
    let of_player = Layout::of_skin(name).filter(|(layout, ..)| holds_player(files, layout.folder()));
    if let Some((layout, _, skin)) = of_player {
        return Some(player(files.clone(), layout.folder(), Some(&skin), layout.name()));
    }
    let asset = named_single(files.clone(), &model_of_skin(files, name)?, None, None);
    Some(asset.and_then(|asset| {
        let mut skins = asset.weapon().into_iter().flat_map(Weapon::named_skins);
        let own = skins.find(|(_, skin)| skin.file.as_ref() == Some(&file));
        asset.with_skin_named(own.map_or(asset.skin_name(), |(name, _)| name))
    }))
}

fn player(files: GameFiles, folder: &str, skin: Option<&str>, title: &str) -> Result<Asset, Error> {
    if let Some(name) = one_piece(&files, folder) {
        return named_single(files, &name, skin, Some(title));
    }
    let player = Player::load_folder(&files, folder, skin)?;
    Ok(Asset::new(title, files, folder, Content::Player(player)))
}

fn named_single(
    files: GameFiles,
    name: &str,
    skin: Option<&str>,
    title: Option<&str>,
) -> Result<Asset, Error> {
    let file = files.require(name)?;
    let mut asset = single(files, name, &file)?;
    if let Some(title) = title {
        asset.name = title.into();
    }
    match skin {
        Some(skin) => asset.with_skin_named(skin),
        None => Ok(asset),
    }
}

fn single(files: GameFiles, name: &str, file: &FileRef) -> Result<Asset, Error> {
    let single = Weapon::assemble(&files, name, file)?;
    let (folder, file_name) = split(name);
    Ok(Asset::new(split_extension(file_name).0, files, folder, Content::Single(single.into())))
}

fn is_player_folder(path: &Path) -> bool {
    GameFiles::new()
        .loose(&Path::new(".").join(path))
        .is_ok_and(|files| is_player(&files, "") || files.contains(cube::FILE_NAME))
}

fn not_found(files: &GameFiles, model: &str, path: &Path) -> Error {
    let name = normalize(model).unwrap_or_default();
    let models: Vec<_> =
        files.names_in("models", SEARCH_DEPTH).into_iter().filter(|n| n.ends_with(".md3")).collect();
    let same_file_name = models.iter().find(|known| split(known).1 == split(&name).1);
    let is_bare = !name.contains('.') && name.matches('/').count() <= 1;
    let hints = [
        if is_bare {
            did_you_mean(name.split('/').next().unwrap_or(""), files.players())
        } else {
            String::new()
        },
        disk::did_you_mean_sibling(path),
        did_you_mean(&name, &models),
        same_file_name.map_or_else(String::new, |known| format!("; did you mean `{known}`?")),
    ];
    let hint = hints.into_iter().find(|hint| !hint.is_empty()).unwrap_or_default();
    Error::not_found(format!("there is no player or model {} on disk or in {files}{hint}", quoted(model)))
}
