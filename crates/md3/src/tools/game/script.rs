//! A shader script as the game splits it into materials. One misplaced brace costs the whole file.

use std::ops::Range;

use super::{
    Effect, Fault,
    material::{self, Reading},
    words::{Ending, Words, text_of},
};
use crate::{
    Code,
    format::text::{Token, quoted},
};

pub(crate) struct Script {
    text: String,
    pub definitions: Vec<Definition>,
}

pub(crate) struct Definition {
    /// The material's name as it is written, in lower case.
    pub name: String,
    pub line: usize,
    /// The text from after the name to after the closing brace.
    body: Range<usize>,
}

impl Script {
    /// Fails if the game drops the whole file.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let text = text_of(bytes);
        let mut words = Words::new(&text, 1, Ending::Space);
        let mut definitions = Vec::new();
        while let Some(name) = words.next() {
            let start = text.len() - words.remaining();
            skip_body(name, &mut words).map_err(|fault| touching_brace(&text).unwrap_or(fault))?;
            let body = start..text.len() - words.remaining();
            definitions.push(Definition { name: name.text.to_lowercase(), line: name.line, body });
        }
        Ok(Self { text, definitions })
    }

    /// The definition whose name is on `line`.
    pub fn definition_on(&self, line: usize) -> Option<&Definition> {
        let index = self.definitions.partition_point(|definition| definition.line < line);
        self.definitions.get(index).filter(|definition| definition.line == line)
    }

    fn body(&self, definition: &Definition) -> &str {
        &self.text[definition.body.clone()]
    }

    pub(super) fn words(&self, definition: &Definition) -> impl Iterator<Item = String> {
        Words::new(self.body(definition), 1, Ending::Comment).map(|word| word.text.to_lowercase())
    }

    pub(super) fn material(&self, definition: &Definition) -> Reading {
        material::read(Words::new(self.body(definition), definition.line, Ending::Comment), definition.line)
    }
}

fn skip_body(name: Token<'_>, words: &mut Words<'_>) -> Result<(), Fault> {
    let fault = |line, cause: String| {
        Err(Fault::new(Code::ScriptSyntax, cause, Effect::IGNORED_SCRIPT).on_line(line))
    };
    let material = quoted(name.text);
    match words.next() {
        _ if name.text == "}" => return fault(name.line, "this `}` closes nothing".into()),
        _ if name.text == "{" => return fault(name.line, "this block has no name".into()),
        Some(word) if word.text == "{" => {}
        Some(word) => {
            return fault(
                word.line,
                format!("{} follows the name {material}, in place of `{{`", quoted(word.text)),
            );
        }
        None => return fault(name.line, format!("{material} has no `{{` after it")),
    }
    let mut depth = 1;
    while depth > 0 {
        match words.next().map(|word| word.text) {
            Some("{") => depth += 1,
            Some("}") => depth -= 1,
            Some(_) => {}
            None => return fault(name.line, format!("material {material} lacks a closing `}}`")),
        }
    }
    Ok(())
}

/// The first brace that the game does not count, which is then the true cause of an imbalance.
fn touching_brace(text: &str) -> Option<Fault> {
    let word = Words::new(text, 1, Ending::Space)
        .find(|word| word.text.len() > 1 && word.text.contains(['{', '}']))?;
    let cause = format!("the brace in {} needs white space round it", quoted(word.text));
    Some(Fault::new(Code::ScriptSyntax, cause, Effect::IGNORED_SCRIPT).on_line(word.line))
}
