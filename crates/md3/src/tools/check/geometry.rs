//! What can be wrong with a model's vertices and faces.

use glam::Vec3;

use super::draft::Draft;
use crate::{Code, Frame, Model, Surface, assets::files::FileRef, format::text::quoted, tools::game::Effect};

/// Exporters measure bounds before they round positions to 1/64 unit, and some round coarsely.
const BOUNDS_SLACK: f32 = 0.1;
/// Smoothing and stylised normals stay well under this mean; a wrong axis goes over.
const MAX_MEAN_DEGREES: f64 = 45.0;
const MAX_NAMED_SURFACES: usize = 8;

pub(super) fn faults(model: &Model, file: &FileRef) -> Vec<Draft> {
    let (backwards, forwards): (Vec<&Surface>, Vec<&Surface>) =
        model.surfaces().iter().partition(|surface| surface.is_wound_backwards());
    let mut faults = Vec::new();
    faults.extend(wrong_bounds(model).map(|cause| Draft::new(Code::StoredBounds, file, cause)));
    faults.extend(wrong_normals(&forwards).map(|cause| Draft::new(Code::Normals, file, cause)));
    if !backwards.is_empty() {
        let cause = format!("the faces of {} are wound backwards", names(&backwards));
        let effect = Effect::degraded("shows them from the inside");
        faults.push(Draft::new(Code::Winding, file, cause).in_game(effect));
    }
    faults
}

fn names(surfaces: &[&Surface]) -> String {
    let names: Vec<String> =
        surfaces.iter().take(MAX_NAMED_SURFACES).map(|surface| quoted(surface.name())).collect();
    names.join(", ")
}

/// Describes the first vertex that its frame's stored box or sphere misses.
fn wrong_bounds(model: &Model) -> Option<String> {
    let surfaces = model.surfaces_with_vertices();
    let mut misses = model.frames().iter().enumerate().filter_map(|(index, frame)| {
        let vertices = surfaces.iter().flat_map(|surface| surface.frame(index));
        let mut points = vertices.map(|vertex| vertex.position());
        points.find_map(|point| Some((index, shape_that_misses(frame, point)?, point)))
    });
    let (index, shape, point) = misses.next()?;
    let wrong = 1 + misses.count();
    let total = model.frame_count();
    Some(format!(
        "frame {index}: the stored {shape} misses the vertex at {point:.1} ({wrong} of {total} frames are wrong)"
    ))
}

/// The tests ask whether the point is inside, so that a stored NaN counts as a miss.
fn shape_that_misses(frame: &Frame, point: Vec3) -> Option<&'static str> {
    let is_in_box = point.cmpge(frame.bounds.min - BOUNDS_SLACK).all()
        && point.cmple(frame.bounds.max + BOUNDS_SLACK).all();
    let is_in_sphere = point.distance(frame.origin) <= frame.radius + BOUNDS_SLACK;
    match (is_in_box, is_in_sphere) {
        (false, _) => Some("box"),
        (_, false) => Some("sphere"),
        _ => None,
    }
}

/// Describes normals that are, over the whole model, too far from those of the faces.
fn wrong_normals(surfaces: &[&Surface]) -> Option<String> {
    let mut all_angles = Vec::new();
    let mut wrong = Vec::new();
    for &surface in surfaces {
        let angles = degrees_off_faces(surface);
        if mean(&angles) > MAX_MEAN_DEGREES {
            wrong.push(surface);
        }
        all_angles.extend(angles);
    }
    let overall = mean(&all_angles);
    (overall > MAX_MEAN_DEGREES)
        .then(|| format!("frame 0: normals are on average {overall:.0}° off the faces, in {}", names(&wrong)))
}

fn mean(values: &[f32]) -> f64 {
    values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len().max(1) as f64
}

/// For each vertex of frame 0 that has faces, the angle between its normal and theirs.
fn degrees_off_faces(surface: &Surface) -> Vec<f32> {
    let face_normals = surface.face_normals(0, &surface.smoothing_groups());
    let pairs = surface.frame(0).iter().zip(face_normals);
    let cosines = pairs.filter_map(|(vertex, face_normal)| Some(vertex.normal().dot(face_normal?)));
    cosines.map(|cosine| libm::acosf(cosine.clamp(-1.0, 1.0)).to_degrees()).collect()
}
