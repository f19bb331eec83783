//! NumPy's npy format: a magic string, a Python dictionary, and the elements.

use std::io::{self, Read, Seek, SeekFrom, Write};

use super::entry::{Stored, surplus};
use crate::dtype::OPAQUE_BYTE;
use crate::{DType, Error, Ledger, Limits, Owner, Result, TensorType};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// All that version 1 allows. Only record types, which are refused anyway, need more.
const MAX_HEADER_BYTES: usize = u16::MAX as usize;
/// The most heap that a byte of header takes while it is parsed: `1,` becomes a `usize`, twice.
const PARSED_PER_BYTE: usize = 20;

/// Reads the header of a file of `len` bytes, and checks that the elements fill the rest.
pub(super) fn read_file_header(
    file: &mut (impl Read + Seek),
    len: u64,
    ledger: &Ledger,
    limits: &Limits,
) -> Result<Stored> {
    let stored = read_header(file, len, ledger, limits)?;
    let end = stored.header + stored.ty.bytes() as u64;
    if end < len {
        // Calls of `np.save` on one open file leave arrays end to end, and `np.load` gives the
        // first. Anything else after the elements means that they may have been shifted.
        let mut next = Vec::new();
        file.seek(SeekFrom::Start(end))?;
        file.take(MAGIC.len() as u64).read_to_end(&mut next)?;
        if next != MAGIC {
            return Err(surplus(len - end));
        }
    }
    Ok(stored)
}

/// Reads the header of an array that has at most `len` bytes in all.
pub(super) fn read_header(
    file: &mut dyn Read,
    len: u64,
    ledger: &Ledger,
    limits: &Limits,
) -> Result<Stored> {
    let mut start = [0; 8];
    read_part(file, &mut start)?;
    if !start.starts_with(MAGIC) {
        return Err(Error::invalid("not a NumPy array"));
    }
    let size_width = match start[6] {
        1 => 2,
        2 | 3 => 4,
        other => return Err(Error::unsupported(format!("npy version {other} is not supported"))),
    };
    let mut size = [0; 4];
    read_part(file, &mut size[..size_width])?;
    let size = u32::from_le_bytes(size) as usize;
    if size > MAX_HEADER_BYTES {
        let message = format!("a header of {size} bytes is over the limit of {MAX_HEADER_BYTES}");
        return Err(Error::over_limit(message));
    }
    let _parsing = ledger.reserve(Owner::Data, size * PARSED_PER_BYTE)?;
    let mut text = vec![0; size];
    read_part(file, &mut text)?;
    let header = (start.len() + size_width + size) as u64;
    let stored = Stored { header, ..parse(&String::from_utf8_lossy(&text), limits)? };
    // A claim that the file does not back is refused before anything is allocated for it.
    let (ty, needed, available) = (&stored.ty, stored.ty.bytes(), len.saturating_sub(header));
    if needed as u64 > available {
        let message = format!("cut short: {ty} needs {needed} bytes, and there are {available}");
        return Err(Error::invalid(message));
    }
    Ok(stored)
}

fn read_part(file: &mut dyn Read, part: &mut [u8]) -> Result<()> {
    file.read_exact(part).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::invalid("cut short in its npy header"),
        _ => error.into(),
    })
}

/// Parses `{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }`.
fn parse(text: &str, limits: &Limits) -> Result<Stored> {
    let text = text.replace('"', "'");
    let bad = |key: &str| Error::invalid(format!("bad npy header: it has no valid '{key}'"));
    let value = |key: &str| {
        let after = text.split_once(&format!("'{key}'")).map(|(_, after)| after.trim_start());
        after.and_then(|after| after.strip_prefix(':')).map(str::trim_start).ok_or_else(|| bad(key))
    };
    let enclosed = |key: &str, open: char, close: char| {
        let inner = value(key)?.strip_prefix(open).and_then(|rest| rest.split_once(close));
        inner.map(|(inner, _)| inner).ok_or_else(|| bad(key))
    };

    if value("descr")?.starts_with('[') {
        return Err(Error::unsupported("record arrays are not supported"));
    }
    let descr = enclosed("descr", '\'', '\'')?;
    let code = descr.trim_start_matches(['<', '>', '|', '=']);
    let is_opaque = code == OPAQUE_BYTE;
    let dtype = if is_opaque { DType::U8 } else { dtype_of(code)? };
    let sizes = enclosed("shape", '(', ')')?.split(',').map(str::trim).filter(|s| !s.is_empty());
    // Python 2 wrote an `L` after a long integer.
    let sizes = sizes.map(|size| size.trim_end_matches('L').parse().map_err(|_| bad("shape")));
    let shape = sizes.collect::<Result<Vec<usize>>>()?;
    let fortran = match value("fortran_order")? {
        order if order.starts_with("True") => true,
        order if order.starts_with("False") => false,
        _ => return Err(bad("fortran_order")),
    };
    Ok(Stored {
        is_opaque,
        big_endian: descr.starts_with('>'),
        column_major: fortran && shape.iter().filter(|&&size| size > 1).count() > 1,
        ..Stored::new(dtype, &shape, limits)?
    })
}

fn dtype_of(descr: &str) -> Result<DType> {
    match DType::ALL.iter().find(|dtype| dtype.spellings().npy == Some(descr)) {
        Some(&dtype) => Ok(dtype),
        // NumPy has no bfloat16, and saves JAX's as two opaque bytes.
        None if descr == "V2" || descr == DType::BF16.spellings().numpy => Ok(DType::BF16),
        // The one small float that `ml_dtypes` gives a code of its own.
        None if descr == "f1" => Ok(DType::F8E5M2),
        None if descr.starts_with('O') => Err(Error::unsupported(
            "it holds pickled Python objects, which are never loaded; save each array under a key \
             of its own",
        )),
        None => Err(Error::unsupported(format!("the NumPy type '{descr}' is not supported"))),
    }
}

pub(super) fn write(out: &mut dyn Write, ty: &TensorType, bytes: &[u8]) -> io::Result<()> {
    let code = ty.dtype().spellings().npy.ok_or(io::ErrorKind::InvalidInput)?;
    let order = if ty.dtype().width() == 1 { '|' } else { '<' };
    let shape: String = ty.shape().iter().map(|size| format!("{size}, ")).collect();
    let mut header =
        format!("{{'descr': '{order}{code}', 'fortran_order': False, 'shape': ({shape}), }}");
    // The elements start at a multiple of 64, after the magic, the version and the length.
    let preamble = MAGIC.len() + 4;
    let len = (preamble + header.len() + 1).next_multiple_of(64) - preamble;
    header.extend(std::iter::repeat_n(' ', len - header.len() - 1).chain(['\n']));
    out.write_all(MAGIC)?;
    out.write_all(&[1, 0])?;
    out.write_all(&u16::try_from(len).map_err(io::Error::other)?.to_le_bytes())?;
    out.write_all(header.as_bytes())?;
    out.write_all(bytes)
}
