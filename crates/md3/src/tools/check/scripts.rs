//! What is wrong with a shader script.

use std::rc::Rc;

use super::{
    checker::{Checker, Usage},
    draft::Draft,
    scope::{Reference, Scope},
};
use crate::{
    Code, Warning,
    assets::files::FileRef,
    format::text::quoted,
    material::{self, Source, is_script},
    tools::game::{Effect, script::Script, scripts::Defined},
};

/// More definitions of one material than this are not compared.
const MAX_RIVALS: usize = 8;
/// The most lines that are reported of a script that the game drops whole.
const MAX_SKIPPED_LINES: usize = 32;

impl Checker {
    /// A missing image is not reported here, since most of a game's scripts are for its maps.
    pub fn script_job(&mut self, scope: Scope<'_>, name: &str, file: &FileRef) {
        if self.or_report(Code::BadScript, file.read_text()).is_none() {
            return;
        }
        // A script at the top may be one that was named by itself, and could be installed anywhere.
        let is_read = is_script(name) || scope.folder.is_empty();
        self.with(if is_read { Usage::Drawn } else { Usage::NotLoaded }, |checker| {
            let Some(script) = checker.script_structure(file) else { return };
            for defined in Defined::all_in(file, &script) {
                checker.definition(scope, &defined);
            }
        });
    }

    fn definition(&mut self, scope: Scope<'_>, defined: &Defined) {
        let name = &defined.definition().name;
        let winner = self.scripts.find(scope.game, name);
        let is_winner = winner.as_ref().is_none_or(|winner| winner == defined);
        let usage = if is_winner { self.usage_of_unused(name) } else { Usage::NotLoaded };
        self.with(usage, |checker| {
            checker.material_syntax(defined);
            for (path, line) in &defined.read().images {
                checker.quake3_path(scope, Reference { path, file: &defined.file, line: Some(*line) }, path);
            }
        });
        // A script that sets out to replace an installed material does not.
        if let Some(winner) = winner.filter(|winner| !self.own_scripts.contains(&winner.file)) {
            self.rival_definitions(scope, &winner);
        }
    }

    /// The script as the game splits it into materials, unless the game drops it.
    pub fn script_structure(&mut self, file: &FileRef) -> Option<Rc<Script>> {
        let fault = match self.scripts.read(file) {
            Ok(script) => return Some(script),
            Err(fault) => fault,
        };
        // What else the loader skips will be wrong once the game reads the file.
        let (same, others): (Vec<Warning>, Vec<Warning>) =
            loader_warnings(file).into_iter().partition(|warning| warning.line() == fault.line);
        self.add_warnings(&others[..others.len().min(MAX_SKIPPED_LINES)]);
        self.add(Draft::of_fault(fault, file).only_ioquake3_if(same.is_empty()));
        None
    }

    /// A line that both readers skip is one finding. On another engine's line, they have different things to say.
    pub fn material_syntax(&mut self, defined: &Defined) {
        let reading = defined.read();
        for fault in reading.faults {
            let skipped = fault.line.and_then(|line| self.skipped_by_loader(&defined.file, line));
            let is_foreign = fault.line.is_some_and(|line| reading.foreign_lines.contains(&line));
            self.add(Draft::of_fault(fault, &defined.file).only_ioquake3_if(is_foreign || skipped.is_none()));
            if let Some(warning) = skipped.filter(|_| is_foreign) {
                self.add(Draft::of_warning(&warning));
            }
        }
    }

    fn skipped_by_loader(&mut self, script: &FileRef, line: usize) -> Option<Warning> {
        let with_line = |warning: Warning| Some((warning.line()?, warning));
        let by_line = || loader_warnings(script).into_iter().filter_map(with_line).collect();
        self.skipped_lines.entry(script.clone()).or_insert_with(by_line).get(&line).cloned()
    }

    /// Reports each different definition, in a script that was asked about, that loses to `winner`.
    pub fn rival_definitions(&mut self, scope: Scope<'_>, winner: &Defined) {
        let name = &winner.definition().name;
        let winning_line = winner.definition().line;
        for loser in self.scripts.losers(scope.game, name, MAX_RIVALS) {
            if !self.own_scripts.contains(&loser.file) || loser.words().eq(winner.words()) {
                continue;
            }
            let line = loser.definition().line;
            let place = if loser.file == winner.file {
                format!("on line {winning_line}")
            } else {
                format!("in {}, line {winning_line}", winner.file)
            };
            let cause = format!("material {} is also defined {place}", quoted(name));
            let draft = |cause: String| Draft::new(Code::DuplicateMaterial, &loser.file, cause).on_line(line);
            let drawn_here = self.materials.named_in(scope.files(), scope.folder, name).source;
            self.add(if drawn_here == (Source::Script { file: loser.file.to_string(), line }) {
                draft(cause).only_in_game(Effect::degraded("takes that one, though this one is drawn here"))
            } else {
                draft(format!("{cause}, and the game takes that one"))
            });
        }
    }
}

fn loader_warnings(file: &FileRef) -> Vec<Warning> {
    material::Script::load(file).map(|script| script.syntax_warnings()).unwrap_or_default()
}
