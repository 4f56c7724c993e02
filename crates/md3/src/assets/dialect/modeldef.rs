//! GZDoom's MODELDEF: blocks that give an actor class its models, their skins, and the frame for each sprite.
//!
//! ```text
//! Model Crate
//! {
//!     Path "models/items"
//!     Model 0 "crate.md3"
//!     SurfaceSkin 0 1 "lid.png"
//!     FrameIndex CRAT A 0 0
//! }
//! ```

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use super::{Description, Subject};
use crate::{
    Clip, Code, Error, GameFiles, NamedClip, Skin, Warning,
    assets::{
        files::{
            FileRef,
            name::{normalize, split_extension},
        },
        log::Log,
    },
    format::text::{Lexer, Token, check_words, quoted},
    material::Place,
};

/// A sprite's time comes from its actor's code, in tics of 1/35 s. Four tics is usual.
const FPS: f32 = 35.0 / 4.0;
const MAX_SKINS: usize = 256;
const MAX_FAULTS_IN_A_FILE: usize = 32;

/// Every MODELDEF of some game files, by the model that it is about.
#[derive(Default)]
pub(crate) struct Index {
    uses: BTreeMap<String, Vec<Use>>,
    /// What could not be read, each with the model that it is about, if that is known.
    pub faults: Vec<(Option<String>, Warning)>,
}

/// What one block says of one of its models.
#[derive(Clone, Default)]
struct Use {
    class: String,
    file: Option<FileRef>,
    model: Option<String>,
    skin: Option<Image>,
    surface_skins: BTreeMap<usize, Image>,
    frames: Vec<Shown>,
}

/// A sprite, and the frame of the model that stands for it.
#[derive(Clone)]
struct Shown {
    sprite: String,
    frame: u32,
}

#[derive(Clone)]
struct Image {
    /// The `Path` that was in force.
    folder: String,
    name: String,
    line: usize,
}

/// Whether GZDoom reads a file of this name, at the top of a mod, as a MODELDEF.
pub(crate) fn is_modeldef(name: &str) -> bool {
    name.starts_with("modeldef") && !matches!(split_extension(name).1, "bak" | "md3" | "png" | "pk3" | "zip")
}

impl GameFiles {
    /// What the MODELDEF files say. The first call reads them.
    pub(crate) fn modeldefs(&self) -> Arc<Index> {
        self.derived(Index::new)
    }
}

impl Index {
    fn new(files: &GameFiles) -> Self {
        let mut index = Self::default();
        // This is a stack, so that what a file includes is read before the next file.
        let mut waiting = files.names_starting("modeldef");
        waiting.retain(|name| is_modeldef(name));
        waiting.reverse();
        let mut seen: HashSet<String> = waiting.iter().cloned().collect();
        while let Some(name) = waiting.pop() {
            match files.require(&name).and_then(|file| index.add(&file)) {
                Ok(included) => {
                    waiting.extend(included.into_iter().rev().filter(|name| seen.insert(name.clone())))
                }
                Err(error) => index.faults.push((None, error.into_warning(Code::DefinitionSyntax))),
            }
        }
        index
    }

    /// The normalised name of each model, in order.
    pub fn models(&self) -> Vec<String> {
        self.uses.keys().cloned().collect()
    }

    /// Reads one file, and returns the names of the files that it includes.
    fn add(&mut self, file: &FileRef) -> Result<Vec<String>, Error> {
        let text = file.read_decoded()?;
        let mut tokens = Lexer::new(&text, 1);
        let mut included = Vec::new();
        let mut faults = Vec::from_iter(check_words(tokens.clone()).err().map(|error| (None, error)));
        while let Some(token) = tokens.next() {
            if token.text.eq_ignore_ascii_case("#include") {
                included.extend(tokens.next().and_then(|name| normalize(name.text)));
            } else if token.text.eq_ignore_ascii_case("model") {
                let mut block = Block::default();
                if let Err(error) = block.read(token.line, &mut tokens) {
                    let first_model = block.models.values().find_map(|used| used.model.clone());
                    faults.push((first_model, error));
                }
                self.add_block(block, file);
            }
        }
        for (model, error) in faults.into_iter().take(MAX_FAULTS_IN_A_FILE) {
            self.faults.push((model, error.in_file(file).into_warning(Code::DefinitionSyntax)));
        }
        Ok(included)
    }

    fn add_block(&mut self, block: Block<'_>, file: &FileRef) {
        for used in block.models.into_values() {
            let Some(model) = used.model.clone() else { continue };
            let used = Use { class: block.class.to_lowercase(), file: Some(file.clone()), ..used };
            self.uses.entry(model).or_default().push(used);
        }
    }
}

/// One `Model CLASS { ... }`.
#[derive(Default)]
struct Block<'a> {
    class: &'a str,
    path: String,
    /// What the block says of each model, by the index that it gives the model.
    models: BTreeMap<usize, Use>,
}

impl<'a> Block<'a> {
    /// Reads from after `Model` to the closing brace. A faulty line costs only itself, and the first is returned.
    fn read(&mut self, line: usize, tokens: &mut Lexer<'a>) -> Result<(), Error> {
        self.class = tokens.next_if(|token| token.text != "{").map_or("model", |token| token.text);
        if tokens.next_if(|token| token.text == "{").is_none() {
            let found = tokens.clone().next().map_or("the end".into(), |token| quoted(token.text));
            let cause = format!("expected `{{` after model {}, found {found}", quoted(self.class));
            tokens.find(|token| token.text == "}");
            return Err(Error::on_line(line, cause));
        }
        let mut result = Ok(());
        loop {
            let mut ahead = tokens.clone();
            let next = [ahead.next(), ahead.next(), ahead.next()].map(|token| token.map(|token| token.text));
            let starts_another =
                matches!(next, [Some(word), _, Some("{")] if word.eq_ignore_ascii_case("model"));
            match tokens.next_if(|_| !starts_another) {
                Some(Token { text: "}", .. }) => return result,
                Some(keyword) => result = result.and(self.property(keyword, tokens)),
                None => {
                    let cause = format!("the block of model {} has no closing brace", quoted(self.class));
                    return result.and(Err(Error::on_line(line, cause)));
                }
            }
        }
    }

    /// Scales, offsets and flags place the model in Doom's world, so their words are passed over.
    fn property(&mut self, keyword: Token<'a>, tokens: &mut Lexer<'a>) -> Result<(), Error> {
        let mut values = Values { keyword, tokens };
        match &*keyword.text.to_ascii_lowercase() {
            "path" => self.path = values.word("a folder")?.into(),
            "model" => {
                let index = values.index("a model's index")?;
                let name = values.word("a file")?;
                self.models.entry(index).or_default().model = normalize(&format!("{}/{name}", self.path));
            }
            "skin" => {
                let index = values.index("a model's index")?;
                let image = values.image(&self.path)?;
                self.models.entry(index).or_default().skin = image;
            }
            "surfaceskin" => {
                let index = values.index("a model's index")?;
                let surface = values.index("a surface's index")?;
                let image = values.image(&self.path)?.map(|image| (surface, image));
                self.models.entry(index).or_default().surface_skins.extend(image);
            }
            "frameindex" => {
                let sprite = values.word("a sprite")?.to_uppercase();
                values.word("a sprite's frame")?;
                let index = values.index("a model's index")?;
                // Frame -1 hides the model.
                let frame = values.word("a frame's number")?.parse().ok();
                self.models
                    .entry(index)
                    .or_default()
                    .frames
                    .extend(frame.map(|frame| Shown { sprite, frame }));
            }
            // The last of its words is a frame's name, which could be `skin` or `path`.
            "frame" => {
                for _ in 0..4 {
                    values.word("four values")?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// What follows a keyword.
struct Values<'a, 'b> {
    keyword: Token<'a>,
    tokens: &'b mut Lexer<'a>,
}

impl<'a> Values<'a, '_> {
    fn take(&mut self, what: &str, fits: impl FnOnce(&str) -> bool) -> Result<&'a str, Error> {
        let value = self.tokens.next_if(|token| token.text != "}" && fits(token.text));
        value.map(|token| token.text).ok_or_else(|| {
            let found = self.tokens.clone().next().map_or("the end".into(), |token| quoted(token.text));
            let cause = format!("expected {what} after {}, found {found}", quoted(self.keyword.text));
            Error::on_line(self.keyword.line, cause)
        })
    }

    fn word(&mut self, what: &str) -> Result<&'a str, Error> {
        self.take(what, |_| true)
    }

    fn index(&mut self, what: &str) -> Result<usize, Error> {
        Ok(self.take(what, |word| word.parse::<usize>().is_ok())?.parse().unwrap_or_default())
    }

    /// The image that is named next. An empty name means none.
    fn image(&mut self, folder: &str) -> Result<Option<Image>, Error> {
        let name = self.word("an image")?;
        let line = self.keyword.line;
        Ok((!name.is_empty()).then(|| Image { folder: folder.into(), name: name.into(), line }))
    }
}

pub(super) fn read(subject: Subject<'_>, description: &mut Description, log: &mut Log) {
    let index = subject.files.modeldefs();
    let uses = index.uses.get(subject.name);
    let faults = index.faults.iter().filter(|(model, _)| match model {
        Some(model) => model == subject.name,
        None => uses.is_none(),
    });
    log.warnings.extend(faults.map(|(_, warning)| warning.clone()));
    let Some(uses) = uses else { return };
    description.is_declared = true;
    description.is_foreign = true;
    let mut skins: Vec<(String, Skin)> = Vec::new();
    for used in uses {
        let skin = skin(subject, used);
        if skins.len() < MAX_SKINS && !skins.iter().any(|(_, known)| *known == skin) {
            skins.push((used.class.clone(), skin));
        }
    }
    description.skins.extend(skins);
    if description.clips.is_empty() {
        description.clips = clips(subject, uses);
        description.clips_file.clone_from(&uses[0].file);
    }
}

fn skin(subject: Subject<'_>, used: &Use) -> Skin {
    let place = Place { files: subject.files, folder: "" };
    let mut skin = Skin::default();
    skin.file = used.file.as_ref().map(Into::into);
    for surface in subject.model.surfaces() {
        // As in GZDoom, `Skin` wins over `SurfaceSkin`.
        let Some(image) = used.skin.as_ref().or(used.surface_skins.get(&surface.index)) else { continue };
        // A name may also be a whole path, or one of the mod's textures.
        let names = [&*image.folder, "", "textures"].map(|at| normalize(&format!("{at}/{}", image.name)));
        let found = names.iter().flatten().find(|name| place.with_any_extension(name).is_some());
        skin.assign(surface, found.or(names[0].as_ref()).unwrap_or(&image.name), image.line);
    }
    skin
}

/// Each run of consecutive frames that one sprite shows. There are none if all are single frames.
fn clips(subject: Subject<'_>, uses: &[Use]) -> Vec<NamedClip> {
    let mut clips = Vec::new();
    let mut seen = HashSet::new();
    for used in uses {
        let goes_on = |a: &Shown, b: &Shown| {
            a.sprite == b.sprite && matches!(b.frame.checked_sub(a.frame), Some(0 | 1))
        };
        for run in used.frames.chunk_by(goes_on).take(Clip::MAX_IN_A_FILE - clips.len()) {
            let Shown { sprite, frame: first } = &run[0];
            let last = run[run.len() - 1].frame;
            if (last as usize) < subject.model.frame_count() && seen.insert((sprite, first, last)) {
                let count = (last - first + 1) as f32;
                clips.push(NamedClip::new(sprite, Clip::from_numbers(*first as f32, count, count, FPS)));
            }
        }
    }
    if clips.iter().all(|named| named.clip.count == 1) { Vec::new() } else { clips }
}
