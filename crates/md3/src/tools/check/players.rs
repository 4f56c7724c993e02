//! A player's files, put together as the game does it.

use std::{collections::BTreeMap, rc::Rc};

use super::{
    checker::{Checker, Concern, Scope},
    finding::Draft,
    images::Mention,
    models::{Parsed, level_of, levels},
};
use crate::{
    AnimationConfig, Asset, Code, Error, ErrorKind, GameFiles, Model, Part, Skin,
    assets::{
        files::{
            FileRef,
            name::{join, split, split_extension},
        },
        load::{frames_out_of_range, incomplete_skin},
        player::{DEFAULT_SKIN, Layout, TEAMS, holds_player},
    },
    format::{
        animation::rows::Rows,
        text::{decode, did_you_mean, quoted},
    },
    pose::piece::JOINTS,
    tools::game::{self, Effect, Lookup, MOST_PATH_BYTES},
};

/// A skin for one of the program's own players may use the program's files, as that player does.
fn scope_of<'a>(files: &'a GameFiles, layout: &'a Layout) -> Scope<'a> {
    let has_built_in = layout.model(files, Part::Legs).is_some_and(|(_, legs)| legs.is_built_in());
    Scope { game: Lookup { files, has_built_in }, folder: layout.folder(), is_player: true, skin: None }
}

/// One player's skins, listed once for all its files.
pub(super) struct SkinList {
    files: GameFiles,
    layout: Layout,
    /// Each file's name, part and skin.
    all: Vec<(String, Part, String)>,
    /// The skins that can be asked for by name, with their counts of files: not a clan's, and not the team
    /// colours of another skin.
    wearable: BTreeMap<String, usize>,
}

impl SkinList {
    fn new(files: &GameFiles, layout: &Layout) -> Self {
        let (all, mut named) = (layout.skin_files(files), BTreeMap::new());
        for (name, part, skin) in &all {
            if layout.skin_names(*part, skin).contains(name)
                || layout.beside_body(split(name).1).as_ref() == Some(name)
            {
                *named.entry(skin.clone()).or_insert(0) += 1;
            }
        }
        let is_known = holds_player(files, layout.folder());
        let is_team_colour = |skin: &str| {
            skin.rsplit_once('_')
                .is_some_and(|(own, team)| TEAMS.contains(&team) && (named.contains_key(own) || !is_known))
        };
        let wearable = named.clone().into_iter().filter(|(skin, _)| !is_team_colour(skin)).collect();
        Self { files: files.clone(), layout: layout.clone(), all, wearable }
    }
}

impl Checker {
    fn skins(&mut self, files: &GameFiles, layout: &Layout) -> Rc<SkinList> {
        self.skin_list.take_if(|list| !list.files.is_same(files) || list.layout != *layout);
        self.skin_list.get_or_insert_with(|| SkinList::new(files, layout).into()).clone()
    }

    /// Files what follows under this player, of which `file` is one.
    pub fn file_under(&mut self, layout: &Layout, file: &FileRef) {
        self.known_folders.insert(layout.folder().into());
        self.subject = match (layout.folder(), file) {
            ("", FileRef::Disk(path)) => path.with_file_name("").display().to_string(),
            ("", FileRef::Packed(archive, _)) => archive.label.clone(),
            (folder, _) => folder.into(),
        };
    }

    /// What shows only when the files are put together. `witness` is one of them. Given `worn`, this checks
    /// that skin alone, and the files too.
    pub fn player(&mut self, files: &GameFiles, layout: &Layout, witness: &FileRef, worn: Option<&Asset>) {
        self.file_under(layout, witness);
        let scope = scope_of(files, layout);
        self.placement(layout, witness);
        let config_file = layout.config(files);
        self.required(scope, layout, &layout.config_names(), config_file.as_ref());
        let config = config_file.as_ref().and_then(|file| Some((self.config(file)?, file)));
        for part in Part::ALL {
            let model = layout.model(files, part);
            self.required(scope, layout, &layout.model_names(part), model.as_ref().map(|(_, file)| file));
            let Some((name, file)) = model else { continue };
            if let Some(player) = worn {
                self.worn_part(scope, player, part, &name);
                let first = layout.model_names(part).swap_remove(0);
                if let Some(refused) = files.find(&first).filter(|_| first != name) {
                    self.with(Concern::Refused, |checker| drop(checker.model(scope, &first, &refused)));
                }
            }
            if let (Some((config, config_file)), Ok(parsed), false) =
                (&config, self.models.load(&file), part == Part::Head)
                && let Some(warning) = frames_out_of_range(config, part, &parsed.model)
            {
                self.add(
                    Draft::of_warning(&warning, config_file).in_game(Effect::degraded("shows frame 0 there")),
                );
            }
        }
        let skins = &self.skins(files, layout).wearable;
        let is_asked = |skin: &&String| worn.is_none_or(|player| player.skin_name() == *skin);
        skins.keys().filter(is_asked).for_each(|skin| self.outfit(scope, layout, skin));
        if !skins.contains_key(DEFAULT_SKIN) && worn.is_none_or(|_| skins.is_empty()) {
            let (cause, effect) = match layout.usable_skins(files).first() {
                Some(first) => (
                    format!("the player has no default skin, so {} is used", quoted(first)),
                    Effect(game::InGame::Fallback, "puts on its default player, unless a skin is named"),
                ),
                None => ("the player has no skin files".into(), Effect::FALLBACK),
            };
            let legs = layout.model(files, Part::Legs).map_or(witness.clone(), |(_, file)| file);
            self.add(Draft::new(Code::NoDefaultSkin, legs, cause).only_in_game(effect));
        }
    }

    /// A loose folder can still be put anywhere, but a pk3 fixes where its files are.
    fn placement(&mut self, layout: &Layout, file: &FileRef) {
        let (outer, _) = split(layout.folder());
        if let FileRef::Packed(archive, _) = file
            && !(outer.starts_with("models/") && outer.ends_with("players"))
        {
            let place = if layout.folder().is_empty() {
                "at its top".into()
            } else {
                format!("in {}", quoted(layout.folder()))
            };
            let cause = format!("has a player's files {place}, and not in `models/players/NAME`");
            let draft = Draft::new(Code::Packaging, &archive.label, cause)
                .advising("Unzip it, and `pack` the folder.");
            self.add(draft.only_in_game(Effect::FALLBACK));
        }
    }

    /// A model or the `animation.cfg`, which the game seeks under `names` and the loader has `found`.
    fn required(&mut self, scope: Scope<'_>, layout: &Layout, names: &[String], found: Option<&FileRef>) {
        match (scope.game.first(names), found) {
            // The player's own name is spelt as its user types it, so only the file's is fixed.
            (Some((name, file)), _) if !name.contains("/heads/") => {
                if let Some(on_disk) = game::other_case(split(&name).1, &file) {
                    let cause = format!(
                        "is called {}, but is sought as {}",
                        quoted(&on_disk),
                        quoted(split(&name).1)
                    );
                    self.add(Draft::new(Code::FileCase, file, cause).only_in_game(Effect(
                        game::InGame::Fallback,
                        "puts on its default player, on Linux",
                    )));
                }
            }
            (Some(_), _) => {}
            (None, Some(file)) => self.unseen(&names[0], file),
            (None, None) => {
                let draft =
                    Draft::of_error(Code::BadPlayer, &layout.lacks(scope.files(), split(&names[0]).1));
                self.absent(scope, draft);
            }
        }
    }

    /// For a file that the loader finds, and that the game seeks as `name` in vain.
    fn unseen(&mut self, name: &str, file: &FileRef) {
        let draft = if file.is_built_in() {
            Draft::new(Code::MisplacedFile, name, "is only among this program's bundled files")
        } else if name.len() > MOST_PATH_BYTES {
            let cause =
                format!("its path has {} characters, over the limit of {MOST_PATH_BYTES}", name.len());
            Draft::new(Code::OverLimit, file, cause)
                .advising("Shorten the name of the skin or of the player.")
                .stemming_from(self.subject.clone())
        } else {
            Draft::new(Code::MisplacedFile, file, format!("is sought only as {}", quoted(name)))
        };
        self.add(draft.only_in_game(Effect::FALLBACK));
    }

    /// Reports the missing file that `draft` names, with any that has nearly its name.
    fn absent(&mut self, scope: Scope<'_>, draft: Draft) {
        let hint = near_miss(scope.files(), &draft.file)
            .map(|other| format!("; is it {}?", quoted(split(&other).1)));
        self.add(
            Draft { cause: draft.cause.clone() + &hint.unwrap_or_default(), ..draft }
                .in_game(Effect::FALLBACK),
        );
    }

    /// The four files that the game needs before it will wear a skin.
    fn outfit(&mut self, scope: Scope<'_>, layout: &Layout, skin: &str) {
        let files = scope.files();
        for part in Part::ALL {
            let names = layout.skin_names(part, skin);
            let draft = Draft::of_warning(&incomplete_skin(layout.folder(), part, skin), "");
            match layout.skin(files, part, skin) {
                _ if scope.game.first(&names).is_some() => {}
                Some(file) => self.unseen(&names[1], &file),
                None => self.absent(scope, draft),
            }
        }
        let names = layout.icon_names(skin);
        let stray = layout.beside_body(&format!("icon_{skin}.tga")).and_then(|name| files.find(&name));
        match (scope.game.first(&names), files.find(&names[1]).or(stray).filter(|file| !file.is_built_in())) {
            (Some((name, file)), _) => self.image(&name, &file),
            (None, Some(file)) => self.unseen(&names[1], &file),
            (None, None) => {
                let cause = format!("is missing, and skin {} needs it", quoted(skin));
                self.absent(
                    scope,
                    Draft::new(Code::MissingIcon, &names[1], cause).only_in_game(Effect::FALLBACK),
                );
            }
        }
    }

    /// One level of detail of one part, in every skin.
    pub fn part_job(&mut self, files: &GameFiles, layout: &Layout, part: Part, name: &str, file: &FileRef) {
        self.file_under(layout, file);
        self.known_folders.insert(split(name).0.into());
        let scope = scope_of(files, layout);
        if layout.model(files, part).is_some_and(|(worn, _)| level_of(&worn).0 != level_of(name).0) {
            // The game has tried this one first and refused it, or else never comes to it.
            let is_refused = layout.model_names(part)[0] == name;
            let concern = if is_refused { Concern::Refused } else { Concern::Loader };
            return self.with(concern, |checker| drop(checker.model(scope, name, file)));
        }
        let Some(parsed) = self.part(scope, part, name, file) else { return };
        let list = self.skins(files, layout);
        let skins: Vec<_> = list.all.iter().filter(|(_, of, _)| *of == part).collect();
        if skins.is_empty() {
            self.with(Concern::Loader, |checker| {
                checker.own_materials(scope, &Skin::default(), &parsed.model, file)
            });
        }
        // The other levels are tried together with the full model.
        if level_of(name).1 == 0 {
            for (name, _, skin) in skins {
                let Some(file) = scope.game.find(name) else { continue };
                self.part_skin(scope, layout, part, &file, list.wearable.contains_key(skin));
            }
        }
    }

    fn part(&mut self, scope: Scope<'_>, part: Part, name: &str, file: &FileRef) -> Option<Rc<Parsed>> {
        let parsed = self.model(scope, name, file)?;
        // Tags come from the full model alone.
        if level_of(name).1 == 0 {
            self.joints(part, &parsed.model, file);
        }
        // The game loads a surface's own material, though it draws the skin's.
        self.with(Concern::Crashes, |checker| {
            let shaders = parsed
                .model
                .surfaces()
                .iter()
                .flat_map(|surface| surface.shaders())
                .filter(|path| !path.is_empty());
            shaders.take(256).for_each(|path| checker.material(scope, Mention { path, file, line: None }));
        });
        Some(parsed)
    }

    fn joints(&mut self, part: Part, model: &Model, file: &FileRef) {
        for (_, tag) in JOINTS.iter().filter(|&&(on, tag)| on == part && model.tag_index(tag).is_none()) {
            let others = model.tag_names().filter(|name| JOINTS.iter().all(|(_, known)| known != name));
            let hint = did_you_mean(tag, others).replace("did you mean", "is it");
            let draft = Draft::new(Code::MissingTag, file, format!("has no `{tag}`{hint}"));
            self.add(draft.in_game(Effect::degraded("puts what hangs from it at this part's origin")));
        }
    }

    fn part_skin(
        &mut self,
        scope: Scope<'_>,
        layout: &Layout,
        part: Part,
        file: &FileRef,
        is_wearable: bool,
    ) {
        let refusal =
            if is_wearable { Effect::FALLBACK } else { Effect::degraded("refuses this file in a team game") };
        let Some(skin) = self.skin(file, refusal) else { return };
        let lods = layout.model(scope.files(), part).map(|(name, _)| levels(scope.files(), &name));
        let parsed: Vec<_> =
            lods.iter().flatten().flatten().filter_map(|lod| self.models.load(lod).ok()).collect();
        let name = Layout::of_skin(&file.name_in(scope.folder)).map(|(.., name)| name);
        let scope = Scope { skin: name.as_deref(), ..scope };
        self.wear(scope, &skin, &parsed.iter().map(|parsed| &parsed.model).collect::<Vec<_>>());
    }

    /// A part of a player that is in view: its files, and the skin that it has on.
    fn worn_part(&mut self, scope: Scope<'_>, player: &Asset, part: Part, name: &str) {
        let stem = level_of(name).0;
        for (file, end) in levels(scope.files(), name).iter().zip(["", "_1", "_2"]) {
            file.as_ref().and_then(|file| self.part(scope, part, &format!("{stem}{end}.md3"), file));
        }
        match player.skin_file(part) {
            Some(file) => self.part_skin(scope, &Layout::of(scope.folder), part, file, true),
            _ => self.dressed_by_loader(scope.files(), scope.folder, player, part),
        }
    }

    pub fn skin_job(&mut self, scope: Scope<'_>, name: &str, file: &FileRef) {
        let files = scope.files();
        let Some((layout, part, skin)) = Layout::of_skin(name) else {
            // It is for some other kind of model, which says by itself whether the game can do without it.
            return self.with(Concern::Loader, |checker| {
                checker.skin(file, Effect::DARK).inspect(|skin| checker.wear(scope, skin, &[]));
            });
        };
        self.file_under(&layout, file);
        self.known_folders.insert(scope.folder.into());
        self.placement(&layout, file);
        let files_of_skin = self.skins(files, &layout).wearable.get(&skin).copied().unwrap_or(0);
        let (scope, is_wearable) = (scope_of(files, &layout), files_of_skin > 0);
        self.part_skin(scope, &layout, part, file, is_wearable);
        let is_known = holds_player(files, layout.folder());
        if !is_known && layout.is_installed() {
            let cause = format!(
                "player {} is not in {files}, so its skins were not tried on it",
                quoted(layout.name())
            );
            self.add(Draft::new(Code::UnknownPlayer, layout.folder(), cause));
        }
        // With the player unknown, a skin that every player has, or a single file, may replace part of one.
        let is_new = skin != DEFAULT_SKIN && !TEAMS.contains(&&*skin) && files_of_skin > 1;
        if is_wearable && (is_known || is_new) {
            self.outfit(scope, &layout, &skin);
        }
    }

    pub fn config(&mut self, file: &FileRef) -> Option<AnimationConfig> {
        let bytes = self.or_report(Code::BadAnimation, file.read_text())?;
        let text = decode(&bytes).unwrap_or_default();
        let rows = Rows::of_player(&text).ok();
        let fault = game::config::fault(&bytes, rows.as_ref()).map(|fault| {
            let is_encoding = fault.code != Code::OverLimit || bytes.contains(&0);
            if is_encoding && game::config::fault(text.as_bytes(), rows.as_ref()).is_none() {
                fault.of_encoding(&bytes)
            } else {
                fault
            }
        });
        let config = AnimationConfig::parse(&bytes).map_err(|error| {
            self.add(
                Draft::of_error(Code::BadAnimation, &error.in_file(file))
                    .in_game(fault.as_ref().map(|fault| fault.effect)),
            );
        });
        let config = config.ok()?;
        // One stray word shifts every row after it, so the game's first trouble stands for all.
        let is_explained = fault.as_ref().is_some_and(|fault| fault.code == Code::AnimationSyntax);
        let (syntax, range): (Vec<_>, Vec<_>) =
            config.warnings().iter().partition(|warning| warning.code() == Code::AnimationSyntax);
        syntax
            .iter()
            .filter(|_| !is_explained)
            .for_each(|warning| self.add(Draft::of_warning(warning, file)));
        range.iter().for_each(|warning| {
            self.add(Draft::of_warning(warning, file).in_game(Effect::degraded("shows frame 0 there")))
        });
        if let Some(fault) = fault {
            self.add(Draft {
                only_ioquake3: !is_explained || syntax.is_empty(),
                ..Draft::of_fault(fault, file)
            });
        }
        Some(config)
    }

    /// A player that a text file puts together, which the game cannot do.
    pub fn loaded_player(&mut self, files: &GameFiles, folder: &str, player: &Asset) {
        self.known_folders.insert(folder.into());
        self.with(Concern::Loader, |checker| {
            checker.warnings(player.warnings());
            for part in Part::ALL {
                for file in player.assembly().pieces()[part as usize]
                    .lods
                    .iter()
                    .filter_map(|model| player.log().file_of(model))
                {
                    let scope = Scope { is_player: true, ..Scope::of(files, folder, file) };
                    checker.model(scope, &file.name_in(folder), file);
                }
                checker.dressed_by_loader(files, folder, player, part);
            }
            player.own_weapon().inspect(|weapon| checker.single(files, weapon));
        });
    }

    pub fn dressed_by_loader(&mut self, files: &GameFiles, folder: &str, player: &Asset, part: Part) {
        self.with(Concern::Loader, |checker| {
            let Some(piece) = player.assembly().pieces().get(part as usize) else { return };
            checker.warnings(piece.skin.warnings());
            for (model, file) in
                piece.lods.iter().filter_map(|model| Some((model, player.log().file_of(model)?)))
            {
                checker.own_materials(Scope::of(files, folder, file), &piece.skin, model, file);
            }
        });
    }

    /// Uses the code that checking the failed file by itself gives, so that it is reported once.
    pub fn player_error(&mut self, error: &Error) {
        let code = match split_extension(&error.file().to_lowercase()).1 {
            _ if error.kind() == ErrorKind::NotFound => Code::BadPlayer,
            "md3" => Code::BadModel,
            "cfg" => Code::BadAnimation,
            "skin" => Code::BadSkin,
            _ => Code::BadPlayer,
        };
        self.add(Draft::of_error(code, error));
    }
}

/// A file that is `name` but for its extension, as Windows makes by hiding those: `lower_red.skin.txt`.
pub(crate) fn near_miss(files: &GameFiles, name: &str) -> Option<String> {
    let (folder, file) = split(name);
    let (stem, extension) = split_extension(file);
    let is_near = |other: &str| match split_extension(split(other).1) {
        (other_stem, _) if other_stem == file => true,
        (other_stem, "txt") => other_stem == stem && extension != "md3",
        (other_stem, other) => other_stem == stem && extension == "tga" && other != "skin",
    };
    files.names_in(folder, 0).into_iter().find(|other| *other != join(folder, file) && is_near(other))
}
