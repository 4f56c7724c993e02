//! Builder methods, for a scene that is made in code.

use md3::Animation;
use md3::glam::Vec2;

use super::{Control, Obstacle, Scene, SceneActor};

impl Default for Scene {
    /// An empty, solid arena: what a file that gives only its `version` holds.
    fn default() -> Self {
        Self::empty("scene")
    }
}

impl Scene {
    /// The same scene, with this [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same scene, on a floor of a fixed [`size`](Self::size).
    #[must_use]
    pub fn with_size(self, size: Vec2) -> Self {
        Self { size: Some(size), size_line: None, ..self }
    }

    /// The same scene, [`solid`](Self::solid) or not.
    #[must_use]
    pub fn with_solid(self, solid: bool) -> Self {
        Self { solid, ..self }
    }

    /// The same scene, with this many [`bots`](Self::bots).
    #[must_use]
    pub fn with_bots(self, bots: u32) -> Self {
        Self { bots, ..self }
    }

    /// The same scene, with one more of its [`actors`](Self::actors).
    #[must_use]
    pub fn with_actor(mut self, actor: SceneActor) -> Self {
        self.actors.push(actor);
        self
    }

    /// The same scene, with one more of its [`obstacles`](Self::obstacles).
    #[must_use]
    pub fn with_obstacle(mut self, obstacle: Obstacle) -> Self {
        self.obstacles.push(obstacle);
        self
    }
}

impl SceneActor {
    /// The same actor, with this [`model`](Self::model).
    #[must_use]
    pub fn with_model(self, model: impl Into<String>) -> Self {
        Self { model: Some(model.into()), model_line: None, ..self }
    }

    /// The same actor, with this [`weapon`](Self::weapon).
    #[must_use]
    pub fn with_weapon(self, weapon: impl Into<String>) -> Self {
        Self { weapon: Some(weapon.into()), ..self }
    }

    /// The same actor, [`facing`](Self::facing) this way.
    #[must_use]
    pub fn with_facing(self, degrees: f32) -> Self {
        Self { facing: degrees, ..self }
    }

    /// The same actor, under this [`control`](Self::control).
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// The same actor, playing these on its [`legs`](Self::legs) and [`torso`](Self::torso) while it is still.
    #[must_use]
    pub fn with_animations(self, legs: Animation, torso: Animation) -> Self {
        Self { legs, torso, ..self }
    }
}
