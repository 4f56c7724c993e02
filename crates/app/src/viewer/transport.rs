//! The timeline's controls.

use egui::{Button, ComboBox, RichText, Slider, SliderClamping};
use md3::{Animation, Blend, Clip};

use super::timeline::Timeline;
use crate::content::Subject;
use crate::ui::DIM;

const ALL_FRAMES: &str = "All frames";
const SPEEDS: [f32; 5] = [0.1, 0.25, 0.5, 1.0, 2.0];
const READOUT_WIDTH: f32 = 112.0;

pub(super) fn show(ui: &mut egui::Ui, subject: &Subject, timeline: &mut Timeline) {
    let clips = timeline.clips(subject);
    ui.add_space(6.0);
    ui.horizontal_wrapped(|ui| {
        if ui.button("‹ Step").on_hover_text("The keyframe before (Left)").clicked() {
            timeline.step(clips, false);
        }
        let play = Button::new(if timeline.playing { "Pause" } else { "Play" }).min_size([54.0, 0.0].into());
        timeline.playing ^= ui.add(play).on_hover_text("Space").clicked();
        if ui.button("Step ›").on_hover_text("The next keyframe (Right)").clicked() {
            timeline.step(clips, true);
        }
        ComboBox::from_id_salt("speed").width(56.0).selected_text(format!("{}×", timeline.speed)).show_ui(
            ui,
            |ui| {
                for speed in SPEEDS {
                    ui.selectable_value(&mut timeline.speed, speed, format!("{speed}×"));
                }
            },
        );
        ui.checkbox(&mut timeline.interpolate, "Interpolate");
    });
    let frames = timeline.frames(clips);
    let lanes = if subject.asset.player().is_some() { 2 } else { 1 };
    for lane in 0..lanes {
        ui.horizontal(|ui| {
            if let Some(player) = subject.asset.player() {
                animation_menu(ui, player, timeline, lane);
            }
            scrubber(ui, timeline, lane, clips[lane], frames[lane]);
        });
    }
    ui.add_space(4.0);
}

fn animation_menu(ui: &mut egui::Ui, player: &md3::Player, timeline: &mut Timeline, lane: usize) {
    let moves = [Animation::moves_legs, Animation::moves_torso][lane];
    let name = |animation: Option<Animation>| animation.map_or(ALL_FRAMES, Animation::name);
    let current = timeline.lanes[lane].animation;
    ComboBox::from_id_salt(lane).width(132.0).height(540.0).selected_text(name(current)).show_ui(ui, |ui| {
        for animation in
            player.config().listed().iter().copied().filter(|&a| moves(a)).map(Some).chain([None])
        {
            if ui.selectable_label(animation == current, name(animation)).clicked() {
                timeline.choose(lane, animation);
            }
        }
    });
}

fn scrubber(ui: &mut egui::Ui, timeline: &mut Timeline, lane: usize, clip: Clip, at: Blend) {
    // A loop's last blend runs back to its start.
    let end = if clip.looping > 0 { clip.count as f32 - 0.01 } else { clip.count.saturating_sub(1) as f32 };
    let mut step = timeline.lanes[lane].step;
    ui.spacing_mut().slider_width = (ui.available_width() - READOUT_WIDTH).max(30.0);
    let slider = Slider::new(&mut step, 0.0..=end.max(0.01))
        .show_value(false)
        .smart_aim(false)
        .clamping(SliderClamping::Edits);
    if ui.add(slider.trailing_fill(true)).changed() {
        timeline.scrub(lane, step);
    }
    let readout = RichText::new(format!("{:>3} {:.2} {}", at.from, at.weight, at.to)).monospace().color(DIM);
    let Blend { from, to, weight } = at;
    ui.label(readout).on_hover_text(format!(
        "{:.2} of frame {from} and {weight:.2} of frame {to}, at {} fps",
        1.0 - weight,
        clip.fps
    ));
}
