//! A player's models and other files, put together as the game does it.

use std::rc::Rc;

use super::{
    InGame, NoteKind,
    animation::FRAME_ZERO,
    checker::{Checker, Usage},
    draft::Draft,
    models::{LEVEL_ENDINGS, Parsed, level_of, levels},
    scope::Scope,
    weapons::missing_tag,
};
use crate::{
    Code, GameFiles, Part, Skin,
    assets::{
        files::{
            FileRef,
            name::{split, split_extension},
        },
        load::frames_out_of_range,
        player::{DEFAULT_SKIN, Layout, TEAMS},
    },
    format::text::quoted,
    limits::MAX_GAME_PATH_BYTES,
    pose::piece::JOINTS,
    tools::game::{self, Effect},
};

impl Checker {
    /// Files what follows under this player, of which `file` is one.
    pub fn file_under(&mut self, layout: &Layout, file: &FileRef) {
        self.model_folders.insert(layout.folder().into());
        self.subject = match (layout.folder(), file) {
            ("", FileRef::Disk(path)) => path.with_file_name("").display().to_string(),
            ("", FileRef::Packed(archive, _)) => archive.label.clone(),
            (folder, _) => folder.into(),
        };
    }

    /// What shows only when a player's files are put together, in every skin. `any_file` is one of them.
    pub fn whole_player(&mut self, files: &GameFiles, layout: &Layout, any_file: &FileRef) {
        let scope = Scope::of_player(files, layout);
        self.required_files(scope, layout, any_file);
        let skins = self.skin_list(files, layout);
        for skin in skins.wearable.keys() {
            self.complete_skin(scope, layout, skin);
        }
        if !skins.wearable.contains_key(DEFAULT_SKIN) {
            self.no_default_skin(files, layout, any_file);
        }
    }

    /// A player in one skin, with the files that it needs for that.
    pub fn player_in_skin(&mut self, files: &GameFiles, layout: &Layout, skin: &str, any_file: &FileRef) {
        let scope = Scope::of_player(files, layout);
        self.required_files(scope, layout, any_file);
        for part in Part::ALL {
            let Some((name, _)) = layout.model(files, part) else { continue };
            let stem = level_of(&name).0;
            for (file, ending) in levels(files, &name).iter().zip(LEVEL_ENDINGS) {
                if let Some(file) = file {
                    self.part(scope, part, &format!("{stem}{ending}"), file);
                }
            }
            let first_choice = &layout.model_names(part)[0];
            if let Some(refused) = files.find(first_choice).filter(|_| *first_choice != name) {
                self.with(Usage::HasStandIn, |checker| checker.model(scope, first_choice, &refused));
            }
        }
        let skins = self.skin_list(files, layout);
        if skins.wearable.contains_key(skin) {
            self.complete_skin(scope, layout, skin);
        } else if skins.wearable.is_empty() {
            self.no_default_skin(files, layout, any_file);
        }
    }

    /// The three models and the `animation.cfg`: whether the game finds them, and whether they agree.
    fn required_files(&mut self, scope: Scope<'_>, layout: &Layout, any_file: &FileRef) {
        let files = scope.files();
        self.file_under(layout, any_file);
        self.placement(layout, any_file);
        let config_file = layout.config(files);
        self.required_file(scope, layout, &layout.config_names(), config_file.as_ref());
        let config = config_file.as_ref().and_then(|file| self.player_animation(file));
        for part in Part::ALL {
            let model_file = layout.model(files, part).map(|(_, file)| file);
            self.required_file(scope, layout, &layout.model_names(part), model_file.as_ref());
            if part != Part::Head
                && let (Some(config), Some(config_file), Some(model_file)) =
                    (&config, &config_file, &model_file)
                && let Ok(parsed) = self.models.load(model_file)
                && let Some(warning) = frames_out_of_range(config, part, &parsed.model)
            {
                self.add(Draft::of_warning(&warning).in_file(config_file).in_game(FRAME_ZERO));
            }
        }
        let has_skin = |skin: &str| Part::ALL.iter().all(|&part| layout.skin(files, part, skin).is_some());
        if !TEAMS.iter().all(|team| has_skin(team) || has_skin(&format!("{DEFAULT_SKIN}_{team}"))) {
            self.note(NoteKind::TeamSkins, self.subject.clone());
        }
    }

    /// A model or the `animation.cfg`, which the game seeks under `names` and the loader has `found`.
    fn required_file(
        &mut self,
        scope: Scope<'_>,
        layout: &Layout,
        names: &[String],
        found: Option<&FileRef>,
    ) {
        match (scope.game.first(names), found) {
            (Some((name, file)), _) => self.file_case(&name, &file),
            (None, Some(file)) => self.unseen_file(&names[0], file),
            (None, None) => {
                let error = layout.lacks(scope.files(), split(&names[0]).1);
                // The game takes a simpler level for proof that the model has loaded, and then uses the full one.
                let has_level = names[0].ends_with(".md3")
                    && levels(scope.files(), &names[0]).iter().any(Option::is_some);
                let effect = if has_level { Effect::CRASH } else { Effect::FALLBACK };
                self.absent_file(scope, Draft::of_error(Code::BadPlayer, &error).in_game(effect));
            }
        }
    }

    fn file_case(&mut self, name: &str, file: &FileRef) {
        // A player's own name is spelt as its user types it, and a head in `heads/` is named after the player.
        let file_name = split(name).1;
        if !name.contains("/heads/")
            && let Some(on_disk) = game::other_case(file_name, file)
        {
            let cause = format!("is called {}, but is sought as {}", quoted(&on_disk), quoted(file_name));
            let effect = Effect::new(InGame::Fallback, "puts on its default player, on Linux");
            self.add(Draft::new(Code::FileCase, file, cause).only_in_game(effect));
        }
    }

    fn no_default_skin(&mut self, files: &GameFiles, layout: &Layout, any_file: &FileRef) {
        let legs = layout.model(files, Part::Legs).map_or(any_file.clone(), |(_, file)| file);
        self.add(match layout.usable_skins(files).first() {
            Some(first) => {
                let cause = format!("the player has no default skin, so {} is used", quoted(first));
                let effect =
                    Effect::new(InGame::Fallback, "puts on its default player, unless a skin is named");
                Draft::new(Code::NoDefaultSkin, legs, cause).only_in_game(effect)
            }
            None => Draft::new(Code::NoDefaultSkin, legs, "the player has no skin files")
                .only_in_game(Effect::FALLBACK),
        });
    }

    /// A loose folder can still be put anywhere, but a pk3 fixes where its files are.
    pub fn placement(&mut self, layout: &Layout, file: &FileRef) {
        let FileRef::Packed(archive, _) = file else { return };
        let outer = split(layout.folder()).0;
        if outer.starts_with("models/") && outer.ends_with("players") {
            return;
        }
        let place = match layout.folder() {
            "" => "at its top".into(),
            folder => format!("in {}", quoted(folder)),
        };
        let cause = format!("has a player's files {place}, and not in `models/players/NAME`");
        let draft =
            Draft::new(Code::Packaging, &archive.label, cause).advising("Unzip it, and `pack` the folder.");
        self.add(draft.only_in_game(Effect::FALLBACK));
    }

    /// Reports a file that the loader finds, and that the game seeks as `name` in vain.
    pub fn unseen_file(&mut self, name: &str, file: &FileRef) {
        let draft = if file.is_built_in() {
            Draft::new(Code::MisplacedFile, name, "is only among this program's bundled files")
        } else if name.len() > MAX_GAME_PATH_BYTES {
            let cause =
                format!("its path has {} characters, over the limit of {MAX_GAME_PATH_BYTES}", name.len());
            Draft::new(Code::OverLimit, file, cause)
                .advising("Shorten the name of the skin or of the player.")
                .with_origin(self.subject.clone())
        } else {
            Draft::new(Code::MisplacedFile, file, format!("is sought only as {}", quoted(name)))
        };
        self.add(draft.only_in_game(Effect::FALLBACK));
    }

    /// Reports the missing file that `draft` names, with any that has nearly its name.
    pub fn absent_file(&mut self, scope: Scope<'_>, mut draft: Draft) {
        if let Some(near) = near_miss(scope.files(), &draft.file) {
            draft.cause += &format!("; is it {}?", quoted(split(&near).1));
        }
        self.add(draft);
    }

    /// One level of detail of one part, in every skin.
    pub fn part_job(&mut self, files: &GameFiles, layout: &Layout, part: Part, name: &str, file: &FileRef) {
        self.file_under(layout, file);
        self.model_folders.insert(split(name).0.into());
        let scope = Scope::of_player(files, layout);
        let (stem, level) = level_of(name);
        if layout.model(files, part).is_some_and(|(worn, _)| level_of(&worn).0 != stem) {
            // The game has tried this file first and refused it, or else never comes to it.
            let is_first_choice = layout.model_names(part)[0] == name;
            let usage = if is_first_choice { Usage::HasStandIn } else { Usage::NotLoaded };
            self.with(usage, |checker| checker.model(scope, name, file));
            return;
        }
        let Some(parsed) = self.part(scope, part, name, file) else { return };
        let list = self.skin_list(files, layout);
        let skin_files: Vec<_> = list.files.iter().filter(|skin_file| skin_file.part == part).collect();
        if skin_files.is_empty() {
            self.with(Usage::NotLoaded, |checker| {
                checker.own_materials(scope, &Skin::default(), &parsed.model, file);
            });
        }
        // The simpler levels are tried together with the full model.
        if level == 0 {
            for skin_file in skin_files {
                let Some(file) = scope.game.find(&skin_file.name) else { continue };
                self.part_skin(scope, layout, part, &file, list.wearable.contains_key(&skin_file.skin));
            }
        }
    }

    /// One level of detail of one part, with no skin.
    fn part(&mut self, scope: Scope<'_>, part: Part, name: &str, file: &FileRef) -> Option<Rc<Parsed>> {
        let parsed = self.model(scope, name, file)?;
        // Tags come from the full model alone.
        if level_of(name).1 == 0 {
            for (_, tag) in JOINTS.iter().filter(|(holder, _)| *holder == part) {
                if parsed.model.tag_index(tag).is_none() {
                    let effect = Effect::degraded("puts what hangs from it at this part's origin");
                    self.add(missing_tag(&parsed.model, file, tag, "").in_game(effect));
                }
            }
        }
        self.loaded_materials(scope, &parsed.model, file);
        Some(parsed)
    }
}

/// A file that is `name` but for its extension, as Windows makes by hiding those: `lower_red.skin.txt`.
pub(crate) fn near_miss(files: &GameFiles, name: &str) -> Option<String> {
    let file_name = split(name).1;
    let (stem, extension) = split_extension(file_name);
    let is_near = |other: &String| match split_extension(split(other).1) {
        (other_stem, _) if other_stem == file_name => true,
        (other_stem, "txt") => other_stem == stem && extension != "md3",
        (other_stem, other_extension) => {
            other_stem == stem && extension == "tga" && other_extension != "skin"
        }
    };
    files.names_starting(split_extension(name).0).into_iter().filter(|other| other != name).find(is_near)
}
