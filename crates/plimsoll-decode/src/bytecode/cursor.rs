//! The numbers and sections of which bytecode is made, read from bytes that are in memory.

use plimsoll_tensor::{Error, Result};

#[cold]
pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the bytecode is damaged: {cause}"))
}

/// The entry of `table` that the file refers to.
pub(super) fn lookup<'a, T>(table: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    table.get(index).ok_or_else(|| damaged(format_args!("there is no {what} {index}")))
}

/// The length of a *varint*, an integer of one to nine bytes. Its first byte ends in one zero bit
/// for each byte that follows.
pub(super) fn varint_len(first: u8) -> usize {
    first.trailing_zeros() as usize + 1
}

/// The bytes that have not been read yet.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub(super) fn rest(self) -> &'a [u8] {
        self.0
    }

    pub(super) fn bytes(&mut self, len: usize) -> Result<&'a [u8]> {
        self.0.split_off(..len).ok_or_else(overrun)
    }

    pub(super) fn byte(&mut self) -> Result<u8> {
        self.0.split_off_first().copied().ok_or_else(overrun)
    }

    pub(super) fn varint(&mut self) -> Result<u64> {
        let len = varint_len(*self.0.first().ok_or_else(overrun)?);
        let value = self.bytes(len)?.iter().rev().fold(0, |sum, &byte| sum << 8 | u128::from(byte));
        Ok((value >> len.min(8)) as u64)
    }

    /// A varint in zigzag form, whose lowest bit is the sign.
    pub(super) fn signed(&mut self) -> Result<i64> {
        self.varint().map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    /// A varint that is a length or an index. Two of them can be added without overflow.
    pub(super) fn count(&mut self) -> Result<usize> {
        let count = isize::try_from(self.varint()?);
        count.map(isize::cast_unsigned).map_err(|_| damaged("a count is out of range"))
    }

    /// A count, and the flag that is in its lowest bit.
    pub(super) fn flagged(&mut self) -> Result<(usize, bool)> {
        self.count().map(|both| (both >> 1, both & 1 == 1))
    }

    /// A count of bytes, and those bytes.
    pub(super) fn sized(&mut self) -> Result<&'a [u8]> {
        self.count().and_then(|len| self.bytes(len))
    }

    /// The content of a section that lies inside another.
    pub(super) fn section(&mut self) -> Result<Self> {
        self.byte()?;
        self.sized().map(Self)
    }

    /// A count, and that many items of `width` varints each, which a cursor of their own reads.
    pub(super) fn list(&mut self, width: usize) -> Result<Self> {
        let (count, start) = (self.count()?, self.0);
        (0..count.saturating_mul(width)).try_for_each(|_| self.varint().map(drop))?;
        Ok(Self(&start[..start.len() - self.0.len()]))
    }

    pub(super) fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// The counts from here to the end.
    pub(super) fn counts(mut self) -> impl Iterator<Item = Result<usize>> + 'a {
        std::iter::from_fn(move || (!self.is_empty()).then(|| self.count()))
    }
}

#[cold]
fn overrun() -> Error {
    damaged("an entry runs past the end of its section")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn varints_of_every_length_are_read() {
        for len in 1..=8 {
            let most = u64::MAX >> (64 - 7 * len);
            let bytes = ((most << 1 | 1) << (len - 1)).to_le_bytes();
            assert_eq!(Cursor::new(&bytes[..len]).varint(), Ok(most));
            assert!(Cursor::new(&bytes[..len - 1]).varint().is_err());
        }
        let longest = [0, 255, 255, 255, 255, 255, 255, 255, 255];
        assert_eq!(Cursor::new(&longest).signed(), Ok(i64::MIN));
        assert!(Cursor::new(&longest).count().is_err());
    }
}
