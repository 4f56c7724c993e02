//! What is only for show: paint on the floor, and lamps and cargo beyond the walls.

use std::f32::consts::TAU;

use collide::{Aabb, Circle, Shape};
use glam::{Vec2, vec2};

use super::scenery::{self, WALL_HEIGHT};
use super::shadows;
use crate::render::{Color, ColoredEdge, Frame, Glow, Lens};

const PAINT: Color = [0xd0, 0xac, 0x48, 110];
/// An arena narrower than this has no room for the mark at its centre.
const MIN_MARKED_SIZE: f32 = 600.0;
const LAMP_LIGHT: Color = [0xff, 0xc8, 0x78, 255];
const LAMP_HEIGHT: f32 = 2.0 * WALL_HEIGHT;
/// Each wall is cut into bays of about this length, and each bay has a lamp and a heap of cargo.
const BAY_LENGTH: f32 = 170.0;
/// With fewer pixels than this to a unit, there is nothing to make out.
const MIN_SCALE: f32 = 0.1;

/// A crate or a tank in the yard.
struct Cargo {
    /// How far it stands out from the wall, and along the wall from the middle of its bay.
    place: Vec2,
    width: f32,
    height: f32,
    is_round: bool,
}

/// The heaps of four bays in a row. The fifth repeats the first.
const HEAPS: [&[Cargo]; 4] = [
    &[
        Cargo { place: vec2(96.0, -18.0), width: 64.0, height: 56.0, is_round: false },
        Cargo { place: vec2(84.0, 38.0), width: 40.0, height: 36.0, is_round: false },
    ],
    &[Cargo { place: vec2(150.0, 0.0), width: 96.0, height: 110.0, is_round: true }],
    &[
        Cargo { place: vec2(80.0, 20.0), width: 44.0, height: 44.0, is_round: false },
        Cargo { place: vec2(210.0, -30.0), width: 96.0, height: 84.0, is_round: false },
    ],
    &[
        Cargo { place: vec2(104.0, -30.0), width: 52.0, height: 70.0, is_round: true },
        Cargo { place: vec2(112.0, 30.0), width: 52.0, height: 70.0, is_round: true },
    ],
];

/// Adds what surrounds an arena of that size.
pub(super) fn add(frame: &mut Frame, lens: &Lens, size: Vec2) {
    if size.min_element() >= MIN_MARKED_SIZE {
        // A game starts at this mark.
        paint_ring(frame, Circle::new(Vec2::ZERO, 104.0), 4.0, 1.0);
        paint_ring(frame, Circle::new(Vec2::ZERO, 92.0), 8.0, 0.25);
    }
    // The camera looks over the south wall, where anything would hide the floor.
    for outward in [Vec2::X, Vec2::Y, Vec2::NEG_X] {
        add_bays(frame, lens, size, outward);
    }
}

/// Paints a ring of dashes, `width` wide outside a circle. Each dash goes `filled` of the way to the next.
pub(super) fn paint_ring(frame: &mut Frame, Circle { center, radius }: Circle, width: f32, filled: f32) {
    const DASHES: u32 = 48;
    for dash in 0..DASHES {
        let directions =
            [0.0, filled].map(|along| Vec2::from_angle((dash as f32 + along) * TAU / DASHES as f32));
        let arc =
            |radius: f32| ColoredEdge { ends: directions.map(|out| center + out * radius), color: PAINT };
        frame.fill_between(arc(radius), arc(radius + width));
    }
}

/// Adds the bays beyond the wall on one side.
fn add_bays(frame: &mut Frame, lens: &Lens, size: Vec2, outward: Vec2) {
    let wall_middle = outward * size / 2.0;
    let along = outward.perp();
    let wall_length = size.dot(along.abs());
    let bays = (wall_length / BAY_LENGTH).round().max(1.0);
    for bay in 0..bays as usize {
        let start = wall_middle + along * wall_length * (bay as f32 / bays - 0.5);
        let pixels_per_unit = lens.view.pixels_per_unit(start.extend(0.0));
        if pixels_per_unit <= MIN_SCALE || !lens.view.sees(start.extend(0.0), 2.5 * BAY_LENGTH) {
            continue;
        }
        add_lamp(frame, lens, start + outward * 30.0, pixels_per_unit);
        let middle = start + along * wall_length / bays / 2.0;
        for cargo in HEAPS[bay % HEAPS.len()] {
            add_cargo(frame, lens, cargo, middle + outward.rotate(cargo.place), pixels_per_unit);
        }
    }
}

fn add_lamp(frame: &mut Frame, lens: &Lens, foot: Vec2, pixels_per_unit: f32) {
    if lens.view.sees(foot.extend(LAMP_HEIGHT / 2.0), LAMP_HEIGHT) {
        let post = Shape::Circle(Circle::new(foot, 9.0));
        scenery::add_prop(frame, &post, LAMP_HEIGHT, 0.9, pixels_per_unit);
        frame.glows.push(Glow::round(foot.extend(LAMP_HEIGHT + 3.0), LAMP_LIGHT, 26.0));
    }
}

fn add_cargo(frame: &mut Frame, lens: &Lens, cargo: &Cargo, center: Vec2, pixels_per_unit: f32) {
    if !lens.view.sees(center.extend(0.0), cargo.width + cargo.height) {
        return;
    }
    let half_width = cargo.width / 2.0;
    let shape = if cargo.is_round {
        Shape::Circle(Circle::new(center, half_width))
    } else {
        Shape::Aabb(Aabb::new(center - half_width, center + half_width))
    };
    // The farther it is from the wall's lamps, the darker.
    let light = 0.72 - cargo.place.x / 600.0;
    scenery::add_prop(frame, &shape, cargo.height, light, pixels_per_unit);
    shadows::add(frame, &shape, cargo.height, pixels_per_unit);
}
