//! Turns a material's pass into pipeline state and shader inputs.

use md3::material::{AlphaTest, Cull, Factor, TcGen};
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use super::pipelines::{DepthTest, PipelineKey, Shader};
use crate::deform;
use crate::material::{LAYERS_PER_PASS, Layer, Material, Pass};

/// `layers` in `material.wgsl`.
pub(super) type LayerUniforms = [[[f32; 4]; 5]; LAYERS_PER_PASS];

/// What a pass writes to the target's alpha, which matters only on a transparent background.
#[derive(Clone, Copy)]
enum Coverage {
    Solid,
    Alpha,
    Brightness,
}

pub(super) fn pipeline_key(material: &Material, pass: &Pass) -> PipelineKey {
    let blend = pass.layers[0].blend;
    let coverage = match blend {
        None => Coverage::Solid,
        Some((Factor::One, Factor::One)) => Coverage::Brightness,
        Some(_) => Coverage::Alpha,
    };
    let mut constants = vec![
        ("LAYER_COUNT", pass.layers.len() as u32),
        ("SPRITE", material.sprite.map_or(0, |sprite| sprite as u32)),
        ("COVERAGE", coverage as u32),
        ("DEFORMS", deform::codes(&material.deforms)),
    ];
    let codes = pass.layers.iter().enumerate().map(|(index, layer)| code(layer, &pass.layers[..index]));
    constants.extend(["CODE_0", "CODE_1", "CODE_2", "CODE_3"].into_iter().zip(codes));
    PipelineKey {
        shader: Shader::Material,
        cutout: pass.layers[0].alpha_test.is_some(),
        constants,
        blend: blend.map(blend_state),
        depth_test: if pass.depth_equal { DepthTest::Equal } else { DepthTest::AsNear },
        depth_write: pass.depth_write,
        polygon_offset: material.polygon_offset,
        cull: culled_face(material),
    }
}

pub(super) fn culled_face(material: &Material) -> Option<wgpu::Face> {
    match material.cull {
        Cull::Back => Some(wgpu::Face::Back),
        Cull::Front => Some(wgpu::Face::Front),
        Cull::None => None,
    }
}

pub(super) fn uniforms(pass: &Pass, seconds: f32) -> LayerUniforms {
    let mut uniforms = LayerUniforms::default();
    for (uniform, layer) in uniforms.iter_mut().zip(&pass.layers) {
        let (transform, [amplitude, phase]) = layer.motion(seconds);
        let [x, y, shift] = transform.to_cols_array_2d();
        let vectors = if let TcGen::Vector(s, t) = layer.tc_gen { [s, t] } else { [[0.0; 3]; 2] };
        let [s, t] = vectors.map(|[x, y, z]| [x, y, z, 0.0]);
        *uniform =
            [[x[0], y[0], shift[0], amplitude], [x[1], y[1], shift[1], phase], layer.color(seconds), s, t];
    }
    uniforms
}

/// The bits that `material.wgsl` reads.
fn code(layer: &Layer, earlier: &[Layer]) -> u32 {
    let flags = [
        layer.is_lit(),
        layer.has_specular_alpha(),
        layer.tc_gen == TcGen::Environment,
        layer.moves(),
        layer.is_tinted(),
        matches!(layer.tc_gen, TcGen::Vector(..)),
        earlier.first().is_some_and(|first| layer.samples_as(first)),
    ];
    let flags = (0..).zip(flags).fold(0, |bits, (bit, set)| bits | u32::from(set) << bit);
    let alpha_test = match layer.alpha_test {
        None => 0,
        Some(AlphaTest::Gt0) => 1,
        Some(AlphaTest::Lt128) => 2,
        Some(_) => 3,
    };
    let (source, destination) = layer.blend.unwrap_or((Factor::One, Factor::Zero));
    flags | alpha_test << 8 | factor(source).0 << 12 | factor(destination).0 << 16
}

/// Its code in the shader, and in wgpu. What is drawn already counts as having an alpha of 1.
fn factor(factor: Factor) -> (u32, BlendFactor) {
    match factor {
        Factor::Zero | Factor::OneMinusDstAlpha | Factor::SrcAlphaSaturate => (0, BlendFactor::Zero),
        Factor::One | Factor::DstAlpha => (1, BlendFactor::One),
        Factor::SrcColor => (2, BlendFactor::Src),
        Factor::OneMinusSrcColor => (3, BlendFactor::OneMinusSrc),
        Factor::SrcAlpha => (4, BlendFactor::SrcAlpha),
        Factor::OneMinusSrcAlpha => (5, BlendFactor::OneMinusSrcAlpha),
        Factor::DstColor => (6, BlendFactor::Dst),
        Factor::OneMinusDstColor => (7, BlendFactor::OneMinusDst),
    }
}

fn blend_state((source, destination): (Factor, Factor)) -> BlendState {
    let component =
        |src_factor, dst_factor| BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
    // A stage that only tints what is behind it covers nothing.
    let tints = matches!(source, Factor::Zero | Factor::DstColor);
    BlendState {
        color: component(factor(source).1, factor(destination).1),
        alpha: if tints { component(BlendFactor::Zero, BlendFactor::One) } else { BlendComponent::OVER },
    }
}
