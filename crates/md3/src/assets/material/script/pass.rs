//! One stage of a script, between its braces.

use super::{
    arguments::{Arguments, Fault, Tokens, number, unknown},
    keywords::{ImageKeyword, Images, Role, STAGE, STAGE_ROLES, StageKeyword, look_up},
    report::Report,
};
use crate::{
    Code,
    material::{AlphaGen, AlphaTest, Factor, Map, RgbGen, Stage, TcGen, TcMod, WaveShape},
};

/// The game's limits are 8 and 4; later engines raised them.
const MAX_IMAGES: usize = 64;
const MAX_TC_MODS: usize = 8;

/// An image as a script names it.
pub(super) struct NamedImage {
    pub role: Role,
    pub path: String,
    pub line: usize,
}

/// A stage whose images have not been sought yet.
pub(super) struct Pass {
    pub stage: Stage,
    pub images: Vec<NamedImage>,
    /// How many of the colour images show in a second, if they take turns.
    pub fps: Option<f32>,
    pub forces_depth_write: bool,
    pub is_lit: bool,
    /// Whether an image that is named after the colour image is a decal for it.
    pub seeks_decal: bool,
    /// What the colour image really is for; `None` if the stage is an effect that is not drawn.
    role: Option<Role>,
}

impl Pass {
    pub fn new() -> Self {
        Self {
            stage: Stage::new(Map::White),
            images: Vec::new(),
            fps: None,
            forces_depth_write: false,
            is_lit: false,
            seeks_decal: false,
            role: Some(Role::Colour),
        }
    }

    pub fn of_image(image: NamedImage) -> Self {
        Self { images: vec![image], is_lit: true, ..Self::new() }
    }

    /// Reads from after the opening brace, which is on `line`, to the closing one. `name` is the material's.
    /// `None` if the stage is not drawn.
    pub fn parse(tokens: &mut Tokens<'_>, line: usize, name: &str, report: &mut Report) -> Option<Self> {
        let mut pass = Self::new();
        let earlier_warnings = report.warnings.len();
        // Stages do not nest, so an opening brace means that this one's closing brace was forgotten.
        while let Some(token) = tokens.next_if(|token| token.text != "{").filter(|token| token.text != "}") {
            let mut arguments = Arguments::new(tokens, token, report);
            let outcome = pass.keyword(&mut arguments, name);
            arguments.finish(outcome, report);
        }
        let role = pass.role?;
        for image in pass.images.iter_mut().filter(|image| image.role == Role::Colour) {
            image.role = role;
        }
        if pass.images.is_empty() && report.warnings.len() == earlier_warnings {
            report.add(Code::ScriptSyntax, line, "this stage has no `map`");
        }
        Some(pass)
    }

    fn keyword(&mut self, arguments: &mut Arguments<'_, '_>, name: &str) -> Result<(), Fault> {
        let stage = &mut self.stage;
        match look_up(STAGE, arguments.keyword.text).ok_or("unknown keyword")? {
            StageKeyword::Images(keyword) => self.images(keyword, arguments, name)?,
            StageKeyword::BlendFunc => match arguments.word_if(|word| look_up(STAGE_ROLES, word).is_some()) {
                // Dæmon also takes `blend` for `stage`.
                Some(role) => self.take_role(role)?,
                None => stage.blend = Some(blend(arguments)?),
            },
            StageKeyword::AlphaFunc => stage.alpha_test = Some(alpha_test(&arguments.lower_word()?)?),
            StageKeyword::DepthFunc => stage.depth_equal = is_depth_equal(&arguments.lower_word()?)?,
            StageKeyword::DepthWrite => self.forces_depth_write = true,
            StageKeyword::RgbGen => stage.rgb_gen = rgb_gen(arguments)?,
            StageKeyword::AlphaGen => stage.alpha_gen = alpha_gen(arguments)?,
            StageKeyword::TcGen => stage.tc_gen = tc_gen(arguments)?,
            StageKeyword::TcMod if stage.tc_mods.len() == MAX_TC_MODS => return Err("too many".into()),
            StageKeyword::TcMod => stage.tc_mods.extend(tc_mod(arguments)?),
            StageKeyword::Clamp => stage.clamp = true,
            StageKeyword::Role => self.take_role(arguments.word()?)?,
            StageKeyword::Switch => {
                arguments.word_if(|word| matches!(word, "on" | "off"));
            }
            StageKeyword::Ignored => arguments.skip_line(),
            StageKeyword::NotDrawn => return Err(Fault::NotDrawn),
            StageKeyword::StageNotDrawn => {
                self.role = None;
                return Err(Fault::NotDrawn);
            }
        }
        Ok(())
    }

    fn take_role(&mut self, word: &str) -> Result<(), Fault> {
        self.role = look_up(STAGE_ROLES, word).flatten();
        self.is_lit |= word.eq_ignore_ascii_case("diffuseMap");
        match look_up(STAGE_ROLES, word) {
            Some(Some(_)) => Ok(()),
            Some(None) => Err(Fault::NotDrawn),
            None => Err(unknown(word)),
        }
    }

    /// Reads the images after a keyword. They replace any earlier ones in the same roles.
    fn images(
        &mut self,
        keyword: ImageKeyword,
        arguments: &mut Arguments<'_, '_>,
        name: &str,
    ) -> Result<(), Fault> {
        let mut fps = None;
        let named: Vec<(Role, &str)> = match keyword.images {
            Images::Roles(&[role]) => vec![(role, arguments.word()?)],
            Images::Roles(roles) => {
                // A number among Qfusion's images is the depth of the bumps. With none, the material's name is meant.
                let mut paths = arguments.rest();
                paths.retain(|path| path.parse::<f32>().is_err());
                if paths.is_empty() {
                    paths.push(name);
                }
                self.seeks_decal = paths.len() == 1;
                roles.iter().copied().zip(paths).filter(|(_, path)| *path != "-").collect()
            }
            Images::Loop | Images::Once => {
                fps = Some(arguments.number()?.max(0.0));
                arguments.rest().into_iter().take(MAX_IMAGES).map(|path| (Role::Colour, path)).collect()
            }
        };
        let (first_role, _) = *named.first().ok_or("a value is missing")?;
        if first_role == Role::Colour {
            self.fps = fps;
            self.is_lit |= keyword.is_lit;
            self.stage.clamp |= keyword.clamps;
            self.stage.holds_last_image = matches!(keyword.images, Images::Once);
        }
        self.images.retain(|image| named.iter().all(|(role, _)| *role != image.role));
        let line = arguments.line;
        self.images.extend(named.into_iter().map(|(role, path)| NamedImage {
            role,
            path: path.into(),
            line,
        }));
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
        "ge128" => Ok(AlphaTest::Ge128),
        "ge192" => Ok(AlphaTest::Ge192),
        other => Err(unknown(other)),
    }
}

fn is_depth_equal(word: &str) -> Result<bool, Fault> {
    match word {
        "equal" => Ok(true),
        "lequal" => Ok(false),
        "disable" => Err(Fault::NotDrawn),
        other => Err(unknown(other)),
    }
}

fn rgb_gen(arguments: &mut Arguments<'_, '_>) -> Result<RgbGen, Fault> {
    Ok(match arguments.lower_word()?.as_str() {
        "identity" | "identitylighting" => RgbGen::Identity,
        "lightingdiffuse" | "lightingdiffuseentity" => RgbGen::LightingDiffuse,
        "const" | "constant" => RgbGen::Constant(colour(arguments)?),
        "wave" => RgbGen::Wave(arguments.wave()?),
        "entity" => RgbGen::Entity,
        "oneminusentity" => RgbGen::OneMinusEntity,
        "vertex" | "exactvertex" | "vertexlit" | "exactvertexlit" => RgbGen::Vertex,
        "oneminusvertex" => RgbGen::OneMinusVertex,
        // Like the entity's colour, a team's comes from the game. The team's number is dropped.
        "teamcolor" | "custom" => RgbGen::Entity,
        "teamcolorwave" | "customcolorwave" => {
            arguments.number()?;
            RgbGen::Wave(arguments.wave()?)
        }
        "colorwave" | "entitycolorwave" => return Err(Fault::NotDrawn),
        other => return Err(unknown(other)),
    })
}

/// Quake 3 puts a colour in parentheses. Qfusion needs none, and scales the colour down if a channel is over 1.
fn colour(arguments: &mut Arguments<'_, '_>) -> Result<[f32; 3], Fault> {
    let is_quake3s = arguments.word_if(|word| word == "(").is_some();
    let channels: [f32; 3] = arguments.numbers()?;
    let scale = if is_quake3s { 1.0 } else { channels.into_iter().fold(1.0, f32::max) };
    Ok(channels.map(|channel| channel / scale))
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
        "dot" | "oneminusdot" | "normalzfade" => return Err(Fault::NotDrawn),
        other => return Err(unknown(other)),
    })
}

fn tc_gen(arguments: &mut Arguments<'_, '_>) -> Result<TcGen, Fault> {
    Ok(match arguments.lower_word()?.as_str() {
        "base" | "texture" | "lightmap" => TcGen::Base,
        "environment" | "environmentmodel" | "firerisenv" => TcGen::Environment,
        "vector" => TcGen::Vector(arguments.numbers()?, arguments.numbers()?),
        "cel" => TcGen::Cel,
        "celshade" | "reflection" | "surround" => return Err(Fault::NotDrawn),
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
            // `turb` takes no wave shape, but people write one.
            arguments.word_if(|word| number(word).is_none());
            TcMod::Turbulent(arguments.wave_of(WaveShape::Sin)?)
        }
        "transform" => TcMod::Transform([arguments.numbers()?, arguments.numbers()?, arguments.numbers()?]),
        "swap" => TcMod::Transform([[0.0, -1.0], [1.0, 0.0], [0.0, 1.0]]),
        "offset" => TcMod::Transform([[1.0, 0.0], [0.0, 1.0], arguments.numbers()?]),
        "entitytranslate" => return Ok(None),
        other => return Err(unknown(other)),
    }))
}
