//! Named constants that freeze a program's arguments.

use std::fmt;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use get_size2::GetSize;
use plimsoll_cache::Anchor;
use plimsoll_ir::op::Literal;
use plimsoll_tensor::files::AtomicFile;
use plimsoll_tensor::{
    Allowance, Blob, Demand, Error, Ledger, Owner, Reservation, Result, Tensor, TensorType, Watch,
    regroup,
};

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
    /// What loading them asks of the ledger, in a runtime that holds nothing else.
    loading: Demand,
    reservation: Reservation,
}

/// What the anchor and the shared allocation take.
const HANDLE_BYTES: usize = 256;

impl Runtime {
    /// Loads every tensor of a safetensors, npz, npy or msgpack file as weights, or of a model's folder
    /// or index of shards.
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
        let mut tensors = tensors.into_iter();
        Weights::collect(self, None, &mut |add| {
            tensors.try_for_each(|(key, tensor)| add(key.as_ref(), tensor))
        })
    }
}

/// Takes one more tensor, with its key.
type Add<'a> = dyn FnMut(&str, Tensor) -> Result<()> + 'a;

/// Weights that are still being collected.
struct Frozen {
    tensors: Vec<(Box<str>, Literal)>,
    list: Allowance,
}

impl Frozen {
    fn new(ledger: &Ledger) -> Self {
        Self { tensors: Vec::new(), list: Allowance::new(ledger, Owner::Constants) }
    }

    /// Makes a constant of a tensor's buffer. If the runtime has an equal one, that is shared instead.
    fn add(&mut self, runtime: &Runtime, key: &str, tensor: Tensor) -> Result<()> {
        self.list.charge(key.len() + 2 * size_of_val(tensor.ty().shape()))?;
        self.list.make_room(&mut self.tensors, 1)?;
        let (ty, mut buffer) = (tensor.ty().clone(), tensor.into_buffer());
        runtime.check_owns(&format!("the tensor `{key}`"), buffer.reservation())?;
        buffer.reassign(Owner::Constants);
        let literal = match Literal::packed(&ty, &buffer, &runtime.0.store)? {
            Some(packed) => packed,
            None => Literal::dense(ty, runtime.0.store.intern(buffer)?)?,
        };
        self.tensors.push((key.into(), literal));
        Ok(())
    }
}

impl Weights {
    /// `reading` is what getting the tensors asked of the ledger.
    pub(crate) fn new(
        runtime: &Runtime,
        mut tensors: Vec<(Box<str>, Literal)>,
        file: Option<Box<str>>,
        reading: Demand,
    ) -> Result<Self> {
        tensors.shrink_to_fit();
        let own = HANDLE_BYTES + tensors.get_heap_size() + file.as_deref().map_or(0, str::len);
        let listing = tensors.len() * 2 * size_of::<&Blob>();
        let mut reservation = runtime.ledger().reserve(Owner::Constants, own + listing)?;
        let mut blobs: Vec<_> = tensors.iter().filter_map(|(_, literal)| literal.blob()).collect();
        blobs.sort_unstable_by_key(|blob| blob.as_ptr());
        blobs.dedup_by_key(|blob| blob.id());
        let blob_bytes = blobs.into_iter().map(Blob::reserved_bytes).sum();
        reservation.resize(own)?;
        let loading = reading.as_if_keeping(blob_bytes).then(Demand::keeping(own));
        let loading = loading.then(Demand::passing(listing));
        Ok(Self(Arc::new(Shared { anchor: Anchor::new(), tensors, file, loading, reservation })))
    }

    /// The tensors that `read` hands over one by one, each under its key.
    pub(crate) fn collect(
        runtime: &Runtime,
        file: Option<Box<str>>,
        read: &mut dyn FnMut(&mut Add<'_>) -> Result<()>,
    ) -> Result<Self> {
        let (tensors, reading) = Demand::of(|| {
            let mut frozen = Frozen::new(runtime.ledger());
            read(&mut |key, tensor| frozen.add(runtime, key, tensor))?;
            Ok::<_, Error>(frozen.tensors)
        });
        Self::new(runtime, tensors?, file, reading)
    }

    fn load(runtime: &Runtime, path: &Path, watch: &Watch) -> Result<Self> {
        Self::collect(runtime, Some(path.display().to_string().into()), &mut |add| {
            let mut file = runtime.open_tensors(path)?;
            (0..file.entries().len()).try_for_each(|index| {
                let tensor =
                    file.read_watched(index, file.entries()[index].ty()?.dtype(), watch)?;
                add(file.entries()[index].key(), tensor)
            })
        })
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
        let mut unpacked = Vec::new();
        for (_, literal) in self.0.tensors.iter().filter(|(_, literal)| literal.is_packed()) {
            let (ty, ledger) = (literal.ty(), self.0.reservation.ledger());
            let mut tensor = Tensor::zeroed(ty.clone(), ledger, Owner::Data)?;
            regroup(8, stored_bytes(literal), ty.dtype().bits(), tensor.bytes_mut());
            unpacked.push(tensor);
        }
        let mut unpacked = unpacked.iter().map(Tensor::bytes);
        let tensors = self.0.tensors.iter().map(|(key, literal)| {
            let whole = if literal.is_packed() { unpacked.next() } else { None };
            (&**key, literal.ty(), &whole.unwrap_or(stored_bytes(literal))[..literal.ty().bytes()])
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

    pub(crate) fn loading(&self) -> Demand {
        self.0.loading
    }

    pub(crate) fn anchor(&self) -> &Anchor {
        &self.0.anchor
    }

    pub(crate) fn is_last_handle(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}

/// A weight is a splat only if it has one element or none.
fn stored_bytes(literal: &Literal) -> &[u8] {
    literal.blob().map_or_else(|| literal.element(0), Blob::deref)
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
