//! Typed arrays in a file's buffers: interleaved, quantised or sparse. Every range is checked before it is read.

use std::cell::Cell;

use gltf::json::Index;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{Accessor, ComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::USize64;

use super::document::{Document, valid};
use super::uri::Resolver;
use crate::error::{Result, invalid, too_large};
use crate::limits::MAX_NUMBERS;

/// A document with its buffers. In each method, `place` is where in the JSON the given index is.
pub struct Data {
    pub document: Document,
    buffers: Vec<Vec<u8>>,
    numbers_left: Cell<usize>,
}

/// Where some elements lie in a buffer view.
struct Elements {
    view: Index<View>,
    offset: usize,
    count: usize,
    bytes_each: usize,
}

/// A size that is too large for memory stays too large.
fn size(number: USize64) -> usize {
    usize::try_from(number.0).unwrap_or(usize::MAX)
}

impl Data {
    pub fn load(mut document: Document, resolver: &mut Resolver<'_>) -> Result<Self> {
        // An image that no material uses is the user's file all the same, and must not be written over.
        let buffer_uris = document.root.buffers.iter().filter_map(|buffer| buffer.uri.as_deref());
        let image_uris = document.root.images.iter().filter_map(|image| image.uri.as_deref());
        for uri in buffer_uris.chain(image_uris) {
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

    /// The bytes of a buffer view.
    pub fn view(&self, index: Index<View>, place: &str) -> Result<&[u8]> {
        let view = self.document.get(index, format_args!("{place}.bufferView"))?;
        self.document.get(view.buffer, format_args!("bufferViews[{index}].buffer"))?;
        let buffer = &self.buffers[view.buffer.value()];
        let start = view.byte_offset.map_or(0, size);
        let length = size(view.byte_length);
        buffer.get(start..start.saturating_add(length)).ok_or_else(|| {
            let cause = format!("{length} bytes from {start} pass the end of a buffer of {}", buffer.len());
            invalid(format!("bufferViews[{index}]: {cause}"))
        })
    }

    /// Counts `numbers` against the file's limit.
    pub fn spend(&self, numbers: usize, place: &str) -> Result<()> {
        let Some(left) = self.numbers_left.get().checked_sub(numbers) else {
            return Err(too_large(format!(
                "{place}: takes the file past the limit of {MAX_NUMBERS} numbers"
            )));
        };
        self.numbers_left.set(left);
        Ok(())
    }

    /// How many elements an accessor has.
    pub fn count(&self, index: Index<Accessor>, place: &str) -> Result<usize> {
        Ok(size(self.document.get(index, place)?.count))
    }

    /// How many numbers each of an accessor's elements has.
    pub fn width(&self, index: Index<Accessor>, place: &str) -> Result<usize> {
        let accessor = self.document.get(index, place)?;
        Ok(valid(&accessor.type_, format_args!("accessors[{index}].type"))?.multiplicity())
    }

    /// The finite numbers of an accessor whose elements have `width` each.
    pub fn floats(&self, index: Index<Accessor>, width: usize, place: &str) -> Result<Vec<f32>> {
        self.floats_as(index, width, place, self.document.get(index, place)?.normalized)
    }

    /// As [`floats`](Self::floats), for numbers from 0 to 1. Integers are normalised even if the file does not say so.
    pub fn fractions(&self, index: Index<Accessor>, width: usize, place: &str) -> Result<Vec<f32>> {
        let numbers = self.floats_as(index, width, place, true)?;
        Ok(numbers.into_iter().map(|number| number.clamp(0.0, 1.0)).collect())
    }

    fn floats_as(
        &self,
        index: Index<Accessor>,
        width: usize,
        place: &str,
        is_normalized: bool,
    ) -> Result<Vec<f32>> {
        let numbers = self.numbers(index, width, place, |kind, bytes| float(kind, bytes, is_normalized))?;
        if let Some(at) = numbers.iter().position(|number| !number.is_finite()) {
            return Err(invalid(format!(
                "accessors[{index}]: element {} is not a finite number",
                at / width
            )));
        }
        Ok(numbers)
    }

    /// The whole numbers of an accessor whose elements have `width` each.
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
        let accessor = self.document.get(index, place)?;
        let found = self.width(index, place)?;
        if found != width {
            return Err(invalid(format!(
                "{place}: accessor {index} has {found} numbers an element, not {width}"
            )));
        }
        let place = &format!("accessors[{index}]");
        let kind = valid(&accessor.component_type, format_args!("{place}.componentType"))?.0;
        let count = size(accessor.count);
        let offset = accessor.byte_offset.map_or(0, size);
        let bytes_each = width * kind.size();
        let in_view = |view| self.elements(Elements { view, offset, count, bytes_each }, place);
        let stored = accessor.buffer_view.map(in_view).transpose()?;
        self.spend(count.saturating_mul(width), place)?;

        // An accessor with no view is all zeros.
        let mut numbers = vec![T::default(); count * width];
        let mut set_element = |element: usize, bytes: &[u8]| {
            for (number, bytes) in numbers[element * width..].iter_mut().zip(bytes.chunks(kind.size())) {
                *number = convert(kind, bytes);
            }
        };
        for (element, bytes) in stored.into_iter().flatten().enumerate() {
            set_element(element, bytes);
        }
        if let Some(sparse) = &accessor.sparse {
            let place = &format!("{place}.sparse");
            for (element, bytes) in self.sparse_elements(sparse, bytes_each, place)? {
                if element >= count {
                    return Err(invalid(format!(
                        "{place}: index {element} is past the accessor's {count} elements"
                    )));
                }
                set_element(element, bytes);
            }
        }
        Ok(numbers)
    }

    /// The index and the bytes of each element that a sparse accessor replaces.
    fn sparse_elements(
        &self,
        Sparse { count, indices, values, .. }: &Sparse,
        bytes_each: usize,
        place: &str,
    ) -> Result<impl Iterator<Item = (usize, &[u8])> + use<'_>> {
        let count = size(*count);
        let kind = valid(&indices.component_type, place)?.0;
        let indices = Elements {
            view: indices.buffer_view,
            offset: size(indices.byte_offset),
            count,
            bytes_each: kind.size(),
        };
        let values =
            Elements { view: values.buffer_view, offset: size(values.byte_offset), count, bytes_each };
        let indices = self.elements(indices, place)?.map(move |bytes| integer(kind, bytes) as usize);
        let values = self.elements(values, place)?;
        self.spend(count, place)?;
        Ok(indices.zip(values))
    }

    /// The bytes of each element.
    fn elements(
        &self,
        Elements { view, offset, count, bytes_each }: Elements,
        place: &str,
    ) -> Result<impl Iterator<Item = &[u8]> + use<'_>> {
        let bytes = self.view(view, place)?;
        let stride = self.document.get(view, place)?.byte_stride.map(|stride| stride.0);
        let stride = stride.filter(|&stride| stride > 0).unwrap_or(bytes_each);
        if stride < bytes_each {
            let cause = format!("{stride} is less than the {bytes_each} bytes of an element of {place}");
            return Err(invalid(format!("bufferViews[{view}].byteStride: {cause}")));
        }
        let last_start = count.saturating_sub(1).saturating_mul(stride).saturating_add(offset);
        if count > 0 && last_start.saturating_add(bytes_each) > bytes.len() {
            let cause =
                format!("{count} elements pass the end of buffer view {view}, of {} bytes", bytes.len());
            return Err(invalid(format!("{place}: {cause}")));
        }
        Ok((0..count).map(move |element| &bytes[offset + element * stride..][..bytes_each]))
    }
}

/// The number in one, two or four bytes, of which the first is the least significant.
fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte))
}

fn integer(kind: ComponentType, bytes: &[u8]) -> u32 {
    let bits = little_endian(bytes);
    if kind == ComponentType::F32 { f32::from_bits(bits) as u32 } else { bits }
}

/// A normalised integer stands for a share of its type's greatest value.
fn float(kind: ComponentType, bytes: &[u8], is_normalized: bool) -> f32 {
    let bits = little_endian(bytes);
    let (value, greatest) = match kind {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::I8 => (f32::from(bits as i8), 127.0),
        ComponentType::U8 => (bits as f32, 255.0),
        ComponentType::I16 => (f32::from(bits as i16), 32767.0),
        ComponentType::U16 => (bits as f32, 65535.0),
        ComponentType::U32 => (bits as f32, u32::MAX as f32),
    };
    if is_normalized { (value / greatest).max(-1.0) } else { value }
}
