//! `cargo xtask soak`: runs the soak example for a long time, and plots what it measured.

use std::fs::{self, File};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::svg::{grid, line, text};
use crate::units::{parse_duration, size};
use crate::workspace::Workspace;

const WIDTH: f64 = 800.0;
const PANEL_HEIGHT: f64 = 130.0;
/// The edges of the plotting area within a panel.
const LEFT: f64 = 80.0;
const RIGHT: f64 = WIDTH - 30.0;
const TOP: f64 = 32.0;
const BOTTOM: f64 = PANEL_HEIGHT - 22.0;

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// How long to run, such as 30s, 10m or 2h
    #[arg(long, default_value = "10m", value_parser = parse_duration)]
    time: Duration,
}

pub(crate) fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let [table, picture] = ["soak.csv", "soak.svg"].map(|name| workspace.target.join(name));
    fs::create_dir_all(&workspace.target)?;
    let status = Command::new("cargo")
        .args(["run", "--release", "-p", "plimsoll-tests", "--example", "soak", "--"])
        .arg(options.time.as_secs().to_string())
        .current_dir(&workspace.root)
        .stdout(File::create(&table)?)
        .status()?;
    let drawn = draw(&fs::read_to_string(&table)?).and_then(|svg| Ok(fs::write(&picture, svg)?));
    if drawn.is_ok() {
        println!("The measurements are in {} and {}.", table.display(), picture.display());
    }
    ensure!(status.success(), "the soak failed");
    drawn
}

/// Plots the example's CSV output. Its first column is the time, and each other gets a panel.
fn draw(table: &str) -> Result<String> {
    let mut lines = table.lines().map(|line| line.split(','));
    let names: Vec<_> = lines.next().context("the soak printed nothing")?.collect();
    let rows: Vec<Vec<f64>> =
        lines.map(|cells| cells.map(str::parse).collect()).collect::<Result<_, _>>()?;
    let end = rows.last().context("the soak finished no round")?[0];
    let panel = |(column, name): (usize, &&str)| {
        let highest = rows.iter().map(|row| row[column]).fold(1.0, f64::max);
        let label =
            if name.ends_with("bytes") { size(highest as u64) } else { highest.to_string() };
        let points = rows.iter().map(|row| {
            (LEFT + (RIGHT - LEFT) * row[0] / end, BOTTOM - (BOTTOM - TOP) * row[column] / highest)
        });
        [
            text(LEFT, TOP - 10.0, "font-size='13' font-weight='bold'", name),
            text(LEFT - 6.0, TOP + 4.0, "text-anchor='end'", &label),
            text(LEFT - 6.0, BOTTOM + 4.0, "text-anchor='end'", "0"),
            text(RIGHT, BOTTOM + 14.0, "text-anchor='end'", &format!("{end:.0} s")),
            format!("<path d='M{LEFT} {TOP}V{BOTTOM}H{RIGHT}' fill='none' stroke='#bbb'/>\n"),
            line(points, "#1d4ed8", "none"),
        ]
        .concat()
    };
    let panels: Vec<_> = names.iter().enumerate().skip(1).map(panel).collect();
    Ok(grid("What the soak held over time", (WIDTH, PANEL_HEIGHT), 1, &panels))
}
