//! Supplying the files that a player lacks.

use super::{Round, sources::Sources};
use crate::{
    Code, Figure, Part, Player,
    assets::{
        files::name::{join, split},
        player::{DEFAULT_SKIN, Layout},
    },
    check::near_miss,
    material::Image,
    pack::{ChangeKind, contents::Contents, icon, images, text},
};

impl Contents {
    /// No game has the program's own players, so a skin for one brings the player along.
    pub fn add_built_in_players(&mut self) {
        for folder in self.player_folders() {
            let legs = join(&folder, "lower.md3");
            if self.files.contains_key(&legs) || !self.base.find(&legs).is_some_and(|legs| legs.is_built_in())
            {
                continue;
            }
            for name in self.base.names_in(&folder, 1) {
                if let Some(file) = self.base.find(&name).filter(|_| !self.files.contains_key(&name)) {
                    self.borrow(&name, &file);
                }
            }
            let description = "added the bundled player, which the game does not have";
            self.list(ChangeKind::Added, &join(&folder, ""), description.into());
        }
    }

    /// Supplies a file that the game seeks as `name`, if it is at hand, or is here under nearly that name.
    pub(super) fn supply_file(&mut self, sources: &Sources, name: &str) -> bool {
        // A finding about a file of the game's own has its label, which is no name.
        if self.files.contains_key(name) || !name.starts_with("models/") {
            return false;
        }
        if let Some(near) = near_miss(&sources.alone, name).filter(|near| self.rename(near, name)) {
            self.list(ChangeKind::Renamed, name, format!("renamed from {}", split(&near).1));
            return true;
        }
        let misnamed = || near_miss(&sources.at_hand, name).filter(|near| near.ends_with(".txt"));
        let built_in = || sources.installed.find(name).filter(|file| file.is_built_in());
        let found =
            sources.at_hand.find(name).or_else(|| sources.at_hand.find(&misnamed()?)).or_else(built_in);
        let Some(file) = found else { return false };
        self.borrow(name, &file);
        self.list(ChangeKind::Added, name, format!("copied in from {file}"));
        true
    }

    /// Gives a player that has no skins one in which each surface wears its own shader name.
    pub(super) fn add_default_skin(&mut self, sources: &Sources, layout: &Layout) -> bool {
        if !layout.skin_files(&sources.installed).is_empty() {
            return false;
        }
        let mut files = Vec::new();
        for part in Part::ALL {
            let name = join(layout.folder(), &format!("{}_{DEFAULT_SKIN}.skin", part.file_stem()));
            let text = self.mended_skin(sources, &name, b"").filter(|text| !text.is_empty());
            let Some(bytes) = text.and_then(|text| text::to_bytes(&text)) else { return false };
            files.push((name, bytes));
        }
        for (name, bytes) in files {
            self.put(&name, bytes);
            self.list(ChangeKind::Added, &name, "made from the surfaces' own shader names".into());
        }
        true
    }

    pub(super) fn add_icons(&mut self, round: &Round) {
        let sources = &round.sources;
        for (name, _) in round.failures().filter(|(_, finding)| finding.code == Code::MissingIcon) {
            if let Some((image, painted)) = self.painted_icon(sources, name) {
                self.put(name, images::fitted(image).to_tga());
                self.list(ChangeKind::Added, name, format!("made from {}", split(&painted).1));
            } else if let Some(drawn) = drawn_icon(sources, name) {
                self.put(name, drawn);
                self.list(
                    ChangeKind::Added,
                    name,
                    "drawn, since the game needs an icon for each skin".into(),
                );
            }
        }
    }

    /// An image of the icon's name in another format, and that image's name.
    fn painted_icon(&self, sources: &Sources, name: &str) -> Option<(Image, String)> {
        let near = near_miss(&sources.alone, name)?;
        let image = Image::decode(&self.files.get(&near)?.read().ok()?).ok()?;
        Some((image, near))
    }
}

fn drawn_icon(sources: &Sources, name: &str) -> Option<Vec<u8>> {
    let (folder, file) = split(name);
    let skin = file.strip_prefix("icon_")?.strip_suffix(".tga")?;
    let player = Player::load_folder(&sources.installed, folder, Some(skin)).ok()?;
    Some(icon(&Figure::new(&sources.materials, &sources.installed, &player)))
}
