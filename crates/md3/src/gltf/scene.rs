//! The tree of nodes: each part, its tags, and the parts that hang from those.

use std::collections::{BTreeSet, HashSet};

use serde_json::json;

use super::{
    Export,
    clips::{self, Placed, TagNode, Trs, key_frames},
    document::Document,
    materials::Palette,
    mesh::{self, Morphs},
};
use crate::{
    Animation, Asset, Clip, Code, Error, GameFiles, Materials, Model, Part, Player, Skin, Warning, Weapon,
    player::JOINTS, text::quoted,
};

const ROOT: usize = 0;
const HELD_STILL: Clip = Clip { first: 0, count: 1, looping: 0, fps: 1.0, reversed: false };

pub(super) struct Scene {
    document: Document,
    materials: Materials,
    palette: Palette,
    /// Importers find nodes by name, so none may be used twice.
    tag_names: HashSet<String>,
}

/// A model to add, and how it is dressed and moved.
#[derive(Clone, Copy)]
struct Piece<'a, 'b> {
    name: &'b str,
    model: &'a Model,
    files: &'b GameFiles,
    folder: &'b str,
    skin: &'b Skin,
    /// Its first frame is the rest pose.
    rest: Clip,
    clips: &'b [Clip],
    /// The tags that other pieces hang from. They get a node even if the model lacks them.
    joints: &'b [&'b str],
    /// The tag that it hangs from. Parts carry a copy of it, which means nothing.
    hangs_from: &'b str,
}

impl Scene {
    pub fn new(files: &GameFiles) -> Self {
        let (document, palette, tag_names) = Default::default();
        Self { document, materials: Materials::new(files), palette, tag_names }
    }

    pub fn finish(self) -> Export {
        let (mut warnings, mut seen) = (self.palette.warnings, HashSet::new());
        warnings.retain(|warning| seen.insert(warning.clone()));
        Export { glb: self.document.into_glb(), warnings }
    }

    pub fn add(&mut self, asset: &Asset, held: Option<(&GameFiles, &Weapon)>) -> Result<(), Error> {
        self.document.push("nodes", json!({ "name": asset.name() }));
        let scene = self.document.push("scenes", json!({ "name": asset.name(), "nodes": [ROOT] }));
        self.document.json.insert("scene".into(), scene.into());
        if let Some(player) = asset.player() {
            let hand = self.player(asset, player)?;
            if let Some((files, weapon)) = held {
                self.weapon(hand, "weapon", files, weapon, &[])?;
            }
        }
        if let Some(single) = asset.weapon() {
            let clip = Clip { looping: 0, ..Clip::all_frames(single.model().frame_count()) };
            let placed = self.weapon(ROOT, "model", asset.files(), single, &[clip])?;
            if clip.count > 1 {
                clips::add(&mut self.document, asset.name(), &clip, &[&placed])?;
            }
        }
        Ok(())
    }

    /// Returns the node of `tag_weapon`.
    fn player(&mut self, asset: &Asset, player: &Player) -> Result<usize, Error> {
        let config = player.config();
        let clips_of = |moves: fn(Animation) -> bool| -> Vec<_> {
            config.listed().iter().filter(|&&animation| moves(animation)).map(|&a| config.clip(a)).collect()
        };
        let (legs_clips, torso_clips) = (clips_of(Animation::moves_legs), clips_of(Animation::moves_torso));
        let piece = |part: Part, rest, clips, joints, hangs_from| Piece {
            name: part.file_stem(),
            model: player.model(part),
            files: asset.files(),
            folder: asset.folder(),
            skin: player.skin(part),
            rest,
            clips,
            joints,
            hangs_from,
        };
        let joints = JOINTS.map(|(_, tag)| tag);
        let [tag_torso, tag_head, tag_weapon] = joints;
        self.tag_names.extend(joints.map(String::from));

        let (idle, stand) = (config.clip(Animation::LegsIdle), config.clip(Animation::TorsoStand));
        let legs = self.place(ROOT, piece(Part::Legs, idle, &legs_clips, &joints[..1], ""))?;
        let torso = self
            .place(legs.joint(tag_torso), piece(Part::Torso, stand, &torso_clips, &joints[1..], tag_torso))?;
        self.place(torso.joint(tag_head), piece(Part::Head, HELD_STILL, &[], &[], tag_head))?;

        for &animation in config.listed() {
            let moved = [(animation.moves_legs(), &legs), (animation.moves_torso(), &torso)];
            let parts: Vec<_> = moved.into_iter().filter_map(|(moves, part)| moves.then_some(part)).collect();
            clips::add(&mut self.document, animation.name(), &config.clip(animation), &parts)?;
        }
        Ok(torso.joint(tag_weapon))
    }

    /// The flash is left out, since it shows only while firing.
    fn weapon<'a>(
        &mut self,
        parent: usize,
        name: &str,
        files: &GameFiles,
        weapon: &'a Weapon,
        clips: &[Clip],
    ) -> Result<Placed<'a>, Error> {
        let joints: &[_] = if weapon.barrel().is_some() { &["tag_barrel"] } else { &[] };
        let hangs_from = if parent == ROOT { "" } else { "tag_weapon" };
        let (model, folder, skin) = (weapon.model(), weapon.folder(), weapon.skin());
        let piece = Piece { name, model, files, folder, skin, rest: HELD_STILL, clips, joints, hangs_from };
        let placed = self.place(parent, piece)?;
        if let Some(model) = weapon.barrel() {
            let barrel =
                Piece { name: "barrel", model, clips: &[], joints: &[], hangs_from: joints[0], ..piece };
            self.place(placed.joint(joints[0]), barrel)?;
        }
        Ok(placed)
    }

    fn place<'a>(&mut self, parent: usize, piece: Piece<'a, '_>) -> Result<Placed<'a>, Error> {
        let Piece { name, model, .. } = piece;
        let mut drawn = Vec::new();
        for surface in model.surfaces().iter().filter(|surface| !surface.triangles().is_empty()) {
            let material = self.materials.resolve(piece.files, piece.folder, piece.skin, surface);
            drawn.extend(self.palette.add(&mut self.document, material)?.map(|index| (surface, index)));
        }
        let rest = model.clamp(piece.rest.frame(0)).from;
        let needed: BTreeSet<u32> = piece.clips.iter().flat_map(|clip| key_frames(clip, model)).collect();
        let morphs =
            Morphs::new(&drawn.iter().map(|(surface, _)| *surface).collect::<Vec<_>>(), rest, &needed);
        let mut node = json!({ "name": name });
        if !drawn.is_empty() {
            node["mesh"] = mesh::add(&mut self.document, name, &drawn, rest, &morphs)?.into();
        }
        let node = self.document.add_child(parent, node)?;

        let mut tags = Vec::new();
        for (name, index) in self.tags_of(&piece) {
            if needed.iter().chain([&rest]).any(|&frame| Trs::new(model.tag_at(index, frame)).is_skewed) {
                let message =
                    format!("the axes of tag {} are not at right angles, and were made so", quoted(&name));
                self.palette.warnings.push(Warning::new(Code::BadNumber, message).in_file(piece.name));
            }
            let Trs { translation, rotation, scale, .. } = Trs::new(model.tag_at(index, rest));
            let (translation, rotation, scale) =
                (translation.to_array(), rotation.to_array(), scale.to_array());
            let json =
                json!({ "name": name, "translation": translation, "rotation": rotation, "scale": scale });
            tags.push(TagNode { name, index, node: self.document.add_child(node, json)? });
        }
        Ok(Placed { model, node, morphs, tags })
    }

    /// The node name and the index of each of a piece's tags, joints first.
    fn tags_of(&mut self, piece: &Piece<'_, '_>) -> Vec<(String, usize)> {
        let index_of = |joint: &&str| (joint.to_string(), piece.model.tag_index(joint).unwrap_or(usize::MAX));
        let mut tags: Vec<_> = piece.joints.iter().map(index_of).collect();
        for (index, tag) in piece.model.tag_names().enumerate() {
            if !piece.joints.contains(&tag) && (tag != piece.hangs_from || tag.is_empty()) {
                let is_free = self.tag_names.insert(tag.into());
                tags.push((
                    if is_free { tag.into() } else { format!("{}_{index}_{tag}", piece.name) },
                    index,
                ));
            }
        }
        tags
    }
}

impl Placed<'_> {
    /// The node of one of the piece's joints.
    fn joint(&self, name: &str) -> usize {
        self.tags.iter().find(|tag| tag.name == name).map_or(self.node, |tag| tag.node)
    }
}
