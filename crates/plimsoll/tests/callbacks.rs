//! Callbacks into Python, and the Rust functions that stand in for them.
#![cfg(not(plimsoll_loom))]

use std::sync::{Arc, Mutex};

use plimsoll::{Backend, CallSite, Constants, CustomCall, ErrorKind, Program, Result, Runtime};

/// Two ordered prints in a loop of two trips, then a check that calls Python if `x` is negative.
const PROGRAM: &str = include_str!("programs/callbacks.mlir");

/// Records its name and first byte, and fills any result with sevens.
struct Record(&'static str, Arc<Mutex<Vec<(&'static str, u8)>>>);

impl CustomCall for Record {
    fn run(&self, _: &CallSite, from: &[&[u8]], to: &mut [&mut [u8]], _: &mut [u8]) -> Result<()> {
        self.1.lock().unwrap().push((self.0, from[0][0]));
        to.iter_mut().for_each(|result| result.fill(7));
        Ok(())
    }
}

fn run(program: &Program, backend: Backend, x: i8) -> Result<i8> {
    let x = [x];
    let mut executor = program.binder().backend(backend).borrow_argument("x", &x).bind()?;
    executor.run()?;
    Ok(executor.result::<i8>(0)?[0])
}

#[test]
fn with_no_function_prints_are_skipped_and_the_others_fail_if_reached() {
    let program = Runtime::new().unwrap().load_from("p", PROGRAM.as_bytes()).unwrap();
    let listed =
        Vec::from_iter(program.callbacks().into_iter().map(|it| (it.name, it.only_prints)));
    let expected = [("callback0", true), ("callback1", true), ("callback2", false)];
    assert_eq!(listed, expected.map(|(name, only_prints)| (name.to_owned(), only_prints)));
    for backend in [Backend::Fused, Backend::Plain] {
        assert_eq!(run(&program, backend, 5), Ok(5));
        let error = run(&program, backend, -5).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(
            error.to_string().contains("(solver.py:12:4): the Python callback `callback2`"),
            "{error}"
        );
    }
}

#[test]
fn functions_are_called_in_the_order_of_the_tokens_also_once_compacted() {
    let log = Arc::new(Mutex::new(Vec::new()));
    let builder = Runtime::builder().custom_call("callback0", Record("first", log.clone()));
    let others = Record("any", log.clone());
    let runtime = builder.custom_call("xla_ffi_python_cpu_callback", others).build().unwrap();
    let program = runtime.load_from("p", PROGRAM.as_bytes()).unwrap();
    let mut text = Vec::new();
    program.write(&mut text, Constants::Inline).unwrap();
    for program in [program, runtime.load_from("compacted", &text[..]).unwrap()] {
        for backend in [Backend::Fused, Backend::Plain] {
            assert_eq!(run(&program, backend, -1), Ok(7));
            let calls = [("first", 1), ("any", 0), ("first", 2), ("any", 1), ("any", 255)];
            assert_eq!(std::mem::take(&mut *log.lock().unwrap()), calls);
        }
    }
}

#[test]
fn a_callback_from_before_the_ffi_is_not_given_its_address() {
    let text = r#"func.func @main(%x: tensor<i8> loc("x")) -> tensor<i8> {
        %c = stablehlo.constant dense<94000000000000> : tensor<i64>
        %y = stablehlo.custom_call @xla_python_cpu_callback(%c, %x) {api_version = 2 : i32,
            backend_config = "94000000000000"} : (tensor<i64>, tensor<i8>) -> tensor<i8>
        return %y : tensor<i8>
    }"#;
    let log = Arc::new(Mutex::new(Vec::new()));
    let runtime = Runtime::builder().custom_call("callback0", Record("it", log.clone())).build();
    let program = runtime.unwrap().load_from("p", text.as_bytes()).unwrap();
    assert_eq!(run(&program, Backend::Fused, 3), Ok(7));
    assert_eq!(*log.lock().unwrap(), [("it", 3)]);
}
