//! Writing tensors a piece at a time, so that none need be in memory whole.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Format;
use crate::files::atomic::cannot_write;
use crate::files::{AtomicFile, npy, npz, safetensors};
use crate::{Error, Result, TensorType};

/// A tensor file whose types are known from the start, and whose elements come in order within
/// each tensor. It appears whole, on [`commit`](Self::commit), or not at all.
///
/// Each piece goes straight to its place in the file. An npz member needs its checksum, so for that
/// format the pieces go to a temporary file, from which the archive is made at the end.
#[derive(Debug)]
pub struct PiecewiseFile {
    file: AtomicFile,
    format: Format,
    path: PathBuf,
    tensors: Vec<(String, TensorType)>,
    /// For each tensor, the part of `file` that it has yet to fill.
    unwritten: Vec<Range<u64>>,
    position: u64,
}

impl PiecewiseFile {
    /// Starts a file of these keys and types, in the format that the extension of `path` names.
    pub fn create(path: &Path, tensors: Vec<(String, TensorType)>) -> Result<Self> {
        let format =
            Format::for_output(path, tensors.iter().map(|(key, ty)| (&**key, ty.dtype())))?;
        let refuse = |why: String| {
            Err(Error::unsupported(why)
                .at(format_args!("cannot write {} in pieces", path.display())))
        };
        let is_packed = |ty: &TensorType| format == Format::Safetensors && ty.dtype().is_sub_byte();
        if let Some((key, ty)) = tensors.iter().find(|(_, ty)| is_packed(ty)) {
            return refuse(format!("`{key}` is {ty}, whose elements share bytes in safetensors"));
        }
        let mut file = AtomicFile::create(path)?;
        if !file.can_seek() && (format == Format::Npz || tensors.len() > 1) {
            return refuse("a pipe or a device can take only one tensor, and not as npz".into());
        }

        // Safetensors has the widest elements first, and ties in the order given.
        let mut order: Vec<_> = (0..tensors.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(tensors[index].1.dtype().width()));
        let without_elements: Vec<_> =
            order.iter().map(|&at| (&*tensors[at].0, &tensors[at].1, &[][..])).collect();
        let mut header = Vec::new();
        match format {
            Format::Safetensors => safetensors::write(&mut header, &without_elements, &[]),
            Format::Npy => npy::write(&mut header, &tensors[0].1, &[]),
            Format::Npz => Ok(()),
        }
        .and_then(|()| file.write_all(&header))
        .map_err(|error| cannot_write(path, error))?;

        let position = header.len() as u64;
        let (mut unwritten, mut end) = (vec![0..0; tensors.len()], position);
        for index in order {
            unwritten[index] = end..end.saturating_add(tensors[index].1.bytes() as u64);
            end = unwritten[index].end;
        }
        Ok(Self { file, format, path: path.to_owned(), tensors, unwritten, position })
    }

    /// Adds the next elements of a tensor. Only an error allocates.
    ///
    /// # Panics
    /// If `index` is out of range.
    pub fn append(&mut self, index: usize, bytes: &[u8]) -> Result<()> {
        let Range { start, end } = self.unwritten[index];
        if bytes.len() as u64 > end - start {
            let (key, ty) = &self.tensors[index];
            return Err(Error::invalid(format!("`{key}` was given more elements than {ty} has")));
        }
        let mut write = || {
            if self.position != start {
                self.file.seek(SeekFrom::Start(start))?;
            }
            // A write that fails leaves the position unknown.
            self.position = u64::MAX;
            self.file.write_all(bytes)
        };
        write().map_err(|error| cannot_write(&self.path, error))?;
        self.position = start + bytes.len() as u64;
        self.unwritten[index].start = self.position;
        Ok(())
    }

    /// The most heap that it holds between its creation and its commit.
    pub fn bytes(&self) -> usize {
        let each = self.tensors.iter().map(|(key, ty)| key.capacity() + size_of_val(ty.shape()));
        let lists = self.tensors.capacity() * size_of::<(String, TensorType)>()
            + size_of_val(&*self.unwritten);
        self.file.heap_bytes() + self.path.capacity() + lists + each.sum::<usize>()
    }

    /// Puts the file in its place, provided that every tensor is complete.
    pub fn commit(mut self) -> Result<()> {
        if let Some(index) = self.unwritten.iter().position(|rest| !rest.is_empty()) {
            let (key, ty) = &self.tensors[index];
            return Err(Error::invalid(format!("`{key}` was given fewer elements than {ty} has")));
        }
        if self.format != Format::Npz {
            return self.file.commit();
        }
        let mut archive = AtomicFile::create(&self.path)?;
        self.archive_into(&mut archive).map_err(|error| cannot_write(&self.path, error))?;
        archive.commit()
    }

    fn archive_into(&mut self, archive: &mut AtomicFile) -> io::Result<()> {
        let mut pieces: File = self.file.read_back()?;
        let members: Vec<_> = self.tensors.iter().map(|(key, ty)| (&**key, ty, &[][..])).collect();
        npz::write_with(archive, &members, &mut |index, member| {
            let len = self.tensors[index].1.bytes() as u64;
            pieces.seek(SeekFrom::Start(self.unwritten[index].end - len))?;
            match io::copy(&mut (&mut pieces).take(len), member)? {
                copied if copied == len => Ok(()),
                _ => Err(io::ErrorKind::UnexpectedEof.into()),
            }
        })
    }
}
