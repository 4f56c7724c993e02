//! A dialog to choose a file or a folder. It is drawn by the program itself, since the systems' own need either
//! headers to build or a desktop portal to run.

use std::path::{Path, PathBuf};

use egui::{Align, Button, Key, Layout, RichText, ScrollArea, TextEdit};

use crate::platform::files::extension;
use crate::play::ui::{ACCENT, DIM, TROUBLE};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    FileOrFolder,
    /// A file or else, as it was typed, a name that may mean something in the game.
    FileOrName,
    Folder,
    /// A name to write to.
    NewName,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Answer {
    Chosen(PathBuf),
    Cancelled,
}

pub(crate) struct FileDialog {
    title: String,
    wanted: Wanted,
    /// The files that are listed. The first is added to a new name that has none of them.
    extensions: &'static [&'static str],
    folder: PathBuf,
    /// Folders first.
    entries: Vec<Entry>,
    /// As typed: a name in the folder, or a path.
    name: String,
    /// Whether `name` was typed, and so narrows the list.
    filters: bool,
    problem: Option<String>,
    /// The file that the user has been asked about replacing.
    replacing: Option<PathBuf>,
    /// Whether to select the name, so that typing replaces it.
    selects_name: bool,
}

#[derive(Clone)]
struct Entry {
    path: PathBuf,
    name: String,
    is_folder: bool,
}

impl FileDialog {
    pub fn new(
        title: impl Into<String>,
        wanted: Wanted,
        extensions: &'static [&'static str],
        folder: &Path,
    ) -> Self {
        let mut dialog = Self {
            title: title.into(),
            wanted,
            extensions,
            folder: PathBuf::new(),
            entries: Vec::new(),
            name: String::new(),
            filters: false,
            problem: None,
            replacing: None,
            selects_name: true,
        };
        dialog.enter(folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new(".")));
        dialog
    }

    pub fn suggesting(self, name: String) -> Self {
        Self { name, ..self }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn enter(&mut self, folder: &Path) {
        let listing = match folder.read_dir() {
            Ok(listing) => listing,
            Err(error) => return self.problem = Some(format!("{}: {error}", folder.display())),
        };
        let entry = |entry: std::fs::DirEntry| {
            let path = entry.path();
            Entry { name: entry.file_name().to_string_lossy().into(), is_folder: path.is_dir(), path }
        };
        let is_listed = |entry: &Entry| {
            !entry.name.starts_with('.')
                && (entry.is_folder || self.extensions.contains(&extension(&entry.path).as_str()))
        };
        self.entries = listing.flatten().map(entry).filter(is_listed).collect();
        self.entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
        self.folder = tidied(folder);
        (self.problem, self.replacing, self.filters) = (None, None, false);
        if self.wanted != Wanted::NewName {
            self.name.clear();
        }
    }

    fn typed_path(&self) -> PathBuf {
        // Windows puts a copied path in quotes.
        let name = self.name.trim().trim_matches('"');
        match (Path::new(name).strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.folder.join(name),
        }
    }

    /// Enter, or the main button. A folder's name goes into it, and no name at all chooses the folder shown.
    fn submit(&mut self) -> Option<PathBuf> {
        if self.name.trim().is_empty() {
            return matches!(self.wanted, Wanted::Folder | Wanted::FileOrFolder).then(|| self.folder.clone());
        }
        let path = self.typed_path();
        if path.is_dir() {
            self.name.clear();
            self.enter(&path);
            return None;
        }
        self.accept(path)
    }

    fn accept(&mut self, mut path: PathBuf) -> Option<PathBuf> {
        if self.wanted != Wanted::NewName {
            let cause = match path.exists() {
                false if self.wanted == Wanted::FileOrName => return Some(self.name.trim().into()),
                false => "does not exist",
                true if self.wanted == Wanted::Folder => "is not a folder",
                true => return Some(path),
            };
            self.problem = Some(format!("{} {cause}.", path.display()));
            return None;
        }
        if let Some(usual) = self.extensions.first()
            && !self.extensions.contains(&extension(&path).as_str())
        {
            path.add_extension(usual);
        }
        if !path.exists() || self.replacing.as_ref() == Some(&path) {
            return Some(path);
        }
        self.problem =
            Some(format!("{} exists. Replace it?", path.file_name().unwrap_or_default().display()));
        self.replacing = Some(path);
        None
    }

    /// `options` adds the controls that belong to one use of it.
    pub fn show(&mut self, context: &egui::Context, options: impl FnOnce(&mut egui::Ui)) -> Option<Answer> {
        let room = context.content_rect().size() - egui::vec2(60.0, 260.0);
        let modal = egui::Modal::new(egui::Id::unique("file dialog")).show(context, |ui| {
            ui.set_width(room.x.clamp(200.0, 600.0));
            ui.spacing_mut().item_spacing.y = 6.0;
            ui.heading(&self.title);
            self.places(ui);
            let listed = self.list(ui, room.y.clamp(60.0, 300.0));
            let typed = self.name_box(ui);
            options(ui);
            self.buttons(ui).or(listed.or(typed).map(Answer::Chosen))
        });
        let escaped = context.input(|input| input.key_pressed(Key::Escape)) && !modal.any_popup_open;
        modal.inner.or(escaped.then_some(Answer::Cancelled))
    }

    fn places(&mut self, ui: &mut egui::Ui) {
        let mut places = vec![
            ("Up".to_owned(), self.folder.parent().map(PathBuf::from)),
            ("Home".into(), std::env::home_dir()),
        ];
        // Windows has no folder above its drives.
        if cfg!(windows) && self.folder.parent().is_none() {
            let drives =
                ('C'..='Z').map(|letter| (format!("{letter}:"), PathBuf::from(format!("{letter}:\\"))));
            places.extend(drives.filter(|(_, root)| root.is_dir()).map(|(name, root)| (name, Some(root))));
        }
        ui.horizontal(|ui| {
            for (name, place) in places {
                if ui.add_enabled(place.is_some(), Button::new(name)).clicked()
                    && let Some(place) = place
                {
                    self.enter(&place);
                }
            }
            ui.add(egui::Label::new(RichText::new(self.folder.to_string_lossy()).color(DIM)).truncate());
        });
    }

    /// One click goes into a folder or names a file, and two choose the file.
    fn list(&mut self, ui: &mut egui::Ui, height: f32) -> Option<PathBuf> {
        let filter = if self.filters && !self.name.contains(['/', '\\']) {
            self.name.to_lowercase()
        } else {
            String::new()
        };
        let rows: Vec<_> =
            self.entries.iter().filter(|entry| entry.name.to_lowercase().contains(&filter)).collect();
        let mut clicked = None;
        egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(4).inner_margin(4).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                let area = ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
                let row_height = ui.spacing().interact_size.y;
                area.min_scrolled_height(height).max_height(height).show_rows(
                    ui,
                    row_height,
                    rows.len(),
                    |ui, visible| {
                        for &entry in &rows[visible] {
                            let text = match entry.is_folder {
                                true => RichText::new(format!("{}/", entry.name)).color(ACCENT),
                                false => RichText::new(&entry.name),
                            };
                            let button =
                                Button::selectable(entry.name == self.name, (text, egui::Atom::grow()))
                                    .truncate();
                            let response = ui.add_sized([ui.available_width(), row_height], button);
                            if response.clicked() {
                                clicked = Some((entry.clone(), response.double_clicked()));
                            }
                        }
                    },
                );
            },
        );
        let (entry, twice) = clicked?;
        match (entry.is_folder, twice) {
            // The second click of a habitual two would land on whatever the folder holds.
            (true, true) => {}
            (true, false) => self.enter(&entry.path),
            (false, true) if entry.name == self.name => return self.accept(entry.path),
            (false, _) => {
                (self.name, self.filters, self.problem, self.replacing) = (entry.name, false, None, None)
            }
        }
        None
    }

    fn name_box(&mut self, ui: &mut egui::Ui) -> Option<PathBuf> {
        let edit = TextEdit::singleline(&mut self.name).hint_text("A name, or a whole path").return_key(None);
        let mut output = edit.desired_width(f32::INFINITY).show(ui);
        // It keeps the keyboard, unless another box has been given it.
        if !ui.ctx().text_edit_focused() {
            output.response.request_focus();
        }
        if output.response.has_focus() && std::mem::take(&mut self.selects_name) {
            let ends = [0, self.name.chars().count()].map(egui::text::CCursor::new);
            output.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
            output.state.store(ui.ctx(), output.response.id);
        }
        if output.response.changed() {
            (self.filters, self.problem, self.replacing) = (true, None, None);
        }
        ui.input(|input| input.key_pressed(Key::Enter)).then(|| self.submit()).flatten()
    }

    fn buttons(&mut self, ui: &mut egui::Ui) -> Option<Answer> {
        let verb = match (self.wanted, self.name.trim().is_empty()) {
            (Wanted::NewName, _) if self.replacing.is_some() => "Replace",
            (Wanted::NewName, _) => "Save",
            (Wanted::Folder | Wanted::FileOrFolder, true) => "This folder",
            _ => "Open",
        };
        let row = egui::vec2(ui.available_width(), 24.0);
        let buttons = ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            let [submitted, cancelled] =
                [verb, "Cancel"].map(|text| ui.add_sized([88.0, row.y], Button::new(text)).clicked());
            if let Some(problem) = &self.problem {
                ui.add(egui::Label::new(RichText::new(problem).color(TROUBLE)).truncate());
            }
            if submitted { self.submit().map(Answer::Chosen) } else { cancelled.then_some(Answer::Cancelled) }
        });
        buttons.inner
    }
}

/// In full and with no `..`, so that Up goes up. Links stay as the user knows them.
fn tidied(folder: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in std::path::absolute(folder).unwrap_or(folder.into()).components() {
        match part {
            std::path::Component::ParentDir => drop(tidy.pop()),
            part => tidy.push(part),
        }
    }
    tidy
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("zoo")).unwrap();
        for name in ["b.png", "A.PNG", "notes.txt", ".hidden.png"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        folder
    }

    fn typing(dialog: &mut FileDialog, name: &str) -> Option<PathBuf> {
        dialog.name = name.into();
        dialog.submit()
    }

    #[test]
    fn it_lists_folders_then_the_wanted_files_and_follows_typed_paths() {
        let folder = folder();
        let mut dialog = FileDialog::new("", Wanted::FileOrFolder, &["png"], &folder.path().join("gone/too"));
        assert_eq!(
            dialog.entries.iter().map(|entry| &*entry.name).collect::<Vec<_>>(),
            ["zoo", "A.PNG", "b.png"]
        );
        assert_eq!(typing(&mut dialog, "zoo"), None);
        assert_eq!(dialog.submit(), Some(folder.path().join("zoo")));
        assert_eq!(typing(&mut dialog, "b.png"), None);
        assert!(dialog.problem.as_ref().unwrap().ends_with("b.png does not exist."));
        assert_eq!(typing(&mut dialog, ".."), None);
        assert_eq!(typing(&mut dialog, "\"notes.txt\""), Some(folder.path().join("notes.txt")));
    }

    #[test]
    fn a_new_name_gets_its_ending_and_replaces_a_file_only_when_asked_twice() {
        let folder = folder();
        let mut dialog = FileDialog::new("", Wanted::NewName, &["png", "jpg"], folder.path());
        assert_eq!(typing(&mut dialog, "v1.2"), Some(folder.path().join("v1.2.png")));
        assert_eq!(typing(&mut dialog, "b.JPG"), Some(folder.path().join("b.JPG")));
        assert_eq!(typing(&mut dialog, "b"), None);
        assert_eq!(typing(&mut dialog, "A.PNG"), None);
        assert_eq!(typing(&mut dialog, "A.PNG"), Some(folder.path().join("A.PNG")));
    }
}
