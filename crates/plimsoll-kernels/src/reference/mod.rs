//! A slow and obvious implementation of every op, which tests hold the kernels to.
//!
//! It follows the StableHLO specification one element at a time, and shares no code with the rest
//! of this crate. Floats are computed in `f64`. It must run in the CPU's default mode, since it
//! flushes subnormal numbers by hand, and so checks what the kernels get from the hardware.

mod array;
mod elementwise;
mod functions;
mod indexing;
mod linear;
mod movement;
mod random;
mod reduction;

pub use array::{Array, Bits, Value};
use plimsoll_ir::Op;
use plimsoll_sync::Subnormals;
use plimsoll_tensor::TensorType;

/// The regions of the op that is being evaluated.
pub trait Regions {
    /// Runs one of them on scalars.
    fn call(&mut self, region: usize, arguments: &[Bits]) -> Vec<Bits>;

    /// Whether it only adds its two arguments. A sum of floats is then rounded once, at its end.
    fn is_sum(&self, region: usize) -> bool;
}

/// The results of `op`, which has been verified to give `types`.
///
/// # Panics
/// On control flow, calls and the ops of symbolic shapes, which are an interpreter's business.
/// Also on LAPACK's decompositions. They have many right answers, so their tests check the
/// equations that define them.
pub fn evaluate(
    op: &Op,
    operands: &[&Array],
    types: &[TensorType],
    regions: &mut dyn Regions,
    subnormals: Subnormals,
) -> Vec<Array> {
    let (ty, x) = (&types[0], || operands[0]);
    let one = match op {
        Op::Constant(literal) => Array::from_bytes(ty, |at| literal.element(at)),
        Op::Iota { axis, .. } => Array::from_values(ty, |at| Value::Integer(at[*axis] as i128)),
        Op::Elementwise(op) => elementwise::map(*op, operands, ty, subnormals),
        Op::Bitcast(_) | Op::Reshape(_) => movement::reinterpret(x(), ty),
        Op::Broadcast { axes, .. } => movement::broadcast(x(), axes, ty),
        Op::Transpose(order) => movement::transpose(x(), order, ty),
        Op::Reverse(axes) => movement::reverse(x(), axes),
        Op::Slice(axes) => movement::slice(x(), axes, ty),
        Op::Pad(axes) => movement::pad(x(), operands[1], axes, ty),
        Op::Concatenate { axis } => movement::concatenate(operands, *axis, ty),
        Op::DynamicSlice(_) => indexing::dynamic_slice(x(), &operands[1..], ty),
        Op::DynamicUpdateSlice => indexing::dynamic_update_slice(x(), operands[1], &operands[2..]),
        Op::Gather(gather) => indexing::gather(gather, x(), operands[1], ty),
        Op::Scatter(map) => return indexing::scatter(map, operands, regions),
        Op::Reduce(axes) => return reduction::reduce(axes, operands, types, regions),
        Op::ReduceWindow(window) => return reduction::windows(window, operands, types, regions),
        Op::SelectAndScatter(window) => reduction::select_and_scatter(window, operands, regions),
        Op::Sort { axis } => return reduction::sort(*axis, operands, regions),
        Op::TopK { .. } => return reduction::top_k(x(), types),
        Op::DotGeneral(dot) => linear::dot(dot, x(), operands[1], ty),
        Op::Convolution(convolution) => linear::convolve(convolution, x(), operands[1], ty),
        Op::Fft(fft) => linear::fft(fft, x(), ty),
        Op::Cholesky { lower } => linear::cholesky(x(), *lower),
        Op::TriangularSolve(how) => linear::solve(*how, x(), operands[1]),
        Op::Lu => return linear::lu(x(), types),
        Op::RandomBits { algorithm, ty } => return random::bits(*algorithm, x(), ty),
        Op::Barrier => return operands.iter().copied().cloned().collect(),
        Op::Routine(_)
        | Op::While
        | Op::Case
        | Op::Call { .. }
        | Op::CustomCall(_)
        | Op::DimensionSize { .. }
        | Op::Dynamic(_)
        | Op::ShapeAssertion(_) => panic!("{} has no reference", op.name()),
    };
    vec![one]
}
