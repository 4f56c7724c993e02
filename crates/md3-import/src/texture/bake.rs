//! Moves faces from a scene's materials to the game's.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use md3::glam::{Vec2, Vec4, vec2};
use md3::material::Image;

use super::atlas::{self, Fill};
use super::color::shade;
use super::glow;
use super::painting::Painting;
use super::resize::fitted;
use super::shader::{Detail, Opacity, Shader, translucent_spots};
use super::sorting::{samplers, sort};
use crate::error::{Result, too_large};
use crate::layout::without_extension;
use crate::limits::{MAX_IMAGES, MAX_PIXELS};
use crate::math::greatest;
use crate::mesh::Face;
use crate::scene::{Alpha, Material, Scene};

/// A piece of a texture that is shrunk by more than this for the atlas has lost detail that can be seen.
const MAX_SHRINKING: f32 = 2.0;
/// The side of the image of a flat colour that keeps its path.
const FLAT_SIDE: u32 = 8;

/// One of the game's materials: an image, and how to draw it.
#[derive(Clone)]
pub struct Baked {
    /// The name of the scene's material that it was first made for.
    pub source_name: String,
    /// The path in the game that the scene's material is named, if it is to keep that.
    pub path: Option<String>,
    pub image: Rc<Image>,
    /// The image again, with an alpha that says where it glows.
    pub glow: Option<Rc<Image>>,
    pub shader: Shader,
}

struct Baker<'a> {
    scene: &'a Scene,
    fitted_images: Vec<Cow<'a, Image>>,
    paintings: Vec<(Painting, Rc<Image>)>,
    baked: Vec<Baked>,
    warnings: &'a mut Vec<String>,
}

/// Gives each face its new texture coordinates, and its index among the materials that are returned.
///
/// A material that is named by a path in the game keeps that path, with an image of its own, if it `may_keep` it.
pub fn bake(
    scene: &Scene,
    faces: &mut [Face],
    may_keep: &dyn Fn(&str) -> bool,
    warnings: &mut Vec<String>,
) -> Result<Vec<Baked>> {
    let kept_path = |material: &Material| material.game_path().filter(|path| may_keep(path));
    let mut faces_by_material = vec![Vec::new(); scene.materials.len()];
    for (index, face) in faces.iter().enumerate() {
        faces_by_material[face.batch.material].push(index);
    }
    let used = scene.materials.iter().zip(&faces_by_material).filter(|(_, indices)| !indices.is_empty());
    let sorted: Vec<_> = used
        .map(|(material, indices)| {
            // An exported MD3 keeps its own texture coordinates too.
            let keeps_uvs = kept_path(material).is_some() || (scene.is_export && material.is_textured());
            (material, sort(scene, material, faces, indices, keeps_uvs))
        })
        .collect();

    let fills: Vec<(usize, Fill)> = sorted.iter().flat_map(|(_, sorted)| &sorted.on_atlas).copied().collect();
    let unbaked = faces.to_vec();
    let atlas = Rc::new(atlas::bake(scene, faces, &fills)?);
    let mut baker = Baker {
        scene,
        fitted_images: scene.images.iter().map(|image| fitted(Cow::Borrowed(image))).collect(),
        paintings: Vec::new(),
        baked: Vec::new(),
        warnings,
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
            baker.warnings.push(format!("materials: the texture of `{}` {cause}", material.name));
        }
        // Only one image can have the path, and the first is that of the commonest tint.
        let is_free = |path: &String| {
            let stem = |path: &str| without_extension(path).to_ascii_lowercase();
            baker.baked.iter().flat_map(|baked| &baked.path).all(|taken| stem(taken) != stem(path))
        };
        let mut path = kept_path(material).filter(is_free);
        for (tint, indices) in &sorted.on_images {
            baker.put_on_image(material, path.take(), *tint, faces, indices)?;
        }
        let mut by_glow: BTreeMap<u8, Vec<usize>> = BTreeMap::new();
        for &(index, _) in &sorted.on_atlas {
            by_glow.entry(glow::steps_of_face(scene, material, &unbaked[index])).or_default().push(index);
        }
        for (glow, indices) in by_glow {
            let shader = Shader { detail: atlas_detail, glow, ..shader(material, &atlas, faces, &indices) };
            let image = atlas.clone();
            baker.assign(
                material,
                Baked { source_name: "colors".into(), path: None, image, glow: None, shader },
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
        path: Option<String>,
        tint: Vec4,
        faces: &mut [Face],
        indices: &[usize],
    ) -> Result<()> {
        let source_name = material.name.clone();
        let largest = samplers(self.scene, material).min_by_key(|sampler| Reverse(sampler.image.rgba.len()));
        let Some(main) = largest else {
            let rgba = shade(&self.fitted_images, material, Vec2::ZERO, tint)
                .repeat((FLAT_SIDE * FLAT_SIDE) as usize);
            let image = Rc::new(Image { width: FLAT_SIDE, height: FLAT_SIDE, rgba });
            let glow = glow::steps_of_face(self.scene, material, &faces[indices[0]]);
            let shader = Shader { glow, ..shader(material, &image, faces, indices) };
            return self.assign(
                material,
                Baked { source_name, path, image, glow: None, shader },
                faces,
                indices,
            );
        };
        let own_faces: Vec<&Face> = indices.iter().map(|&index| &faces[index]).collect();
        let mut painting = Painting::new(material, main.texture, tint, &own_faces);
        let is_palette = samplers(self.scene, material).all(|sampler| sampler.is_palette(&own_faces));
        let detail = if is_palette {
            painting.keep_swatches(main.image);
            Detail::Whole
        } else if self.scene.is_export || path.is_some() {
            // The image was made for the game, and needs no script that would hide the game's own.
            Detail::Reduced
        } else if main.texture.is_mipmapped {
            Detail::Mipmapped
        } else {
            Detail::Whole
        };

        for &index in indices {
            for corner in &mut faces[index].corners {
                corner.uv = painting.place(corner.uv);
            }
        }
        let is_clamped = painting.is_clamped;
        let glow_alone = painting.of_glow().map(|painting| painting.paint(&self.fitted_images));
        let image = self.image_of(painting);
        let glow = glow_alone.and_then(|alone| glow::image(&image, &alone)).map(Rc::new);
        let shader = Shader { detail, is_clamped, ..shader(material, &image, faces, indices) };
        self.assign(material, Baked { source_name, path, image, glow, shader }, faces, indices)
    }

    fn image_of(&mut self, painting: Painting) -> Rc<Image> {
        if let Some((_, image)) = self.paintings.iter().find(|(known, _)| *known == painting) {
            return image.clone();
        }
        let image = Rc::new(painting.paint(&self.fitted_images));
        self.paintings.push((painting, image.clone()));
        image
    }

    /// Gives `baked` to the faces of `material` that `indices` lists. If they were to be blended and are mostly solid,
    /// those that are wholly see-through, such as a house's windows, get a blended copy.
    fn assign(
        &mut self,
        material: &Material,
        baked: Baked,
        faces: &mut [Face],
        indices: &[usize],
    ) -> Result<()> {
        if material.alpha != Alpha::Blend || baked.shader.opacity == Opacity::Blended {
            return self.add(baked, faces, indices);
        }
        let spots = |index: usize| translucent_spots(&faces[index], &baked.image);
        let (panes, rest): (Vec<usize>, Vec<usize>) =
            indices.iter().partition(|&&index| spots(index) == [true; 4]);
        if rest.iter().any(|&index| spots(index).contains(&true)) {
            let cause =
                "are drawn hard, since it is mostly solid; give the faces that fade a material of their own";
            let warning = format!("materials: the soft edges of `{}` {cause}", material.name);
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        let shader = Shader { opacity: Opacity::Blended, ..baked.shader };
        let blended = Baked { path: None, shader, ..baked.clone() };
        self.add(baked, faces, &rest)?;
        if panes.is_empty() { Ok(()) } else { self.add(blended, faces, &panes) }
    }

    /// Gives `baked`, or an equal material that was made before, to the faces that `indices` lists.
    fn add(&mut self, baked: Baked, faces: &mut [Face], indices: &[usize]) -> Result<()> {
        let is_equal = |other: &Baked| {
            Rc::ptr_eq(&other.image, &baked.image) && other.shader == baked.shader && other.path == baked.path
        };
        let material = self.baked.iter().position(is_equal).unwrap_or(self.baked.len());
        if material == self.baked.len() {
            self.baked.push(baked);
            let images = self.baked.iter().flat_map(|baked| baked.glow.iter().chain([&baked.image]));
            let bytes: usize = images.map(|image| image.rgba.len()).sum();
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
