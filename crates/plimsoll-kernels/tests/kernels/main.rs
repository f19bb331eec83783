//! The kernels, one at a time. `plimsoll-tests` holds whole programs to the reference.

mod decompositions;
mod indexing;
mod linalg;
mod matrix;
mod ordering;
mod polling;
mod short_rows;
mod spectra;
mod stacks;
mod strided;
mod sums;

use plimsoll_ir::{Idiom, Op};
use plimsoll_kernels::{Host, Isa, Kernel, RunContext, Scalar};
use plimsoll_sync::{Pool, Team};
use plimsoll_tensor::{Buffer, Element, Ledger, Owner, Result, Tensor, TensorType};

/// Every region in these tests is an idiom.
struct NoRegions<'a>(Team<'a>);

impl Host for NoRegions<'_> {
    fn call(&mut self, _: usize, _: &[Scalar], _: &mut [Scalar]) -> Result<()> {
        panic!("the idiom was not used")
    }

    fn poll(&mut self) -> Result<()> {
        Ok(())
    }

    fn context(&self) -> Option<RunContext<'_>> {
        Some(RunContext { team: &self.0, is_stopped: &|| false })
    }
}

fn tensor<T: Element>(shape: &[usize], elements: &[T]) -> Tensor {
    Tensor::from_slice(shape, elements, &Ledger::unlimited()).unwrap()
}

/// Runs `op` on one thread and on three, which must give the same bits.
fn run(op: Op, idiom: Idiom, operands: &[&Tensor], results: &[TensorType]) -> Vec<Tensor> {
    let idioms = [idiom];
    let [alone, shared] = [1, 3].map(|threads| run_on(threads, &op, &idioms, operands, results));
    let is_same = alone.iter().zip(&shared).all(|(a, b)| a.bytes() == b.bytes());
    assert!(is_same, "threads change {op:?} of {:?}", operands[0].ty());
    alone
}

/// Runs `op`, with rubbish in its results and its scratch.
fn run_on(
    threads: usize,
    op: &Op,
    idioms: &[Idiom],
    operands: &[&Tensor],
    results: &[TensorType],
) -> Vec<Tensor> {
    let rubbish =
        |len| Buffer::copy_of(&vec![0xFF; len], &Ledger::unlimited(), Owner::Data).unwrap();
    let types = Vec::from_iter(operands.iter().map(|operand| operand.ty()));
    let kernel =
        Kernel::prepare(op, &types, &Vec::from_iter(results), idioms, Isa::detect().unwrap());
    let (kernel, pool) = (kernel.unwrap().for_threads(threads), Pool::new(threads).unwrap());
    let (updated, inputs) = operands.split_at(kernel.updated());
    let mut buffers = Vec::from_iter(results.iter().map(|ty| rubbish(ty.bytes())));
    buffers.iter_mut().zip(updated).for_each(|(buffer, x)| buffer.copy_from_slice(x.bytes()));
    let inputs = Vec::from_iter(inputs.iter().map(|input| input.bytes()));
    let mut outputs = Vec::from_iter(buffers.iter_mut().map(|buffer| &mut **buffer));
    kernel
        .run(
            &inputs,
            &mut outputs,
            &mut rubbish(kernel.scratch_bytes()),
            &mut NoRegions(pool.team()),
        )
        .unwrap();
    results
        .iter()
        .zip(buffers)
        .map(|(ty, buffer)| Tensor::new(ty.clone(), buffer).unwrap())
        .collect()
}

/// The elements of the one result of `op`.
fn apply<T: Element>(op: Op, idiom: Idiom, operands: &[&Tensor], shape: &[usize]) -> Vec<T> {
    run(op, idiom, operands, &[TensorType::new(T::DTYPE, shape)])[0].as_slice().unwrap().to_vec()
}

/// Numbers between −1 and 1 with no pattern.
fn noise(seed: u32) -> impl Iterator<Item = f64> {
    let next = |state: &u32| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    let states = std::iter::successors(Some(seed), next);
    states.map(|state| f64::from(state) / f64::from(u32::MAX / 2) - 1.0)
}

/// Every index into `shape`, in row-major order.
fn indices(shape: &[usize]) -> Vec<Vec<usize>> {
    shape.iter().fold(vec![Vec::new()], |all, &size| {
        all.iter().flat_map(|index| (0..size).map(move |i| [index, &[i][..]].concat())).collect()
    })
}

fn offset(shape: &[usize], index: &[usize]) -> usize {
    shape.iter().zip(index).fold(0, |offset, (size, i)| offset * size + i)
}
