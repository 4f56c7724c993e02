//! The images of the arena's floor, walls and obstacles.

use md3_wgpu::Texture;

pub(crate) struct SceneryImages {
    pub floor: Texture,
    /// The ground beyond the walls.
    pub yard: Texture,
    pub wall: Texture,
    pub crate_face: Texture,
    pub pillar: Texture,
    /// The top of a pillar.
    pub cap: Texture,
    /// The top of an obstacle whose sides are walls.
    pub deck: Texture,
    /// Warning stripes, for obstacles that move.
    pub hazard: Texture,
}

impl SceneryImages {
    /// `load` gives an image by its name in the assets.
    pub fn load(load: impl Fn(&str) -> Texture) -> Self {
        let image = |name: &str| load(&format!("textures/arena/{name}.png"));
        Self {
            floor: image("floor"),
            yard: image("yard"),
            wall: image("wall"),
            crate_face: image("crate"),
            pillar: image("pillar"),
            cap: image("cap"),
            deck: image("deck"),
            hazard: image("hazard"),
        }
    }
}
