//! Shows the two keyframes that the player's pose is blended from, one on each side of it.

use glam::Vec3;
use md3::{Blend, Part, PieceKind, WeaponState};

use super::{Label, Labels, Moment};
use crate::content::Content;
use crate::render::Frame;
use arena::Sim;

const SPACING: f32 = 50.0;
/// The frame being left, and the frame being reached.
pub(crate) const KEYFRAME_COLORS: [[u8; 3]; 2] = [[0xff, 0xc8, 0x60], [0x98, 0xb8, 0xff]];

pub(super) fn add(frame: &mut Frame, labels: &mut Labels, sim: &Sim, content: &Content, moment: Moment) {
    let Some(actor) = sim.player() else { return };
    let summary = sim.summary(actor, moment.alpha);
    let (drawable, pose) = (content.drawable(summary.character), moment.pose(sim, actor));

    for (side, [red, green, blue]) in KEYFRAME_COLORS.into_iter().enumerate() {
        let end = |blend: Blend| {
            if side == 0 { (blend.from, 1.0 - blend.weight) } else { (blend.to, blend.weight) }
        };
        let ((legs, legs_weight), (torso, torso_weight)) =
            (end(pose.frames(Part::Legs)), end(pose.frames(Part::Torso)));
        let shift = frame.camera.axes()[0] * SPACING * (side as f32 * 2.0 - 1.0);
        let feet = summary.position + shift;
        let keyframe = pose.with_frames(legs, torso).with_weapon(WeaponState::Hidden).standing_at(feet);
        frame.models.add_ghost(drawable, &keyframe, |piece| {
            let weight = if piece == PieceKind::Part(Part::Legs) { legs_weight } else { torso_weight };
            [red, green, blue, (70.0 + 150.0 * weight) as u8]
        });
        let footprint = keyframe.footprint();
        labels.spare(collide::Aabb::new(footprint.min, footprint.max), drawable.height());
        let color = [red, green, blue, 255];
        let text = |name, frame, weight: f32| format!("{name} {frame} × {weight:.2}");
        labels.list.push(Label {
            at: feet + Vec3::Z * (drawable.height() + 14.0),
            text: text("torso", torso, torso_weight),
            color,
        });
        labels.list.push(Label { at: feet - Vec3::Z * 14.0, text: text("legs", legs, legs_weight), color });
    }
}
