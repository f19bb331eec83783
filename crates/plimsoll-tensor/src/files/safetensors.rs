//! The safetensors format: a length, a JSON header, and the tensors' bytes.
//!
//! ```text
//! | 8 bytes: N | N bytes: {"w":{"dtype":"F32","shape":[2],"data_offsets":[0,8]},…} | the data |
//! ```

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read, Write};

use serde_core::de::{Error as _, IgnoredAny, MapAccess, Visitor};
use serde_core::{Deserialize, Deserializer};

use super::entry::{Entry, Named, Stored, surplus};
use super::headers::{Headers, sorted_indices};
use crate::{DType, Error, Limits, Reservation, Result, TensorType, regroup};

pub(super) const METADATA_KEY: &str = "__metadata__";
/// The format's own limit.
const MAX_HEADER_BYTES: u64 = 100_000_000;
/// The most heap that a byte of header takes while it is parsed: `0,` becomes a `usize`.
const PARSED_PER_BYTE: usize = 12;

/// The header in the order of its text, with any key that is given twice.
#[derive(Default)]
struct Header {
    tensors: Vec<(String, Description)>,
    metadata: Option<BTreeMap<String, String>>,
}

/// What the header says of one tensor. Its offsets count from the end of the header.
struct Description {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: (u64, u64),
}

impl<'de> Visitor<'de> for Header {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object that describes tensors")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if key == METADATA_KEY {
                self.metadata = map.next_value()?;
            } else {
                self.tensors.push((key, map.next_value()?));
            }
        }
        Ok(self)
    }
}

// Written out, since this would be the only use of serde's derive macro, which is slow to build.
impl<'de> Deserialize<'de> for Description {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(DescriptionVisitor)
    }
}

struct DescriptionVisitor;

impl<'de> Visitor<'de> for DescriptionVisitor {
    type Value = Description;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with `dtype`, `shape` and `data_offsets`")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Description, M::Error> {
        let (mut dtype, mut shape, mut data_offsets) = (None, None, None);
        while let Some(field) = map.next_key::<String>()? {
            let is_repeated = match field.as_str() {
                "dtype" => dtype.replace(map.next_value()?).is_some(),
                "shape" => shape.replace(map.next_value()?).is_some(),
                "data_offsets" => data_offsets.replace(map.next_value()?).is_some(),
                _ => map.next_value().map(|IgnoredAny| false)?,
            };
            if is_repeated {
                return Err(M::Error::custom(format_args!("`{field}` is given twice")));
            }
        }
        Ok(Description {
            dtype: dtype.ok_or_else(|| M::Error::missing_field("dtype"))?,
            shape: shape.ok_or_else(|| M::Error::missing_field("shape"))?,
            data_offsets: data_offsets.ok_or_else(|| M::Error::missing_field("data_offsets"))?,
        })
    }
}

pub(super) fn read_headers(
    file: &mut dyn Read,
    file_len: u64,
    room: &mut Reservation,
    limits: &Limits,
) -> Result<Headers> {
    let mut prefix = [0; 8];
    file.read_exact(&mut prefix)?;
    let (len, rest) = (u64::from_le_bytes(prefix), file_len.saturating_sub(8));
    if len > rest {
        let message = format!("cut short: its header claims {len} bytes, and there are {rest}");
        return Err(Error::invalid(message));
    }
    if len > MAX_HEADER_BYTES {
        let message = format!("a header of {len} bytes is over the limit of {MAX_HEADER_BYTES}");
        return Err(Error::over_limit(message));
    }
    room.resize(len as usize * PARSED_PER_BYTE)?;
    let mut text = vec![0; len as usize];
    file.read_exact(&mut text)?;
    let mut parser = serde_json::Deserializer::from_slice(&text);
    let header = (&mut parser)
        .deserialize_map(Header::default())
        .and_then(|header| parser.end().map(|()| header))
        .map_err(|error| Error::invalid(format!("bad safetensors header: {error}")))?;
    check_coverage(&header.tensors, rest - len)?;
    let entry = |(key, description): (String, Description)| Entry {
        key: key.into(),
        stored: description.locate(8 + len, rest - len, limits),
    };
    let metadata = header.metadata.into_iter().flatten().collect();
    Headers::new(header.tensors.into_iter().map(entry).collect(), metadata)
}

/// Every byte of the data must belong to exactly one tensor. The format has no checksum, so this
/// is the only sign that bytes were added or lost, as in a conversion of line ends, after which
/// every later tensor would be read from the wrong place.
///
/// Tensors may be listed in any order. One of a type that we cannot read still covers its bytes,
/// and an empty one covers none, wherever it claims to be.
fn check_coverage(tensors: &[(String, Description)], data_len: u64) -> Result<()> {
    let range = |index: usize| tensors[index].1.data_offsets;
    let (mut covered, mut previous) = (0, "");
    for index in sorted_indices(tensors.len(), &|a, b| range(a).cmp(&range(b))) {
        let (key, (begin, end)) = (tensors[index].0.as_str(), range(index));
        if begin >= end {
            continue;
        }
        let fault = if end > data_len {
            format!("cut short: `{key}` ends at byte {end} of the data, and there are {data_len}")
        } else if begin < covered && key == previous {
            format!("the key `{key}` is given twice")
        } else if begin < covered {
            format!("damaged: `{previous}` and `{key}` overlap")
        } else if begin > covered {
            format!("damaged: the {} bytes before `{key}` belong to no tensor", begin - covered)
        } else {
            (covered, previous) = (end, key);
            continue;
        };
        return Err(Error::invalid(fault));
    }
    if covered < data_len {
        return Err(surplus(data_len - covered));
    }
    Ok(())
}

impl Description {
    fn locate(&self, data_start: u64, data_len: u64, limits: &Limits) -> Result<Stored> {
        let is_named = |dtype: &&DType| dtype.spellings().safetensors == Some(&self.dtype);
        let dtype = DType::ALL.iter().find(is_named);
        let unknown = || Error::unsupported(format!("the type {} is not supported", self.dtype));
        let stored = Stored::new(*dtype.ok_or_else(unknown)?, &self.shape, limits)?;
        let (ty, (begin, end)) = (&stored.ty, self.data_offsets);
        let bytes = stored_bytes(ty).map_err(Error::invalid)?;
        if end.checked_sub(begin) != Some(bytes as u64) {
            return Err(Error::invalid(format!(
                "{ty} has {bytes} bytes, but lies at {begin}..{end}"
            )));
        }
        let is_packed = ty.dtype().is_sub_byte();
        Ok(Stored { start: data_start + begin.min(data_len), is_packed, ..stored })
    }
}

/// The format packs elements of less than a byte, and has no room for part of a byte.
fn stored_bytes(ty: &TensorType) -> Result<usize, String> {
    let per_byte = if ty.dtype().is_sub_byte() { 8 / ty.dtype().bits() as usize } else { 1 };
    (ty.bytes().is_multiple_of(per_byte).then(|| ty.bytes() / per_byte))
        .ok_or_else(|| format!("{ty} does not fill whole bytes, as safetensors needs; use .npz"))
}

fn write_elements(out: &mut dyn Write, dtype: DType, bytes: &[u8]) -> io::Result<()> {
    if !dtype.is_sub_byte() {
        return out.write_all(bytes);
    }
    let (per_byte, mut packed) = (8 / dtype.bits() as usize, [0; 4096]);
    bytes.chunks(packed.len() * per_byte).try_for_each(|chunk| {
        regroup(dtype.bits(), chunk, 8, &mut packed);
        out.write_all(&packed[..chunk.len() / per_byte])
    })
}

pub(super) fn write(
    out: &mut dyn Write,
    tensors: &[Named<'_>],
    metadata: &[(&str, &str)],
) -> io::Result<()> {
    // Widest first, so that a reader that maps the file finds every tensor aligned.
    let width = |index: usize| tensors[index].1.dtype().width();
    let order = sorted_indices(tensors.len(), &|a, b| width(b).cmp(&width(a)));
    let tensors: Vec<_> = order.iter().map(|&index| tensors[index]).collect();
    let mut header = b"{".to_vec();
    if !metadata.is_empty() {
        write!(header, "\"{METADATA_KEY}\":")?;
        serde_json::to_writer(&mut header, &metadata.iter().copied().collect::<BTreeMap<_, _>>())?;
    }
    let mut begin = 0;
    for (key, ty, _) in &tensors {
        if header.len() > 1 {
            header.push(b',');
        }
        let dtype = ty.dtype().spellings().safetensors.ok_or(io::ErrorKind::InvalidInput)?;
        let end = begin + stored_bytes(ty).map_err(io::Error::other)?;
        serde_json::to_writer(&mut header, key)?;
        write!(header, r#":{{"data_offsets":[{begin},{end}],"dtype":"{dtype}","shape":"#)?;
        serde_json::to_writer(&mut header, ty.shape())?;
        header.push(b'}');
        begin = end;
    }
    header.push(b'}');
    header.resize(header.len().next_multiple_of(8), b' ');
    out.write_all(&(header.len() as u64).to_le_bytes())?;
    out.write_all(&header)?;
    tensors.iter().try_for_each(|(_, ty, bytes)| write_elements(out, ty.dtype(), bytes))
}
