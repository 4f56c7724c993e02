//! Cuts a body's faces along its seams, into legs, torso and head.

use std::collections::HashMap;

use md3::Part;

use super::part_mesh::{PartMesh, PartVertex, Pin, Place, Seam};
use super::seam_fields::SeamFields;
use crate::mesh::{Corner, CornerKey, Face};

/// The two corners that a vertex lies between. One that was not cut from an edge has its own corner twice.
type VertexKey = [CornerKey; 2];

/// The corners of what is left of a face on one side of a seam: none, three or four.
type Polygon = Vec<(VertexKey, PartVertex)>;

/// The legs, the torso and the head.
pub fn cut(fields: &SeamFields, faces: &[Face]) -> [PartMesh; 3] {
    let mut meshes: [PartMesh; 3] = Default::default();
    let mut indices: HashMap<(Part, VertexKey), u32> = HashMap::new();
    for face in faces {
        let touches_head = face.corners.iter().any(|&corner| fields.value(Seam::Neck, corner) > 0.0);
        let seam = if touches_head { Seam::Neck } else { Seam::Waist };
        let parts = if touches_head { [Part::Torso, Part::Head] } else { [Part::Legs, Part::Torso] };
        for (part, polygon) in parts.into_iter().zip(clip(fields, face, seam)) {
            let mesh = &mut meshes[part as usize];
            let index = |(key, vertex)| *indices.entry((part, key)).or_insert_with(|| mesh.add(vertex));
            let corners: Vec<u32> = polygon.into_iter().map(index).collect();
            for last in 2..corners.len() {
                mesh.triangles.push((face.batch, [corners[0], corners[last - 1], corners[last]]));
            }
        }
    }
    meshes
}

/// The polygons below and above a seam: Sutherland and Hodgman's clipping, keeping both sides.
fn clip(fields: &SeamFields, face: &Face, seam: Seam) -> [Polygon; 2] {
    let is_above = |corner: Corner| fields.value(seam, corner) > 0.0;
    let mut polygons = [Polygon::new(), Polygon::new()];
    let [a, b, c] = face.corners;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        polygons[usize::from(is_above(from))].push(([from.key(); 2], fields.vertex(from)));
        if is_above(from) != is_above(to) {
            let [below, above] = if is_above(from) { [to, from] } else { [from, to] };
            let vertex = crossing(fields, seam, below, above);
            for polygon in &mut polygons {
                polygon.push(([below.key(), above.key()], vertex));
            }
        }
    }
    polygons
}

/// The vertex at which a seam cuts the edge between two corners.
fn crossing(fields: &SeamFields, seam: Seam, below: Corner, above: Corner) -> PartVertex {
    let along = fields.value(seam, below) / (fields.value(seam, below) - fields.value(seam, above));
    let start = fields.vertex(below);
    let end = fields.vertex(above);
    PartVertex {
        position: start.position.lerp(end.position, along),
        normal: start.normal.lerp(end.normal, along),
        uv: start.uv.lerp(end.uv, along),
        corner: below,
        pin: Pin::full(seam),
        place: Place::Cut { below: fields.point_index(below), above: fields.point_index(above) },
    }
}
