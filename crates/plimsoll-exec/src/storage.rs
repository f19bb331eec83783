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
    /// None: each run is [lent](crate::Executor::lend) its own.
    Absent,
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
            Some(Storage::Absent) => return Ok(0),
            Some(Storage::Shared(_)) if is_written => {
                return Err(Error::invalid("a run writes it, so it cannot be a shared borrow"));
            }
            Some(Storage::Owned(buffer)) => buffer,
            Some(Storage::Shared(bytes)) => bytes,
            Some(Storage::Exclusive(bytes)) => bytes,
        };
        check_bytes(bytes, ty, len).map(|()| 0)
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
            // No run need be lent nothing.
            Storage::Absent if len == 0 => Storage::Exclusive(&mut []),
            given => given,
        }))
    }

    pub(crate) fn is_absent(&self) -> bool {
        matches!(self.0, Storage::Absent)
    }

    /// The bytes.
    pub(crate) fn bytes(&self) -> &[u8] {
        match &self.0 {
            Storage::Allocate | Storage::Absent => &[],
            Storage::Owned(buffer) => buffer,
            Storage::Shared(bytes) => bytes,
            Storage::Exclusive(bytes) => bytes,
        }
    }

    /// The bytes, to change, unless they are a shared borrow.
    pub(crate) fn bytes_mut(&mut self) -> Option<&mut [u8]> {
        match &mut self.0 {
            Storage::Allocate | Storage::Absent | Storage::Shared(_) => None,
            Storage::Owned(buffer) => Some(buffer),
            Storage::Exclusive(bytes) => Some(bytes),
        }
    }
}

/// Checks that `bytes` can be the buffer of a `ty` whose request leaves it `len` bytes.
pub(crate) fn check_bytes(bytes: &[u8], ty: &TensorType, len: usize) -> Result<()> {
    let (given, alignment) = (bytes.len(), ty.dtype().alignment());
    let fault = if given == len {
        if len == 0 || bytes.as_ptr().addr().is_multiple_of(alignment) {
            return Ok(());
        }
        format!("its buffer is not aligned to {alignment} bytes")
    } else if len != ty.bytes() {
        "its request leaves it no buffer of its own".into()
    } else {
        format!("{ty} has {len} bytes, but its buffer has {given}")
    };
    Err(Error::invalid(fault))
}
