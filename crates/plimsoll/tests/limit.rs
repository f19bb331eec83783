//! `load_bytes` is the limit that a model needs, and a tight limit costs speed, not bits.

use plimsoll::{Binder, ErrorKind, Executor, MIB, Owner, Result, Runtime};

const ROWS: usize = 8;
const SIZE: usize = 1024;
const WEIGHT_BYTES: usize = SIZE * SIZE * size_of::<f32>();

const LAYER: &str = r#"func.func @main(%x: tensor<8x1024xf32> loc("x"), %w: tensor<1024x1024xf32> loc("w")) -> tensor<8x1024xf32> {
    %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<8x1024xf32>, tensor<1024x1024xf32>) -> tensor<8x1024xf32>
    return %y : tensor<8x1024xf32>
}"#;

type Model = fn(&Runtime) -> Result<Binder<'static>>;

fn runtime(limit: usize) -> Result<Runtime> {
    Runtime::builder().threads(2).memory_limit(limit).build()
}

/// Numbers whose sum depends on its order.
fn uneven(len: usize) -> Vec<f32> {
    (0..len).map(|at| (at as f32).sin()).collect()
}

fn layer(runtime: &Runtime) -> Result<Binder<'static>> {
    let program = runtime.load_from("layer", LAYER.as_bytes())?;
    let weights = runtime.weights([("w", runtime.tensor([SIZE, SIZE], &uneven(SIZE * SIZE))?)])?;
    Ok(program.into_binder().weights(weights))
}

fn encoder(runtime: &Runtime, tokens: usize) -> Result<Binder<'static>> {
    let models = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/models");
    let program = runtime.load(format!("{models}/encoder.mlir"))?;
    let weights = runtime.load_weights(format!("{models}/encoder.safetensors"))?;
    Ok(program.into_binder().weights(weights).shape("tokens", [8, tokens]))
}

fn bits(executor: &mut Executor<'_>) -> Vec<u8> {
    executor.argument_mut("x").unwrap().copy_from_slice(&uneven(ROWS * SIZE));
    executor.run().unwrap();
    executor.result_bytes(0).unwrap().to_vec()
}

#[test]
fn a_limit_of_load_bytes_is_enough_and_a_little_less_is_not() {
    // The peak is in the tables, in the arena, and in the weight.
    let models: [Model; 3] =
        [|runtime| encoder(runtime, 1), |runtime| encoder(runtime, 4096), layer];
    for model in models {
        let needed = model(&runtime(usize::MAX).unwrap()).unwrap().inspect().unwrap().load_bytes;
        let bind = |limit| model(&runtime(limit)?)?.fit(false).bind();
        bind(needed).unwrap();
        assert_eq!(bind(needed - needed / 20).unwrap_err().kind(), ErrorKind::OverLimit);
    }
}

#[test]
fn a_weight_that_cannot_be_held_twice_stays_unpacked_and_gives_the_same_bits() {
    let (roomy, tight) = (runtime(usize::MAX).unwrap(), runtime(WEIGHT_BYTES + 2 * MIB).unwrap());
    let [mut packed, mut unpacked] = [&roomy, &tight].map(|it| layer(it).unwrap().bind().unwrap());
    assert!(roomy.usage().peak() > 2 * WEIGHT_BYTES);
    assert_eq!(bits(&mut packed), bits(&mut unpacked));
}

#[test]
fn a_plan_that_was_short_of_room_is_not_cached() {
    let runtime = runtime(2 * WEIGHT_BYTES + 2 * MIB).unwrap();
    let program = runtime.load_from("layer", LAYER.as_bytes()).unwrap();
    let tensor = || runtime.tensor([SIZE, SIZE], &uneven(SIZE * SIZE)).unwrap();
    let weights = runtime.weights([("w", tensor())]).unwrap();
    let copies = || runtime.usage().of(Owner::Constants) / WEIGHT_BYTES;

    let in_the_way = runtime.tensor([WEIGHT_BYTES / 2], &vec![0_u8; WEIGHT_BYTES / 2]).unwrap();
    let short = program.binder().weights(&weights).bind().unwrap();
    assert_eq!((copies(), runtime.cache_usage().plans), (1, 0));
    drop((short, in_the_way));
    let _fast = program.binder().weights(&weights).bind().unwrap();
    assert_eq!((copies(), runtime.cache_usage().plans), (2, 1));
}

/// This thread's page faults that needed no reading from a disk.
#[cfg(target_os = "linux")]
fn minor_faults() -> usize {
    let stat = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
    stat.rsplit_once(") ").unwrap().1.split(' ').nth(7).unwrap().parse().unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn a_first_step_finds_its_pages_resident() {
    // Just under a huge page each, so that untouched buffers would take a thousand faults.
    let ty = "tensor<500000xf32>";
    let text = format!(
        "func.func @main(%x: {ty}) -> {ty} {{ %y = stablehlo.negate %x : {ty}\n return %y : {ty} }}"
    );
    let runtime = Runtime::builder().threads(1).build().unwrap();
    let program = runtime.load_from("negate", text.as_bytes()).unwrap();
    // The first executor brings in the code's own pages.
    let faults = [(); 2].map(|()| {
        let mut executor = program.binder().bind().unwrap();
        executor.argument_bytes_mut(0).unwrap();
        let before = minor_faults();
        executor.run().unwrap();
        minor_faults() - before
    });
    assert!(faults[1] < 16, "{faults:?}");
}
