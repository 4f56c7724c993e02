//! Shapes made from outlines: the hull of a traced one, and the pieces of a concave one.

use collide::{Circle, Convex, Vec2};

use crate::support::{Random, v};

fn sides(corners: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    (0..corners.len()).map(|at| [corners[at], corners[(at + 1) % corners.len()]])
}

/// Twice the area, which is negative for a clockwise outline.
fn double_area(corners: &[Vec2]) -> f64 {
    sides(corners).map(|[a, b]| f64::from(a.x) * f64::from(b.y) - f64::from(a.y) * f64::from(b.x)).sum()
}

/// Whether `point` is inside, by counting the sides that a ray from it crosses.
fn is_inside(outline: &[Vec2], point: Vec2) -> bool {
    let crosses = |[a, b]: &[Vec2; 2]| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    sides(outline).filter(crosses).count() % 2 == 1
}

#[test]
fn the_hull_of_a_traced_polygon_has_only_its_true_corners() {
    let mut random = Random(1);
    for _ in 0..3000 {
        let count = random.int(3, 8) as usize;
        let size = random.pick(&[0.3, 50.0]);
        let turn = random.direction();
        let place = random.point(size) * random.pick(&[0.0, 4.0, 100.0]);
        let corners: Vec<Vec2> = (0..count)
            .map(|at| {
                Vec2::from_angle(at as f32 * std::f32::consts::TAU / count as f32) * v(size, size / 2.0)
            })
            .collect();
        let steps = random.pick(&[3, 4, 50]);
        let traced = sides(&corners)
            .flat_map(|[a, b]| (0..steps).map(move |step| a.lerp(b, step as f32 / steps as f32)));
        let points: Vec<Vec2> = traced.map(|point| turn.rotate(point) + place).collect();

        let hull = Convex::hull(&points).unwrap();
        assert_eq!(hull.corners().len(), count, "{points:?}");
        let rounding = 4.0 * f32::EPSILON * (place.abs().max_element() + size);
        assert!(
            points.iter().all(|point| hull.distance(&Circle::new(*point, 0.0)) <= rounding),
            "{points:?}"
        );
    }
}

#[test]
fn many_points_on_a_spot_on_a_line_or_on_a_circle() {
    assert_eq!(Convex::hull(&[Vec2::ONE; 20]), Some(Convex::segment(Vec2::ONE, Vec2::ONE)));
    let line: Vec<Vec2> = (0..=20).map(|at| v(0.1, 0.7) * at as f32).collect();
    assert_eq!(Convex::hull(&line), Some(Convex::segment(line[0], line[20])));
    let circle: Vec<Vec2> = (0..10_000).map(|at| Vec2::from_angle(at as f32)).collect();
    assert_eq!(Convex::hull(&circle), None);
}

#[track_caller]
fn assert_tiles(outline: &[Vec2], random: &mut Random) {
    let pieces = Convex::decompose(outline).unwrap();
    let area: f64 = pieces.iter().map(|piece| double_area(&piece.corners().collect::<Vec<_>>())).sum();
    assert!((area - double_area(outline).abs()).abs() < 1e-9 * area, "{outline:?}");
    assert!(pieces.iter().all(|piece| piece.corners().len() > 2), "{outline:?}");
    for _ in 0..30 {
        let point = random.point(11.0);
        let holders = pieces.iter().filter(|piece| piece.contains_point(point)).count();
        assert_eq!(holders, usize::from(is_inside(outline, point)), "{point} in {outline:?}");
    }
}

#[test]
fn the_pieces_of_a_star_cover_it_exactly() {
    let mut random = Random(2);
    for _ in 0..300 {
        let count = random.pick(&[3, 5, 12, 40, 256]);
        let direction = |at: i32| Vec2::from_angle(at as f32 * std::f32::consts::TAU / count as f32);
        let mut outline: Vec<Vec2> = (0..count).map(|at| direction(at) * random.float(2.0, 10.0)).collect();
        if random.one_in(2) {
            outline.reverse();
        }
        assert_tiles(&outline, &mut random);
    }
}

/// On so coarse a lattice, corners are often in a line, and most outlines cross or touch themselves.
#[test]
fn an_outline_on_a_lattice_is_cut_up_exactly_if_it_is_simple() {
    let mut random = Random(3);
    let mut simple = 0;
    for _ in 0..40_000 {
        let mut outline: Vec<Vec2> =
            (0..random.int(3, 8)).map(|_| random.point(2.49).round() * 4.0).collect();
        outline.dedup();
        if outline.first() == outline.last() {
            outline.pop();
        }
        let walls: Vec<Convex> = sides(&outline).map(|[a, b]| Convex::segment(a, b)).collect();
        let count = walls.len();
        let meets_only_neighbours = |at: usize| {
            let is_folded = walls[at].contains_point(outline[(at + 2) % count])
                || walls[(at + 1) % count].contains_point(outline[at]);
            !is_folded && (2..count - 1).all(|ahead| !walls[at].intersects(&walls[(at + ahead) % count]))
        };
        if count > 2 && (0..count).all(meets_only_neighbours) {
            assert_tiles(&outline, &mut random);
            simple += 1;
        } else {
            assert_eq!(Convex::decompose(&outline), None, "{outline:?}");
        }
    }
    assert!(simple > 5000, "only {simple} are simple");
}

#[test]
fn a_convex_outline_stays_whole_even_if_it_is_closed_or_traced() {
    let traced =
        [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [2.0, 2.0], [2.0, 2.0], [0.0, 2.0], [0.0, 0.0]].map(Vec2::from);
    assert_eq!(Convex::decompose(&traced), Some(vec![Convex::rectangle(Vec2::ONE, v(2.0, 2.0), Vec2::X)]));
    assert_eq!(Convex::decompose(&[]), None);
    assert_eq!(Convex::decompose(&[Vec2::ZERO, Vec2::X, Vec2::NAN]), None);
}
