//! What `check` found, as the viewer shows it.

use egui::{CollapsingHeader, RichText};
use md3::check::{Finding, InGame};

use super::file_name;
use crate::platform::error::Error;
use crate::play::ui::{ACCENT, DIM, TROUBLE};

/// Shows the findings, after any `error` that says why the files on disk are not what is shown.
pub(super) fn show(ui: &mut egui::Ui, findings: &[Finding], error: Option<&Error>) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
    if let Some(error) = error {
        ui.label(RichText::new(error.message()).small().color(TROUBLE));
    } else if findings.is_empty() {
        ui.colored_label(DIM, "Nothing is wrong.");
    }
    list(ui, findings);
}

/// Shows each finding under a heading that folds. The first two start open.
pub(super) fn list(ui: &mut egui::Ui, findings: &[Finding]) {
    for (index, finding) in findings.iter().enumerate() {
        let verdict = finding.in_game.map_or(finding.severity.name(), InGame::name);
        let title = format!("{verdict} · {}: {}", finding.code, file_name(&finding.file));
        let title = RichText::new(title).small().color(if finding.is_grave() { TROUBLE } else { ACCENT });
        CollapsingHeader::new(title).id_salt(index).default_open(index < 2).show(ui, |ui| {
            ui.label(RichText::new(&finding.message).small()).on_hover_text(&finding.file);
            if !finding.also.is_empty() {
                let others: Vec<_> = finding.also.iter().map(|(file, _)| file_name(file)).collect();
                ui.label(RichText::new(format!("Also in {}.", others.join(", "))).small());
            }
            ui.label(RichText::new(finding.advice()).small().color(DIM));
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words_shown(error: Option<&Error>) -> Vec<String> {
        let mut output = egui::Context::default().run_ui(Default::default(), |ui| show(ui, &[], error));
        output.textures_delta.clear();
        let text = |clipped: egui::epaint::ClippedShape| match clipped.shape {
            egui::Shape::Text(text) => Some(text.galley.text().to_owned()),
            _ => None,
        };
        output.shapes.into_iter().filter_map(text).collect()
    }

    #[test]
    fn nothing_is_wrong_only_when_there_is_no_error() {
        assert_eq!(words_shown(None), ["Nothing is wrong."]);
        assert_eq!(words_shown(Some(&Error::new("a.md3: is cut short"))), ["a.md3: is cut short"]);
    }
}
