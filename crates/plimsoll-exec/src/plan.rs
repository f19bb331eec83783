//! A finished plan: steps, the places that they use, and constants.

use std::ops::Range;
use std::sync::Arc;

use get_size2::GetSize;
use plimsoll_kernels::{Fused, Product, ScalarOp};
use plimsoll_tensor::{Blob, Reservation};

use crate::graph::{Call, Graph, Home, Task, Use, Work};
use crate::memory::{Address, Memory};
use crate::{Subnormals, Summary};

/// All that a run needs but its buffers. Clones share one plan.
#[derive(Clone, Debug)]
pub struct Plan(pub(crate) Arc<Shared>);

#[derive(Debug)]
pub(crate) struct Shared {
    pub(crate) code: Code,
    pub(crate) constants: Box<[Blob]>,
    pub(crate) summary: Summary,
    pub(crate) threads: usize,
    pub(crate) loop_iterations: u64,
    pub(crate) subnormals: Subnormals,
    _reservation: Reservation,
}

#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) steps: Box<[Step]>,
    /// The step at each label.
    pub(crate) labels: Box<[usize]>,
    pub(crate) places: Box<[Place]>,
    pub(crate) scalars: Box<[ScalarOp]>,
    pub(crate) immediates: Box<[u128]>,
}

#[derive(Debug)]
pub(crate) struct Step {
    pub(crate) action: Action,
    /// Indices into [`Code::places`], in the order of its [`Work`]'s uses.
    pub(crate) places: Range<usize>,
}

/// A [`Work`] that is ready to run.
#[derive(Debug)]
pub(crate) enum Action {
    Fused(Box<Fused>),
    Product(Box<Product>),
    /// Indices into [`Code::scalars`].
    Scalars(Range<usize>),
    /// Its last places are its outputs again, for the callee to borrow.
    Call(Box<Call>),
    Copy,
    Assert(Box<str>),
    Jump(usize),
    JumpUnless(usize),
    Repeat(usize),
    Switch(Box<[usize]>),
    Return,
}

/// Bytes within one of a run's bases.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// The arena, the immediates, each argument, each result, and then each constant.
    pub(crate) base: usize,
    pub(crate) offset: usize,
    pub(crate) len: usize,
}

/// The bases before the arguments.
pub(crate) const FIXED_BASES: usize = 2;

/// What a [`Code`] will take.
pub(crate) struct Size {
    pub(crate) bytes: usize,
    pub(crate) places: usize,
    steps: usize,
    scalars: usize,
}

impl Plan {
    pub(crate) fn new(
        code: Code,
        constants: Box<[Blob]>,
        summary: Summary,
        threads: usize,
        loop_iterations: u64,
        subnormals: Subnormals,
        _reservation: Reservation,
    ) -> Self {
        Self(Arc::new(Shared {
            code,
            constants,
            summary,
            threads,
            loop_iterations,
            subnormals,
            _reservation,
        }))
    }

    /// What it takes, gives and holds.
    pub fn summary(&self) -> &Summary {
        &self.0.summary
    }

    /// The heap of a plan whose code and summary take `contents`.
    pub(crate) fn bytes(contents: usize, constants: usize) -> usize {
        2 * size_of::<usize>() + size_of::<Shared>() + contents + constants * size_of::<Blob>()
    }
}

/// Whether `task` leaves anything to do.
pub(crate) fn is_step(task: &Task, memory: &Memory) -> bool {
    let address = |used: &Use| (memory.addresses[used.buffer], used.offset);
    match task.work {
        Work::Label(_) => false,
        Work::Copy => address(&task.uses[0]) != address(&task.uses[1]),
        _ => true,
    }
}

fn scalar_op(task: &Task) -> Option<ScalarOp> {
    match task.work {
        Work::Scalar(op) => Some(op),
        Work::Copy => ScalarOp::copy(task.uses[0].len),
        _ => None,
    }
}

/// The uses that a step needs at run time: a jump's others only kept their buffers alive.
fn places_of(task: &Task) -> impl Iterator<Item = &Use> {
    let (own, again) = match &task.work {
        Work::Jump(_) | Work::Repeat(_) => (0, 0..0),
        Work::JumpUnless(_) => (1, 0..0),
        Work::Call(call) => (task.uses.len(), call.inputs..call.inputs + call.outputs),
        _ => (task.uses.len(), 0..0),
    };
    task.uses[..own].iter().chain(&task.uses[again])
}

impl Code {
    pub(crate) fn measure(graph: &Graph, memory: &Memory) -> Size {
        let mut size = Size { bytes: 0, places: 0, steps: 0, scalars: 0 };
        let mut follows_scalar = false;
        for task in &graph.tasks {
            follows_scalar &= !matches!(task.work, Work::Label(_));
            if !is_step(task, memory) {
                continue;
            }
            let is_scalar = scalar_op(task).is_some();
            size.steps += usize::from(!(is_scalar && follows_scalar));
            size.scalars += usize::from(is_scalar);
            size.places += places_of(task).count();
            follows_scalar = is_scalar;
            size.bytes += match &task.work {
                Work::Fused(fused) => fused.get_heap_size(),
                Work::Product(product) => product.get_heap_size(),
                Work::Call(call) => call.get_heap_size(),
                Work::Assert(message) => message.len(),
                Work::Switch(labels) => labels.get_heap_size(),
                _ => 0,
            };
        }
        size.bytes += size.steps * size_of::<Step>()
            + size.places * size_of::<Place>()
            + size.scalars * size_of::<ScalarOp>()
            + graph.labels * size_of::<usize>()
            + graph.immediates.len() * size_of::<u128>();
        size
    }

    /// Takes the graph's tasks.
    pub(crate) fn assemble(graph: &mut Graph, memory: &Memory, summary: &Summary) -> Self {
        let (size, bases) = (Self::measure(graph, memory), bases(graph, memory, summary));
        let place = |&Use { buffer, offset, len, .. }: &Use| match memory.addresses[buffer] {
            // An empty place is still aligned as scratch is.
            _ if len == 0 => Place { base: 0, offset: 0, len },
            Some(Address::Arena(start)) => {
                Place { base: 0, offset: start.saturating_add(offset), len }
            }
            Some(Address::Outside(home)) => Place { base: bases[home], offset, len },
            None => unreachable!("a buffer that is used has an address"),
        };
        let mut steps = Vec::<Step>::with_capacity(size.steps);
        let (mut places, mut scalars) =
            (Vec::with_capacity(size.places), Vec::with_capacity(size.scalars));
        let (mut labels, mut last_label) = (vec![0; graph.labels], 0);
        for task in std::mem::take(&mut graph.tasks) {
            if let Work::Label(label) = task.work {
                (labels[label], last_label) = (steps.len(), steps.len());
            }
            if !is_step(&task, memory) {
                continue;
            }
            let start = places.len();
            places.extend(places_of(&task).map(place));
            let action = match (scalar_op(&task), task.work) {
                (Some(op), _) => {
                    scalars.push(op);
                    if let Some(Step { action: Action::Scalars(ops), places: run }) =
                        steps[last_label..].last_mut()
                    {
                        (ops.end, run.end) = (scalars.len(), places.len());
                        continue;
                    }
                    Action::Scalars(scalars.len() - 1..scalars.len())
                }
                (_, Work::Fused(fused)) => Action::Fused(fused),
                (_, Work::Product(product)) => Action::Product(product),
                (_, Work::Call(call)) => Action::Call(call),
                (_, Work::Copy) => Action::Copy,
                (_, Work::Assert(message)) => Action::Assert(message),
                (_, Work::Jump(label)) => Action::Jump(label),
                (_, Work::JumpUnless(label)) => Action::JumpUnless(label),
                (_, Work::Repeat(label)) => Action::Repeat(label),
                (_, Work::Switch(labels)) => Action::Switch(labels),
                (_, Work::Return) => Action::Return,
                (_, Work::Loop(_) | Work::Contraction(_) | Work::Scalar(_) | Work::Label(_)) => {
                    unreachable!("it was prepared, or is no step")
                }
            };
            steps.push(Step { action, places: start..places.len() });
        }
        let immediates = graph.immediates[..].into();
        Self {
            steps: steps.into(),
            labels: labels.into(),
            places: places.into(),
            scalars: scalars.into(),
            immediates,
        }
    }
}

/// The [`Place::base`] of each buffer outside the arena.
fn bases(graph: &Graph, memory: &Memory, summary: &Summary) -> Vec<usize> {
    let first_result = FIXED_BASES + summary.arguments.len();
    let mut constants = first_result + summary.results.len()..;
    let base = |(buffer, address): (&crate::graph::Buffer, &Option<Address>)| match buffer.home {
        Home::Immediates => 1,
        Home::Argument(index) => FIXED_BASES + index,
        Home::Result(index) => first_result + index,
        Home::Constant(..) if address.is_some() => constants.next().unwrap_or_default(),
        _ => 0,
    };
    graph.buffers.iter().zip(&memory.addresses).map(base).collect()
}
