//! The searchable list of the players and models in the assets.

use egui::{Button, RichText, ScrollArea, TextEdit};

use crate::content::Assets;
use crate::play::ui::DIM;

#[derive(Default)]
pub(super) struct Library {
    players: Vec<String>,
    models: Vec<String>,
    search: String,
}

enum Row<'a> {
    Heading(String),
    Model(&'a str),
}

impl Library {
    pub fn new(assets: &Assets) -> Self {
        let mut library = Self::default();
        library.refresh(assets);
        library
    }

    pub fn refresh(&mut self, assets: &Assets) {
        self.players = assets.files.players();
        self.models = assets.single_models().map(String::from).collect();
    }

    /// The models that a player can hold, without their attachments and simpler versions.
    pub fn weapons(&self) -> impl Iterator<Item = &str> {
        let is_attachment = |name: &str| {
            ["_barrel", "_flash", "_hand", "_1", "_2"].iter().any(|end| name.ends_with(&format!("{end}.md3")))
        };
        self.models
            .iter()
            .map(String::as_str)
            .filter(move |name| name.starts_with("models/weapons") && !is_attachment(name))
    }

    /// Those whose names hold every word of the search.
    fn rows(&self) -> Vec<Row<'_>> {
        let search = self.search.to_lowercase();
        let mut rows = Vec::new();
        for (heading, names) in [("Players", &self.players), ("Models", &self.models)] {
            let found: Vec<_> = names
                .iter()
                .filter(|name| search.split_whitespace().all(|word| name.contains(word)))
                .collect();
            rows.push(Row::Heading(format!("{heading} ({})", found.len())));
            rows.extend(found.into_iter().map(|name| Row::Model(name)));
        }
        rows
    }

    /// Returns the model that was picked, if one was.
    pub fn show(&mut self, ui: &mut egui::Ui, in_view: &str) -> Option<String> {
        ui.add_space(8.0);
        let search =
            ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY));
        ui.add_space(4.0);
        let rows = self.rows();
        let first = rows.iter().find_map(|row| if let Row::Model(name) = row { Some(*name) } else { None });
        let mut picked =
            first.filter(|_| search.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)));
        let height = ui.spacing().interact_size.y;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, rows.len(), |ui, visible| {
            for row in &rows[visible] {
                match row {
                    Row::Heading(text) => {
                        _ = ui.add(
                            Button::new(RichText::new(text).color(DIM))
                                .frame(false)
                                .sense(egui::Sense::hover()),
                        )
                    }
                    Row::Model(name) => {
                        let selected = in_view == *name
                            || in_view.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
                        let button =
                            Button::selectable(selected, (short_name(name), egui::Atom::grow())).truncate();
                        if ui.add_sized([ui.available_width(), height], button).on_hover_text(*name).clicked()
                        {
                            picked = Some(name);
                        }
                    }
                }
            }
        });
        picked.filter(|name| *name != in_view).map(String::from)
    }
}

/// A path's last folder and its file, without the extension.
pub(super) fn short_name(path: &str) -> &str {
    let start = path.rmatch_indices('/').nth(1).map_or(0, |(slash, _)| slash + 1);
    path[start..].trim_end_matches(".md3")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_keeps_the_names_with_every_word_in_any_case() {
        let models =
            ["models/weapons2/rail/rail.md3", "models/weapons2/rail/rail_flash.md3", "models/ammo/rail.md3"];
        let library = Library {
            players: vec!["ada".into()],
            models: models.map(String::from).into(),
            search: "RAIL weap".into(),
        };
        let found: Vec<_> = library
            .rows()
            .into_iter()
            .filter_map(|row| if let Row::Model(name) = row { Some(name) } else { None })
            .collect();
        assert_eq!(found, models[..2]);
        assert_eq!(library.weapons().map(short_name).collect::<Vec<_>>(), ["rail/rail"]);
    }
}
