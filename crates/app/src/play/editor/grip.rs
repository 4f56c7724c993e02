//! The frame and handles round a selected thing, and what dragging each does to it.

use arena::{Change, Event, Obstacle, Sim};
use collide::{Aabb, Circle, Convex, Shape};
use glam::{Vec2, vec2};
use md3::Angle;

use super::thing::{ACTOR_HEIGHT, ACTOR_RADIUS, Thing};
use crate::play::stage::{MARKER, height_of, polygon_of};
use crate::render::{Color, Frame, Lens, Line};

const HOVERED: Color = [0xff, 0xff, 0xff, 150];
const RIM: Color = [0x10, 0x12, 0x18, 255];
const TURN: Color = [0xff, 0xff, 0xff, 255];
/// In points.
const HANDLE_RADIUS: f32 = 7.0;
/// How far the turning handle stands out.
const LEVER: f32 = 22.0;
const LEAST_HALF_SIZE: f32 = 2.0;
/// The steps of a place or a size, and of an angle: as a rule, and while Shift is held.
const UNIT_STEPS: [f32; 2] = [1.0, 8.0];
const DEGREE_STEPS: [f32; 2] = [1.0, 15.0];

#[derive(Clone, Copy, Debug)]
pub(super) enum Grip {
    /// With the way from the pointer to the thing's centre.
    Move(Vec2),
    Resize,
    Turn,
}

/// Where a thing is now. Its frame is drawn round its top.
pub(super) struct Outline {
    pub center: Vec2,
    pub half_size: Vec2,
    pub angle: Angle,
    pub height: f32,
    shape: Shape,
    is_actor: bool,
}

impl Outline {
    pub fn of(thing: Thing, sim: &Sim) -> Option<Self> {
        Self::between_ticks(thing, sim, 1.0)
    }

    pub fn between_ticks(thing: Thing, sim: &Sim, alpha: f32) -> Option<Self> {
        Some(match thing {
            Thing::Obstacle { index, offset } => {
                let (obstacle, time) = (sim.listed_obstacles().get(index)?, sim.time(alpha));
                let ((slid, angle), shape) =
                    (obstacle.placement(time), obstacle.shape_at(time).translated(offset));
                let (center, half_size) =
                    (obstacle.center() + slid + offset, obstacle.shape().bounds().size() / 2.0);
                Self { center, half_size, angle, height: height_of(obstacle), shape, is_actor: false }
            }
            Thing::Actor(index) => {
                let actor = sim.listed_actors().get(index)?;
                let (center, shape) =
                    (actor.position, Shape::Circle(Circle::new(actor.position, ACTOR_RADIUS)));
                let (half_size, angle) = (Vec2::splat(ACTOR_RADIUS), Angle::from_degrees(actor.facing));
                Self { center, half_size, angle, height: ACTOR_HEIGHT, shape, is_actor: true }
            }
        })
    }

    fn is_round(&self) -> bool {
        matches!(self.shape, Shape::Circle(_))
    }

    pub fn resize_handle(&self) -> Option<Vec2> {
        let corner = self.half_size * if self.is_round() { Vec2::X } else { vec2(1.0, -1.0) };
        (!self.is_actor).then(|| self.center + self.angle.direction().rotate(corner))
    }

    pub fn turn_handle(&self) -> Option<Vec2> {
        (self.is_actor || !self.is_round())
            .then(|| self.center + self.angle.direction() * (self.half_size.x + LEVER))
    }

    pub fn handle_at(&self, pixel: Vec2, lens: &Lens, point_size: f32) -> Option<(Grip, f32)> {
        let distance =
            |handle: Option<Vec2>| Some(lens.pixel_of(handle?.extend(self.height))?.distance(pixel));
        let handles = [(Grip::Resize, self.resize_handle()), (Grip::Turn, self.turn_handle())].into_iter();
        let nearest = handles
            .filter_map(|(grip, handle)| Some((grip, distance(handle)?)))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        nearest
            .filter(|(_, distance)| *distance <= 1.8 * HANDLE_RADIUS * point_size)
            .map(|(grip, _)| (grip, self.height))
    }

    pub fn draw(&self, frame: &mut Frame, is_selected: bool) {
        let mut line = |start: Vec2, end: Vec2, color, width| {
            frame.top_lines.push(Line {
                start: start.extend(self.height),
                end: end.extend(self.height),
                color,
                width,
            });
        };
        let (corners, color) = (polygon_of(&self.shape, 0.2), if is_selected { MARKER } else { HOVERED });
        corners
            .iter()
            .zip(corners.iter().cycle().skip(1))
            .for_each(|(&from, &to)| line(from, to, color, 2.0));
        for (handle, color) in
            [(self.resize_handle(), MARKER), (self.turn_handle(), TURN)].into_iter().filter(|_| is_selected)
        {
            let Some(handle) = handle else { continue };
            line(self.shape.closest_point(handle).unwrap_or(handle), handle, color, 1.5);
            line(handle, handle, RIM, 2.0 * HANDLE_RADIUS + 3.0);
            line(handle, handle, color, 2.0 * HANDLE_RADIUS);
        }
    }
}

impl Grip {
    /// The event that brings this grip on `thing` to `target`; `None` if it is there.
    pub fn moved_to(self, target: Vec2, thing: Thing, sim: &Sim, is_snapping: bool) -> Option<Event> {
        let now = Outline::of(thing, sim)?;
        let [unit, degree] = [UNIT_STEPS, DEGREE_STEPS].map(|steps| steps[usize::from(is_snapping)]);
        let snapped = |point: Vec2| (point / unit).round() * unit;
        // A spin adds to the listed angle, so that changes by as much as the handle has gone round.
        let turned = |listed: f32| {
            (((listed + (Angle::of(target - now.center) - now.angle).degrees()) / degree).round() * degree)
                .rem_euclid(360.0)
        };
        match thing {
            Thing::Actor(index) => {
                let mut actor = sim.listed_actors()[index].clone();
                match self {
                    Self::Move(to_center) => actor.position = snapped(target + to_center),
                    _ => actor.facing = turned(actor.facing),
                }
                (actor != sim.listed_actors()[index])
                    .then_some(Event::EditActor(Change::Replace(index, actor)))
            }
            Thing::Obstacle { index, .. } => {
                let listed = sim.listed_obstacles()[index];
                let mut obstacle = listed;
                match self {
                    Self::Move(to_center) => {
                        let shift =
                            snapped(listed.center() + target + to_center - now.center) - listed.center();
                        obstacle = listed.with_shape(listed.shape().translated(if shift.length() < 0.01 {
                            Vec2::ZERO
                        } else {
                            shift
                        }));
                    }
                    Self::Turn => obstacle.angle = turned(listed.angle),
                    Self::Resize => {
                        let local = (Angle::ZERO - now.angle).direction().rotate(target - now.center).abs();
                        let half_size =
                            snapped(if now.is_round() { Vec2::splat(local.length()) } else { local })
                                .max(Vec2::splat(LEAST_HALF_SIZE));
                        if !half_size.abs_diff_eq(now.half_size, 0.01) {
                            obstacle = resized(&listed, half_size);
                        }
                    }
                }
                (obstacle != listed).then_some(Event::EditObstacle(Change::Replace(index, obstacle)))
            }
        }
    }
}

/// About the same centre.
fn resized(obstacle: &Obstacle, half_size: Vec2) -> Obstacle {
    let center = obstacle.center();
    match obstacle.shape() {
        Shape::Circle(_) => obstacle.with_shape(Circle::new(center, half_size.x)),
        Shape::Convex(convex) => {
            let core = convex.bounds().size() / 2.0 - convex.radius();
            // A capsule along an axis takes its radius from the other one. It stays a little longer than it is wide.
            let radius = match [core.x < 0.01, core.y < 0.01] {
                [_, true] => half_size.y.min(half_size.x - 1.0),
                [true, _] => half_size.x.min(half_size.y - 1.0),
                _ => convex.radius().min(half_size.min_element() - 1.0),
            };
            let stretch =
                Vec2::select(core.cmplt(Vec2::splat(0.01)), Vec2::ZERO, (half_size - radius) / core);
            let corners: Vec<_> =
                convex.corners().map(|corner| center + (corner - center) * stretch).collect();
            obstacle.with_shape(Convex::hull(&corners).unwrap_or(convex).rounded(radius))
        }
        _ => obstacle.with_shape(Aabb::new(center - half_size, center + half_size)),
    }
}
