//! `import`: glTF as a player or a single model.

use std::io;
use std::path::{Path, PathBuf};

use md3_import::{Guess, Import, Kind, Options, Recipe, Topic, game_name};
use serde_json::json;

use super::{Failure, Outcome, counted, report};
use crate::content::{import_with_progress, recipe_beside};
use crate::platform::error::Result;
use crate::platform::files;
use crate::platform::output::{self, FileSet, Output, Replace};
use crate::platform::terminal::{self, Lines, Tone};

/// Each topic's heading, and its name in JSON.
const TOPICS: [(Topic, &str, &str); 4] = [
    (Topic::Figure, "Figure", "figure"),
    (Topic::Bone, "Bones", "bone"),
    (Topic::LeftOut, "Left out", "left_out"),
    (Topic::Row, "Animations", "animation"),
];

#[derive(clap::Args)]
pub(super) struct Command {
    /// A .glb, .gltf or .vrm; then any more that hold animations for the same bones
    #[arg(value_name = "FILE", required_unless_present = "recipe")]
    files: Vec<PathBuf>,
    /// X.pk3 for the game, X.md3 for a single model, or else a game folder
    #[arg(long, short, value_name = "PATH")]
    out: PathBuf,
    /// Its name in the game [default: the stem of --out]
    #[arg(long)]
    name: Option<String>,
    /// Choices in place of the guesses [default: FILE.recipe.toml beside the model, if there is one]
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,
    /// Write every choice as a recipe, to edit
    #[arg(long, value_name = "FILE", visible_alias = "write-recipe")]
    save_recipe: Option<PathBuf>,
    /// Let the glTF name buffers and images outside its own folder
    #[arg(long)]
    allow_outside: bool,
    /// Replace the files in a folder that differ, and an existing recipe
    #[arg(long, visible_alias = "force")]
    overwrite: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Command {
    pub fn run(self) -> Outcome {
        let format = files::extension(&self.out);
        if md3_import::is_gltf(&self.out) || ["zip", "toml"].contains(&format.as_str()) {
            return Err(Failure::Usage(format!(
                "{}: --out must be X.pk3, X.md3 or a folder",
                self.out.display()
            )));
        }
        let recipe = self
            .recipe
            .clone()
            .or_else(|| self.files.first().map(|file| recipe_beside(file)).filter(|path| path.exists()));
        let mut options = Options::new(&self.name()?);
        options.recipe = recipe.as_ref().map(Recipe::open).transpose()?.unwrap_or_default();
        options.allow_outside = self.allow_outside;
        let mut root = self.out.clone();
        if format == "md3" {
            let (game, folder) = game_folder(self.out.parent().unwrap_or(Path::new("")));
            (root, options.kind, options.folder) = (game, Some(Kind::Model), Some(folder));
        }
        let kind = match format.as_str() {
            "pk3" => Some(output::Kind::PK3),
            "md3" => Some(output::Kind::MD3),
            _ => None,
        };
        let replace =
            |kind| if self.overwrite { Replace::Anything { input: None } } else { Replace::Older(kind) };
        let named = kind.map(|kind| Output::open(&self.out, replace(kind))).transpose()?;
        let recipe_file = self.save_recipe.as_deref().map(|path| self.open_recipe(path)).transpose()?;

        let mut import = import_with_progress(&self.files, &options)?;
        import.sources.iter().for_each(|source| files::note_read(source));
        import.warnings.iter().for_each(terminal::warn);
        let (mut contents, mut findings) = (std::mem::take(&mut import.files), Vec::new());
        let names: Vec<_> = contents.keys().cloned().collect();
        let mut set = FileSet::default();
        let unnamed = Replace::if_asked(self.overwrite);
        match named {
            Some(file) if format == "pk3" => {
                let contents = std::mem::take(&mut contents);
                let pack =
                    md3::pack::pack_memory(&md3::GameFiles::new(), &self.out.to_string_lossy(), contents)?;
                set.add(file, pack.pk3);
                findings = pack.findings;
            }
            Some(file) => {
                // These two go by the very name that was given.
                set.add(file, contents.remove(&import.model).unwrap_or_default());
                if let Some(groups) = contents.remove(&format!("{}.framegroups", import.model)) {
                    set.add(Output::new(&self.out.with_added_extension("framegroups"), unnamed)?, groups);
                }
            }
            None => {}
        }
        for (name, bytes) in contents {
            set.add_inside(&root, &name, bytes, unnamed)?;
        }
        if let Some(file) = recipe_file {
            let text = import.recipe.to_toml(file.path.parent().unwrap_or(Path::new("")));
            set.add(file, text.into_bytes());
        }
        let written = set.write()?;

        if self.json {
            return Ok(terminal::print_json(&json!({
                "name": import.name,
                "kind": if import.kind == Kind::Player { "player" } else { "model" },
                "files": names,
                "guesses": import.guesses.iter().map(guess_json).collect::<Vec<_>>(),
                "warnings": import.warnings,
                "findings": findings.iter().map(report::to_json).collect::<Vec<_>>(),
            }))?);
        }
        Ok(terminal::print(|out| {
            write_guesses(out, &import.guesses)?;
            report::write_findings(out, &findings)?;
            report::write_files(out, &written)?;
            self.write_summary(out, &import, names.len(), recipe.as_deref())
        })?)
    }

    fn name(&self) -> Result<String, Failure> {
        match &self.name {
            Some(name) if game_name(name) != name.to_ascii_lowercase() => Err(Failure::Usage(format!(
                "--name {name}: the game takes up to 28 letters, digits, - and _; try {}",
                game_name(name)
            ))),
            Some(name) => Ok(name.clone()),
            // `.` has no stem until it is resolved.
            None => {
                let out = if self.out.file_stem().is_some() {
                    self.out.clone()
                } else {
                    self.out.canonicalize().unwrap_or_default()
                };
                Ok(out.file_stem().unwrap_or_default().to_string_lossy().into())
            }
        }
    }

    fn open_recipe(&self, path: &Path) -> Result<Output> {
        const RECIPE: output::Kind = output::Kind {
            name: "a recipe",
            test: |path| files::extension(path) == "toml" && Recipe::open(path).is_ok(),
        };
        let replace =
            if self.overwrite { Replace::Anything { input: Some(RECIPE) } } else { Replace::if_asked(false) };
        Output::open(path, replace)
    }

    fn write_summary(
        &self,
        out: &mut Lines,
        import: &Import,
        files: usize,
        recipe: Option<&Path>,
    ) -> io::Result<()> {
        let what = match import.kind {
            Kind::Player => format!(
                "the player {0}, in {1}. In the game, `/model {0}` puts it on.",
                import.name,
                counted(files, "file")
            ),
            _ => format!("the model {}, in {}.", import.model, counted(files, "file")),
        };
        out.paragraph(
            [0, 2],
            &[(Tone::Good, &format!("Wrote {}:", self.out.display())), (Tone::Plain, &what)],
        )?;
        let advice = match (&self.save_recipe, recipe) {
            (Some(path), _) => {
                format!("Saved the choices in {}. Edit it, and give it back with --recipe.", path.display())
            }
            (None, Some(path)) => format!("It follows the recipe {}.", path.display()),
            (None, None) => "To change a guess, save them with --save-recipe FILE.".into(),
        };
        out.paragraph([0, 2], &[(Tone::Dim, &advice)])
    }
}

/// The game folder that holds `folder`, and the path between. Outside any `models` folder, it is its own.
fn game_folder(folder: &Path) -> (PathBuf, String) {
    let place = md3::GamePath::of(folder);
    // A path that a script cannot hold, or that leaves no room for the images' names, is no game's.
    let fits = |path: &&str| path.len() <= 32 && !path.contains(|c: char| !c.is_ascii_graphic() || c == ',');
    match place.inside.to_str().filter(fits) {
        Some(inside) => (place.root, inside.replace('\\', "/")),
        None => (folder.into(), String::new()),
    }
}

fn guess_json(guess: &Guess) -> serde_json::Value {
    let topic = TOPICS.iter().find(|topic| topic.0 == guess.topic).map(|topic| topic.2);
    json!({ "topic": topic, "subject": guess.subject, "choice": guess.choice, "reason": guess.reason })
}

fn write_guesses(out: &mut Lines, guesses: &[Guess]) -> io::Result<()> {
    for (topic, heading, _) in TOPICS {
        let guesses: Vec<_> = guesses.iter().filter(|guess| guess.topic == topic).collect();
        let Some(width) = guesses.iter().map(|guess| guess.subject.chars().count().min(24) + 1).max() else {
            continue;
        };
        out.paragraph([0, 0], &[(Tone::Heading, heading)])?;
        for Guess { subject, choice, reason, .. } in guesses {
            let (subject, aside) = (format!("{subject:width$}"), format!("({reason})"));
            let parts = match (choice.is_empty(), reason.is_empty()) {
                (true, _) => vec![(Tone::Warning, reason.as_str())],
                (false, true) => vec![(Tone::Plain, choice.as_str())],
                (false, false) => vec![(Tone::Plain, choice.as_str()), (Tone::Dim, &aside)],
            };
            out.paragraph([2, width + 3], &[&[(Tone::Plain, subject.as_str())], &parts[..]].concat())?;
        }
    }
    Ok(())
}
