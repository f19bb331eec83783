//! Times and sizes, as people type and read them.

use std::time::Duration;

/// Reads a positive whole number of seconds, minutes or hours.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    let units = [("s", 1), ("m", 60), ("h", 3600), ("", 1)];
    let seconds = units.iter().find_map(|&(suffix, unit)| {
        text.strip_suffix(suffix)?.parse::<u32>().ok()?.checked_mul(unit).filter(|&n| n > 0)
    });
    let seconds = seconds.ok_or("expected a time such as 30s, 10m or 2h")?;
    Ok(Duration::from_secs(seconds.into()))
}

/// A size in binary units, to one decimal: `1.5 KiB`.
pub(crate) fn size(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(3);
    let number = format!("{:.1}", bytes as f64 / f64::from(1 << (10 * power)));
    format!("{} {}", number.trim_end_matches(".0"), ["B", "KiB", "MiB", "GiB"][power as usize])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_have_units_and_are_never_zero() {
        let seconds = |text| parse_duration(text).ok().map(|time| time.as_secs());
        assert_eq!(["45", "30s", "10m", "2h"].map(seconds), [45, 30, 600, 7200].map(Some));
        // libFuzzer takes a limit of zero for no limit.
        assert_eq!(["0s", "m", "1.5h", "-1", "4000000000h"].map(seconds), [None; 5]);
    }

    #[test]
    fn sizes_are_short() {
        assert_eq!([0, 100, 1536, 10 << 20].map(size), ["0 B", "100 B", "1.5 KiB", "10 MiB"]);
    }
}
