//! Reads coverage profiles, with `llvm-profdata` and `llvm-cov`.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The two tools, of the LLVM release that rustc has. The profiles' format changes between releases.
pub(super) struct Llvm {
    profdata: PathBuf,
    cov: PathBuf,
}

impl Llvm {
    /// Looks in rustup's `llvm-tools` component, and then on the `PATH`.
    pub(super) fn find() -> Result<Self> {
        let release = llvm_release(&output_of(Command::new("rustc").arg("-vV"))?)
            .context("rustc does not say which LLVM it has")?;
        let libraries = output_of(Command::new("rustc").arg("--print=target-libdir"))?;
        let component = Path::new(libraries.trim()).with_file_name("bin");
        let find = |name: &str| {
            let places = [component.join(name), format!("{name}-{release}").into(), name.into()];
            let found = places.into_iter().find(|program| {
                let version = output_of(Command::new(program).arg("--version"));
                version.is_ok_and(|version| llvm_release(&version) == Some(release))
            });
            found.with_context(|| {
                format!(
                    "`reach` needs {name} of LLVM {release}. Run `rustup component add llvm-tools`, \
                     or put LLVM {release}'s tools on the PATH"
                )
            })
        };
        Ok(Self { profdata: find("llvm-profdata")?, cov: find("llvm-cov")? })
    }

    /// The file and first line of each function that was entered, by the profiles in `folder`.
    pub(super) fn entered<'a>(
        &self,
        folder: &Path,
        programs: impl Iterator<Item = &'a Path>,
    ) -> Result<HashSet<(PathBuf, usize)>> {
        let profiles = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
        let (profiles, merged) =
            (profiles.collect::<Result<Vec<_>>>()?, folder.join("all.profdata"));
        let mut merge = Command::new(&self.profdata);
        output_of(merge.args(["merge", "--sparse", "-o"]).arg(&merged).args(profiles))?;

        let mut export = Command::new(&self.cov);
        export.args(["export", "--format=lcov", "--skip-branches", "--instr-profile"]).arg(&merged);
        export.args(programs.flat_map(|program| [OsStr::new("--object"), program.as_os_str()]));
        Ok(entered_in(&output_of(&mut export)?))
    }
}

fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.output().with_context(|| format!("cannot start {name}"))?;
    ensure!(output.status.success(), "{name} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// 22, from `LLVM version: 22.1.2` or `LLVM version 22.1.2`.
fn llvm_release(text: &str) -> Option<u32> {
    let (_, rest) = text.split_once("LLVM version")?;
    rest.trim_start_matches([':', ' ']).split('.').next()?.parse().ok()
}

/// In the lcov format `SF:` starts a file, `FN:` gives a function's line, and `FNDA:` its count.
fn entered_in(lcov: &str) -> HashSet<(PathBuf, usize)> {
    let (mut entered, mut file, mut lines) = (HashSet::new(), "", HashMap::new());
    for (tag, rest) in lcov.lines().filter_map(|line| line.split_once(':')) {
        match (tag, rest.split_once(',')) {
            ("SF", _) => file = rest,
            ("FN", Some((line, name))) => {
                lines.extend(line.parse().map(|line: usize| (name, line)));
            }
            ("FNDA", Some((count, name))) if count != "0" => {
                entered.extend(lines.get(name).map(|&line| (file.into(), line)));
            }
            _ => {}
        }
    }
    entered
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_is_entered_if_any_copy_of_it_is() {
        let lcov = "SF:a.rs\nFN:3,of_f32\nFN:3,of_f64\nFN:9,idle\nFNDA:0,of_f32\nFNDA:7,of_f64\n\
            FNDA:0,idle\nDA:9,1\nend_of_record\nSF:b.rs\nFN:1,other\nFNDA:1,other\n";
        assert_eq!(entered_in(lcov), [("a.rs".into(), 3), ("b.rs".into(), 1)].into());
    }
}
