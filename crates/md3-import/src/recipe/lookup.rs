//! Finds the nodes and the clips that a recipe names in a scene.

use std::collections::BTreeMap;

use md3::{Animation, Error, ErrorKind};

use super::{ClipEntry, Recipe};
use crate::error::Result;
use crate::motion::Choice;
use crate::rig::Hints;
use crate::scene::{LimbKind, Scene};

impl Recipe {
    /// The nodes to leave out, if the recipe lists them.
    pub(crate) fn left_out(&self, scene: &Scene) -> Result<Option<Vec<usize>>> {
        let Some(labels) = &self.leave_out else { return Ok(None) };
        labels.iter().map(|label| self.node(scene, "leave_out", label)).collect::<Result<_>>().map(Some)
    }

    /// The recipe's bones and axes, over the bones that the file lists.
    pub(crate) fn hints(&self, scene: &Scene) -> Result<Hints> {
        let mut roles = scene.humanoid;
        for (&role, label) in &self.bones {
            roles[role] = Some(self.node(scene, &format!("bones.{}", role.key()), label)?);
        }
        Ok(Hints {
            is_biped: roles.limb_roots(LimbKind::Leg).is_some(),
            roles,
            up: self.up.map(|axis| axis.0),
            forward: self.facing.map(|axis| axis.0),
        })
    }

    /// The clip for each row that the recipe settles. `None` asks for the row to be made.
    pub(crate) fn choices(&self, scene: &Scene) -> Result<BTreeMap<Animation, Option<Choice>>> {
        let names: Vec<&str> = scene.clips.iter().map(|clip| clip.name.as_str()).collect();
        let mut choices = BTreeMap::new();
        for (&row, entry) in &self.clips {
            let choice = match entry {
                ClipEntry::Guessed => continue,
                ClipEntry::Made => None,
                ClipEntry::Clip { name, from, to, is_reversed } => {
                    let clip = self.find(&format!("clips.{row}"), "clip", name, &names)?;
                    Some(Choice { clip, span: [*from, *to], is_reversed: *is_reversed })
                }
            };
            choices.insert(row, choice);
        }
        Ok(choices)
    }

    fn node(&self, scene: &Scene, key: &str, label: &str) -> Result<usize> {
        let labels: Vec<&str> = scene.nodes.iter().map(|node| node.label.as_str()).collect();
        self.find(key, "node", label, &labels)
    }

    /// The index of `name` among `known`. The error names the recipe's `key`, and suggests the nearest name.
    fn find(&self, key: &str, noun: &str, name: &str, known: &[&str]) -> Result<usize> {
        known.iter().position(|&other| other == name).ok_or_else(|| {
            let hint = md3::suggest::did_you_mean(name, known);
            self.blame(Error::new(ErrorKind::NotFound, format!("{key}: there is no {noun} `{name}`{hint}")))
        })
    }
}
