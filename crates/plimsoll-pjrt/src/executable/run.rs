//! One run: from the caller's arrays to new ones.
//!
//! All that can be refused comes first, and donated arrays are taken last, so a refusal loses nothing.

use std::ptr;
use std::sync::Arc;

use plimsoll::{Arena, Error, ErrorKind, Executor, Result, Tensor};
use smallvec::SmallVec;

use super::{Executable, Loaded};
use crate::array::Array;
use crate::backend::Backend;

/// One item for each argument or result. For most programs it needs no heap.
pub(crate) type Few<T> = SmallVec<[T; 4]>;

/// What a run has of one argument.
enum Operand {
    Shared(Arc<Tensor>),
    /// A result overwrites it.
    Owned(Tensor),
    /// For the moment between letting go of a donated array's elements and taking them.
    Released,
}

impl Executable {
    /// Runs the program on `given`. The arguments in the slots that `kept` lists are not donated.
    pub(crate) fn run(
        &self,
        backend: &Backend,
        given: &[&Array],
        kept: &[i64],
    ) -> Result<Few<Array>> {
        let mut executor =
            self.with_loaded(|Loaded { original, spare, .. }| match spare.take() {
                Some(executor) => Ok(executor),
                None => backend.with_room(|| original.fork().map(Box::new)),
            })?;
        let outcome = self.run_on(&mut executor, backend, given, kept);
        // It may have been deleted meanwhile, and then the executor just drops.
        drop(self.with_loaded(|loaded| Ok(loaded.spare.replace(executor))));
        outcome
    }

    fn run_on(
        &self,
        executor: &mut Executor<'static>,
        backend: &Backend,
        given: &[&Array],
        kept: &[i64],
    ) -> Result<Few<Array>> {
        let mut operands = self.operands(executor, given)?;
        let donated = self.donated(given, kept)?;
        let (arrays, mut tensors) = self.room_for_results(executor, backend)?;
        let needs_arena = executor.summary().arena_bytes > 0;
        let mut arena = needs_arena.then(|| self.arena(executor, backend)).transpose()?;

        let outcome = self.take_donations(backend, &donated, &mut operands).and_then(|()| {
            let canceller = (!self.is_brief).then(|| executor.canceller());
            let mut run = || run_lent(executor, arena.as_mut(), &mut operands, &mut tensors);
            match canceller {
                Some(canceller) => (backend.supervise)(&canceller, &mut run),
                None => run(),
            }
        });
        if let Some(arena) = arena {
            backend.arenas.give_back(arena);
        }
        // An interrupted run still returns, with arrays that hold the error. Python can then raise
        // its `KeyboardInterrupt`, which an exception from here would hide.
        let interruption = match outcome {
            Err(error) if error.kind() != ErrorKind::Cancelled => return Err(error),
            outcome => outcome.err(),
        };

        for (array, index) in arrays.iter().zip(&self.results) {
            let Some(index) = *index else { continue };
            let tensor = match self.replaced[index] {
                Some(argument) => operands[argument].take_owned(),
                None => tensors[index].take(),
            };
            let tensor = tensor.expect("each result has a buffer of its own or a donated one");
            array.fill(interruption.clone().map_or(Ok(tensor), Err));
        }
        operands.clear();
        // A donation that no result could use is only freed.
        donated.iter().for_each(|(_, array)| drop(array.donate()));
        Ok(arrays)
    }

    /// The elements of each argument of the program, once their types are checked.
    fn operands(&self, executor: &Executor<'_>, given: &[&Array]) -> Result<Few<Operand>> {
        if given.len() != self.arguments.len() {
            let (needed, given) = (self.arguments.len(), given.len());
            return Err(Error::invalid(format!(
                "the program takes {needed} arguments, not {given}"
            )));
        }
        let tensors = given.iter().zip(&self.arguments).filter(|(_, index)| index.is_some());
        let read = |((array, _), port): ((&&Array, _), &plimsoll::Port)| {
            let (name, ty) = (port.name(), port.ty());
            let tensor = array.read().map_err(|error| error.at(format_args!("`{name}`")))?;
            if tensor.ty() != ty {
                return Err(Error::invalid(format!(
                    "`{name}` is {ty}, but was given {}",
                    tensor.ty()
                )));
            }
            Ok(Operand::Shared(tensor))
        };
        tensors.zip(executor.arguments()).map(read).collect()
    }

    /// The arrays that this run is to consume, with their indices in the program, in order.
    fn donated<'a>(&self, given: &[&'a Array], kept: &[i64]) -> Result<Few<(usize, &'a Array)>> {
        let is_kept = |slot: usize| kept.contains(&(slot as i64));
        let slots = self.arguments.iter().enumerate();
        let slots = slots.filter_map(|(slot, index)| Some((slot, (*index)?)));
        let slots = slots.filter(|&(slot, index)| self.is_donated[index] && !is_kept(slot));
        let donated: Few<_> = slots.map(|(slot, index)| (index, given[slot])).collect();
        if donated.is_empty() {
            return Ok(donated);
        }
        let mut addresses: Few<_> = given.iter().map(|&array| ptr::from_ref(array)).collect();
        addresses.sort_unstable();
        for &(index, array) in &donated {
            let first = addresses.partition_point(|&other| other < ptr::from_ref(array));
            if addresses.get(first + 1) == Some(&ptr::from_ref(array)) {
                let message =
                    format!("argument {index} is donated, and its buffer is passed twice");
                return Err(Error::invalid(message));
            }
        }
        Ok(donated)
    }

    /// An array for each result that the caller receives, and a tensor for each result of the
    /// program that overwrites no argument.
    fn room_for_results(
        &self,
        executor: &Executor<'_>,
        backend: &Backend,
    ) -> Result<(Few<Array>, Few<Option<Tensor>>)> {
        let (mut arrays, mut tensors) = (Few::with_capacity(self.results.len()), Few::new());
        for index in &self.results {
            let Some(index) = *index else {
                arrays.push(Array::token(backend)?);
                continue;
            };
            let port = &executor.results()[index];
            let zeros =
                || backend.zeros(port.ty()).map_err(|e| e.at(format_args!("`{}`", port.name())));
            arrays.push(Array::unfilled(backend, port.ty())?);
            tensors.push(self.replaced[index].is_none().then(zeros).transpose()?);
        }
        Ok((arrays, tensors))
    }

    /// An arena that fits `executor`. If there is no room for one, it becomes an executor of a
    /// plan that needs less.
    fn arena(&self, executor: &mut Executor<'static>, backend: &Backend) -> Result<Arena> {
        let mut arena = backend.arenas.take().unwrap_or_else(|| backend.runtime.arena());
        let Err(refusal) = arena.fit(executor) else { return Ok(arena) };
        arena = backend.runtime.arena();
        *executor = self.refit(backend, 0)?.ok_or(refusal)?;
        arena.fit(executor).map(|()| arena)
    }

    /// Makes the run the only owner of each argument that a result overwrites. One that was not
    /// donated after all, or that a view or another run is reading, is copied.
    fn take_donations(
        &self,
        backend: &Backend,
        donated: &[(usize, &Array)],
        operands: &mut [Operand],
    ) -> Result<()> {
        let donor = |index| donated.binary_search_by_key(&index, |&(index, _)| index).ok();
        let taken = self.replaced.iter().flatten().try_for_each(|&index| {
            let tensor = match (donor(index), &operands[index]) {
                (None, Operand::Shared(tensor)) => backend.copy_of(tensor)?,
                (Some(at), _) => {
                    let array = donated[at].1;
                    operands[index] = Operand::Released;
                    array.donate().map_or_else(|| backend.copy_of(&*array.read()?), Ok)?
                }
                (None, _) => unreachable!("one result at most overwrites an argument"),
            };
            operands[index] = Operand::Owned(tensor);
            Ok(())
        });
        if taken.is_err() {
            // There was no room for a copy. Nothing has been written, so all can be put back.
            for &(index, array) in donated.iter().filter(|(_, array)| array.is_deleted()) {
                operands[index].take_owned().into_iter().for_each(|tensor| array.fill(Ok(tensor)));
            }
        }
        taken
    }
}

impl Operand {
    fn take_owned(&mut self) -> Option<Tensor> {
        match std::mem::replace(self, Self::Released) {
            Self::Owned(tensor) => Some(tensor),
            Self::Shared(_) | Self::Released => None,
        }
    }
}

fn run_lent(
    executor: &mut Executor<'static>,
    arena: Option<&mut Arena>,
    operands: &mut [Operand],
    results: &mut [Option<Tensor>],
) -> Result<()> {
    let mut loan = executor.lend();
    if let Some(arena) = arena {
        loan = loan.arena(arena);
    }
    for (index, operand) in operands.iter_mut().enumerate() {
        loan = match operand {
            Operand::Shared(tensor) => loan.argument_bytes(index, tensor.bytes()),
            Operand::Owned(tensor) => loan.argument_bytes_mut(index, tensor.bytes_mut()),
            Operand::Released => loan,
        };
    }
    for (index, result) in results.iter_mut().enumerate() {
        if let Some(tensor) = result {
            loan = loan.result_bytes(index, tensor.bytes_mut());
        }
    }
    loan.run()
}
