//! Shader scripts, and the names that lead to their materials.

use std::{collections::HashMap, rc::Rc};

use super::{
    checker::{Checker, Concern, Scope},
    finding::Draft,
    images::Mention,
};
use crate::{
    Code, GameFiles, Warning,
    assets::files::{
        FileRef,
        name::{split, split_extension},
    },
    format::text::{decode, quoted},
    material::{self, IMAGE_EXTENSIONS, Source, game_names, is_script, script_files},
    tools::game::{
        Effect, Fault, Lookup, MOST_PATH_BYTES,
        material::REJECTED,
        script::{Definition, Script},
    },
};

/// One definition of a material, as the game reads it.
#[derive(Clone)]
pub(super) struct Defined {
    pub file: FileRef,
    pub script: Rc<Script>,
    index: usize,
}

impl Defined {
    pub fn definition(&self) -> &Definition {
        &self.script.definitions[self.index]
    }
}

/// Each material's definitions, the one that the game takes first.
type Index = HashMap<String, Vec<Defined>>;

/// The scripts that have been read as the game reads them.
#[derive(Default)]
pub(super) struct Scripts {
    read: HashMap<FileRef, Result<Rc<Script>, Fault>>,
    skipped: HashMap<FileRef, Vec<usize>>,
    /// For the files last asked about, without and with the built-in ones.
    indexes: [Option<(GameFiles, Rc<Index>)>; 2],
}

impl Scripts {
    /// A file that cannot be read defines nothing.
    fn read(&mut self, file: &FileRef) -> Result<Rc<Script>, Fault> {
        let read = |file: &FileRef| {
            let bytes = file.read_text().unwrap_or_default();
            let as_saved = Script::read(&bytes);
            let is_plain = bytes.is_ascii()
                && !bytes.contains(&0)
                && !bytes.contains(&b'`')
                && (bytes.contains(&b'\n') || !bytes.contains(&b'\r'));
            if !is_plain
                && let Ok(decoded) = Script::read(decode(&bytes).unwrap_or_default().as_bytes())
                && as_saved.as_ref().map_or(0, |script| script.definitions.len()) < decoded.definitions.len()
            {
                return Err(Fault::new(Code::Encoding, "", Effect::IGNORED_SCRIPT).of_encoding(&bytes));
            }
            as_saved.map(Rc::new)
        };
        self.read.entry(file.clone()).or_insert_with_key(read).clone()
    }

    /// The lines that the loader skips too.
    fn skipped_lines(&mut self, file: &FileRef) -> &[usize] {
        let lines = |file: &FileRef| loader_warnings(file).iter().filter_map(Warning::line).collect();
        self.skipped.entry(file.clone()).or_insert_with_key(lines)
    }

    fn index(&mut self, game: Lookup<'_>) -> Rc<Index> {
        let slot = usize::from(game.has_built_in);
        if let Some((_, index)) = self.indexes[slot].as_ref().filter(|(files, _)| files.is_same(game.files)) {
            return index.clone();
        }
        let mut index = Index::new();
        for file in script_files(game.files).into_iter().map(|found| found.file) {
            let Some(script) = self.read(&file).ok().filter(|_| game.has_built_in || !file.is_built_in())
            else {
                continue;
            };
            for (at, definition) in script.definitions.iter().enumerate() {
                let defined = Defined { file: file.clone(), script: script.clone(), index: at };
                index.entry(definition.name.clone()).or_default().push(defined);
            }
        }
        self.indexes[slot].insert((game.files.clone(), index.into())).1.clone()
    }

    /// The definition that the game takes for the name in a skin or a surface.
    pub fn find(&mut self, game: Lookup<'_>, name: &str) -> Option<Defined> {
        let stem = split_extension(name).0;
        let key = stem[..stem.floor_char_boundary(MOST_PATH_BYTES)].to_lowercase();
        self.index(game).get(&key)?.first().cloned()
    }
}

impl Checker {
    /// The material or the plain image that a skin or a surface names.
    pub fn material(&mut self, scope: Scope<'_>, mention: Mention<'_>) {
        if let Some(defined) = self.scripts.find(scope.game, mention.path) {
            self.material_syntax(&defined);
            self.rivals(scope, &defined);
            for (path, line) in &defined.script.material(defined.definition()).images {
                self.image_path(scope, Mention { path, file: &defined.file, line: Some(*line) }, REJECTED);
            }
            return;
        }
        if self.is_shadowed(scope, mention) {
            return;
        }
        if self.minds_only_crashes() {
            if crate::tools::game::image::find(scope.game, mention.path).is_some() {
                self.image_path(scope, mention, Effect::INVISIBLE);
            }
            return;
        }
        let material = self.materials.named_in(scope.files(), scope.folder, mention.path);
        match &material.source {
            Source::NoDraw => {}
            Source::Script { file, line } => {
                self.unseen_definition(scope, mention, file, *line);
                material
                    .warnings
                    .iter()
                    .filter(|warning| warning.code() == Code::MissingImage)
                    .for_each(|warning| self.add(Draft::of_warning(warning, "")));
            }
            Source::Missing { .. } if let Some(stray) = stray_script(scope, mention.path) => {
                let cause = "defines materials, but only `scripts/NAME.shader` is read";
                self.add(Draft::new(Code::MisplacedFile, stray, cause).in_game(Effect::IGNORED_SCRIPT));
            }
            _ => self.image_path(scope, mention, Effect::INVISIBLE),
        }
    }

    /// Says why the game misses the definition that the loader found on `line` of the script called `label`.
    fn unseen_definition(&mut self, scope: Scope<'_>, mention: Mention<'_>, label: &str, line: usize) {
        let mut files = script_files(scope.files()).into_iter().map(|found| found.file);
        let Some(file) = files.find(|file| file.to_string() == label) else { return };
        let Some(script) = self.script_structure(&file) else { return };
        let Some(Definition { name, .. }) =
            script.definitions.iter().find(|definition| definition.line == line)
        else {
            return;
        };
        let (stem, extension) = split_extension(name);
        let has_extension = IMAGE_EXTENSIONS.contains(&extension);
        // With an image of that name, the surface still shows.
        let is_plain = crate::tools::game::image::find(scope.game, mention.path).is_some();
        let effect =
            if is_plain { Effect::degraded("draws the plain image in its place") } else { Effect::INVISIBLE };
        let draft = if has_extension || name.contains('\\') {
            let right = quoted(&if has_extension { stem } else { name }.replace('\\', "/"));
            let cause = format!("a material's name has no extension and no backslash; did you mean {right}?");
            Draft::new(Code::ScriptSyntax, &file, cause).on_line(line)
        } else {
            mention.wrong_path(scope, name, file.is_built_in())
        };
        self.add(draft.only_in_game(effect));
    }

    /// The script, unless the game drops it.
    fn script_structure(&mut self, file: &FileRef) -> Option<Rc<Script>> {
        let fault = match self.scripts.read(file) {
            Ok(script) => return Some(script),
            Err(fault) => fault,
        };
        // What else the loader skips will be wrong once the game reads the file.
        let (same, others): (Vec<_>, Vec<_>) =
            loader_warnings(file).into_iter().partition(|warning| warning.line() == fault.line);
        self.warnings(&others);
        self.add(Draft { only_ioquake3: same.is_empty(), ..Draft::of_fault(fault, file) });
        None
    }

    fn material_syntax(&mut self, defined: &Defined) {
        let faults = defined.script.material(defined.definition()).faults;
        let skipped =
            if faults.is_empty() { Vec::new() } else { self.scripts.skipped_lines(&defined.file).to_vec() };
        for fault in faults {
            let only_ioquake3 = fault.line.is_none_or(|line| !skipped.contains(&line));
            self.add(Draft { only_ioquake3, ..Draft::of_fault(fault, &defined.file) });
        }
    }

    /// Reports each different definition, in a script that was asked about, that loses to `winner`.
    fn rivals(&mut self, scope: Scope<'_>, winner: &Defined) {
        let Definition { name, line, .. } = winner.definition();
        let index = self.scripts.index(scope.game);
        for loser in index.get(name).into_iter().flatten().skip(1).take(8) {
            let is_same = loser.script.words(loser.definition()).eq(winner.script.words(winner.definition()));
            if is_same || !self.own_scripts.contains(&loser.file) {
                continue;
            }
            let own_line = loser.definition().line;
            let place = if loser.file == winner.file {
                format!("on line {line}")
            } else {
                format!("in {}, line {line}", winner.file)
            };
            let cause = format!("material {} is also defined {place}", quoted(name));
            let shown = self.materials.named_in(scope.files(), scope.folder, name).source;
            let draft = Draft::new(Code::DuplicateMaterial, &loser.file, cause).on_line(own_line);
            self.add(if shown == (Source::Script { file: loser.file.to_string(), line: own_line }) {
                draft.only_in_game(Effect::degraded("takes that one, though this one is drawn here"))
            } else {
                Draft { cause: format!("{}, and the game takes that one", draft.cause), ..draft }
            });
        }
    }

    /// Images are not sought, since most of a game's scripts are for its maps.
    pub fn script_job(&mut self, scope: Scope<'_>, name: &str, file: &FileRef) {
        if self.or_report(Code::BadScript, file.read_text()).is_none() {
            return;
        }
        let is_read = is_script(name) || scope.folder.is_empty();
        self.with(if is_read { Concern::All } else { Concern::Loader }, |checker| {
            let Some(script) = checker.script_structure(file) else { return };
            for (index, Definition { name, .. }) in script.definitions.iter().enumerate() {
                let defined = Defined { file: file.clone(), script: script.clone(), index };
                let winner = checker.scripts.find(scope.game, name);
                let is_winner =
                    winner.as_ref().is_none_or(|winner| winner.file == *file && winner.index == index);
                let concern = if is_winner { checker.concern_for_unused(name) } else { Concern::Loader };
                checker.with(concern, |checker| checker.material_syntax(&defined));
                // A script that sets out to replace an installed material does not.
                if let Some(winner) = winner.filter(|winner| !checker.own_scripts.contains(&winner.file)) {
                    checker.rivals(scope, &winner);
                }
            }
        });
    }
}

fn loader_warnings(file: &FileRef) -> Vec<Warning> {
    material::Script::load(file).map(|script| script.syntax_warnings()).unwrap_or_default()
}

/// A file that defines the material `path`, in a place or under a name that the game does not read.
fn stray_script(scope: Scope<'_>, path: &str) -> Option<FileRef> {
    let files = scope.files();
    let places = [(scope.folder, 1), ("", 0), ("scripts", 3), ("script", 0), ("shaders", 0), ("shader", 0)];
    let names = places.into_iter().flat_map(|(folder, depth)| files.names_in(folder, depth));
    let could_be = |name: &String| {
        !is_script(name)
            && (split(name).1.contains(".shader") || (name.starts_with("scripts/") && name.ends_with(".txt")))
    };
    let keys = game_names(path);
    let defines_it = |file: &FileRef| {
        let script = material::Script::load(file);
        script.is_ok_and(|script| {
            script.names().any(|name| keys.iter().any(|key| name == split_extension(key).0))
        })
    };
    names.filter(could_be).filter_map(|name| files.find(&name)).find(defines_it)
}
