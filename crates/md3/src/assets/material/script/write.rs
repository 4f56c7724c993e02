//! A [`Material`] as the text of a script, within the game's limits.

use crate::material::{
    AlphaGen, AlphaTest, Cull, Deform, Factor, Map, Material, RgbGen, Stage, TcGen, TcMod, Wave, WaveShape,
};

/// `next_image` gives the path of each image or placeholder of each stage, in order.
pub(crate) fn write_material(
    name: &str,
    material: &Material,
    mut next_image: impl FnMut() -> String,
) -> String {
    let mut lines = Vec::new();
    lines.extend(match material.cull {
        Cull::Back => None,
        Cull::Front => Some("cull back".into()),
        Cull::None => Some("cull none".into()),
    });
    lines.extend(material.polygon_offset.then(|| "polygonOffset".into()));
    lines.extend(
        (material.sort != super::general::usual_sort(material)).then(|| format!("sort {}", material.sort)),
    );
    lines.extend(material.deforms.iter().take(3).map(|kind| format!("deformVertexes {}", deform(kind))));
    for stage in material.stages.iter().take(8) {
        lines.push("{".into());
        lines.extend(stage_lines(stage, &mut next_image).iter().map(|line| format!("\t{line}")));
        lines.push("}".into());
    }
    format!("{name}\n{{\n\t{}\n}}\n", lines.join("\n\t"))
}

fn numbers(values: &[f32]) -> String {
    values.iter().map(f32::to_string).collect::<Vec<_>>().join(" ")
}

fn wave(wave: &Wave, takes_noise: bool) -> String {
    let shape = match wave.shape {
        WaveShape::Triangle => "triangle",
        WaveShape::Square => "square",
        WaveShape::Sawtooth => "sawtooth",
        WaveShape::InverseSawtooth => "inversesawtooth",
        WaveShape::Noise if takes_noise => "noise",
        WaveShape::Sin | WaveShape::Noise => "sin",
    };
    format!("{shape} {}", numbers(&[wave.base, wave.amplitude, wave.phase, wave.frequency]))
}

fn deform(deform: &Deform) -> String {
    match *deform {
        Deform::AutoSprite => "autosprite".into(),
        Deform::AutoSprite2 => "autosprite2".into(),
        Deform::Wave { spread, wave: how } => {
            // Only a wave of no frequency has no spread, and its length does not matter.
            format!("wave {} {}", if spread == 0.0 { 100.0 } else { 1.0 / spread }, wave(&how, false))
        }
        Deform::Move { direction, wave: how } => {
            format!("move {} {}", numbers(&direction), wave(&how, false))
        }
        Deform::Bulge { width, height, speed } => format!("bulge {width} {height} {speed}"),
        Deform::Normal { amplitude, frequency } => format!("normal {amplitude} {frequency}"),
    }
}

/// The game takes `GL_ONE` for a factor that is not allowed on its side.
fn factor(factor: Factor, is_source: bool) -> &'static str {
    match (factor, is_source) {
        (Factor::Zero, _) => "GL_ZERO",
        (Factor::SrcColor, false) => "GL_SRC_COLOR",
        (Factor::OneMinusSrcColor, false) => "GL_ONE_MINUS_SRC_COLOR",
        (Factor::DstColor, true) => "GL_DST_COLOR",
        (Factor::OneMinusDstColor, true) => "GL_ONE_MINUS_DST_COLOR",
        (Factor::SrcAlpha, _) => "GL_SRC_ALPHA",
        (Factor::OneMinusSrcAlpha, _) => "GL_ONE_MINUS_SRC_ALPHA",
        (Factor::DstAlpha, _) => "GL_DST_ALPHA",
        (Factor::OneMinusDstAlpha, _) => "GL_ONE_MINUS_DST_ALPHA",
        (Factor::SrcAlphaSaturate, true) => "GL_SRC_ALPHA_SATURATE",
        _ => "GL_ONE",
    }
}

fn stage_lines(stage: &Stage, next_image: &mut impl FnMut() -> String) -> Vec<String> {
    let mut lines = vec![match &stage.map {
        Map::White => "map $whiteimage".into(),
        Map::Animated { fps, images } => {
            let paths: Vec<_> = images.iter().map(|_| next_image()).collect();
            format!("animMap {fps} {}", paths[..paths.len().min(8)].join(" "))
        }
        Map::Image(_) | Map::Placeholder => {
            format!("{} {}", if stage.clamp { "clampMap" } else { "map" }, next_image())
        }
    }];
    lines.extend(stage.blend.map(|(source, destination)| {
        format!("blendFunc {} {}", factor(source, true), factor(destination, false))
    }));
    lines.extend(stage.alpha_test.map(|test| match test {
        AlphaTest::Gt0 => "alphaFunc GT0".into(),
        AlphaTest::Lt128 => "alphaFunc LT128".into(),
        AlphaTest::Ge128 => "alphaFunc GE128".into(),
    }));
    lines.extend((stage.depth_write && stage.blend.is_some()).then(|| "depthWrite".into()));
    lines.extend(stage.depth_equal.then(|| "depthFunc equal".into()));
    lines.extend(match stage.tc_gen {
        TcGen::Base => None,
        TcGen::Environment => Some("tcGen environment".into()),
        TcGen::Vector(s, t) => Some(format!("tcGen vector ( {} ) ( {} )", numbers(&s), numbers(&t))),
    });
    lines.extend(stage.tc_mods.iter().take(4).map(|tc_mod| match tc_mod {
        TcMod::Scroll(speed) => format!("tcMod scroll {}", numbers(speed)),
        TcMod::Scale(scale) => format!("tcMod scale {}", numbers(scale)),
        TcMod::Rotate(speed) => format!("tcMod rotate {speed}"),
        TcMod::Stretch(how) => format!("tcMod stretch {}", wave(how, false)),
        TcMod::Turbulent(how) => {
            format!("tcMod turb {}", numbers(&[how.base, how.amplitude, how.phase, how.frequency]))
        }
        TcMod::Transform(matrix) => format!("tcMod transform {}", numbers(matrix.as_flattened())),
    }));
    lines.extend(match &stage.rgb_gen {
        RgbGen::Identity => None,
        RgbGen::LightingDiffuse => Some("rgbGen lightingDiffuse".into()),
        RgbGen::Constant(colour) => Some(format!("rgbGen const ( {} )", numbers(colour))),
        RgbGen::Wave(how) => Some(format!("rgbGen wave {}", wave(how, true))),
        RgbGen::Entity => Some("rgbGen entity".into()),
        RgbGen::OneMinusEntity => Some("rgbGen oneMinusEntity".into()),
        RgbGen::Vertex => Some("rgbGen vertex".into()),
        RgbGen::OneMinusVertex => Some("rgbGen oneMinusVertex".into()),
    });
    lines.extend(match &stage.alpha_gen {
        AlphaGen::Identity => None,
        AlphaGen::LightingSpecular => Some("alphaGen lightingSpecular".into()),
        AlphaGen::Constant(alpha) => Some(format!("alphaGen const {alpha}")),
        AlphaGen::Wave(how) => Some(format!("alphaGen wave {}", wave(how, false))),
        AlphaGen::Entity => Some("alphaGen entity".into()),
        AlphaGen::OneMinusEntity => Some("alphaGen oneMinusEntity".into()),
    });
    lines
}
