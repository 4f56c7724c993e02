//! Places words that belong somewhere in the world, so that they cover neither each other nor what they are about.

use std::f32::consts::TAU;

use egui::{FontId, Pos2, Rect, vec2};
use glam::Vec3;

use super::{GLASS, TEXT, color};
use crate::play::stage::Labels;
use crate::render::{Lens, corners_of_box};

const PADDING: egui::Vec2 = vec2(4.0, 1.0);
/// Free places are sought on rings this many points apart.
const RING_SPACING: f32 = 6.0;
const MAX_RINGS: u32 = 120;
const PLACES_ON_A_RING: u32 = 16;

/// Writes each label near its place, in a view whose top left corner is at `origin`. They keep off the boxes that
/// `labels` lists, and off the rectangles that are `taken`.
pub(crate) fn paint_labels(
    painter: &egui::Painter,
    origin: Pos2,
    lens: &Lens,
    labels: &Labels,
    mut taken: Vec<Rect>,
) {
    let on_screen = |point: Vec3| {
        let pixel = lens.pixel_of(point)?;
        Some(origin + vec2(pixel.x, pixel.y) / painter.pixels_per_point())
    };
    for bounds in &labels.keep_clear {
        let corners: Vec<Pos2> =
            corners_of_box(bounds.min, bounds.max).into_iter().filter_map(on_screen).collect();
        taken.push(Rect::from_points(&corners));
    }

    let room = painter.clip_rect();
    for label in &labels.list {
        let Some(anchor) = on_screen(label.at).filter(|&anchor| room.contains(anchor)) else { continue };
        let text = painter.layout_no_wrap(label.text.clone(), FontId::proportional(13.0), color(label.color));
        let wanted = Rect::from_center_size(anchor, text.size() + 2.0 * PADDING);
        let Some(plate) = free_place(wanted, &taken, room) else { continue };
        // A label that had to move gets a line back to its place.
        if !plate.expand(RING_SPACING).contains(anchor) {
            painter
                .line_segment([anchor, plate.clamp(anchor)], (1.0, color(label.color).gamma_multiply(0.6)));
        }
        painter.rect_filled(plate, 3.0, GLASS);
        painter.galley(plate.min + PADDING, text, TEXT);
        taken.push(plate);
    }
}

/// About the nearest place to `wanted` that lies within `room`, and off all that is `taken`.
fn free_place(wanted: Rect, taken: &[Rect], room: Rect) -> Option<Rect> {
    for ring in 0..MAX_RINGS {
        for step in 0..PLACES_ON_A_RING {
            // The first step on each ring is straight down.
            let direction = egui::Vec2::angled(TAU * (0.25 + step as f32 / PLACES_ON_A_RING as f32));
            let place = wanted.translate(direction * ring as f32 * RING_SPACING);
            if room.contains_rect(place) && !taken.iter().any(|other| other.expand(2.0).intersects(place)) {
                return Some(place);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn labels_for_one_spot_inside_a_shape_end_up_apart_off_the_shape_and_in_view() {
        let room = Rect::from_min_size(Pos2::ZERO, vec2(500.0, 400.0));
        let mut taken = vec![Rect::from_min_max(pos2(0.0, 200.0), pos2(240.0, 400.0))];
        for _ in 0..12 {
            let place =
                free_place(Rect::from_center_size(pos2(100.0, 300.0), vec2(90.0, 18.0)), &taken, room)
                    .unwrap();
            assert!(room.contains_rect(place) && taken.iter().all(|other| !other.intersects(place)));
            assert!(place.center().distance(pos2(100.0, 300.0)) < 240.0);
            taken.push(place);
        }
    }
}
