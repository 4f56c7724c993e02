//! Where an import's files go in a game folder. Every path fits the game's 63 bytes.

mod leftovers;

use std::collections::{BTreeMap, BTreeSet};

use md3::GameFiles;
use md3::limits::MAX_GAME_PATH_BYTES;

pub use self::leftovers::older_files;
use crate::error::{Result, invalid};

/// The longest name that leaves room for a player's skin files.
const MAX_NAME_BYTES: usize = 28;
/// The most of a material's name that its image keeps.
const MAX_IMAGE_NAME_BYTES: usize = 16;

/// The contents of a game folder, by path.
pub type Files = BTreeMap<String, Vec<u8>>;

/// Files in memory as a game folder, to open what has been made.
pub fn mounted(files: &Files) -> GameFiles {
    let mut game = GameFiles::new();
    game.mount_memory("import", files.clone());
    game
}

/// A path's folder, which may be empty, and its last part.
pub fn split_folder(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

pub fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}

/// A name as the game can take it: lower-case ASCII letters, digits, `-` and `_`, and at most 28 of them.
pub fn game_name(name: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c.to_ascii_lowercase() } else { '_' };
    let name: String = name.chars().map(plain).take(MAX_NAME_BYTES).collect();
    // The game takes any line of a skin file that holds `tag_` for a tag's.
    if name.contains(char::is_alphanumeric) { name.replace("tag_", "tag-") } else { "imported".into() }
}

/// One of the skins that are made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Skin {
    Default,
    Red,
    Blue,
}

impl Skin {
    pub const ALL: [Self; 3] = [Self::Default, Self::Red, Self::Blue];

    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Red => "red",
            Self::Blue => "blue",
        }
    }

    /// What follows a material's name in that of its image.
    fn suffix(self) -> &'static str {
        match self {
            Self::Default => "",
            Self::Red => "-red",
            Self::Blue => "-blue",
        }
    }
}

/// The paths of one import's files.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The player's folder, or the single model's MD3.
    pub model: String,
    /// What the path of each image starts with.
    pub image_prefix: String,
    /// The script's name, between `import_` and `.shader`.
    script_name: String,
    is_player: bool,
    /// The paths that no new image may have, in lower case and without their extensions.
    reserved: BTreeSet<String>,
}

impl Layout {
    /// `name` is a [`game_name`].
    pub fn of_player(name: &str) -> Self {
        let model = format!("models/players/{name}");
        let image_prefix = format!("{model}/");
        Self { model, image_prefix, script_name: name.into(), is_player: true, reserved: BTreeSet::new() }
    }

    /// The layout of a player in any folder under `models`.
    pub fn of_player_in(folder: &str, name: &str) -> Result<Self> {
        check_folder(folder)?;
        if !folder.starts_with("models/") {
            return Err(invalid(format!("the game seeks no player in `{folder}`")));
        }
        Ok(Self { model: folder.into(), image_prefix: format!("{folder}/"), ..Self::of_player(name) })
    }

    /// For one MD3 in `folder`, which is `models/NAME` by default, and is empty for the game folder itself.
    pub fn of_model(name: &str, folder: Option<&str>, file_name: Option<&str>) -> Result<Self> {
        let usual_folder = usual_folder(name);
        let folder = folder.map_or(usual_folder.clone(), |folder| folder.replace('\\', "/"));
        let folder = folder.trim_end_matches('/');
        check_folder(folder)?;
        let inside = |name: &str| if folder.is_empty() { name.into() } else { format!("{folder}/{name}") };
        let model = inside(file_name.unwrap_or(&format!("{name}.md3")));
        if model.len() > MAX_GAME_PATH_BYTES {
            return Err(too_long(&model));
        }
        // All scripts share one folder, and two models in different folders may have one name.
        let is_only_one_so_named = folder.is_empty() || folder == usual_folder;
        let script_name =
            if is_only_one_so_named { name.into() } else { format!("{name}_{:08x}", hash(folder)) };
        let image_prefix = inside(&format!("{name}-"));
        Ok(Self { model, image_prefix, script_name, is_player: false, reserved: BTreeSet::new() })
    }

    /// Keeps new images from taking the path of a file or a material.
    pub fn reserve(&mut self, path: &str) {
        self.reserved.insert(without_extension(path).to_ascii_lowercase());
    }

    pub fn is_reserved(&self, path: &str) -> bool {
        self.reserved.contains(&without_extension(path).to_ascii_lowercase())
    }

    /// Whether a path is in the model's own folder.
    pub fn is_beside_model(&self, path: &str) -> bool {
        split_folder(path).0.eq_ignore_ascii_case(split_folder(&self.image_prefix).0)
    }

    pub fn skins(&self) -> &'static [Skin] {
        if self.is_player { &Skin::ALL } else { &[Skin::Default] }
    }

    /// The prefix keeps it from replacing one of the game's own scripts.
    pub fn script(&self) -> String {
        format!("scripts/import_{}.shader", self.script_name)
    }

    /// The file that names a single model's clips.
    pub fn clip_list(&self) -> String {
        format!("{}.framegroups", self.model)
    }

    /// An image's path, without its extension.
    pub fn image_stem(&self, name: &str, skin: Skin) -> String {
        format!("{}{name}{}", self.image_prefix, skin.suffix())
    }

    /// As much of `wanted` as fits in an image's path, in letters and digits, and with a number if it is `taken`.
    pub fn image_name(&self, wanted: &str, taken: &[String]) -> Result<String> {
        let longest_skin = if self.is_player { Skin::Blue } else { Skin::Default };
        let path = |name: &str| self.image_stem(name, longest_skin) + ".tga";
        let room = MAX_GAME_PATH_BYTES.saturating_sub(path("").len());
        let plain: String =
            wanted.chars().filter(char::is_ascii_alphanumeric).take(MAX_IMAGE_NAME_BYTES).collect();
        let plain = if plain.is_empty() { "skin".into() } else { plain.to_ascii_lowercase() };
        let numbered = |number: usize| {
            let number = if number == 1 { String::new() } else { number.to_string() };
            let kept = room.saturating_sub(number.len()).min(plain.len());
            format!("{}{number}", &plain[..kept])
        };
        let is_reserved = |name: &str| {
            self.skins().iter().any(|&skin| self.is_reserved(&(self.image_stem(name, skin) + ".tga")))
        };
        let is_free = |name: &String| !name.is_empty() && !taken.contains(name) && !is_reserved(name);
        let name = (1..).map(numbered).find(is_free).unwrap_or_default();
        if name.len() > room { Err(too_long(&path(&plain))) } else { Ok(name) }
    }
}

/// `models/NAME`, cut short if a long name would leave no room for the model's files.
fn usual_folder(name: &str) -> String {
    let folder = format!("models/{name}");
    let room_beside = |image: &str| MAX_GAME_PATH_BYTES - format!("/{name}-{image}.tga").len();
    if folder.len() <= room_beside("1") { folder } else { folder[..room_beside("skin")].into() }
}

/// Refuses a folder that a model or a script cannot name.
fn check_folder(folder: &str) -> Result<()> {
    let is_plain = folder.chars().all(|c| c == ' ' || (c.is_ascii_graphic() && !"\":{}".contains(c)));
    let stays_inside =
        folder.is_empty() || folder.split('/').all(|part| !part.is_empty() && !part.contains(".."));
    if is_plain && stays_inside {
        return Ok(());
    }
    Err(invalid(format!(
        "the game cannot name the folder `{folder}`; use one inside the game folder, of letters, digits, - and _"
    )))
}

fn too_long(path: &str) -> md3::Error {
    invalid(format!(
        "its path in the game, `{path}`, has {} bytes, over the limit of {MAX_GAME_PATH_BYTES}; use a shorter folder or name",
        path.len()
    ))
}

/// FNV-1a, which is the same in every release.
fn hash(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
