//! Materials and their images. Only those that a primitive uses are read.

use std::collections::HashMap;

use gltf::json::material::AlphaMode;
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use md3::ErrorKind;
use md3::glam::{Affine2, Vec2, Vec3, Vec4};
use md3::material::Image;
use serde_json::Value;

use super::accessor::Data;
use super::uri::Resolver;
use crate::error::{Result, invalid, too_large};
use crate::limits::MAX_PIXELS;
use crate::scene::{Alpha, Material, Scene, Texture, Wrap};

pub struct Materials<'a, 'b> {
    data: &'a Data,
    resolver: &'a mut Resolver<'b>,
    warnings: &'a mut Vec<String>,
    materials: HashMap<Option<usize>, (usize, Mapping)>,
    /// `None` for one that is missing or damaged.
    images: HashMap<usize, Option<usize>>,
    pixels: usize,
}

/// Which of a primitive's texture coordinates a material uses, and how it moves them.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mapping {
    pub set: u32,
    pub transform: Affine2,
}

fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let numbers: Option<Vec<_>> =
        value.as_array()?.iter().map(|number| Some(number.as_f64()? as f32)).collect();
    numbers?.try_into().ok()
}

impl Mapping {
    /// From a `textureInfo`, with its `KHR_texture_transform`.
    fn of(info: &Value) -> Self {
        let extension = &info["extensions"]["KHR_texture_transform"];
        let vector = |key: &str, default: Vec2| numbers(&extension[key]).map_or(default, Vec2::from);
        let angle = extension["rotation"].as_f64().unwrap_or(0.0) as f32;
        Self {
            set: extension["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0) as u32,
            transform: Affine2::from_scale_angle_translation(
                vector("scale", Vec2::ONE),
                -angle,
                vector("offset", Vec2::ZERO),
            ),
        }
    }
}

impl<'a, 'b> Materials<'a, 'b> {
    pub fn new(data: &'a Data, resolver: &'a mut Resolver<'b>, warnings: &'a mut Vec<String>) -> Self {
        Self { data, resolver, warnings, materials: HashMap::new(), images: HashMap::new(), pixels: 0 }
    }

    /// A primitive's material, by its index in `scene`.
    pub fn get(
        &mut self,
        index: Option<Index<json::Material>>,
        place: &str,
        scene: &mut Scene,
    ) -> Result<(usize, Mapping)> {
        let key = index.map(|index| index.value());
        if let Some(&known) = self.materials.get(&key) {
            return Ok(known);
        }
        let (document, default) = (&self.data.document, json::Material::default());
        let given =
            index.map_or(Ok(&default), |index| document.get(index, format_args!("{place}.material")))?;
        let raw = key.map_or(&Value::Null, |key| &document.raw["materials"][key]);
        let place = format!("materials[{}]", key.unwrap_or(0));
        let (color, info) = match &raw["extensions"]["KHR_materials_pbrSpecularGlossiness"] {
            Value::Null => (
                given.pbr_metallic_roughness.base_color_factor.0,
                &raw["pbrMetallicRoughness"]["baseColorTexture"],
            ),
            older => (numbers(&older["diffuseFactor"]).unwrap_or([1.0; 4]), &older["diffuseTexture"]),
        };
        let glow = &raw["emissiveTexture"];
        let mapping = Mapping::of(if info.is_null() { glow } else { info });
        let mut emissive = Vec3::from(given.emissive_factor.0).clamp(Vec3::ZERO, Vec3::ONE);
        let can_glow = emissive != Vec3::ZERO && Mapping::of(glow) == mapping;
        let emissive_texture = if can_glow { self.texture(glow, &place, scene)? } else { None };
        if !glow.is_null() && emissive_texture.is_none() {
            emissive = Vec3::ZERO;
        }
        let material = Material {
            name: given.name.clone().unwrap_or_default(),
            color: Vec4::from(color).clamp(Vec4::ZERO, Vec4::ONE),
            texture: self.texture(info, &place, scene)?,
            emissive,
            emissive_texture,
            alpha: match given.alpha_mode {
                Checked::Valid(AlphaMode::Mask) => {
                    Alpha::Mask(given.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0))
                }
                Checked::Valid(AlphaMode::Blend) => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            is_two_sided: given.double_sided,
            is_unlit: false,
        };
        scene.materials.push(material);
        Ok(*self.materials.entry(key).or_insert((scene.materials.len() - 1, mapping)))
    }

    fn texture(&mut self, info: &Value, place: &str, scene: &mut Scene) -> Result<Option<Texture>> {
        let Some(index) = info["index"].as_u64().and_then(|index| u32::try_from(index).ok()) else {
            return Ok(None);
        };
        let document = &self.data.document;
        let texture: &json::Texture =
            document.get(Index::new(index), format_args!("{place}: its texture"))?;
        let sampler =
            texture.sampler.map(|sampler| document.get(sampler, format_args!("textures[{index}].sampler")));
        let sampler = sampler.transpose()?;
        let is_nearest =
            sampler.is_some_and(|sampler| sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest)));
        let wrap = sampler.map_or([Wrap::Repeat; 2], |sampler| {
            [&sampler.wrap_s, &sampler.wrap_t].map(|mode| match mode {
                Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
                Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
                _ => Wrap::Repeat,
            })
        });
        if document.raw["textures"][index as usize]["source"].is_null() {
            self.warnings
                .push(format!("textures[{index}]: has no PNG or JPEG, so its material is a flat colour"));
            return Ok(None);
        }
        let source = texture.source.value();
        if !self.images.contains_key(&source) {
            let image =
                self.image(document.get(texture.source, format_args!("textures[{index}].source"))?, source)?;
            self.images.insert(source, image.is_some().then_some(scene.images.len()));
            scene.images.extend(image);
        }
        Ok(self.images[&source].map(|image| Texture { image, wrap, is_nearest }))
    }

    /// A missing or damaged image costs only its colours. One that may not be read is an error.
    fn image(&mut self, image: &json::Image, index: usize) -> Result<Option<Image>> {
        let place = format!("images[{index}]");
        let bytes = match (&image.uri, image.buffer_view) {
            (_, Some(view)) => Ok(self.data.view(view, &place)?.0.to_vec()),
            (Some(uri), None) => match self.resolver.read(uri, &format!("{place}.uri")) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                read => read,
            },
            (None, None) => return Err(invalid(format!("{place}: has neither a uri nor a bufferView"))),
        };
        let decoded = bytes.and_then(|bytes| {
            let placed = |error: md3::Error| md3::Error::new(error.kind(), format!("{place}: {error}"));
            let [width, height] = Image::size_of(&bytes).map_err(placed)?;
            self.pixels += width as usize * height as usize;
            if self.pixels > MAX_PIXELS {
                return Err(too_large(format!(
                    "{place}: takes the file past the limit of {MAX_PIXELS} pixels"
                )));
            }
            Image::decode(&bytes).map_err(placed)
        });
        match decoded {
            Ok(image) => Ok(Some(image)),
            Err(error) if error.kind() == ErrorKind::TooLarge => Err(error),
            Err(error) => {
                self.warnings.push(format!("{error}; its material is a flat colour"));
                Ok(None)
            }
        }
    }
}
