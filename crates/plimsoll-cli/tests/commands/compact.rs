use crate::run::heads;
use crate::sandbox::{Sandbox, bytes};

const WEIGHTS: &str = "--weights left.npy --weights right.npy";

fn left_of(sandbox: &Sandbox, call: &str) -> Vec<f32> {
    sandbox.report(&format!("run {call} --output out.npz"));
    sandbox.read("out.npz", "result['left']")
}

#[test]
fn a_dropped_result_takes_its_weight_along() {
    let sandbox = Sandbox::new();
    let expected = left_of(&sandbox, heads(&sandbox));
    for form in ["", "--resources"] {
        let call = format!("compact heads.mlir {WEIGHTS} --keep left --output small.mlir {form}");
        let report = sandbox.report(&call);
        let constants = ["constant_bytes_before", "constant_bytes_after"];
        assert_eq!(constants.map(|field| bytes(&report, field)), [512 << 10, 256 << 10]);
        assert_eq!(left_of(&sandbox, "small.mlir --inputs x.npy"), expected);
    }
}

#[test]
fn weights_still_in_use_can_stay_in_a_file() {
    let sandbox = Sandbox::new();
    let expected = left_of(&sandbox, heads(&sandbox));
    let outputs = "--output heads.mlir --output-weights small.safetensors";
    let report = sandbox.report(&format!("compact heads.mlir {WEIGHTS} --keep left {outputs}"));
    assert_eq!(bytes(&report, "output_weight_bytes"), 256 << 10);
    assert!(sandbox.text("heads.mlir").len() < 2000);

    // `x` was the third argument, and is still found as that.
    sandbox.save("arg2.npy", &[8, 256], &[1_f32; 2048]);
    let call = "heads.mlir --weights small.safetensors --inputs arg2.npy";
    assert_eq!(left_of(&sandbox, call), expected);
}

#[test]
fn a_weight_of_one_repeated_value_is_written_whole() {
    let sandbox = Sandbox::new();
    sandbox.save("b.npy", &[2], &[7_f32; 2]);
    sandbox.report("compact affine.mlir --weights b.npy --output a.mlir --output-weights a.npz");
    assert_eq!(sandbox.read::<f32>("a.npz", "params['b']"), [7.0; 2]);
}

#[test]
fn a_failure_keeps_the_earlier_output() {
    let sandbox = Sandbox::new();
    sandbox.write("small.mlir", "earlier");
    let call = "compact affine.mlir --output small.mlir";
    sandbox.refuses(&format!("{call} --keep z"), "invalid", &["no result `z`", "`result['y']`"]);
    let unknown_format = format!("{call} --weights w.npy --output-weights w.txt");
    sandbox.refuses(&unknown_format, "invalid", &["w.txt", ".safetensors"]);
    assert_eq!(sandbox.text("small.mlir"), "earlier");
}

#[test]
fn the_weights_cannot_overwrite_the_program_under_another_name() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("sub")).unwrap();
    let call = "compact affine.mlir --weights w.npy --output a.npz --output-weights sub/../a.npz";
    sandbox.refuses(call, "invalid", &["the same file"]);
}

#[cfg(target_os = "linux")]
#[test]
fn standard_output_is_written_where_the_shell_left_it() {
    let sandbox = Sandbox::new();
    sandbox.report("compact count.mlir --output small.mlir");
    let program = sandbox.text("small.mlir");
    let compact = "plimsoll compact count.mlir --output";
    let lines = [
        format!("echo before > log; {compact} /dev/stdout >> log; echo after >> log"),
        format!("{{ echo before; {compact} /dev/fd/1; echo after; }} > log"),
        format!("{{ echo before; {compact} /dev/stdout; echo after; }} | cat > log"),
        format!("echo before > log; {compact} /dev/stderr 2>> log; echo after >> log"),
        format!("echo before > log; {compact} /dev/fd/7 7>> log; echo after >> log"),
        format!("ln -s /dev/stdout link; {{ echo before; {compact} link; echo after; }} > log"),
    ];
    for line in lines {
        assert!(sandbox.shell(&line).status.success(), "{line}");
        assert_eq!(sandbox.text("log"), format!("before\n{program}after\n"), "{line}");
    }
}
