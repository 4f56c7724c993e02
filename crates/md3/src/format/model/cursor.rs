//! Checked access to an MD3's bytes. Nothing is allocated for a count until it has passed through here.

use std::fmt;

use crate::Error;

/// An integer from a header, which remembers where it was so that an error can point at it.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub value: i32,
    name: &'static str,
    offset: usize,
    surface: Option<usize>,
}

impl Field {
    #[cold]
    pub fn error(self, cause: impl fmt::Display) -> Error {
        let owner = self.surface.map_or("header".to_owned(), |index| format!("surface {index}"));
        Error::invalid(format!("{owner}, {} at offset {}: {cause}", self.name, self.offset))
            .at_offset(self.offset)
    }

    pub fn size(self) -> Result<usize, Error> {
        usize::try_from(self.value).map_err(|_| self.error(format_args!("{} is negative", self.value)))
    }
}

/// Reads the fields of the file's header, or of a surface's, in order.
pub(super) struct Cursor<'a> {
    file: &'a [u8],
    offset: usize,
    surface: Option<usize>,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a [u8], offset: usize, surface: Option<usize>) -> Self {
        Self { file, offset, surface }
    }

    pub fn bytes<const N: usize>(&mut self, name: &'static str) -> Result<&'a [u8; N], Error> {
        let bytes = self.file.get(self.offset..).and_then(<[u8]>::first_chunk).ok_or_else(|| {
            self.here(name).error(format_args!("the file ends after {} bytes", self.file.len()))
        })?;
        self.offset += N;
        Ok(bytes)
    }

    pub fn field(&mut self, name: &'static str) -> Result<Field, Error> {
        let place = self.here(name);
        Ok(Field { value: i32::from_le_bytes(*self.bytes(name)?), ..place })
    }

    fn here(&self, name: &'static str) -> Field {
        Field { value: 0, name, offset: self.offset, surface: self.surface }
    }
}

/// Hands out arrays of records, and refuses to hand out more bytes in all than the file holds. Otherwise a
/// small file whose surfaces all point at one block could ask for gigabytes.
pub(super) struct Blocks<'a> {
    file: &'a [u8],
    unclaimed: usize,
}

impl<'a> Blocks<'a> {
    pub fn new(file: &'a [u8], header_bytes: usize) -> Self {
        Self { file, unclaimed: file.len().saturating_sub(header_bytes) }
    }

    /// Accounts for `count` × `frames` records of `record` bytes, and returns their length in bytes.
    pub fn claim(&mut self, count: Field, frames: usize, record: usize) -> Result<usize, Error> {
        let length = count.size()?.saturating_mul(frames).saturating_mul(record);
        self.unclaimed = self.unclaimed.checked_sub(length).ok_or_else(|| {
            let value = count.value;
            let held = self.file.len();
            count.error(format_args!(
                "{value} needs {length} bytes, so the blocks add up to more than the file's {held} bytes; \
                 it is cut short or damaged"
            ))
        })?;
        Ok(length)
    }

    /// The `count` × `frames` records that start `offset` bytes after `base`.
    pub fn take<const N: usize>(
        &mut self,
        count: Field,
        frames: usize,
        base: usize,
        offset: Field,
    ) -> Result<&'a [[u8; N]], Error> {
        let length = self.claim(count, frames, N)?;
        if length == 0 {
            // Exporters leave anything in the offset of an empty block.
            return Ok(&[]);
        }
        let start = base.saturating_add(offset.size()?);
        let block = self.file.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let held = self.file.len();
            offset.error(format_args!("{length} bytes from offset {start} run past the file's {held} bytes"))
        })?;
        Ok(block.as_chunks().0)
    }
}
