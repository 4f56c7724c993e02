//! One import from a scene to files: it decides what to make, and keeps the record of what it guessed.

use md3::Animation;
use md3::glam::Vec3;

use crate::error::{Result, invalid};
use crate::layout::{Files, Layout};
use crate::motion::{self, Puppet, Rows};
use crate::recipe::{Axis, ClipEntry};
use crate::rig::{Rig, Role, props};
use crate::scene::{Scene, Triangle};
use crate::{Guess, Kind, Options, Progress, Recipe, Topic, player, round_trip, single};

pub struct Job<'a> {
    pub name: &'a str,
    pub recipe: &'a Recipe,
    /// The recipe with every guess filled in.
    pub saved: Recipe,
    pub guesses: Vec<Guess>,
    pub warnings: Vec<String>,
    pub on_progress: &'a mut dyn FnMut(Progress),
}

impl Job<'_> {
    /// What was made, its name among the files, and the files.
    pub fn run(&mut self, scene: &Scene, options: &Options) -> Result<(Kind, Layout, Files)> {
        if scene.triangles.is_empty() {
            let advice = if scene.clips.is_empty() {
                ""
            } else {
                "; name the model's file first, and this one after it"
            };
            return Err(invalid(format!("has no triangles{advice}")));
        }
        let wanted = options.kind.or(self.recipe.kind);
        if let Some(joints) = round_trip::Joints::find(scene).filter(|_| wanted != Some(Kind::Model)) {
            return Ok((
                Kind::Player,
                Layout::of_player(self.name),
                round_trip::build(self, scene, &joints)?,
            ));
        }
        self.progress("finding the bones", 0.08);
        let (rig, triangles) = self.rig(scene)?;
        match (&rig, wanted) {
            (Ok(rig), None | Some(Kind::Player)) => {
                self.saved.kind = Some(Kind::Player);
                self.note_bones(scene, rig);
                let rows = motion::rows(&Puppet::new(scene, rig, &triangles), &self.recipe.choices(scene)?);
                self.note_rows(scene, &rows);
                let files = player::build(self, scene, rig, &triangles, &rows)?;
                return Ok((Kind::Player, Layout::of_player(self.name), files));
            }
            (Err(why), Some(Kind::Player)) => {
                return Err(invalid(format!(
                    "cannot be a player: {why}; name its thighs and upper arms under [bones] in a recipe"
                )));
            }
            (Err(why), _) => self.guess(Topic::Figure, "kind", "a single model", why),
            (Ok(_), Some(Kind::Model)) => {
                self.guess(Topic::Figure, "kind", "a single model", "that was asked for")
            }
        }
        let layout = Layout::of_model(self.name, options.folder.as_deref(), options.file_name.as_deref())?;
        let files = single::build(self, scene, rig.as_ref().ok(), &triangles, &layout)?;
        Ok((Kind::Model, layout, files))
    }

    /// The biped, or why there is none, and the triangles that are kept.
    fn rig(&mut self, scene: &Scene) -> Result<(std::result::Result<Rig, &'static str>, Vec<Triangle>)> {
        let hints = self.recipe.hints(scene)?;
        let find = |without: &[usize]| match scene.is_export {
            true => Err("it was exported from one"),
            false => Rig::find(scene, &props::without(scene, without), &hints),
        };
        // Props spoil the measurements that find the bones, and only the bones can tell which things are props.
        let left_out = match self.recipe.left_out(scene)? {
            Some(nodes) => nodes.into_iter().map(|node| (node, "the recipe")).collect(),
            None => find(&props::suspects(scene))
                .or_else(|_| find(&[]))
                .map_or(Vec::new(), |rig| props::find(scene, &rig)),
        };
        let nodes: Vec<_> = left_out.iter().map(|prop| prop.0).collect();
        let (rig, triangles) = (find(&nodes), props::without(scene, &nodes));
        if triangles.is_empty() {
            return Err(self.recipe.blame(invalid("leave_out: leaves no triangles")));
        }
        if let Ok(rig) = &rig {
            self.note_axes(rig.up, rig.forward, rig.evidence);
            self.saved.height = Some(self.recipe.height());
        }
        left_out
            .iter()
            .for_each(|&(node, why)| self.guess(Topic::LeftOut, &scene.nodes[node].label, "", why));
        self.saved.leave_out = Some(nodes.iter().map(|&node| scene.nodes[node].label.clone()).collect());
        Ok((rig, triangles))
    }

    pub fn progress(&mut self, stage: &'static str, fraction: f32) {
        (self.on_progress)(Progress { stage, fraction });
    }

    pub fn guess(&mut self, topic: Topic, subject: &str, choice: &str, reason: &str) {
        self.guesses.push(Guess {
            topic,
            subject: subject.into(),
            choice: choice.into(),
            reason: reason.into(),
        });
    }

    pub fn note_axes(&mut self, up: Vec3, forward: Vec3, evidence: &str) {
        let [up, facing] = [up, forward].map(Axis::nearest);
        (self.saved.up, self.saved.facing) = (Some(up), Some(facing));
        let why = match self.recipe.up {
            Some(_) => "the recipe",
            None if up.0 == Vec3::Y => "glTF's convention",
            None => "it stands that way",
        };
        self.guess(Topic::Figure, "up", &up.to_string(), why);
        self.guess(Topic::Figure, "facing", &facing.to_string(), evidence);
    }

    /// `made` has a count for each level of detail.
    pub fn note_triangles(&mut self, given: usize, made: &[usize]) {
        self.saved.triangles = Some(self.recipe.triangles());
        let counts: Vec<_> = made.iter().map(usize::to_string).collect();
        let why = if made[0] < given { format!("simplified from {given}") } else { String::new() };
        self.guess(Topic::Figure, "triangles", &counts.join(", "), &why);
    }

    fn note_bones(&mut self, scene: &Scene, rig: &Rig) {
        for role in Role::ALL {
            let label = rig.roles[role].map(|node| scene.nodes[node].label.clone());
            let why = match rig.roles[role] {
                None => "it has none",
                _ if self.recipe.bones.contains_key(&role) => "the recipe",
                node if scene.humanoid[role] == node => "the VRM's list",
                _ => "",
            };
            self.guess(Topic::Bone, role.key(), label.as_deref().unwrap_or(""), why);
            self.saved.bones.extend(label.map(|label| (role, label)));
        }
        for (tag, node) in
            player::JOINT_TAGS.into_iter().zip([scene.tag("tag_torso"), scene.tag("tag_head"), rig.socket])
        {
            if let Some(node) = node {
                let why = if tag == "tag_weapon" && !rig.has_own_aim {
                    "its place; the hand gives the aim"
                } else {
                    "its name"
                };
                self.guess(Topic::Bone, tag, &scene.nodes[node].label, why);
            }
        }
    }

    fn note_rows(&mut self, scene: &Scene, rows: &Rows) {
        for (row, found) in Animation::ALL.iter().filter_map(|row| Some((*row, rows.get(row)?))) {
            let clip = found.clip.map(|clip| scene.clips[clip].name.clone());
            let aside = found
                .passed_over
                .map(|clip| format!("; `{}` does not move as this row must", scene.clips[clip].name));
            self.guess(
                Topic::Row,
                row.name(),
                clip.as_deref().unwrap_or(""),
                &(found.how.to_owned() + &aside.unwrap_or_default()),
            );
            self.saved
                .clips
                .entry(row)
                .or_insert(clip.as_deref().map_or(ClipEntry::Made, ClipEntry::whole_clip));
        }
    }
}
