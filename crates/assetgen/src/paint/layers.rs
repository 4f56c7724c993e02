//! What a painter leaves on one spot of a surface.

use super::Paint;

/// The materials, the relief and the shading of one spot.
#[derive(Clone, Copy)]
pub struct Layers {
    /// The share of each [`Paint`].
    pub paints: [f32; Paint::COUNT],
    /// The height of the relief, in units.
    pub height: f32,
    /// A factor for the brightness.
    pub tone: f32,
    /// How much of an exposed edge the spot is. Edges catch light and lose paint.
    pub edge: f32,
    /// How much light is spilt here from something that glows.
    pub halo: f32,
    /// How near the spot is to the white-hot middle of something that glows.
    pub core: f32,
}

impl Layers {
    pub const BLANK: Self =
        Self { paints: [0.0; Paint::COUNT], height: 0.0, tone: 1.0, edge: 0.0, halo: 0.0, core: 0.0 };

    pub fn mean(samples: &[Self]) -> Self {
        let mean =
            |field: &dyn Fn(&Self) -> f32| samples.iter().map(field).sum::<f32>() / samples.len() as f32;
        Self {
            paints: std::array::from_fn(|paint| mean(&|layers| layers.paints[paint])),
            height: mean(&|layers| layers.height),
            tone: mean(&|layers| layers.tone),
            edge: mean(&|layers| layers.edge),
            halo: mean(&|layers| layers.halo),
            core: mean(&|layers| layers.core),
        }
    }

    /// The mean of a `property` of the paints, weighted by their shares of this spot.
    pub fn mean_over_paints(&self, property: impl Fn(Paint) -> f32) -> f32 {
        self.paints.iter().zip(Paint::ALL).map(|(share, paint)| share * property(paint)).sum()
    }
}
