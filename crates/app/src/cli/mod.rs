//! The command line. Each command has a file of its own.

mod bench;
mod check;
mod export;
mod flags;
mod frame_flags;
mod import;
mod info;
mod list;
mod new_skin;
mod pack;
mod play;
mod render;
mod report;
mod simulate;
mod view;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::platform::error::Error;
use crate::platform::output::{Kind, Replace};
use crate::platform::pictures::{self, PictureFile};
use crate::platform::terminal;
use crate::play::scene_files::is_scene;

const BAD_USAGE: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  md3-arena                                   Play, with the bundled characters
  md3-arena --assets baseoa --player sarge    Play as one of a game's players
  md3-arena play circle-box                   Watch one collision test at work
  md3-arena my-player.pk3                     Look at a model, reloading it as you save
  md3-arena check my-player.pk3               Find what the game will do with it
  md3-arena import knight.glb -o knight.pk3   Make a player of a rigged glTF character
  md3-arena new-skin wisp mine --out mine     Start a skin, and paint it
  md3-arena pack mine --out mine.pk3          Pack it for the game";

/// Play with, view, check and export Quake 3 MD3 models. With no command, it opens the arena.
#[derive(Parser)]
#[command(name = "md3-arena", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// A scene, which opens in the arena; or a model, a folder or a pk3, which opens in the viewer
    file: Option<PathBuf>,
    #[command(flatten)]
    play: play::Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Open the arena
    Play(play::Command),
    /// Run a scene with no window
    Simulate(simulate::Command),
    /// Tick and draw a scene offscreen, and print where the time goes
    Bench(bench::Command),
    /// Describe a model
    Info(info::Command),
    /// Draw a model to a picture, a looping GIF or a contact sheet
    Render(render::Command),
    /// List the players, skins and models in the assets
    List(list::Command),
    /// Report what is wrong with files, folders and pk3s
    Check(check::Command),
    /// Open the model viewer
    View(view::Command),
    /// Write a model as glTF, or as a repaired MD3
    Export(export::Command),
    /// Make a working copy of a player's skin, ready to paint
    NewSkin(new_skin::Command),
    /// Turn a folder into a pk3 that the game takes
    Pack(pack::Command),
    /// Turn a rigged glTF character into a player, or any glTF into an MD3
    Import(import::Command),
}

/// Why a command did not succeed.
enum Failure {
    Input(Error),
    Usage(String),
    /// `check` has failed something, and has printed why.
    Findings,
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Input(error.into())
    }
}

type Outcome = Result<(), Failure>;

/// Runs the `md3-arena` program with these arguments, of which the first is its name.
///
/// The exit code is 0 on success, 1 on bad input and 2 on bad usage.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    let outcome = match (Cli::try_parse_from(&arguments), with_command_first(&arguments)) {
        // The command's name was taken for a FILE, or not understood at all.
        (Ok(Cli { file: Some(_), .. }) | Err(_), Some(corrected)) => {
            Err(Failure::Usage(format!("flags follow the command; write: md3-arena {corrected}")))
        }
        (Ok(cli), _) => run_command(cli),
        (Err(error), None) => return print_help_or_usage(error, &arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Findings) => ExitCode::FAILURE,
        Err(Failure::Input(error)) => {
            terminal::error(&error);
            ExitCode::FAILURE
        }
        Err(Failure::Usage(message)) => {
            terminal::error(&Error::new(message));
            ExitCode::from(BAD_USAGE)
        }
    }
}

fn run_command(cli: Cli) -> Outcome {
    match cli.command {
        None => open(cli.file, cli.play),
        Some(Command::Play(command)) => command.run(),
        Some(Command::Simulate(command)) => command.run(),
        Some(Command::Bench(command)) => command.run(),
        Some(Command::Info(command)) => command.run(),
        Some(Command::Render(command)) => command.run(),
        Some(Command::List(command)) => command.run(),
        Some(Command::Check(command)) => command.run(),
        Some(Command::View(command)) => command.run(),
        Some(Command::Export(command)) => command.run(),
        Some(Command::NewSkin(command)) => command.run(),
        Some(Command::Pack(command)) => command.run(),
        Some(Command::Import(command)) => command.run(),
    }
}

fn print_help_or_usage(error: clap::Error, arguments: &[OsString]) -> ExitCode {
    // The message quotes an argument, which may be a file's name from a shell's wildcard.
    let printable = arguments.iter().map(|argument| terminal::printable(&argument.to_string_lossy()));
    let error = Cli::try_parse_from(printable).err().unwrap_or(error);
    // Help that nobody reads to the end is no failure.
    let _ = error.print();
    if error.use_stderr() { ExitCode::from(BAD_USAGE) } else { ExitCode::SUCCESS }
}

fn command_names() -> Vec<String> {
    Cli::command().get_subcommands().map(|command| command.get_name().to_owned()).collect()
}

/// If flags stand before a command, the line that was meant, without the program's name.
fn with_command_first(arguments: &[OsString]) -> Option<String> {
    if !arguments.get(1)?.to_str()?.starts_with('-') {
        return None;
    }
    let names = command_names();
    for (index, argument) in arguments.iter().enumerate().skip(2) {
        if names.iter().any(|name| argument == name.as_str()) {
            let mut reordered = arguments.to_vec();
            reordered[1..=index].rotate_right(1);
            if Cli::try_parse_from(&reordered).is_ok() && !Path::new(argument).exists() {
                let words: Vec<_> = reordered[1..].iter().map(|word| word.to_string_lossy()).collect();
                return shlex::try_join(words.iter().map(AsRef::as_ref)).ok();
            }
        }
    }
    None
}

/// With no command, a scene opens in the arena and anything else in the viewer.
fn open(file: Option<PathBuf>, flags: play::Flags) -> Outcome {
    let Some(model) = file.as_deref().filter(|file| !is_scene(file)) else { return flags.run(file) };
    let outcome = flags.view(model);
    let name = model.to_string_lossy();
    if matches!(outcome, Err(Failure::Input(_)))
        && !model.exists()
        && let Some(command) = md3::suggest::nearest(&name, command_names())
    {
        return Err(Failure::Usage(format!("`{name}` is no command or file; did you mean `{command}`?")));
    }
    outcome
}

/// A name with the wrong ending is bad usage.
fn open_picture(path: &Path, reads: &md3::ReadLog) -> Result<PictureFile, Failure> {
    pictures::format_of(path).map_err(|error| Failure::Usage(error.to_string()))?;
    Ok(PictureFile::open(path, Replace::Older(Kind::PICTURE), reads)?)
}

/// "1 frame", "2 frames".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_flags_clash() {
        Cli::command().debug_assert();
    }
}
