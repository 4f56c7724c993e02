//! Moves one body among the blockers.

use collide::{Circle, Filter, Mover, MoverSettings, Shape};
use md3::Angle;
use md3::glam::Vec2;

use super::Level;
use crate::BODY_RADIUS;

/// The radii of the rings on which a crushed body seeks room.
const RING_RADII: [f32; 9] = [8.0, 14.0, 20.0, 28.0, 40.0, 56.0, 80.0, 120.0, 180.0];
const PLACES_PER_RING: u32 = 16;

impl Level {
    /// Where a body ends up that tries to move by `motion`. An obstacle that has moved into it pushes it first, and
    /// one that leaves it no room squeezes it out to the nearest place that has some.
    #[inline]
    pub fn slide(&self, position: Vec2, motion: Vec2) -> Vec2 {
        if self.is_open(position, motion) {
            position + motion
        } else {
            self.slide_near_blockers(position, motion)
        }
    }

    #[inline(never)]
    fn slide_near_blockers(&self, position: Vec2, motion: Vec2) -> Vec2 {
        let end = if self.solid {
            self.step(position, motion).or_else(|| self.squeeze_out(position)).unwrap_or(position)
        } else {
            position + motion
        };
        end.clamp(-self.standing_limit(), self.standing_limit())
    }

    /// Where one step of `collide`'s mover takes a body; `None` if the body is crushed.
    fn step(&self, position: Vec2, motion: Vec2) -> Option<Vec2> {
        let mut mover = Mover::new(Circle::new(position, BODY_RADIUS), MoverSettings::top_down());
        let step = mover.step(&self.world, motion, Filter::ALL);
        match mover.shape() {
            Shape::Circle(body) if !step.crushed => Some(body.center),
            _ => None,
        }
    }

    /// A place with room for a crushed body: just out of the blocker that it is deepest in, or else the first on
    /// ever wider rings.
    fn squeeze_out(&self, position: Vec2) -> Option<Vec2> {
        let mut out_of_deepest = Vec2::ZERO;
        self.for_each_contact(Circle::new(position, BODY_RADIUS), |contact| {
            if contact.depth > out_of_deepest.length() {
                out_of_deepest = -contact.normal * contact.depth;
            }
        });
        let offsets = std::iter::once(out_of_deepest).chain(RING_RADII.into_iter().flat_map(ring));
        let places = offsets.map(|offset| position + offset);
        places.filter(|&place| self.has_room(place)).find_map(|place| self.step(place, Vec2::ZERO))
    }
}

/// Points spread evenly on a circle about the origin.
fn ring(radius: f32) -> impl Iterator<Item = Vec2> {
    const STEPS_APART: u32 = u32::MAX / PLACES_PER_RING + 1;
    (0..PLACES_PER_RING).map(move |index| Angle::from_steps(index * STEPS_APART).direction() * radius)
}
