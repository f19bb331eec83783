//! An open tensor file of any format.

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;

use super::entry::Stored;
use super::transfer::transfer;
use super::{Entry, npy, npz, safetensors};
use crate::{DType, Error, ErrorKind, Ledger, Limits, Owner, Reservation, Result, Tensor};

trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

/// A safetensors, npy or npz file whose headers have been read. Its format is told by its content.
///
/// Tensors are picked by their index in [`entries`](Self::entries). The methods that take one panic
/// if it is out of range.
pub struct TensorFile {
    path: PathBuf,
    source: Box<dyn Source>,
    headers: Headers,
    reservation: Reservation,
}

pub(super) struct Headers {
    pub(super) entries: Vec<Entry>,
    pub(super) metadata: Vec<(String, String)>,
}

impl TensorFile {
    /// Opens `path`. `ledger` counts its headers, and each tensor that is read.
    #[doc(hidden)]
    pub fn open(path: impl AsRef<Path>, ledger: &Ledger, limits: &Limits) -> Result<Self> {
        let path = path.as_ref();
        let cannot_read = |error: Error| error.at(format_args!("cannot read {}", path.display()));
        let kind = path.metadata().map_err(|error| cannot_read(error.into()))?.file_type();
        if !kind.is_file() {
            let what = if kind.is_dir() { "a folder" } else { "a pipe or a device" };
            return Err(cannot_read(Error::new(
                ErrorKind::Io,
                format!("it is {what}, not a file"),
            )));
        }
        let file = File::open(path).map_err(|error| cannot_read(error.into()))?;
        Self::new(path, Box::new(file), ledger, limits)
    }

    /// Opens a file that is already in memory. `name` stands for its path.
    #[doc(hidden)]
    pub fn from_bytes(
        name: impl AsRef<Path>,
        bytes: impl AsRef<[u8]> + Send + 'static,
        ledger: &Ledger,
        limits: &Limits,
    ) -> Result<Self> {
        Self::new(name.as_ref(), Box::new(Cursor::new(bytes)), ledger, limits)
    }

    fn new(
        path: &Path,
        mut source: Box<dyn Source>,
        ledger: &Ledger,
        limits: &Limits,
    ) -> Result<Self> {
        let mut reservation = ledger.reserve(Owner::Data, 0)?;
        let mut read = || {
            let mut headers = Headers::read(path, &mut source, &mut reservation, limits)?;
            headers.settle(path)?;
            let own = path.as_os_str().len() + size_of_val(&*source);
            reservation.resize(own + headers.heap_bytes())?;
            Ok(headers)
        };
        let headers = read().map_err(|error: Error| error.at(path.display()))?;
        Ok(Self { path: path.to_owned(), source, headers, reservation })
    }

    /// The path that was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Every tensor, in the order of the header. An npy file has one, named by the file's stem.
    pub fn entries(&self) -> &[Entry] {
        &self.headers.entries
    }

    /// The index of the tensor with exactly this key.
    pub fn find(&self, key: &str) -> Option<usize> {
        self.entries().iter().position(|entry| entry.key() == key)
    }

    /// A value of a safetensors file's metadata.
    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.headers.metadata.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// Every key and value of a safetensors file's metadata.
    #[doc(hidden)]
    pub fn all_metadata(&self) -> impl Iterator<Item = (&str, &str)> {
        self.headers.metadata.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The bytes that the ledger holds for this file's headers.
    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        self.reservation.bytes()
    }

    /// Reads a tensor.
    pub fn read(&mut self, index: usize) -> Result<Tensor> {
        self.read_as(index, self.entries()[index].ty()?.dtype())
    }

    /// Reads a tensor, converted to `dtype`. Floats are rounded to the nearest; a value that an
    /// integer or real type cannot hold is an error.
    pub fn read_as(&mut self, index: usize, dtype: DType) -> Result<Tensor> {
        let entry = &self.entries()[index];
        let mut tensor =
            Tensor::zeroed(entry.ty()?.with_dtype(dtype), self.reservation.ledger(), Owner::Data)
                .map_err(|error| place(error, &self.path, entry))?;
        self.read_into(index, dtype, tensor.bytes_mut())?;
        Ok(tensor)
    }

    /// As [`read_as`](Self::read_as), into bytes that exist already.
    pub fn read_into(&mut self, index: usize, dtype: DType, target: &mut [u8]) -> Result<()> {
        let entry = &self.headers.entries[index];
        let ledger = self.reservation.ledger();
        read_whole(&mut self.source, entry.stored()?, dtype, target, ledger)
            .map_err(|error| place(error, &self.path, entry))
    }

    /// Fills `target` with the elements from row-major position `first` on, converted to `dtype`.
    /// It allocates nothing. The entry must [have ranges](Entry::has_ranges).
    #[doc(hidden)]
    pub fn read_range(
        &mut self,
        index: usize,
        first: usize,
        dtype: DType,
        target: &mut [u8],
    ) -> Result<()> {
        let entry = &self.headers.entries[index];
        let stored = entry.stored()?;
        let mut read = || {
            if !entry.has_ranges() {
                let message = "a compressed or Fortran-order array cannot be read in parts";
                return Err(Error::unsupported(message));
            }
            let (ty, count) = (&stored.ty, target.len() / dtype.width());
            if first.saturating_add(count) > ty.elements() || count * dtype.width() != target.len()
            {
                let message = format!("{ty} does not have {count} elements from {first} on");
                return Err(Error::invalid(message));
            }
            let skipped = stored.header + (first * ty.dtype().width()) as u64;
            self.source.seek(SeekFrom::Start(stored.start + skipped))?;
            transfer(&mut self.source, stored, dtype, target)
        };
        read().map_err(|error| place(error, &self.path, entry))
    }
}

impl fmt::Debug for TensorFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TensorFile({}, {} tensors)", self.path.display(), self.entries().len())
    }
}

impl Headers {
    fn read(
        path: &Path,
        source: &mut Box<dyn Source>,
        room: &mut Reservation,
        limits: &Limits,
    ) -> Result<Self> {
        let len = source.seek(SeekFrom::End(0))?;
        let mut start = [0; 24];
        let start = &mut start[..len.min(24) as usize];
        source.rewind()?;
        source.read_exact(start)?;
        source.rewind()?;
        // A safetensors file starts with a length, which may look like any magic, so it goes first.
        if matches!(start, [_, _, _, _, _, _, 0, 0, b'{', ..]) {
            safetensors::read_headers(source, len, room, limits)
        } else if start.starts_with(npy::MAGIC) {
            let key = path.file_stem().unwrap_or_default().to_string_lossy().into();
            let stored = Ok(npy::read_header(source, len, limits)?);
            Ok(Self { entries: vec![Entry { key, stored }], metadata: Vec::new() })
        } else if start.starts_with(npz::MAGIC) {
            npz::read_headers(source, len, room, limits)
        } else {
            Err(match start {
                [] => Error::invalid("the file is empty"),
                [0x80, 2..=5, ..] => pickled(),
                _ if start.starts_with(b"version https://git-lfs") => {
                    Error::invalid("this is a Git LFS pointer: fetch the file with `git lfs pull`")
                }
                _ => Error::invalid("not a safetensors, npy or npz file, or a damaged one"),
            })
        }
    }

    /// Refuses a key that is given twice, and gives each entry's error its place.
    fn settle(&mut self, path: &Path) -> Result<()> {
        let mut keys: Vec<_> = self.entries.iter().map(Entry::key).collect();
        keys.sort_unstable();
        if let Some(pair) = keys.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::invalid(format!("the key `{}` is given twice", pair[0])));
        }
        for entry in &mut self.entries {
            if let Err(error) = &entry.stored {
                entry.stored = Err(place(error.clone(), path, entry));
            }
        }
        self.entries.shrink_to_fit();
        Ok(())
    }

    fn heap_bytes(&self) -> usize {
        let entries = self.entries.iter().map(|entry| size_of::<Entry>() + entry.heap_bytes());
        entries.sum::<usize>() + get_size2::GetSize::get_heap_size(&self.metadata)
    }
}

fn read_whole(
    source: &mut Box<dyn Source>,
    stored: &Stored,
    dtype: DType,
    target: &mut [u8],
    ledger: &Ledger,
) -> Result<()> {
    let ty = stored.ty.with_dtype(dtype);
    if ty.bytes() != target.len() {
        return Err(Error::invalid(format!("{ty} has {} bytes, not {}", ty.bytes(), target.len())));
    }
    source.seek(SeekFrom::Start(stored.start))?;
    let mut read = |from: &mut dyn Read| {
        io::copy(&mut from.take(stored.header), &mut io::sink())?;
        transfer(from, stored, dtype, target)
    };
    let Some(member) = stored.member else { return read(source) };
    let mut read_checked = |from: &mut dyn Read| {
        let mut from = CrcReader::new(from);
        read(&mut from)?;
        let is_intact = from.crc().sum() == member.checksum;
        is_intact.then_some(()).ok_or_else(|| Error::invalid("damaged: its checksum is wrong"))
    };
    match member.deflated_len {
        None => read_checked(source),
        Some(len) => {
            let _inflater = ledger.reserve(Owner::Data, npz::INFLATER_BYTES)?;
            read_checked(&mut DeflateDecoder::new(source.take(len)))
        }
    }
}

fn place(error: Error, path: &Path, entry: &Entry) -> Error {
    error.at(format_args!("{}: `{}`", path.display(), entry.key))
}

pub(super) fn pickled() -> Error {
    Error::unsupported(
        "this is a pickle, which is never loaded; save the arrays as safetensors or npz",
    )
}
