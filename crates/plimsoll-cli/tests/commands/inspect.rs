use serde_json::{Value, json};

use crate::sandbox::{Sandbox, bytes};

#[test]
fn a_symbolic_program_shows_its_signature_and_asks_for_shapes() {
    let sandbox = Sandbox::new();
    let report = sandbox.report("inspect affine.mlir");
    assert_eq!(report["arguments"][2]["shape"], json!([null, 3]));
    assert_eq!(report.get("bound_bytes"), Some(&Value::Null));
    sandbox.refuses("inspect affine.mlir --plot a.svg", "invalid", &["`x`", "--shape"]);
    sandbox.refuses("inspect affine.mlir --shape x=2x4", "invalid", &["`x` is f32[?,3]"]);
    sandbox.refuses("inspect affine.mlir --shape x=3000000000x3", "over_limit", &["`x`"]);
    sandbox.refuses("inspect affine.mlir --shape z=2x3", "invalid", &["no argument `z`"]);
    sandbox.refuses("inspect affine.mlir --shape x=two", "usage", &["2x16"]);
    sandbox.refuses("inspect affine.mlir --inputs x.npy --shape x=5x3", "invalid", &["twice"]);
}

#[test]
fn a_model_larger_than_the_machine_has_a_bound() {
    let call = "inspect encoder.mlir --shape tokens=1000000x1000000 --memory-limit 1MiB";
    let report = Sandbox::new().report(call);
    assert!(bytes(&report, "bound_bytes") >= 4_000_000_000_000, "{report}");
    assert_eq!(report["fits"], false);
}

#[test]
fn weights_that_do_not_fit_are_counted_from_their_shapes() {
    let sandbox = Sandbox::new();
    let call = format!("inspect {} --memory-limit 300KiB", crate::run::heads(&sandbox));
    assert!(bytes(&sandbox.report(&call), "bound_bytes") > 512 << 10);
}

#[test]
fn least_bytes_is_the_limit_that_a_run_needs() {
    let (small, large) = (Sandbox::new(), Sandbox::new());
    for (sandbox, call) in [(&small, crate::sandbox::AFFINE), (&large, crate::run::heads(&large))] {
        let needed = bytes(&sandbox.report(&format!("inspect {call}")), "least_bytes");
        let under = |limit: u64| format!("{call} --memory-limit {limit}");
        sandbox.report(&format!("run {}", under(needed)));
        sandbox.refuses(&format!("run {}", under(needed * 9 / 10)), "over_limit", &["are needed"]);
        let fits = |limit| sandbox.report(&format!("inspect {}", under(limit)))["fits"].clone();
        assert_eq!([fits(needed), fits(needed - 1)], [true, false]);
    }
}

#[test]
fn the_parts_add_up_and_values_have_their_python_lines() {
    let sandbox = Sandbox::new();
    let report = sandbox.report(
        "inspect encoder.mlir --weights encoder.safetensors --shape tokens=8x512 \
         --partition --plot arena.svg",
    );
    let parts = ["constant", "argument", "result", "arena", "plan"];
    let sum: u64 = parts.iter().map(|part| bytes(&report, &format!("{part}_bytes"))).sum();
    assert_eq!(sum, bytes(&report, "bound_bytes"));
    assert!(bytes(&report, "peak_live_bytes") <= bytes(&report, "arena_bytes"));
    assert_eq!(report["results"][0]["shape"], json!([8, 16]));

    let largest = &report["largest_values"][0];
    assert_eq!(largest["bytes"], 8 * 512 * 16 * 4);
    assert!(largest["place"].as_str().unwrap().contains("(make.py:"), "{largest}");
    let live = report["partition"].as_array().unwrap().iter().map(|step| bytes(step, "live_bytes"));
    assert_eq!(live.max(), Some(bytes(&report, "peak_live_bytes")));
    assert_eq!(sandbox.text("arena.svg").matches("<polyline").count(), 3);
}
