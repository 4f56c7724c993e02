//! A weapon and a prop, to add to Ada's pack. The weapon replaces the railgun, which no map of the tests holds.

use glam::{Affine3A, Vec3};
use md3::{ModelBuilder, Vertex};

use super::pack::Pack;

pub const GUN: &str = "/models/weapons2/railgun/railgun.md3";
pub const HAND: &str = "/models/weapons2/railgun/railgun_hand.md3";
pub const BARREL: &str = "/models/weapons2/railgun/railgun_barrel.md3";
pub const FLASH: &str = "/models/weapons2/railgun/railgun_flash.md3";
pub const PROP: &str = "/models/urn/urn.md3";
pub const PAINT: &str = "models/players/ada/default.png";
const CORNERS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

/// A square that faces the viewer, who looks along +X. Each tag lies ahead, and to one side of the last.
pub fn square(shader: &str, tags: &[&str]) -> Vec<u8> {
    square_with_uvs(shader, tags, CORNERS.into())
}

/// A square with all its corners on one point of its image.
pub fn flat_square(shader: &str, uv: [f32; 2]) -> Vec<u8> {
    square_with_uvs(shader, &[], vec![uv; 4])
}

fn square_with_uvs(shader: &str, tags: &[&str], uvs: Vec<[f32; 2]>) -> Vec<u8> {
    let corner = |[u, v]: &[f32; 2]| Vertex::new(Vec3::new(0.0, 3.0 - 6.0 * u, 3.0 - 6.0 * v), Vec3::NEG_X);
    let corners = CORNERS.iter().map(corner).collect();
    with_tags(tags)
        .surface("square", shader, vec![[0, 1, 2], [0, 2, 3]], uvs, corners)
        .build()
        .unwrap()
        .to_bytes()
}

pub fn hand(tag: &str) -> Vec<u8> {
    with_tags(&[tag]).build().unwrap().to_bytes()
}

fn with_tags(tags: &[&str]) -> ModelBuilder {
    let mut builder = ModelBuilder::new("model", 1);
    for (index, tag) in tags.iter().enumerate() {
        builder =
            builder.tag(tag, &[Affine3A::from_translation(Vec3::new(30.0, 12.0 * index as f32 - 12.0, 0.0))]);
    }
    builder
}

/// The same model under the name of a simpler level.
pub fn level(name: &str, level: usize) -> String {
    name.replace(".md3", &format!("_{level}.md3"))
}

impl Pack {
    /// Adds a gun with a hand, a barrel and a flash, which the game then fires in the first person.
    pub fn weapon(self) -> Self {
        let commands = "cg_thirdPerson 0;give all;wait 10;weapon 7;wait 40;+attack".into();
        Self { model: GUN[1..].into(), commands, ..self }
            .gun(&["tag_flash", "tag_barrel"])
            .put(HAND, hand("tag_weapon"))
            .put(BARREL, square(PAINT, &[]))
            .put(FLASH, square(PAINT, &[]))
    }

    pub fn gun(self, tags: &[&str]) -> Self {
        self.put(GUN, square(PAINT, tags)).copy(GUN, &level(GUN, 1)).copy(GUN, &level(GUN, 2))
    }

    /// Adds a prop that wears `shader`, which the game then shows by itself.
    pub fn prop(self, shader: &str) -> Self {
        self.prop_at(PROP, square(shader, &[]))
    }

    pub fn prop_at(self, name: &str, bytes: Vec<u8>) -> Self {
        let model = &name[1..];
        let commands = format!("cg_thirdPerson 0;cg_drawGun 0;r_lodbias 1;wait 4;testmodel {model}");
        Self { model: model.into(), commands, ..self }.put(name, bytes)
    }

    /// Gives the prop a material with this body.
    pub fn prop_material(self, body: &str) -> Self {
        self.text("/scripts/urn.shader", &format!("glaze\n{{\n{body}}}\n"))
    }
}
