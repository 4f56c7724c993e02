//! The keywords that the game knows in a material, and the values that each takes.

use super::{Effect, Fault, words::Words};
use crate::{
    Code,
    format::text::{Token, did_you_mean, quoted},
};

const MOST_STAGES: usize = 8;
const MOST_TC_MODS: usize = 4;
const MOST_DEFORMS: usize = 3;
const MOST_ANIMATED_IMAGES: usize = 8;

pub(crate) const REJECTED: Effect =
    Effect::degraded("rejects the material, and leaves what wears it invisible");
const COMPLAINS: Effect = Effect::degraded("warns, and draws the material without it");

/// What may follow a keyword on its line. Whatever is left over is read as the next keyword.
#[derive(Clone, Copy)]
enum Value {
    /// So many words of any kind. A number is read as far as it is valid.
    Words(usize),
    /// The same, but the game is silent if they are missing.
    Optional(usize),
    /// One of these, each with the values that follow it.
    OneOf(Grammar),
    /// Three numbers in parentheses.
    Vector,
    /// A shape and four numbers. Only a colour may follow noise.
    Wave {
        takes_noise: bool,
    },
    Image,
    /// The rest of the line.
    Images,
    /// The rest of the line, whatever it holds.
    Rest,
}

/// Names, with spaces between those that take the same values.
type Grammar = &'static [(&'static str, &'static [Value])];

use Value::{Image, Images, OneOf, Optional, Rest, Vector, Words as Any};
const WAVE: Value = Value::Wave { takes_noise: false };

const MATERIAL: Grammar = &[
    ("nomipmaps nopicmip polygonOffset entityMergable portal", &[]),
    ("surfaceparm clampTime light", &[Optional(1)]),
    ("sort", &[Any(1)]),
    ("tessSize", &[Rest]),
    ("cull", &[OneOf(&[("none twosided disable back backside backsided", &[])])]),
    ("skyParms", &[Any(3)]),
    ("fogParms", &[Vector, Any(1), Rest]),
    ("deformVertexes", &[OneOf(DEFORMS)]),
];
const DEFORMS: Grammar = &[
    ("autosprite autosprite2 projectionShadow text0 text1 text2 text3 text4 text5 text6 text7", &[]),
    ("wave", &[Any(1), WAVE]),
    ("move", &[Any(3), WAVE]),
    ("bulge", &[Any(3)]),
    ("normal", &[Any(2)]),
];
const STAGE: Grammar = &[
    ("map clampMap", &[Image]),
    ("animMap", &[Any(1), Images]),
    ("videoMap", &[Any(1)]),
    ("detail depthWrite", &[]),
    ("alphaFunc", &[OneOf(&[("GT0 LT128 GE128", &[])])]),
    ("depthFunc", &[OneOf(&[("lequal equal", &[])])]),
    ("blendFunc", &[OneOf(&[("add filter blend", &[]), (SOURCES, &[OneOf(&[(DESTINATIONS, &[])])])])]),
    ("rgbGen", &[OneOf(COLOURS)]),
    ("alphaGen", &[OneOf(ALPHAS)]),
    ("tcGen texGen", &[OneOf(&[("environment lightmap texture base", &[]), ("vector", &[Vector, Vector])])]),
    ("tcMod", &[OneOf(TC_MODS), Rest]),
];
const SOURCES: &str = "GL_ONE GL_ZERO GL_DST_COLOR GL_ONE_MINUS_DST_COLOR GL_SRC_ALPHA GL_ONE_MINUS_SRC_ALPHA \
    GL_DST_ALPHA GL_ONE_MINUS_DST_ALPHA GL_SRC_ALPHA_SATURATE";
const DESTINATIONS: &str = "GL_ONE GL_ZERO GL_SRC_COLOR GL_ONE_MINUS_SRC_COLOR GL_SRC_ALPHA \
    GL_ONE_MINUS_SRC_ALPHA GL_DST_ALPHA GL_ONE_MINUS_DST_ALPHA";
const COLOURS: Grammar = &[
    (
        "identity identityLighting entity oneMinusEntity vertex exactVertex oneMinusVertex lightingDiffuse",
        &[],
    ),
    ("const", &[Vector]),
    ("wave", &[Value::Wave { takes_noise: true }]),
];
const ALPHAS: Grammar = &[
    ("identity entity oneMinusEntity vertex oneMinusVertex lightingSpecular", &[]),
    ("const", &[Optional(1)]),
    ("portal", &[Any(1)]),
    ("wave", &[WAVE]),
];
const TC_MODS: Grammar = &[
    ("entityTranslate", &[]),
    ("rotate", &[Any(1)]),
    ("scale scroll", &[Any(2)]),
    ("turb", &[Any(4)]),
    ("transform", &[Any(6)]),
    ("stretch", &[WAVE]),
];
const SHAPES: Grammar = &[("sin square triangle sawtooth inversesawtooth noise", &[])];

/// What the game makes of one material.
#[derive(Default)]
pub(crate) struct Reading {
    /// At most one for each line.
    pub faults: Vec<Fault>,
    /// The path and the line of each image. If one is missing, the game rejects the material.
    pub images: Vec<(String, usize)>,
}

/// `words` start at the opening brace.
pub(super) fn read(mut words: Words<'_>, name_line: usize) -> Reading {
    words.next();
    let mut reader = Reader { words, reading: Reading::default() };
    reader.material(name_line);
    reader.reading
}

struct Reader<'a> {
    words: Words<'a>,
    reading: Reading,
}

fn names(grammar: Grammar) -> impl Iterator<Item = &'static str> {
    grammar.iter().flat_map(|(names, _)| names.split(' '))
}

fn values_of(grammar: Grammar, word: &str) -> Option<&'static [Value]> {
    Some(grammar.iter().find(|(names, _)| names.split(' ').any(|name| name.eq_ignore_ascii_case(word)))?.1)
}

fn syntax(cause: String, effect: Effect) -> Fault {
    Fault::new(Code::ScriptSyntax, cause, effect)
}

fn too_many(what: &str, most: usize, effect: Effect) -> Fault {
    Fault::new(Code::OverLimit, format!("more than {most} {what}"), effect)
        .advising("Remove some, or combine them.")
}

impl<'a> Reader<'a> {
    fn material(&mut self, name_line: usize) {
        let (mut stages, mut deforms, mut needs_stage) = (0, 0, true);
        while let Some(word) = self.words.next().filter(|word| !word.text.starts_with('}')) {
            let keyword = word.text.to_ascii_lowercase();
            if keyword.starts_with('{') {
                stages += 1;
                if stages == MOST_STAGES + 1 {
                    self.report(word.line, too_many("stages in one material", MOST_STAGES, REJECTED));
                }
                self.stage(word);
            } else if keyword.starts_with("qer") || keyword.starts_with("q3map") {
                self.skip_line();
            } else {
                deforms += usize::from(keyword == "deformvertexes");
                if keyword == "deformvertexes" && deforms == MOST_DEFORMS + 1 {
                    self.report(word.line, too_many("deforms in one material", MOST_DEFORMS, REJECTED));
                }
                // Fog and skies have no stages, and `nodraw` is meant to be invisible.
                let value = self.words.clone().next_on_line().map(|value| value.text.to_ascii_lowercase());
                needs_stage &= keyword != "skyparms" && !matches!(value.as_deref(), Some("fog" | "nodraw"));
                self.keyword(word, MATERIAL, STAGE);
            }
        }
        if stages == 0 && needs_stage && self.reading.faults.is_empty() {
            let advice = "Add a stage with a `map`. To hide a surface, name `nodraw` in the skin.";
            self.report(name_line, syntax("this material has no stage".into(), REJECTED).advising(advice));
        }
    }

    fn stage(&mut self, brace: Token<'a>) {
        let (mut tc_mods, mut has_map, faults) = (0, false, self.reading.faults.len());
        if brace.text.len() > 1 {
            let cause = format!("the brace in {} needs white space round it", quoted(brace.text));
            self.report(brace.line, syntax(cause, REJECTED));
        }
        while let Some(word) = self.words.next().filter(|word| !word.text.starts_with('}')) {
            let keyword = word.text.to_ascii_lowercase();
            has_map |= keyword.ends_with("map");
            tc_mods += usize::from(keyword == "tcmod");
            if keyword == "tcmod" && tc_mods == MOST_TC_MODS + 1 {
                self.report(word.line, too_many("`tcMod`s in one stage", MOST_TC_MODS, Effect::CRASH));
            }
            self.keyword(word, STAGE, MATERIAL);
        }
        if !has_map && self.reading.faults.len() == faults {
            self.report(brace.line, syntax("this stage has no `map`".into(), COMPLAINS));
        }
    }

    /// `elsewhere` is the grammar of the other level, where a misplaced keyword belongs.
    fn keyword(&mut self, word: Token<'a>, grammar: Grammar, elsewhere: Grammar) {
        let outcome = match values_of(grammar, word.text) {
            Some(values) => values.iter().try_for_each(|&value| self.value(word, value)),
            None => {
                let hint = match word.text {
                    text if values_of(elsewhere, text).is_some() => " at this depth of braces".into(),
                    text if text.eq_ignore_ascii_case("twosided") => "; did you mean `cull none`?".into(),
                    text => did_you_mean(text, names(grammar)),
                };
                Err(syntax(format!("{} is not a keyword{hint}", quoted(word.text)), REJECTED))
            }
        };
        if let Err(fault) = outcome {
            self.report(word.line, fault);
            // The game has given up by now. Going on finds the material's other faults.
            while self.words.clone().next_on_line().is_some_and(|word| !matches!(word.text, "{" | "}")) {
                self.words.next();
            }
        }
    }

    fn value(&mut self, keyword: Token<'a>, value: Value) -> Result<(), Fault> {
        let name = || quoted(keyword.text);
        let lacking = |effect| syntax(format!("{} lacks a value", name()), effect);
        match value {
            Any(count) => (0..count)
                .try_for_each(|_| self.word(keyword)?.map(drop).ok_or_else(|| lacking(COMPLAINS)))?,
            Optional(count) => (0..count).try_for_each(|_| self.word(keyword).map(drop))?,
            OneOf(grammar) => {
                let word = self.word(keyword)?.ok_or_else(|| lacking(COMPLAINS))?;
                let values = values_of(grammar, word).ok_or_else(|| {
                    let hint = if word.to_ascii_lowercase().starts_with("front") {
                        "; it is the default, so delete the line".into()
                    } else {
                        did_you_mean(word, names(grammar))
                    };
                    syntax(format!("{} does not take {} there{hint}", name(), quoted(word)), COMPLAINS)
                })?;
                values.iter().try_for_each(|&value| self.value(keyword, value))?;
            }
            Vector => {
                let words: Vec<_> = (0..5).map(|_| self.word(keyword)).collect::<Result<_, _>>()?;
                if (words[0], words[4]) != (Some("("), Some(")")) {
                    let cause = format!(
                        "{} needs three numbers as `( 1 0 0 )`, with spaces round the parentheses",
                        name()
                    );
                    return Err(syntax(cause, REJECTED));
                }
            }
            Value::Wave { takes_noise } => {
                let shape = self.words.clone().next_on_line().ok_or_else(|| lacking(Effect::CRASH))?;
                if !takes_noise && shape.text.eq_ignore_ascii_case("noise") {
                    return Err(syntax(
                        format!("{} cannot follow `noise`; only `rgbGen` can", name()),
                        Effect::CRASH,
                    ));
                }
                [OneOf(SHAPES), Any(4)].into_iter().try_for_each(|value| self.value(keyword, value))?;
            }
            Image => {
                let path = self.word(keyword)?.ok_or_else(|| lacking(REJECTED))?;
                let is_made = keyword.text.eq_ignore_ascii_case("map")
                    && ["$whiteimage", "$lightmap"].iter().any(|made| made.eq_ignore_ascii_case(path));
                if !is_made && !path.starts_with('*') {
                    self.reading.images.push((path.into(), keyword.line));
                }
            }
            Images => {
                let mut count = 0;
                while let Some(path) = self.word(keyword)? {
                    count += 1;
                    if count > MOST_ANIMATED_IMAGES {
                        return Err(too_many(
                            "images in one `animMap`",
                            MOST_ANIMATED_IMAGES,
                            Effect::degraded("leaves out the rest"),
                        ));
                    }
                    self.reading.images.push((path.into(), keyword.line));
                }
            }
            Rest => while self.word(keyword)?.is_some() {},
        }
        Ok(())
    }

    /// The next word on the line. The game would take a brace for a value too, and so lose the block's end.
    fn word(&mut self, keyword: Token<'a>) -> Result<Option<&'a str>, Fault> {
        if self.words.clone().next_on_line().is_some_and(|word| word.text == "}") {
            let cause = format!(
                "{} takes the `}}` on its line for a value; put that on a new line",
                quoted(keyword.text)
            );
            return Err(syntax(cause, REJECTED));
        }
        Ok(self.words.next_on_line().map(|word| word.text))
    }

    fn skip_line(&mut self) {
        while self.words.next_on_line().is_some() {}
    }

    fn report(&mut self, line: usize, fault: Fault) {
        const MOST_FAULTS: usize = 32;
        let faults = &mut self.reading.faults;
        if faults.len() < MOST_FAULTS && faults.last().is_none_or(|last| last.line != Some(line)) {
            faults.push(fault.on_line(line));
        }
    }
}
