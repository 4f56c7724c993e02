//! Puts the actors that are in view into the frame, each as finely as its size on screen deserves.

use collide::Aabb;
use glam::{Vec2, Vec3};
use md3::{Part, WeaponState};

use super::{Moment, bounds};
use crate::content::{Content, Detail, Look, ORIGIN_HEIGHT};
use crate::render::{Frame, Lens, Shadow, Speck};
use arena::{ActorId, ActorSummary, Sim};

/// Past this many, the rest are specks: a scene that piles a million actors in one view still draws.
const MOST_MESHES: usize = 60_000;
/// The highest that a jump lifts the feet.
const JUMP_HEIGHT: f32 = 48.0;
const SHADOW_RADIUS: f32 = 14.0;
const SHADOW_DARKNESS: f32 = 0.55;
const LYING_HEIGHT: f32 = 12.0;

pub(super) fn add(frame: &mut Frame, lens: &Lens, sim: &Sim, content: &Content, moment: Moment) {
    let (boxes, circles) = (sim.bounds_mode().shows_box(), sim.bounds_mode().shows_circle());
    let reach = content.greatest_reach();
    let area = match lens.floor_in_view(ORIGIN_HEIGHT + JUMP_HEIGHT + reach) {
        Some((min, max)) => Aabb::new(min - reach, max + reach),
        None => Aabb::new(Vec2::NEG_INFINITY, Vec2::INFINITY),
    };
    let mut meshes = 0;
    sim.for_each_actor_in(area, |actor| {
        let summary = sim.summary(actor, moment.alpha);
        let look = content.look(summary.character);
        let middle = summary.position + Vec3::Z * look.height / 2.0;
        if !lens.sees(summary.position, look.reach + ORIGIN_HEIGHT + summary.position.z) {
            return;
        }
        let scale = lens.scale_at(middle);
        let (box_hit, circle_hit) = (boxes && summary.box_hit, circles && summary.circle_hit);
        let detail = Detail::at_height(look.height * scale).filter(|_| meshes < MOST_MESHES);
        let points = scale / frame.point_size;
        if detail.is_none() && bounds::is_dot(points) {
            return add_speck(frame, look, &summary, box_hit || circle_hit);
        }

        let (aabb, circle) = sim.bounds(actor, moment.alpha);
        if boxes {
            bounds::add(frame, aabb.into(), box_hit, points);
        }
        if circles {
            bounds::add(frame, circle.into(), circle_hit, points);
        }
        let Some(detail) = detail else {
            return add_speck(frame, look, &summary, false);
        };
        let under = if summary.alive { summary.position.truncate() } else { circle.center };
        let lift = 1.0 + summary.position.z / JUMP_HEIGHT;
        frame.shadows.push(Shadow::blob(under, SHADOW_RADIUS * lift.sqrt(), SHADOW_DARKNESS / lift));
        let radius = Vec2::new(circle.radius, look.height * 0.7).length() + look.weapon_reach;
        if lens.sees(circle.center.extend(middle.z), radius) {
            meshes += 1;
            add_meshes(frame, look, sim, actor, moment, detail);
        }
    });
}

/// A speck with no room for outlines shows a hit by turning red at the feet.
#[inline]
fn add_speck(frame: &mut Frame, look: &Look, summary: &ActorSummary, hit: bool) {
    let height = if summary.alive { look.height } else { LYING_HEIGHT };
    let lower = if hit { bounds::HIT } else { look.colors[0] };
    frame.specks.push(Speck { feet: summary.position, height, lower, upper: look.colors[1] });
}

fn add_meshes(frame: &mut Frame, look: &Look, sim: &Sim, actor: ActorId, moment: Moment, detail: Detail) {
    let pose = moment.pose(sim, actor);
    for part in Part::ALL {
        frame.add(look.parts[part as usize].mesh(detail), pose.transform(part), pose.frames(part));
    }
    if let Some(weapon) = look.weapon.as_ref().filter(|_| pose.weapon_state() != WeaponState::Hidden) {
        for (_, piece, on_weapon) in weapon.pieces(0.0.into(), pose.weapon_state() == WeaponState::Firing) {
            frame.add(piece.mesh(detail), pose.weapon_transform() * on_weapon, 0.0);
        }
    }
}
