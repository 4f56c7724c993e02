//! Which material each surface wears.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use crate::{
    Code, Error, GamePath, Surface, Warning,
    assets::files::{FileRef, disk, name::split_extension},
    format::text::{decode, quoted, unquote},
};

/// A line of a `.skin` file gives at most this many skins.
const MOST_COLUMNS: usize = 32;

/// Which material each surface wears: a `.skin` file, one image or material for all, or (the default) nothing, which
/// leaves each surface its own shader name.
///
/// ```
/// let skin = md3::Skin::parse("tag_head,\nH_Head,models/players/ada/head.tga")?;
/// assert_eq!(skin.material("h_head_1"), Some("models/players/ada/head.tga"));
/// # Ok::<(), md3::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Skin {
    /// By surface name in lower case: the material, which may be empty, and its line.
    entries: BTreeMap<String, (String, usize)>,
    /// The same by the surface's place in its model, for formats that tell namesakes apart. These win.
    by_index: BTreeMap<usize, (String, usize)>,
    /// By surface name in lower case: the image for it if nothing else names one that exists.
    fallbacks: BTreeMap<String, String>,
    /// The material of every surface.
    every: Option<(String, usize)>,
    image: Option<PathBuf>,
    warnings: Vec<Warning>,
    pub(crate) file: Option<FileRef>,
    /// For a part that a player text file names: its own game folder, and its folder in there.
    pub(crate) home: Option<(PathBuf, String)>,
}

impl Skin {
    /// Reads lines of `surface,material` from text, or from bytes in any common encoding.
    ///
    /// A line that makes no sense is skipped with a [warning](Self::warnings). Of a line with several
    /// materials, one for each of a Quake port's skins, the first is taken.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        Ok(Self::parse_column(&without_block_comments(&decode(text.as_ref())?), 0).0)
    }

    /// The skin in one column, and the number of columns. A line with too few gives its first.
    fn parse_column(text: &str, column: usize) -> (Self, usize) {
        let (mut skin, mut columns) = (Self::default(), 1);
        for (line, number) in text.lines().zip(1..) {
            let line = without_comment(line).trim();
            let (surface, materials) = split_line(line);
            let surface = surface.to_lowercase();
            match materials {
                _ if line.is_empty() || surface.starts_with("tag_") => {}
                Some(materials) => {
                    let each = || materials.split(',').map(unquote);
                    columns = columns.max(each().count());
                    let material = each().nth(column).or(each().next()).unwrap_or("");
                    let material = if material.eq_ignore_ascii_case("null") { "" } else { material };
                    let entry = skin.entries.entry(surface).or_default();
                    if entry.0.is_empty() {
                        *entry = (material.replace('\\', "/"), number);
                    }
                }
                None => {
                    let cause = format!("expected `surface,material`, found {}", quoted(line));
                    Warning::on_line(Code::SkinSyntax, number, cause).add_to(&mut skin.warnings);
                }
            }
        }
        (skin, columns.min(MOST_COLUMNS))
    }

    /// Puts one image on disk on every surface.
    pub fn from_image(path: impl Into<PathBuf>) -> Self {
        Self { image: Some(path.into()), ..Self::default() }
    }

    /// Puts one material of the game files on every surface, such as `powerups/quad`.
    pub fn from_material(name: &str) -> Self {
        Self { every: Some((name.into(), 0)), ..Self::default() }
    }

    /// Gives one surface a material, which `line` of the skin's file names.
    pub(crate) fn assign(&mut self, surface: &Surface, material: &str, line: usize) {
        self.entries.insert(surface.name().trim().to_lowercase(), (material.into(), line));
        self.by_index.insert(surface.index, (material.into(), line));
    }

    pub(crate) fn fall_back(&mut self, surface: &Surface, image: &str) {
        self.fallbacks.entry(surface.name().to_lowercase()).or_insert_with(|| image.into());
    }

    /// The image named after a surface or its model.
    pub(crate) fn fallback(&self, surface: &Surface) -> Option<&str> {
        self.fallbacks.get(&surface.name().to_lowercase()).map(String::as_str)
    }

    /// Reads a `.skin` file on disk, whose images may lie beside it. Any other file is taken as an
    /// [image](Self::from_image).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_logged(path.as_ref(), &crate::ReadLog::new())
    }

    pub(crate) fn open_logged(path: &Path, log: &crate::ReadLog) -> Result<Self, Error> {
        if !matches!(split_extension(&disk::file_name(path)).1, "skin" | "txt") {
            return Ok(Self::from_image(path));
        }
        Ok(Self::load(&FileRef::logged(path, log))?.at_home_beside(path))
    }

    pub(crate) fn load(file: &FileRef) -> Result<Self, Error> {
        Ok(Self::parse(file.read_text()?).map_err(|error| error.in_file(file))?.of_file(file))
    }

    /// One skin for each material that the lines give a surface. There is at least one.
    pub(crate) fn load_columns(file: &FileRef) -> Result<Vec<Self>, Error> {
        let text = without_block_comments(&decode(&file.read_text()?).map_err(|error| error.in_file(file))?);
        let (first, columns) = Self::parse_column(&text, 0);
        let others = (1..columns).map(|column| Self::parse_column(&text, column).0);
        Ok([first].into_iter().chain(others).map(|skin| skin.of_file(file)).collect())
    }

    fn of_file(self, file: &FileRef) -> Self {
        let warnings = self.warnings.into_iter().map(|warning| warning.in_file(file)).collect();
        Self { warnings, file: Some(file.clone()), ..self }
    }

    pub(crate) fn at_home_beside(self, path: &Path) -> Self {
        let place = GamePath::of(disk::parent(path));
        Self { home: Some((place.root.clone(), place.name())), ..self }
    }

    /// The material named for a surface. Case does not matter, nor does a final `_1` on the surface's name.
    pub fn material(&self, surface: &str) -> Option<&str> {
        Some(self.entry(surface)?.0.as_str()).filter(|material| !material.is_empty())
    }

    /// The material named for a surface, even an empty one, and the line that names it.
    pub(crate) fn entry(&self, surface: &str) -> Option<&(String, usize)> {
        let full = surface.trim().to_lowercase();
        // Levels of detail name their surfaces `h_head_1`, and share a skin with `h_head`.
        let short = full.rsplit_once('_').filter(|(_, suffix)| suffix.chars().count() == 1);
        let own = short.and_then(|(short, _)| self.entries.get(short)).or_else(|| self.entries.get(&full));
        own.or(self.every.as_ref())
    }

    /// [`entry`](Self::entry), also for a skin that goes by the surfaces' places.
    pub(crate) fn entry_for(&self, surface: &Surface) -> Option<&(String, usize)> {
        if self.by_index.is_empty() { self.entry(surface.name()) } else { self.by_index.get(&surface.index) }
    }

    /// The material on the line for exactly this name, which is in lower case.
    pub(crate) fn listed(&self, name: &str) -> Option<&str> {
        Some(&self.entries.get(name)?.0)
    }

    /// Each surface name, in lower case, with its material and its line.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (&str, &str, usize)> {
        self.entries.iter().map(|(surface, (material, line))| (&**surface, &**material, *line))
    }

    /// Each surface name, in lower case and in order, with its material, which may be empty.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.entries.iter().map(|(surface, (material, _))| (surface.as_str(), material.as_str()))
    }

    /// The image that every surface wears, if that is the kind of skin this is.
    pub fn image(&self) -> Option<&Path> {
        self.image.as_deref()
    }

    /// The lines that were skipped.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(crate) fn disk_path(&self) -> Option<PathBuf> {
        self.image.clone().or_else(|| self.file.as_ref()?.disk_path())
    }
}

impl PartialEq for Skin {
    /// Compares what the skins say, and not where they came from.
    fn eq(&self, other: &Self) -> bool {
        let by_index = |skin: &Self| -> Vec<_> {
            skin.by_index.iter().map(|(index, (material, _))| (*index, material.clone())).collect()
        };
        self.entries().eq(other.entries())
            && (&self.image, &self.every) == (&other.image, &other.every)
            && by_index(self) == by_index(other)
    }
}

/// The surface and the materials. Like the game, this accepts white space in place of the comma.
fn split_line(line: &str) -> (&str, Option<&str>) {
    // DarkPlaces writes `replace surface material`.
    let replaced = line.split_at_checked(8).filter(|(word, _)| word.eq_ignore_ascii_case("replace "));
    let line = replaced.map_or(line, |(_, rest)| rest.trim_start());
    let line = if line.matches('"').count() == 2 && line.ends_with('"') { unquote(line) } else { line };
    match line.split_once(',').or_else(|| line.split_once([' ', '\t', ';'])) {
        Some((surface, materials)) => (unquote(surface), Some(materials.trim_end_matches([',', ';', ' ']))),
        None => (unquote(line), None),
    }
}

/// Cuts at `//`, unless that is only a doubled slash in the middle of a path.
fn without_comment(line: &str) -> &str {
    let starts_comment = |&at: &usize| {
        let word_after = line[at + 2..].split([' ', '\t', '/']).next().unwrap_or("");
        let goes_on_as_path = word_after.contains('.') || line[at + 2 + word_after.len()..].starts_with('/');
        at == 0 || line[..at].ends_with([' ', '\t', '"', ',']) || word_after.is_empty() || !goes_on_as_path
    };
    &line[..line.match_indices("//").map(|(at, _)| at).find(starts_comment).unwrap_or(line.len())]
}

/// Removes `/* */` comments, but not the line ends inside them.
fn without_block_comments(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    while let Some((before, after)) = rest.split_once("/*") {
        text.push_str(before);
        // A `/*` inside a `//` comment, as in a banner of `//*****`, opens nothing.
        let this_line = before.rsplit('\n').next().unwrap_or("");
        let in_line_comment = this_line.ends_with('/') || this_line.contains("//");
        let end = if in_line_comment { after.find('\n') } else { after.find("*/").map(|at| at + 2) };
        let (comment, after) = after.split_at(end.unwrap_or(after.len()));
        text.push_str(if in_line_comment { "/" } else { " " });
        text.extend(comment.matches('\n'));
        rest = after;
    }
    text + rest
}
