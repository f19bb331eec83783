//! Measures the `chat` example's model over many conversations, and prints one JSON object.
//!
//! `benches/xla/chat.py` runs it with `FOLDER NAME CONTEXT CONVERSATIONS`. With no arguments it takes
//! the tiny model. It fails unless the heap ends where it began.

#[path = "../../crates/plimsoll/examples/chat/model.rs"]
mod model;

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use model::{Model, greedy};
use plimsoll::Runtime;
use plimsoll_gauge::{Counting, allocations, live_bytes};
use plimsoll_tests::process::Resources;

#[global_allocator]
static HEAP: Counting = Counting;

const TINY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/plimsoll/examples/chat/tiny");

fn main() -> Result<(), Box<dyn Error>> {
    let word = |at: usize, default: &str| std::env::args().nth(at).unwrap_or(default.into());
    let (folder, name) = (word(1, TINY), word(2, "model"));
    let (context, conversations): (usize, usize) =
        (word(3, "256").parse()?, word(4, "10").parse()?);

    let (runtime, start) = (Runtime::new()?, Instant::now());
    let mut model = Model::load(&runtime, Path::new(&folder), &name, context)?;
    let load_time = start.elapsed();

    let (baseline, mut allocated) = (live_bytes(), 0);
    let [mut read, mut written] = [(0, Duration::ZERO); 2];
    for number in 0..conversations {
        // Over 100 conversations, prompts have 1 to 100 tokens, and answers 51 to 150.
        let (prompt, answer) = (&[100; 100][..=number * 73 % 100], 51 + number * 37 % 100);
        let mut conversation = model.new_conversation()?;
        let (start, before) = (Instant::now(), allocations());
        let mut token = greedy(model.read(&mut conversation, prompt)?);
        read = (read.0 + prompt.len(), read.1 + start.elapsed());
        let start = Instant::now();
        for _ in 0..answer {
            token = greedy(model.read(&mut conversation, &[token])?);
        }
        written = (written.0 + answer, written.1 + start.elapsed());
        allocated += allocations() - before;
    }
    let growth = live_bytes().abs_diff(baseline);
    let (held, resources) = (runtime.usage().total(), Resources::now());
    drop(model);

    let rate = |(tokens, time): (usize, Duration)| tokens as f64 / time.as_secs_f64();
    let report = serde_json::json!({
        "load_ms": load_time.as_secs_f64() * 1e3,
        "prompt_tokens_per_second": rate(read),
        "tokens_per_second": rate(written),
        "tokens": written.0,
        "heap_growth_bytes": growth,
        "allocations_in_runs": allocated,
        "held_bytes": held,
        "peak_resident_bytes": resources.map(|now| now.peak_resident_bytes),
        "rebind_ms": rebind_time(&runtime, Path::new(&folder), &name, context)?.as_secs_f64() * 1e3,
    });
    println!("{report}");
    assert_eq!((growth, allocated), (0, 0), "growth, and allocations while reading tokens");
    Ok(())
}

/// The median time to go to a shape that has been bound before, with the state and a shared arena.
fn rebind_time(
    runtime: &Runtime,
    folder: &Path,
    name: &str,
    context: usize,
) -> plimsoll::Result<Duration> {
    let program = runtime.load(folder.join(format!("{name}.exported")))?;
    let weights = runtime.load_weights(folder.join(format!("{name}.safetensors")))?;
    let binder = |length| {
        let binder = program.binder().weights(&weights).replace("state", "state").without_arena();
        binder.dimension("context", context).dimension("length", length)
    };
    let (mut executor, mut times) = (binder(1).bind()?, [Duration::ZERO; 51]);
    for (time, length) in times.iter_mut().zip([32, 1].into_iter().cycle()) {
        let start = Instant::now();
        executor.rebind_keeping_state(binder(length))?;
        *time = start.elapsed();
    }
    times.sort_unstable();
    Ok(times[times.len() / 2])
}
