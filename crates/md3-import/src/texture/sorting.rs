//! Decides, for each of a material's faces, whether it keeps the material's image or goes on the atlas.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use md3::glam::Vec4;

use super::atlas::Fill;
use super::palette::Sampler;
use crate::mesh::Face;
use crate::scene::{Material, Scene};

/// Vertex colours that are within this of one another, in linear light, count as one tint.
const SAME_TINT: f32 = 0.05;
/// The game has no vertex colours, so each tint of a texture needs a copy of it. This many are made.
const MAX_TINTS: usize = 4;

/// A material's faces, by index.
#[derive(Default)]
pub struct Sorted {
    /// Each tint that gets a copy of the image, and its faces.
    pub on_images: Vec<(Vec4, Vec<usize>)>,
    pub on_atlas: Vec<(usize, Fill)>,
}

/// The textures that colour a material.
pub fn samplers<'a>(scene: &'a Scene, material: &Material) -> impl Iterator<Item = Sampler<'a>> + use<'a> {
    material.textures().map(|texture| Sampler { image: &scene.images[texture.image], texture })
}

/// Sorts the `faces` that `indices` lists, all of which have this material. With `keeps_uvs`, only vertex colours
/// move a face to the atlas.
pub fn sort(
    scene: &Scene,
    material: &Material,
    faces: &[Face],
    indices: &[usize],
    keeps_uvs: bool,
) -> Sorted {
    let own_faces = || indices.iter().map(|&index| &faces[index]);
    let is_all_flat =
        !keeps_uvs && samplers(scene, material).all(|sampler| sampler.is_flat_on_each(own_faces()));
    let is_one_spot =
        |face: &Face| !keeps_uvs && samplers(scene, material).all(|sampler| sampler.is_one_spot(face));

    let mut sorted = Sorted::default();
    let mut pictured = Vec::new();
    for &index in indices {
        let face = &faces[index];
        if is_all_flat || is_one_spot(face) {
            let fill = if face.has_gradient(scene) { Fill::Gradient } else { Fill::Flat };
            sorted.on_atlas.push((index, fill));
        } else {
            pictured.push(index);
        }
    }
    if !pictured.is_empty() {
        sort_by_tint(scene, faces, pictured, &mut sorted);
    }
    sorted
}

/// Gives the commonest tints an image each, and the other faces a cell each.
fn sort_by_tint(scene: &Scene, faces: &[Face], pictured: Vec<usize>, sorted: &mut Sorted) {
    let tint_of = |indices: &[usize]| {
        let colors = indices.iter().flat_map(|&index| faces[index].colors(scene));
        let darkest = colors.clone().fold(Vec4::MAX, Vec4::min);
        let lightest = colors.fold(Vec4::MIN, Vec4::max);
        ((lightest - darkest).max_element() <= SAME_TINT).then_some(lightest)
    };
    if let Some(tint) = tint_of(&pictured) {
        sorted.on_images.push((tint, pictured));
        return;
    }
    let mut groups: BTreeMap<[i32; 4], (Vec4, Vec<usize>)> = BTreeMap::new();
    for index in pictured {
        match tint_of(&[index]) {
            Some(tint) => {
                let key = (tint / SAME_TINT).round().to_array().map(|steps| steps as i32);
                groups.entry(key).or_insert((tint, Vec::new())).1.push(index);
            }
            None => sorted.on_atlas.push((index, Fill::Picture)),
        }
    }
    sorted.on_images = groups.into_values().collect();
    sorted.on_images.sort_by_key(|(_, indices)| Reverse(indices.len()));
    for (_, rare) in sorted.on_images.split_off(MAX_TINTS.min(sorted.on_images.len())) {
        sorted.on_atlas.extend(rare.into_iter().map(|index| (index, Fill::Picture)));
    }
}
