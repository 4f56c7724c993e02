//! What `info` says. The fields are those of its JSON, so they may be added to but never changed.

use std::collections::BTreeMap;

use md3::{Animation, Asset, Blend, Bounds, Clip, Model, Part, Player, Surface};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct AssetInfo<'a> {
    pub skin: &'a str,
    pub skins: &'a [String],
    animations: BTreeMap<&'a str, ClipInfo>,
    #[serde(flatten)]
    pub models: Models<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Models<'a> {
    Player(PlayerInfo<'a>),
    Single(ModelInfo<'a>),
}

#[derive(Serialize)]
pub(super) struct PlayerInfo<'a> {
    /// The bounds of the parts together, about the player's origin.
    pub bounds: Option<BoundsInfo>,
    /// Each part in its own space, keyed by its file's stem.
    pub parts: BTreeMap<&'static str, ModelInfo<'a>>,
}

#[derive(Serialize)]
pub(super) struct ModelInfo<'a> {
    pub frames: usize,
    /// The exact bounds of the vertices; `None` if there are none.
    pub bounds: Option<BoundsInfo>,
    pub tags: Vec<TagInfo<'a>>,
    pub surfaces: Vec<SurfaceInfo<'a>>,
}

#[derive(Serialize)]
pub(super) struct BoundsInfo {
    pub min: [f32; 3],
    pub max: [f32; 3],
}

#[derive(Serialize)]
pub(super) struct TagInfo<'a> {
    pub name: &'a str,
    pub origin: [f32; 3],
    axes: [[f32; 3]; 3],
}

#[derive(Serialize)]
pub(super) struct SurfaceInfo<'a> {
    pub name: &'a str,
    pub shader: &'a str,
    pub vertices: usize,
    pub triangles: usize,
    /// The vertices themselves, if `--vertices` asks for them.
    #[serde(flatten)]
    pub each_vertex: Option<VertexInfo<'a>>,
}

#[derive(Serialize)]
pub(super) struct VertexInfo<'a> {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub uvs: &'a [[f32; 2]],
}

#[derive(Serialize)]
struct ClipInfo {
    first: u32,
    count: u32,
    #[serde(rename = "loop")]
    looping: u32,
    fps: f32,
    reversed: bool,
}

impl<'a> AssetInfo<'a> {
    /// `frames` are the legs' and the torso's. A single model goes by the first alone.
    pub fn new(asset: &'a Asset, frames: [Blend; 2], with_vertices: bool) -> Self {
        let mut animations = BTreeMap::new();
        for named in asset.clips() {
            animations.insert(named.name.as_str(), named.clip.into());
        }
        let models = match asset.player() {
            Some(player) => {
                // A player has every animation of the game, even one that its file has no row for.
                for animation in Animation::ALL {
                    animations.insert(animation.name(), player.config().clip(animation).into());
                }
                Models::Player(PlayerInfo::new(player, frames, with_vertices))
            }
            None => Models::Single(ModelInfo::new(asset.assembly().root().model(), frames[0], with_vertices)),
        };
        Self { skin: asset.skin_name(), skins: asset.skins(), animations, models }
    }
}

impl<'a> PlayerInfo<'a> {
    fn new(player: &'a Player, [legs, torso]: [Blend; 2], with_vertices: bool) -> Self {
        let pose = player.pose_at(legs, torso);
        let mut parts = BTreeMap::new();
        for part in Part::ALL {
            parts.insert(
                part.file_stem(),
                ModelInfo::new(player.model(part), pose.frames(part), with_vertices),
            );
        }
        Self { bounds: pose.bounds().map(BoundsInfo::from), parts }
    }
}

impl<'a> ModelInfo<'a> {
    fn new(model: &'a Model, at: Blend, with_vertices: bool) -> Self {
        let mut tags = Vec::new();
        for (index, name) in model.tag_names().enumerate() {
            let tag = model.tag_at(index, at);
            tags.push(TagInfo { name, origin: tag.translation.into(), axes: tag.matrix3.to_cols_array_2d() });
        }
        Self {
            frames: model.frame_count(),
            bounds: model.bounds(at).map(BoundsInfo::from),
            tags,
            surfaces: model
                .surfaces()
                .iter()
                .map(|surface| SurfaceInfo::new(surface, at, with_vertices))
                .collect(),
        }
    }
}

impl<'a> SurfaceInfo<'a> {
    fn new(surface: &'a Surface, at: Blend, with_vertices: bool) -> Self {
        Self {
            name: surface.name(),
            shader: surface.shader(),
            vertices: surface.vertex_count(),
            triangles: surface.triangles().len(),
            each_vertex: with_vertices.then(|| VertexInfo {
                positions: surface.iter_positions(at).map(Into::into).collect(),
                normals: surface.normals(at).into_iter().map(Into::into).collect(),
                uvs: surface.uvs(),
            }),
        }
    }
}

impl From<Bounds> for BoundsInfo {
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}

impl From<Clip> for ClipInfo {
    fn from(Clip { first, count, looping, fps, reversed }: Clip) -> Self {
        Self { first, count, looping, fps, reversed }
    }
}
