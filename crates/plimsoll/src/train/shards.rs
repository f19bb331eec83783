//! Files of data that have the same keys. Their examples follow one another, as one set.

use std::collections::HashMap;

use plimsoll_tensor::files::{Entry, TensorFile};
use plimsoll_tensor::{Error, Result};

use crate::matching::{Matcher, Origin, Role};

/// The files that continue an earlier one. Only that one is matched to the arguments.
#[derive(Debug, Default)]
pub(super) struct Shards {
    pub(super) files: Vec<TensorFile>,
    /// For each of them, the index among the matcher's files of the one that it continues.
    firsts: Vec<usize>,
}

/// One file's part of one tensor.
pub(super) struct Part {
    /// An index into the matcher's files, and then on into those of the [`Shards`].
    pub(super) file: usize,
    pub(super) entry: usize,
    pub(super) examples: usize,
}

impl Shards {
    /// Takes the shards out of `files`, which are then added to a matcher in their order.
    pub(super) fn take_from(files: &mut Vec<(Role, TensorFile)>) -> Self {
        let (mut shards, mut first_with) = (Self::default(), HashMap::new());
        for (role, file) in std::mem::take(files) {
            // A sum of the keys' hashes does not depend on their order.
            let hash = |entry: &Entry| twox_hash::XxHash64::oneshot(0, entry.key().as_bytes());
            let keys = file.entries().iter().map(hash).fold(0, u64::wrapping_add);
            match role {
                Role::Data if let Some(&first) = first_with.get(&keys) => {
                    shards.files.push(file);
                    shards.firsts.push(first);
                    continue;
                }
                Role::Data => drop(first_with.insert(keys, files.len())),
                _ => {}
            }
            files.push((role, file));
        }
        shards
    }

    /// The parts of one of the matcher's tensors of data, in order. `files` is how many it has.
    pub(super) fn parts(
        &self,
        matcher: &Matcher,
        tensor: usize,
        files: usize,
        cast: bool,
    ) -> Result<Vec<Part>> {
        let given = &matcher.tensors()[tensor];
        let Origin::File { file: first, entry } = given.origin else {
            unreachable!("data is in files")
        };
        let mut parts = vec![Part { file: first, entry, examples: given.ty.shape()[0] }];
        for (index, file) in
            self.files.iter().enumerate().filter(|&(index, _)| self.firsts[index] == first)
        {
            let (key, path) = (&given.key, file.path().display());
            let entry =
                file.find(key).ok_or_else(|| Error::invalid(format!("{path} has no `{key}`")))?;
            let (ty, is_held) =
                (file.entries()[entry].ty()?, file.entries()[entry].holds(given.ty.dtype()));
            let has_same_axes = ty.shape().get(1..) == Some(&given.ty.shape()[1..]);
            if !(has_same_axes && (is_held || cast)) {
                let advice = if has_same_axes {
                    "cast it with --cast (in Rust, `cast`)"
                } else {
                    "shards may differ only in axis 0"
                };
                let (first, expected) = (matcher.describe(tensor), &given.ty);
                return Err(Error::invalid(format!(
                    "`{key}` in {path} is {ty}, but {first} is {expected}; {advice}"
                )));
            }
            parts.push(Part { file: files + index, entry, examples: ty.shape()[0] });
        }
        Ok(parts)
    }
}
