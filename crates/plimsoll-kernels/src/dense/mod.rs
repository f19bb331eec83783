//! What the kernels on dense tensors share. They are safe code, and run on one thread.
//!
//! [`call`] has the operands, the scratch and the polling, [`walk`] the loop nests, and [`window`]
//! the sliding windows.

pub(crate) mod call;
pub(crate) mod walk;
pub(crate) mod window;

use std::fmt::Debug;

use plimsoll_tensor::Result;

use self::call::Call;
use crate::bytes::Scalar;

/// What a kernel needs of whoever runs it.
pub trait Host {
    /// Runs region `region` of the op on scalars.
    fn call(&mut self, region: usize, arguments: &[Scalar], results: &mut [Scalar]) -> Result<()>;

    /// Fails if the run was cancelled. A kernel calls it about once a millisecond.
    fn poll(&mut self) -> Result<()>;
}

/// The part of a [`Kernel`](crate::Kernel) that differs from op to op.
pub(crate) trait OpKernel: Debug + Send + Sync {
    fn run(&self, call: Call<'_, '_>) -> Result<()>;

    fn scratch_bytes(&self) -> usize {
        0
    }

    fn calls_region(&self, _region: usize) -> bool {
        false
    }
}
