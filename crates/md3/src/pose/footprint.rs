//! The ground that a pose covers, from tables that spare reading any vertex.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};

use super::{
    joint::{Joint, frames_of},
    reach::{Batch, Reach, Tables, Turned},
};
use crate::{Assembly, Bounds, Part, Piece, Placed, Pose};

/// How many poses [`Footprint::of_each`] takes through each step together.
const BATCH: usize = 16;

/// A box and a circle that each hold every vertex of a [`Pose`]'s [body](Piece::is_body), seen from above.
///
/// They may miss a vertex by rounding: under 0.01 units, plus the precision of the pose's position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Footprint {
    /// The box's lowest corner.
    pub min: Vec2,
    /// The box's highest corner.
    pub max: Vec2,
    /// The circle's centre.
    pub center: Vec2,
    /// The circle's radius.
    pub radius: f32,
}

impl Footprint {
    /// Fills `footprints` with the [`Pose::footprint`] of each of `poses`, until either ends.
    ///
    /// For a crowd this is the faster way. One footprint is a long chain of steps that each wait for the last, so
    /// this takes several poses through each step, and the processor overlaps them.
    #[inline(always)]
    pub fn of_each<'a>(poses: impl IntoIterator<Item = Pose<'a>>, footprints: &mut [Self]) {
        let mut poses = poses.into_iter();
        let mut batch: Batch<'a, BATCH> = Batch::new();
        let mut origins = [Vec2::ZERO; BATCH];
        for footprints in footprints.chunks_mut(BATCH) {
            for (index, footprint) in footprints.iter_mut().enumerate().take(BATCH) {
                let Some(pose) = poses.next() else { break };
                origins[index] = pose.origin().xy();
                if !(pose.is_all_in_tables() && pose.add_to(&mut batch, index)) {
                    // A copy goes to the call, so that the usual pose can stay in registers.
                    *footprint = { pose }.footprint();
                }
            }
            batch.drain(
                #[inline(always)]
                |index, reach| footprints[index] = Self::at(origins[index], reach),
            );
        }
    }

    #[inline(always)]
    fn at(origin: Vec2, Reach { sides, center, radius }: Reach) -> Self {
        Self { min: origin - sides.zw(), max: origin + sides.xy(), center: origin + center, radius }
    }
}

impl<'a> Pose<'a> {
    /// The ground that this pose covers. It comes from tables, so the time does not depend on how detailed the model is.
    ///
    /// On real players the box has about 1.02 times the exact area, and the circle 1.03 times the least radius. A
    /// pitched torso makes both about 1.1, a turned head adds a little, and a barrel or an attachment counts as its
    /// own box. A model's first call takes a few milliseconds, and the first at each pair of frames some microseconds.
    pub fn footprint(&self) -> Footprint {
        let mut batch: Batch<'a, 1> = Batch::new();
        let mut upright: Option<Reach> = None;
        if self.add_to(&mut batch, 0) {
            batch.drain(|_, reach| upright = Some(reach));
        }
        let reach = upright.unwrap_or_else(|| self.reach_at_any_tilt());
        self.completed(Footprint::at(self.origin().xy(), reach))
    }

    /// Makes this the pose at `index` of `batch`. Returns false if the torso has a pitch, or the model has no tables of
    /// upright poses.
    #[inline(always)]
    fn add_to<const N: usize>(&self, batch: &mut Batch<'a, N>, index: usize) -> bool {
        let Some(tables) = &self.assembly().tables().upright else { return false };
        let Some(yaws) = self.level_yaws() else { return false };
        batch.set(index, tables, self.frames(Part::Legs), self.frames(Part::Torso), yaws);
        true
    }

    /// The tables hold the three parts, or the first piece, with the head unturned.
    #[inline(always)]
    fn is_all_in_tables(&self) -> bool {
        !self.turns_head() && !self.assembly().has_extras()
    }

    fn reach_at_any_tilt(&self) -> Reach {
        let tables = self.assembly().tables();
        let hips = self.hips();
        let upper = tables.upper.project(self.frames(Part::Torso), &hips.tag, &hips.torso);
        let frames = self.frames(Part::Legs);
        let (from, to) = frames_of(&tables.legs, frames);
        let legs = from.blend(to, frames.weight);

        let turned = Turned::by(hips.sector);
        let sides = turned.sides([legs.0[turned.step], legs.0[turned.step + 1]]).max(upper.sides());
        let center = ((sides - sides.zwxy()) * 0.5).xy();
        let seen_from_legs = Vec2::new(hips.forward.dot(center), hips.forward.perp_dot(center));
        Reach { sides, center, radius: legs.radius_about(seen_from_legs).max(upper.radius_about(center)) }
    }

    fn completed(&self, mut footprint: Footprint) -> Footprint {
        if self.turns_head() {
            footprint = self.with_turned_head(footprint);
        }
        if self.assembly().has_extras() {
            footprint = self.with_extras(footprint);
        }
        footprint
    }

    /// A ball about the neck holds the head at any turn.
    fn with_turned_head(&self, unturned: Footprint) -> Footprint {
        let head = self.transform(Part::Head);
        let neck = head.translation.xy();
        let radius = self.assembly().tables().upper.head_radius * greatest_gain(head.matrix3.into());
        Footprint {
            min: unturned.min.min(neck - radius),
            max: unturned.max.max(neck + radius),
            radius: unturned.radius.max(neck.distance(unturned.center) + radius),
            ..unturned
        }
    }

    /// A tag can swing a piece along an arc between two frames, which no blend of two tables would hold. So each
    /// extra piece is placed as it is for drawing, and the corners of its box stand for its vertices.
    fn with_extras(&self, main: Footprint) -> Footprint {
        let corners = || self.placed().filter(|placed| placed.piece.is_extra()).flat_map(ground_corners);
        let min = corners().fold(main.min, Vec2::min);
        let max = corners().fold(main.max, Vec2::max);
        let center = (min + max) * 0.5;
        let holds_main = center.distance(main.center) + main.radius;
        let radius = corners().map(|corner| corner.distance(center)).fold(holds_main, f32::max);
        Footprint { min, max, center, radius: radius.min(center.distance(max)) }
    }
}

/// The corners of a piece's box, seen from above. The blend of two frames' boxes holds the blended vertices.
fn ground_corners(placed: Placed<'_>) -> impl Iterator<Item = Vec2> {
    let boxes = placed.piece.boxes();
    let blended = (!boxes.is_empty()).then(|| {
        let (from, to) = frames_of(boxes, placed.frames);
        let blend = |from: Vec3, to: Vec3| from + (to - from) * placed.frames.weight;
        Bounds { min: blend(from.min, to.min), max: blend(from.max, to.max) }
    });
    blended
        .into_iter()
        .flat_map(Bounds::corners)
        .map(move |corner| placed.transform.transform_point3(corner).xy())
}

/// At least as much as `matrix` lengthens any vector, and 1 for a rotation: Gershgorin's bound on the
/// eigenvalues of its square.
fn greatest_gain(matrix: Mat3) -> f32 {
    let square = matrix.transpose() * matrix;
    (square.x_axis.abs() + square.y_axis.abs() + square.z_axis.abs()).max_element().sqrt()
}

/// What footprints are made from.
impl Assembly {
    /// Every number that poses and footprints take from the models. Skins play no part.
    ///
    /// Hash them to learn whether a replay or a peer has the same model. They hold for one version of this crate.
    pub fn shape_numbers(&self) -> impl Iterator<Item = f32> {
        let skeleton = self.skeleton();
        let joints = [&skeleton.waist, &skeleton.neck, &skeleton.hand].into_iter().flat_map(Joint::vectors);
        let main = joints.copied().chain(self.tables().vectors()).flat_map(|vector| vector.to_array());
        let extras = self.pieces().iter().filter(|piece| piece.is_extra());
        main.chain(extras.flat_map(|piece| self.numbers_of_extra(piece)))
    }

    fn numbers_of_extra(&self, piece: &Piece) -> Vec<f32> {
        let mut numbers: Vec<f32> = piece.frames.iter().map(|&frame| frame as f32).collect();
        for bounds in piece.boxes() {
            numbers.extend(bounds.min.to_array());
            numbers.extend(bounds.max.to_array());
        }
        if let Some(link) = &piece.link {
            numbers.push(link.parent as f32);
            numbers.extend(link.offset.to_array());
            let parent = self.pieces()[link.parent].model();
            for frame in 0..parent.frame_count() as u32 {
                numbers.extend(parent.tag_at(link.tag_index, frame).to_cols_array());
            }
        }
        numbers
    }

    #[inline]
    fn tables(&self) -> &Tables {
        self.skeleton().tables(self.config())
    }
}
