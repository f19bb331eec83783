//! Simple kernels for every op and element type: the reference, and what no tuned kernel covers.
//!
//! Data moves by element width. Short sums run in index order in their own type, as the StableHLO
//! interpreter's do; sums of halves, and long sums of `f32`, run in a wider type. Either way the
//! order depends on shapes alone.

mod call;
mod combine;
mod element;
mod fft;
mod fold;
mod indexing;
mod layout;
mod linalg;
mod number;
mod product;
mod random;
mod reduce;
mod select_and_scatter;
mod simd;
mod sort;
mod walk;
mod window;

use std::fmt::Debug;

use call::Call;
pub(crate) use element::ElementKernel;
use get_size2::{GetSize, GetSizeTracker};
use plimsoll_ir::{Idiom, Op};
use plimsoll_tensor::{Error, Result, TensorType};

/// One element's little-endian bytes, zero-extended.
pub type Scalar = u128;

/// What a kernel needs of whoever runs it.
pub trait Host {
    /// Runs region `region` of the op on scalars.
    fn call(&mut self, region: usize, arguments: &[Scalar], results: &mut [Scalar]) -> Result<()>;

    /// Fails if the run was cancelled. Long kernels call it about every million operations.
    fn poll(&mut self) -> Result<()>;
}

/// One op, prepared for operands of fixed types.
#[derive(Debug)]
pub struct Kernel {
    routine: Box<dyn Routine>,
    routine_bytes: usize,
    updated: usize,
}

impl GetSize for Kernel {
    fn get_heap_size_with_tracker<T: GetSizeTracker>(&self, tracker: T) -> (usize, T) {
        (self.routine_bytes, tracker)
    }
}

/// The part of a [`Kernel`] that differs from op to op.
trait Routine: Debug + Send + Sync {
    fn run(&self, call: Call<'_, '_>) -> Result<()>;

    fn scratch_bytes(&self) -> usize {
        0
    }

    fn calls_region(&self, _region: usize) -> bool {
        false
    }
}

/// Stands for any op whose results are all empty.
#[derive(Debug, GetSize)]
struct Nothing;

impl Routine for Nothing {
    fn run(&self, _: Call<'_, '_>) -> Result<()> {
        Ok(())
    }
}

impl Kernel {
    /// Prepares `op`, whose types must be static and verified, with an idiom for each region.
    /// Constants, control flow, calls and the ops of symbolic shapes have no kernel.
    ///
    /// What it allocates depends on the operands' ranks, never on their sizes.
    pub fn prepare(
        op: &Op,
        operands: &[&TensorType],
        results: &[&TensorType],
        idioms: &[Idiom],
        _isa: crate::Isa,
    ) -> Result<Self> {
        let updated = match op {
            Op::DynamicUpdateSlice | Op::Scatter(_) => results.len(),
            _ => 0,
        };
        let kernel = match results.iter().all(|ty| ty.elements() == 0) {
            true => Self::new(Nothing),
            false => Self::choose(op, operands, results, idioms)?,
        };
        Ok(Self { updated, ..kernel })
    }

    fn choose(
        op: &Op,
        operands: &[&TensorType],
        results: &[&TensorType],
        idioms: &[Idiom],
    ) -> Result<Self> {
        use layout::Rearrange;
        let (x, result) = (operands.first().unwrap_or(&results[0]), results[0]);
        let idiom = |region: usize| idioms.get(region).unwrap_or(&Idiom::Opaque);
        let inputs = &operands[..results.len().min(operands.len())];
        Ok(match op {
            Op::Iota { ty, axis } => Self::new(layout::Iota::new(ty, *axis)),
            Op::Elementwise(op) => Self::new(element::Map::new(*op, operands, result)?),
            Op::Bitcast(_) | Op::Reshape(_) => Self::new(layout::Reinterpret),
            Op::Broadcast { axes, .. } => Self::new(Rearrange::broadcast(x, axes, result)),
            Op::Transpose(order) => Self::new(Rearrange::transpose(x, order, result)),
            Op::Reverse(axes) => Self::new(Rearrange::reverse(x, axes)),
            Op::Slice(axes) => Self::new(Rearrange::slice(x, axes, result)),
            Op::Pad(axes) => Self::new(layout::Pad::new(x, axes, result)),
            Op::Concatenate { axis } => Self::new(layout::Concatenate::new(*axis, result)),
            Op::DynamicSlice(_) => Self::new(indexing::DynamicWindow::slice(operands, result)),
            Op::DynamicUpdateSlice => Self::new(indexing::DynamicWindow::update(operands)),
            Op::Gather(gather) => Self::new(indexing::Gather::new(gather, operands, result)),
            Op::Scatter(map) => Self::new(indexing::Scatter::new(map, operands, idiom(0))),
            Op::Reduce(axes) => Self::new(reduce::Reduce::new(axes, inputs, result, idiom(0))),
            Op::ReduceWindow(window) => match reduce::Cumulative::new(window, inputs, idiom(0)) {
                Some(cumulative) => Self::new(cumulative),
                None => Self::new(reduce::ReduceWindow::new(window, inputs, result, idiom(0))),
            },
            Op::SelectAndScatter(window) => Self::new(select_and_scatter::SelectAndScatter::new(
                window,
                [x, operands[1]],
                [idiom(0), idiom(1)],
            )?),
            Op::Sort { axis } => Self::new(sort::Sort::new(*axis, inputs, idiom(0))),
            Op::TopK { k } => Self::new(sort::TopK::new(*k, x)),
            Op::DotGeneral(dot) => Self::new(product::Product::dot(dot, [x, operands[1]], result)),
            Op::Convolution(conv) => {
                Self::new(product::Product::convolution(conv, [x, operands[1]], result))
            }
            Op::Fft(fft) => Self::new(fft::Fft::new(fft, x, result)),
            Op::Cholesky { lower } => Self::new(linalg::Linalg::cholesky(*lower, x)),
            Op::TriangularSolve(solve) => Self::new(linalg::Linalg::solve(*solve, result)),
            Op::Lu => Self::new(linalg::Linalg::lu(x)),
            Op::RandomBits { algorithm, ty } => Self::new(random::RandomBits::new(*algorithm, ty)),
            Op::Constant(_)
            | Op::While
            | Op::Case
            | Op::Call { .. }
            | Op::CustomCall(_)
            | Op::DimensionSize { .. }
            | Op::Dynamic(_)
            | Op::ShapeAssertion(_) => {
                return Err(Error::unsupported(format!("{} has no kernel", op.name())));
            }
        })
    }

    fn new(routine: impl Routine + GetSize + 'static) -> Self {
        Self { routine_bytes: routine.get_size(), routine: Box::new(routine), updated: 0 }
    }

    /// The scratch that [`run`](Self::run) needs.
    pub fn scratch_bytes(&self) -> usize {
        self.routine.scratch_bytes()
    }

    /// How many of the first outputs arrive holding the first operands, to be updated in place.
    /// Those operands are left out of the inputs.
    pub fn updated(&self) -> usize {
        self.updated
    }

    /// Whether [`run`](Self::run) may pass this region to [`Host::call`].
    pub fn calls_region(&self, region: usize) -> bool {
        self.routine.calls_region(region)
    }

    /// Runs the op on dense row-major tensors, each aligned to its element type. `scratch` is
    /// aligned to 64 bytes. Outputs and scratch may arrive with anything in them.
    pub fn run(
        &self,
        inputs: &[&[u8]],
        outputs: &mut [&mut [u8]],
        scratch: &mut [u8],
        host: &mut dyn Host,
    ) -> Result<()> {
        self.routine.run(Call::new(inputs, outputs, scratch, host))
    }
}
