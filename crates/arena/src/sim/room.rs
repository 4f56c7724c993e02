//! How many actors an arena holds, and how large an arena a crowd gets.

use md3::glam::Vec2;

use crate::MAX_ACTORS;
use crate::error::SimErrorKind;
use crate::scene::{MAX_SIZE, Scene};

/// With no `size`, each actor gets a square of floor of this side.
const ROOMY_SIDE: f32 = 80.0;
/// A solid scene must give each actor a square of floor of this side.
const MIN_SIDE: f32 = 32.0;
/// With no `size`, the arena is never smaller than this.
const MIN_FITTED_SIZE: f32 = 1024.0;
/// With no `size`, this much floor lies beyond whatever the scene lists.
const FITTED_MARGIN: f32 = 64.0;

/// Refuses more actors than [`MAX_ACTORS`]. The player is not counted, so that a round million of bots can run.
pub fn check_limit(count: u64, has_player: bool) -> Result<(), SimErrorKind> {
    let others = count - u64::from(has_player);
    if others > MAX_ACTORS as u64 {
        return Err(SimErrorKind::TooManyActors { count: others, has_player });
    }
    Ok(())
}

/// Refuses more actors than fit a solid arena of a `fixed_size`. Any other arena takes any number.
pub fn check_room(count: u64, fixed_size: Option<Vec2>, solid: bool) -> Result<(), SimErrorKind> {
    let Some(size) = fixed_size else { return Ok(()) };
    let capacity = (f64::from(size.x) * f64::from(size.y) / f64::from(MIN_SIDE * MIN_SIDE)) as u64;
    if solid && count > capacity {
        return Err(SimErrorKind::ArenaTooSmall { size, side: MIN_SIDE, capacity, count });
    }
    Ok(())
}

/// The size of an arena that is roomy for so many actors.
pub fn size_for_crowd(count: usize) -> Vec2 {
    Vec2::splat((ROOMY_SIDE * (count as f32).sqrt()).ceil().max(MIN_FITTED_SIZE))
}

/// The size of an arena that is roomy for the actors of `scene`, and either has its `min_size` or holds all that it lists.
pub fn fitted_size(scene: &Scene) -> Vec2 {
    let for_crowd = size_for_crowd(scene.actors.len().saturating_add(scene.bots as usize));
    if let Some(min_size) = scene.min_size {
        return for_crowd.max(min_size);
    }
    let mut farthest = Vec2::ZERO;
    for obstacle in &scene.obstacles {
        let range = obstacle.range();
        farthest = farthest.max(range.min.abs()).max(range.max.abs());
    }
    for actor in &scene.actors {
        farthest = farthest.max(actor.position.abs());
    }
    let for_contents = 2.0 * (farthest + FITTED_MARGIN).ceil();
    for_crowd.max(for_contents).min(Vec2::splat(MAX_SIZE))
}
