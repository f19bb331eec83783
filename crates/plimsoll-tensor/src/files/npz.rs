//! NumPy's npz format: a zip archive of npy files.

use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};

use zip::read::ZipFile;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::atomic::AtomicFile;
use super::entry::{Entry, Member, Named, Stored, pickled};
use super::headers::Headers;
use super::npy;
use crate::{Error, Limits, Reservation, Result};

pub(super) const MAGIC: &[u8] = b"PK";
/// What inflating one member takes: the window, the tables and the input buffer.
pub(super) const INFLATER_BYTES: usize = 96 << 10;
/// What the archive's directory and our entry take for a member with a name of usual length.
const MEMBER_BYTES: usize = 1024;
/// What reading any archive takes: the buffers of the reader and of the search for its directory.
const READER_BYTES: usize = 16 << 10;
/// Deflate cannot expand its input further than this.
const MAX_EXPANSION: u64 = 1032;

pub(super) fn read_headers(
    file: &mut (impl Read + Seek),
    file_len: u64,
    room: &mut Reservation,
    limits: &Limits,
) -> Result<Headers> {
    let bytes_for =
        |members: usize| members.saturating_mul(MEMBER_BYTES).saturating_add(READER_BYTES);
    room.resize(bytes_for(most_members(file, file_len)?))?;
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    room.resize(room.bytes().max(bytes_for(archive.len())))?;
    let mut entries = Vec::with_capacity(archive.len());
    for index in 0..archive.len() {
        let mut member = archive.by_index_raw(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        if name.ends_with(".pkl") {
            return Err(pickled());
        }
        if !member.is_dir() {
            let key = name.strip_suffix(".npy").unwrap_or(&name).into();
            entries.push(Entry { key, stored: locate(&mut member, file_len, room, limits) });
        }
    }
    Headers::new(entries, Vec::new())
}

/// How many members the directory has room for, by the record that ends the file. The zip reader
/// tells that only once it has the whole directory in memory. An archive that ends in a comment,
/// which NumPy never writes, gives 0 here and is counted afterwards.
fn most_members(file: &mut (impl Read + Seek), file_len: u64) -> io::Result<usize> {
    const SHORTEST_ENTRY: u64 = 46;
    let mut record = [0; 22];
    let Some(start) = file_len.checked_sub(record.len() as u64) else { return Ok(0) };
    file.seek(SeekFrom::Start(start))?;
    file.read_exact(&mut record)?;
    let [b'P', b'K', 5, 6, _, _, _, _, _, _, _, _, a, b, c, d, ..] = record else { return Ok(0) };
    Ok((u64::from(u32::from_le_bytes([a, b, c, d])).min(file_len) / SHORTEST_ENTRY) as usize)
}

fn locate(
    member: &mut ZipFile<'_, impl Read>,
    file_len: u64,
    room: &Reservation,
    limits: &Limits,
) -> Result<Stored> {
    let (len, packed_len, checksum) = (member.size(), member.compressed_size(), member.crc32());
    let deflated = match member.compression() {
        _ if member.encrypted() => return Err(Error::unsupported("it is encrypted")),
        CompressionMethod::STORE => false,
        CompressionMethod::DEFLATE => true,
        other => {
            return Err(Error::unsupported(format!("compression by {other} is not supported")));
        }
    };
    let start = member.data_start().unwrap_or(file_len);
    let most = packed_len.saturating_mul(if deflated { MAX_EXPANSION } else { 1 });
    if packed_len > file_len.saturating_sub(start) || len > most {
        let message = format!("it claims {len} bytes, which a file of {file_len} cannot hold");
        return Err(Error::invalid(message));
    }
    let stored = if deflated {
        let _inflater = room.ledger().reserve(crate::Owner::Data, INFLATER_BYTES)?;
        npy::read_header(
            &mut flate2::read::DeflateDecoder::new(member),
            len,
            room.ledger(),
            limits,
        )?
    } else {
        npy::read_header(member, len, room.ledger(), limits)?
    };
    if stored.header + stored.ty.bytes() as u64 != len {
        return Err(Error::invalid(format!("it has more bytes than {} needs", stored.ty)));
    }
    let member = Some(Member { checksum, deflated_len: deflated.then_some(packed_len) });
    Ok(Stored { start, member, ..stored })
}

fn damaged(error: ZipError) -> Error {
    Error::invalid(format!("damaged or cut short: {error}"))
}

pub(super) fn write(out: &mut AtomicFile, tensors: &[Named<'_>]) -> io::Result<()> {
    write_with(out, tensors, &mut |_, _| Ok(()))
}

/// Writes the rest of the elements of the tensor with this index, after any that it came with.
type Rest<'a> = dyn FnMut(usize, &mut dyn Write) -> io::Result<()> + 'a;

pub(super) fn write_with(
    out: &mut AtomicFile,
    tensors: &[Named<'_>],
    rest: &mut Rest<'_>,
) -> io::Result<()> {
    let can_seek = out.can_seek();
    let mut out = UntilFailure { out, failure: None, position: 0, end: 0 };
    // A member's size and checksum go before it if the writer can go back, as more readers expect.
    if can_seek {
        write_members(ZipWriter::new(&mut out), tensors, rest)?;
    } else {
        write_members(ZipWriter::new_stream(&mut out), tensors, rest)?;
    }
    out.failure.map_or(Ok(()), Err)
}

fn write_members(
    mut archive: ZipWriter<impl Write + Seek>,
    tensors: &[Named<'_>],
    rest: &mut Rest<'_>,
) -> io::Result<()> {
    for (index, (key, ty, bytes)) in tensors.iter().enumerate() {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .large_file(ty.bytes() >= 1 << 31);
        archive.start_file(format!("{key}.npy"), options)?;
        npy::write(&mut archive, ty, bytes)?;
        rest(index, &mut archive)?;
    }
    archive.finish()?;
    Ok(())
}

/// Keeps the first failure to itself and discards what follows. A `ZipWriter` that has seen a
/// failure tries again when it drops, and prints the second one to standard error.
struct UntilFailure<W> {
    out: W,
    failure: Option<io::Error>,
    position: u64,
    end: u64,
}

impl<W> UntilFailure<W> {
    fn attempt<T>(&mut self, action: impl FnOnce(&mut W) -> io::Result<T>) {
        if self.failure.is_none() {
            self.failure = action(&mut self.out).err();
        }
    }
}

impl<W: Write> Write for UntilFailure<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|out| out.write_all(bytes));
        self.position += bytes.len() as u64;
        self.end = self.end.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(W::flush);
        Ok(())
    }
}

impl<W: Seek> Seek for UntilFailure<W> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        let position = match to {
            io::SeekFrom::Start(position) => position,
            io::SeekFrom::Current(by) => self.position.saturating_add_signed(by),
            io::SeekFrom::End(by) => self.end.saturating_add_signed(by),
        };
        if position != self.position {
            self.attempt(|out| out.seek(io::SeekFrom::Start(position)));
            self.position = position;
        }
        Ok(position)
    }
}
