//! Steps through a plan.
//!
//! This is where the arena is sliced. It is sound because of what the planner guarantees and its
//! checker proves: what a step writes overlaps nothing else that it uses, except where its kernel
//! allows that, and only the arena and exclusive storage are ever written.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::{ptr, slice};

use plimsoll_kernels::{Host, Scalar};
use plimsoll_kernels::{RunContext, ScalarOp, Span};
use plimsoll_sync::{FloatMode, Pool, Team, Watch};
use plimsoll_tensor::{Error, Result};

use super::Slot;
use crate::graph::{Call, Callee};
use crate::plan::{Action, Shared};

/// Reading the clock costs as much as an iteration of a small loop.
const ITERATIONS_PER_CHECK: u64 = 256;

/// Runs `plan`. `slots` were checked against it, and `table` has a span for each of its bases and
/// places.
pub(super) fn run(
    plan: &Shared,
    arena: &mut [u8],
    slots: &mut [Slot<'_>],
    table: &mut [Span],
    pool: &Pool,
    watch: &Watch,
) -> Result<()> {
    let (spans, bases) = table.split_at_mut(plan.code.places.len());
    let arena = if arena.is_empty() { Span::EMPTY } else { Span::exclusive(arena) };
    let own = [arena, Span::shared(bytemuck::cast_slice(&plan.code.immediates))];
    let slots = slots.iter_mut().map(|slot| match slot.bytes_mut() {
        Some(bytes) => Span::exclusive(bytes),
        None => Span::shared(slot.bytes()),
    });
    let constants = plan.constants.iter().map(|blob| Span::shared(blob));
    bases
        .iter_mut()
        .zip(own.into_iter().chain(slots).chain(constants))
        .for_each(|(base, span)| *base = span);
    for (span, place) in spans.iter_mut().zip(&plan.code.places) {
        *span = bases[place.base].part(place.offset, place.len);
    }

    // A plan for fewer threads has no scratch for the others.
    let team = if pool.threads() <= plan.threads { pool.team() } else { Team::alone() };
    let context = RunContext { team: &team, is_stopped: &|| watch.is_stopped() };
    let spans = Cell::from_mut(spans).as_slice_of_cells();
    watch.check()?;
    let mut machine =
        Machine { plan, spans, context, watch, callers_mode: FloatMode::current(), iterations: 0 };
    plan.subnormals.during(|| machine.run_from(0).map(drop))
}

struct Machine<'a> {
    plan: &'a Shared,
    /// One for each place. Only those that a call lends to its callee ever change.
    spans: &'a [Cell<Span>],
    context: RunContext<'a>,
    watch: &'a Watch,
    callers_mode: FloatMode,
    iterations: u64,
}

impl<'a> Machine<'a> {
    /// Runs to the end, or to the return of a region, whose results it gives.
    fn run_from(&mut self, mut next: usize) -> Result<&'a [Cell<Span>]> {
        let code = &self.plan.code;
        while let Some(step) = code.steps.get(next) {
            let cells = &self.spans[step.places.clone()];
            next += 1;
            // SAFETY: the spans are those of the step's uses, as the module describes, and stay
            // borrowed by `run`.
            unsafe {
                match &step.action {
                    Action::Scalars(ops) => {
                        ScalarOp::run_all(&code.scalars[ops.clone()], fixed(cells));
                    }
                    Action::Fused(fused) => {
                        fused.run(fixed(cells), self.context);
                        self.watch.check()?;
                    }
                    Action::Product(product) => {
                        product.run(fixed(cells), self.context);
                        self.watch.check()?;
                    }
                    Action::Call(call) => {
                        self.call(call, cells)?;
                        self.watch.check()?;
                        next = call.end.map_or(next, |end| code.labels[end]);
                    }
                    Action::Copy => {
                        cells[1].get().bytes_mut().copy_from_slice(cells[0].get().bytes());
                    }
                    Action::Assert(message) if load(&cells[0]) == 0 => {
                        return Err(failure(message, &cells[1..]));
                    }
                    Action::Assert(_) => {}
                    Action::Jump(label) => next = code.labels[*label],
                    Action::JumpUnless(label) if cells[0].get().start().read() == 0 => {
                        next = code.labels[*label];
                    }
                    Action::JumpUnless(_) => {}
                    Action::Repeat(label) => next = self.repeat(code.labels[*label], next)?,
                    Action::Switch(labels) => {
                        // As an unsigned number, a negative index is out of range too.
                        let index = load(&cells[0]).min(labels.len() as Scalar - 2);
                        next = code.labels[labels[index as usize]];
                    }
                    Action::Return => return Ok(cells),
                }
            }
        }
        Ok(&[])
    }

    /// Goes round the loop of the steps `start..end`, and returns the step to run next. A loop of
    /// scalars alone is finished here, where nothing is looked up twice.
    fn repeat(&mut self, start: usize, end: usize) -> Result<usize> {
        self.count_iteration()?;
        let (code, spans) = (&self.plan.code, self.spans);
        let [test, exit, body, _] = &code.steps[start..end] else { return Ok(start) };
        let (Action::Scalars(test_ops), Action::JumpUnless(_), Action::Scalars(body_ops)) =
            (&test.action, &exit.action, &body.action)
        else {
            return Ok(start);
        };
        let (test_ops, body_ops) =
            (&code.scalars[test_ops.clone()], &code.scalars[body_ops.clone()]);
        let [test, exit, body] = [test, exit, body].map(|step| &spans[step.places.clone()]);
        // SAFETY: as in `run_from`, whose steps these are.
        unsafe {
            let goes_on = exit[0].get().start();
            loop {
                ScalarOp::run_all(test_ops, fixed(test));
                if goes_on.read() == 0 {
                    return Ok(end);
                }
                ScalarOp::run_all(body_ops, fixed(body));
                self.count_iteration()?;
            }
        }
    }

    #[inline]
    fn count_iteration(&mut self) -> Result<()> {
        self.iterations += 1;
        if self.iterations > self.plan.loop_iterations {
            let limit = self.plan.loop_iterations;
            return Err(Error::over_limit(format!(
                "the run's loops passed the limit of {limit} iterations"
            )));
        }
        if self.iterations.is_multiple_of(ITERATIONS_PER_CHECK) {
            Ok(self.watch.check()?)
        } else {
            Ok(())
        }
    }

    /// # Safety
    /// `cells` must be the call's own.
    #[inline(never)]
    unsafe fn call(&mut self, call: &Call, cells: &'a [Cell<Span>]) -> Result<()> {
        let (cells, lent) = cells.split_at(cells.len() - call.outputs);
        lent.iter().zip(&cells[call.inputs..]).for_each(|(lent, output)| lent.set(output.get()));
        // SAFETY: a span has the layout of a slice, and no output overlaps another use. The callee
        // may overwrite the list of outputs, so it is given the copy.
        let (inputs, outputs, scratch) = unsafe {
            (
                slice::from_raw_parts(cells.as_ptr().cast::<&[u8]>(), call.inputs),
                slice::from_raw_parts_mut(
                    lent.as_ptr().cast_mut().cast::<&mut [u8]>(),
                    call.outputs,
                ),
                cells[call.inputs + call.outputs].get().bytes_mut(),
            )
        };
        match &call.callee {
            Callee::General(kernel) => {
                kernel.run(inputs, outputs, scratch, &mut Regions { machine: self, call, cells })
            }
            Callee::Custom { function, site, .. } => {
                let place =
                    |error: Error| error.at(format_args!("the custom call `{}`", site.target()));
                self.callers_mode
                    .during(|| function.0.run(site, inputs, outputs, scratch))
                    .map_err(place)
            }
        }
    }
}

/// Runs a general kernel's regions for it.
struct Regions<'m, 'a> {
    machine: &'m mut Machine<'a>,
    call: &'m Call,
    cells: &'a [Cell<Span>],
}

impl Host for Regions<'_, '_> {
    fn call(&mut self, region: usize, arguments: &[Scalar], results: &mut [Scalar]) -> Result<()> {
        let callback =
            self.call.regions[region].expect("the kernel said that it calls this region");
        for (parameter, argument) in self.cells[callback.first_parameter..].iter().zip(arguments) {
            // SAFETY: a parameter is a buffer of its own, of one element, that the call writes.
            let bytes = unsafe { parameter.get().bytes_mut() };
            match bytes.len() {
                4 => bytes.copy_from_slice(&argument.to_le_bytes()[..4]),
                len => bytes.copy_from_slice(&argument.to_le_bytes()[..len]),
            }
        }
        let returned = self.machine.run_from(self.machine.plan.code.labels[callback.start])?;
        for (result, cell) in results.iter_mut().zip(returned) {
            // SAFETY: the region's return reads it.
            *result = unsafe { load(cell) };
        }
        Ok(())
    }

    fn poll(&mut self) -> Result<()> {
        Ok(self.machine.watch.check()?)
    }
}

/// # Safety
/// None of the cells may be set while the result is in use.
#[inline]
unsafe fn fixed(cells: &[Cell<Span>]) -> &[Span] {
    // SAFETY: a cell has the layout of what it holds.
    unsafe { &*(ptr::from_ref(cells) as *const [Span]) }
}

/// # Safety
/// The span must be one element that nothing is writing.
#[inline]
unsafe fn load(cell: &Cell<Span>) -> Scalar {
    // SAFETY: as above.
    match unsafe { cell.get().bytes() } {
        &[a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        bytes => bytes.iter().rev().fold(0, |scalar, &byte| scalar << 8 | Scalar::from(byte)),
    }
}

/// The message of a failed assertion, with its signed integers filled in.
#[cold]
unsafe fn failure(message: &str, numbers: &[Cell<Span>]) -> Error {
    let filled = numbers.iter().enumerate().fold(message.to_owned(), |message, (index, cell)| {
        // SAFETY: the assertion reads it.
        let (bits, spare) = unsafe { (load(cell), 128 - 8 * cell.get().bytes().len()) };
        message.replace(&format!("{{{index}}}"), &((bits << spare) as i128 >> spare).to_string())
    });
    Error::invalid(filled)
}
