//! Describes the simulation as a frame to draw. The window and headless runs share it.

mod actors;
mod board;
mod bounds;
mod effects;
mod explain;
mod follow;
mod ghosts;
mod obstacles;
mod surroundings;

use std::sync::Arc;

use arena::{ActorId, CameraSetting, Scene, Sim, TICK_RATE};
pub(crate) use board::{Board, Explanation, Label, Labels};
pub(crate) use bounds::{CLEAR, HIT, add_filled};
use collide::Aabb;
pub(crate) use explain::explain;
use follow::FollowCamera;
pub(crate) use ghosts::KEYFRAME_COLORS;
use glam::{Vec2, Vec3, Vec3Swizzles};
use md3::{Part, Pose};

use crate::content::{Content, SUN, Scenery};
use crate::render::{Camera, Color, Frame, Lens, Line};

const BACKGROUND: Color = [0x04, 0x05, 0x07, 255];
pub(crate) const MARKER: Color = [0xff, 0xcf, 0x70, 255];

/// Which instant to draw.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    /// From the previous tick, at 0, to the newest, at 1.
    pub alpha: f32,
    /// False snaps each part to a keyframe.
    pub interpolate: bool,
}

impl Moment {
    pub const NEWEST: Self = Self { alpha: 1.0, interpolate: true };

    #[inline]
    fn pose(self, sim: &Sim, actor: ActorId) -> Pose<'_> {
        let pose = sim.pose(actor, self.alpha);
        if self.interpolate {
            pose
        } else {
            pose.with_frames(pose.frames(Part::Legs).from, pose.frames(Part::Torso).from)
        }
    }
}

pub(crate) struct Composer {
    pub camera: FollowCamera,
    pub explain: bool,
    pub ghosts: bool,
    /// Whether figures cast shadows of their own shape, in place of a blot.
    pub shadows: bool,
    /// Whether to point out the player, who is easily lost in a crowd.
    pub mark_player: bool,
    pub frame: Frame,
    pub labels: Labels,
    pub explanations: Vec<Explanation>,
}

/// An empty frame in the arena's light.
pub(crate) fn arena_frame() -> Frame {
    Frame { background: BACKGROUND, light: Some(SUN), ..Frame::new(Camera::new(Vec3::Z, Vec3::ZERO, 45.0)) }
}

/// Empties a frame, gives it a floor of that size and a camera, and returns the lens for a view of `pixels`.
pub(crate) fn begin(frame: &mut Frame, content: &Content, floor: Vec2, camera: Camera, pixels: Vec2) -> Lens {
    frame.clear();
    content.load_drawables();
    if frame.scenery.as_ref().is_none_or(|scenery| scenery.size != floor) {
        frame.scenery = Some(Arc::new(Scenery::new(floor, |name| content.texture(name))));
    }
    frame.camera = camera;
    let lens = camera.lens(pixels);
    Lens { view: lens.view.lit_from(SUN), ..lens }
}

impl Composer {
    pub fn new(scene: &Scene) -> Self {
        Self::with_camera(scene, scene.camera)
    }

    pub fn with_camera(scene: &Scene, setting: CameraSetting) -> Self {
        let mut camera = FollowCamera::new(setting);
        if scene.explain && setting == CameraSetting::Follow {
            // Measurements need a closer look than a fight does.
            camera.zoom_by(2.5);
        }
        Self {
            camera,
            explain: scene.explain,
            ghosts: false,
            shadows: true,
            mark_player: false,
            frame: arena_frame(),
            labels: Labels::default(),
            explanations: Vec::new(),
        }
    }

    /// Fills the frame for a view of `size` pixels, `seconds` after the last one.
    pub fn compose(
        &mut self,
        sim: &Sim,
        content: &Content,
        moment: Moment,
        size: Vec2,
        seconds: f32,
    ) -> Lens {
        let player = sim.player().map(|player| sim.summary(player, moment.alpha));
        let followed = player.map_or(Vec2::ZERO, |player| player.position.xy());
        let Self { frame, labels, .. } = self;
        let lens = begin(
            frame,
            content,
            sim.size(),
            self.camera.advance(seconds, followed, sim.size(), size.x / size.y),
            size,
        );
        frame.time = sim.time(moment.alpha) / f64::from(TICK_RATE);
        labels.clear();

        surroundings::paint_floor(frame, sim.size());
        surroundings::add_yard(frame, &lens, sim.size());
        obstacles::add(frame, &lens, sim, moment.alpha);
        actors::add(frame, &lens, sim, content, moment, self.shadows);
        effects::add(frame, &lens, sim, moment.alpha);
        if self.mark_player {
            mark_player(frame, &lens, sim, content, moment);
        }
        if self.ghosts {
            ghosts::add(frame, labels, sim, content, moment);
        }
        let tests = if self.explain { explain::tests_of_player(sim, moment.alpha) } else { Vec::new() };
        let height = player.map_or(0.0, |player| content.drawable(player.character).height());
        self.explanations = tests.into_iter().map(|(a, b)| explain(a, b, height, frame, labels)).collect();
        lens
    }
}

/// The floor under all that is in view, for things that reach no farther than `reach`, up or sideways.
fn floor_in_view(lens: &Lens, reach: f32) -> Aabb {
    match lens.floor_in_view(reach) {
        Some((min, max)) => Aabb::new(min - reach, max + reach),
        None => Aabb::new(Vec2::NEG_INFINITY, Vec2::INFINITY),
    }
}

/// A chevron over its head, the same size from any distance, and a silhouette where it is hidden.
fn mark_player(frame: &mut Frame, lens: &Lens, sim: &Sim, content: &Content, moment: Moment) {
    let Some((id, player)) = sim.player().map(|id| (id, sim.summary(id, moment.alpha))) else { return };
    let drawable = content.drawable(player.character);
    frame.models.add_silhouette(
        &lens.view,
        drawable,
        &moment.pose(sim, id),
        [MARKER[0], MARKER[1], MARKER[2], 170],
    );
    let head = player.position + Vec3::Z * drawable.height();
    let [right, up, _] =
        frame.camera.axes().map(|axis| axis * frame.point_size / lens.view.pixels_per_unit(head));
    let tip = head + up * 12.0;
    for (color, width) in [(BACKGROUND, 5.0), (MARKER, 2.6)] {
        let arms =
            [-6.0, 6.0].map(|side| Line { start: tip, end: tip + right * side + up * 6.0, color, width });
        frame.top_lines.extend(arms);
    }
}
