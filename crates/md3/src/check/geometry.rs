//! What can be wrong with a model by itself.

use crate::{Code, Model, Surface, Warning, text::quoted};

/// Exporters measure bounds before they round positions to 1/64 unit, and some round coarsely.
const BOUNDS_SLACK: f32 = 0.1;
/// Smoothing and stylised normals stay well under this mean; a wrong axis or a flipped winding goes over.
const MOST_MEAN_DEGREES: f32 = 45.0;

pub(super) fn faults(model: &Model) -> Vec<Warning> {
    let mut faults = Vec::new();
    let mut limit = |owner: &str, count: usize, what: &str, most: usize| {
        if count > most {
            let message = format!("{owner} has {count} {what}; Quake 3 allows {most}");
            Warning::new(Code::OverLimit, message).add_to(&mut faults);
        }
    };
    limit("the model", model.frame_count(), "frames", 1024);
    limit("the model", model.tag_names().len(), "tags", 16);
    limit("the model", model.surfaces().len(), "surfaces", 32);
    for surface in model.surfaces() {
        let owner = format!("surface {}", quoted(surface.name()));
        limit(&owner, surface.vertex_count(), "vertices", 999);
        limit(&owner, surface.triangles().len(), "triangles", 1999);
    }
    faults.extend(stored_bounds(model));
    faults.extend(normals(model));
    faults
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

fn normals(model: &Model) -> Option<Warning> {
    let angles: Vec<_> =
        model.surfaces().iter().map(|surface| (surface, degrees_off_faces(surface))).collect();
    let mean = |angles: &mut dyn Iterator<Item = &f32>| {
        let (sum, count) =
            angles.fold((0.0, 0.0), |(sum, count), &angle| (sum + f64::from(angle), count + 1.0));
        Some((sum / count) as f32).filter(|&mean| mean > MOST_MEAN_DEGREES)
    };
    let overall = mean(&mut angles.iter().flat_map(|(_, angles)| angles))?;
    let wrong = angles.iter().filter(|(_, angles)| mean(&mut angles.iter()).is_some());
    let names: Vec<_> = wrong.take(8).map(|(surface, _)| quoted(surface.name())).collect();
    let message =
        format!("frame 0: normals are on average {overall:.0}° off the faces, in {}", names.join(", "));
    Some(Warning::new(Code::Normals, message))
}

/// For each vertex of frame 0 that has faces, the angle between its normal and theirs.
fn degrees_off_faces(surface: &Surface) -> Vec<f32> {
    let expected = surface.face_normals(0, &surface.smoothing_groups());
    let cosines =
        surface.frame(0).iter().zip(expected).filter_map(|(vertex, face)| Some(vertex.normal().dot(face?)));
    cosines.map(|cosine| libm::acosf(cosine.clamp(-1.0, 1.0)).to_degrees()).collect()
}
