//! One pass of a chain's rules over one tensor.
//!
//! Threads take it a block at a time. Blocks depend on the length alone, and so do all sums. The
//! usual chains are one loop over a block. Any other takes it through all its rules a tile at a
//! time, so that each byte still comes from memory once.
//!
//! ```text
//! adamw               one loop    p += -rate · (adam(g, mu, nu) + decay · p)
//! clip, adam, trace   each tile   u = clip(g);  u = adam(u, mu, nu);  u = trace(u, t);  p += u
//! ```
//!
//! A stage such as `clip_by_global_norm` must know of all the updates before it can change one. The
//! optimizer first makes a pass that only *looks ahead*, through the stages before that one.

use std::{array, mem, slice};

use plimsoll_sync::Team;
use plimsoll_sync::primitives::{Mutex, lock};
use plimsoll_sync::simd::InstructionSet;

use crate::Float;
use crate::rule::{ElementLoop, Rule};

/// The most tensors of state beside one parameter.
pub(crate) const MAX_STATE_TENSORS: usize = 8;
/// The elements that a thread takes at once: some 20 µs of work, which hides the lock that hands
/// them out. Under loom, tiny tensors must be shared too.
pub(crate) const BLOCK: usize = if cfg!(plimsoll_loom) { 2 } else { 1 << 15 };
/// The elements that stay in the nearest cache from one rule to the next: 2 KiB a tensor at most.
const TILE: usize = 256;
/// How many partial sums a block keeps, so that they can be vectors.
const LANES: usize = 16;

/// Runs `$body` with the vectors that `$simd` allows. A step is bound by memory and by division, so
/// they gain little for `f64`, which therefore has only the baseline's code.
macro_rules! vectorized {
    ($simd:expr, $T:ty, $body:expr) => {
        if const { size_of::<$T>() == size_of::<f32>() } {
            $simd.vectorize(
                #[inline(always)]
                |_| $body,
            )
        } else {
            $body
        }
    };
}

/// What becomes of the updates that leave the last rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal {
    /// They are added to the parameters.
    Apply,
    /// They are dropped. Only the state advances.
    Discard,
    /// Their squares are summed. Like the goals below, this only looks ahead and changes nothing.
    SumSquares,
    /// The sum is zero if they are all finite.
    FindNonFinite,
    /// The sum is zero if the parameters and the state would all be finite afterwards.
    DryRun,
}

/// The same stretch of a parameter, its gradient and its state. Unused state tensors are empty.
pub(crate) struct Slices<'a, T> {
    pub(crate) params: &'a mut [T],
    pub(crate) gradients: &'a [T],
    pub(crate) state_tensors: [&'a mut [T]; MAX_STATE_TENSORS],
}

impl<T> Slices<'_, T> {
    fn take_block(&mut self) -> Self {
        fn front<'a, T>(slice: &mut &'a mut [T]) -> &'a mut [T] {
            let len = slice.len().min(BLOCK);
            let front;
            (front, *slice) = mem::take(slice).split_at_mut(len);
            front
        }
        let gradients;
        (gradients, self.gradients) = self.gradients.split_at(self.gradients.len().min(BLOCK));
        Self {
            params: front(&mut self.params),
            gradients,
            state_tensors: self.state_tensors.each_mut().map(front),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub(crate) simd: InstructionSet,
    pub(crate) rules: &'a [Rule],
    /// For each rule, whether it covers this tensor.
    pub(crate) covered: &'a [bool],
    pub(crate) goal: Goal,
}

impl Pass<'_> {
    /// Returns the sum that the goal asks for, or zero. `sums` has room for one a block.
    pub(crate) fn run<T: Float>(
        self,
        team: &Team<'_>,
        slices: Slices<'_, T>,
        sums: &mut [f64],
    ) -> f64 {
        let sums = &mut sums[..slices.params.len().div_ceil(BLOCK)];
        let blocks = sums.len();
        let rest = Mutex::new((slices, sums.iter_mut()));
        team.run(blocks, &|_, _| {
            let mut rest = lock(&rest);
            let (slices, sum) = (rest.0.take_block(), rest.1.next());
            drop(rest);
            *sum.expect("there is a sum for each task") = self.run_block(slices);
        });
        sums.iter().sum()
    }

    /// The rules that do something to this tensor. None of the others has state.
    fn working(&self) -> impl Iterator<Item = &Rule> {
        let covering = self.rules.iter().zip(self.covered).filter(|(_, covered)| **covered);
        covering.map(|(rule, _)| rule).filter(|rule| !matches!(rule, Rule::Nothing))
    }

    /// The main rule of a usual chain, which is: scale, any one rule, weight decay, scale.
    fn as_fused_loop(&self) -> Option<(Rule, Factors)> {
        let mut rules = self.working().copied().peekable();
        let scale = |rule| if let Rule::Scale(factor) = rule { Ok(factor) } else { Err(rule) };
        let decay = |rule| if let Rule::AddParams(factor) = rule { Ok(factor) } else { Err(rule) };
        let of_gradient = rules.next_if_map(scale).unwrap_or(1.0);
        let main = rules.next().unwrap_or(Rule::Nothing);
        let weight_decay = rules.next_if_map(decay).unwrap_or(0.0);
        let of_update = rules.next_if_map(scale).unwrap_or(1.0);
        rules.next().is_none().then_some((main, Factors { of_gradient, weight_decay, of_update }))
    }
}

impl Pass<'_> {
    fn run_block<T: Float>(self, slices: Slices<'_, T>) -> f64 {
        if self.goal == Goal::Apply
            && let Some((rule, factors)) = self.as_fused_loop()
        {
            vectorized!(self.simd, T, rule.apply(FusedLoop { slices, factors }));
            return 0.0;
        }
        if self.goal == Goal::SumSquares && self.working().next().is_none() {
            return self.sum_squares(slices.gradients, [0.0; LANES]).iter().sum();
        }
        self.run_tiles(slices)
    }

    fn run_tiles<T: Float>(self, mut slices: Slices<'_, T>) -> f64 {
        let (mut sums, mut buffer) = ([0.0; LANES], [T::ZERO; TILE]);
        // A look ahead works on copies of the state, and is repeated later on the state itself.
        // That spares a buffer for the updates.
        let looks_ahead = !matches!(self.goal, Goal::Apply | Goal::Discard);
        let mut copies = [[T::ZERO; TILE]; MAX_STATE_TENSORS];
        let tiles = slices.params.chunks_mut(TILE).zip(slices.gradients.chunks(TILE));
        for (index, (params, gradients)) in tiles.enumerate() {
            let (updates, len) = (&mut buffer[..params.len()], params.len());
            updates.copy_from_slice(gradients);
            let mut state: [&mut [T]; MAX_STATE_TENSORS] = Default::default();
            for ((tile, slot), copy) in
                state.iter_mut().zip(&mut slices.state_tensors).zip(&mut copies)
            {
                let Some(own) = slot.get_mut(index * TILE..index * TILE + len) else { break };
                if looks_ahead {
                    copy[..len].copy_from_slice(own);
                }
                *tile = if looks_ahead { &mut copy[..len] } else { own };
            }
            let state_tensors = &mut state.iter_mut();
            for rule in self.working() {
                let tile = Tile { updates, params, state_tensors };
                vectorized!(self.simd, T, rule.apply(tile));
            }
            match self.goal {
                Goal::Apply => add(params, updates),
                Goal::Discard => {}
                Goal::SumSquares => sums = self.sum_squares(updates, sums),
                Goal::FindNonFinite => sums[0] += f64::from(!are_finite(updates)),
                Goal::DryRun => {
                    add(updates, params);
                    let is_sound = are_finite(updates) && state.iter().all(|slot| are_finite(slot));
                    sums[0] += f64::from(!is_sound);
                }
            }
        }
        sums.iter().sum()
    }

    #[inline(never)]
    fn sum_squares<T: Float>(self, values: &[T], mut sums: [f64; LANES]) -> [f64; LANES] {
        vectorized!(self.simd, T, add_squares(&mut sums, values));
        sums
    }
}

/// The stages around the main one of a usual chain, each of which may be absent.
#[derive(Clone, Copy)]
struct Factors {
    of_gradient: f64,
    weight_decay: f64,
    of_update: f64,
}

/// A whole step of a usual chain.
struct FusedLoop<'a, T> {
    slices: Slices<'a, T>,
    factors: Factors,
}

impl<T: Float> ElementLoop<T> for FusedLoop<'_, T> {
    #[inline(always)]
    fn each<const N: usize>(self, rule: impl Fn(T, T, &mut [T; N]) -> T) {
        let Self { slices: Slices { params, gradients, mut state_tensors }, factors } = self;
        let Factors { of_gradient, weight_decay, of_update } = factors;
        let [of_gradient, weight_decay, of_update] =
            [of_gradient, weight_decay, of_update].map(T::of);
        let (len, mut state_tensors) = (params.len(), state_tensors.iter_mut());
        let (gradients, state) = (&gradients[..len], take_state::<T, N>(&mut state_tensors, len));
        for (i, p) in params.iter_mut().enumerate() {
            let mut values = [T::ZERO; N];
            for k in 0..N {
                values[k] = state[k][i];
            }
            let update = rule(of_gradient * gradients[i], *p, &mut values);
            *p = *p + of_update * (update + weight_decay * *p);
            for k in 0..N {
                state[k][i] = values[k];
            }
        }
    }
}

/// One rule's turn at a tile.
struct Tile<'a, 'b, 'c, T> {
    updates: &'a mut [T],
    params: &'a [T],
    /// The tile's state tensors that earlier rules have not taken.
    state_tensors: &'a mut slice::IterMut<'b, &'c mut [T]>,
}

impl<T: Float> ElementLoop<T> for Tile<'_, '_, '_, T> {
    #[inline(always)]
    fn each<const N: usize>(self, rule: impl Fn(T, T, &mut [T; N]) -> T) {
        let len = self.updates.len();
        let (params, state) = (&self.params[..len], take_state::<T, N>(self.state_tensors, len));
        for (i, u) in self.updates.iter_mut().enumerate() {
            let mut values = [T::ZERO; N];
            for k in 0..N {
                values[k] = state[k][i];
            }
            *u = rule(*u, params[i], &mut values);
            for k in 0..N {
                state[k][i] = values[k];
            }
        }
    }
}

#[inline(always)]
fn take_state<'a, T, const N: usize>(
    state_tensors: &mut slice::IterMut<'a, &mut [T]>,
    len: usize,
) -> [&'a mut [T]; N] {
    array::from_fn(|_| &mut state_tensors.next().expect("a rule has its stage's state")[..len])
}

#[inline(never)]
fn add<T: Float>(sums: &mut [T], terms: &[T]) {
    for (sum, &term) in sums.iter_mut().zip(terms) {
        *sum = *sum + term;
    }
}

/// With no early exit, so that it becomes vectors.
#[inline(never)]
fn are_finite<T: Float>(values: &[T]) -> bool {
    values.iter().fold(true, |finite, &value| finite & (value * T::ZERO == T::ZERO))
}

#[inline(always)]
fn add_squares<T: Float>(sums: &mut [f64; LANES], values: &[T]) {
    let square = |value: T| value.into() * value.into();
    let (groups, rest) = values.as_chunks::<LANES>();
    for group in groups {
        for lane in 0..LANES {
            sums[lane] += square(group[lane]);
        }
    }
    for (sum, &value) in sums.iter_mut().zip(rest) {
        *sum += square(value);
    }
}
