//! Splits vertices into groups that stay close together through a few sample poses.
//!
//! The method is k-means (Lloyd, "Least squares quantization in PCM", 1982), started from the farthest points
//! (Gonzalez, "Clustering to minimize the maximum intercluster distance", 1985).

use glam::Vec3A;

const POSES: usize = 3;
/// Height counts for little, since a footprint is seen from above. The first pose counts most.
const WEIGHTS: [Vec3A; POSES] =
    [Vec3A::new(1.0, 1.0, 0.4), Vec3A::new(0.5, 0.5, 0.2), Vec3A::new(0.4, 0.4, 0.16)];
/// The groups are fitted to at most about this many vertices, which bounds the time for a huge model.
const FITTED_VERTICES: usize = 512;
const ROUNDS: usize = 6;

/// One vertex, in each pose.
type Path = [Vec3A; POSES];

fn distance_squared(a: &Path, b: &Path) -> f32 {
    let per_axis: Vec3A = a.iter().zip(b).map(|(a, b)| (*a - *b) * (*a - *b)).sum();
    // `Vec3A::element_sum` leaves the order of its additions to the processor.
    per_axis.x + per_axis.y + per_axis.z
}

/// The index of the nearest centre, and its squared distance.
fn nearest(centres: &[Path], path: &Path) -> (usize, f32) {
    let distances = centres.iter().map(|centre| distance_squared(centre, path)).enumerate();
    distances.fold((0, f32::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
}

/// Between one and `count` groups of indices, none of them empty. `poses` hold at least one vertex.
pub fn split(poses: &[Vec<Vec3A>; POSES], count: usize) -> Vec<Vec<u32>> {
    let path = |vertex: usize| std::array::from_fn(|pose| poses[pose][vertex] * WEIGHTS[pose]);
    let paths: Vec<Path> = (0..poses[0].len()).map(path).collect();
    let fitted: Vec<Path> = paths.iter().copied().step_by(paths.len().div_ceil(FITTED_VERTICES)).collect();

    // Starting from the extremes gives hands, shoulders and wings groups of their own.
    let mut centres = vec![fitted[0]];
    while centres.len() < count {
        let gaps = fitted.iter().map(|path| (nearest(&centres, path).1, path));
        centres.push(*gaps.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(&fitted[0], |farthest| farthest.1));
    }
    for _ in 0..ROUNDS {
        // A centre moves to the middle of its group's box, not to its mean: a dense face must not outweigh an arm.
        let mut boxes = vec![([Vec3A::MAX; POSES], [Vec3A::MIN; POSES]); count];
        for path in &fitted {
            let (low, high) = &mut boxes[nearest(&centres, path).0];
            for pose in 0..POSES {
                low[pose] = low[pose].min(path[pose]);
                high[pose] = high[pose].max(path[pose]);
            }
        }
        for (centre, (low, high)) in centres.iter_mut().zip(boxes) {
            *centre = std::array::from_fn(|pose| (low[pose] + high[pose]) * 0.5);
        }
    }

    let mut groups = vec![Vec::new(); count];
    for (vertex, path) in (0..).zip(&paths) {
        groups[nearest(&centres, path).0].push(vertex);
    }
    groups.retain(|group| !group.is_empty());
    groups
}
