//! [`Kernel`]: any one op on dense tensors. This file picks the op's family.

use get_size2::{GetSize, GetSizeTracker};
use plimsoll_ir::op::Routine;
use plimsoll_ir::{Idiom, Op};
use plimsoll_tensor::{Error, Result, TensorType};

use crate::dense::call::{Call, Meter, Scratch};
use crate::dense::{Host, OpKernel};
use crate::isa::Isa;
use crate::product::GeneralProduct;
use crate::{elementwise, fft, indexing, linalg, movement, random, reduce, sort};

/// One op, prepared for operands of fixed types.
#[derive(Debug)]
pub struct Kernel {
    inner: Box<dyn OpKernel>,
    inner_bytes: usize,
    updated: usize,
    threads: usize,
}

impl GetSize for Kernel {
    fn get_heap_size_with_tracker<T: GetSizeTracker>(&self, tracker: T) -> (usize, T) {
        (self.inner_bytes, tracker)
    }
}

/// Stands for any op whose results are all empty.
#[derive(Debug, GetSize)]
struct Nothing;

impl OpKernel for Nothing {
    fn run(&self, _: Call<'_, '_>) -> Result<()> {
        Ok(())
    }
}

impl Kernel {
    /// Prepares `op`, whose types must be static and verified, with an idiom for each region.
    /// Constants, control flow, calls and the ops of symbolic shapes have no kernel.
    ///
    /// A scatter's updates may have size 1 along an axis that counts windows, and then repeat.
    ///
    /// What it allocates depends on the operands' ranks, never on their sizes.
    pub fn prepare(
        op: &Op,
        operands: &[&TensorType],
        results: &[&TensorType],
        idioms: &[Idiom],
        isa: Isa,
    ) -> Result<Self> {
        let updated = match op {
            Op::DynamicUpdateSlice | Op::Scatter(_) => results.len(),
            _ => 0,
        };
        let kernel = match results.iter().all(|ty| ty.elements() == 0) {
            true => Self::new(Nothing),
            false => Self::choose(op, operands, results, idioms, isa)?,
        };
        Ok(Self { updated, ..kernel })
    }

    fn choose(
        op: &Op,
        operands: &[&TensorType],
        results: &[&TensorType],
        idioms: &[Idiom],
        isa: Isa,
    ) -> Result<Self> {
        use movement::Rearrange;
        let (x, result) = (operands.first().unwrap_or(&results[0]), results[0]);
        let idiom = |region: usize| idioms.get(region).unwrap_or(&Idiom::Opaque);
        let inputs = &operands[..results.len().min(operands.len())];
        Ok(match op {
            Op::Iota { ty, axis } => Self::new(movement::Iota::new(ty, *axis)),
            Op::Elementwise(op) => Self::new(elementwise::Map::new(*op, operands, result)?),
            Op::Bitcast(to) if let Some(kernel) = crate::regroup::Regroup::new(x.dtype(), *to) => {
                Self::new(kernel)
            }
            Op::Bitcast(_) | Op::Reshape(_) => Self::new(movement::Reinterpret),
            Op::Broadcast { axes, .. } => Self::new(Rearrange::broadcast(x, axes, result)),
            Op::Transpose(order) => Self::new(Rearrange::transpose(x, order, result)),
            Op::Reverse(axes) => Self::new(Rearrange::reverse(x, axes)),
            Op::Slice(axes) => Self::new(Rearrange::slice(x, axes, result)),
            Op::Pad(axes) => Self::new(movement::Pad::new(x, axes, result)),
            Op::Concatenate { axis } => Self::new(movement::Concatenate::new(*axis, result)),
            Op::DynamicSlice(_) => Self::new(indexing::DynamicWindow::slice(operands, result)),
            Op::DynamicUpdateSlice => Self::new(indexing::DynamicWindow::update(operands)),
            Op::Gather(gather) => Self::new(indexing::Gather::new(gather, operands, result, isa)),
            Op::Scatter(map) => Self::new(indexing::Scatter::new(map, operands, idiom(0), isa)),
            Op::Reduce(axes) => match reduce::TreeReduce::new(axes, inputs, idiom(0)) {
                Some(tree) => Self::new(tree),
                None => Self::new(reduce::Reduce::new(axes, inputs, result, idiom(0))),
            },
            Op::ReduceWindow(window) => match reduce::Cumulative::new(window, inputs, idiom(0)) {
                Some(cumulative) => Self::new(cumulative),
                None => Self::new(reduce::ReduceWindow::new(window, inputs, result, idiom(0))),
            },
            Op::SelectAndScatter(window) => Self::new(reduce::SelectAndScatter::new(
                window,
                [x, operands[1]],
                [idiom(0), idiom(1)],
            )?),
            Op::Sort { axis } => Self::new(sort::Sort::new(*axis, inputs, idiom(0))),
            Op::TopK { k } => Self::new(sort::TopK::new(*k, x, isa)),
            Op::DotGeneral(dot) => Self::new(GeneralProduct::dot(dot, [x, operands[1]], result)),
            Op::Convolution(conv) => {
                Self::new(GeneralProduct::convolution(conv, [x, operands[1]], result))
            }
            Op::Fft(fft) => Self::new(fft::Fft::new(fft, x, result, isa)),
            Op::Cholesky { lower } => Self::new(linalg::Linalg::cholesky(*lower, x, isa)),
            Op::TriangularSolve(solve) => Self::new(linalg::Linalg::solve(*solve, result, isa)),
            Op::Lu => Self::new(linalg::Linalg::lu(x, isa)),
            Op::Routine(Routine::CsrProduct) => {
                Self::new(linalg::CsrProduct::new(operands, result, isa))
            }
            Op::Routine(routine) => {
                Self::new(linalg::Decomposition::new(*routine, operands, results, isa))
            }
            Op::RandomBits { algorithm, ty } => Self::new(random::RandomBits::new(*algorithm, ty)),
            Op::Constant(_)
            | Op::While
            | Op::Case
            | Op::Barrier
            | Op::Call { .. }
            | Op::CustomCall(_)
            | Op::DimensionSize { .. }
            | Op::Dynamic(_)
            | Op::ShapeAssertion(_) => {
                return Err(Error::unsupported(format!("{} has no kernel", op.name())));
            }
        })
    }

    fn new(inner: impl OpKernel + GetSize + 'static) -> Self {
        Self { inner_bytes: inner.get_size(), inner: Box::new(inner), updated: 0, threads: 1 }
    }

    /// The same kernel, with scratch to share its work among this many of its host's threads. That
    /// changes no bit of its results.
    #[must_use]
    pub fn for_threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// The scratch that [`run`](Self::run) needs.
    pub fn scratch_bytes(&self) -> usize {
        self.inner.scratch_bytes() + self.inner.task_scratch_bytes(self.threads)
    }

    /// How many of the first outputs arrive holding the first operands, to be updated in place.
    /// Those operands are left out of the inputs.
    pub fn updated(&self) -> usize {
        self.updated
    }

    /// Whether [`run`](Self::run) may pass this region to [`Host::call`].
    pub fn calls_region(&self, region: usize) -> bool {
        self.inner.calls_region(region)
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
        let (scratch, meter) = (Scratch(scratch), Meter::new(host, self.threads));
        self.inner.run(Call { inputs, outputs, scratch, meter })
    }
}
