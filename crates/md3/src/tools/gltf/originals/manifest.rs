//! What each part of the originals became in the glTF. Users store this in their exports, so a later release may add
//! fields that have defaults, and must go on reading these.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The map from the originals to the glTF that was made of them. Paths are those in the game, in lower case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The path of the player's folder, or of the single model's MD3.
    pub model: String,
    /// Whether the model is a player in three parts.
    pub is_player: bool,
    /// The name of the skin that the glTF shows.
    pub skin: String,
    /// Whether the glTF faces +Z, and not +X.
    pub faces_z: bool,
    /// Whether the glTF is in metres, and not in Quake's units.
    pub is_in_metres: bool,
    /// The path of each file that is carried, and how the game finds it.
    pub files: BTreeMap<String, Placement>,
    /// The text of each material that a script defines, from brace to brace, by the material's name.
    pub definitions: BTreeMap<String, String>,
    /// The figure's pieces, parents first.
    pub pieces: Vec<PieceRecord>,
    /// The glTF's materials.
    pub materials: Vec<MaterialRecord>,
    /// The figure's clips.
    pub clips: Vec<ClipRecord>,
}

/// How the game finds a file, and so where it must go when the model gets another name or folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Placement {
    /// The file is found by its whole path, as a shader's image is. It stays where it is.
    Fixed,
    /// The file is found from the model's folder, as a player's skins are. It moves with that folder.
    Beside,
    /// The file is found by the model's name, as `NAME_barrel.md3` is. It moves, and takes the new name.
    Namesake,
}

/// One MD3 of the figure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PieceRecord {
    /// The piece's MD3 in full detail, and then its simpler versions. What the model only holds or has attached, such
    /// as a player's weapon, has none.
    pub files: Vec<String>,
    /// The `.skin` file that the piece wears.
    pub skin_file: Option<String>,
    /// The name of the node of its mesh. A muzzle flash is not shown, and has none.
    pub node: Option<String>,
    /// The name of the tag's node that it hangs from.
    pub parent: Option<String>,
    /// The way from that tag to its origin, in Quake's space.
    pub offset: [f32; 3],
    /// The frame that its vertices and tags have when nothing plays.
    pub rest_frame: u32,
    /// For each frame that a morph target shows, the `N` in that target's name, `frame_N`.
    pub targets: BTreeMap<u32, u32>,
    /// The tags that have nodes.
    pub tags: Vec<TagRecord>,
    /// The surfaces that are drawn.
    pub surfaces: Vec<SurfaceRecord>,
}

/// A tag that has a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TagRecord {
    /// The node's name.
    pub node: String,
    /// The tag's name. The model may lack a tag that another piece hangs from.
    pub name: String,
}

/// A surface that has a primitive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SurfaceRecord {
    /// The surface's index in its MD3.
    pub index: usize,
    /// The surface's number among those of all the pieces.
    pub number: u32,
    /// The index of its material among [`Manifest::materials`].
    pub material: usize,
    /// Whether a skin gives it that material, and not its own shader name.
    pub is_skinned: bool,
}

/// One of the glTF's materials.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MaterialRecord {
    /// The material's name in the glTF.
    pub name: String,
    /// One of [`Manifest::definitions`] or of [`Manifest::files`]. A material that is missing has none.
    pub path: Option<String>,
    /// Whether the material was put on from outside the model's files, and so is not carried.
    pub is_borrowed: bool,
    /// The image that is its base colour texture, if that has the same pixels.
    pub image: Option<String>,
    /// How the glTF draws it.
    pub look: Look,
}

/// What an editor may change of a glTF material, and an MD3 can show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Look {
    /// The `baseColorFactor`.
    pub color: [f32; 4],
    /// The [`checksum`](super::checksum) of the base colour texture's image.
    pub texture: Option<u32>,
    /// The `alphaMode`.
    pub alpha_mode: String,
    /// Whether it is `doubleSided`.
    pub is_two_sided: bool,
}

/// One of the figure's clips.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClipRecord {
    /// The name of its animation.
    pub name: String,
    /// Whether the model names no clips, and this one is just all its frames.
    pub is_implied: bool,
    /// The keys in a second.
    pub fps: f32,
    /// How many of its last frames loop. If any do, one more key closes the loop.
    pub looping: u32,
    /// For the index of each piece that it moves, that piece's frame at each key.
    pub frames: BTreeMap<usize, Vec<u32>>,
}
