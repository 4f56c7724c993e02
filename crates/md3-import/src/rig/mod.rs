//! Finds the biped in a scene: its bones, its measurements, and the space in which it stands.
//!
//! The steps are: [`skeleton`] keeps the nodes that move the surface; [`search`] finds the limbs, the spine and the
//! head among them by shape; [`evidence`] tells a character from furniture; and [`biped`] measures it in
//! character space.
//!
//! *Character space* is Quake's, with the character at rest facing +X, [`HEIGHT`] tall, and standing on z = 0
//! under its hips.

mod bind_pose;
mod biped;
mod evidence;
mod limb;
mod limb_bones;
pub mod props;
mod search;
mod segments;
mod skeleton;

pub use self::biped::{HEIGHT, Hints, Rig};
pub use self::limb::Limb;
pub use self::search::NotABiped;
pub use self::segments::Segment;
