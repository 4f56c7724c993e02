//! Why the game reads a line of a skin otherwise than its author meant.
//!
//! The game reads words in pairs, whatever the lines. So one short line can spoil the next, and the line to blame
//! is the one where the game's reading first left the lines.

use super::{draft::Draft, skins::SkinFile};
use crate::{
    Code, Surface,
    format::text::quoted,
    tools::game::{
        Effect,
        skin::{Pair, surface_name},
    },
};

impl SkinFile {
    /// The fault behind a surface that `line` gives `material`, though the game does not.
    pub fn misreading(&self, surface: &Surface, material: &str, line: usize) -> Draft {
        match self.first_wrong_pair(line) {
            Some(pair) => self.wrong_pair(pair).on_line(pair.line),
            None => self.unmatched_surface(surface, material).on_line(line),
        }
    }

    /// The first of the unbroken run of misread pairs that ends at or before `line`.
    fn first_wrong_pair(&self, line: usize) -> Option<&Pair> {
        let is_as_meant = |pair: &Pair| {
            !pair.runs_on && self.meant.listed(&pair.surface).is_some_and(|material| pair.names(material))
        };
        let so_far = self.pairs.iter().filter(|pair| pair.line <= line);
        so_far.rev().take_while(|pair| !is_as_meant(pair)).last()
    }

    fn wrong_pair(&self, pair: &Pair) -> Draft {
        let surface = quoted(&pair.surface);
        let has_empty_material =
            self.meant.lines().any(|(_, material, line)| line == pair.line && material.is_empty());
        if has_empty_material {
            let effect = if pair.runs_on {
                Effect::degraded("takes the next line's surface for its material, and loses that line too")
            } else if pair.material.is_empty() {
                Effect::DARK
            } else {
                Effect::degraded("warns that there is no such material")
            };
            Draft::new(Code::NoMaterial, &self.file, format!("surface {surface} has an empty material"))
                .in_game(effect)
                .advising("To hide the surface, name `nodraw`.")
        } else if pair.runs_on {
            Draft::new(Code::SkinSyntax, &self.file, format!("{surface} has no material after it"))
                .in_game(Effect::degraded("takes the next line's surface for one, and loses that line"))
        } else if pair.material.starts_with(',') {
            Draft::new(
                Code::SkinSyntax,
                &self.file,
                format!("there is a space between {surface} and the comma"),
            )
            .only_in_game(Effect::degraded("takes the comma for the material, and loses the surface"))
            .advising("Remove the space. `pack` does so for you.")
        } else {
            let cause = format!("is read as surface {surface} with the material {}", quoted(&pair.material));
            Draft::new(Code::SkinSyntax, &self.file, cause)
                .only_in_game(Effect::degraded("loses the surface"))
                .advising(
                    "Write `surface,path` in plain ASCII, with no space in the path. `pack` does so for you.",
                )
        }
    }

    /// For a line that the game reads as it is written, and yet matches with no surface.
    fn unmatched_surface(&self, surface: &Surface, material: &str) -> Draft {
        let name = quoted(surface.name());
        let name_in_game = surface_name(surface.name());
        if material.is_empty() {
            Draft::new(Code::NoMaterial, &self.file, format!("surface {name} has an empty material"))
                .in_game(Effect::DARK)
        } else if name_in_game.contains("tag_") {
            Draft::new(
                Code::SkinSyntax,
                &self.file,
                format!("{name} holds `tag_`, so the line is taken for a tag's"),
            )
            .only_in_game(Effect::DARK)
            .advising("Rename the surface, and export the model again.")
        } else {
            let cause = format!(
                "the model's {name} loses its ending when it is loaded; did you mean {}?",
                quoted(&name_in_game)
            );
            Draft::new(Code::SkinSyntax, &self.file, cause)
                .only_in_game(Effect::DARK)
                .advising("Leave the `_1` or the like out of the skin. `pack` does so for you.")
        }
    }
}
