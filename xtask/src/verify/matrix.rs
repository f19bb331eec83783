//! The proof matrix: for each central crate and each kind of proof, how much ran.

use std::fmt;

use clap::ValueEnum;

use super::Stage;

/// A kind of proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Column {
    Proptest,
    Dhat,
    Snapshot,
    Twin,
    Loom,
    Fuzz,
    Criterion,
}

impl Column {
    /// Its heading, what it counts, and the stage that fills it.
    fn describe(self) -> (&'static str, &'static str, Stage) {
        match self {
            Self::Proptest => ("proptest", "cases", Stage::Test),
            Self::Dhat => ("dhat", "cycles", Stage::Heap),
            Self::Snapshot => ("snapshot", "reports", Stage::Heap),
            Self::Twin => ("leaky twin", "cycles", Stage::Heap),
            Self::Loom => ("loom", "schedules", Stage::Loom),
            Self::Fuzz => ("fuzz", "executions", Stage::Fuzz),
            Self::Criterion => ("criterion", "benchmarks", Stage::Bench),
        }
    }
}

pub(super) struct Matrix {
    columns: Vec<Column>,
    rows: Vec<Row>,
}

struct Row {
    name: &'static str,
    cells: Vec<Cell>,
}

#[derive(Clone, Copy)]
enum Cell {
    /// This much work was done, in the column's unit, and all of it passed.
    Ran(u64),
    Failed,
}

impl Matrix {
    /// An empty matrix with the columns that `stages` fill.
    pub(super) fn new(rows: impl Iterator<Item = &'static str>, stages: &[Stage]) -> Self {
        let mut columns = Column::value_variants().to_vec();
        columns.retain(|column| stages.contains(&column.describe().2));
        let row = |name| Row { name, cells: vec![Cell::Ran(0); columns.len()] };
        Self { rows: rows.map(row).collect(), columns }
    }

    pub(super) fn add(&mut self, row: &str, column: Column, count: u64) {
        if let Some(Cell::Ran(total)) = self.cell(row, column) {
            *total += count;
        }
    }

    pub(super) fn fail(&mut self, row: &str, column: Column) {
        if let Some(cell) = self.cell(row, column) {
            *cell = Cell::Failed;
        }
    }

    /// None for a crate that has no row, or a column whose stage is not being run.
    fn cell(&mut self, row: &str, column: Column) -> Option<&mut Cell> {
        let index = self.columns.iter().position(|&shown| shown == column)?;
        self.rows.iter_mut().find(|shown| shown.name == row)?.cells.get_mut(index)
    }

    /// The cells that ran nothing.
    pub(super) fn gaps(&self) -> Vec<String> {
        let mut gaps = Vec::new();
        for row in &self.rows {
            for (cell, column) in row.cells.iter().zip(&self.columns) {
                if let Cell::Ran(0) = cell {
                    gaps.push(format!("{} by {}", row.name, column.describe().0));
                }
            }
        }
        gaps
    }
}

impl fmt::Display for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rows.is_empty() || self.columns.is_empty() {
            return Ok(());
        }
        let mut line = |name: &str, cells: Vec<String>| {
            write!(f, "\n{name:<8}")?;
            cells.iter().try_for_each(|cell| write!(f, "{cell:>12}"))
        };
        line("", self.columns.iter().map(|column| column.describe().0.into()).collect())?;
        line("", self.columns.iter().map(|column| column.describe().1.into()).collect())?;
        for row in &self.rows {
            let text = |cell: &Cell| match cell {
                Cell::Failed => "FAILED".to_owned(),
                Cell::Ran(0) => "MISSING".to_owned(),
                Cell::Ran(count) => count.to_string(),
            };
            line(row.name, row.cells.iter().map(text).collect())?;
        }
        writeln!(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_cell_is_a_gap() {
        let rows = ["cache", "exec"];
        let mut matrix = Matrix::new(rows.into_iter(), &[Stage::Loom, Stage::Fuzz]);
        matrix.add("cache", Column::Loom, 12);
        matrix.add("exec", Column::Loom, 3);
        matrix.fail("exec", Column::Fuzz);
        matrix.add("sync", Column::Fuzz, 5);
        assert_eq!(matrix.gaps(), ["cache by fuzz"]);
        let text = matrix.to_string();
        let words: Vec<_> = text.split_whitespace().skip(4).collect();
        assert_eq!(words, ["cache", "12", "MISSING", "exec", "3", "FAILED"]);
    }
}
