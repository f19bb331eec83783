//! Runs the planner's tests that are files, in `tests/graphs`.
//!
//! A file is a list of cases. Each has a title, an input, and after `=>` a list of stages with the
//! text that they must give:
//!
//! ```text
//! ## A store that nothing reads is dropped
//! …a graph in its text form, or a StableHLO function…
//! => prune
//! …the graph after that pass, or an error…
//! ```
//!
//! A graph may be given any of `fuse`, `prune`, `scalarise`, `schedule`, `prepare`, `place` and
//! `verify`, the last of which prints `ok`. StableHLO goes through the whole planner, and is shown as it is after
//! the one stage that is named. `UPDATE_EXPECT=1` writes what the stages give into the files.

use std::path::Path;
use std::{env, fs};

use plimsoll_decode::Decoder;
use plimsoll_kernels::Isa;
use plimsoll_tensor::{BlobStore, Ledger, Limits, Result, Watch};

use crate::budget::Budget;
use crate::graph::Origins;
use crate::graph::parse::parse;
use crate::passes::{self, Target};
use crate::{CustomCalls, Draft, PlanOptions, memory, verify};

/// The one that every CPU has, so that scratch is the same size everywhere.
fn portable() -> Isa {
    Isa::available().last().unwrap()
}

fn run_on_stablehlo(text: &str, stage: &str) -> Result<String> {
    let store = BlobStore::new(Ledger::unlimited());
    let module = Decoder::new(&store, &Limits::default()).decode("test", text.as_bytes())?;
    let options = PlanOptions { isa: Some(portable()), ..PlanOptions::default() };
    let mut listings = Draft::listings(&module, &options)?.into_iter();
    Ok(listings.find(|&(name, _)| name == stage).expect("the name of a stage").1)
}

fn run_on_graph(text: &str, stages: &str) -> Result<String> {
    let (mut graph, watch) = (parse(text), Watch::never());
    let budget = &mut Budget::new(&Ledger::unlimited(), watch)?;
    let printed = graph.to_string();
    assert_eq!(parse(&printed).to_string(), printed, "the text form reads back as it was written");
    for stage in stages.split_whitespace() {
        match stage {
            "fuse" => passes::fuse(&mut graph, budget)?,
            "prune" => passes::prune(&mut graph, budget)?,
            "scalarise" => passes::scalarise(&mut graph, Default::default(), budget)?,
            "schedule" => passes::schedule(&mut graph, budget)?,
            "prepare" => {
                let target = Target {
                    isa: portable(),
                    threads: 1,
                    pack_below: usize::MAX,
                    most_scratch: usize::MAX,
                    custom_calls: &CustomCalls::default(),
                };
                passes::prepare(&mut graph, &target, &Origins::default(), budget)?;
            }
            "place" | "verify" => {
                if stage == "place" {
                    memory::plan(&mut graph, budget)?;
                }
                verify::check_types(&graph, watch)?;
                verify::check_addresses(&graph, watch)?;
                verify::check_flow(&graph, watch)?;
            }
            _ => panic!("`{stage}` is not a stage"),
        }
    }
    Ok(if stages.ends_with("verify") { "ok".to_owned() } else { graph.to_string() })
}

fn check_file(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/graphs").join(name);
    let (text, mut updated) = (fs::read_to_string(&path).unwrap(), Vec::new());
    let may_update = env::var_os("UPDATE_EXPECT").is_some();
    for case in text.split("## ").skip(1) {
        let (title, rest) = case.split_once('\n').unwrap();
        let (input, rest) = rest.split_once("=> ").expect("a line that names the stages");
        let (stages, expected) = rest.split_once('\n').unwrap();
        let run = if input.contains("func.func") { run_on_stablehlo } else { run_on_graph };
        let actual = run(input, stages).unwrap_or_else(|error| {
            format!(
                "error: {}",
                error.to_string().trim_start_matches(verify::WRONG_PLAN).trim_start_matches(": ")
            )
        });
        assert!(
            may_update || actual.trim() == expected.trim(),
            "{name}: {title}: this came out:\n{actual}"
        );
        updated.push(format!("## {title}\n{input}=> {stages}\n{}\n", actual.trim()));
    }
    assert!(!updated.is_empty(), "{name} has no case");
    if may_update {
        fs::write(path, updated.join("\n")).unwrap();
    }
}

macro_rules! files {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            check_file(concat!(stringify!($name), ".txt"));
        }
    )*};
}

files!(lowering, passes, scalarising, coalescing, wrong_types, wrong_addresses, wrong_flow);
