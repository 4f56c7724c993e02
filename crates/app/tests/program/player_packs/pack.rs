//! A correct player called `ada`, and the edits that the cases are made of. Most act on the torso.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use glam::{Affine3A, Vec3};
use md3::{Animation, ModelBuilder, Vertex};
use zip::CompressionMethod;

use super::images;
use crate::support::Folder;

pub const ADA: &str = "models/players/ada/";
pub const SKIN: &str = "upper_default.skin";
pub const CFG: &str = "animation.cfg";
pub const UPPER: &str = "upper.md3";
pub const SCRIPT: &str = "/scripts/ada.shader";
const FRAMES: usize = 25;

#[derive(Clone, Copy, PartialEq)]
pub enum Zip {
    Deflated,
    Stored,
    Bzip2,
    Zip64,
    /// Plain entries, and then a zip64 end record.
    Zip64End,
    WrongChecksum,
}

pub struct Pack {
    pub files: BTreeMap<String, Vec<u8>>,
    pub player: &'static str,
    pub team: Option<&'static str>,
    pub zip: Zip,
    /// A weapon or a prop that the case is about; empty if it is about the player.
    pub model: String,
    /// What to type in the game's console to see that model.
    pub commands: String,
}

/// A name is in Ada's folder, unless it starts with a slash.
fn path(name: &str) -> String {
    name.strip_prefix('/').map_or_else(|| format!("{ADA}{name}"), Into::into)
}

/// In text, `@` stands for Ada's folder.
fn expand(text: &str) -> String {
    text.replace('@', ADA)
}

/// Each surface is one triangle, padded out to a count of vertices and of triangles.
pub fn model(surfaces: &[(&str, usize, usize)], shader: &str, tags: &[&str]) -> Vec<u8> {
    let mut builder = ModelBuilder::new("ada", FRAMES);
    for tag in tags {
        builder = builder.tag(tag, &[Affine3A::from_translation(Vec3::Z * 12.0); FRAMES]);
    }
    for &(name, vertices, triangles) in surfaces {
        let corners =
            [[-6.0, 0.0], [0.0, 12.0], [6.0, 0.0]].map(|[y, z]| Vertex::new(Vec3::new(0.0, y, z), Vec3::X));
        let frame: Vec<_> = corners.into_iter().cycle().take(vertices).collect();
        builder = builder.surface(
            name,
            &expand(shader),
            vec![[0, 1, 2]; triangles],
            vec![[0.3; 2]; vertices],
            frame.repeat(FRAMES),
        );
    }
    builder.build().unwrap().to_bytes()
}

pub fn torso(extra: &[(&str, usize, usize)]) -> Vec<u8> {
    model(&[&[("u_torso", 3, 1)], extra].concat(), "@default.png", &["tag_head", "tag_weapon"])
}

/// One frame for each animation, with its name after `separator`.
pub fn rows(count: usize, separator: &str) -> String {
    Animation::ALL[..count]
        .iter()
        .enumerate()
        .map(|(row, name)| format!("{row} 1 0 15{separator}{name}\n"))
        .collect()
}

pub fn stage(lines: &str) -> String {
    format!("{{\nmap @default.png\n{lines}\nrgbGen lightingDiffuse\n}}\n")
}

impl Pack {
    pub fn new() -> Self {
        Self {
            files: BTreeMap::new(),
            player: "ada",
            team: None,
            zip: Zip::Deflated,
            model: String::new(),
            commands: String::new(),
        }
        .put("lower.md3", model(&[("l_legs", 3, 1)], "@default.png", &["tag_torso"]))
        .put(UPPER, torso(&[]))
        .put("head.md3", model(&[("h_head", 3, 1)], "@default.png", &[]))
        .text(CFG, &format!("sex f\n{}", rows(25, " // ")))
        .put("default.png", images::png())
        .skin("default")
    }

    pub fn put(mut self, name: &str, bytes: Vec<u8>) -> Self {
        self.files.insert(path(name), bytes);
        self
    }

    pub fn text(self, name: &str, text: &str) -> Self {
        self.put(name, expand(text).into())
    }

    pub fn edit(mut self, name: &str, change: impl FnOnce(&mut Vec<u8>)) -> Self {
        change(self.files.get_mut(&path(name)).unwrap());
        self
    }

    pub fn edit_text(self, name: &str, change: impl FnOnce(String) -> String) -> Self {
        self.edit(name, |bytes| *bytes = expand(&change(String::from_utf8(bytes.clone()).unwrap())).into())
    }

    pub fn utf16(self, name: &str) -> Self {
        self.edit(name, |bytes| {
            *bytes = [0xff, 0xfe].into_iter().chain(bytes.iter().flat_map(|&byte| [byte, 0])).collect()
        })
    }

    pub fn without(mut self, name: &str) -> Self {
        self.files.remove(&path(name)).unwrap();
        self
    }

    pub fn copy(self, from: &str, to: &str) -> Self {
        let bytes = self.files[&path(from)].clone();
        self.put(to, bytes)
    }

    pub fn rename(self, from: &str, to: &str) -> Self {
        self.copy(from, to).without(from)
    }

    pub fn rename_all(self, change: impl Fn(&str) -> String) -> Self {
        Self { files: self.files.into_iter().map(|(name, bytes)| (change(&name), bytes)).collect(), ..self }
    }

    pub fn skin(self, skin: &str) -> Self {
        let parts = [("lower", "l_legs"), ("upper", "u_torso"), ("head", "h_head")];
        let add = |pack: Self, (part, surface)| {
            pack.text(&format!("{part}_{skin}.skin"), &format!("{surface},@default.png\n"))
        };
        parts.into_iter().fold(self, add).put(&format!("icon_{skin}.tga"), images::tga(2))
    }

    /// Just a new skin, to be installed beside the plain pack.
    pub fn skin_only(self) -> Self {
        Self { files: BTreeMap::new(), player: "ada/gold", ..self }.skin("gold")
    }

    pub fn point(self, material: &str) -> Self {
        self.text(SKIN, &format!("u_torso,{material}\n"))
    }

    pub fn texture(self, name: &str, bytes: Vec<u8>) -> Self {
        self.put(name, bytes).point(&format!("@{name}"))
    }

    /// No image shares the material's name, so it shows if the game does not find it.
    pub fn material(self, body: &str) -> Self {
        self.text(SCRIPT, &format!("@armour\n{{\n{body}}}\n")).point("@armour")
    }

    pub fn header(self, name: &str, offset: usize, value: i32) -> Self {
        self.edit(name, |bytes| bytes[offset..][..4].copy_from_slice(&value.to_le_bytes()))
    }

    /// Adds a surface to the torso, and lists it in the skin.
    pub fn surface(self, name: &str, vertices: usize, triangles: usize) -> Self {
        self.put(UPPER, torso(&[(name, vertices, triangles)]))
            .edit_text(SKIN, |text| format!("{text}{name},@default.png\n"))
    }

    /// This pack, after any that it needs.
    pub fn write_pk3s(&self, folder: &Folder) -> Vec<PathBuf> {
        let plain = (self.player != "ada").then(Self::new);
        let write = |(name, pack): (&str, &Self)| {
            folder.write(name, pack.zipped());
            folder.path(name)
        };
        plain.iter().map(|plain| ("plain.pk3", plain)).chain([("zz.pk3", self)]).map(write).collect()
    }

    fn zipped(&self) -> Vec<u8> {
        let method =
            if self.zip == Zip::Deflated { CompressionMethod::DEFLATE } else { CompressionMethod::Stored };
        let options = zip::write::SimpleFileOptions::default()
            .compression_method(method)
            .large_file(self.zip == Zip::Zip64);
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &self.files {
            zip.start_file(name, options).unwrap();
            zip.write_all(bytes).unwrap();
        }
        let mut bytes = zip.finish().unwrap().into_inner();
        match self.zip {
            // Neither reader gets as far as the data of an entry that says it is bzip2.
            Zip::Bzip2 => edit_headers(&mut bytes, usize::MAX, |fields| fields[0] = 12),
            Zip::WrongChecksum => edit_headers(&mut bytes, 1, |fields| fields[6] ^= 1),
            Zip::Zip64End => add_zip64_end_record(&mut bytes, self.files.len()),
            _ => {}
        }
        bytes
    }
}

/// Edits both headers of the first `count` entries. `edit` gets the fields from the compression method on.
fn edit_headers(zip: &mut [u8], count: usize, edit: fn(&mut [u8])) {
    for (signature, method_offset) in [(b"PK\x03\x04", 8), (b"PK\x01\x02", 10)] {
        let starts: Vec<usize> =
            (0..zip.len()).filter(|&at| zip[at..].starts_with(signature)).take(count).collect();
        for start in starts {
            edit(&mut zip[start + method_offset..]);
        }
    }
}

/// Puts a zip64 end record and its locator before the plain one. See PKWARE's APPNOTE, 4.3.14 and 4.3.15.
fn add_zip64_end_record(zip: &mut Vec<u8>, entry_count: usize) {
    let plain_end = zip.split_off(zip.len() - 22);
    let record_start = zip.len() as u64;
    let field = |at: usize| u64::from(u32::from_le_bytes(*plain_end[at..].first_chunk().unwrap()));
    zip.extend(b"PK\x06\x06\x2c\0\0\0\0\0\0\0\x2d\0\x2d\0\0\0\0\0\0\0\0\0");
    zip.extend([entry_count as u64, entry_count as u64, field(12), field(16)].map(u64::to_le_bytes).concat());
    zip.extend(b"PK\x06\x07\0\0\0\0");
    zip.extend(record_start.to_le_bytes());
    zip.extend(1_u32.to_le_bytes());
    zip.extend(plain_end);
}
