//! glTF's materials as the game's: one image each, and a script for those that need more than that.

mod atlas;
mod color;
mod team;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use md3::glam::{Vec2, Vec3, Vec4, vec2};
use md3::material::Image;

use self::color::{shade, texel};
use self::team::Dye;
use crate::Files;
use crate::error::{Result, invalid, too_large};
use crate::limits::MAX_PIXELS;
use crate::math::{area, range};
use crate::mesh::Face;
use crate::scene::{Alpha, Material, Scene, Wrap};

pub const SKINS: [&str; 3] = ["default", "red", "blue"];

/// A larger image is halved until it fits. A player is seldom this many pixels tall.
const LARGEST_SIDE: u32 = 1024;
/// The game's longest path.
const MOST_PATH_BYTES: usize = 63;

#[derive(Clone, Copy, PartialEq)]
enum Opacity {
    Solid,
    Holes,
    Glass,
}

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

/// What an image is made from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Atlas,
    Painted { material: usize, tint: Vec4, mirrored: [bool; 2] },
}

fn is_textured(material: &Material) -> bool {
    material.texture.is_some() || material.emissive_image.is_some()
}

/// Whether a face's vertex colours differ enough to be seen.
pub fn is_shaded(scene: &Scene, face: &Face) -> bool {
    let [a, b, c] = face.corners.map(|corner| scene.vertices[corner.shading as usize].color);
    (a.max(b).max(c) - a.min(b).min(c)).max_element() > 0.01
}

/// Halves an image until it fits.
pub fn fitted(mut image: Image) -> Image {
    while image.width.max(image.height) > LARGEST_SIDE {
        let (pixels, [width, height]) =
            (image.rgba.as_chunks::<4>().0, [image.width, image.height].map(|side| side as usize));
        let pixel = |(x, y): (usize, usize)| {
            let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
                pixels[(2 * y + down).min(height - 1) * width + (2 * x + right).min(width - 1)]
            });
            [0, 1, 2, 3]
                .map(|lane| ((four.iter().map(|pixel| u16::from(pixel[lane])).sum::<u16>() + 2) / 4) as u8)
        };
        let places = (0..height.div_ceil(2)).flat_map(|y| (0..width.div_ceil(2)).map(move |x| (x, y)));
        image = Image {
            width: image.width.div_ceil(2),
            height: image.height.div_ceil(2),
            rgba: places.flat_map(pixel).collect(),
        };
    }
    image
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
                if pixels > MAX_PIXELS {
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

/// Where a material's image comes from, and whether it must be clamped.
fn plan<'a>(scene: &Scene, material: usize, faces: impl Iterator<Item = &'a Face>) -> (Source, bool) {
    let (mut colors, mut uvs) = ([Vec4::MAX, Vec4::MIN], [Vec2::ZERO, Vec2::ONE]);
    for corner in faces.flat_map(|face| face.corners) {
        let color = scene.vertices[corner.shading as usize].color;
        (colors, uvs) =
            ([colors[0].min(color), colors[1].max(color)], [uvs[0].min(corner.uv), uvs[1].max(corner.uv)]);
    }
    if !is_textured(&scene.materials[material]) || (colors[1] - colors[0]).max_element() > 0.05 {
        return (Source::Atlas, false);
    }
    let wrap = scene.materials[material].texture.map_or([Wrap::Repeat; 2], |texture| texture.wrap);
    let outside = [0, 1].map(|axis| (uvs[0][axis] < -0.01 || uvs[1][axis] > 1.01).then_some(wrap[axis]));
    let is_clamped =
        outside.contains(&Some(Wrap::Clamp)) && outside.iter().flatten().all(|&wrap| wrap == Wrap::Clamp);
    (
        Source::Painted {
            material,
            tint: colors[1],
            mirrored: outside.map(|wrap| wrap == Some(Wrap::Mirror)),
        },
        is_clamped,
    )
}

fn is_same(scene: &Scene, a: Source, b: Source) -> bool {
    let look = |source| match source {
        Source::Atlas => None,
        Source::Painted { material, tint, mirrored } => {
            let Material { color, texture, emissive, emissive_image, alpha, .. } = scene.materials[material];
            Some((
                color * tint,
                texture.map(|texture| texture.image),
                emissive,
                emissive_image,
                alpha,
                mirrored,
            ))
        }
    };
    look(a) == look(b)
}

/// A material's image, with its factors multiplied in. The game cannot mirror one, so it gets both ways round.
fn paint(scene: &Scene, material: &Material, tint: Vec4, mirrored: [bool; 2]) -> Image {
    let source =
        &scene.images[material.texture.map(|texture| texture.image).or(material.emissive_image).unwrap_or(0)];
    let is_plain =
        material.color * tint == Vec4::ONE && material.emissive == Vec3::ZERO && mirrored == [false; 2];
    if is_plain && !matches!(material.alpha, Alpha::Mask(_)) {
        let mut image = source.clone();
        if material.alpha == Alpha::Opaque {
            image.rgba.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
        }
        return image;
    }
    let [width, height] = [source.width << u32::from(mirrored[0]), source.height << u32::from(mirrored[1])];
    let along = |at: u32, side: u32| 1.0 - (1.0 - (at as f32 + 0.5) / side as f32).abs();
    let uvs = (0..height)
        .flat_map(|y| (0..width).map(move |x| vec2(along(x, source.width), along(y, source.height))));
    fitted(Image { width, height, rgba: uvs.flat_map(|uv| shade(scene, material, uv, tint)).collect() })
}

/// Exporters mark whole bodies as blended. The game does not sort triangles, so that is kept only for what is
/// mostly see-through.
fn opacity<'a>(material: &Material, image: &Image, faces: impl Iterator<Item = &'a Face>) -> Opacity {
    const SPOTS: [[f32; 3]; 4] = [[1.0, 1.0, 1.0], [2.6, 0.2, 0.2], [0.2, 2.6, 0.2], [0.2, 0.2, 2.6]];
    let spot =
        |face: &Face, weights: [f32; 3]| (0..3).map(|at| face.corners[at].uv * weights[at] / 3.0).sum();
    let alphas: Vec<_> =
        faces.flat_map(|face| SPOTS.map(|weights| texel(image, spot(face, weights))[3])).collect();
    let count =
        |range: std::ops::RangeInclusive<u8>| alphas.iter().filter(|alpha| range.contains(alpha)).count();
    let has_holes =
        || count(0..=127) > 0 || (is_textured(material) && image.rgba.chunks(4).any(|pixel| pixel[3] < 128));
    match material.alpha {
        Alpha::Opaque => Opacity::Solid,
        Alpha::Blend if count(8..=239) > count(240..=255) / 2 => Opacity::Glass,
        _ if has_holes() => Opacity::Holes,
        _ => Opacity::Solid,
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
