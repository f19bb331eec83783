//! Tensors as MLIR stores them: the bytes of hex text, and of bytecode.

use plimsoll_ir::op::Literal;
use plimsoll_tensor::{Buffer, DType, Limits, Owner, Result, TensorType};

use crate::{Context, Parameter};

/// Unpacking this many truth values takes some tens of microseconds.
const BITS_PER_POLL: usize = 1 << 16;

/// The tensor that `bytes` stand for, if they are one repeated element or packed truth values.
pub(crate) fn abbreviated_literal(
    ty: &TensorType,
    bytes: &[u8],
    context: &Context<'_>,
) -> Result<Option<Literal>> {
    if ty.dtype() == DType::Bool {
        if let [byte @ (0 | 0xFF)] = bytes {
            return Literal::splat(ty.clone(), &[byte & 1]).map(Some);
        }
        // VHLO and older releases of MLIR pack eight to a byte.
        if bytes.len() != ty.bytes() && bytes.len() == ty.bytes().div_ceil(8) {
            let mut buffer = Buffer::zeroed(ty.bytes(), context.store.ledger(), Owner::Constants)?;
            for (index, element) in buffer.iter_mut().enumerate() {
                if index % BITS_PER_POLL == 0 {
                    context.watch.check()?;
                }
                *element = bytes[index / 8] >> (index % 8) & 1;
            }
            return Literal::dense(ty.clone(), context.store.intern(buffer)?).map(Some);
        }
    }
    (bytes.len() == ty.dtype().width()).then(|| Literal::splat(ty.clone(), bytes)).transpose()
}

/// An attribute's tensor as a list, if it is a few integers or pairs of them, as a padding is.
/// `hold` is first told how many there are.
pub(crate) fn short_list(
    literal: &Literal,
    limits: &Limits,
    hold: impl FnOnce(usize) -> Result<()>,
) -> Result<Option<Parameter>> {
    let ty = literal.ty();
    if ty.dtype().real_part().is_float() || ty.shape().iter().any(|&size| size > limits.rank) {
        return Ok(None);
    }
    let row = |start: usize, len: usize| {
        let integers = (start..start + len).filter_map(|index| literal.integer(index));
        Parameter::List(integers.map(Parameter::Integer).collect())
    };
    match *ty.shape() {
        [len] => hold(len).map(|()| Some(row(0, len))),
        [rows, 2] => {
            hold(2 * rows)?;
            Ok(Some(Parameter::List((0..rows).map(|i| row(2 * i, 2)).collect())))
        }
        _ => Ok(None),
    }
}
