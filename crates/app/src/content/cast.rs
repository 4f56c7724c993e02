//! The characters in an arena. Models load when the simulation asks; materials and images, only when drawn.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use md3::{Assembly, Asset, GameFiles};
use md3_wgpu::{Drawable, Texture};
use rayon::prelude::*;

use super::art::warn_of;
use super::assets::{anchored, dressed};
use super::choice::figure_of;
use super::{
    Art, Assets, DEFAULT_PLAYER, DEFAULT_WEAPON, Held, NO_WEAPON, SceneryImages, bundled_files, read_skin,
};
use crate::platform::error::{Error, Result};
use crate::platform::terminal;
use arena::{CharacterId, ModelSource, Rig};

const MODELS_AT_A_TIME: usize = 4;

/// A model and a weapon, as a scene names them.
type Names = (Option<String>, Option<String>);

/// What the simulation asks for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Request {
    names: Names,
    /// A bot's model is one of the assets, whatever lies on disk under that name.
    for_bot: bool,
}

impl Request {
    fn bot(model: &str) -> Self {
        Self { names: (Some(model.into()), None), for_bot: true }
    }
}

/// A model in one skin, with one weapon.
pub(crate) struct Character {
    /// The MODEL that it was opened as.
    pub name: String,
    pub player: Assembly,
    asset: Asset,
    weapon: Option<String>,
    held: Option<Held>,
    rig: Rig,
    drawable: OnceLock<Drawable>,
}

impl Character {
    pub fn short_name(&self) -> &str {
        self.asset.name()
    }

    /// False for a single model that stands in for one.
    pub fn is_a_player(&self) -> bool {
        self.asset.player().is_some()
    }

    /// The MODEL of its weapon, unless that comes from its own text file.
    pub fn weapon_name(&self) -> Option<&str> {
        self.weapon.as_deref().or(self.player.muzzle().is_none().then_some(DEFAULT_WEAPON))
    }

    /// The MODEL for its next skin, if it has more than one.
    pub fn next_skin(&self) -> Option<String> {
        let (skins, worn) = (self.player.skins(), self.player.skin_name());
        let next = after(skins, worn).filter(|_| skins.len() > 1)?;
        Some(self.in_skin(next))
    }

    /// The MODEL for another of its skins.
    pub fn in_skin(&self, skin: &str) -> String {
        let worn = self.player.skin_name();
        let skin_given = self.name.rsplit_once('/').filter(|(_, skin)| skin.eq_ignore_ascii_case(worn));
        format!("{}/{skin}", skin_given.map_or(self.name.as_str(), |(model, _)| model))
    }
}

/// The name after `current`, going round; the first if `current` is not there.
fn after<'a>(names: &'a [String], current: &str) -> Option<&'a String> {
    names.iter().skip_while(|name| !name.eq_ignore_ascii_case(current)).nth(1).or(names.first())
}

pub(crate) struct Content {
    pub assets: Assets,
    /// Where relative paths start: the scene's folder.
    base: PathBuf,
    /// Whether a name in the assets wins over a path on disk. It does in a scene that the program wrote,
    /// whose own paths start with a dot, and which may have been saved beside anything.
    pub prefer_assets: bool,
    /// A MODEL, and the image or skin file that it wears in place of its own.
    pub retextured: Option<(String, PathBuf)>,
    characters: Vec<Character>,
    ids: HashMap<Request, CharacterId>,
    /// Loaded ahead, but given an id only when asked for.
    waiting: HashMap<Request, Character>,
    bot_models: Vec<String>,
    art: OnceLock<Art>,
}

impl Content {
    pub fn new(assets: Assets, base: PathBuf) -> Self {
        Self {
            bot_models: bot_models(&assets),
            assets,
            base,
            prefer_assets: false,
            retextured: None,
            characters: Vec::new(),
            ids: HashMap::new(),
            waiting: HashMap::new(),
            art: OnceLock::new(),
        }
    }

    /// Has a MODEL wear what `--texture` names, which may be a material of the model's own game folder.
    pub fn retexture(&mut self, model: String, texture: &Path) -> Result<()> {
        let asset = self.open(&self.assets.files, &model);
        read_skin(texture, asset.as_ref().map_or(&self.assets.files, Asset::files))?;
        self.retextured = Some((model, texture.into()));
        Ok(())
    }

    /// Loads these and the first bots' models side by side. Errors wait until the simulation asks.
    pub fn load_ahead(&mut self, actors: impl Iterator<Item = Names>, bots: usize) {
        let bots = self.bot_models.iter().take(bots).map(|model| Request::bot(model));
        let mut wanted: Vec<_> = actors.map(|names| Request { names, for_bot: false }).chain(bots).collect();
        wanted.sort();
        wanted.dedup();
        let load = |request: Request| self.load(&request).ok().map(|character| (request, character));
        self.waiting = wanted.into_par_iter().filter_map(load).collect();
    }

    /// Reads every file that drawing these models, or any character so far, would read.
    pub fn read_everything<'a>(&self, models: impl Iterator<Item = &'a str>) {
        for model in models.collect::<BTreeSet<_>>() {
            if let Ok(character) = self.load(&Request { names: (Some(model.into()), None), for_bot: false }) {
                self.drawable_of(&character);
            }
        }
        self.characters.par_iter().for_each(|character| _ = self.drawable_of(character));
        SceneryImages::load(|name| self.texture(name));
    }

    /// Finds a MODEL that the scene names.
    fn open(&self, files: &GameFiles, name: &str) -> Result<Asset, md3::Error> {
        let in_assets = self.prefer_assets && Path::new(name).is_relative() && !name.starts_with('.');
        let found = in_assets.then(|| Asset::load(files, name).ok()).flatten();
        found.map_or_else(|| super::open_model(files, name, &self.base), Ok)
    }

    fn load(&self, Request { names: (model, weapon), for_bot }: &Request) -> Result<Character> {
        let (name, files) = (model.as_deref().unwrap_or(DEFAULT_PLAYER), &self.assets.files);
        let asset =
            if *for_bot || model.is_none() { Asset::load(files, name) } else { self.open(files, name) };
        let texture =
            self.retextured.as_ref().filter(|(model, _)| model == name).map(|(_, texture)| texture.as_path());
        let asset = dressed(asset?, texture)?;
        let held =
            Held::by(&asset, weapon.as_deref(), Some(DEFAULT_WEAPON), |files, name| self.open(files, name))?;
        let player = asset.assembly().clone();
        let muzzle = match asset.player() {
            Some(player) if held.is_some() || weapon.is_some() => {
                player.holding(held.as_ref().map(|held| &held.weapon)).muzzle()
            }
            _ => player.muzzle(),
        };
        let rig = Rig::new(&player, muzzle);
        Ok(Character {
            name: name.into(),
            player,
            asset,
            weapon: weapon.clone(),
            held,
            rig,
            drawable: OnceLock::new(),
        })
    }

    /// Makes the next request for `model` read it, and its materials, from disk again.
    pub fn forget(&mut self, model: &str) {
        let known = self.ids.len();
        self.ids.retain(|request, _| request.names.0.as_deref() != Some(model));
        if self.ids.len() < known {
            self.art.take();
        }
    }

    /// A name for the same model that means it from any folder. One that does not open stays as it is.
    pub fn anchored(&self, model: &str) -> Result<String> {
        let asset =
            self.open(&self.assets.files, model).ok().filter(|_| !model.eq_ignore_ascii_case(NO_WEAPON));
        asset.map_or(Ok(model.into()), |asset| anchored(model, &asset))
    }

    fn fulfil(&mut self, request: Request) -> Result<(CharacterId, Rig)> {
        if !self.ids.contains_key(&request) {
            let character = self.waiting.remove(&request).map_or_else(|| self.load(&request), Ok)?;
            // A bot and a listed actor who wear the same asset are one character.
            let twin = self.ids.get(&Request { for_bot: !request.for_bot, ..request.clone() }).copied();
            let twin = twin.filter(|&twin| self.get(twin).asset.path() == character.asset.path());
            let id = twin.unwrap_or_else(|| {
                self.characters.push(character);
                CharacterId(self.characters.len() as u32 - 1)
            });
            self.ids.insert(request.clone(), id);
        }
        let id = self.ids[&request];
        Ok((id, self.get(id).rig.clone()))
    }

    pub fn get(&self, id: CharacterId) -> &Character {
        &self.characters[id.0 as usize]
    }

    /// The players to try in place of `current`, from the next one on.
    pub fn players_after(&self, current: Option<&Character>) -> Vec<String> {
        let mut players = self.assets.players_for_all_ages();
        let current =
            players.iter().position(|name| Some(name.as_str()) == current.map(Character::short_name));
        players.rotate_left(current.map_or(0, |index| index + 1));
        players
    }

    fn art(&self) -> &Art {
        self.art.get_or_init(|| Art::new(&self.assets.files))
    }

    pub fn texture(&self, name: &str) -> Texture {
        self.art().texture(&self.assets.files, name)
    }

    #[inline]
    pub fn drawable(&self, id: CharacterId) -> &Drawable {
        self.drawable_of(self.get(id))
    }

    #[inline]
    fn drawable_of<'a>(&self, character: &'a Character) -> &'a Drawable {
        character.drawable.get_or_init(|| {
            let Art { materials, loader } = self.art();
            loader.load(figure_of(
                materials,
                &character.asset,
                character.held.as_ref(),
                character.weapon.is_some(),
            ))
        })
    }

    /// Makes every character ready to draw, side by side, and gives the warnings.
    pub fn load_drawables(&self) {
        if self.characters.iter().any(|character| character.drawable.get().is_none()) {
            self.art();
            self.characters.par_iter().for_each(|character| _ = self.drawable_of(character));
            // Only now, since one character's images may have scaled down another's.
            self.characters
                .iter()
                .for_each(|character| warn_of(self.drawable_of(character), character.short_name()));
        }
    }

    /// No actor draws anything farther than this from its origin.
    pub fn greatest_radius(&self) -> f32 {
        self.characters.iter().map(|character| self.drawable_of(character).radius()).fold(0.0, f32::max)
    }
}

/// The user's players if there are any, or else the bundled ones in every skin but the default player's.
fn bot_models(assets: &Assets) -> Vec<String> {
    let bundled = bundled_files().players();
    let (ours, theirs): (Vec<_>, Vec<_>) =
        assets.players_for_all_ages().into_iter().partition(|name| bundled.contains(name));
    if !theirs.is_empty() {
        // Each takes tens of milliseconds to inflate, so a few bots share a few models, and more bring the rest.
        return theirs.chunks(MODELS_AT_A_TIME).flat_map(|few| [few, few].concat()).collect();
    }
    let skins = |player: String| {
        (0..).zip(assets.files.skins(&player)).map(move |(rank, skin)| (rank, format!("{player}/{skin}")))
    };
    let mut models: Vec<(u32, String)> = ours.into_iter().flat_map(skins).collect();
    models.sort();
    let worn_by_the_user = format!("{DEFAULT_PLAYER}/default");
    models.into_iter().map(|(_, model)| model).filter(|model| *model != worn_by_the_user).collect()
}

impl ModelSource for Content {
    fn character(&mut self, model: Option<&str>, weapon: Option<&str>) -> Result<(CharacterId, Rig), String> {
        let names = (model.map(String::from), weapon.map(String::from));
        self.fulfil(Request { names, for_bot: false }).map_err(|error| error.to_string())
    }

    fn bot(&mut self, model: &str) -> Result<(CharacterId, Rig), String> {
        let warn = |error: &Error| terminal::warn(format_args!("bots do without a player: {error}"));
        self.fulfil(Request::bot(model)).inspect_err(warn).map_err(|error| error.to_string())
    }

    fn bot_models(&mut self) -> Vec<String> {
        self.bot_models.clone()
    }
}
