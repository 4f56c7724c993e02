//! What can be wrong with a model by itself.

use super::finding::Draft;
use crate::{
    Code, Model, Surface, Warning, assets::files::FileRef, format::text::quoted, tools::game::Effect,
};

/// Exporters measure bounds before they round positions to 1/64 unit, and some round coarsely.
const BOUNDS_SLACK: f32 = 0.1;
/// Smoothing and stylised normals stay well under this mean; a wrong axis goes over.
const MOST_MEAN_DEGREES: f32 = 45.0;

pub(super) fn faults(model: &Model, file: &FileRef) -> Vec<Draft> {
    let (backwards, others): (Vec<_>, Vec<_>) =
        model.surfaces().iter().partition(|surface| surface.is_wound_backwards());
    let winding = (!backwards.is_empty()).then(|| {
        let cause = format!("the faces of {} are wound backwards", names(backwards.into_iter()));
        Draft::new(Code::Winding, file, cause).in_game(Effect::degraded("shows them from the inside"))
    });
    let warnings = [stored_bounds(model), normals(&others)];
    warnings.iter().flatten().map(|warning| Draft::of_warning(warning, file)).chain(winding).collect()
}

fn names<'a>(surfaces: impl Iterator<Item = &'a Surface>) -> String {
    surfaces.take(8).map(|surface| quoted(surface.name())).collect::<Vec<_>>().join(", ")
}

fn stored_bounds(model: &Model) -> Option<Warning> {
    let surfaces = model.surfaces_with_vertices();
    let mut misses = model.frames().iter().enumerate().filter_map(|(index, frame)| {
        let (min, max) = (frame.bounds.min - BOUNDS_SLACK, frame.bounds.max + BOUNDS_SLACK);
        let mut points =
            surfaces.iter().flat_map(|surface| surface.frame(index)).map(|vertex| vertex.position());
        points.find_map(|point| {
            // Written so that a stored NaN counts as a miss.
            let in_box = point.cmpge(min).all() && point.cmple(max).all();
            let in_sphere = point.distance(frame.origin) <= frame.radius + BOUNDS_SLACK;
            (!(in_box && in_sphere)).then_some((index, if in_box { "sphere" } else { "box" }, point))
        })
    });
    let (index, shape, point) = misses.next()?;
    let (count, total) = (1 + misses.count(), model.frame_count());
    let message = format!(
        "frame {index}: the stored {shape} misses the vertex at {point:.1} ({count} of {total} frames are wrong)"
    );
    Some(Warning::new(Code::StoredBounds, message))
}

fn normals(surfaces: &[&Surface]) -> Option<Warning> {
    let angles: Vec<_> = surfaces.iter().map(|&surface| (surface, degrees_off_faces(surface))).collect();
    let mean = |angles: &mut dyn Iterator<Item = &f32>| {
        let (sum, count) =
            angles.fold((0.0, 0.0), |(sum, count), &angle| (sum + f64::from(angle), count + 1.0));
        Some((sum / count) as f32).filter(|&mean| mean > MOST_MEAN_DEGREES)
    };
    let overall = mean(&mut angles.iter().flat_map(|(_, angles)| angles))?;
    let wrong = angles.iter().filter(|(_, angles)| mean(&mut angles.iter()).is_some());
    let names = names(wrong.map(|(surface, _)| *surface));
    let message = format!("frame 0: normals are on average {overall:.0}° off the faces, in {names}");
    Some(Warning::new(Code::Normals, message))
}

/// For each vertex of frame 0 that has faces, the angle between its normal and theirs.
fn degrees_off_faces(surface: &Surface) -> Vec<f32> {
    let expected = surface.face_normals(0, &surface.smoothing_groups());
    let cosines =
        surface.frame(0).iter().zip(expected).filter_map(|(vertex, face)| Some(vertex.normal().dot(face?)));
    cosines.map(|cosine| libm::acosf(cosine.clamp(-1.0, 1.0)).to_degrees()).collect()
}
