//! Making a smaller program: fewer results, frozen weights, and everything folded.

use plimsoll_ir::Module;
use plimsoll_ir::op::Literal;
use plimsoll_tensor::Result;

use crate::program::arguments_in_use;
use crate::{Key, Program, Weights, weights};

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

impl Compaction {
    pub(crate) fn new(program: Program) -> Self {
        Self { program, weights: Vec::new(), kept: Ok(Vec::new()), embed: true }
    }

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

    /// Makes the program.
    ///
    /// # Errors
    /// If a result to keep is not found, a weight does not fit its argument, or a limit would be
    /// passed.
    pub fn finish(self) -> Result<Compacted> {
        let Self { program, embed, .. } = &self;
        let mut kept = self.kept.clone()?;
        kept.sort_unstable();
        kept.dedup();
        let mut frozen = weights::assign(program, &self.weights)?;
        let mut separate = Vec::new();
        if !embed {
            let in_use = arguments_in_use(&compact(program, &kept, &[])?);
            for ((weight, port), _) in
                frozen.iter_mut().zip(program.arguments().iter()).zip(in_use).filter(|pair| pair.1)
            {
                separate.extend(weight.take().map(|literal| (port.name().into(), literal.clone())));
            }
        }
        let (runtime, module) = (program.runtime(), compact(program, &kept, &frozen)?);
        // The fingerprint follows what was asked for, and not what the passes made of it.
        let mut fingerprint = program.fingerprint(&frozen);
        if !kept.is_empty() && kept.len() < program.results().len() {
            fingerprint = fingerprint.with_results(&kept);
        }
        let (name, source_size) = (program.name(), program.source_size());
        Ok(Compacted {
            program: Program::new(runtime, name, module, source_size, fingerprint)?,
            weights: Weights::of_literals(runtime, separate)?,
        })
    }
}

fn compact(program: &Program, kept: &[usize], frozen: &[Option<&Literal>]) -> Result<Module> {
    let mut compactor = program.runtime().full_compactor();
    if !kept.is_empty() {
        compactor = compactor.keep_results(kept);
    }
    for (index, literal) in frozen.iter().enumerate() {
        if let Some(&literal) = literal.as_ref() {
            compactor = compactor.freeze(index, literal.clone());
        }
    }
    compactor.compact(program.module()).map_err(|error| error.at(program.name()))
}
