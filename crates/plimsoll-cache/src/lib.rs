//! A concurrent LRU cache with a byte budget, whose entries go when any of their weak keys dies.
//!
//! A cache keyed by an object usually keeps that object, and all it owns, alive. Here a key has
//! two parts: any number of **weak** ones, compared by identity and never kept alive, and a
//! **strong** one, compared by value. When a weak part is dropped, its entries are dropped with it.
//!
//! ```
//! use plimsoll_cache::{Cache, Key};
//!
//! let cache = Cache::<usize, String>::builder()
//!     .max_bytes(1 << 20)
//!     .weigher(|_width, page| page.capacity())
//!     .build();
//! let text = Key::new("a long document");
//! let font = Key::new("a large font");
//!
//! let page = cache.get_or_insert_with((&text, &font), &80, || format!("{:^80}", *text))?;
//! assert_eq!(cache.get((&text, &font), &80), Some(page));
//!
//! drop(font);
//! assert_eq!(cache.stats().entries, 0);
//! # Ok::<(), plimsoll_cache::Cycle>(())
//! ```
//!
//! Wrap a value in a [`Key`], or give a type of your own an [`Anchor`] field.
//!
//! # Guarantees
//!
//! - **Prompt release.** The entries of a weak key, in every cache, are dropped before its drop
//!   returns, in time proportional to their number. [`Anchor`] gives the two exceptions.
//! - **A real budget.** [`Stats::bytes`] covers the cache's own tables and never passes
//!   [`Builder::max_bytes`]. A value too large for it is returned and not kept.
//! - **One computation for a key at a time.** Other threads wait for its value. Errors and panics
//!   are not cached, and a wait that could never end is a [`Cycle`] error.
//! - **None of your code runs under a lock**: not `Hash`, `Eq`, `Clone` or `Drop`, the weigher or
//!   the computation. Any of them may panic, block or use the cache.
//! - **A hit allocates nothing.** Recency is exact on one thread, and close to it across threads.
//!
//! # A value that owns its weak key
//!
//! Such a key cannot die while the entry exists. The entry still counts against the limits, and
//! goes when it is evicted or the cache is dropped, so this is bounded but wasteful. Let values
//! share what they need of a key's contents, and not the key.
#![forbid(unsafe_code)]

// How it works
//
// An entry is one `Arc` that up to three kinds of table point to:
//
//     Cache ──▶ Store ─┬─▶ Index: by hash, in shards ──▶ Entry ◀── Dependents ◀── Anchor
//                      └─▶ Lru: by time of last use ───▶   │        (one table     (in each
//                 ▲                                        │       for each anchor)  weak key)
//                 └────────────────────────────────────────┘
//
// An entry points back to its store, and to the `Dependents` of its anchors, but never to an
// `Anchor`. So it keeps no weak key alive, and a dying key can find its entries and remove them.
// The back pointers make reference cycles, which removing the entry breaks. Dropping a cache
// removes every entry.
//
// Read in this order:
//
// - `cache`: a lookup from start to end.
// - `index` and `clock`: all that a hit touches.
// - `computation` and `in_flight`: a miss, and the threads that wait for it.
// - `store`: admission, eviction and the order of the locks.
// - `anchor`, `weak_parts` and `release`: weak keys, and what their death sets off.
// - `table`: why an entry can be charged for its share of the tables in advance.

mod anchor;
mod builder;
mod cache;
mod clock;
mod computation;
mod entry;
mod error;
mod in_flight;
mod index;
mod registry;
mod release;
mod stats;
mod store;
mod sync;
mod table;
mod weak_parts;

pub use anchor::{Anchor, Anchored, Key};
pub use builder::Builder;
pub use cache::Cache;
pub use error::{Cycle, Error};
pub use registry::Registry;
pub use stats::{Evictions, Stats};
pub use weak_parts::WeakParts;
