//! Pieces of files, read as if they were one file.
//!
//! A tensor is then always one stretch of bytes, whether it lies in some shard of a model or, as a
//! very large one of Flax's does, in several chunks.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

/// A file on disk or in memory.
pub(super) trait ReadSeek: Read + Seek + Send {}
impl<T: Read + Seek + Send> ReadSeek for T {}

#[derive(Default)]
pub(super) struct Spliced {
    files: Vec<Box<dyn ReadSeek>>,
    /// In order, with no gaps.
    pieces: Vec<Piece>,
    position: u64,
    /// The piece whose file stands at `position`, if one does.
    current: Option<usize>,
}

struct Piece {
    file: usize,
    /// Where it starts in that file.
    start: u64,
    /// Where it lies in the whole.
    place: Range<u64>,
}

impl Spliced {
    /// Adds `pieces` of `file` at the end, and returns where the first of them starts.
    pub(super) fn append(&mut self, file: Box<dyn ReadSeek>, pieces: &[Range<u64>]) -> u64 {
        let first = self.len();
        self.pieces.reserve_exact(pieces.len());
        for piece in pieces {
            let place = self.len()..self.len() + (piece.end - piece.start);
            self.pieces.push(Piece { file: self.files.len(), start: piece.start, place });
        }
        self.files.reserve_exact(1);
        self.files.push(file);
        first
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let files = self.files.iter().map(|file| size_of_val(file) + size_of_val(&**file));
        files.sum::<usize>() + size_of_val(&self.pieces[..])
    }

    fn len(&self) -> u64 {
        self.pieces.last().map_or(0, |piece| piece.place.end)
    }

    pub(super) fn go_to(&mut self, position: u64) {
        (self.position, self.current) = (position, None);
    }
}

impl Read for Spliced {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let index = self.pieces.partition_point(|piece| piece.place.end <= self.position);
        let Some(Piece { file, start, place }) = self.pieces.get(index) else { return Ok(0) };
        let file = &mut self.files[*file];
        if self.current.take() != Some(index) {
            file.seek(SeekFrom::Start(start + (self.position - place.start)))?;
        }
        let len = file.take(place.end - self.position).read(buffer)?;
        (self.position, self.current) = (self.position + len as u64, Some(index));
        Ok(len)
    }
}
