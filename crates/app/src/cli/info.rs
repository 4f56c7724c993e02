//! `info`: describes a model or a player.

use std::collections::BTreeMap;
use std::io;

use md3::{Blend, Bounds, Model, Part, Player};
use serde::Serialize;

use super::flags::{AssetFlags, FrameFlags, MODEL_HELP};
use super::{Outcome, counted};
use crate::content::Choice;
use crate::terminal::{self, Lines};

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
struct PlayerInfo<'a> {
    skin: &'a str,
    skins: &'a [String],
    bounds: Option<BoundsInfo>,
    animations: BTreeMap<&'static str, ClipInfo>,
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

impl Command {
    pub fn run(self) -> Outcome {
        let (asset, _) = Choice { model: self.model, ..Choice::default() }.open(&self.assets.open()?)?;
        let frames = self.frames.of(&asset)?;
        let name = asset.name();
        if let Some(player) = asset.player() {
            let info = PlayerInfo::new(player, frames, self.vertices);
            return Ok(if self.json {
                terminal::print_json(&info)
            } else {
                terminal::print(|out| info.write(out, name, player))
            }?);
        }
        let info = ModelInfo::new(&asset.lods()[0], frames[0], self.vertices);
        Ok(if self.json {
            terminal::print_json(&info)
        } else {
            terminal::print(|out| info.write(out, name))
        }?)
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
        let clip = |&animation: &md3::Animation| {
            let md3::Clip { first, count, looping, fps, reversed } = player.config().clip(animation);
            (animation.name(), ClipInfo { first, count, looping, fps, reversed })
        };
        let part = |part: Part| {
            (part.file_stem(), ModelInfo::new(player.model(part), pose.frames(part), with_vertices))
        };
        Self {
            skin: player.skin_name(),
            skins: player.skins(),
            bounds: pose.bounds().map(Into::into),
            animations: md3::Animation::ALL.iter().map(clip).collect(),
            parts: Part::ALL.map(part).into(),
        }
    }

    fn write(&self, out: &mut Lines, name: &str, player: &Player) -> io::Result<()> {
        writeln!(out, "{name}: a player, in skin {}", self.skin)?;
        writeln!(out, "  skins    {}", self.skins.join(", "))?;
        write_bounds(out, self.bounds.as_ref())?;
        for stem in Part::ALL.map(Part::file_stem) {
            writeln!(out)?;
            self.parts[stem].write(out, stem)?;
        }
        writeln!(out, "\n{:18} first count  loop   fps", "animation")?;
        for name in player.config().listed().iter().map(|animation| animation.name()) {
            let ClipInfo { first, count, looping, fps, reversed } = self.animations[name];
            writeln!(
                out,
                "{name:18} {first:5} {count:5} {looping:5} {fps:5}{}",
                if reversed { "  reversed" } else { "" }
            )?;
        }
        Ok(())
    }
}

fn write_bounds(out: &mut Lines, bounds: Option<&BoundsInfo>) -> io::Result<()> {
    match bounds {
        Some(BoundsInfo { min, max }) => writeln!(out, "  bounds   {min:.2?} to {max:.2?}"),
        None => writeln!(out, "  bounds   none: it has no vertices"),
    }
}
