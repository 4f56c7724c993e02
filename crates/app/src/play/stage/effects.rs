//! Bolts in flight, sparks where they strike, and the burst of a death. Each follows from the simulation's state
//! alone, so a pause or a replay shows the same.

use std::f32::consts::TAU;

use arena::{Impact, Sim};
use glam::{Vec2, Vec3};

use crate::render::{Frame, Glow, Lens, Shadow};

const BOLT: [u8; 3] = [0x90, 0xa0, 0xff];
const EMBER: [u8; 3] = [0xff, 0xb8, 0x58];
/// A bolt's tail is as long as it travels in this many seconds.
const BOLT_TAIL: f32 = 0.03;
const SPARK_TAIL: f32 = 0.045;
const SPARK_GRAVITY: f32 = 420.0;
/// Steps of this part of a turn spread evenly, however many there are.
const GOLDEN_TURN: f32 = 0.381_966;

pub(super) fn add(frame: &mut Frame, lens: &Lens, sim: &Sim, alpha: f32) {
    let shows =
        |at: Vec3, extent: f32| lens.view.sees(at, extent) && extent * lens.view.pixels_per_unit(at) > 2.0;
    for shot in sim.projectiles(alpha) {
        let tail = shot.position - shot.velocity.extend(0.0) * shot.age.min(BOLT_TAIL);
        if shows(shot.position, 7.0 + tail.distance(shot.position)) {
            frame.glows.push(Glow { tail, head: shot.position, color: faded(BOLT, 1.0), radius: 7.0 });
        }
    }
    for impact in sim
        .impacts()
        .filter(|impact| shows(impact.position, 30.0) || lens.view.pixels_per_unit(impact.position) > 0.5)
    {
        add_impact(
            frame,
            &impact,
            lens.view.pixels_per_unit(impact.position) > 0.3 && lens.view.sees(impact.position, 160.0),
        );
    }
}

fn faded([red, green, blue]: [u8; 3], opacity: f32) -> [u8; 4] {
    [red, green, blue, (255.0 * opacity) as u8]
}

fn add_impact(frame: &mut Frame, &Impact { position, direction, fatal, age, .. }: &Impact, in_detail: bool) {
    let (progress, (color, size, sparks)) =
        (age / Impact::SECONDS, if fatal { (EMBER, 2.0, 22) } else { (BOLT, 1.0, 8) });
    let flash = (1.0 - 2.2 * progress).max(0.0);
    frame.glows.push(Glow {
        tail: position,
        head: position,
        color: faded(color, flash),
        radius: size * (16.0 + 30.0 * progress),
    });
    if !in_detail {
        return;
    }
    // Sparks come back off a wall, and carry on through a body.
    let carried = direction.extend(0.0) * if fatal { 70.0 } else { -90.0 };
    for spark in 0..sparks {
        let (part, around) = ((spark as f32 + 0.5) / sparks as f32, spark as f32 * GOLDEN_TURN + position.x);
        let velocity = carried
            + (Vec2::from_angle(around * TAU) * (130.0 - 70.0 * part))
                .extend(40.0 + 150.0 * part * size.sqrt());
        let at = |time: f32| {
            (position + velocity * time - Vec3::Z * SPARK_GRAVITY / 2.0 * time * time)
                .max(Vec3::MIN.with_z(0.0))
        };
        frame.glows.push(Glow {
            tail: at((age - SPARK_TAIL).max(0.0)),
            head: at(age),
            color: faded(color, 1.0 - progress),
            radius: 1.6 + size,
        });
    }
    if fatal {
        let center = position.truncate() + direction * 12.0;
        frame.shadows.push(Shadow::blob(center, 26.0, 0.5 * (1.0 - progress)));
        add_shock_ring(frame, center, 14.0 + 70.0 * progress.sqrt(), faded(EMBER, 0.6 * (1.0 - progress)));
    }
}

fn add_shock_ring(frame: &mut Frame, center: Vec2, radius: f32, color: [u8; 4]) {
    const PIECES: u32 = 32;
    for piece in 0..PIECES {
        let ends = [piece, piece + 1].map(|end| Vec2::from_angle(end as f32 * TAU / PIECES as f32) * radius);
        frame.fill_between(
            (ends.map(|end| center + end * 0.7), faded(EMBER, 0.0)),
            (ends.map(|end| center + end), color),
        );
    }
}
