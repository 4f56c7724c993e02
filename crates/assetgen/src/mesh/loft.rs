//! The modelling tool: a surface stretched over a row of cross-sections.
//!
//! Only the left half of anything is modelled. The right half mirrors it and shares its texels. X is forward, Y is
//! outward, and Z is up.

use glam::{Vec3, vec3};

use crate::math::rotation;
use crate::paint::Painter;
use crate::rig::{Binding, Bone};

/// Half of a unit cross-section, as `[forward, outward]` points from front to back.
pub type Profile = &'static [[f32; 2]];

pub const DIAMOND: Profile = &[[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]];
pub const SQUARE: Profile = &[[1.0, 1.0], [-1.0, 1.0]];
pub const HEXAGON: Profile = &[[1.0, 0.0], [0.55, 1.0], [-0.55, 1.0], [-1.0, 0.0]];
/// A circle of 8 sides.
pub const ROUND: Profile = &[[1.0, 0.0], [0.72, 0.74], [0.0, 1.0], [-0.72, 0.74], [-1.0, 0.0]];
/// A circle of 10 sides.
pub const DOME: Profile = &[[1.0, 0.0], [0.83, 0.62], [0.32, 1.0], [-0.32, 1.0], [-0.83, 0.62], [-1.0, 0.0]];
/// A full circle of 12 sides.
pub const BARREL: Profile =
    &[[1.0, 0.0], [0.92, 0.5], [0.56, 0.88], [0.0, 1.0], [-0.56, 0.88], [-0.92, 0.5], [-1.0, 0.0]];
/// A box with its corners cut, for a mirrored loft.
pub const CHAMFER: Profile = &[[1.0, 0.62], [0.62, 1.0], [-0.62, 1.0], [-1.0, 0.62]];
/// A box with its corners cut, for a centred loft.
pub const SLAB: Profile = &[[1.0, 0.0], [1.0, 0.66], [0.6, 1.0], [-0.6, 1.0], [-1.0, 0.66], [-1.0, 0.0]];
/// Domed above and flat below, for [`Loft::across`].
pub const SOLE: Profile = &[[1.0, 0.0], [0.72, 0.7], [-0.35, 1.0], [-1.0, 0.95]];

/// A point of a cross-section.
#[derive(Clone, Copy)]
pub struct Point {
    pub position: Vec3,
    /// Where the painter sees the point: its position before [`Loft::place`] and [`Loft::scale`].
    pub paint_position: Vec3,
    pub binding: Binding,
}

/// One piece of a model, and one island of its texture.
///
/// Start one with [`mirrored`](Self::mirrored) or [`centered`](Self::centered), add its sections from one end to the
/// other, and then [`place`](Self::place) it if it was not modelled where it belongs.
pub struct Loft {
    /// Whether this is one piece across the middle, and not a left and a right one.
    pub is_centered: bool,
    /// Each section's points. A tip has one, and a closed ring repeats its first.
    pub rows: Vec<Vec<Point>>,
    /// The indexes of the rows that are hidden tips.
    pub hidden_tips: Vec<usize>,
    pub painter: Painter,
    /// An edge is painted as hard if the cosine between its two faces is no more than this.
    pub crease_cosine: f32,
    /// How many texels a unit gets, relative to the other lofts.
    pub texel_density: f32,
    profile: Profile,
    /// The bones of the sections that are added next.
    binding: Binding,
}

/// # Starting a loft, and its settings
impl Loft {
    /// A piece that has a twin on the right, such as a limb.
    pub fn mirrored(bone: Bone, profile: Profile, painter: Painter) -> Self {
        Self {
            is_centered: false,
            rows: Vec::new(),
            hidden_tips: Vec::new(),
            painter,
            crease_cosine: 0.5,
            texel_density: 1.0,
            profile,
            binding: Binding::rigid(bone),
        }
    }

    /// A piece that straddles y = 0. Its profile must start and end there.
    pub fn centered(bone: Bone, profile: Profile, painter: Painter) -> Self {
        Self { is_centered: true, ..Self::mirrored(bone, profile, painter) }
    }

    /// Binds the sections that follow to `bone`.
    pub fn bound_to(self, bone: Bone) -> Self {
        Self { binding: Binding::rigid(bone), ..self }
    }

    /// Binds the sections that follow to two bones. `weight` is the second one's share.
    pub fn bound_between(self, first: Bone, second: Bone, weight: f32) -> Self {
        Self { binding: Binding { first, second, weight }, ..self }
    }

    /// Paints edges that bend by more than `degrees` as hard, with a highlight. The default is 60.
    pub fn crease(self, degrees: f32) -> Self {
        Self { crease_cosine: libm::cosf(degrees.to_radians()), ..self }
    }

    /// Gives this piece `factor` times the usual number of texels for each unit.
    pub fn texel_density(self, factor: f32) -> Self {
        Self { texel_density: factor, ..self }
    }
}

/// # Adding sections
impl Loft {
    /// Closes an end at a single point.
    pub fn tip(self, at: [f32; 3]) -> Self {
        self.outline(&[at])
    }

    /// A tip that is out of sight, and so gets few texels.
    pub fn hidden_tip(mut self, at: [f32; 3]) -> Self {
        self.hidden_tips.push(self.rows.len());
        self.tip(at)
    }

    /// A level section that reaches from `center` by `[front, back, outer, inner]`.
    pub fn limb(self, center: [f32; 3], [front, back, outer, inner]: [f32; 4]) -> Self {
        let point = |[forward, outward]: [f32; 2], width: f32| {
            let depth = if forward > 0.0 { front } else { back };
            (Vec3::from(center) + vec3(forward * depth, outward * width, 0.0)).to_array()
        };
        let mut points: Vec<[f32; 3]> = self.profile.iter().map(|&at| point(at, outer)).collect();
        if !self.is_centered {
            // The ring comes back along the inner side, and closes.
            let inner_side = self.profile.iter().rev().filter(|[_, outward]| *outward > 0.0);
            points.extend(inner_side.map(|&at| point(at, -inner)));
            points.push(points[0]);
        }
        self.outline(&points)
    }

    /// A level section at height `z` that reaches from the axis by `[front, back, side]`.
    pub fn ring(self, z: f32, [front, back, side]: [f32; 3]) -> Self {
        let middle = (front - back) / 2.0;
        let half_depth = front - middle;
        self.limb([middle, 0.0, z], [half_depth, half_depth, side, side])
    }

    /// An upright section at `x`, for pieces that run forward, such as boots. It spans `[bottom, top, side]`.
    pub fn across(self, x: f32, [bottom, top, side]: [f32; 3]) -> Self {
        let half_height = (top - bottom) / 2.0;
        self.limb([x, 0.0, bottom + half_height], [half_height, half_height, side, side]).tilt(0.0, -90.0)
    }

    /// A section that is given point by point.
    pub fn outline(mut self, points: &[[f32; 3]]) -> Self {
        let point =
            |&at: &[f32; 3]| Point { position: at.into(), paint_position: at.into(), binding: self.binding };
        self.rows.push(points.iter().map(point).collect());
        self
    }

    /// Turns the last section about its middle, by degrees: `roll` lifts its outer side, and `pitch` lowers its front.
    pub fn tilt(mut self, roll: f32, pitch: f32) -> Self {
        let turn = rotation([roll, pitch, 0.0]);
        let row = self.rows.last_mut().expect("there is a section to tilt");
        let low = row.iter().map(|point| point.position).fold(Vec3::MAX, Vec3::min);
        let high = row.iter().map(|point| point.position).fold(Vec3::MIN, Vec3::max);
        let middle = (low + high) / 2.0;
        for point in row {
            point.position = middle + turn * (point.position - middle);
            point.paint_position = point.position;
        }
        self
    }

    /// Moves one point of the last section. Points count from the front, round the outer side.
    pub fn pull(mut self, column: usize, by: [f32; 3]) -> Self {
        let row = self.rows.last_mut().expect("there is a section to pull");
        row[column].position += Vec3::from(by);
        row[column].paint_position = row[column].position;
        // A closed ring's last point is its first.
        if column == 0 && !self.is_centered {
            let last = row.len() - 1;
            row[last] = row[0];
        }
        self
    }
}

/// # The finished loft
impl Loft {
    /// Turns the piece by degrees of `[roll, pitch, yaw]`, and moves it. Its paint goes with it.
    pub fn place(mut self, degrees: [f32; 3], at: [f32; 3]) -> Self {
        let turn = rotation(degrees);
        for point in self.rows.iter_mut().flatten() {
            point.position = turn * point.position + Vec3::from(at);
        }
        self
    }

    /// Resizes the piece. Its paint goes with it.
    pub fn scale(mut self, by: [f32; 3]) -> Self {
        for point in self.rows.iter_mut().flatten() {
            point.position *= Vec3::from(by);
        }
        self
    }

    /// The number of points in a full section.
    pub fn column_count(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// One point of one section. A tip stands for every column of its row.
    pub fn point(&self, row: usize, column: usize) -> &Point {
        let row = &self.rows[row];
        &row[column.min(row.len() - 1)]
    }

    /// The bone that the loft starts on.
    pub fn first_bone(&self) -> Bone {
        self.point(0, 0).binding.first
    }
}
