//! A chain with its state.

use std::collections::HashSet;
use std::{array, iter};

use plimsoll_sync::simd::InstructionSet;
use plimsoll_sync::{Pool, Team};
use plimsoll_tensor::{
    Buffer, DType, Error, Ledger, Limits, Owner, Reservation, Result, Tensor, TensorType,
};

use crate::layout::{Elements, shape_bytes};
use crate::pass::{BLOCK, Goal, Pass, Slices};
use crate::rule::Rule;
use crate::stage::{Stage, increment};
use crate::{Chain, Float, Layout, Leaf, Leaves};

/// What an optimizer's own ledger takes, and the bare closure of a mask.
const HANDLE_BYTES: usize = 256;

/// Carries out a [`Chain`] on the tensors of a [`Layout`]. All its memory is allocated at once.
#[derive(Debug)]
pub struct Optimizer {
    chain: Chain,
    /// One `u32` for each stage: its steps, or for a gate, those since it last opened.
    counts: Tensor,
    pending: PendingStep,
    state: State,
    pool: Option<Pool>,
    reservation: Reservation,
}

/// A step that is being worked out: for each stage, its work and the count that will follow.
#[derive(Debug)]
struct PendingStep {
    rules: Box<[Rule]>,
    counts: Box<[u32]>,
}

/// What is kept for each parameter.
#[derive(Debug)]
struct State {
    layout: Layout,
    leaves: Box<[LeafState]>,
    /// Room for a sum for each block of the largest tensor.
    sums: Box<[f64]>,
    simd: InstructionSet,
}

#[derive(Debug)]
struct LeafState {
    state_tensors: Box<[Tensor]>,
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
    /// neither `f32` nor `f64`, or if `PLIMSOLL_SIMD` names an instruction set that the CPU lacks.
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
                // `check` has let only `f64` through, and any other type would be an error here.
                _ => tensor.as_mut_slice()?.fill(value),
            }
            Ok(tensor)
        };
        let counts = filled(&TensorType::new(DType::U32, [chain.0.len()]), 0.0)?;
        let leaf = |(name, ty)| {
            let state_tensors =
                chain.0.iter().flat_map(Stage::state_tensors).map(|(_, first)| filled(ty, first));
            let covered = chain.0.iter().map(|stage| stage.covers(name, ty)).collect();
            Ok(LeafState { state_tensors: state_tensors.collect::<Result<_>>()?, covered })
        };
        let state = State {
            layout: layout.clone(),
            leaves: layout.iter().map(leaf).collect::<Result<_>>()?,
            sums: vec![0.0; most_blocks(layout)].into(),
            simd: InstructionSet::detect().map_err(Error::unsupported)?,
        };
        let stages = chain.0.len();
        let pending = PendingStep {
            rules: vec![Rule::Nothing; stages].into(),
            counts: vec![0; stages].into(),
        };
        Ok(Self { chain, counts, pending, state, pool, reservation })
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

    fn advance(
        &mut self,
        leaves: &mut (impl Leaves + ?Sized),
        is_checked: bool,
    ) -> Result<Outcome> {
        self.state.check(leaves)?;
        let team = self.pool.as_ref().map_or_else(Team::alone, Pool::team);
        let mut pass = |rules: &[Rule], goal| self.state.pass(&team, rules, goal, leaves);
        let counts = self.counts.as_mut_slice()?;
        self.pending.counts.copy_from_slice(counts);
        let (rules, outcome) = self.pending.plan(&self.chain, &mut pass)?;
        if is_checked && pass(rules, Goal::DryRun)? != 0.0 {
            return Ok(Outcome::Skipped);
        }
        pass(rules, if outcome == Outcome::Applied { Goal::Apply } else { Goal::Discard })?;
        counts.copy_from_slice(&self.pending.counts);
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
        let tensors = iter::once(&self.counts)
            .chain(self.state.leaves.iter().flat_map(|leaf| &leaf.state_tensors));
        self.reservation.bytes() + tensors.map(footprint).sum::<usize>()
    }

    /// All of its state, to save: `counts`, and tensors with keys such as `0.mu.w`, which is the
    /// first link's `mu` for the parameter `w`.
    pub fn state(&self) -> impl Iterator<Item = (String, &Tensor)> {
        let state_tensors = self.state.leaves.iter().flat_map(|leaf| &leaf.state_tensors);
        keys(&self.chain, &self.state.layout).zip(iter::once(&self.counts).chain(state_tensors))
    }

    /// The bytes of each tensor of [`state`](Self::state), to restore.
    pub fn state_mut(&mut self) -> impl Iterator<Item = (String, &mut [u8])> {
        let state_tensors = self.state.leaves.iter_mut().flat_map(|leaf| &mut leaf.state_tensors);
        let tensors = iter::once(&mut self.counts).chain(state_tensors);
        keys(&self.chain, &self.state.layout).zip(tensors.map(Tensor::bytes_mut))
    }
}

impl PendingStep {
    /// The rules that the step will run, which end early at a gate that stays shut: a stage that
    /// can hold a step back, as `multi_steps` and `apply_if_finite` do. `look_ahead` gives a stage
    /// what it must know of all the updates that will reach it.
    fn plan(
        &mut self,
        chain: &Chain,
        mut look_ahead: impl FnMut(&[Rule], Goal) -> Result<f64>,
    ) -> Result<(&[Rule], Outcome)> {
        let Self { rules, counts } = self;
        for (index, (stage, count)) in chain.0.iter().zip(counts).enumerate() {
            rules[index] = stage.rule(*count);
            *count = increment(*count);
            match (stage, rules[index]) {
                (&Stage::ClipByGlobalNorm { max_norm }, _) => {
                    let norm = look_ahead(&rules[..index], Goal::SumSquares)?.sqrt();
                    if norm >= max_norm || norm.is_nan() {
                        rules[index] = Rule::Scale(max_norm / norm);
                    }
                }
                (&Stage::ApplyIfFinite { max_consecutive_errors }, _) => {
                    if look_ahead(&rules[..index], Goal::FindNonFinite)? == 0.0 {
                        *count = 0;
                    } else if *count <= max_consecutive_errors {
                        return Ok((&rules[..index], Outcome::Skipped));
                    }
                }
                (_, Rule::Accumulate { is_last: true, .. }) => *count = 0,
                (_, Rule::Accumulate { is_last: false, .. }) => {
                    return Ok((&rules[..=index], Outcome::Accumulated));
                }
                _ => {}
            }
        }
        Ok((rules, Outcome::Applied))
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

    fn pass(
        &mut self,
        team: &Team<'_>,
        rules: &[Rule],
        goal: Goal,
        leaves: &mut (impl Leaves + ?Sized),
    ) -> Result<f64> {
        (0..self.leaves.len())
            .map(|index| Ok(self.pass_over_leaf(team, rules, goal, index, leaves.leaf(index)?)))
            .sum()
    }

    /// Not generic, so that the rules are compiled once, in this crate.
    fn pass_over_leaf(
        &mut self,
        team: &Team<'_>,
        rules: &[Rule],
        goal: Goal,
        index: usize,
        leaf: Leaf<'_>,
    ) -> f64 {
        let LeafState { state_tensors, covered } = &mut self.leaves[index];
        let pass = Pass { simd: self.simd, rules, covered, goal };
        match leaf.0 {
            Elements::F32(params, gradients) => {
                pass.run(team, slices(params, gradients, state_tensors), &mut self.sums)
            }
            Elements::F64(params, gradients) => {
                pass.run(team, slices(params, gradients, state_tensors), &mut self.sums)
            }
        }
    }
}

fn slices<'a, T: Float>(
    params: &'a mut [T],
    gradients: &'a [T],
    state_tensors: &'a mut [Tensor],
) -> Slices<'a, T> {
    let mut state_tensors =
        state_tensors.iter_mut().map(|slot| bytemuck::cast_slice_mut(slot.bytes_mut()));
    Slices {
        params,
        gradients,
        state_tensors: array::from_fn(|_| state_tensors.next().unwrap_or_default()),
    }
}

fn keys<'a>(chain: &'a Chain, layout: &'a Layout) -> impl Iterator<Item = String> {
    let of_leaf = move |(name, _): (&'a str, _)| {
        chain.0.iter().enumerate().flat_map(move |(index, stage)| {
            stage.state_tensors().map(move |(slot, _)| format!("{index}.{slot}.{name}"))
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

impl Chain {
    /// The most heap that an optimizer for these tensors will hold, its threads aside.
    pub fn state_bytes(&self, layout: &Layout) -> usize {
        bytes(self, layout)
    }
}

fn bytes(chain: &Chain, layout: &Layout) -> usize {
    let (stages, state_tensors) = (chain.0.len(), chain.state_tensors());
    let shared = HANDLE_BYTES
        + layout.bytes()
        + Buffer::footprint(stages * size_of::<u32>())
        + stages * (size_of::<Stage>() + size_of::<Rule>() + size_of::<u32>())
        + most_blocks(layout) * size_of::<f64>();
    let leaf = |(_, ty): (_, &TensorType)| {
        let slot =
            Buffer::footprint(ty.bytes()).saturating_add(size_of::<Tensor>() + shape_bytes(ty));
        slot.saturating_mul(state_tensors).saturating_add(size_of::<LeafState>() + stages)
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
            let bits = [InstructionSet::detect().unwrap(), InstructionSet::PORTABLE].map(|simd| {
                let mut optimizer =
                    Optimizer::new(chain.clone(), &Layout::flat::<f32>(LEN)).unwrap();
                optimizer.state.simd = simd;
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
