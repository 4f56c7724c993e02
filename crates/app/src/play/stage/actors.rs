//! Puts the actors that are in view into the frame, each as finely as its size on screen deserves.

use glam::Vec3;
use md3::Player;
use md3_wgpu::Drawable;

use super::{Moment, bounds};
use crate::content::Content;
use crate::render::{Frame, Lens, Shadow};
use arena::{ActorSummary, Sim};

/// Past this many, the rest are specks: a scene that piles a million actors in one view still draws.
const MOST_MESHES: usize = 60_000;
/// The highest that a jump lifts the feet.
const JUMP_HEIGHT: f32 = 48.0;
const SHADOW_RADIUS: f32 = 14.0;
const SHADOW_DARKNESS: f32 = 0.55;
const CAST_DARKNESS: f32 = 0.4;
const LYING_HEIGHT: f32 = 12.0;

pub(super) fn add(
    frame: &mut Frame,
    lens: &Lens,
    sim: &Sim,
    content: &Content,
    moment: Moment,
    cast_shadows: bool,
) {
    let (boxes, circles) = (sim.bounds_mode().shows_box(), sim.bounds_mode().shows_circle());
    let area = super::floor_in_view(lens, Player::ORIGIN_HEIGHT + JUMP_HEIGHT + content.greatest_radius());
    let mut meshes = 0;
    sim.for_each_actor_in(area, |actor| {
        let summary = sim.summary(actor, moment.alpha);
        let drawable = content.drawable(summary.character);
        let middle = summary.position + Vec3::Z * drawable.height() / 2.0;
        if !lens.view.sees(summary.position, drawable.radius() + Player::ORIGIN_HEIGHT + summary.position.z) {
            return;
        }
        let scale = lens.view.pixels_per_unit(middle);
        let (box_hit, circle_hit) = (boxes && summary.box_hit, circles && summary.circle_hit);
        let is_speck = meshes >= MOST_MESHES || drawable.is_speck(&lens.view, origin_of(&summary, drawable));
        let points = scale / frame.point_size;
        if is_speck && bounds::is_dot(points) {
            return add_speck(frame, drawable, &summary, box_hit || circle_hit);
        }

        let (aabb, circle) = sim.bounds(actor, moment.alpha);
        bounds::add(frame, boxes.then_some((aabb, box_hit)), circles.then_some((circle, circle_hit)), points);
        if is_speck {
            return add_speck(frame, drawable, &summary, false);
        }
        let pose = moment.pose(sim, actor);
        if !(cast_shadows && frame.models.add_shadow(&lens.view, drawable, &pose, 0.0, CAST_DARKNESS)) {
            let under = if summary.alive { summary.position.truncate() } else { circle.center };
            let lift = 1.0 + summary.position.z / JUMP_HEIGHT;
            frame.shadows.push(Shadow::blob(under, SHADOW_RADIUS * lift.sqrt(), SHADOW_DARKNESS / lift));
        }
        meshes += usize::from(frame.models.add(&lens.view, drawable, &pose));
    });
}

#[inline]
fn origin_of(summary: &ActorSummary, drawable: &Drawable) -> Vec3 {
    summary.position + Vec3::Z * drawable.figure().player().origin_height()
}

/// A speck with no room for outlines shows a hit by turning red at the feet.
#[inline]
fn add_speck(frame: &mut Frame, drawable: &Drawable, summary: &ActorSummary, hit: bool) {
    let mut speck = drawable.speck(origin_of(summary, drawable));
    speck.height = if summary.alive { speck.height } else { LYING_HEIGHT };
    speck.lower = if hit { bounds::HIT } else { speck.lower };
    frame.models.add_speck(speck);
}
