//! Named constants that freeze a program's arguments.

use std::fmt;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use get_size2::GetSize;
use plimsoll_cache::Anchor;
use plimsoll_ir::op::Literal;
use plimsoll_tensor::files::AtomicFile;
use plimsoll_tensor::{Blob, Error, Owner, Reservation, Result, Tensor, TensorType};

use crate::{Program, Runtime};

/// Named tensors that never change. They are held once, however many executors use them.
///
/// Clones share the tensors. When the last clone drops, so do the cached plans that were made with
/// it, and each tensor stays only in the layouts that a living executor reads.
#[derive(Clone)]
pub struct Weights(Arc<Shared>);

struct Shared {
    anchor: Anchor,
    tensors: Vec<(Box<str>, Literal)>,
    reservation: Reservation,
}

/// What the anchor and the shared allocation take.
const HANDLE_BYTES: usize = 256;

impl Weights {
    pub(crate) fn new<K: AsRef<str>>(
        runtime: &Runtime,
        tensors: impl IntoIterator<Item = (K, Tensor)>,
    ) -> Result<Self> {
        let freeze = |(key, tensor): (K, Tensor)| {
            let (key, ty) = (key.as_ref(), tensor.ty().clone());
            let mut buffer = tensor.into_buffer();
            runtime.check_owns(&format!("the tensor `{key}`"), buffer.reservation())?;
            buffer.reassign(Owner::Constants);
            Ok((key.into(), Literal::dense(ty, runtime.0.store.intern(buffer)?)?))
        };
        Self::of_literals(runtime, tensors.into_iter().map(freeze).collect::<Result<_>>()?)
    }

    pub(crate) fn of_literals(
        runtime: &Runtime,
        mut tensors: Vec<(Box<str>, Literal)>,
    ) -> Result<Self> {
        tensors.shrink_to_fit();
        let bytes = HANDLE_BYTES + tensors.get_heap_size();
        let reservation = runtime.ledger().reserve(Owner::Constants, bytes)?;
        Ok(Self(Arc::new(Shared { anchor: Anchor::new(), tensors, reservation })))
    }

    /// Each tensor's key and type.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &TensorType)> {
        self.0.tensors.iter().map(|(key, literal)| (&**key, literal.ty()))
    }

    /// Writes the tensors to a safetensors, npz or npy file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.draft(path)?.commit()
    }

    /// All of [`save`](Self::save) but the commit, for a file that must appear with another.
    #[doc(hidden)]
    pub fn draft(&self, path: impl AsRef<Path>) -> Result<AtomicFile> {
        let tensors = self.0.tensors.iter().map(|(key, literal)| {
            // A weight is a splat only if it has one element or none.
            let bytes = literal.blob().map_or_else(|| literal.element(0), Blob::deref);
            (&**key, literal.ty(), &bytes[..literal.ty().bytes()])
        });
        AtomicFile::with_tensors(path, &tensors.collect::<Vec<_>>(), &[])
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

/// For each argument of `program`, the weight that freezes it, if any does.
pub(crate) fn assign<'a>(
    program: &Program,
    weights: &'a [Weights],
) -> Result<Vec<Option<&'a Literal>>> {
    let arguments = program.arguments();
    let mut found: Vec<Option<(&str, &Literal)>> = vec![None; arguments.len()];
    for set in weights {
        program.runtime().check_owns("a set of weights", &set.0.reservation)?;
        for (key, literal) in &set.0.tensors {
            let Some(index) = arguments.find(key)? else { continue };
            let port = &arguments[index];
            port.check(literal.ty()).map_err(|error| error.at(format!("the weight `{key}`")))?;
            if let Some((other, _)) = found[index].replace((key, literal)) {
                let name = port.name();
                let message = format!("`{name}` is given twice, as `{other}` and as `{key}`");
                return Err(Error::invalid(message));
            }
        }
    }
    Ok(found.into_iter().map(|weight| weight.map(|(_, literal)| literal)).collect())
}
