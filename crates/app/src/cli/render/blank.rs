//! Notices a picture in which little or nothing shows, and says why.

use image::RgbaImage;

use crate::render::Color;
use crate::viewer::preview::Preview;

/// How much shows in a picture: its mean difference from the background, from 0 to 1.
pub(super) fn visibility(picture: &RgbaImage, background: Color) -> f32 {
    let is_transparent = background[3] == 0;
    let difference = |pixel: &Color| {
        if is_transparent {
            pixel[3]
        } else {
            (0..3).map(|channel| pixel[channel].abs_diff(background[channel])).max().unwrap_or(0)
        }
    };
    let (pixels, _) = picture.as_chunks();
    let sum: u64 = pixels.iter().map(|pixel| u64::from(difference(pixel))).sum();
    sum as f32 / (255.0 * pixels.len() as f32)
}

/// The likeliest reason that nothing showed, with what to try.
pub(super) fn why_blank(preview: &Preview) -> String {
    let with_triangles: Vec<_> =
        preview.surfaces().filter(|listed| !listed.surface.triangles().is_empty()).collect();
    if with_triangles.is_empty() {
        return match preview.pieces().iter().find_map(|piece| piece.model().tag_names().next()) {
            Some(tag) => {
                format!("it has tags but no triangles; hang a model from one, as with --attach {tag}=MODEL")
            }
            None => "it has no triangles".into(),
        };
    }
    if with_triangles.iter().all(|listed| listed.material.stages.is_empty()) {
        "its materials have no stages, or its skin hides every surface; --texture shows it in another".into()
    } else {
        "its faces are turned away or clear; try another --angle, --time or --texture".into()
    }
}
