//! One import under way: what it was given, and the record of what it has chosen.

use md3::glam::Vec3;

use super::report::{Guess, Progress, Topic};
use crate::recipe::{Axis, Recipe};
use crate::scene::Scene;

/// The reason for each choice that was not a guess.
pub const THE_RECIPE: &str = "the recipe";

pub struct Job<'a> {
    pub scene: &'a Scene,
    /// The recipe that is followed.
    pub recipe: &'a Recipe,
    /// A copy of `recipe` with every guess filled in.
    pub saved: Recipe,
    pub guesses: Vec<Guess>,
    pub warnings: Vec<String>,
    on_progress: &'a mut dyn FnMut(Progress),
}

impl<'a> Job<'a> {
    pub fn new(
        scene: &'a Scene,
        recipe: &'a Recipe,
        warnings: Vec<String>,
        on_progress: &'a mut dyn FnMut(Progress),
    ) -> Self {
        Self { scene, recipe, saved: recipe.clone(), guesses: Vec::new(), warnings, on_progress }
    }

    pub fn progress(&mut self, stage: &'static str, fraction: f32) {
        (self.on_progress)(Progress::new(stage, fraction));
    }

    pub fn note(&mut self, topic: Topic, subject: &str, choice: &str, reason: &str) {
        self.guesses.push(Guess {
            topic,
            subject: subject.into(),
            choice: choice.into(),
            reason: reason.into(),
        });
    }

    /// Records which ways are up and forward in the file.
    pub fn note_axes(&mut self, up: Vec3, forward: Vec3, facing_evidence: &str) {
        let up = Axis::nearest(up);
        let facing = Axis::nearest(forward);
        for (key, asked, used) in [("up", self.recipe.up, up), ("facing", self.recipe.facing, facing)] {
            if let Some(asked) = asked.filter(|&asked| asked != used) {
                let axes = format!("with {up} up and {facing} forward");
                self.warnings
                    .push(format!("the recipe's `{key}` of {asked} is not followed: it is imported {axes}"));
            }
        }
        self.saved.up = Some(up);
        self.saved.facing = Some(facing);
        let up_evidence = match self.recipe.up {
            Some(asked) if asked == up => THE_RECIPE,
            _ if up.0 == Vec3::Y => "glTF's convention",
            _ => "it stands that way",
        };
        self.note(Topic::Figure, "up", &up.to_string(), up_evidence);
        self.note(Topic::Figure, "facing", &facing.to_string(), facing_evidence);
    }

    /// Records how many triangles the file gave, and how many each level of detail has.
    pub fn note_triangles(&mut self, given: usize, levels: &[usize]) {
        self.saved.triangles = Some(self.recipe.triangles());
        let counts: Vec<String> = levels.iter().map(usize::to_string).collect();
        let reason = if levels[0] < given { format!("simplified from {given}") } else { String::new() };
        self.note(Topic::Figure, "triangles", &counts.join(", "), &reason);
    }
}
