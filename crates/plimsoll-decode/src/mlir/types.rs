//! The types of SSA values.

use plimsoll_tensor::{DType, Error, Result, TensorType};

use crate::{Value, require};

/// The type of an SSA value. A token is a tuple of nothing.
#[derive(Clone, Debug)]
pub(crate) enum Type {
    Tensor(TensorType),
    Tuple(Vec<Type>),
}

impl Type {
    pub(crate) fn for_each_tensor(&self, visit: &mut impl FnMut(&TensorType)) {
        match self {
            Self::Tensor(ty) => visit(ty),
            Self::Tuple(items) => items.iter().for_each(|item| item.for_each_tensor(visit)),
        }
    }

    pub(crate) fn tensor_count(&self) -> usize {
        let mut count = 0;
        self.for_each_tensor(&mut |_| count += 1);
        count
    }

    /// Narrows the `tensors` of a tuple of this type to those of one element.
    pub(crate) fn select_element(&self, index: usize, tensors: &mut Vec<Value>) -> Result<()> {
        let Self::Tuple(items) = self else { return Err(Self::not_a_tuple()) };
        require!(index < items.len(), "the tuple has no element {index}");
        require!(tensors.len() == self.tensor_count(), "its operand is not of the tuple's type");
        tensors.drain(..items[..index].iter().map(Self::tensor_count).sum::<usize>());
        tensors.truncate(items[index].tensor_count());
        Ok(())
    }

    pub(crate) fn not_a_tuple() -> Error {
        Error::invalid("its operand must be a tuple")
    }
}

pub(crate) fn element_type_named(name: &str) -> Option<DType> {
    // MLIR may spell out that an integer is signed, and has a type of its own for indices.
    let name = match name.strip_prefix('s') {
        Some(signed) if signed.starts_with('i') && signed != "i1" => signed,
        _ if name == "index" => "i64",
        _ => name,
    };
    DType::ALL.iter().copied().find(|dtype| dtype.spellings().mlir == name)
}

/// The most heap that a copy of `ty` takes. Up to four dimensions are stored inline.
pub(crate) fn shape_bytes(ty: &TensorType) -> usize {
    if ty.rank() > 4 { 2 * size_of_val(ty.shape()) } else { 0 }
}
