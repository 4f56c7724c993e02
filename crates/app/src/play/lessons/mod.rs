//! Short lessons, each on a clear floor, with something to drag and numbers that follow it.
//!
//! The numbers come from `collide` and `md3`, by the calls that the simulation makes.

mod animation;
mod collision;
mod lesson;
mod view;

pub(crate) use lesson::Lesson;
pub(crate) use view::LessonView;

pub(crate) static LESSONS: [Lesson; 8] = [
    collision::BOXES,
    collision::CIRCLES,
    collision::CIRCLE_AND_BOX,
    collision::SEPARATING_AXES,
    collision::TUNNELLING,
    collision::BROAD_PHASE,
    animation::KEYFRAMES,
    animation::TAGS,
];

#[cfg(test)]
mod tests;
