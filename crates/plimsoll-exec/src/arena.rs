//! An arena that executors take turns in.

use plimsoll_tensor::{Buffer, Ledger, Owner, Result};

use crate::Plan;

/// Room for intermediate values. It follows the largest plan that it was fitted to, not their sum.
#[derive(Debug)]
pub struct Arena {
    ledger: Ledger,
    buffer: Option<Buffer>,
}

impl Arena {
    /// An empty arena, which `ledger` counts.
    pub fn new(ledger: &Ledger) -> Self {
        Self { ledger: ledger.clone(), buffer: None }
    }

    /// The bytes that it holds.
    pub fn bytes(&self) -> usize {
        self.buffer.as_ref().map_or(0, |buffer| buffer.len())
    }

    /// Grows, if it must, to what `plan` needs. A refusal by the ledger leaves it as it was.
    pub fn fit(&mut self, plan: &Plan) -> Result<()> {
        self.resize(self.bytes().max(plan.summary().arena_bytes))
    }

    /// Gives back what it holds beyond `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) -> Result<()> {
        self.resize(self.bytes().min(Buffer::longest_within(bytes)))
    }

    pub(crate) fn memory(&mut self) -> &mut [u8] {
        self.buffer.as_deref_mut().unwrap_or_default()
    }

    /// It holds nothing between runs, so the old bytes go before the new ones come.
    fn resize(&mut self, bytes: usize) -> Result<()> {
        if bytes == self.bytes() {
            return Ok(());
        }
        let mut reservation =
            self.ledger.reserve(Owner::Executors, bytes.saturating_sub(self.bytes()))?;
        if let Some(old) = self.buffer.take() {
            reservation.absorb(old.into_reservation());
        }
        reservation.resize(bytes)?;
        self.buffer = Some(Buffer::zeroed_in(bytes, reservation)?);
        Ok(())
    }
}
