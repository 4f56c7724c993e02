//! The footprint of the torso and head. They tilt with `tag_torso`, so they are bounded in 3D: the
//! vertices are split once into groups that move together, and each frame keeps a box and an
//! upright cylinder for each group. The groups are the same in every frame, so the blend of two
//! frames' boxes holds the blended vertices. A turned box is bounded by the absolute values of its matrix
//! (Arvo, "Transforming axis-aligned bounding boxes", Graphics Gems, 1990).

use glam::{Mat4, Vec2, Vec3, Vec3A, Vec4};

use super::{
    NOWHERE, groups,
    lanes::{LANES, Lanes},
    positions,
};
use crate::{
    Animation, AnimationConfig, Blend, Bounds, Model,
    pose::joint::{AXIS_TOLERANCE, Joint, Rows, frames_of, sqrt},
};

/// The head is placed once for each frame of the torso. Past this much work, the corners of its box stand in.
const MAX_HEAD_POINTS: usize = 1 << 22;
/// No blended tag lengthens a vector by more than this, however skewed its axes.
const MAX_STRETCH: f32 = 1.74;

/// The groups in one frame, one to a lane.
#[derive(Clone, Copy, Default)]
struct Boxes {
    center: [Lanes; 3],
    half_size: [Lanes; 3],
    /// The radius of the cylinder about the box's upright axis.
    radius: Lanes,
}

struct Keyframe {
    boxes: Boxes,
    neck: Rows,
}

pub struct UpperBody {
    frames: Vec<Keyframe>,
    /// Whether neither part has a vertex. Then its one frame reaches nowhere.
    pub is_empty: bool,
    /// How far the head reaches along each of its axes.
    head_reach: Vec4,
    /// No vertex of the head is farther from the neck, however the head is turned.
    pub head_radius: f32,
    neck_is_regular: bool,
}

/// The torso's transform, seen from above.
pub struct Waist {
    /// The world's X and Y rows. Height plays no part.
    pub row_x: Vec4,
    pub row_y: Vec4,
    /// A cylinder's disc is stretched if the axes are not square, and its height shows as it tilts.
    pub stretch: Vec4,
    pub tilt: Vec4,
}

/// The groups of one pose, seen from above.
#[derive(Clone, Copy, Default)]
pub struct Projection {
    /// The reach of each group along the world's +X, +Y, -X and -Y.
    reaches: [Lanes; 4],
    /// X, Y and radius of a disc about each group.
    discs: [Lanes; 3],
    /// What must be added to every reach and radius.
    bulge: f32,
}

impl Projection {
    /// The reach of all the groups along the world's +X, +Y, -X and -Y.
    #[inline(always)]
    pub fn sides(&self) -> Vec4 {
        let [a, b, c, d] = self.reaches;
        let sides = Mat4::from_cols(a.folded(), b.folded(), c.folded(), d.folded()).transpose();
        sides.x_axis.max(sides.y_axis).max(sides.z_axis.max(sides.w_axis)) + self.bulge
    }

    /// The largest lane is the radius of a circle about `center` that holds every group.
    #[inline(always)]
    pub fn radii(&self, center: Vec2) -> Vec4 {
        let [x, y, radius] = self.discs;
        let x = x - center.x;
        let y = y - center.y;
        (((x * x + y * y).sqrt() + radius).folded() + self.bulge).max(Vec4::ZERO)
    }
}

impl UpperBody {
    pub fn new(torso: &Model, head: &Model, neck: &Joint, config: &AnimationConfig) -> Self {
        let count = torso.frame_count().max(1);
        let mut head: Vec<Vec3> = positions(head, 0).collect();
        let head_box = Bounds::of(head.iter().copied().chain([Vec3::ZERO])).unwrap_or_default();
        let head_reach = head_box.max.max(-head_box.min).extend(0.0);
        let head_radius = head.iter().map(|position| position.length()).fold(0.0, f32::max);
        if head.len().saturating_mul(count) > MAX_HEAD_POINTS {
            head = head_box.corners().into();
        }
        let points = |frame: usize| -> Vec<Vec3A> {
            let on_neck = neck.transform(Blend::from(frame as u32));
            let head = head.iter().map(|&position| on_neck.transform_point3a(position.into()));
            positions(torso, frame).map(Vec3A::from).chain(head).collect()
        };

        // The groups are fitted to what a torso does most.
        let samples =
            [Animation::TorsoStand, Animation::TorsoAttack, Animation::TorsoGesture].map(|animation| {
                let clip = config.clip(animation);
                points((clip.first as usize + clip.count as usize / 2).min(count - 1))
            });
        let is_empty = samples[0].is_empty();
        let frames = if is_empty {
            vec![Keyframe {
                boxes: Boxes { radius: NOWHERE.into(), ..Boxes::default() },
                neck: neck.frame(0),
            }]
        } else {
            let members = groups::split(&samples, LANES);
            let frame =
                |frame| Keyframe { boxes: bound_groups(&points(frame), &members), neck: neck.frame(frame) };
            (0..count).map(frame).collect()
        };
        Self { frames, is_empty, head_reach, head_radius, neck_is_regular: neck.is_regular() }
    }

    pub fn vectors(&self) -> impl Iterator<Item = Vec4> {
        let numbers =
            |Boxes { center, half_size, radius }: Boxes| center.into_iter().chain(half_size).chain([radius]);
        let half = move |boxes, half: usize| numbers(boxes).map(move |lanes: Lanes| lanes.halves()[half]);
        self.frames.iter().flat_map(move |frame| half(frame.boxes, 0).chain(half(frame.boxes, 1)))
    }

    /// The head swings on an arc between two frames, and the boxes on its chord. This is how far
    /// apart the two can be.
    #[inline]
    fn head_bulge(&self, from: &Rows, to: &Rows, weight: f32) -> f32 {
        let [x, y, z] = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
        let chords_squared = x * x + y * y + z * z;
        let per_unit = if self.neck_is_regular {
            chords_squared * (weight * (1.0 - weight))
        } else {
            sqrt(chords_squared)
        };
        // `Vec4::dot` would add the lanes in an order that differs between processors.
        let per_axis = per_unit * self.head_reach;
        (per_axis.x + per_axis.z + per_axis.y) * MAX_STRETCH
    }

    #[inline(always)]
    pub fn project(&self, blend: Blend, &Waist { row_x, row_y, stretch, tilt }: &Waist) -> Projection {
        let (from, to) = frames_of(&self.frames, blend);
        let bulge = self.head_bulge(&from.neck, &to.neck, blend.weight);

        let center = blended(&from.boxes.center, &to.boxes.center, blend.weight);
        let half = blended(&from.boxes.half_size, &to.boxes.half_size, blend.weight);
        let x = along(row_x, center) + row_x.w;
        let y = along(row_y, center) + row_y.w;
        let radius = from.boxes.radius.lerp(to.boxes.radius, blend.weight) * stretch.x + half[2] * tilt.x;
        // Each group lies in both its box and its cylinder, so the nearer side of the two holds it.
        let half_x = along(row_x.abs(), half).min(radius);
        let half_y = along(row_y.abs(), half).min(radius);
        Projection { reaches: [half_x + x, half_y + y, half_x - x, half_y - y], discs: [x, y, radius], bulge }
    }
}

#[inline(always)]
fn blended(from: &[Lanes; 3], to: &[Lanes; 3], weight: f32) -> [Lanes; 3] {
    [from[0].lerp(to[0], weight), from[1].lerp(to[1], weight), from[2].lerp(to[2], weight)]
}

#[inline(always)]
fn along(row: Vec4, [x, y, z]: [Lanes; 3]) -> Lanes {
    // In the usual order, the compiler pairs X with Y and shuffles every lane.
    x * row.x + z * row.z + y * row.y
}

/// Bounds each group of `members`, which index `points`. Spare lanes repeat earlier groups.
fn bound_groups(points: &[Vec3A], members: &[Vec<u32>]) -> Boxes {
    let mut boxes = Boxes::default();
    for (lane, members) in members.iter().cycle().take(LANES).enumerate() {
        let points = members.iter().map(|&member| points[member as usize]);
        let low = points.clone().fold(Vec3A::MAX, Vec3A::min);
        let high = points.clone().fold(Vec3A::MIN, Vec3A::max);
        let center = (low + high) * 0.5;
        let radius_squared =
            points.map(|point| (point - center).truncate().length_squared()).fold(0.0, f32::max);
        let slack = 2.0 * AXIS_TOLERANCE * Vec3::from(low.abs().max(high.abs())).element_sum();

        for axis in 0..3 {
            boxes.center[axis].0[lane] = center[axis];
            boxes.half_size[axis].0[lane] = (high[axis] - low[axis]) * 0.5 + slack;
        }
        boxes.radius.0[lane] = radius_squared.sqrt() + slack;
    }
    boxes
}
