//! The heap report: one HTML page that needs no other file.

use super::{Record, Section, plot};
use crate::svg::escape;
use crate::units::size;

const HEAD: &str = "<!doctype html>
<html lang='en'>
<meta charset='utf-8'>
<meta name='viewport' content='width=device-width, initial-scale=1'>
<title>plimsoll: the heap over repeated use</title>
<style>
body { font: 15px/1.45 sans-serif; color: #222; background: #fff; max-width: 1280px; margin: 2em auto; padding: 0 1em }
nav a { margin-right: 1em }
article { display: flex; flex-wrap: wrap; gap: 0 1.5em; border-top: 1px solid #ddd; padding: .6em 0 }
article > div { flex: 1 1 420px }
svg { max-width: 100%; height: auto; align-self: start }
table { border-collapse: collapse; font-size: 12px; margin: .5em 0 1em; width: 100% }
caption { text-align: left; font-weight: bold }
th, td { padding: 1px 10px 1px 0; text-align: right; white-space: nowrap; vertical-align: top }
th { color: #666; font-weight: normal }
tr > :last-child { text-align: left; white-space: normal; overflow-wrap: anywhere; width: 100% }
td:last-child { font-family: monospace }
.twin caption, .failed { color: #c2410c }
</style>
<h1>The heap over repeated use</h1>
<p>Live heap bytes after each cycle, measured by dhat. A leaky twin has a deliberate leak, which
the test of the shipped code must catch.</p>
";

pub(super) fn render(sections: &[Section]) -> String {
    let link = |Section { name, .. }: &Section| format!("<a href='#{name}'>{name}</a>");
    let mut page = format!("{HEAD}<nav>{}</nav>\n", sections.iter().map(link).collect::<String>());
    for section in sections {
        page += &format!("<h2 id='{0}'>{0}</h2>\n", section.name);
        if !section.passed {
            page += "<p class='failed'>A heap test of this crate failed.</p>\n";
        }
        for runs in section.comparisons() {
            let tables: String = runs.iter().map(|run| sites(run)).collect();
            let plot = plot::draw(&[(runs[0].name.clone(), runs)]);
            page += &format!("<article>\n{plot}<div>\n{tables}</div>\n</article>\n");
        }
    }
    page + "</html>\n"
}

fn sites(run: &Record) -> String {
    let (class, who) = if run.is_twin() { ("twin", "Leaky twin") } else { ("shipped", "Shipped") };
    let mut table = format!(
        "<table class='{class}'><caption>{who}: {}</caption>\n\
         <tr><th>live<th>allocated<th>blocks<th>line\n",
        escape(&run.heading)
    );
    for site in &run.sites {
        let (live, total) = (size(site.live_bytes), size(site.total_bytes));
        table +=
            &format!("<tr><td>{live}<td>{total}<td>{}<td>{}\n", site.blocks, escape(&site.place));
    }
    table + "</table>\n"
}
