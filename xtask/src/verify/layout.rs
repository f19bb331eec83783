//! Checks the shape of the workspace: what depends on what, between crates and inside them.

use std::fs;

use anyhow::Result;

use super::imports;
use crate::cargo;
use crate::workspace::{Package, Workspace};

/// Each crate, and the crates directly below it. It may use those and all that is below them.
/// Its tests may use anything.
const LAYERS: &[(&str, &[&str])] = &[
    ("cache", &[]),
    ("gauge", &[]),
    ("sync", &[]),
    ("tensor", &["sync", "gauge"]),
    ("ir", &["tensor"]),
    ("decode", &["ir"]),
    ("compact", &["ir"]),
    ("kernels", &["ir"]),
    ("exec", &["kernels"]),
    ("optim", &["tensor"]),
    ("plimsoll", &["cache", "decode", "compact", "exec", "optim"]),
    ("cli", &["plimsoll"]),
    ("pjrt", &["plimsoll"]),
    ("python", &["pjrt", "cli"]),
];

/// The groups of top-level modules that may import each other in a circle. Any other circle is a
/// fault: move what the modules share into one of its own.
const ALLOWED_CIRCLES: &[(&str, &[&str])] = &[
    // The store holds its entries, and an entry points back so that a dying key can remove it.
    ("cache", &["entry", "index", "store"]),
];

/// What only tensor files need. The optimizers are meant to be used alone, without these.
const NOT_FOR_OPTIM: [&str; 4] = ["flate2", "serde", "serde_json", "zip"];

/// A sentence for each rule that is broken.
pub(super) fn faults(workspace: &Workspace, packages: &[&Package]) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for package in packages {
        check_pins(workspace, package, &mut faults);
        check_circles(package, &mut faults)?;
        if workspace.is_published(package) {
            check_layers(workspace, package, &mut faults);
        }
        if package.short_name() == "optim" {
            let pulled_in = cargo::all_dependencies(workspace, package)?;
            for name in pulled_in.iter().filter(|name| NOT_FOR_OPTIM.contains(&name.as_str())) {
                faults.push(format!("{} alone must not pull in {name}", package.name));
            }
        }
    }
    // cargo-fuzz would silently leave out a target that the manifest does not list.
    for entry in fs::read_dir(workspace.root.join("fuzz/fuzz_targets"))? {
        let path = entry?.path();
        if path.is_file() && !workspace.fuzz_targets.iter().any(|target| target.src_path == path) {
            faults.push(format!("{} has no [[bin]] in fuzz/Cargo.toml", path.display()));
        }
    }
    Ok(faults)
}

fn check_layers(workspace: &Workspace, package: &Package, faults: &mut Vec<String>) {
    let user = package.short_name();
    if !LAYERS.iter().any(|&(name, _)| name == user) {
        faults.push(format!("{} has no layer in {}", package.name, file!()));
    }
    for (dependency, used) in workspace.members_used_by(package) {
        let is_for_tests = dependency.kind.as_deref() == Some("dev");
        if !is_for_tests && !may_use(user, used.short_name()) {
            faults.push(format!("{} must not depend on {}", package.name, used.name));
        }
    }
}

/// The crates share hidden items, which any release may change, so cargo must not mix versions.
fn check_pins(workspace: &Workspace, package: &Package, faults: &mut Vec<String>) {
    for (dependency, used) in workspace.members_used_by(package) {
        let (found, exact) = (&dependency.requirement, format!("={}", used.version));
        if workspace.is_published(used) && *found != exact {
            faults
                .push(format!("{} must require {} {exact}, not {found}", package.name, used.name));
        }
    }
}

fn check_circles(package: &Package, faults: &mut Vec<String>) -> Result<()> {
    for target in package.targets_of("lib").chain(package.targets_of("bin")) {
        for circle in imports::circles(&target.src_path)? {
            let is_allowed = ALLOWED_CIRCLES.iter().any(|&(name, group)| {
                name == package.short_name() && circle.iter().all(|m| group.contains(&m.as_str()))
            });
            if !is_allowed {
                let (name, modules) = (&package.name, Vec::from_iter(circle).join(", "));
                faults.push(format!("these modules of {name} import each other: {modules}"));
            }
        }
    }
    Ok(())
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
        assert!(!may_use("cache", "gauge"));
    }
}
