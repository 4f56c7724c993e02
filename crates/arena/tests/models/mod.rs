//! Models and scenes for the simulation's tests and benchmark, with no textures and no GPU.

#![allow(dead_code, reason = "each test program uses a part")]

pub mod synthetic;

use std::collections::HashMap;

use arena::{CharacterId, ModelSource, Rig, Scene};
use md3::glam::Vec3;
use md3::{GameFiles, Player};

/// Where every weapon's muzzle is, from the hand.
pub const MUZZLE: Vec3 = Vec3::new(24.0, 0.0, 0.0);

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets");

/// One of the scenes that the program has built in.
pub fn bundled_scene(name: &str) -> Scene {
    Scene::from_bytes(&std::fs::read(format!("{ASSETS}/scenes/{name}.toml")).unwrap(), name).unwrap()
}

/// Loads players by name from one game folder.
pub struct Models {
    files: GameFiles,
    default: String,
    /// The models that bots take.
    pub bots: Vec<String>,
    players: Vec<Player>,
    known: HashMap<(String, bool), (CharacterId, Rig)>,
}

impl Models {
    pub fn new(files: GameFiles, default: &str, bots: Vec<String>) -> Self {
        Self { files, default: default.into(), bots, players: Vec::new(), known: HashMap::new() }
    }

    /// The models of [`synthetic`], which no change to the art can alter.
    pub fn synthetic() -> Self {
        Self::new(synthetic::files(), "plain", vec!["plain".into(), "broad".into()])
    }

    pub fn bundled() -> Self {
        let files = GameFiles::open(ASSETS).unwrap();
        Self::new(files.clone(), "vanguard", files.players())
    }

    pub fn openarena() -> Self {
        let folder = std::env::var_os("OPENARENA_BASEOA").expect("OPENARENA_BASEOA names OpenArena's baseoa");
        let files = GameFiles::open(folder).unwrap();
        Self::new(files.clone(), "sarge", files.players())
    }

    pub fn player(&self, character: CharacterId) -> &Player {
        &self.players[character.0 as usize]
    }
}

impl ModelSource<md3::Error> for Models {
    fn character(
        &mut self,
        model: Option<&str>,
        weapon: Option<&str>,
    ) -> Result<(CharacterId, Rig), md3::Error> {
        let key = (model.unwrap_or(&self.default).to_owned(), weapon != Some("none"));
        if !self.known.contains_key(&key) {
            let player = Player::load(&self.files, &key.0)?;
            let rig = Rig::new(&player, key.1.then_some(MUZZLE));
            self.known.insert(key.clone(), (CharacterId(self.players.len() as u32), rig));
            self.players.push(player);
        }
        Ok(self.known[&key].clone())
    }

    fn bot_models(&mut self) -> Vec<String> {
        self.bots.clone()
    }
}
