//! Several threads load, bind, run, lend, score, train, cancel, fail and drop under one memory limit.
//!
//! `cargo xtask soak` runs this and plots what it prints: one line of measures after each round.
//! Its one argument is the seconds to run. It fails if the limit is passed, if the heap does not
//! end where it began, or if anything else that the process holds is rising.

mod worker;

use std::process::ExitCode;
use std::sync::RwLock;
use std::time::{Duration, Instant};
use std::{env, thread};

use plimsoll::{MIB, Runtime};
use plimsoll_gauge::{Counting, live_bytes, peak_bytes, reset_peak};
use plimsoll_tests::process::Resources;
use worker::{Model, Tally, Wait, Worker};

#[global_allocator]
static HEAP: Counting = Counting;

const LIMIT: usize = 8 * MIB;
/// How far apart the peaks of resident memory in any two minutes may be, the first minute aside.
const RESIDENT_SPREAD: usize = 4 * MIB;
const WORKERS: usize = 4;
const ROUNDS: u32 = 120;

/// A measure's name, how to read it, and how far it may wander.
type Measure = (&'static str, fn(&Resources) -> usize, usize);
const MEASURES: [Measure; 4] = [
    // At any one moment it depends on what the workers happen to hold, so take each round's peak.
    ("resident bytes", |now| now.peak_resident_bytes, LIMIT),
    // A joined thread is still counted for a moment.
    ("threads", |now| now.threads, WORKERS),
    ("mappings", |now| now.mappings, 16),
    ("file descriptors", |now| now.descriptors, 0),
];

fn main() -> ExitCode {
    let seconds = env::args().nth(1).map_or(Ok(3.0), |text| text.parse());
    let round = Duration::from_secs_f64(seconds.expect("a number of seconds")) / ROUNDS;
    let mut samples = Vec::with_capacity(ROUNDS as usize);
    println!("seconds,heap bytes,{}", MEASURES.map(|(name, ..)| name).join(","));
    // The standard library keeps a few bytes from its first use of threads.
    soak(1, Duration::ZERO, || ());

    let (baseline, start) = (live_bytes(), Instant::now());
    reset_peak();
    let (tally, counted_peak) = soak(ROUNDS, round, || {
        let (heap, now) = (live_bytes() - baseline, Resources::now());
        let others = MEASURES.map(|(_, read, _)| now.as_ref().map_or(0, read));
        let text = others.map(|value| value.to_string()).join(",");
        println!("{:.2},{heap},{text}", start.elapsed().as_secs_f64());
        samples.push(others);
        if now.is_some() {
            Resources::reset_peak().expect("a system with /proc can reset the peak");
        }
    });
    let (left, peak) = (live_bytes().abs_diff(baseline), peak_bytes() - baseline);

    eprintln!("{tally:?}");
    let mut passed = judge(left == 0, format!("the heap ends {left} bytes from its baseline"));
    let peaks = format!("under a limit of {LIMIT}: {counted_peak} counted, {peak} of real heap");
    passed &= judge(counted_peak <= LIMIT && peak <= LIMIT, peaks);
    for (column, (name, _, slack)) in MEASURES.into_iter().enumerate() {
        // The first third is the warm-up.
        let mut thirds = samples.chunks(samples.len() / 3).skip(1);
        let [middle, last] = [(); 2].map(|()| {
            let mut third: Vec<_> = thirds.next().unwrap().iter().map(|row| row[column]).collect();
            third.sort_unstable();
            third[third.len() / 2]
        });
        let medians =
            format!("{name}: a median of {middle} in the second third, {last} in the last");
        passed &= judge(last <= middle + slack, medians);
    }
    let rounds_a_minute = (60.0 / round.as_secs_f64()).ceil() as usize;
    let minutes = samples.chunks_exact(rounds_a_minute).skip(1);
    let peaks: Vec<_> = minutes.filter_map(|rows| rows.iter().map(|row| row[0]).max()).collect();
    if let Some((least, most)) = peaks.iter().min().zip(peaks.iter().max()) {
        let spread =
            format!("resident bytes: each minute after the first peaks at {least} to {most}");
        passed &= judge(most - least <= RESIDENT_SPREAD, spread);
    }
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Workers keep what they hold from one round to the next. Their threads do not last.
fn soak(rounds: u32, round: Duration, mut sample: impl FnMut()) -> (Tally, usize) {
    let builder = Runtime::builder()
        .threads(2)
        .memory_limit(LIMIT)
        .custom_call("wait", Wait)
        .cache_budget(LIMIT / 4);
    let runtime = builder.skip_flow_check().build().unwrap();
    let model = RwLock::new(Model::load(&runtime).unwrap());
    let mut workers: [_; WORKERS] = std::array::from_fn(|seed| Worker::new(&runtime, &model, seed));
    for _ in 0..rounds {
        let end = Instant::now() + round;
        thread::scope(|scope| {
            let threads =
                workers.each_mut().map(|worker| scope.spawn(move || worker.work_until(end)));
            threads.into_iter().for_each(|thread| thread.join().unwrap());
        });
        sample();
    }
    (workers.iter().map(Worker::tally).sum(), runtime.usage().peak())
}

fn judge(passed: bool, finding: String) -> bool {
    eprintln!("{:<7}{finding}", if passed { "ok" } else { "FAILED" });
    passed
}
