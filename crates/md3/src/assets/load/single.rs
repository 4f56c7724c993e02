//! A single MD3, with the files that go with it.

use std::{path::Path, sync::Arc};

use super::no_such_skin;
use crate::{
    Assembly, Asset, Error, GameFiles, GamePath, Model, Piece, PieceKind, Skin,
    assets::{
        asset::Form,
        dialect::{Description, Subject},
        files::{
            FileRef, disk,
            name::{normalize, split, split_extension},
        },
        log::Log,
    },
};

/// What may lie beside `NAME.md3` as `NAME_barrel.md3` or `NAME_flash.md3`, and the tag that each hangs from.
const FITTINGS: [(PieceKind, &str); 2] = [(PieceKind::Barrel, "tag_barrel"), (PieceKind::Flash, "tag_flash")];

/// Loads a model in the game files.
pub(super) fn named(files: &GameFiles, name: &str) -> Result<Asset, Error> {
    let file = files.require(name)?;
    of_file(files, &normalize(name).unwrap_or_default(), &file)
}

/// Loads a model on disk, whose skins lead to its own game folder whatever files it is later drawn with. Only the
/// read log of `given` is used.
pub(super) fn at_home(given: &GameFiles, path: &Path) -> Result<Asset, Error> {
    let place = GamePath::of(disk::parent(path));
    let files = given.loose(&place.root).unwrap_or_default();
    let asset = of_file(&files, &place.name_of(path), &given.disk_file(path))?;
    let skin_at_home =
        |piece: &Piece| Some(Skin::clone(&piece.skin).at_home(&place.root, &piece.folder).into());
    Ok(asset.changed(|assembly| assembly.with_skins_from(skin_at_home)))
}

/// Loads `file`, which has the normalised `name` in `files`.
pub(super) fn of_file(files: &GameFiles, name: &str, file: &FileRef) -> Result<Asset, Error> {
    let mut log = Log::default();
    let model = log.model(file)?;
    let description = Subject { files, name, model: &model }.describe(&mut log);

    let mut lods = vec![model];
    if !description.is_declared {
        lods.extend(log.simpler_lods(files, name));
    }
    let mut assembly = assemble(name, lods, &description, &mut log);
    if !description.is_declared {
        assembly = with_fittings(assembly, files, name, &mut log);
    }

    let skins: Arc<[_]> = description.skins.into_iter().map(|(name, skin)| (name, Arc::new(skin))).collect();
    let assembly =
        assembly.with_skin_names(&skins[0].0, skins.iter().map(|(name, _)| name.clone()).collect());
    Ok(Asset::new(assembly, files, Form::Single { skins, is_foreign: description.is_foreign }, log))
}

/// A model in its first skin, with all that its description links to it.
fn assemble(name: &str, lods: Vec<Arc<Model>>, description: &Description, log: &mut Log) -> Assembly {
    let (folder, file_name) = split(name);
    let (_, skin) = &description.skins[0];
    log.skin(skin);
    let mut piece = Piece::new(PieceKind::Model, lods);
    piece.skin = skin.clone().into();
    piece.folder = folder.into();

    let mut assembly = Assembly::of_model(split_extension(file_name).0, piece, description.clips.clone());
    for link in &description.links {
        let linked = assemble(&link.name, vec![link.model.clone()], &link.description, log);
        assembly = assembly.linking(0, &link.tag, link.offset, &linked);
    }
    assembly
}

/// Adds the barrel and the flash that lie beside the model, in the model's skin.
fn with_fittings(mut assembly: Assembly, files: &GameFiles, name: &str, log: &mut Log) -> Assembly {
    let stem = split_extension(name).0;
    for (kind, tag) in FITTINGS {
        let own_name = format!("{stem}_{}.md3", kind.name());
        let lacks_tag = assembly.root().model().tag_index(tag).is_none();
        if !files.contains(&own_name) || (lacks_tag && hand_has_tag(files, stem, tag)) {
            continue;
        }
        let Some(model) = log.optional_model(files, &own_name) else { continue };
        let mut piece = Piece::new(kind, vec![model]);
        piece.skin = assembly.root().skin.clone();
        piece.folder = assembly.root().folder.clone();
        assembly = assembly.with_fitting(piece, tag);
    }
    assembly
}

/// Enemy Territory hangs a first-person weapon's barrel from `NAME_hand.md3`. The barrel is then no piece of the
/// weapon's, and would be drawn in the wrong place.
fn hand_has_tag(files: &GameFiles, stem: &str, tag: &str) -> bool {
    let hand = files.find(&format!("{stem}_hand.md3")).and_then(|file| Model::load(&file).ok());
    hand.is_some_and(|hand| hand.tag_index(tag).is_some())
}

/// A single model in another of its skins, whose name is in lower case. Linked parts keep their own.
pub(super) fn in_skin(asset: &Asset, wanted: &str) -> Result<Asset, Error> {
    let skins = asset.named_skins();
    // Every model has a default skin, which the Quake ports call 0.
    let default = skins.first().filter(|_| matches!(wanted, "default" | "0"));
    let Some((name, skin)) = skins.iter().find(|(name, _)| name == wanted).or(default) else {
        let model = asset.assembly().root().model();
        return Err(no_such_skin(wanted, asset.skins()).in_file(asset.log().label_of(model)));
    };

    let mut dressed = asset.clone();
    let old_warnings = asset.assembly().root().skin.warnings();
    dressed.log.warnings.retain(|warning| !old_warnings.contains(warning));
    dressed.log.skin(skin);
    let skin_for = |piece: &Piece| (!matches!(piece.kind, PieceKind::Attachment(_))).then(|| skin.clone());
    Ok(dressed
        .changed(|assembly| assembly.with_skins_from(skin_for).with_skin_names(name, asset.skins().to_vec())))
}
