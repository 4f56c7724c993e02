//! The choices of an import, as a TOML file to edit.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use md3::glam::Vec3;
use md3::{Animation, Error};
use serde::Deserialize;

use crate::Kind;
use crate::error::{Result, invalid, unknown};
use crate::motion::{Choice, ROWS};
use crate::read::read_file;
use crate::rig::{HEIGHT, Hints, Role};
use crate::scene::Scene;

/// The newest that is read. Every older one stays readable.
const VERSION: u32 = 1;
const DEFAULT_TRIANGLES: usize = 8000;

/// What to do in place of the importer's guesses. Anything that it leaves out is still guessed.
///
/// ```
/// let recipe = md3_import::Recipe::parse("version = 1\nfacing = \"-z\"\n[clips]\nLEGS_RUN = \"Sprint\"")?;
/// assert!(recipe.to_toml("".as_ref()).contains("LEGS_RUN = \"Sprint\""));
/// # Ok::<(), md3::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    version: Option<u32>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) kind: Option<Kind>,
    pub(crate) up: Option<Axis>,
    pub(crate) facing: Option<Axis>,
    pub(crate) height: Option<f32>,
    pub(crate) triangles: Option<usize>,
    pub(crate) leave_out: Option<Vec<String>>,
    pub(crate) bones: BTreeMap<String, String>,
    pub(crate) clips: BTreeMap<String, ClipEntry>,
    /// Where it was read from, for messages.
    #[serde(skip)]
    pub(crate) path: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Axis(pub Vec3);

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(
    untagged,
    expecting = "a clip's name, false, or a table such as { clip = \"Run\", from = 0.2, to = 0.9, reversed = true }"
)]
pub(crate) enum ClipEntry {
    Name(String),
    Wanted(bool),
    Part(ClipPart),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClipPart {
    clip: String,
    from: Option<f32>,
    to: Option<f32>,
    #[serde(default)]
    reversed: bool,
}

impl TryFrom<String> for Axis {
    type Error = &'static str;

    fn try_from(text: String) -> std::result::Result<Self, Self::Error> {
        let (sign, letter) =
            text.strip_prefix('-').map_or((1.0, text.trim_start_matches('+')), |letter| (-1.0, letter));
        let index = ["x", "y", "z"].iter().position(|name| name.eq_ignore_ascii_case(letter));
        Ok(Self(Vec3::AXES[index.ok_or("an axis is one of +x, -x, +y, -y, +z and -z")?] * sign))
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let index = (0..3).find(|&index| self.0[index] != 0.0).unwrap_or(0);
        write!(f, "{}{}", if self.0[index] < 0.0 { '-' } else { '+' }, ['x', 'y', 'z'][index])
    }
}

impl Recipe {
    /// Reads a file. The paths in it are taken from its folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = read_file(path, md3::limits::MAX_TEXT_BYTES)?;
        let text = std::str::from_utf8(&bytes).map_err(|_| invalid("is not text; save it as UTF-8"));
        let mut recipe = text.and_then(Self::parse).map_err(|error| error.in_file(path.display()))?;
        recipe.files.iter_mut().for_each(|file| *file = path.parent().unwrap_or(Path::new("")).join(&*file));
        Ok(Self { path: Some(path.into()), ..recipe })
    }

    /// Reads text. An error names the line or the key.
    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }
        let text = text.trim_start_matches('\u{feff}');
        let placed = |error: toml::de::Error| {
            let line = 1 + text
                .bytes()
                .take(error.span().map_or(0, |span| span.start))
                .filter(|&byte| byte == b'\n')
                .count();
            invalid(format!("line {line}: {}", error.message().trim_end().replace('\n', "; ")))
        };
        // A newer recipe may have keys that would be called mistakes.
        if let Some(version) = toml::from_str::<Versioned>(text)
            .map_err(placed)?
            .version
            .filter(|version| !(1..=VERSION).contains(version))
        {
            return Err(invalid(format!(
                "version: {version} is not one that this release reads, which are up to {VERSION}"
            )));
        }
        let recipe: Self = toml::from_str(text).map_err(placed)?;
        recipe.validate().map(|()| recipe)
    }

    fn validate(&self) -> Result<()> {
        if self.height.is_some_and(|height| !(0.01..=1000.0).contains(&height)) {
            return Err(invalid("height: must be from 0.01 to 1000 units"));
        }
        if self.triangles.is_some_and(|triangles| !(50..=100_000).contains(&triangles)) {
            return Err(invalid("triangles: must be from 50 to 100000"));
        }
        if self.up.zip(self.facing).is_some_and(|(up, facing)| up.0.dot(facing.0) != 0.0) {
            return Err(invalid("facing: lies along `up`; name another axis"));
        }
        if let Some(key) = self.bones.keys().find(|key| Role::ALL.iter().all(|role| role.key() != *key)) {
            return Err(unknown("bones", "role", key, Role::ALL.iter().map(|role| role.key())));
        }
        for (key, entry) in &self.clips {
            if ROWS.iter().all(|row| row.name() != key) {
                return Err(unknown(
                    "clips",
                    "row with frames of its own called",
                    key,
                    ROWS.iter().map(|row| row.name()),
                ));
            }
            if let ClipEntry::Part(ClipPart { from, to, .. }) = entry
                && !(0.0..=to.unwrap_or(f32::MAX)).contains(&from.unwrap_or(0.0))
            {
                return Err(invalid(format!("clips.{key}: `from` must be from 0 up to `to`, in seconds")));
            }
        }
        Ok(())
    }

    /// The glTF files that it names: the model, then any that hold only animations.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The text of a recipe that is to be saved in `folder`.
    pub fn to_toml(&self, folder: &Path) -> String {
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let list = |items: Vec<String>| {
            format!("[{}]", items.iter().map(|item| quoted(item)).collect::<Vec<_>>().join(", "))
        };
        let files = self.files.iter().map(|file| relative(file, folder)).collect::<Vec<_>>();
        let kind = self.kind.map(|kind| quoted(if kind == Kind::Player { "player" } else { "model" }));
        let mut text = format!(
            "# An import recipe. Change any line, or delete it to have it guessed.\nversion = {VERSION}\n"
        );
        let mut line = |key: &str, value: Option<String>| {
            let _ = value.map(|value| {
                if key.is_empty() { writeln!(text, "\n{value}") } else { writeln!(text, "{key} = {value}") }
            });
        };
        line("files", (!files.is_empty()).then(|| list(files)));
        line("kind", kind);
        line("up", self.up.map(|axis| quoted(&axis.to_string())));
        line("facing", self.facing.map(|axis| quoted(&axis.to_string())));
        line("height", self.height.map(|height| height.to_string()));
        line("triangles", self.triangles.map(|triangles| triangles.to_string()));
        line("leave_out", self.leave_out.clone().map(list));
        line("", (!self.bones.is_empty()).then(|| "[bones]".into()));
        Role::ALL
            .iter()
            .for_each(|role| line(role.key(), self.bones.get(role.key()).map(|bone| quoted(bone))));
        let help = "# A clip's name; false to have the row made; or { clip = \"Name\", from = 0.2, to = 0.9, reversed = true }.";
        line("", (!self.clips.is_empty()).then(|| format!("{help}\n[clips]")));
        for row in Animation::ALL {
            let entry = self.clips.get(row.name()).map(|entry| match entry {
                ClipEntry::Name(name) => quoted(name),
                ClipEntry::Wanted(wanted) => wanted.to_string(),
                ClipEntry::Part(ClipPart { clip, from, to, reversed }) => {
                    let seconds = |key: &str, value: &Option<f32>| {
                        value.map_or(String::new(), |value| format!(", {key} = {value:?}"))
                    };
                    format!(
                        "{{ clip = {}{}{}, reversed = {reversed} }}",
                        quoted(clip),
                        seconds("from", from),
                        seconds("to", to)
                    )
                }
            });
            line(row.name(), entry);
        }
        text
    }

    pub(crate) fn height(&self) -> f32 {
        self.height.unwrap_or(HEIGHT)
    }

    pub(crate) fn triangles(&self) -> usize {
        self.triangles.unwrap_or(DEFAULT_TRIANGLES)
    }

    /// Names the recipe in an error that is its fault.
    pub(crate) fn blame(&self, error: Error) -> Error {
        error.in_file(self.path.as_deref().unwrap_or(Path::new("the recipe")).display())
    }

    fn node(&self, scene: &Scene, key: &str, label: &str) -> Result<usize> {
        let labels = || scene.nodes.iter().map(|node| node.label.as_str());
        labels()
            .position(|known| known == label)
            .ok_or_else(|| self.blame(unknown(key, "node", label, labels())))
    }

    pub(crate) fn left_out(&self, scene: &Scene) -> Result<Option<Vec<usize>>> {
        self.leave_out
            .as_ref()
            .map(|labels| labels.iter().map(|label| self.node(scene, "leave_out", label)).collect())
            .transpose()
    }

    /// Its own bones and axes, over those that the file lists.
    pub(crate) fn hints(&self, scene: &Scene) -> Result<Hints> {
        let mut roles = scene.humanoid;
        for (role, label) in
            Role::ALL.into_iter().filter_map(|role| Some((role, self.bones.get(role.key())?)))
        {
            roles[role] = Some(self.node(scene, &format!("bones.{}", role.key()), label)?);
        }
        Ok(Hints { roles, up: self.up.map(|axis| axis.0), forward: self.facing.map(|axis| axis.0) })
    }

    pub(crate) fn choices(&self, scene: &Scene) -> Result<BTreeMap<Animation, Option<Choice>>> {
        let mut choices = BTreeMap::new();
        for (row, entry) in ROWS.into_iter().filter_map(|row| Some((row, self.clips.get(row.name())?))) {
            let (name, span, is_reversed) = match entry {
                ClipEntry::Name(name) => (name, [None; 2], false),
                ClipEntry::Part(part) => (&part.clip, [part.from, part.to], part.reversed),
                ClipEntry::Wanted(wanted) => {
                    choices.extend((!wanted).then_some((row, None)));
                    continue;
                }
            };
            let names = || scene.clips.iter().map(|clip| clip.name.as_str());
            let clip = names().position(|known| known == name);
            let clip =
                clip.ok_or_else(|| self.blame(unknown(&format!("clips.{row}"), "clip", name, names())))?;
            choices.insert(row, Some(Choice { clip, span, is_reversed }));
        }
        Ok(choices)
    }
}

/// The way to `file` from `folder`, with forward slashes, so that the two can move together.
fn relative(file: &Path, folder: &Path) -> String {
    let real = |path: &Path| Path::new(".").join(path).canonicalize().unwrap_or(path.into());
    let file = real(file.parent().unwrap_or(file)).join(file.file_name().unwrap_or_default());
    let folder = real(folder);
    let found = folder
        .ancestors()
        .enumerate()
        .find_map(|(steps, above)| Some((steps, file.strip_prefix(above).ok()?)));
    let (steps, rest) = found.unwrap_or((0, &file));
    "../".repeat(steps) + &rest.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
