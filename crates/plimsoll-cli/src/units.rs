//! Sizes, times and losses, as people type and read them.

use std::fmt;
use std::time::Duration;

/// Parses `1000000`, `500MB`, `512MiB` or `2G`, which is `2GiB`.
pub(crate) fn parse_size(text: &str) -> Result<usize, String> {
    let parse = || {
        let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number: f64 = text[..text.len() - unit.len()].parse().ok()?;
        let unit = unit.trim().to_ascii_lowercase();
        let (prefix, suffix) = unit.split_at_checked(unit.len().min(1))?;
        let scale = match ("kmgt".find(prefix).map(|index| index as i32 + 1), suffix) {
            _ if matches!(unit.as_str(), "" | "b") => 1.0,
            (Some(power), "b") => 1000_f64.powi(power),
            (Some(power), "" | "i" | "ib") => 1024_f64.powi(power),
            _ => return None,
        };
        Some((number * scale).round() as usize)
    };
    parse().ok_or_else(|| "expected a size such as 1000000, 500MB, 512MiB or 2G".into())
}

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
    fn sizes_are_decimal_only_with_a_b() {
        let sizes = [
            ("1000000", 1_000_000),
            ("500MB", 500_000_000),
            ("512MiB", 512 << 20),
            ("2G", 2 << 30),
            ("1.5 kib", 1536),
            ("7B", 7),
        ];
        for (text, bytes) in sizes {
            assert_eq!(parse_size(text), Ok(bytes), "{text}");
        }
        assert!(["", "MB", "-1", "1e3", "2X", "1é", "1..2"].iter().all(|s| parse_size(s).is_err()));
    }

    #[test]
    fn figures_have_three_digits() {
        assert_eq!([0, 1536, 312 << 20].map(size), ["0 B", "1.50 KiB", "312 MiB"]);
        assert_eq!(time(Duration::from_nanos(12_500)), "12.5 µs");
    }
}
