//! The single elements that constants repeat, such as the 0 of `zeros` and the 1 of `i + 1`.

use std::collections::HashMap;

use plimsoll_tensor::{DType, TensorType};

/// Each is stored once, in a cell as wide as the widest element, so it is aligned for any type.
#[derive(Debug, Default)]
pub(crate) struct Immediates {
    cells: Vec<u128>,
    index_of: HashMap<u128, usize>,
}

impl Immediates {
    /// Where `element` is, counted in elements of its own width.
    pub(super) fn intern(&mut self, element: &[u8]) -> usize {
        let mut bytes = [0; size_of::<u128>()];
        bytes[..element.len()].copy_from_slice(element);
        let cell = u128::from_ne_bytes(bytes);
        let index = *self.index_of.entry(cell).or_insert_with(|| {
            self.cells.push(cell);
            self.cells.len() - 1
        });
        index * size_of::<u128>() / element.len()
    }

    /// The type of the buffer that they make up.
    pub(super) fn ty(&self) -> TensorType {
        TensorType::new(DType::U8, [self.bytes().len()])
    }

    pub(crate) fn cells(&self) -> &[u128] {
        &self.cells
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.cells)
    }
}
