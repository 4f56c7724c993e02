//! One image of small cells, for colours that have no image of their own: a cell for each flat colour, and one
//! for each triangle whose vertex colours vary.

use std::collections::HashMap;

use md3::glam::{Vec2, Vec3, vec2};
use md3::material::Image;

use super::color::shade;
use super::{is_shaded, is_textured};
use crate::mesh::Face;
use crate::scene::Scene;

/// Paints `faces`, whose materials are still the scene's, and gives them their new texture coordinates.
pub fn bake(scene: &Scene, faces: &mut [&mut Face]) -> Image {
    // Each cell is painted from the first face that needs it.
    let (mut known, mut cells) = (HashMap::new(), Vec::<Face>::new());
    let mut cell_of = |face: &Face| {
        let material = &scene.materials[face.batch.material];
        let colors = face
            .corners
            .map(|corner| shade(scene, material, corner.uv, scene.vertices[corner.shading as usize].color));
        let colors = if is_shaded(scene, face) { colors } else { [colors[0]; 3] };
        *known.entry((colors, is_textured(material).then_some(cells.len()))).or_insert_with(|| {
            cells.push(*face);
            cells.len() - 1
        })
    };
    let indices: Vec<_> = faces.iter().map(|face| cell_of(face)).collect();
    let across = ((cells.len() as f32).sqrt().ceil() as usize).next_power_of_two().max(2);
    let has_detail = cells.iter().any(|face| is_textured(&scene.materials[face.batch.material]));
    let side = if has_detail { (2048 / across).clamp(2, 64) } else { (1024 / across).clamp(2, 16) };
    // A triangle keeps clear of its cell's edge, so that filtering and the game's halving take in no other.
    let (margin, size) = (0.5 + side as f32 / 8.0, across * side);
    let (leg, corner_of) =
        (side as f32 - 2.0 * margin, |cell: usize| [cell % across * side, cell / across * side]);

    let mut pixels = vec![[0, 0, 0, 255]; size * size];
    for (cell, face) in cells.iter().enumerate() {
        let ([left, top], material) = (corner_of(cell), &scene.materials[face.batch.material]);
        for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            let along = ((vec2(x as f32, y as f32) + 0.5 - margin) / leg).max(Vec2::ZERO);
            let weights = Vec3::new((1.0 - along.x - along.y).max(0.0), along.x, along.y);
            let weights =
                if is_shaded(scene, face) { weights / (weights.x + weights.y + weights.z) } else { Vec3::X };
            let uv = (0..3).map(|at| face.corners[at].uv * weights[at]).sum();
            let tint =
                (0..3).map(|at| scene.vertices[face.corners[at].shading as usize].color * weights[at]).sum();
            pixels[(top + y) * size + left + x] = shade(scene, material, uv, tint);
        }
    }
    for (face, cell) in faces.iter_mut().zip(indices) {
        let places = match is_shaded(scene, face) {
            true => [Vec2::ZERO, Vec2::X, Vec2::Y].map(|corner| corner * leg + margin),
            false => [Vec2::splat(side as f32 / 2.0); 3],
        };
        let origin = Vec2::from(corner_of(cell).map(|pixels| pixels as f32));
        face.corners
            .iter_mut()
            .zip(places)
            .for_each(|(corner, place)| corner.uv = (origin + place) / size as f32);
    }
    Image { width: size as u32, height: size as u32, rgba: pixels.into_flattened() }
}
