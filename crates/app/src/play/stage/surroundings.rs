//! What is only for show: paint on the floor, and lamps and cargo beyond the walls.

use std::f32::consts::TAU;

use collide::{Aabb, AnyShape, Circle};
use glam::{Vec2, vec2};

use super::obstacles::add_shadow;
use crate::content::{Placement, WALL_HEIGHT};
use crate::render::{Color, Frame, Glow, Lens};

const PAINT: Color = [0xd0, 0xac, 0x48, 110];
const LAMP: Color = [0xff, 0xc8, 0x78, 255];
const LAMP_HEIGHT: f32 = 2.0 * WALL_HEIGHT;
/// Along each wall, a lamp and some cargo come about this often.
const BAY: f32 = 170.0;
/// Seen smaller than this many pixels to a unit, there is nothing to make out.
const LEAST_SCALE: f32 = 0.1;

/// A ring of dashes, each `filled` of the way to the next.
pub(super) fn paint_ring(frame: &mut Frame, Circle { center, radius }: Circle, width: f32, filled: f32) {
    const DASHES: u32 = 48;
    for dash in 0..DASHES {
        let ends = [0.0, filled].map(|along| Vec2::from_angle((dash as f32 + along) * TAU / DASHES as f32));
        let [inner, outer] =
            [radius, radius + width].map(|radius| (ends.map(|end| center + end * radius), PAINT));
        frame.fill_between(inner, outer);
    }
}

/// The mark at the centre, where a game starts.
pub(super) fn paint_floor(frame: &mut Frame, size: Vec2) {
    if size.min_element() >= 600.0 {
        paint_ring(frame, Circle::new(Vec2::ZERO, 104.0), 4.0, 1.0);
        paint_ring(frame, Circle::new(Vec2::ZERO, 92.0), 8.0, 0.25);
    }
}

pub(super) fn add_yard(frame: &mut Frame, lens: &Lens, size: Vec2) {
    // The camera looks over the south wall, where anything would hide the floor.
    for outward in [Vec2::X, Vec2::Y, Vec2::NEG_X] {
        let (wall, along) = (outward * size / 2.0, outward.perp());
        let length = size.dot(along.abs());
        let bays = (length / BAY).round().max(1.0);
        for bay in 0..bays as u32 {
            let start = wall + along * length * (bay as f32 / bays - 0.5);
            let scale = lens.view.pixels_per_unit(start.extend(0.0));
            if scale > LEAST_SCALE && lens.view.sees(start.extend(0.0), 2.5 * BAY) {
                add_lamp(frame, lens, start + outward * 30.0, scale);
                add_cargo(frame, lens, start + along * length / bays / 2.0, outward, bay, scale);
            }
        }
    }
}

fn add_lamp(frame: &mut Frame, lens: &Lens, at: Vec2, scale: f32) {
    if !lens.view.sees(at.extend(LAMP_HEIGHT / 2.0), LAMP_HEIGHT) {
        return;
    }
    add_prop(frame, AnyShape::Circle(Circle::new(at, 9.0)), LAMP_HEIGHT, 0.9, scale);
    let top = at.extend(LAMP_HEIGHT + 3.0);
    frame.glows.push(Glow { tail: top, head: top, color: LAMP, radius: 26.0 });
}

/// A different heap in each of four bays.
fn add_cargo(frame: &mut Frame, lens: &Lens, at: Vec2, outward: Vec2, bay: u32, scale: f32) {
    /// How far out and along it stands, its width and height, and whether it is round.
    type Cargo = (f32, f32, f32, f32, bool);
    const HEAPS: [&[Cargo]; 4] = [
        &[(96.0, -18.0, 64.0, 56.0, false), (84.0, 38.0, 40.0, 36.0, false)],
        &[(150.0, 0.0, 96.0, 110.0, true)],
        &[(80.0, 20.0, 44.0, 44.0, false), (210.0, -30.0, 96.0, 84.0, false)],
        &[(104.0, -30.0, 52.0, 70.0, true), (112.0, 30.0, 52.0, 70.0, true)],
    ];
    for &(out, along, width, height, is_round) in HEAPS[bay as usize % HEAPS.len()] {
        let center = at + outward.rotate(vec2(out, along));
        if !lens.view.sees(center.extend(0.0), width + height) {
            continue;
        }
        let shape = match is_round {
            true => AnyShape::Circle(Circle::new(center, width / 2.0)),
            false => AnyShape::Aabb(Aabb::new(center - width / 2.0, center + width / 2.0)),
        };
        add_prop(frame, shape, height, 0.72 - out / 600.0, scale);
        add_shadow(frame, &shape, height, scale);
    }
}

fn add_prop(frame: &mut Frame, shape: AnyShape, height: f32, light: f32, scale: f32) {
    let (prop, mut placement) = Placement::of(&shape, height, scale);
    placement.light = light;
    frame.props[prop as usize].push(placement);
}
