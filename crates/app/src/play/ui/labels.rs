//! Places words that belong somewhere in the world, so that they cover neither each other nor what they are about.

use egui::{FontId, Pos2, Rect, vec2};
use glam::{BVec3, Vec3};

use super::{GLASS, TEXT, color};
use crate::play::stage::{Label, Labels};
use crate::render::Lens;

const PADDING: egui::Vec2 = vec2(4.0, 1.0);
/// Free places are sought on rings this many points apart.
const RING_STEP: f32 = 6.0;
const RINGS: u32 = 120;
const PLACES_ON_A_RING: u32 = 16;

/// Writes each label at its place in a view whose top left corner is at `origin`.
pub(crate) fn paint_labels(painter: &egui::Painter, origin: Pos2, lens: &Lens, labels: &[Label]) {
    paint(painter, origin, lens, labels, Vec::new());
}

/// [`paint_labels`], but off the boxes that `labels` lists, and off the rectangles that are `taken`.
pub(crate) fn paint_labels_clear_of(
    painter: &egui::Painter,
    origin: Pos2,
    lens: &Lens,
    labels: &Labels,
    mut taken: Vec<Rect>,
) {
    for &[min, max] in &labels.keep_clear {
        let corners = (0..8)
            .map(|bits| Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), max, min));
        taken.push(Rect::from_points(
            &corners.filter_map(|corner| on_screen(painter, origin, lens, corner)).collect::<Vec<_>>(),
        ));
    }
    paint(painter, origin, lens, &labels.list, taken);
}

fn on_screen(painter: &egui::Painter, origin: Pos2, lens: &Lens, point: Vec3) -> Option<Pos2> {
    lens.pixel_of(point).map(|pixel| origin + vec2(pixel.x, pixel.y) / painter.pixels_per_point())
}

fn paint(painter: &egui::Painter, origin: Pos2, lens: &Lens, labels: &[Label], mut taken: Vec<Rect>) {
    for label in labels {
        let Some(anchor) =
            on_screen(painter, origin, lens, label.at).filter(|at| painter.clip_rect().contains(*at))
        else {
            continue;
        };
        let text = painter.layout_no_wrap(label.text.clone(), FontId::proportional(13.0), color(label.color));
        let wanted = Rect::from_center_size(anchor, text.size() + 2.0 * PADDING);
        let Some(plate) = free_place(wanted, &taken, painter.clip_rect()) else { continue };
        if !plate.expand(RING_STEP).contains(anchor) {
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
    let ring = |ring: u32| {
        let direction = |place: u32| {
            egui::Vec2::angled(std::f32::consts::TAU * (0.25 + place as f32 / PLACES_ON_A_RING as f32))
        };
        (0..PLACES_ON_A_RING).map(move |place| wanted.translate(direction(place) * ring as f32 * RING_STEP))
    };
    (0..RINGS).flat_map(ring).find(|place| {
        room.contains_rect(*place) && !taken.iter().any(|other| other.expand(2.0).intersects(*place))
    })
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
