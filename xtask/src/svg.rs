//! The parts of SVG that the plots share.

/// One picture of equal `panels`, laid out in rows of `across`.
pub(crate) fn grid(
    title: &str,
    panel_size: (f64, f64),
    across: usize,
    panels: &[String],
) -> String {
    let place =
        |column: usize, row: usize| (panel_size.0 * column as f64, panel_size.1 * row as f64);
    let (width, height) = place(panels.len().min(across), panels.len().div_ceil(across));
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         viewBox='0 0 {width} {height}' font-family='sans-serif' font-size='11' role='img'>\n\
         <title>{title}</title>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n"
    );
    for (index, panel) in panels.iter().enumerate() {
        let (x, y) = place(index % across, index / across);
        svg += &format!("<g transform='translate({x} {y})'>\n{panel}</g>\n");
    }
    svg + "</svg>\n"
}

/// A line through `points`. `dashes` is a pattern such as `6 3`, or `none`.
pub(crate) fn line(points: impl Iterator<Item = (f64, f64)>, colour: &str, dashes: &str) -> String {
    let points: Vec<_> = points.map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    format!(
        "<polyline points='{}' fill='none' stroke='{colour}' stroke-width='2' \
         stroke-dasharray='{dashes}'/>\n",
        points.join(" ")
    )
}

pub(crate) fn text(x: f64, y: f64, style: &str, words: &str) -> String {
    format!("<text x='{x:.1}' y='{y:.1}' {style}>{}</text>\n", escape(words))
}

/// Makes `text` safe between the tags of SVG or HTML.
pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
