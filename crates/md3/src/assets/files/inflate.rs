//! Inflates a pk3's entries with one decoder for each thread.
//!
//! A new decoder for each entry is a large aligned block, whose space glibc often cannot use again: reading
//! 3,000 small entries left 200 MiB of holes.

use std::{
    cell::RefCell,
    io::{self, BufRead, BufReader, Read},
};

use flate2::{Decompress, FlushDecompress, Status};

/// The most packed bytes that are read at a time.
const CHUNK: usize = 64 << 10;

thread_local! {
    static DECODER: RefCell<Decompress> = RefCell::new(Decompress::new(false));
}

/// The contents of a raw deflate stream, up to `max_bytes` bytes. One that is cut short gives what it has.
pub(super) fn inflate(packed: impl Read, max_bytes: usize) -> io::Result<Vec<u8>> {
    let mut packed = BufReader::with_capacity(CHUNK, packed);
    let mut bytes = vec![0; max_bytes];
    DECODER.with_borrow_mut(|decoder| {
        decoder.reset(false);
        let progress = |decoder: &Decompress| (decoder.total_in(), decoder.total_out() as usize);
        loop {
            let (read, written) = progress(decoder);
            let status =
                decoder.decompress(packed.fill_buf()?, &mut bytes[written..], FlushDecompress::None)?;
            packed.consume((decoder.total_in() - read) as usize);
            if status == Status::StreamEnd || progress(decoder) == (read, written) {
                bytes.truncate(decoder.total_out() as usize);
                return Ok(bytes);
            }
        }
    })
}
