//! Loading the files of one asset, with a record of where they came from and what was wrong.

use std::{path::PathBuf, sync::Arc};

use crate::{
    Code, Error, GameFiles, Model, Skin, Warning,
    assets::files::{FileRef, name::split_extension},
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Log {
    pub warnings: Vec<Warning>,
    pub sources: Vec<PathBuf>,
    /// Each model that loaded, with its file.
    pub models: Vec<(Arc<Model>, FileRef)>,
}

impl Log {
    pub fn source(&mut self, path: Option<PathBuf>) {
        self.sources.extend(path.filter(|path| !self.sources.contains(path)));
    }

    pub fn skin(&mut self, skin: &Skin) {
        self.source(skin.disk_path());
        self.warnings.extend_from_slice(skin.warnings());
    }

    pub fn absorb(&mut self, other: &Self) {
        other.sources.iter().for_each(|path| self.source(Some(path.clone())));
        self.warnings.extend_from_slice(&other.warnings);
        self.models.extend_from_slice(&other.models);
    }

    /// Turns the failure of something optional into a warning.
    pub fn tolerate<T>(&mut self, result: Result<T, Error>, code: Code) -> Option<T> {
        result.map_err(|error| self.warnings.push(error.into_warning(code))).ok()
    }

    /// The model in `file`, then the simpler versions that lie beside its `name`.
    pub fn lods(&mut self, files: &GameFiles, name: &str, file: &FileRef) -> Result<Vec<Arc<Model>>, Error> {
        Ok([vec![self.model(file)?], self.simpler_lods(files, name)].concat())
    }

    pub fn simpler_lods(&mut self, files: &GameFiles, name: &str) -> Vec<Arc<Model>> {
        let stem = split_extension(name).0;
        (1..=2).filter_map(|level| self.optional_model(files, &format!("{stem}_{level}.md3"))).collect()
    }

    pub fn optional_model(&mut self, files: &GameFiles, name: &str) -> Option<Arc<Model>> {
        let loaded = self.model(&files.find(name)?);
        self.tolerate(loaded, Code::BadModel)
    }

    pub fn file_of(&self, model: &Arc<Model>) -> Option<&FileRef> {
        self.models.iter().find(|(loaded, _)| Arc::ptr_eq(loaded, model)).map(|(_, file)| file)
    }

    pub fn label_of(&self, model: &Arc<Model>) -> String {
        self.file_of(model).map(FileRef::to_string).unwrap_or_default()
    }

    pub fn model(&mut self, file: &FileRef) -> Result<Arc<Model>, Error> {
        self.source(file.disk_path());
        let model = Arc::new(Model::load(file)?);
        self.warnings.extend_from_slice(model.warnings());
        self.models.push((model.clone(), file.clone()));
        Ok(model)
    }
}
