//! Measurements drawn on the floor, with their words.

use collide::Aabb;
use glam::{Vec2, Vec3};
use md3::{Bounds, Pose};

use crate::render::{Color, Frame, Line, with_alpha};

/// Words that belong at a place in the world. The interface draws them.
pub(crate) struct Label {
    pub at: Vec3,
    pub text: String,
    pub color: Color,
}

/// The labels of one picture.
#[derive(Default)]
pub(crate) struct Labels {
    pub list: Vec<Label>,
    /// Boxes in the world that no label may cover.
    pub keep_clear: Vec<Bounds>,
}

impl Labels {
    pub fn clear(&mut self) {
        self.list.clear();
        self.keep_clear.clear();
    }

    pub fn add(&mut self, at: Vec3, color: Color, text: String) {
        self.list.push(Label { at, text, color });
    }

    /// Keeps labels off all that stands on `area`, up to `height`.
    pub fn keep_off(&mut self, area: Aabb, height: f32) {
        self.keep_clear.push(Bounds { min: area.min.extend(0.0), max: area.max.extend(height) });
    }

    pub fn keep_off_figure(&mut self, pose: &Pose<'_>, height: f32) {
        let footprint = pose.footprint();
        self.keep_off(Aabb::new(footprint.min, footprint.max), height);
    }
}

/// One test, step by step, for the interface to show.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Explanation {
    pub title: &'static str,
    /// Each step's words, in the colour of what they describe on the floor.
    pub steps: Vec<(Color, String)>,
    pub verdict: &'static str,
    pub hit: bool,
}

/// Draws lines and labels on the floor, and collects the steps of the [`Explanation`] that goes with them.
pub(crate) struct Diagram<'a> {
    pub frame: &'a mut Frame,
    pub labels: &'a mut Labels,
    steps: Vec<(Color, String)>,
}

impl<'a> Diagram<'a> {
    pub fn new(frame: &'a mut Frame, labels: &'a mut Labels) -> Self {
        Self { frame, labels, steps: Vec::new() }
    }

    /// Draws a line that is `width` points wide, over everything.
    pub fn line(&mut self, start: Vec2, end: Vec2, color: Color, width: f32) {
        self.frame.top_lines.push(Line { start: start.extend(0.0), end: end.extend(0.0), color, width });
    }

    /// Draws a thin line that only leads the eye.
    pub fn guide(&mut self, start: Vec2, end: Vec2, color: Color) {
        self.line(start, end, with_alpha(color, 150), 1.2);
    }

    pub fn dot(&mut self, at: Vec2, color: Color, width: f32) {
        self.line(at, at, color, width);
    }

    pub fn arrow(&mut self, start: Vec2, tip: Vec2, color: Color) {
        const HEAD_LENGTH: f32 = 4.0;
        const HEAD_HALF_WIDTH: f32 = 2.5;
        let along = (tip - start).normalize_or_zero();
        self.line(start, tip, color, 2.0);
        for side in [-HEAD_HALF_WIDTH, HEAD_HALF_WIDTH] {
            self.line(tip, tip - along * HEAD_LENGTH + along.perp() * side, color, 2.0);
        }
    }

    pub fn label(&mut self, at: Vec2, color: Color, text: String) {
        self.labels.add(at.extend(0.0), color, text);
    }

    pub fn step(&mut self, color: Color, text: String) {
        self.steps.push((color, text));
    }

    pub fn finish(self, title: &'static str, verdict: &'static str, hit: bool) -> Explanation {
        Explanation { title, steps: self.steps, verdict, hit }
    }
}
