//! Divides a chain into stages, each of which is one loop over the slices.
//!
//! One loop is not enough where a member needs the whole of what earlier ones make. A softmax that
//! is sliced along its own axis needs the maximum before the sum, and the sum before the quotients:
//!
//! ```text
//! for each slice { s = q @ k;  m = max(m, s) }
//! for each slice { s = q @ k;  z += exp(s - m) }
//! for each slice { s = q @ k;  y += (exp(s - m) / z) @ v }
//! ```
//!
//! What passes from one stage to another is stored if it is small, and made again if it is large.
//!
//! A stage's loop takes the place of its last member. An op outside the chain that comes before
//! that place, and reads what the loop makes, is *put off* until after it. So ops only ever move
//! later, and each belongs to one chain. That is why no two chains can wait for each other.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use plimsoll_ir::NodeId;
use plimsoll_tensor::Result;

use super::Search;
use super::chain::{Chain, MEMBER_BYTES};
use super::flow::Use;

/// The stages together may have this many times the chain's members. Beyond that, as where every
/// layer needs a mean over the batch, each stage would repeat all those before it.
const MOST_REPEATS: usize = 4;

pub(super) struct Stage {
    /// The member whose place the loop takes.
    pub(super) last: NodeId,
    /// The members whose results are wanted whole.
    pub(super) outputs: Vec<NodeId>,
    /// Those, and the members that they are made from, in order.
    pub(super) body: Vec<NodeId>,
    pub(super) put_off: Vec<NodeId>,
}

impl Search<'_, '_> {
    /// `None` if they would repeat too much.
    pub(super) fn stages(&mut self, chain: &Chain) -> Result<Option<Vec<Stage>>> {
        let flow = self.flow;
        let mut stages = self.divide(chain)?;
        let ends: Vec<_> = stages.iter().map(|stage| stage.last).collect();
        let stage_of = |id: NodeId| ends.partition_point(|&last| last < id);
        let mut made_in = BTreeMap::new();
        for (&id, cut) in &chain.members {
            let is_wanted_whole = |value| {
                let is_small = flow.module.ty(value).elements() < chain.floor;
                let needs_whole = |used: &Use| {
                    !chain.takes_slice(flow, *used)
                        || (is_small && stage_of(used.node) != stage_of(id))
                };
                flow.is_returned(value) || flow.uses(value).iter().any(needs_whole)
            };
            if cut.result.is_none() || flow.module.node(id).results().iter().any(is_wanted_whole) {
                stages[stage_of(id)].outputs.push(id);
                made_in.insert(id, stage_of(id));
            }
        }

        let mut room = MOST_REPEATS * chain.members.len();
        for (number, stage) in stages.iter_mut().enumerate() {
            let (mut body, mut pending) = (BTreeSet::new(), stage.outputs.clone());
            while let Some(id) = pending.pop() {
                self.spend_fuel()?;
                if made_in.get(&id).is_none_or(|&made_in| made_in == number) && body.insert(id) {
                    let Some(left) = room.checked_sub(1) else { return Ok(None) };
                    room = left;
                    pending.extend(chain.suppliers(flow, id));
                }
            }
            stage.body = body.into_iter().collect();
        }
        Ok(Some(stages))
    }

    /// Walks the members in order, and starts a new stage at each that must wait for the open one.
    fn divide(&mut self, chain: &Chain) -> Result<Vec<Stage>> {
        let flow = self.flow;
        let uses = |id| flow.module.node(id).results().iter().flat_map(|value| flow.uses(value));
        let mut stages = Vec::<Stage>::new();
        // The ops that need the open stage to have finished, the earliest first.
        let mut waiting = BinaryHeap::<Reverse<NodeId>>::new();
        // Putting off more would move much of the program, and keep it from other chains.
        let mut patience = 2 * chain.members.len() + 16;
        for &member in chain.members.keys() {
            let (mut put_off, mut must_wait) = (Vec::new(), stages.is_empty());
            while let Some(&Reverse(id)) = waiting.peek().filter(|it| it.0 <= member && !must_wait)
            {
                waiting.pop();
                if put_off.last() == Some(&id) {
                    continue;
                }
                must_wait = id == member
                    || patience == 0
                    || self.is_claimed[id.index()]
                    || flow.effects.contains(id);
                if !must_wait {
                    patience -= 1;
                    put_off.push(id);
                    self.wait(&mut waiting, uses(id))?;
                }
            }
            if must_wait {
                self.budget.charge(MEMBER_BYTES)?;
                waiting.clear();
                stages.push(Stage {
                    last: member,
                    outputs: Vec::new(),
                    body: Vec::new(),
                    put_off: Vec::new(),
                });
            } else if let Some(open) = stages.last_mut() {
                open.last = member;
                open.put_off.extend(put_off);
            }
            self.wait(&mut waiting, uses(member).filter(|&&used| !chain.takes_slice(flow, used)))?;
        }
        Ok(stages)
    }

    fn wait<'u>(
        &mut self,
        waiting: &mut BinaryHeap<Reverse<NodeId>>,
        uses: impl Iterator<Item = &'u Use>,
    ) -> Result<()> {
        for used in uses {
            self.spend_fuel()?;
            // It is in the heap, and may be put off. Those lists may be half empty.
            self.budget.charge(6 * size_of::<NodeId>())?;
            waiting.push(Reverse(used.node));
        }
        Ok(())
    }
}
