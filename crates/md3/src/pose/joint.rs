//! One tag of a model, in the form that blends fastest.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec4};

use crate::{Blend, Model};

/// The most that an axis from the table may differ from the model's own.
pub const AXIS_TOLERANCE: f32 = 1e-4;
/// Blended axes shorter than the root of this have lost their direction to rounding.
const SHORTEST_SQUARED: f32 = 0.01;

/// A transform as its X, Y and Z rows. The lanes of each are the three axes and the origin.
pub type Rows = [Vec4; 3];

/// A tag that a player is joined by, with its transform in every frame ready to blend.
pub struct Joint {
    frames: Vec<Rows>,
    /// The model and the tag's index in it. A missing tag is the identity.
    source: Option<(Arc<Model>, usize)>,
    /// Whether blending unit axes gives the model's answer. Axes whose stored length changes do not.
    regular: bool,
}

pub fn rows_of(transform: Affine3A) -> Rows {
    let rows = Mat4::from(transform).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}

#[inline]
pub fn transform_of([x, y, z]: Rows) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
}

/// The two entries of a table, one a frame, that `blend` names. Frames past the end are the last.
#[inline]
pub fn frames_of<T>(table: &[T], blend: Blend) -> (&T, &T) {
    let last = table.len() - 1;
    (&table[(blend.from as usize).min(last)], &table[(blend.to as usize).min(last)])
}

#[inline]
pub fn lerp(from: Vec4, to: Vec4, weight: Vec4) -> Vec4 {
    from + (to - from) * weight
}

/// The root of each lane. Older versions of glam lack `Vec4::sqrt`. This compiles to the same instruction.
#[inline(always)]
pub fn sqrt(vector: Vec4) -> Vec4 {
    let [x, y, z, w] = vector.to_array();
    Vec4::new(x.sqrt(), y.sqrt(), z.sqrt(), w.sqrt())
}

impl Joint {
    pub fn new(model: &Arc<Model>, name: &str) -> Self {
        Self::of_tag(model, model.tag_index(name))
    }

    pub fn missing(model: &Arc<Model>) -> Self {
        Self::of_tag(model, None)
    }

    fn of_tag(model: &Arc<Model>, index: Option<usize>) -> Self {
        let source = index.map(|index| (Arc::clone(model), index));
        let mut joint = Self { frames: Vec::new(), source, regular: true };
        let count = model.frame_count().max(1) as u32;
        joint.frames = (0..count).map(|frame| joint.ask_model(frame.into())).collect();
        // Each frame is tried against the first, one half way back, and the one before.
        let mut samples = (1..count).flat_map(|to| [0, to / 2, to - 1].map(|from| Blend::new(from, to, 0.5)));
        joint.regular = samples.all(|blend| joint.agrees_with_model(blend));
        joint
    }

    fn agrees_with_model(&self, blend: Blend) -> bool {
        let mut pairs = self.rows(blend).into_iter().zip(self.ask_model(blend));
        pairs.all(|(ours, theirs)| ours.truncate().abs_diff_eq(theirs.truncate(), AXIS_TOLERANCE / 2.0))
    }

    pub fn is_regular(&self) -> bool {
        self.regular
    }

    pub fn frame(&self, frame: usize) -> Rows {
        self.frames[frame]
    }

    pub fn vectors(&self) -> impl Iterator<Item = &Vec4> {
        self.frames.iter().flatten()
    }

    /// The nearest moment that the model has.
    #[inline]
    pub fn clamp(&self, blend: Blend) -> Blend {
        blend.within(self.frames.len())
    }

    #[cold]
    fn ask_model(&self, blend: Blend) -> Rows {
        rows_of(self.source.as_ref().map_or(Affine3A::IDENTITY, |(model, index)| model.tag_at(*index, blend)))
    }

    /// The tag between two frames. With rows, one square root and one division make all three axes unit length.
    #[inline(always)]
    pub fn rows(&self, blend: Blend) -> Rows {
        let (from, to) = frames_of(&self.frames, blend);
        let weight = Vec4::splat(blend.weight);
        let x = lerp(from[0], to[0], weight);
        let y = lerp(from[1], to[1], weight);
        let z = lerp(from[2], to[2], weight);
        // The squared length of each axis, and 1 in the origin's lane, which must not be scaled.
        let squares = (x * x + y * y + z * z) * Vec4::new(1.0, 1.0, 1.0, 0.0) + Vec4::W;
        if !self.regular || squares.cmplt(Vec4::splat(SHORTEST_SQUARED)).any() {
            return self.ask_model(blend);
        }
        let scale = Vec4::ONE / sqrt(squares);
        [x * scale, y * scale, z * scale]
    }

    #[inline]
    pub fn transform(&self, blend: Blend) -> Affine3A {
        transform_of(self.rows(blend))
    }
}
