//! From a surface to its material.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap},
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{
    Cull, ImageRef, Map, Material, Script, Source,
    coverage::Coverage,
    script::{general::Search, keywords::Role},
    search::{Place, find_companion, find_image, game_names},
};
use crate::disk;
use crate::{
    Code, GameFiles, Skin, Surface, Warning,
    assets::files::{
        FileRef, Found,
        name::{normalize, split, split_extension},
    },
    format::text::{nearest, quoted},
};

/// The longest name that is sought. The game allows 63. A skin could name megabytes, which would be searched for and
/// quoted for each surface.
const MAX_NAME_BYTES: usize = 1024;
/// The endings by which the Quake ports find an image to add to a skin, unlit.
const GLOW_ENDINGS: [&str; 2] = ["_glow", "_luma"];

/// Finds materials, and remembers the shader scripts that it has read. It can be shared between threads.
///
/// Scripts are only skimmed for their names; a material's body is parsed when it is asked for. To see scripts
/// that have changed since, make a new one.
pub struct Materials {
    warnings: Vec<Warning>,
    cache: Mutex<Cache>,
    uses_image_alpha: bool,
}

#[derive(Default)]
struct Cache {
    /// Each script that has been met; `None` for one that cannot be read.
    scripts: HashMap<FileRef, Option<Arc<Script>>>,
    /// The index of each set of game files seen lately, newest first.
    indexes: Vec<(GameFiles, Arc<Index>)>,
    /// The loose files of each game folder that a skin from disk lies in.
    homes: HashMap<PathBuf, GameFiles>,
    coverages: HashMap<ImageRef, Coverage>,
}

/// The script whose definition wins, for each material's name.
type Index = HashMap<String, Arc<Script>>;

impl Cache {
    const MAX_INDEXES: usize = 16;

    fn index(&mut self, files: &GameFiles, warnings: &mut Vec<Warning>) -> Arc<Index> {
        if let Some((_, index)) = self.indexes.iter().find(|(seen, _)| seen.is_same(files)) {
            return index.clone();
        }
        let mut found = script_files(files);
        // Winners first: a later game folder; within one, a loose script, then the game's own order.
        found.sort_by_key(|found| (Reverse(found.mount), found.is_packed));
        // Jedi Academy keeps its scripts in `shaders`. They count only for what no other script defines.
        found.extend(scripts_in(files, "shaders"));
        let mut read = |file: &FileRef| {
            let script =
                Script::load(file).map_err(|error| warnings.push(error.into_warning(Code::BadScript)));
            script.ok().map(Arc::new)
        };
        let mut index = Index::new();
        for found in found {
            let Some(script) = self.scripts.entry(found.file).or_insert_with_key(&mut read) else { continue };
            for name in script.names() {
                index.entry(name.clone()).or_insert_with(|| script.clone());
            }
        }
        let index = Arc::new(index);
        self.indexes.insert(0, (files.clone(), index.clone()));
        self.indexes.truncate(Self::MAX_INDEXES);
        index
    }
}

/// The shader scripts, in the order in which the game prefers their definitions: the lowest in the search
/// path first and, within a pk3, the last entry.
pub(crate) fn script_files(files: &GameFiles) -> Vec<Found> {
    scripts_in(files, "scripts")
}

fn scripts_in(files: &GameFiles, folder: &str) -> Vec<Found> {
    let names = files.names_in(folder, 1);
    let named = names.iter().rev().filter(|name| name.ends_with(".shader"));
    let mut found: Vec<_> = named.filter_map(|name| files.locate(name)).collect();
    found.sort_by_key(|found| (found.priority, Reverse(found.file.position())));
    found
}

/// Whether the game reads the file of this normalised name as a shader script.
pub(crate) fn is_script(name: &str) -> bool {
    name.starts_with("scripts/") && name.ends_with(".shader") && name.matches('/').count() <= 2
}

impl Materials {
    /// Indexes `scripts/*.shader` and `shaders/*.shader`.
    pub fn new(files: &GameFiles) -> Self {
        let mut cache = Cache::default();
        let mut warnings = Vec::new();
        cache.index(files, &mut warnings);
        Self { warnings, cache: cache.into(), uses_image_alpha: false }
    }

    /// Sets whether a plain image's alpha cuts holes or blends, as in GZDoom, Cube and the Quake ports. Quake 3
    /// ignores it. Without the feature `images`, it always cuts holes.
    #[must_use]
    pub fn with_image_alpha(self, is_used: bool) -> Self {
        Self { uses_image_alpha: is_used, ..self }
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn index(&self, files: &GameFiles) -> Arc<Index> {
        self.cache().index(files, &mut Vec::new())
    }

    fn plain(&self, name: &str, image: ImageRef) -> Material {
        let material = Material::plain(name, Source::Image(image.clone()), Map::Image(image.clone()));
        if !self.uses_image_alpha {
            return material;
        }
        // The image is decoded with the cache unlocked, so that other threads go on.
        let known = self.cache().coverages.get(&image).copied();
        let coverage = known.unwrap_or_else(|| Coverage::of(&image));
        self.cache().coverages.insert(image, coverage);
        coverage.applied_to(material)
    }

    fn loose_files(&self, files: &GameFiles, root: &Path) -> GameFiles {
        self.cache().homes.entry(root.into()).or_insert_with(|| files.loose(root).unwrap_or_default()).clone()
    }

    /// The scripts that [`new`](Self::new) could not read at all.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The material of a surface: the one that `skin` names for it, or else its own shader name.
    ///
    /// `folder` is the model's folder in `files`, which may hold more than the files given to
    /// [`new`](Self::new), as [`Asset::files`](crate::Asset::files) does. This never fails: what is missing
    /// becomes a [`Map::Placeholder`] and a warning.
    pub fn resolve(&self, files: &GameFiles, folder: &str, skin: &Skin, surface: &Surface) -> Material {
        if surface.vertex_count() == 0 {
            return Material::empty("", Source::NoDraw);
        }
        if let Some(path) = skin.image() {
            return self.of_image_on_disk(files, path);
        }
        let home = skin.home.as_ref().map(|(root, folder)| (self.loose_files(files, root), folder));
        let home = home.as_ref().map(|(files, folder)| Place { files, folder });
        let places: Vec<_> = home.into_iter().chain([Place { files, folder }]).collect();
        let find = |name: &str| (!name.trim().is_empty()).then(|| self.find(&places, name.trim()));
        let exists = |material: &Material| !matches!(material.source, Source::Missing { .. });

        let material = match skin.entry_for(surface) {
            // An empty material is how skins take off a hat or a vest.
            Some((name, line)) if name.is_empty() => {
                find(surface.shader()).filter(exists).or_else(|| Some(hidden(surface, skin, *line)))
            }
            Some((name, _)) => find(name),
            None => match find(surface.shader()) {
                Some(own) if exists(&own) => Some(own),
                own => skin.fallback(surface).and_then(find).or(own),
            },
        };
        let mut material = material.unwrap_or_else(|| unnamed(surface));
        if skin.is_two_sided {
            material.cull = Cull::None;
        }
        if skin.has_glows
            && matches!(material.source, Source::Image(_))
            && let Some(glow) = find_companion(&places, &material.name, &GLOW_ENDINGS)
        {
            material.stages.push(material.stages[0].overlay(Role::Glow, glow));
        }
        material
    }

    fn of_image_on_disk(&self, files: &GameFiles, path: &Path) -> Material {
        let name = path.display().to_string();
        if disk::is_file(path) {
            self.plain(&name, ImageRef(files.disk_file(path)))
        } else {
            missing(&name, name.clone())
        }
    }

    /// The material of a name: a script's if one defines it, or else a plain image's.
    pub fn named(&self, files: &GameFiles, name: &str) -> Material {
        self.named_in(files, "", name)
    }

    /// The name that a script defines which `typed` is most likely a slip for, if any is near.
    pub fn nearest(&self, files: &GameFiles, typed: &str) -> Option<String> {
        nearest(typed, BTreeSet::from_iter(self.index(files).keys())).cloned()
    }

    pub(crate) fn named_in(&self, files: &GameFiles, folder: &str, name: &str) -> Material {
        self.find(&[Place { files, folder }], name)
    }

    /// The text of the material that a script defines as `key`, from after its opening brace.
    pub(crate) fn body(&self, files: &GameFiles, key: &str) -> Option<String> {
        Some(self.index(files).get(key)?.body(key)?.to_owned())
    }

    /// Seeks a script and then an image in `places`, which is not empty, and whose last is the widest.
    fn find(&self, places: &[Place<'_>], name: &str) -> Material {
        let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
        let names = game_names(name);
        let template = |name: &str| {
            let key = normalize(name)?;
            places.iter().find_map(|place| self.body(place.files, &key))
        };
        let search = Some(Search { places, template: &template });
        for place in places {
            let index = self.index(place.files);
            for stem in names.iter().flat_map(|name| [name, split_extension(name).0]) {
                if let Some(material) = index.get(stem).and_then(|script| script.material(stem, name, search))
                {
                    return material;
                }
            }
        }
        // Skins hide surfaces with these, trusting the base game to define them.
        if names.iter().any(|name| split(split_extension(name).0).1 == "nodraw") {
            return Material::empty(name, Source::NoDraw);
        }
        match find_image(places, name) {
            Ok(image) => self.plain(name, image),
            Err(sought) => missing(name, format!("a script of that name, then {sought}")),
        }
    }
}

/// The material of a surface that `line` of its skin leaves empty.
fn hidden(surface: &Surface, skin: &Skin, line: usize) -> Material {
    let surface = quoted(surface.name());
    let cause = format!("surface {surface} has an empty material, so it is hidden; the game needs `nodraw`");
    let file = skin.file.as_ref().map(ToString::to_string).unwrap_or_default();
    let warning = Warning::on_line(Code::NoMaterial, line, cause).in_file(file);
    Material { warnings: vec![warning], ..Material::empty("", Source::NoDraw) }
}

fn unnamed(surface: &Surface) -> Material {
    let cause = format!("surface {} has no shader name, and no skin gives it one", quoted(surface.name()));
    let warning = Warning::new(Code::NoMaterial, cause);
    Material { warnings: vec![warning], ..Material::plain("", Source::Unnamed, Map::Placeholder) }
}

fn missing(name: &str, sought: String) -> Material {
    let warning =
        Warning::new(Code::MissingImage, format!("texture {} is missing; sought {sought}", quoted(name)));
    Material {
        warnings: vec![warning],
        ..Material::plain(name, Source::Missing { sought }, Map::Placeholder)
    }
}

impl fmt::Debug for Materials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Materials").finish_non_exhaustive()
    }
}
