//! Which material each surface wears.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use crate::{
    Code, Error, GameFiles, Warning,
    files::{
        FileRef, disk,
        name::{split, split_extension},
    },
    text::{decode, quoted, unquote},
};

/// Which material each surface wears: a `.skin` file, one image for all, or (the default) nothing, which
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
    image: Option<PathBuf>,
    warnings: Vec<Warning>,
    pub(crate) file: Option<FileRef>,
    /// For a part that a player text file names: its own game folder, and its folder in there.
    pub(crate) home: Option<(GameFiles, String)>,
}

impl Skin {
    /// Reads lines of `surface,material` from text, or from bytes in any common encoding.
    ///
    /// A line that makes no sense is skipped with a [warning](Self::warnings).
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        let mut skin = Self::default();
        let text = without_block_comments(&decode(text.as_ref())?);
        for (line, number) in text.lines().zip(1..) {
            let line = without_comment(line).trim();
            let (surface, material) = split_line(line);
            let surface = surface.to_lowercase();
            match material {
                _ if line.is_empty() || surface.starts_with("tag_") => {}
                Some(material) => {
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
        Ok(skin)
    }

    /// Puts one image on disk on every surface.
    pub fn from_image(path: impl Into<PathBuf>) -> Self {
        Self { image: Some(path.into()), ..Self::default() }
    }

    /// Reads a `.skin` file on disk, whose images may lie beside it. Any other file is taken as an
    /// [image](Self::from_image).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        if !matches!(split_extension(&disk::file_name(path)).1, "skin" | "txt") {
            return Ok(Self::from_image(path));
        }
        Ok(Self::load(&FileRef::on_disk(path))?.at_home_beside(path))
    }

    pub(crate) fn load(file: &FileRef) -> Result<Self, Error> {
        let mut skin = Self::parse(file.read_text()?).map_err(|error| error.in_file(file))?;
        skin.warnings = skin.warnings.into_iter().map(|warning| warning.in_file(file)).collect();
        skin.file = Some(file.clone());
        Ok(skin)
    }

    pub(crate) fn at_home_beside(self, path: &Path) -> Self {
        let (files, name) = disk::surroundings(path);
        Self { home: Some((files, split(&name).0.into())), ..self }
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
        short.and_then(|(short, _)| self.entries.get(short)).or_else(|| self.entries.get(&full))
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
        self.entries().eq(other.entries()) && self.image == other.image
    }
}

/// The surface and the material. Like the game, this accepts white space in place of the comma.
fn split_line(line: &str) -> (&str, Option<&str>) {
    // DarkPlaces writes `replace surface material`.
    let replaced = line.split_at_checked(8).filter(|(word, _)| word.eq_ignore_ascii_case("replace "));
    let line = replaced.map_or(line, |(_, rest)| rest.trim_start());
    let line = if line.matches('"').count() == 2 && line.ends_with('"') { unquote(line) } else { line };
    match line.split_once(',').or_else(|| line.split_once([' ', '\t', ';'])) {
        Some((surface, material)) => {
            (unquote(surface), Some(unquote(material.trim_end_matches([',', ';', ' ']))))
        }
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
