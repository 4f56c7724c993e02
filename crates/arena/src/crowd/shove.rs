//! Moves pushed bodies among the blockers, cheaply enough for a crush.
//!
//! An exact slide costs as much as ten pushes, and a crushed body meets the same wall hundreds of times in a
//! tick. So after its first few slides, the blockers around it are replaced by their tangent lines, and one
//! exact slide at the end makes up the difference.

use collide::Circle;
use md3::glam::Vec2;

use crate::BODY_RADIUS;
use crate::actor::body::Body;
use crate::crowd::ids::Slot;
use crate::level::Level;

/// How many of a body's shoves near blockers are exact, in one tick.
const EXACT_SHOVES: u32 = 4;
/// How far a body may stray from where its tangents were found.
const REACH: f32 = 6.0;
const MOST_TANGENTS: usize = 4;

/// The free space around one body.
struct Clearance {
    actor: Slot,
    anchor: Vec2,
    /// The direction of each of the nearest blockers, and how far the body can go that way.
    tangents: [(Vec2, f32); MOST_TANGENTS],
}

impl Clearance {
    fn new(actor: Slot, anchor: Vec2, level: &Level) -> Self {
        let (mut tangents, around) =
            ([(Vec2::ZERO, REACH); MOST_TANGENTS], Circle::new(anchor, BODY_RADIUS + REACH));
        level.for_each_contact(around, |contact| {
            let (gap, farthest) = ((REACH - contact.depth).max(0.0), &mut tangents[MOST_TANGENTS - 1]);
            if gap < farthest.1 {
                *farthest = (contact.normal, gap);
                tangents.sort_by(|a, b| a.1.total_cmp(&b.1));
            }
        });
        Self { actor, anchor, tangents }
    }

    fn clip(&self, target: Vec2) -> Vec2 {
        let clip = |offset: Vec2, &(towards, gap): &(Vec2, f32)| {
            offset - towards * (offset.dot(towards) - gap).max(0.0)
        };
        self.anchor + self.tangents.iter().fold(target - self.anchor, clip)
    }

    /// Where a body really gets to that has been shoved to `position`.
    fn exact(&self, position: Vec2, level: &Level) -> Vec2 {
        level.slide(self.anchor, position - self.anchor)
    }
}

/// What is known of one body on this tick.
struct State {
    /// Its shoves near blockers, up to `EXACT_SHOVES`; past that, counting on through the clearances.
    shoves: u32,
    /// How much farther it can be shoved before the level must be asked again.
    leeway: f32,
}

#[derive(Default)]
pub struct Shover {
    states: Vec<State>,
    clearances: Vec<Clearance>,
}

impl Shover {
    /// `leeways` are how far each body is known to be free to go.
    pub fn begin(&mut self, leeways: impl Iterator<Item = f32>) {
        self.states.clear();
        self.states.extend(leeways.map(|leeway| State { shoves: 0, leeway }));
    }

    /// Whether both have room to go `distance` in any direction from their `positions`. If so, they are taken to go.
    #[inline]
    pub fn try_freely(
        &mut self,
        actors: [Slot; 2],
        positions: [Vec2; 2],
        distance: f32,
        level: &Level,
    ) -> bool {
        let mut have_room = true;
        for (actor, position) in actors.into_iter().zip(positions) {
            let State { shoves, leeway } = &mut self.states[actor];
            if *leeway <= distance && *shoves == 0 {
                *leeway = level.leeway(position);
            }
            have_room &= *leeway > distance;
        }
        if have_room {
            actors.into_iter().for_each(|actor| self.states[actor].leeway -= distance);
        }
        have_room
    }

    /// Where `actor` ends up when shoved by `motion`, and whether that took an exact slide.
    pub fn shove(&mut self, actor: Slot, position: Vec2, motion: Vec2, level: &Level) -> (Vec2, bool) {
        let State { shoves, leeway } = &mut self.states[actor];
        *leeway = 0.0;
        if *shoves < EXACT_SHOVES {
            if level.is_open(position, motion) {
                return (position + motion, false);
            }
            let end = level.slide(position, motion);
            *shoves += 1;
            if *shoves == EXACT_SHOVES {
                *shoves += self.clearances.len() as u32;
                self.clearances.push(Clearance::new(actor, end, level));
            }
            return (end, true);
        }
        let clearance = &mut self.clearances[(*shoves - EXACT_SHOVES) as usize];
        let end = clearance.clip(position + motion);
        if end.distance_squared(clearance.anchor) <= REACH * REACH {
            return (end, false);
        }
        *clearance = Clearance::new(actor, level.slide(clearance.exact(position, level), motion), level);
        (clearance.anchor, true)
    }

    /// Leaves every body clear of the blockers.
    pub fn finish(&mut self, bodies: &mut [Body], level: &Level) {
        for clearance in self.clearances.drain(..) {
            let position = &mut bodies[clearance.actor].position;
            *position = clearance.exact(*position, level);
        }
    }
}
