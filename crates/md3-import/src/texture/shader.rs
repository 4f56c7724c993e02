//! How the game is to draw an image, and the shader script that says so.

use std::ops::Range;

use md3::material::Image;

use super::color::{pixels, texel};
use super::glow;
use crate::mesh::Face;
use crate::scene::{Alpha, Material, Wrap};

/// The alphas that look neither solid nor clear.
const TRANSLUCENT: Range<u8> = 8..240;

/// The settings of one shader.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Shader {
    pub opacity: Opacity,
    pub detail: Detail,
    pub is_two_sided: bool,
    pub is_clamped: bool,
    pub is_unlit: bool,
    /// How much of the whole image glows, in [`glow::STEPS`].
    pub glow: u8,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Opacity {
    #[default]
    Solid,
    AlphaTested,
    Blended,
}

/// Which smaller copies of an image the game may draw.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Detail {
    /// Any. At its default `r_picmip` of 1, the game starts from half the size.
    #[default]
    Reduced,
    /// The whole image close up, and mip levels farther off.
    Mipmapped,
    /// None: the whole image at every distance.
    Whole,
}

impl Opacity {
    /// How to draw `faces`, which lie on the baked `image`.
    ///
    /// Exporters mark whole bodies as blended. The game does not sort triangles, so they are all blended only if they
    /// are mostly see-through.
    pub fn of<'a>(material: &Material, image: &Image, faces: impl Iterator<Item = &'a Face>) -> Self {
        if material.alpha == Alpha::Opaque {
            return Self::Solid;
        }
        let alphas: Vec<u8> = faces.flat_map(|face| alphas(face, image)).collect();
        let translucent = alphas.iter().filter(|alpha| TRANSLUCENT.contains(alpha)).count();
        let solid = alphas.iter().filter(|&&alpha| alpha >= TRANSLUCENT.end).count();
        if material.alpha == Alpha::Blend && translucent > solid / 2 {
            return Self::Blended;
        }
        // A texture's holes may lie between the spots.
        let has_holes = alphas.iter().any(|&alpha| alpha < 128)
            || (material.is_textured() && pixels(image).iter().any(|pixel| pixel[3] < 128));
        if has_holes { Self::AlphaTested } else { Self::Solid }
    }
}

/// For each of a face's [`alphas`], whether it is neither solid nor clear.
pub fn translucent_spots(face: &Face, image: &Image) -> [bool; 4] {
    alphas(face, image).map(|alpha| TRANSLUCENT.contains(&alpha))
}

/// The alpha in a face's middle, and at a spot near each corner.
fn alphas(face: &Face, image: &Image) -> [u8; 4] {
    let center = face.uv_center();
    let [a, b, c] = face.corners.map(|corner| corner.uv.lerp(center, 0.2));
    [center, a, b, c].map(|uv| texel(image, [Wrap::Repeat; 2], uv)[3])
}

impl Shader {
    /// The script for the image at `stem` plus `.tga`, unless the game draws it so without one.
    ///
    /// The shader has the image's own name, so an engine that reads no script still finds the image.
    /// `glow_image` is the path of an image whose alpha says where it glows.
    pub fn script(&self, stem: &str, glow_image: Option<&str>) -> Option<String> {
        if *self == Self::default() && glow_image.is_none() {
            return None;
        }
        let word = |name: &str| if name.contains(' ') { format!("\"{name}\"") } else { name.into() };
        let mut lines = vec![word(stem), "{".into()];
        if self.is_two_sided {
            lines.push("\tcull none".into());
        }
        if self.detail != Detail::Reduced {
            lines.push("\tnopicmip".into());
        }
        if self.detail == Detail::Whole {
            lines.push("\tnomipmaps".into());
        }
        lines.push("\t{".into());
        let map = if self.is_clamped { "clampMap" } else { "map" };
        let image = format!("{stem}.tga");
        lines.push(format!("\t\t{map} {}", word(&image)));
        match self.opacity {
            Opacity::Solid => {}
            Opacity::AlphaTested => lines.push("\t\talphaFunc GE128".into()),
            Opacity::Blended => lines.push("\t\tblendFunc GL_SRC_ALPHA GL_ONE_MINUS_SRC_ALPHA".into()),
        }
        let is_all_glow = self.glow >= glow::STEPS;
        let lighting = if self.is_unlit || is_all_glow { "identityLighting" } else { "lightingDiffuse" };
        lines.push(format!("\t\trgbGen {lighting}"));
        if glow_image.is_some() || (self.glow > 0 && !is_all_glow) {
            lines.extend([
                "\t}".into(),
                "\t{".into(),
                format!("\t\t{map} {}", word(glow_image.unwrap_or(&image))),
            ]);
            lines.push("\t\tblendFunc GL_SRC_ALPHA GL_ONE_MINUS_SRC_ALPHA".into());
            if glow_image.is_none() {
                lines.push(format!("\t\talphaGen const {}", f32::from(self.glow) / f32::from(glow::STEPS)));
            }
            // The glow must keep out of the first stage's holes.
            if self.opacity == Opacity::AlphaTested {
                lines.push("\t\tdepthFunc equal".into());
            }
            lines.push("\t\trgbGen identityLighting".into());
        }
        Some(lines.join("\n") + "\n\t}\n}\n\n")
    }
}
