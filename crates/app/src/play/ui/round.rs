//! Survival's display: health, wave and score; what is announced; and the flash of a blow.

use std::f32::consts::TAU;

use arena::{Sim, TICK_RATE};
use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, RichText, Sense, Shape, vec2};

use super::{ACCENT, Card, DIM, Hud, TEXT, TROUBLE, color};
use crate::play::Command;
use crate::play::stage::color_of;
use crate::play::survival::{CueKind, MAX_HEALTH, PickupKind, Survival};
use crate::render::Lens;

const BAR_SIZE: egui::Vec2 = vec2(180.0, 12.0);
const BAR_BACK: Color32 = Color32::from_rgb(0x30, 0x36, 0x42);
const BLOOD: Color32 = Color32::from_rgb(0xc0, 0x10, 0x18);
/// At this health or less, the bar and the window's edge turn red.
const LOW_HEALTH: u32 = 30;
const FLASH_SECONDS: f32 = 0.5;
/// Only the newest so many cues rise as words, or a blast would hide the fight.
const MAX_WORDS: usize = 12;
/// Enemies out of view share one arrow for each of so many directions.
const ARROW_DIRECTIONS: usize = 24;
/// An arrow is largest for an enemy that is the first of these distances away, and smallest from the second on.
const ARROW_DISTANCES: [f32; 2] = [300.0, 900.0];

/// What each of the first waves is announced with.
const ADVICE: [&str; 4] = [
    "Hold {fire} to fire. Shots go to the marked enemy",
    "Chargers: step out of the lane",
    "Gunners: their shots are slow",
    "Brutes: lead them into a closing door",
];

/// The contents of the card in the top left corner.
pub(super) fn status(ui: &mut egui::Ui, hud: &Hud<'_>, survival: &Survival) {
    let round = survival.round;
    let health_color = if round.health > LOW_HEALTH { color(color_of(PickupKind::Health)) } else { TROUBLE };
    ui.label(RichText::new(format!("Health: {}", round.health)).size(17.0).color(health_color));
    bar(ui, round.health as f32 / MAX_HEALTH as f32, BAR_SIZE, health_color);
    ui.add_space(4.0);
    ui.label(RichText::new(format!("Score: {}", round.score)).size(17.0));
    if let Some(best) = hud.best {
        ui.colored_label(DIM, format!("Best: {}", best.score));
    }
    let enemies = survival.enemies.len() as u32 + survival.wave.still_to_come();
    ui.label(format!("Wave: {}   Enemies: {enemies}", round.wave));

    let now = hud.game.sim().tick_count();
    for (kind, until) in
        [(PickupKind::RapidFire, survival.rapid_until), (PickupKind::Blasts, survival.blasts_until)]
    {
        if now < until && !round.over {
            ui.colored_label(color(color_of(kind)), kind.name());
            let share = (until - now) as f32 / PickupKind::POWER_TICKS as f32;
            bar(ui, share, vec2(BAR_SIZE.x, 4.0), color(color_of(kind)));
        }
    }
}

fn bar(ui: &mut egui::Ui, share: f32, size: egui::Vec2, fill: Color32) {
    let (whole, _) = ui.allocate_exact_size(size, Sense::hover());
    ui.painter().rect_filled(whole, 2.0, BAR_BACK);
    ui.painter().rect_filled(whole.with_max_x(whole.left() + size.x * share), 2.0, fill);
}

/// Shows all that lies over the picture.
pub(super) fn overlay(
    context: &egui::Context,
    hud: &Hud<'_>,
    survival: &Survival,
    commands: &mut Vec<Command>,
) {
    let painter = context.layer_painter(egui::LayerId::background());
    let window = context.content_rect();
    let ticks = hud.composer.frame.time * f64::from(TICK_RATE);
    paint_red_edge(&painter, window, survival, ticks);
    let lens = hud.composer.frame.camera.lens(glam::vec2(window.width(), window.height()));
    paint_words(&painter, &lens, survival, ticks);
    paint_unseen_enemies(&painter, &lens, window, hud.game.sim(), survival);

    let round = survival.round;
    if round.over {
        Card::controls("round", Align2::CENTER_TOP).lowered(window.height() * 0.2).show(context, |ui| {
            outcome(ui, hud, survival, commands);
        });
    } else if survival.wave.is_announced(hud.game.sim().tick_count()) {
        let place = Pos2::new(window.center().x, window.height() * 0.27);
        paint_shadowed(&painter, place, &format!("Wave {}", round.wave), 40.0, ACCENT);
        if let Some(advice) = ADVICE.get(round.wave as usize - 1) {
            paint_shadowed(&painter, place + vec2(0.0, 36.0), &hud.keys.fill(advice), 17.0, TEXT);
        }
    }
}

fn outcome(ui: &mut egui::Ui, hud: &Hud<'_>, survival: &Survival, commands: &mut Vec<Command>) {
    let round = survival.round;
    ui.set_width(230.0);
    ui.vertical_centered(|ui| {
        ui.label(RichText::new(format!("You fell in wave {}", round.wave)).size(22.0));
        ui.label(RichText::new(format!("Score: {}", round.score)).size(17.0));
        if hud.best.is_some_and(|best| best.score > best.earlier) {
            ui.colored_label(ACCENT, "Your best yet");
        }
        ui.add_space(6.0);
        if ui.button(RichText::new(hud.keys.fill("{J}: play again")).size(15.0)).clicked() {
            commands.push(Command::Survival);
        }
    });
}

/// The window's edge flashes at a blow, and stays a little red while health is low.
fn paint_red_edge(painter: &Painter, window: Rect, survival: &Survival, ticks: f64) {
    let blows = survival.cues.iter().filter(|cue| cue.kind == CueKind::PlayerHurt);
    let at_rest = if survival.round.health <= LOW_HEALTH { 0.4 } else { 0.0 };
    let strength = blows.map(|blow| 1.0 - blow.age(ticks) / FLASH_SECONDS).fold(at_rest, f32::max);
    if strength <= 0.0 {
        return;
    }
    let inner = window.shrink(window.size().min_elem() * 0.22);
    let corners = |rect: Rect| [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
    let mut mesh = Mesh::default();
    for (outer, inner) in corners(window).into_iter().zip(corners(inner)) {
        let first = mesh.vertices.len() as u32;
        let next = (first + 2) % 8;
        mesh.colored_vertex(outer, BLOOD.gamma_multiply(0.55 * strength));
        mesh.colored_vertex(inner, Color32::TRANSPARENT);
        mesh.add_triangle(first, first + 1, next);
        mesh.add_triangle(first + 1, next + 1, next);
    }
    painter.add(Shape::mesh(mesh));
}

/// Points and the names of pickups rise from where they were won.
fn paint_words(painter: &Painter, lens: &Lens, survival: &Survival, ticks: f64) {
    let words = survival.cues.iter().rev().filter_map(|cue| match cue.kind {
        CueKind::Death { points: points @ 1.., .. } => Some((cue, format!("+{points}"), ACCENT)),
        CueKind::Taken(kind) => Some((cue, kind.name().into(), color(color_of(kind)))),
        _ => None,
    });
    for (cue, text, tint) in words.take(MAX_WORDS) {
        let age = cue.age(ticks);
        if let Some(pixel) = lens.pixel_of(cue.place.center.extend(60.0 + 50.0 * age)) {
            let opacity = (2.5 * (1.0 - age)).clamp(0.0, 1.0);
            paint_shadowed(painter, Pos2::new(pixel.x, pixel.y), &text, 15.0, tint.gamma_multiply(opacity));
        }
    }
}

/// Arrows at the window's edge point to the enemies beyond it, and grow as those come nearer.
fn paint_unseen_enemies(painter: &Painter, lens: &Lens, window: Rect, sim: &Sim, survival: &Survival) {
    let Some(player) = sim.player().filter(|_| !survival.round.over) else { return };
    let player = sim.summary(player, 1.0).position;
    let on_screen = |place: glam::Vec3| lens.pixel_of(place).map(|pixel| Pos2::new(pixel.x, pixel.y));
    let Some(from) = on_screen(player) else { return };

    let mut nearest: [Option<(f32, egui::Vec2)>; ARROW_DIRECTIONS] = [None; _];
    for &id in survival.enemies.keys() {
        let place = sim.summary(id, 1.0).position;
        if on_screen(place).is_some_and(|point| window.contains(point)) {
            continue;
        }
        // A place behind the camera has no pixel, but one step towards it has.
        let Some(step) = on_screen(player + (place - player).normalize_or_zero()) else { continue };
        let direction = (step - from).normalized();
        let distance = place.distance(player);
        let sector = &mut nearest
            [((direction.angle() / TAU + 1.0) * ARROW_DIRECTIONS as f32) as usize % ARROW_DIRECTIONS];
        if sector.is_none_or(|(other, _)| distance < other) {
            *sector = Some((distance, direction));
        }
    }

    let edge = window.shrink(8.0);
    for (distance, direction) in nearest.into_iter().flatten() {
        let size = egui::remap_clamp(distance, ARROW_DISTANCES[0]..=ARROW_DISTANCES[1], 20.0..=9.0);
        let tip = edge.intersects_ray_from_center(direction);
        let base = tip - direction * size;
        let aside = direction.rot90() * size * 0.45;
        let rim = egui::Stroke::new(1.5, Color32::BLACK);
        painter.add(Shape::convex_polygon(vec![tip, base - aside, base + aside], TROUBLE, rim));
    }
}

/// Text that reads on any background.
fn paint_shadowed(painter: &Painter, middle: Pos2, text: &str, size: f32, tint: Color32) {
    let shadow = Color32::from_black_alpha(tint.a());
    for (offset, tint) in [(vec2(1.5, 1.5), shadow), (vec2(-0.5, -0.5), shadow), (vec2(0.0, 0.0), tint)] {
        painter.text(middle + offset, Align2::CENTER_CENTER, text, FontId::proportional(size), tint);
    }
}
