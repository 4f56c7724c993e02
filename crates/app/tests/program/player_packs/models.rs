//! Weapons and a prop to add to Ada's pack, each made of squares that the game shows apart from one another.

use glam::{Affine3A, Vec2, Vec3};
use md3::{ModelBuilder, Vertex};

use super::pack::Pack;

/// No map of the tests holds a railgun, so the game loads it only when it is asked to.
pub const GUN: &str = "/models/weapons2/railgun/railgun.md3";
pub const HAND: &str = "/models/weapons2/railgun/railgun_hand.md3";
pub const BARREL: &str = "/models/weapons2/railgun/railgun_barrel.md3";
/// The gauntlet's flash lasts for as long as the button is held.
pub const GAUNTLET: &str = "/models/weapons2/gauntlet/gauntlet.md3";
pub const FLASH: &str = "/models/weapons2/gauntlet/gauntlet_flash.md3";
pub const PROP: &str = "/models/urn/urn.md3";
pub const PAINT: &str = "models/players/ada/default.png";

const CORNERS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
/// Without the world, the game sets its far plane too near to show a model.
const FIRST_PERSON: &str = "cg_thirdPerson 0;r_drawworld 1";

/// A weapon's square, which faces its holder. Each tag lies farther to the left than the last.
pub fn square(shader: &str, tags: &[&str]) -> Vec<u8> {
    let mut builder = ModelBuilder::new("square", 1);
    for (index, tag) in tags.iter().enumerate() {
        builder = builder.tag(tag, &[Affine3A::from_translation(Vec3::Y * 12.0 * (index + 1) as f32)]);
    }
    with_square(builder, shader, 6.0, Vec3::NEG_X, CORNERS)
}

/// A prop's square. The game shows a prop from afar, and from the front.
pub fn poster(shader: &str) -> Vec<u8> {
    with_square(ModelBuilder::new("poster", 1), shader, 32.0, Vec3::X, CORNERS)
}

/// A [`poster`] with all its corners on one point of its image.
pub fn flat_poster(shader: &str, uv: [f32; 2]) -> Vec<u8> {
    with_square(ModelBuilder::new("poster", 1), shader, 32.0, Vec3::X, [uv; 4])
}

fn with_square(builder: ModelBuilder, shader: &str, side: f32, facing: Vec3, uvs: [[f32; 2]; 4]) -> Vec<u8> {
    let corners = CORNERS.map(|corner| {
        let Vec2 { x: right, y: down } = side * (Vec2::from(corner) - 0.5);
        Vertex::new(Vec3::new(0.0, right * facing.x, -down), facing)
    });
    let triangles = vec![[0, 1, 2], [0, 2, 3]];
    builder.surface("square", shader, triangles, uvs.into(), corners.into()).build().unwrap().to_bytes()
}

/// A model with nothing but a tag, ahead of the eye and to its right.
pub fn hand(tag: &str) -> Vec<u8> {
    let place = Affine3A::from_translation(Vec3::new(30.0, -12.0, 0.0));
    ModelBuilder::new("hand", 1).tag(tag, &[place]).build().unwrap().to_bytes()
}

/// The name of a model's simpler level.
pub fn level(name: &str, level: usize) -> String {
    name.replace(".md3", &format!("_{level}.md3"))
}

impl Pack {
    /// Adds a railgun with a hand, a barrel and two simpler levels, which the game then shows in the first person.
    pub fn railgun(self, barrel_tag: &str) -> Self {
        self.showing(GUN, "give all;wait 10;weapon 7;wait 60")
            .put(GUN, square(PAINT, &[barrel_tag]))
            .copy(GUN, &level(GUN, 1))
            .copy(GUN, &level(GUN, 2))
            .put(HAND, hand("tag_weapon"))
            .put(BARREL, square(PAINT, &[]))
    }

    pub fn gun(self) -> Self {
        self.railgun("tag_barrel")
    }

    /// Adds a gauntlet with a hand and a flash, which the game then fires. Its barrel has nothing to spin.
    pub fn gauntlet(self, flash_tag: &str) -> Self {
        self.showing(GAUNTLET, "weapon 1;wait 60;+attack")
            .put(GAUNTLET, square(PAINT, &[flash_tag, "tag_barrel"]))
            .put(&GAUNTLET.replace(".md3", "_hand.md3"), hand("tag_weapon"))
            .put(&GAUNTLET.replace(".md3", "_barrel.md3"), hand("tag_none"))
            .put(FLASH, square(PAINT, &[]))
    }

    /// Adds a prop that wears `shader`, which the game then shows by itself.
    pub fn prop(self, shader: &str) -> Self {
        self.prop_at(PROP, poster(shader))
    }

    pub fn prop_at(self, name: &str, bytes: Vec<u8>) -> Self {
        self.showing(name, &format!("cg_drawGun 0;r_lodbias 1;wait 4;testmodel {}", &name[1..]))
            .put(name, bytes)
    }

    /// Adds a prop that wears a material with this body.
    pub fn prop_in(self, body: &str) -> Self {
        self.prop("glaze").text("/scripts/urn.shader", &format!("glaze\n{{\n{body}}}\n"))
    }

    fn showing(self, name: &str, commands: &str) -> Self {
        Self { model: name[1..].into(), commands: format!("{FIRST_PERSON};{commands}"), ..self }
    }
}
