//! A program that applies ops to arrays one element at a time, and so as scalar instructions.

use plimsoll_ir::op::{BinaryOp, Direction, Elementwise, Literal};
use plimsoll_ir::{Builder, Module, Op, ValueId};
use plimsoll_tensor::{BlobStore, DType, Dims, Limits, Result, TensorType};

use crate::elementwise_ops;

/// The elementwise ops that take operands of this type.
pub fn allowed_ops(dtype: DType) -> Vec<Elementwise> {
    elementwise_ops().into_iter().filter(|op| op.result_dtype(dtype).is_ok()).collect()
}

/// A `while` over three arguments of `len` elements, with a result for each of `ops`. Where
/// `constant` is given, it is the bytes of every second operand.
pub fn each_element(
    ops: &[Elementwise],
    dtype: DType,
    len: usize,
    constant: Option<&[u8]>,
    store: &BlobStore,
) -> Module {
    build(ops, &TensorType::new(dtype, [len]), constant, store).expect("the ops take this type")
}

fn splat(builder: &mut Builder, ty: TensorType, element: &[u8]) -> Result<ValueId> {
    builder.apply(Op::Constant(Box::new(Literal::splat(ty, element)?)), &[])
}

fn build(
    ops: &[Elementwise],
    array: &TensorType,
    constant: Option<&[u8]>,
    store: &BlobStore,
) -> Result<Module> {
    let mut builder = Builder::new(store, &Limits::default())?;
    let arguments = builder.begin_region([array; 3])?;
    let mut types = vec![TensorType::scalar(DType::I32)];
    for op in ops {
        types.push(array.with_dtype(op.result_dtype(array.dtype())?));
    }
    let zeros = |ty: &TensorType| splat(&mut builder, ty.clone(), &[0; 16][..ty.dtype().width()]);
    let starts = types.iter().map(zeros).collect::<Result<Vec<_>>>()?;
    let one = splat(&mut builder, types[0].clone(), &1_i32.to_le_bytes())?;
    let len = splat(&mut builder, types[0].clone(), &(array.elements() as i32).to_le_bytes())?;

    // With `!=` in place of `<`, the loop is not unrolled.
    let index = builder.begin_region(&types)?.at(0);
    let goes_on = builder.apply(Direction::Ne, &[index, len])?;
    let condition = builder.end_region(&[goes_on])?;

    let carries = builder.begin_region(&types)?;
    let index = carries.at(0);
    let slice = |whole| builder.apply(Op::DynamicSlice(Dims::from_elem(1, 1)), &[whole, index]);
    let mut operands = arguments.iter().map(slice).collect::<Result<Vec<_>>>()?;
    if let Some(constant) = constant {
        operands[1] = splat(&mut builder, array.with_shape([1]), constant)?;
    }
    let mut next = vec![builder.apply(BinaryOp::Add, &[index, one])?];
    for (&op, results) in ops.iter().zip(carries.iter().skip(1)) {
        let result = builder.apply(op, &operands[..op.arity()])?;
        next.push(builder.apply(Op::DynamicUpdateSlice, &[results, result, index])?);
    }
    let body = builder.end_region(&next)?;

    let results = Vec::from_iter(builder.push(Op::While, &starts, &[condition, body])?.iter());
    let main = builder.end_region(&results[1..])?;
    builder.finish_main(main)
}
