//! The GLB container: arrays of JSON objects, and one binary buffer.

use std::collections::HashSet;

use glam::Vec3;
use serde_json::{Map, Value, json};

use super::Export;
use crate::{Error, ErrorKind, Warning};

/// Clips repeat frames and tags, so a small model can ask for any amount.
const MAX_BYTES: usize = 1 << 30;
/// Roughly the memory that the JSON of a node, or of an accessor and its view, takes while it is being built.
const BYTES_FOR_JSON: usize = 2048;

/// Real players need a few thousand weights a clip. Up to this many are written out, as every importer reads that.
const MAX_DENSE_WEIGHTS: u32 = 1 << 16;

// OpenGL's numbers, which glTF's accessors and views use.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(Default)]
pub(super) struct Document {
    json: Map<String, Value>,
    binary: Vec<u8>,
    /// The memory used so far, towards [`MAX_BYTES`].
    spent: usize,
    /// What was missing or could not be carried over, with repeats.
    warnings: Vec<Warning>,
}

impl Document {
    /// Sets a top-level property.
    pub fn set(&mut self, property: &str, value: Value) {
        self.json.insert(property.into(), value);
    }

    pub fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    /// Adds to a top-level array, and returns the index. glTF forbids empty arrays, so none exists before.
    pub fn push(&mut self, array: &str, item: Value) -> usize {
        append(self.json.entry(array).or_insert(Value::Null), item)
    }

    /// The items of a top-level array.
    pub fn items_mut(&mut self, array: &str) -> &mut [Value] {
        self.json.get_mut(array).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
    }

    /// The name of a node that has been added.
    pub fn node_name(&self, node: usize) -> String {
        self.json["nodes"][node]["name"].as_str().unwrap_or_default().into()
    }

    /// Adds a node under `parent`, and returns its index.
    pub fn add_child(&mut self, parent: usize, node: Value) -> Result<usize, Error> {
        self.spend(0)?;
        let child = self.push("nodes", node);
        append(&mut self.json["nodes"][parent]["children"], child.into());
        Ok(child)
    }

    fn spend(&mut self, binary_bytes: usize) -> Result<(), Error> {
        self.spent += binary_bytes + BYTES_FOR_JSON;
        if self.spent > MAX_BYTES {
            let cause = "has too many frames, surfaces or tags: the glTF would pass 1 GiB";
            return Err(Error::new(ErrorKind::TooLarge, cause));
        }
        Ok(())
    }

    /// Adds bytes to the buffer, and returns the index of their view. `target` is their use on the GPU, if any.
    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> Result<usize, Error> {
        self.spend(bytes.len())?;
        let mut view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.extend_from_slice(bytes);
        pad(&mut self.binary, 0);
        Ok(self.push("bufferViews", view))
    }

    /// Adds triangles' indices. Like the calls below, it returns the index of the accessor.
    pub fn indices(&mut self, indices: &[u32]) -> Result<usize, Error> {
        let bytes: Vec<u8> = indices.iter().flat_map(|index| index.to_le_bytes()).collect();
        let view = self.view(&bytes, Some(ELEMENT_ARRAY_BUFFER))?;
        let accessor = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" });
        Ok(self.push("accessors", accessor))
    }

    pub fn vectors(&mut self, vectors: &[Vec3]) -> Result<usize, Error> {
        self.attribute(&vectors.iter().map(Vec3::to_array).collect::<Vec<_>>())
    }

    pub fn attribute<const N: usize>(&mut self, values: &[[f32; N]]) -> Result<usize, Error> {
        self.floats(values, Some(ARRAY_BUFFER))
    }

    pub fn keys<const N: usize>(&mut self, values: &[[f32; N]]) -> Result<usize, Error> {
        self.floats(values, None)
    }

    /// Morph weights, with at most one of `targets` shown at each key. All the rest are zeros, whose number is
    /// the square of the frame count, so a long clip is stored as a sparse accessor.
    pub fn weights(&mut self, shown: &[Option<usize>], targets: usize) -> Result<usize, Error> {
        let count = u32::try_from(shown.len().saturating_mul(targets)).map_err(|_| {
            Error::new(ErrorKind::TooLarge, "has over 65,535 frames in one clip, which glTF cannot index")
        })?;
        let ones = shown.iter().enumerate().filter_map(|(key, target)| Some(key * targets + (*target)?));
        if count <= MAX_DENSE_WEIGHTS {
            let mut weights = vec![[0.0]; count as usize];
            for index in ones {
                weights[index] = [1.0];
            }
            return self.keys(&weights);
        }
        let indices: Vec<[u8; 4]> = ones.map(|index| (index as u32).to_le_bytes()).collect();
        let mut accessor = json!({ "componentType": FLOAT, "count": count, "type": "SCALAR" });
        if !indices.is_empty() {
            accessor["sparse"] = json!({
                "count": indices.len(),
                "indices": { "bufferView": self.view(indices.as_flattened(), None)?, "componentType": UNSIGNED_INT },
                "values": { "bufferView": self.view(&1.0_f32.to_le_bytes().repeat(indices.len()), None)? },
            });
        }
        Ok(self.push("accessors", accessor))
    }

    /// Every accessor gets its range: positions and times must have one, and it does the rest no harm.
    fn floats<const N: usize>(&mut self, values: &[[f32; N]], target: Option<u32>) -> Result<usize, Error> {
        let bytes: Vec<u8> = values.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect();
        // `f32::min` picks between 0.0 and -0.0 differently on each processor.
        let along = |axis: usize| values.iter().map(move |value| value[axis]);
        let least: Vec<Option<f32>> = (0..N).map(|axis| along(axis).min_by(f32::total_cmp)).collect();
        let greatest: Vec<Option<f32>> = (0..N).map(|axis| along(axis).max_by(f32::total_cmp)).collect();
        let accessor = json!({
            "bufferView": self.view(&bytes, target)?,
            "componentType": FLOAT,
            "count": values.len(),
            "type": (["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1]),
            "min": least,
            "max": greatest,
        });
        Ok(self.push("accessors", accessor))
    }

    pub fn finish(mut self) -> Export {
        let mut warnings = std::mem::take(&mut self.warnings);
        let mut seen = HashSet::new();
        warnings.retain(|warning| seen.insert(warning.clone()));
        Export { glb: self.into_glb(), warnings }
    }

    fn into_glb(mut self) -> Vec<u8> {
        if !self.binary.is_empty() {
            self.push("buffers", json!({ "byteLength": self.binary.len() }));
        }
        self.set("asset", json!({ "version": "2.0", "generator": "md3" }));
        let mut json = Value::Object(self.json).to_string().into_bytes();
        pad(&mut json, b' ');

        // The magic, version 2, and room for the length.
        let mut glb = b"glTF\x02\0\0\0\0\0\0\0".to_vec();
        for (kind, chunk) in [(b"JSON", json), (b"BIN\0", self.binary)] {
            if !chunk.is_empty() {
                glb.extend((chunk.len() as u32).to_le_bytes());
                glb.extend(kind);
                glb.extend(chunk);
            }
        }
        let length = glb.len() as u32;
        glb[8..12].copy_from_slice(&length.to_le_bytes());
        glb
    }
}

/// Adds to an array, which is made if it is null, and returns the index.
fn append(array: &mut Value, item: Value) -> usize {
    if let Value::Array(items) = array {
        items.push(item);
        return items.len() - 1;
    }
    *array = Value::Array(vec![item]);
    0
}

/// Every chunk and every view starts at a multiple of four bytes.
fn pad(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), filler);
}
