//! A chain with its state.

use std::collections::HashSet;
use std::{array, iter};

use plimsoll_sync::{Pool, Team};
use plimsoll_tensor::{
    Buffer, DType, Error, Ledger, Limits, Owner, Reservation, Result, Tensor, TensorType,
};
use pulp::Arch;

use crate::kernel::Kernel;
use crate::layout::{Elements, shape_bytes};
use crate::stage::{Stage, increment};
use crate::sweep::{BLOCK, Goal, Span, Sweep};
use crate::{Chain, Float, Layout, Leaf, Leaves};

/// What an optimizer's own ledger takes, and the bare closure of a mask.
const HANDLE_BYTES: usize = 256;

/// Carries out a [`Chain`] on the tensors of a [`Layout`]. All its memory is allocated at once.
#[derive(Debug)]
pub struct Optimizer {
    chain: Chain,
    /// One `u32` for each stage: its steps, or for a gate, those since it last opened.
    counts: Tensor,
    draft: Draft,
    state: State,
    pool: Option<Pool>,
    reservation: Reservation,
}

/// A step that is being worked out: for each stage, its work and the count that will follow.
#[derive(Debug)]
struct Draft {
    kernels: Box<[Kernel]>,
    counts: Box<[u32]>,
}

/// What is kept for each parameter.
#[derive(Debug)]
struct State {
    layout: Layout,
    leaves: Box<[LeafState]>,
    /// Room for a sum for each block of the largest tensor.
    sums: Box<[f64]>,
    arch: Arch,
}

#[derive(Debug)]
struct LeafState {
    slots: Box<[Tensor]>,
    /// For each stage, whether it covers this parameter.
    covered: Box<[bool]>,
}

/// What a step did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The parameters were updated.
    Applied,
    /// [`multi_steps`](crate::multi_steps) kept the gradients for a later step.
    Accumulated,
    /// The gradients were dropped, by [`apply_if_finite`](crate::apply_if_finite) or
    /// [`step_if_finite`](Optimizer::step_if_finite).
    Skipped,
}

impl Optimizer {
    /// An optimizer that works on the caller's thread.
    ///
    /// # Errors
    /// If a hyperparameter is out of its range, or the layout has a name twice or a tensor that is
    /// neither `f32` nor `f64`.
    pub fn new(recipe: impl Into<Chain>, layout: &Layout) -> Result<Self> {
        Self::new_in(recipe.into(), layout, &Ledger::unlimited(), None)
    }

    /// As [`new`](Self::new), with the memory limit and the threads of a plimsoll runtime.
    #[doc(hidden)]
    pub fn new_in(
        mut chain: Chain,
        layout: &Layout,
        ledger: &Ledger,
        pool: Option<Pool>,
    ) -> Result<Self> {
        check(&chain, layout)?;
        chain.0.shrink_to_fit();
        let mut reservation = ledger.reserve(Owner::Optimizer, bytes(&chain, layout))?;
        let mut filled = |ty: &TensorType, value: f64| {
            let room = reservation.split(Owner::Optimizer, Buffer::footprint(ty.bytes()));
            let mut tensor = Tensor::new(ty.clone(), Buffer::zeroed_in(ty.bytes(), room)?)?;
            match ty.dtype() {
                _ if value == 0.0 => {}
                DType::F32 => tensor.as_mut_slice()?.fill(value as f32),
                _ => tensor.as_mut_slice()?.fill(value),
            }
            Ok(tensor)
        };
        let counts = filled(&TensorType::new(DType::U32, [chain.0.len()]), 0.0)?;
        let leaf = |(name, ty)| {
            let slots = chain.0.iter().flat_map(Stage::slots).map(|(_, first)| filled(ty, first));
            let covered = chain.0.iter().map(|stage| stage.covers(name, ty)).collect();
            Ok(LeafState { slots: slots.collect::<Result<_>>()?, covered })
        };
        let state = State {
            layout: layout.clone(),
            leaves: layout.iter().map(leaf).collect::<Result<_>>()?,
            sums: vec![0.0; most_blocks(layout)].into(),
            arch: Arch::new(),
        };
        let stages = chain.0.len();
        let draft =
            Draft { kernels: vec![Kernel::Nothing; stages].into(), counts: vec![0; stages].into() };
        Ok(Self { chain, counts, draft, state, pool, reservation })
    }

    /// Shares large tensors among this many threads, the caller's included. No result changes.
    pub fn with_threads(mut self, threads: usize) -> Result<Self> {
        let pool = Pool::new(threads).map_err(|e| Error::from(e).at("cannot start a thread"))?;
        self.pool = Some(pool);
        Ok(self)
    }

    /// Takes one step on a layout of one tensor. See [`step_all`](Self::step_all).
    pub fn step<T: Float>(&mut self, params: &mut [T], gradients: &[T]) -> Result<Outcome> {
        self.step_all(&mut [Leaf::new(params, gradients)])
    }

    /// Takes one step, and adds its updates to the parameters. It allocates nothing.
    ///
    /// # Errors
    /// If the tensors are not those of the layout. Nothing has then changed.
    pub fn step_all(&mut self, leaves: &mut (impl Leaves + ?Sized)) -> Result<Outcome> {
        self.advance(leaves, false)
    }

    /// As [`step_all`](Self::step_all), but if a parameter or any state would then not be finite,
    /// it changes nothing and is [`Skipped`](Outcome::Skipped). This takes one more reading pass.
    pub fn step_if_finite(&mut self, leaves: &mut (impl Leaves + ?Sized)) -> Result<Outcome> {
        self.advance(leaves, true)
    }

    fn advance(&mut self, leaves: &mut (impl Leaves + ?Sized), rehearse: bool) -> Result<Outcome> {
        self.state.check(leaves)?;
        let team = self.pool.as_ref().map_or_else(Team::alone, Pool::team);
        let mut sweep = |kernels: &[Kernel], goal| self.state.sweep(&team, kernels, goal, leaves);
        let counts = self.counts.as_mut_slice()?;
        self.draft.counts.copy_from_slice(counts);
        let (kernels, outcome) = self.draft.plan(&self.chain, &mut sweep)?;
        if rehearse && sweep(kernels, Goal::Rehearse)? != 0.0 {
            return Ok(Outcome::Skipped);
        }
        sweep(kernels, if outcome == Outcome::Applied { Goal::Apply } else { Goal::Discard })?;
        counts.copy_from_slice(&self.draft.counts);
        Ok(outcome)
    }

    /// The learning rate of the next update, if the chain has one.
    pub fn learning_rate(&self) -> Option<f64> {
        let counts = self.counts.as_slice::<u32>().ok()?;
        self.chain.0.iter().zip(counts).find_map(|(stage, &count)| match stage {
            Stage::LearningRate(schedule) => Some(schedule.at(count.into())),
            _ => None,
        })
    }

    /// The transformations that it carries out.
    pub fn chain(&self) -> &Chain {
        &self.chain
    }

    /// The heap that it holds, which is [`Chain::state_bytes`].
    pub fn bytes(&self) -> usize {
        let footprint = |tensor: &Tensor| Buffer::footprint(tensor.bytes().len());
        let tensors =
            iter::once(&self.counts).chain(self.state.leaves.iter().flat_map(|leaf| &leaf.slots));
        self.reservation.bytes() + tensors.map(footprint).sum::<usize>()
    }

    /// All of its state, to save: `counts`, and tensors with keys such as `0.mu.w`, which is the
    /// first link's `mu` for the parameter `w`.
    pub fn state(&self) -> impl Iterator<Item = (String, &Tensor)> {
        let slots = self.state.leaves.iter().flat_map(|leaf| &leaf.slots);
        keys(&self.chain, &self.state.layout).zip(iter::once(&self.counts).chain(slots))
    }

    /// The bytes of each tensor of [`state`](Self::state), to restore.
    pub fn state_mut(&mut self) -> impl Iterator<Item = (String, &mut [u8])> {
        let slots = self.state.leaves.iter_mut().flat_map(|leaf| &mut leaf.slots);
        let tensors = iter::once(&mut self.counts).chain(slots);
        keys(&self.chain, &self.state.layout).zip(tensors.map(Tensor::bytes_mut))
    }
}

impl Draft {
    /// The kernels that the step will run, which end at a gate that stays shut. `look_ahead` gives
    /// a stage what it must know of all the updates that will reach it.
    fn plan(
        &mut self,
        chain: &Chain,
        mut look_ahead: impl FnMut(&[Kernel], Goal) -> Result<f64>,
    ) -> Result<(&[Kernel], Outcome)> {
        let Self { kernels, counts } = self;
        for (index, (stage, count)) in chain.0.iter().zip(counts).enumerate() {
            kernels[index] = stage.kernel(*count);
            *count = increment(*count);
            match (stage, kernels[index]) {
                (&Stage::ClipByGlobalNorm { max_norm }, _) => {
                    let norm = look_ahead(&kernels[..index], Goal::SumSquares)?.sqrt();
                    if norm >= max_norm || norm.is_nan() {
                        kernels[index] = Kernel::Scale(max_norm / norm);
                    }
                }
                (&Stage::ApplyIfFinite { max_consecutive_errors }, _) => {
                    if look_ahead(&kernels[..index], Goal::FindNonFinite)? == 0.0 {
                        *count = 0;
                    } else if *count <= max_consecutive_errors {
                        return Ok((&kernels[..index], Outcome::Skipped));
                    }
                }
                (_, Kernel::Accumulate { is_last: true, .. }) => *count = 0,
                (_, Kernel::Accumulate { is_last: false, .. }) => {
                    return Ok((&kernels[..=index], Outcome::Accumulated));
                }
                _ => {}
            }
        }
        Ok((kernels, Outcome::Applied))
    }
}

impl State {
    fn check(&self, leaves: &mut (impl Leaves + ?Sized)) -> Result<()> {
        let (expected, given) = (self.leaves.len(), leaves.count());
        if expected != given {
            return Err(Error::invalid(format!(
                "expected {expected} tensors, but was given {given}"
            )));
        }
        self.layout.iter().enumerate().try_for_each(|(index, (name, ty))| {
            let checked = leaves.leaf(index).and_then(|leaf| leaf.check(ty));
            checked.map_err(|error| error.at(format_args!("`{name}`")))
        })
    }

    fn sweep(
        &mut self,
        team: &Team<'_>,
        kernels: &[Kernel],
        goal: Goal,
        leaves: &mut (impl Leaves + ?Sized),
    ) -> Result<f64> {
        (0..self.leaves.len())
            .map(|index| Ok(self.sweep_leaf(team, kernels, goal, index, leaves.leaf(index)?)))
            .sum()
    }

    /// Not generic, so that the kernels are compiled once, in this crate.
    fn sweep_leaf(
        &mut self,
        team: &Team<'_>,
        kernels: &[Kernel],
        goal: Goal,
        index: usize,
        leaf: Leaf<'_>,
    ) -> f64 {
        let LeafState { slots, covered } = &mut self.leaves[index];
        let sweep = Sweep { arch: self.arch, kernels, covered, goal };
        match leaf.0 {
            Elements::F32(params, gradients) => {
                sweep.run(team, span(params, gradients, slots), &mut self.sums)
            }
            Elements::F64(params, gradients) => {
                sweep.run(team, span(params, gradients, slots), &mut self.sums)
            }
        }
    }
}

fn span<'a, T: Float>(
    params: &'a mut [T],
    gradients: &'a [T],
    slots: &'a mut [Tensor],
) -> Span<'a, T> {
    let mut slots = slots.iter_mut().map(|slot| bytemuck::cast_slice_mut(slot.bytes_mut()));
    Span { params, gradients, slots: array::from_fn(|_| slots.next().unwrap_or_default()) }
}

fn keys<'a>(chain: &'a Chain, layout: &'a Layout) -> impl Iterator<Item = String> {
    let of_leaf = move |(name, _): (&'a str, _)| {
        chain.0.iter().enumerate().flat_map(move |(index, stage)| {
            stage.slots().map(move |(slot, _)| format!("{index}.{slot}.{name}"))
        })
    };
    iter::once("counts".to_owned()).chain(layout.iter().flat_map(of_leaf))
}

fn check(chain: &Chain, layout: &Layout) -> Result<()> {
    chain.check()?;
    let mut names = HashSet::new();
    for (name, ty) in layout.iter() {
        if !matches!(ty.dtype(), DType::F32 | DType::F64) || !ty.is_static() {
            return Err(Error::unsupported(format!(
                "`{name}` is {ty}, but only f32 and f64 tensors of known shape can be optimized"
            )));
        }
        if !names.insert(name) {
            return Err(Error::invalid(format!("two tensors are named `{name}`")));
        }
        ty.check(&Limits::default()).map_err(|error| error.at(format_args!("`{name}`")))?;
        chain.0.iter().try_for_each(|stage| stage.check_for(ty.dtype()))?;
    }
    Ok(())
}

pub(crate) fn bytes(chain: &Chain, layout: &Layout) -> usize {
    let (stages, slots) = (chain.0.len(), chain.slots());
    let shared = HANDLE_BYTES
        + layout.bytes()
        + Buffer::footprint(stages * size_of::<u32>())
        + stages * (size_of::<Stage>() + size_of::<Kernel>() + size_of::<u32>())
        + most_blocks(layout) * size_of::<f64>();
    let leaf = |(_, ty): (_, &TensorType)| {
        let slot =
            Buffer::footprint(ty.bytes()).saturating_add(size_of::<Tensor>() + shape_bytes(ty));
        slot.saturating_mul(slots).saturating_add(size_of::<LeafState>() + stages)
    };
    layout.iter().map(leaf).fold(shared, usize::saturating_add)
}

fn most_blocks(layout: &Layout) -> usize {
    layout.iter().map(|(_, ty)| ty.elements().div_ceil(BLOCK)).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{adagrad, clip, clip_by_global_norm, lion, multi_steps, radam, rmsprop};

    #[test]
    fn vectors_give_the_bits_of_scalars() {
        const LEN: usize = 333;
        let chains = [
            clip(0.9).then(radam(0.1).nesterov(true)).then(clip_by_global_norm(0.01)),
            multi_steps(2).then(rmsprop(0.1).centered(true).momentum(0.5)),
            Chain::from(lion(0.1)).then(rmsprop(0.1)).then(adagrad(0.1)),
        ];
        for chain in chains {
            let bits = [Arch::new(), Arch::Scalar].map(|arch| {
                let mut optimizer =
                    Optimizer::new(chain.clone(), &Layout::flat::<f32>(LEN)).unwrap();
                optimizer.state.arch = arch;
                let mut params = [1.0; LEN];
                for step in 0..20 {
                    let gradients: [f32; LEN] = array::from_fn(|i| ((i * step) as f32).sin());
                    optimizer.step(&mut params, &gradients).unwrap();
                }
                params.map(f32::to_bits)
            });
            assert_eq!(bits[0], bits[1], "{chain}");
        }
    }
}
