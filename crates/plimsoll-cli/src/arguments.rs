//! Opening the files of `--weights` and `--inputs`, for the library to match to arguments.

use std::path::{Path, PathBuf};

use plimsoll::{Deadline, LeftOver, Matcher, Program, Result, Role, abridged};

use crate::console;
use crate::options::Model;

/// Reads the files' headers, and warns of keys that find no argument.
pub(crate) fn match_files(
    program: &Program,
    model: &Model,
    inputs: &[PathBuf],
    deadline: Option<&Deadline>,
) -> Result<Matcher> {
    match_files_as(program, model, inputs, &|_| Role::Input, deadline)
}

/// As [`match_files`], with the role of each of the inputs chosen by its argument, if it has one.
pub(crate) fn match_files_as(
    program: &Program,
    model: &Model,
    inputs: &[PathBuf],
    role_of_input: &dyn Fn(Option<usize>) -> Role,
    deadline: Option<&Deadline>,
) -> Result<Matcher> {
    let mut matcher = Matcher::new(program, model.cast, deadline)?;
    let weight = |_| Role::Weight;
    for (role, files) in [(&weight as &dyn Fn(_) -> _, &model.weights[..]), (role_of_input, inputs)]
    {
        for (name, path) in files.iter().map(|file| split_name(file)) {
            let file = program.runtime().open_tensors(path)?;
            let left_over = matcher.add_named_file(name, file, role, &|_, _| false)?;
            if !left_over.is_empty() {
                let (path, keys) =
                    (path.display(), abridged(left_over.iter().map(quote).collect()));
                console::warn(format_args!("{path}: left over, as no argument fits: {keys}"));
            }
        }
    }
    Ok(matcher)
}

/// The two parts of `NAME=FILE`. A file such as `lr=0.1/model.npz` that exists is taken as it is.
pub(crate) fn split_name(given: &Path) -> (Option<&str>, &Path) {
    match given.to_str().and_then(|text| text.split_once('=')) {
        Some((name, path)) if !name.is_empty() && !given.exists() => (Some(name), Path::new(path)),
        _ => (None, given),
    }
}

fn quote(LeftOver { key, fault }: &LeftOver) -> String {
    fault.as_ref().map_or_else(|| format!("`{key}`"), |fault| format!("`{key}` ({fault})"))
}
