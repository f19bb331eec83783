//! Memory that outlives its use: in arenas, on failures, in interners and in unused values.

use plimsoll::{Backend, ErrorKind, MIB, Runtime};
use plimsoll_gauge::{Gauge, live_bytes, measure, review};

use super::{AFFINE, Affine, assert_idle, counting, load, runtime};

pub(crate) fn an_arena_never_shrinks() {
    let set_up = || {
        let runtime = Runtime::builder().threads(1).cache_budget(0).build().unwrap();
        let model = Affine::new(&runtime);
        (model.bind_and_run(1), model)
    };
    let gauge = Gauge::new("05 an arena never shrinks").cycles(24);
    let report = gauge.run(set_up, |(executor, model), _| {
        let small = live_bytes();
        for rows in [200_000, 1] {
            executor.rebind(model.binder(rows)).unwrap();
        }
        assert_eq!(live_bytes(), small, "one long input leaves no mark");

        let binder = |rows| model.binder(rows).backend(Backend::Plain);
        let mut shared = model.0.runtime().arena();
        for rows in (100..=4000).step_by(100) {
            shared.fit(&binder(rows).without_arena().bind().unwrap()).unwrap();
        }
        let largest = binder(4000).inspect().unwrap().arena_bytes;
        assert!(largest > 0 && live_bytes() - small <= largest + 64, "the largest, not the sum");
        shared.shrink_to(0).unwrap();
        assert_eq!(live_bytes(), small);
    });
    review!(report.assert_bounded());
}

pub(crate) fn the_error_path_leaks() {
    let whole_life = |runtime: &Runtime, text: &[u8], columns: usize| {
        let program = runtime.load_from("affine", text)?;
        let w = runtime.tensor([3, 2], &[1_f32, 2., 3., 4., 5., 6.])?;
        let weights = runtime.weights([("w", w), ("b", runtime.tensor([2], &[7_f32, 8.])?)])?;
        let x = runtime.tensor([40, columns], &[1_f32; 120][..40 * columns])?;
        program.binder().weights(&weights).argument("x", x).bind()?.run()
    };
    let roomy = runtime();
    whole_life(&roomy, AFFINE, 3).unwrap();
    let (least, most) = (roomy.idle_bytes(), roomy.usage().peak());

    // The limit rises in small steps, so that each reservation in turn is the one that is refused.
    const CYCLES: usize = 1000;
    let mut refusals = 0;
    let gauge = Gauge::new("06 the error path leaks").cycles(CYCLES);
    let report = gauge.run(runtime, |runtime, cycle| {
        let limit = least + (most - least) * cycle / CYCLES;
        let tight = Runtime::builder().threads(1).memory_limit(limit).build().unwrap();
        if let Err(error) = whole_life(&tight, AFFINE, 3) {
            assert_eq!(error.kind(), ErrorKind::OverLimit, "{error}");
            refusals += 1;
        }
        assert_idle(&tight);

        let cut_short = &AFFINE[..(AFFINE.len() - 8) * cycle / CYCLES];
        assert!(
            whole_life(runtime, cut_short, 3).is_err() && whole_life(runtime, AFFINE, 2).is_err()
        );
        assert!("tpu".parse::<Backend>().is_err());
        whole_life(runtime, AFFINE, 3).unwrap();
        assert_idle(runtime);
    });
    assert!(refusals > CYCLES / 2);
    review!(report.assert_bounded());
}

pub(crate) fn an_interner_only_grows() {
    const LEN: usize = MIB / 16;
    let ty = format!("tensor<{LEN}xi32>");
    let mut chain = format!("func.func @main() -> {ty} {{\n%0 = {}\n", counting(0, LEN));
    chain.extend((1..=100).map(|i| format!("%{i} = stablehlo.add %{}, %0 : {ty}\n", i - 1)));
    let program = load(&runtime(), chain + &format!("return %100 : {ty}\n}}"));
    let (folded, heap) = measure(|| program.compaction().finish().unwrap().program);
    assert_eq!((folded.size().ops, folded.size().constant_bytes), (1, 4 * LEN));
    assert!(heap.peak_bytes < 5 * 4 * LEN, "a fold keeps no earlier link of the chain: {heap:?}");

    let gauge = Gauge::new("09 an interner only grows").cycles(10_000).by_counters();
    let report = gauge.run(runtime, |runtime, n| {
        let (ty, constant) = (format!("tensor<{}xi32>", n % 50 + 2), counting(n, n % 50 + 2));
        let text = format!(
            "module @m{n} {{ func.func @main(%x{n}: {ty} loc(\"x{n}\"), %y: tensor<{n}xf32>) -> {ty} {{
               %c = {constant} loc(\"file{n}.py\":{n}:1)
               %sum = stablehlo.add %x{n}, %c : {ty}
               return %sum : {ty}
             }} }}"
        );
        load(runtime, text);
    });
    review!(report.assert_bounded());
}

pub(crate) fn values_with_no_consumer_stay() {
    // An unused argument, one returned twice, a discarded result, and a loop that never turns.
    let text = "
        func.func @main(%unused: !row, %x: !row, %go: tensor<i1>) -> (!row, !row, !row, !row) {
          %discarded = stablehlo.exponential %x : !row
          %same = stablehlo.while(%carried = %x) : !row
          cond {
            stablehlo.return %go : tensor<i1>
          } do {
            %never = stablehlo.tanh %carried : !row
            stablehlo.return %never : !row
          }
          return %x, %x, %discarded, %same : !row, !row, !row, !row
        }";
    let text = text.replace("!row", "tensor<1024xf32>");
    let set_up = || load(&runtime(), &text);
    let report = Gauge::new("12 values with no consumer").run(set_up, |program, cycle| {
        let row = || program.runtime().tensor([1024], &[cycle as f32; 1024]).unwrap();
        let binder = program.binder().argument(0, row()).argument(1, row()).discard(2);
        let mut executor = binder.bind().unwrap();
        executor.argument_bytes_mut(2).unwrap().fill(0);
        executor.run().unwrap();
        for result in [0, 1, 3] {
            assert_eq!(executor.result::<f32>(result).unwrap(), [cycle as f32; 1024]);
        }
    });
    review!(report.assert_bounded());
}
