//! What is wrong with a pk3 as a whole.

use std::collections::BTreeMap;

use super::{InGame, checker::Checker, draft::Draft};
use crate::{
    Code, Warning,
    assets::{
        files::{Archive, ZipFeature, name::split},
        player::Layout,
    },
    format::text::quoted,
    tools::game::Effect,
};

impl Checker {
    /// Reports a pk3 that is damaged, or whose models lie too deep.
    pub fn archive_warning(&mut self, warning: &Warning) {
        self.add(Draft::of_warning(warning).in_game(Effect::UNSEEN_PACK));
    }

    /// Reports each way in which a pk3 is more than the plain zip that the game reads, once.
    pub fn archive(&mut self, archive: &Archive) {
        let has_models = || archive.names().any(|name| name.starts_with("models/"));
        if archive.label.to_lowercase().ends_with(".zip") && has_models() {
            let draft =
                Draft::new(Code::MisplacedFile, &archive.label, "is named .zip, and only a .pk3 is read");
            self.add(draft.only_in_game(Effect::UNSEEN_PACK).advising("Rename it to end in .pk3."));
        }
        let mut names_by_feature: BTreeMap<ZipFeature, Vec<String>> = BTreeMap::new();
        for (feature, name) in archive.unread_features() {
            names_by_feature.entry(feature).or_default().push(name);
        }
        if names_by_feature.contains_key(&ZipFeature::Zip64End) {
            // The entries' own zip64 sizes have the same cause.
            names_by_feature.remove(&ZipFeature::Zip64);
        }
        for (feature, names) in names_by_feature {
            self.unread_entries(archive, feature, &names);
        }
    }

    fn unread_entries(&mut self, archive: &Archive, feature: ZipFeature, names: &[String]) {
        let (code, what) = match feature {
            ZipFeature::Encrypted => (Code::BadArchive, "a password"),
            ZipFeature::Method => (Code::BadArchive, "a compression other than deflate"),
            ZipFeature::Zip64End => {
                let effect =
                    Effect::new(InGame::Crash, "misreads every entry, and crashes or goes without them");
                let draft = Draft::new(Code::ArchiveFormat, &archive.label, "has a zip64 end record");
                return self.add(draft.only_in_game(effect));
            }
            ZipFeature::Zip64 => (Code::ArchiveFormat, "zip64 sizes"),
            ZipFeature::Name => (Code::ArchiveFormat, "a leading `/`, a `./` or the like in the name"),
        };
        let cause = match names {
            [one] => format!("{} has {what}", quoted(one)),
            _ => format!("{} and {} more have {what}", quoted(&names[0]), names.len() - 1),
        };
        let effect = if names.iter().any(|name| is_needed_by_player(name)) {
            Effect::FALLBACK
        } else {
            Effect::degraded("goes on without them")
        };
        self.add(Draft::new(code, &archive.label, cause).in_game(effect).only_ioquake3_if(!code.is_error()));
        if code.is_error() {
            self.explained.extend(names.iter().map(|name| format!("{}:{name}", archive.label)));
        }
    }
}

fn is_needed_by_player(name: &str) -> bool {
    let file = split(name).1;
    Layout::of_model(name).is_some()
        || Layout::of_skin(name).is_some()
        || file == "animation.cfg"
        || file.starts_with("icon_")
}
