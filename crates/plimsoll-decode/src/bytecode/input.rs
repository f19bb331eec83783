//! The file, read once from front to back. It may be a pipe, so nothing can be sought.

use std::io::{self, BufReader, Read};

use plimsoll_tensor::{Allowance, BlobWriter, Error, Owner, Result, Watch};

use super::cursor::{Cursor, varint_len};
use crate::Context;

/// Attributes of a few bytes are read one by one, and this saves a system call for each.
const BUFFER_BYTES: usize = 2 << 10;
/// A length in the file is never trusted: memory is taken this much at a time, as the bytes arrive.
/// The watch is polled as often.
const CHUNK: usize = 32 << 10;

pub(super) struct Input<'a> {
    reader: BufReader<&'a mut dyn Read>,
    watch: &'a Watch,
    offset: usize,
    /// For the buffer.
    allowance: Allowance,
}

impl<'a> Input<'a> {
    pub(super) fn new(reader: &'a mut dyn Read, context: &Context<'a>) -> Result<Self> {
        let allowance = Allowance::of(context.store.ledger(), Owner::Programs, BUFFER_BYTES)?;
        let reader = BufReader::with_capacity(BUFFER_BYTES, reader);
        Ok(Self { reader, watch: context.watch, offset: 0, allowance })
    }

    /// How many bytes have been read.
    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    fn fill(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.watch.check()?;
        self.reader.read_exact(bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => cut_short(),
            _ => error.into(),
        })?;
        self.offset += bytes.len();
        Ok(())
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    /// The next byte, unless the file ends here.
    pub(super) fn next_byte(&mut self) -> Result<Option<u8>> {
        let byte = self.reader.by_ref().bytes().next().transpose()?;
        self.offset += usize::from(byte.is_some());
        Ok(byte)
    }

    pub(super) fn count(&mut self) -> Result<usize> {
        let mut bytes = [0; 9];
        [bytes[0]] = self.array()?;
        let len = varint_len(bytes[0]);
        self.fill(&mut bytes[1..len])?;
        Cursor::new(&bytes).count()
    }

    /// Adds the next `len` bytes to `table`.
    pub(super) fn append(
        &mut self,
        len: usize,
        table: &mut Vec<u8>,
        allowance: &mut Allowance,
    ) -> Result<()> {
        chunks(len).try_for_each(|len| {
            let start = table.len();
            allowance.lengthen(table, start + len, 0)?;
            self.fill(&mut table[start..])
        })
    }

    /// The bytes of `head` and then the next `len`, ready to become a blob.
    pub(super) fn blob(&mut self, head: &[u8], len: usize) -> Result<BlobWriter> {
        let mut writer = BlobWriter::new(self.allowance.ledger())?;
        writer.grow(head.len())?.copy_from_slice(head);
        chunks(len).try_for_each(|len| self.fill(writer.grow(len)?))?;
        Ok(writer)
    }

    pub(super) fn skip(&mut self, len: usize) -> Result<()> {
        if self.skip_at_most(len)? == len { Ok(()) } else { Err(cut_short()) }
    }

    /// Passes `most` bytes or the rest of the file, and says how many that was.
    pub(super) fn skip_at_most(&mut self, most: usize) -> Result<usize> {
        let start = self.offset;
        for len in chunks(most) {
            self.watch.check()?;
            let passed = io::copy(&mut self.reader.by_ref().take(len as u64), &mut io::sink())?;
            self.offset += passed as usize;
            if passed < len as u64 {
                break;
            }
        }
        Ok(self.offset - start)
    }
}

/// The lengths of the chunks that make up `len` bytes.
fn chunks(len: usize) -> impl Iterator<Item = usize> {
    (0..len).step_by(CHUNK).map(move |done| CHUNK.min(len - done))
}

pub(super) fn cut_short() -> Error {
    Error::invalid("the file ends too soon: is it cut short?")
}
