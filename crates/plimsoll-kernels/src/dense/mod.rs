//! What the kernels on dense tensors share. Only [`share`] has unsafe code.
//!
//! [`call`] has the operands, the scratch and the polling, [`share`] the threads, [`walk`] the loop
//! nests, [`runs`] the copying of many short runs, and [`window`] the sliding windows.

pub(crate) mod call;
pub(crate) mod runs;
pub(crate) mod share;
pub(crate) mod walk;
pub(crate) mod window;

use std::fmt::Debug;

use plimsoll_tensor::Result;

use self::call::Call;
use crate::bytes::Scalar;
use crate::strided::RunContext;

/// What a kernel needs of whoever runs it.
pub trait Host {
    /// Runs region `region` of the op on scalars.
    fn call(&mut self, region: usize, arguments: &[Scalar], results: &mut [Scalar]) -> Result<()>;

    /// Fails if the run was cancelled. A kernel calls it about once a millisecond.
    fn poll(&mut self) -> Result<()>;

    /// The threads that a kernel may share its work with.
    fn context(&self) -> Option<RunContext<'_>> {
        None
    }
}

/// The part of a [`Kernel`](crate::Kernel) that differs from op to op.
pub(crate) trait OpKernel: Debug + Send + Sync {
    fn run(&self, call: Call<'_, '_>) -> Result<()>;

    fn scratch_bytes(&self) -> usize {
        0
    }

    /// The scratch that it needs besides, for the tasks among which it shares its work.
    fn task_scratch_bytes(&self, _threads: usize) -> usize {
        0
    }

    fn calls_region(&self, _region: usize) -> bool {
        false
    }
}
