//! The characters in an arena. Models load when the simulation asks; materials and images, only when drawn.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use md3::{Asset, Figure, Player};
use md3_wgpu::{Drawable, Texture};
use rayon::prelude::*;

use super::art::warn_of;
use super::{Art, Assets, DEFAULT_PLAYER, DEFAULT_WEAPON, Held, bundled_files};
use crate::error::Result;
use crate::output;
use arena::{CharacterId, ModelSource, Rig};

const MODELS_AT_A_TIME: usize = 4;

/// A model and a weapon, as a scene names them.
type Names = (Option<String>, Option<String>);

/// A model in one skin, with one weapon.
pub(crate) struct Character {
    /// The MODEL that it was opened as.
    pub name: String,
    pub player: Player,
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

    /// The MODEL of its weapon, unless that comes from its own text file.
    pub fn weapon_name(&self) -> Option<&str> {
        self.weapon.as_deref().or(self.player.weapon().is_none().then_some(DEFAULT_WEAPON))
    }

    /// The MODEL for its next skin, if it has more than one.
    pub fn next_skin(&self) -> Option<String> {
        let (skins, worn) = (self.player.skins(), self.player.skin_name());
        let next = after(skins, worn).filter(|_| skins.len() > 1)?;
        let skin_given = self.name.rsplit_once('/').filter(|(_, skin)| skin.eq_ignore_ascii_case(worn));
        Some(format!("{}/{next}", skin_given.map_or(self.name.as_str(), |(model, _)| model)))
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
    /// A MODEL, and the image or skin file that it wears in place of its own.
    pub retextured: Option<(String, PathBuf)>,
    characters: Vec<Character>,
    ids: HashMap<Names, CharacterId>,
    /// Loaded ahead, but given an id only when asked for.
    waiting: HashMap<Names, Character>,
    bot_models: Vec<String>,
    art: OnceLock<Art>,
}

impl Content {
    pub fn new(assets: Assets, base: PathBuf) -> Self {
        Self {
            bot_models: bot_models(&assets),
            assets,
            base,
            retextured: None,
            characters: Vec::new(),
            ids: HashMap::new(),
            waiting: HashMap::new(),
            art: OnceLock::new(),
        }
    }

    /// Loads these and the first bots' models side by side, and returns whether all loaded. Errors wait
    /// until the simulation asks.
    pub fn load_ahead(&mut self, actors: impl Iterator<Item = Names>, bots: usize) -> bool {
        let bots = self.bot_models.iter().take(bots).map(|model| (Some(model.clone()), None));
        let mut wanted: Vec<_> = actors.chain(bots).collect();
        wanted.sort();
        wanted.dedup();
        self.waiting =
            wanted.par_iter().filter_map(|names| Some((names.clone(), self.load(names).ok()?))).collect();
        self.waiting.len() == wanted.len()
    }

    fn load(&self, (model, weapon): &Names) -> Result<Character> {
        let name = model.as_deref().unwrap_or(DEFAULT_PLAYER);
        let texture =
            self.retextured.as_ref().filter(|(model, _)| model == name).map(|(_, texture)| texture.as_path());
        let asset = self.assets.model(name, &self.base, texture)?;
        let held = self.assets.weapon(&asset, weapon.as_deref(), Some(DEFAULT_WEAPON), &self.base)?;
        let muzzle = held
            .as_ref()
            .map(|held| held.weapon.model().tag("tag_flash", 0.0).unwrap_or_default().translation.into());
        let player = asset.to_player();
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
        self.ids.retain(|(name, _), _| name.as_deref() != Some(model));
        if self.ids.len() < known {
            self.art.take();
        }
    }

    /// A name for the same model that means it from any folder.
    pub fn anchored(&self, model: &str) -> String {
        self.assets.anchored(model, &self.base)
    }

    pub fn get(&self, id: CharacterId) -> &Character {
        &self.characters[id.0 as usize]
    }

    /// The players to try in place of `current`, from the next one on.
    pub fn players_after(&self, current: Option<&Character>) -> Vec<String> {
        let mut players = self.assets.files.players();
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
            let figure = Figure::new(&self.art().materials, character.asset.files(), &character.player);
            self.art().load(figure, character.held.as_ref())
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
        assets.files.players().into_iter().partition(|name| bundled.contains(name));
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
        if !self.ids.contains_key(&names) {
            let character =
                self.waiting.remove(&names).map_or_else(|| self.load(&names), Ok).map_err(|error| {
                    if weapon.is_none() && self.bot_models.iter().any(|bot| Some(bot.as_str()) == model) {
                        output::warn(format_args!("bots do without a player: {error}"));
                    }
                    error.to_string()
                })?;
            self.ids.insert(names.clone(), CharacterId(self.characters.len() as u32));
            self.characters.push(character);
        }
        let id = self.ids[&names];
        Ok((id, self.get(id).rig.clone()))
    }

    fn bot_models(&mut self) -> Vec<String> {
        self.bot_models.clone()
    }
}
