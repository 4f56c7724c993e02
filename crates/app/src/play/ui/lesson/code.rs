//! The quoted lines of a lesson, each with its value, and the deciding one lit.
//!
//! The layout depends on the code and the window alone, so that no value ever moves the picture.

use egui::{Align2, Color32, FontId, Rect, ScrollArea, Sense, pos2, vec2};

use super::highlight::{Variable, highlighted, names_set_by};
use super::{Blank, fitted};
use crate::play::lessons::{Fragment, LessonView, QuotedLine, Reading};
use crate::play::stage::diagram::{GREY, WHITE};
use crate::play::ui::{ACCENT, DIM, TROUBLE, color};

pub(super) const BACKGROUND: Color32 = Color32::from_rgb(0x0c, 0x0f, 0x15);
const FAINT: Color32 = Color32::from_rgb(0x6c, 0x78, 0x8c);

const TEXT_SIZES: [f32; 4] = [13.5, 14.5, 15.5, 17.0];
/// The text is made larger only while the code takes no more than this part of the window's height.
const MAX_SHARE_FOR_LARGER_TEXT: f32 = 0.31;
/// A row is this many times as high as its text's size.
const ROW_HEIGHT: f32 = 1.4;
const PADDING: f32 = 6.0;

// These widths are in letters.
const NUMBERS_WIDTH: usize = 5;
const VALUES_WIDTH: usize = 32;
const SPACE_BEFORE_VALUES: usize = 2;
const INDENT: usize = 4;
/// With less room than this beside the values, as on a phone, each value goes under its line instead.
const MIN_CODE_WIDTH: usize = 44;

enum Row {
    /// The function and the file that the next lines are from.
    Heading {
        function: &'static str,
        path: &'static str,
    },
    Fault(String),
    /// A quoted line, which may have been broken into pieces to fit.
    Code {
        line: QuotedLine,
        pieces: Vec<String>,
        follows_a_skip: bool,
    },
}

impl Row {
    fn pieces(&self) -> &[String] {
        if let Self::Code { pieces, .. } = self { pieces } else { &[] }
    }

    /// Adds an empty piece to a line that may have a value.
    fn leave_room_for_a_value(&mut self) {
        if let Self::Code { line: QuotedLine { fragment: Some(_), .. }, pieces, .. } = self {
            pieces.push(String::new());
        }
    }

    fn height_in_rows(&self) -> usize {
        self.pieces().len().max(1)
    }
}

pub(super) struct Layout {
    rows: Vec<Row>,
    font: FontId,
    letter_width: f32,
    /// The width of the code's column, in letters; `None` if the values are under the code, and not beside it.
    code_width: Option<usize>,
    padding: f32,
}

impl Layout {
    /// Lays the lesson's code out in the largest size that breaks no more lines than the smallest does.
    pub fn new(ui: &egui::Ui, view: &LessonView) -> Self {
        let mut sizes = TEXT_SIZES.into_iter().map(|size| Self::in_size(ui, view, size * view.scale));
        let smallest = sizes.next().expect("there are several sizes");
        let max_height = ui.available_height() * MAX_SHARE_FOR_LARGER_TEXT;
        let fits =
            |larger: &Self| larger.row_count() == smallest.row_count() && larger.height() <= max_height;
        let largest = sizes.take_while(fits).last();
        largest.unwrap_or(smallest)
    }

    fn in_size(ui: &egui::Ui, view: &LessonView, size: f32) -> Self {
        let font = FontId::monospace(size);
        let letter_width = ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'));
        let letters = (ui.available_width() / letter_width) as usize;
        let room = letters.saturating_sub(NUMBERS_WIDTH + SPACE_BEFORE_VALUES + VALUES_WIDTH);
        let has_two_columns = room >= MIN_CODE_WIDTH;
        let mut rows =
            rows_of(view, if has_two_columns { room } else { letters.saturating_sub(NUMBERS_WIDTH) });
        let widest = rows.iter().flat_map(Row::pieces).map(String::len).max().unwrap_or(0);
        let code_width = has_two_columns.then_some(widest);
        for row in rows.iter_mut().filter(|_| !has_two_columns) {
            row.leave_room_for_a_value();
        }
        Self { rows, font, letter_width, code_width, padding: PADDING * view.scale }
    }

    fn row_count(&self) -> usize {
        self.rows.iter().map(Row::height_in_rows).sum()
    }

    pub fn height(&self) -> f32 {
        (self.row_count() as f32 * self.row_height() + 2.0 * self.padding).ceil()
    }

    fn row_height(&self) -> f32 {
        self.font.size * ROW_HEIGHT
    }

    /// Takes the room for the code, which scrolls in a window that is too small for it.
    pub fn make_room(&self, ui: &mut egui::Ui, view: &LessonView) -> Blank {
        let scrolled = ScrollArea::vertical().id_salt(view.index).auto_shrink(false).show(ui, |ui| {
            let size = vec2(ui.available_width(), self.height() - self.padding);
            let (area, _) = ui.allocate_exact_size(size, Sense::hover());
            let lit = view.reading.deciding_line;
            let is_lit = |row: &Row| matches!(row, Row::Code { line, .. } if line.fragment == Some(lit));
            if let Some(index) = self.rows.iter().position(is_lit) {
                scroll_to_a_newly_lit_line(ui, self.place_of_row(area, index), lit);
            }
            Blank { painter: ui.painter().clone(), area }
        });
        scrolled.inner
    }

    pub fn paint(&self, blank: &Blank, reading: &Reading) {
        let mut index = 0;
        for function in self.rows.chunk_by(|_, next| matches!(next, Row::Code { .. })) {
            let variables = variables_in(function, reading);
            for row in function {
                self.paint_row(
                    &blank.painter,
                    self.place_of_row(blank.area, index),
                    row,
                    reading,
                    &variables,
                );
                index += 1;
            }
        }
    }

    fn place_of_row(&self, area: Rect, index: usize) -> Rect {
        let rows_above: usize = self.rows[..index].iter().map(Row::height_in_rows).sum();
        let top = area.top() + self.padding + rows_above as f32 * self.row_height();
        let height = self.rows[index].height_in_rows() as f32 * self.row_height();
        Rect::from_x_y_ranges(area.x_range(), top..=top + height)
    }

    fn paint_row(
        &self,
        painter: &egui::Painter,
        place: Rect,
        row: &Row,
        reading: &Reading,
        variables: &[Variable],
    ) {
        let at = |letter: usize, piece: usize| {
            pos2(
                place.left() + letter as f32 * self.letter_width,
                place.top() + (piece as f32 + 0.5) * self.row_height(),
            )
        };
        let small = FontId::proportional(self.font.size * 0.9);
        match row {
            Row::Heading { function, path } => {
                let words = format!("fn {function}, in {path}");
                painter.text(at(1, 0), Align2::LEFT_CENTER, words, small, DIM.gamma_multiply(0.85));
            }
            Row::Fault(fault) => {
                painter.text(at(1, 0), Align2::LEFT_CENTER, fault, small, TROUBLE);
            }
            Row::Code { line, pieces, follows_a_skip } => {
                let is_lit = line.fragment == Some(reading.deciding_line);
                if is_lit {
                    painter.rect_filled(place, 0.0, ACCENT.gamma_multiply(0.2));
                    painter.rect_filled(
                        place.with_max_x(place.left() + self.letter_width / 2.0),
                        0.0,
                        ACCENT,
                    );
                }
                if *follows_a_skip {
                    // Dots between two numbers stand for the lines that are left out.
                    for dot in 0..3 {
                        let x = at(1, 0).x + (dot as f32 + 0.5) * self.letter_width;
                        painter.circle_filled(pos2(x, place.top()), self.font.size / 14.0, FAINT);
                    }
                }
                let number_color = if is_lit { ACCENT } else { FAINT };
                let number_font = FontId::monospace(small.size);
                painter.text(
                    at(NUMBERS_WIDTH - 1, 0),
                    Align2::RIGHT_CENTER,
                    line.number,
                    number_font,
                    number_color,
                );
                for (index, piece) in pieces.iter().enumerate() {
                    let text = painter.layout_job(highlighted(piece, &self.font, variables));
                    painter.galley(at(NUMBERS_WIDTH, index) - vec2(0.0, text.size().y / 2.0), text, DIM);
                }
                if let Some(note) = line.fragment.and_then(|fragment| reading.note_on(fragment)) {
                    let start = match self.code_width {
                        Some(code_width) => at(NUMBERS_WIDTH + code_width + SPACE_BEFORE_VALUES, 0),
                        None => at(NUMBERS_WIDTH + INDENT, pieces.len() - 1),
                    };
                    let room = place.right() - start.x - self.padding;
                    let text = fitted(painter, &note.text, self.font.size * 1.08, color(note.color), room);
                    painter.galley(start - vec2(0.0, text.size().y / 2.0), text, DIM);
                }
            }
        }
    }
}

/// The variables of one function whose lines have a value in a colour of the picture's.
fn variables_in(rows: &[Row], reading: &Reading) -> Vec<Variable> {
    let mut variables = Vec::new();
    for row in rows {
        if let Row::Code { line, .. } = row
            && let Some(note) = line.fragment.and_then(|fragment| reading.note_on(fragment))
            && ![WHITE, GREY].contains(&note.color)
        {
            variables.extend(
                names_set_by(line.text).into_iter().map(|name| Variable { name, color: color(note.color) }),
            );
        }
    }
    variables
}

fn rows_of(view: &LessonView, code_width: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    for listing in &view.listings {
        let listing = match listing {
            Ok(listing) => listing,
            Err(not_found) => {
                rows.push(Row::Fault(not_found.to_string()));
                continue;
            }
        };
        rows.push(Row::Heading { function: listing.function, path: listing.path });
        let mut previous = None;
        for &line in &listing.lines {
            let follows_a_skip = previous.is_some_and(|previous| previous + 1 < line.number);
            rows.push(Row::Code { line, pieces: broken_to_fit(&line, code_width), follows_a_skip });
            previous = Some(line.number);
        }
    }
    rows
}

/// A line, indented, in pieces of at most `width` letters.
fn broken_to_fit(line: &QuotedLine, width: usize) -> Vec<String> {
    let mut pieces = Vec::new();
    let mut indent = line.depth * INDENT;
    let mut rest = line.text;
    while let Some(end) = break_in(rest, width.saturating_sub(indent)) {
        pieces.push(" ".repeat(indent) + &rest[..end]);
        rest = &rest[end + 1..];
        indent = (line.depth + 1) * INDENT;
    }
    pieces.push(" ".repeat(indent) + rest);
    pieces
}

/// The space at which to break code that is longer than `room`, where a programmer would.
fn break_in(code: &str, room: usize) -> Option<usize> {
    /// What the next piece may begin with, from the best place to the worst.
    const BEFORE: [&str; 6] = [" || ", " && ", " else ", " = ", " |", " * "];
    if code.len() <= room {
        return None;
    }
    // A break that leaves too much for the next piece would cost another row.
    let is_useful = |at: &usize| *at <= room && *at > 0 && code.len() - at + INDENT <= room;
    let after_a_comma = code.rmatch_indices(", ").map(|(at, _)| at + 1);
    let before = |pattern: &'static str| code.rmatch_indices(pattern).map(|(at, _)| at);
    let mut good = BEFORE.into_iter().flat_map(before).chain(after_a_comma);
    good.find(is_useful).or_else(|| before(" ").find(|at| *at <= room))
}

/// In a window that is too small for all the lines, this brings the lit one into view, and then leaves the user be.
fn scroll_to_a_newly_lit_line(ui: &egui::Ui, place: Rect, line: Fragment) {
    let id = egui::Id::unique("lesson's lit line");
    if ui.data(|data| data.get_temp::<Fragment>(id)) != Some(line) {
        ui.data_mut(|data| data.insert_temp(id, line));
        ui.scroll_to_rect(place, None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_broken_at_an_operator_and_loses_nothing() {
        let text = "if is_near_tie(distance_squared, reach * reach) || has_negative_radius(a, b) {";
        let line = QuotedLine { number: 1, depth: 1, text, fragment: None };
        let expected =
            ["    if is_near_tie(distance_squared, reach * reach)", "        || has_negative_radius(a, b) {"];
        assert_eq!(broken_to_fit(&line, 78), expected);
        for width in 0..90 {
            let pieces = broken_to_fit(&line, width);
            assert_eq!(pieces.iter().map(|piece| piece.trim()).collect::<Vec<_>>().join(" "), text);
            assert!(width < 40 || pieces.iter().all(|piece| piece.len() <= width), "{pieces:?}");
        }
    }
}
