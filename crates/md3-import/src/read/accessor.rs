//! Typed arrays in a file's buffers: interleaved, quantised or sparse. Every range is checked before it is read.

use std::cell::Cell;

use gltf::json::accessor::{Accessor, ComponentType};
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Index, buffer::View};

use super::document::Document;
use super::uri::Resolver;
use crate::error::{Result, invalid, too_large};
use crate::limits::MAX_NUMBERS;

/// A document with its buffers.
pub struct Data {
    pub document: Document,
    buffers: Vec<Vec<u8>>,
    numbers_left: Cell<usize>,
}

/// A size that is too large for memory stays too large.
fn size(number: USize64) -> usize {
    usize::try_from(number.0).unwrap_or(usize::MAX)
}

pub fn valid<T: Copy>(value: &Checked<T>, place: impl std::fmt::Display) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(invalid(format!("{place}: is not a value that glTF allows"))),
    }
}

impl Data {
    pub fn load(mut document: Document, resolver: &mut Resolver<'_>) -> Result<Self> {
        // An image that no material uses is the user's file all the same, and must not be written over.
        let buffer_uris = document.root.buffers.iter().filter_map(|buffer| buffer.uri.as_deref());
        let image_uris = document.root.images.iter().filter_map(|image| image.uri.as_deref());
        for uri in buffer_uris.chain(image_uris).filter(|uri| !uri.starts_with("data:")) {
            resolver.note(uri);
        }
        let mut buffers = Vec::new();
        for (index, buffer) in document.root.buffers.iter().enumerate() {
            buffers.push(match &buffer.uri {
                Some(uri) => resolver.read(uri, &format!("buffers[{index}].uri"))?,
                // Only the first can be a GLB's own. Any other is a stand-in for compressed data.
                None => document.binary.take().unwrap_or_default(),
            });
        }
        Ok(Self { document, buffers, numbers_left: MAX_NUMBERS.into() })
    }

    /// A view's bytes, and its stride if it has one.
    pub fn view(&self, index: Index<View>, place: &str) -> Result<(&[u8], Option<usize>)> {
        let view = self.document.get(index, format_args!("{place}.bufferView"))?;
        let place = format!("bufferViews[{index}]");
        self.document.get(view.buffer, format_args!("{place}.buffer"))?;
        let buffer = &self.buffers[view.buffer.value()];
        let (start, length) = (view.byte_offset.map_or(0, size), size(view.byte_length));
        let bytes = buffer.get(start..start.saturating_add(length)).ok_or_else(|| {
            invalid(format!(
                "{place}: {length} bytes from {start} pass the end of a buffer of {}",
                buffer.len()
            ))
        })?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }

    /// Counts `numbers` against the file's limit.
    pub fn spend(&self, numbers: usize, place: &str) -> Result<()> {
        let left = self.numbers_left.get().checked_sub(numbers);
        let over = || too_large(format!("{place}: takes the file past the limit of {MAX_NUMBERS} numbers"));
        self.numbers_left.set(left.ok_or_else(over)?);
        Ok(())
    }

    /// How many elements an accessor has, and how many numbers each of those.
    pub fn shape(&self, index: Index<Accessor>, place: &str) -> Result<(usize, usize)> {
        let accessor = self.document.get(index, place)?;
        Ok((
            size(accessor.count),
            valid(&accessor.type_, format_args!("accessors[{index}].type"))?.multiplicity(),
        ))
    }

    /// The finite numbers of an accessor whose elements have `width` each.
    pub fn floats(&self, index: Index<Accessor>, width: usize, place: &str) -> Result<Vec<f32>> {
        let is_normalized = self.document.get(index, place)?.normalized;
        let numbers = self.numbers(index, width, place, |kind, bytes| float(kind, bytes, is_normalized))?;
        match numbers.iter().position(|number| !number.is_finite()) {
            Some(at) => {
                Err(invalid(format!("accessors[{index}]: element {} is not a finite number", at / width)))
            }
            None => Ok(numbers),
        }
    }

    pub fn integers(&self, index: Index<Accessor>, width: usize, place: &str) -> Result<Vec<u32>> {
        self.numbers(index, width, place, integer)
    }

    fn numbers<T: Copy + Default>(
        &self,
        index: Index<Accessor>,
        width: usize,
        place: &str,
        convert: impl Fn(ComponentType, &[u8]) -> T,
    ) -> Result<Vec<T>> {
        let (accessor, (count, found)) = (self.document.get(index, place)?, self.shape(index, place)?);
        if found != width {
            return Err(invalid(format!(
                "{place}: accessor {index} has {found} numbers an element, not {width}"
            )));
        }
        let place = &format!("accessors[{index}]");
        let kind = valid(&accessor.component_type, format_args!("{place}.componentType"))?.0;
        let bytes = width * kind.size();
        let offset = accessor.byte_offset.map_or(0, size);
        let stored =
            accessor.buffer_view.map(|view| self.elements(view, offset, count, bytes, place)).transpose()?;
        self.spend(count.saturating_mul(width), place)?;
        let mut numbers = vec![T::default(); count * width];
        let fill = |element: &mut [T], bytes: &[u8]| {
            element
                .iter_mut()
                .zip(bytes.chunks(kind.size()))
                .for_each(|(out, bytes)| *out = convert(kind, bytes));
        };
        numbers
            .chunks_mut(width)
            .zip(stored.into_iter().flatten())
            .for_each(|(element, bytes)| fill(element, bytes));

        let Some(sparse) = &accessor.sparse else { return Ok(numbers) };
        let (place, indices, values) = (&format!("{place}.sparse"), &sparse.indices, &sparse.values);
        let (changed, index_kind) = (size(sparse.count), valid(&indices.component_type, place)?.0);
        let indices =
            self.elements(indices.buffer_view, size(indices.byte_offset), changed, index_kind.size(), place)?;
        let values = self.elements(values.buffer_view, size(values.byte_offset), changed, bytes, place)?;
        self.spend(changed, place)?;
        for (at, bytes) in indices.map(|bytes| integer(index_kind, bytes) as usize).zip(values) {
            if at >= count {
                return Err(invalid(format!("{place}: index {at} is past the accessor's {count} elements")));
            }
            fill(&mut numbers[at * width..][..width], bytes);
        }
        Ok(numbers)
    }

    /// `count` elements of `length` bytes each.
    fn elements(
        &self,
        view: Index<View>,
        offset: usize,
        count: usize,
        length: usize,
        place: &str,
    ) -> Result<impl Iterator<Item = &[u8]> + use<'_>> {
        let (bytes, stride) = self.view(view, place)?;
        let stride = stride.unwrap_or(length);
        let end =
            count.saturating_sub(1).saturating_mul(stride).saturating_add(offset).saturating_add(length);
        if count > 0 && end > bytes.len() {
            let cause =
                format!("{count} elements pass the end of buffer view {view}, of {} bytes", bytes.len());
            return Err(invalid(format!("{place}: {cause}")));
        }
        Ok((0..count).map(move |element| &bytes[offset + element * stride..][..length]))
    }
}

fn integer(kind: ComponentType, bytes: &[u8]) -> u32 {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
    if kind == ComponentType::F32 { f32::from_bits(bits) as u32 } else { bits }
}

fn float(kind: ComponentType, bytes: &[u8], is_normalized: bool) -> f32 {
    let bits = integer(ComponentType::U32, bytes);
    let (value, most) = match kind {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::I8 => (f32::from(bits as i8), 127.0),
        ComponentType::U8 => (bits as f32, 255.0),
        ComponentType::I16 => (f32::from(bits as i16), 32767.0),
        ComponentType::U16 => (bits as f32, 65535.0),
        ComponentType::U32 => (bits as f32, u32::MAX as f32),
    };
    if is_normalized { (value / most).max(-1.0) } else { value }
}
