//! A character that walks, jumps and rides through a [`World`].

mod ground;
mod movers;
mod nearby;
mod nudge;
mod ride;
mod settings;
mod stages;
mod step;
#[cfg(feature = "serde")]
mod stored;
mod trials;
mod walk;

use glam::Vec2;
pub use movers::{Movers, Response, TouchChanges};
use nearby::Nearby;
pub use settings::MoverSettings;
use settings::WalkRules;
pub use step::{Step, Surface};

use crate::math::narrow;
use crate::query::minkowski::DShape;
use crate::shape::{Aabb, Geometry, Shape};
use crate::slide::Slider;
use crate::world::{BodyFilter, BodyId, View, World};

/// The mover's shape among the bodies around it.
type MoverSlider<'a> = Slider<'a, Nearby<'a>>;

/// A character: a shape that you move through a [`World`], and that walks on its ground.
///
/// It is no body of the world, so nothing meets it. For characters that meet one another, that push crates or that can
/// be shot, put them in [`Movers`].
///
/// ```
/// use collide::{Aabb, Convex, Filter, Mover, MoverSettings, Vec2, World};
///
/// let mut world = World::new();
/// world.insert(Aabb::from_xywh(-99.0, -16.0, 198.0, 16.0), 1);
/// let corners = [Vec2::new(20.0, 0.0), Vec2::new(99.0, 0.0), Vec2::new(99.0, 40.0)];
/// let ramp = world.insert(Convex::hull(&corners).unwrap(), 1);
///
/// let mut hero = Mover::new(Aabb::from_xywh(0.0, 9.0, 12.0, 28.0), MoverSettings::platformer(Vec2::Y));
/// let mut velocity = Vec2::new(2.0, 0.0);
/// for _ in 0..30 {
///     velocity.y -= 0.25;
///     let step = hero.step(&world, velocity, Filter::ALL);
///     velocity = step.velocity;
/// }
/// assert_eq!(hero.ground().unwrap().body, ramp);
/// assert_eq!(velocity, Vec2::new(2.0, 0.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Mover {
    /// The settings may change between steps.
    pub settings: MoverSettings,
    shape: Shape,
    ground: Option<Ground>,
    /// The platform that the mover is dropping through.
    dropping: Option<Face>,
    /// The world's time at the last step.
    time: Option<u64>,
    is_crushed: bool,
}

/// What a mover stood on after its last step.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Ground {
    face: Face,
    point: Vec2,
    /// The bounds of the body at that step.
    bounds: Aabb,
}

/// The side of a body that has a normal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename = "Surface"))]
struct Face {
    body: BodyId,
    normal: Vec2,
}

impl Mover {
    /// A mover of any shape that has a positive size: a box, a circle and an upright capsule are the quickest. One whose
    /// shape is empty or endless stays where it is.
    pub fn new(shape: impl Geometry, settings: MoverSettings) -> Self {
        let shape = match Shape::new(shape) {
            Shape::Convex(convex) if !convex.is_empty() => Shape::Convex(convex.anchored()),
            shape => shape,
        };
        Self { settings, shape, ground: None, dropping: None, time: None, is_crushed: false }
    }

    /// The shape where it now is. It keeps its size to within an ulp.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The box around the shape.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.shape.bounds()
    }

    /// What the mover stood on after the last step.
    #[inline]
    pub fn ground(&self) -> Option<Surface> {
        self.ground.map(|Ground { face, point, .. }| Surface { body: face.body, normal: face.normal, point })
    }

    /// Gives the mover another shape or place, whatever is in the way: to crouch, or to respawn. If the new bounds are clear of
    /// the old, it starts afresh. To stand up, use [`try_set_shape`](Self::try_set_shape).
    pub fn set_shape(&mut self, shape: impl Geometry) {
        let fresh = Self::new(shape, self.settings);
        if fresh.bounds().intersects(&self.bounds()) {
            self.shape = fresh.shape;
            self.is_crushed = false;
        } else {
            *self = fresh;
        }
    }

    /// The middle of the mover's lowest side or point, along its up. Seen from above, that is its centre.
    pub fn feet(&self) -> Vec2 {
        let Some(rules) = WalkRules::new(&self.settings).filter(|_| self.can_move()) else {
            return self.bounds().center();
        };
        let shape = DShape::of(self.shape.shape_ref());
        narrow(shape.boundary_point(-rules.up, &shape))
    }

    /// Lets the mover fall through the one-way platform that it stands on, and any that continue that, until it lands
    /// or jumps. On other ground, or in the air, this does nothing.
    pub fn drop_through(&mut self) {
        self.dropping = self.ground.map(|ground| ground.face).or(self.dropping);
    }

    /// Moves by `motion` among the bodies that `filter` lets through. Call it once a tick, after moving the world.
    ///
    /// First the ground carries it as far as that has gone since the last step, and a body that has moved or
    /// turned into it pushes it. All of a body's moves since then count.
    /// A body that has leapt by more than its own size and four of the mover's does neither.
    ///
    /// Then, on the ground, the level part of `motion` is how far it goes along the surface, and any part
    /// that points down is needed only once it has walked off. With a part that points up, it leaves the ground.
    ///
    /// It never passes through a body, and never ends in one unless it is [`crushed`](Step::crushed). A motion that is
    /// not finite counts as none. It does not allocate.
    #[inline]
    pub fn step(&mut self, world: &World, motion: Vec2, filter: impl BodyFilter) -> Step {
        let view = View::new(world, &filter);
        view.note_step();
        self.step_in(&view, &|_| true, motion)
    }

    /// Takes the shape of `body` if the game has given that another, and says whether it has.
    #[inline]
    fn follow_body(&mut self, world: &World, body: BodyId) -> bool {
        let Some(shape) = world.shape_ref(body).filter(|shape| *shape != self.shape.shape_ref()) else {
            return false;
        };
        self.set_shape(shape.to_shape());
        true
    }
}
