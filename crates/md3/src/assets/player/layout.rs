//! The names under which the game seeks a player's files.

use std::collections::BTreeSet;

use crate::{
    Error, GameFiles, Part,
    assets::files::{
        FileRef,
        name::{join, split, split_extension},
    },
    format::{model::game, skin::DEFAULT_SKIN},
};

pub(crate) const PLAYERS: &str = "models/players";
const CHARACTERS: &str = "models/players/characters";
const HEADS: &str = "models/players/heads";
pub(crate) const TEAMS: [&str; 2] = ["red", "blue"];

/// Where one player's files may be. Each list of names is in the order that the game tries them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    /// `models/players/NAME`, or any other folder, which then holds everything.
    folder: String,
}

impl Layout {
    /// The player that a normalised folder belongs to.
    pub fn of(folder: &str) -> Self {
        match split(folder) {
            (CHARACTERS | HEADS, name) => Self { folder: join(PLAYERS, name) },
            _ => Self { folder: folder.into() },
        }
    }

    /// The player and the part that a model is, at any level of detail, if its name is that of a part.
    pub fn of_model(name: &str) -> Option<(Self, Part)> {
        let (folder, file) = split(name);
        let stem = file.strip_suffix(".md3")?;
        let is_level_of = |full: &str| matches!(stem.strip_prefix(full), Some("" | "_1" | "_2"));
        let part = match split(folder) {
            (HEADS, player) => is_level_of(player).then_some(Part::Head),
            _ => Part::ALL.into_iter().find(|part| is_level_of(part.file_stem())),
        };
        Some((Self::of(folder), part?))
    }

    /// The player, the part and the skin that a `.skin` file is for, if its name is that of a player's.
    pub fn of_skin(name: &str) -> Option<(Self, Part, String)> {
        let (folder, file) = split(name);
        let skin = skin_of_file(file)?;
        let part = Part::ALL.into_iter().find(|part| file.starts_with(part.file_stem()))?;
        let (outer, inner) = split(folder);
        let in_subfolder = !Self::of(folder).is_installed() && Self::of(outer).is_installed();
        Some(match skin {
            DEFAULT_SKIN if in_subfolder => (Self::of(outer), part, inner.into()),
            team if in_subfolder => (Self::of(outer), part, format!("{inner}_{team}")),
            _ => (Self::of(folder), part, skin.into()),
        })
    }

    pub fn folder(&self) -> &str {
        &self.folder
    }

    pub fn name(&self) -> &str {
        split(&self.folder).1
    }

    /// Whether the player is where the game looks for players.
    pub fn is_installed(&self) -> bool {
        split(&self.folder).0 == PLAYERS && ![CHARACTERS, HEADS].contains(&&*self.folder)
    }

    /// Whether the player is where another game keeps its players, such as `models/wop_players/`.
    pub fn is_foreign(&self) -> bool {
        let outer = split(&self.folder).0;
        outer != PLAYERS && outer.starts_with("models/") && outer.ends_with("players")
    }

    /// The player's own folder, then the other that the game tries for this part.
    fn folders(&self, part: Part) -> Vec<String> {
        let other = if part == Part::Head { HEADS } else { CHARACTERS };
        [self.folder.clone()]
            .into_iter()
            .chain(self.is_installed().then(|| join(other, self.name())))
            .collect()
    }

    pub fn model_names(&self, part: Part) -> Vec<String> {
        let stem = |folder: &str| if split(folder).0 == HEADS { self.name() } else { part.file_stem() };
        self.folders(part).iter().map(|folder| join(folder, &format!("{}.md3", stem(folder)))).collect()
    }

    pub fn config_names(&self) -> Vec<String> {
        self.folders(Part::Legs).iter().map(|folder| join(folder, "animation.cfg")).collect()
    }

    /// The names of a part's skin file outside team games. The usual name is `PART_SKIN.skin`.
    pub fn skin_names(&self, part: Part, skin: &str) -> Vec<String> {
        let stem = part.file_stem();
        let first = match part {
            Part::Head => format!("{skin}/head_default.skin"),
            _ => format!("{stem}_{skin}_default.skin"),
        };
        self.in_each_folder(part, &[first, format!("{stem}_{skin}.skin")])
    }

    pub fn icon_names(&self, skin: &str) -> Vec<String> {
        self.in_each_folder(Part::Head, &[format!("{skin}/icon_default.tga"), format!("icon_{skin}.tga")])
    }

    fn in_each_folder(&self, part: Part, files: &[String]) -> Vec<String> {
        self.folders(part).iter().flat_map(|folder| files.iter().map(|file| join(folder, file))).collect()
    }

    /// Where a head that was left beside a body in `characters/` would be. The game does not look there.
    pub fn beside_body(&self, file: &str) -> Option<String> {
        Some(join(self.folders(Part::Legs).get(1)?, file))
    }

    /// A part in full detail, with its name. The game goes on to the second place if it refuses the first file.
    pub fn model(&self, files: &GameFiles, part: Part) -> Option<(String, FileRef)> {
        let find = |name: String| files.find(&name).map(|file| (name, file));
        let mut found = self.model_names(part).into_iter().filter_map(find);
        match (found.next(), found.next()) {
            (Some((name, file)), Some(second)) if game_passes_over(files, &name, &file) => Some(second),
            (first, _) => first.or_else(|| find(self.beside_body(&format!("{}.md3", part.file_stem()))?)),
        }
    }

    pub fn config(&self, files: &GameFiles) -> Option<FileRef> {
        self.config_names().iter().find_map(|name| files.find(name))
    }

    pub fn is_complete(&self, files: &GameFiles) -> bool {
        Part::ALL.iter().all(|&part| self.model(files, part).is_some()) && self.config(files).is_some()
    }

    /// The error for a `file` that the player needs and does not have.
    pub fn lacks(&self, files: &GameFiles, file: &str) -> Error {
        Error::not_found(format!("a player needs this file, and it is not in {files}"))
            .in_file(join(&self.folder, file))
    }

    /// A part's file for a skin. `NAME_red` also means the skin or the clan `NAME` on the red team, and `NAME`
    /// a clan's own colours.
    pub fn skin(&self, files: &GameFiles, part: Part, skin: &str) -> Option<FileRef> {
        let usual = self.skin_names(part, skin).iter().find_map(|name| files.find(name));
        let stray = || files.find(&self.beside_body(&format!("{}_{skin}.skin", part.file_stem()))?);
        usual.or_else(stray).or_else(|| self.team_skin(files, part, skin))
    }

    fn team_skin(&self, files: &GameFiles, part: Part, skin: &str) -> Option<FileRef> {
        let in_team = skin.rsplit_once('_').filter(|(_, team)| TEAMS.contains(team));
        let (name, team) = in_team.unwrap_or((skin, DEFAULT_SKIN));
        let find = |part: Part, file_names: &[String]| {
            self.in_each_folder(part, file_names).iter().find_map(|name| files.find(name))
        };
        let of_clan = |part: Part| format!("{name}/{}_{team}.skin", part.file_stem());
        let own =
            |part: Part| find(part, &[of_clan(part), format!("{}_{name}_{team}.skin", part.file_stem())]);
        own(part).or_else(|| {
            // A part with no file of its own takes the team's plain one, if the skin exists at all.
            let exists = match in_team {
                Some(_) => Part::ALL.into_iter().any(|part| own(part).is_some()),
                None => find(Part::Legs, &[of_clan(Part::Legs)]).is_some(),
            };
            exists.then(|| find(part, &[format!("{}_{team}.skin", part.file_stem())]))?
        })
    }

    /// Every `.skin` file that the player has: the name, the part and the skin.
    pub fn skin_files(&self, files: &GameFiles) -> Vec<(String, Part, String)> {
        let folders: BTreeSet<_> = Part::ALL.into_iter().flat_map(|part| self.folders(part)).collect();
        let names = folders.iter().flat_map(|folder| files.names_in(folder, self.is_installed().into()));
        names.filter_map(|name| Self::of_skin(&name).map(|(_, part, skin)| (name, part, skin))).collect()
    }

    /// The skins that have a file for the legs and cover every part or, if none does, all of them.
    pub fn usable_skins(&self, files: &GameFiles) -> Vec<String> {
        let all: BTreeSet<(String, Part)> =
            self.skin_files(files).into_iter().map(|(_, part, skin)| (skin, part)).collect();
        let covers_every_part =
            |skin: &str| Part::ALL.iter().all(|&part| self.skin(files, part, skin).is_some());
        let complete = all.iter().filter(|(skin, part)| *part == Part::Legs && covers_every_part(skin));
        let mut names: Vec<String> = complete.map(|(skin, _)| skin.clone()).collect();
        if names.is_empty() {
            names.extend(all.into_iter().map(|(skin, _)| skin));
            names.dedup();
        }
        names
    }
}

/// Whether the game refuses a part, and goes on to seek another. It crashes instead if it has already loaded one of
/// the part's simpler levels of detail.
fn game_passes_over(files: &GameFiles, name: &str, file: &FileRef) -> bool {
    let has_level = |level: &str| files.contains(&format!("{}_{level}.md3", split_extension(name).0));
    !has_level("1") && !has_level("2") && game::refuses(&file.read().unwrap_or_default())
}

/// The skin that a player's file is for: `red`, for `lower_red.skin` and for `lower_red_default.skin`.
pub(crate) fn skin_of_file(file_name: &str) -> Option<&str> {
    let (stem, skin) = file_name.strip_suffix(".skin")?.split_once('_')?;
    let skin = skin.strip_suffix("_default").filter(|_| stem != "head").unwrap_or(skin);
    Part::ALL.iter().any(|part| part.file_stem() == stem).then_some(skin)
}
