//! `cargo xtask bench`: times plimsoll beside XLA, ONNX Runtime and OpenVINO, with the scripts in
//! `benches/xla`.
//!
//! `make.py` exports the workloads from JAX, and `race.py` times each side. They run in a Python
//! environment under `target/xla`. `docs/performance.md` gives the method.
//! `survey.py` does both for a grid of small programs.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::workspace::Workspace;

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// The workloads to time, such as `minilm`. The default ten take 470 MB and download three models.
    /// `libraries` stands for ten programs from other libraries
    names: Vec<String>,
    /// Race a grid of small programs instead, worst first. Names are then parts of its rows' names
    #[arg(long)]
    survey: bool,
    /// Pin both sides to this many cores
    #[arg(long)]
    threads: Option<usize>,
    /// Keep each side's best of this many fresh processes
    #[arg(long, default_value_t = 3)]
    rounds: usize,
}

pub(crate) fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let (scripts, folder) = (workspace.root.join("benches/xla"), workspace.target.join("xla"));
    // Given no names, `race.py` times every workload in its folder. Workloads that are asked for
    // by name go in another, so that they do not join the default ten in a later run.
    let is_libraries = options.names == ["libraries"];
    let cases = folder.join(match options.names.is_empty() {
        _ if options.survey => "survey",
        _ if is_libraries => "libraries",
        true => "ten",
        false => "named",
    });
    let python = folder.join("venv/bin/python");
    if !python.exists() {
        run_to_end(Command::new("python3").args(["-m", "venv"]).arg(folder.join("venv")))?;
    }
    let python = || {
        let mut command = Command::new(&python);
        command.current_dir(&scripts).env("PYTHONDONTWRITEBYTECODE", "1");
        command
    };
    run_to_end(python().args(["-m", "pip", "install", "--quiet", "-r", "requirements.txt"]))?;
    if is_libraries {
        run_to_end(python().args([
            "-m",
            "pip",
            "install",
            "--quiet",
            "-r",
            "requirements.txt",
            "-r",
            "libraries.txt",
        ]))?;
    }
    if !options.survey {
        run_to_end(python().arg("make.py").arg(&cases).args(&options.names))?;
    }
    let build = ["build", "--release", "--package", "plimsoll-cli"];
    run_to_end(Command::new("cargo").current_dir(&workspace.root).args(build))?;

    let mut race = python();
    race.arg(if options.survey { "survey.py" } else { "race.py" }).arg(&cases);
    race.args(options.names.iter().filter(|_| !is_libraries));
    race.arg("--binary").arg(workspace.target.join("release/plimsoll"));
    race.arg(format!("--rounds={}", options.rounds));
    run_to_end(race.args(options.threads.map(|threads| format!("--threads={threads}"))))
}

/// Runs `command` with its output on the terminal, and fails if it does.
fn run_to_end(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}
