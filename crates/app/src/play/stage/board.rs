//! Measurements drawn on the floor, with their words.

use glam::{Vec2, Vec3};

use crate::render::{Color, Frame, Line};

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
    /// The opposite corners of boxes that no label may cover.
    pub keep_clear: Vec<[Vec3; 2]>,
}

impl Labels {
    pub fn clear(&mut self) {
        self.list.clear();
        self.keep_clear.clear();
    }

    /// Keeps labels off all that stands on `area`, up to `height`.
    pub fn spare(&mut self, area: collide::Aabb, height: f32) {
        self.keep_clear.push([area.min.extend(0.0), area.max.extend(height)]);
    }
}

/// One test, step by step.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Explanation {
    pub title: &'static str,
    /// Each in the colour of what it describes on the floor.
    pub steps: Vec<(Color, String)>,
    pub verdict: &'static str,
    pub hit: bool,
}

pub(crate) struct Board<'a> {
    pub frame: &'a mut Frame,
    pub labels: &'a mut Labels,
    pub steps: Vec<(Color, String)>,
}

impl<'a> Board<'a> {
    pub fn new(frame: &'a mut Frame, labels: &'a mut Labels) -> Self {
        Self { frame, labels, steps: Vec::new() }
    }

    pub fn line(&mut self, start: Vec2, end: Vec2, color: Color, width: f32) {
        self.frame.top_lines.push(Line { start: start.extend(0.0), end: end.extend(0.0), color, width });
    }

    /// A thin line that only leads the eye.
    pub fn guide(&mut self, start: Vec2, end: Vec2, [red, green, blue, _]: Color) {
        self.line(start, end, [red, green, blue, 150], 1.2);
    }

    pub fn dot(&mut self, at: Vec2, color: Color) {
        self.line(at, at, color, 8.0);
    }

    pub fn arrow(&mut self, start: Vec2, tip: Vec2, color: Color) {
        let along = (tip - start).normalize_or_zero();
        self.line(start, tip, color, 2.0);
        for side in [-1.0, 1.0] {
            self.line(tip, tip - along * 4.0 + along.perp() * side * 2.5, color, 2.0);
        }
    }

    pub fn label(&mut self, at: Vec2, color: Color, text: String) {
        self.labels.list.push(Label { at: at.extend(0.0), text, color });
    }

    pub fn step(&mut self, color: Color, text: String) {
        self.steps.push((color, text));
    }

    pub fn finish(self, title: &'static str, verdict: &'static str, hit: bool) -> Explanation {
        Explanation { title, steps: self.steps, verdict, hit }
    }
}
