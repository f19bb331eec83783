//! Making a smaller program: fewer results, frozen weights, and everything folded.

use plimsoll_ir::Module;
use plimsoll_ir::op::Literal;
use plimsoll_tensor::{Demand, Result};

use crate::deadline::{self, Deadline};
use crate::matching::{frozen_arguments, port_tables};
use crate::planning::freeze;
use crate::program::{Program, arguments_in_use};
use crate::signature::Key;
use crate::weights::Weights;

/// The settings for a smaller program, from [`Program::compaction`].
///
/// Only frozen arguments are removed. The other arguments and the results keep their order and
/// their names. A key that finds nothing is reported by [`finish`](Self::finish).
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/models"))?;
/// let runtime = plimsoll::Runtime::new()?;
/// let program = runtime.load("decoder.mlir")?;
/// let weights = runtime.load_weights("decoder.safetensors")?;
/// let smaller = program.compaction().keep("keys").weights(weights).finish()?.program;
/// assert!(smaller.size().ops < program.size().ops);
///
/// let mut text = Vec::new();
/// smaller.write(&mut text, plimsoll::Constants::Inline)?;
/// # Ok::<(), plimsoll::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Compaction {
    program: Program,
    weights: Vec<Weights>,
    kept: Result<Vec<usize>>,
    embed: bool,
    deadline: Option<Deadline>,
}

/// What a [`Compaction`] made.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compacted {
    /// The smaller program.
    pub program: Program,
    /// The weights that it still takes as arguments, under those arguments' names.
    pub weights: Weights,
}

impl Program {
    /// Starts a smaller program, to be written out.
    pub fn compaction(&self) -> Compaction {
        let (program, kept) = (self.clone(), Ok(Vec::new()));
        Compaction { program, weights: Vec::new(), kept, embed: true, deadline: None }
    }
}

impl Compaction {
    /// Keeps this result. If any is named, the others are dropped with all that only they need.
    pub fn keep(mut self, result: impl Key) -> Self {
        self.kept = self.kept.and_then(|mut kept| {
            kept.push(self.program.results().index_of(result)?);
            Ok(kept)
        });
        self
    }

    /// Freezes the arguments that these weights' keys find, and embeds them in the program.
    pub fn weights(mut self, weights: impl Into<Weights>) -> Self {
        self.weights.push(weights.into());
        self
    }

    /// Embeds no weight. Those still in use stay arguments, and the others are removed.
    pub fn separate_weights(mut self) -> Self {
        self.embed = false;
        self
    }

    /// Has [`finish`](Self::finish) give up at `deadline`.
    pub fn deadline(mut self, deadline: &Deadline) -> Self {
        self.deadline = Some(deadline.clone());
        self
    }

    /// Makes the program.
    ///
    /// # Errors
    /// If a result to keep is not found, a weight does not fit its argument, or a limit would be
    /// passed.
    pub fn finish(self) -> Result<Compacted> {
        let Self { program, embed, .. } = &self;
        let _tables = port_tables(program)?;
        let mut kept = self.kept.clone()?;
        kept.sort_unstable();
        kept.dedup();
        let mut frozen = frozen_arguments(program, &self.weights)?;
        let mut separate = Vec::new();
        if !embed {
            // A weight that is still read stays an argument. The others stay frozen, and since
            // nothing reads them, that only removes their arguments.
            let in_use = arguments_in_use(&self.compact(&kept, &[])?);
            for (index, port) in program.arguments().iter().enumerate() {
                if let Some(weight) = frozen[index].take_if(|_| in_use[index]) {
                    separate.push((port.name().into(), weight.clone()));
                }
            }
        }
        let (module, making) = Demand::of(|| self.compact(&kept, &frozen));
        let (runtime, module) = (program.runtime(), module?);
        // The fingerprint follows what was asked for, and not what the passes made of it.
        let mut fingerprint = program.fingerprint(&frozen);
        if !kept.is_empty() && kept.len() < program.results().len() {
            fingerprint = fingerprint.with_results(&kept);
        }
        let (name, source_size) = (program.name(), program.source_size());
        Ok(Compacted {
            program: Program::new(runtime, name, module, source_size, fingerprint, making)?,
            weights: Weights::new(runtime, separate, None, Demand::default())?,
        })
    }

    fn compact(&self, kept: &[usize], frozen: &[Option<&Literal>]) -> Result<Module> {
        let (program, watch) = (&self.program, deadline::watch(self.deadline.as_ref()));
        let module = program.runtime().compact(program.module(), watch, &|compactor| {
            freeze(if kept.is_empty() { compactor } else { compactor.keep_results(kept) }, frozen)
        });
        module.map_err(|error| error.at(program.name()))
    }
}
