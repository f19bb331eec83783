//! The library's whole interface for inference, and the ways in which it refuses.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Duration;

use plimsoll::{
    Backend, CallSite, Constants, CustomCall, Deadline, Error, ErrorKind, Limits, MIB, Matcher,
    Owner, Program, Result, Role, Runtime, Subnormals, Weights,
};

use super::{path, sweep};

/// Copies its argument, and fails if that starts with a zero.
struct Echo;

impl CustomCall for Echo {
    fn run(
        &self,
        site: &CallSite,
        arguments: &[&[u8]],
        results: &mut [&mut [u8]],
        _: &mut [u8],
    ) -> Result<()> {
        assert_eq!((site.target(), site.config(), site.arguments()), ("echo", "", site.results()));
        results[0].copy_from_slice(arguments[0]);
        if arguments[0][0] == 0 { Err(Error::invalid("a zero")) } else { Ok(()) }
    }
}

const ECHO: &str = "func.func @main(%x: tensor<2xui8>) -> tensor<2xui8> {
    %y = stablehlo.custom_call @echo(%x) : (tensor<2xui8>) -> tensor<2xui8>
    return %y : tensor<2xui8>
}";

fn runtime() -> Runtime {
    let mut limits = Limits::default();
    limits.loop_iterations = 10_000;
    let builder = Runtime::builder().limits(limits).memory_limit(16 * MIB).cache_budget(MIB);
    let builder = builder.skip_flow_check();
    builder.threads(2).subnormals(Subnormals::Keep).custom_call("echo", Echo).build().unwrap()
}

fn example(file: &str) -> PathBuf {
    path("crates/plimsoll/examples/models").join(file)
}

fn load(runtime: &Runtime, name: &str) -> Result<Program> {
    runtime.load(path("crates/plimsoll/tests/programs").join(name).with_extension("mlir"))
}

fn affine(runtime: &Runtime) -> Result<(Program, Weights)> {
    let (w, b) = (runtime.tensor([3, 2], &[1_f32; 6])?, runtime.tensor([2], &[0_f32; 2])?);
    Ok((load(runtime, "affine")?, runtime.weights([("w", w), ("b", b)])?))
}

/// One cycle, which may write in the folder.
type Use = fn(&Runtime, &Path) -> Result<()>;

pub(crate) fn serving() {
    let folder = tempfile::tempdir().unwrap();
    let uses: [(_, Use); 8] = [
        ("callbacks", callbacks),
        ("a weight of four bits", four_bits),
        ("packed and unpacked weights", packing),
        ("a model from files", a_model_from_files),
        ("buffers and requests", buffers_and_requests),
        ("loans and states", loans_and_states),
        ("compaction", compaction),
        ("matching files", matching_files),
    ];
    for (name, cycle) in uses {
        sweep(name, runtime, |runtime| {
            cycle(runtime, folder.path()).unwrap();
            assert_eq!(runtime.usage().total(), runtime.idle_bytes());
        });
    }
    sweep(
        "runtimes",
        || (),
        |()| assert!(Runtime::new().unwrap().threads() <= 1024 && runtime().threads() == 2),
    );
}

fn a_model_from_files(runtime: &Runtime, folder: &Path) -> Result<()> {
    let deadline = Deadline::after(Duration::MAX);
    let program = runtime.load_until(example("encoder.mlir"), &deadline)?;
    let weights = runtime.load_weights_until(example("encoder.safetensors"), &deadline)?;
    let binder = |len| program.binder().weights(&weights).shape("tokens", [1, len]);
    assert!(binder(4).left_over().is_empty() && program.size().ops <= program.source_size().ops);
    assert_eq!(binder(4).result_types()?.len(), program.results().len());
    black_box(binder(64).inspect()?);

    let mut executor = binder(4).deadline(&deadline).bind()?;
    executor.set_timeout(Some(Duration::from_secs(3600)));
    for (len, backend) in [(4, Backend::Fused), (9, "plain".parse()?)] {
        executor.rebind(binder(len).backend(backend))?;
        executor.argument_mut::<i32>("tokens")?.fill(1);
        executor.run()?;
    }
    let mut profiled = binder(4).profile().bind()?;
    profiled.argument_mut::<i32>("tokens")?.fill(1);
    profiled.run()?;
    assert!(profiled.profile().any(|kernel| kernel.calls > 0));
    profiled.reset_profile();
    drop(profiled);
    assert!(runtime.usage().of(Owner::Executors) <= executor.bound_bytes());
    black_box((runtime.cache_usage(), executor.results().port("embedding")?, weights.iter().len()));
    executor.save_results(folder.join("results.npz"))?;
    weights.save(folder.join("weights.safetensors"))
}

/// Of the runtime's 16 MiB, the first weight takes little, and the second too much to be held twice.
fn callbacks(runtime: &Runtime, _: &Path) -> Result<()> {
    let program = load(runtime, "callbacks")?;
    assert_eq!(program.callbacks().len(), 3);
    for x in [[1_i8], [-1]] {
        assert_eq!(program.binder().borrow_argument("x", &x).bind()?.run().is_ok(), x[0] > 0);
    }
    Ok(())
}

fn four_bits(runtime: &Runtime, folder: &Path) -> Result<()> {
    let text = "func.func @main(%w: tensor<70x70xi4>, %i: tensor<i4>) -> tensor<1x70xi4> {
        %row = stablehlo.dynamic_slice %w, %i, %i, sizes = [1, 70]
            : (tensor<70x70xi4>, tensor<i4>, tensor<i4>) -> tensor<1x70xi4>
        %y = stablehlo.negate %row : tensor<1x70xi4>
        return %y : tensor<1x70xi4>
    }";
    let (program, path) = (runtime.load_from("four", text.as_bytes())?, folder.join("w.npy"));
    let ty = program.arguments()[0].ty();
    plimsoll::files::save(&path, &[("w", ty, &plimsoll_tests::noise(1, ty.bytes()))], &[])?;
    let weights =
        runtime.weights([("arg0", runtime.open_tensors(&path)?.read_as(0, ty.dtype())?)])?;
    weights.save(&path)?;
    let mut executor = program.binder().weights(weights).bind()?;
    executor.argument_bytes_mut("arg1")?.fill(3);
    executor.run()
}

fn packing(runtime: &Runtime, _: &Path) -> Result<()> {
    for (size, is_packed) in [(256, true), (1536, false)] {
        let text = format!(
            "{{ lambda ; x:f32[8,{size}] w:f32[{size},{size}]. let
                y:f32[8,{size}] = dot_general[dimension_numbers=(([1], [0]), ([], []))] x w
              in (y,) }}"
        );
        let load = || runtime.load_from("layer", text.as_bytes());
        let (programs, ones) = ([load()?, load()?], vec![1_f32; size * size]);
        let weights = runtime.weights([("arg1", runtime.tensor([size, size], &ones)?)])?;
        let binder = |program: usize| programs[program].binder().weights(&weights);
        assert!(binder(0).inspect()?.load_bytes < 16 * MIB);
        // The second shares any layout that the first has made.
        let _executors = [binder(0).bind()?, binder(1).bind()?];
        assert_eq!(runtime.cache_usage().plans > 0, is_packed, "only the fastest plan is cached");
    }
    Ok(())
}

fn buffers_and_requests(runtime: &Runtime, _: &Path) -> Result<()> {
    let ((program, weights), ones, mut sum) = (affine(runtime)?, [1_f32; 6], [0_f32]);
    let binder = program.binder().weights(&weights).shape("x", [2, 3]).borrow_argument("x", &ones);
    let binder = binder.discard(0).accumulate("sum").borrow_result("sum", &mut sum);
    let (mut executor, mut arena) = (binder.without_arena().bind()?, runtime.arena());
    arena.fit(&executor)?;
    executor.result_mut::<f32>("sum")?[0] = 1.0;
    executor.run_in(&mut arena)?;
    assert_eq!(executor.result::<f32>("sum")?, [13.0]);
    executor.argument_mut::<f32>("x").unwrap_err();
    arena.shrink_to(arena.bytes() / 2)?;

    let x = runtime.tensor([2, 3], &ones)?;
    program.into_binder().weights(weights).argument("x", x).bind()?.run()?;

    let (echo, mut state) = (runtime.load_from("echo", ECHO.as_bytes())?, [1_u8, 2]);
    let mut executor = echo.binder().borrow_argument_mut(0, &mut state).replace(0, 0).bind()?;
    executor.run()?;
    assert_eq!(executor.argument::<u8>(0)?, [1, 2]);
    executor.argument_bytes_mut(0)?.fill(0);
    executor.run().unwrap_err();
    Ok(())
}

/// What the tests in `serving` do not: loans as bytes, a state's tensors, and mistakes in names.
fn loans_and_states(runtime: &Runtime, _: &Path) -> Result<()> {
    let program = runtime.load(example("pendulums.mlir"))?;
    let binder = || program.binder().shape("angle", [2]).replace("state", "state");
    let mut executor = binder().without_state().bind()?;
    let mut state = executor.new_state()?;
    state.get_mut::<f32>("speed")?.fill(1.0);
    let (dt, mut speed) =
        (runtime.tensor([], &[1_f32])?, runtime.zeros(state.tensors()[1].ty().clone())?);
    let (mut angle, mut energy) = ([0_f32; 2], runtime.zeros(speed.ty().clone())?);
    executor.lend().state(&mut state).argument_bytes("dt", dt.bytes()).run()?;
    assert_eq!(state.get::<f32>("angle")?, [1.0, 1.0]);
    let loan = executor.lend().argument_bytes("dt", dt.bytes()).argument_mut("angle", &mut angle);
    loan.argument_bytes_mut("speed", speed.bytes_mut())
        .result_bytes(0, energy.bytes_mut())
        .run()?;
    black_box((executor.summary(), plimsoll::parse_size("1MB").unwrap()));

    assert!(program.has_dimension("count"));
    program.binder().bind().unwrap_err();
    binder().dimension("size", 1).bind().unwrap_err();
    load(runtime, "windows")?.binder().shape("signal", [5]).dimension("m", 1).result_types()?;
    runtime.load(example("../chat/tiny/model.exported"))?.arguments().subtree("cach").unwrap_err();
    Ok(())
}

fn compaction(runtime: &Runtime, _: &Path) -> Result<()> {
    let program = runtime.load(example("decoder.mlir"))?;
    let weights = runtime.load_weights(example("decoder.safetensors"))?;
    let deadline = Deadline::after(Duration::MAX);
    let compaction = || program.compaction().keep("keys").weights(&weights).deadline(&deadline);
    assert!(compaction().separate_weights().finish()?.weights.iter().len() > 0);
    let mut text = Vec::new();
    compaction().finish()?.program.write(&mut text, Constants::Resources)?;
    runtime.load_from_until("compacted", &text[..], &deadline).map(drop)
}

/// As the command line binds, and as `Binder::inputs` does.
fn matching_files(runtime: &Runtime, folder: &Path) -> Result<()> {
    let (program, inputs) = (runtime.load(example("encoder.mlir"))?, folder.join("inputs.npz"));
    let (tokens, spare) = (runtime.tensor([1, 2], &[1_i64, 2])?, runtime.tensor([], &[0_u8])?);
    runtime.weights([("tokens", tokens), ("spare", spare)])?.save(&inputs)?;

    let mut matcher = Matcher::new(&program, true, None)?;
    let weights = runtime.open_tensors(example("encoder.safetensors"))?;
    matcher.add_file(Role::Weight, weights, &|_, _| false)?;
    matcher.require_all("").unwrap_err();
    assert_eq!(
        matcher.add_file(Role::Input, runtime.open_tensors(&inputs)?, &|_, _| false)?.len(),
        1
    );
    let weights = matcher.read_weights()?.unwrap();
    let mut executor = matcher.give_shapes(program.binder().weights(&weights)).bind()?;
    matcher.read_inputs(&mut executor)?;
    executor.run()?;

    let file = || runtime.open_tensors_from("inputs", std::fs::read(&inputs)?);
    let binder = || Ok::<_, Error>(program.binder().weights(&weights).inputs(file()?));
    binder()?.bind().unwrap_err();
    assert_eq!(binder()?.left_over(), ["spare"]);
    binder()?.cast(true).bind()?.run()
}

pub(crate) fn refusals() {
    sweep("refusals", runtime, |runtime| {
        let (program, weights) = affine(runtime).unwrap();
        let binder = || program.binder().weights(&weights);
        let other = self::runtime();
        let wrong = runtime.weights([("nothing", runtime.tensor([], &[0_f32]).unwrap())]).unwrap();
        let cancelled = Deadline::after(Duration::MAX);
        cancelled.cancel();
        let binders = [
            binder(),
            binder().shape("y", [1]),
            binder().shape(9, [1]),
            binder().shape("x", [1, 2]),
            binder().shape("x", [1 << 24, 3]),
            binder().shape("x", [1, 3]).shape("x", [2, 3]),
            binder().shape("x", [1, 3]).borrow_argument("x", &[1_i32; 3]),
            binder().shape("x", [1, 3]).replace("x", "sum"),
            binder().shape("x", [1, 3]).weights(&weights),
            binder().shape("x", [1, 3]).deadline(&cancelled),
            binder().argument("x", other.tensor([1, 3], &[1_f32; 3]).unwrap()),
            program.binder().weights(wrong).shape("x", [1, 3]),
        ];
        for error in binders.map(|binder| binder.bind().unwrap_err()) {
            black_box((error.to_string(), error.is_timeout(), error.refusal()));
        }
        binder().shape("x", [1, 3]).bind().unwrap().run().unwrap_err();
        runtime.load(example("missing.mlir")).unwrap_err();
        runtime.load_until(example("encoder.mlir"), &cancelled).unwrap_err();
        Runtime::builder().threads(0).build().unwrap_err();
        "gpu".parse::<Backend>().unwrap_err();

        let count = load(runtime, "count").unwrap();
        let mut endless = count.binder().borrow_argument("until", &[-1_i64]).bind().unwrap();
        assert_eq!(endless.run().unwrap_err().kind(), ErrorKind::OverLimit);
        endless.set_timeout(Some(Duration::ZERO));
        assert!(endless.run().unwrap_err().is_timeout());
        endless.canceller().cancel();
        assert_eq!(endless.run().unwrap_err().kind(), ErrorKind::Cancelled);
    });
}

/// Raises the limit in small steps until all fits, so that one reservation after another is refused.
pub(crate) fn every_limit() {
    let serve = |limit| -> Result<()> {
        let runtime = Runtime::builder().threads(1).memory_limit(limit).build()?;
        let (program, weights) = affine(&runtime)?;
        // The later shapes need the room that the cached plans of the earlier ones have.
        for rows in [1, 2, 3, 20_000] {
            program.binder().weights(&weights).shape("x", [rows, 3]).bind()?;
        }
        Ok(())
    };
    sweep(
        "every limit",
        || (),
        |()| {
            let limits = std::iter::successors(Some(4 << 10), |limit| Some(limit + limit / 16));
            let mut refusals = 0;
            for error in limits.map_while(|limit| serve(limit).err()) {
                let refusal = error.refusal().unwrap_or_else(|| panic!("{error}"));
                assert!(refusal.usage().peak() <= refusal.limit_bytes());
                black_box((refusal.owner(), refusal.needed_bytes()));
                refusals += 1;
            }
            assert!(refusals > 20);
        },
    );
}
