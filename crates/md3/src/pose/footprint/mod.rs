//! The ground that a pose covers, from tables that spare reading any vertex.

mod groups;
mod lanes;
mod legs;
mod upper;

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use self::{
    legs::Outlines,
    upper::{Projection, UpperBody, Waist},
};
use crate::{
    Blend, Model, Part, Player, Pose,
    assets::player::{
        Hips,
        joint::{Joint, sqrt},
    },
    pose::angle::Sector,
};

/// The reach of no vertices. It is finite, so that blending two of them gives no NaN.
const NOWHERE: f32 = -262_144.0;

/// A box and a circle that each hold every vertex of a [`Pose`] seen from above, without its weapon.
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
        const AT_ONCE: usize = 16;
        let (mut poses, mut stances) = (poses.into_iter(), [const { None }; AT_ONCE]);
        let mut projections = [Projection::default(); AT_ONCE];
        for footprints in footprints.chunks_mut(AT_ONCE) {
            for (stance, footprint) in stances.iter_mut().zip(&mut *footprints) {
                *stance = match poses.next() {
                    Some(pose) if !pose.turns_head() => Some(Stance::of(&pose)),
                    other => {
                        other.inspect(|pose| *footprint = pose.footprint());
                        None
                    }
                };
            }
            for (projection, stance) in projections.iter_mut().zip(&stances).take(footprints.len()) {
                if let Some(stance) = stance {
                    *projection = stance.project();
                }
            }
            for ((footprint, stance), projection) in footprints.iter_mut().zip(&stances).zip(&projections) {
                if let Some(stance) = stance {
                    *footprint = stance.enclose(projection);
                }
            }
        }
    }
}

/// The first step to a footprint: where the legs face, and where the torso is.
struct Stance<'a> {
    tables: &'a Tables,
    frames: [Blend; 2],
    sector: Sector,
    forward: Vec2,
    origin: Vec2,
    waist: Waist,
}

impl<'a> Stance<'a> {
    #[inline(always)]
    fn of(pose: &Pose<'a>) -> Self {
        let hips = pose.hips();
        Self {
            tables: pose.player().footprint_tables(),
            frames: [pose.frames(Part::Legs), pose.frames(Part::Torso)],
            sector: hips.sector,
            forward: hips.forward,
            origin: pose.origin().xy(),
            waist: Waist::of(&hips),
        }
    }

    /// The second step: the upper body, seen from above.
    #[inline(always)]
    fn project(&self) -> Projection {
        self.tables.upper.project(self.frames[1], &self.waist)
    }

    /// The last step, which takes in the legs.
    #[inline(always)]
    fn enclose(&self, upper: &Projection) -> Footprint {
        let (&Self { forward, origin, .. }, legs) = (self, self.tables.legs.blend(self.frames[0]));
        let sides = legs.sides(self.sector).max(upper.sides());
        let center = ((sides - sides.zwxy()) * 0.5).xy();
        let seen_from_legs = Vec2::new(forward.dot(center), forward.perp_dot(center));
        let radius = legs.radii(seen_from_legs).max(upper.radii(center)).max_element();
        Footprint { min: origin - sides.zw(), max: origin + sides.xy(), center: origin + center, radius }
    }
}

/// What is kept of one player's vertices.
pub(crate) struct Tables {
    legs: Outlines,
    upper: UpperBody,
}

impl Tables {
    pub fn new(player: &Player, neck: &Joint) -> Self {
        let [legs, torso, head] = Part::ALL.map(|part| &**player.model(part));
        let upper = UpperBody::new(torso, head, neck, player.config());
        Self { legs: Outlines::new(legs, upper.is_empty), upper }
    }

    pub fn vectors(&self) -> impl Iterator<Item = Vec4> {
        self.legs.vectors().copied().chain(self.upper.vectors())
    }
}

impl Pose<'_> {
    /// The ground that this pose covers, in constant time: no vertex is read.
    ///
    /// On real players the box has about 1.1 times the exact area, and the circle 1.1 times the least radius. A
    /// turned head adds a little. A player's first call builds its tables, in a few milliseconds.
    #[inline(always)]
    pub fn footprint(&self) -> Footprint {
        let stance = Stance::of(self);
        let unturned = stance.enclose(&stance.project());
        if self.turns_head() { self.with_turned_head(unturned) } else { unturned }
    }

    /// The tables hold the head as it is unturned. A ball about the neck holds it at any turn.
    fn with_turned_head(&self, unturned: Footprint) -> Footprint {
        let (head, head_radius) =
            (self.transform(Part::Head), self.player().footprint_tables().upper.head_radius);
        let (neck, radius) = (head.translation.xy(), head_radius * greatest_gain(head.matrix3.into()));
        Footprint {
            min: unturned.min.min(neck - radius),
            max: unturned.max.max(neck + radius),
            radius: unturned.radius.max(neck.distance(unturned.center) + radius),
            ..unturned
        }
    }
}

impl Waist {
    #[inline(always)]
    fn of(hips: &Hips) -> Self {
        // Yaw and twist turn a disc into itself, so the tag alone decides its stretch and tilt.
        let [x, y, z] = hips.tag;
        let skew = (x * x.yxzw() + y * y.yxzw() + z * z.yxzw()).abs().xxxx();
        let (stretch, gain) = match hips.free_turn {
            None => (skew * 0.5 + 1.0, 1.0),
            Some(turn) => {
                let lengths = x * x + y * y + z * z;
                (sqrt(lengths.xxxx().max(lengths.yyyy()) + skew), greatest_gain(turn))
            }
        };
        let [row_x, row_y, _] = hips.torso;
        Self { row_x, row_y, stretch, tilt: sqrt((x * x + y * y).zzzz()), gain }
    }
}

/// At least as much as `matrix` lengthens any vector, and 1 for a rotation: Gershgorin's bound on the
/// eigenvalues of its square.
fn greatest_gain(matrix: Mat3) -> f32 {
    let square = matrix.transpose() * matrix;
    (square.x_axis.abs() + square.y_axis.abs() + square.z_axis.abs()).max_element().sqrt()
}

/// Every vertex of one frame.
fn positions(model: &Model, frame: usize) -> impl Iterator<Item = Vec3> {
    model.surfaces().iter().flat_map(move |surface| surface.frame(frame)).map(|vertex| vertex.position())
}
