use std::fs::File;

use serde_json::{Value, json};

use crate::sandbox::{AFFINE, Sandbox, bytes, stderr};

#[test]
fn results_are_written_under_their_names() {
    let sandbox = Sandbox::new();
    for (backend, output) in [("fused", "out.safetensors"), ("plain", "OUT.NPZ")] {
        let report = sandbox.report(&format!("run {AFFINE} --backend {backend} --output {output}"));
        let y = json!({ "name": "result['y']", "dtype": "f32", "shape": [2, 2] });
        assert_eq!(report["results"][0], y);
        assert_eq!(report["heap_growth_bytes"], Value::Null);
        assert_eq!(report["allocations_per_step"], Value::Null);
        assert_eq!(sandbox.read::<f32>(output, "result['y']"), [19., 32., 19., 32.]);
        assert_eq!(sandbox.read::<f32>(output, "result['sum']"), [102.]);
    }
}

/// Runs `heads.mlir`, whose two weights are 256 KiB each.
pub(crate) fn heads(sandbox: &Sandbox) -> &'static str {
    for (name, modulus) in [("left.npy", 3), ("right.npy", 5)] {
        let elements: Vec<_> = (0..=u16::MAX).map(|i| f32::from(i % modulus)).collect();
        sandbox.save(name, &[256, 256], &elements);
    }
    sandbox.save("x.npy", &[8, 256], &[1_f32; 2048]);
    "heads.mlir --weights left.npy --weights right.npy --inputs x.npy"
}

#[test]
fn steps_are_quiet_and_the_bound_is_close_above_the_heap() {
    let sandbox = Sandbox::new();
    for threads in [1, 2] {
        let call = format!("{} --threads {threads}", heads(&sandbox));
        let report = sandbox.report(&format!("run {call} --repeat 50 --timeout 1h"));
        assert_eq!(report["heap_growth_bytes"], 0);
        assert_eq!(report["allocations_per_step"], 0.0);
        let (peak, bound) = (bytes(&report, "peak_heap_bytes"), bytes(&report, "bound_bytes"));
        assert!(peak <= bound && bound <= peak + peak / 20 + (64 << 10), "{report}");
        assert_eq!(sandbox.report(&format!("inspect {call}"))["bound_bytes"], bound);

        sandbox.report(&format!("run {call} --memory-limit {}", bound + bound / 4 + (1 << 20)));
        let half = format!("run {call} --memory-limit {}", bound / 2);
        sandbox.refuses(&half, "over_limit", &["are needed", "are free"]);
    }
}

#[test]
fn a_program_may_come_from_standard_input() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("run {}", AFFINE.replace("affine.mlir", "-")));
    let output = command.stdin(File::open(sandbox.path("affine.mlir")).unwrap()).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("19.0 32.0 19.0 32.0"), "{text}");
    assert!(!text.contains('\u{1b}'), "a pipe gets no colour");
}

#[test]
fn nothing_about_a_tensor_is_guessed() {
    let sandbox = Sandbox::new();
    let missing = "run affine.mlir --inputs x.npy --inputs w.npy";
    sandbox.refuses(missing, "invalid", &["missing", "`params['b']`"]);
    sandbox.save("arg1.npy", &[2], &[0_f32; 2]);
    let twice = format!("run {AFFINE} --inputs arg1.npy");
    sandbox.refuses(&twice, "invalid", &["`params['b']` is given twice", "b.npy", "arg1.npy"]);

    sandbox.save("spare.npy", &[], &[0_i8]);
    let output = sandbox.command(&format!("run {AFFINE} --inputs spare.npy")).output().unwrap();
    assert!(output.status.success());
    assert!(stderr(&output).starts_with("warning: spare.npy: left over"), "{}", stderr(&output));

    sandbox.save("x.npy", &[1, 4], &[1_f32; 4]);
    sandbox.refuses(&format!("run {AFFINE}"), "invalid", &["`x` is f32[?,3]", "is f32[1,4]"]);
}

#[test]
fn numpys_default_types_are_converted_only_on_request() {
    let sandbox = Sandbox::new();
    sandbox.save("x.npy", &[1, 3], &[1_f64; 3]);
    sandbox.refuses(&format!("run {AFFINE}"), "invalid", &["`x`", "float64 to float32", "--cast"]);
    sandbox.save("b.npy", &[2], &[10_i64, 20]);
    sandbox.report(&format!("run {AFFINE} --cast --output y.npz"));
    assert_eq!(sandbox.read::<f32>("y.npz", "result['y']"), [19., 32.]);
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[test]
fn subnormals_are_flushed_unless_they_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.save("x.npy", &[], &[f32::MIN_POSITIVE]);
    let results = |call: &str| {
        sandbox.report(&format!("run {call} -o y.npz"));
        ["result['run']", "result['folded']"].map(|key| sandbox.read::<f32>("y.npz", key)[0])
    };
    let half = f32::MIN_POSITIVE / 2.0;
    for (flag, expected) in [("", 0.0), ("--subnormals flush", 0.0), ("--subnormals keep", half)] {
        assert_eq!(results(&format!("tiny.mlir --inputs x.npy {flag}")), [expected; 2]);
        sandbox.report(&format!("compact tiny.mlir --weights x.npy -o folded.mlir {flag}"));
        assert_eq!(results("folded.mlir --subnormals keep"), [expected; 2]);
    }
    sandbox.refuses("inspect tiny.mlir --subnormals round", "usage", &["flush, keep"]);
}

#[test]
fn wrong_usage_has_its_own_status() {
    let sandbox = Sandbox::new();
    sandbox.refuses("run", "usage", &["<PROGRAM>"]);
    sandbox.refuses(&format!("run {AFFINE} --backend gpu"), "usage", &["fused, plain"]);
    sandbox.refuses(&format!("run {AFFINE} --memory-limit lots"), "usage", &["512MiB"]);
    sandbox.refuses(&format!("run {AFFINE} --repeat 0"), "usage", &["--repeat"]);
    sandbox.refuses(&format!("run {AFFINE} --threads 0"), "usage", &["--threads"]);
}

#[test]
fn help_version_and_completions_are_there() {
    let sandbox = Sandbox::new();
    let print = |words| String::from_utf8(sandbox.command(words).output().unwrap().stdout).unwrap();
    for words in ["--help", "run --help", "inspect --help", "compact --help"] {
        assert!(print(words).contains("Examples:"), "{words}");
    }
    assert_eq!(print("--version").trim(), concat!("plimsoll ", env!("CARGO_PKG_VERSION")));
    assert!(print("completions bash").contains("--memory-limit"));
}

#[test]
fn a_profile_names_each_kernel_and_changes_no_result() {
    let sandbox = Sandbox::new();
    let call = format!("run {} --repeat 4", heads(&sandbox));
    assert!(sandbox.report(&format!("{call} -o plain.npz")).get("profile").is_none());
    let report = sandbox.report(&format!("{call} -o timed.npz --profile"));
    let result = |file| sandbox.read::<f32>(file, "result['left']");
    assert_eq!(result("timed.npz"), result("plain.npz"));
    assert_eq!(report["allocations_per_step"], 0.0);
    assert!(report["peak_heap_bytes"].as_u64() <= report["bound_bytes"].as_u64());

    let kernels = report["profile"].as_array().unwrap();
    let products: Vec<_> = kernels.iter().filter(|it| it["kernel"] == "product").collect();
    assert_eq!(products.len(), 2, "{report}");
    for product in products {
        assert_eq!((&product["ops"][0], &product["calls"]), (&"dot_general".into(), &1.into()));
        assert!(product["place"].as_str().unwrap().starts_with("dot_general at line"));
    }
    assert!(kernels.is_sorted_by(|a, b| a["ms"].as_f64() >= b["ms"].as_f64()));
}
