//! The footprint of a pose whose torso turns only about the vertical, which is nearly every pose of a crowd.
//!
//! A frame of the legs sets the tilt of the waist, and a frame of the torso sets the vertices on it. So for each pair
//! of frames the upper body has a fixed [`Outline`], and the whole body a fixed circle. A pose lies between four such
//! pairs, and the blend of their bounds holds it.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::{
    outline::{Outline, STEPS, quarter_turns},
    positions,
    upper::{MAX_STRETCH, UpperBody},
};
use crate::{
    Model,
    pose::joint::{AXIS_TOLERANCE, Joint, Rows, transform_of},
};

/// The length that a [`Pair`] counts in, which is that of an MD3's own vertices.
pub const UNIT: f32 = 1.0 / 64.0;
/// The farthest from its origin that a model may reach, so that every length fits an `i16` of units.
const MAX_REACH: f32 = 480.0;
/// The tables have a place for every pair of frames, so this holds them to 24 MB.
const MAX_FRAMES: usize = 512;
/// Making a pair reads every vertex of the upper body, so this holds that to about 0.1 ms.
const MAX_VERTICES: usize = 1 << 14;

/// Four lengths, in [`UNIT`]s. A crowd reads thousands of pairs on each tick, and at this size they stay in the cache.
pub type Packed = [i16; 4];

/// The bounds for one frame of the legs and one of the torso.
struct Pair {
    /// The upper body's outline about the waist.
    upper: [Packed; STEPS + 1],
    /// A circle that holds the whole body: its X, Y and radius, and how far its centre is from the waist.
    circle: Packed,
}

pub struct LegsFrame {
    pub outline: Outline,
    /// How far the waist is along +X, +Y, -X and -Y.
    pub to_waist: Vec4,
    waist: Rows,
}

/// What one pose needs of the four pairs that it lies between: those of the legs' first frame with each of the torso's,
/// and then those of the legs' second.
#[derive(Clone, Copy, Default)]
pub struct Corners {
    /// The two entries of each upper body's outline that the world's axes lie between.
    pub upper: [[Packed; 2]; 4],
    /// Each pair's circle.
    pub circles: [Packed; 4],
    /// How far the arcs of the waist and the neck take a vertex from the blend of the pairs.
    pub bulge: f32,
}

pub struct Upright {
    pub legs: Vec<LegsFrame>,
    /// The neck in each frame of the torso.
    necks: Vec<Rows>,
    /// A row for each frame of the torso, with a place for each frame of the legs.
    pairs: Box<[OnceLock<Pair>]>,
    /// For each two frames of the legs, and of the torso, how far their joint's arc takes a vertex from the chord.
    waist_bulges: Vec<f32>,
    neck_bulges: Vec<f32>,
    /// How far a vertex may be from where the joints' own axes would put it.
    slack: f32,
    torso: Arc<Model>,
    head: Arc<Model>,
}

impl Upright {
    /// An empty table, if the model is within the limits and its joints blend regularly.
    pub fn new(
        outlines: &[Outline],
        upper: &UpperBody,
        [torso, head]: [&Arc<Model>; 2],
        waist: &Joint,
        neck: &Joint,
    ) -> Option<Self> {
        let frame = |(index, &outline)| {
            let waist = waist.frame(index);
            LegsFrame { outline, to_waist: quarter_turns(origin_of(&waist)).0, waist }
        };
        let legs: Vec<LegsFrame> = outlines.iter().enumerate().map(frame).collect();
        let waists: Vec<Rows> = legs.iter().map(|frame| frame.waist).collect();
        let necks: Vec<Rows> = (0..torso.frame_count().max(1)).map(|index| neck.frame(index)).collect();
        let upper_reach = upper.reach();
        // The waist may stretch what the neck does.
        let head_reach = upper.head_reach.xyz() * MAX_STRETCH;

        let is_within_reach = |frame: &LegsFrame| {
            let upper = origin_of(&frame.waist).length() + upper_reach.element_sum();
            frame.outline.farthest() < MAX_REACH && upper < MAX_REACH
        };
        let fits = waist.is_regular()
            && neck.is_regular()
            && legs.len().max(necks.len()) <= MAX_FRAMES
            && positions(torso, 0).chain(positions(head, 0)).count() <= MAX_VERTICES
            && legs.iter().all(is_within_reach);
        fits.then(|| Self {
            pairs: (0..legs.len() * necks.len()).map(|_| OnceLock::new()).collect(),
            waist_bulges: bulges(&waists, upper_reach),
            neck_bulges: bulges(&necks, head_reach),
            slack: (upper_reach + head_reach).element_sum() * AXIS_TOLERANCE,
            legs,
            necks,
            torso: Arc::clone(torso),
            head: Arc::clone(head),
        })
    }

    /// Copies what a pose needs, at two frames of the legs and two of the torso that the model has. It takes the
    /// outlines' entries at `step` and the next.
    #[inline(always)]
    pub fn gather(&self, legs: [u16; 2], torso: [u16; 2], step: usize, corners: &mut Corners) {
        let [legs_from, legs_to] = [usize::from(legs[0]), usize::from(legs[1])];
        let [torso_from, torso_to] = [usize::from(torso[0]), usize::from(torso[1])];
        corners.bulge = self.waist_bulges[legs_from * self.legs.len() + legs_to]
            + self.neck_bulges[torso_from * self.necks.len() + torso_to];
        let pairs = &self.pairs[..];
        let from_row = torso_from * self.legs.len();
        let to_row = torso_to * self.legs.len();
        let indexes = [from_row + legs_from, to_row + legs_from, from_row + legs_to, to_row + legs_to];
        for (corner, index) in indexes.into_iter().enumerate() {
            let pair = pairs[index].get().unwrap_or_else(|| self.new_pair(index));
            corners.upper[corner] = [pair.upper[step], pair.upper[step + 1]];
            corners.circles[corner] = pair.circle;
        }
    }

    #[cold]
    #[inline(never)]
    fn new_pair(&self, index: usize) -> &Pair {
        self.pairs[index].get_or_init(|| self.measure(index % self.legs.len(), index / self.legs.len()))
    }

    fn measure(&self, legs_frame: usize, torso_frame: usize) -> Pair {
        let legs = &self.legs[legs_frame];
        let tilt = Affine3A::from_mat3(transform_of(legs.waist).matrix3.into());
        let on_neck = tilt * transform_of(self.necks[torso_frame]);
        let seen_from_above = |transform: Affine3A| move |point: Vec3| transform.transform_point3(point).xy();
        let torso = Outline::of(positions(&self.torso, torso_frame).map(seen_from_above(tilt)));
        let head = Outline::of(positions(&self.head, 0).map(seen_from_above(on_neck)));
        let upper = torso.union(&head);

        let waist = origin_of(&legs.waist);
        let whole = legs.outline.union(&upper.translated(waist));
        let center = (whole.middle() / UNIT).round() * UNIT;
        let circle = Vec4::new(center.x, center.y, whole.radius_about(center), center.distance(waist));

        Pair {
            upper: upper.0.map(|reach| pack(reach + self.slack)),
            circle: pack(circle + Vec4::Z * self.slack),
        }
    }
}

/// For each two `frames` of a joint, no less than how far a point within `reach` of it can be from the plain blend of
/// its two places. The joint swings on an arc, and the tables follow its chord.
fn bulges(frames: &[Rows], reach: Vec3) -> Vec<f32> {
    let bulge = |from: &Rows, to: &Rows| {
        let [x, y, z] = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
        // Half way, an axis's squared length is 1 less this. For s from 0 to 1, 1 − √(1 − s) is at most s (1 + s) / 2.
        let lost = (x * x + y * y + z * z).xyz() / 4.0;
        ((lost + lost * lost) / 2.0).dot(reach)
    };
    frames.iter().flat_map(|from| frames.iter().map(move |to| bulge(from, to))).collect()
}

/// Where a joint is, seen from above.
#[inline(always)]
fn origin_of([x, y, _]: &Rows) -> Vec2 {
    Vec2::new(x.w, y.w)
}

/// Rounds up. The reach of no vertices becomes the least that there is, which is behind any other.
fn pack(lengths: Vec4) -> Packed {
    (lengths / UNIT).to_array().map(|units| units.ceil() as i16)
}

#[inline(always)]
pub fn unpack(&[x, y, z, w]: &Packed) -> Vec4 {
    Vec4::new(x.into(), y.into(), z.into(), w.into())
}
