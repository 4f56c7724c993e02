//! The legs' footprint. Legs only ever turn about the vertical, so their outline on the ground is
//! all that matters: how far each frame reaches in 32 directions. That is a table of its support function, or
//! a k-DOP (Klosowski and others, "Efficient collision detection using bounding volume hierarchies of k-DOPs", 1998).
//!
//! Reach is convex in both the frame and the direction. A blend of two frames' reaches holds the
//! blended vertices, and a weighted sum of two neighbouring directions' reaches holds any between.

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::{NOWHERE, positions};
use crate::{
    Blend, Model,
    pose::{
        angle::{SECTOR_EDGES, SECTORS, Sector},
        joint::{frames_of, lerp},
    },
};

const STEPS: usize = SECTORS / 4;

/// Entry `i` holds the reach along sector edge `i`, and along that turned by 90°, 180° and 270°.
/// The last entry is the first again, turned by 90°.
type Outline = [Vec4; STEPS + 1];

pub struct Outlines(Vec<Outline>);

impl Outlines {
    /// Legs without vertices reach nowhere, unless the rest has none either: then they are a point.
    pub fn new(model: &Model, alone: bool) -> Self {
        let nowhere = if alone && positions(model, 0).next().is_none() { 0.0 } else { NOWHERE };
        let outline = |frame| {
            let mut outline = [Vec4::splat(nowhere); STEPS + 1];
            for position in positions(model, frame) {
                let (along, across) = quarter_turns(position.truncate());
                for (reach, edge) in outline[..STEPS].iter_mut().zip(SECTOR_EDGES) {
                    *reach = reach.max(along * edge.x + across * edge.y);
                }
            }
            outline[STEPS] = outline[0].yzwx();
            outline
        };
        Self((0..model.frame_count().max(1)).map(outline).collect())
    }

    pub fn vectors(&self) -> impl Iterator<Item = &Vec4> {
        self.0.iter().flatten()
    }

    #[inline]
    pub fn blend(&self, blend: Blend) -> BlendedOutline<'_> {
        let (from, to) = frames_of(&self.0, blend);
        BlendedOutline { from, to, weight: Vec4::splat(blend.weight) }
    }
}

/// `along * cos + across * sin` is how far `point` lies along a direction and its three quarter turns.
#[inline]
fn quarter_turns(point: Vec2) -> (Vec4, Vec4) {
    let along = Vec4::new(point.x, point.y, -point.x, -point.y);
    (along, along.yzwx())
}

pub struct BlendedOutline<'a> {
    from: &'a Outline,
    to: &'a Outline,
    weight: Vec4,
}

impl BlendedOutline<'_> {
    #[inline]
    fn reach(&self, step: usize) -> Vec4 {
        lerp(self.from[step], self.to[step], self.weight)
    }

    /// The reach along the world's +X, +Y, -X and -Y, for legs turned by `yaw`.
    #[inline]
    pub fn sides(&self, yaw: Sector) -> Vec4 {
        // Seen from the legs, the world's X lies in the mirrored sector, with its edges swapped.
        let sector = (SECTORS - 1 - yaw.index) % SECTORS;
        let quarter = sector / STEPS;
        let step = sector % STEPS;
        let sides = self.reach(step) * yaw.end_weight + self.reach(step + 1) * yaw.start_weight;
        // Indexing the lanes would take them through memory.
        let has = |bit: usize| Vec4::splat((quarter & bit) as f32).cmpgt(Vec4::ZERO);
        let sides = Vec4::select(has(1), sides.yzwx(), sides);
        Vec4::select(has(2), sides.zwxy(), sides)
    }

    /// The largest lane is the radius of a circle about `center`, in the legs' space, that holds them.
    #[inline]
    pub fn radii(&self, center: Vec2) -> Vec4 {
        let (along, across) = quarter_turns(center);
        let beyond =
            |step: usize| self.reach(step) - along * SECTOR_EDGES[step].x - across * SECTOR_EDGES[step].y;
        // Every point is within one sector of one of these 16 directions.
        beyond(0).max(beyond(2)).max(beyond(4).max(beyond(6))) * (1.0 / SECTOR_EDGES[1].x)
    }
}
