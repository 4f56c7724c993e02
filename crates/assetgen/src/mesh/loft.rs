//! The modelling tool: a skin stretched over a row of cross-sections.
//!
//! Only the left half of anything is modelled. The right half mirrors it and shares its texels.

use crate::math::turn;
use crate::paint::Brush;
use crate::rig::Bone;
use glam::{Vec3, vec3};

/// Half of a unit cross-section, as `[forward, outward]` points from front to back.
pub type Profile = &'static [[f32; 2]];

pub const DIAMOND: Profile = &[[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]];
pub const SQUARE: Profile = &[[1.0, 1.0], [-1.0, 1.0]];
pub const HEXAGON: Profile = &[[1.0, 0.0], [0.55, 1.0], [-0.55, 1.0], [-1.0, 0.0]];
pub const ROUND: Profile = &[[1.0, 0.0], [0.72, 0.74], [0.0, 1.0], [-0.72, 0.74], [-1.0, 0.0]];
pub const DOME: Profile = &[[1.0, 0.0], [0.83, 0.62], [0.32, 1.0], [-0.32, 1.0], [-0.83, 0.62], [-1.0, 0.0]];
pub const BARREL: Profile =
    &[[1.0, 0.0], [0.92, 0.5], [0.56, 0.88], [0.0, 1.0], [-0.56, 0.88], [-0.92, 0.5], [-1.0, 0.0]];
/// A box with its corners cut.
pub const CHAMFER: Profile = &[[1.0, 0.62], [0.62, 1.0], [-0.62, 1.0], [-1.0, 0.62]];
/// The same box, for a centred loft.
pub const SLAB: Profile = &[[1.0, 0.0], [1.0, 0.66], [0.6, 1.0], [-0.6, 1.0], [-1.0, 0.66], [-1.0, 0.0]];
/// Domed above and flat below, for [`Loft::across`].
pub const SOLE: Profile = &[[1.0, 0.0], [0.72, 0.7], [-0.35, 1.0], [-1.0, 0.95]];

/// Two bones, and the weight of the second.
pub type Binding = (Bone, Bone, f32);

#[derive(Clone, Copy)]
pub struct Point {
    pub position: Vec3,
    /// Where the painter sees it: the position before [`Loft::place`].
    pub canvas: Vec3,
    pub binding: Binding,
}

/// One piece of a model, and one island of its texture.
pub struct Loft {
    /// One piece across the middle, rather than a left and a right one.
    pub centred: bool,
    /// Each section's points. A tip has one; a closed ring repeats its first.
    pub rows: Vec<Vec<Point>>,
    /// The rows that are hidden tips.
    pub plugs: Vec<usize>,
    pub paint: fn(&mut Brush),
    /// Edges sharper than this cosine are painted as hard.
    pub crease: f32,
    /// Texels a unit, relative to the other pieces.
    pub detail: f32,
    profile: Profile,
    binding: Binding,
}

impl Loft {
    /// A piece that has a twin on the right, such as a limb.
    pub fn pair(bone: Bone, profile: Profile, paint: fn(&mut Brush)) -> Self {
        let binding = (bone, bone, 0.0);
        Self {
            centred: false,
            rows: Vec::new(),
            plugs: Vec::new(),
            paint,
            crease: 0.5,
            detail: 1.0,
            profile,
            binding,
        }
    }

    /// A piece that straddles y = 0. Its profile must start and end there.
    pub fn centre(bone: Bone, profile: Profile, paint: fn(&mut Brush)) -> Self {
        Self { centred: true, ..Self::pair(bone, profile, paint) }
    }

    /// Binds the sections that follow to `bone`.
    pub fn on(self, bone: Bone) -> Self {
        self.shared(bone, bone, 0.0)
    }

    /// Binds the sections that follow to two bones.
    pub fn shared(mut self, first: Bone, second: Bone, weight: f32) -> Self {
        self.binding = (first, second, weight);
        self
    }

    /// Paints edges that bend by more than `degrees` as hard, with a highlight.
    pub fn crease(mut self, degrees: f32) -> Self {
        self.crease = libm::cosf(degrees.to_radians());
        self
    }

    pub fn detail(mut self, detail: f32) -> Self {
        self.detail = detail;
        self
    }

    /// Closes an end at a single point.
    pub fn tip(self, at: [f32; 3]) -> Self {
        self.outline(&[at])
    }

    /// A tip that is out of sight, and so gets few texels.
    pub fn plug(mut self, at: [f32; 3]) -> Self {
        self.plugs.push(self.rows.len());
        self.tip(at)
    }

    /// A level section that reaches from `centre` by `[front, back, outer, inner]`.
    pub fn limb(self, centre: [f32; 3], [front, back, outer, inner]: [f32; 4]) -> Self {
        let point = |[x, y]: [f32; 2], width: f32| {
            (Vec3::from(centre) + vec3(x * if x > 0.0 { front } else { back }, y * width, 0.0)).to_array()
        };
        let mut points: Vec<_> = self.profile.iter().map(|&p| point(p, outer)).collect();
        if !self.centred {
            points.extend(self.profile.iter().rev().filter(|p| p[1] > 0.0).map(|&p| point(p, -inner)));
            points.push(points[0]);
        }
        self.outline(&points)
    }

    /// A level section at height `z` that reaches from the axis by `[front, back, side]`.
    pub fn ring(self, z: f32, [front, back, side]: [f32; 3]) -> Self {
        let middle = (front - back) / 2.0;
        self.limb([middle, 0.0, z], [front - middle, front - middle, side, side])
    }

    /// An upright section at `x`, for pieces that run forward, such as boots.
    pub fn across(self, x: f32, [bottom, top, side]: [f32; 3]) -> Self {
        let half = (top - bottom) / 2.0;
        self.limb([x, 0.0, bottom + half], [half, half, side, side]).tilt(0.0, -90.0)
    }

    /// A section given point by point.
    pub fn outline(mut self, points: &[[f32; 3]]) -> Self {
        let point = |&at: &[f32; 3]| Point { position: at.into(), canvas: at.into(), binding: self.binding };
        self.rows.push(points.iter().map(point).collect());
        self
    }

    /// Turns the last section about its middle: `roll` lifts its outer side and `pitch` lowers its front.
    pub fn tilt(mut self, roll: f32, pitch: f32) -> Self {
        let rotation = turn([roll, pitch, 0.0]);
        let row = self.rows.last_mut().expect("a section to tilt");
        let (low, high) =
            row.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), p| (low.min(p.canvas), high.max(p.canvas)));
        for point in row {
            point.canvas = (low + high) / 2.0 + rotation * (point.canvas - (low + high) / 2.0);
            point.position = point.canvas;
        }
        self
    }

    /// Moves one point of the last section. Points count from the front, round the outer side.
    pub fn pull(mut self, column: usize, by: [f32; 3]) -> Self {
        let row = self.rows.last_mut().expect("a section to pull");
        row[column].canvas += Vec3::from(by);
        row[column].position = row[column].canvas;
        if column == 0 && !self.centred {
            let last = row.len() - 1;
            row[last] = row[0];
        }
        self
    }

    /// Turns the finished piece by `[roll, pitch, yaw]` and moves it. Its paint goes with it.
    pub fn place(mut self, degrees: [f32; 3], at: [f32; 3]) -> Self {
        let rotation = turn(degrees);
        for point in self.rows.iter_mut().flatten() {
            point.position = rotation * point.position + Vec3::from(at);
        }
        self
    }

    /// Resizes the finished piece. Its paint goes with it.
    pub fn scale(mut self, by: [f32; 3]) -> Self {
        for point in self.rows.iter_mut().flatten() {
            point.position *= Vec3::from(by);
        }
        self
    }

    /// The number of points in a full section.
    pub fn columns(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// A tip stands for every column of its row.
    pub fn point(&self, row: usize, column: usize) -> &Point {
        let row = &self.rows[row];
        &row[column.min(row.len() - 1)]
    }
}
