//! Files whose keys do not name their arguments by themselves.

use plimsoll_tensor::files::{Entry, TensorFile};
use plimsoll_tensor::{Error, Result};

use super::{Claim, Matcher, Role};
use crate::signature::{Signature, abridged};

/// How the keys of one file find their arguments.
pub(super) enum Keys<'a> {
    /// By the usual rules.
    AsTheyAre,
    /// By those, after the path of this subtree.
    Inside(&'a str),
    /// The tensors are these arguments, in order.
    Assigned(Vec<usize>),
}

impl Keys<'_> {
    pub(super) fn find(
        &self,
        arguments: &Signature,
        entry: usize,
        key: &str,
    ) -> Result<Option<usize>> {
        match self {
            Self::AsTheyAre => arguments.find(key),
            Self::Inside(subtree) => arguments.find(&format!("{subtree}.{key}")),
            Self::Assigned(indices) => Ok(Some(indices[entry])),
        }
    }
}

impl Matcher {
    /// `name` is what the user has called the file, if anything.
    pub(super) fn keys_of<'a>(&self, name: Option<&'a str>, file: &TensorFile) -> Result<Keys<'a>> {
        let Some(name) = name else { return self.unnamed_keys(file.entries()) };
        let (leaves, count) = (self.arguments.subtree(name)?, file.entries().len());
        match self.arguments.find(name)? {
            _ if count == 1 && leaves.len() == 1 => Ok(Keys::Assigned(leaves)),
            None => Ok(Keys::Inside(name)),
            Some(_) => {
                Err(Error::invalid(format!("it has {count} tensors, and `{name}` is one argument")))
            }
        }
    }

    /// `np.savez(f, x, y)` writes `arr_0` and `arr_1`, which are positions among all the arguments.
    /// If weights or parameters have those, its author was counting only the rest. That is certain
    /// where the file has just as many arrays as there are arguments left.
    fn unnamed_keys(&self, entries: &[Entry]) -> Result<Keys<'static>> {
        let is_numbered = |(at, entry): (usize, &Entry)| entry.key() == format!("arr_{at}");
        let taken = |entry: &Entry| {
            self.arguments.find(entry.key()).ok()?.filter(|&index| self.is_model(index))
        };
        let is_positional = entries.iter().enumerate().all(is_numbered);
        let Some(taken) = entries.iter().find_map(taken).filter(|_| is_positional) else {
            return Ok(Keys::AsTheyAre);
        };
        let left: Vec<_> = (0..self.claims.len()).filter(|&at| self.claims[at].is_none()).collect();
        if left.len() == entries.len() {
            return Ok(Keys::Assigned(left));
        }
        let Some(&first) = left.first() else { return Ok(Keys::AsTheyAre) };
        let names =
            abridged(left.iter().map(|&at| format!("`{}`", self.arguments[at].name())).collect());
        let (taken, first) = (self.arguments[taken].name(), self.arguments[first].name());
        Err(Error::invalid(format!(
            "its arrays have no names, and by position `{taken}` is given twice. The arguments left \
             are {names}: save each under its name, as in np.savez(f, **{{\"{first}\": x}}), or give \
             a lone array as --inputs \"{first}=FILE\""
        )))
    }

    /// Whether an argument has been given, and as something other than an input or data.
    fn is_model(&self, argument: usize) -> bool {
        match self.claims[argument] {
            Some(Claim::Tensor(tensor)) => {
                !matches!(self.tensors[tensor].role, Role::Input | Role::Data)
            }
            Some(Claim::Other(_)) => true,
            None => false,
        }
    }
}
