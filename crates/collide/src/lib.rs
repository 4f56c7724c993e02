//! 2D collision for boxes and circles.
#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod aabb;
mod broad_phase;
mod circle;
mod obstacles;
mod query;
mod rounded;
mod shape;

pub use aabb::Aabb;
pub use broad_phase::BroadPhase;
pub use circle::Circle;
pub use glam::Vec2;
pub use obstacles::{ObstacleHit, Obstacles, Slide, Touch};
pub use query::{Contact, Hit, Ray};
pub use shape::{Collider, Shape};
