//! What a client's arrays and executables share: a runtime, and an arena.

use plimsoll::{ErrorKind, Owner, Result, Runtime, RuntimeBuilder, Tensor, TensorType};
use plimsoll_tensor::Reservation;

use crate::arenas::Arenas;
use crate::host::{Host, Supervisor};

/// The most heap that a client takes beside its runtime: itself, and the first node of a map.
const CLIENT_BYTES: usize = 1 << 10;

#[derive(Debug)]
pub(crate) struct Backend {
    pub(crate) runtime: Runtime,
    pub(crate) arenas: Arenas,
    pub(crate) supervise: Supervisor,
    _reservation: Reservation,
}

impl Backend {
    pub(crate) fn new<H: Host>(builder: RuntimeBuilder) -> Result<Self> {
        let runtime = H::configure(builder).build()?;
        let _reservation = runtime.ledger().reserve(Owner::Caches, CLIENT_BYTES)?;
        Ok(Self { runtime, arenas: Arenas::default(), supervise: H::supervise, _reservation })
    }

    /// The memory limit, if there is one.
    pub(crate) fn limit(&self) -> Option<usize> {
        Some(self.runtime.limits().memory_bytes).filter(|&bytes| bytes != usize::MAX)
    }

    /// Calls `make`. If that is refused for want of memory, the idle arena gives way, and it is
    /// called once more.
    pub(crate) fn with_room<T>(&self, mut make: impl FnMut() -> Result<T>) -> Result<T> {
        match make() {
            Err(error) if error.kind() == ErrorKind::OverLimit => match self.arenas.take() {
                Some(arena) => {
                    drop(arena);
                    make()
                }
                None => Err(error),
            },
            outcome => outcome,
        }
    }

    pub(crate) fn reserve(&self, owner: Owner, bytes: usize) -> Result<Reservation> {
        self.with_room(|| Ok(self.runtime.ledger().reserve(owner, bytes)?))
    }

    pub(crate) fn zeros(&self, ty: &TensorType) -> Result<Tensor> {
        self.with_room(|| self.runtime.zeros(ty.clone()))
    }

    pub(crate) fn copy_of(&self, tensor: &Tensor) -> Result<Tensor> {
        let mut copy = self.zeros(tensor.ty())?;
        copy.bytes_mut().copy_from_slice(tensor.bytes());
        Ok(copy)
    }
}
