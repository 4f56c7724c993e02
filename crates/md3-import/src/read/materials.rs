//! Materials and their images. Only those that a primitive uses are read.

use std::collections::HashMap;
use std::fmt::Display;

use gltf::json::material::AlphaMode;
use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use md3::ErrorKind;
use md3::glam::{Affine2, Vec2, Vec3, Vec4};
use md3::material::Image;
use serde_json::Value;

use super::accessor::Data;
use super::document::{items, valid};
use super::uri::Resolver;
use crate::error::{Result, at_place, invalid, too_large};
use crate::limits::MAX_PIXELS;
use crate::scene::{Alpha, Material, Scene, Texture, Wrap};

/// Adds materials and images to a scene, each at its first use.
pub struct MaterialReader<'a, 'b> {
    data: &'a Data,
    resolver: &'a mut Resolver<'b>,
    warnings: &'a mut Vec<String>,
    /// The scene's index for each of the file's materials. `None` is glTF's default material.
    materials: HashMap<Option<usize>, (usize, Mapping)>,
    /// The scene's index for each of the file's images. One that is missing or damaged has none.
    images: HashMap<usize, Option<usize>>,
    pixels: usize,
}

/// Which of a primitive's texture coordinates a material uses, and how it moves them.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mapping {
    pub set: u32,
    transform: Affine2,
}

impl Mapping {
    /// Moves a vertex's texture coordinates. Those that are rubbish, and would overflow when blended, become zero.
    pub fn apply(&self, uv: Vec2) -> Vec2 {
        const MAX_UV: f32 = 1e9;
        let uv = self.transform.transform_point2(uv);
        if uv.is_finite() && uv.abs().max_element() < MAX_UV { uv } else { Vec2::ZERO }
    }

    /// Reads a `textureInfo`, with its `KHR_texture_transform`.
    fn of(info: &Value) -> Self {
        let extension = &info["extensions"]["KHR_texture_transform"];
        let scale = numbers(&extension["scale"]).map_or(Vec2::ONE, Vec2::from);
        let (sin, cos) = libm::sincosf(extension["rotation"].as_f64().unwrap_or(0.0) as f32);
        let offset = numbers(&extension["offset"]).map_or(Vec2::ZERO, Vec2::from);
        Self {
            set: extension["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0) as u32,
            transform: Affine2::from_cols(
                Vec2::new(cos, -sin) * scale.x,
                Vec2::new(sin, cos) * scale.y,
                offset,
            ),
        }
    }
}

/// A JSON array of exactly `N` numbers.
fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let numbers: Option<Vec<f32>> =
        value.as_array()?.iter().map(|number| Some(number.as_f64()? as f32)).collect();
    numbers?.try_into().ok()
}

/// A material's base colour: its factor, and the `textureInfo` of its texture, which may be null.
fn base_color<'a>(material: &json::Material, raw: &'a Value) -> ([f32; 4], &'a Value) {
    match &raw["extensions"]["KHR_materials_pbrSpecularGlossiness"] {
        Value::Null => (
            material.pbr_metallic_roughness.base_color_factor.0,
            &raw["pbrMetallicRoughness"]["baseColorTexture"],
        ),
        older => (numbers(&older["diffuseFactor"]).unwrap_or([1.0; 4]), &older["diffuseTexture"]),
    }
}

/// The light that a material gives off, with its `KHR_materials_emissive_strength`.
fn emissive_factor(material: &json::Material, raw: &Value) -> Vec3 {
    let strength =
        raw["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"].as_f64().unwrap_or(1.0);
    Vec3::from(material.emissive_factor.0).clamp(Vec3::ZERO, Vec3::ONE) * strength.clamp(0.0, 1e6) as f32
}

impl<'a, 'b> MaterialReader<'a, 'b> {
    pub fn new(data: &'a Data, resolver: &'a mut Resolver<'b>, warnings: &'a mut Vec<String>) -> Self {
        Self { data, resolver, warnings, materials: HashMap::new(), images: HashMap::new(), pixels: 0 }
    }

    /// The index in `scene` of the material that the primitive at `place` names, and how that maps its textures.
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
        let document = &self.data.document;
        let (material, mapping) = match index {
            Some(index) => {
                let material = document.get(index, format_args!("{place}.material"))?;
                self.read(
                    material,
                    &document.raw["materials"][index.value()],
                    &format!("materials[{index}]"),
                    scene,
                )?
            }
            None => self.read(&json::Material::default(), &Value::Null, place, scene)?,
        };
        let found = (scene.materials.len(), mapping);
        scene.materials.push(material);
        self.materials.insert(key, found);
        Ok(found)
    }

    /// `raw` is the same material, untyped.
    fn read(
        &mut self,
        material: &json::Material,
        raw: &Value,
        place: &str,
        scene: &mut Scene,
    ) -> Result<(Material, Mapping)> {
        let (color, base_info) = base_color(material, raw);
        let emissive_info = &raw["emissiveTexture"];
        // An MD3's vertex has one pair of texture coordinates, which both textures must share.
        let mapping = Mapping::of(if base_info.is_null() { emissive_info } else { base_info });
        let is_toon = self.is_toon(material, raw);
        // VRM marks its toon materials as unlit only for the viewers that do not know them.
        let is_unlit = raw["extensions"]["KHR_materials_unlit"].is_object() && !is_toon;
        let emissive = if is_unlit { Vec3::ZERO } else { emissive_factor(material, raw) };
        let can_glow = emissive != Vec3::ZERO && Mapping::of(emissive_info) == mapping;
        if emissive != Vec3::ZERO && !emissive_info.is_null() && !can_glow {
            self.warn(format!(
                "{place}: its glow is lost, since that has other texture coordinates than its colour"
            ));
        }
        let emissive_texture = if can_glow { self.texture(emissive_info, place, scene)? } else { None };
        let has_lost_its_glow = !emissive_info.is_null() && emissive_texture.is_none();
        let material = Material {
            name: material.name.clone().unwrap_or_default(),
            color: Vec4::from(color).clamp(Vec4::ZERO, Vec4::ONE),
            texture: self.texture(base_info, place, scene)?,
            emissive: if has_lost_its_glow { Vec3::ZERO } else { emissive },
            emissive_texture,
            alpha: self.alpha(material, place),
            is_two_sided: material.double_sided,
            is_unlit,
            has_vertex_colors: !is_toon,
        };
        Ok((material, mapping))
    }

    /// Whether VRM's MToon shader draws a material. VRM 0 lists those apart, by name.
    fn is_toon(&self, material: &json::Material, raw: &Value) -> bool {
        let mut listed = items(&self.data.document.raw["extensions"]["VRM"]["materialProperties"]);
        let is_this_toon = |entry: &Value| {
            entry["name"].as_str() == material.name.as_deref() && entry["shader"] == "VRM/MToon"
        };
        raw["extensions"]["VRMC_materials_mtoon"].is_object() || listed.any(is_this_toon)
    }

    /// Adds a warning, unless it has just been given.
    pub fn warn(&mut self, warning: String) {
        if self.warnings.last() != Some(&warning) {
            self.warnings.push(warning);
        }
    }

    fn alpha(&mut self, material: &json::Material, place: &str) -> Alpha {
        match self.or_default(material.alpha_mode, format_args!("{place}.alphaMode")) {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask => Alpha::Mask(material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0)),
            AlphaMode::Blend => Alpha::Blend,
        }
    }

    /// The wrapping of the file's texture of this index.
    fn wrap(&mut self, mode: Checked<WrappingMode>, texture: u32) -> Wrap {
        match self.or_default(mode, format_args!("textures[{texture}]: its sampler's wrapping")) {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::ClampToEdge => Wrap::Clamp,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
        }
    }

    /// One of glTF's enumerated values; or, with a warning, its default.
    fn or_default<T: Copy + Default>(&mut self, value: Checked<T>, place: impl Display) -> T {
        valid(&value, place).unwrap_or_else(|error| {
            self.warn(format!("{error}, so its default is taken"));
            T::default()
        })
    }

    /// The texture that a `textureInfo` names, if it names one that can be shown.
    fn texture(&mut self, info: &Value, place: &str, scene: &mut Scene) -> Result<Option<Texture>> {
        let Some(index) = info["index"].as_u64().and_then(|index| u32::try_from(index).ok()) else {
            return Ok(None);
        };
        let document = &self.data.document;
        let texture: &json::Texture =
            document.get(Index::new(index), format_args!("{place}: its texture"))?;
        let sampler = match texture.sampler {
            Some(sampler) => document.get(sampler, format_args!("textures[{index}].sampler"))?,
            None => &json::texture::Sampler::default(),
        };
        let raw = &document.raw["textures"][index as usize];
        let source = raw["source"].as_u64().or(raw["extensions"]["EXT_texture_webp"]["source"].as_u64());
        let Some(source) = source.map(|source| source as usize) else {
            self.warn(format!(
                "textures[{index}]: has no PNG, JPEG or WebP, so its material is a flat colour"
            ));
            return Ok(None);
        };
        if !self.images.contains_key(&source) {
            let image = document.get(Index::new(source as u32), format_args!("textures[{index}].source"))?;
            let image = self.image(image, &format!("images[{source}]"))?;
            self.images.insert(source, image.is_some().then_some(scene.images.len()));
            if let Some((image, file)) = image {
                scene.images.push(image);
                scene.image_files.extend(scene.originals.is_some().then_some(file));
            }
        }
        let Some(image) = self.images[&source] else { return Ok(None) };
        Ok(Some(Texture {
            image,
            wrap: [sampler.wrap_s, sampler.wrap_t].map(|mode| self.wrap(mode, index)),
            is_nearest: sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest)),
            is_mipmapped: !matches!(
                sampler.min_filter,
                Some(Checked::Valid(MinFilter::Nearest | MinFilter::Linear))
            ),
        }))
    }

    /// An image, and its file. One that is missing or damaged costs only its colours. One that may not be read is an
    /// error.
    fn image(&mut self, image: &json::Image, place: &str) -> Result<Option<(Image, Vec<u8>)>> {
        let bytes = match (&image.uri, image.buffer_view) {
            (_, Some(view)) => Ok(self.data.view(view, place)?.to_vec()),
            (Some(uri), None) => match self.resolver.read(uri, &format!("{place}.uri")) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                found_or_missing => found_or_missing,
            },
            (None, None) => return Err(invalid(format!("{place}: has neither a uri nor a bufferView"))),
        };
        let decoded =
            |bytes: Vec<u8>| Ok((self.decode(&bytes).map_err(|error| at_place(place, error))?, bytes));
        match bytes.and_then(decoded) {
            Ok(image) => Ok(Some(image)),
            Err(error) if error.kind() == ErrorKind::TooLarge => Err(error),
            Err(error) => {
                self.warn(format!("{error}; its material is a flat colour"));
                Ok(None)
            }
        }
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Image> {
        let [width, height] = Image::size_of(bytes)?;
        self.pixels += width as usize * height as usize;
        if self.pixels > MAX_PIXELS {
            return Err(too_large(format!("takes the file past the limit of {MAX_PIXELS} pixels")));
        }
        Image::decode(bytes)
    }
}
