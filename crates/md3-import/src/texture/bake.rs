//! Moves faces from a scene's materials to the game's.

use std::borrow::Cow;
use std::rc::Rc;

use md3::glam::{Vec4, vec2};
use md3::material::Image;

use super::atlas::{self, Fill};
use super::painting::Painting;
use super::resize::fitted;
use super::shader::{Detail, Opacity, Shader};
use super::sorting::{samplers, sort};
use crate::error::{Result, too_large};
use crate::limits::{MAX_IMAGES, MAX_PIXELS};
use crate::math::greatest;
use crate::mesh::Face;
use crate::scene::{Material, Scene};

/// A piece of a texture that is shrunk by more than this for the atlas has lost detail that can be seen.
const MAX_SHRINKING: f32 = 2.0;

/// One of the game's materials: an image, and how to draw it.
pub struct Baked {
    /// The name of the scene's material that it was first made for.
    pub source_name: String,
    pub image: Rc<Image>,
    pub shader: Shader,
}

struct Baker<'a> {
    scene: &'a Scene,
    fitted_images: Vec<Cow<'a, Image>>,
    paintings: Vec<(Painting, Rc<Image>)>,
    baked: Vec<Baked>,
}

/// Gives each face its new texture coordinates, and its index among the materials that are returned.
pub fn bake(scene: &Scene, faces: &mut [Face], warnings: &mut Vec<String>) -> Result<Vec<Baked>> {
    let mut faces_by_material = vec![Vec::new(); scene.materials.len()];
    for (index, face) in faces.iter().enumerate() {
        faces_by_material[face.batch.material].push(index);
    }
    let used = scene.materials.iter().zip(&faces_by_material).filter(|(_, indices)| !indices.is_empty());
    let sorted: Vec<_> =
        used.map(|(material, indices)| (material, sort(scene, material, faces, indices))).collect();

    let fills: Vec<(usize, Fill)> = sorted.iter().flat_map(|(_, sorted)| &sorted.on_atlas).copied().collect();
    let unbaked = faces.to_vec();
    let atlas = Rc::new(atlas::bake(scene, faces, &fills)?);
    let mut baker = Baker {
        scene,
        fitted_images: scene.images.iter().map(|image| fitted(Cow::Borrowed(image))).collect(),
        paintings: Vec::new(),
        baked: Vec::new(),
    };
    let is_atlas_flat = fills.iter().all(|&(_, fill)| fill == Fill::Flat);
    let atlas_detail = if is_atlas_flat { Detail::Reduced } else { Detail::Whole };
    for (material, sorted) in &sorted {
        let is_blurred = |&(index, fill): &(usize, Fill)| {
            let texels_before =
                samplers(scene, material).map(|sampler| texels_across(&unbaked[index], sampler.image));
            fill == Fill::Picture
                && greatest(texels_before) > MAX_SHRINKING * texels_across(&faces[index], &atlas)
        };
        if sorted.on_atlas.iter().any(is_blurred) {
            let cause = "loses detail where vertex colours vary over it; paint those into the texture, or remove them";
            warnings.push(format!("materials: the texture of `{}` {cause}", material.name));
        }
        for (tint, indices) in &sorted.on_images {
            baker.put_on_image(material, *tint, faces, indices)?;
        }
        let indices: Vec<usize> = sorted.on_atlas.iter().map(|&(index, _)| index).collect();
        if !indices.is_empty() {
            let shader = Shader { detail: atlas_detail, ..shader(material, &atlas, faces, &indices) };
            baker.assign(
                Baked { source_name: "colors".into(), image: atlas.clone(), shader },
                faces,
                &indices,
            )?;
        }
    }
    Ok(baker.baked)
}

/// How many of an image's texels a face spans, along the axis on which it spans most.
fn texels_across(face: &Face, image: &Image) -> f32 {
    let [min, max] = face.uv_bounds();
    ((max - min) * vec2(image.width as f32, image.height as f32)).max_element()
}

/// The settings that a material asks for, once the faces that `indices` lists lie on `image`.
fn shader(material: &Material, image: &Image, faces: &[Face], indices: &[usize]) -> Shader {
    let opacity = Opacity::of(material, image, indices.iter().map(|&index| &faces[index]));
    Shader { opacity, is_two_sided: material.is_two_sided, is_unlit: material.is_unlit, ..Shader::default() }
}

impl Baker<'_> {
    /// Paints a material's image under one tint, for the faces that `indices` lists.
    fn put_on_image(
        &mut self,
        material: &Material,
        tint: Vec4,
        faces: &mut [Face],
        indices: &[usize],
    ) -> Result<()> {
        let Some(main) = samplers(self.scene, material).next() else { return Ok(()) };
        let own_faces: Vec<&Face> = indices.iter().map(|&index| &faces[index]).collect();
        let mut painting = Painting::new(material, main.texture, tint, &own_faces);
        let is_palette = samplers(self.scene, material).all(|sampler| sampler.is_palette(&own_faces));
        let detail = if is_palette {
            painting.keep_swatches(main.image);
            Detail::Whole
        } else if self.scene.is_export {
            // The image was made for the game, and comes back as it went.
            Detail::Reduced
        } else {
            Detail::Mipmapped
        };

        for &index in indices {
            for corner in &mut faces[index].corners {
                corner.uv = painting.place(corner.uv);
            }
        }
        let is_clamped = painting.is_clamped;
        let image = self.image_of(painting);
        let shader = Shader { detail, is_clamped, ..shader(material, &image, faces, indices) };
        self.assign(Baked { source_name: material.name.clone(), image, shader }, faces, indices)
    }

    fn image_of(&mut self, painting: Painting) -> Rc<Image> {
        if let Some((_, image)) = self.paintings.iter().find(|(known, _)| *known == painting) {
            return image.clone();
        }
        let image = Rc::new(painting.paint(&self.fitted_images));
        self.paintings.push((painting, image.clone()));
        image
    }

    /// Gives `baked`, or an equal material that was made before, to the faces that `indices` lists.
    fn assign(&mut self, baked: Baked, faces: &mut [Face], indices: &[usize]) -> Result<()> {
        let is_equal = |other: &Baked| Rc::ptr_eq(&other.image, &baked.image) && other.shader == baked.shader;
        let material = self.baked.iter().position(is_equal).unwrap_or(self.baked.len());
        if material == self.baked.len() {
            self.baked.push(baked);
            let bytes: usize = self.baked.iter().map(|baked| baked.image.rgba.len()).sum();
            if bytes > MAX_PIXELS || self.baked.len() > MAX_IMAGES {
                return Err(too_large("materials: too many differ, and each needs an image of its own"));
            }
        }
        for &index in indices {
            faces[index].batch.material = material;
        }
        Ok(())
    }
}
