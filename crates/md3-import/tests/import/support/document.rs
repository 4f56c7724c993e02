//! A glTF file, put together by hand.

use serde_json::{Value, json};

pub const FLOAT: u32 = 5126;

#[derive(Clone)]
pub struct Document {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Document {
    pub fn new() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" } }), binary: Vec::new() }
    }

    /// Adds to a top-level array, and returns the index.
    pub fn push(&mut self, array: &str, item: Value) -> usize {
        let items =
            self.json.as_object_mut().unwrap().entry(array).or_insert(json!([])).as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, kind: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }),
        )
    }

    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let bytes: Vec<_> = values.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect();
        self.accessor(
            &bytes,
            FLOAT,
            if N == 16 { "MAT4" } else { ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1] },
            values.len(),
        )
    }

    pub fn shorts(&mut self, values: &[u16], kind: &str, width: usize) -> usize {
        let bytes: Vec<_> = values.iter().flat_map(|x| x.to_le_bytes()).collect();
        self.accessor(&bytes, 5123, kind, values.len() / width)
    }

    /// Adds a PNG, and returns its texture.
    pub fn texture(&mut self, image: &image::RgbaImage) -> usize {
        let view = self.view(&png(image));
        let source = self.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        self.push("textures", json!({ "source": source }))
    }

    /// The JSON of a `.gltf` whose buffer is at `uri`.
    pub fn gltf(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.binary.len(), "uri": uri }]);
        json.to_string()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let length = word(28 + text.len() + self.binary.len());
        [
            b"glTF",
            &word(2)[..],
            &length,
            &word(text.len()),
            b"JSON",
            &text,
            &word(self.binary.len()),
            b"BIN\0",
            &self.binary,
        ]
        .concat()
    }
}

pub fn png(image: &image::RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}
