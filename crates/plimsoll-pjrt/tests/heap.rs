//! The promises of memory, through the C interface, against the real heap.

mod caller;

use std::mem;

use caller::{Buffer, Client, Executable, Function, address, call, fail_by_methods, program};
use plimsoll_gauge::{Gauge, Report, live_bytes, measure, review};

plimsoll_gauge::heap_tests![
    clients_come_and_go,
    runs_are_flat,
    results_that_are_never_destroyed_leak,
    new_shapes_are_flat,
    executables_that_are_never_destroyed_leak,
    copies_views_and_deletions_are_flat,
    tokens_layouts_and_notes_are_flat,
    failing_is_flat,
    a_run_copies_no_array,
    the_ledger_covers_the_heap,
];

fn model(client: &Client, n: usize) -> (Executable, Buffer, Buffer) {
    let [x, y] = [0.0, 1.0].map(|value| client.vector(&vec![value; n]).unwrap());
    (client.compile(program(n)).unwrap(), x, y)
}

/// Runs it once, and returns the result that replaces nothing.
fn step((executable, x, y): &mut (Executable, Buffer, Buffer)) -> Buffer {
    let [sum, z] = executable.run(&[x, y]).unwrap();
    *x = sum;
    z
}

fn clients_come_and_go() {
    // The client is destroyed first, and lasts as long as what was made with it.
    let report = Gauge::new("pjrt clients")
        .cycles(100)
        .run(|| (), |(), _| drop(step(&mut model(&Client::new(), 8))));
    review!(report.assert_bounded());
}

fn runs(name: &str, dispose: fn(Buffer)) -> Report {
    Gauge::new(name).run(|| model(&Client::new(), 8), |model, _| dispose(step(model)))
}

fn runs_are_flat() {
    review!(runs("pjrt runs", drop).assert_bounded());
}

fn results_that_are_never_destroyed_leak() {
    review!(runs("pjrt runs twin", mem::forget).assert_leaks());
}

fn shapes(name: &str, dispose: fn(Executable)) -> Report {
    Gauge::new(name).cycles(200).run(Client::new, |client, cycle| {
        let mut model = model(client, 8 + cycle);
        step(&mut model);
        dispose(model.0);
    })
}

fn new_shapes_are_flat() {
    review!(shapes("pjrt shapes", drop).assert_bounded());
}

fn executables_that_are_never_destroyed_leak() {
    review!(shapes("pjrt shapes twin", mem::forget).assert_leaks());
}

fn copies_views_and_deletions_are_flat() {
    let report = Gauge::new("pjrt arrays").cycles(100).run(Client::new, |client, _| {
        let (executable, x, y) = model(client, 8);
        call(Function::BeginView, [x.0]).unwrap();
        let [sum, _] = executable.run(&[&x, &y]).unwrap();
        let copy = Buffer(call(Function::CopyToDevice, [sum.0, client.device, 0]).unwrap()[2]);
        assert_eq!(copy.read().unwrap(), [8.0; 8]);
        call(Function::DeleteBuffer, [x.0]).unwrap();
        call(Function::EndView, [x.0]).unwrap();
        call(Function::DeleteExecutable, [executable.0]).unwrap();
        client.array(&[0_f32; 6], caller::F32, &[3, 2], &[4, 12]).unwrap();
    });
    review!(report.assert_bounded());
}

fn tokens_layouts_and_notes_are_flat() {
    let text = "func.func @main(%t: !stablehlo.token) -> !stablehlo.token {
        return %t : !stablehlo.token
    }";
    let report = Gauge::new("pjrt queries").cycles(100).run(Client::new, |client, cycle| {
        let executable = client.compile(text).unwrap();
        let [token] = executable.run(&[&client.vector(&[]).unwrap()]).unwrap();
        assert!(!token.is_deleted() && client.usage().0 > 0);
        assert_eq!(call(Function::ExecutableIsDeleted, [executable.0, 0]).unwrap()[1], 0);
        assert_eq!(call(Function::BufferDevice, [token.0, 0]).unwrap()[1], client.device);

        let matrix = client.array(&[0_f32, 1.0, 2.0, 3.0], caller::F32, &[2, 2], &[]).unwrap();
        let (layout, mut columns) =
            ([80, 0, 56, 0, address(&[0_i64, 1]), 2, 0, 0, 0, 0], [0_f32; 4]);
        let fields = [matrix.0, address(&layout), address(&raw mut columns), 16, 0];
        call(Function::DestroyEvent, [call(Function::ToHost, fields).unwrap()[4]]).unwrap();
        assert_eq!(columns, [0.0, 2.0, 1.0, 3.0]);

        assert_eq!(client.swap_note(cycle), cycle.checked_sub(1));
        let failure = fail_by_methods(Function::IsDeleted, [0, 0]);
        assert!(failure.code == caller::INVALID_ARGUMENT && failure.message.contains("is null"));
    });
    review!(report.assert_bounded());
}

fn failing_is_flat() {
    let set_up = || {
        let client = Client::with("memory_limit", "256KiB").unwrap();
        (model(&client, 8), client)
    };
    let report =
        Gauge::new("pjrt failures").cycles(100).run(set_up, |((executable, x, _), client), _| {
            assert!(client.compile(&program(8)[..300]).is_err());
            assert!(client.vector(&vec![0.0; 1 << 16]).is_err());
            assert!(executable.run::<2>(&[x, x]).is_err());
            assert!(call(Function::Serialize, [executable.0]).is_err());
            assert!(Client::with("memory_limit", "1").is_err());
            // There is room for its arguments, and none for its result.
            let [x, y] = [0.0; 2].map(|value| client.vector(&vec![value; 22_000]).unwrap());
            assert!(
                client
                    .compile(program(22_000))
                    .and_then(|large| large.run::<2>(&[&x, &y]))
                    .is_err()
            );
        });
    review!(report.assert_bounded());
}

fn a_run_copies_no_array() {
    let n = 1024;
    let mut model = model(&Client::new(), n);
    step(&mut model);
    let (_z, usage) = measure(|| step(&mut model));
    assert!((4 * n..4 * n + 2048).contains(&usage.peak_bytes), "{usage:?}");
}

fn the_ledger_covers_the_heap() {
    let before = live_bytes();
    let client = Client::new();
    let check = |stage: &str| {
        let (heap, (counted, _)) = (live_bytes() - before, client.usage());
        assert!(heap <= counted, "{stage}: {heap} bytes of heap, and {counted} counted");
        assert!(counted <= 2 * heap + (32 << 10), "{stage}: {counted} counted for {heap}");
    };
    check("idle");
    let arrays: [_; 1000] =
        std::array::from_fn(|_| client.array(&0_f32, caller::F32, &[1; 6], &[]).unwrap());
    check("arrays");
    drop(arrays);
    let mut models: [_; 100] = std::array::from_fn(|n| model(&client, n));
    check("compiled");
    let results = models.each_mut().map(step);
    check("run");
    drop((models, results));
    check("dropped");
}
