//! Works through the collision test between the player and its nearest neighbour, on the floor and in words.

use collide::{Aabb, Circle, Shape};
use glam::{Vec2, vec2};

use super::{Label, bounds};
use crate::render::{Color, Frame, Line};
use arena::{BoundsMode, Neighbour, Sim};

const X_AXIS: Color = [0xff, 0xd0, 0x40, 255];
const Y_AXIS: Color = [0x90, 0xf0, 0x70, 255];
const DISTANCE: Color = [0xff, 0xff, 0xff, 255];
const RADIUS: Color = [0xff, 0xa8, 0x50, 255];
const CONTACT: Color = [0xe0, 0x98, 0xff, 255];
/// How far outside the shapes a measuring bar lies.
const CLEARANCE: f32 = 7.0;
const NORMAL_LENGTH: f32 = 22.0;

/// One test, step by step.
#[derive(Debug)]
pub(crate) struct Explanation {
    pub title: &'static str,
    /// Each in the colour of what it describes on the floor.
    pub steps: Vec<(Color, String)>,
    pub verdict: &'static str,
    pub hit: bool,
}

/// The tests that the bounds mode runs between the player and its nearest neighbour.
pub(super) fn tests_of_player(sim: &Sim, alpha: f32) -> Vec<(Shape, Shape)> {
    let Some((player, neighbour)) =
        sim.player().and_then(|player| Some((player, sim.nearest_neighbour(player)?)))
    else {
        return Vec::new();
    };
    let shapes = |actor| {
        let (aabb, circle) = sim.bounds(actor, alpha);
        (Shape::from(aabb), Shape::from(circle))
    };
    let (own_box, own_circle) = shapes(player);
    let (other_box, other_circle) = match neighbour {
        Neighbour::Actor(actor) => shapes(actor),
        Neighbour::Obstacle(obstacle) => (sim.obstacles()[obstacle], sim.obstacles()[obstacle]),
        _ => return Vec::new(),
    };
    match sim.bounds_mode() {
        BoundsMode::Box => vec![(own_box, other_box)],
        BoundsMode::Circle => vec![(own_circle, other_circle)],
        BoundsMode::Mixed if matches!(other_box, Shape::Circle(_)) => vec![(own_box, other_circle)],
        BoundsMode::Mixed => vec![(own_circle, other_box)],
        _ => vec![(own_box, other_box), (own_circle, other_circle)],
    }
}

pub(super) fn explain(a: Shape, b: Shape, frame: &mut Frame, labels: &mut Vec<Label>) -> Explanation {
    let mut board = Board { frame, labels, steps: Vec::new() };
    let (title, verdicts) = match (a, b) {
        (Shape::Aabb(a), Shape::Aabb(b)) => {
            board.two_boxes(a, b);
            ("Box and box", ["A gap on either axis keeps them apart", "No axis has a gap: hit"])
        }
        (Shape::Circle(a), Shape::Circle(b)) => {
            board.two_circles(a, b);
            ("Circle and circle", ["Farther than the radii reach: apart", "Within the sum of the radii: hit"])
        }
        (Shape::Circle(circle), Shape::Aabb(aabb)) | (Shape::Aabb(aabb), Shape::Circle(circle)) => {
            board.circle_and_box(circle, aabb);
            (
                "Circle and box",
                ["The point is outside the circle: apart", "The point is inside the circle: hit"],
            )
        }
    };
    let contact = a.contact(&b);
    if let Some(contact) = &contact {
        board.contact(contact.point, contact.normal, contact.depth);
    }
    let hit = contact.is_some();
    Explanation { title, steps: board.steps, verdict: verdicts[usize::from(hit)], hit }
}

struct Board<'a> {
    frame: &'a mut Frame,
    labels: &'a mut Vec<Label>,
    steps: Vec<(Color, String)>,
}

impl Board<'_> {
    fn line(&mut self, start: Vec2, end: Vec2, color: Color, width: f32) {
        self.frame.top_lines.push(Line { start: start.extend(0.0), end: end.extend(0.0), color, width });
    }

    fn dot(&mut self, at: Vec2, color: Color) {
        self.line(at, at, color, 8.0);
    }

    fn label(&mut self, at: Vec2, color: Color, text: String) {
        self.labels.push(Label { at: at.extend(0.0), text, color });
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
                self.line(
                    moved(corner, side),
                    moved(outside, side),
                    [color[0], color[1], color[2], 150],
                    1.2,
                );
            }
            self.line(moved(outside, start[axis]), moved(outside, end[axis]), color, 4.0);
            let gap = end[axis] - start[axis];
            let words = if gap > 0.0 {
                format!("{name} gap {gap:.1}")
            } else {
                format!("{name} overlap {:.1}", gap.abs())
            };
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

    fn circle_and_box(&mut self, circle: Circle, aabb: Aabb) {
        let clamped = circle.center.clamp(aabb.min, aabb.max);
        let direction = (clamped - circle.center).normalize_or(Vec2::X);
        let start = circle.center + direction.perp() * 1.6;
        self.line(start, start + direction * circle.radius, RADIUS, 3.0);
        self.steps
            .push((bounds::CLEAR, format!("centre clamped to the box ({:.1}, {:.1})", clamped.x, clamped.y)));
        self.measure(circle.center, clamped, "distance from the centre");
        self.line(clamped, clamped, bounds::CLEAR, 11.0);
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
        let tip = point + normal * NORMAL_LENGTH.max(depth);
        self.line(point, tip, CONTACT, 2.0);
        self.line(point, point + normal * depth, CONTACT, 6.0);
        for side in [-1.0, 1.0] {
            self.line(tip, tip - normal * 4.0 + normal.perp() * side * 2.5, CONTACT, 2.0);
        }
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

    fn steps(a: impl Into<Shape>, b: impl Into<Shape>) -> (bool, Vec<String>) {
        let mut frame = Frame::new(Camera::new(Vec3::Z, Vec3::ZERO, 40.0));
        let explanation = explain(a.into(), b.into(), &mut frame, &mut Vec::new());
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
