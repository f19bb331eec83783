//! Draws live bytes by cycle as SVG.

use super::Record;
use crate::svg::{grid, line, text};
use crate::units::size;

const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 230.0;
/// The edges of the plotting area within a panel.
const LEFT: f64 = 66.0;
const RIGHT: f64 = WIDTH - 24.0;
const TOP: f64 = 68.0;
const BOTTOM: f64 = HEIGHT - 38.0;
const PANELS_ACROSS: usize = 2;
/// About one point for every two pixels. More would only make the file larger.
const MAX_POINTS: usize = 160;

/// One picture with a titled panel for each group of runs.
pub(super) fn draw(panels: &[(String, Vec<&Record>)]) -> String {
    let panels: Vec<_> = panels.iter().map(|(title, runs)| panel(title, runs)).collect();
    grid("Live heap bytes by cycle", (WIDTH, HEIGHT), PANELS_ACROSS, &panels)
}

fn panel(title: &str, runs: &[&Record]) -> String {
    let cycles = runs.iter().map(|run| run.samples.len()).max().unwrap_or(1);
    let highest = runs.iter().flat_map(|run| &run.samples).copied().max().unwrap_or(0);
    // At most four grid lines above zero, a power of two apart, so that their labels are round.
    let tick = highest.div_ceil(4).next_power_of_two();
    let ticks = highest.div_ceil(tick).max(1);
    let x = |cycle: usize| LEFT + (RIGHT - LEFT) * cycle as f64 / cycles as f64;
    let y = |bytes: u64| BOTTOM - (BOTTOM - TOP) * bytes as f64 / (tick * ticks) as f64;

    let mut svg = text(12.0, 20.0, "font-size='13' font-weight='bold'", title);
    for bytes in (0..=ticks).map(|n| n * tick) {
        svg += &format!("<path d='M{LEFT} {:.1}H{RIGHT}' stroke='#e2e2e2'/>\n", y(bytes));
        svg += &text(LEFT - 6.0, y(bytes) + 4.0, "fill='#555' text-anchor='end'", &size(bytes));
    }
    let centred = "fill='#555' text-anchor='middle'";
    for cycle in [0, cycles / 2, cycles] {
        svg += &text(x(cycle), BOTTOM + 15.0, centred, &cycle.to_string());
    }
    svg += &text(x(cycles / 2), BOTTOM + 29.0, centred, "cycle");
    for (index, run) in runs.iter().enumerate() {
        let (who, colour, dashes) = if run.is_twin() {
            ("leaky twin", "#c2410c", "6 3")
        } else {
            ("shipped", "#1d4ed8", "none")
        };
        // Each point is the highest of its stretch, so that thinning hides no spike.
        let stride = run.samples.len().div_ceil(MAX_POINTS);
        let points = run.samples.chunks(stride).enumerate().map(|(n, stretch)| {
            let bytes = stretch.iter().copied().max().unwrap_or(0);
            (x(n * stride + stretch.len()), y(bytes))
        });
        svg += &line(points, colour, dashes);
        let last = size(run.samples.last().copied().unwrap_or(0));
        let legend = format!("{who}: {}; ends at {last}", run.verdict);
        svg += &text(12.0, 37.0 + 15.0 * index as f64, &format!("fill='{colour}'"), &legend);
    }
    svg
}
