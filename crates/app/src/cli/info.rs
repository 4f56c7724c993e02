//! `info`: describes a model or a player.

use std::collections::BTreeMap;
use std::io;

use md3::{Animation, Asset, Blend, Bounds, Clip, Model, Part, Player};
use serde::Serialize;

use super::flags::{AssetFlags, FrameFlags, MODEL_HELP};
use super::{Outcome, counted};
use crate::content::Choice;
use crate::platform::terminal::{self, Lines};

#[derive(clap::Args)]
pub(super) struct Command {
    #[arg(help = MODEL_HELP)]
    model: String,
    #[command(flatten)]
    frames: FrameFlags,
    /// Also give every vertex's position, normal and texture coordinates
    #[arg(long)]
    vertices: bool,
    #[command(flatten)]
    assets: AssetFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ModelInfo<'a> {
    frames: usize,
    /// Exact; `None` with no vertices.
    bounds: Option<BoundsInfo>,
    tags: Vec<TagInfo<'a>>,
    surfaces: Vec<SurfaceInfo<'a>>,
}

#[derive(Serialize)]
struct BoundsInfo {
    min: [f32; 3],
    max: [f32; 3],
}

#[derive(Serialize)]
struct TagInfo<'a> {
    name: &'a str,
    origin: [f32; 3],
    axes: [[f32; 3]; 3],
}

#[derive(Serialize)]
struct SurfaceInfo<'a> {
    name: &'a str,
    shader: &'a str,
    vertices: usize,
    triangles: usize,
    #[serde(flatten)]
    each_vertex: Option<VertexInfo<'a>>,
}

#[derive(Serialize)]
struct VertexInfo<'a> {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: &'a [[f32; 2]],
}

#[derive(Serialize)]
struct AssetInfo<'a> {
    skin: &'a str,
    skins: &'a [String],
    animations: BTreeMap<&'a str, ClipInfo>,
    #[serde(flatten)]
    body: BodyInfo<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum BodyInfo<'a> {
    Player(PlayerInfo<'a>),
    Single(ModelInfo<'a>),
}

#[derive(Serialize)]
struct PlayerInfo<'a> {
    bounds: Option<BoundsInfo>,
    /// By file stem, each in its own space.
    parts: BTreeMap<&'static str, ModelInfo<'a>>,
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

impl Command {
    pub fn run(self) -> Outcome {
        let asset = Choice { model: self.model, ..Choice::default() }.open(&self.assets.open()?)?.asset;
        let info = AssetInfo::new(&asset, self.frames.of(&asset)?, self.vertices);
        Ok(if self.json {
            terminal::print_json(&info)
        } else {
            terminal::print(|out| info.write(out, &asset))
        }?)
    }
}

impl<'a> AssetInfo<'a> {
    fn new(asset: &'a Asset, frames: [Blend; 2], with_vertices: bool) -> Self {
        let mut animations: BTreeMap<_, _> =
            asset.clips().iter().map(|named| (&*named.name, named.clip.into())).collect();
        let body = match asset.player() {
            Some(player) => {
                animations
                    .extend(Animation::ALL.map(|known| (known.name(), player.config().clip(known).into())));
                BodyInfo::Player(PlayerInfo::new(player, frames, with_vertices))
            }
            None => {
                BodyInfo::Single(ModelInfo::new(asset.assembly().root().model(), frames[0], with_vertices))
            }
        };
        Self { skin: asset.skin_name(), skins: asset.skins(), animations, body }
    }

    fn write(&self, out: &mut Lines, asset: &Asset) -> io::Result<()> {
        let (name, skins) = (asset.name(), self.skins.join(", "));
        match &self.body {
            BodyInfo::Player(PlayerInfo { bounds, parts }) => {
                writeln!(out, "{name}: a player, in skin {}", self.skin)?;
                writeln!(out, "  skins    {skins}")?;
                write_bounds(out, bounds.as_ref())?;
                for stem in Part::ALL.map(Part::file_stem) {
                    writeln!(out)?;
                    parts[stem].write(out, stem)?;
                }
            }
            BodyInfo::Single(model) => {
                model.write(out, name)?;
                let worn =
                    if self.skins.len() > 1 { format!(" (it wears {})", self.skin) } else { String::new() };
                writeln!(out, "  skins    {skins}{worn}")?;
            }
        }
        let Some(width) = asset.clips().iter().map(|named| named.name.len().max(18)).max() else {
            return Ok(());
        };
        writeln!(out)?;
        writeln!(out, "{:width$} first count  loop   fps", "animation")?;
        for named in asset.clips() {
            let Clip { first, count, looping, fps, reversed } = named.clip;
            let direction = if reversed { "  reversed" } else { "" };
            writeln!(out, "{:width$} {first:5} {count:5} {looping:5} {fps:5}{direction}", named.name)?;
        }
        Ok(())
    }
}

impl<'a> ModelInfo<'a> {
    fn new(model: &'a Model, at: Blend, with_vertices: bool) -> Self {
        let tag = |(index, name)| {
            let tag = model.tag_at(index, at);
            TagInfo { name, origin: tag.translation.into(), axes: tag.matrix3.to_cols_array_2d() }
        };
        let surface = |surface: &'a md3::Surface| SurfaceInfo {
            name: surface.name(),
            shader: surface.shader(),
            vertices: surface.vertex_count(),
            triangles: surface.triangles().len(),
            each_vertex: with_vertices.then(|| VertexInfo {
                positions: surface.iter_positions(at).map(Into::into).collect(),
                normals: surface.normals(at).into_iter().map(Into::into).collect(),
                uvs: surface.uvs(),
            }),
        };
        Self {
            frames: model.frame_count(),
            bounds: model.bounds(at).map(Into::into),
            tags: model.tag_names().enumerate().map(tag).collect(),
            surfaces: model.surfaces().iter().map(surface).collect(),
        }
    }

    fn write(&self, out: &mut Lines, name: &str) -> io::Result<()> {
        let triangles = counted(self.surfaces.iter().map(|surface| surface.triangles).sum(), "triangle");
        writeln!(out, "{name}: {}, {triangles}", counted(self.frames, "frame"))?;
        write_bounds(out, self.bounds.as_ref())?;
        for tag in &self.tags {
            writeln!(out, "  tag      {:18} at {:.2?}", tag.name, tag.origin)?;
        }
        for SurfaceInfo { name, shader, vertices, triangles, each_vertex } in &self.surfaces {
            writeln!(out, "  surface  {name:18} {vertices:4} vertices {triangles:5} triangles  {shader}")?;
            let Some(VertexInfo { positions, normals, uvs }) = each_vertex else { continue };
            for (index, ((position, normal), uv)) in positions.iter().zip(normals).zip(*uvs).enumerate() {
                writeln!(out, "    {index:5}  {position:8.3?}  normal {normal:6.3?}  uv {uv:6.3?}")?;
            }
        }
        Ok(())
    }
}

impl<'a> PlayerInfo<'a> {
    fn new(player: &'a Player, [legs, torso]: [Blend; 2], with_vertices: bool) -> Self {
        let pose = player.pose_at(legs, torso);
        let part = |part: Part| {
            (part.file_stem(), ModelInfo::new(player.model(part), pose.frames(part), with_vertices))
        };
        Self { bounds: pose.bounds().map(Into::into), parts: Part::ALL.map(part).into() }
    }
}

fn write_bounds(out: &mut Lines, bounds: Option<&BoundsInfo>) -> io::Result<()> {
    match bounds {
        Some(BoundsInfo { min, max }) => writeln!(out, "  bounds   {min:.2?} to {max:.2?}"),
        None => writeln!(out, "  bounds   none: it has no vertices"),
    }
}
