//! A material's body: its stages, and the keywords that apply to all of them.

use super::{
    arguments::{Arguments, Fault, number, unknown},
    pass::{self, Pass},
};
use crate::{
    Code, Warning,
    format::text::{Lexer, check_words},
    material::{AlphaTest, Cull, Deform, Factor, Material, RgbGen, search::Place},
};

/// Twice the game's limits, for the sake of later engines.
const MAX_STAGES: usize = 16;
const MAX_DEFORMS: usize = 6;

const SORT_DECAL: f32 = 4.0;
const SORT_SEE_THROUGH: f32 = 5.0;

/// Keywords for editors, map compilers, skies, fog and other engines' lighting: nothing that changes a model's look.
const IGNORED_PREFIXES: [&str; 6] = ["qer", "q3map", "dp", "xmap", "vmap", "editor"];
const IGNORED: &str = "surfaceparm nopicmip nomipmaps nomipmap picmip entitymergable tesssize clamptime light \
    light1 skyparms fogparms portal cloudparms sky nofog nocompress allowcompress distancecull fogvars skyfogvars \
    waterfogvars sunshader lightgridmulamb lightgridmuldir novlcollapse notc material noglfog imagemindimension \
    normalmap bumpmap specularmap glowmap physicalmap noshadows translucent nolightmap";
const UNDERSTOOD: &str = "cull sort polygonoffset deformvertexes twosided implicitmap implicitmask implicitblend \
    diffusemap";

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn is_ignored(word: &str) -> bool {
    let has_prefix =
        |prefix: &&str| word.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    is_in(IGNORED, word) || (IGNORED_PREFIXES.iter().any(has_prefix) && !word.contains('/'))
}

/// Whether a word could begin a line inside a material.
pub(super) fn is_keyword(word: &str) -> bool {
    is_ignored(word) || is_in(UNDERSTOOD, word) || is_in(pass::WITHOUT_VALUES, word)
}

/// Fills in a blank `material` from the tokens after its opening brace. Images are sought in `places`, if any.
pub(super) fn parse(mut tokens: Lexer<'_>, mut material: Material, places: &[Place<'_>]) -> Material {
    material
        .warnings
        .extend(check_words(tokens.clone()).err().map(|error| error.into_warning(Code::Encoding)));
    let mut body = Body { material, sort: None, passes: 0, places };
    while let Some(token) = tokens.next() {
        match token.text {
            "}" => break,
            "{" => {
                let pass = Pass::parse(&mut tokens, token.line, &mut body.material.warnings);
                body.add(pass);
            }
            _ => {
                let mut arguments = Arguments::new(&mut tokens, token);
                let outcome = body.keyword(&mut arguments);
                arguments.finish(outcome, &mut body.material.warnings);
            }
        }
    }
    let Body { mut material, sort, .. } = body;
    material.sort = sort.unwrap_or(usual_sort(&material));
    material
}

/// The sort of a material that names none.
pub(crate) fn usual_sort(material: &Material) -> f32 {
    match material.stages.first() {
        _ if material.polygon_offset => SORT_DECAL,
        Some(first) if first.blend.is_some() && first.depth_write => SORT_SEE_THROUGH,
        Some(first) if first.blend.is_some() => Material::SORT_BLEND,
        _ => Material::SORT_OPAQUE,
    }
}

struct Body<'a> {
    material: Material,
    sort: Option<f32>,
    passes: usize,
    places: &'a [Place<'a>],
}

impl Body<'_> {
    fn add(&mut self, pass: Pass) {
        let Material { stages, warnings, .. } = &mut self.material;
        self.passes += 1;
        if self.passes > MAX_STAGES {
            let cause = format!("skipped a stage after the first {MAX_STAGES}");
            return Warning::on_line(Code::ScriptSyntax, pass.line, cause).add_to(warnings);
        }
        stages.extend(pass.into_stage(self.places, stages.is_empty(), warnings));
    }

    fn keyword(&mut self, arguments: &mut Arguments<'_, '_>) -> Result<(), Fault> {
        let keyword = arguments.keyword.text.to_ascii_lowercase();
        match keyword.as_str() {
            "cull" => self.material.cull = cull(&arguments.lower_word()?)?,
            "twosided" => self.material.cull = Cull::None,
            "sort" => self.sort = Some(sort(&arguments.lower_word()?)?),
            "polygonoffset" => self.material.polygon_offset = true,
            "deformvertexes" if self.material.deforms.len() == MAX_DEFORMS => return Err("too many".into()),
            "deformvertexes" => self.material.deforms.extend(deform(arguments)?),
            "implicitmap" | "implicitmask" | "implicitblend" | "diffusemap" => {
                self.implicit(&keyword, arguments)
            }
            "nopicmip" | "nomipmaps" | "entitymergable" | "portal" => {}
            "surfaceparm" => {
                arguments.optional_word();
            }
            _ if is_ignored(&keyword) => arguments.skip_line(),
            _ => return Err("unknown keyword".into()),
        }
        Ok(())
    }

    /// Enemy Territory's and XreaL's short ways to write one lit stage.
    fn implicit(&mut self, keyword: &str, arguments: &mut Arguments<'_, '_>) {
        let image = arguments.optional_word().filter(|&image| image != "-").unwrap_or(&self.material.name);
        let mut pass = Pass::of_image(image, arguments.keyword.line);
        pass.stage.rgb_gen = RgbGen::LightingDiffuse;
        match keyword {
            "implicitmask" => pass.stage.alpha_test = Some(AlphaTest::Ge128),
            "implicitblend" => pass.stage.blend = Some((Factor::SrcAlpha, Factor::OneMinusSrcAlpha)),
            _ => return self.add(pass),
        }
        self.material.cull = Cull::None;
        self.add(pass);
    }
}

fn cull(word: &str) -> Result<Cull, Fault> {
    match word {
        "none" | "disable" | "disabled" | "twosided" | "off" => Ok(Cull::None),
        "back" | "backside" | "backsided" => Ok(Cull::Front),
        "front" | "frontside" | "frontsided" => Ok(Cull::Back),
        other => Err(unknown(other)),
    }
}

fn sort(word: &str) -> Result<f32, Fault> {
    Ok(match word {
        "portal" => 1.0,
        "sky" => 2.0,
        "opaque" => Material::SORT_OPAQUE,
        "decal" => SORT_DECAL,
        "seethrough" => SORT_SEE_THROUGH,
        "banner" => 6.0,
        "underwater" => 8.0,
        "additive" => 10.0,
        "nearest" => 16.0,
        other => number(other).ok_or_else(|| unknown(other))?,
    })
}

fn deform(arguments: &mut Arguments<'_, '_>) -> Result<Option<Deform>, Fault> {
    Ok(Some(match arguments.lower_word()?.as_str() {
        "autosprite" => Deform::AutoSprite,
        "autosprite2" => Deform::AutoSprite2,
        "wave" => {
            let wavelength = arguments.number()?;
            let wave = arguments.wave()?;
            // As in the game: a wave that stands still does not spread, and a wavelength of 0 means 1/100.
            let spread = if wavelength.abs() < 1e-6 { 100.0 } else { 1.0 / wavelength };
            Deform::Wave { spread: if wave.frequency == 0.0 { 0.0 } else { spread }, wave }
        }
        "move" => Deform::Move { direction: arguments.numbers()?, wave: arguments.wave()? },
        "bulge" => {
            let [width, height, speed] = arguments.numbers()?;
            Deform::Bulge { width, height, speed }
        }
        "normal" => {
            let [amplitude, frequency] = arguments.numbers()?;
            Deform::Normal { amplitude, frequency }
        }
        other if other == "projectionshadow" || other.starts_with("text") => return Ok(None),
        other => return Err(unknown(other)),
    }))
}
