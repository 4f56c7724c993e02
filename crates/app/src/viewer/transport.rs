//! The timeline's controls.

use egui::{Atom, Button, ComboBox, RichText, Slider, SliderClamping};
use md3::{Animation, Blend, Clip, NamedClip, Part};

use super::timeline::Timeline;
use crate::content::Subject;
use crate::play::ui::DIM;

const ALL_FRAMES: &str = "All frames";
const SPEEDS: [f32; 5] = [0.1, 0.25, 0.5, 1.0, 2.0];
const MENU_WIDTH: f32 = 300.0;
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
            if !subject.asset.clips().is_empty() {
                animation_menu(ui, subject, timeline, lane);
            }
            scrubber(ui, timeline, lane, clips[lane], frames[lane]);
        });
    }
    ui.add_space(4.0);
}

/// A lane's clips: those with a row, then those that the game makes from other rows.
fn clips_of(subject: &Subject, lane: usize) -> Vec<&NamedClip> {
    let asset = &subject.asset;
    let made =
        [Animation::LegsBackCr, Animation::LegsBackWalk].into_iter().filter(|_| asset.player().is_some());
    let mut clips: Vec<_> = asset.clips().iter().collect();
    for made in made.flat_map(|animation| asset.clip(animation.name())) {
        if !clips.contains(&made) {
            clips.push(made);
        }
    }
    clips.retain(|clip| [clip.moves_legs, clip.moves_torso][lane]);
    clips
}

fn animation_menu(ui: &mut egui::Ui, subject: &Subject, timeline: &mut Timeline, lane: usize) {
    let current = timeline.lanes[lane].animation.clone();
    let config = subject.drawable.figure().assembly().config();
    // It opens upwards, and scrolls when the window has no room for it.
    let room = (ui.cursor().top() - 24.0).max(60.0);
    let menu = ComboBox::from_id_salt(lane).width(132.0).height(room).truncate();
    let with_scroll_bar = |style: &mut egui::Style| {
        egui::containers::menu::menu_style(style);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
    };
    menu.popup_style(with_scroll_bar.into()).selected_text(current.as_deref().unwrap_or(ALL_FRAMES)).show_ui(
        ui,
        |ui| {
            ui.set_width(MENU_WIDTH);
            ui.spacing_mut().item_spacing.y = 1.0;
            let numbers = |text: String| RichText::new(text).monospace().color(DIM);
            let heading = Button::new((Atom::grow(), numbers("first count loop  fps".into())));
            ui.add(
                heading
                    .frame_when_inactive(false)
                    .stroke(egui::Stroke::NONE)
                    .sense(egui::Sense::hover())
                    .min_size([MENU_WIDTH, 0.0].into()),
            );
            for named in clips_of(subject, lane).into_iter().map(Some).chain([None]) {
                let name = named.map(|named| &*named.name);
                let Clip { first, count, looping, fps, reversed } =
                    named.map_or_else(|| subject.all_frames(Part::ALL[lane]), |named| named.clip);
                let first = named.map_or(first.into(), |named| config.first_in_row(named));
                // A row that plays backwards has a negative count.
                let count = i64::from(count) * if reversed { -1 } else { 1 };
                let row =
                    numbers(format!("{first:>5} {count:>5} {looping:>4} {:>4}", (fps * 10.0).round() / 10.0));
                let button = Button::selectable(
                    name == current.as_deref(),
                    (name.unwrap_or(ALL_FRAMES), Atom::grow(), row),
                );
                if ui.add(button.min_size([MENU_WIDTH, 0.0].into())).clicked() {
                    timeline.choose(subject, lane, named);
                }
            }
        },
    );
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
