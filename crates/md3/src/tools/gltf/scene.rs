//! The tree of nodes: each piece's mesh, its tags, and the pieces that hang from those.
//!
//! A mesh is on a leaf, beside its tags and not above them. Some players, such as three.js before r184, apply a
//! node's morph weights to all the meshes below it.

use std::collections::{BTreeSet, HashSet};

use glam::Vec3;
use serde_json::json;

use super::{
    Export, Options,
    clips::{self, Placed, TagNode},
    document::Document,
    materials::Palette,
    mesh::{self, Morphs},
    space::{Space, Trs},
};
use crate::{
    Animation, Blend, Clip, Code, Error, Figure, NamedClip, Part, Piece, PieceKind, Warning,
    format::text::quoted, pose::piece::JOINTS,
};

const ROOT: usize = 0;
/// WebGL 2, Filament and Bevy hold no more for one mesh.
const MOST_MORPH_TARGETS: usize = 256;

struct Scene<'a> {
    figure: &'a Figure,
    clips: Vec<NamedClip>,
    /// The frames of the legs and the torso when nothing plays.
    rest: [Blend; 2],
    space: Space,
    document: Document,
    palette: Palette,
    /// Importers find nodes by name, so none may be used twice.
    names: HashSet<String>,
    /// For each of the figure's pieces so far; `None` for one that is left out.
    placed: Vec<Option<Placed<'a>>>,
}

pub(super) fn export(figure: &Figure, name: &str, options: &Options) -> Result<Export, Error> {
    let config = figure.assembly().config();
    let standing = [Animation::LegsIdle, Animation::TorsoStand].map(|animation| config.clip(animation));
    let clips = chosen_clips(figure, name, options, standing)?;
    let mut scene = Scene {
        figure,
        clips: if options.pose.is_some() { Vec::new() } else { clips },
        rest: options.pose.unwrap_or(standing.map(|clip| clip.frame(0).into())),
        space: Space::new(options),
        document: Document::default(),
        palette: Palette::default(),
        names: HashSet::new(),
        placed: Vec::new(),
    };
    scene.document.push("nodes", json!({ "name": name }));
    let front = if options.face_z { "+Z" } else { "+X" };
    let index =
        scene.document.push("scenes", json!({ "name": name, "nodes": [ROOT], "extras": { "front": front } }));
    scene.document.json.insert("scene".into(), index.into());
    if figure.pieces()[0].kind != PieceKind::Model {
        scene.names.extend(JOINTS.map(|(_, tag)| tag.into()));
    }
    for piece in figure.pieces() {
        let placed = scene.place(piece)?;
        scene.placed.push(placed);
    }
    let Scene { clips, mut document, palette, placed, space, .. } = scene;
    let placed: Vec<_> = placed.into_iter().flatten().collect();
    for clip in &clips {
        clips::add(&mut document, clip, &placed, space, options.whole_body)?;
    }
    let (mut warnings, mut seen) = (palette.warnings, HashSet::new());
    warnings.retain(|warning| seen.insert(warning.clone()));
    Ok(Export { glb: document.into_glb(), warnings })
}

fn chosen_clips(
    figure: &Figure,
    name: &str,
    options: &Options,
    [legs, torso]: [Clip; 2],
) -> Result<Vec<NamedClip>, Error> {
    let config = figure.assembly().config();
    let mut clips: Vec<NamedClip> = Vec::new();
    for name in &options.clips {
        let clip = config.clip_named(name)?;
        clips.extend((!clips.contains(clip)).then(|| clip.clone()));
    }
    if clips.is_empty() {
        clips = config.clips().to_vec();
        // Blender opens a file in its first clip.
        for (rest, animation) in [(torso, Animation::TorsoStand), (legs, Animation::LegsIdle)] {
            let is_alike = |named: &NamedClip| {
                let is_part = named.moves_legs == animation.moves_legs();
                is_part && (named.clip.first, named.clip.count) == (rest.first, rest.count)
            };
            let own = clips.iter().position(|named| named.name == animation.name());
            if let Some(at) = own.or_else(|| clips.iter().position(is_alike)) {
                clips[..=at].rotate_right(1);
            }
        }
    }
    let frame_count = figure.pieces()[0].lods[0].frame_count();
    if clips.is_empty() && frame_count > 1 {
        clips.push(NamedClip::new(name, Clip { looping: 0, ..Clip::all_frames(frame_count) }));
    }
    Ok(clips)
}

impl<'a> Scene<'a> {
    /// The flash is left out, since it shows only while firing.
    fn place(&mut self, piece: &'a Piece) -> Result<Option<Placed<'a>>, Error> {
        let Some(parent) = self.parent_node(piece)? else { return Ok(None) };
        let name = self.free_name(match piece.kind {
            PieceKind::Part(part) => part.file_stem(),
            _ => &piece.name,
        });
        let model = &*piece.lods[0];
        let mut placed = Placed::new(piece, self.rest);
        let clips = self.clips.iter().filter(|named| placed.is_moved_by(named));
        let needed: BTreeSet<u32> = clips.flat_map(|named| placed.key_frames(&named.clip)).collect();

        let mut drawn = Vec::new();
        for (surface, material) in model.surfaces().iter().zip(self.figure.materials(self.placed.len(), 0)) {
            if !surface.triangles().is_empty() {
                drawn.extend(self.palette.add(&mut self.document, material)?.map(|index| (surface, index)));
            }
        }
        let surfaces: Vec<_> = drawn.iter().map(|(surface, _)| *surface).collect();
        placed.morphs = Morphs::new(&surfaces, placed.rest.from, &needed);
        if placed.morphs.count() > MOST_MORPH_TARGETS {
            let message = format!(
                "has {} morph targets, and WebGL 2, Filament and Bevy take at most {MOST_MORPH_TARGETS}; export \
                 fewer clips, or one pose",
                placed.morphs.count()
            );
            self.palette.warnings.push(Warning::new(Code::OverLimit, message).in_file(&name));
        }
        let mut node = json!({ "name": name });
        if !drawn.is_empty() {
            let mesh = mesh::add(&mut self.document, &name, &drawn, placed.rest, &placed.morphs, self.space)?;
            node["mesh"] = mesh.into();
        }
        placed.node = self.document.add_child(parent, node)?;

        for (tag, node_name) in self.tags_of(piece, &name) {
            let index = model.tag_index(tag).unwrap_or(usize::MAX);
            let at = |frames: Blend| self.space.tag(model.tag_at(index, frames));
            if needed.iter().chain([&placed.rest.from]).any(|&frame| at(frame.into()).is_skewed) {
                let message =
                    format!("the axes of tag {} are not at right angles, and were made so", quoted(tag));
                self.palette.warnings.push(Warning::new(Code::BadNumber, message).in_file(&name));
            }
            let Trs { translation, rotation, scale, .. } = at(placed.rest);
            let (translation, rotation, scale) =
                (translation.to_array(), rotation.to_array(), scale.to_array());
            let json = json!({ "name": node_name, "translation": translation, "rotation": rotation, "scale": scale });
            placed.tags.push(TagNode { tag, index, node: self.document.add_child(parent, json)? });
        }
        Ok(Some(placed))
    }

    /// The node that a piece's mesh and tags go under; `None` if the piece is left out.
    fn parent_node(&mut self, piece: &Piece) -> Result<Option<usize>, Error> {
        let Some(link) = &piece.link else { return Ok(Some(ROOT)) };
        let parent = self.placed[link.parent].as_ref().filter(|_| !piece.is_flash);
        let tag = parent.and_then(|parent| parent.tags.iter().find(|node| node.tag == link.tag));
        match tag.map(|tag| tag.node) {
            Some(tag) if link.offset != Vec3::ZERO => {
                let name = self.free_name(&format!("{}_offset", piece.name));
                let node = json!({ "name": name, "translation": self.space.point(link.offset).to_array() });
                self.document.add_child(tag, node).map(Some)
            }
            tag => Ok(tag),
        }
    }

    /// Each of a piece's tags with its node's name. Those that pieces hang from come first, and get a node even if
    /// the model lacks them.
    fn tags_of(&mut self, piece: &'a Piece, piece_name: &str) -> Vec<(&'a str, String)> {
        let is_own = |&&(part, _): &&(Part, &str)| piece.kind == PieceKind::Part(part);
        let mut tags: Vec<_> = JOINTS.iter().filter(is_own).map(|&(_, tag)| (tag, tag.to_owned())).collect();
        let children = self.figure.pieces().iter().filter(|child| !child.is_flash);
        let links = children.filter_map(|child| child.link.as_ref());
        let index = self.placed.len();
        let joints = links.filter(|link| link.parent == index).map(|link| &*link.tag);
        // A part carries a copy of the tag that it hangs from, which means nothing.
        let is_copy = |tag: &str| piece.link.as_ref().is_some_and(|link| link.tag == tag);
        let mut seen: HashSet<_> = tags.iter().map(|(tag, _)| *tag).collect();
        for tag in joints.chain(piece.lods[0].tag_names().filter(|tag| !is_copy(tag))) {
            if seen.insert(tag) {
                let name = if self.names.contains(tag) {
                    format!("{piece_name}_{}_{tag}", piece.lods[0].tag_index(tag).unwrap_or(0))
                } else {
                    tag.into()
                };
                tags.push((tag, self.free_name(&name)));
            }
        }
        tags
    }

    fn free_name(&mut self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        names.find(|name| self.names.insert(name.clone())).unwrap_or_default()
    }
}
