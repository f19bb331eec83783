//! Type inference, which is also where each op's constraints are checked.
//!
//! A symbolic dimension is compatible with any size. Constraints that involve one are checked
//! again when the module is rebuilt with static types.
//!
//! The kernels' unsafe code relies on these rules. `tests/rules.rs` reads each message in this
//! folder, and fails unless some program in `tests/rejected` is refused with it.

mod indexing;
mod layout;
mod linear;
mod regions;
mod routines;

use plimsoll_tensor::{DType, DYNAMIC, Dims, Error, Result, TensorType};
use smallvec::{SmallVec, smallvec};

use crate::op::{Dynamic, Elementwise};
use crate::{Module, Op, RegionId, ValueId};

pub(crate) type Types = SmallVec<[TensorType; 2]>;

/// Returns an invalid-input error unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err($crate::infer::violation(format_args!($($message)*)));
        }
    };
}
pub(crate) use require;

/// The error for a broken rule. It is out of line so that each rule compiles to a test and a call.
#[cold]
#[inline(never)]
pub(crate) fn violation(message: std::fmt::Arguments<'_>) -> Error {
    Error::invalid(message)
}

/// The result types of `op` on `operands` with `regions`.
pub(crate) fn infer(
    module: &Module,
    op: &Op,
    operands: &[ValueId],
    regions: &[RegionId],
) -> Result<Types> {
    let operands: SmallVec<[_; 4]> = operands.iter().map(|&value| module.ty(value)).collect();
    let operands = &operands[..];
    let regions = &regions::Signatures::new(module, regions, op.region_count())?;
    check_storage_only(op, operands)?;
    let single = match op {
        Op::Constant(literal) => {
            require!(!literal.is_packed(), "a packed literal must be written out as its unpacking");
            exactly(operands).map(|[]| literal.ty().clone())?
        }
        Op::Iota { ty, axis } => layout::iota(ty, *axis, exactly(operands)?)?,
        Op::Elementwise(op) => elementwise(*op, operands)?,
        Op::Bitcast(dtype) => layout::bitcast(*dtype, exactly(operands)?)?,
        Op::Broadcast { shape, axes } => layout::broadcast(shape, axes, exactly(operands)?)?,
        Op::Reshape(shape) => layout::reshape(shape, exactly(operands)?)?,
        Op::Transpose(permutation) => layout::transpose(permutation, exactly(operands)?)?,
        Op::Reverse(axes) => layout::reverse(axes, exactly(operands)?)?,
        Op::Slice(axes) => layout::slice(axes, exactly(operands)?)?,
        Op::Pad(axes) => layout::pad(axes, exactly(operands)?)?,
        Op::Concatenate { axis } => layout::concatenate(*axis, operands)?,
        Op::DynamicSlice(sizes) => indexing::dynamic_slice(sizes, operands)?,
        Op::DynamicUpdateSlice => indexing::dynamic_update_slice(operands)?,
        Op::Gather(gather) => indexing::gather(gather, exactly(operands)?)?,
        Op::Scatter(map) => return indexing::scatter(map, operands, regions),
        Op::Reduce(axes) => return regions::reduce(axes, operands, regions),
        Op::ReduceWindow(window) => return regions::reduce_window(window, operands, regions),
        Op::SelectAndScatter(window) => {
            regions::select_and_scatter(window, exactly(operands)?, regions)?
        }
        Op::Sort { axis } => return regions::sort(*axis, operands, regions),
        Op::TopK { k } => return indexing::top_k(*k, exactly(operands)?),
        Op::DotGeneral(dot) => linear::dot_general(dot, exactly(operands)?)?,
        Op::Convolution(conv) => linear::convolution(conv, exactly(operands)?)?,
        Op::Fft(fft) => linear::fft(fft, exactly(operands)?)?,
        Op::Cholesky { .. } => linear::cholesky(exactly(operands)?)?,
        Op::TriangularSolve(solve) => linear::triangular_solve(solve, exactly(operands)?)?,
        Op::Lu => return linear::lu(exactly(operands)?),
        Op::Routine(routine) => return routines::routine(*routine, operands),
        Op::RandomBits { ty, .. } => return random_bits(ty, exactly(operands)?),
        Op::While => return regions::while_loop(operands, regions),
        Op::Case => return regions::case(exactly(operands)?, regions),
        Op::Barrier => return Ok(operands.iter().copied().cloned().collect()),
        Op::Call { results, .. } => return Ok(results.iter().cloned().collect()),
        Op::CustomCall(call) => return Ok(call.results.iter().cloned().collect()),
        Op::DimensionSize { axis } => {
            let [x] = exactly(operands)?;
            check_axes("the dimension", &[*axis], x.rank())?;
            TensorType::scalar(DType::I32)
        }
        Op::Dynamic(op) => return dynamic(op, operands),
        Op::ShapeAssertion(_) => return shape_assertion(operands),
    };
    Ok(smallvec![single])
}

/// No kernel computes with a storage-only type, or makes one other than by a conversion.
fn check_storage_only(op: &Op, operands: &[&TensorType]) -> Result<()> {
    let made = match op {
        Op::Iota { ty, .. } | Op::RandomBits { ty, .. } => Some(ty.dtype()),
        Op::DotGeneral(dot) => Some(dot.dtype),
        Op::Convolution(convolution) => Some(convolution.dtype),
        _ => None,
    };
    let stored = operands.iter().enumerate().filter(|(_, ty)| ty.dtype().is_storage_only());
    let computed = stored.filter(|&(position, _)| !op.only_moves(position, operands.len()));
    for dtype in computed.map(|(_, ty)| ty.dtype()).chain(made) {
        require!(!dtype.is_storage_only(), "it cannot compute with {dtype}, which is only stored");
    }
    Ok(())
}

fn elementwise(op: Elementwise, operands: &[&TensorType]) -> Result<TensorType> {
    require!(operands.len() == op.arity(), "it takes {} operands", op.arity());
    // The first operand of a select is its predicate, and that of a clamp may be a scalar bound. So
    // these two take their type from the second.
    let mut result = operands[usize::from(op.arity() == 3)].clone();
    let dtype = result.dtype();
    for (position, operand) in operands.iter().enumerate() {
        let is_predicate = op == Elementwise::Select && position == 0;
        let expected = if is_predicate { DType::Bool } else { dtype };
        require!(operand.dtype() == expected, "operand {position} is {operand}, not {expected}");
        let may_be_scalar = is_predicate || op == Elementwise::Clamp;
        if !(may_be_scalar && operand.rank() == 0) {
            result = result.with_shape(same_shape(&result, operand)?);
        }
    }
    Ok(result.with_dtype(op.result_dtype(dtype)?))
}

fn random_bits(ty: &TensorType, [state]: [&TensorType; 1]) -> Result<Types> {
    let is_state = state.dtype() == DType::U64 && matches!(state.shape(), [2 | 3]);
    require!(is_state, "the state is {state}, not u64[2] or u64[3]");
    let is_real = ty.dtype().is_integer() || ty.dtype().is_float();
    require!(is_real && ty.is_static(), "it cannot make {ty}");
    Ok(smallvec![state.clone(), ty.clone()])
}

fn dynamic(op: &Dynamic, operands: &[&TensorType]) -> Result<Types> {
    let attributes = op.kind.attribute_operands();
    require!(operands.len() >= attributes, "it takes at least {attributes} operands");
    for operand in &operands[operands.len() - attributes..] {
        let is_shape = operand.dtype().is_integer() && operand.is_static();
        require!(is_shape, "{operand} cannot hold sizes: it must be integers of a static shape");
    }
    require!(!op.results.is_empty(), "it declares no result");
    Ok(op.results.iter().cloned().collect())
}

fn shape_assertion(operands: &[&TensorType]) -> Result<Types> {
    let holds = operands.first().is_some_and(|ty| **ty == TensorType::scalar(DType::Bool));
    require!(holds, "its first operand must be bool[]");
    let are_sizes = operands[1..].iter().all(|ty| ty.rank() == 0 && ty.dtype().is_integer());
    require!(are_sizes, "the inputs of its message must be integer scalars");
    Ok(Types::new())
}

fn exactly<'a, const N: usize>(operands: &[&'a TensorType]) -> Result<[&'a TensorType; N]> {
    let wrong = |_| Error::invalid(format!("it takes {N} operands, not {}", operands.len()));
    operands.try_into().map_err(wrong)
}

/// The size that two dimensions share, if they can be equal. `DYNAMIC` is the largest `usize`, so
/// the lesser of the two is the static one.
fn same_size(a: usize, b: usize) -> Option<usize> {
    (a == b || a == DYNAMIC || b == DYNAMIC).then_some(a.min(b))
}

/// Whether `a` can be at most `b`.
fn fits(a: usize, b: usize) -> bool {
    a == DYNAMIC || a <= b
}

fn same_dims(a: &[usize], b: &[usize]) -> Option<Dims> {
    (a.len() == b.len()).then(|| a.iter().zip(b).map(|(&a, &b)| same_size(a, b)).collect())?
}

fn same_shape(a: &TensorType, b: &TensorType) -> Result<Dims> {
    same_dims(a.shape(), b.shape())
        .ok_or_else(|| Error::invalid(format!("{a} and {b} differ in shape")))
}

/// Whether two types can be equal once their symbolic dimensions are known.
pub fn compatible(a: &TensorType, b: &TensorType) -> bool {
    a.dtype() == b.dtype() && same_dims(a.shape(), b.shape()).is_some()
}

/// Applies `rule` to a static size, and leaves a symbolic one symbolic.
fn resize(size: usize, rule: impl FnOnce(usize) -> i128) -> Result<usize> {
    if size == DYNAMIC {
        return Ok(DYNAMIC);
    }
    let size = rule(size);
    require!(size >= 0, "a dimension of the result would be {size}");
    let representable = usize::try_from(size).ok().filter(|&size| size != DYNAMIC);
    representable.ok_or_else(|| Error::over_limit(format!("a dimension of {size} is too large")))
}

/// Checks that `axes` are distinct and below `rank`.
fn check_axes(what: &str, axes: &[usize], rank: usize) -> Result<()> {
    for (i, axis) in axes.iter().enumerate() {
        require!(*axis < rank, "{what}: axis {axis} is out of range for rank {rank}");
        require!(!axes[..i].contains(axis), "{what}: axis {axis} is given twice");
    }
    Ok(())
}

fn check_one_per_axis(what: &str, count: usize, x: &TensorType) -> Result<()> {
    require!(count == x.rank(), "{what} has {count} entries, but {x} has rank {}", x.rank());
    Ok(())
}

fn pick(shape: &[usize], axes: &[usize]) -> Dims {
    axes.iter().map(|&axis| shape[axis]).collect()
}
