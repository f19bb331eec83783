//! Serving with state, and scoring a file, against the real heap.

#[path = "../../../crates/plimsoll/examples/chat/model.rs"]
mod model;

use std::path::{Path, PathBuf};

use plimsoll::files::{self, PiecewiseFile};
use plimsoll::{
    Binder, CallContext, CallSite, CustomCall, DType, Executor, Matcher, PreparedCall, Program,
    Result, Role, Runtime, State, TensorType, Weights,
};
use plimsoll_gauge::{Gauge, Report, live_bytes};

use self::model::{Model, greedy};

fn runtime() -> Runtime {
    Runtime::builder().threads(2).skip_flow_check().build().unwrap()
}

fn example(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("crates/plimsoll/examples").join(file)
}

fn chat_model() -> Model {
    Model::load(&runtime(), &example("chat/tiny"), "int8", 256).unwrap()
}

fn pendulums(program: &Program) -> Binder<'static> {
    program.binder().dimension("count", 100).replace("state", "state")
}

/// Prompts have 1 to 50 tokens, and answers 50 to 149.
fn converse(model: &mut Model, conversation: &mut State, number: usize) {
    let mut token = greedy(model.read(conversation, &[7; 50][..=number % 50]).unwrap());
    for _ in 0..50 + number * 37 % 100 {
        token = greedy(model.read(conversation, &[token]).unwrap());
    }
}

pub(crate) fn runs_that_borrow_are_quiet() {
    let set_up = || {
        let model = chat_model();
        ([(); 2].map(|()| model.new_conversation().unwrap()), model)
    };
    let gauge = Gauge::new("runs that borrow").warm_up(0).cycles(20).quiet();
    let report = gauge.run(set_up, |(conversations, model), cycle| {
        conversations[cycle % 2].clear();
        converse(model, &mut conversations[cycle % 2], cycle * 7);
    });
    report.assert_bounded();
}

fn conversations(name: &str, keeps: bool) -> Report {
    Gauge::new(name).cycles(100).run(
        || (chat_model(), Vec::new()),
        |(model, kept), cycle| {
            let mut conversation = model.new_conversation().unwrap();
            converse(model, &mut conversation, cycle);
            kept.extend(keeps.then_some(conversation));
        },
    )
}

pub(crate) fn conversations_are_flat() {
    conversations("conversations", false).assert_bounded();
}

pub(crate) fn conversations_that_are_kept_leak() {
    conversations("conversations twin", true).assert_leaks();
}

pub(crate) fn the_ledger_covers_states() {
    let runtime = runtime();
    let model = Model::load(&runtime, &example("chat/tiny"), "model", 8).unwrap();
    let (heap, counted) = (live_bytes(), runtime.usage().total());
    let states = [(); 50].map(|()| model.new_conversation().unwrap());
    let (heap, counted) = (live_bytes() - heap, runtime.usage().total() - counted);
    assert_eq!(counted, states.iter().map(State::bytes).sum::<usize>());
    assert!(heap <= counted && counted < 2 * heap, "{heap} bytes of heap, and {counted} counted");
}

pub(crate) fn keeping_state_is_flat() {
    let set_up = || {
        let program = runtime().load(example("models/pendulums.mlir")).unwrap();
        (pendulums(&program).bind().unwrap(), program)
    };
    let report =
        Gauge::new("rebinds that keep state").cycles(300).run(set_up, |(executor, program), _| {
            executor.rebind_keeping_state(pendulums(program).discard("energy")).unwrap();
            executor.rebind_keeping_state(pendulums(program).dimension("count", 1)).unwrap_err();
            executor.rebind_keeping_state(pendulums(program)).unwrap();
            executor.lend().argument("dt", &[0.1_f32]).run().unwrap();
            executor.lend().argument("dt", &[0.1_f32; 2]).run().unwrap_err();
            executor.fork().unwrap().run().unwrap_err();
        });
    report.assert_bounded();
}

pub(crate) fn casting_weights_is_flat() {
    let set_up = || -> (Program, Weights) {
        let runtime = runtime();
        let dt = runtime.weights([("dt", runtime.tensor([], &[0.1_f64]).unwrap())]).unwrap();
        (runtime.load(example("models/pendulums.mlir")).unwrap(), dt)
    };
    let report = Gauge::new("casts").cycles(100).run(set_up, |(program, weights), _| {
        pendulums(program).weights(&*weights).cast(true).bind().unwrap().run().unwrap();
        pendulums(program).weights(weights.clone().cast_for(program).unwrap()).bind().unwrap();
    });
    report.assert_bounded();
}

/// Prepares a table for each shape, and tells the plan of it or not.
#[derive(Clone)]
struct Tabulated {
    table: Vec<u8>,
    is_honest: bool,
}

impl CustomCall for Tabulated {
    fn prepare(&self, _: &CallSite) -> Result<Option<Box<dyn PreparedCall>>> {
        Ok(Some(Box::new(Self { table: vec![1; 16 << 10], ..*self })))
    }
}

impl PreparedCall for Tabulated {
    fn heap_bytes(&self) -> usize {
        if self.is_honest { self.table.len() } else { 0 }
    }

    fn run(
        &self,
        context: &CallContext<'_>,
        _: &[&[u8]],
        to: &mut [&mut [u8]],
        _: &mut [u8],
    ) -> Result<()> {
        to[0].copy_from_slice(&self.table[..context.site().results()[0].bytes()]);
        context.check()
    }
}

fn prepared_calls(name: &str, is_honest: bool) -> Report {
    const BUDGET: usize = 128 << 10;
    const TEXT: &str = "func.func @main(%x: tensor<?xui8>) -> tensor<1xui8> {
        %y = stablehlo.custom_call @table(%x) : (tensor<?xui8>) -> tensor<1xui8>
        return %y : tensor<1xui8>
    }";
    let set_up = || {
        let call = Tabulated { table: Vec::new(), is_honest };
        let runtime = Runtime::builder().threads(1).cache_budget(BUDGET).custom_call("table", call);
        runtime.build().unwrap().load_from("table", TEXT.as_bytes()).unwrap()
    };
    let gauge = Gauge::new(name).cycles(100).plateau_under(BUDGET + (32 << 10));
    gauge.run(set_up, |program, cycle| {
        let x = &[0_u8; 1000][..=cycle];
        program.binder().shape(0, [x.len()]).borrow_argument(0, x).bind().unwrap().run().unwrap();
    })
}

pub(crate) fn prepared_calls_stay_within_the_budget() {
    prepared_calls("prepared calls", true).assert_bounded();
}

pub(crate) fn prepared_calls_that_hide_their_heap_leak() {
    prepared_calls("prepared calls twin", false).assert_leaks();
}

/// The parts of `run --batch-size`, with batches of 8 rows and of 3 in turn.
struct Scoring {
    files: Matcher,
    full: Executor<'static>,
    short: Executor<'static>,
    output: PiecewiseFile,
}

impl Scoring {
    const CYCLES: usize = 50;

    fn new(folder: &Path, output: &str) -> Result<Self> {
        const ROWS: usize = 11 * Scoring::CYCLES;
        let (runtime, data) = (runtime(), folder.join("data.npz"));
        files::save(
            &data,
            &[("any", &TensorType::new(DType::I64, [ROWS, 4]), &[0; ROWS * 32])],
            &[],
        )?;
        let program = runtime.load(example("models/encoder.mlir"))?;
        let weights = runtime.load_weights(example("models/encoder.safetensors"))?;
        let mut files = Matcher::new(&program, true, None)?;
        files.add_named_file(
            Some("tokens"),
            runtime.open_tensors(data)?,
            &|_| Role::Data,
            &|_, _| false,
        )?;
        assert_eq!(files.data_rows()?, Some(ROWS));
        files.open_rows()?;

        let binder = |rows| program.binder().weights(&weights).shape("tokens", [rows, 4]);
        let mut full = binder(8).bind()?;
        let short = binder(3).bind_within(&mut full)?;
        let ty = TensorType::new(DType::F32, [ROWS, 16]);
        let output = PiecewiseFile::create(&folder.join(output), vec![("y".into(), ty)])?;
        Ok(Self { files, full, short, output })
    }

    fn score(&mut self, cycle: usize) -> Result<()> {
        self.files.read_rows(2, 11 * cycle, self.full.argument_bytes_mut(0)?)?;
        self.full.run()?;
        self.output.append(0, self.full.result_bytes(0)?)?;
        self.files.read_rows(2, 11 * cycle + 8, &mut self.full.argument_bytes_mut(0)?[..3 * 16])?;
        self.short.run_within(&mut self.full)?;
        self.output.append(0, &self.full.result_bytes(0)?[..3 * 64])
    }
}

pub(crate) fn batches_are_quiet() {
    let folder = tempfile::tempdir().unwrap();
    let set_up = || Scoring::new(folder.path(), "scores.npy").unwrap();
    let gauge = Gauge::new("batches").warm_up(0).cycles(Scoring::CYCLES).quiet();
    gauge.run(set_up, |scoring, cycle| scoring.score(cycle).unwrap()).assert_bounded();
}

pub(crate) fn scoring_files_is_flat() {
    let folder = tempfile::tempdir().unwrap();
    let report = Gauge::new("scored files").deterministic().run(
        || (),
        |(), _| {
            for output in ["scores.npz", "scores.safetensors"] {
                Scoring::new(folder.path(), output).unwrap().output.commit().unwrap_err();
                let mut scoring = Scoring::new(folder.path(), output).unwrap();
                (0..Scoring::CYCLES).for_each(|cycle| scoring.score(cycle).unwrap());
                scoring.output.append(0, &[0]).unwrap_err();
                assert!(scoring.output.bytes() < 16 << 10);
                scoring.output.commit().unwrap();
            }
        },
    );
    report.assert_bounded();
}
