//! What the files around a single model say about it, in the layouts of other games and engines.
//!
//! Each reader fills in what it knows of one [`Description`], and nothing else in the crate knows the layouts.

mod animation_cfg;
pub(crate) mod cube;
mod frame_names;
mod framegroups;
mod images;
pub(crate) mod modeldef;
mod skin_files;

use glam::Vec3;

pub(crate) use self::skin_files::model_of_skin;
use crate::{
    Code, GameFiles, Model, NamedClip, Skin, Warning,
    assets::{
        files::{
            FileRef,
            name::{split, split_extension},
        },
        log::Log,
        player::DEFAULT_SKIN,
    },
    format::{animation::number_repeats, text::quoted},
};

/// A model's clips, skins and attachments.
#[derive(Default)]
pub(crate) struct Description {
    pub clips: Vec<NamedClip>,
    /// The file that the clips come from, unless that is the model.
    pub clips_file: Option<FileRef>,
    /// By name. The first is worn unless another is asked for.
    pub skins: Vec<(String, Skin)>,
    pub links: Vec<Link>,
    /// Whether its engine is known not to be Quake 3's.
    pub is_foreign: bool,
    /// Whether a file lists all that belongs to it, so that `NAME_1.md3` and the like are other models.
    pub is_declared: bool,
}

/// A model that hangs from a tag of the one described.
pub(crate) struct Link {
    pub tag: String,
    /// In the tag's space.
    pub offset: Vec3,
    pub name: String,
    pub model: std::sync::Arc<Model>,
    pub description: Description,
}

/// The model that a reader is asked about.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub files: &'a GameFiles,
    /// Its normalised name in `files`.
    pub name: &'a str,
    pub model: &'a Model,
}

impl<'a> Subject<'a> {
    fn folder(self) -> &'a str {
        split(self.name).0
    }

    /// Its name without the extension.
    fn stem(self) -> &'a str {
        split_extension(self.name).0
    }

    /// Asks every reader. A later one has a say only where the earlier ones had none.
    pub fn describe(self, log: &mut Log) -> Description {
        let mut description = Description::default();
        cube::read(self, &mut description, log);
        framegroups::read(self, &mut description, log);
        animation_cfg::read(self, &mut description, log);
        frame_names::read(self, &mut description);
        modeldef::read(self, &mut description, log);
        skin_files::read(self, &mut description, log);
        self.complete(description, log)
    }

    fn complete(self, mut description: Description, log: &mut Log) -> Description {
        images::read(self, &mut description);
        if description.skins.is_empty() {
            description.skins.push((DEFAULT_SKIN.into(), Skin::default()));
        }
        number_repeats(description.skins.iter_mut().map(|(name, _)| name));
        number_repeats(description.clips.iter_mut().map(|clip| &mut clip.name));
        if let Some(file) = &description.clips_file {
            log.source(file.disk_path());
            log.warnings.extend(self.past_the_end(&description.clips).map(|warning| warning.in_file(file)));
        }
        description
    }

    /// One warning for all the clips that run past the model's last frame.
    fn past_the_end(self, clips: &[NamedClip]) -> Option<Warning> {
        let last = self.model.frame_count() - 1;
        let past = clips.iter().filter(|named| named.clip.count > 0 && named.clip.end() as usize > last);
        let past: Vec<_> =
            past.take(32).map(|named| format!("{} (to frame {})", named.name, named.clip.end())).collect();
        let name = quoted(split(self.name).1);
        let message = format!("{name} ends at frame {last}, which is held in {}", past.join(", "));
        (!past.is_empty()).then(|| Warning::new(Code::AnimationRange, message))
    }
}

/// The models that a MODELDEF, an `md3.cfg` or a `.framegroups` of this normalised name is about.
pub(crate) fn described_by(files: &GameFiles, name: &str) -> Vec<String> {
    match split(name) {
        ("", file) if modeldef::is_modeldef(file) => files.modeldefs().models(),
        (folder, cube::FILE_NAME) => cube::main_model(files, folder).into_iter().collect(),
        _ => name.strip_suffix(".framegroups").map(String::from).into_iter().collect(),
    }
}

/// Runs each reader of text on `bytes`, for a model of a few frames. Returns how much was understood.
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub fn fuzz_dialects(bytes: &[u8]) -> usize {
    let vertices = vec![crate::Vertex::new(Vec3::ZERO, Vec3::Z); 8];
    let model = crate::ModelBuilder::new("a", 8).surface("body", "", vec![], vec![[0.0; 2]], vertices);
    let model = model.build().map(|model| model.to_bytes()).unwrap_or_default();
    let understood = |text_file: &str| {
        let mut files = GameFiles::new();
        let contents = [("a.md3", model.clone()), ("b.md3", model.clone()), (text_file, bytes.to_vec())];
        files.mount_memory("fuzz", contents);
        crate::Asset::load(&files, "a.md3").map_or(0, |asset| {
            let figure = crate::Figure::of_asset(&crate::Materials::new(&files), &asset);
            let pose = figure.assembly().rest_pose();
            asset.clips().len() + asset.skins().len() + figure.place(&pose).count()
        })
    };
    ["animation.cfg", "a.md3.framegroups", "a.md3.skin", "md3.cfg", "modeldef"].map(understood).iter().sum()
}
