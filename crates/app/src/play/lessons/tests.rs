//! Each lesson's numbers, against values worked out by hand or by brute force.

use glam::vec2;
use md3::{Animation, Part};

use super::*;
use crate::play::game::{Game, Setup};

const SIZE: Vec2 = Vec2::new(600.0, 600.0);

struct Desk {
    room: Classroom,
    game: Game,
}

impl Desk {
    /// Lessons count from 1.
    fn at(lesson: usize) -> Self {
        Self {
            room: Classroom::open(lesson - 1),
            game: Game::start(&Setup { bots: Some(0), ..Setup::default() }).unwrap(),
        }
    }

    fn figure(&self) -> &Drawable {
        self.game.content.drawable(arena::CharacterId(0))
    }

    fn after(&mut self, pointer: Pointer, keys: Vec2) -> (bool, Vec<String>) {
        let content = &self.game.content;
        self.room.compose(
            content,
            content.drawable(arena::CharacterId(0)),
            &Pointer { point_size: 1.0, ..pointer },
            keys,
            SIZE,
        );
        let explanation = self.room.explanation.as_ref().unwrap();
        (explanation.hit, explanation.steps.iter().map(|(_, text)| text.clone()).collect())
    }

    fn numbers(&mut self) -> (bool, Vec<String>) {
        self.after(Pointer::default(), Vec2::ZERO)
    }

    fn drag(&mut self, from: Vec2, by: Vec2) -> (bool, Vec<String>) {
        let [from, to] =
            [from, from + by].map(|point| self.room.camera(SIZE).lens(SIZE).pixel_of(point.extend(0.0)));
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
fn boxes() {
    let (mut desk, y) = (Desk::at(1), "y overlap 24.0   (-40.0 to 20.0, and -4.0 to 66.0)");
    assert_eq!(desk.numbers(), said(false, &["x gap 24.0   (-100.0 to -20.0, and 4.0 to 74.0)", y]));
    let contact = "contact normal (1.00, 0.00), depth 6.0";
    assert_eq!(
        desk.drag(vec2(-60.0, 0.0), vec2(30.0, 0.0)),
        said(true, &["x overlap 6.0   (-70.0 to 10.0, and 4.0 to 74.0)", y, contact])
    );
    assert!(!desk.after(Pointer::default(), Vec2::NEG_X * 0.1).0, "the keys move it 7 units back");
}

#[test]
fn circles() {
    let (mut desk, radii) = (Desk::at(2), "sum of radii 36.0 + 50.0 = 86.0");
    assert_eq!(desk.numbers(), said(false, &["distance between centres 104.0", radii]));
    let contact = "contact normal (0.80, 0.60), depth 6.0";
    assert_eq!(
        desk.drag(vec2(-50.0, -25.0), vec2(32.0, -8.0)),
        said(true, &["distance between centres 80.0", radii, contact])
    );
}

#[test]
fn circle_and_box() {
    let mut desk = Desk::at(3);
    assert_eq!(
        desk.numbers(),
        said(
            false,
            &["centre clamped to the box (-10.0, -14.0)", "distance from the centre 60.0", "radius 38.0"]
        )
    );
    let (hit, steps) = desk.drag(vec2(-58.0, -50.0), vec2(88.0, 6.0));
    assert_eq!(
        (hit, steps[..2].to_vec()),
        said(true, &["centre clamped to the box (30.0, -14.0)", "distance from the centre 30.0"])
    );
}

#[test]
fn separating_axes() {
    let mut desk = Desk::at(4);
    desk.room.value = 0.0;
    // The triangle's sides have the normals (-2, 1) / √5 and (2, 1) / √5, along which the gaps are 56 / √5 and -24 / √5.
    let axes = [
        "axis at 0°: gap 20.0",
        "axis at 153°: gap 25.0",
        "axis at 27°: overlap 10.7",
        "axis at 90°: overlap 64.0",
    ];
    let (hit, mut steps) = desk.numbers();
    steps.sort();
    assert_eq!((hit, steps), said(false, &axes));

    // The least overlap is the depth that `contact` finds by its own means.
    desk.room.nudge(35.0);
    let (hit, steps) = desk.drag(vec2(-50.0, 10.0), vec2(50.0, 0.0));
    let last_number = |step: &String| step.rsplit(' ').next().unwrap().parse::<f32>().unwrap();
    let (contact, axes) = steps.split_last().unwrap();
    assert!(hit && axes.len() == 5);
    assert_eq!(axes.iter().map(last_number).fold(f32::MAX, f32::min), last_number(contact));
}

#[test]
fn tunnelling() {
    let mut desk = Desk::at(5);
    // The ball's front starts 137 short of the wall.
    let sizes = "ball 20 wide, wall 4 thick";
    let swept = "sweeping each tick: hit 0.28 of the way through tick 3";
    assert_eq!(desk.numbers(), said(true, &[sizes, "testing each place: no hit in 4 ticks", swept]));
    desk.room.nudge(-40.0);
    let swept = "sweeping each tick: hit 0.85 of the way through tick 7";
    assert_eq!(desk.numbers(), said(true, &[sizes, "testing each place: hit at tick 7", swept]));
    assert!(!desk.drag(vec2(-125.0, 0.0), vec2(0.0, 80.0)).0);
}

#[test]
fn broad_phase() {
    let mut desk = Desk::at(6);
    for (count, all) in [(30, "all pairs: 30 × 29 ÷ 2 = 435"), (60, "all pairs: 60 × 59 ÷ 2 = 1770")] {
        desk.room.value = count as f32;
        let (steps, shapes) = (desk.numbers().1, &desk.room.study.shapes[..count]);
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
    let mut desk = Desk::at(7);
    let (steps, first) =
        (desk.numbers().1, desk.figure().figure().player().config().clip(Animation::LegsRun).first);
    assert_eq!(steps[0], format!("0.6 × keyframe 2 (frame {} of the file)", first + 2));
    assert_eq!(steps[1], format!("0.4 × keyframe 3 (frame {} of the file)", first + 3));
    let numbers: Vec<f32> = steps[2].split(' ').filter_map(|word| word.parse().ok()).collect();
    let [0.6, from, 0.4, to, mixed] = numbers[..] else { panic!("{}", steps[2]) };
    assert!((from - to).abs() > 3.0 && (0.6 * from + 0.4 * to - mixed).abs() < 0.11, "{}", steps[2]);
    desk.room.nudge(6.0);
    assert!(desk.numbers().1[0].starts_with("1.0 × keyframe 3 "));
}

#[test]
fn tags() {
    let mut desk = Desk::at(8);
    let steps = desk
        .after(
            Pointer { pressed_at: Some(Vec2::ZERO), at: Some(Vec2::X * 150.0), ..Pointer::default() },
            Vec2::ZERO,
        )
        .1;
    let player = desk.figure().figure().player();
    let waist = player
        .model(Part::Legs)
        .tag("tag_torso", player.config().clip(Animation::LegsRun).at(0.1))
        .unwrap()
        .translation;
    assert_eq!(steps[0], format!("tag_torso, on the legs: ({:.1}, {:.1}, {:.1})", waist.x, waist.y, waist.z));
    assert!(
        steps[1].starts_with("tag_head, on the torso") && steps[2].starts_with("tag_weapon, on the torso")
    );
    assert_eq!(steps[3], "torso turned 45° from the legs");
}
