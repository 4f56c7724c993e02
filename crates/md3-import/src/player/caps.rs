//! Closing the cuts. The game turns the torso and the head about their tags, which opens a wedge that no weighting
//! can close. So the part below a cut gets a dome that reaches up inside the part above, as in a ball joint, and
//! the part above gets a floor.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::f32::consts::PI;

use md3::glam::Vec3;

use super::cut::{Knot, Place, Seam, Shell};
use crate::math::{Sets, bounds};
use crate::mesh::Batch;

/// A dome's shoulder is this share of the way from its middle to its rim, and this high for each unit from the
/// tag: enough for a turn of about 35°.
const SHOULDER: f32 = 0.84;
const RISE: f32 = 0.62;
/// An opening that the artist left, such as the top of a pair of trousers, counts as the cut within this many units.
const NEAR: f32 = 5.0;

/// A cut, as one of its two parts sees it.
#[derive(Clone, Copy)]
pub struct Opening {
    pub seam: Seam,
    /// The tag, at rest.
    pub pivot: Vec3,
    /// Whether this part is below it.
    pub is_top: bool,
    /// How high a dome may be, and still be hidden.
    pub headroom: f32,
}

/// An edge with a face on one side only, in the direction that the face goes round.
type Edge = (Batch, [u32; 2]);

pub fn close(shell: &mut Shell, openings: &[Opening]) {
    let edges = open_edges(shell);
    let is_cut = |knot: u32| shell.knots[knot as usize].place.0 != shell.knots[knot as usize].place.1;
    let (cut, natural): (Vec<Edge>, Vec<Edge>) =
        edges.into_iter().partition(|edge| edge.1.into_iter().all(is_cut));
    for rim in rims(shell, cut) {
        let seam = shell.knots[rim[0].1[0] as usize].seam;
        openings.iter().filter(|opening| opening.seam == seam).for_each(|opening| cap(shell, &rim, opening));
    }
    for rim in rims(shell, natural) {
        if let Some(opening) = openings.iter().find(|opening| is_socket(shell, &rim, opening)) {
            cap(shell, &rim, opening);
        }
    }
}

fn open_edges(shell: &Shell) -> Vec<Edge> {
    let places = |ends: [u32; 2]| ends.map(|knot| shell.knots[knot as usize].place);
    let edges = || {
        shell
            .triangles
            .iter()
            .flat_map(|&(batch, [a, b, c])| [[a, b], [b, c], [c, a]].map(|ends| (batch, ends)))
    };
    let all: HashSet<_> = edges().map(|edge| places(edge.1)).collect();
    edges().filter(|&(_, [from, to])| !all.contains(&places([to, from]))).collect()
}

/// Groups edges that touch.
fn rims(shell: &Shell, edges: Vec<Edge>) -> Vec<Vec<Edge>> {
    let (mut numbers, mut sets) = (HashMap::<Place, u32>::new(), Sets::new(2 * edges.len()));
    let mut number = |knot: u32| {
        let next = numbers.len() as u32;
        *numbers.entry(shell.knots[knot as usize].place).or_insert(next)
    };
    edges.iter().for_each(|&(_, [from, to])| sets.join(number(from), number(to)));
    let mut rims = BTreeMap::<u32, Vec<Edge>>::new();
    edges.into_iter().for_each(|edge| rims.entry(sets.find(number(edge.1[0]))).or_default().push(edge));
    rims.into_values().collect()
}

fn points<'a>(shell: &'a Shell, rim: &'a [Edge]) -> impl Iterator<Item = Vec3> + 'a {
    rim.iter().flat_map(|edge| edge.1).map(|knot| shell.knots[knot as usize].rest)
}

/// How many times a rim goes round a point, anticlockwise from above.
fn winding(shell: &Shell, rim: &[Edge], center: Vec3) -> f32 {
    let angle = |edge: &Edge| {
        let [from, to] = edge.1.map(|knot| (shell.knots[knot as usize].rest - center).truncate());
        from.perp_dot(to).atan2(from.dot(to))
    };
    rim.iter().map(angle).sum::<f32>() / (2.0 * PI)
}

/// Whether an opening that was modelled lies round the joint, and faces the other part.
fn is_socket(shell: &Shell, rim: &[Edge], opening: &Opening) -> bool {
    let [min, max] = bounds(points(shell, rim).map(|point| point - opening.pivot));
    // A wider one at the neck is a collar or a helmet's brim.
    let is_narrow = opening.seam == Seam::Waist || (max - min).max_element() < 6.0;
    let facing = if opening.is_top { -1.0 } else { 1.0 };
    is_narrow && min.z > -NEAR && max.z < NEAR && winding(shell, rim, opening.pivot) * facing > 0.9
}

fn cap(shell: &mut Shell, rim: &[Edge], opening: &Opening) {
    let [min, max] = bounds(points(shell, rim));
    let center = min.lerp(max, 0.5);
    let mut balance = HashMap::<Place, i32>::new();
    for (knot, step) in rim.iter().flat_map(|edge| edge.1.into_iter().zip([1, -1])) {
        *balance.entry(shell.knots[knot as usize].place).or_default() += step;
    }
    // A cut through a sheet, such as a coat's tail, has no inside to fill. It only overlaps the part above.
    let is_closed = balance.values().all(|&steps| steps == 0) || winding(shell, rim, center).abs() > 0.85;
    if !is_closed && !opening.is_top {
        return;
    }
    let middle = if is_closed { center } else { opening.pivot };
    let rise = |point: Vec3| (RISE * point.distance(opening.pivot)).min(opening.headroom);
    let peak = if opening.is_top { points(shell, rim).map(rise).fold(0.0, f32::max) } else { 0.0 };
    let out = if opening.is_top { Vec3::Z } else { Vec3::NEG_Z };
    let mut shoulders = HashMap::new();
    for &(batch, [from, to]) in rim {
        let pinned = |knot: Knot| Knot { seam: opening.seam, pin: 1.0, ..knot };
        let mut edge = [from, to];
        if opening.is_top {
            edge = edge.map(|index| {
                *shoulders.entry(index).or_insert_with(|| {
                    let knot = shell.knots[index as usize];
                    let rest = knot.rest.lerp(middle.truncate().extend(knot.rest.z), 1.0 - SHOULDER)
                        + Vec3::Z * rise(knot.rest);
                    // Where the surface slopes in, as from the chest to the neck, the dome must keep under it.
                    let normal = knot.rest_normal.normalize_or_zero();
                    let rest = rest
                        - normal
                            * ((rest - knot.rest).dot(normal) + 0.1 * rise(knot.rest))
                                .clamp(0.0, rise(knot.rest));
                    shell.add(pinned(Knot { rest, rest_normal: knot.rest_normal + 0.5 * out, ..knot }))
                })
            });
            shell.triangles.extend([(batch, [to, from, edge[0]]), (batch, [to, edge[0], edge[1]])]);
        }
        if is_closed {
            // Each slice has its own tip, which takes the colour of its edge.
            let knot = shell.knots[from as usize];
            let tip = shell.add(pinned(Knot { rest: middle + out * peak, rest_normal: out, ..knot }));
            shell.triangles.push((batch, [edge[1], edge[0], tip]));
        }
    }
}
