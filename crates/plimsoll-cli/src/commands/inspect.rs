//! `plimsoll inspect`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use plimsoll::{
    Binder, Error, ErrorKind, Inspection, Matched, Matcher, Owner, PlanStep, Program, Refusal,
    Result, Role, Runtime, TensorType, Tradeoff, Weights, abridged,
};
use serde_json::{Value, json};

use crate::arguments::match_files;
use crate::chart::{self, Chart};
use crate::options::{BackendChoice, Common, Model};
use crate::report::{self, Report};
use crate::{console, units};

/// Show a program's signature and the memory that it needs, without running it
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Inspect {
    /// Take arguments' shapes from the headers of this tensor file (repeatable)
    #[arg(long, value_name = "FILE")]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    model: Model,

    /// The shape of an argument that has symbolic dimensions (repeatable)
    #[arg(long, value_name = "ARGUMENT=2x16", value_parser = parse_shape)]
    shape: Vec<(String, Vec<usize>)>,

    /// Draw the arena's live bytes over time, and the extra work at each limit
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    /// List the kernels that the ops were partitioned into, in the order that they run
    #[arg(long)]
    partition: bool,

    #[command(flatten)]
    choice: BackendChoice,
}

const EXAMPLES: &str = "\
Examples:
  plimsoll inspect model.mlir
  plimsoll inspect model.mlir --weights model.safetensors --shape tokens=1x128 --plot arena.svg";

/// The fields that are `null` until every shape is known, or if there is no room to plan.
const NEED_SHAPES: [&str; 6] = [
    "bound_bytes",
    "constant_bytes",
    "arena_bytes",
    "peak_live_bytes",
    "load_bytes",
    "least_bytes",
];

/// What a run will hold for the header of each input that no file has given here.
const HEADER_BYTES: usize = 768;

impl Inspect {
    pub(crate) fn execute(&self, common: &Common) -> Result<Report> {
        let (runtime, mut report) = (common.runtime()?, Report::default());
        // The limit holds for `inspect` too, and a program with no room for its tables is one more
        // that does not fit. One with no room for its own constants cannot be opened at all.
        let is_for_tables = |refusal: &Refusal| refusal.owner() != Owner::Constants;
        match self.describe(&runtime, common.memory_limit, &mut report) {
            Err(error) if error.refusal().is_some_and(is_for_tables) => {
                console::warn(format_args!("there is no room even to plan it: {error}"));
                NEED_SHAPES.iter().for_each(|key| _ = report.field(key, Value::Null));
                report.field("fits", false);
            }
            outcome => outcome?,
        }
        Ok(report)
    }

    fn describe(&self, runtime: &Runtime, limit: Option<usize>, report: &mut Report) -> Result<()> {
        let program = self.model.load(runtime, None)?;
        let mut files = match_files(&program, &self.model, &self.inputs, None)?;

        let (mut shapes, mut named) = (Vec::new(), Vec::new());
        let mut types: Vec<_> = (files.arguments())
            .map(|(port, tensor)| tensor.map_or(port.ty(), |tensor| &tensor.ty).clone())
            .collect();
        for (key, shape) in &self.shape {
            let index = match (program.arguments().index_of(key), &shape[..]) {
                (Err(_), &[size]) if program.has_dimension(key) => {
                    named.push((key.clone(), size));
                    continue;
                }
                (found, _) => found?,
            };
            types[index] = types[index].with_shape(shape);
            shapes.push((index, shape));
        }
        program.complete_shapes(&mut types, &named)?;
        describe_arguments(&files, &types, report);
        describe_callbacks(&program, report);
        if let Some(request) = shapes_needed(&program, &types) {
            if self.plot.is_some() || self.partition || !self.shape.is_empty() {
                return Err(Error::invalid(request));
            }
            console::warn(format_args!("{request}"));
            describe_results(program.results(), report);
            NEED_SHAPES.iter().for_each(|key| _ = report.field(key, Value::Null));
            return Ok(());
        }
        let weights = weights_if_they_fit(&mut files, &program)?;
        let name = program.name().to_owned();

        // As in `run`, the binder gets the only handles, so that the same is held at each moment.
        let binder = files
            .give_shapes(program.into_binder())
            .backend(self.choice.backend)
            .fit(!self.choice.no_fit);
        let binder =
            shapes.into_iter().fold(binder, |binder, (index, shape)| binder.shape(index, shape));
        let binder =
            named.iter().fold(binder, |binder, (name, size)| binder.dimension(name, *size));
        let inspection = weights.into_iter().fold(binder, Binder::weights).inspect()?;

        describe_results(&inspection.results, report);
        let missing = files.arguments().filter(|(_, tensor)| tensor.is_none());
        let headers = missing.map(|(port, _)| HEADER_BYTES + port.name().len()).sum();
        describe_memory(&inspection, [runtime.idle_bytes(), headers], limit, report);
        describe_tradeoffs(&inspection, [runtime.idle_bytes(), headers], report);
        describe_values(&inspection, report);
        if self.partition {
            describe_partition(&inspection, report);
        }
        if let Some(path) = &self.plot {
            plot(path, &name, &inspection)?;
        }
        Ok(())
    }
}

fn parse_shape(text: &str) -> Result<(String, Vec<usize>), &'static str> {
    let parse = || {
        let (key, shape) = text.rsplit_once('=')?;
        let shape = shape.trim_matches(['[', ']', '(', ')', ',', ' ']);
        let sizes = shape.split(['x', 'X', '×', ',']).filter(|_| !shape.is_empty());
        Some((key.to_owned(), sizes.map(|size| size.trim().parse().ok()).collect::<Option<_>>()?))
    };
    parse().ok_or("expected an argument and its shape, such as tokens=2x16")
}

fn shapes_needed(program: &Program, types: &[TensorType]) -> Option<String> {
    let symbolic = program.arguments().iter().zip(types).filter(|(_, ty)| !ty.is_static());
    let names: Vec<_> = symbolic.map(|(port, ty)| format!("`{}` ({ty})", port.name())).collect();
    let advice = "give it with --shape ARGUMENT=2x16 or --inputs";
    (!names.is_empty())
        .then(|| format!("the bound needs the shape of {}: {advice}", abridged(names)))
}

/// Values decide what is folded and merged, so they are read if there is room for them.
fn weights_if_they_fit(files: &mut Matcher, program: &Program) -> Result<Option<Weights>> {
    let frozen = files.arguments().filter_map(|(_, tensor)| tensor.filter(|at| is_weight(at)));
    let bytes = frozen.map(|tensor| tensor.ty.bytes()).fold(0, usize::saturating_add);
    let room =
        available_memory().unwrap_or(usize::MAX).min(program.runtime().limits().memory_bytes);
    match (bytes <= room).then(|| files.read_weights()) {
        Some(Err(error)) if error.kind() != ErrorKind::OverLimit => Err(error),
        Some(Ok(weights)) => Ok(weights),
        _ => {
            let size = units::size(bytes);
            console::warn(format_args!(
                "{size} of weights do not fit here, so they are counted from their shapes, as arguments"
            ));
            Ok(None)
        }
    }
}

fn is_weight(tensor: &Matched) -> bool {
    tensor.role == Role::Weight
}

/// Linux overcommits: a too large allocation succeeds, and the process is killed when it fills it.
fn available_memory() -> Option<usize> {
    let text = fs::read_to_string("/proc/meminfo").ok()?;
    let line = text.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    line.trim_end_matches("kB").trim().parse::<usize>().ok()?.checked_mul(1024)
}

fn describe_arguments(files: &Matcher, types: &[TensorType], report: &mut Report) {
    let mut listed = Vec::new();
    report.table("Arguments");
    for ((port, tensor), ty) in files.arguments().zip(types) {
        let (name, is_frozen) = (port.name(), tensor.is_some_and(is_weight));
        let mut entry = report::port(name, ty);
        entry["frozen"] = is_frozen.into();
        listed.push(entry);
        report.row(&[&name, ty, &if is_frozen { "frozen" } else { "" }]);
    }
    report.field("arguments", listed);
}

fn describe_callbacks(program: &Program, report: &mut Report) {
    let mut listed = Vec::new();
    for plimsoll::Callback { name, place, only_prints, .. } in program.callbacks() {
        if listed.is_empty() {
            report.table("Callbacks into Python");
        }
        report.row(&[&name, &if only_prints { "skipped" } else { "fails if reached" }, &place]);
        listed.push(json!({ "name": name, "place": place, "only_prints": only_prints }));
    }
    report.field("callbacks", listed);
}

fn describe_results(results: &[plimsoll::Port], report: &mut Report) {
    let listed: Vec<_> = results.iter().map(|port| report::port(port.name(), port.ty())).collect();
    report.field("results", listed).table("Results");
    for port in results {
        report.row(&[&port.name(), port.ty()]);
    }
}

fn describe_memory(
    parts: &Inspection,
    [idle, headers]: [usize; 2],
    limit: Option<usize>,
    report: &mut Report,
) {
    let bound = parts.bound_bytes.saturating_add(idle);
    let [load, least] = [parts.load_bytes, parts.least_bytes].map(|it| it.saturating_add(headers));
    report
        .table("Memory")
        .bytes("constant_bytes", "constants", parts.constant_bytes)
        .bytes("argument_bytes", "arguments", parts.argument_bytes)
        .bytes("result_bytes", "results", parts.result_bytes)
        .bytes("arena_bytes", "arena", parts.arena_bytes)
        .bytes("peak_live_bytes", "  of which alive at once, at most", parts.peak_live_bytes)
        .bytes("plan_bytes", "plan and bookkeeping", parts.plan_bytes + idle)
        .bytes("bound_bytes", "bound", bound)
        .bytes("load_bytes", "least limit under which it loads and runs", load)
        .bytes("least_bytes", "the same for the smallest plan", least)
        .field("extra_work", parts.extra_work);
    if let Some(limit) = limit {
        let fits = parts.fits && load <= limit;
        report.field("fits", fits);
        if !fits {
            let [least, limit] = [least, limit].map(units::size);
            console::warn(format_args!(
                "it needs {least}, which is over the memory limit of {limit}"
            ));
        }
    }
}

fn describe_tradeoffs(inspection: &Inspection, [idle, headers]: [usize; 2], report: &mut Report) {
    let (mut listed, has_choice) = (Vec::new(), inspection.tradeoffs.len() > 1);
    if has_choice {
        report.table("Time for memory").row(&[&"limit", &"arena", &"extra work", &"results"]);
    }
    for &Tradeoff { load_bytes, bound_bytes, arena_bytes, extra_work, same_bits, .. } in
        &inspection.tradeoffs
    {
        let load = load_bytes.saturating_add(headers);
        listed.push(json!({
            "load_bytes": load,
            "bound_bytes": bound_bytes.saturating_add(idle),
            "arena_bytes": arena_bytes,
            "extra_work": extra_work,
            "same_bits": same_bits,
        }));
        let results = if same_bits { "the same bits" } else { "sums in another order" };
        if has_choice {
            report.row(&[
                &units::size(load),
                &units::size(arena_bytes),
                &percent(extra_work),
                &results,
            ]);
        }
    }
    report.field("tradeoffs", listed);
}

fn percent(part: f64) -> String {
    format!("{:.0}%", 100.0 * part)
}

fn describe_values(inspection: &Inspection, report: &mut Report) {
    let mut listed = Vec::new();
    report.table("Largest values");
    for plimsoll::PlanValue { ty, place, .. } in &inspection.largest_values {
        let (dtype, shape, bytes) = (ty.dtype().name(), ty.shape(), ty.bytes());
        listed.push(json!({ "place": place, "dtype": dtype, "shape": shape, "bytes": bytes }));
        report.row(&[&units::size(bytes), ty, place]);
    }
    report.field("largest_values", listed);
}

fn describe_partition(inspection: &Inspection, report: &mut Report) {
    let mut listed = Vec::new();
    report.table("Partition").row(&[&"step", &"live", &"kernel", &"ops"]);
    for (index, PlanStep { kernel, ops, place, live_bytes, .. }) in
        inspection.steps.iter().enumerate()
    {
        listed.push(
            json!({ "kernel": kernel, "ops": ops, "place": place, "live_bytes": live_bytes }),
        );
        // The place starts with the name of the last op.
        let earlier = ops.iter().take(ops.len().saturating_sub(1)).map(|op| format!("{op}, "));
        let ops = earlier.collect::<String>() + place;
        report.row(&[&index, &units::size(*live_bytes), kernel, &ops]);
    }
    report.field("partition", listed);
}

fn plot(path: &Path, program: &str, inspection: &Inspection) -> Result<()> {
    let stairs = inspection.steps.iter().enumerate().flat_map(|(index, step)| {
        [index, index + 1].map(|edge| (edge as f64, step.live_bytes as f64))
    });
    let arena =
        [0, inspection.steps.len()].map(|edge| (edge as f64, inspection.arena_bytes as f64));
    let chart = Chart {
        title: format!("The arena of {program}"),
        x_label: "step",
        y_text: |bytes| units::size(bytes as usize),
        lines: vec![("live bytes", stairs.collect()), ("arena", arena.into())],
    };
    let mut charts = vec![chart];
    if let [fastest, _, ..] = inspection.tradeoffs[..] {
        // Whole numbers of the unit make good ticks.
        let (x_label, unit) = match fastest.load_bytes >> 20 {
            ..16 => ("memory limit, in KiB", 1 << 10),
            _ => ("memory limit, in MiB", 1 << 20),
        };
        let point = |it: &Tradeoff| (it.load_bytes as f64 / f64::from(unit), it.extra_work);
        charts.push(Chart {
            title: "Time for memory".to_owned(),
            x_label,
            y_text: percent,
            lines: vec![("estimated extra work", inspection.tradeoffs.iter().map(point).collect())],
        });
    }
    chart::save(path, &charts)
}
