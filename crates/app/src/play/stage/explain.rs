//! Works through the collision test between two shapes, on the floor and in words.

use arena::{BoundsMode, Neighbour, Sim};
use collide::{Aabb, AnyShape, Circle};
use glam::{Vec2, vec2};

use super::{Board, Explanation, Labels, bounds};
use crate::content::outline_of;
use crate::render::{Color, Frame};

const X_AXIS: Color = [0xff, 0xd0, 0x40, 255];
const Y_AXIS: Color = [0x90, 0xf0, 0x70, 255];
const DISTANCE: Color = [0xff, 0xff, 0xff, 255];
const RADIUS: Color = [0xff, 0xa8, 0x50, 255];
const UNUSED: Color = [0xa4, 0xae, 0xbe, 255];
const CONTACT: Color = [0xe0, 0x98, 0xff, 255];
/// How far outside the shapes a measuring bar lies.
const CLEARANCE: f32 = 7.0;
const NORMAL_LENGTH: f32 = 22.0;

/// The tests that the bounds mode runs between the player and its nearest neighbour.
pub(super) fn tests_of_player(sim: &Sim, alpha: f32) -> Vec<(AnyShape, AnyShape)> {
    let Some((player, neighbour)) =
        sim.player().and_then(|player| Some((player, sim.nearest_neighbour(player)?)))
    else {
        return Vec::new();
    };
    let shapes = |actor| {
        let (aabb, circle) = sim.bounds(actor, alpha);
        (AnyShape::new(aabb), AnyShape::new(circle))
    };
    let (own_box, own_circle) = shapes(player);
    let (other_box, other_circle) = match neighbour {
        Neighbour::Actor(actor) => shapes(actor),
        Neighbour::Obstacle(obstacle) => (sim.obstacle(obstacle, alpha), sim.obstacle(obstacle, alpha)),
        _ => return Vec::new(),
    };
    match sim.bounds_mode() {
        BoundsMode::Box => vec![(own_box, other_box)],
        BoundsMode::Circle => vec![(own_circle, other_circle)],
        BoundsMode::Mixed if matches!(other_box, AnyShape::Circle(_)) => vec![(own_box, other_circle)],
        BoundsMode::Mixed => vec![(own_circle, other_box)],
        _ => vec![(own_box, other_box), (own_circle, other_circle)],
    }
}

/// `height` is that of what stands on the shapes, which labels keep off.
pub(crate) fn explain(
    a: AnyShape,
    b: AnyShape,
    height: f32,
    frame: &mut Frame,
    labels: &mut Labels,
) -> Explanation {
    [a, b].iter().for_each(|shape| labels.spare(shape.bounds(), height));
    let mut board = Board::new(frame, labels);
    let is_polygon = |shape: AnyShape| match shape {
        AnyShape::Convex(convex) => convex.radius() == 0.0 && convex.corners().len() > 2,
        other => matches!(other, AnyShape::Aabb(_)),
    };
    let point_verdicts = ["The point is outside the circle: apart", "The point is inside the circle: hit"];
    let (title, verdicts) = match (a, b) {
        (AnyShape::Aabb(a), AnyShape::Aabb(b)) => {
            board.two_boxes(a, b);
            ("Box and box", ["A gap on either axis keeps them apart", "No axis has a gap: hit"])
        }
        (AnyShape::Circle(a), AnyShape::Circle(b)) => {
            board.two_circles(a, b);
            ("Circle and circle", ["Farther than the radii reach: apart", "Within the sum of the radii: hit"])
        }
        (AnyShape::Circle(circle), other @ AnyShape::Aabb(_))
        | (other @ AnyShape::Aabb(_), AnyShape::Circle(circle)) => {
            board.circle_and(circle, other, "centre clamped to the box");
            ("Circle and box", point_verdicts)
        }
        (AnyShape::Circle(circle), other) | (other, AnyShape::Circle(circle)) => {
            board.circle_and(circle, other, "its point nearest the centre");
            ("Circle and convex shape", point_verdicts)
        }
        _ if is_polygon(a) && is_polygon(b) => {
            board.separating_axes([a, b].map(|shape| outline_of(&shape, 1.0)));
            ("Separating axes", ["One axis with a gap keeps them apart", "No axis has a gap: hit"])
        }
        _ => {
            if let Some([from, to]) = a.closest_points(&b) {
                board.measure(from, to, "distance between the nearest points");
            }
            ("Nearest points", ["They are some way apart", "There is no distance left: hit"])
        }
    };
    let contact = a.contact(&b);
    if let Some(contact) = &contact {
        board.contact(contact.point, contact.normal, contact.depth);
    }
    board.finish(title, verdicts[usize::from(contact.is_some())], contact.is_some())
}

fn gap_in_words(gap: f32) -> String {
    if gap > 0.0 { format!("gap {gap:.1}") } else { format!("overlap {:.1}", gap.abs()) }
}

impl Board<'_> {
    /// Tries each edge's normal, and draws the one that comes nearest to parting them.
    fn separating_axes(&mut self, polygons: [Vec<Vec2>; 2]) {
        let mut axes: Vec<Vec2> = Vec::new();
        for (&from, &to) in
            polygons.iter().flat_map(|corners| corners.iter().zip(corners.iter().cycle().skip(1)))
        {
            let normal = (from - to).perp().normalize_or(Vec2::X);
            if axes.iter().all(|known| known.perp_dot(normal).abs() > 1e-4) {
                axes.push(normal * normal.y.signum());
            }
        }
        let ends = |corners: &[Vec2], axis: Vec2| {
            let along = |a: &&Vec2, b: &&Vec2| a.dot(axis).total_cmp(&b.dot(axis));
            [corners.iter().min_by(along), corners.iter().max_by(along)]
                .map(|end| end.copied().unwrap_or_default())
        };
        // From where one shadow ends to where the other starts.
        let between = |axis: Vec2| {
            let [a, b] = polygons.each_ref().map(|corners| ends(corners, axis).map(|end| end.dot(axis)));
            if b[0] - a[1] > a[0] - b[1] { [a[1], b[0]] } else { [b[1], a[0]] }
        };
        let gap = |axis: Vec2| between(axis)[1] - between(axis)[0];
        let Some(best) = axes.iter().copied().max_by(|a, b| gap(*a).total_cmp(&gap(*b))) else { return };
        for &axis in &axes {
            let degrees = axis.to_angle().to_degrees().abs() % 180.0;
            self.step(
                if axis == best { X_AXIS } else { UNUSED },
                format!("axis at {degrees:.0}°: {}", gap_in_words(gap(axis))),
            );
        }

        // The axis lies beside both shapes, on the side towards the foot of the picture.
        let aside = best.perp() * if best.perp().dot(vec2(0.2, -1.0)) > 0.0 { 1.0 } else { -1.0 };
        let beyond = polygons.iter().flatten().map(|corner| corner.dot(aside)).fold(f32::MIN, f32::max)
            + 2.0 * CLEARANCE;
        let on_axis = |at: f32, row: f32| best * at + aside * (beyond + 4.0 * row);
        for (row, (corners, color)) in [0.0, 1.0].into_iter().zip(polygons.iter().zip([Y_AXIS, RADIUS])) {
            let ends = ends(corners, best);
            ends.iter().for_each(|&end| self.guide(end, on_axis(end.dot(best), row), color));
            self.line(on_axis(ends[0].dot(best), row), on_axis(ends[1].dot(best), row), color, 4.0);
        }
        let [from, to] = between(best);
        self.line(on_axis(from, 2.0), on_axis(to, 2.0), X_AXIS, 4.0);
        self.label(on_axis(from.midpoint(to), 5.0), X_AXIS, gap_in_words(to - from));
    }

    fn two_boxes(&mut self, a: Aabb, b: Aabb) {
        // Each axis's bar runs between the two sides that would meet first.
        let (start, end) = (a.max.min(b.max), a.min.max(b.min));
        let outside = vec2(a.max.x.max(b.max.x) + CLEARANCE, a.min.y.min(b.min.y) - CLEARANCE);
        for (axis, name, color, away) in [(0, "x", X_AXIS, Vec2::NEG_Y), (1, "y", Y_AXIS, Vec2::X * 2.5)] {
            let moved = |mut point: Vec2, to: f32| {
                point[axis] = to;
                point
            };
            let owner_of_start = if a.max[axis] <= b.max[axis] { a } else { b };
            let owner_of_end = if a.min[axis] >= b.min[axis] { a } else { b };
            for (side, owner) in [(start[axis], owner_of_start), (end[axis], owner_of_end)] {
                let corner = vec2(owner.max.x, owner.min.y);
                self.guide(moved(corner, side), moved(outside, side), color);
            }
            self.line(moved(outside, start[axis]), moved(outside, end[axis]), color, 4.0);
            let bar = Aabb::around(&[start, end].map(|side| moved(outside, side[axis])));
            self.labels.spare(bar.expanded(1.0), 0.0);
            let words = format!("{name} {}", gap_in_words(end[axis] - start[axis]));
            let ranges = format!(
                "{:.1} to {:.1}, and {:.1} to {:.1}",
                a.min[axis], a.max[axis], b.min[axis], b.max[axis]
            );
            self.steps.push((color, format!("{words}   ({ranges})")));
            self.label(moved(outside, (start[axis] + end[axis]) / 2.0) + away * CLEARANCE, color, words);
        }
    }

    fn two_circles(&mut self, a: Circle, b: Circle) {
        let direction = (b.center - a.center).normalize_or(Vec2::X);
        // Side by side, so that an overlap of the radii shows.
        let beside = direction.perp() * 1.6;
        self.line(a.center + beside, a.center + beside + direction * a.radius, RADIUS, 3.0);
        self.line(b.center - beside, b.center - beside - direction * b.radius, RADIUS, 3.0);
        self.measure(a.center, b.center, "distance between centres");
        self.steps.push((
            RADIUS,
            format!("sum of radii {:.1} + {:.1} = {:.1}", a.radius, b.radius, a.radius + b.radius),
        ));
    }

    fn circle_and(&mut self, circle: Circle, other: AnyShape, name: &str) {
        let nearest = other.closest_point(circle.center).unwrap_or(circle.center);
        let direction = (nearest - circle.center).normalize_or(Vec2::X);
        let start = circle.center + direction.perp() * 1.6;
        self.line(start, start + direction * circle.radius, RADIUS, 3.0);
        self.step(bounds::CLEAR, format!("{name} ({:.1}, {:.1})", nearest.x, nearest.y));
        self.measure(circle.center, nearest, "distance from the centre");
        self.line(nearest, nearest, bounds::CLEAR, 11.0);
        self.steps.push((RADIUS, format!("radius {:.1}", circle.radius)));
    }

    fn measure(&mut self, from: Vec2, to: Vec2, name: &str) {
        self.line(from, to, DISTANCE, 2.0);
        self.dot(from, DISTANCE);
        self.dot(to, DISTANCE);
        let distance = from.distance(to);
        let aside = (to - from).normalize_or(Vec2::X).perp();
        self.label(
            from.midpoint(to) - aside * aside.y.signum() * CLEARANCE,
            DISTANCE,
            format!("{distance:.1}"),
        );
        self.steps.push((DISTANCE, format!("{name} {distance:.1}")));
    }

    fn contact(&mut self, point: Vec2, normal: Vec2, depth: f32) {
        self.arrow(point, point + normal * NORMAL_LENGTH.max(depth), CONTACT);
        self.line(point, point + normal * depth, CONTACT, 6.0);
        // Adding zero turns -0.00 into 0.00.
        self.steps.push((
            CONTACT,
            format!("contact normal ({:.2}, {:.2}), depth {depth:.1}", normal.x + 0.0, normal.y + 0.0),
        ));
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::render::Camera;

    fn steps(a: impl collide::Geometry, b: impl collide::Geometry) -> (bool, Vec<String>) {
        let mut frame = Frame::new(Camera::new(Vec3::Z, Vec3::ZERO, 40.0));
        let explanation =
            explain(AnyShape::new(a), AnyShape::new(b), 0.0, &mut frame, &mut Labels::default());
        assert!(!frame.top_lines.is_empty());
        (explanation.hit, explanation.steps.into_iter().map(|(_, text)| text).collect())
    }

    #[test]
    fn boxes_give_each_axis_its_gap_or_overlap() {
        let (hit, steps) = steps(Aabb::from_xywh(0.0, 0.0, 10.0, 10.0), Aabb::from_xywh(14.0, 7.0, 5.0, 5.0));
        assert!(!hit);
        assert_eq!(
            steps,
            ["x gap 4.0   (0.0 to 10.0, and 14.0 to 19.0)", "y overlap 3.0   (0.0 to 10.0, and 7.0 to 12.0)"]
        );
    }

    #[test]
    fn circles_give_the_distance_the_radii_and_the_contact() {
        let (hit, steps) = steps(Circle::new(Vec2::ZERO, 4.0), Circle::new(vec2(3.0, 4.0), 2.0));
        assert!(hit);
        let contact = "contact normal (0.60, 0.80), depth 1.0";
        assert_eq!(steps, ["distance between centres 5.0", "sum of radii 4.0 + 2.0 = 6.0", contact]);
    }

    #[test]
    fn a_circle_and_a_box_give_the_clamped_point() {
        let (hit, steps) = steps(Aabb::from_xywh(-9.0, -9.0, 9.0, 9.0), Circle::new(vec2(3.0, 4.0), 4.5));
        assert!(!hit);
        assert_eq!(
            steps,
            ["centre clamped to the box (0.0, 0.0)", "distance from the centre 5.0", "radius 4.5"]
        );
    }
}
