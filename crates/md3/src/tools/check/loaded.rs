//! Models as the loader has put them together: the asset in view, single models, and players that the game itself
//! cannot assemble.

use super::{
    checker::{Checker, Usage},
    draft::Draft,
    scope::{Reference, Scope},
    weapons::Companion,
};
use crate::{
    Asset, Code, Error, ErrorKind, GameFiles, Model, Part, Piece, PieceKind, Skin, Surface,
    assets::{
        files::{FileRef, name::split_extension},
        player::Layout,
    },
    format::text::quoted,
    material::{Material, Source, script_files},
    tools::game::{self, Effect},
};

const NAME_THE_SHADER: &str = "Export it with the material's path as the surface's shader name.";

/// Each level of detail of one of an asset's pieces, with its file.
fn models_of<'a>(asset: &'a Asset, piece: &'a Piece) -> impl Iterator<Item = (&'a Model, &'a FileRef)> {
    piece.lods.iter().filter_map(|model| Some((&**model, asset.log().file_of(model)?)))
}

fn parts_of(player: &Asset) -> impl Iterator<Item = &Piece> {
    player.assembly().pieces().iter().filter(|piece| matches!(piece.kind, PieceKind::Part(_)))
}

impl Checker {
    pub fn asset(&mut self, asset: &Asset) {
        self.subject = asset.name().into();
        let files = asset.files();
        self.archives_of(asset);
        // A model from disk brings its own scripts.
        if asset.path().is_some() {
            self.own_scripts.extend(script_files(&files.top()).into_iter().map(|found| found.file));
        }
        let Some((_, first_file)) = asset.log().models.first() else { return };
        let layout = Layout::of(asset.folder());
        if asset.player().is_none() {
            let is_foreign =
                asset.is_foreign() || self.foreign(files).holds(&first_file.name_in(asset.folder()));
            let usage = if is_foreign { Usage::OtherEngine } else { Usage::Drawn };
            self.with(usage, |checker| checker.single_model(files, asset));
        } else if !asset.has_game_layout() {
            self.loaded_player(files, asset.folder(), asset);
        } else if self.foreign(files).is_foreign_player(&layout) {
            self.foreign_animation(files, &layout);
            self.with(Usage::OtherEngine, |checker| checker.loaded_player(files, layout.folder(), asset));
        } else {
            self.player_in_view(asset, &layout, first_file);
        }
    }

    /// The pk3s that an asset's models are in.
    fn archives_of(&mut self, asset: &Asset) {
        for archive in asset.files().archives() {
            let is_in_it =
                |file: &FileRef| matches!(file, FileRef::Packed(pk3, _) if pk3.label == archive.label);
            if asset.log().models.iter().any(|(_, file)| is_in_it(file)) {
                self.archive(archive);
            }
        }
        for warning in asset.warnings() {
            if matches!(warning.code(), Code::BadArchive | Code::Packaging) {
                self.archive_warning(warning);
            }
        }
    }

    fn player_in_view(&mut self, player: &Asset, layout: &Layout, legs: &FileRef) {
        let files = player.files();
        self.player_in_skin(files, layout, player.skin_name(), legs);
        for (part, piece) in Part::ALL.into_iter().zip(parts_of(player)) {
            match player.skin_file(part) {
                Some(file) => self.part_skin(Scope::of_player(files, layout), layout, part, file, true),
                None => self.dressed_by_loader(files, layout.folder(), player, piece),
            }
        }
    }

    pub fn player_text_job(&mut self, scope: Scope<'_>, file: &FileRef) {
        match Asset::of_text_file(scope.files(), &file.disk_path().unwrap_or_default()) {
            Ok(player) => self.loaded_player(scope.files(), scope.folder, &player),
            Err(error) => self.player_error(&error),
        }
    }

    /// Another game's player in three parts, in each of its skins.
    pub fn foreign_player(&mut self, files: &GameFiles, layout: &Layout) {
        self.foreign_animation(files, layout);
        let names = layout.usable_skins(files);
        let skins: Vec<Option<&str>> = if names.is_empty() {
            vec![None]
        } else {
            names.iter().map(|name| Some(name.as_str())).collect()
        };
        self.with(Usage::OtherEngine, |checker| {
            for skin in skins {
                match Asset::of_player_folder(files, layout.folder(), skin) {
                    Ok(player) => {
                        checker.add_warnings(player.warnings());
                        for piece in parts_of(&player) {
                            checker.dressed_by_loader(files, layout.folder(), &player, piece);
                        }
                    }
                    Err(error) => checker.player_error(&error),
                }
            }
        });
    }

    /// A player that only the loader can put together, such as one that a text file names.
    fn loaded_player(&mut self, files: &GameFiles, folder: &str, player: &Asset) {
        self.model_folders.insert(folder.into());
        self.with(Usage::NotLoaded, |checker| {
            checker.add_warnings(player.warnings());
            for piece in parts_of(player) {
                for (_, file) in models_of(player, piece) {
                    let scope = Scope { is_player: true, ..Scope::of_file(files, folder, file) };
                    checker.model(scope, &file.name_in(folder), file);
                }
                checker.dressed_by_loader(files, folder, player, piece);
            }
            if let Some(weapon) = player.own_weapon() {
                checker.single_model(files, weapon);
            }
        });
    }

    fn dressed_by_loader(&mut self, files: &GameFiles, folder: &str, player: &Asset, piece: &Piece) {
        self.with(Usage::NotLoaded, |checker| {
            checker.add_warnings(piece.skin.warnings());
            for (model, file) in models_of(player, piece) {
                checker.own_materials(Scope::of_file(files, folder, file), &piece.skin, model, file);
            }
        });
    }

    /// Reports a player that cannot load, under the code that the failed file gets by itself, so that it is said once.
    fn player_error(&mut self, error: &Error) {
        let code = match split_extension(&error.file().to_lowercase()).1 {
            _ if error.kind() == ErrorKind::NotFound => Code::BadPlayer,
            "md3" => Code::BadModel,
            "cfg" => Code::BadAnimation,
            "skin" => Code::BadSkin,
            _ => Code::BadPlayer,
        };
        self.add(Draft::of_error(code, error));
    }

    /// A model that is no part of a player, with all that the loader hangs from it.
    pub fn single_model_job(&mut self, scope: Scope<'_>, name: &str, file: &FileRef) {
        let Ok(single) = Asset::of_file(scope.files(), name, file) else {
            self.model(scope, name, file);
            return;
        };
        if !single.is_foreign() {
            return self.single_model(scope.files(), &single);
        }
        self.foreign_folders.insert(scope.folder.into());
        self.with(Usage::OtherEngine, |checker| {
            checker.single_model(scope.files(), &single);
            for (_, skin) in single.named_skins() {
                // A `.skin` file is a job of its own.
                if !skin.file.as_ref().is_some_and(|file| file.label.to_lowercase().ends_with(".skin")) {
                    checker.own_materials(scope, skin, single.assembly().root().model(), file);
                }
            }
        });
    }

    fn single_model(&mut self, files: &GameFiles, single: &Asset) {
        self.add_warnings(&single.log().warnings);
        for piece in single.assembly().pieces() {
            for (model, file) in models_of(single, piece) {
                let scope = Scope::of_file(files, &piece.folder, file);
                let name = file.name_in(&piece.folder);
                self.model(scope, &name, file);
                self.weapon_or_prop(scope, &name, file);
                if self.is_loaded_by_game() {
                    self.loaded_materials(scope, model, file);
                }
                let is_hand =
                    self.companion_of(scope, &name).is_some_and(|(_, kind)| kind == Companion::Hand);
                let usage = if is_hand { Usage::NotLoaded } else { Usage::Drawn };
                self.with(usage, |checker| checker.own_materials(scope, &piece.skin, model, file));
            }
        }
    }

    /// The materials of a model that the game draws with no skin, though the loader may give it `skin`.
    pub fn own_materials(&mut self, scope: Scope<'_>, skin: &Skin, model: &Model, file: &FileRef) {
        for surface in model.surfaces().iter().filter(|surface| !surface.triangles().is_empty()) {
            self.own_material(scope, skin, surface, file);
        }
    }

    fn own_material(&mut self, scope: Scope<'_>, skin: &Skin, surface: &Surface, file: &FileRef) {
        let own = Reference { path: surface.shader().trim(), file, line: None };
        let material = self.materials.resolve(scope.files(), scope.folder, skin, surface);
        let is_dressed = skin.image().is_some() || skin.entry_for(surface).is_some();
        let is_found_by_name = skin.fallback(surface) == Some(&material.name) && material.name != own.path;
        if !is_dressed && !is_found_by_name && !own.path.is_empty() && self.is_loaded_by_game() {
            return self.worn_material(scope, own, surface);
        }
        let is_in_models = scope.folder.split('/').next() == Some("models");
        if let Source::Image(image) = &material.source
            && is_found_by_name
            && !is_dressed
            && is_in_models
        {
            let cause = format!("only its name gives surface {} an image: {image}", quoted(surface.name()));
            self.add(
                Draft::new(Code::NoMaterial, file, cause)
                    .advising(NAME_THE_SHADER)
                    .only_in_game(Effect::DARK),
            );
        }
        let skin_line =
            skin.file.as_ref().zip(skin.entry_for(surface)).map(|(file, (_, line))| (file, *line));
        let named = match skin_line {
            Some((file, line)) => Reference { path: &material.name, file, line: Some(line) },
            None => Reference { path: &material.name, ..own },
        };
        self.loader_material(scope, &material, named, (!is_dressed).then_some(Effect::DARK));

        // The game puts skins on players alone, so it needs the surface's own material after all.
        let Some((skin_file, _)) = skin_line.filter(|_| self.is_loaded_by_game()) else { return };
        if self.scripts.find(scope.game, own.path).is_some()
            || game::image::find(scope.game, own.path).is_some()
        {
            self.worn_material(scope, own, surface);
        } else if scope.folder.starts_with("models/") {
            let cause = format!("only a skin dresses surface {}: {skin_file}", quoted(surface.name()));
            let draft = Draft::new(Code::NoMaterial, file, cause).advising(NAME_THE_SHADER);
            self.add(draft.only_in_game(Effect::degraded("puts skins on players alone")));
        }
    }

    /// What the loader minds in a material that it has resolved. `effect` is what the game does about that.
    fn loader_material(
        &mut self,
        scope: Scope<'_>,
        material: &Material,
        named: Reference<'_>,
        effect: Option<Effect>,
    ) {
        if matches!(material.source, Source::Missing { .. }) && self.usage() == Usage::OtherEngine {
            // These are the words of the skin's own job, so that the fault is reported once.
            return self.image_path(scope, named, Effect::INVISIBLE);
        }
        for warning in &material.warnings {
            let draft = Draft::of_warning(warning).in_file(named.file);
            self.add(draft.on_line(warning.line().or(named.line)).in_game(effect));
        }
        self.with(Usage::NotLoaded, |checker| {
            for image in material.images() {
                checker.image(&image.to_string(), &image.0);
            }
        });
    }
}
