//! A `.shader` file: skimmed for names when it is read, and parsed one material at a time.

mod arguments;
pub(super) mod general;
mod index;
mod pass;

use std::collections::BTreeMap;

use self::index::Definition;
use super::{Material, Source, search::Place};
use crate::{Error, Warning, assets::files::FileRef};

pub(crate) struct Script {
    file: FileRef,
    text: String,
    /// Each material's definition, by its normalised name without an extension.
    definitions: BTreeMap<String, Definition>,
    /// Faults in the braces, outside any one material.
    warnings: Vec<Warning>,
}

impl Script {
    pub fn load(file: &FileRef) -> Result<Self, Error> {
        let text = file.read_decoded()?;
        let (definitions, warnings) = index::skim(&text);
        Ok(Self { file: file.clone(), text, definitions, warnings })
    }

    /// The keys of its materials.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.definitions.keys()
    }

    /// The material defined as `key`, called `name`. Its images are sought in `places`, if there are any.
    pub(super) fn material(&self, key: &str, name: &str, places: &[Place<'_>]) -> Option<Material> {
        let definition = self.definitions.get(key)?;
        let source = Source::Script { file: self.file.to_string(), line: definition.name_line };
        let blank = Material { script_path: self.file.disk_path(), ..Material::empty(name, source) };
        let mut material = general::parse(definition.tokens(&self.text), blank, places);
        material.warnings =
            material.warnings.into_iter().map(|warning| warning.in_file(&self.file)).collect();
        Some(material)
    }

    /// Every fault of syntax. Images are not sought, since most of a game's scripts are for its maps.
    pub fn syntax_warnings(&self) -> Vec<Warning> {
        let mut warnings: Vec<_> =
            self.warnings.iter().map(|warning| warning.clone().in_file(&self.file)).collect();
        for material in self.definitions.keys().filter_map(|key| self.material(key, key, &[])) {
            for warning in material.warnings {
                warning.add_to(&mut warnings);
            }
        }
        warnings
    }
}
