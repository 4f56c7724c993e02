//! Short lessons, each on a clear floor, with something to drag and numbers that follow it.
//!
//! The numbers come from `collide` and `md3`, by the calls that the simulation makes.

mod animation;
mod collision;

use std::ops::RangeInclusive;

use collide::{Aabb, AnyShape};
use glam::{Vec2, Vec3};
use md3_wgpu::Drawable;

use crate::content::{Content, outline_of};
use crate::platform::Pointer;
use crate::play::stage::{self, Explanation, Labels};
use crate::render::{Camera, Frame, Lens, Line};

/// Shapes stay within this of the centre.
const HALF_ROOM: Vec2 = Vec2::new(130.0, 110.0);
const FLOOR: Vec2 = Vec2::splat(1024.0);
/// In units a second.
const KEY_SPEED: f32 = 70.0;
const DEGREES_A_POINT: f32 = 0.5;

pub(crate) struct Lesson {
    pub title: &'static str,
    /// Two sentences.
    pub text: &'static str,
    /// What to do with it.
    pub hint: &'static str,
    pub slider: Option<Slider>,
    subject: Subject,
}

pub(crate) struct Slider {
    pub label: &'static str,
    pub range: RangeInclusive<f32>,
    pub step: f32,
    start: f32,
}

/// What a lesson starts with, and how it is worked through.
enum Subject {
    /// Seen from above. The function also gets the slider's value.
    Shapes(fn() -> Vec<AnyShape>, fn(&mut Study, f32, &mut Frame, &mut Labels) -> Explanation),
    /// The player, seen from the side, within a box of that half size.
    Figure(Vec3, fn(&mut Study, f32, &Drawable, &Lens, &mut Frame, &mut Labels) -> Explanation),
}

pub(crate) const LESSONS: [Lesson; 8] = [
    collision::BOXES,
    collision::CIRCLES,
    collision::CIRCLE_AND_BOX,
    collision::SEPARATING_AXES,
    collision::TUNNELLING,
    collision::BROAD_PHASE,
    animation::KEYFRAMES,
    animation::TAGS,
];

/// What the learner has done to a lesson's subject.
#[derive(Default)]
struct Study {
    shapes: Vec<AnyShape>,
    /// How many of them are on show.
    shown: usize,
    /// The one that the keys move: the last that was dragged.
    chosen: usize,
    /// How far the figure has been dragged round, in degrees.
    turn: f32,
    /// The figure's pieces, once they have been needed apart.
    meshes: Vec<md3_wgpu::Mesh>,
}

/// A lesson that is open.
pub(crate) struct Classroom {
    pub index: usize,
    pub value: f32,
    study: Study,
    /// The way from the pointer to the chosen shape's centre, or for a figure, to its turn.
    held: Option<Vec2>,
    is_over_shape: bool,
    pub frame: Frame,
    pub labels: Labels,
    pub explanation: Option<Explanation>,
}

fn center_of(shape: &AnyShape) -> Vec2 {
    shape.bounds().min.midpoint(shape.bounds().max)
}

/// Squared paper, in place of a floor whose detail would compete with the diagram.
fn rule_floor(frame: &mut Frame) {
    const SQUARE: f32 = 20.0;
    frame.fill(&outline_of(&AnyShape::Aabb(Aabb::new(-FLOOR, FLOOR)), 1.0), [0x14, 0x18, 0x21, 255]);
    for (line, along) in (-25..=25).flat_map(|line| [(line, Vec2::X), (line, Vec2::Y)]) {
        let [start, end] = [-1.0, 1.0]
            .map(|end| (along.perp() * line as f32 * SQUARE + along * FLOOR * end / 2.0).extend(0.0));
        frame.edges.push(Line {
            start,
            end,
            color: [0x90, 0xa4, 0xc8, if line == 0 { 56 } else { 20 }],
            width: 1.0,
        });
    }
}

impl Classroom {
    pub fn open(index: usize) -> Self {
        let lesson = &LESSONS[index];
        let shapes = if let Subject::Shapes(shapes, _) = lesson.subject { shapes() } else { Vec::new() };
        Self {
            index,
            value: lesson.slider.as_ref().map_or(0.0, |slider| slider.start),
            study: Study { shown: shapes.len(), shapes, ..Study::default() },
            held: None,
            is_over_shape: false,
            frame: stage::arena_frame(),
            labels: Labels::default(),
            explanation: None,
        }
    }

    pub fn lesson(&self) -> &'static Lesson {
        const ALL: &[Lesson] = &LESSONS;
        &ALL[self.index]
    }

    /// Moves the slider by so many of its steps.
    pub fn nudge(&mut self, steps: f32) {
        if let Some(Slider { range, step, .. }) = &self.lesson().slider {
            self.value = (((self.value / step).round() + steps) * step).clamp(*range.start(), *range.end());
        }
    }

    fn camera(&self, size: Vec2) -> Camera {
        let (target, pitch, half) = match self.lesson().subject {
            Subject::Shapes(..) => (Vec3::ZERO, 90.0, (HALF_ROOM + 20.0).extend(0.0)),
            Subject::Figure(half, _) => (Vec3::Z * (half.z - 12.0), 14.0, half),
        };
        let corners = (0..8).map(|bits: u32| {
            target + half * Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }))
        });
        let looking = if pitch == 90.0 {
            Camera::new(Vec3::Z, target, 20.0)
        } else {
            Camera::orbiting(target, -90.0, pitch, 1.0, 20.0)
        };
        looking.fitted(corners, size.x / size.y, 1.0)
    }

    /// `keys` is the way that the direction keys point, times the seconds since the last frame.
    pub fn compose(
        &mut self,
        content: &Content,
        figure: &Drawable,
        pointer: &Pointer,
        keys: Vec2,
        size: Vec2,
    ) -> Lens {
        let camera = self.camera(size);
        let lens = stage::begin(&mut self.frame, content, FLOOR, camera, size);
        self.labels.clear();
        self.explanation = Some(match self.lesson().subject {
            Subject::Shapes(_, work) => {
                self.move_shapes(pointer, keys, &lens);
                rule_floor(&mut self.frame);
                work(&mut self.study, self.value, &mut self.frame, &mut self.labels)
            }
            Subject::Figure(_, work) => {
                self.turn_figure(pointer, keys);
                work(&mut self.study, self.value, figure, &lens, &mut self.frame, &mut self.labels)
            }
        });
        lens
    }

    fn move_shapes(&mut self, pointer: &Pointer, keys: Vec2, lens: &Lens) {
        let Study { shapes, shown, chosen, .. } = &mut self.study;
        let under = |pixel: Vec2| {
            let probe = collide::Circle::new(lens.point_at(pixel, 0.0)?, 0.0);
            let gaps = shapes[..*shown].iter().map(|shape| shape.distance(&probe)).enumerate();
            gaps.filter(|(_, gap)| *gap < 6.0)
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .map(|(index, _)| (index, probe.center))
        };
        self.is_over_shape = pointer.at.filter(|_| pointer.is_over_view).and_then(under).is_some();
        if let Some((index, point)) = pointer.pressed_at.and_then(under) {
            (*chosen, self.held) = (index, Some(center_of(&shapes[index]) - point));
        }
        let center = center_of(&shapes[*chosen]);
        let dragged =
            self.held.zip(pointer.at).and_then(|(held, pixel)| Some(lens.point_at(pixel, 0.0)? + held));
        let goal = dragged.unwrap_or(center + keys * KEY_SPEED).clamp(-HALF_ROOM, HALF_ROOM);
        shapes[*chosen] = shapes[*chosen].translated(goal - center);
        self.held.take_if(|_| !pointer.is_down);
    }

    fn turn_figure(&mut self, pointer: &Pointer, keys: Vec2) {
        let degrees = |pixel: Vec2| pixel * DEGREES_A_POINT / pointer.point_size;
        self.held = pointer.pressed_at.map(|pixel| self.study.turn - degrees(pixel)).or(self.held);
        self.study.turn = self
            .held
            .zip(pointer.at)
            .map_or(self.study.turn + keys.x * KEY_SPEED, |(held, pixel)| (held + degrees(pixel)).x);
        self.is_over_shape = pointer.is_over_view;
        self.held.take_if(|_| !pointer.is_down);
    }

    pub fn cursor_icon(&self) -> egui::CursorIcon {
        match (self.held, self.is_over_shape) {
            (Some(_), _) => egui::CursorIcon::Grabbing,
            (None, true) => egui::CursorIcon::Grab,
            (None, false) => egui::CursorIcon::Default,
        }
    }
}

#[cfg(test)]
mod tests;
