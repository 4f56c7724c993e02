//! The muzzle flash: three crossed flames and a star, drawn additively by a shader script.

use std::f32::consts::TAU;

use glam::{Mat3, Vec2, Vec3, vec2, vec3};
use image::{Rgb, RgbImage};
use md3::{ModelBuilder, Vertex};

use crate::error::Error;
use crate::math::{cos_turns, rotation, smoothstep};
use crate::output::Assets;
use crate::paint::noise;
use crate::weapon;

/// The texture holds the flame in its upper half, and the star in its lower left quarter.
const TEXTURE_SIZE: u32 = 128;

/// A rectangle in the plane of its own X and Y axes, which shows a rectangle of the texture.
struct Quad {
    axes: Mat3,
    center: Vec3,
    half_size: Vec2,
    uv_corner: Vec2,
    uv_size: Vec2,
}

pub fn write(assets: &mut Assets) -> Result<(), Error> {
    let material = format!("{}_flash", weapon::PATH_STEM);
    let path = format!("{material}.md3");
    let model = model(&path, &material).build()?;
    assets.add(path, model.to_bytes());
    assets.add_png(format!("{material}.png"), &RgbImage::from_fn(TEXTURE_SIZE, TEXTURE_SIZE, texel))?;
    assets.add("scripts/pulser.shader".into(), shader_script(&material));
    Ok(())
}

/// Three flames cross along the barrel's line, so that one shows from any side. The star faces along it.
fn quads() -> [Quad; 4] {
    let flame = |roll: f32| Quad {
        axes: rotation([roll, 0.0, 0.0]),
        center: Vec3::X * 8.0,
        half_size: vec2(9.0, 4.5),
        uv_corner: Vec2::ZERO,
        uv_size: vec2(1.0, 0.5),
    };
    let star = Quad {
        axes: rotation([0.0, 90.0, 0.0]),
        center: Vec3::X * 1.5,
        half_size: Vec2::splat(6.5),
        uv_corner: vec2(0.0, 0.5),
        uv_size: Vec2::splat(0.5),
    };
    [flame(0.0), flame(60.0), flame(120.0), star]
}

fn model(path: &str, material: &str) -> ModelBuilder {
    let mut triangles = Vec::new();
    let mut uvs = Vec::new();
    let mut vertices = Vec::new();
    for quad in quads() {
        let first = vertices.len() as u32;
        triangles.push([first, first + 1, first + 2]);
        triangles.push([first, first + 2, first + 3]);
        for corner in [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X] {
            let offset = (corner * 2.0 - 1.0) * quad.half_size;
            vertices.push(Vertex::new(quad.center + quad.axes * offset.extend(0.0), quad.axes.z_axis));
            uvs.push((quad.uv_corner + corner * quad.uv_size).to_array());
        }
    }
    ModelBuilder::new(path, 1).surface("f_flash", material, triangles, uvs, vertices)
}

/// Two-sided, unlit, and added to whatever is behind it.
fn shader_script(material: &str) -> String {
    let stage =
        format!("\t{{\n\t\tmap {material}.png\n\t\tblendFunc GL_ONE GL_ONE\n\t\trgbGen identity\n\t}}");
    format!("{material}\n{{\n\tcull disable\n{stage}\n}}\n")
}

/// Violet where it is warm, and white where it is hot.
fn texel(x: u32, y: u32) -> Rgb<u8> {
    let uv = (vec2(x as f32, y as f32) + 0.5) / TEXTURE_SIZE as f32;
    let heat =
        if uv.y < 0.5 { flame_heat(uv.x, uv.y * 4.0 - 1.0) } else { star_heat(uv * 4.0 - vec2(1.0, 3.0)) };
    let violet = vec3(0.34, 0.24, 0.9) * smoothstep(0.0, 0.6, heat);
    let towards_white = vec3(0.6, 0.66, 0.2) * smoothstep(0.4, 1.0, heat);
    Rgb((violet + towards_white).to_array().map(|channel| (channel * 255.0) as u8))
}

/// `along` runs from 0 at the muzzle to 1, and `across` from -1 to 1.
fn flame_heat(along: f32, across: f32) -> f32 {
    let width = 0.85 * smoothstep(-0.1, 0.25, along) * smoothstep(1.15, 0.15, along);
    let tongues = 1.0 + 0.25 * noise(vec3(along * 3.0, across * 5.0 / (0.3 + along), 0.0));
    let heat = (1.0 - across.abs() / (width * tongues)).max(0.0);
    // It fades out at both ends, so that the quad's edges never show.
    heat * smoothstep(0.01, 0.08, along) * smoothstep(0.99, 0.45, along)
}

/// A star of six spikes. `at` runs from -1 to 1 on both axes.
fn star_heat(at: Vec2) -> f32 {
    let turns = libm::atan2f(at.y, at.x) / TAU;
    let spike = 1.0 - cos_turns(turns * 3.0).abs();
    let radius = 0.55 + 0.42 * spike * spike;
    1.25 * (1.0 - at.length() / radius).max(0.0)
}
