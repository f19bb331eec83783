//! Reads dhat's file, and sums its stacks by the source lines that the user can act on.
//!
//! The top of a stack is nearly always in the standard library, which says little. So each stack is
//! cut down to its two innermost frames in the workspace: the line that allocated, and its caller.
//!
//! The file is JSON with short keys. `ftbl` is a table of frames, as text. `pps` has an item for each
//! distinct stack, with `fs`, its frames as indices into that table, innermost first; `tb` and `tbk`,
//! the bytes and blocks ever allocated; and `eb`, the bytes that were live at the end.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

/// How many sites a report shows. A leak is nearly always the first.
const TOP_SITES: usize = 6;

/// What one source line allocated, when reached from one caller.
#[derive(Clone, Debug, Default)]
pub(super) struct Site {
    /// The line and then its caller, as far as the stack has them.
    pub(super) frames: Vec<Frame>,
    pub(super) live_bytes: u64,
    pub(super) total_bytes: u64,
    pub(super) blocks: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub(super) function: String,
    /// The path from the workspace's root, and the line: `src/table.rs:31`.
    pub(super) location: String,
}

impl Site {
    pub(super) fn place(&self) -> String {
        match &self.frames[..] {
            [] => "(outside the workspace, or built without debug information)".to_owned(),
            [line] => line.location.clone(),
            [line, caller, ..] => format!("{}, from {}", line.location, caller.location),
        }
    }
}

/// The sites of one run, each by its [place](Site::place).
pub(super) struct Sites(BTreeMap<String, Site>);

impl Sites {
    /// An unreadable file has no sites: dhat has said why, and the verdict stands without them.
    pub(super) fn read(file: &Path) -> Self {
        let text = fs::read(file).unwrap_or_default();
        let profile: Value = serde_json::from_slice(&text).unwrap_or_default();
        let files = workspace_files();
        let frames: Vec<_> =
            items(&profile["ftbl"]).map(|frame| parse_frame(frame.as_str()?, &files)).collect();
        let mut sites = BTreeMap::<String, Site>::new();
        for stack in items(&profile["pps"]) {
            let mut ours: Vec<&Frame> = items(&stack["fs"])
                .filter_map(|index| frames.get(index.as_u64()? as usize)?.as_ref())
                .collect();
            // A closure and the function around it are often on one line.
            ours.dedup_by(|a, b| a.location == b.location);
            let new =
                Site { frames: ours.into_iter().take(2).cloned().collect(), ..Site::default() };
            let site = sites.entry(new.place()).or_insert(new);
            let count = |field: &str| stack[field].as_u64().unwrap_or(0);
            site.live_bytes += count("eb");
            site.total_bytes += count("tb");
            site.blocks += count("tbk");
        }
        Self(sites)
    }

    /// What this run did beyond a shorter one.
    pub(super) fn since(mut self, shorter: &Self) -> Self {
        for (place, before) in &shorter.0 {
            if let Some(site) = self.0.get_mut(place) {
                site.live_bytes = site.live_bytes.saturating_sub(before.live_bytes);
                site.total_bytes = site.total_bytes.saturating_sub(before.total_bytes);
                site.blocks = site.blocks.saturating_sub(before.blocks);
            }
        }
        self
    }

    /// The largest sites by `size`, largest first.
    pub(super) fn top(self, size: impl Fn(&Site) -> u64) -> Vec<Site> {
        let mut sites: Vec<_> = self.0.into_values().filter(|site| size(site) > 0).collect();
        sites.sort_by_key(|site| Reverse(size(site)));
        sites.truncate(TOP_SITES);
        sites
    }
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// A frame reads `0x1f: function (last/three/parts.rs:line:column)`. dhat shortens the path, so it
/// is matched against the ends of `files`. None if it is outside the workspace, or in the gauge.
fn parse_frame(text: &str, files: &[RustFile]) -> Option<Frame> {
    let (function, location) = text.split_once(": ")?.1.rsplit_once(" (")?;
    let mut parts = location.rsplitn(3, ':').skip(1);
    let (line, tail) = (parts.next()?, parts.next()?);
    let file = files.iter().find(|file| file.absolute.ends_with(tail))?;
    let is_gauge = file.absolute.starts_with(concat!(env!("CARGO_MANIFEST_DIR"), "/src"));
    (!is_gauge).then(|| Frame {
        function: function.to_owned(),
        location: format!("{}:{line}", file.relative.display()),
    })
}

struct RustFile {
    absolute: PathBuf,
    relative: PathBuf,
}

/// The Rust files under the nearest folder that has a `Cargo.lock`.
fn workspace_files() -> Vec<RustFile> {
    let here = env::current_dir().unwrap_or_default();
    let Some(root) = here.ancestors().find(|folder| folder.join("Cargo.lock").exists()) else {
        return Vec::new();
    };
    let (mut files, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let relative = folder.join(&name);
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if name != "target" && !name.as_encoded_bytes().starts_with(b".") {
                    folders.push(relative);
                }
            } else if relative.extension().is_some_and(|extension| extension == "rs") {
                files.push(RustFile { absolute: entry.path(), relative });
            }
        }
    }
    files
}
