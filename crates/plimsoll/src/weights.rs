//! Named constants that freeze a program's arguments.

use std::fmt;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use get_size2::GetSize;
use plimsoll_cache::Anchor;
use plimsoll_ir::op::Literal;
use plimsoll_tensor::files::AtomicFile;
use plimsoll_tensor::{Blob, Owner, Reservation, Result, Tensor, TensorType, Watch};

use crate::deadline::{self, Deadline};
use crate::runtime::Runtime;

/// Named tensors that never change. They are held once, however many executors use them.
///
/// Clones share the tensors. When the last clone drops, so do the cached plans that were made with
/// it, and each tensor stays only in the layouts that a living executor reads.
#[derive(Clone)]
pub struct Weights(Arc<Shared>);

struct Shared {
    /// What cache entries are weakly keyed by. They go when it drops.
    anchor: Anchor,
    tensors: Vec<(Box<str>, Literal)>,
    /// The path that they were read from, for messages.
    file: Option<Box<str>>,
    reservation: Reservation,
}

/// What the anchor and the shared allocation take.
const HANDLE_BYTES: usize = 256;

impl Runtime {
    /// Loads every tensor of a safetensors, npz or npy file as weights.
    ///
    /// # Errors
    /// If the file or any tensor in it cannot be read, or would pass the memory limit.
    pub fn load_weights(&self, path: impl AsRef<Path>) -> Result<Weights> {
        Weights::load(self, path.as_ref(), Watch::never())
    }

    /// As [`load_weights`](Self::load_weights), but it gives up at `deadline`.
    pub fn load_weights_until(
        &self,
        path: impl AsRef<Path>,
        deadline: &Deadline,
    ) -> Result<Weights> {
        Weights::load(self, path.as_ref(), deadline::watch(Some(deadline)))
    }

    /// Makes weights of tensors and their keys, with no copy.
    ///
    /// # Errors
    /// If a tensor belongs to another runtime, or the memory limit has no room for the keys.
    pub fn weights<K: AsRef<str>>(
        &self,
        tensors: impl IntoIterator<Item = (K, Tensor)>,
    ) -> Result<Weights> {
        let frozen = tensors.into_iter().map(|(key, tensor)| freeze(self, key.as_ref(), tensor));
        Weights::new(self, frozen.collect::<Result<_>>()?, None)
    }
}

/// Makes a constant of a tensor's buffer. If the runtime has an equal one, that is shared instead.
fn freeze(runtime: &Runtime, key: &str, tensor: Tensor) -> Result<(Box<str>, Literal)> {
    let (ty, mut buffer) = (tensor.ty().clone(), tensor.into_buffer());
    runtime.check_owns(&format!("the tensor `{key}`"), buffer.reservation())?;
    buffer.reassign(Owner::Constants);
    Ok((key.into(), Literal::dense(ty, runtime.0.store.intern(buffer)?)?))
}

impl Weights {
    pub(crate) fn new(
        runtime: &Runtime,
        mut tensors: Vec<(Box<str>, Literal)>,
        file: Option<Box<str>>,
    ) -> Result<Self> {
        tensors.shrink_to_fit();
        let bytes = HANDLE_BYTES + tensors.get_heap_size() + file.as_deref().map_or(0, str::len);
        let reservation = runtime.ledger().reserve(Owner::Constants, bytes)?;
        Ok(Self(Arc::new(Shared { anchor: Anchor::new(), tensors, file, reservation })))
    }

    fn load(runtime: &Runtime, path: &Path, watch: &Watch) -> Result<Self> {
        let mut file = runtime.open_tensors(path)?;
        let mut tensors = Vec::with_capacity(file.entries().len());
        for index in 0..file.entries().len() {
            let tensor = file.read_watched(index, file.entries()[index].ty()?.dtype(), watch)?;
            tensors.push(freeze(runtime, file.entries()[index].key(), tensor)?);
        }
        Self::new(runtime, tensors, Some(path.display().to_string().into()))
    }

    /// Each tensor's key and type.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &TensorType)> {
        self.0.tensors.iter().map(|(key, literal)| (&**key, literal.ty()))
    }

    /// Writes the tensors to a safetensors, npz or npy file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write_uncommitted(path.as_ref())?.commit()
    }

    /// All of [`save`](Self::save) but the commit, for a file that must appear with another.
    #[doc(hidden)]
    pub fn write_uncommitted(&self, path: &Path) -> Result<AtomicFile> {
        let tensors = self.0.tensors.iter().map(|(key, literal)| {
            // A weight is a splat only if it has one element or none.
            let bytes = literal.blob().map_or_else(|| literal.element(0), Blob::deref);
            (&**key, literal.ty(), &bytes[..literal.ty().bytes()])
        });
        AtomicFile::with_tensors(path, &tensors.collect::<Vec<_>>(), &[])
    }

    pub(crate) fn literals(&self) -> &[(Box<str>, Literal)] {
        &self.0.tensors
    }

    /// What a message calls them.
    pub(crate) fn describe(&self) -> &str {
        self.0.file.as_deref().unwrap_or("the weights")
    }

    pub(crate) fn check_owner(&self, runtime: &Runtime) -> Result<()> {
        runtime.check_owns("a set of weights", &self.0.reservation)
    }

    pub(crate) fn anchor(&self) -> &Anchor {
        &self.0.anchor
    }

    pub(crate) fn is_last_handle(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}

impl From<&Weights> for Weights {
    fn from(weights: &Weights) -> Self {
        weights.clone()
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({} tensors)", self.0.tensors.len())
    }
}
