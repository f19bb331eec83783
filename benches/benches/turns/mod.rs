//! Compares two things by timing them in turns. Criterion times one after the other, so on a
//! machine whose speed drifts the ratio of its figures says little.

use std::hint::black_box;
use std::time::Instant;

/// Without optimisation the benchmarks only run once, to show that they work.
const TURNS: usize = if cfg!(debug_assertions) { 1 } else { 41 };

/// Prints the quartiles of `first`'s time over `second`'s.
pub(crate) fn print_ratio<A, B>(
    name: &str,
    mut first: impl FnMut() -> A,
    mut second: impl FnMut() -> B,
) {
    let mut ratios = [(); TURNS].map(|()| seconds(&mut first) / seconds(&mut second));
    ratios.sort_by(f64::total_cmp);
    let [low, median, high] = [1, 2, 3].map(|quarter| ratios[quarter * TURNS / 4]);
    println!("{name}, in turns: {median:.3} (quartiles {low:.3} and {high:.3})");
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}
