//! Reading data a few rows at a time, in order, straight from its files.

use plimsoll_tensor::{Error, ErrorKind, Result};

use super::{Claim, Matched, Matcher, Origin, Role};
use crate::deadline;

impl Matcher {
    /// The length of axis 0 of the data, on which all of it must agree, if there is any.
    pub fn data_rows(&self) -> Result<Option<usize>> {
        let data = self.with_role(Role::Data);
        let rows = |tensor: usize| self.tensors[tensor].ty.shape()[0];
        let Some(&(first, _)) = data.first() else { return Ok(None) };
        match data.iter().find(|&&(tensor, _)| rows(tensor) != rows(first)) {
            None => Ok(Some(rows(first))),
            Some(&(other, _)) => {
                let [other, first] =
                    [other, first].map(|at| format!("{} has {} rows", self.describe(at), rows(at)));
                Err(Error::invalid(format!("{other}, but {first}")))
            }
        }
    }

    /// Gets the data ready for [`read_rows`](Self::read_rows). A part of a tensor has no checksum,
    /// so the whole is checked here. What cannot be read in parts is read into memory.
    pub fn open_rows(&mut self) -> Result<()> {
        for (tensor, _) in self.names_with_role(Role::Data) {
            let Origin::File { file, entry } = self.tensors[tensor].origin else { continue };
            if self.files[file].entries()[entry].has_ranges() {
                self.files[file].verify(entry, deadline::watch(self.deadline.as_ref()))?;
                continue;
            }
            let whole = self.read(tensor).map_err(|error| match error.kind() {
                ErrorKind::OverLimit => error.at(
                    "compressed or Fortran-order data cannot be read in batches; save it with \
                     np.save(f, np.ascontiguousarray(x))",
                ),
                _ => error,
            });
            self.tensors[tensor].origin = Origin::Memory(whole?);
        }
        Ok(())
    }

    /// Fills `target` with whole rows of the data of the program's `argument`, from the row `first`
    /// on. Only an error allocates.
    ///
    /// # Panics
    /// If no data gives that argument. It may if the data does not have those rows.
    pub fn read_rows(&mut self, argument: usize, first: usize, target: &mut [u8]) -> Result<()> {
        let Some(Claim::Tensor(tensor)) = self.claims[argument] else { panic!("it is not data") };
        let Matched { ty, origin, .. } = &self.tensors[tensor];
        let skipped = first * ty.shape()[1..].iter().product::<usize>();
        match origin {
            &Origin::File { file, entry } => {
                self.files[file].read_range(entry, skipped, ty.dtype(), target)
            }
            Origin::Memory(whole) => {
                target.copy_from_slice(
                    &whole.bytes()[skipped * ty.dtype().width()..][..target.len()],
                );
                Ok(())
            }
        }
    }
}
