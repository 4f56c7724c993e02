//! Shows the two keyframes that the player's pose is blended from, one on each side of it.

use glam::{Affine3A, Vec3};
use md3::{Blend, Part};

use super::{Label, Moment};
use crate::content::{Content, Detail};
use crate::render::Frame;
use arena::Sim;

const SPACING: f32 = 50.0;
/// The frame being left, and the frame being reached.
const COLORS: [[u8; 3]; 2] = [[0xff, 0xc8, 0x60], [0x98, 0xb8, 0xff]];

pub(super) fn add(frame: &mut Frame, labels: &mut Vec<Label>, sim: &Sim, content: &Content, moment: Moment) {
    let Some(actor) = sim.player() else { return };
    let summary = sim.summary(actor, moment.alpha);
    let (look, pose) = (content.look(summary.character), moment.pose(sim, actor));

    for (side, [red, green, blue]) in COLORS.into_iter().enumerate() {
        let end = |blend: Blend| {
            if side == 0 { (blend.from, 1.0 - blend.weight) } else { (blend.to, blend.weight) }
        };
        let ((legs, legs_weight), (torso, torso_weight)) =
            (end(pose.frames(Part::Legs)), end(pose.frames(Part::Torso)));
        let keyframe = pose.with_frames(legs, torso);
        let shift = frame.camera.axes()[0] * SPACING * (side as f32 * 2.0 - 1.0);
        let origin = Affine3A::from_translation(shift);
        for part in Part::ALL {
            let weight = if part == Part::Legs { legs_weight } else { torso_weight };
            let tint = [red, green, blue, (70.0 + 150.0 * weight) as u8];
            let mesh = look.parts[part as usize].mesh(Detail::FULL);
            frame.ghosts.add(mesh, origin * keyframe.transform(part), keyframe.frames(part), tint);
        }
        let color = [red, green, blue, 255];
        let feet = summary.position + shift;
        let text = |name, frame, weight: f32| format!("{name} {frame} × {weight:.2}");
        labels.push(Label {
            at: feet + Vec3::Z * (look.height + 14.0),
            text: text("torso", torso, torso_weight),
            color,
        });
        labels.push(Label { at: feet - Vec3::Z * 14.0, text: text("legs", legs, legs_weight), color });
    }
}
