//! Aiming and firing with the mouse.

use arena::{Input, Sim};
use glam::{Vec2, Vec3};

use crate::platform::Pointer;
use crate::play::stage::MARKER;
use crate::render::{Frame, Lens, Line};

/// The pointer aims in the plane that shots fly in, so that they pass under it.
const GUN_HEIGHT: f32 = 34.0;
/// A mouse that has lain still for this many seconds gives the aim back to the keys.
const IDLE_SECONDS: f32 = 5.0;
/// Nearer than this to the player, the pointer's bearing would swing wildly, and so the last one holds.
const DEAD_ZONE: f32 = 8.0;
/// The dots of the aim line. The first few would be inside the player.
const DOTS: std::ops::Range<u32> = 3..40;
const DOT_SPACING: f32 = 14.0;

#[derive(Default)]
pub(super) struct MouseAim {
    /// How long the mouse may yet lie still before the keys get the aim back.
    seconds_left: f32,
    /// The way from the player to the pointer, while the mouse has the aim.
    offset: Option<Vec2>,
    is_held: bool,
    /// A click shorter than a tick still fires.
    was_clicked: bool,
}

impl MouseAim {
    pub fn follow(&mut self, pointer: &Pointer, lens: &Lens, sim: &Sim, seconds: f32) {
        self.was_clicked |= pointer.pressed_at.is_some();
        self.is_held = pointer.is_down;
        let is_in_use = self.was_clicked || self.is_held || (pointer.has_moved && pointer.is_over_view);
        self.seconds_left = if is_in_use { IDLE_SECONDS } else { self.seconds_left - seconds };
        let target =
            pointer.at.filter(|_| self.seconds_left > 0.0).and_then(|pixel| lens.point_at(pixel, GUN_HEIGHT));
        let offset = target
            .zip(sim.player())
            .map(|(target, player)| target - sim.summary(player, 1.0).position.truncate());
        if offset.is_none_or(|offset| offset.length() > DEAD_ZONE) {
            self.offset = offset;
        }
    }

    pub fn is_aiming(&self) -> bool {
        self.offset.is_some()
    }

    /// One tick's input. Firing or strafing by key takes the aim back, until the mouse next moves.
    pub fn add_to(&mut self, keys: Input) -> Input {
        let fires = std::mem::take(&mut self.was_clicked) || self.is_held;
        let aims_by_key = keys.contains(Input::FIRE) || keys.contains(Input::STRAFE);
        let has_just_moved = self.seconds_left >= IDLE_SECONDS - 1.0;
        if aims_by_key && !fires && !has_just_moved {
            *self = Self::default();
        }
        let keys = if fires { keys | Input::FIRE } else { keys };
        self.offset.map_or(keys, |offset| keys.aiming(offset.to_angle().to_degrees()))
    }

    /// Dots from the gun towards the pointer. What stands in the way hides them.
    pub fn draw(&self, frame: &mut Frame, sim: &Sim, alpha: f32) {
        let Some((offset, player)) = self.offset.zip(sim.player()) else { return };
        let player = sim.summary(player, alpha);
        if !player.alive {
            return;
        }
        let gun = player.position + Vec3::Z * GUN_HEIGHT;
        let direction = offset.normalize_or_zero().extend(0.0);
        let [red, green, blue, _] = MARKER;
        for distance in
            DOTS.map(|dot| dot as f32 * DOT_SPACING).take_while(|&distance| distance < offset.length())
        {
            let at = gun + direction * distance;
            frame.lines.push(Line { start: at, end: at, color: [red, green, blue, 150], width: 3.0 });
        }
    }
}
