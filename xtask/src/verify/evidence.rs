//! Reads how much really ran from what each tool prints.
//!
//! | A line of output | Who prints it | What it counts |
//! |---|---|---|
//! | `proof: dhat 1000 reload` | the gauge, or a test itself | 1,000 in the column that it names |
//! | `INFO loom::model: Completed in 37 iterations` | loom | 37 schedules |
//! | `proptest: Test case passed` | proptest | one case |
//! | `Success` | criterion | one benchmark |

use clap::ValueEnum;

use super::matrix::Column;

/// The cell that a line of output counts towards, and by how much.
pub(super) fn in_line(line: &str) -> Option<(Column, u64)> {
    if let Some(claim) = line.strip_prefix("proof: ") {
        let mut words = claim.split(' ');
        return Some((Column::from_str(words.next()?, false).ok()?, words.next()?.parse().ok()?));
    }
    if line.contains("loom::model")
        && let Some((_, schedules)) = line.split_once("Completed in ")
    {
        return Some((Column::Loom, schedules.split(' ').next()?.parse().ok()?));
    }
    match line {
        "proptest: Test case passed" => Some((Column::Proptest, 1)),
        "Success" => Some((Column::Criterion, 1)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_finished_work_counts() {
        assert_eq!(in_line("proof: twin 1000 a leak"), Some((Column::Twin, 1000)));
        assert_eq!(
            in_line(" INFO loom::model: Completed in 37 iterations"),
            Some((Column::Loom, 37))
        );
        assert_eq!(in_line("proptest: Test case passed"), Some((Column::Proptest, 1)));
        for line in ["proptest: Test case rejected: odd", "proof: dhat many", "Testing cache hit"] {
            assert_eq!(in_line(line), None);
        }
    }
}
