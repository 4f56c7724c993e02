//! The lessons on collision.

use collide::{Aabb, AnyShape, BroadPhase, Circle, Convex};
use glam::{Vec2, vec2};

use super::{HALF_ROOM, Lesson, Slider, Study, Subject, center_of};
use crate::play::stage::{Board, CLEAR, Explanation, HIT, Labels, MARKER, add_filled, explain};
use crate::render::{Color, Frame, Outline, Pen};

const PLAIN: Color = [0xff, 0xff, 0xff, 255];
const FAINT: Color = [0xa4, 0xae, 0xbe, 255];
const DRAG_OR_KEYS: &str = "Drag a shape, or move it with WASD.";
const MOST_BODIES: usize = 60;

fn aabb(x: f32, y: f32, width: f32, depth: f32) -> AnyShape {
    AnyShape::Aabb(Aabb::from_xywh(x, y, width, depth))
}

fn circle(x: f32, y: f32, radius: f32) -> AnyShape {
    AnyShape::Circle(Circle::new(vec2(x, y), radius))
}

pub(super) const BOXES: Lesson = Lesson {
    title: "Box and box",
    text: "Two upright boxes meet only when their ranges overlap along x and along y. \
        One gap is enough to keep them apart, so the test is four comparisons.",
    hint: DRAG_OR_KEYS,
    slider: None,
    subject: Subject::Shapes(|| vec![aabb(-100.0, -40.0, 80.0, 60.0), aabb(4.0, -4.0, 70.0, 70.0)], pair),
};

pub(super) const CIRCLES: Lesson = Lesson {
    title: "Circle and circle",
    text: "Two circles meet when their centres are no farther apart than the sum of their radii. \
        The line between the centres is also the way to push them apart.",
    hint: DRAG_OR_KEYS,
    slider: None,
    subject: Subject::Shapes(|| vec![circle(-50.0, -25.0, 36.0), circle(46.0, 15.0, 50.0)], pair),
};

pub(super) const CIRCLE_AND_BOX: Lesson = Lesson {
    title: "Circle and box",
    text: "Clamp the circle's centre to the box, and you have the box's nearest point. \
        They meet when that point is inside the circle.",
    hint: DRAG_OR_KEYS,
    slider: None,
    subject: Subject::Shapes(|| vec![circle(-58.0, -50.0, 38.0), aabb(-10.0, -14.0, 100.0, 76.0)], pair),
};

pub(super) const SEPARATING_AXES: Lesson = Lesson {
    title: "Separating axes",
    text: "Two convex shapes are apart exactly when their shadows on some axis have a gap. \
        Only the axes square to an edge need trying, and the one of least overlap is the way out.",
    hint: "Drag a shape, or move it with WASD. [\u{a0}and\u{a0}] turn the box.",
    slider: Some(Slider { label: "turn", range: 0.0..=180.0, step: 1.0, start: 30.0 }),
    subject: Subject::Shapes(
        || {
            let triangle = Convex::hull(&[vec2(10.0, -30.0), vec2(90.0, -30.0), vec2(50.0, 50.0)]);
            [aabb(-90.0, -14.0, 80.0, 48.0)].into_iter().chain(triangle.map(AnyShape::Convex)).collect()
        },
        turned_pair,
    ),
};

pub(super) const TUNNELLING: Lesson = Lesson {
    title: "Tunnelling",
    text: "A fast ball that is tested only where each tick leaves it can jump clean over a thin wall. \
        A sweep tests the whole path of the tick, and finds the moment of contact.",
    hint: "Drag the ball or the wall, or use WASD. [\u{a0}and\u{a0}] change the speed.",
    slider: Some(Slider { label: "units a tick", range: 10.0..=100.0, step: 1.0, start: 60.0 }),
    subject: Subject::Shapes(|| vec![circle(-125.0, 0.0, 10.0), aabb(22.0, -60.0, 4.0, 120.0)], tunnelling),
};

pub(super) const BROAD_PHASE: Lesson = Lesson {
    title: "The broad phase",
    text: "Testing every pair takes work that grows with the square of the crowd. \
        A broad phase first finds the pairs whose boxes overlap, and only those get the exact test.",
    hint: "Drag a circle, or use WASD. [\u{a0}and\u{a0}] change how many there are.",
    slider: Some(Slider { label: "bodies", range: 2.0..=MOST_BODIES as f32, step: 1.0, start: 30.0 }),
    subject: Subject::Shapes(scattered, broad_phase),
};

fn explained(a: AnyShape, b: AnyShape, frame: &mut Frame, labels: &mut Labels) -> Explanation {
    let explanation = explain(a, b, 0.0, frame, labels);
    [a, b].iter().for_each(|shape| add_filled(frame, shape, explanation.hit));
    explanation
}

fn pair(study: &mut Study, _: f32, frame: &mut Frame, labels: &mut Labels) -> Explanation {
    explained(study.shapes[0], study.shapes[1], frame, labels)
}

fn turned_pair(study: &mut Study, degrees: f32, frame: &mut Frame, labels: &mut Labels) -> Explanation {
    let mut turned = arena::Obstacle::new(study.shapes[0]);
    turned.angle = degrees;
    explained(turned.shape_at(0.0), study.shapes[1], frame, labels)
}

fn tunnelling(study: &mut Study, speed: f32, frame: &mut Frame, labels: &mut Labels) -> Explanation {
    let (ball, wall, motion) = (study.shapes[0], study.shapes[1], Vec2::X * speed);
    let ticks = ((HALF_ROOM.x - center_of(&ball).x) / speed).max(1.0) as u32;
    let places: Vec<_> = (0..=ticks).map(|tick| ball.translated(motion * tick as f32)).collect();
    let caught = places.iter().position(|place| place.intersects(&wall));
    let swept = (1..=ticks).find_map(|tick| Some((tick, places[tick as usize - 1].sweep(motion, &wall)?)));

    let mut board = Board::new(frame, labels);
    board.arrow(center_of(&ball), center_of(&places[ticks as usize]), FAINT);
    for shape in places.iter().chain([&wall]) {
        board.labels.spare(shape.bounds(), 0.0);
        add_filled(
            board.frame,
            shape,
            if *shape == wall { caught.is_some() } else { shape.intersects(&wall) },
        );
    }
    board.step(
        FAINT,
        format!("ball {:.0} wide, wall {:.0} thick", ball.bounds().size().x, wall.bounds().size().x),
    );
    board.step(
        CLEAR,
        match caught {
            Some(tick) => format!("testing each place: hit at tick {tick}"),
            None => format!("testing each place: no hit in {ticks} ticks"),
        },
    );
    let Some((tick, hit)) = swept else {
        board.step(MARKER, "sweeping each tick: no hit".into());
        return board.finish("Tunnelling", "Its path misses the wall", false);
    };
    let stopped = places[tick as usize - 1].translated(motion * hit.t);
    let pen = Pen { color: MARKER, width: 3.0, fill: 0.35, hidden: 1.0 };
    board.frame.top_outlines.push(Outline::circle(center_of(&stopped), ball.bounds().size().x / 2.0, pen));
    board.labels.spare(stopped.bounds(), 0.0);
    board.label(center_of(&stopped) + vec2(-24.0, 22.0), MARKER, "the sweep stops it here".into());
    board.step(MARKER, format!("sweeping each tick: hit {:.2} of the way through tick {tick}", hit.t));
    let verdict = if caught.is_some() {
        "Both catch it, and the sweep does so sooner"
    } else {
        "Without the sweep, it tunnels through"
    };
    board.finish("Tunnelling", verdict, true)
}

/// Evenly spread (Roberts's R2 sequence) and then shaken, so that some touch and most do not.
fn scattered() -> Vec<AnyShape> {
    let body = |index: usize| {
        let index = index as f32;
        let shake = vec2((index * 12.9).sin(), (index * 7.3).cos());
        let at = ((vec2(0.754_877, 0.569_840) * index + 0.5).fract_gl() * 2.0 - 1.0) * (HALF_ROOM - 14.0)
            + shake * 14.0;
        circle(at.x, at.y, 12.0 + 3.0 * (index * 4.1).sin())
    };
    (0..MOST_BODIES).map(body).collect()
}

fn broad_phase(study: &mut Study, bodies: f32, frame: &mut Frame, labels: &mut Labels) -> Explanation {
    study.shown = bodies as usize;
    study.chosen = study.chosen.min(study.shown - 1);
    let shapes = &study.shapes[..study.shown];
    let boxes: Vec<_> = shapes.iter().map(AnyShape::bounds).collect();
    let candidates = BroadPhase::new().pairs(&boxes).to_vec();
    let hits: Vec<_> =
        candidates.iter().filter(|[a, b]| shapes[*a as usize].intersects(&shapes[*b as usize])).collect();

    let mut board = Board::new(frame, labels);
    for (index, (shape, bounds)) in (0..).zip(shapes.iter().zip(&boxes)) {
        let is_candidate = candidates.iter().any(|pair| pair.contains(&index));
        let pen = Pen {
            color: if is_candidate { MARKER } else { [0xa4, 0xae, 0xbe, 110] },
            width: 1.0,
            fill: 0.0,
            hidden: 1.0,
        };
        board.frame.outlines.push(Outline::rectangle(bounds.min, bounds.max, pen));
        add_filled(board.frame, shape, hits.iter().any(|pair| pair.contains(&index)));
        // One body's share of all the pairs.
        board.line(center_of(&shapes[study.chosen]), center_of(shape), [0xff, 0xff, 0xff, 40], 1.0);
    }
    for pair in &candidates {
        let [from, to] = pair.map(|body| center_of(&shapes[body as usize]));
        board.line(from, to, if hits.contains(&pair) { HIT } else { MARKER }, 3.0);
    }
    let (count, all) = (shapes.len(), shapes.len() * (shapes.len() - 1) / 2);
    board.step(PLAIN, format!("all pairs: {count} × {} ÷ 2 = {all}", count - 1));
    board.step(
        MARKER,
        format!(
            "pairs tested, whose boxes overlap: {} ({:.1}%)",
            candidates.len(),
            100.0 * candidates.len() as f32 / all as f32
        ),
    );
    board.step([0xff, 0x9c, 0x94, 255], format!("pairs that collide: {}", hits.len()));
    board.finish("The broad phase", "It finds every collision that testing all pairs would", false)
}
