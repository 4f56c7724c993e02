//! The transform from a scene's space to a single model's: its axes, its size and its origin.

use std::ops::RangeInclusive;

use md3::Player;
use md3::glam::{Affine3A, Vec3};

use crate::convert::exported::UNITS_A_METRE;
use crate::convert::job::{Job, THE_RECIPE};
use crate::convert::report::Topic;
use crate::error::{Result, invalid};
use crate::math::{bounds, to_quake_axes};
use crate::rig::{HEIGHT, Rig};
use crate::scene::{Pose, Skinner, Triangle};

/// The farthest that an MD3's vertex can be from its origin, along each axis.
pub const MAX_REACH: f32 = 511.0;
/// Outside these sizes, in units, a file's unit is taken not to be the metre.
const LIKELY_SIZES: RangeInclusive<f32> = 1.0..=400.0;

/// A biped stands as a player does.
pub fn of_biped(job: &Job<'_>, rig: &Rig) -> Affine3A {
    let scale = Affine3A::from_scale(Vec3::splat(job.recipe.height() / HEIGHT));
    Affine3A::from_translation(Vec3::NEG_Z * Player::ORIGIN_HEIGHT) * scale * rig.space
}

/// Anything else keeps its origin, and its size if that is likely.
pub fn of_prop(job: &mut Job<'_>, triangles: &[Triangle]) -> Result<Affine3A> {
    let rotation = axes(job);
    let skinner = Skinner::new(job.scene, &Pose::rest(job.scene, rotation));
    let vertices = triangles.iter().flat_map(|triangle| triangle.vertices);
    let [min, max] = bounds(vertices.map(|vertex| skinner.position(vertex)));
    let size = (max - min).max_element();
    let height = (max.z - min.z).max(0.01 * size);
    let (scale, reason) = match job.recipe.height {
        Some(wanted) => (wanted / height, THE_RECIPE),
        None if LIKELY_SIZES.contains(&(size * UNITS_A_METRE)) => (UNITS_A_METRE, "a metre is 32 units"),
        None => (HEIGHT / size, "it is not in metres, so its longest side is made a player's height"),
    };
    if !(scale.is_normal() && size.is_normal()) {
        return Err(invalid("meshes: have no size"));
    }
    job.note(Topic::Figure, "height", &format!("{:.1}", height * scale), reason);
    job.saved.height = Some((height * scale).clamp(0.01, 1000.0));
    // What was modelled far from the origin would be out of an MD3's reach.
    let is_far = (min.abs().max(max.abs()) * scale).max_element() > MAX_REACH;
    let origin = if is_far { min.lerp(max, 0.5).truncate().extend(min.z) } else { Vec3::ZERO };
    Ok(Affine3A::from_scale(Vec3::splat(scale)) * Affine3A::from_translation(-origin) * rotation)
}

/// The rotation from the file's axes to Quake's.
fn axes(job: &mut Job<'_>) -> Affine3A {
    let up = job.recipe.up.map_or(Vec3::Y, |axis| axis.0);
    let usual_forward = if up.z == 0.0 { Vec3::Z } else { Vec3::NEG_Y };
    let (forward, evidence) = match job.recipe.facing {
        Some(facing) if facing.is_perpendicular_to(up) => (facing.0, THE_RECIPE),
        _ => (usual_forward, "glTF's convention"),
    };
    job.note_axes(up, forward, evidence);
    Affine3A::from_mat3(to_quake_axes(forward, up))
}
