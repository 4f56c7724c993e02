//! A material with its images, arranged into as few passes as give the same picture.

use std::sync::Arc;

use md3::glam::{Affine2, Vec2};
use md3::material::{AlphaGen, AlphaTest, Cull, Deform, Factor, Map, RgbGen, Stage, TcGen, TcMod};

use crate::{Texture, Warning};

/// The most stages that `material.wgsl` combines in one pass.
pub(crate) const LAYERS_PER_PASS: usize = 4;

pub(crate) struct Material {
    /// Lower draws first.
    pub sort: f32,
    pub cull: Cull,
    pub polygon_offset: bool,
    pub sprite: Option<Sprite>,
    pub deforms: Vec<Deform>,
    /// The farthest that `deforms` move a vertex.
    pub reach: f32,
    /// None for a surface that is not drawn.
    pub passes: Vec<Pass>,
    /// The images that the placeholder stands in for.
    unreadable: Vec<Warning>,
}

/// The values of `SPRITE` in `material.wgsl`.
#[derive(Clone, Copy)]
pub(crate) enum Sprite {
    FacesCamera = 1,
    RollsToCamera = 2,
}

/// One draw of the triangles. The first layer meets the target; the others blend onto it in the shader.
pub(crate) struct Pass {
    pub layers: Vec<Layer>,
    pub depth_write: bool,
    pub depth_equal: bool,
}

/// One stage of a material.
pub(crate) struct Layer {
    /// At least one, shown in turn.
    pub textures: Vec<Texture>,
    fps: f32,
    pub clamp: bool,
    pub blend: Option<(Factor, Factor)>,
    pub alpha_test: Option<AlphaTest>,
    pub tc_gen: TcGen,
    tc_mods: Vec<TcMod>,
    rgb_gen: RgbGen,
    alpha_gen: AlphaGen,
}

impl Material {
    /// An image with no script: opaque, lit and one-sided.
    pub fn plain(texture: Texture) -> Self {
        let layer = Layer {
            textures: vec![texture],
            fps: 0.0,
            clamp: false,
            blend: None,
            alpha_test: None,
            tc_gen: TcGen::Base,
            tc_mods: Vec::new(),
            rgb_gen: RgbGen::LightingDiffuse,
            alpha_gen: AlphaGen::Identity,
        };
        let passes = vec![Pass { layers: vec![layer], depth_write: true, depth_equal: false }];
        let sort = md3::material::Material::SORT_OPAQUE;
        Self {
            sort,
            cull: Cull::Back,
            polygon_offset: false,
            sprite: None,
            deforms: Vec::new(),
            reach: 0.0,
            passes,
            unreadable: Vec::new(),
        }
    }

    /// Equal for materials that draw alike, whatever their names. It is text because floats have no hash.
    pub fn appearance(source: &md3::material::Material) -> String {
        format!("{:?}", (source.cull, source.sort, source.polygon_offset, &source.deforms, &source.stages))
    }

    /// `textures` has at least one for each stage.
    pub fn new(
        source: &md3::material::Material,
        textures: Vec<Vec<Texture>>,
        unreadable: Vec<Warning>,
    ) -> Self {
        let mut passes: Vec<Pass> = Vec::new();
        for (stage, textures) in source.stages.iter().zip(textures) {
            let layer = Layer::new(stage, textures);
            match passes.last_mut().filter(|pass| pass.can_absorb(stage)) {
                Some(pass) => pass.layers.push(layer),
                None => passes.push(Pass {
                    layers: vec![layer],
                    depth_write: stage.depth_write,
                    depth_equal: stage.depth_equal,
                }),
            }
        }
        let sprite = source.deforms.iter().find_map(|deform| match deform {
            Deform::AutoSprite => Some(Sprite::FacesCamera),
            Deform::AutoSprite2 => Some(Sprite::RollsToCamera),
            _ => None,
        });
        let cull = if sprite.is_some() { Cull::None } else { source.cull };
        Self {
            sort: source.sort,
            cull,
            polygon_offset: source.polygon_offset,
            sprite,
            deforms: source.deforms.clone(),
            reach: source.reach(),
            passes,
            unreadable,
        }
    }

    pub fn image_warnings(&self) -> impl Iterator<Item = Warning> {
        let textures = self.passes.iter().flat_map(|pass| &pass.layers).flat_map(|layer| &layer.textures);
        self.unreadable.iter().cloned().chain(textures.filter_map(Texture::warning))
    }

    /// Its image, if it is no more than that: opaque, lit and still.
    pub fn plain_texture(&self) -> Option<&Texture> {
        let [Pass { layers, .. }] = &self.passes[..] else { return None };
        let [layer] = &layers[..] else { return None };
        let [texture] = &layer.textures[..] else { return None };
        let is_opaque = layer.blend.is_none() && layer.alpha_test.is_none();
        let is_still = self.deforms.is_empty() && layer.tc_gen == TcGen::Base && !layer.moves();
        (is_opaque && is_still && layer.is_lit() && !layer.is_tinted() && !layer.clamp).then_some(texture)
    }

    pub fn is_blended(&self) -> bool {
        self.passes.first().is_some_and(|pass| pass.layers[0].blend.is_some())
    }
}

impl Pass {
    /// The shader knows the colour under a later stage only where this pass has replaced it.
    fn can_absorb(&self, stage: &Stage) -> bool {
        let first = &self.layers[0];
        let covers_the_stage = first.alpha_test.is_none() || stage.depth_equal;
        self.layers.len() < LAYERS_PER_PASS && first.blend.is_none() && self.depth_write && covers_the_stage
    }
}

impl Layer {
    fn new(stage: &Stage, textures: Vec<Texture>) -> Self {
        Self {
            textures,
            fps: if let Map::Animated { fps, .. } = stage.map { fps } else { 0.0 },
            clamp: stage.clamp,
            blend: stage.blend,
            alpha_test: stage.alpha_test,
            tc_gen: stage.tc_gen,
            tc_mods: stage.tc_mods.clone(),
            rgb_gen: stage.rgb_gen,
            alpha_gen: stage.alpha_gen,
        }
    }

    pub fn is_lit(&self) -> bool {
        matches!(self.rgb_gen, RgbGen::LightingDiffuse | RgbGen::Vertex)
    }

    pub fn has_specular_alpha(&self) -> bool {
        self.alpha_gen == AlphaGen::LightingSpecular
    }

    pub fn moves(&self) -> bool {
        !self.tc_mods.is_empty()
    }

    /// Whether both always show the same texel at a pixel.
    pub fn samples_as(&self, other: &Self) -> bool {
        let ([texture], [other_texture]) = (&self.textures[..], &other.textures[..]) else { return false };
        Arc::ptr_eq(&texture.0, &other_texture.0)
            && (self.clamp, self.tc_gen, &self.tc_mods) == (other.clamp, other.tc_gen, &other.tc_mods)
    }

    pub fn is_tinted(&self) -> bool {
        matches!(self.rgb_gen, RgbGen::Wave(_))
            || matches!(self.alpha_gen, AlphaGen::Wave(_))
            || self.color(0.0) != [1.0; 4]
    }

    pub fn texture_index(&self, seconds: f32) -> usize {
        (seconds * self.fps) as usize % self.textures.len()
    }

    /// What multiplies the image, apart from light. The object's own colour is taken as white.
    pub fn color(&self, seconds: f32) -> [f32; 4] {
        let [red, green, blue] = match self.rgb_gen {
            RgbGen::Constant(color) => color,
            RgbGen::Wave(wave) => [wave.at(seconds); 3],
            RgbGen::OneMinusEntity | RgbGen::OneMinusVertex => [0.0; 3],
            _ => [1.0; 3],
        };
        let alpha = match self.alpha_gen {
            AlphaGen::Constant(alpha) => alpha,
            AlphaGen::Wave(wave) => wave.at(seconds),
            AlphaGen::OneMinusEntity => 0.0,
            _ => 1.0,
        };
        [red, green, blue, alpha].map(|value| if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) })
    }

    /// The transform of the texture coordinates, and the turbulence's amplitude and phase.
    pub fn motion(&self, seconds: f32) -> (Affine2, [f32; 2]) {
        let about_middle = |turn: Affine2| {
            Affine2::from_translation(Vec2::splat(0.5)) * turn * Affine2::from_translation(Vec2::splat(-0.5))
        };
        let (mut transform, mut turbulence) = (Affine2::IDENTITY, [0.0; 2]);
        for tc_mod in &self.tc_mods {
            let step = match *tc_mod {
                TcMod::Scroll(speed) => Affine2::from_translation((Vec2::from(speed) * seconds).fract_gl()),
                TcMod::Scale(scale) => Affine2::from_scale(scale.into()),
                TcMod::Rotate(speed) => {
                    about_middle(Affine2::from_angle((-speed * seconds % 360.0).to_radians()))
                }
                TcMod::Stretch(wave) => {
                    about_middle(Affine2::from_scale(Vec2::splat(wave.at(seconds).recip())))
                }
                TcMod::Transform(rows) => Affine2::from_cols_array_2d(&rows),
                TcMod::Turbulent(wave) => {
                    turbulence = [wave.amplitude, (wave.phase + seconds * wave.frequency).fract()];
                    continue;
                }
                _ => continue,
            };
            transform = step * transform;
        }
        let finite = transform.is_finite() && Vec2::from(turbulence).is_finite();
        if finite { (transform, turbulence) } else { (Affine2::IDENTITY, [0.0; 2]) }
    }
}
