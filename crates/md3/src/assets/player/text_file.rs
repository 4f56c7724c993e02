//! Players that a text file puts together.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{Body, Part, Player};
use crate::{
    Error, ErrorKind, GameFiles, GamePath, Skin, Weapon,
    assets::{
        files::{FileRef, disk},
        log::Log,
    },
    format::text::{decode, did_you_mean, quoted, unquote},
};

const KEYS: [&str; 9] =
    ["lower", "upper", "head", "animation", "lower_skin", "upper_skin", "head_skin", "weapon", "weapon_skin"];

/// By key: the path as written, and its line.
struct Entries<'a> {
    values: BTreeMap<&'static str, (&'a str, usize)>,
    base: &'a Path,
}

impl<'a> Entries<'a> {
    fn parse(text: &'a str, base: &'a Path) -> Result<Self, Error> {
        let mut values = BTreeMap::new();
        for (line, number) in text.lines().zip(1..) {
            let line = without_comment(line).trim();
            if line.is_empty() {
                continue;
            }
            let fail = |cause: String| Error::on_line(number, cause);
            let (key, value) = (line.split_once('='))
                .ok_or_else(|| fail(format!("expected `key = path`, found {}", quoted(line))))?;
            let (key, value) = (unquote(key), unquote(value));
            let key = KEYS
                .into_iter()
                .find(|known| known.eq_ignore_ascii_case(key))
                .ok_or_else(|| fail(format!("unknown key {}{}", quoted(key), did_you_mean(key, KEYS))))?;
            match values.insert(key, (value, number)) {
                Some((other, first)) if other != value => {
                    return Err(fail(format!("`{key}` was already given on line {first}; keep one")));
                }
                _ => {}
            }
        }
        values.retain(|_, (value, _)| !value.is_empty());
        match KEYS[..4].iter().find(|key| !values.contains_key(*key)) {
            Some(key) => Err(Error::invalid(format!(
                "there is no `{key} = ...` line; a player text file needs lower, upper, head and animation"
            ))),
            None => Ok(Self { values, base }),
        }
    }

    fn path(&self, key: &str) -> Option<PathBuf> {
        Some(disk::resolve(self.base, self.values.get(key)?.0))
    }

    /// The path of a key that is known to be there, or an error on its line if there is no such file.
    fn existing(&self, key: &str) -> Result<PathBuf, Error> {
        let (written, line) = self.values[key];
        let path = disk::resolve(self.base, written);
        if !path.exists() {
            let (path, hint) = (path.display(), disk::did_you_mean_sibling(&path));
            let cause = format!("`{key}` names {path}, which does not exist{hint}");
            return Err(Error::on_line(line, cause).of_kind(ErrorKind::NotFound));
        }
        Ok(path)
    }

    /// A missing image is left for the material to report, as a missing texture is.
    fn skin(&self, given: &GameFiles, key: &str) -> Result<Option<Skin>, Error> {
        let open = |path: PathBuf| {
            Skin::open_logged(&path, given.read_log())
                .map_err(|error| self.existing(key).err().unwrap_or(error))
        };
        self.path(key).map(open).transpose()
    }
}

/// Cuts at a `#`, `;` or `//` that starts a word outside quotes.
fn without_comment(line: &str) -> &str {
    let (mut in_quotes, mut starts_word) = (false, true);
    for (at, c) in line.char_indices() {
        if starts_word && !in_quotes && (matches!(c, '#' | ';') || line[at..].starts_with("//")) {
            return &line[..at];
        }
        in_quotes ^= c == '"';
        starts_word = matches!(c, ' ' | '\t' | '"');
    }
    line
}

/// Whether a text file is meant as a player, rather than as a readme.
pub(crate) fn is_player_text(file: &FileRef) -> bool {
    let text = file.read_text().and_then(|bytes| decode(&bytes)).unwrap_or_default();
    let mut keys = text.lines().filter_map(|line| Some(unquote(line.split_once('=')?.0)));
    keys.any(|key| KEYS[..2].iter().any(|known| known.eq_ignore_ascii_case(key)))
}

pub(super) fn load(given: &GameFiles, text: &[u8], path: &Path) -> Result<Player, Error> {
    let text = decode(text)?;
    let entries = Entries::parse(&text, disk::parent(path))?;
    let mut log = Log::default();
    log.source(Some(path.into()));

    let mut lods = <[Vec<_>; 3]>::default();
    let mut skins = <[Skin; 3]>::default();
    for part in Part::ALL {
        let path = entries.existing(part.file_stem())?;
        let place = GamePath::of(disk::parent(&path));
        let files = given.loose(&place.root).unwrap_or_default();
        lods[part as usize] = log.lods(&files, &place.name_of(&path), &given.disk_file(&path))?;
        let skin = entries.skin(given, &format!("{}_skin", part.file_stem()))?;
        skins[part as usize] = skin.unwrap_or_else(|| Skin::default().at_home_beside(&path));
        log.skin(&skins[part as usize]);
    }
    let body = Body::new(lods, &given.disk_file(&entries.existing("animation")?), &mut log)?;

    let mut weapon = None;
    if entries.values.get("weapon").is_some_and(|(value, _)| !value.eq_ignore_ascii_case("none")) {
        let mut loaded = Weapon::open_with(given, &entries.existing("weapon")?)?;
        if let Some(skin) = entries.skin(given, "weapon_skin")? {
            loaded = loaded.with_skin(skin);
        }
        log.absorb(&loaded.log);
        weapon = Some(loaded);
    }
    Ok(Player::with_one_skin(body, GamePath::of(disk::parent(path)).name(), skins, weapon, log))
}

/// Parses a player text file without opening what it names, which may be any file on the machine.
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub fn fuzz_player_text(text: &[u8]) -> Result<usize, Error> {
    Ok(Entries::parse(&decode(text)?, Path::new(""))?.values.len())
}
