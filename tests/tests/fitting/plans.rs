//! The planner's methods, on generated programs and on JAX's. The checker judges every plan.

use std::fs;
use std::path::Path;

use plimsoll_compact::Compactor;
use plimsoll_decode::Decoder;
use plimsoll_exec::{Backend, Draft, Method, PlanOptions, Request, Squeeze, evaluate};
use plimsoll_ir::Module;
use plimsoll_tensor::{BlobStore, Ledger, Limits, Tensor};
use plimsoll_tests::{
    Recipe, Sample, assert_same_bits, bind, cases, noise, options, real_value, recipes, result,
};
use proptest::prelude::*;
use proptest::sample::select;

fn store() -> BlobStore {
    BlobStore::new(Ledger::unlimited())
}

/// Slicing takes a module whose calls have been inlined.
fn compact(module: &Module) -> Module {
    Compactor::new(&store(), &Limits::default(), &evaluate).compact(module).unwrap()
}

/// `options`, with a squeeze to one `part` of the arena that they give.
fn squeezed(module: &Module, options: &PlanOptions, method: Method, part: usize) -> PlanOptions {
    let bytes = Draft::new(module, options).unwrap().summary().arena_bytes / part;
    let mut options = options.clone();
    options.squeeze = Some(Squeeze { bytes, method });
    options
}

/// The kept results of a second run, which finds the arena as the first left it.
fn run(module: &Module, inputs: &[Tensor], options: &PlanOptions) -> Vec<Tensor> {
    let mut executor = bind(module, inputs, options).unwrap();
    executor.run().unwrap();
    executor.run().unwrap();
    let is_kept = |index: &usize| options.requests.get(*index) != Some(&Request::Discard);
    (0..module.results().len())
        .filter(is_kept)
        .map(|index| result(&executor, index).unwrap())
        .collect()
}

fn parts() -> impl Strategy<Value = usize> {
    select(&[2, 3, 5, 10, 100][..])
}

fn sizes() -> impl Strategy<Value = usize> {
    select(&[64, 512, 6000, 40_000][..])
}

proptest! {
    #[test]
    fn slicing_changes_only_the_order_of_sums(
        recipe in recipes(),
        size in sizes(),
        part in parts(),
        method in select(&Method::ALL[1..]),
        backend in select(&[Backend::Fused, Backend::Fused, Backend::Plain][..]),
        [is_in_a_loop, discards] in any::<[bool; 2]>(),
    ) {
        let recipe = recipe.order_free().max_elements(size);
        let Sample { module, inputs } = if is_in_a_loop { recipe.in_a_loop() } else { recipe }.cook(&store());
        let (module, mut options) = (compact(&module), options(backend, 2, None));
        let request = |index| if discards && index % 3 == 1 { Request::Discard } else { Request::Write };
        options.requests = (0..module.results().len()).map(request).collect();
        let fitted = run(&module, &inputs, &squeezed(&module, &options, method, part));
        assert_same_bits(&fitted, &run(&module, &inputs, &options));
    }

    #[test]
    fn recomputation_changes_no_bit(recipe in recipes(), size in sizes(), part in parts(), is_in_a_loop: bool) {
        let recipe = recipe.max_elements(size);
        let Sample { module, inputs } = if is_in_a_loop { recipe.in_a_loop() } else { recipe }.cook(&store());
        let options = options(Backend::Fused, 2, None);
        let fitted = run(&module, &inputs, &squeezed(&module, &options, Method::Recompute, part));
        assert_same_bits(&fitted, &run(&module, &inputs, &options));
    }
}

/// Without this, the properties above could hold by doing nothing.
#[test]
fn generated_programs_are_often_sliced_and_recomputed() {
    let (mut sliced, mut recomputed) = (0, 0);
    for seed in 0..60 {
        let module =
            compact(&Recipe::new(&noise(seed, 400)).max_elements(6000).cook(&store()).module);
        let options = options(Backend::Fused, 1, None);
        let draft = |method| Draft::new(&module, &squeezed(&module, &options, method, 10)).unwrap();
        sliced += usize::from(draft(Method::SliceWidely).may_reorder_sums());
        let listings =
            Draft::listings(&module, &squeezed(&module, &options, Method::Recompute, 3)).unwrap();
        let last =
            |name| listings.iter().rfind(|(stage, _)| *stage == name).map(|(_, text)| text.len());
        recomputed += usize::from(last("recompute") > last("schedule"));
    }
    assert!(sliced >= 15 && recomputed >= 10, "{sliced} sliced and {recomputed} recomputed");
}

#[test]
fn fitted_plans_agree_with_jax() {
    let folder = std::env::var_os("PLIMSOLL_CASES").unwrap_or_else(|| cases::FOLDER.into());
    let programs = cases::programs(Path::new(&folder));
    let (mut sliced, mut failures) = (0, Vec::new());
    for program in programs.iter().filter(|path| path.ends_with("program.mlir")) {
        let text = fs::File::open(program).unwrap();
        let module =
            compact(&Decoder::new(&store(), &Limits::default()).decode("program", text).unwrap());
        let [inputs, expected] =
            [cases::inputs, cases::expected].map(|read| read(program, &module).unwrap());
        let case: serde_json::Value =
            serde_json::from_slice(&fs::read(program.with_file_name("case.json")).unwrap())
                .unwrap();
        let [relative, absolute] = ["rtol", "atol"].map(|key| case[key].as_f64().unwrap());
        for (method, part) in Method::ALL.into_iter().zip([3, 50, 10]) {
            let options = squeezed(&module, &options(Backend::Fused, 1, None), method, part);
            sliced += usize::from(Draft::new(&module, &options).unwrap().may_reorder_sums());
            for (index, (found, expected)) in
                run(&module, &inputs, &options).iter().zip(&expected).enumerate()
            {
                let dtype = found.ty().dtype().real_part();
                let is_near =
                    |(a, b): (&[u8], &[u8])| match real_value(dtype, a).zip(real_value(dtype, b)) {
                        Some((a, b)) => {
                            a == b
                                || (a.is_nan() && b.is_nan())
                                || (a - b).abs() <= absolute + relative * b.abs()
                        }
                        None => a == b,
                    };
                if !found
                    .bytes()
                    .chunks(dtype.width())
                    .zip(expected.bytes().chunks(dtype.width()))
                    .all(is_near)
                {
                    failures.push(format!("{}: result {index} by {method:?}", program.display()));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert!(sliced >= 20, "only {sliced} plans were sliced");
}

/// A large input is not copied to pad it: the windows at its borders are done by themselves.
#[test]
fn pooling_by_parts_gives_the_bits_of_plain() {
    // The window, its stride, its dilation and its padding, along the two middle axes.
    for (size, stride, dilation, [low, high]) in
        [(3, 2, 1, [1, 1]), (2, 1, 3, [4, 0]), (4, 3, 1, [0, 9]), (2, 5, 1, [7, 3])]
    {
        let positions =
            |length: usize| (length + low + high - (size - 1) * dilation - 1) / stride + 1;
        let (x, y) = (
            "tensor<2x71x64x32xf32>",
            format!("tensor<2x{}x{}x32xf32>", positions(71), positions(64)),
        );
        let text = format!(
            r#"func.func @main(%x: {x}) -> {y} {{
              %least = stablehlo.constant dense<-0.5> : tensor<f32>
              %y = "stablehlo.reduce_window"(%x, %least) <{{window_dimensions = array<i64: 1, {size}, {size}, 1>,
                window_strides = array<i64: 1, {stride}, {stride}, 1>, window_dilations = array<i64: 1, {dilation}, {dilation}, 1>,
                padding = dense<[[0, 0], [{low}, {high}], [{low}, {high}], [0, 0]]> : tensor<4x2xi64>}}> ({{
              ^bb0(%a: tensor<f32>, %b: tensor<f32>):
                %c = stablehlo.maximum %a, %b : tensor<f32>
                stablehlo.return %c : tensor<f32>
              }}) : ({x}, tensor<f32>) -> {y}
              return %y : {y}
            }}"#
        );
        let module =
            Decoder::new(&store(), &Limits::default()).decode("pool", text.as_bytes()).unwrap();
        let elements = Vec::from_iter((0..2 * 71 * 64 * 32).map(|at| (at as f32).sin()));
        let inputs =
            [Tensor::from_slice([2, 71, 64, 32], &elements, &Ledger::unlimited()).unwrap()];
        let [fused, plain] =
            [Backend::Fused, Backend::Plain].map(|backend| options(backend, 2, None));
        assert_same_bits(&run(&module, &inputs, &fused), &run(&module, &inputs, &plain));
        assert!(
            Draft::new(&module, &fused).unwrap().summary().arena_bytes < inputs[0].ty().bytes()
        );
    }
}
