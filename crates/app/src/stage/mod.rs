//! Describes the simulation as a frame to draw. The window and headless runs share it.

mod actors;
mod bounds;
mod explain;
mod follow;
mod ghosts;

use std::sync::Arc;

pub(crate) use bounds::CLEAR;
use collide::Shape;
pub(crate) use explain::Explanation;
use follow::FollowCamera;
use glam::{Vec2, Vec3, Vec3Swizzles};
use md3::{Part, Pose};

use crate::content::{Content, Placement, SUN, Scenery, height_of};
use crate::render::{Camera, Color, Frame, Glow, Lens, Line, Shadow};
use arena::{ActorId, BoundsMode, Impact, Scene, Sim, TICK_RATE};

const BACKGROUND: Color = [0x0e, 0x11, 0x18, 255];
const MARKER: Color = [0xff, 0xcf, 0x70, 255];
const BOLT: [u8; 3] = [0x90, 0xa0, 0xff];
/// A bolt's tail is as long as it travels in this many seconds.
const BOLT_TAIL: f32 = 0.03;

/// Words that belong at a place in the world. The interface draws them.
pub(crate) struct Label {
    pub at: Vec3,
    pub text: String,
    pub color: Color,
}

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
    /// Whether to point out the player, who is easily lost in a crowd.
    pub mark_player: bool,
    pub frame: Frame,
    pub labels: Vec<Label>,
    pub explanations: Vec<Explanation>,
}

impl Composer {
    pub fn new(scene: &Scene) -> Self {
        let frame = Frame {
            background: BACKGROUND,
            light: Some(SUN),
            ..Frame::new(Camera::new(Vec3::Z, Vec3::ZERO, 45.0))
        };
        let camera = FollowCamera::new(scene.camera);
        Self {
            camera,
            explain: scene.explain,
            ghosts: false,
            mark_player: false,
            frame,
            labels: Vec::new(),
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
        let player =
            sim.player().map_or(Vec2::ZERO, |player| sim.summary(player, moment.alpha).position.xy());
        let Self { frame, labels, .. } = self;
        frame.clear();
        labels.clear();
        content.load_drawables();
        // The arena grows as bots are added.
        if frame.scenery.as_ref().is_none_or(|scenery| scenery.size != sim.size()) {
            frame.scenery = Some(Arc::new(Scenery::new(sim.size(), |name| content.texture(name))));
        }
        frame.camera = self.camera.advance(seconds, player, sim.size(), size.x / size.y);
        frame.time =
            (sim.tick_count() as f64 - 1.0 + f64::from(moment.alpha)).max(0.0) / f64::from(TICK_RATE);
        let lens = frame.camera.lens(size);

        add_obstacles(frame, &lens, sim);
        actors::add(frame, &lens, sim, content, moment);
        add_shots(frame, &lens, sim, moment.alpha);
        if self.mark_player {
            mark_player(frame, &lens, sim, content, moment.alpha);
        }
        if self.ghosts {
            ghosts::add(frame, labels, sim, content, moment);
        }
        let tests = if self.explain { explain::tests_of_player(sim, moment.alpha) } else { Vec::new() };
        self.explanations = tests.into_iter().map(|(a, b)| explain::explain(a, b, frame, labels)).collect();
        lens
    }
}

fn add_obstacles(frame: &mut Frame, lens: &Lens, sim: &Sim) {
    for (index, &obstacle) in sim.obstacles().iter().enumerate() {
        let (center, half_size, radius) = match obstacle {
            Shape::Aabb(aabb) => (aabb.min.midpoint(aabb.max), (aabb.max - aabb.min) / 2.0, 0.0),
            Shape::Circle(circle) => (circle.center, Vec2::ZERO, circle.radius),
        };
        let (height, reach) = (height_of(&obstacle), half_size.length() + radius);
        if lens.view.sees(center.extend(height / 2.0), reach + height / 2.0) {
            let scale = lens
                .view
                .pixels_per_unit(center.extend(0.0))
                .max(lens.view.pixels_per_unit(center.extend(height)));
            let (prop, placement) = Placement::of(&obstacle, scale);
            frame.props[prop as usize].push(placement);
        }
        let throw = -SUN.xy() / SUN.z * height;
        if !lens.view.sees(center.extend(0.0), reach + throw.length() + 16.0) {
            continue;
        }
        frame.shadows.push(Shadow {
            center,
            half_size,
            throw,
            radius: radius + 2.0,
            softness: 7.0,
            darkness: 0.42,
        });
        if sim.bounds_mode() != BoundsMode::Off {
            let points = lens.view.pixels_per_unit(center.extend(0.0)) / frame.point_size;
            bounds::add_obstacle(frame, obstacle, sim.obstacle_hit(index), points);
        }
    }
}

/// A chevron over its head, the same size from any distance.
fn mark_player(frame: &mut Frame, lens: &Lens, sim: &Sim, content: &Content, alpha: f32) {
    let Some(player) = sim.player().map(|player| sim.summary(player, alpha)) else { return };
    let head = player.position + Vec3::Z * content.drawable(player.character).height();
    let [right, up, _] =
        frame.camera.axes().map(|axis| axis * frame.point_size / lens.view.pixels_per_unit(head));
    let tip = head + up * 12.0;
    for (color, width) in [(BACKGROUND, 5.0), (MARKER, 2.6)] {
        let arms =
            [-6.0, 6.0].map(|side| Line { start: tip, end: tip + right * side + up * 6.0, color, width });
        frame.top_lines.extend(arms);
    }
}

fn add_shots(frame: &mut Frame, lens: &Lens, sim: &Sim, alpha: f32) {
    let [red, green, blue] = BOLT;
    let mut add = |glow: Glow| {
        let extent = glow.radius + glow.head.distance(glow.tail);
        if lens.view.sees(glow.head, extent) && extent * lens.view.pixels_per_unit(glow.head) > 2.0 {
            frame.glows.push(glow);
        }
    };
    for shot in sim.projectiles(alpha) {
        let tail = shot.position - shot.velocity.extend(0.0) * shot.age.min(BOLT_TAIL);
        add(Glow { tail, head: shot.position, color: [red, green, blue, 255], radius: 6.0 });
    }
    for impact in sim.impacts() {
        let progress = (impact.age / Impact::SECONDS).min(1.0);
        let color = [red, green, blue, (255.0 * (1.0 - progress)) as u8];
        add(Glow { tail: impact.position, head: impact.position, color, radius: 14.0 + 20.0 * progress });
    }
}
