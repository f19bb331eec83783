//! Keys that stand for a whole subtree of arguments or results, such as `cache`.

use std::collections::HashMap;

use plimsoll_tensor::{Error, Result};

use crate::program::Program;
use crate::signature::{Key, Signature, path};

/// The ports that one key finds.
struct Subtree<'a> {
    signature: &'a Signature,
    /// Their indices, in order. There is at least one.
    leaves: Vec<usize>,
    /// How many parts of their paths the key stands for, or `None` if it found one port outright.
    depth: Option<usize>,
}

impl Signature {
    /// The index of the port that `key` finds, or else those of all whose paths start with it, as
    /// `cache[0]['k']` and `result['cache'][0]['k']` do with `cache`.
    ///
    /// # Errors
    /// If there is none, or `key` is ambiguous.
    pub fn subtree(&self, key: impl Key) -> Result<Vec<usize>> {
        Ok(Subtree::find(self, key)?.leaves)
    }
}

impl Program {
    /// The index of each argument in one subtree, with that of the result in the other that
    /// [replaces](crate::Binder::replace) it.
    #[doc(hidden)]
    pub fn replacements(
        &self,
        argument: impl Key,
        result: impl Key,
    ) -> Result<Vec<(usize, usize)>> {
        Subtree::find(self.arguments(), argument)?
            .pair_with(&Subtree::find(self.results(), result)?)
    }
}

impl<'a> Subtree<'a> {
    /// As for one port, the key may leave out the first part of the paths.
    fn find(signature: &'a Signature, key: impl Key) -> Result<Self> {
        let name = match key.name() {
            Some(name) if signature.find(name)?.is_none() => name,
            _ => {
                return Ok(Self { signature, leaves: vec![signature.index_of(key)?], depth: None });
            }
        };
        let parts = path(name).count();
        for skipped in [0, 1] {
            let is_inside = |&index: &usize| {
                parts > 0 && signature[index].path().skip(skipped).take(parts).eq(path(name))
            };
            let leaves: Vec<_> = (0..signature.len()).filter(is_inside).collect();
            let Some(&first) = leaves.first() else { continue };
            let root = |index: usize| signature[index].path().next();
            if let Some(&other) = leaves.iter().find(|&&index| root(index) != root(first)) {
                let (first, other) = (signature[first].name(), signature[other].name());
                let message =
                    format!("`{name}` is ambiguous: it fits both `{first}` and `{other}`");
                return Err(Error::invalid(message));
            }
            return Ok(Self { signature, leaves, depth: Some(skipped + parts) });
        }
        Err(signature.missing(name))
    }

    /// Each of these arguments, with the one of `results` that has the same path inside its subtree.
    /// A result may have no argument, since an export drops those that are never read.
    fn pair_with(&self, results: &Self) -> Result<Vec<(usize, usize)>> {
        if let ([argument], [result]) = (&self.leaves[..], &results.leaves[..]) {
            return Ok(vec![(*argument, *result)]);
        }
        let by_path: HashMap<_, _> =
            results.leaves.iter().map(|&index| (results.path_inside(index), index)).collect();
        let pair = |&argument: &usize| match by_path.get(&self.path_inside(argument)) {
            Some(&result) => Ok((argument, result)),
            None => Err(Error::invalid(format!(
                "no result has the place of `{}` in the subtree that starts with `{}`",
                self.signature[argument].name(),
                results.signature[results.leaves[0]].name()
            ))),
        };
        self.leaves.iter().map(pair).collect()
    }

    fn path_inside(&self, index: usize) -> String {
        let parts = self.signature[index].path().skip(self.depth.unwrap_or(usize::MAX));
        parts.flat_map(|part| [part, "."]).collect()
    }
}
