//! Finding what a path was meant to name, and copying that in if the game will not have it.

use std::collections::{BTreeSet, HashMap};

use crate::{
    GameFiles, Materials, Model, Skin,
    assets::{
        files::{
            FileRef,
            name::{split, split_extension},
        },
        player::Layout,
    },
    format::text::quoted,
    material::{IMAGE_EXTENSIONS, Place, Source, game_names},
    pack::{
        ChangeKind,
        contents::Contents,
        text::{free_stem, is_plain_path},
    },
    tools::game::{self, Lookup},
};

/// Where a pack's materials and images may be, as things stood at the start of a round.
///
/// Indexing the scripts takes a pass over them all, so it is done once for a round and not for each path.
pub(super) struct Sources {
    /// The pack's own files.
    pub alone: GameFiles,
    /// The user's files that are not in the pack.
    pub at_hand: GameFiles,
    /// The game's files and the program's, with the pack's on top.
    pub installed: GameFiles,
    pub materials: Materials,
    /// The name and the file of every script in those three, by its label.
    scripts: HashMap<String, (String, FileRef)>,
}

impl Sources {
    pub fn new(contents: &Contents) -> Self {
        let alone = contents.alone();
        let at_hand = contents.at_hand();
        let installed = contents.installed();
        let mut scripts = HashMap::new();
        for files in [&at_hand, &installed] {
            for name in files.names_in("scripts", 1) {
                scripts.extend(files.find(&name).map(|file| (file.to_string(), (name, file))));
            }
        }
        Self { materials: Materials::new(&alone), alone, at_hand, installed, scripts }
    }

    /// The files as the game will find them.
    pub fn game(&self) -> Lookup<'_> {
        Lookup { files: &self.installed, has_built_in: false }
    }

    fn nearest_first(&self) -> [&GameFiles; 3] {
        [&self.alone, &self.at_hand, &self.installed]
    }

    /// The name and the file of the script in `files` that defines the material `path`.
    fn script_in(&self, files: &GameFiles, path: &str) -> Option<&(String, FileRef)> {
        match self.materials.named(files, path).source {
            Source::Script { file, .. } => self.scripts.get(&file),
            _ => None,
        }
    }

    /// The script that the loader takes to define the material `path`, if there is one.
    pub fn script_of(&self, path: &str) -> Option<&(String, FileRef)> {
        self.nearest_first().into_iter().find_map(|files| self.script_in(files, path))
    }
}

impl Contents {
    /// Copies in each script round the packed folder that defines a material of the pack's.
    ///
    /// No finding would lead to one whose material shares its name with an image: the game draws that image instead.
    pub fn add_scripts_from_around(&mut self) {
        let sources = Sources::new(self);
        if sources.at_hand.names_in("scripts", 1).iter().all(|name| self.files.contains_key(name)) {
            return;
        }
        for path in self.material_paths() {
            let Some((name, script)) = sources.script_in(&sources.at_hand, &path) else { continue };
            let is_in_game =
                || sources.game().find(name).is_some_and(|other| other.read().ok() == script.read().ok());
            if !self.files.contains_key(name)
                && sources.script_in(&sources.alone, &path).is_none()
                && !is_in_game()
            {
                self.borrow(name, script);
                self.list(
                    ChangeKind::Added,
                    name,
                    format!("copied in from {script}, which defines {}", quoted(&path)),
                );
            }
        }
    }

    /// The materials that the pack's skins name, and its models other than players.
    fn material_paths(&self) -> BTreeSet<String> {
        let mut paths = BTreeSet::new();
        for (name, file) in &self.files {
            if name.ends_with(".skin")
                && let Ok(skin) = Skin::load(file)
            {
                paths.extend(skin.entries().map(|(_, path)| path.to_owned()));
            } else if name.ends_with(".md3")
                && !is_player_part(name)
                && let Ok(model) = Model::load(file)
            {
                paths.extend(model.surfaces().iter().map(|surface| surface.shader().to_owned()));
            }
        }
        paths.remove("");
        paths
    }

    /// A path by which the game will find the material that the loader takes `path` to mean, for a model in `folder`.
    pub(super) fn supply_material(&mut self, sources: &Sources, folder: &str, path: &str) -> Option<String> {
        let Some((name, script)) = sources.script_of(path) else {
            return self.supply_image(sources, folder, path);
        };
        self.copy_in(sources, name, script);
        // Case is nothing to the game, so a path that is wrong in no other way stays as it is.
        game_names(path).pop().map(|name| if name.eq_ignore_ascii_case(path) { path.into() } else { name })
    }

    /// [`supply_material`](Self::supply_material), for an image alone.
    pub(super) fn supply_image(&mut self, sources: &Sources, folder: &str, path: &str) -> Option<String> {
        if is_plain_path(path) && game::image::find(sources.game(), path).is_some() {
            return Some(path.into());
        }
        let locate = |files| Place { files, folder }.locate_image(path);
        let (name, found) = sources.nearest_first().into_iter().find_map(locate)?;
        if is_plain_path(&name) {
            self.copy_in(sources, &name, &found.file);
            return Some(name);
        }
        self.copy_under_plain_name(sources, folder, &name, &found.file)
    }

    fn copy_under_plain_name(
        &mut self,
        sources: &Sources,
        folder: &str,
        name: &str,
        file: &FileRef,
    ) -> Option<String> {
        let bytes = file.read().ok()?;
        let (stem, extension) = split_extension(split(name).1);
        let is_other_image = |stem: &str| {
            let names = IMAGE_EXTENSIONS.iter().map(|extension| format!("{stem}.{extension}"));
            let mut namesakes =
                names.filter_map(|name| self.files.get(&name).cloned().or(sources.installed.find(&name)));
            namesakes.any(|other| other.read().ok().as_ref() != Some(&bytes))
        };
        let mut folders =
            [folder, "models"].into_iter().filter(|folder| !folder.is_empty() && is_plain_path(folder));
        let new_stem = folders.find_map(|folder| free_stem(folder, stem, extension.len(), is_other_image))?;
        let new_name = format!("{new_stem}.{extension}");
        if !self.files.contains_key(&new_name) {
            self.put(&new_name, bytes);
            let description =
                format!("copied from {}, which is too long or odd a path for the game", quoted(name));
            self.list(ChangeKind::Added, &new_name, description);
        }
        Some(new_name)
    }

    /// Adds a file, unless the pack or the game has one of that name.
    fn copy_in(&mut self, sources: &Sources, name: &str, file: &FileRef) {
        if !self.files.contains_key(name) && sources.game().find(name).is_none() {
            self.borrow(name, file);
            self.list(ChangeKind::Added, name, format!("copied in from {file}"));
        }
    }
}

/// Whether a model is drawn in its player's skins, so that the materials it names itself do not show.
pub(super) fn is_player_part(name: &str) -> bool {
    Layout::of_model(name).is_some_and(|(layout, _)| layout.is_installed() || layout.is_foreign())
}
