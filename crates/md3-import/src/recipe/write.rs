//! A recipe as text, laid out to be edited.

use std::path::{MAIN_SEPARATOR, Path};

use md3::disk;
use md3::toml::quoted;

use super::{ClipEntry, Recipe, VERSION};

const HEADING: &str = "# An import recipe. Change any line, or delete it to have it guessed.\n";
const CLIPS_HELP: &str = "# A clip's name; false to have the row made; or { clip = \"Name\", from = 0.2, to = 0.9, reversed = true }.\n";

/// The paths in the text lead from `folder`.
pub fn recipe(recipe: &Recipe, folder: &Path) -> String {
    let files: Vec<String> = recipe.files.iter().map(|file| relative(file, folder)).collect();
    let settings = [
        ("version", Some(VERSION.to_string())),
        ("files", (!files.is_empty()).then(|| list(&files))),
        ("kind", recipe.kind.map(|kind| quoted(kind.name()))),
        ("up", recipe.up.map(|axis| quoted(&axis.to_string()))),
        ("facing", recipe.facing.map(|axis| quoted(&axis.to_string()))),
        ("height", recipe.height.map(|height| height.to_string())),
        ("triangles", recipe.triangles.map(|triangles| triangles.to_string())),
        ("leave_out", recipe.leave_out.as_deref().map(list)),
    ];

    let mut text = String::from(HEADING);
    for (key, value) in settings {
        if let Some(value) = value {
            text += &format!("{key} = {value}\n");
        }
    }
    if !recipe.bones.is_empty() {
        text += "\n[bones]\n";
    }
    for (role, label) in &recipe.bones {
        text += &format!("{} = {}\n", role.key(), quoted(label));
    }
    if !recipe.clips.is_empty() {
        text += &format!("\n{CLIPS_HELP}[clips]\n");
    }
    for (row, entry) in &recipe.clips {
        text += &format!("{row} = {}\n", clip_entry(entry));
    }
    text
}

fn list(items: &[String]) -> String {
    let items: Vec<String> = items.iter().map(|item| quoted(item)).collect();
    format!("[{}]", items.join(", "))
}

fn clip_entry(entry: &ClipEntry) -> String {
    match entry {
        ClipEntry::Guessed => "true".into(),
        ClipEntry::Made => "false".into(),
        ClipEntry::Clip { name, from: None, to: None, is_reversed: false } => quoted(name),
        ClipEntry::Clip { name, from, to, is_reversed } => {
            let from = from.map_or(String::new(), |seconds| format!(", from = {seconds:?}"));
            let to = to.map_or(String::new(), |seconds| format!(", to = {seconds:?}"));
            format!("{{ clip = {}{from}{to}, reversed = {is_reversed} }}", quoted(name))
        }
    }
}

/// The way to `file` from `folder`, with forward slashes, so that the two can move together.
fn relative(file: &Path, folder: &Path) -> String {
    let resolved = |path: &Path| disk::canonicalize(Path::new(".").join(path)).unwrap_or(path.into());
    let file = resolved(file.parent().unwrap_or(file)).join(file.file_name().unwrap_or_default());
    let way = pathdiff::diff_paths(&file, resolved(folder)).unwrap_or(file);
    way.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
