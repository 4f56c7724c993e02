//! Puts the actors that are in view into the frame, each as finely as its size on screen deserves.

use arena::{ActorSummary, Sim};
use glam::{Vec2, Vec3};
use md3::Player;
use md3_wgpu::Drawable;

use super::Moment;
use super::bounds::{self, Shown};
use crate::content::Content;
use crate::render::{Frame, Lens, Shadow};

/// Past this many meshes the rest are specks, so a scene that piles a million actors in one view still draws.
const MAX_MESHES: usize = 60_000;
/// The highest that a jump lifts the feet.
const JUMP_HEIGHT: f32 = 48.0;
const BLOT_RADIUS: f32 = 14.0;
const BLOT_DARKNESS: f32 = 0.55;
const CAST_SHADOW_DARKNESS: f32 = 0.4;
/// The height of a dead actor's speck.
const LYING_HEIGHT: f32 = 12.0;

pub(super) fn add(
    frame: &mut Frame,
    lens: &Lens,
    sim: &Sim,
    content: &Content,
    moment: Moment,
    cast_shadows: bool,
) {
    let view = &lens.view;
    let shows_boxes = sim.bounds_mode().shows_box();
    let shows_circles = sim.bounds_mode().shows_circle();
    let area = super::floor_in_view(lens, Player::ORIGIN_HEIGHT + JUMP_HEIGHT + content.greatest_radius());
    let mut mesh_count = 0;
    sim.for_each_actor_in(area, |actor| {
        let summary = sim.summary(actor, moment.alpha);
        let drawable = content.drawable(summary.character);
        // The sphere holds the figure, and its outlines on the floor below.
        if !view.sees(summary.position, drawable.radius() + Player::ORIGIN_HEIGHT + summary.position.z) {
            return;
        }
        let middle = summary.position + Vec3::Z * drawable.height() / 2.0;
        let points_per_unit = view.pixels_per_unit(middle) / frame.point_size;

        // Most of a great crowd ends here, with no bounds and no pose worked out.
        let is_speck = mesh_count >= MAX_MESHES || drawable.is_speck(view, origin_of(&summary, drawable));
        if is_speck && bounds::are_too_small_to_see(points_per_unit) {
            let is_hit = (shows_boxes && summary.box_hit) || (shows_circles && summary.circle_hit);
            return add_speck(frame, drawable, &summary, is_hit);
        }

        let (aabb, circle) = sim.bounds(actor, moment.alpha);
        let shown_box = shows_boxes.then_some(Shown { shape: aabb, is_hit: summary.box_hit });
        let shown_circle = shows_circles.then_some(Shown { shape: circle, is_hit: summary.circle_hit });
        bounds::add_actor(frame, shown_box, shown_circle, points_per_unit);
        if is_speck {
            return add_speck(frame, drawable, &summary, false);
        }

        let pose = moment.pose(sim, actor);
        let has_shadow =
            cast_shadows && frame.models.add_shadow(view, drawable, &pose, 0.0, CAST_SHADOW_DARKNESS);
        if !has_shadow {
            // A body falls to one side of where it stood.
            let under = if summary.alive { summary.position.truncate() } else { circle.center };
            frame.shadows.push(blot(under, summary.position.z));
        }
        if frame.models.add(view, drawable, &pose) {
            mesh_count += 1;
        }
    });
}

#[inline]
fn origin_of(summary: &ActorSummary, drawable: &Drawable) -> Vec3 {
    summary.position + Vec3::Z * drawable.figure().assembly().origin_height()
}

/// A round shadow, which spreads and fades as the feet rise.
#[inline]
fn blot(center: Vec2, feet_height: f32) -> Shadow {
    let spread = 1.0 + feet_height / JUMP_HEIGHT;
    Shadow::blob(center, BLOT_RADIUS * spread.sqrt(), BLOT_DARKNESS / spread)
}

/// A speck with no room for outlines shows a hit by turning red at the feet.
#[inline]
fn add_speck(frame: &mut Frame, drawable: &Drawable, summary: &ActorSummary, shows_hit: bool) {
    let mut speck = drawable.speck(origin_of(summary, drawable));
    if !summary.alive {
        speck.height = LYING_HEIGHT;
    }
    if shows_hit {
        speck.lower = bounds::HIT;
    }
    frame.models.add_speck(speck);
}
