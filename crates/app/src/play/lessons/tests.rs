//! Each lesson's numbers, against values worked out by hand or by brute force.

use glam::{Vec2, vec2};
use md3::Animation;
use md3_wgpu::Drawable;

use super::*;
use crate::platform::Pointer;
use crate::play::game::{Game, Setup};

const SIZE: Vec2 = Vec2::new(600.0, 600.0);

/// A lesson with no window, and the game that lends it a figure.
struct Harness {
    view: LessonView,
    game: Game,
}

impl Harness {
    /// Lessons count from 1.
    fn open(number: usize) -> Self {
        Self {
            view: LessonView::open(number - 1),
            game: Game::start(&Setup { bots: Some(0), ..Setup::default() }).unwrap(),
        }
    }

    fn figure(&self) -> &Drawable {
        self.game.content.drawable(arena::CharacterId(0))
    }

    fn after(&mut self, pointer: Pointer, keys: Vec2) -> (bool, Vec<String>) {
        let content = &self.game.content;
        self.view.compose(
            content,
            content.drawable(arena::CharacterId(0)),
            &Pointer { point_size: 1.0, ..pointer },
            keys,
            SIZE,
        );
        let explanation = self.view.explanation.as_ref().unwrap();
        (explanation.hit, explanation.steps.iter().map(|(_, text)| text.clone()).collect())
    }

    fn numbers(&mut self) -> (bool, Vec<String>) {
        self.after(Pointer::default(), Vec2::ZERO)
    }

    fn drag(&mut self, from: Vec2, by: Vec2) -> (bool, Vec<String>) {
        let [from, to] =
            [from, from + by].map(|point| self.view.camera(SIZE).lens(SIZE).pixel_of(point.extend(0.0)));
        self.after(Pointer { pressed_at: from, at: to, is_over_view: true, ..Pointer::default() }, Vec2::ZERO)
    }
}

fn said(hit: bool, steps: &[&str]) -> (bool, Vec<String>) {
    (hit, steps.iter().map(|&step| step.into()).collect())
}

#[test]
fn every_lesson_has_two_sentences() {
    for lesson in &LESSONS {
        assert_eq!(
            lesson.text.matches(". ").count() + usize::from(lesson.text.ends_with('.')),
            2,
            "{}",
            lesson.title
        );
    }
}

#[test]
fn the_code_on_show_is_collides_own() {
    let without_spaces = |text: &str| text.split_whitespace().collect::<String>();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../collide/src/query/three_tests.rs");
    let source = without_spaces(&std::fs::read_to_string(path).unwrap());
    for (lesson, name) in LESSONS.iter().zip(["box_and_box", "circle_and_circle", "circle_and_box"]) {
        let function = source.split(")fn").find(|function| function.starts_with(name)).unwrap();
        for statement in lesson.code.unwrap().split_inclusive(';') {
            assert!(function.contains(&without_spaces(statement)), "{name} has no `{statement}`");
        }
    }
}

#[test]
fn boxes() {
    let mut lesson = Harness::open(1);
    let y = "y overlap 24.0   (-40.0 to 20.0, and -4.0 to 66.0)";
    assert_eq!(lesson.numbers(), said(false, &["x gap 24.0   (-100.0 to -20.0, and 4.0 to 74.0)", y]));
    let contact = "contact normal (1.00, 0.00), depth 6.0";
    assert_eq!(
        lesson.drag(vec2(-60.0, 0.0), vec2(30.0, 0.0)),
        said(true, &["x overlap 6.0   (-70.0 to 10.0, and 4.0 to 74.0)", y, contact])
    );
    assert!(!lesson.after(Pointer::default(), Vec2::NEG_X * 0.1).0, "the keys move it 7 units back");
}

#[test]
fn circles() {
    let mut lesson = Harness::open(2);
    let radii = "sum of radii 36.0 + 50.0 = 86.0";
    assert_eq!(lesson.numbers(), said(false, &["distance between centres 104.0", radii]));
    let contact = "contact normal (0.80, 0.60), depth 6.0";
    assert_eq!(
        lesson.drag(vec2(-50.0, -25.0), vec2(32.0, -8.0)),
        said(true, &["distance between centres 80.0", radii, contact])
    );
}

#[test]
fn circle_and_box() {
    let mut lesson = Harness::open(3);
    assert_eq!(
        lesson.numbers(),
        said(
            false,
            &["centre clamped to the box (-10.0, -14.0)", "distance from the centre 60.0", "radius 38.0"]
        )
    );
    let (hit, steps) = lesson.drag(vec2(-58.0, -50.0), vec2(88.0, 6.0));
    assert_eq!(
        (hit, steps[..2].to_vec()),
        said(true, &["centre clamped to the box (30.0, -14.0)", "distance from the centre 30.0"])
    );
}

#[test]
fn separating_axes() {
    let mut lesson = Harness::open(4);
    lesson.view.slider = 0.0;
    // The triangle's sides have the normals (-2, 1) / √5 and (2, 1) / √5, along which the gaps are 56 / √5 and -24 / √5.
    let axes = [
        "axis at 0°: gap 20.0",
        "axis at 153°: gap 25.0",
        "axis at 27°: overlap 10.7",
        "axis at 90°: overlap 64.0",
    ];
    let (hit, mut steps) = lesson.numbers();
    steps.sort();
    assert_eq!((hit, steps), said(false, &axes));

    // The least overlap is the depth that `contact` finds by its own means.
    lesson.view.nudge(35.0);
    let (hit, steps) = lesson.drag(vec2(-50.0, 10.0), vec2(50.0, 0.0));
    let last_number = |step: &String| step.rsplit(' ').next().unwrap().parse::<f32>().unwrap();
    let (contact, axes) = steps.split_last().unwrap();
    assert!(hit && axes.len() == 5);
    assert_eq!(axes.iter().map(last_number).fold(f32::MAX, f32::min), last_number(contact));
}

#[test]
fn tunnelling() {
    let mut lesson = Harness::open(5);
    // The ball's front starts 137 short of the wall.
    let sizes = "ball 20 wide, wall 4 thick";
    let swept = "sweeping each tick: hit 0.28 of the way through tick 3";
    assert_eq!(lesson.numbers(), said(true, &[sizes, "testing each place: no hit in 4 ticks", swept]));
    lesson.view.nudge(-40.0);
    let swept = "sweeping each tick: hit 0.85 of the way through tick 7";
    assert_eq!(lesson.numbers(), said(true, &[sizes, "testing each place: hit at tick 7", swept]));
    assert!(!lesson.drag(vec2(-125.0, 0.0), vec2(0.0, 80.0)).0);
}

#[test]
fn a_ball_that_starts_in_the_wall_is_a_hit() {
    for wall_x in [-131.0, -125.0, -119.0] {
        let mut lesson = Harness::open(5);
        let (hit, steps) = lesson.drag(vec2(24.0, 0.0), vec2(wall_x - 24.0, 0.0));
        assert!(hit, "{wall_x}");
        assert_eq!(steps[1], "testing each place: hit at tick 0");
        assert!(lesson.view.explanation.unwrap().verdict.starts_with("It starts in the wall"));
    }
}

#[test]
fn broad_phase() {
    let mut lesson = Harness::open(6);
    for (count, all) in [(30, "all pairs: 30 × 29 ÷ 2 = 435"), (60, "all pairs: 60 × 59 ÷ 2 = 1770")] {
        lesson.view.slider = count as f32;
        let steps = lesson.numbers().1;
        let shapes = &lesson.view.shapes[..count];
        let pairs = || shapes.iter().enumerate().flat_map(|(i, a)| shapes[..i].iter().map(move |b| (a, b)));
        let tested = pairs().filter(|(a, b)| a.bounds().intersects(&b.bounds())).count();
        let colliding = pairs().filter(|(a, b)| a.intersects(*b)).count();
        assert!(0 < colliding && colliding < tested && tested < count * 2, "{colliding}, {tested}");
        assert_eq!((&*steps[0], &steps[2]), (all, &format!("pairs that collide: {colliding}")));
        assert!(steps[1].contains(&format!("overlap: {tested} (")), "{}", steps[1]);
    }
}

#[test]
fn keyframes() {
    let mut lesson = Harness::open(7);
    let steps = lesson.numbers().1;
    let first = lesson.figure().figure().assembly().config().clip(Animation::LegsRun).first;
    assert_eq!(steps[0], format!("0.6 × keyframe 2 (frame {} of the file)", first + 2));
    assert_eq!(steps[1], format!("0.4 × keyframe 3 (frame {} of the file)", first + 3));
    let numbers: Vec<f32> = steps[2].split(' ').filter_map(|word| word.parse().ok()).collect();
    let [0.6, from, 0.4, to, mixed] = numbers[..] else { panic!("{}", steps[2]) };
    assert!((from - to).abs() > 3.0 && (0.6 * from + 0.4 * to - mixed).abs() < 0.11, "{}", steps[2]);
    lesson.view.nudge(6.0);
    assert!(lesson.numbers().1[0].starts_with("1.0 × keyframe 3 "));
}

#[test]
fn tags() {
    let mut lesson = Harness::open(8);
    let steps = lesson
        .after(
            Pointer { pressed_at: Some(Vec2::ZERO), at: Some(Vec2::X * 150.0), ..Pointer::default() },
            Vec2::ZERO,
        )
        .1;
    let player = lesson.figure().figure().assembly();
    let waist = player
        .root()
        .model()
        .tag("tag_torso", player.config().clip(Animation::LegsRun).at(0.1))
        .unwrap()
        .translation;
    assert_eq!(steps[0], format!("tag_torso, on the legs: ({:.1}, {:.1}, {:.1})", waist.x, waist.y, waist.z));
    assert!(
        steps[1].starts_with("tag_head, on the torso") && steps[2].starts_with("tag_weapon, on the torso")
    );
    assert_eq!(steps[3], "torso turned 45° from the legs");
}
