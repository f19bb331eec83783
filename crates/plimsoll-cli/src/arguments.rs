//! Opening the files of `--weights` and `--inputs`, for the library to match to arguments.

use std::path::PathBuf;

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
    let mut matcher = Matcher::new(program, model.cast, deadline)?;
    for (role, paths) in [(Role::Weight, &model.weights[..]), (Role::Input, inputs)] {
        for path in paths {
            let file = program.runtime().open_tensors(path)?;
            let left_over = matcher.add_file(role, file, &|_, _| false)?;
            if !left_over.is_empty() {
                let (path, keys) = (path.display(), abridged(left_over.iter().map(name).collect()));
                console::warn(format_args!("{path}: left over, as no argument fits: {keys}"));
            }
        }
    }
    Ok(matcher)
}

fn name(LeftOver { key, fault }: &LeftOver) -> String {
    fault.as_ref().map_or_else(|| format!("`{key}`"), |fault| format!("`{key}` ({fault})"))
}
