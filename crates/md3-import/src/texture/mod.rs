//! glTF's materials as the game's: one image each, and a script for those that need more than that.

mod atlas;
mod color;
mod painting;
mod team;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use md3::glam::{Vec2, Vec3};
use md3::material::Image;

use self::color::texel;
pub use self::painting::fitted;
use self::painting::{Opacity, Source, is_same, opacity, paint, plan};
use self::team::Dye;
use crate::Files;
use crate::error::{Result, invalid, too_large};
use crate::limits::{MAX_IMAGES, MAX_PIXELS};
use crate::math::{area, range};
use crate::mesh::Face;
use crate::scene::{Material, Scene};

pub const SKINS: [&str; 3] = ["default", "red", "blue"];

/// The game's longest path.
const MOST_PATH_BYTES: usize = 63;

pub struct Baked {
    /// Letters and digits.
    pub name: String,
    image: usize,
    opacity: Opacity,
    is_two_sided: bool,
    is_clamped: bool,
}

pub struct Textures {
    /// What each path starts with.
    prefix: String,
    pub materials: Vec<Baked>,
    images: Vec<(String, Image)>,
    dye: Dye,
}

fn is_textured(material: &Material) -> bool {
    material.texture.is_some() || material.emissive_image.is_some()
}

/// Whether a face's vertex colours differ enough to be seen.
pub fn is_shaded(scene: &Scene, face: &Face) -> bool {
    let [a, b, c] = face.corners.map(|corner| scene.vertices[corner.shading as usize].color);
    (a.max(b).max(c) - a.min(b).min(c)).max_element() > 0.01
}

impl Textures {
    /// Moves `faces` from the scene's materials to the baked ones. `positions` weigh their colours by area.
    pub fn bake(scene: &Scene, faces: &mut [Face], positions: &[Vec3], prefix: String) -> Result<Self> {
        let mut textures = Self { prefix, materials: Vec::new(), images: Vec::new(), dye: Dye::choose(&[]) };
        let mut users = vec![Vec::new(); scene.materials.len()];
        faces.iter().enumerate().for_each(|(index, face)| users[face.batch.material].push(index));
        let plans: Vec<_> = (0..users.len())
            .map(|material| plan(scene, material, users[material].iter().map(|&face| &faces[face])))
            .collect();

        let mut on_atlas: Vec<_> =
            faces.iter_mut().filter(|face| plans[face.batch.material].0 == Source::Atlas).collect();
        let mut atlas = (!on_atlas.is_empty()).then(|| atlas::bake(scene, &mut on_atlas));
        let (mut sources, mut pixels) = (Vec::new(), 0);
        for (index, &(source, is_clamped)) in
            plans.iter().enumerate().filter(|(index, _)| !users[*index].is_empty())
        {
            let material = &scene.materials[index];
            let image =
                sources.iter().position(|&other| is_same(scene, source, other)).unwrap_or(sources.len());
            if image == sources.len() {
                let (name, painted) = match source {
                    Source::Painted { tint, mirrored, .. } => {
                        (&*material.name, paint(scene, material, tint, mirrored))
                    }
                    Source::Atlas => ("colors", atlas.take().ok_or_else(|| invalid("has no colours"))?),
                };
                pixels += painted.rgba.len();
                if pixels > MAX_PIXELS || image == MAX_IMAGES {
                    return Err(too_large("materials: too many differ, and each needs an image of its own"));
                }
                let name =
                    textures.free_name(name, |name| textures.images.iter().any(|image| image.0 == name));
                textures.images.push((name, painted));
                sources.push(source);
            }
            if let Source::Painted { mirrored, .. } = source {
                let scale = Vec2::from(mirrored.map(|is_mirrored| if is_mirrored { 0.5 } else { 1.0 }));
                users[index]
                    .iter()
                    .for_each(|&face| faces[face].corners.iter_mut().for_each(|corner| corner.uv *= scale));
            }
            let opacity =
                opacity(material, &textures.images[image].1, users[index].iter().map(|&face| &faces[face]));
            let baked = textures.add(Baked {
                name: String::new(),
                image,
                opacity,
                is_two_sided: material.is_two_sided,
                is_clamped,
            });
            users[index].iter().for_each(|&face| faces[face].batch.material = baked);
        }
        let [floor, top] = range(faces.iter().map(|face| positions[face.corners[0].position as usize].z));
        let sample = |face: &Face| {
            let image = &textures.images[textures.materials[face.batch.material].image].1;
            let color = texel(image, face.corners.iter().map(|corner| corner.uv).sum::<Vec2>() / 3.0);
            let corners = face.corners.map(|corner| positions[corner.position as usize]);
            // A shirt tells a team better than trousers do.
            let notice = if corners[0].z > floor + 0.45 * (top - floor) { 2.0 } else { 1.0 };
            (color, area(corners) * notice * f32::from(color[3]))
        };
        textures.dye = Dye::choose(&faces.iter().map(sample).collect::<Vec<_>>());
        Ok(textures)
    }

    fn add(&mut self, baked: Baked) -> usize {
        let look = |baked: &Baked| (baked.image, baked.opacity, baked.is_two_sided, baked.is_clamped);
        self.materials.iter().position(|other| look(other) == look(&baked)).unwrap_or_else(|| {
            // A script takes over the image of its own name, so no other material may have that name.
            let own = &self.images[baked.image].0;
            let is_taken = |name: &str| {
                self.materials.iter().any(|other| other.name == name)
                    || (name != own && self.images.iter().any(|image| image.0 == name))
            };
            let name = self.free_name(own, is_taken);
            self.materials.push(Baked { name, ..baked });
            self.materials.len() - 1
        })
    }

    /// A short name that leaves room in a path for a skin and an extension.
    fn free_name(&self, wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
        let room = MOST_PATH_BYTES.saturating_sub(self.prefix.len() + "999-blue.png".len()).clamp(1, 16);
        let plain: String = wanted.chars().filter(char::is_ascii_alphanumeric).take(room).collect();
        let stem = if plain.is_empty() { "skin"[..room.min(4)].into() } else { plain.to_ascii_lowercase() };
        let mut names =
            (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem}{number}") });
        names
            .find(|name| !is_taken(name) && !self.materials.iter().any(|other| other.name == *name))
            .unwrap_or_default()
    }

    fn stem(&self, name: &str, skin: usize) -> String {
        if skin == 0 {
            format!("{}{name}", self.prefix)
        } else {
            format!("{}{name}-{}", self.prefix, SKINS[skin])
        }
    }

    /// What a surface or a skin file names to get a material, in one of [`SKINS`].
    pub fn path(&self, material: usize, skin: usize) -> String {
        let baked = &self.materials[material];
        if self.needs_script(baked) {
            self.stem(&baked.name, skin)
        } else {
            self.stem(&baked.name, skin) + ".png"
        }
    }

    fn needs_script(&self, baked: &Baked) -> bool {
        baked.opacity != Opacity::Solid
            || baked.is_two_sided
            || baked.is_clamped
            || baked.name != self.images[baked.image].0
    }

    /// Adds the images of the first `skins` of [`SKINS`], and their script if they need one.
    pub fn write(&self, files: &mut Files, name: &str, skins: usize) -> Result<()> {
        let mut script = String::new();
        for (skin, team) in [None, Some(team::RED), Some(team::BLUE)].into_iter().enumerate().take(skins) {
            for (name, image) in &self.images {
                let dyed = team.map(|team| self.dye.apply(image, team));
                files.insert(self.stem(name, skin) + ".png", png(dyed.as_ref().unwrap_or(image))?);
            }
            for baked in self.materials.iter().filter(|baked| self.needs_script(baked)) {
                let cull = if baked.is_two_sided { "\tcull none\n" } else { "" };
                let map = if baked.is_clamped { "clampMap" } else { "map" };
                let alpha = match baked.opacity {
                    Opacity::Solid => "",
                    Opacity::Holes => "\t\talphaFunc GE128\n",
                    Opacity::Glass => "\t\tblendFunc GL_SRC_ALPHA GL_ONE_MINUS_SRC_ALPHA\n",
                };
                let (name, image) =
                    (self.stem(&baked.name, skin), self.stem(&self.images[baked.image].0, skin));
                script += &format!(
                    "{name}\n{{\n{cull}\t{{\n\t\t{map} {image}.png\n{alpha}\t\trgbGen lightingDiffuse\n\t}}\n}}\n\n"
                );
            }
        }
        if !script.is_empty() {
            // A script of the same name as one of the game's would replace it.
            files.insert(format!("scripts/import_{name}.shader"), script.into());
        }
        Ok(())
    }
}

fn png(image: &Image) -> Result<Vec<u8>> {
    let (pixels, mut bytes) = (image.rgba.as_chunks::<4>().0, Vec::new());
    let encoder = PngEncoder::new(&mut bytes);
    let written = if pixels.iter().all(|pixel| pixel[3] == u8::MAX) {
        let rgb: Vec<_> = pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        encoder.write_image(&rgb, image.width, image.height, ExtendedColorType::Rgb8)
    } else {
        encoder.write_image(&image.rgba, image.width, image.height, ExtendedColorType::Rgba8)
    };
    written.map_err(|error| invalid(format!("an image cannot be written as a PNG: {error}")))?;
    Ok(bytes)
}
