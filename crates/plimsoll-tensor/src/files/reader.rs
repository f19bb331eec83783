//! An open tensor file of any format.

use std::fmt;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;

use super::entry::{Entry, Stored};
use super::headers::Headers;
use super::spliced::Spliced;
use super::transfer::transfer;
use super::watched::Watched;
use super::{format, npz, shards};
use crate::{DType, Demand, Error, Ledger, Limits, Owner, Reservation, Result, Tensor, Watch};

/// A safetensors, npy, npz or Flax msgpack file whose headers have been read. Its format is told by
/// its content. Hugging Face's index of shards, or the folder of a model, is one such file too.
///
/// Tensors are picked by their index in [`entries`](Self::entries). The methods that take one panic
/// if it is out of range.
pub struct TensorFile {
    path: PathBuf,
    /// Never locked, since every read has `&mut self`. The mutex only makes a file `Sync`, and
    /// with it a binder that holds one.
    source: Mutex<Spliced>,
    headers: Headers,
    opening: Demand,
    reservation: Reservation,
}

/// Adds files to the source and reads their headers, paying for that with the reservation.
type ReadHeaders<'a> = dyn FnOnce(&mut Spliced, &mut Reservation) -> Result<Headers> + 'a;

impl TensorFile {
    /// Opens `path`. `ledger` counts its headers, and each tensor that is read.
    #[doc(hidden)]
    pub fn open(path: impl AsRef<Path>, ledger: &Ledger, limits: &Limits) -> Result<Self> {
        Self::open_path(path.as_ref(), ledger, limits)
    }

    fn open_path(path: &Path, ledger: &Ledger, limits: &Limits) -> Result<Self> {
        let path = &if path.is_dir() { shards::model_in(path)? } else { path.to_owned() };
        let file = format::open(path)?;
        Self::new(
            path,
            ledger,
            Box::new(|source, room| match shards::is_index(path) {
                true => shards::read_headers((path, file), source, room, limits),
                false => format::read_headers((path, Box::new(file)), source, room, limits),
            }),
        )
    }

    /// Opens a file that is already in memory. `name` stands for its path.
    #[doc(hidden)]
    pub fn from_bytes(
        name: impl AsRef<Path>,
        bytes: impl AsRef<[u8]> + Send + 'static,
        ledger: &Ledger,
        limits: &Limits,
    ) -> Result<Self> {
        let (path, file) = (name.as_ref(), Box::new(Cursor::new(bytes)));
        Self::new(
            path,
            ledger,
            Box::new(|source, room| format::read_headers((path, file), source, room, limits)),
        )
    }

    fn new(path: &Path, ledger: &Ledger, read_headers: Box<ReadHeaders<'_>>) -> Result<Self> {
        let (mut source, mut reservation) = (Spliced::default(), ledger.reserve(Owner::Data, 0)?);
        let read = || {
            let mut headers = read_headers(&mut source, &mut reservation)?;
            for entry in &mut headers.entries {
                if let Err(error) = &entry.stored {
                    entry.stored = Err(place(error.clone(), path, entry));
                }
            }
            let own = path.as_os_str().len() + source.heap_bytes();
            reservation.resize(own + headers.heap_bytes())?;
            Ok(headers)
        };
        let (headers, opening) = Demand::of(read);
        let headers = headers.map_err(|error: Error| error.at(path.display()))?;
        let (path, source) = (path.to_owned(), Mutex::new(source));
        Ok(Self { path, source, headers, opening, reservation })
    }

    /// The path that was opened, or for a folder the file in it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Every tensor, in the order of the header. An npy file has one, named by the file's stem.
    pub fn entries(&self) -> &[Entry] {
        &self.headers.entries
    }

    /// The index of the tensor with exactly this key.
    pub fn find(&self, key: &str) -> Option<usize> {
        self.headers.find(key)
    }

    /// A value of a safetensors file's metadata.
    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.headers.metadata(key)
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

    /// What opening it asked of the ledger.
    #[doc(hidden)]
    pub fn opening(&self) -> Demand {
        self.opening
    }

    /// The most that reading one of its tensors takes, beside the tensor.
    #[doc(hidden)]
    pub fn reading_bytes(&self) -> usize {
        let members = self.entries().iter().filter_map(|entry| entry.stored.as_ref().ok()?.member);
        let is_compressed = members.into_iter().any(|member| member.deflated_len.is_some());
        if is_compressed { npz::INFLATER_BYTES } else { 0 }
    }

    /// Reads a tensor.
    pub fn read(&mut self, index: usize) -> Result<Tensor> {
        self.read_as(index, self.entries()[index].ty()?.dtype())
    }

    /// Reads a tensor, converted to `dtype`. Floats are rounded to the nearest; a value that an
    /// integer or real type cannot hold is an error.
    pub fn read_as(&mut self, index: usize, dtype: DType) -> Result<Tensor> {
        self.read_watched(index, dtype, Watch::never())
    }

    /// As [`read_as`](Self::read_as), but it gives up when `watch` says to stop.
    #[doc(hidden)]
    pub fn read_watched(&mut self, index: usize, dtype: DType, watch: &Watch) -> Result<Tensor> {
        let entry = &self.entries()[index];
        let mut tensor =
            Tensor::zeroed(entry.ty()?.with_dtype(dtype), self.reservation.ledger(), Owner::Data)
                .map_err(|error| place(error, &self.path, entry))?;
        self.read_into_watched(index, dtype, tensor.bytes_mut(), watch)?;
        Ok(tensor)
    }

    /// As [`read_as`](Self::read_as), into bytes that exist already.
    pub fn read_into(&mut self, index: usize, dtype: DType, target: &mut [u8]) -> Result<()> {
        self.read_into_watched(index, dtype, target, Watch::never())
    }

    /// As [`read_into`](Self::read_into), but it gives up when `watch` says to stop.
    #[doc(hidden)]
    pub fn read_into_watched(
        &mut self,
        index: usize,
        dtype: DType,
        target: &mut [u8],
        watch: &Watch,
    ) -> Result<()> {
        self.read_whole(index, watch, &mut |from, stored| {
            let ty = stored.ty.with_dtype(dtype);
            if ty.bytes() != target.len() {
                let message = format!("{ty} has {} bytes, not {}", ty.bytes(), target.len());
                return Err(Error::invalid(message));
            }
            transfer(from, stored, dtype, target)
        })
    }

    /// Checks a tensor against its checksum, if the format has one, and keeps none of it. Whoever
    /// will read it [in ranges](Self::read_range) calls this first, since a range has no checksum.
    #[doc(hidden)]
    pub fn verify(&mut self, index: usize, watch: &Watch) -> Result<()> {
        if self.entries()[index].stored()?.member.is_none() {
            return Ok(());
        }
        self.read_whole(index, watch, &mut |from, stored| skip(from, stored.ty.bytes() as u64))
    }

    /// Has `consume` read all the stored elements of a tensor, then checks any checksum.
    fn read_whole(
        &mut self,
        index: usize,
        watch: &Watch,
        consume: &mut dyn FnMut(&mut dyn Read, &Stored) -> Result<()>,
    ) -> Result<()> {
        let (entry, source) = (&self.headers.entries[index], exclusive(&mut self.source));
        let stored = entry.stored()?;
        let mut read = |from: &mut dyn Read| {
            skip(from, stored.header)?;
            consume(&mut Watched(from, watch), stored)
        };
        let mut open_and_read = || {
            source.go_to(stored.start);
            let Some(member) = stored.member else { return read(source) };
            let mut read_checked = |from: &mut dyn Read| {
                let mut from = CrcReader::new(from);
                read(&mut from)?;
                let is_intact = from.crc().sum() == member.checksum;
                is_intact
                    .then_some(())
                    .ok_or_else(|| Error::invalid("damaged: its checksum is wrong"))
            };
            let Some(len) = member.deflated_len else { return read_checked(source) };
            let _inflater = self.reservation.ledger().reserve(Owner::Data, npz::INFLATER_BYTES)?;
            read_checked(&mut DeflateDecoder::new(source.take(len)))
        };
        // A read that was stopped fails like any other, and the watch has the reason.
        let explain = |error| watch.check().map_or_else(Error::from, |()| error);
        open_and_read().map_err(|error| place(explain(error), &self.path, entry))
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
                let message = "a compressed, packed or Fortran-order array cannot be read in parts";
                return Err(Error::unsupported(message));
            }
            let (ty, count) = (&stored.ty, target.len() / dtype.width());
            if first.saturating_add(count) > ty.elements() || count * dtype.width() != target.len()
            {
                let message = format!("{ty} does not have {count} elements from {first} on");
                return Err(Error::invalid(message));
            }
            let skipped = stored.header + (first * ty.dtype().width()) as u64;
            let source = exclusive(&mut self.source);
            source.go_to(stored.start + skipped);
            transfer(source, stored, dtype, target)
        };
        read().map_err(|error| place(error, &self.path, entry))
    }
}

impl fmt::Debug for TensorFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TensorFile({}, {} tensors)", self.path.display(), self.entries().len())
    }
}

fn exclusive<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(PoisonError::into_inner)
}

fn skip(source: &mut dyn Read, bytes: u64) -> Result<()> {
    io::copy(&mut source.take(bytes), &mut io::sink())?;
    Ok(())
}

fn place(error: Error, path: &Path, entry: &Entry) -> Error {
    error.at(format_args!("{}: `{}`", path.display(), entry.key))
}
