//! The options that several commands share.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use plimsoll::{Backend, Deadline, Error, Program, Result, Runtime, Subnormals, abridged};

use crate::console;

#[derive(Debug, Args)]
#[command(next_help_heading = "Options of every command")]
pub(crate) struct Common {
    /// Print one JSON object to standard output
    #[arg(long, global = true)]
    pub(crate) json: bool,

    /// How many threads work on a step [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    threads: Option<usize>,

    /// The most memory to hold, such as 1000000, 500MB, 512MiB or 2G (which is 2GiB)
    #[arg(long, global = true, value_name = "SIZE", value_parser = plimsoll::parse_size)]
    pub(crate) memory_limit: Option<usize>,

    /// `flush` takes numbers below about 1e-38 (f32) for zero, as JAX does; `keep` follows IEEE 754
    #[arg(long, global = true, value_name = "MODE", default_value = "flush")]
    #[arg(value_parser = PossibleValuesParser::new(["flush", "keep"]).map(subnormals))]
    subnormals: Subnormals,
}

fn subnormals(name: String) -> Subnormals {
    if name == "keep" { Subnormals::Keep } else { Subnormals::Flush }
}

impl Common {
    pub(crate) fn runtime(&self) -> Result<Runtime> {
        // A command binds once, so it has no use for a cache.
        let mut builder = Runtime::builder().cache_budget(0).subnormals(self.subnormals);
        if let Some(bytes) = self.memory_limit {
            builder = builder.memory_limit(bytes);
        }
        if let Some(threads) = self.threads {
            builder = builder.threads(threads);
        }
        builder.build()
    }
}

/// A program and its frozen weights.
#[derive(Debug, Args)]
pub(crate) struct Model {
    /// A serialized Exported, StableHLO or a printed jaxpr; `-` is standard input
    pub(crate) program: PathBuf,

    /// A tensor file of arguments to freeze as constants; NAME=FILE names a lone array (repeatable)
    #[arg(long, value_name = "FILE")]
    pub(crate) weights: Vec<PathBuf>,

    /// Convert tensors to their arguments' types, such as float64 to f32
    #[arg(long)]
    pub(crate) cast: bool,
}

impl Model {
    /// As [`load`](Self::load), with one warning if running the program will skip prints.
    pub(crate) fn load_to_run(
        &self,
        runtime: &Runtime,
        deadline: Option<&Deadline>,
    ) -> Result<Program> {
        let program = self.load(runtime, deadline)?;
        let prints = program.callbacks().into_iter().filter(|callback| callback.only_prints);
        let places: Vec<_> = prints.map(|callback| callback.place).collect();
        if !places.is_empty() {
            let places = abridged(places);
            console::warn(format_args!("prints need Python, so these are skipped: {places}"));
        }
        Ok(program)
    }

    pub(crate) fn load(&self, runtime: &Runtime, deadline: Option<&Deadline>) -> Result<Program> {
        let (name, reader): (_, Box<dyn Read>) = if self.program == Path::new("-") {
            ("standard input".into(), Box::new(io::stdin().lock()))
        } else {
            let name = self.program.display().to_string();
            let file = File::open(&self.program);
            let file = file.map_err(|e| Error::from(e).at(format_args!("cannot read {name}")))?;
            (name, Box::new(file))
        };
        // These readers block. The watchdog ends a wait for one that has stalled.
        match deadline {
            Some(deadline) => runtime.load_from_until(&name, reader, deadline),
            None => runtime.load_from(&name, reader),
        }
    }
}

#[derive(Debug, Args)]
pub(crate) struct BackendChoice {
    /// `fused` is tuned; `plain` is the simple reference
    #[arg(long, value_name = "NAME", default_value = "fused")]
    #[arg(value_parser = PossibleValuesParser::new(["fused", "plain"]).try_map(|name| name.parse::<Backend>()))]
    pub(crate) backend: Backend,

    /// Refuse a program that is over the memory limit, and do not run it more slowly in less memory
    #[arg(long)]
    pub(crate) no_fit: bool,
}
