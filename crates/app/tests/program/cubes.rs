//! A game folder of coloured cubes, and what the program makes of it.

use glam::{Affine3A, Vec3};
use image::{Rgb, RgbImage, RgbaImage};
use md3::{Animation, ModelBuilder, Vertex};
use serde_json::Value;

use crate::support::Folder;

pub const RED: [u8; 3] = [220, 30, 30];
pub const GREEN: [u8; 3] = [30, 200, 30];
pub const BLUE: [u8; 3] = [40, 60, 230];
pub const ADA: &str = "models/players/ada";
const PARTS: [(&str, &str); 3] = [("lower", "l_legs"), ("upper", "u_torso"), ("head", "h_head")];

/// A model of one cube, which rises by a quarter of a unit each frame. With no surface's name, it has only tags.
#[derive(Clone, Copy)]
pub struct Cube<'a> {
    pub surface: &'a str,
    pub shader: &'a str,
    pub frames: usize,
    pub tags: &'a [(&'a str, [f32; 3])],
    pub height: f32,
    pub half: f32,
    pub inside_out: bool,
}

pub const CUBE: Cube<'_> =
    Cube { surface: "body", shader: "", frames: 1, tags: &[], height: 0.0, half: 8.0, inside_out: false };

impl Cube<'_> {
    pub fn bytes(self) -> Vec<u8> {
        let (mut corners, mut triangles) = (Vec::new(), Vec::new());
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let [normal, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
            let order = if self.inside_out { [[0, 1, 2], [0, 2, 3]] } else { [[0, 2, 1], [0, 3, 2]] };
            triangles.extend(order.map(|triangle| triangle.map(|corner| corner + corners.len() as u32)));
            for [a, b] in [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]] {
                let at = ((normal + u * a) * sign + v * b) * self.half + Vec3::Z * self.height;
                corners.push((at, normal * sign, [(a + 1.0) / 2.0, (b + 1.0) / 2.0]));
            }
        }
        let mut model = ModelBuilder::new("cube", self.frames);
        for &(name, at) in self.tags {
            model = model.tag(name, &vec![Affine3A::from_translation(at.into()); self.frames]);
        }
        if !self.surface.is_empty() {
            let rises = (0..self.frames).map(|frame| Vec3::Z * frame as f32 / 4.0);
            let vertices =
                rises.flat_map(|rise| corners.iter().map(move |it| Vertex::new(it.0 + rise, it.1)));
            let uvs = corners.iter().map(|corner| corner.2).collect();
            model = model.surface(self.surface, self.shader, triangles, uvs, vertices.collect());
        }
        model.build().unwrap().to_bytes()
    }
}

/// Its files are in `game/`, so that a name means one in the assets and a path means one on disk.
pub struct Game(pub Folder);

impl Game {
    pub fn new() -> Self {
        Self(Folder::new())
    }

    pub fn put(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        self.0.write(&format!("game/{name}"), contents);
        self
    }

    pub fn remove(&self, name: &str) {
        std::fs::remove_file(self.0.path(&format!("game/{name}"))).unwrap();
    }

    pub fn image(&self, name: &str, color: [u8; 3]) -> &Self {
        let path = self.0.path(&format!("game/{name}"));
        self.put(name, "");
        RgbImage::from_pixel(8, 8, Rgb(color)).save(&path).unwrap();
        if name.ends_with(".tga") {
            // The encoder stores the top row first, which the game shows upside down.
            let mut bytes = std::fs::read(path).unwrap();
            bytes[17] &= !0x20;
            self.put(name, bytes);
        }
        self
    }

    pub fn model(&self, name: &str, cube: Cube<'_>) -> &Self {
        self.put(name, cube.bytes())
    }

    pub fn parts(&self, prefix: &str) -> &Self {
        let torso_tags = &[("tag_head", [0.0, 0.0, 18.0]), ("tag_weapon", [12.0, 0.0, 9.0])];
        let cubes = [
            Cube { frames: 25, tags: &[("tag_torso", [0.0; 3])], height: -12.0, half: 12.0, ..CUBE },
            Cube { frames: 25, tags: torso_tags, height: 9.0, half: 9.0, ..CUBE },
            Cube { height: 6.0, half: 6.0, ..CUBE },
        ];
        for ((part, surface), cube) in PARTS.into_iter().zip(cubes) {
            self.model(&format!("{prefix}{part}.md3"), Cube { surface, ..cube });
        }
        let rows = (0..25).map(|row| format!("{row} 1 0 15 // {}\n", Animation::ALL[row]));
        self.put(&format!("{prefix}animation.cfg"), rows.collect::<String>())
    }

    /// `pattern` has a `*` for the part.
    pub fn skins(&self, pattern: &str, image: &str) -> &Self {
        for (part, surface) in PARTS {
            self.put(&pattern.replace('*', part), format!("{surface},{image}\n"));
        }
        self
    }

    pub fn with_ada() -> Self {
        let game = Self::new();
        game.parts(&format!("{ADA}/")).skins(&format!("{ADA}/*_default.skin"), &format!("{ADA}/green.tga"));
        game.image(&format!("{ADA}/green.tga"), GREEN).image(&format!("{ADA}/icon_default.tga"), GREEN);
        game
    }

    pub fn picture(&self, arguments: &str) -> RgbaImage {
        let (_, warnings) =
            self.0.exits(0, &format!("render {arguments} --size 64x64 --transparent --out o.png"));
        assert_eq!(warnings, "", "{arguments}");
        self.0.image("o.png")
    }

    /// The strongest channels of its solid pixels from the top down, such as `BG` for a blue head on a green body.
    pub fn colors(&self, arguments: &str) -> String {
        let picture = self.picture(&format!("{arguments} --angle 0"));
        let solid = picture.pixels().filter(|pixel| pixel[3] == 255);
        let letter = |pixel: &image::Rgba<u8>| {
            let is_pure = |channel: &usize| (0..3).all(|c| c == *channel || pixel[c] < pixel[*channel] / 2);
            (0..3).find(is_pure).map(|channel| ['R', 'G', 'B'][channel])
        };
        let mut letters: Vec<_> = solid.filter_map(letter).collect();
        letters.dedup();
        letters.into_iter().collect()
    }

    /// By its name in the assets, and by its path on disk.
    #[track_caller]
    pub fn assert_colors(&self, model: &str, expected: &str) {
        assert_eq!(self.colors(&format!("{model} --assets game")), expected, "{model}");
        assert_eq!(self.colors(&format!("game/{model}")), expected, "game/{model}");
    }

    pub fn info(&self, model: &str) -> Value {
        self.0.json(&format!("info {model} --assets game"))
    }

    /// The names of its clips, which `info` and an export must agree on.
    #[track_caller]
    pub fn assert_clips(&self, model: &str, expected: &[&str]) {
        assert_eq!(Vec::from_iter(self.info(model)["animations"].as_object().unwrap().keys()), expected);
        let glb = self.export(model);
        let mut exported: Vec<_> =
            glb["animations"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
        exported.sort_by_key(|name| name.as_str());
        assert_eq!(exported, expected);
    }

    /// The JSON of a `.glb`.
    pub fn export(&self, arguments: &str) -> Value {
        self.0.exits(0, &format!("export {arguments} --assets game --out o.glb"));
        let glb = std::fs::read(self.0.path("o.glb")).unwrap();
        let length = u32::from_le_bytes(glb[12..16].try_into().unwrap());
        serde_json::from_slice(&glb[20..][..length as usize]).unwrap()
    }

    pub fn findings(&self, flags: &str) -> Vec<Value> {
        self.0.json(&format!("check game {flags}"))["findings"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn assert_no_findings(&self) {
        assert_eq!(self.findings(""), [Value::Null; 0]);
    }
}
