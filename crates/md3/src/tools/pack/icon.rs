//! A player's portrait. It is drawn here, with no GPU, so that it has the same bytes on every machine.

use glam::{Mat3, Vec2, Vec3, Vec4, vec2, vec3};

use crate::{
    Bounds, Draw, Figure, Part, PieceKind,
    material::{AlphaTest, Cull, Factor, Image, TcGen},
};

const SIDE: usize = 64;
/// Samples along each side of a pixel.
const SAMPLES: usize = 4;
const CANVAS: usize = SIDE * SAMPLES;
/// From the player's space to right, up and towards the eye, which is 20° round to the player's left.
const VIEW: Mat3 = Mat3::from_cols(vec3(-0.342, 0.0, 0.940), vec3(0.940, 0.0, 0.342), Vec3::Y);
const LIGHT: Vec3 = vec3(-0.36, 0.48, 0.8);
const BACKDROP: [Vec3; 2] = [vec3(70.0, 78.0, 92.0), vec3(26.0, 29.0, 36.0)];

/// The head and shoulders of a standing player, as the 64 × 64 TGA that the game needs for `icon_SKIN.tga`.
pub fn icon(figure: &Figure) -> Vec<u8> {
    let pose = figure.assembly().rest_pose();
    let draws: Vec<_> = figure
        .draw_list(&pose)
        .filter(|draw| matches!(draw.kind, PieceKind::Part(_) | PieceKind::Model))
        .collect();
    let bounds_of =
        |wanted: fn(&&Draw<'_>) -> bool| Bounds::of(draws.iter().filter(wanted).flat_map(in_view));
    let whole = bounds_of(|_| true).unwrap_or_default();
    // Some players keep their heads in the torso's model, and have a speck or nothing for a head.
    let top = Bounds {
        min: whole.max.with_x(whole.center().x) - vec3(0.0, 0.25 * whole.size().y, 0.0),
        max: whole.max.with_x(whole.center().x),
    };
    let head = bounds_of(|draw| draw.kind == PieceKind::Part(Part::Head))
        .filter(|head| head.size().y > 0.08 * whole.size().y)
        .unwrap_or(top);
    // Long hair hangs below the frame, but a cartoon's head, which is large both ways, is shown whole.
    let size = head.size().truncate();
    let is_cartoon = size.min_element() > 0.33 * whole.size().y;
    let span = if is_cartoon {
        1.1 * size.max_element()
    } else {
        1.35 * size.max_element().min(0.28 * whole.size().y)
    };
    let span = span.max(0.01);
    let top_left = vec2(head.center().x - 0.5 * span, head.max.y + 0.08 * span);

    let backdrop = |at: usize| BACKDROP[0].lerp(BACKDROP[1], (at / CANVAS) as f32 / CANVAS as f32);
    let mut canvas: Vec<_> = (0..CANVAS * CANVAS).map(|at| (backdrop(at), f32::MIN)).collect();
    let place = |point: Vec3| {
        ((point.truncate() - top_left) * vec2(1.0, -1.0) * (CANVAS as f32 / span)).extend(point.z)
    };
    draws.iter().for_each(|draw| paint(&mut canvas, draw, place));

    let pixel = |at: usize| {
        let corner = (at / SIDE * CANVAS + at % SIDE) * SAMPLES;
        let sum: Vec3 = (0..SAMPLES * SAMPLES)
            .map(|sample| canvas[corner + sample / SAMPLES * CANVAS + sample % SAMPLES].0)
            .sum();
        (sum / (SAMPLES * SAMPLES) as f32).round().extend(255.0).to_array().map(|channel| channel as u8)
    };
    Image { width: SIDE as u32, height: SIDE as u32, rgba: (0..SIDE * SIDE).flat_map(pixel).collect() }
        .to_tga()
}

fn in_view<'a>(draw: &'a Draw<'a>) -> impl Iterator<Item = Vec3> + 'a {
    draw.surface.iter_positions(draw.frames).map(|point| VIEW * draw.transform.transform_point3(point))
}

/// Draws the one stage that carries the painting. `canvas` holds a colour and a depth for each sample.
fn paint(canvas: &mut [(Vec3, f32)], draw: &Draw<'_>, place: impl Fn(Vec3) -> Vec3) {
    let stages = || draw.material.stages.iter().filter(|stage| !stage.map.images().is_empty());
    let is_glow =
        draw.material.stages.first().is_some_and(|first| matches!(first.blend, Some((_, Factor::One))));
    let Some(stage) =
        stages().find(|stage| stage.tc_gen == TcGen::Base).or(stages().next()).filter(|_| !is_glow)
    else {
        return;
    };
    let Ok(image) = stage.map.images()[0].load() else { return };
    let has_holes = draw.material.is_blended()
        || matches!(draw.material.stages[0].alpha_test, Some(AlphaTest::Gt0 | AlphaTest::Ge128));
    let points: Vec<_> = in_view(draw).map(place).collect();
    let normals: Vec<_> = draw
        .surface
        .normals(draw.frames)
        .iter()
        .map(|&normal| VIEW * draw.transform.transform_vector3(normal))
        .collect();
    for triangle in draw.surface.triangles().iter().map(|triangle| triangle.map(|index| index as usize)) {
        let [a, b, c] = triangle.map(|index| points[index].truncate());
        // With Y down, a clockwise face has a positive area.
        let area = (b - a).perp_dot(c - a);
        if area == 0.0 || draw.material.cull == if area > 0.0 { Cull::Front } else { Cull::Back } {
            continue;
        }
        let [low, high] = [a.min(b).min(c), a.max(b).max(c) + 1.0]
            .map(|corner| corner.min(Vec2::splat(CANVAS as f32)).to_array().map(|x| x as usize));
        for (x, y) in (low[1]..high[1]).flat_map(|y| (low[0]..high[0]).map(move |x| (x, y))) {
            let at = vec2(x as f32, y as f32) + 0.5;
            let weights =
                vec3((c - b).perp_dot(at - b), (a - c).perp_dot(at - c), (b - a).perp_dot(at - a)) / area;
            let mix = |value: &dyn Fn(usize) -> Vec3| {
                Mat3::from_cols(value(triangle[0]), value(triangle[1]), value(triangle[2])) * weights
            };
            let (depth, sample) = (mix(&|index| points[index]).z, &mut canvas[y * CANVAS + x]);
            if weights.min_element() < 0.0 || depth < sample.1 {
                continue;
            }
            let normal = mix(&|index| normals[index]).normalize_or_zero();
            let uv = match stage.tc_gen {
                TcGen::Environment => normal.truncate() * vec2(0.5, -0.5) + 0.5,
                _ => mix(&|index| Vec2::from(draw.surface.uvs()[index]).extend(0.0)).truncate(),
            };
            let texel = texel(&image, uv);
            if !has_holes || texel.w >= 128.0 {
                let light = 0.7 + 0.6 * normal.dot(LIGHT).max(0.0);
                *sample = ((texel.truncate() * light).min(Vec3::splat(255.0)), depth);
            }
        }
    }
}

fn texel(image: &Image, uv: Vec2) -> Vec4 {
    let index =
        |along: f32, side: u32| (((along - along.floor()) * side as f32) as usize).min(side as usize - 1);
    let at = index(uv.y, image.height) * image.width as usize + index(uv.x, image.width);
    Vec4::from(image.rgba.as_chunks::<4>().0[at].map(f32::from))
}
