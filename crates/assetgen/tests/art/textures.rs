//! Colours and tiling.

use image::RgbImage;

use crate::ASSETS;

fn images() -> impl Iterator<Item = (&'static str, RgbImage)> {
    let files = ASSETS.files().filter(|(name, _)| name.ends_with(".png"));
    files.map(|(name, bytes)| (name, image::load_from_memory(bytes).unwrap().into_rgb8()))
}

/// Hue and saturation do not change with the light, so this holds however brightly a texel is lit.
fn is_reddish([red, green, blue]: [f32; 3]) -> bool {
    let chroma = red - green.min(blue);
    red > 40.0 && chroma > 0.45 * red && (green - blue).abs() < 0.4 * chroma
}

fn is_cyan([red, green, blue]: [f32; 3]) -> bool {
    let chroma = green.max(blue) - red;
    chroma > 100.0 && (green - blue).abs() < 0.25 * chroma
}

#[test]
fn no_texel_looks_like_an_outline() {
    assert!(
        is_reddish([255.0, 32.0, 32.0]) && is_reddish([120.0, 50.0, 20.0]) && is_cyan([0.0, 230.0, 255.0])
    );
    assert_eq!(images().count(), 19);
    for (name, image) in images() {
        let found =
            image.pixels().map(|pixel| pixel.0.map(f32::from)).find(|&rgb| is_reddish(rgb) || is_cyan(rgb));
        assert_eq!(found, None, "in {name}");
    }
}

fn arena_texture(name: &str) -> RgbImage {
    images().find(|(path, _)| *path == format!("textures/arena/{name}.png")).unwrap().1
}

#[test]
fn arena_textures_have_their_sizes_and_tile() {
    let sizes = ["floor", "wall", "crate", "pillar", "cap"].map(|name| arena_texture(name).dimensions());
    assert_eq!(sizes, [(1024, 1024), (512, 128), (256, 256), (256, 256), (256, 256)]);
    let tiles = ["floor", "yard", "deck"].map(arena_texture);
    let turned = tiles.each_ref().map(image::imageops::rotate90);
    for image in tiles.into_iter().chain(turned).chain(["wall", "pillar"].map(arena_texture)) {
        let jump_at_seam = |y| u32::from(image[(0, y)][1].abs_diff(image[(image.width() - 1, y)][1]));
        assert!((0..image.height()).map(jump_at_seam).sum::<u32>() < 6 * image.height());
    }
}

#[test]
fn the_floor_is_calm_and_mid_dark() {
    let floor = arena_texture("floor");
    let share = |tones: std::ops::RangeInclusive<u8>| {
        floor.pixels().filter(|pixel| tones.contains(&pixel[1])).count() as f32 / floor.pixels().len() as f32
    };
    // Joints and gratings are darker, which outlines show well against. Bright texels would compete with them.
    let calm = share(68..=95);
    let bright = share(96..=255);
    assert!(
        calm > 0.9 && bright < 0.05,
        "{calm} of the texels are near the floor's tone, and {bright} brighter"
    );
}
