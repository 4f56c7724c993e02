//! The files of a player's folder: models, `animation.cfg`, skins and icons.

use std::collections::BTreeMap;

use md3::glam::{Vec2, Vec3};
use md3::{Animation, AnimationConfig, Clip, Figure, GameFiles, Materials, Part, Player, Vertex};

use crate::error::Result;
use crate::layout::{Files, Layout, Skin};
use crate::mesh::Batch;
use crate::scene::Scene;
use crate::surfaces::{Geometry, Tags};
use crate::texture::Textures;

pub struct Folder<'a> {
    layout: &'a Layout,
    scene: &'a Scene,
    textures: &'a Textures,
    files: Files,
    /// For each part, the material of each surface of any of its levels.
    surfaces: [BTreeMap<String, usize>; 3],
}

impl<'a> Folder<'a> {
    pub fn new(layout: &'a Layout, scene: &'a Scene, textures: &'a Textures) -> Self {
        Self { layout, scene, textures, files: Files::new(), surfaces: Default::default() }
    }

    pub fn add_model(&mut self, part: Part, level: usize, mut geometry: Geometry, tags: &Tags) -> Result<()> {
        if geometry.triangles.is_empty() {
            // The game refuses a part whose skin lists no surface, so it gets a speck.
            let corners =
                [Vec3::ZERO, Vec3::X / 32.0, Vec3::Y / 32.0].map(|corner| Vertex::new(corner, Vec3::Z));
            geometry.triangles.push((Batch { primitive: None, material: 0 }, [0, 1, 2]));
            geometry.uvs = vec![Vec2::ZERO; 3];
            geometry.frames.fill(corners.into());
        }
        let (stem, end) = (part.file_stem(), ["", "_1", "_2"][level]);
        let path = format!("{}/{stem}{end}.md3", self.layout.model);
        let built = geometry.build(&path, &format!("{}_", &stem[..1]), tags, self.scene, self.textures)?;
        self.surfaces[part as usize].extend(built.materials);
        self.files.insert(path, built.model.to_bytes());
        Ok(())
    }

    /// `rows` count each model's own frames. The first of the torso's and the first of the legs' follow the deaths.
    pub fn finish(mut self, rows: &[(Animation, Clip)], torso_frames: u32) -> Result<Files> {
        let folder = &self.layout.model;
        self.files.insert(format!("{folder}/animation.cfg"), animation_cfg(rows, torso_frames).into());
        self.textures.write(&mut self.files);
        for (part, skin) in Part::ALL.into_iter().flat_map(|part| Skin::ALL.map(move |skin| (part, skin))) {
            let line = |(surface, &material)| format!("{surface},{}\n", self.textures.path(material, skin));
            let text: String = self.surfaces[part as usize].iter().map(line).collect();
            self.files.insert(format!("{folder}/{}_{}.skin", part.file_stem(), skin.name()), text.into());
        }
        let is_coarse = |name: &str| name.ends_with("_1.md3") || name.ends_with("_2.md3");
        let mut game = GameFiles::new();
        game.mount_memory(
            folder,
            self.files.iter().filter(|file| !is_coarse(file.0)).map(|(name, bytes)| (name, bytes.clone())),
        );
        let materials = Materials::new(&game);
        for skin in Skin::ALL.map(Skin::name) {
            let figure = Figure::new(&materials, &game, &Player::load_folder(&game, folder, Some(skin))?);
            self.files.insert(format!("{folder}/icon_{skin}.tga"), md3::pack::icon(&figure));
        }
        Ok(self.files)
    }
}

/// Quake 3's layout: the legs' frames are numbered as if they followed all the torso's.
fn animation_cfg(rows: &[(Animation, Clip)], torso_frames: u32) -> String {
    let first_of = |wanted| rows.iter().find(|row| row.0 == wanted).map_or(0, |row| row.1.first);
    let skipped = torso_frames - first_of(Animation::TorsoGesture);
    let rounded =
        |&(row, clip): &(Animation, Clip)| (row, Clip { fps: (clip.fps * 100.0).round() / 100.0, ..clip });
    AnimationConfig::write("sex n\nfootsteps normal", rows.iter().map(rounded), skipped)
}
