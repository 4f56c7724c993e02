//! `EXT_mesh_gpu_instancing`: one node that draws its mesh in many places.

use gltf::json::Index;
use md3::glam::{Affine3A, Vec3};

use super::accessor::Data;
use crate::error::{Result, invalid};
use crate::math::Quat;
use crate::scene::Transform;

/// Where each copy of a node's mesh lies, in the node's space. A node without the extension has one, in place.
pub fn transforms(data: &Data, file_node: usize) -> Result<Vec<Affine3A>> {
    let attributes =
        &data.document.raw["nodes"][file_node]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    let place = format!("nodes[{file_node}].extensions.EXT_mesh_gpu_instancing");
    let read = |name: &str, width: usize| match attributes[name].as_u64() {
        Some(index) => data.floats(Index::new(index.try_into().unwrap_or(u32::MAX)), width, &place),
        None => Ok(Vec::new()),
    };
    let translations = read("TRANSLATION", 3)?;
    let rotations = read("ROTATION", 4)?;
    let scales = read("SCALE", 3)?;
    let counts = [translations.len() / 3, rotations.len() / 4, scales.len() / 3];
    let count = counts.into_iter().fold(1, usize::max);
    if counts.iter().any(|&other| other != 0 && other != count) {
        return Err(invalid(format!("{place}: its attributes differ in length")));
    }
    data.spend(count.saturating_mul(size_of::<Affine3A>()), &place)?;
    let transform = |copy: usize| {
        let transform = Transform {
            translation: translations.get(3 * copy..3 * copy + 3).map_or(Vec3::ZERO, Vec3::from_slice),
            rotation: rotations.get(4 * copy..4 * copy + 4).map_or(Quat::IDENTITY, Quat::from_numbers),
            scale: scales.get(3 * copy..3 * copy + 3).map_or(Vec3::ONE, Vec3::from_slice),
        };
        transform.matrix()
    };
    Ok((0..count).map(transform).collect())
}
