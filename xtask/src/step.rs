//! Runs one command as a check: a line when it passes; its output and how to repeat it when not.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::workspace::Workspace;

/// How much of the end of a failed command's output is printed: about two screens.
const LINES_SHOWN: usize = 80;

/// A command that has not run yet. Its output goes to a file in `target/logs`.
pub(crate) struct Step {
    label: String,
    command: Command,
    /// What to type at the workspace's root to run this check again. It starts as the command itself.
    repeat: String,
    log: PathBuf,
    time_limit: Option<Duration>,
}

/// What came of a step.
pub(crate) struct Outcome {
    pub(crate) passed: bool,
    /// Standard output and standard error, as they were interleaved.
    pub(crate) output: String,
    pub(crate) repeat: String,
}

impl Step {
    pub(crate) fn new(workspace: &Workspace, label: &str, program: impl AsRef<OsStr>) -> Self {
        let mut command = Command::new(&program);
        // A backtrace would push the message out of sight; repeating the check gives one.
        command.current_dir(&workspace.root).env("RUST_BACKTRACE", "0");
        let file = label.replace(|c: char| !c.is_alphanumeric(), "-");
        Self {
            label: label.to_owned(),
            command,
            repeat: program.as_ref().to_string_lossy().into_owned(),
            log: workspace.target.join("logs").join(file).with_extension("log"),
            time_limit: None,
        }
    }

    pub(crate) fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        self.repeat += &format!(" {}", quote(&arg.as_ref().to_string_lossy()));
        self.command.arg(arg);
        self
    }

    pub(crate) fn args(self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        args.into_iter().fold(self, Self::arg)
    }

    /// Sets a variable that decides the outcome, and so belongs in the command to repeat.
    pub(crate) fn setting(mut self, name: &str, value: &str) -> Self {
        self.repeat = format!("{name}={} {}", quote(value), self.repeat);
        self.env(name, value)
    }

    /// Sets a variable that is left out of the command to repeat.
    pub(crate) fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub(crate) fn in_folder(mut self, folder: impl AsRef<Path>) -> Self {
        self.command.current_dir(folder);
        self
    }

    pub(crate) fn repeat(&self) -> &str {
        &self.repeat
    }

    /// Replaces the command to repeat with one that is easier to type.
    pub(crate) fn repeat_with(mut self, command: String) -> Self {
        self.repeat = command;
        self
    }

    /// Turns a hang into a failure.
    pub(crate) fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Runs the command and prints its line. A check that fails is an `Ok` outcome that did not
    /// pass; an `Err` means that the command could not be started.
    pub(crate) fn run(self) -> Result<Outcome> {
        print!("{:<60}", self.label);
        io::stdout().flush()?;
        let (start, log) = (Instant::now(), self.log.clone());
        let Outcome { passed, output, repeat } = self.run_quietly()?;
        let word = if passed { "ok" } else { "FAILED" };
        println!(" {word:<6} {:>6.1} s", start.elapsed().as_secs_f64());
        if !passed {
            let mut lines: Vec<_> = output.lines().filter(|line| !is_bookkeeping(line)).collect();
            drop_successes(&mut lines);
            let shown = &lines[lines.len().saturating_sub(LINES_SHOWN)..];
            shown.iter().for_each(|line| println!("  | {line:.400}"));
            println!("  whole output: {}\n  to repeat:    {repeat}\n", log.display());
        }
        Ok(Outcome { passed, output, repeat })
    }

    /// Runs a command that may be meant to fail, and prints nothing.
    pub(crate) fn run_quietly(mut self) -> Result<Outcome> {
        let passed = self
            .execute(Instant::now())
            .with_context(|| format!("cannot run `{}`", self.repeat))?;
        let output = String::from_utf8_lossy(&fs::read(&self.log)?).into_owned();
        Ok(Outcome { passed, output, repeat: self.repeat })
    }

    fn execute(&mut self, start: Instant) -> io::Result<bool> {
        fs::create_dir_all(self.log.with_file_name(""))?;
        let mut log = File::create(&self.log)?;
        self.command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
        let mut child = self.command.spawn()?;
        // The standard library cannot wait for a child with a timeout, so this polls.
        loop {
            if let Some(status) = child.try_wait()? {
                if status.code().is_none() {
                    writeln!(log, "ended by {status}")?;
                }
                return Ok(status.success());
            }
            if let Some(limit) = self.time_limit.filter(|&limit| start.elapsed() > limit) {
                child.kill()?;
                child.wait()?;
                writeln!(log, "stopped after {} s", limit.as_secs())?;
                return Ok(false);
            }
            thread::sleep(Duration::from_millis(20));
        }
    }
}

/// Lines that report progress or are there to be counted, and say nothing of a failure.
fn is_bookkeeping(line: &str) -> bool {
    let starts =
        ["{\"reason\":", "proof: ", "dhat: ", "proptest: Next test", "proptest: Test case"];
    starts.iter().any(|start| line.starts_with(start))
        || line.ends_with(" ... ok")
        || ["   Compiling ", "    Checking "].iter().any(|start| line.starts_with(start))
}

/// Cuts what the test harness printed of the tests that passed.
fn drop_successes(lines: &mut Vec<&str>) {
    let find = |heading| lines.iter().position(|&line| line == heading);
    if let (Some(start), Some(end)) = (find("successes:"), find("failures:")) {
        lines.drain(start.min(end)..end);
    }
}

/// Writes `word` so that a POSIX shell reads it as one argument.
fn quote(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "-_=./:,+".contains(c)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
