//! A material of many stages as glTF's one texture.

use std::collections::HashMap;

use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};
use serde_json::{Value, json};

use super::document::Document;
use crate::{
    Code, Error, Warning,
    material::{AlphaGen, AlphaTest, Cull, Factor, Image, ImageRef, Map, Material, RgbGen, Stage, TcGen},
};

const UNLIT: &str = "KHR_materials_unlit";
const CLAMP_TO_EDGE: u32 = 33071;
const REPEAT: u32 = 10497;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const PLACEHOLDER_COLOR: [f32; 4] = [0.8, 0.0, 0.8, 1.0];

/// glTF blends only by alpha, so other blends are approximated by rewriting the image's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Alpha {
    Keep,
    Invert,
    /// For an additive blend: black becomes clear.
    FromBrightness,
    /// For a multiplying blend: white becomes clear.
    FromDarkness,
}

#[derive(Default)]
pub(super) struct Palette {
    /// By name and source.
    added: HashMap<(String, String), usize>,
    /// `None` for an image that cannot be decoded.
    images: HashMap<(ImageRef, Alpha), Option<usize>>,
    pub warnings: Vec<Warning>,
}

impl Palette {
    /// The index of a material; `None` if it draws nothing.
    pub fn add(&mut self, document: &mut Document, material: Material) -> Result<Option<usize>, Error> {
        self.warnings.extend_from_slice(&material.warnings);
        let key = (material.name.to_lowercase(), material.source.to_string());
        if let Some(&index) = self.added.get(&key) {
            return Ok(Some(index));
        }
        let (Some(first), Some(main)) = (material.stages.first(), main_stage(&material)) else {
            return Ok(None);
        };
        let mut json = json!({ "name": material.name, "doubleSided": material.cull != Cull::Back });
        let alpha = set_alpha_mode(&mut json, first);
        if matches!(alpha, Alpha::FromBrightness | Alpha::FromDarkness) {
            json["extensions"][UNLIT] = json!({});
            document.json.insert("extensionsUsed".into(), json!([UNLIT]));
        }

        let mut pbr = json!({ "metallicFactor": 0.0, "roughnessFactor": 0.9 });
        let image =
            main.map.images().first().map(|image| self.image(document, image, alpha)).transpose()?.flatten();
        if let Some(image) = image {
            let wrap = if main.clamp { CLAMP_TO_EDGE } else { REPEAT };
            let sampler = json!({ "wrapS": wrap, "wrapT": wrap, "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR });
            let sampler = document.push("samplers", sampler);
            pbr["baseColorTexture"]["index"] =
                document.push("textures", json!({ "source": image, "sampler": sampler })).into();
        }
        pbr["baseColorFactor"] =
            json!(if image.is_some() || main.map == Map::White { tint(main) } else { PLACEHOLDER_COLOR });
        json["pbrMetallicRoughness"] = pbr;
        let index = document.push("materials", json);
        self.added.insert(key, index);
        Ok(Some(index))
    }

    fn image(
        &mut self,
        document: &mut Document,
        image: &ImageRef,
        alpha: Alpha,
    ) -> Result<Option<usize>, Error> {
        let key = (image.clone(), alpha);
        if let Some(&index) = self.images.get(&key) {
            return Ok(index);
        }
        let index = match encode(image, alpha) {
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
fn main_stage(material: &Material) -> Option<&Stage> {
    let is_painted = |stage: &&Stage| stage.tc_gen == TcGen::Base && stage.map != Map::White;
    let is_not_glow =
        |stage: &&Stage| !matches!(stage.blend, Some((Factor::One | Factor::SrcAlpha, Factor::One)));
    let painted = || material.stages.iter().filter(is_painted);
    let steady = painted().filter(is_not_glow).find(|stage| stage.tc_mods.is_empty());
    // Where the first stage cuts holes, its image is the one with the right alpha.
    let cut_out = material.stages.first().filter(|first| first.alpha_test.is_some());
    cut_out.or(steady).or_else(|| painted().next()).or(material.stages.first())
}

fn set_alpha_mode(json: &mut Value, first: &Stage) -> Alpha {
    use Factor::{DstColor, One, OneMinusSrcAlpha, SrcAlpha, SrcColor, Zero};
    let (mode, alpha) = match (first.alpha_test, first.blend) {
        (Some(AlphaTest::Lt128), _) => ("MASK", Alpha::Invert),
        (Some(AlphaTest::Gt0), None) | (Some(AlphaTest::Ge128), _) => ("MASK", Alpha::Keep),
        (None, None) | (_, Some((SrcAlpha, Zero))) => ("OPAQUE", Alpha::Keep),
        (_, Some((SrcAlpha | One, OneMinusSrcAlpha))) => ("BLEND", Alpha::Keep),
        (_, Some((OneMinusSrcAlpha, SrcAlpha))) => ("BLEND", Alpha::Invert),
        (_, Some((DstColor, Zero) | (Zero, SrcColor))) => ("BLEND", Alpha::FromDarkness),
        (_, Some(_)) => ("BLEND", Alpha::FromBrightness),
    };
    json["alphaMode"] = mode.into();
    if mode == "MASK" {
        json["alphaCutoff"] = json!(if first.alpha_test == Some(AlphaTest::Gt0) { 0.002 } else { 0.5 });
    }
    alpha
}

/// A stage's constant colour, in glTF's linear light.
fn tint(stage: &Stage) -> [f32; 4] {
    let rgb = if let RgbGen::Constant(rgb) = stage.rgb_gen { rgb } else { [1.0; 3] };
    let alpha = if let AlphaGen::Constant(alpha) = stage.alpha_gen { alpha } else { 1.0 };
    let [r, g, b] = rgb.map(|channel| libm::powf(channel.clamp(0.0, 1.0), 2.2));
    [r, g, b, alpha.clamp(0.0, 1.0)]
}

/// The bytes to embed and their type. JPEGs and PNGs that need no change go in as they are.
fn encode(image: &ImageRef, alpha: Alpha) -> Result<(Vec<u8>, &'static str), Error> {
    let bytes = image.read()?;
    let Image { width, height, mut rgba } = Image::decode(&bytes)?;
    match (alpha, bytes.first()) {
        (Alpha::Keep, Some(0xff)) => return Ok((bytes, "image/jpeg")),
        (Alpha::Keep, Some(0x89)) => return Ok((bytes, "image/png")),
        _ => {}
    }
    for pixel in rgba.as_chunks_mut::<4>().0 {
        let [r, g, b, a] = *pixel;
        let brightest = r.max(g).max(b);
        let at_full_brightness = |channel: u8| (u32::from(channel) * 255 / u32::from(brightest.max(1))) as u8;
        *pixel = match alpha {
            Alpha::Keep => [r, g, b, a],
            Alpha::Invert => [r, g, b, 255 - a],
            Alpha::FromBrightness => {
                [at_full_brightness(r), at_full_brightness(g), at_full_brightness(b), brightest]
            }
            Alpha::FromDarkness => [r, g, b, 255 - r.min(g).min(b)],
        };
    }
    let mut png = Vec::new();
    let encoded = PngEncoder::new(&mut png).write_image(&rgba, width, height, ExtendedColorType::Rgba8);
    encoded.map_err(|error| Error::invalid(format!("cannot be written as a PNG: {error}")))?;
    Ok((png, "image/png"))
}
