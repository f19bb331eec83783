//! Runs code. This is where the arena is cut up, and with `native` the crate's only unsafe code.
//!
//! Rust's borrows cannot say that two buffers share bytes at different times, so the machine works
//! with raw [`Span`]s. Three things make that sound.
//!
//! 1. [`Code`] is made only from a graph that the [verifier](crate::verify) has passed. So each
//!    step's operands have the lengths, types and alignment that unsafe code assumes. What a step
//!    writes overlaps nothing else that it uses, unless it is safe in place, and nothing that a
//!    kernel around it holds. It writes only the arena and the buffers that are marked as written.
//!    An operand that is a [window](super::windows) is in its table instead, and the same holds there.
//! 2. [`Code::run`] checks the rest itself, each time: that every extent is inside the memory that
//!    it was given, and that this memory is aligned, and writable where it is written.
//! 3. That memory stays borrowed until the run returns.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::time::Instant;
use std::{mem, ptr, slice};

use plimsoll_kernels::{Host, RunContext, Scalar, ScalarOp, Span};
use plimsoll_sync::{FloatMode, Pool, Subnormals, Team, Watch};
use plimsoll_tensor::{Blob, Buffer, DType, Error, Result};

use super::meter::Meter;
use super::{
    Base, CallStep, Callee, Code, Native, Operands, Pointer, Scalars, Step, Steps, WhileStep,
};
use crate::lent::Lent;
use crate::profile::Timing;
use crate::storage::BoundStorage;

/// A copy is made in pieces of this size, which take under a millisecond, with a poll after each.
const COPY_PIECE_BYTES: usize = 1 << 20;

/// All that a run reads and writes.
#[derive(Debug)]
pub(crate) struct Memory<'r, 'a> {
    pub(crate) arena: &'r mut [u8],
    /// The arguments, then the results.
    pub(crate) storage: &'r mut [BoundStorage<'a>],
    /// What stands in for some of those, for this run alone.
    pub(crate) lent: Lent<'r>,
    pub(crate) constants: &'r [Blob],
    /// Room for [`Code::addresses`], so that the run allocates nothing.
    pub(crate) addresses: &'r mut [Span],
    /// One for each label.
    pub(crate) timings: &'r mut [Timing],
}

/// How a plan is run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub(crate) subnormals: Subnormals,
    pub(crate) most_iterations: u64,
}

impl Code {
    /// # Panics
    /// If `memory` is not what the code was assembled for.
    pub(crate) fn run(
        &self,
        mut memory: Memory<'_, '_>,
        settings: Settings,
        pool: &Pool,
        watch: &Watch,
    ) -> Result<()> {
        watch.check()?;
        let timings = mem::take(&mut memory.timings);
        let spans = Cell::from_mut(self.resolve(memory)).as_slice_of_cells();
        // Kernels that were built for fewer threads have no scratch for the others.
        let team = if pool.threads() <= self.threads { pool.team() } else { Team::alone() };
        let mut machine = Machine {
            spans,
            pointers: &self.pointers,
            timings,
            context: RunContext { team: &team, is_stopped: &|| watch.is_stopped() },
            watch,
            callers_mode: FloatMode::current(),
            meter: Meter::new(settings.most_iterations, watch),
            native: self.native.as_deref(),
        };
        settings.subnormals.during(|| machine.run(&self.main))
    }

    /// The address of each extent.
    fn resolve<'r>(
        &self,
        Memory { arena, storage, lent, constants, addresses, .. }: Memory<'r, '_>,
    ) -> &'r mut [Span] {
        let is_aligned = |bytes: &[u8], alignment: usize| {
            bytes.is_empty() || bytes.as_ptr().addr() & (alignment - 1) == 0
        };
        assert!(is_aligned(arena, Buffer::ALIGNMENT), "an arena is aligned");
        assert_eq!(storage.len() + constants.len(), self.externals.len(), "the plan's own buffers");
        let (spans, externals) = addresses.split_at_mut(self.extents.len());
        for (index, (span, assumed)) in externals.iter_mut().zip(&self.externals).enumerate() {
            if let Some(borrowed) = lent.span(index) {
                // SAFETY: it is borrowed for as long as `lent` lives, and no kernel is running.
                let bytes = unsafe { borrowed.bytes() };
                assert!(is_aligned(bytes, assumed.alignment.into()), "lending checks alignment");
                assert!(lent.is_exclusive(index) || !assumed.is_written, "lending checks for this");
                *span = borrowed;
                continue;
            }
            let bytes = storage
                .get(index)
                .map_or_else(|| &constants[index - storage.len()][..], BoundStorage::bytes);
            assert!(is_aligned(bytes, assumed.alignment.into()), "binding checks alignment");
            *span = match assumed.is_written {
                true => {
                    Span::exclusive(storage[index].bytes_mut().expect("binding checks for this"))
                }
                false => Span::shared(bytes),
            };
        }
        let arena = if arena.is_empty() { Span::EMPTY } else { Span::exclusive(arena) };
        let immediates = Span::shared(bytemuck::cast_slice(&self.immediates));
        for (span, extent) in spans.iter_mut().zip(&self.extents) {
            let base = match extent.base {
                Base::Arena => arena,
                Base::Immediates => immediates,
                Base::External(index) => externals[index as usize],
            };
            *span = base.part(extent.offset, extent.len);
        }
        spans
    }
}

struct Machine<'a> {
    /// One for each extent. Only windows and a call's lent outputs ever change, between steps.
    spans: &'a [Cell<Span>],
    pointers: &'a [Pointer],
    timings: &'a mut [Timing],
    context: RunContext<'a>,
    watch: &'a Watch,
    /// The floating-point mode that the user's own functions run in.
    callers_mode: FloatMode,
    meter: Meter<'a>,
    native: Option<&'a Native>,
}

impl<'a> Machine<'a> {
    /// Runs a block. It recurses as deeply as the program nests, which lowering has limited.
    fn run(&mut self, steps: &[Step]) -> Result<()> {
        for step in steps {
            match step {
                Step::Scalars(scalars) => self.scalars(scalars)?,
                Step::Native { entry, work, spans } => {
                    let native = self.native.expect("a routine is a part of some code");
                    // SAFETY: the assembler listed the routine's own spans, and its tasks are held
                    // to the same rules as any scalar instructions.
                    unsafe { native.call(*entry as usize, self.operands(spans), &mut self.meter) };
                    self.meter.spend(0, *work as usize)?;
                }
                // A kernel that is told to stop returns early and silently, so the watch is asked.
                Step::Loop(kernel, operands) => {
                    // SAFETY: these are the buffers that it was built for, as the module explains.
                    unsafe { kernel.run(self.operands(operands), self.context) };
                    self.watch.check()?;
                }
                Step::Product(kernel, operands) => {
                    // SAFETY: as for a loop.
                    unsafe { kernel.run(self.operands(operands), self.context) };
                    self.watch.check()?;
                }
                Step::Call(call) => self.call(call)?,
                Step::Point(number) => self.point(&self.pointers[*number]),
                Step::Copy(operands) => self.copy(operands)?,
                Step::Assert(message, operands) => self.assert(message, operands)?,
                Step::While(step) => self.repeat(step)?,
                Step::ScalarWhile(step) => self.repeat_scalars(step)?,
                Step::Timed(step, label) => self.timed(step, *label)?,
                Step::Case(branches, index) => {
                    // As an unsigned number, a negative index is out of range too.
                    let index = self.load(*index).min(branches.len() as Scalar - 1);
                    self.run(&branches[index as usize])?;
                }
                #[cfg(debug_assertions)]
                Step::Poisoned(poisoned) => self.poisoned(poisoned)?,
            }
        }
        Ok(())
    }

    #[cfg(debug_assertions)]
    fn poisoned(&mut self, poisoned: &super::poison::Poisoned) -> Result<()> {
        use super::poison::{POISON, hash};

        for span in self.operands(&poisoned.dead) {
            // SAFETY: it is in the arena, and no kernel is running, since this is in no region.
            unsafe { span.bytes_mut() }.fill(POISON);
        }
        let unwritten = self.operands(&poisoned.unwritten);
        // SAFETY: likewise.
        let look = || unwritten.iter().fold(0, |sum, span| hash(sum, unsafe { span.bytes() }));
        let before = look();
        let outcome = self.run(slice::from_ref(&poisoned.step));
        assert!(look() == before, "{} wrote outside its results and its scratch", poisoned.task);
        outcome
    }

    #[inline(never)]
    fn timed(&mut self, step: &Step, label: usize) -> Result<()> {
        let start = Instant::now();
        self.run(slice::from_ref(step))?;
        let Timing { calls, time } = &mut self.timings[label];
        (*calls, *time) = (*calls + 1, *time + start.elapsed());
        Ok(())
    }

    #[inline(never)]
    fn repeat(&mut self, step: &WhileStep<Steps>) -> Result<()> {
        loop {
            self.run(&step.condition)?;
            // SAFETY: it is one boolean, and no kernel is running.
            if unsafe { self.spans[step.goes_on].get().start().read() } == 0 {
                return Ok(());
            }
            self.run(&step.body)?;
            self.meter.spend(step.iterations, 1)?;
        }
    }

    /// As [`repeat`](Self::repeat), with all that does not change looked up before the loop.
    #[inline(never)]
    fn repeat_scalars(&mut self, step: &WhileStep<Scalars>) -> Result<()> {
        let goes_on = self.spans[step.goes_on].get().start();
        let [condition, body] =
            [&step.condition, &step.body].map(|it| (&*it.ops, self.operands(&it.operands)));
        let work = 1 + condition.0.len() + body.0.len();
        loop {
            // SAFETY: as for any other scalar instructions, and for any other loop.
            unsafe {
                ScalarOp::run_all(condition.0, condition.1);
                if goes_on.read() == 0 {
                    return Ok(());
                }
                ScalarOp::run_all(body.0, body.1);
            }
            self.meter.spend(step.iterations, work)?;
        }
    }

    #[inline(always)]
    fn scalars(&mut self, Scalars { ops, operands }: &Scalars) -> Result<()> {
        // SAFETY: each instruction has its own operands next in the list, of the lengths and types
        // that it expects.
        unsafe { ScalarOp::run_all(ops, self.operands(operands)) };
        self.meter.spend(0, ops.len())
    }

    #[inline]
    fn point(&self, Pointer { table, starts, operands }: &Pointer) {
        let mut offset = 0;
        for start in starts {
            // SAFETY: the index has its value by now, and no kernel that is running writes it.
            let index = match (start.dtype, unsafe { self.spans[start.index].get().bytes() }) {
                (DType::I32, &[a, b, c, d]) => i32::from_le_bytes([a, b, c, d]).into(),
                (DType::I64, bytes) => bytemuck::pod_read_unaligned::<i64>(bytes).into(),
                (dtype, bytes) => dtype.read_integer(bytes),
            };
            offset += index.clamp(0, start.last as i128) as usize * start.stride;
        }
        let table = self.spans[*table].get();
        for (extent, bytes) in operands {
            self.spans[*extent].set(table.part(offset + bytes.start, bytes.len()));
        }
    }

    fn copy(&mut self, operands: &Operands) -> Result<()> {
        let &[from, to] = self.operands(operands) else { unreachable!("a copy has two ends") };
        // SAFETY: the two are apart, since a copy onto itself is no step.
        let (from, to) = unsafe { (from.bytes(), to.bytes_mut()) };
        for (to, from) in to.chunks_mut(COPY_PIECE_BYTES).zip(from.chunks(COPY_PIECE_BYTES)) {
            to.copy_from_slice(from);
            self.meter.spend(0, to.len() / Buffer::ALIGNMENT)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn assert(&self, message: &str, operands: &Operands) -> Result<()> {
        if self.load(operands.start) != 0 {
            return Ok(());
        }
        let mut message = message.to_owned();
        for (number, extent) in operands.clone().skip(1).enumerate() {
            // SAFETY: the assertion reads it, and no kernel is running.
            let spare_bits =
                Scalar::BITS as usize - 8 * unsafe { self.spans[extent].get().bytes() }.len();
            let signed = (self.load(extent) << spare_bits) as i128 >> spare_bits;
            message = message.replace(&format!("{{{number}}}"), &signed.to_string());
        }
        Err(Error::invalid(message))
    }

    #[inline(never)]
    fn call(&mut self, call: &CallStep) -> Result<()> {
        let spans = self.spans;
        let (inputs, lent) = (&spans[call.inputs.clone()], &spans[call.lent_outputs.clone()]);
        lent.iter()
            .zip(&spans[call.outputs.clone()])
            .for_each(|(lent, output)| lent.set(output.get()));
        // SAFETY: a span has the layout of a slice, so a list of spans is a list of slices. The
        // outputs and the scratch overlap nothing else that is used until the callee returns. It
        // may overwrite the list of outputs, which is in cells, and is set again for each call.
        let (inputs, outputs, scratch) = unsafe {
            (
                slice::from_raw_parts(inputs.as_ptr().cast::<&[u8]>(), inputs.len()),
                slice::from_raw_parts_mut(lent.as_ptr().cast_mut().cast::<&mut [u8]>(), lent.len()),
                spans[call.scratch].get().bytes_mut(),
            )
        };
        match &call.callee {
            Callee::General(kernel) => {
                kernel.run(inputs, outputs, scratch, &mut Regions { machine: self, call })?;
            }
            Callee::Custom(bound) => {
                self.callers_mode.during(|| bound.run(inputs, outputs, scratch, self.watch))?;
            }
        }
        Ok(self.watch.check()?)
    }

    /// The spans of a step that is not a call.
    #[inline(always)]
    fn operands(&self, operands: &Operands) -> &'a [Span] {
        // SAFETY: a cell has the layout of what it holds, and these cells are not set while
        // their step runs.
        unsafe { &*(ptr::from_ref(&self.spans[operands.clone()]) as *const [Span]) }
    }

    /// The bits of an extent that is one element.
    #[inline]
    fn load(&self, extent: usize) -> Scalar {
        // SAFETY: the step reads it, so no kernel that is running writes it.
        match unsafe { self.spans[extent].get().bytes() } {
            // The usual width, without a loop.
            &[a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            bytes => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | Scalar::from(byte)),
        }
    }
}

/// Runs a general kernel's regions for it.
struct Regions<'m, 'a> {
    machine: &'m mut Machine<'a>,
    call: &'m CallStep,
}

impl Host for Regions<'_, '_> {
    fn call(&mut self, region: usize, arguments: &[Scalar], results: &mut [Scalar]) -> Result<()> {
        let region = self.call.regions[region].as_ref().expect("the kernel said which it calls");
        for (parameter, argument) in self.machine.operands(&region.parameters).iter().zip(arguments)
        {
            // SAFETY: a parameter is written here, and is apart from all that the kernel holds.
            let bytes = unsafe { parameter.bytes_mut() };
            match bytes.len() {
                // The usual width, without a call of `memcpy`.
                4 => bytes.copy_from_slice(&argument.to_le_bytes()[..4]),
                len => bytes.copy_from_slice(&argument.to_le_bytes()[..len]),
            }
        }
        self.machine.run(&region.steps)?;
        for (result, extent) in results.iter_mut().zip(region.yields.clone()) {
            *result = self.machine.load(extent);
        }
        Ok(())
    }

    fn poll(&mut self) -> Result<()> {
        Ok(self.machine.watch.check()?)
    }

    fn context(&self) -> Option<RunContext<'_>> {
        Some(self.machine.context)
    }
}
