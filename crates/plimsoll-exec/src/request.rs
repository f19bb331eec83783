//! What a run does with each result.

use plimsoll_ir::Module;
use plimsoll_tensor::{Error, Result};

/// What a run does with one result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Request {
    /// Writes it to its buffer.
    #[default]
    Write,
    /// Adds it to what its buffer holds.
    Accumulate,
    /// Drops it: it has no buffer, and the work that only it needs is not planned.
    Discard,
    /// Writes it over the argument with this index, in place where it can.
    Replace(usize),
}

impl Request {
    /// Whether the result needs a buffer of its own.
    pub(crate) fn has_buffer(self) -> bool {
        matches!(self, Self::Write | Self::Accumulate)
    }

    /// `given`, once it is checked against the results. If it is empty, all are written.
    pub(crate) fn for_each_result(module: &Module, given: &[Self]) -> Result<Box<[Self]>> {
        let (results, arguments): (_, Vec<_>) = (module.results(), module.arguments().collect());
        if given.is_empty() {
            return Ok(results.map(|_| Self::Write).collect());
        }
        if given.len() != results.len() {
            let (given, needed) = (given.len(), results.len());
            return Err(Error::invalid(format!("{given} requests for {needed} results")));
        }
        let mut is_replaced = vec![false; arguments.len()];
        for ((port, ty), request) in results.zip(given) {
            let (&Self::Replace(index), name) = (request, &port.name) else { continue };
            let fault = match arguments.get(index) {
                None => format!("there is no argument {index} for it to replace"),
                Some((argument, other)) if *other != ty => {
                    format!("it is {ty}, and cannot replace `{}`, which is {other}", argument.name)
                }
                Some((argument, _)) if std::mem::replace(&mut is_replaced[index], true) => {
                    format!("another result already replaces `{}`", argument.name)
                }
                Some(_) => continue,
            };
            return Err(Error::invalid(format!("`{name}`: {fault}")));
        }
        Ok(given.into())
    }

    /// For each of that many arguments, whether one of the checked `requests` replaces it.
    pub(crate) fn replaced_arguments(requests: &[Self], arguments: usize) -> Vec<bool> {
        let mut is_replaced = vec![false; arguments];
        for request in requests {
            if let Self::Replace(index) = request {
                is_replaced[*index] = true;
            }
        }
        is_replaced
    }
}
