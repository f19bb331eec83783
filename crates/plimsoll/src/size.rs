//! Sizes of memory, as people type them.

/// Parses `1000000`, `500MB`, `512MiB` or `2G`, which is `2GiB`.
pub fn parse_size(text: &str) -> Result<usize, String> {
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
}
