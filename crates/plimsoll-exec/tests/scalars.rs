//! Scalar instructions give the plain backend's bits, in the interpreter and as machine code.

mod support;

use std::time::Duration;

use plimsoll_exec::{Backend, Executor, PlanOptions, Subnormals};
use plimsoll_ir::Module;
use plimsoll_tensor::{DType, ErrorKind, Tensor};
use plimsoll_tests::{
    Sample, allowed_ops, assert_same_bits, awkward_inputs, each_element, noise, recipes,
};
use proptest::prelude::*;
use proptest::sample::select;
use support::{bind, decode, floats, options, run, store};

/// Whether this system runs machine code. The tests are always built with the feature.
fn has_native() -> bool {
    cfg_select! {
        all(unix, target_arch = "x86_64") => { is_x86_feature_detected!("avx") && is_x86_feature_detected!("bmi2") }
        _ => { false }
    }
}

fn fused(interprets: bool, subnormals: Subnormals) -> PlanOptions {
    let mut options = options(Backend::Fused, 1, None);
    (options.interprets, options.subnormals) = (interprets, subnormals);
    options
}

fn assert_both_match_plain(module: &Module, inputs: &[Tensor], subnormals: Subnormals) {
    let mut plain = options(Backend::Plain, 1, None);
    plain.subnormals = subnormals;
    let expected = run(module, inputs, &plain);
    for interprets in [true, false] {
        assert_same_bits(&run(module, inputs, &fused(interprets, subnormals)), &expected);
    }
}

/// The kind of each step that a run takes.
fn kernels(module: &Module, inputs: &[Tensor], mut options: PlanOptions) -> Vec<&'static str> {
    options.is_profiled = true;
    let mut executor = bind(module, inputs, &options);
    executor.run().unwrap();
    executor.profile().map(|step| step.kernel).collect()
}

#[test]
fn every_op_on_every_type() {
    for &dtype in DType::ALL {
        let module = each_element(&allowed_ops(dtype), dtype, 500, None, &store());
        let awkward = awkward_inputs(&module);
        // Any bits at all, which for a boolean are bytes other than 0 and 1.
        let random = Vec::from_iter(awkward.iter().zip(0..).map(|(like, seed)| {
            let bytes = noise(seed, like.bytes().len());
            let buffer = plimsoll_tensor::Buffer::copy_of(
                &bytes,
                store().ledger(),
                plimsoll_tensor::Owner::Data,
            );
            Tensor::new(like.ty().clone(), buffer.unwrap()).unwrap()
        }));
        for subnormals in [Subnormals::Flush, Subnormals::Keep] {
            assert_both_match_plain(&module, &awkward, subnormals);
            assert_both_match_plain(&module, &random, subnormals);
        }
    }
}

/// A constant may be a part of an instruction, or remove it.
#[test]
fn every_op_with_a_constant() {
    for &dtype in DType::ALL.iter().filter(|dtype| dtype.is_integer()) {
        let mut ops = allowed_ops(dtype);
        ops.retain(|op| op.arity() > 1);
        for constant in
            [0_i128, 1, -1, 7, 31, 32, 63, 64, 127, 128, -129, 1 << 31, -1 << 31, 1 << 40]
        {
            let bytes = &constant.to_le_bytes()[..dtype.width()];
            let module = each_element(&ops, dtype, 40, Some(bytes), &store());
            assert_both_match_plain(&module, &awkward_inputs(&module), Subnormals::Flush);
        }
    }
}

const ORBIT: &str = include_str!("programs/orbit.mlir");

#[test]
fn a_loop_of_small_tensors_is_one_step() {
    let (module, inputs) =
        (decode(ORBIT), [floats(&[4], &[1.0, 0.0, 0.0, 1.0]), floats(&[], &[1.0])]);
    assert_both_match_plain(&module, &inputs, Subnormals::Flush);
    let interpreted = kernels(&module, &inputs, fused(true, Subnormals::Flush));
    assert!(
        interpreted.iter().all(|kernel| ["scalar", "loop"].contains(kernel)),
        "{interpreted:?}"
    );
    assert!(interpreted.len() <= 4, "{interpreted:?}");
    let compiled = kernels(&module, &inputs, fused(false, Subnormals::Flush));
    assert_eq!(
        compiled.iter().filter(|&&kernel| kernel == "native").count(),
        usize::from(has_native())
    );
}

fn endless(options: &PlanOptions) -> Executor<'static> {
    let inputs = [floats(&[4], &[1.0, 0.0, 0.0, 1.0]), floats(&[], &[f32::INFINITY])];
    bind(&decode(ORBIT), &inputs, options)
}

#[test]
fn a_loop_stops_at_its_limit_and_not_before() {
    for interprets in [true, false] {
        let mut options = fused(interprets, Subnormals::Flush);
        // Each iteration adds 1/64 to the time.
        for (limit, is_enough) in [(64, true), (63, false), (0, false)] {
            options.limits.loop_iterations = limit;
            let inputs = [floats(&[4], &[1.0, 0.0, 0.0, 1.0]), floats(&[], &[1.0])];
            let outcome = bind(&decode(ORBIT), &inputs, &options).run();
            assert_eq!(
                outcome.map_err(|error| error.kind()).err(),
                (!is_enough).then_some(ErrorKind::OverLimit)
            );
        }
    }
}

#[test]
fn an_endless_loop_can_be_cancelled() {
    for interprets in [true, false] {
        let mut executor = endless(&fused(interprets, Subnormals::Flush));
        let canceller = executor.canceller();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(Duration::from_millis(20));
                canceller.cancel();
            });
            assert_eq!(executor.run().unwrap_err().kind(), ErrorKind::Cancelled);
        });
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_page_is_both_writable_and_executable() {
    let _executor = endless(&fused(false, Subnormals::Flush));
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let anonymous = maps.lines().map(|line| Vec::from_iter(line.split_whitespace()));
    let permissions = Vec::from_iter(anonymous.filter(|it| it.len() == 5).map(|fields| fields[1]));
    assert_eq!(permissions.contains(&"r-xp"), has_native());
    assert!(!maps.contains(" rwx"), "{maps}");
}

proptest! {
    #[test]
    fn a_program_in_a_loop_gives_the_bits_of_plain(recipe in recipes(), size in select(&[4, 12, 40][..]), keeps: bool) {
        let Sample { module, inputs } = recipe.order_free().max_elements(size).in_a_loop().cook(&store());
        assert_both_match_plain(&module, &inputs, if keeps { Subnormals::Keep } else { Subnormals::Flush });
    }

    /// These have sums in any order, and approximate functions.
    #[test]
    fn machine_code_gives_the_bits_of_the_interpreter(recipe in recipes(), size in select(&[4, 12, 40][..])) {
        let Sample { module, inputs } = recipe.max_elements(size).in_a_loop().cook(&store());
        let [compiled, interpreted] = [false, true].map(|it| run(&module, &inputs, &fused(it, Subnormals::Flush)));
        assert_same_bits(&compiled, &interpreted);
    }
}
