//! Plays a block through, as if its values were in a cache of a given size.
//!
//! When the cache is full, the value with the highest score is dropped:
//!
//! ```text
//! score = its bytes × the tasks until it is needed / the time to make it again
//! ```
//!
//! That time includes the dropped values next to it, and those next to them, since making one of a
//! run of dropped values makes those before it too. So each drop makes its neighbours dearer, and
//! evenly spaced checkpoints stay. This is the method of *Dynamic Tensor Rematerialization* (Kirisame
//! and others, 2021), except that a plan knows when each value is next needed and need not guess.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use plimsoll_tensor::Result;
use smallvec::{SmallVec, smallvec};

use super::values::Values;
use crate::budget::Budget;

/// A trial that makes values again more often than this for each task is given up. That bounds the
/// time of planning, and the size of the plan.
const MOST_REMAKES_PER_TASK: usize = 3;
/// Scores fall as time passes, and are brought up to date only at the top of the heap. After this
/// many for one drop, the next is taken as it is.
const MOST_RESCORINGS: usize = 16;
/// The readers of one value that count as its neighbours.
const MOST_NEIGHBOURS: usize = 8;

/// Runs the writers of a value again.
pub(super) struct Remake {
    /// The position of the task that it comes before.
    pub(super) before: usize,
    /// The value that is wanted, and then others that the same task brings back.
    pub(super) values: SmallVec<[usize; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unmade,
    Held,
    /// With its member of [`Trial::runs`].
    Dropped(usize),
}

#[derive(Clone)]
struct Slot {
    state: State,
    /// How many tasks that are about to run need it.
    locks: u32,
    /// Which of its entries in the heap is the latest.
    version: u32,
}

pub(super) struct Trial<'a, 'w> {
    values: &'a Values,
    budget: &'a mut Budget<'w>,
    target: usize,
    now: usize,
    held_bytes: usize,
    slots: Vec<Slot>,
    /// Scores as bits, which order as positive floats do, with a value and its version.
    heap: BinaryHeap<(u64, Reverse<usize>, u32)>,
    /// A union-find forest of dropped values that touch: a parent, and at a root the total cycles.
    runs: Vec<(usize, f64)>,
    remakes: Vec<Remake>,
}

impl<'a, 'w> Trial<'a, 'w> {
    /// What must be made again to stay within `target`, unless that is too much.
    pub(super) fn run(
        values: &'a Values,
        target: usize,
        budget: &'a mut Budget<'w>,
    ) -> Result<Option<Vec<Remake>>> {
        let slots = vec![Slot { state: State::Unmade, locks: 0, version: 0 }; values.all.len()];
        let (heap, runs, remakes) = Default::default();
        let mut trial =
            Self { values, budget, target, now: 0, held_bytes: 0, slots, heap, runs, remakes };
        let mut expiring: Vec<_> = (0..values.all.len()).collect();
        expiring.sort_unstable_by_key(|&value| Reverse((values.all[value].horizon, value)));

        for (now, step) in values.steps.iter().enumerate() {
            trial.budget.poll()?;
            trial.now = now;
            let first_remake = trial.remakes.len();
            if !trial.fetch(&step.reads)? {
                return Ok(None);
            }
            trial.hold(&step.writes, step.inner_bytes)?;
            trial.unlock(&step.reads)?;
            trial.unlock(&step.writes)?;

            while let Some(value) = expiring.pop_if(|value| values.all[*value].horizon <= now) {
                trial.drop_value(value)?;
            }
            for remake in first_remake..trial.remakes.len() {
                for value in trial.remakes[remake].values.clone() {
                    if values.all[value].horizon <= now {
                        trial.drop_value(value)?;
                    }
                }
            }
        }
        Ok(Some(trial.remakes))
    }

    fn is_missing(&self, value: usize) -> bool {
        // One that cannot be made again is simply kept for longer, if it is asked for after all.
        matches!(self.slots[value].state, State::Dropped(_)) && self.values.all[value].can_be_remade
    }

    /// Brings back and locks each of `wanted`, and says whether that stayed within bounds. A run of
    /// dropped values may be as long as the program, so the stack is a vector.
    fn fetch(&mut self, wanted: &'a [usize]) -> Result<bool> {
        let values = self.values;
        // The value to be made, and those of its operands that are yet to be fetched.
        let mut stack: Vec<(Option<usize>, &[usize])> = vec![(None, wanted)];
        let mut stack_bytes = 0;
        self.lock(wanted);
        while let Some((value, rest)) = stack.last_mut() {
            if let Some(&operand) = rest.split_off_first() {
                if self.is_missing(operand) {
                    let operands = &values.all[operand].operands;
                    self.lock(operands);
                    self.budget.charge(2 * size_of_val(&stack[0]))?;
                    stack_bytes += 2 * size_of_val(&stack[0]);
                    stack.push((Some(operand), operands));
                }
                continue;
            }
            let Some(value) = *value else { break };
            stack.pop();
            self.budget.poll()?;
            self.remake(value)?;
            if self.remakes.len() > MOST_REMAKES_PER_TASK * values.steps.len() {
                return Ok(false);
            }
        }
        drop(stack);
        self.budget.allowance.refund(stack_bytes);
        Ok(true)
    }

    fn remake(&mut self, value: usize) -> Result<()> {
        let all = &self.values.all;
        let mut values: SmallVec<[usize; 2]> = smallvec![value];
        if let [writer] = all[value].writers[..] {
            let comes_back = |&other: &usize| {
                let is_wanted = all[other].horizon >= self.now || self.slots[other].locks > 0;
                other != value
                    && all[other].writers.len() == 1
                    && self.is_missing(other)
                    && is_wanted
            };
            values.extend(self.values.steps[writer].writes.iter().copied().filter(comes_back));
        }
        self.hold(&values, 0)?;
        self.unlock(&all[value].operands)?;
        self.unlock(&values)?;
        self.budget.charge(2 * size_of_val(&*values))?;
        self.budget.allowance.make_room(&mut self.remakes, 1)?;
        self.remakes.push(Remake { before: self.now, values });
        Ok(())
    }

    /// Takes in and locks the values that a task writes, and makes room for them and `extra_bytes`.
    fn hold(&mut self, made: &[usize], extra_bytes: usize) -> Result<()> {
        self.lock(made);
        for &value in made {
            match std::mem::replace(&mut self.slots[value].state, State::Held) {
                State::Held => continue,
                State::Unmade => {}
                // The run is not split, only made lighter. That is too dear at times, but quick.
                State::Dropped(member) => {
                    let root = self.root(member);
                    self.runs[root].1 -= self.values.all[value].cycles;
                }
            }
            self.held_bytes = self.held_bytes.saturating_add(self.values.all[value].bytes);
        }
        while self.held_bytes.saturating_add(extra_bytes) > self.target
            && let Some(victim) = self.choose_victim()
        {
            self.drop_value(victim)?;
        }
        Ok(())
    }

    fn lock(&mut self, values: &[usize]) {
        values.iter().for_each(|&value| self.slots[value].locks += 1);
    }

    /// Offers each value to be dropped, once nothing has it locked.
    fn unlock(&mut self, values: &[usize]) -> Result<()> {
        for &value in values {
            let (facts, slot) = (&self.values.all[value], &mut self.slots[value]);
            slot.locks -= 1;
            let is_finished = facts.writers.last().is_some_and(|&last| last <= self.now);
            if slot.locks == 0 && facts.can_be_remade && is_finished {
                slot.version += 1;
                if self.heap.len() == self.heap.capacity() {
                    let more = self.heap.len() / 4 + 16;
                    self.budget.charge(more * size_of::<(u64, usize, u32)>())?;
                    self.heap.reserve_exact(more);
                }
                let score = self.score(value);
                self.heap.push((score, Reverse(value), self.slots[value].version));
            }
        }
        Ok(())
    }

    fn choose_victim(&mut self) -> Option<usize> {
        let mut rescorings = 0;
        loop {
            let (_, Reverse(value), version) = self.heap.pop()?;
            let slot = &self.slots[value];
            if slot.version != version || slot.locks > 0 || slot.state != State::Held {
                continue;
            }
            let entry = (self.score(value), Reverse(value), version);
            if rescorings == MOST_RESCORINGS || self.heap.peek().is_none_or(|next| *next <= entry) {
                return Some(value);
            }
            self.heap.push(entry);
            rescorings += 1;
        }
    }

    fn score(&mut self, value: usize) -> u64 {
        let facts = &self.values.all[value];
        let later = &facts.uses[facts.uses.partition_point(|&at| at <= self.now)..];
        let wait = match later.first() {
            Some(next) => (next - self.now) as f64,
            None if facts.horizon > self.now => (facts.horizon - self.now) as f64,
            // It was brought back only to make others from, and that is mostly done.
            None => self.values.steps.len() as f64,
        };
        let around: f64 = self.runs_beside(value).iter().map(|&root| self.runs[root].1).sum();
        (facts.bytes as f64 * wait / (facts.cycles + around.max(0.0))).to_bits()
    }

    fn drop_value(&mut self, value: usize) -> Result<()> {
        if self.slots[value].state != State::Held {
            return Ok(());
        }
        let (facts, member) = (&self.values.all[value], self.runs.len());
        self.budget.allowance.make_room(&mut self.runs, 1)?;
        self.runs.push((member, facts.cycles));
        if facts.can_be_remade {
            for root in self.runs_beside(value) {
                self.runs[member].1 += self.runs[root].1;
                self.runs[root].0 = member;
            }
        }
        self.slots[value].state = State::Dropped(member);
        self.held_bytes = self.held_bytes.saturating_sub(facts.bytes);
        Ok(())
    }

    /// The runs of dropped values that `value` is made from, or that are made from it and may yet
    /// be needed.
    fn runs_beside(&mut self, value: usize) -> SmallVec<[usize; 8]> {
        let Values { all, steps, .. } = self.values;
        let (facts, now) = (&all[value], self.now);
        let made = facts.uses.iter().flat_map(|&at| &steps[at].writes).take(MOST_NEIGHBOURS);
        let mut roots = SmallVec::new();
        for &other in facts.operands.iter().chain(made.filter(|&&it| all[it].horizon > now)) {
            if let (State::Dropped(member), true) =
                (self.slots[other].state, self.is_missing(other))
            {
                let root = self.root(member);
                roots.extend((!roots.contains(&root)).then_some(root));
            }
        }
        roots
    }

    fn root(&mut self, mut member: usize) -> usize {
        while self.runs[member].0 != member {
            self.runs[member].0 = self.runs[self.runs[member].0].0;
            member = self.runs[member].0;
        }
        member
    }
}
