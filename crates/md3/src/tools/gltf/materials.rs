//! A material of many stages as one of glTF's: paint, metal, or paint over metal.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{
    document::Document,
    textures::{CHROME_ROUGHNESS, PAINT_ROUGHNESS, Rewrite, encode, metal_color},
};
use crate::{
    Code, Error, Warning,
    material::{AlphaGen, AlphaTest, Cull, Factor, ImageRef, Map, Material, RgbGen, Stage, TcGen},
};

const UNLIT: &str = "KHR_materials_unlit";
const CLAMP_TO_EDGE: u32 = 33071;
const REPEAT: u32 = 10497;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const PLACEHOLDER_COLOR: [f32; 4] = [0.8, 0.0, 0.8, 1.0];
/// Of chrome that is only added to what lies behind it, such as the shell round an item.
const SHELL_ALPHA: f32 = 0.35;

#[derive(Default)]
pub(super) struct Palette {
    /// By name and source.
    added: HashMap<(String, String), usize>,
    /// `None` for an image that cannot be decoded.
    images: HashMap<(ImageRef, Rewrite), Option<usize>>,
    pub warnings: Vec<Warning>,
}

impl Palette {
    /// The index of a material; `None` if it draws nothing.
    pub fn add(&mut self, document: &mut Document, material: &Material) -> Result<Option<usize>, Error> {
        self.warnings.extend_from_slice(&material.warnings);
        let key = (material.name.to_lowercase(), material.source.to_string());
        if let Some(&index) = self.added.get(&key) {
            return Ok(Some(index));
        }
        let Some(first) = material.stages.first() else { return Ok(None) };
        let mut json = json!({ "name": material.name, "doubleSided": material.cull != Cull::Back });
        let rewrite = set_alpha_mode(&mut json, first);
        let chrome = material.stages.iter().find(|stage| stage.tc_gen == TcGen::Environment);
        let metal = chrome.and_then(|chrome| self.metal_color(chrome));
        let paint = paint_stage(material, metal.is_some());
        let pbr = match (paint, metal) {
            (None, Some([r, g, b, alpha])) => {
                let alpha = if first.blend.is_some() { alpha * SHELL_ALPHA } else { alpha };
                let color = linear([r, g, b, alpha]);
                json!({ "baseColorFactor": color, "metallicFactor": 1.0, "roughnessFactor": CHROME_ROUGHNESS })
            }
            (Some(paint), Some(metal))
                if let Some(inverted) = chrome_shows_through(material, paint)
                    && first.blend.is_none() =>
            {
                let color = [0, 1, 2].map(|channel| (255.0 * metal[channel]) as u8);
                let mut pbr = self.painted(document, paint, Rewrite::OverChrome { color, inverted })?;
                if let Some(texture) = self.texture(document, paint, Rewrite::Metalness { inverted })? {
                    pbr["metallicRoughnessTexture"]["index"] = texture.into();
                    (pbr["metallicFactor"], pbr["roughnessFactor"]) = (json!(1.0), json!(1.0));
                }
                pbr
            }
            _ => {
                if matches!(rewrite, Rewrite::AlphaFromBrightness | Rewrite::AlphaFromDarkness) {
                    json["extensions"][UNLIT] = json!({});
                    document.json.insert("extensionsUsed".into(), json!([UNLIT]));
                }
                let mut pbr = self.painted(document, paint.unwrap_or(first), rewrite)?;
                // Chrome that is added to paint is a gloss on it.
                if metal.is_some() {
                    (pbr["metallicFactor"], pbr["roughnessFactor"]) = (json!(0.3), json!(CHROME_ROUGHNESS));
                }
                pbr
            }
        };
        json["pbrMetallicRoughness"] = pbr;
        let index = document.push("materials", json);
        self.added.insert(key, index);
        Ok(Some(index))
    }

    /// With the stage's constant colour and alpha. `None` if it has no image that can be read.
    fn metal_color(&mut self, chrome: &Stage) -> Option<[f32; 4]> {
        let image = chrome.map.images().first()?.load();
        let image = image.map_err(|error| self.warnings.push(error.into_warning(Code::BadImage))).ok()?;
        let ([r, g, b], tint) = (metal_color(&image), tint(chrome));
        Some([r * tint[0], g * tint[1], b * tint[2], tint[3]])
    }

    fn painted(&mut self, document: &mut Document, stage: &Stage, rewrite: Rewrite) -> Result<Value, Error> {
        let mut pbr = json!({ "metallicFactor": 0.0, "roughnessFactor": PAINT_ROUGHNESS });
        let texture = self.texture(document, stage, rewrite)?;
        if let Some(texture) = texture {
            pbr["baseColorTexture"]["index"] = texture.into();
        }
        let is_found = texture.is_some() || stage.map == Map::White;
        pbr["baseColorFactor"] = json!(if is_found { linear(tint(stage)) } else { PLACEHOLDER_COLOR });
        Ok(pbr)
    }

    fn texture(
        &mut self,
        document: &mut Document,
        stage: &Stage,
        rewrite: Rewrite,
    ) -> Result<Option<usize>, Error> {
        let Some(image) = stage.map.images().first() else { return Ok(None) };
        Ok(self.image(document, image, rewrite)?.map(|image| {
            let wrap = if stage.clamp { CLAMP_TO_EDGE } else { REPEAT };
            let sampler = json!({ "wrapS": wrap, "wrapT": wrap, "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR });
            let sampler = document.push("samplers", sampler);
            document.push("textures", json!({ "source": image, "sampler": sampler }))
        }))
    }

    fn image(
        &mut self,
        document: &mut Document,
        image: &ImageRef,
        rewrite: Rewrite,
    ) -> Result<Option<usize>, Error> {
        let key = (image.clone(), rewrite);
        if let Some(&index) = self.images.get(&key) {
            return Ok(index);
        }
        let index = match encode(image, rewrite) {
            Ok((bytes, mime_type)) => {
                let view = document.view(&bytes, None)?;
                let label = image.to_string();
                let name = label.rsplit(['/', '\\', ':']).next();
                Some(
                    document
                        .push("images", json!({ "name": name, "bufferView": view, "mimeType": mime_type })),
                )
            }
            Err(error) => {
                self.warnings.push(error.in_file(image).into_warning(Code::BadImage));
                None
            }
        };
        self.images.insert(key, index);
        Ok(index)
    }
}

/// The stage that carries the painted skin. Chrome is often drawn first and the skin blended over it.
fn paint_stage(material: &Material, has_chrome: bool) -> Option<&Stage> {
    let is_painted = |stage: &&Stage| stage.tc_gen == TcGen::Base && stage.map != Map::White;
    let is_not_glow =
        |stage: &&Stage| !matches!(stage.blend, Some((Factor::One | Factor::SrcAlpha, Factor::One)));
    let painted = || material.stages.iter().filter(is_painted);
    let steady = painted().filter(is_not_glow).find(|stage| stage.tc_mods.is_empty());
    // Where the first stage cuts holes, its image is the one with the right alpha.
    let cut_out = material.stages.first().filter(|first| first.alpha_test.is_some());
    // What only glows or flows over chrome is no skin for it.
    let other = painted().find(|stage| !has_chrome || stage.blend.is_none());
    cut_out.filter(|first| !has_chrome || is_painted(first)).or(steady).or(other)
}

/// Whether chrome and `paint` are mixed by the paint's alpha and, if so, whether high alpha is the chrome.
fn chrome_shows_through(material: &Material, paint: &Stage) -> Option<bool> {
    let mut before = material.stages.iter().take_while(|stage| !std::ptr::eq(*stage, paint));
    let is_over_chrome = before.any(|stage| stage.tc_gen == TcGen::Environment);
    match paint.blend.filter(|_| is_over_chrome)? {
        (Factor::SrcAlpha | Factor::One, Factor::OneMinusSrcAlpha) => Some(false),
        (Factor::OneMinusSrcAlpha | Factor::One, Factor::SrcAlpha) => Some(true),
        _ => None,
    }
}

fn set_alpha_mode(json: &mut Value, first: &Stage) -> Rewrite {
    use Factor::{DstColor, One, OneMinusSrcAlpha, SrcAlpha, SrcColor, Zero};
    let (mode, rewrite) = match (first.alpha_test, first.blend) {
        (Some(AlphaTest::Lt128), _) => ("MASK", Rewrite::InvertAlpha),
        (Some(AlphaTest::Gt0), None) | (Some(AlphaTest::Ge128), _) => ("MASK", Rewrite::Keep),
        (None, None) | (_, Some((SrcAlpha, Zero))) => ("OPAQUE", Rewrite::Keep),
        (_, Some((SrcAlpha | One, OneMinusSrcAlpha))) => ("BLEND", Rewrite::Keep),
        (_, Some((OneMinusSrcAlpha, SrcAlpha))) => ("BLEND", Rewrite::InvertAlpha),
        (_, Some((DstColor, Zero) | (Zero, SrcColor))) => ("BLEND", Rewrite::AlphaFromDarkness),
        (_, Some(_)) => ("BLEND", Rewrite::AlphaFromBrightness),
    };
    json["alphaMode"] = mode.into();
    if mode == "MASK" {
        json["alphaCutoff"] = json!(if first.alpha_test == Some(AlphaTest::Gt0) { 0.002 } else { 0.5 });
    }
    rewrite
}

/// A stage's constant colour and alpha.
fn tint(stage: &Stage) -> [f32; 4] {
    let [r, g, b] = if let RgbGen::Constant(rgb) = stage.rgb_gen { rgb } else { [1.0; 3] };
    let alpha = if let AlphaGen::Constant(alpha) = stage.alpha_gen { alpha } else { 1.0 };
    [r, g, b, alpha].map(|channel| channel.clamp(0.0, 1.0))
}

/// From gamma space to glTF's linear light.
fn linear([r, g, b, alpha]: [f32; 4]) -> [f32; 4] {
    let [r, g, b] = [r, g, b].map(|channel| libm::powf(channel.min(1.0), 2.2));
    [r, g, b, alpha]
}
