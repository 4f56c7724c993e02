//! Headings and turns.

use md3::{Angle, glam::Vec2};

#[test]
fn directions_agree_with_the_standard_library() {
    for step in -7200..7200 {
        let degrees = step as f32 / 10.0;
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let direction = Angle::from_degrees(degrees).direction();
        assert!(direction.abs_diff_eq(Vec2::new(cos as f32, sin as f32), 3e-7), "{degrees}: {direction}");
    }
}

#[test]
fn the_axes_are_exact() {
    for (degrees, axis) in [(0.0, Vec2::X), (90.0, Vec2::Y), (180.0, Vec2::NEG_X), (-90.0, Vec2::NEG_Y)] {
        assert_eq!(Angle::from_degrees(degrees).direction(), axis);
    }
}

#[test]
fn degrees_read_back_within_one_turn() {
    for (written, read) in [(57.0, 57.0), (0.1, 0.1), (-90.0, 270.0), (720.0, 0.0), (-1e-6, 0.0)] {
        assert_eq!(Angle::from_degrees(written).degrees(), read);
    }
}

#[test]
fn approaching_takes_the_short_way_and_arrives_exactly() {
    let [goal, slowest, fastest] = [10.0, 2.0, 4.0].map(Angle::from_degrees);
    let mut angle = Angle::from_degrees(350.0).approach(goal, slowest, fastest, 1.0 / 60.0);
    assert_eq!(angle.degrees(), 354.0);
    for _ in 0..10 {
        angle = angle.approach(goal, slowest, fastest, 1.0 / 60.0);
    }
    assert_eq!(angle, goal);
}
