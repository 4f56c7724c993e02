//! The mouse, as the picture behind the interface sees it.

use egui::{Event, PointerButton};
use glam::Vec2;

/// A press that goes farther than this many points is a drag.
const DRAG_POINTS: f32 = 3.0;

/// Places are in pixels from the view's top left corner.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pointer {
    /// `None` once it has left the window.
    pub at: Option<Vec2>,
    /// Whether it is in the view, and not over the interface.
    pub is_over_view: bool,
    /// Where the main button went down on the view during this frame. It may be up again already.
    pub pressed_at: Option<Vec2>,
    pub is_down: bool,
    /// Where the newest such press was, and whether it has gone any way since.
    pub origin: Vec2,
    pub has_dragged: bool,
    /// Since the frame before. Appearing in the window is no move.
    pub has_moved: bool,
    /// Whether Shift is held.
    pub is_snapping: bool,
    pub point_size: f32,
}

impl Pointer {
    /// The pointer one frame on, over a view that fills `area`.
    pub fn next(self, context: &egui::Context, area: egui::Rect) -> Self {
        let point_size = context.pixels_per_point();
        let pixel = |place: egui::Pos2| Vec2::new(place.x - area.left(), place.y - area.top()) * point_size;
        let is_on_view = |place: &egui::Pos2| {
            area.contains(*place)
                && context.layer_id_at(*place).is_none_or(|layer| layer.order == egui::Order::Background)
        };
        let press = |event: &Event| match *event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => Some(pos),
            _ => None,
        };
        let (place, pressed, is_held, is_snapping) = context.input(|input| {
            (
                input.pointer.latest_pos(),
                input.events.iter().rev().find_map(press),
                input.pointer.primary_down(),
                input.modifiers.shift,
            )
        });
        let (at, pressed_at) = (place.map(pixel), pressed.filter(is_on_view).map(pixel));
        let origin = pressed_at.unwrap_or(self.origin);
        Self {
            at,
            is_over_view: place.as_ref().is_some_and(is_on_view),
            pressed_at,
            is_down: is_held && (self.is_down || pressed_at.is_some()),
            origin,
            has_dragged: (self.has_dragged && pressed_at.is_none())
                || at.is_some_and(|at| at.distance(origin) > DRAG_POINTS * point_size),
            has_moved: at.zip(self.at).is_some_and(|(at, before)| at != before),
            is_snapping,
            point_size,
        }
    }
}
