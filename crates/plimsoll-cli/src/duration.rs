//! Times, as people type them. `xtask` includes this file too, so it uses only `std`.

use std::time::Duration;

/// Parses `2`, which is seconds, `1.5s`, `200ms`, `10m` or `1h`.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    let parse = || {
        let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number: f64 = text[..text.len() - unit.len()].parse().ok()?;
        let seconds = match unit.trim().to_ascii_lowercase().as_str() {
            "ms" => 1e-3,
            "" | "s" => 1.0,
            "m" | "min" => 60.0,
            "h" => 3600.0,
            _ => return None,
        };
        Duration::try_from_secs_f64(number * seconds).ok().filter(|time| !time.is_zero())
    };
    parse().ok_or_else(|| "expected a time above zero, such as 2, 1.5s, 200ms or 10m".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_seconds_unless_they_say_otherwise() {
        assert_eq!(parse_duration("0.5"), Ok(Duration::from_millis(500)));
        assert_eq!(parse_duration("2m"), Ok(Duration::from_secs(120)));
        assert!(["0", "soon", "1d"].iter().all(|text| parse_duration(text).is_err()));
    }
}
