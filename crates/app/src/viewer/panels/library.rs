//! The searchable list of the players and models in the assets.

use egui::{Atom, Button, RichText, ScrollArea, TextEdit};

use crate::content::Assets;
use crate::play::ui::DIM;

/// A weapon's other files end so: its attachments, and its simpler versions.
const COMPANION_ENDINGS: [&str; 5] = ["_barrel.md3", "_flash.md3", "_hand.md3", "_1.md3", "_2.md3"];

#[derive(Default)]
pub(crate) struct Library {
    players: Vec<String>,
    models: Vec<String>,
    search: String,
}

enum Row<'a> {
    Heading(String),
    Model(&'a str),
}

impl<'a> Row<'a> {
    fn model(&self) -> Option<&'a str> {
        match self {
            Self::Heading(_) => None,
            Self::Model(name) => Some(name),
        }
    }
}

impl Library {
    pub fn new(assets: &Assets) -> Self {
        let mut library = Self::default();
        library.refresh(assets);
        library
    }

    /// Lists the assets again, and keeps the search.
    pub fn refresh(&mut self, assets: &Assets) {
        self.players = assets.files.players();
        self.models = assets.single_models().map(String::from).collect();
    }

    /// The models that a player can hold.
    pub fn weapons(&self) -> impl Iterator<Item = &str> {
        let is_companion = |name: &str| COMPANION_ENDINGS.iter().any(|ending| name.ends_with(ending));
        let names = self.models.iter().map(String::as_str);
        names.filter(move |name| name.starts_with("models/weapons") && !is_companion(name))
    }

    /// The headings, and under each the names that hold every word of the search.
    fn rows(&self) -> Vec<Row<'_>> {
        let search = self.search.to_lowercase();
        let matches = |name: &&String| search.split_whitespace().all(|word| name.contains(word));
        let mut rows = Vec::new();
        for (heading, names) in [("Players", &self.players), ("Models", &self.models)] {
            let found: Vec<&String> = names.iter().filter(matches).collect();
            rows.push(Row::Heading(format!("{heading} ({})", found.len())));
            rows.extend(found.into_iter().map(|name| Row::Model(name)));
        }
        rows
    }

    /// Returns the model that was picked, if that is not the one `in_view`. Enter in the search picks the first.
    pub fn show(&mut self, ui: &mut egui::Ui, in_view: &str) -> Option<String> {
        ui.add_space(8.0);
        let search =
            ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY));
        ui.add_space(4.0);

        let rows = self.rows();
        let mut picked = None;
        if search.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            picked = rows.iter().find_map(Row::model);
        }
        let row_height = ui.spacing().interact_size.y;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, row_height, rows.len(), |ui, visible| {
            for row in &rows[visible] {
                match row {
                    Row::Heading(text) => heading_row(ui, text),
                    Row::Model(name) => {
                        if model_row(ui, name, in_view).clicked() {
                            picked = Some(name);
                        }
                    }
                }
            }
        });
        picked.filter(|name| *name != in_view).map(String::from)
    }
}

/// A heading is a button that does nothing, so that every row has one height.
fn heading_row(ui: &mut egui::Ui, text: &str) {
    ui.add(Button::new(RichText::new(text).color(DIM)).frame(false).sense(egui::Sense::hover()));
}

fn model_row(ui: &mut egui::Ui, name: &str, in_view: &str) -> egui::Response {
    // The model in view may be named with its skin, as in `sarge/blue`.
    let is_in_view = in_view.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    let button = Button::selectable(is_in_view, (short_name(name), Atom::grow())).truncate();
    ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], button).on_hover_text(name)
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
        let found: Vec<&str> = library.rows().iter().filter_map(Row::model).collect();
        assert_eq!(found, models[..2]);
        assert_eq!(library.weapons().map(short_name).collect::<Vec<_>>(), ["rail/rail"]);
    }
}
