//! The workspace as cargo describes it, and the naming rules that tie a check to a crate.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

/// The five crates that each rule out a real leak (`docs/leaks.md`): the rows of the proof matrix.
pub(crate) const CENTRAL_CRATES: [&str; 5] = ["decode", "compact", "cache", "exec", "optim"];
pub(crate) const FUZZ_MANIFEST: &str = "fuzz/Cargo.toml";
pub(crate) const BENCH_PACKAGE: &str = "plimsoll-benches";

/// The parts of the output of `cargo metadata` that we use.
#[derive(Debug, Deserialize)]
pub(crate) struct Workspace {
    #[serde(rename = "workspace_root")]
    pub(crate) root: PathBuf,
    #[serde(rename = "target_directory")]
    pub(crate) target: PathBuf,
    pub(crate) packages: Vec<Package>,
    /// The programs of `fuzz/`, which is a workspace of its own.
    #[serde(skip)]
    pub(crate) fuzz_targets: Vec<Target>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Package {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) manifest_path: PathBuf,
    pub(crate) targets: Vec<Target>,
    pub(crate) dependencies: Vec<Dependency>,
}

/// One thing that cargo builds from a package: its library, or a program, test or benchmark.
#[derive(Debug, Deserialize)]
pub(crate) struct Target {
    pub(crate) name: String,
    pub(crate) src_path: PathBuf,
    kind: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Dependency {
    pub(crate) name: String,
    /// The versions that it accepts, such as `^1.2` or `=0.1.0`.
    #[serde(rename = "req")]
    pub(crate) requirement: String,
    /// `dev` or `build`; none for an ordinary dependency.
    pub(crate) kind: Option<String>,
}

impl Workspace {
    pub(crate) fn load() -> Result<Self> {
        let mut workspace = Self::read(Path::new("."))?;
        let fuzz = Self::read(&workspace.root.join("fuzz"))?.packages;
        workspace.fuzz_targets = fuzz.into_iter().flat_map(|package| package.targets).collect();
        Ok(workspace)
    }

    /// The workspace in `folder`, without its fuzz targets.
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let output = Command::new("cargo")
            .current_dir(folder)
            .args(["metadata", "--no-deps", "--format-version=1"])
            .stderr(Stdio::inherit())
            .output()
            .context("cannot start cargo")?;
        ensure!(output.status.success(), "cargo cannot read the workspace");
        serde_json::from_slice(&output.stdout).context("cannot read cargo's metadata")
    }

    /// Finds a package by its full name or its short one.
    pub(crate) fn package(&self, name: &str) -> Result<&Package> {
        let found = self.packages.iter().find(|p| p.name == name || p.short_name() == name);
        found.with_context(|| {
            let names: Vec<_> = self.packages.iter().map(Package::short_name).collect();
            format!("there is no crate `{name}`; the crates are {}", names.join(", "))
        })
    }

    /// Whether `package` is part of the product, unlike the tests, the benchmarks and this crate.
    pub(crate) fn is_published(&self, package: &Package) -> bool {
        package.manifest_path.starts_with(self.root.join("crates"))
    }

    /// The dependencies of `package` that are in this workspace.
    pub(crate) fn members_used_by<'a>(
        &'a self,
        package: &'a Package,
    ) -> impl Iterator<Item = (&'a Dependency, &'a Package)> {
        package.dependencies.iter().filter_map(|dependency| {
            Some((dependency, self.packages.iter().find(|other| other.name == dependency.name)?))
        })
    }

    /// The named packages, or all if none is named.
    pub(crate) fn select(&self, names: &[impl AsRef<str>]) -> Result<Vec<&Package>> {
        if names.is_empty() {
            return Ok(self.packages.iter().collect());
        }
        names.iter().map(|name| self.package(name.as_ref())).collect()
    }
}

impl Package {
    /// `cache` for `plimsoll-cache`.
    pub(crate) fn short_name(&self) -> &str {
        self.name.strip_prefix("plimsoll-").unwrap_or(&self.name)
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.manifest_path.with_file_name("")
    }

    pub(crate) fn targets_of(&self, kind: &str) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(move |target| target.kind() == kind)
    }

    pub(crate) fn has_test(&self, name: &str) -> bool {
        self.targets_of("test").any(|target| target.name == name)
    }
}

impl Target {
    /// `lib`, `bin`, `test`, `example` or `bench`.
    pub(crate) fn kind(&self) -> &str {
        self.kind.first().map_or("", String::as_str)
    }

    /// The crate that a fuzz target or a benchmark is about: `cache` for `cache_operations`.
    pub(crate) fn subject(&self) -> &str {
        self.name.split('_').next().unwrap_or_default()
    }
}
