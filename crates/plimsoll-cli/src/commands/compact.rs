//! `plimsoll compact`.

use std::path::PathBuf;

use clap::Args;
use plimsoll::files::AtomicFile;
use plimsoll::{Compacted, Constants, Error, Result, Weights};

use crate::arguments::match_files;
use crate::options::{Common, Model};
use crate::paths::is_same_file;
use crate::report::Report;
use crate::units;

/// Write a smaller program: inlined, folded, and without what its results do not need
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Compact {
    /// Write StableHLO to this file, which may be the input
    #[arg(short, long, value_name = "FILE.mlir")]
    output: PathBuf,

    /// Keep this result, and drop those not named (repeatable)
    #[arg(long, value_name = "RESULT")]
    keep: Vec<String>,

    #[command(flatten)]
    model: Model,

    /// Embed no weights: leave those still used as arguments, and write them to this file
    #[arg(long, value_name = "FILE", requires = "weights")]
    output_weights: Option<PathBuf>,

    /// Write large constants as dense_resource blobs, which MLIR tools read but XLA does not
    #[arg(long)]
    resources: bool,
}

const EXAMPLES: &str = "\
Examples:
  plimsoll compact model.mlir --weights model.safetensors --output frozen.mlir
  plimsoll compact model.mlir --keep logits --weights model.safetensors \\
      --output small.mlir --output-weights small.safetensors";

impl Compact {
    pub(crate) fn execute(&self, common: &Common) -> Result<Report> {
        self.check_outputs()?;
        let program = self.model.load(&common.runtime()?, None)?;
        let weights = match_files(&program, &self.model, &[], None)?.read_weights()?;
        let (before, frozen_bytes) = (program.source_size(), weights.as_ref().map_or(0, bytes));

        let mut compaction = self.keep.iter().fold(program.compaction(), |all, key| all.keep(key));
        if let Some(weights) = weights {
            compaction = compaction.weights(weights);
        }
        if self.output_weights.is_some() {
            compaction = compaction.separate_weights();
        }
        let compacted = compaction.finish()?;
        self.write(&compacted)?;

        let (after, separate_bytes) = (compacted.program.size(), bytes(&compacted.weights));
        let bytes_before = before.constant_bytes + frozen_bytes;
        let [arguments, results] =
            [compacted.program.arguments(), compacted.program.results()].map(|ports| ports.len());
        let mut report = Report::default();
        report
            .field("ops_before", before.ops)
            .field("ops_after", after.ops)
            .field("constant_bytes_before", bytes_before)
            .field("constant_bytes_after", after.constant_bytes)
            .field("output_weight_bytes", separate_bytes)
            .table(format_args!("Wrote {}", self.output.display()))
            .row(&[&"", &"before", &"after"])
            .row(&[&"ops", &before.ops, &after.ops])
            .row(&[&"constants", &units::size(bytes_before), &units::size(after.constant_bytes)])
            .row(&[&"arguments", &program.arguments().len(), &arguments])
            .row(&[&"results", &program.results().len(), &results]);
        if let Some(path) = &self.output_weights {
            let count = compacted.weights.iter().len();
            report.table(format_args!("Wrote {}", path.display()));
            report.row(&[&format!("{count} tensors"), &units::size(separate_bytes)]);
        }
        // The tables would follow the program, and spoil it for whatever reads it.
        if !common.json && AtomicFile::is_standard_output(&self.output) {
            return Ok(Report::default());
        }
        Ok(report)
    }

    fn check_outputs(&self) -> Result<()> {
        AtomicFile::probe(&self.output)?;
        let Some(weights) = &self.output_weights else { return Ok(()) };
        if is_same_file(weights, &self.output) {
            return Err(Error::invalid("--output and --output-weights are the same file"));
        }
        AtomicFile::probe(weights)
    }

    /// Neither file takes its place until both have been written.
    fn write(&self, Compacted { program, weights, .. }: &Compacted) -> Result<()> {
        let weights =
            self.output_weights.as_ref().map(|path| weights.write_uncommitted(path)).transpose()?;
        let constants = if self.resources { Constants::Resources } else { Constants::Inline };
        let mut file = AtomicFile::create(&self.output)?;
        let place = format!("cannot write {}", self.output.display());
        program.write(&mut file, constants).map_err(|error| error.at(place))?;
        file.commit()?;
        weights.map_or(Ok(()), AtomicFile::commit)
    }
}

fn bytes(weights: &Weights) -> usize {
    weights.iter().map(|(_, ty)| ty.bytes()).sum()
}
