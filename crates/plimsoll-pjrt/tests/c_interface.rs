//! The C interface, as a caller in C sees it. The wheel's tests drive it through JAX.

mod caller;

use std::process::Command;
use std::{env, thread};

use caller::{
    Buffer, Client, F32, Function, INVALID_ARGUMENT, RESOURCE_EXHAUSTED, UNIMPLEMENTED, address,
    call, program,
};

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(outcome: caller::Result<T>, code: u32, words: &str) {
    let failure = outcome.unwrap_err();
    assert!(failure.code == code && failure.message.contains(words), "{failure:?}");
}

/// A program of two elements, and its arguments.
fn pair(client: &Client) -> (caller::Executable, Buffer, Buffer) {
    let [x, y] = [[5.0, 7.0], [1.0; 2]].map(|elements| client.vector(&elements).unwrap());
    (client.compile(program(2)).unwrap(), x, y)
}

#[test]
fn a_donated_array_is_updated_in_place() {
    let (executable, x, y) = pair(&Client::new());
    let before = x.address();
    let [sum, z] = executable.run(&[&x, &y]).unwrap();
    assert_eq!((sum.read().unwrap(), z.read().unwrap()), (vec![7.0, 9.0], vec![2.0; 2]));
    assert_eq!(sum.address(), before);
    assert!(x.is_deleted() && !y.is_deleted());
    assert_fails(executable.run::<2>(&[&x, &y]), INVALID_ARGUMENT, "deleted or donated");
}

#[test]
fn an_array_that_is_kept_or_viewed_is_copied_instead() {
    let (executable, x, y) = pair(&Client::new());
    let [kept, _] = executable.run_keeping(&[&x, &y], &[0]).unwrap();
    call(Function::BeginView, [x.0]).unwrap();
    let [viewed, _] = executable.run(&[&x, &y]).unwrap();
    assert_eq!([kept, viewed].map(|sum| sum.read().unwrap()), [[7.0, 9.0]; 2]);
    assert_eq!(x.read().unwrap(), [5.0, 7.0]);
}

#[test]
fn a_view_keeps_the_elements_of_a_deleted_array() {
    let client = Client::new();
    let x = client.vector(&[1.0; 1024]).unwrap();
    let (held, _) = client.usage();
    call(Function::BeginView, [x.0]).unwrap();
    call(Function::DeleteBuffer, [x.0]).unwrap();
    assert_eq!(client.usage().0, held);
    call(Function::EndView, [x.0]).unwrap();
    assert_eq!(client.usage().0, held - 4096);
    assert_fails(call(Function::EndView, [x.0]), INVALID_ARGUMENT, "no external reference");
}

#[test]
fn tokens_have_arrays_and_do_not_shift_a_donation() {
    let text = "func.func @main(%t: !stablehlo.token, %n: tensor<1xf32> {jax.buffer_donor = true},
            %x: tensor<2xf32> {tf.aliasing_output = 2 : i32})
            -> (tensor<1xf32>, !stablehlo.token, tensor<2xf32>) {
        %m = stablehlo.negate %n : tensor<1xf32>
        %y = stablehlo.negate %x : tensor<2xf32>
        return %m, %t, %y : tensor<1xf32>, !stablehlo.token, tensor<2xf32>
    }";
    let client = Client::new();
    let [token, n, x] = [&[][..], &[3.0], &[1.0, 2.0]].map(|it| client.vector(it).unwrap());
    let before = [n.address(), x.address()];
    let [m, token, y] = client.compile(text).unwrap().run(&[&token, &n, &x]).unwrap();
    assert_eq!([m.address(), y.address()], before);
    assert_eq!([m, token, y].map(|it| it.read().unwrap()), [&[-3.0][..], &[], &[-1.0, -2.0]]);
}

#[test]
fn strides_and_layouts_are_followed() {
    let (client, elements) = (Client::new(), [0_f32, 1.0, 2.0, 3.0, 4.0, 5.0]);
    let read = |first: usize, shape: &[i64], strides: &[i64]| {
        client
            .array(elements.as_ptr().wrapping_add(first), F32, shape, strides)
            .unwrap()
            .read()
            .unwrap()
    };
    assert_eq!(read(0, &[3, 2], &[4, 12]), [0.0, 3.0, 1.0, 4.0, 2.0, 5.0]);
    assert_eq!(read(3, &[2, 2], &[-12, 4]), [3.0, 4.0, 0.0, 1.0]);
    assert_eq!(read(1, &[2, 1, 2], &[0, 99, 8]), [1.0, 3.0, 1.0, 3.0]);
    assert!(read(0, &[2, 0], &[4, 4]).is_empty());

    let (matrix, mut columns) = (client.array(&elements, F32, &[2, 3], &[]).unwrap(), [0_f32; 6]);
    let layout = [80, 0, 56, 0, address(&[0_i64, 1]), 2, 0, 0, 0, 0];
    let to = |room| [matrix.0, address(&layout), address(&raw mut columns), room, 0];
    let [short, whole] = [23, 24].map(to);
    assert_fails(call(Function::ToHost, short), INVALID_ARGUMENT, "room for 23");
    let [.., event] = call(Function::ToHost, whole).unwrap();
    call(Function::DestroyEvent, [event]).unwrap();
    assert_eq!(columns, [0.0, 3.0, 1.0, 4.0, 2.0, 5.0]);
}

#[test]
fn mistakes_are_errors_and_lose_nothing() {
    let client = Client::new();
    let ((executable, x, y), long) = (pair(&client), client.vector(&[0.0; 3]).unwrap());
    let invalid =
        |outcome: caller::Result<()>, words| assert_fails(outcome, INVALID_ARGUMENT, words);
    invalid(executable.run::<2>(&[&x]).map(drop), "takes 2 arguments, not 1");
    invalid(executable.run::<2>(&[&x, &long]).map(drop), "`arg1` is f32[2], but was given f32[3]");
    invalid(executable.run::<2>(&[&x, &x]).map(drop), "passed twice");
    invalid(client.compile("func.func @main(").map(drop), "the program");
    invalid(client.compile(program(2).replace("output = 0", "output = 2")).map(drop), "result 2");
    invalid(client.array(&0_f32, F32, &[-1], &[]).map(drop), "negative");
    invalid(client.array(&0_f32, F32, &[1], &[4, 4]).map(drop), "2 strides");
    invalid(client.array(std::ptr::null::<f32>(), F32, &[1], &[]).map(drop), "is null");
    invalid(call(Function::IsDeleted, [0, 0]).map(drop), "`Buffer` is null");
    invalid(
        call(Function::Compile, [client.handle]).map(drop),
        "needs a struct of 56 bytes, not 24",
    );
    invalid(Client::with("memory_limit", "much").map(drop), "expected a size");
    invalid(Client::with("limit", "1G").map(drop), "the options are memory_limit");
    assert_fails(client.array(&0_f32, 99, &[], &[]), UNIMPLEMENTED, "element type 99");
    assert_fails(client.array(&0_f32, F32, &[1 << 60; 2], &[]), RESOURCE_EXHAUSTED, "one tensor");
    assert_fails(call(Function::Serialize, [executable.0]), UNIMPLEMENTED, "Executable_Serialize");

    assert_eq!(executable.run::<2>(&[&x, &y]).unwrap()[0].read().unwrap(), [7.0, 9.0]);
    call(Function::DeleteExecutable, [executable.0]).unwrap();
    invalid(executable.run::<2>(&[&long, &y]).map(drop), "executable has been deleted");
}

#[test]
fn a_refused_run_keeps_its_donation_and_the_idle_arena_gives_way() {
    let client = Client::with("memory_limit", "2MiB").unwrap();
    let executable = client.compile(program(512)).unwrap();
    let [x, y] = [0.0, 1.0].map(|value| client.vector(&[value; 512]).unwrap());
    let [x, _] = executable.run(&[&x, &y]).unwrap();
    let (with_arena, _) = client.usage();
    assert!(with_arena > 1 << 20);

    let mut ballast = vec![client.vector(&vec![0.0; 3 << 17]).unwrap()];
    while let Ok(more) = client.vector(&[0.0; 16]) {
        ballast.push(more);
    }
    assert_fails(executable.run::<2>(&[&x, &y]), RESOURCE_EXHAUSTED, "memory limit of 2097152");
    drop(ballast);
    assert_eq!(executable.run::<2>(&[&x, &y]).unwrap()[0].read().unwrap(), [1024.0; 512]);
    assert!(client.usage().1 <= 2 << 20);
}

#[test]
fn the_stated_footprint_is_what_a_run_adds_and_it_goes_with_the_executable() {
    let client = Client::new();
    let (idle, _) = client.usage();
    let executable = client.compile(program(512)).unwrap();
    let [_, _, arguments, results, aliased, arena] =
        call(Function::CompiledMemoryStats, [executable.0, 0, 0, 0, 0, 0]).unwrap();
    assert_eq!([arguments, results, aliased], [4096, 4096, 2048]);
    let [x, y] = [0.0, 1.0].map(|value| client.vector(&[value; 512]).unwrap());
    let (before, _) = client.usage();
    let made = executable.run::<2>(&[&x, &y]).unwrap();
    let handles = client.usage().0 - before - (results - aliased + arena);
    assert!(arena >= 1 << 20 && handles < 2048, "{arena} {handles}");
    drop((made, x, y, executable));
    assert_eq!(client.usage().0, idle);
}

#[test]
fn threads_run_one_executable_at_once() {
    let client = Client::new();
    let (executable, y) =
        (client.compile(program(64)).unwrap(), client.vector(&[1.0; 64]).unwrap());
    let count = || {
        let step = |x, _| executable.run::<2>(&[&x, &y]).map(|[sum, _]| sum).unwrap();
        let sum = (0..200).fold(client.vector(&[0.0; 64]).unwrap(), step);
        assert_eq!(sum.read().unwrap(), [200.0 * 64.0; 64]);
    };
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(count))));
}

#[test]
#[cfg(unix)]
fn the_example_in_c_runs_an_export() {
    // Cargo leaves the shared library beside the tests.
    let folder = env::current_exe().unwrap().with_file_name("");
    let library = folder.join(format!("libplimsoll_pjrt{}", env::consts::DLL_SUFFIX));
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");
    let binary = concat!(env!("CARGO_TARGET_TMPDIR"), "/run_export");
    let mut compiler = Command::new("cc");
    compiler.args(["-std=c11", "-Wall", "-Wextra", "-Werror", "-o", binary]);
    assert!(
        compiler.arg(format!("{examples}/run_export.c")).arg("-ldl").status().unwrap().success()
    );

    let output = Command::new(binary)
        .arg(library)
        .arg(format!("{examples}/layer.exported"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8_lossy(&output.stdout), "0 6\n");
}
