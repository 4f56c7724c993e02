//! `info` for people to read.

use std::io;

use md3::{Asset, Clip, NamedClip, Part};

use super::description::{AssetInfo, BoundsInfo, ModelInfo, Models, SurfaceInfo, VertexInfo};
use crate::cli::counted;
use crate::platform::terminal::Lines;

/// The least width of a column of names.
const NAME_WIDTH: usize = 18;

pub(super) fn write(out: &mut Lines, asset: &Asset, info: &AssetInfo<'_>) -> io::Result<()> {
    let name = asset.name();
    let skins = info.skins.join(", ");
    match &info.models {
        Models::Player(player) => {
            writeln!(out, "{name}: a player, in skin {}", info.skin)?;
            writeln!(out, "  skins    {skins}")?;
            write_bounds(out, player.bounds.as_ref())?;
            for stem in Part::ALL.map(Part::file_stem) {
                writeln!(out)?;
                write_model(out, stem, &player.parts[stem])?;
            }
        }
        Models::Single(model) => {
            write_model(out, name, model)?;
            let worn =
                if info.skins.len() > 1 { format!(" (it wears {})", info.skin) } else { String::new() };
            writeln!(out, "  skins    {skins}{worn}")?;
        }
    }
    write_clips(out, asset.clips())
}

fn write_model(out: &mut Lines, name: &str, model: &ModelInfo<'_>) -> io::Result<()> {
    let triangles = model.surfaces.iter().map(|surface| surface.triangles).sum();
    writeln!(out, "{name}: {}, {}", counted(model.frames, "frame"), counted(triangles, "triangle"))?;
    write_bounds(out, model.bounds.as_ref())?;
    for tag in &model.tags {
        writeln!(out, "  tag      {:NAME_WIDTH$} at {:.2?}", tag.name, tag.origin)?;
    }
    for SurfaceInfo { name, shader, vertices, triangles, each_vertex } in &model.surfaces {
        writeln!(
            out,
            "  surface  {name:NAME_WIDTH$} {vertices:4} vertices {triangles:5} triangles  {shader}"
        )?;
        if let Some(each_vertex) = each_vertex {
            write_vertices(out, each_vertex)?;
        }
    }
    Ok(())
}

fn write_bounds(out: &mut Lines, bounds: Option<&BoundsInfo>) -> io::Result<()> {
    match bounds {
        Some(BoundsInfo { min, max }) => writeln!(out, "  bounds   {min:.2?} to {max:.2?}"),
        None => writeln!(out, "  bounds   none: it has no vertices"),
    }
}

fn write_vertices(
    out: &mut Lines,
    VertexInfo { positions, normals, uvs }: &VertexInfo<'_>,
) -> io::Result<()> {
    for (index, position) in positions.iter().enumerate() {
        writeln!(
            out,
            "    {index:5}  {position:8.3?}  normal {:6.3?}  uv {:6.3?}",
            normals[index], uvs[index]
        )?;
    }
    Ok(())
}

fn write_clips(out: &mut Lines, clips: &[NamedClip]) -> io::Result<()> {
    if clips.is_empty() {
        return Ok(());
    }
    let width = clips.iter().map(|named| named.name.len()).fold(NAME_WIDTH, usize::max);
    writeln!(out)?;
    writeln!(out, "{:width$} first count  loop   fps", "animation")?;
    for named in clips {
        let Clip { first, count, looping, fps, reversed } = named.clip;
        let direction = if reversed { "  reversed" } else { "" };
        writeln!(out, "{:width$} {first:5} {count:5} {looping:5} {fps:5}{direction}", named.name)?;
    }
    Ok(())
}
