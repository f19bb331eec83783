//! Collects what is wrong with a program's nodes, so that one message can list all of it.

use std::fmt::Write;

use hashbrown::HashMap;
use plimsoll_tensor::{Allowance, Error, ErrorKind, Ledger, Owner, Result};

use crate::LocationIndex;
use crate::excerpt::{EXCERPT_BYTES, Excerpt};
use crate::locations::Locations;

/// The lines of Python come last in the text, so messages are put together only at the end.
pub(crate) struct Problems {
    /// The first use of each unsupported thing.
    unsupported: Vec<Problem>,
    /// How often each was used, by its message.
    uses: HashMap<String, usize>,
    fatal: Option<Problem>,
    /// Unsupported nodes that may turn out to be in the branches of other platforms.
    postponed: Vec<Problem>,
    /// Whether the visitor can tell afterwards which nodes a CPU would run. Only ours can.
    may_postpone: bool,
    has_platforms: bool,
    allowance: Allowance,
}

struct Problem {
    error: Error,
    excerpt: Excerpt,
    location: Option<LocationIndex>,
}

impl Problems {
    pub(crate) fn new(ledger: &Ledger) -> Self {
        let (unsupported, uses, fatal, postponed, may_postpone, has_platforms) = Default::default();
        let allowance = Allowance::new(ledger, Owner::Programs);
        Self { unsupported, uses, fatal, postponed, may_postpone, has_platforms, allowance }
    }

    pub(crate) fn that_may_postpone(ledger: &Ledger) -> Self {
        Self { may_postpone: true, ..Self::new(ledger) }
    }

    /// Records that the program chooses among branches by platform.
    pub(crate) fn note_platforms(&mut self) {
        self.has_platforms = true;
    }

    /// As [`note`](Self::note), for the error that a visitor gave for a node.
    pub(crate) fn note_node(
        &mut self,
        error: Error,
        excerpt: &Excerpt,
        location: Option<LocationIndex>,
    ) -> Result<()> {
        if self.may_postpone && self.has_platforms && error.kind() == ErrorKind::Unsupported {
            self.make_room_for(&error, excerpt, location)?;
            self.postponed.push(Problem { error, excerpt: excerpt.clone(), location });
            return Ok(());
        }
        self.note(error, excerpt, location)
    }

    /// Notes `error`, and fails with it unless reading should go on.
    #[cold]
    pub(crate) fn note(
        &mut self,
        error: Error,
        excerpt: &Excerpt,
        location: Option<LocationIndex>,
    ) -> Result<()> {
        let problem = Problem { error: error.clone(), excerpt: excerpt.clone(), location };
        match error.kind() {
            ErrorKind::Unsupported => {
                if !self.uses.contains_key(&error.to_string()) {
                    self.make_room_for(&error, excerpt, location)?;
                }
                self.add_unsupported(problem);
            }
            // An unsupported type was replaced by another, which need not suit the ops that use it.
            ErrorKind::Invalid if !self.unsupported.is_empty() => {}
            _ => {
                self.fatal = Some(problem);
                return Err(error);
            }
        }
        Ok(())
    }

    /// Counts one more problem, with its part of the final message. If there is no room, the list
    /// ends here.
    fn make_room_for(
        &mut self,
        error: &Error,
        excerpt: &Excerpt,
        location: Option<LocationIndex>,
    ) -> Result<()> {
        let listed = error.to_string().len() + 3 * EXCERPT_BYTES;
        let charged = self.allowance.charge(4 * (size_of::<Problem>() + listed));
        charged.or_else(|refusal| self.note(refusal.into(), excerpt, location))
    }

    fn add_unsupported(&mut self, problem: Problem) {
        let uses = self.uses.entry(problem.error.to_string()).or_default();
        *uses += 1;
        self.unsupported.extend((*uses == 1).then_some(problem));
    }

    /// Whether the program may still be accepted.
    pub(crate) fn is_empty(&self) -> bool {
        self.unsupported.is_empty() && self.fatal.is_none()
    }

    /// The error that lists the postponed nodes on these `lines`, which are in order.
    pub(crate) fn postponed_at(
        mut self,
        lines: &[usize],
        file: &str,
        locations: &Locations,
    ) -> Error {
        for problem in std::mem::take(&mut self.postponed) {
            if lines.binary_search(&(problem.excerpt.line as usize)).is_ok() {
                self.add_unsupported(problem);
            }
        }
        let summary = self.summary(file, locations);
        summary.unwrap_or_else(|| Error::unsupported("it is not supported").at(file))
    }

    /// The one error that sums up the problems, if there are any.
    pub(crate) fn summary(&self, file: &str, locations: &Locations) -> Option<Error> {
        let describe = |problem: &Problem, error: &Error| {
            let origin = problem.location.and_then(|location| locations.origin(location));
            problem.excerpt.annotate(file, error, origin)
        };
        let counted = |problem: &Problem| match self.uses[&problem.error.to_string()] {
            1 => describe(problem, &problem.error),
            uses => {
                describe(problem, &Error::unsupported(format!("{} ({uses} uses)", problem.error)))
            }
        };
        match (&self.unsupported[..], &self.fatal) {
            ([], None) => None,
            // A list that was cut short by a request to stop would pass for a whole one.
            (list, Some(fatal))
                if list.is_empty() || fatal.error.kind() == ErrorKind::Cancelled =>
            {
                Some(describe(fatal, &fatal.error))
            }
            ([problem], _) => Some(counted(problem)),
            (problems, _) => {
                let mut text =
                    format!("{file} uses {} things that are unsupported", problems.len());
                for problem in problems {
                    let _ = write!(text, "\n{}", counted(problem));
                }
                Some(Error::unsupported(text))
            }
        }
    }
}
