//! glTF's materials as the game's: one TGA each, and a script for those that need more than that.
//!
//! The game has no vertex colours and no factors, so those are painted in. It also halves and filters every image,
//! which must not mix one face's colour with another's: see [`atlas`] and [`palette`].

mod atlas;
mod bake;
mod color;
mod painting;
mod palette;
mod resize;
mod shader;
mod sorting;
mod team;

use md3::glam::Vec3;

use self::bake::Baked;
use self::color::{Pixel, texel};
use self::team::Dye;
use crate::error::Result;
use crate::layout::{Files, Layout, Skin};
use crate::math::{min_max, triangle_area};
use crate::mesh::Face;
use crate::scene::{Scene, Wrap};

/// A model's materials, as the game takes them.
pub struct Textures {
    materials: Vec<Baked>,
    /// For each material, a name of letters and digits that no other has.
    names: Vec<String>,
    layout: Layout,
    dye: Dye,
    /// What could not be carried over.
    pub warnings: Vec<String>,
}

impl Textures {
    /// Moves `faces` from the scene's materials to the baked ones. `positions` weigh their colours by area.
    pub fn bake(scene: &Scene, faces: &mut [Face], positions: &[Vec3], layout: &Layout) -> Result<Self> {
        let mut warnings = Vec::new();
        let materials = bake::bake(scene, faces, &mut warnings)?;
        let mut names = Vec::new();
        for material in &materials {
            names.push(layout.image_name(&material.source_name, &names)?);
        }
        let dye = Dye::choose(&surface_colors(&materials, faces, positions));
        Ok(Self { materials, names, layout: layout.clone(), dye, warnings })
    }

    /// A material's short name.
    pub fn name(&self, material: usize) -> &str {
        &self.names[material]
    }

    /// What a surface or a skin file names to get a material.
    pub fn path(&self, material: usize, skin: Skin) -> String {
        self.layout.image_stem(&self.names[material], skin) + ".tga"
    }

    /// Adds the images of each of the layout's skins, and their script if they need one.
    pub fn write(&self, files: &mut Files) {
        let mut script = String::new();
        for &skin in self.layout.skins() {
            for (material, name) in self.materials.iter().zip(&self.names) {
                let stem = self.layout.image_stem(name, skin);
                let tga = match skin {
                    Skin::Default => material.image.to_tga(),
                    Skin::Red => self.dye.apply(&material.image, team::RED).to_tga(),
                    Skin::Blue => self.dye.apply(&material.image, team::BLUE).to_tga(),
                };
                files.insert(format!("{stem}.tga"), tga);
                script.extend(material.shader.script(&stem));
            }
        }
        if !script.is_empty() {
            files.insert(self.layout.script(), script.into());
        }
    }
}

/// Each face's colour, and how much it shows.
fn surface_colors(materials: &[Baked], faces: &[Face], positions: &[Vec3]) -> Vec<(Pixel, f32)> {
    let corners = |face: &Face| face.corners.map(|corner| positions[corner.position as usize]);
    let [floor, top] = min_max(faces.iter().map(|face| corners(face)[0].z));
    let waist = floor + 0.45 * (top - floor);
    let sample = |face: &Face| {
        let color = texel(&materials[face.batch.material].image, [Wrap::Repeat; 2], face.uv_center());
        // A shirt tells a team better than trousers do.
        let prominence = if corners(face)[0].z > waist { 2.0 } else { 1.0 };
        (color, triangle_area(corners(face)) * prominence * f32::from(color[3]))
    };
    faces.iter().map(sample).collect()
}
