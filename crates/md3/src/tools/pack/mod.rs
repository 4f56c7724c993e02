//! From an idea for a skin to a pk3 that the game takes. Needs the feature `images`.
//!
//! Nothing here writes a file: each function gives back names and bytes.
//!
//! ```no_run
//! let game = md3::GameFiles::open("baseoa")?;
//! let pack = md3::pack::pack(&game, "gold")?;
//! if pack.findings.iter().all(|finding| !finding.is_failure()) {
//!     std::fs::write("gold.pk3", &pack.pk3)?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod contents;
mod icon;
mod mend;
mod mend_text;
mod new_skin;
mod uv;

use std::path::Path;

use self::contents::Contents;
pub use self::{
    icon::icon,
    new_skin::{WorkingCopy, new_skin},
    uv::uv_template,
};
use crate::{
    Code, Error, GameFiles,
    check::{Finding, check_top},
};

/// The folder of a working copy that holds the UV templates, which are not packed.
const TEMPLATES: &str = "uv";

/// A pk3, and how it differs from the folder that it was made from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pack {
    /// The archive. The same files always give the same bytes.
    pub pk3: Vec<u8>,
    /// The names in it, in order.
    pub names: Vec<String>,
    /// What was moved, added, mended or left out, in the order that it was done.
    pub changes: Vec<Change>,
    /// What is still wrong. If any [is a failure](Finding::is_failure), the pk3 is not fit to give out.
    pub findings: Vec<Finding>,
}

/// One way in which a copy differs from its source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The file or the folder, by its name in the game.
    pub name: String,
    /// What was done, and why.
    pub description: String,
}

/// Packs a game folder or a player's folder, mending what can be mended without a guess.
///
/// `base` is what the game will have besides. What the pack uses of files that are
/// [built into the program](GameFiles::mount_static) is copied in.
pub fn pack(base: &GameFiles, folder: impl AsRef<Path>) -> Result<Pack, Error> {
    finish(Contents::gather(base, folder.as_ref())?)
}

/// [`pack`] for files in memory, as pairs of a name in the game and contents. Messages call them `label`.
pub fn pack_memory(
    base: &GameFiles,
    label: &str,
    files: impl IntoIterator<Item = (String, Vec<u8>)>,
) -> Result<Pack, Error> {
    let mut contents = Contents::empty(base, label);
    files.into_iter().for_each(|(name, bytes)| contents.put(&name.to_lowercase(), bytes));
    finish(contents)
}

fn finish(mut contents: Contents) -> Result<Pack, Error> {
    /// One mend can uncover another: a script that is moved into place is then read.
    const MOST_ROUNDS: usize = 12;
    let check = |contents: &Contents| {
        let mut findings = check_top(&contents.installed());
        // The files are still loose here, but will not be.
        findings.retain(|finding| finding.code != Code::FileCase);
        findings
    };
    let mut findings = check(&contents);
    for _ in 0..MOST_ROUNDS {
        if !contents.mend(&findings) {
            break;
        }
        findings = check(&contents);
    }
    let (pk3, names) = (contents.zip()?, contents.files.into_keys().collect());
    Ok(Pack { pk3, names, changes: contents.changes, findings })
}

/// A material that draws nothing. `nodraw` does too, but makes the game print a warning.
fn hidden_material(name: &str) -> String {
    format!("{name}\n{{\n\t{{\n\t\tmap $whiteimage\n\t\tblendFunc GL_ZERO GL_ONE\n\t}}\n}}\n")
}

/// `folder/stem.extension` in characters that any text file can hold, cut to fit a path, and not `taken`.
fn free_name(folder: &str, stem: &str, extension: &str, taken: impl Fn(&str) -> bool) -> Option<String> {
    let stem = stem.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    (1..1000).find_map(|number| {
        let end = if number == 1 { String::new() } else { number.to_string() };
        let room = crate::tools::game::MOST_PATH_BYTES
            .checked_sub(folder.len() + end.len() + extension.len() + 2)?;
        let stem = format!("{folder}/{}{end}", &stem[..stem.len().min(room)]);
        (room > 0 && !taken(&stem)).then(|| format!("{stem}.{extension}"))
    })
}
