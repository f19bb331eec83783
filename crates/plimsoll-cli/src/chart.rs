//! Line charts as SVG, stacked one above another.

use std::io::{self, Write};
use std::path::Path;

use plimsoll::Result;
use plimsoll::files::AtomicFile;

use crate::console;

// The size of one chart in pixels, and the edges of its plot inside the margins for text.
const WIDTH: f64 = 880.0;
const HEIGHT: f64 = 340.0;
const LEFT: f64 = 84.0;
const RIGHT: f64 = WIDTH - 28.0;
const TOP: f64 = 60.0;
const BOTTOM: f64 = HEIGHT - 48.0;
const TICKS: u8 = 4;
const COLOURS: [&str; 4] = ["#0b6aa2", "#c2410c", "#15803d", "#6b7280"];

/// Lines over one pair of axes, both of which include zero.
#[derive(Debug)]
pub(crate) struct Chart {
    pub(crate) title: String,
    pub(crate) x_label: &'static str,
    /// Spells a value of the vertical axis.
    pub(crate) y_text: fn(f64) -> String,
    /// Each line's name and points. Points that are not finite are left out.
    pub(crate) lines: Vec<(&'static str, Vec<(f64, f64)>)>,
}

/// Writes `charts` to one file, whole or not at all.
pub(crate) fn save(path: &Path, charts: &[Chart]) -> Result<()> {
    AtomicFile::write_with(path, |out| {
        let height = HEIGHT * charts.len() as f64;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12">"#
        )?;
        writeln!(out, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
        for (row, chart) in charts.iter().enumerate() {
            writeln!(out, r#"<g transform="translate(0 {})">"#, HEIGHT * row as f64)?;
            chart.draw(out)?;
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</svg>")
    })
}

impl Chart {
    fn draw(&self, out: &mut impl Write) -> io::Result<()> {
        let points = || self.lines.iter().flat_map(|(_, points)| finite(points));
        let x_axis = Axis::new(points().map(|(x, _)| x), LEFT, RIGHT);
        let y_axis = Axis::new(points().map(|(_, y)| y), BOTTOM, TOP);
        text(out, (LEFT, 24.0), r#"font-size="15" font-weight="bold""#, &self.title)?;
        text(out, ((LEFT + RIGHT) / 2.0, BOTTOM + 38.0), r#"text-anchor="middle""#, self.x_label)?;
        for value in y_axis.ticks() {
            let y = y_axis.place(value);
            writeln!(out, r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#e5e7eb"/>"##)?;
            text(out, (LEFT - 8.0, y + 4.0), r#"text-anchor="end""#, &(self.y_text)(value))?;
        }
        for value in x_axis.ticks().map(f64::round) {
            let at = (x_axis.place(value), BOTTOM + 18.0);
            text(out, at, r#"text-anchor="middle""#, &value.to_string())?;
        }
        let mut legend = LEFT;
        for ((name, points), colour) in self.lines.iter().zip(COLOURS.iter().cycle()) {
            text(out, (legend, 44.0), &format!(r#"fill="{colour}""#), &format!("— {name}"))?;
            legend += 36.0 + 7.0 * name.len() as f64;
            write!(out, r#"<polyline fill="none" stroke="{colour}" stroke-width="1.5" points=""#)?;
            for (x, y) in finite(points) {
                write!(out, "{:.1},{:.1} ", x_axis.place(x), y_axis.place(y))?;
            }
            writeln!(out, r#""/>"#)?;
        }
        Ok(())
    }
}

/// Maps values from `low` to `high` onto coordinates from `start` to `end`.
struct Axis {
    low: f64,
    high: f64,
    start: f64,
    end: f64,
}

impl Axis {
    fn new(values: impl Iterator<Item = f64>, start: f64, end: f64) -> Self {
        let (low, high) = values.fold((0_f64, 0_f64), |(low, high), v| (low.min(v), high.max(v)));
        Self { low, high: if high > low { high } else { low + 1.0 }, start, end }
    }

    fn place(&self, value: f64) -> f64 {
        self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        let step = (self.high - self.low) / f64::from(TICKS);
        (0..=TICKS).map(move |tick| self.low + step * f64::from(tick))
    }
}

fn finite(points: &[(f64, f64)]) -> impl Iterator<Item = (f64, f64)> {
    points.iter().copied().filter(|(x, y)| x.is_finite() && y.is_finite())
}

fn text(out: &mut impl Write, (x, y): (f64, f64), style: &str, words: &str) -> io::Result<()> {
    // XML has no way to write control characters, or the last two of the basic plane.
    let words = console::inert(words).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let words = words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    writeln!(out, r#"<text x="{x:.1}" y="{y:.1}" {style}>{words}</text>"#)
}
