//! What `flax.serialization.to_bytes` writes: nested MessagePack maps, with arrays for leaves.
//!
//! An array is an extension that holds `[shape, name of type, bytes]`. Its key here is its path,
//! with slashes. One of over 1 GiB is cut into flat chunks, and is a map of this form:
//!
//! ```text
//! {"__msgpack_chunked_array__": true, "shape": {"0": 9, "1": 4}, "chunks": {"0": …, "1": …}}
//! ```

use std::fmt::Write;
use std::io::{BufReader, Read};
use std::ops::Range;

use rmp::Marker;

use super::entry::{Entry, Stored, surplus};
use super::headers::Headers;
use super::spliced::ReadSeek;
use crate::{DType, Error, Limits, Reservation, Result};

const CHUNKED: &str = "__msgpack_chunked_array__";
/// The extensions that are an array, and a NumPy scalar in the same form.
const ARRAYS: [u64; 2] = [1, 3];
const MAX_DEPTH: usize = 64;
const MAX_KEY_BYTES: usize = 4096;
/// The buffer, the key so far, and one shape.
const READER_BYTES: usize = 32 << 10;
/// What an entry or a chunk takes beside its key, with a shape or a message, in lists that double.
const ENTRY_BYTES: usize = 1024;

/// Whether a file begins as Flax's do: with a map and its first key, or with a lone array.
pub(super) fn starts(start: &[u8]) -> bool {
    let marker = |at: usize| start.get(at).map(|&byte| Marker::from_u8(byte));
    let is_key =
        |at| matches!(marker(at), Some(Marker::FixStr(_) | Marker::Str8 | Marker::FixPos(..32)));
    match marker(0) {
        Some(Marker::FixMap(1..)) => is_key(1),
        Some(Marker::Map16) => is_key(3),
        Some(Marker::Map32) => is_key(5),
        // The extension's number, and the start of its list of three.
        _ => matches!(
            start,
            [0xd8, 1 | 3, 0x93, ..]
                | [0xc7, _, 1 | 3, 0x93, ..]
                | [0xc8, _, _, 1, 0x93, ..]
                | [0xc9, _, _, _, _, 1, 0x93, ..]
        ),
    }
}

/// `pieces` has the whole file. The chunks of each chunked array are added to it, so that they lie
/// end to end after the file. A lone array is called `stem`.
pub(super) fn read_headers<'a>(
    (file, len): (&'a mut dyn ReadSeek, u64),
    stem: &str,
    pieces: &'a mut Vec<Range<u64>>,
    room: &'a mut Reservation,
    limits: &'a Limits,
) -> Result<Headers> {
    room.resize(READER_BYTES)?;
    let (file, key, entries) = (BufReader::new(file), String::new(), Vec::new());
    let mut reader =
        Reader { file, position: 0, len, spliced_len: len, key, entries, pieces, room, limits };
    reader.tree(0).map_err(|error| error.at(format_args!("byte {}", reader.position)))?;
    if reader.position < len {
        return Err(surplus(len - reader.position));
    }
    if let [Entry { key, .. }] = &mut reader.entries[..]
        && key.is_empty()
    {
        *key = stem.into();
    }
    Headers::new(reader.entries, Vec::new())
}

/// The start of a value. What it counts or measures follows it.
enum Head {
    Map(u64),
    List(u64),
    Text(u64),
    Binary(u64),
    Extension(u64),
    /// One of Python's own numbers, whose big-endian bytes were the last to be read.
    Number(DType, u64),
    /// `None`, `True` or `False`.
    Other,
}

struct Reader<'a> {
    file: BufReader<&'a mut dyn ReadSeek>,
    position: u64,
    len: u64,
    /// The length of `pieces` in all.
    spliced_len: u64,
    /// The path to the value that is being read.
    key: String,
    entries: Vec<Entry>,
    pieces: &'a mut Vec<Range<u64>>,
    room: &'a mut Reservation,
    limits: &'a Limits,
}

fn unexpected(wanted: &str) -> Error {
    Error::invalid(format!("not msgpack as Flax writes it: expected {wanted}"))
}

impl Reader<'_> {
    /// Lists the arrays and the numbers in the next value. Strings and the like are passed over.
    fn tree(&mut self, depth: usize) -> Result<()> {
        let (count, has_keys) = match self.head()? {
            Head::Map(count) => (count, true),
            Head::List(count) => (count, false),
            Head::Extension(len) => return self.array(len).and_then(|stored| self.add(stored)),
            Head::Number(dtype, _) => {
                let start = self.position - dtype.width() as u64;
                return self.add(Ok(Stored {
                    start,
                    big_endian: true,
                    ..Stored::new(dtype, &[], self.limits)?
                }));
            }
            Head::Text(len) | Head::Binary(len) => return self.skip(len),
            Head::Other => return Ok(()),
        };
        let parent = self.key.len();
        for index in 0..count {
            let name = if has_keys { self.name()? } else { index.to_string() };
            if name == CHUNKED && (index, count) == (0, 3) {
                return self.chunked().and_then(|stored| self.add(stored));
            }
            if depth == MAX_DEPTH || parent + name.len() >= MAX_KEY_BYTES {
                return Err(Error::over_limit("its keys are nested too deeply"));
            }
            let _ = write!(self.key, "{}{name}", if depth > 0 { "/" } else { "" });
            self.tree(depth + 1)?;
            self.key.truncate(parent);
        }
        Ok(())
    }

    fn add(&mut self, stored: Result<Stored>) -> Result<()> {
        self.room.resize(self.room.bytes() + ENTRY_BYTES + 2 * self.key.len())?;
        self.entries.push(Entry { key: self.key.as_str().into(), stored });
        Ok(())
    }

    /// Reads an extension of `len` bytes. The inner error is that of one tensor, and not of the file.
    fn array(&mut self, len: u64) -> Result<Result<Stored>> {
        let kind = self.integer(1)?;
        if !ARRAYS.contains(&kind) {
            return self.skip(len).map(|()| Err(Error::unsupported("it is not an array")));
        }
        let end = self.position + len;
        let (Head::List(3), Head::List(rank)) = (self.head()?, self.head()?) else {
            return Err(unexpected("an array's shape"));
        };
        let (shape, name) = (self.shape(rank, false)?, self.name()?);
        let Head::Binary(bytes) = self.head()? else { return Err(unexpected("an array's bytes")) };
        let start = self.position;
        self.skip(bytes)?;
        if self.position != end {
            return Err(unexpected("an array to end with its bytes"));
        }
        Ok(match DType::ALL.iter().find(|dtype| dtype.spellings().numpy == name) {
            Some(&dtype) => self.locate(dtype, &shape, start..end),
            None => Err(Error::unsupported(format!("the NumPy type '{name}' is not supported"))),
        })
    }

    /// Reads what follows the first key of a chunked array.
    fn chunked(&mut self) -> Result<Result<Stored>> {
        let (Head::Other, "shape", Head::Map(rank)) = (self.head()?, &*self.name()?, self.head()?)
        else {
            return Err(unexpected("a chunked array's shape"));
        };
        let shape = self.shape(rank, true)?;
        let ("chunks", Head::Map(count @ 1..)) = (&*self.name()?, self.head()?) else {
            return Err(unexpected("a chunked array's chunks"));
        };
        let (start, mut dtype) = (self.spliced_len, None);
        for index in 0..count {
            let (true, Head::Extension(len)) = (self.name()? == index.to_string(), self.head()?)
            else {
                return Err(unexpected("the next chunk"));
            };
            let Stored { ty, start, .. } = self.array(len)??;
            if *dtype.get_or_insert(ty.dtype()) != ty.dtype() {
                return Err(unexpected("chunks of one type"));
            }
            self.room.resize(self.room.bytes() + ENTRY_BYTES)?;
            self.pieces.push(start..self.position);
            self.spliced_len += self.position - start;
        }
        Ok(self.locate(dtype.expect("there is a chunk"), &shape, start..self.spliced_len))
    }

    fn locate(&self, dtype: DType, shape: &[usize], bytes: Range<u64>) -> Result<Stored> {
        let stored = Stored { start: bytes.start, ..Stored::new(dtype, shape, self.limits)? };
        let (ty, len) = (&stored.ty, bytes.end - bytes.start);
        match ty.bytes() as u64 == len {
            true => Ok(stored),
            false => Err(Error::invalid(format!("{ty} has {} bytes, not {len}", ty.bytes()))),
        }
    }

    fn shape(&mut self, rank: u64, has_keys: bool) -> Result<Vec<usize>> {
        if rank > MAX_DEPTH as u64 {
            return Err(unexpected("a shorter shape"));
        }
        let size = |axis: u64| match (!has_keys || self.name()? == axis.to_string(), self.head()?) {
            (true, Head::Number(dtype, size)) if dtype.is_unsigned() => Ok(size as usize),
            _ => Err(unexpected("the size of an axis")),
        };
        (0..rank).map(size).collect()
    }

    /// A string, or a whole number such as NNX has for the key of a list's item.
    fn name(&mut self) -> Result<String> {
        match self.head()? {
            Head::Number(dtype, number) if dtype.is_unsigned() => Ok(number.to_string()),
            Head::Text(len) if len <= MAX_KEY_BYTES as u64 => {
                let mut bytes = vec![0; len as usize];
                self.read(&mut bytes)?;
                String::from_utf8(bytes).map_err(|_| unexpected("a name in UTF-8"))
            }
            _ => Err(unexpected("a name")),
        }
    }

    fn head(&mut self) -> Result<Head> {
        use Marker::*;
        let marker = Marker::from_u8(self.integer(1)? as u8);
        let (head, width): (fn(u64) -> Head, _) = match marker {
            FixPos(number) => return Ok(Head::Number(DType::U8, number.into())),
            FixNeg(_) => return Ok(Head::Number(DType::I8, 0)),
            FixMap(count) => return Ok(Head::Map(count.into())),
            FixArray(count) => return Ok(Head::List(count.into())),
            FixStr(len) => return Ok(Head::Text(len.into())),
            FixExt1 | FixExt2 | FixExt4 | FixExt8 | FixExt16 => {
                return Ok(Head::Extension(1 << (marker.to_u8() - FixExt1.to_u8())));
            }
            Null | True | False => return Ok(Head::Other),
            Reserved => return Err(unexpected("a value")),
            U8 => return self.number(DType::U8),
            U16 => return self.number(DType::U16),
            U32 => return self.number(DType::U32),
            U64 => return self.number(DType::U64),
            I8 => return self.number(DType::I8),
            I16 => return self.number(DType::I16),
            I32 => return self.number(DType::I32),
            I64 => return self.number(DType::I64),
            F32 => return self.number(DType::F32),
            F64 => return self.number(DType::F64),
            Map16 => (Head::Map, 2),
            Map32 => (Head::Map, 4),
            Array16 => (Head::List, 2),
            Array32 => (Head::List, 4),
            Str8 => (Head::Text, 1),
            Str16 => (Head::Text, 2),
            Str32 => (Head::Text, 4),
            Bin8 => (Head::Binary, 1),
            Bin16 => (Head::Binary, 2),
            Bin32 => (Head::Binary, 4),
            Ext8 => (Head::Extension, 1),
            Ext16 => (Head::Extension, 2),
            Ext32 => (Head::Extension, 4),
        };
        self.integer(width).map(head)
    }

    fn number(&mut self, dtype: DType) -> Result<Head> {
        Ok(Head::Number(dtype, self.integer(dtype.width())?))
    }

    fn integer(&mut self, width: usize) -> Result<u64> {
        let mut bytes = [0; 8];
        self.read(&mut bytes[8 - width..])?;
        Ok(u64::from_be_bytes(bytes))
    }

    fn read(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.advance(bytes.len() as u64)?;
        Ok(self.file.read_exact(bytes)?)
    }

    fn skip(&mut self, len: u64) -> Result<()> {
        self.advance(len)?;
        Ok(self.file.seek_relative(len as i64)?)
    }

    fn advance(&mut self, len: u64) -> Result<()> {
        let left = self.len - self.position;
        if len > left {
            return Err(Error::invalid(format!(
                "cut short: a value needs {len} bytes, and there are {left}"
            )));
        }
        self.position += len;
        Ok(())
    }
}
