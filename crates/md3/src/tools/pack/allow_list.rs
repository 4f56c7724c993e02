//! Which files games load. Nothing else goes into a pk3 unasked, since a game folder also holds passwords and keys.
//!
//! The lists cover Quake 3 and the engines whose models the loader reads. All names here are normalised.

use std::collections::HashSet;

use crate::assets::files::name::{split, split_extension};

/// Lists of words, with spaces between them.
const MODELS: &str =
    "md3 mdr iqm md2 mdl mdc mds mdm mdx tag md5mesh md5anim dpm psk psa zym glm gla kvx spr";
/// What goes with a model or a material, wherever that lies.
const MODEL_TEXTS: &str = "skin framegroups shader";
const IMAGES: &str = "tga jpg jpeg png pcx bmp dds webp ktx crn lmp wal";
const SOUNDS: &str = "wav ogg opus mp3 flac mid mus mod xm it s3m";
/// The folders at the top of a game in which images and sounds are sought.
const MEDIA_FOLDERS: &str = "models textures gfx icons sprites env levelshots menu ui fonts maps team_icon sound \
    sounds music progs dds particles cubemaps emoticons minimaps graphics hires patches flats brightmaps materials \
    packages";
/// Other folders at the top of a game, with the extensions that are read there.
const TYPED_FOLDERS: [(&str, &str); 17] = [
    ("scripts", "arena bot team voice vc particle trail sounds"),
    ("botfiles", "c h"),
    ("maps", "bsp aas lit ent rtlights waypoints mapinfo script objdata wad"),
    ("vm", "qvm"),
    ("video", "roq ogv"),
    ("ui", "menu h"),
    ("fonts", "dat ttf"),
    ("glsl", "glsl"),
    ("shaders", "fp vp"),
    ("materials", "mtr"),
    ("sound", "sounds"),
    ("weapons", "weap"),
    ("characters", "char"),
    ("animations", "anim aninc script"),
    ("effects", "efx"),
    ("acs", "o"),
    ("zscript", "zs zsc zc"),
];
/// Single files, by their whole names.
const FIXED_NAMES: &str = "scripts/arenas.txt scripts/bots.txt gameinfo.txt teaminfo.txt ui/menus.txt ui/ingame.txt \
    ui/hud.txt progs.dat csprogs.dat menu.dat effectinfo.txt";
/// The text files at the top of a GZDoom mod, whatever their extensions.
const LUMPS: &str = "decorate zscript gldefs sndinfo sndseq mapinfo zmapinfo textures animdefs keyconf language \
    menudef cvarinfo sbarinfo loadacs voxeldef terrain decaldef fontdefs lockdefs gameinfo dehacked";
/// A model's configuration: its clips, or how Cube or Tremulous put it together.
const MODEL_CONFIGS: &str = "animation md3 md2 iqm weapon sound character";

const README_WORDS: &str = "readme licence license licences licenses copying copyright credit credits authors \
    attribution notice changelog changes gpl lgpl";
const README_EXTENSIONS: &str = "txt md rst html htm rtf pdf nfo lesser";
const SECRET_WORDS: &str = "key keys cdkey password passwords secret secrets serial token rcon";
const SOURCE_ART: &str = "psd psb xcf kra ora pdn psp pspimage tif tiff svg ai spp sbs sbsar blend max 3ds fbx dae \
    ma mb c4d ztl zpr lwo ms3d gltf glb vrm map qc";
const WORKING_FOLDERS: &str = "src source sources wip backup backups reference references";

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphabetic())
}

/// Why a file is left out.
#[derive(Clone, Copy)]
pub(super) struct Exclusion {
    pub reason: &'static str,
    /// Whether the file is taken after all if a model, a skin or a script names it.
    pub unless_named: bool,
}

impl Exclusion {
    pub const fn always(reason: &'static str) -> Self {
        Self { reason, unless_named: false }
    }

    const fn unless_named(reason: &'static str) -> Self {
        Self { reason, unless_named: true }
    }
}

/// Why a file is left out wherever it lies, if it is. `path` leads from the folder that is being packed.
///
/// What this lets through must still pass [`Surroundings::exclusion`], so it only has to know what could be taken
/// for a game's file, and to give the common cases a true reason.
pub(super) fn exclusion_by_name(path: &str) -> Option<Exclusion> {
    let (folder, file) = split(path);
    let (stem, extension) = split_extension(file);
    let folders: Vec<&str> = folder.split('/').collect();
    // A player or a set of textures may be called anything.
    let is_free_name = |index: usize| index > 0 && matches!(folders[index - 1], "players" | "textures");
    let is_inside =
        |list: &str| (0..folders.len()).any(|index| is_in(list, folders[index]) && !is_free_name(index));
    let is_settings = stem.contains("config") || stem.contains("autoexec") || stem.contains("server");
    let is_text = matches!(extension, "" | "txt" | "cfg" | "dat");

    Some(match extension {
        "cfg" if is_settings => Exclusion::always("settings, which may hold a password"),
        "key" | "pem" | "env" => Exclusion::always("a key or a password"),
        _ if is_text
            && (is_in("q3key qkey etkey rtcwkey", stem)
                || words(stem).any(|word| is_in(SECRET_WORDS, word))) =>
        {
            Exclusion::always("a key or a password")
        }
        "log" => Exclusion::always("a log"),
        _ if extension.starts_with("dm_") || extension == "dem" => Exclusion::always("a demo"),
        "pk3" => Exclusion::always("a pk3 inside a pk3 is never read"),
        _ if is_in(SOURCE_ART, extension) || extension.starts_with("blend") => {
            Exclusion::always("source art")
        }
        _ if is_inside("__macosx") || is_in("thumbs.db desktop.ini", file) => {
            Exclusion::always("the system's own")
        }
        _ if extension == "bak" || file.ends_with('~') => Exclusion::always("a backup"),
        _ if is_inside("demos videos logs") => Exclusion::unless_named("what the game has recorded"),
        _ if is_inside("screenshots") => Exclusion::unless_named("a screenshot"),
        _ if is_in(IMAGES, extension) && is_screenshot(stem) => Exclusion::unless_named("a screenshot"),
        _ if is_in(IMAGES, extension) && (is_inside("uv") || stem.ends_with("_uv")) => {
            Exclusion::unless_named("a UV template")
        }
        _ if is_inside(WORKING_FOLDERS) => Exclusion::unless_named("in a folder of working files"),
        _ => return None,
    })
}

/// The game calls its own `shot0000`, and people call theirs much the same.
fn is_screenshot(stem: &str) -> bool {
    let is_numbered_shot = stem
        .strip_prefix("shot")
        .is_some_and(|rest| rest.len() >= 4 && rest.bytes().all(|byte| byte.is_ascii_digit()));
    let letters: String = words(stem).collect();
    is_numbered_shot || letters.contains("screenshot") || words(stem).any(|word| word == "preview")
}

pub(super) fn is_readme(name: &str) -> bool {
    let (stem, extension) = split_extension(split(name).1);
    let is_document = extension.is_empty() || is_in(README_EXTENSIONS, extension);
    let letters: String = words(stem).collect();
    is_document && (letters.contains("readme") || words(stem).any(|word| is_in(README_WORDS, word)))
}

pub(super) fn is_image(name: &str) -> bool {
    is_in(IMAGES, split_extension(name).1)
}

/// Whether a file that games load is text, which may name other files.
pub(super) fn may_name_files(name: &str) -> bool {
    let extension = split_extension(name).1;
    let is_binary = [MODELS, IMAGES, SOUNDS, "bsp aas lit wad qvm roq ogv dat ttf o"];
    !is_readme(name) && !is_binary.iter().any(|list| is_in(list, extension))
}

/// Whether a folder of this name belongs at the top of a game folder.
pub(super) fn is_top_folder(folder: &str) -> bool {
    is_in(MEDIA_FOLDERS, folder) || TYPED_FOLDERS.iter().any(|(typed, _)| *typed == folder)
}

/// What a pack holds, as far as that decides whether a game loads one of its files.
pub(super) struct Surroundings {
    /// The folders that hold a model or a skin.
    model_folders: HashSet<String>,
    /// Each model's name, without its extension.
    model_stems: HashSet<String>,
    /// The names of the players and the maps, after which their readmes are often called.
    titles: HashSet<String>,
    /// Other engines seek images and sounds in any folder.
    is_for_other_engine: bool,
}

impl Surroundings {
    pub fn new<'a>(names: impl Iterator<Item = &'a String>, is_for_other_engine: bool) -> Self {
        let mut model_folders = HashSet::new();
        let mut model_stems = HashSet::new();
        let mut titles = HashSet::new();
        for name in names {
            let (stem, extension) = split_extension(name);
            let (folder, title) = split(stem);
            if is_in(MODELS, extension) || extension == "skin" {
                model_folders.insert(folder.to_owned());
                model_stems.insert(stem.to_owned());
                titles.insert(split(folder).1.to_owned());
            } else if extension == "bsp" {
                titles.insert(title.to_owned());
            }
        }
        Self { model_folders, model_stems, titles, is_for_other_engine }
    }

    /// Why a file is left out, once it has its place in the game, if it is.
    pub fn exclusion(&self, name: &str) -> Option<Exclusion> {
        let (folder, file) = split(name);
        let (stem, extension) = split_extension(file);
        let top = folder.split('/').next().unwrap_or_default();
        if is_in(IMAGES, extension) || is_in(SOUNDS, extension) {
            let is_beside_model = self.model_folders.contains(folder)
                || (folder.contains('/') && self.model_folders.contains(split(folder).0));
            let is_sought = is_in(MEDIA_FOLDERS, top) || is_beside_model || self.is_for_other_engine;
            return (!is_sought).then_some(Exclusion::unless_named("no game looks for it there"));
        }
        let is_loaded = is_in(MODELS, extension)
            || is_in(MODEL_TEXTS, extension)
            || is_in(FIXED_NAMES, name)
            || TYPED_FOLDERS.iter().any(|(typed, extensions)| *typed == top && is_in(extensions, extension))
            || (folder.is_empty() && (file.starts_with("modeldef") || (self.is_for_other_engine && is_in(LUMPS, stem))))
            || (extension == "cfg" && self.is_model_config(name))
            // Windows hides the `.txt` that Notepad adds. The script is then moved into place.
            || file.ends_with(".shader.txt");
        let is_named_readme = extension == "txt" && self.titles.contains(stem);
        let is_taken = is_loaded || is_readme(name) || is_named_readme;
        (!is_taken).then_some(Exclusion::unless_named("no game loads it"))
    }

    fn is_model_config(&self, name: &str) -> bool {
        let stem = split_extension(name).0;
        let (folder, title) = split(stem);
        let is_of_model = is_in(MODEL_CONFIGS, title) || title.ends_with("_animation");
        let is_in_place =
            self.model_folders.contains(folder) || name.starts_with("models/") || name.starts_with("sound/");
        // Tremulous keeps each class's and each building's measures apart from its model.
        let is_measures =
            ["configs/classes/", "configs/buildings/", "overrides/"].iter().any(|top| name.starts_with(top));
        (is_of_model && is_in_place) || title == "md3" || self.model_stems.contains(stem) || is_measures
    }
}
