//! Converting weights to the element types of a program's arguments.

use plimsoll_ir::op::Literal;
use plimsoll_tensor::files::cast_element;
use plimsoll_tensor::{Allowance, DType, Demand, Error, Owner, Result, Tensor, Watch};

use crate::program::Program;
use crate::weights::Weights;

/// How many elements are converted between two looks at the deadline: about a millisecond's worth.
const POLL_ELEMENTS: usize = 1 << 16;

impl Weights {
    /// These weights, each with the element type of the argument of `program` that its key finds.
    /// Floats are rounded to the nearest. Tensors that have that type already are shared.
    ///
    /// [`Binder::cast`](crate::Binder::cast) does this for each bind, so do it here to bind often.
    ///
    /// # Errors
    /// If an integer or real type cannot hold a value, or the memory limit has no room.
    pub fn cast_for(self, program: &Program) -> Result<Self> {
        self.cast_watched(program, Watch::never())
    }

    /// If this is the last handle, each tensor is freed as soon as it has been converted.
    pub(crate) fn cast_watched(self, program: &Program, watch: &Watch) -> Result<Self> {
        let (runtime, arguments) = (program.runtime(), program.arguments());
        self.check_owner(runtime)?;
        let other_type = |key: &str, literal: &Literal| {
            let index = arguments.find(key).ok().flatten()?;
            Some(arguments[index].ty().dtype()).filter(|&dtype| dtype != literal.ty().dtype())
        };
        if self.literals().iter().all(|(key, literal)| other_type(key, literal).is_none()) {
            return Ok(self);
        }
        let (loading, source) = (self.loading(), Box::<str>::from(self.describe()));
        let (tensors, converting) = Demand::of(|| {
            let each = self
                .literals()
                .iter()
                .map(|pair| size_of_val(pair) + pair.0.len() + size_of_val(pair.1.ty().shape()));
            let _list = Allowance::of(runtime.ledger(), Owner::Constants, each.sum())?;
            let mut tensors = self.literals().to_vec();
            drop(self);
            for (key, literal) in &mut tensors {
                if let Some(dtype) = other_type(key, literal) {
                    let converted = convert(program, literal, dtype, watch);
                    *literal = converted.map_err(|error| error.at(format!("{source}: `{key}`")))?;
                }
            }
            Ok::<_, Error>(tensors)
        });
        Self::new(runtime, tensors?, Some(source), loading.then(converting))
    }
}

fn convert(program: &Program, literal: &Literal, dtype: DType, watch: &Watch) -> Result<Literal> {
    let (store, ty) = (&program.runtime().0.store, literal.ty().with_dtype(dtype));
    let mut tensor = Tensor::zeroed(ty.clone(), store.ledger(), Owner::Constants)?;
    for (index, element) in tensor.bytes_mut().chunks_exact_mut(dtype.width()).enumerate() {
        if index.is_multiple_of(POLL_ELEMENTS) {
            watch.check()?;
        }
        cast_element(literal.ty().dtype(), literal.element(index), dtype, element)?;
    }
    match Literal::packed(&ty, tensor.bytes(), store)? {
        Some(packed) => Ok(packed),
        None => Literal::dense(ty, store.intern(tensor.into_buffer())?),
    }
}
