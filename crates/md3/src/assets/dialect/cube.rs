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

use super::{
    Description, LinkedModel, Subject,
    cubescript::{Command, Commands},
};
use crate::{
    Clip, Code, Error, GameFiles, NamedClip, Skin, Surface, Warning,
    assets::{
        files::{
            FileRef,
            name::{join, normalize, split},
        },
        log::Log,
        player::CUBE_CONFIG,
    },
    format::{
        skin::DEFAULT_SKIN,
        text::{check_word, quoted},
    },
    suggest::did_you_mean,
};

const DEFAULT_FPS: f32 = 10.0;
const MAX_PARTS: usize = 32;
/// Each `md3skin` is compared with every surface, so a part's have to be bounded.
const MAX_SKIN_LINES: usize = 256;
/// The most files that one config may `exec`, which also ends a file that runs itself.
const MAX_INCLUDES: usize = 8;
/// How many of a path's leading folders may lie above what is mounted.
const MAX_FOLDERS_ABOVE: usize = 15;
/// The commands that decide what is seen. The rest tune Cube's own lighting, collision and placing.
const COMMANDS: [&str; 5] = ["md3load", "md3dir", "md3skin", "md3anim", "md3link"];

/// Adds what the `md3.cfg` beside the model says, and the skins that those in the folders inside give it.
pub(super) fn read(subject: Subject<'_>, description: &mut Description, log: &mut Log) {
    if let Some(config) = Config::load(subject.files, subject.folder()) {
        description.is_foreign = true;
        log.source(config.file.disk_path());
        log.warnings.extend_from_slice(&config.warnings);
        if let Some(index) = config.index_of(subject.name) {
            *description = config.describe(index, subject, log);
        }
    }
    // A folder inside, such as `red`, may load the same model in other colours.
    for folder in subject.files.folders_with(subject.folder(), CUBE_CONFIG) {
        let Some(config) = Config::load(subject.files, &folder) else { continue };
        let Some(index) = config.index_of(subject.name) else { continue };
        let skin_name = split(&folder).1;
        if description.is_declared {
            description.skins.push((skin_name.into(), config.skin(&config.parts[index], subject, log)));
            continue;
        }
        log.warnings.extend_from_slice(&config.warnings);
        *description = config.describe(index, subject, log);
        for (name, _) in &mut description.skins {
            *name = skin_name.into();
        }
    }
}

/// The model that a folder's `md3.cfg` loads first, which is `tris.md3` if it names none.
pub(crate) fn main_model(files: &GameFiles, folder: &str) -> Option<String> {
    let first_part = Config::load(files, folder)?.parts.into_iter().next();
    let name = first_part.map_or_else(|| join(folder, "tris.md3"), |part| part.name);
    files.contains(&name).then_some(name)
}

/// How many folders up the paths in an `md3.cfg` lead.
pub(crate) fn levels_up(file: &FileRef) -> usize {
    let text = file.read_decoded().unwrap_or_default();
    let words = Commands::new(&text).flat_map(|command| command.words);
    words.map(|word| word.matches("..").count()).max().unwrap_or(0)
}

/// What running an `md3.cfg` has set up.
struct Config {
    file: FileRef,
    /// The folder that paths start from.
    folder: String,
    parts: Vec<Part>,
    /// How many files have been run by `exec`.
    includes: usize,
    warnings: Vec<Warning>,
}

/// A model that `md3load` names, and what the commands after it say.
#[derive(Default)]
struct Part {
    name: String,
    line: usize,
    skin_lines: Vec<SkinLine>,
    clips: Vec<NamedClip>,
    link: Option<PartLink>,
}

/// One `md3skin`.
struct SkinLine {
    /// A surface's name, or `*` for all.
    mesh: String,
    image: String,
    line: usize,
}

/// One `md3link`, as the part that hangs sees it.
struct PartLink {
    parent: usize,
    tag: String,
    offset: Vec3,
}

impl SkinLine {
    fn dresses(&self, surface: &Surface) -> bool {
        self.mesh == "*" || surface.name().eq_ignore_ascii_case(&self.mesh)
    }
}

/// Running the commands.
impl Config {
    /// `None` if the folder has no `md3.cfg`.
    fn load(files: &GameFiles, folder: &str) -> Option<Self> {
        let file = files.find(&join(folder, CUBE_CONFIG))?;
        let mut config = Self {
            file: file.clone(),
            folder: folder.into(),
            parts: Vec::new(),
            includes: 0,
            warnings: Vec::new(),
        };
        config.run_file(files, &file);
        Some(config)
    }

    /// A command that fails costs only itself, and a warning.
    fn run_file(&mut self, files: &GameFiles, file: &FileRef) {
        let warning = |error: Error| error.in_file(file).into_warning(Code::DefinitionSyntax);
        let text = match file.read_decoded() {
            Ok(text) => text,
            Err(error) => return warning(error).add_to(&mut self.warnings),
        };
        for command in Commands::new(&text) {
            let is_decoded = command.words.iter().try_for_each(|word| check_word(word, command.line));
            if let Err(error) = is_decoded.and_then(|()| self.run(files, &command)) {
                warning(error).add_to(&mut self.warnings);
            }
        }
    }

    fn run(&mut self, files: &GameFiles, command: &Command<'_>) -> Result<(), Error> {
        let Some((verb, values)) = command.words.split_first() else { return Ok(()) };
        if command.is_computed {
            return command.skip_computed();
        }
        match (&*verb.to_ascii_lowercase(), values) {
            ("md3load", _) if self.parts.len() == MAX_PARTS => {
                return Err(command.error(format!("there are over {MAX_PARTS} parts")));
            }
            ("md3load", [name, ..]) => {
                let name = self.path(name, command)?;
                self.parts.push(Part { name, line: command.line, ..Part::default() });
            }
            ("md3dir", [folder, ..]) => {
                self.folder = from_cubes_folder(files, &format!("packages/models/{folder}"), &self.folder);
            }
            ("md3skin", [mesh, image, ..]) => {
                // `<dds>` and the like tell Cube how to process the image.
                let image = self.path(image.rsplit('>').next().unwrap_or(image), command)?;
                let skin_line = SkinLine { mesh: (*mesh).into(), image, line: command.line };
                self.current_part(command)?.skin_lines.push(skin_line);
            }
            ("md3anim", [names, _, ..]) => self.add_clips(names, command)?,
            ("md3link", [_, _, tag, ..]) => self.link(tag, command)?,
            ("exec", [name, ..]) => self.include(files, name, command)?,
            (verb, _) if COMMANDS.contains(&verb) => {
                return Err(command.error(format!("`{verb}` has too few values")));
            }
            _ => {}
        }
        Ok(())
    }

    /// Runs `md3anim NAMES FIRST [COUNT [FPS]]`.
    fn add_clips(&mut self, names: &str, command: &Command<'_>) -> Result<(), Error> {
        let first = command.number(2)?;
        let count = command.number(3)?.max(1.0);
        let fps = Some(command.number(4)?).filter(|&fps| fps > 0.0).unwrap_or(DEFAULT_FPS);
        let clip = Clip::from_numbers(first, count, 0.0, fps);
        let clips = &mut self.current_part(command)?.clips;
        for name in names.split('|').map(|name| name.trim_matches([' ', '*'])) {
            if clips.len() == Clip::MAX_IN_A_FILE {
                return Err(Clip::too_many(command.line));
            }
            clips.push(NamedClip::looping_by_name(if name.is_empty() { "all" } else { name }, clip));
        }
        Ok(())
    }

    /// Runs `md3link PARENT CHILD TAG [X Y Z]`.
    fn link(&mut self, tag: &str, command: &Command<'_>) -> Result<(), Error> {
        let parent = command.number(1)? as usize;
        let child = command.number(2)? as usize;
        // Cube's Y is Quake's mirrored.
        let offset = Vec3::new(command.number(4)?, -command.number(5)?, command.number(6)?);
        let Some(part) = self.parts.get_mut(child).filter(|_| parent < child) else {
            return Err(command.error(format!("part {child} must be loaded by now, and after part {parent}")));
        };
        part.link = Some(PartLink { parent, tag: tag.into(), offset });
        Ok(())
    }

    /// Runs `exec FILE`.
    fn include(&mut self, files: &GameFiles, name: &str, command: &Command<'_>) -> Result<(), Error> {
        if self.includes == MAX_INCLUDES {
            return Err(
                command.error(format!("{} is skipped: only {MAX_INCLUDES} files are run", quoted(name)))
            );
        }
        self.includes += 1;
        let file = files.find(&from_cubes_folder(files, name, &self.folder));
        self.run_file(
            files,
            &file.ok_or_else(|| command.error(format!("there is no {} to run", quoted(name))))?,
        );
        Ok(())
    }

    fn path(&self, name: &str, command: &Command<'_>) -> Result<String, Error> {
        normalize(&join(&self.folder, name))
            .ok_or_else(|| command.error(format!("{} leads out of the game folder", quoted(name))))
    }

    fn current_part(&mut self, command: &Command<'_>) -> Result<&mut Part, Error> {
        let verb = command.words[0];
        self.parts.last_mut().ok_or_else(|| command.error(format!("`{verb}` comes before any `md3load`")))
    }
}

impl Command<'_> {
    fn error(&self, cause: String) -> Error {
        Error::on_line(self.line, cause)
    }

    /// The number that is word `index` of the command. As in Cube, one that is left out is 0.
    fn number(&self, index: usize) -> Result<f32, Error> {
        let Some(word) = self.words.get(index) else { return Ok(0.0) };
        let number = word.parse().ok().filter(|number: &f32| number.is_finite());
        number.ok_or_else(|| {
            self.error(format!("expected a number in `{}`, found {}", self.words[0], quoted(word)))
        })
    }

    /// Passes over a command that cannot be run. That is a fault only if it would have changed what is seen.
    fn skip_computed(&self) -> Result<(), Error> {
        let is_used = |known: &&&str| self.words.iter().any(|word| word.contains(**known));
        let Some(used) = COMMANDS.iter().find(is_used) else { return Ok(()) };
        Err(self.error(format!(
            "`{used}` is skipped: it needs CubeScript's variables or blocks, which are not run"
        )))
    }
}

/// Describing a part.
impl Config {
    fn index_of(&self, model: &str) -> Option<usize> {
        self.parts.iter().position(|part| part.name == model)
    }

    /// Describes the part at `index`, which is `subject`, and loads all that hangs from it.
    fn describe(&self, index: usize, subject: Subject<'_>, log: &mut Log) -> Description {
        let part = &self.parts[index];
        let mut description = Description {
            clips: part.clips.clone(),
            clips_file: Some(self.file.clone()),
            is_foreign: true,
            is_declared: true,
            ..Description::default()
        };
        if !part.skin_lines.is_empty() {
            description.skins.push((DEFAULT_SKIN.into(), self.skin(part, subject, log)));
        }
        for (child_index, child) in self.parts.iter().enumerate() {
            let Some(link) = child.link.as_ref().filter(|link| link.parent == index) else { continue };
            if subject.model.tag_index(&link.tag).is_none() {
                let cause = format!("{} has no tag {} for this part", quoted(&part.name), quoted(&link.tag));
                self.warn(log, Code::MissingTag, child.line, cause);
            }
            if !subject.files.contains(&child.name) {
                self.warn(log, Code::BadModel, child.line, format!("{} is missing", quoted(&child.name)));
            }
            let Some(model) = log.optional_model(subject.files, &child.name) else { continue };
            let linked = Subject { name: &child.name, model: &model, ..subject };
            let own = linked.complete(self.describe(child_index, linked, log), log);
            description.links.push(LinkedModel {
                tag: link.tag.clone(),
                offset: link.offset,
                name: child.name.clone(),
                model,
                description: own,
            });
        }
        description
    }

    fn skin(&self, part: &Part, subject: Subject<'_>, log: &mut Log) -> Skin {
        let surfaces = subject.model.surfaces();
        let skin_lines = &part.skin_lines[..part.skin_lines.len().min(MAX_SKIN_LINES)];
        let any_is_bare = surfaces.iter().any(|surface| !skin_lines.iter().any(|line| line.dresses(surface)));
        let mut skin = Skin::default().of_file((&self.file).into());
        for skin_line in skin_lines {
            let dressed: Vec<&Surface> =
                surfaces.iter().filter(|surface| skin_line.dresses(surface)).collect();
            if dressed.is_empty() && any_is_bare {
                let hint = did_you_mean(&skin_line.mesh, surfaces.iter().map(Surface::name));
                let cause = format!("the model has no surface {}{hint}", quoted(&skin_line.mesh));
                self.warn(log, Code::MisspeltSurface, skin_line.line, cause);
            }
            for surface in dressed {
                skin.assign(surface, &skin_line.image, skin_line.line);
            }
        }
        skin
    }

    fn warn(&self, log: &mut Log, code: Code, line: usize, cause: String) {
        log.warnings.push(Warning::on_line(code, line, cause).in_file(&self.file));
    }
}

/// Finds a path from Cube's own folder, which may lie above what is mounted. Failing that, it gives the path's last
/// part in `folder`.
fn from_cubes_folder(files: &GameFiles, path: &str, folder: &str) -> String {
    let path = normalize(path).unwrap_or_default();
    let shorter = path.match_indices('/').take(MAX_FOLDERS_ABOVE).map(|(at, _)| &path[at + 1..]);
    let is_there = |tail: &&str| files.contains(tail) || !files.names_in(tail, 0).is_empty();
    let found = [path.as_str()].into_iter().chain(shorter).find(is_there);
    found.map_or_else(|| join(folder, split(&path).1), String::from)
}
