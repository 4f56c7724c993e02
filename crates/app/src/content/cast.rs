//! The characters in an arena: which [`Subject`] each of the simulation's ids stands for.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena::{CharacterId, Control, ModelSource, Rig, Scene};
use md3::disk;
use md3_wgpu::{Drawable, Texture};
use rayon::prelude::*;

use super::art::Art;
use super::choice::read_skin;
use super::{
    Assets, Choice, DEFAULT_PLAYER, DEFAULT_WEAPON, NO_WEAPON, SceneryImages, Search, Subject, absolute_name,
};
use crate::platform::error::{Error, Result};
use crate::platform::terminal;

/// What the simulation asks for: a model and a weapon as a scene names them. `None` is the default.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Request {
    model: Option<String>,
    weapon: Option<String>,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Role {
    /// An actor that the user controls, who alone wears `--texture`.
    Player,
    /// Any other actor that the scene lists.
    Listed,
    /// A bot, whose model is one of the assets whatever lies on disk under that name.
    Bot,
}

impl Request {
    fn new(model: Option<&str>, weapon: Option<&str>, role: Role) -> Self {
        Self { model: model.map(String::from), weapon: weapon.map(String::from), role }
    }
}

/// A subject, and what the simulation takes from it.
struct Character {
    subject: Subject,
    rig: Rig,
}

/// All that an arena loads. Models load when the simulation asks; materials and images, only when they are drawn.
pub(crate) struct Content {
    pub assets: Assets,
    /// Where the scene's MODELs are sought.
    pub search: Search,
    /// The MODEL that the user began as, and the image or skin file that they wear on it.
    player_texture: Option<(String, PathBuf)>,
    /// Each character, at the index of its id.
    characters: Vec<Character>,
    ids: HashMap<Request, CharacterId>,
    /// Characters that were loaded ahead. Each gets its id only when the simulation asks for it.
    waiting: HashMap<Request, Character>,
    bot_models: Vec<String>,
    art: Arc<Art>,
}

impl Content {
    pub fn new(assets: Assets, search: Search) -> Self {
        Self {
            bot_models: assets.bot_models(),
            art: Arc::new(Art::new(&assets.files, false)),
            assets,
            search,
            player_texture: None,
            characters: Vec::new(),
            ids: HashMap::new(),
            waiting: HashMap::new(),
        }
    }

    /// Has the user wear what `--texture` names while they play as `model`.
    pub fn dress_player(&mut self, model: String, texture: &Path) -> Result<()> {
        // The texture may be a material of the model's own game folder. If the model is at fault, the scene says so.
        let asset = self.search.open(&self.assets, &model, None);
        read_skin(texture, asset.as_ref().map_or(&self.assets.files, |asset| asset.files()))?;
        self.player_texture = Some((model, texture.into()));
        Ok(())
    }

    /// Loads a scene's actors and its first bots side by side. Errors wait until the simulation asks.
    pub fn load_ahead(&mut self, scene: &Scene) {
        let mut wanted = BTreeSet::new();
        for actor in &scene.actors {
            let role = if actor.control == Control::Player { Role::Player } else { Role::Listed };
            wanted.insert(self.plainest(Request::new(actor.model.as_deref(), actor.weapon.as_deref(), role)));
        }
        for model in self.bot_models.iter().take(scene.bots as usize) {
            wanted.insert(Request::new(Some(model), None, Role::Bot));
        }
        let load = |request: Request| self.load(&request).ok().map(|character| (request, character));
        self.waiting = wanted.into_par_iter().filter_map(load).collect();
    }

    /// Reads every file that drawing these models, or any character so far, would read.
    pub fn read_everything<'a>(&self, models: impl Iterator<Item = &'a str>) {
        for model in models.collect::<BTreeSet<_>>() {
            if let Ok(character) = self.load(&Request::new(Some(model), None, Role::Player)) {
                character.subject.drawable();
            }
        }
        self.make_ready_to_draw();
        SceneryImages::load(|name| self.texture(name));
    }

    /// Makes the next request for `model` read it, and its materials, from disk again.
    pub fn forget(&mut self, model: &str) {
        let known = self.ids.len();
        self.ids.retain(|request, _| request.model.as_deref() != Some(model));
        if self.ids.len() < known {
            self.art = Arc::new(Art::new(&self.assets.files, false));
        }
    }

    /// Where on disk a MODEL of the scene's lies, in full. `None` for one in the assets, or one that does not open.
    pub fn path_of(&self, model: &str) -> Option<PathBuf> {
        if model.eq_ignore_ascii_case(NO_WEAPON) {
            return None;
        }
        let asset = self.search.open(&self.assets, model, None).ok()?;
        disk::absolute(asset.path()?).ok()
    }

    /// A name for one of the scene's MODELs that means it from any folder.
    pub fn anchored(&self, model: &str) -> Result<String> {
        self.path_of(model).map_or(Ok(model.into()), |path| absolute_name(&path))
    }

    /// The choice that shows a character in the viewer, where names start from the current folder.
    pub fn choice_to_view(&self, subject: &Subject) -> Result<Choice> {
        let Choice { model, texture, weapon, .. } = &subject.choice;
        // Opening the model again to find it could mean importing it again.
        let model = subject.asset.path().map_or(Ok(model.clone()), absolute_name)?;
        Ok(Choice {
            texture: texture.clone(),
            weapon: weapon.as_deref().map(|weapon| self.anchored(weapon)).transpose()?,
            ..Choice::of(&model)
        })
    }

    pub fn get(&self, id: CharacterId) -> &Subject {
        &self.characters[id.0 as usize].subject
    }

    /// The players to try in place of `current`, from the next one on.
    pub fn players_after(&self, current: Option<&Subject>) -> Vec<String> {
        let mut players = self.assets.players_for_all_ages();
        let current =
            current.and_then(|current| players.iter().position(|name| name == current.asset.name()));
        players.rotate_left(current.map_or(0, |index| index + 1));
        players
    }

    /// An image of the scenery, by its name in the assets.
    pub fn texture(&self, name: &str) -> Texture {
        self.art.texture(name)
    }

    #[inline]
    pub fn drawable(&self, id: CharacterId) -> &Drawable {
        self.get(id).drawable()
    }

    /// Makes every character ready to draw, and gives the warnings.
    pub fn load_drawables(&self) {
        if self.subjects().all(Subject::is_ready_to_draw) {
            return;
        }
        self.make_ready_to_draw();
        // The warnings come last, since one character's images may have scaled down another's.
        for subject in self.subjects() {
            subject.give_drawing_warnings();
        }
    }

    /// No actor draws anything farther than this from its origin.
    pub fn greatest_radius(&self) -> f32 {
        self.subjects().map(|subject| subject.drawable().radius()).fold(0.0, f32::max)
    }

    fn subjects(&self) -> impl Iterator<Item = &Subject> {
        self.characters.iter().map(|character| &character.subject)
    }

    fn make_ready_to_draw(&self) {
        self.characters.par_iter().for_each(|character| {
            character.subject.drawable();
        });
    }

    /// The texture that a request is to wear, if any.
    fn texture_for(&self, request: &Request) -> Option<&PathBuf> {
        let (model, texture) = self.player_texture.as_ref()?;
        let is_that_model = request.model.as_deref().unwrap_or(DEFAULT_PLAYER) == model;
        (request.role == Role::Player && is_that_model).then_some(texture)
    }

    /// A player with no texture to wear is like any other listed actor, and shares its character.
    fn plainest(&self, request: Request) -> Request {
        let is_plain = request.role == Role::Player && self.texture_for(&request).is_none();
        if is_plain { Request { role: Role::Listed, ..request } } else { request }
    }

    fn load(&self, request: &Request) -> Result<Character> {
        let choice = Choice {
            texture: self.texture_for(request).cloned(),
            weapon: request.weapon.clone(),
            fallback_weapon: Some(DEFAULT_WEAPON),
            search: self.search.clone(),
            is_in_assets: request.role == Role::Bot || request.model.is_none(),
            ..Choice::of(request.model.as_deref().unwrap_or(DEFAULT_PLAYER))
        };
        let subject = choice.open_with(&self.assets, self.art.clone())?;
        let rig = Rig::new(subject.assembly(), subject.assembly().muzzle());
        Ok(Character { subject, rig })
    }

    fn fulfil(&mut self, request: Request) -> Result<(CharacterId, Rig)> {
        let request = self.plainest(request);
        let id = match self.ids.get(&request) {
            Some(&id) => id,
            None => self.admit(request)?,
        };
        Ok((id, self.characters[id.0 as usize].rig.clone()))
    }

    /// Gives a request that is new its id.
    fn admit(&mut self, request: Request) -> Result<CharacterId> {
        let character = match self.waiting.remove(&request) {
            Some(character) => character,
            None => self.load(&request)?,
        };
        let id = self.twin_of(&request, &character.subject).unwrap_or_else(|| {
            self.characters.push(character);
            CharacterId(self.characters.len() as u32 - 1)
        });
        self.ids.insert(request, id);
        Ok(id)
    }

    /// A bot and a listed actor that turn out to be the same asset are one character, and so are drawn together.
    fn twin_of(&self, request: &Request, subject: &Subject) -> Option<CharacterId> {
        let other_role = match request.role {
            Role::Listed => Role::Bot,
            Role::Bot => Role::Listed,
            Role::Player => return None,
        };
        let twin = *self.ids.get(&Request { role: other_role, ..request.clone() })?;
        (self.get(twin).asset.path() == subject.asset.path()).then_some(twin)
    }
}

impl ModelSource<Error> for Content {
    fn character(&mut self, model: Option<&str>, weapon: Option<&str>) -> Result<(CharacterId, Rig)> {
        self.fulfil(Request::new(model, weapon, Role::Listed))
    }

    fn player(&mut self, model: Option<&str>, weapon: Option<&str>) -> Result<(CharacterId, Rig)> {
        self.fulfil(Request::new(model, weapon, Role::Player))
    }

    fn bot(&mut self, model: &str) -> Result<(CharacterId, Rig)> {
        self.fulfil(Request::new(Some(model), None, Role::Bot))
            .inspect_err(|error| terminal::warn(format_args!("bots do without a player: {error}")))
    }

    fn bot_models(&mut self) -> Vec<String> {
        self.bot_models.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_texture_dresses_the_player_and_no_other_actor_of_its_model() {
        let mut content = Content::new(Assets::open(&[]).unwrap(), Search::default());
        let (plain_player, _) = content.player(None, None).unwrap();
        let (other, _) = content.character(None, None).unwrap();
        assert_eq!(plain_player, other);

        let image = "models/players/wisp/default";
        content.dress_player(DEFAULT_PLAYER.into(), Path::new(image)).unwrap();
        let (player, _) = content.player(None, None).unwrap();
        let (other, _) = content.character(None, None).unwrap();
        let worn_by = |id| content.drawable(id).figure().materials(0, 0)[0].name.clone();
        assert_eq!(worn_by(player), image);
        assert!(worn_by(other).contains(DEFAULT_PLAYER));
    }
}
