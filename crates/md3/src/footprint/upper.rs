//! The footprint of the torso and head. They tilt with `tag_torso`, so they are bounded in 3D: the
//! vertices are split once into groups that move together, and each frame keeps a box and an
//! upright cylinder for each group. The groups are the same in every frame, so the blend of two
//! frames' boxes holds the blended vertices. A turned box is bounded by the absolute values of its matrix
//! (Arvo, "Transforming axis-aligned bounding boxes", Graphics Gems, 1990).

use glam::{BVec3, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::{groups, positions};
use crate::{
    Animation, AnimationConfig, Blend, Model,
    player::joint::{AXIS_TOLERANCE, Joint, Rows, frames_of, lerp, sqrt},
};

/// Groups go four to a vector.
const QUADS: usize = 2;
const GROUPS: usize = 4 * QUADS;
/// The head is placed once for each frame of the torso. Past this much work, the corners of its box stand in.
const MOST_HEAD_POINTS: usize = 1 << 22;
/// No blended tag lengthens a vector by more than this, however skewed its axes.
const MOST_STRETCH: f32 = 1.74;

/// Four groups in one frame, one to a lane.
#[derive(Clone, Copy, Default)]
struct Quad {
    center: [Vec4; 3],
    half_size: [Vec4; 3],
    /// Of the cylinder about the box's upright axis.
    radius: Vec4,
}

struct Keyframe {
    quads: [Quad; QUADS],
    neck: Rows,
}

pub struct UpperBody {
    /// Empty when neither part has a vertex.
    frames: Vec<Keyframe>,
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
    /// The most that the pose's own turn of the torso lengthens a vector: 1, unless it is no rotation.
    pub gain: f32,
}

/// The groups of one pose, seen from above.
pub struct Projection {
    /// The reach along the world's +X, +Y, -X and -Y.
    pub sides: Vec4,
    /// X, Y and radius of a disc about each group.
    discs: [[Vec4; 3]; QUADS],
}

impl Projection {
    /// The largest lane is the radius of a circle about `center` that holds every group.
    #[inline]
    pub fn radii(&self, center: Vec2) -> Vec4 {
        let mut radii = Vec4::ZERO;
        for [x, y, radius] in self.discs {
            let (x, y) = (x - center.x, y - center.y);
            radii = radii.max(sqrt(x * x + y * y) + radius);
        }
        radii
    }
}

impl UpperBody {
    pub fn new(torso: &Model, head: &Model, neck: &Joint, config: &AnimationConfig) -> Self {
        let count = torso.frame_count().max(1);
        let mut head: Vec<Vec3> = positions(head, 0).collect();
        let (low, high) =
            head.iter().fold((Vec3::ZERO, Vec3::ZERO), |(low, high), &p| (low.min(p), high.max(p)));
        let head_reach = high.max(-low).extend(0.0);
        let head_radius = head.iter().map(|position| position.length()).fold(0.0, f32::max);
        if head.len() * count > MOST_HEAD_POINTS {
            head = (0..8)
                .map(|i| Vec3::select(BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), low, high))
                .collect();
        }
        let points = |frame: usize| -> Vec<Vec3A> {
            let on_neck = neck.transform(Blend { from: frame as u32, to: frame as u32, weight: 0.0 });
            let head = head.iter().map(|&position| on_neck.transform_point3a(position.into()));
            positions(torso, frame).map(Vec3A::from).chain(head).collect()
        };

        // The groups are fitted to what a torso does most.
        let samples =
            [Animation::TorsoStand, Animation::TorsoAttack, Animation::TorsoGesture].map(|animation| {
                let clip = config.clip(animation);
                points((clip.first as usize + clip.count as usize / 2).min(count - 1))
            });
        let mut frames = Vec::new();
        if !samples[0].is_empty() {
            let members = groups::split(&samples, GROUPS);
            let frame =
                |frame| Keyframe { quads: bound_groups(&points(frame), &members), neck: neck.frame(frame) };
            frames = (0..count).map(frame).collect();
        }
        Self { frames, head_reach, head_radius, neck_is_regular: neck.is_regular() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    pub fn vectors(&self) -> impl Iterator<Item = &Vec4> {
        let quads = self.frames.iter().flat_map(|frame| &frame.quads);
        quads.flat_map(|quad| quad.center.iter().chain(&quad.half_size).chain([&quad.radius]))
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
        per_unit.dot(self.head_reach) * MOST_STRETCH
    }

    #[inline(always)]
    pub fn project(&self, blend: Blend, Waist { row_x, row_y, stretch, tilt, gain }: Waist) -> Projection {
        if self.is_empty() {
            return Projection { sides: Vec4::MIN, discs: [[Vec4::ZERO, Vec4::ZERO, Vec4::MIN]; QUADS] };
        }
        let ((from, to), weight) = (frames_of(&self.frames, blend), Vec4::splat(blend.weight));
        let bulge = self.head_bulge(&from.neck, &to.neck, blend.weight) * gain;

        let mut sides = [Vec4::MIN; 4];
        let mut discs = [[Vec4::ZERO; 3]; QUADS];
        for ((from, to), disc) in from.quads.iter().zip(&to.quads).zip(&mut discs) {
            let blended = |from: &[Vec4; 3], to: &[Vec4; 3]| {
                [lerp(from[0], to[0], weight), lerp(from[1], to[1], weight), lerp(from[2], to[2], weight)]
            };
            let (center, half) = (blended(&from.center, &to.center), blended(&from.half_size, &to.half_size));
            let along = |row: Vec4, v: &[Vec4; 3]| row.xxxx() * v[0] + row.yyyy() * v[1] + row.zzzz() * v[2];
            let (x, y) = (along(row_x, &center) + row_x.wwww(), along(row_y, &center) + row_y.wwww());
            let radius = lerp(from.radius, to.radius, weight) * stretch + half[2] * tilt;
            let (half_x, half_y) =
                (along(row_x.abs(), &half).min(radius), along(row_y.abs(), &half).min(radius));
            sides = [
                sides[0].max(half_x + x),
                sides[1].max(half_y + y),
                sides[2].max(half_x - x),
                sides[3].max(half_y - y),
            ];
            *disc = [x, y, radius + bulge];
        }
        let lanes = glam::Mat4::from_cols(sides[0], sides[1], sides[2], sides[3]).transpose();
        Projection {
            sides: lanes.x_axis.max(lanes.y_axis).max(lanes.z_axis.max(lanes.w_axis)) + bulge,
            discs,
        }
    }
}

/// Bounds each group of `members`, which index `points`. Spare lanes repeat earlier groups.
fn bound_groups(points: &[Vec3A], members: &[Vec<u32>]) -> [Quad; QUADS] {
    let mut quads = [Quad::default(); QUADS];
    for (group, members) in members.iter().cycle().take(GROUPS).enumerate() {
        let points = members.iter().map(|&member| points[member as usize]);
        let (low, high) =
            points.clone().fold((Vec3A::MAX, Vec3A::MIN), |(low, high), p| (low.min(p), high.max(p)));
        let center = (low + high) * 0.5;
        let radius_squared =
            points.map(|point| (point - center).truncate().length_squared()).fold(0.0, f32::max);
        let slack = 2.0 * AXIS_TOLERANCE * low.abs().max(high.abs()).element_sum();

        let (quad, lane) = (&mut quads[group / 4], group % 4);
        for axis in 0..3 {
            quad.center[axis][lane] = center[axis];
            quad.half_size[axis][lane] = (high[axis] - low[axis]) * 0.5 + slack;
        }
        quad.radius[lane] = radius_squared.sqrt() + slack;
    }
    quads
}
