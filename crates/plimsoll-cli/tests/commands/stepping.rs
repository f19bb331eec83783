//! `run` with `--replace`, with `--batch-size`, and with files that are given a name.

use serde_json::json;

use crate::sandbox::{Sandbox, bytes, stderr};

const AFFINE: &str = "run affine.mlir --weights w.npy --weights b.npy";
const PENDULUMS: &str = "run pendulums.mlir --inputs pendulums.safetensors";

/// The sum over the batch is in every row, so any filling of a short batch would show.
const CENTRE: &str = r#"func.func @main(%x: tensor<?xf32> loc("x"), %total: tensor<f32> loc("total")) -> (tensor<?xf32> {jax.result_info = "y"}, tensor<f32> {jax.result_info = "total"}) {
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %sum = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<?xf32>, tensor<f32>) -> tensor<f32>
    %rows = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
    %shape = stablehlo.reshape %rows : (tensor<i32>) -> tensor<1xi32>
    %y = stablehlo.dynamic_broadcast_in_dim %sum, %shape, dims = [] : (tensor<f32>, tensor<1xi32>) -> tensor<?xf32>
    %next = stablehlo.add %total, %sum : tensor<f32>
    return %y, %next : tensor<?xf32>, tensor<f32>
}"#;

/// It takes exactly four rows, and its results have elements of two widths.
const FIXED: &str = r#"func.func @main(%x: tensor<4xi32> loc("x"), %by: tensor<i32> loc("by")) -> (tensor<4xui8> {jax.result_info = "low"}, tensor<4xi32> {jax.result_info = "sum"}, tensor<i32> {jax.result_info = "by"}) {
    %low = stablehlo.convert %x : (tensor<4xi32>) -> tensor<4xui8>
    %each = stablehlo.broadcast_in_dim %by, dims = [] : (tensor<i32>) -> tensor<4xi32>
    %sum = stablehlo.add %x, %each : tensor<4xi32>
    return %low, %sum, %by : tensor<4xui8>, tensor<4xi32>, tensor<i32>
}"#;

fn save_rows(sandbox: &Sandbox, rows: usize) {
    let elements: Vec<_> = (0..3 * rows).map(|at| (at % 1001) as f32).collect();
    sandbox.save("x.npy", &[rows, 3], &elements);
}

#[test]
fn a_simulation_steps_as_in_jax() {
    let sandbox = Sandbox::new();
    let report = sandbox.report(&format!("{PENDULUMS} --replace state --repeat 1000 -o end.npz"));
    assert_eq!(
        (&report["heap_growth_bytes"], &report["allocations_per_step"]),
        (&json!(0), &json!(0.0))
    );
    let ours = sandbox.read::<f32>("end.npz", "result['state']['angle']");
    let jax = sandbox.read::<f32>("expected.safetensors", "pendulums");
    assert!(ours.iter().zip(&jax).all(|(a, b)| (a - b).abs() < 1e-3), "{ours:?} and {jax:?}");

    sandbox.refuses(
        &format!("{PENDULUMS} --replace dt=energy"),
        "invalid",
        &["cannot replace `dt`"],
    );
    sandbox.refuses(
        &format!("{PENDULUMS} --replace stat=state"),
        "invalid",
        &["no argument `stat`"],
    );
    sandbox.refuses(&format!("{PENDULUMS} --replace state="), "usage", &["state=result"]);
}

#[test]
fn state_that_is_not_given_starts_as_zeros_with_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.save("token.npy", &[], &[7]);
    let call = "run decoder.mlir --weights decoder.safetensors --inputs token.npy --repeat 24 -o end.npz \
                --replace keys --replace values --replace token --replace position";
    let warning = stderr(&sandbox.command(call).output().unwrap());
    assert!(
        warning.contains("start as zeros: `cache['keys']`, `cache['values']`, `position`"),
        "{warning}"
    );
    let jax = sandbox.read::<i32>("expected.safetensors", "decoder");
    assert_eq!(sandbox.read::<i32>("end.npz", "result['token']"), [jax[23]]);
}

#[test]
fn batches_give_the_results_of_one_large_batch() {
    let sandbox = Sandbox::new();
    save_rows(&sandbox, 23);
    sandbox.report(&format!("{AFFINE} --inputs x.npy -o whole.npz"));
    let whole = sandbox.read::<f32>("whole.npz", "result['y']");
    let outputs = [("y.npy", "y"), ("y.npz", "result['y']"), ("y.safetensors", "result['y']")];
    for (size, (output, key)) in [1, 5, 22, 23, 1_u64 << 40].into_iter().zip(outputs.iter().cycle())
    {
        let options = format!("--batch-size {size} --discard sum --repeat 2 --profile -o {output}");
        let report = sandbox.report(&format!("{AFFINE} --inputs x.npy {options}"));
        assert_eq!(sandbox.read::<f32>(output, key), whole, "{options}");
        assert_eq!(
            report["results"],
            json!([{ "name": "result['y']", "dtype": "f32", "shape": [23, 2] }])
        );
    }
    save_rows(&sandbox, 0);
    sandbox.report(&format!("{AFFINE} --inputs x.npy --batch-size 4 --discard sum -o y.npy"));
    assert_eq!(sandbox.read::<f32>("y.npy", "y"), [0_f32; 0]);
}

#[test]
fn a_file_larger_than_the_limit_is_scored_in_quiet_steps() {
    let sandbox = Sandbox::new();
    save_rows(&sandbox, 500_001);
    let call = format!("{AFFINE} --inputs x.npy --discard sum -o y.npz --memory-limit 1MiB");
    sandbox.refuses(&call, "over_limit", &[]);
    let report = sandbox.report(&format!("{call} --batch-size 10000"));
    assert_eq!(
        (&report["heap_growth_bytes"], &report["allocations_per_step"]),
        (&json!(0), &json!(0.0))
    );
    let (peak, bound) = (bytes(&report, "peak_heap_bytes"), bytes(&report, "bound_bytes"));
    assert!(peak <= bound && bound <= peak + (64 << 10), "{report}");
    // The last row is `[502, 503, 504]`.
    assert_eq!(sandbox.read::<f32>("y.npz", "result['y']")[1_000_000..], [4541., 6060.]);
}

#[test]
fn a_symbolic_last_batch_is_really_short_and_state_goes_through_all() {
    let sandbox = Sandbox::new();
    sandbox.write("centre.mlir", CENTRE);
    sandbox.save("x.npy", &[5], &[1_f32, 2., 3., 4., 5.]);
    sandbox.save("total.npy", &[], &[100_f32]);
    sandbox.report(
        "run centre.mlir --inputs x.npy --inputs total.npy --replace total --batch-size 3 -o y.npz",
    );
    assert_eq!(sandbox.read::<f32>("y.npz", "y"), [6., 6., 6., 9., 9.]);
    assert_eq!(sandbox.read::<f32>("y.npz", "total"), [115.]);
}

#[test]
fn a_fixed_last_batch_is_filled_up_and_cut_again() {
    let sandbox = Sandbox::new();
    sandbox.write("fixed.mlir", FIXED);
    sandbox.save("by.npy", &[], &[10]);
    let call = "run fixed.mlir --inputs x.npy --inputs by.npy --batch-size";
    for (rows, output) in [(2, "y.npz"), (8, "y.safetensors"), (9, "y.npz"), (11, "y.safetensors")]
    {
        sandbox.save("x.npy", &[rows as usize], &Vec::from_iter(0..i64::from(rows)));
        sandbox.report(&format!("{call} 4 --cast --discard by -o {output}"));
        assert_eq!(sandbox.read::<i32>(output, "sum"), Vec::from_iter(10..10 + rows));
        assert_eq!(sandbox.read::<u8>(output, "low"), Vec::from_iter(0..rows as u8));
    }
    sandbox.refuses(
        &format!("{call} 3 --cast"),
        "invalid",
        &["no batch of 3 rows; use --batch-size 4"],
    );
    sandbox.refuses(
        &format!("{call} 4 --cast"),
        "invalid",
        &["cannot be joined", "--discard \"by\""],
    );
    sandbox.refuses(&format!("{call} 4 --cast --replace by"), "invalid", &["a last batch of 3"]);
    sandbox.refuses(&format!("{call} 0"), "usage", &[]);

    // A failure in a late batch leaves the output as it was, and no other file.
    let files = || std::fs::read_dir(sandbox.path("")).unwrap().count();
    let before = files();
    sandbox.save("x.npy", &[6], &[0, 0, 0, 0, 0, i64::MAX]);
    sandbox.refuses(
        &format!("{call} 4 --cast --discard by -o y.npz"),
        "invalid",
        &["does not hold"],
    );
    assert_eq!((sandbox.read::<u8>("y.npz", "low").len(), files()), (9, before));
}

#[test]
fn inputs_must_agree_on_their_rows() {
    let sandbox = Sandbox::new();
    sandbox.save("dt.npy", &[], &[0.1_f32]);
    sandbox.save("angle.npy", &[3], &[0_f32; 3]);
    sandbox.save("speed.npy", &[4], &[0_f32; 4]);
    let call =
        "run pendulums.mlir --inputs dt.npy --inputs angle.npy --inputs speed.npy --batch-size 2";
    sandbox.refuses(call, "invalid", &["speed.npy has 4 rows, but `angle` in angle.npy has 3"]);
    sandbox.save("until.npy", &[], &[1_i64]);
    sandbox.refuses("run count.mlir --inputs until.npy --batch-size 2", "invalid", &["an axis 0"]);
}

#[test]
fn a_file_may_be_given_a_name() {
    let sandbox = Sandbox::new();
    sandbox.save("arr_0.npz", &[1, 3], &[1_f32; 3]);
    sandbox.save("lr=1.npy", &[2], &[10_f32, 20.]);
    for inputs in ["x=arr_0.npz", "arr_0.npz"] {
        let weights = "--weights params=w.npy --weights params['b']=lr=1.npy";
        sandbox.report(&format!("run affine.mlir {weights} --inputs {inputs} -o y.npz"));
        assert_eq!(sandbox.read::<f32>("y.npz", "result['y']"), [19., 32.]);
    }
    sandbox.refuses(
        &format!("{AFFINE} --inputs z=x.npy"),
        "invalid",
        &["x.npy: there is no argument `z`"],
    );
    sandbox.refuses(&format!("{AFFINE} --inputs x=no.npy"), "io", &["cannot read no.npy"]);
    sandbox.refuses(
        &format!("{AFFINE} --inputs x=encoder.safetensors"),
        "invalid",
        &["has 2 tensors"],
    );
    sandbox.refuses(
        &format!("{AFFINE} --inputs lr=1.npy"),
        "invalid",
        &["missing a tensor for `x`"],
    );
    let call = "run affine.mlir --weights w.npy --inputs arr_0.npz";
    sandbox.refuses(call, "invalid", &["are `params['b']`, `x`", "--inputs \"params['b']=FILE\""]);
}
