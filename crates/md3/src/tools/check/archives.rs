//! What is wrong with a pk3 as a whole.

use std::collections::BTreeMap;

use super::{checker::Checker, finding::Draft};
use crate::{
    Code, Warning,
    assets::{
        files::{Archive, Oddity, name::split},
        player::Layout,
    },
    format::text::quoted,
    tools::game::Effect,
};

impl Checker {
    /// For a pk3 that is damaged or packed too deep.
    pub fn archive_warning(&mut self, warning: &Warning) {
        self.add(Draft::of_warning(warning, "").in_game(Effect::UNSEEN_PACK));
    }

    /// Each way in which its entries are more than plain zip, once.
    pub fn archive(&mut self, archive: &Archive) {
        if archive.label.to_lowercase().ends_with(".zip")
            && archive.names().any(|name| name.starts_with("models/"))
        {
            let draft =
                Draft::new(Code::MisplacedFile, &archive.label, "is named .zip, and only a .pk3 is read");
            self.add(draft.only_in_game(Effect::UNSEEN_PACK).advising("Rename it to end in .pk3."));
        }
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        archive.oddities().into_iter().for_each(|(kind, name)| by_kind.entry(kind).or_default().push(name));
        for (kind, names) in by_kind {
            let (code, what) = match kind {
                Oddity::Encrypted => (Code::BadArchive, "a password"),
                Oddity::Method => (Code::BadArchive, "a compression other than deflate"),
                Oddity::Zip64 => (Code::ArchiveFormat, "zip64 sizes"),
                Oddity::Name => (Code::ArchiveFormat, "a leading `/`, a `./` or the like in the name"),
            };
            let cause = match &names[..] {
                [one] => format!("{} has {what}", quoted(one)),
                _ => format!("{} and {} more have {what}", quoted(&names[0]), names.len() - 1),
            };
            let is_essential = |name: &String| {
                let file = split(name).1;
                Layout::of_model(name).is_some()
                    || Layout::of_skin(name).is_some()
                    || file == "animation.cfg"
                    || file.starts_with("icon_")
            };
            let effect = if names.iter().any(is_essential) {
                Effect::FALLBACK
            } else {
                Effect::degraded("goes on without them")
            };
            let draft = Draft::new(code, &archive.label, cause);
            self.add(if code.is_error() { draft.in_game(effect) } else { draft.only_in_game(effect) });
            if code.is_error() {
                self.explained.extend(names.iter().map(|name| format!("{}:{name}", archive.label)));
            }
        }
    }
}
