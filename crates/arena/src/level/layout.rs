//! The obstacles that a scene lists, and their copies over a large floor.

use collide::Aabb;
use md3::glam::Vec2;

use crate::Obstacle;

/// Copies stop at the ring of tiles that would pass this many obstacles.
const MOST_INSTANCES: usize = 250_000;

pub struct Layout {
    pub obstacles: Vec<Obstacle>,
    /// How far apart the copies are.
    pub repeat: Option<f32>,
}

/// A listed obstacle, or a copy of one.
#[derive(Clone, Copy)]
pub struct Instance {
    /// Its index among the listed ones.
    pub listed: usize,
    pub offset: Vec2,
    /// A box that holds it at every time.
    pub range: Aabb,
}

impl Instance {
    /// A listed obstacle always is. A copy is only if it lies wholly inside.
    pub fn is_on_floor(&self, size: Vec2) -> bool {
        self.offset == Vec2::ZERO || self.range.min.abs().max(self.range.max.abs()).cmple(size / 2.0).all()
    }
}

impl Layout {
    /// The listed obstacles in order, then the copies that fit a floor of that size.
    pub fn instances(&self, size: Vec2) -> Vec<Instance> {
        let listed = self.obstacles.iter().enumerate();
        let mut instances: Vec<_> = listed
            .map(|(listed, obstacle)| Instance { listed, offset: Vec2::ZERO, range: obstacle.range() })
            .collect();
        let (Some(period), count @ 1..) = (self.repeat, instances.len()) else { return instances };
        let farthest =
            instances.iter().map(|listed| listed.range.min.abs().max_element()).fold(0.0, f32::max);
        let reaching_the_floor = ((size.max_element() / 2.0 + farthest) / period).ceil() as i32;
        let rings = reaching_the_floor.min(((MOST_INSTANCES / count).isqrt().max(1) as i32 - 1) / 2);
        for tile in (-rings..=rings)
            .flat_map(|y| (-rings..=rings).map(move |x| [x, y]))
            .filter(|&tile| tile != [0; 2])
        {
            let offset = Vec2::from(tile.map(|index| index as f32 * period));
            for listed in 0..count {
                // Moving a shape and moving its box round differently.
                let range =
                    instances[listed].range.translated(offset).expanded(offset.abs().max_element() * 1e-6);
                instances
                    .extend(Some(Instance { listed, offset, range }).filter(|copy| copy.is_on_floor(size)));
            }
        }
        instances
    }
}
