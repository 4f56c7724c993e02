//! Cutting a concave outline into convex pieces.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use glam::Vec2;

use super::hull::comes_before;
use super::{Aabb, Convex};
use crate::math::exact::orientation;

impl Convex {
    /// Convex pieces that together are exactly the polygon `outline`, which may be concave and run either way round.
    ///
    /// The pieces meet along whole sides, at the outline's own corners, so in a [`World`](crate::World) they act as one
    /// surface. A corner may be repeated, as when the last closes the outline. The answer is `None` if the outline
    /// crosses or touches itself, has no area, or has a number that is not finite.
    ///
    /// The time grows as the square of the number of corners, so cut a level up once, when it is loaded.
    ///
    /// ```
    /// use collide::{Convex, Vec2};
    ///
    /// let notched = [[0.0, 0.0], [90.0, 0.0], [90.0, 90.0], [45.0, 30.0], [0.0, 90.0]].map(Vec2::from);
    /// let pieces = Convex::decompose(&notched).unwrap();
    /// assert!(pieces.iter().any(|piece| piece.contains_point(Vec2::new(45.0, 20.0))));
    /// assert!(!pieces.iter().any(|piece| piece.contains_point(Vec2::new(45.0, 40.0))));
    /// ```
    pub fn decompose(outline: &[Vec2]) -> Option<Vec<Self>> {
        let corners = anticlockwise(outline)?;
        let pieces = merge(&corners, triangulate(&corners)?);
        let convex = |piece: &Vec<usize>| {
            let points: Vec<Vec2> = piece.iter().map(|&corner| corners[corner]).collect();
            Self::hull_of_few(&points)
        };
        Some(pieces.iter().map(convex).collect())
    }
}

/// The true corners of `outline`, anticlockwise; `None` unless it is a simple polygon.
fn anticlockwise(outline: &[Vec2]) -> Option<Vec<Vec2>> {
    let mut points = outline.to_vec();
    points.dedup();
    if points.first() == points.last() {
        points.pop();
    }
    if points.len() < 3 || !points.iter().all(|point| point.is_finite()) || !is_simple(&points) {
        return None;
    }
    let turn_at = |at: usize| {
        let [before, corner, after] = around(&points, at);
        orientation(before, corner, after)
    };
    // The leftmost corner is never a dent, so it shows which way round the outline runs.
    let leftmost = (0..points.len())
        .reduce(|best, at| if comes_before(points[at], points[best]) { at } else { best })?;
    let mut corners: Vec<Vec2> =
        (0..points.len()).filter(|&at| turn_at(at).is_ne()).map(|at| points[at]).collect();
    if turn_at(leftmost).is_lt() {
        corners.reverse();
    }
    Some(corners)
}

/// The item of `ring` before the one `at`, that one, and the one after.
fn around<T: Copy>(ring: &[T], at: usize) -> [T; 3] {
    [at + ring.len() - 1, at, at + 1].map(|at| ring[at % ring.len()])
}

/// Whether each side meets only its two neighbours, and those only at its ends.
fn is_simple(points: &[Vec2]) -> bool {
    let count = points.len();
    let side = |at: usize| [points[at], points[(at + 1) % count]];
    (0..count).all(|at| {
        let [before, corner, after] = around(points, at);
        let turns_back = orientation(before, corner, after).is_eq()
            && comes_before(before, corner) != comes_before(corner, after);
        let mut later_sides = at + 2..if at == 0 { count - 1 } else { count };
        !turns_back && !later_sides.any(|other| sides_meet(side(at), side(other)))
    })
}

fn sides_meet([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let first = Aabb::new(a.min(b), a.max(b));
    let second = Aabb::new(c.min(d), c.max(d));
    let straddles =
        |[p, q]: [Vec2; 2], [r, s]: [Vec2; 2]| orientation(p, q, r) as i8 * orientation(p, q, s) as i8 <= 0;
    (first.min.cmple(second.max) & second.min.cmple(first.max)).all()
        && straddles([a, b], [c, d])
        && straddles([c, d], [a, b])
}

/// Clips ears (Meisters, 1975): corners whose triangle holds no other. Each triangle is three places in `corners`.
fn triangulate(corners: &[Vec2]) -> Option<Vec<Vec<usize>>> {
    let mut ring: Vec<usize> = (0..corners.len()).collect();
    let is_ear = |ring: &[usize], at: usize| {
        let triangle = around(ring, at);
        let [a, b, c] = triangle.map(|corner| corners[corner]);
        let holds =
            |point: Vec2| [[a, b], [b, c], [c, a]].into_iter().all(|[p, q]| orientation(p, q, point).is_ge());
        orientation(a, b, c).is_gt()
            && !ring.iter().any(|other| !triangle.contains(other) && holds(corners[*other]))
    };
    // Clipping an ear changes only whether its two neighbours are ears.
    let mut ears: Vec<bool> = (0..ring.len()).map(|at| is_ear(&ring, at)).collect();
    let mut triangles = Vec::new();
    while ring.len() > 2 {
        // The shortest cut goes first, which makes few slivers.
        let cut_length = |at: &usize| {
            let [before, _, after] = around(&ring, *at);
            corners[before].distance_squared(corners[after])
        };
        let ear =
            (0..ring.len()).filter(|at| ears[*at]).min_by(|a, b| cut_length(a).total_cmp(&cut_length(b)))?;
        triangles.push(around(&ring, ear).to_vec());
        ring.remove(ear);
        ears.remove(ear);
        for neighbour in [ear + ring.len() - 1, ear].map(|at| at % ring.len()) {
            ears[neighbour] = is_ear(&ring, neighbour);
        }
    }
    Some(triangles)
}

/// Joins pieces across each cut where the two make a convex one with few enough corners (Hertel and Mehlhorn, 1983).
fn merge(corners: &[Vec2], mut pieces: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let sides_of = |piece: &[usize]| -> Vec<[usize; 2]> {
        (0..piece.len()).map(|at| [piece[at], piece[(at + 1) % piece.len()]]).collect()
    };
    // The piece that has each side. A cut is a side of two pieces, once each way.
    let mut owners = BTreeMap::new();
    for (index, piece) in pieces.iter().enumerate() {
        owners.extend(sides_of(piece).into_iter().map(|side| (side, index)));
    }
    let cuts: Vec<[usize; 2]> =
        owners.keys().copied().filter(|&[a, b]| a < b && owners.contains_key(&[b, a])).collect();

    for [a, b] in cuts {
        let [first, second] = [owners[&[a, b]], owners[&[b, a]]];
        // Each piece gives its corners from one end of the cut up to the other.
        let from = |piece: usize, start: usize| {
            let ring = pieces[piece].iter().copied().cycle();
            ring.skip_while(move |corner| *corner != start).take(pieces[piece].len() - 1)
        };
        let joined: Vec<usize> = from(first, b).chain(from(second, a)).collect();
        let is_no_dent = |at: usize| {
            let [before, corner, after] = around(&joined, at).map(|corner| corners[corner]);
            orientation(before, corner, after).is_ge()
        };
        if joined.len() <= Convex::MAX_CORNERS && (0..joined.len()).all(is_no_dent) {
            owners.extend(sides_of(&joined).into_iter().map(|side| (side, first)));
            pieces[first] = joined;
            pieces[second].clear();
        }
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}
