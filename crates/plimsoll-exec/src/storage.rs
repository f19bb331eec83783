//! Where an executor's arguments and results live.

use std::collections::BTreeMap;

use plimsoll_tensor::{Buffer, Error, Owner, Reservation, Result, TensorType};

/// One argument's or result's bytes.
#[derive(Debug, Default)]
#[non_exhaustive]
pub enum Storage<'a> {
    /// Zeros, which the executor allocates.
    #[default]
    Allocate,
    /// A buffer that the executor takes over.
    #[doc(hidden)]
    Owned(Buffer),
    /// The caller's bytes, which are only read.
    Shared(&'a [u8]),
    /// The caller's bytes, which may be written.
    Exclusive(&'a mut [u8]),
}

/// The storage for each argument and result, by index. What is not named is allocated.
#[derive(Debug, Default)]
#[must_use]
pub struct Bindings<'a> {
    pub(crate) arguments: BTreeMap<usize, Storage<'a>>,
    pub(crate) results: BTreeMap<usize, Storage<'a>>,
    pub(crate) shares_arena: bool,
}

impl<'a> Bindings<'a> {
    /// Gives an argument its storage.
    pub fn argument(mut self, index: usize, storage: Storage<'a>) -> Self {
        self.arguments.insert(index, storage);
        self
    }

    /// Gives a result its storage.
    pub fn result(mut self, index: usize, storage: Storage<'a>) -> Self {
        self.results.insert(index, storage);
        self
    }

    /// Allocates no arena, for an executor that will run in a shared [`Arena`](crate::Arena).
    pub fn without_arena(mut self) -> Self {
        self.shares_arena = true;
        self
    }
}

/// The storage of an argument or a result, once it has been checked or allocated.
#[derive(Debug)]
pub(crate) struct BoundStorage<'a>(pub(crate) Storage<'a>);

impl<'a> BoundStorage<'a> {
    /// Checks `storage` for `len` bytes of `ty`, and returns the bytes that must be allocated.
    pub(crate) fn check(
        storage: Option<&Storage<'a>>,
        ty: &TensorType,
        len: usize,
        is_written: bool,
    ) -> Result<usize> {
        let bytes: &[u8] = match storage {
            None | Some(Storage::Allocate) => return Ok(Buffer::footprint(len)),
            Some(Storage::Shared(_)) if is_written => {
                return Err(Error::invalid("a run writes it, so it cannot be a shared borrow"));
            }
            Some(Storage::Owned(buffer)) => buffer,
            Some(Storage::Shared(bytes)) => bytes,
            Some(Storage::Exclusive(bytes)) => bytes,
        };
        let alignment = ty.dtype().alignment();
        match bytes.len() {
            given
                if given == len
                    && (len == 0 || bytes.as_ptr().addr().is_multiple_of(alignment)) =>
            {
                Ok(0)
            }
            given if given == len => {
                Err(Error::invalid(format!("its buffer is not aligned to {alignment} bytes")))
            }
            _ if len != ty.bytes() => {
                Err(Error::invalid("its request leaves it no buffer of its own"))
            }
            given => {
                Err(Error::invalid(format!("{ty} has {len} bytes, but its buffer has {given}")))
            }
        }
    }

    /// Takes what it allocates out of `reservation`.
    pub(crate) fn new(
        storage: Option<Storage<'a>>,
        len: usize,
        reservation: &mut Reservation,
    ) -> Result<Self> {
        Ok(Self(match storage.unwrap_or_default() {
            Storage::Allocate => {
                let own = reservation.split(Owner::Executors, Buffer::footprint(len));
                Storage::Owned(Buffer::zeroed_in(len, own)?)
            }
            given => given,
        }))
    }

    /// The bytes.
    pub(crate) fn bytes(&self) -> &[u8] {
        match &self.0 {
            Storage::Allocate => &[],
            Storage::Owned(buffer) => buffer,
            Storage::Shared(bytes) => bytes,
            Storage::Exclusive(bytes) => bytes,
        }
    }

    /// The bytes, to change, unless they are a shared borrow.
    pub(crate) fn bytes_mut(&mut self) -> Option<&mut [u8]> {
        match &mut self.0 {
            Storage::Allocate | Storage::Shared(_) => None,
            Storage::Owned(buffer) => Some(buffer),
            Storage::Exclusive(bytes) => Some(bytes),
        }
    }
}
