//! Checks that dependencies point the right way, and that no fuzz target is left out of the build.

use std::fs;

use anyhow::Result;

use crate::workspace::{Package, Workspace};

/// What each crate may use, along with all that those may use. Tests may use anything.
const LAYERS: &[(&str, &[&str])] = &[
    ("cache", &[]),
    ("gauge", &[]),
    ("sync", &[]),
    ("tensor", &["sync"]),
    ("ir", &["tensor"]),
    ("decode", &["ir"]),
    ("compact", &["ir"]),
    ("kernels", &["ir"]),
    ("exec", &["kernels"]),
    ("optim", &["tensor"]),
    ("plimsoll", &["cache", "decode", "compact", "exec", "optim"]),
    ("cli", &["plimsoll", "gauge"]),
];

pub(super) fn faults(workspace: &Workspace, packages: &[&Package]) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    let crates = workspace.root.join("crates");
    for package in packages.iter().filter(|package| package.manifest_path.starts_with(&crates)) {
        let user = package.short_name();
        if !LAYERS.iter().any(|&(name, _)| name == user) {
            faults.push(format!("{} has no layer in {}", package.name, file!()));
        }
        for dependency in &package.dependencies {
            let used = workspace.packages.iter().find(|other| other.name == dependency.name);
            let is_for_tests = dependency.kind.as_deref() == Some("dev");
            if used.is_some_and(|used| !is_for_tests && !may_use(user, used.short_name())) {
                faults.push(format!("{} must not depend on {}", package.name, dependency.name));
            }
        }
    }
    for entry in fs::read_dir(workspace.root.join("fuzz/fuzz_targets"))? {
        let path = entry?.path();
        if path.is_file() && !workspace.fuzz_targets.iter().any(|target| target.src_path == path) {
            faults.push(format!("{} has no [[bin]] in fuzz/Cargo.toml", path.display()));
        }
    }
    Ok(faults)
}

fn may_use(user: &str, used: &str) -> bool {
    let mut below = LAYERS.iter().filter(|&&(name, _)| name == user).flat_map(|&(_, below)| below);
    below.any(|&next| next == used || may_use(next, used))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uses_reach_down_but_not_up_or_across() {
        assert!(may_use("exec", "sync"));
        assert!(!may_use("ir", "decode"));
        assert!(!may_use("compact", "kernels"));
        assert!(!may_use("plimsoll", "gauge"));
    }
}
