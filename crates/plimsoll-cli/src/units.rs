//! Sizes, times and losses, as people type and read them.

use std::fmt;
use std::time::Duration;

/// `512 B`, `1.50 KiB`, `312 MiB`.
pub(crate) fn size(bytes: usize) -> String {
    let mut value = bytes as f64;
    for unit in ["KiB", "MiB", "GiB", "TiB"] {
        value /= 1024.0;
        if value >= 1.0 && (value < 1024.0 || unit == "TiB") {
            return format!("{} {unit}", three_digits(value));
        }
    }
    format!("{bytes} B")
}

/// `12.5 µs`, `3.20 ms`, `1.50 s`.
pub(crate) fn time(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds if seconds >= 1.0 => format!("{} s", three_digits(seconds)),
        seconds if seconds >= 1e-3 => format!("{} ms", three_digits(seconds * 1e3)),
        seconds => format!("{} µs", three_digits(seconds * 1e6)),
    }
}

fn three_digits(value: f64) -> String {
    format!("{value:.*}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

/// A loss, in a few characters whatever its size. Writing it allocates nothing.
pub(crate) struct Loss(pub(crate) f64);

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.abs() {
            0.0 | 0.01..100.0 => write!(f, "{:.4}", self.0),
            _ => write!(f, "{:.3e}", self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_have_three_digits() {
        assert_eq!([0, 1536, 312 << 20].map(size), ["0 B", "1.50 KiB", "312 MiB"]);
        assert_eq!(time(Duration::from_nanos(12_500)), "12.5 µs");
    }
}
