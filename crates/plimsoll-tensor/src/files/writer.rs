//! Saving tensors in the format that a path's extension names.

mod pieces;

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

pub use self::pieces::PiecewiseFile;
use super::atomic::cannot_write;
use super::{AtomicFile, Named, npy, npz, safetensors};
use crate::{DType, Error, Result};

/// A format of tensor file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Any number of tensors, and metadata. It has no `c128`, no integer of under 8 bits, and only
    /// some of the 8-bit floats.
    Safetensors,
    /// Any number of tensors. It has no `bf16`.
    Npz,
    /// One tensor. It has no `bf16`.
    Npy,
}

impl Format {
    const ALL: [Self; 3] = [Self::Safetensors, Self::Npz, Self::Npy];

    /// The format that the extension of `path` names, in any case, provided that it can hold
    /// tensors of these keys and types.
    pub fn for_output<'a>(
        path: impl AsRef<Path>,
        tensors: impl IntoIterator<Item = (&'a str, DType)>,
    ) -> Result<Self> {
        Self::named_by(path.as_ref(), &mut tensors.into_iter())
    }

    fn named_by(path: &Path, tensors: &mut dyn Iterator<Item = (&str, DType)>) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        Self::ALL
            .into_iter()
            .find(|format| extension.eq_ignore_ascii_case(format.extension()))
            .ok_or_else(|| Error::invalid("its name must end in .safetensors, .npz or .npy"))
            .and_then(|format| format.check(tensors).map(|()| format))
            .map_err(|error| error.at(format_args!("cannot write {}", path.display())))
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Safetensors => "safetensors",
            Self::Npz => "npz",
            Self::Npy => "npy",
        }
    }

    fn holds(self, dtype: DType) -> bool {
        match self {
            Self::Safetensors => dtype.spellings().safetensors.is_some(),
            Self::Npz | Self::Npy => dtype.spellings().npy.is_some(),
        }
    }

    fn check(self, tensors: &mut dyn Iterator<Item = (&str, DType)>) -> Result<()> {
        let mut keys = HashSet::new();
        for (key, dtype) in tensors {
            if !self.holds(dtype) {
                let other = Self::ALL.into_iter().find(|format| format.holds(dtype));
                let advice = other.map(|format| format!("; .{} can", format.extension()));
                let (this, advice) = (self.extension(), advice.unwrap_or_default());
                let message = format!("`{key}` is {dtype}, which .{this} cannot hold{advice}");
                return Err(Error::unsupported(message));
            }
            if !keys.insert(key) || (self == Self::Safetensors && key == safetensors::METADATA_KEY)
            {
                return Err(Error::invalid(format!("the key `{key}` is taken")));
            }
        }
        if self == Self::Npy && keys.len() != 1 {
            let count = keys.len();
            let message = format!(".npy holds one tensor, not {count}; use .npz or .safetensors");
            return Err(Error::invalid(message));
        }
        Ok(())
    }
}

/// Writes `tensors` to `path`, whole or not at all. Only safetensors keeps `metadata`.
///
/// # Errors
/// If the extension names no format that can hold the tensors, a key is given twice, a tensor's bytes
/// do not fit its type, or writing fails.
pub fn save(
    path: impl AsRef<Path>,
    tensors: &[Named<'_>],
    metadata: &[(&str, &str)],
) -> Result<()> {
    AtomicFile::with_tensors(path, tensors, metadata)?.commit()
}

impl AtomicFile {
    /// All of [`save`] but the commit, for a file that must appear together with another.
    pub fn with_tensors(
        path: impl AsRef<Path>,
        tensors: &[Named<'_>],
        metadata: &[(&str, &str)],
    ) -> Result<Self> {
        let kinds = tensors.iter().map(|&(key, ty, _)| (key, ty.dtype()));
        Self::with_tensors_as(Format::for_output(&path, kinds)?, path.as_ref(), tensors, metadata)
    }

    /// As [`with_tensors`](Self::with_tensors), in `format` whatever the extension of `path`.
    pub fn with_tensors_as(
        format: Format,
        path: &Path,
        tensors: &[Named<'_>],
        metadata: &[(&str, &str)],
    ) -> Result<Self> {
        let checked = format.check(&mut tensors.iter().map(|&(key, ty, _)| (key, ty.dtype())));
        checked.map_err(|error| error.at(format_args!("cannot write {}", path.display())))?;
        if let Some((key, ty, bytes)) =
            tensors.iter().find(|(_, ty, data)| ty.bytes() != data.len())
        {
            let message = format!("`{key}`: {ty} has {} bytes, not {}", ty.bytes(), bytes.len());
            return Err(Error::invalid(message));
        }
        let mut file = Self::create(path)?;
        match format {
            Format::Safetensors => safetensors::write(&mut file, tensors, metadata),
            Format::Npz => npz::write(&mut file, tensors),
            Format::Npy => npy::write(&mut file, tensors[0].1, tensors[0].2),
        }
        .and_then(|()| file.flush())
        .map_err(|error| cannot_write(path, error))?;
        Ok(file)
    }
}
