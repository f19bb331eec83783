//! Opening one file, and telling its format by its first bytes.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use super::entry::Entry;
use super::headers::Headers;
use super::spliced::{ReadSeek, Spliced};
use super::{foreign, msgpack, npy, npz, safetensors};
use crate::{Error, ErrorKind, Limits, Reservation, Result};

/// As many first bytes as any format is told by.
const SIGNATURE_BYTES: u64 = 64;

/// Opens a plain file. Opening a pipe could wait for ever, and tensors are read out of order.
pub(super) fn open(path: &Path) -> Result<File> {
    let open = || match path.metadata()?.file_type() {
        kind if kind.is_file() => Ok(File::open(path)?),
        kind if kind.is_dir() => Err(Error::new(ErrorKind::Io, "it is a folder, not a file")),
        _ => Err(Error::new(ErrorKind::Io, "it is a pipe or a device, not a file")),
    };
    open().map_err(|error| error.at(format_args!("cannot read {}", path.display())))
}

/// Reads the headers of `file`, and adds it to `bytes`, which is what their entries point into.
/// `room` pays for parsing them.
pub(super) fn read_headers(
    (path, mut file): (&Path, Box<dyn ReadSeek>),
    bytes: &mut Spliced,
    room: &mut Reservation,
    limits: &Limits,
) -> Result<Headers> {
    let len = file.seek(SeekFrom::End(0))?;
    let start = &mut [0; SIGNATURE_BYTES as usize][..len.min(SIGNATURE_BYTES) as usize];
    file.rewind()?;
    file.read_exact(start)?;
    file.rewind()?;
    let stem = || path.file_stem().unwrap_or_default().to_string_lossy();
    let mut pieces = vec![0..len; 1];
    // A safetensors file starts with a length, which may look like any magic, so it goes first.
    let mut headers = if matches!(start, [_, _, _, _, _, _, 0, 0, b'{', ..]) {
        safetensors::read_headers(&mut file, len, room, limits)?
    } else if let Some(refusal) = foreign::by_name(path) {
        return Err(refusal);
    } else if start.starts_with(npy::MAGIC) {
        let stored = Ok(npy::read_file_header(&mut file, len, room.ledger(), limits)?);
        Headers::new(vec![Entry { key: stem().into(), stored }], Vec::new())?
    } else if start.starts_with(npz::MAGIC) {
        npz::read_headers(&mut file, len, room, limits)?
    } else if msgpack::starts(start) {
        msgpack::read_headers((&mut *file, len), &stem(), &mut pieces, room, limits)?
    } else {
        return Err(foreign::by_content(start));
    };
    let offset = bytes.append(file, &pieces);
    let stored = headers.entries.iter_mut().filter_map(|entry| entry.stored.as_mut().ok());
    stored.for_each(|stored| stored.start += offset);
    Ok(headers)
}
