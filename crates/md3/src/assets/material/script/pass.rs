//! One stage of a script, between its braces.

use super::arguments::{Arguments, Fault, number, unknown};
use crate::{
    Code, Warning,
    format::text::{Lexer, quoted},
    material::{
        AlphaGen, AlphaTest, Factor, Map, RgbGen, Stage, TcGen, TcMod, WaveShape, resolve::find_image,
        search::Place,
    },
};

/// The game's limits are 8 and 4; later engines raised them.
const MAX_IMAGES: usize = 64;
const MAX_TC_MODS: usize = 8;

/// The keywords of a stage that stand alone on a line.
pub(super) const WITHOUT_VALUES: &str = "depthwrite detail";

/// A stage whose images have not been sought yet.
pub(super) struct Pass {
    pub stage: Stage,
    /// The line that names the images, or else the opening brace's.
    pub line: usize,
    images: Vec<String>,
    fps: Option<f32>,
    forces_depth_write: bool,
    /// Whether the stage is a normal map or the like, for another engine's lighting.
    is_foreign: bool,
}

impl Pass {
    fn new(line: usize, images: Vec<String>) -> Self {
        Self {
            stage: Stage::new(Map::White),
            line,
            images,
            fps: None,
            forces_depth_write: false,
            is_foreign: false,
        }
    }

    pub fn of_image(image: &str, line: usize) -> Self {
        Self::new(line, vec![image.into()])
    }

    /// Reads up to and including the closing brace.
    pub fn parse(tokens: &mut Lexer<'_>, line: usize, warnings: &mut Vec<Warning>) -> Self {
        let mut pass = Self::new(line, Vec::new());
        // Stages do not nest, so an opening brace means that this one's closing brace was forgotten.
        while let Some(token) = tokens.next_if(|token| token.text != "{").filter(|token| token.text != "}") {
            let mut arguments = Arguments::new(tokens, token);
            let outcome = pass.keyword(&mut arguments);
            arguments.finish(outcome, warnings);
        }
        pass
    }

    /// A missing image makes the first stage a placeholder, and drops a later one. With no `places`, images
    /// are not sought.
    pub fn into_stage(
        self,
        places: &[Place<'_>],
        is_first: bool,
        warnings: &mut Vec<Warning>,
    ) -> Option<Stage> {
        let Self { mut stage, line, images: names, fps, forces_depth_write, is_foreign } = self;
        if is_foreign {
            return None;
        }
        stage.blend = stage.blend.filter(|&factors| factors != (Factor::One, Factor::Zero));
        stage.depth_write = forces_depth_write || stage.blend.is_none();
        match names.first() {
            None => Warning::on_line(Code::ScriptSyntax, line, "this stage has no `map`").add_to(warnings),
            Some(name) if name.starts_with(['$', '*']) || places.is_empty() => return Some(stage),
            Some(_) => {}
        }
        let mut images = Vec::new();
        for name in &names {
            match find_image(places, name) {
                Ok(image) => images.push(image),
                Err(sought) => {
                    let cause = format!("texture {} is missing; sought {sought}", quoted(name));
                    Warning::on_line(Code::MissingImage, line, cause).add_to(warnings);
                }
            }
        }
        stage.map = match (fps, images.first()) {
            (_, None) => is_first.then_some(Map::Placeholder)?,
            (Some(fps), Some(_)) => Map::Animated { fps, images },
            (None, Some(image)) => Map::Image(image.clone()),
        };
        Some(stage)
    }

    fn keyword(&mut self, arguments: &mut Arguments<'_, '_>) -> Result<(), Fault> {
        let keyword = arguments.keyword.text.to_ascii_lowercase();
        let stage = &mut self.stage;
        match keyword.as_str() {
            "map" | "clampmap" | "map32" | "mapnocomp" | "diffusemap" | "lightmap" => {
                stage.clamp = keyword == "clampmap";
                self.images = vec![arguments.word()?.into()];
                self.fps = None;
                self.line = arguments.keyword.line;
            }
            "animmap" | "clampanimmap" | "animclampmap" | "oneshotanimmap" => {
                stage.clamp = keyword.contains("clamp");
                self.fps = Some(arguments.number()?.max(0.0));
                self.line = arguments.keyword.line;
                self.images = std::iter::from_fn(|| arguments.optional_word())
                    .take(MAX_IMAGES)
                    .map(Into::into)
                    .collect();
                arguments.skip_line();
            }
            "videomap" => self.images = vec![format!("${}", arguments.word()?)],
            "blendfunc" | "blend" => stage.blend = Some(blend(arguments)?),
            "alphafunc" => stage.alpha_test = Some(alpha_test(&arguments.lower_word()?)?),
            "depthfunc" => stage.depth_equal = arguments.lower_word()? == "equal",
            "depthwrite" => self.forces_depth_write = true,
            "rgbgen" => stage.rgb_gen = rgb_gen(arguments)?,
            "alphagen" => stage.alpha_gen = alpha_gen(arguments)?,
            "tcgen" | "texgen" => stage.tc_gen = tc_gen(arguments)?,
            "tcmod" if stage.tc_mods.len() == MAX_TC_MODS => return Err("too many".into()),
            "tcmod" => stage.tc_mods.extend(tc_mod(arguments)?),
            "stage" => self.is_foreign = !matches!(&*arguments.lower_word()?, "diffusemap" | "colormap"),
            "detail" | "glow" | "fog" | "nofog" => {
                arguments.word_if(|word| matches!(word, "on" | "off"));
            }
            "map16"
            | "mapcomp"
            | "normalmap"
            | "specularmap"
            | "glowmap"
            | "normalscale"
            | "specularscale"
            | "specularreflectance"
            | "specularexponent"
            | "gloss"
            | "roughness"
            | "parallaxdepth" => {
                arguments.skip_line();
            }
            _ => return Err("unknown keyword".into()),
        }
        Ok(())
    }
}

fn blend(arguments: &mut Arguments<'_, '_>) -> Result<(Factor, Factor), Fault> {
    Ok(match arguments.lower_word()?.as_str() {
        "add" | "gl_add" => (Factor::One, Factor::One),
        "filter" => (Factor::DstColor, Factor::Zero),
        "blend" => (Factor::SrcAlpha, Factor::OneMinusSrcAlpha),
        source => (factor(source)?, factor(&arguments.lower_word()?)?),
    })
}

fn factor(word: &str) -> Result<Factor, Fault> {
    Ok(match word.trim_end_matches(',') {
        "gl_zero" => Factor::Zero,
        "gl_one" => Factor::One,
        "gl_src_color" => Factor::SrcColor,
        "gl_one_minus_src_color" => Factor::OneMinusSrcColor,
        "gl_dst_color" => Factor::DstColor,
        "gl_one_minus_dst_color" => Factor::OneMinusDstColor,
        "gl_src_alpha" => Factor::SrcAlpha,
        "gl_one_minus_src_alpha" => Factor::OneMinusSrcAlpha,
        "gl_dst_alpha" => Factor::DstAlpha,
        "gl_one_minus_dst_alpha" => Factor::OneMinusDstAlpha,
        "gl_src_alpha_saturate" => Factor::SrcAlphaSaturate,
        other => return Err(unknown(other)),
    })
}

fn alpha_test(word: &str) -> Result<AlphaTest, Fault> {
    match word {
        "gt0" => Ok(AlphaTest::Gt0),
        "lt128" => Ok(AlphaTest::Lt128),
        "ge128" | "ge192" => Ok(AlphaTest::Ge128),
        other => Err(unknown(other)),
    }
}

fn rgb_gen(arguments: &mut Arguments<'_, '_>) -> Result<RgbGen, Fault> {
    Ok(match arguments.lower_word()?.as_str() {
        "identity" | "identitylighting" => RgbGen::Identity,
        "lightingdiffuse" | "lightingdiffuseentity" => RgbGen::LightingDiffuse,
        "const" | "constant" => RgbGen::Constant(arguments.numbers()?),
        "wave" => RgbGen::Wave(arguments.wave()?),
        "entity" => RgbGen::Entity,
        "oneminusentity" => RgbGen::OneMinusEntity,
        "vertex" | "exactvertex" | "vertexlit" | "exactvertexlit" => RgbGen::Vertex,
        "oneminusvertex" => RgbGen::OneMinusVertex,
        other => return Err(unknown(other)),
    })
}

fn alpha_gen(arguments: &mut Arguments<'_, '_>) -> Result<AlphaGen, Fault> {
    Ok(match arguments.lower_word()?.as_str() {
        "identity" | "vertex" | "portal" => AlphaGen::Identity,
        "oneminusvertex" => AlphaGen::Constant(0.0),
        "lightingspecular" => AlphaGen::LightingSpecular,
        "const" | "constant" => AlphaGen::Constant(arguments.number()?),
        "wave" => AlphaGen::Wave(arguments.wave()?),
        "entity" => AlphaGen::Entity,
        "oneminusentity" => AlphaGen::OneMinusEntity,
        other => return Err(unknown(other)),
    })
}

fn tc_gen(arguments: &mut Arguments<'_, '_>) -> Result<TcGen, Fault> {
    Ok(match arguments.lower_word()?.as_str() {
        "base" | "texture" | "lightmap" => TcGen::Base,
        "environment" | "environmentmodel" | "firerisenv" => TcGen::Environment,
        "vector" => TcGen::Vector(arguments.numbers()?, arguments.numbers()?),
        other => return Err(unknown(other)),
    })
}

fn tc_mod(arguments: &mut Arguments<'_, '_>) -> Result<Option<TcMod>, Fault> {
    Ok(Some(match arguments.lower_word()?.as_str() {
        "scroll" => TcMod::Scroll(arguments.numbers()?),
        "scale" => TcMod::Scale(arguments.numbers()?),
        "rotate" => TcMod::Rotate(arguments.number()?),
        "stretch" => TcMod::Stretch(arguments.wave()?),
        "turb" => {
            // It takes no shape, but people write one.
            arguments.word_if(|word| number(word).is_none());
            TcMod::Turbulent(arguments.wave_of(WaveShape::Sin)?)
        }
        "transform" => TcMod::Transform([arguments.numbers()?, arguments.numbers()?, arguments.numbers()?]),
        "swap" => TcMod::Transform([[0.0, -1.0], [1.0, 0.0], [0.0, 1.0]]),
        "entitytranslate" => return Ok(None),
        other => return Err(unknown(other)),
    }))
}
