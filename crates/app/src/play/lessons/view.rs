//! A lesson that is open: the pointer and the keys change it, and it composes its frame.

use collide::{Aabb, Circle, Shape};
use glam::{Vec2, Vec3};
use md3_wgpu::{Drawable, Mesh};

use super::lesson::{Demo, FigureInput, HALF_ROOM, ShapesInput, Slider, center_of};
use super::{LESSONS, Lesson};
use crate::content::Content;
use crate::platform::Pointer;
use crate::play::stage::{self, Diagram, Explanation, Labels, polygon_of};
use crate::render::{Camera, Color, Frame, Lens, Outline, OutlineShape, Pen, corners_of_box, with_alpha};

const FLOOR_SIZE: Vec2 = Vec2::splat(1024.0);
const FOV: f32 = 20.0;
/// How fast the keys move a shape, in units a second, or turn a figure, in degrees a second.
const KEY_SPEED: f32 = 70.0;
const DEGREES_PER_POINT: f32 = 0.5;
/// A press takes hold of a shape from this many units away.
const GRAB_DISTANCE: f32 = 6.0;

pub(crate) struct LessonView {
    /// The lesson's place in [`LESSONS`].
    pub index: usize,
    /// The value of the lesson's slider.
    pub slider: f32,
    pub frame: Frame,
    pub labels: Labels,
    /// The numbers of the last frame.
    pub explanation: Option<Explanation>,
    pub(super) shapes: Vec<Shape>,
    /// The index of the shape that the keys move: the last one that was dragged.
    selected: usize,
    /// How far the figure has been turned, in degrees.
    turn: f32,
    /// The figure's pieces, once a frame has needed them.
    meshes: Vec<Mesh>,
    /// During a drag, what to add to the pointer's place to get the shape's centre or, in x, the figure's turn.
    grab_offset: Option<Vec2>,
    /// Whether a press now would start a drag.
    can_grab: bool,
}

impl LessonView {
    pub fn open(index: usize) -> Self {
        let lesson = &LESSONS[index];
        Self {
            index,
            slider: lesson.slider.as_ref().map_or(0.0, |slider| slider.start),
            frame: stage::arena_frame(),
            labels: Labels::default(),
            explanation: None,
            shapes: match lesson.demo {
                Demo::Shapes { start, .. } => start(),
                Demo::Figure { .. } => Vec::new(),
            },
            selected: 0,
            turn: 0.0,
            meshes: Vec::new(),
            grab_offset: None,
            can_grab: false,
        }
    }

    pub fn lesson(&self) -> &'static Lesson {
        &LESSONS[self.index]
    }

    /// Moves the slider by so many of its steps.
    pub fn nudge(&mut self, steps: f32) {
        if let Some(Slider { range, step, .. }) = &self.lesson().slider {
            let steps_from_zero = (self.slider / step).round() + steps;
            self.slider = (steps_from_zero * step).clamp(*range.start(), *range.end());
        }
    }

    pub fn cursor_icon(&self) -> egui::CursorIcon {
        if self.grab_offset.is_some() {
            egui::CursorIcon::Grabbing
        } else if self.can_grab {
            egui::CursorIcon::Grab
        } else {
            egui::CursorIcon::Default
        }
    }

    /// Follows the input, fills the frame for a view of `size` pixels, and returns its lens.
    ///
    /// `keys` is the way that the direction keys point, times the seconds since the last frame.
    pub fn compose(
        &mut self,
        content: &Content,
        drawable: &Drawable,
        pointer: &Pointer,
        keys: Vec2,
        size: Vec2,
    ) -> Lens {
        let camera = self.camera(size);
        let lens = stage::begin_frame(&mut self.frame, content, FLOOR_SIZE, camera, size);
        self.labels.clear();
        let slider = self.slider;
        let explanation = match self.lesson().demo {
            Demo::Shapes { slider_counts_them, draw, .. } => {
                let count = if slider_counts_them { slider as usize } else { self.shapes.len() };
                self.move_shapes(count, pointer, keys, &lens);
                paint_squared_paper(&mut self.frame);
                let input = ShapesInput { shapes: &self.shapes[..count], selected: self.selected, slider };
                draw(Diagram::new(&mut self.frame, &mut self.labels), &input)
            }
            Demo::Figure { draw, .. } => {
                self.turn_figure(pointer, keys);
                if self.meshes.is_empty() {
                    let pieces = 0..drawable.figure().pieces().len();
                    self.meshes = pieces.filter_map(|piece| drawable.mesh(piece, 0, |_| true)).collect();
                }
                let input =
                    FigureInput { drawable, meshes: &self.meshes, view: &lens.view, turn: self.turn, slider };
                draw(Diagram::new(&mut self.frame, &mut self.labels), &input)
            }
        };
        self.explanation = Some(explanation);
        if !pointer.is_down {
            self.grab_offset = None;
        }
        lens
    }

    /// The camera that fits the lesson into a view of `size` pixels.
    pub(super) fn camera(&self, size: Vec2) -> Camera {
        let (camera, half_size) = match self.lesson().demo {
            Demo::Shapes { .. } => (Camera::new(Vec3::Z, Vec3::ZERO, FOV), (HALF_ROOM + 20.0).extend(0.0)),
            Demo::Figure { half_size, .. } => {
                // The box starts a little under the floor, where the labels go.
                let target = Vec3::Z * (half_size.z - 12.0);
                (Camera::orbiting(target, -90.0, 14.0, 1.0, FOV), half_size)
            }
        };
        let corners = corners_of_box(camera.target - half_size, camera.target + half_size);
        camera.fitted(corners, size.x / size.y, 1.0)
    }

    /// Lets the pointer and the keys move any of the first `count` shapes.
    fn move_shapes(&mut self, count: usize, pointer: &Pointer, keys: Vec2, lens: &Lens) {
        let shapes = &mut self.shapes[..count];
        let on_floor = |pixel: Option<Vec2>| lens.point_at(pixel?, 0.0);
        let hovered = on_floor(pointer.at);
        self.can_grab =
            pointer.is_over_view && hovered.is_some_and(|point| shape_near(shapes, point).is_some());

        self.selected = self.selected.min(count - 1);
        if let Some(pressed) = on_floor(pointer.pressed_at)
            && let Some(index) = shape_near(shapes, pressed)
        {
            self.selected = index;
            self.grab_offset = Some(center_of(&shapes[index]) - pressed);
        }

        let shape = &mut shapes[self.selected];
        let center = center_of(shape);
        let goal = match (hovered, self.grab_offset) {
            (Some(point), Some(offset)) => point + offset,
            _ => center + keys * KEY_SPEED,
        };
        *shape = shape.translated(goal.clamp(-HALF_ROOM, HALF_ROOM) - center);
    }

    fn turn_figure(&mut self, pointer: &Pointer, keys: Vec2) {
        let in_degrees = |pixel: Vec2| pixel * DEGREES_PER_POINT / pointer.point_size;
        self.can_grab = pointer.is_over_view;
        if let Some(pixel) = pointer.pressed_at {
            self.grab_offset = Some(Vec2::X * self.turn - in_degrees(pixel));
        }
        self.turn = match (pointer.at, self.grab_offset) {
            (Some(pixel), Some(offset)) => (in_degrees(pixel) + offset).x,
            _ => self.turn + keys.x * KEY_SPEED,
        };
    }
}

/// The index of the shape that is nearest to a point, if that is near enough to take hold of.
fn shape_near(shapes: &[Shape], point: Vec2) -> Option<usize> {
    let probe = Circle::new(point, 0.0);
    let distances = shapes.iter().map(|shape| shape.distance(&probe)).enumerate();
    let (index, distance) = distances.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    (distance < GRAB_DISTANCE).then_some(index)
}

/// Covers the floor, whose detail would compete with the diagram.
fn paint_squared_paper(frame: &mut Frame) {
    const PAPER: Color = [0x14, 0x18, 0x21, 255];
    const INK: Color = [0x90, 0xa4, 0xc8, 255];
    const SQUARE: f32 = 20.0;
    const LINES_EACH_SIDE: i32 = 25;
    frame.fill(&polygon_of(&Shape::Aabb(Aabb::new(-FLOOR_SIZE, FLOOR_SIZE)), 1.0), PAPER);
    for line in -LINES_EACH_SIDE..=LINES_EACH_SIDE {
        let color = with_alpha(INK, if line == 0 { 56 } else { 20 });
        let pen = Pen { hidden_strength: 0.0, ..Pen::new(color, 1.0) };
        for along in [Vec2::X, Vec2::Y] {
            let middle = along.perp() * line as f32 * SQUARE;
            let half_line = along * FLOOR_SIZE / 2.0;
            let shape = OutlineShape::Edge { start: middle - half_line, end: middle + half_line };
            frame.outlines.push(Outline { shape, pen });
        }
    }
}
