//! The weak half of a key: anchors, grouped in any way, read as one flat sequence.
//!
//! Tuples, arrays, slices and options are flattened in prefix order, each group with its length:
//!
//! ```text
//! (a, [b, c], None)   ──▶   Group(3)  a  Group(2)  b  c  Group(0)
//! ```
//!
//! A lookup hashes and compares that sequence as it is produced, so it allocates nothing. Only a new
//! entry stores it, as [`Parts`].

use std::hash::Hasher;
use std::sync::Arc;

use crate::anchor::{Anchored, Dependents};

/// The weak parts of a key: `()`, one [`Anchored`] object, or tuples, arrays, slices and options
/// of them, nested at will. An object may appear more than once.
///
/// Order and nesting are part of the key: `(a, b)`, `(b, a)` and `(a, (b,))` all differ, while a
/// tuple, an array and a slice of the same objects are the same.
///
/// It cannot be implemented directly: implement [`Anchored`] for a type of your own.
pub trait WeakParts: sealed::Walk {}

impl<W: sealed::Walk> WeakParts for W {}

mod sealed {
    use crate::Anchor;

    /// One item of the flattened sequence.
    #[derive(Debug)]
    pub enum Symbol<'a> {
        Anchor(&'a Anchor),
        /// The start of a group with this many members.
        Group(usize),
    }

    pub trait Walk {
        /// Calls `visit` with each symbol in order.
        fn walk(&self, visit: &mut impl FnMut(Symbol<'_>));
    }
}
use sealed::{Symbol, Walk};

impl<T: Anchored> Walk for T {
    #[inline]
    fn walk(&self, visit: &mut impl FnMut(Symbol<'_>)) {
        visit(Symbol::Anchor(self.anchor()));
    }
}

impl<W: Walk> Walk for &[W] {
    #[inline]
    fn walk(&self, visit: &mut impl FnMut(Symbol<'_>)) {
        visit(Symbol::Group(self.len()));
        self.iter().for_each(|member| member.walk(visit));
    }
}

impl<W: Walk, const N: usize> Walk for [W; N] {
    #[inline]
    fn walk(&self, visit: &mut impl FnMut(Symbol<'_>)) {
        self.as_slice().walk(visit);
    }
}

impl<W: Walk> Walk for Option<W> {
    #[inline]
    fn walk(&self, visit: &mut impl FnMut(Symbol<'_>)) {
        self.as_slice().walk(visit);
    }
}

macro_rules! walk_tuples {
    ($($length:literal: $($member:ident $index:tt)*;)+) => {$(
        impl<$($member: Walk),*> Walk for ($($member,)*) {
            #[inline]
            fn walk(&self, visit: &mut impl FnMut(Symbol<'_>)) {
                visit(Symbol::Group($length));
                $(self.$index.walk(visit);)*
            }
        }
    )+};
}
walk_tuples! {
    0: ;
    1: A 0;
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
    5: A 0 B 1 C 2 D 3 E 4;
    6: A 0 B 1 C 2 D 3 E 4 F 5;
}

#[inline]
pub(crate) fn hash(weak: &impl WeakParts, hasher: &mut impl Hasher) {
    weak.walk(&mut |symbol| match symbol {
        Symbol::Anchor(anchor) => hasher.write_usize(Arc::as_ptr(&anchor.0).addr()),
        Symbol::Group(length) => hasher.write_usize(length),
    });
}

/// The most heap that an entry needs in order to remember `weak` and be found from its anchors.
pub(crate) fn bytes(weak: &impl WeakParts) -> usize {
    let mut bytes = 0;
    weak.walk(&mut |symbol| {
        let is_anchor = matches!(symbol, Symbol::Anchor(_));
        bytes += size_of::<Part>() + usize::from(is_anchor) * Dependents::BYTES_PER_ENTRY;
    });
    bytes
}

/// The sequence as an entry stores it. It holds each anchor's table, and not the anchor, which
/// is what makes the key weak.
pub(crate) struct Parts(Box<[Part]>);

enum Part {
    Anchor(Arc<Dependents>),
    Group(usize),
}

impl Parts {
    pub(crate) fn new(weak: &impl WeakParts) -> Self {
        let mut parts = Vec::new();
        weak.walk(&mut |symbol| {
            parts.push(match symbol {
                Symbol::Anchor(anchor) => Part::Anchor(Arc::clone(&anchor.0)),
                Symbol::Group(length) => Part::Group(length),
            });
        });
        Self(parts.into())
    }

    /// Whether `weak` flattens to the same sequence. There is no need to check that both end
    /// together: groups state their lengths, so no whole sequence is a prefix of another.
    #[inline]
    pub(crate) fn matches(&self, weak: &impl WeakParts) -> bool {
        let (mut parts, mut same) = (self.0.iter(), true);
        weak.walk(&mut |symbol| {
            same &= match (symbol, parts.next()) {
                (Symbol::Anchor(anchor), Some(Part::Anchor(kept))) => Arc::ptr_eq(&anchor.0, kept),
                (Symbol::Group(length), Some(Part::Group(kept))) => length == *kept,
                _ => false,
            };
        });
        same
    }

    pub(crate) fn anchors(&self) -> impl Iterator<Item = &Dependents> {
        self.0.iter().filter_map(|part| match part {
            Part::Anchor(dependents) => Some(&**dependents),
            Part::Group(_) => None,
        })
    }
}

#[cfg(all(test, not(plimsoll_loom)))]
mod tests {
    use super::*;
    use crate::Anchor;

    /// A lookup compares only parts whose hashes collide, which no test can arrange.
    #[test]
    fn parts_match_only_the_same_anchors_in_the_same_groups() {
        let (a, b) = (&Anchor::new(), &Anchor::new());
        let parts = Parts::new(&(a, b));
        assert!(parts.matches(&(a, b)));
        assert!(!parts.matches(&(a, a)) && !parts.matches(&(b, b)) && !parts.matches(&a));
        assert!(!parts.matches(&(a, b, b)) && !parts.matches(&(a, (b, b))));
    }
}
