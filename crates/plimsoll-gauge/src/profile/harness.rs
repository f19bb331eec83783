//! A test harness that runs one test at a time on the main thread, so that nothing else allocates.

use std::process::ExitCode;
use std::{env, panic};

/// Defines `main` and the [`Profiled`](crate::Profiled) allocator for a test target that has
/// `harness = false`. It runs the listed functions in order; `cargo test` can filter them by name.
#[macro_export]
macro_rules! heap_tests {
    ($($test:path),+ $(,)?) => {
        #[global_allocator]
        static HEAP: $crate::Profiled = $crate::Profiled;

        fn main() -> ::std::process::ExitCode {
            $crate::__private::run_tests(&[$((stringify!($test), $test as fn())),+])
        }
    };
}

/// Compares a [`Report`](crate::Report)'s text with its insta snapshot, which has the report's name.
#[macro_export]
macro_rules! review {
    ($report:expr) => {
        match &$report {
            report => {
                let (name, text) = (report.file_stem(), report.to_string());
                $crate::__private::insta::with_settings!({ omit_expression => true }, {
                    $crate::__private::insta::assert_snapshot!(name, text);
                });
                println!("proof: snapshot 1 {}", report.name());
            }
        }
    };
}

/// Runs the tests that the command line selects. It takes the standard harness's filters and flags
/// and prints as that does, so that `cargo test` and cargo-nextest can drive it.
pub fn run_tests(tests: &[(&str, fn())]) -> ExitCode {
    let (mut flags, mut filters, mut skips) = (Vec::new(), Vec::new(), Vec::new());
    let mut arguments = env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--skip" => skips.extend(arguments.next()),
            // These take a value, which must not be read as a filter.
            "--format" | "--color" | "--test-threads" => drop(arguments.next()),
            flag if flag.starts_with('-') => flags.push(argument),
            _ => filters.push(argument),
        }
    }
    let has = |wanted: &str| flags.iter().any(|flag| flag == wanted);
    let selected = tests.iter().filter(|(name, _)| {
        let fits = |part: &String| if has("--exact") { name == part } else { name.contains(part) };
        !has("--ignored")
            && (filters.is_empty() || filters.iter().any(fits))
            && !skips.iter().any(fits)
    });
    if has("--list") {
        selected.for_each(|(name, _)| println!("{name}: test"));
        return ExitCode::SUCCESS;
    }
    let (mut passed, mut failed) = (0, 0);
    for &(name, test) in selected {
        let ok = panic::catch_unwind(test).is_ok();
        println!("test {name} ... {}", if ok { "ok" } else { "FAILED" });
        *(if ok { &mut passed } else { &mut failed }) += 1;
    }
    let (word, code) =
        if failed == 0 { ("ok", ExitCode::SUCCESS) } else { ("FAILED", ExitCode::FAILURE) };
    println!("\ntest result: {word}. {passed} passed; {failed} failed\n");
    code
}
