//! What a lesson is made of.

use std::ops::RangeInclusive;

use collide::Shape;
use glam::{Vec2, Vec3};
use md3_wgpu::{Drawable, Mesh, View};

use crate::play::stage::{Diagram, Explanation};

/// The centres of a lesson's shapes stay within this of the floor's.
pub(super) const HALF_ROOM: Vec2 = Vec2::new(130.0, 110.0);

pub(crate) struct Lesson {
    pub title: &'static str,
    /// The idea, in two sentences.
    pub text: &'static str,
    /// The lines of `collide` that carry the idea out, if it is one of the three tests.
    pub code: Option<&'static str>,
    /// What the learner can do.
    pub hint: &'static str,
    pub slider: Option<Slider>,
    pub(super) demo: Demo,
}

/// One number that the learner can change.
pub(crate) struct Slider {
    /// A value in words, such as "Gap: 16".
    pub describe: fn(f32) -> String,
    pub range: RangeInclusive<f32>,
    pub step: f32,
    pub(super) start: f32,
}

/// What a lesson shows, and the function that draws it and works out its numbers for each frame.
pub(super) enum Demo {
    /// Shapes to drag, seen from above.
    Shapes {
        start: fn() -> Vec<Shape>,
        /// Whether the slider says how many of the shapes are shown.
        slider_counts_them: bool,
        draw: fn(Diagram<'_>, &ShapesInput<'_>) -> Explanation,
    },
    /// The player's figure to turn, seen from the side.
    Figure {
        /// Half the size of the box that the camera keeps in view.
        half_size: Vec3,
        draw: fn(Diagram<'_>, &FigureInput<'_>) -> Explanation,
    },
}

/// How the learner has set a lesson on shapes.
pub(super) struct ShapesInput<'a> {
    pub shapes: &'a [Shape],
    /// The index of the shape that was dragged last.
    pub selected: usize,
    pub slider: f32,
}

/// How the learner has set a lesson on a figure.
pub(super) struct FigureInput<'a> {
    pub drawable: &'a Drawable,
    /// The mesh of each of the figure's pieces, for drawing them apart.
    pub meshes: &'a [Mesh],
    pub view: &'a View,
    /// How far the figure has been dragged round, in degrees.
    pub turn: f32,
    pub slider: f32,
}

pub(super) fn center_of(shape: &Shape) -> Vec2 {
    let bounds = shape.bounds();
    bounds.min.midpoint(bounds.max)
}
