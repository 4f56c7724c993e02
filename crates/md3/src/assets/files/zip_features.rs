//! The ways in which a pk3 can be more than the plain zip that the game reads.

use std::io::{self, Read, Seek, SeekFrom};

use zip::{CompressionMethod, ZipArchive};

/// Something that zip allows, and the game does not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ZipFeature {
    /// An entry needs a password.
    Encrypted,
    /// An entry is neither stored nor deflated.
    Method,
    /// The whole archive ends in a zip64 record. This is listed once, with no name.
    Zip64End,
    /// An entry's sizes are in a zip64 field.
    Zip64,
    /// An entry's name has a leading slash, a doubled one, a `.` or a `..`.
    Name,
}

/// Each such feature in `zip`, with the name of its entry. `entries` gives each normalised name and its position.
pub(super) fn list<'a, R: Read + Seek + Clone>(
    zip: &ZipArchive<R>,
    entries: impl Iterator<Item = (&'a String, &'a usize)>,
) -> Vec<(ZipFeature, String)> {
    let mut source = zip.clone().into_inner();
    let mut features = Vec::new();
    for (name, &position) in entries {
        let Ok(entry) = zip.by_index_data(position) else { continue };
        let as_written = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/").to_lowercase();
        let feature = if entry.encrypted() {
            ZipFeature::Encrypted
        } else if !matches!(entry.compression(), CompressionMethod::Stored | CompressionMethod::Deflated) {
            ZipFeature::Method
        } else if as_written != *name {
            ZipFeature::Name
        } else if has_zip64_sizes(&mut source, entry.header_start()).unwrap_or(false) {
            ZipFeature::Zip64
        } else {
            continue;
        };
        features.push((feature, name.clone()));
    }
    if has_zip64_end_record(&mut source).unwrap_or(false) {
        features.push((ZipFeature::Zip64End, String::new()));
    }
    features
}

/// Whether the local header at `start` leaves its sizes to a zip64 field. See PKWARE's APPNOTE, 4.3.7.
fn has_zip64_sizes(source: &mut (impl Read + Seek), start: u64) -> io::Result<bool> {
    const SIZES_FOLLOW_DATA: u8 = 8;
    let mut header = [0; 26];
    source.seek(SeekFrom::Start(start))?;
    source.read_exact(&mut header)?;
    Ok(header[6] & SIZES_FOLLOW_DATA == 0 && header[18..].chunks(4).any(|size| size == [0xff; 4]))
}

/// Whether a zip64 locator stands before the end record. See PKWARE's APPNOTE, 4.3.15 and 4.3.16.
fn has_zip64_end_record(source: &mut (impl Read + Seek)) -> io::Result<bool> {
    const LOCATOR_BYTES: usize = 20;
    /// The locator, the end record, and the longest comment.
    const MAX_TAIL_BYTES: u64 = 20 + 22 + u16::MAX as u64;
    let length = source.seek(SeekFrom::End(0))?;
    source.seek(SeekFrom::Start(length.saturating_sub(MAX_TAIL_BYTES)))?;
    let mut tail = Vec::new();
    source.read_to_end(&mut tail)?;
    let end_record = tail.windows(4).rposition(|bytes| bytes == b"PK\x05\x06");
    let locator = end_record.and_then(|start| start.checked_sub(LOCATOR_BYTES));
    Ok(locator.is_some_and(|start| tail[start..].starts_with(b"PK\x06\x07")))
}
