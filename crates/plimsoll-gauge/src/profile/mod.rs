//! Measuring under dhat, which knows the stack behind every block.
//!
//! Walking a whole stack at every allocation is slow. So the measured run keeps only a few frames,
//! and asks dhat for nothing but totals. If it breaks a promise, it is repeated with whole stacks.
//!
//! To find a leak it is repeated twice, once short and once in full, and the first is subtracted from
//! the second. What the set-up allocated cancels out, and what is left is what grew.

mod allocator;
pub(crate) mod harness;
mod sites;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{env, fmt, fs};

pub use allocator::Profiled;
pub(crate) use allocator::is_installed;
use allocator::uncounted;
use serde_json::json;
use sites::{Frame, Site, Sites};

use crate::counting::{Reading, mapped_bytes};
use crate::promises::Fault;

/// Names a folder in which every asserted run leaves its samples and sites, for plotting.
const RECORD_VARIABLE: &str = "GAUGE_RECORD_DIR";
/// The fewest frames that dhat allows.
const SHALLOW_FRAMES: usize = 4;
/// Enough to get from the allocator, through unoptimised collections, to the user's code.
const DEEP_FRAMES: usize = 48;
/// A run that kept its promises is repeated for no more cycles than this. They are much alike, and
/// whole stacks are slow.
const SURVEY_CYCLES: usize = 200;

/// The source lines behind a run's bytes.
#[derive(Clone, Debug)]
pub(crate) struct Profile {
    /// Says what the sites are ranked by.
    heading: &'static str,
    sites: Vec<Site>,
    /// dhat's own output, with whole stacks.
    viewer_file: PathBuf,
}

/// A running dhat profiler, whose own allocations are left out of the counts. When dropped it
/// writes dhat's file, unless it was built with `testing()`.
struct Session(Option<dhat::Profiler>);

impl Session {
    fn start(builder: impl FnOnce() -> dhat::ProfilerBuilder) -> Self {
        Self(Some(uncounted(|| builder().build())))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        uncounted(|| self.0 = None);
    }
}

/// dhat counts from the start of a session, and knows nothing of mappings.
static MAPPED_AT_START: AtomicUsize = AtomicUsize::new(0);

/// Runs `section` with dhat counting, so that it can call [`read`].
pub(crate) fn measure<T>(section: impl FnOnce() -> T) -> T {
    let builder = || dhat::Profiler::builder().testing().trim_backtraces(Some(SHALLOW_FRAMES));
    let _session = Session::start(builder);
    MAPPED_AT_START.store(mapped_bytes(), Relaxed);
    section()
}

/// The heap since the start of [`measure`].
pub(crate) fn read() -> Reading {
    let stats = dhat::HeapStats::get();
    let mapped = mapped_bytes().saturating_sub(MAPPED_AT_START.load(Relaxed));
    Reading { live_bytes: stats.curr_bytes + mapped, allocations: stats.total_blocks }
}

/// Whether every run is wanted for plotting, and so needs a [`Profile`] even if it passed.
pub(crate) fn is_recording() -> bool {
    env::var_os(RECORD_VARIABLE).is_some()
}

impl Profile {
    /// Finds the lines behind `fault` in a run of `cycles`, or with no fault those that allocate
    /// the most. `run(n)` sets up a new state, runs `n` cycles on it, and returns it.
    pub(crate) fn find<S>(
        file_stem: &str,
        fault: Option<Fault>,
        warm_up: usize,
        cycles: usize,
        mut run: impl FnMut(usize) -> S,
    ) -> Self {
        let viewer_file = file_in(&output_folder(), file_stem, "dhat.json");
        // dhat reports what is live when its session ends, with the state alive or dropped.
        let mut profile = |cycles, keep_state: bool| {
            let session = Session::start(|| {
                dhat::Profiler::builder().file_name(&viewer_file).trim_backtraces(Some(DEEP_FRAMES))
            });
            let state = keep_state.then_some(run(cycles));
            drop(session);
            drop(state);
            Sites::read(&viewer_file)
        };
        let live_bytes = |site: &Site| site.live_bytes;
        let (heading, sites) = match fault {
            Some(Fault::Growing { .. } | Fault::NotFlat) => {
                let early = profile(cycles / 10, true);
                ("live bytes grew at", profile(cycles, true).since(&early).top(live_bytes))
            }
            Some(Fault::OverBound { .. }) => {
                ("live bytes come from", profile(cycles, true).top(live_bytes))
            }
            Some(Fault::NotReturned) => {
                ("what remains comes from", profile(cycles, false).top(live_bytes))
            }
            Some(Fault::NotQuiet) => {
                let cold = profile(warm_up, true);
                let warm = profile(cycles, true).since(&cold);
                ("warm cycles allocate at", warm.top(|site| site.blocks))
            }
            None => {
                let sites = profile(cycles.min(SURVEY_CYCLES), true);
                ("most bytes are allocated at", sites.top(|site| site.total_bytes))
            }
        };
        Self { heading, sites, viewer_file }
    }

    /// Writes the run as JSON, if [`RECORD_VARIABLE`] names a folder for it.
    pub(crate) fn save(
        &self,
        stem: &str,
        name: &str,
        kind: &str,
        verdict: &str,
        samples: &[usize],
    ) {
        let Some(folder) = env::var_os(RECORD_VARIABLE) else { return };
        let frame =
            |frame: &Frame| json!({ "function": frame.function, "location": frame.location });
        let site = |site: &Site| {
            json!({
                "frames": site.frames.iter().map(frame).collect::<Vec<_>>(),
                "place": site.place(),
                "live_bytes": site.live_bytes,
                "total_bytes": site.total_bytes,
                "blocks": site.blocks,
            })
        };
        let record = json!({
            "name": name,
            "kind": kind,
            "verdict": verdict,
            "samples": samples,
            "heading": self.heading,
            "sites": self.sites.iter().map(site).collect::<Vec<_>>(),
        });
        let path = file_in(Path::new(&folder), stem, "json");
        if let Err(error) = fs::write(&path, record.to_string()) {
            panic!("cannot write {}: {error}", path.display());
        }
    }
}

/// `target/debug/gauge`, for a test in `target/debug/deps`.
fn output_folder() -> PathBuf {
    let beside_test = || Some(env::current_exe().ok()?.parent()?.parent()?.join("gauge"));
    let folder = beside_test().unwrap_or_else(env::temp_dir);
    folder.join(env::var_os("CARGO_PKG_NAME").unwrap_or_default())
}

fn file_in(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    // If this fails, so does the write that follows, which reports it.
    let _ = fs::create_dir_all(folder);
    folder.join(format!("{stem}.{extension}"))
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}:", self.heading)?;
        for site @ Site { live_bytes, blocks, .. } in &self.sites {
            let place = site.place();
            writeln!(f, "  {live_bytes:>10} bytes live, {blocks:>7} allocations  {place}")?;
        }
        write!(f, "for dhat's viewer (dh_view.html): {}", self.viewer_file.display())
    }
}
