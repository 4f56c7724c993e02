//! The `md3.cfg` of AssaultCube, Sauerbraten and their kin. It is a program in CubeScript, of which the plain
//! commands are read:
//!
//! ```text
//! md3load tris.md3
//! md3skin weapon <dds>../common/metal.jpg
//! md3anim "gun shoot" 1 5 20
//! md3link 0 1 tag_weapon
//! ```

use glam::Vec3;

use super::{Description, Link, Subject};
use crate::{
    Clip, Code, Error, GameFiles, NamedClip, Skin, Warning,
    assets::{
        files::{
            FileRef,
            name::{join, normalize, split},
        },
        log::Log,
        player::DEFAULT_SKIN,
    },
    format::text::{decode, did_you_mean, quoted},
};

pub(crate) const FILE_NAME: &str = crate::assets::player::CUBE_CONFIG;
const DEFAULT_FPS: f32 = 10.0;
const MOST_PARTS: usize = 32;
const MOST_INCLUDES: usize = 8;
/// The commands that decide what is seen. The rest tune Cube's own lighting, collision and placing.
const COMMANDS: [&str; 5] = ["md3load", "md3dir", "md3skin", "md3anim", "md3link"];

/// A model that `md3load` names, and what the commands after it say.
#[derive(Default)]
struct Part {
    name: String,
    line: usize,
    /// A mesh's name or `*`, its image, and the line.
    skins: Vec<(String, String, usize)>,
    clips: Vec<NamedClip>,
    /// The part that it hangs from, the tag, and the offset from that.
    parent: Option<(usize, String, Vec3)>,
}

struct Config {
    file: FileRef,
    /// Where paths start.
    folder: String,
    parts: Vec<Part>,
    includes: usize,
    warnings: Vec<Warning>,
}

struct Command<'a> {
    words: Vec<&'a str>,
    line: usize,
    /// Whether running it takes more of CubeScript than words: a variable, an expression or a block.
    is_computed: bool,
}

/// Splits at line ends and `;`, outside quotes and brackets.
fn commands(mut rest: &str) -> impl Iterator<Item = Command<'_>> {
    let mut line = 1;
    std::iter::from_fn(move || {
        let mut command = Command { words: Vec::new(), line, is_computed: false };
        loop {
            rest = rest.trim_start_matches([' ', '\t']);
            let length = match rest.as_bytes() {
                [] => return (!command.words.is_empty()).then_some(command),
                [b'/', b'/', ..] => {
                    rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
                    continue;
                }
                [end @ (b'\n' | b';'), ..] => {
                    line += usize::from(*end == b'\n');
                    rest = &rest[1..];
                    return Some(command);
                }
                [b'"', ..] => rest[1..]
                    .find(['"', '\n'])
                    .map_or(rest.len(), |at| at + if rest[at + 1..].starts_with('"') { 2 } else { 1 }),
                [b'[' | b'(', ..] => {
                    let mut depth = 0_usize;
                    let closes = |byte: u8| {
                        depth += usize::from(matches!(byte, b'[' | b'('));
                        depth -= usize::from(matches!(byte, b']' | b')'));
                        depth == 0
                    };
                    rest.bytes().position(closes).map_or(rest.len(), |at| at + 1)
                }
                _ => {
                    let word = &rest[..rest.find([' ', '\t', '\n', ';']).unwrap_or(rest.len())];
                    word.find("//").unwrap_or(word.len())
                }
            };
            let (word, after) = rest.split_at(length);
            command.is_computed |= word.starts_with(['[', '(', '$', '@']);
            command.words.push(word.trim_matches('"'));
            (line, rest) = (line + word.matches('\n').count(), after);
        }
    })
}

impl Config {
    /// `None` if the folder has none.
    fn load(files: &GameFiles, folder: &str) -> Option<Self> {
        let file = files.find(&join(folder, FILE_NAME))?;
        let (parts, warnings) = Default::default();
        let mut config = Self { file: file.clone(), folder: folder.into(), parts, includes: 0, warnings };
        config.run_file(files, &file);
        Some(config)
    }

    fn run_file(&mut self, files: &GameFiles, file: &FileRef) {
        let warn = |config: &mut Self, error: Error| {
            error.in_file(file).into_warning(Code::DefinitionSyntax).add_to(&mut config.warnings);
        };
        let text = file.read_text().and_then(|bytes| decode(&bytes)).map_err(|error| warn(self, error));
        for command in commands(&text.unwrap_or_default()) {
            if let Err(cause) = self.run(files, &command) {
                warn(self, Error::on_line(command.line, cause));
            }
        }
    }

    fn run(&mut self, files: &GameFiles, command: &Command<'_>) -> Result<(), String> {
        let Some((verb, values)) = command.words.split_first() else { return Ok(()) };
        if command.is_computed {
            let used = COMMANDS.iter().find(|known| command.words.iter().any(|word| word.contains(*known)));
            let cause = "is skipped: it needs CubeScript's variables or blocks, which are not run";
            return used.map_or(Ok(()), |used| Err(format!("`{used}` {cause}")));
        }
        let number = |word: &str| {
            let number = word.parse().ok().filter(|number: &f32| number.is_finite());
            number.ok_or_else(|| format!("expected a number in `{verb}`, found {}", quoted(word)))
        };
        match (&*verb.to_ascii_lowercase(), values) {
            ("md3load", _) if self.parts.len() == MOST_PARTS => {
                return Err(format!("there are over {MOST_PARTS} parts"));
            }
            ("md3load", [name, ..]) => {
                self.parts.push(Part { name: self.path(name)?, line: command.line, ..Part::default() });
            }
            ("md3dir", [folder, ..]) => {
                self.folder = from_game_root(files, &format!("packages/models/{folder}"), &self.folder);
            }
            ("md3skin", [mesh, image, ..]) => {
                // `<dds>` and the like tell Cube how to process the image.
                let image = self.path(image.rsplit('>').next().unwrap_or(image))?;
                self.part(verb)?.skins.push(((*mesh).into(), image, command.line));
            }
            ("md3anim", [names, first, rest @ ..]) => {
                let optional = |at: usize| rest.get(at).map_or(Ok(0.0), |word| number(word));
                let fps = Some(optional(1)?).filter(|&fps| fps > 0.0).unwrap_or(DEFAULT_FPS);
                let clip = Clip::from_numbers(number(first)?, optional(0)?.max(1.0), 0.0, fps);
                let clips = &mut self.part(verb)?.clips;
                let names = names.split('|').map(|name| name.trim_matches([' ', '*']));
                let names = names.map(|name| if name.is_empty() { "all" } else { name });
                let room = Clip::MOST_IN_A_FILE - clips.len();
                clips.extend(names.take(room).map(|name| NamedClip::looping_by_name(name, clip)));
            }
            ("md3link", [parent, child, tag, offset @ ..]) => {
                let (parent, child) = (number(parent)? as usize, number(child)? as usize);
                let along = |axis: usize| offset.get(axis).map_or(Ok(0.0), |word| number(word));
                // Cube's Y is Quake's mirrored.
                let offset = Vec3::new(along(0)?, -along(1)?, along(2)?);
                let part = self.parts.get_mut(child).filter(|_| parent < child);
                let cause = || format!("part {child} must be loaded by now, and after part {parent}");
                part.ok_or_else(cause)?.parent = Some((parent, (*tag).into(), offset));
            }
            ("exec", [name, ..]) if self.includes < MOST_INCLUDES => {
                self.includes += 1;
                let file = files.find(&from_game_root(files, name, &self.folder));
                self.run_file(files, &file.ok_or_else(|| format!("there is no {} to run", quoted(name)))?);
            }
            (verb, _) if COMMANDS.contains(&verb) => return Err(format!("`{verb}` has too few values")),
            _ => {}
        }
        Ok(())
    }

    fn path(&self, name: &str) -> Result<String, String> {
        let cause = || format!("{} leads out of the game folder", quoted(name));
        normalize(&join(&self.folder, name)).ok_or_else(cause)
    }

    fn part(&mut self, verb: &str) -> Result<&mut Part, String> {
        self.parts.last_mut().ok_or_else(|| format!("`{verb}` comes before any `md3load`"))
    }

    fn warn(&self, log: &mut Log, code: Code, line: usize, cause: String) {
        log.warnings.push(Warning::on_line(code, line, cause).in_file(&self.file));
    }

    fn skin(&self, part: &Part, subject: Subject<'_>, log: &mut Log) -> Skin {
        let (mut skin, surfaces) = (Skin::default(), subject.model.surfaces());
        skin.file = Some((&self.file).into());
        for (mesh, image, line) in part.skins.iter().take(256) {
            let is_named =
                |surface: &&crate::Surface| mesh == "*" || surface.name().eq_ignore_ascii_case(mesh);
            surfaces.iter().filter(is_named).for_each(|surface| skin.assign(surface, image, *line));
            let is_bare = |surface: &crate::Surface| {
                !part.skins.iter().any(|(mesh, ..)| mesh == "*" || surface.name().eq_ignore_ascii_case(mesh))
            };
            if !surfaces.iter().any(|surface| is_named(&surface)) && surfaces.iter().any(is_bare) {
                let hint = did_you_mean(mesh, surfaces.iter().map(crate::Surface::name));
                let cause = format!("the model has no surface {}{hint}", quoted(mesh));
                self.warn(log, Code::MisspeltSurface, *line, cause);
            }
        }
        skin
    }

    fn describe(&self, index: usize, subject: Subject<'_>, log: &mut Log) -> Description {
        let part = &self.parts[index];
        let mut description = Description {
            clips: part.clips.clone(),
            clips_file: Some(self.file.clone()),
            is_foreign: true,
            is_declared: true,
            ..Description::default()
        };
        if !part.skins.is_empty() {
            description.skins.push((DEFAULT_SKIN.into(), self.skin(part, subject, log)));
        }
        for (child_index, child) in self.parts.iter().enumerate() {
            let Some((_, tag, offset)) = child.parent.clone().filter(|link| link.0 == index) else {
                continue;
            };
            if subject.model.tag_index(&tag).is_none() {
                let cause = format!("{} has no tag {} for this part", quoted(&part.name), quoted(&tag));
                self.warn(log, Code::MissingTag, child.line, cause);
            }
            if !subject.files.contains(&child.name) {
                self.warn(log, Code::BadModel, child.line, format!("{} is missing", quoted(&child.name)));
            }
            let Some(model) = log.optional_model(subject.files, &child.name) else { continue };
            let subject = Subject { name: &child.name, model: &model, ..subject };
            let own = subject.complete(self.describe(child_index, subject, log), log);
            description.links.push(Link { tag, offset, name: child.name.clone(), model, description: own });
        }
        description
    }
}

/// A path from Cube's own folder, which may lie above what is mounted. Failing that, its last part in `folder`.
fn from_game_root(files: &GameFiles, path: &str, folder: &str) -> String {
    let path = normalize(path).unwrap_or_default();
    let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1)).take(16);
    let is_there = |tail: &&str| files.contains(tail) || !files.names_in(tail, 0).is_empty();
    let found = starts.map(|at| &path[at..]).find(is_there);
    found.map_or_else(|| join(folder, split(&path).1), String::from)
}

/// The model that a folder's `md3.cfg` loads first, which is `tris.md3` if it names none.
pub(crate) fn main_model(files: &GameFiles, folder: &str) -> Option<String> {
    let config = Config::load(files, folder)?;
    let loaded = config.parts.into_iter().next().map(|part| part.name);
    Some(loaded.unwrap_or_else(|| join(folder, "tris.md3"))).filter(|name| files.contains(name))
}

/// How many folders up the paths in an `md3.cfg` lead.
pub(crate) fn levels_up(file: &FileRef) -> usize {
    let text = file.read_text().and_then(|bytes| decode(&bytes)).unwrap_or_default();
    let words = commands(&text).flat_map(|command| command.words);
    words.map(|word| word.matches("..").count()).max().unwrap_or(0)
}

pub(super) fn read(subject: Subject<'_>, description: &mut Description, log: &mut Log) {
    let Subject { files, name, .. } = subject;
    let part_in = |config: &Config| config.parts.iter().position(|part| part.name == name);
    let own = Config::load(files, subject.folder());
    if let Some(config) = &own {
        description.is_foreign = true;
        log.source(config.file.disk_path());
        log.warnings.extend_from_slice(&config.warnings);
        if let Some(index) = part_in(config) {
            *description = config.describe(index, subject, log);
        }
    }
    // A folder inside, such as `red`, may load the same model in other colours.
    for folder in files.folders_with(subject.folder(), FILE_NAME) {
        let Some(config) = Config::load(files, &folder) else { continue };
        let Some(index) = part_in(&config) else { continue };
        if description.is_declared {
            let skin = config.skin(&config.parts[index], subject, log);
            description.skins.push((split(&folder).1.into(), skin));
        } else {
            log.warnings.extend_from_slice(&config.warnings);
            *description = config.describe(index, subject, log);
            description.skins.iter_mut().for_each(|(name, _)| *name = split(&folder).1.into());
        }
    }
}
