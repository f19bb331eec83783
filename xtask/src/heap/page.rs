//! The heap report: one HTML page that needs no other file.

use super::{Frame, Record, Section, plot};
use crate::svg::escape;
use crate::units::size;

const HEAD: &str = "<!doctype html>
<html lang='en'>
<meta charset='utf-8'>
<meta name='viewport' content='width=device-width, initial-scale=1'>
<title>plimsoll: the heap over repeated use</title>
<style>
body { font: 15px/1.45 sans-serif; color: #222; background: #fff; max-width: 1280px; margin: 2em auto; padding: 0 1em }
article { display: flex; flex-wrap: wrap; gap: 0 1.5em; border-top: 1px solid #ddd; padding: .6em 0 }
article > div { flex: 1 1 420px }
svg { max-width: 100%; height: auto; align-self: start }
table { border-collapse: collapse; font-size: 12px; margin: .5em 0 1em; width: 100% }
caption { text-align: left; font-weight: bold }
th, td { padding: 1px 10px 1px 0; text-align: right; white-space: nowrap; vertical-align: top }
th { color: #666; font-weight: normal }
.sites tr > :last-child { text-align: left; white-space: normal; overflow-wrap: anywhere; width: 100% }
.sites td:last-child { font-family: monospace; color: #666 }
.sites b { font-weight: normal; color: #000 }
.verdicts { font-size: 14px; width: auto }
.verdicts tr { border-bottom: 1px solid #eee }
.verdicts tr > * { padding-right: 2em }
.verdicts tr > :nth-child(-n+4) { text-align: left; white-space: normal }
.twin caption { color: #c2410c }
.failed { color: #fff; background: #b91c1c; font-weight: bold }
</style>
<h1>The heap over repeated use</h1>
<p>Live heap bytes after each cycle, measured by dhat. A leaky twin has a deliberate leak, which
the test of the shipped code must catch.</p>
";

pub(super) fn render(sections: &[Section]) -> String {
    let mut page = format!("{HEAD}{}", verdicts(sections));
    for section in sections {
        page += &format!("<h2 id='{0}'>{0}</h2>\n", section.name);
        for (index, runs) in section.comparisons().into_iter().enumerate() {
            let tables: String = runs.iter().map(|run| sites(run)).collect();
            let plot = plot::draw(&[(runs[0].name.clone(), runs)]);
            let id = format!("{}-{index}", section.name);
            page += &format!("<article id='{id}'>\n{plot}<div>\n{tables}</div>\n</article>\n");
        }
    }
    page + "</html>\n"
}

/// The table at the top: the failures, and then a row for each run, which links to its plot.
fn verdicts(sections: &[Section]) -> String {
    let mut table = "<table class='verdicts'>\n\
                     <tr><th>crate<th>run<th>result<th>live bytes<th>cycles<th>at the end\n"
        .to_owned();
    for section in sections.iter().filter(|section| !section.passed) {
        // A test program that crashes or hangs names no test.
        let tests = match section.failed_tests.join(", ") {
            names if names.is_empty() => "its heap tests did not finish".to_owned(),
            names => escape(&names),
        };
        table += &format!(
            "<tr class='failed'><td>{}<td>{tests}<td>FAILED<td>see target/logs<td><td>\n",
            section.name
        );
    }
    for section in sections {
        for (index, runs) in section.comparisons().into_iter().enumerate() {
            for run in runs {
                let (class, result) =
                    if run.is_twin() { ("twin", "leak caught") } else { ("shipped", "passed") };
                table += &format!(
                    "<tr class='{class}'><td>{0}<td><a href='#{0}-{index}'>{1}</a><td>{result}\
                     <td>{2}<td>{3}<td>{4}\n",
                    section.name,
                    escape(&run.name),
                    escape(&run.verdict),
                    run.samples.len(),
                    size(run.samples.last().copied().unwrap_or(0)),
                );
            }
        }
    }
    table + "</table>\n"
}

/// The table beside a plot: the lines that allocated the most.
fn sites(run: &Record) -> String {
    let (class, who) = if run.is_twin() { ("twin", "Leaky twin") } else { ("shipped", "Shipped") };
    let mut table = format!(
        "<table class='sites {class}'><caption>{who}: {}</caption>\n\
         <tr><th>live<th>allocated<th>blocks<th>function and line\n",
        escape(&run.heading)
    );
    for site in &run.sites {
        let (live, total) = (size(site.live_bytes), size(site.total_bytes));
        let frame = |Frame { function, location }: &Frame| {
            format!("<b>{}</b> {}", escape(&without_type_arguments(function)), escape(location))
        };
        let place = match site.frames.iter().map(frame).collect::<Vec<_>>() {
            frames if frames.is_empty() => "outside the workspace".to_owned(),
            frames => frames.join("<br>from "),
        };
        table += &format!("<tr><td>{live}<td>{total}<td>{}<td>{place}\n", site.blocks);
    }
    table + "</table>\n"
}

/// `Table<Arc<u8>>::insert<u8>` gives `Table::insert`. The arguments can run to several lines.
fn without_type_arguments(function: &str) -> String {
    let (mut name, mut depth, mut previous) = (String::new(), 0, ' ');
    for c in function.chars() {
        match c {
            // A name that starts with `<`, as `<T as Trait>::f` does, keeps that pair.
            '<' if !name.is_empty() => depth += 1,
            '>' if depth > 0 && previous != '-' => depth -= 1,
            _ if depth == 0 => name.push(c),
            _ => {}
        }
        previous = c;
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_come_first_and_each_verdict_links_to_its_plot() {
        let record = r#"{"name": "load", "kind": "dhat", "verdict": "flat", "samples": [8, 8],
            "heading": "", "sites": [{"live_bytes": 8, "total_bytes": 8, "blocks": 1,
            "frames": [{"function": "<Table<fn() -> u8> as Set>::insert<u8>", "location": "src/table.rs:3"}]}]}"#;
        let section = |name: &str, failed_tests: Vec<String>, records| Section {
            name: name.into(),
            passed: failed_tests.is_empty(),
            failed_tests,
            records,
        };
        let page = render(&[
            section("cache", vec![], vec![serde_json::from_str(record).unwrap()]),
            section("exec", vec!["rebinding".into()], vec![]),
        ]);
        let parts = [
            "exec<td>rebinding<td>FAILED",
            "<a href='#cache-0'>load</a><td>passed<td>flat<td>2<td>8 B",
            "<article id='cache-0'>",
            "<b>&lt;Table as Set&gt;::insert</b> src/table.rs:3",
        ];
        assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
    }
}
