//! The ground that a pose covers, from tables that spare reading any vertex.

mod groups;
mod legs;
mod upper;

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use self::{
    legs::Outlines,
    upper::{UpperBody, Waist},
};
use crate::{
    Model, Part, Player, Pose,
    player::{
        Hips,
        joint::{Joint, sqrt},
    },
};

/// A box and a circle that each hold every vertex of a [`Pose`] seen from above, without its weapon.
///
/// They may miss a vertex by rounding: under 0.01 units, plus the precision of the pose's position.
#[derive(Clone, Copy, Debug, PartialEq)]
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

/// What is kept of one player's vertices.
pub(crate) struct Tables {
    legs: Outlines,
    upper: UpperBody,
}

impl Tables {
    pub fn new(player: &Player, neck: &Joint) -> Self {
        let [legs, torso, head] = Part::ALL.map(|part| &**player.model(part));
        let upper = UpperBody::new(torso, head, neck, player.config());
        Self { legs: Outlines::new(legs, upper.is_empty()), upper }
    }

    pub fn vectors(&self) -> impl Iterator<Item = &Vec4> {
        self.legs.vectors().chain(self.upper.vectors())
    }
}

impl Pose<'_> {
    /// The ground that this pose covers, in constant time: no vertex is read.
    ///
    /// On real players the box has about 1.1 times the exact area, and the circle 1.1 times the least radius. A
    /// turned head adds a little. A player's first call builds its tables, in a few milliseconds.
    #[inline(always)]
    pub fn footprint(&self) -> Footprint {
        let (tables, hips) = (self.player().footprint_tables(), self.hips());
        let legs = tables.legs.blend(self.frames(Part::Legs));
        let upper = tables.upper.project(self.frames(Part::Torso), Waist::of(&hips));

        // How far the pose reaches along +X, +Y, -X and -Y.
        let sides = legs.sides(hips.sector).max(upper.sides);
        let center = ((sides - sides.zwxy()) * 0.5).xy();
        let seen_from_legs = Vec2::new(hips.forward.dot(center), hips.forward.perp_dot(center));
        let radius = legs.radii(seen_from_legs).max(upper.radii(center)).max_element();
        let origin = self.origin().xy();
        let footprint =
            Footprint { min: origin - sides.zw(), max: origin + sides.xy(), center: origin + center, radius };
        if self.turns_head() { self.with_turned_head(footprint, tables.upper.head_radius) } else { footprint }
    }

    /// The tables hold the head as it is unturned. A ball about the neck holds it at any turn.
    fn with_turned_head(&self, unturned: Footprint, head_radius: f32) -> Footprint {
        let head = self.transform(Part::Head);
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
