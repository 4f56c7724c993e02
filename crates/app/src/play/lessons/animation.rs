//! The lessons on animation.

use collide::Aabb;
use glam::{Affine3A, Vec2, Vec3};
use md3::{Angle, Animation, Part, PieceKind, Pose, WeaponState};
use md3_wgpu::Drawable;

use super::{Lesson, Slider, Study, Subject};
use crate::play::stage::{Board, Explanation, KEYFRAME_COLORS, Label, Labels};
use crate::render::{Color, Frame, Lens, Line};

const PLAIN: Color = [0xff, 0xff, 0xff, 255];
const SPACING: f32 = 52.0;
const SHADOW: f32 = 0.4;
/// X, Y and Z. None is near the red of a hit.
const AXES: [Color; 3] = [[0xff, 0xa8, 0x50, 255], [0x70, 0xe0, 0x60, 255], [0x70, 0xa0, 0xff, 255]];

pub(super) const KEYFRAMES: Lesson = Lesson {
    title: "Blending keyframes",
    text: "An MD3 stores every vertex for each keyframe, and nothing in between. \
        A moment between two is a weighted mix of both: 2.4 is 0.6 of keyframe 2 and 0.4 of keyframe 3.",
    hint: "[\u{a0}and\u{a0}] move through the run. Drag, or hold A or D, to turn the figure.",
    slider: Some(Slider { label: "keyframe", range: 0.0..=8.0, step: 0.1, start: 2.4 }),
    subject: Subject::Figure(Vec3::new(84.0, 10.0, 44.0), keyframes),
};

pub(super) const TAGS: Lesson = Lesson {
    title: "Tags",
    text: "A player is separate models, each hung from a tag: a place and three axes that its parent stores for every keyframe. \
        That is how the legs can run one way while the torso aims another.",
    hint: "[\u{a0}and\u{a0}] pull the parts apart. Drag, or hold A or D, to turn the torso.",
    slider: Some(Slider { label: "apart", range: 0.0..=24.0, step: 1.0, start: 16.0 }),
    subject: Subject::Figure(Vec3::new(62.0, 10.0, 60.0), tags),
};

fn spare(labels: &mut Labels, pose: &Pose<'_>, height: f32) {
    let footprint = pose.footprint();
    labels.spare(Aabb::new(footprint.min, footprint.max), height);
}

fn keyframes(
    study: &mut Study,
    at: f32,
    figure: &Drawable,
    lens: &Lens,
    frame: &mut Frame,
    labels: &mut Labels,
) -> Explanation {
    let player = figure.figure().player();
    let (run, stand) =
        (player.config().clip(Animation::LegsRun), player.config().clip(Animation::TorsoStand));
    // A slider that rests on a whole number should not show a hair less.
    let blend = run.at((at + 1e-4) / run.fps);
    let pose = player
        .pose_at(blend, stand.at(0.0))
        .facing(Angle::from_degrees(study.turn - 20.0))
        .standing_at(Vec3::ZERO);
    frame.models.add(&lens.view, figure, &pose);
    frame.models.add_shadow(&lens.view, figure, &pose, 0.0, SHADOW);

    // The vertex that moves farthest shows the sum best.
    let ends = |surface: &'_ md3::Surface| {
        surface
            .positions(blend.from)
            .into_iter()
            .zip(surface.positions(blend.to))
            .zip(surface.positions(blend))
    };
    let vertices = player.model(Part::Legs).surfaces().iter().flat_map(ends);
    let ((from, to), mixed) =
        vertices.max_by(|(a, _), (b, _)| a.0.distance(a.1).total_cmp(&b.0.distance(b.1))).unwrap_or_default();

    let mut board = Board::new(frame, labels);
    let weights = [1.0 - blend.weight, blend.weight];
    for (side, (keyframe, vertex)) in [(blend.from, from), (blend.to, to)].into_iter().enumerate() {
        let ([red, green, blue], feet) =
            (KEYFRAME_COLORS[side], Vec3::X * SPACING * (side as f32 * 2.0 - 1.0));
        let (color, weight) = ([red, green, blue, 255], weights[side]);
        let ghost =
            pose.with_frames(keyframe, stand.at(0.0)).with_weapon(WeaponState::Hidden).standing_at(feet);
        board.frame.models.add_ghost(figure, &ghost, |_| [red, green, blue, (70.0 + 170.0 * weight) as u8]);
        let number = if run.reversed {
            (run.first + run.count).saturating_sub(keyframe + 1)
        } else {
            keyframe.saturating_sub(run.first)
        };
        board.step(color, format!("{weight:.1} × keyframe {number} (frame {keyframe} of the file)"));
        board.label(feet.truncate() - Vec2::Y * 30.0, color, format!("keyframe {number} × {weight:.1}"));
        mark(board.frame, ghost.transform(Part::Legs).transform_point3(vertex), color);
        spare(board.labels, &ghost, figure.height());
    }
    mark(board.frame, pose.transform(Part::Legs).transform_point3(mixed), PLAIN);
    spare(board.labels, &pose, figure.height());
    board.label(Vec2::NEG_Y * 30.0, PLAIN, format!("{at:.1}"));
    board.step(
        PLAIN,
        format!(
            "the dot's x: {:.1} × {:.1} + {:.1} × {:.1} = {:.1}",
            weights[0], from.x, weights[1], to.x, mixed.x
        ),
    );
    board.finish("Blending keyframes", "Every vertex is mixed alike, on the GPU", false)
}

fn mark(frame: &mut Frame, at: Vec3, color: Color) {
    frame.top_lines.extend([([0, 0, 0, 255], 13.0), (color, 9.0)].map(|(color, width)| Line {
        start: at,
        end: at,
        color,
        width,
    }));
}

fn tags(
    study: &mut Study,
    apart: f32,
    figure: &Drawable,
    lens: &Lens,
    frame: &mut Frame,
    labels: &mut Labels,
) -> Explanation {
    let (player, turn) = (figure.figure().player(), Angle::from_degrees(study.turn - 30.0));
    let [legs, torso] =
        [Animation::LegsRun, Animation::TorsoStand].map(|animation| player.config().clip(animation).at(0.1));
    let pose = player
        .pose_at(legs, torso)
        .facing(Angle::from_degrees(-20.0))
        .aiming(turn, Angle::ZERO)
        .standing_at(Vec3::ZERO);
    if study.meshes.is_empty() {
        study.meshes =
            (0..figure.figure().pieces().len()).filter_map(|piece| figure.mesh(piece, 0, |_| true)).collect();
    }
    frame.models.add_shadow(&lens.view, figure, &pose, 0.0, SHADOW);

    let mut board = Board::new(frame, labels);
    let lifted = Vec3::Z * apart;
    for placed in figure.figure().place(&pose) {
        // How far it and its parent are pulled, and the tag that joins them.
        let (shift, parent_shift, tag) = match placed.piece.kind {
            PieceKind::Part(Part::Legs) => (Vec3::ZERO, Vec3::ZERO, None),
            PieceKind::Part(Part::Torso) => (lifted, Vec3::ZERO, Some(("tag_torso", Part::Legs))),
            PieceKind::Part(Part::Head) => (lifted * 2.0, lifted, Some(("tag_head", Part::Torso))),
            kind => (
                lifted + Vec3::X * apart * 1.6,
                lifted,
                (kind == PieceKind::Weapon).then_some(("tag_weapon", Part::Torso)),
            ),
        };
        let transform = Affine3A::from_translation(shift) * placed.transform;
        board.frame.models.add_mesh(&study.meshes[placed.index], transform, placed.frames);
        let positions =
            placed.piece.lods[0].surfaces().iter().flat_map(|surface| surface.iter_positions(placed.frames));
        let bounds = md3::Bounds::of(positions.map(|position| transform.transform_point3(position)));
        board.labels.keep_clear.extend(bounds.map(|bounds| [bounds.min, bounds.max]));

        let Some((name, parent)) = tag else { continue };
        let Some(stored) = player.model(parent).tag(name, pose.frames(parent)) else { continue };
        let [on_parent, own] =
            [parent_shift, shift].map(|shift| Vec3::from(placed.transform.translation) + shift);
        board.frame.top_lines.push(Line {
            start: on_parent,
            end: own,
            color: [0xff, 0xff, 0xff, 200],
            width: 1.5,
        });
        mark(board.frame, on_parent, PLAIN);
        let axis = |(axis, color)| Line {
            start: own,
            end: own + transform.transform_vector3(axis) * 8.0,
            color,
            width: 3.0,
        };
        board.frame.top_lines.extend(Vec3::AXES.into_iter().zip(AXES).map(axis));
        board.labels.list.push(Label { at: on_parent.midpoint(own), text: name.into(), color: PLAIN });
        let [x, y, z] = stored.translation.to_array();
        board.step(
            PLAIN,
            format!("{name}, on the {}: ({x:.1}, {y:.1}, {z:.1})", PieceKind::Part(parent).name()),
        );
    }
    board.step(
        AXES[0],
        format!("torso turned {:.0}° from the legs", (turn.degrees() + 180.0) % 360.0 - 180.0),
    );
    board.finish("Tags", "head = legs × tag_torso × turn × tag_head", false)
}
