//! An array on the device, which PJRT calls a buffer.

use std::sync::{Arc, Mutex};

use plimsoll::{DType, Error, Owner, Result, Tensor, TensorType};
use plimsoll_tensor::Reservation;
use smallvec::SmallVec;

use crate::backend::Backend;
use crate::lock;

/// What an array's handle holds beside the array: its client, and the counts of an `Arc`.
const HANDLE_BYTES: usize = 4 * size_of::<usize>();

/// A type, and the elements for as long as they are neither deleted nor donated.
#[derive(Debug)]
pub(crate) struct Array {
    /// A token has none.
    pub(crate) dtype: Option<DType>,
    /// The shape, in the form that C reads.
    pub(crate) dimensions: SmallVec<[i64; 4]>,
    state: Mutex<State>,
    /// Counts all but the elements, which count themselves.
    _reservation: Reservation,
}

#[derive(Debug)]
struct State {
    contents: Contents,
    /// One for each outside view of the elements, such as a NumPy array. They outlive a deletion.
    views: usize,
    viewed: Option<Arc<Tensor>>,
}

#[derive(Debug)]
enum Contents {
    /// Each run that reads the elements holds a clone, so no other thread can free them under it.
    Elements(Arc<Tensor>),
    /// The run that was to fill it was interrupted.
    Failed(Error),
    Deleted,
}

impl Array {
    /// An array with no elements yet. Making it can be refused, and [filling](Self::fill) it cannot.
    pub(crate) fn unfilled(backend: &Backend, ty: &TensorType) -> Result<Self> {
        let shapes = 3 * size_of_val(ty.shape());
        let bytes = HANDLE_BYTES + size_of::<Self>() + size_of::<Tensor>() + shapes;
        Ok(Self {
            _reservation: backend.reserve(Owner::Data, bytes)?,
            dtype: Some(ty.dtype()),
            dimensions: ty.shape().iter().map(|&size| size as i64).collect(),
            state: Mutex::new(State { contents: Contents::Deleted, views: 0, viewed: None }),
        })
    }

    pub(crate) fn new(backend: &Backend, tensor: Tensor) -> Result<Self> {
        let array = Self::unfilled(backend, tensor.ty())?;
        array.fill(Ok(tensor));
        Ok(array)
    }

    /// What stands for a token. It holds an empty tensor, so that it can be waited for and deleted.
    pub(crate) fn token(backend: &Backend) -> Result<Self> {
        let empty = Self::new(backend, backend.zeros(&TensorType::new(DType::Bool, [0]))?)?;
        Ok(Self { dtype: None, dimensions: SmallVec::new(), ..empty })
    }

    /// Gives it its elements, or the error that any use of them will report.
    pub(crate) fn fill(&self, outcome: Result<Tensor>) {
        lock(&self.state).contents =
            outcome.map_or_else(Contents::Failed, |tensor| Contents::Elements(Arc::new(tensor)));
    }

    pub(crate) fn read(&self) -> Result<Arc<Tensor>> {
        match &lock(&self.state).contents {
            Contents::Elements(tensor) => Ok(tensor.clone()),
            Contents::Failed(error) => Err(error.clone()),
            Contents::Deleted => Err(Error::invalid("the array has been deleted or donated")),
        }
    }

    /// Takes the elements and leaves the array deleted, unless a view or another run has them.
    pub(crate) fn donate(&self) -> Option<Tensor> {
        let contents = &mut lock(&self.state).contents;
        match std::mem::replace(contents, Contents::Deleted) {
            Contents::Elements(shared) => {
                Arc::try_unwrap(shared).map_err(|kept| *contents = Contents::Elements(kept)).ok()
            }
            other => {
                *contents = other;
                None
            }
        }
    }

    pub(crate) fn delete(&self) {
        lock(&self.state).contents = Contents::Deleted;
    }

    pub(crate) fn is_deleted(&self) -> bool {
        matches!(lock(&self.state).contents, Contents::Deleted)
    }

    /// Keeps the elements where and as they are, until a matching [`end_view`](Self::end_view).
    pub(crate) fn begin_view(&self) -> Result<()> {
        let tensor = self.read()?;
        let mut state = lock(&self.state);
        (state.views, state.viewed) = (state.views + 1, Some(tensor));
        Ok(())
    }

    pub(crate) fn end_view(&self) -> Result<()> {
        let mut state = lock(&self.state);
        let unmatched = || Error::invalid("the array has no external reference to drop");
        state.views = state.views.checked_sub(1).ok_or_else(unmatched)?;
        if state.views == 0 {
            state.viewed = None;
        }
        Ok(())
    }
}
