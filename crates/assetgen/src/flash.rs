//! The muzzle flash: three crossed flames and a star, drawn additively by a shader script.

use crate::math::{cowave, ramp, turn};
use crate::output::Assets;
use crate::paint::noise;
use crate::weapon::PATH;
use glam::{Mat3, Vec2, Vec3, vec2, vec3};
use image::{Rgb, RgbImage};
use md3::{ModelBuilder, Vertex};
use std::error::Error;

/// The texture holds the flame in its upper half and the star in its lower left quarter.
const SIZE: u32 = 128;

pub fn write(assets: &mut Assets) -> Result<(), Box<dyn Error>> {
    let (mut triangles, mut uvs, mut vertices) = (Vec::new(), Vec::new(), Vec::new());
    let mut quad = |axes: Mat3, centre: Vec3, half: Vec2, uv_corner: Vec2, uv_size: Vec2| {
        let first = vertices.len() as u32;
        triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|i| first + i)));
        for corner in [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X] {
            vertices
                .push(Vertex::new(centre + axes * ((corner * 2.0 - 1.0) * half).extend(0.0), axes.z_axis));
            uvs.push((uv_corner + corner * uv_size).to_array());
        }
    };
    for roll in [0.0, 60.0, 120.0] {
        quad(turn([roll, 0.0, 0.0]), Vec3::X * 8.0, vec2(9.0, 4.5), Vec2::ZERO, vec2(1.0, 0.5));
    }
    quad(turn([0.0, 90.0, 0.0]), Vec3::X * 1.5, Vec2::splat(6.5), vec2(0.0, 0.5), Vec2::splat(0.5));

    let name = format!("{PATH}_flash");
    let path = format!("{name}.md3");
    let model = ModelBuilder::new(&path, 1).surface("f_flash", &name, triangles, uvs, vertices).build()?;
    assets.model(path, &model);
    assets.image(format!("{name}.png"), &RgbImage::from_fn(SIZE, SIZE, texel))?;
    let stage = format!("\t{{\n\t\tmap {name}.png\n\t\tblendFunc GL_ONE GL_ONE\n\t\trgbGen identity\n\t}}");
    assets.text("scripts/pulser.shader".into(), format!("{name}\n{{\n\tcull disable\n{stage}\n}}\n"));
    Ok(())
}

fn texel(x: u32, y: u32) -> Rgb<u8> {
    let uv = (vec2(x as f32, y as f32) + 0.5) / SIZE as f32;
    let heat = if uv.y < 0.5 { flame(uv.x, uv.y * 4.0 - 1.0) } else { star(uv * 4.0 - vec2(1.0, 3.0)) };
    let colour = vec3(0.34, 0.24, 0.9) * ramp(0.0, 0.6, heat) + vec3(0.6, 0.66, 0.2) * ramp(0.4, 1.0, heat);
    Rgb(colour.to_array().map(|channel| (channel * 255.0) as u8))
}

/// `along` runs from 0 at the muzzle to 1, and `across` from -1 to 1.
fn flame(along: f32, across: f32) -> f32 {
    let width = 0.85 * ramp(-0.1, 0.25, along) * ramp(1.15, 0.15, along);
    let tongues = 1.0 + 0.25 * noise(vec3(along * 3.0, across * 5.0 / (0.3 + along), 0.0));
    (1.0 - across.abs() / (width * tongues)).max(0.0) * ramp(0.01, 0.08, along) * ramp(0.99, 0.45, along)
}

fn star(at: Vec2) -> f32 {
    let spikes = 1.0 - cowave(libm::atan2f(at.y, at.x) / std::f32::consts::TAU * 3.0).abs();
    1.25 * (1.0 - at.length() / (0.55 + 0.42 * spikes * spikes)).max(0.0)
}
