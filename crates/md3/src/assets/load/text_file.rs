//! Players that a text file puts together.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{open_skin, player::joined, single};
use crate::{
    Asset, Error, ErrorKind, GameFiles, GamePath, Part, Piece, PieceKind, Skin,
    assets::{
        asset::Form,
        files::{FileRef, disk, name::split_extension},
        log::Log,
    },
    format::text::{check_word, quoted, unquote},
    suggest::did_you_mean,
};

const REQUIRED_KEYS: [&str; 4] = ["lower", "upper", "head", "animation"];
const OPTIONAL_KEYS: [&str; 5] = ["lower_skin", "upper_skin", "head_skin", "weapon", "weapon_skin"];

/// Loads the player that the text file at `path` describes. Its materials are to be sought in `files`.
pub(super) fn open(files: &GameFiles, path: &Path) -> Result<Asset, Error> {
    let text = files.disk_file(path).read_decoded()?;
    let base = disk::parent(path);
    let mut loader = Loader {
        entries: parse(&text)?,
        files,
        base,
        folder: GamePath::of(base).name(),
        log: Log::default(),
    };
    loader.log.source(Some(path.into()));

    let parts = [loader.part(Part::Legs)?, loader.part(Part::Torso)?, loader.part(Part::Head)?];
    let config = files.disk_file(&loader.existing("animation")?);
    let unarmed = joined(split_extension(&disk::file_name(path)).0, parts, &config, &mut loader.log)?;
    let weapon = loader.weapon()?;
    let player = unarmed.with_weapon(weapon.as_ref().map(Asset::assembly));
    Ok(Asset::new(player, files, Form::TextFile { weapon: weapon.map(Box::new) }, loader.log))
}

/// Whether a text file is meant as a player, rather than as a readme.
pub(crate) fn is_player_text(file: &FileRef) -> bool {
    let text = file.read_decoded().unwrap_or_default();
    let mut keys = text.lines().filter_map(|line| Some(unquote(line.split_once('=')?.0)));
    keys.any(|key| key.eq_ignore_ascii_case("lower") || key.eq_ignore_ascii_case("upper"))
}

/// What follows a key's `=`.
#[derive(Clone, Copy)]
struct Entry<'a> {
    /// A path, as it is written.
    value: &'a str,
    line: usize,
}

/// The entry for each key that has a value. All of [`REQUIRED_KEYS`] do.
fn parse(text: &str) -> Result<BTreeMap<&'static str, Entry<'_>>, Error> {
    let known_keys = || REQUIRED_KEYS.into_iter().chain(OPTIONAL_KEYS);
    let mut entries = BTreeMap::new();
    for (text, line) in text.lines().zip(1..) {
        let text = without_comment(text).trim();
        if text.is_empty() {
            continue;
        }
        check_word(text, line)?;
        let Some((key, value)) = text.split_once('=') else {
            return Err(Error::on_line(line, format!("expected `key = path`, found {}", quoted(text))));
        };
        let key = unquote(key);
        let Some(key) = known_keys().find(|known| known.eq_ignore_ascii_case(key)) else {
            let hint = did_you_mean(key, known_keys());
            return Err(Error::on_line(line, format!("unknown key {}{hint}", quoted(key))));
        };
        let value = unquote(value);
        if let Some(earlier) = entries.insert(key, Entry { value, line })
            && earlier.value != value
        {
            let cause = format!("`{key}` was already given on line {}; keep one", earlier.line);
            return Err(Error::on_line(line, cause));
        }
    }
    entries.retain(|_, entry| !entry.value.is_empty());
    match REQUIRED_KEYS.iter().find(|key| !entries.contains_key(*key)) {
        Some(key) => Err(Error::invalid(format!(
            "there is no `{key} = ...` line; a player text file needs lower, upper, head and animation"
        ))),
        None => Ok(entries),
    }
}

/// Cuts at a `#`, `;` or `//` that starts a word outside quotes.
fn without_comment(line: &str) -> &str {
    let mut in_quotes = false;
    let mut starts_word = true;
    for (at, c) in line.char_indices() {
        if starts_word && !in_quotes && (matches!(c, '#' | ';') || line[at..].starts_with("//")) {
            return &line[..at];
        }
        in_quotes ^= c == '"';
        starts_word = matches!(c, ' ' | '\t' | '"');
    }
    line
}

/// Reads the files that the entries name.
struct Loader<'a> {
    entries: BTreeMap<&'static str, Entry<'a>>,
    files: &'a GameFiles,
    /// The text file's folder on disk, where paths start.
    base: &'a Path,
    /// The name of `base` in its game folder.
    folder: String,
    log: Log,
}

impl Loader<'_> {
    fn part(&mut self, part: Part) -> Result<Piece, Error> {
        let path = self.existing(part.file_stem())?;
        let place = GamePath::of(disk::parent(&path));
        let around = self.files.loose(&place.root).unwrap_or_default();
        let lods = self.log.lods(&around, &place.name_of(&path), &self.files.disk_file(&path))?;
        // With no skin, the part's own shader names lead from wherever the part lies.
        let no_skin = || Skin::default().at_home(&place.root, &place.name());
        let skin = self.skin(&format!("{}_skin", part.file_stem()))?.unwrap_or_else(no_skin);
        self.log.skin(&skin);

        let mut piece = Piece::new(PieceKind::Part(part), lods);
        piece.skin = skin.into();
        piece.folder = self.folder.clone();
        Ok(piece)
    }

    fn weapon(&mut self) -> Result<Option<Asset>, Error> {
        if self.entries.get("weapon").is_none_or(|entry| entry.value.eq_ignore_ascii_case("none")) {
            return Ok(None);
        }
        let mut weapon = single::at_home(self.files, &self.existing("weapon")?)?;
        if let Some(skin) = self.skin("weapon_skin")? {
            weapon = weapon.with_skin(&skin);
        }
        self.log.absorb(weapon.log());
        Ok(Some(weapon))
    }

    /// A missing image is left for the material to report, as a missing texture is.
    fn skin(&self, key: &str) -> Result<Option<Skin>, Error> {
        let Some(entry) = self.entries.get(key) else { return Ok(None) };
        let skin = open_skin(self.files, &disk::resolve(self.base, entry.value));
        skin.map(Some).map_err(|error| self.existing(key).err().unwrap_or(error))
    }

    /// The path of a key that is known to be there, or an error on its line if there is no such file.
    fn existing(&self, key: &str) -> Result<PathBuf, Error> {
        let entry = self.entries[key];
        let path = disk::resolve(self.base, entry.value);
        if !disk::exists(&path) {
            let hint = disk::did_you_mean_sibling(&path);
            let cause = format!("`{key}` names {}, which does not exist{hint}", path.display());
            return Err(Error::on_line(entry.line, cause).of_kind(ErrorKind::NotFound));
        }
        Ok(path)
    }
}

/// Parses a player text file without opening what it names, which may be any file on the machine.
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub fn fuzz_player_text(text: &[u8]) -> Result<usize, Error> {
    Ok(parse(&crate::format::text::decode(text)?)?.len())
}
