//! A cache beside a plain list that does the same job, compared after every operation.
//!
//! The property test and the fuzz target both drive it. The list never allocates after it is made,
//! so the fuzz target can attribute every other byte to the cache.

use std::sync::Arc;
use std::{array, panic};

use plimsoll_cache::{Anchor, Cache, Error, Stats};

const ANCHORS: usize = 5;

/// A strong key and a value both hold a clone of one token, whose count shows how many are alive.
type Token = Arc<()>;
type Subject = Cache<(u8, Token), (u64, Box<[u8]>, Token)>;

/// Up to three of the anchors, by number, and a strong part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Name {
    weak: [Option<usize>; 3],
    strong: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Op {
    Get(Name),
    Insert {
        name: Name,
        weight: usize,
    },
    Fail(Name),
    Panic(Name),
    /// Drops an anchor and puts a new one in its place.
    Kill(usize),
    Evict(usize),
    EvictOldest,
    Clear,
}

impl Op {
    pub(crate) fn from_bytes([kind, weak, strong, size]: [u8; 4]) -> Self {
        let (anchor, count) = (usize::from(weak) % ANCHORS, usize::from(weak >> 6));
        let part =
            |place| (place < count).then_some((anchor + place * usize::from(weak & 1)) % ANCHORS);
        let name = Name { weak: array::from_fn(part), strong: strong % 4 };
        match kind % 32 {
            0..18 => Self::Insert { name, weight: usize::from(size).pow(2) / 8 },
            18..24 => Self::Get(name),
            24 => Self::Fail(name),
            25 => Self::Panic(name),
            26..28 => Self::Kill(anchor),
            28 => Self::Evict(anchor),
            31 if size < 64 => Self::Clear,
            _ => Self::EvictOldest,
        }
    }
}

struct Row {
    name: Name,
    serial: u64,
    bytes: usize,
}

/// What the cache should hold and report. Rows are least recently used first.
struct List {
    rows: Vec<Row>,
    stats: Stats,
    empty_bytes: usize,
    max_bytes: usize,
    max_entries: usize,
}

impl List {
    fn look_up(&mut self, name: Name) -> Option<u64> {
        let Some(place) = self.rows.iter().position(|row| row.name == name) else {
            self.stats.misses += 1;
            return None;
        };
        self.stats.hits += 1;
        self.rows[place..].rotate_left(1);
        self.rows.last().map(|row| row.serial)
    }

    fn insert(&mut self, row: Row) {
        if self.max_entries == 0 || self.empty_bytes + row.bytes > self.max_bytes {
            self.stats.evictions.too_large += 1;
            return;
        }
        if self.rows.len() == self.max_entries {
            self.rows.remove(0);
            self.stats.evictions.entry_limit += 1;
        }
        while self.bytes() + row.bytes > self.max_bytes {
            self.rows.remove(0);
            self.stats.evictions.byte_limit += 1;
        }
        self.rows.push(row);
    }

    fn remove_users_of(&mut self, anchor: usize) -> u64 {
        self.rows.extract_if(.., |row| row.name.weak.contains(&Some(anchor))).count() as u64
    }

    fn bytes(&self) -> usize {
        self.empty_bytes + self.rows.iter().map(|row| row.bytes).sum::<usize>()
    }
}

pub(crate) struct Trial {
    cache: Subject,
    anchors: [Anchor; ANCHORS],
    token: Token,
    list: List,
}

impl Trial {
    /// Also returns the heap that the empty cache really takes, if an allocator is counting.
    pub(crate) fn new(max_bytes: usize, max_entries: u8) -> (Self, usize) {
        let max_entries = usize::from(max_entries);
        let before = plimsoll_gauge::live_bytes();
        let builder = Subject::builder().max_bytes(max_bytes).max_entries(max_entries);
        let cache = builder.weigher(|_, value| value.1.len()).build();
        let empty_heap = plimsoll_gauge::live_bytes() - before;
        let (rows, stats) = (Vec::with_capacity(max_entries), cache.stats());
        let list = List { rows, stats, empty_bytes: stats.bytes, max_bytes, max_entries };
        (Self { cache, anchors: Default::default(), token: Token::default(), list }, empty_heap)
    }

    /// Applies `op` to both sides and returns the bytes that the cache reports.
    pub(crate) fn apply(&mut self, op: Op) -> usize {
        let Self { cache, anchors, token, list } = self;
        let weak = |name: Name| name.weak.map(|part| part.map(|anchor| &anchors[anchor]));
        let key = |name: Name| (name.strong, token.clone());
        match op {
            Op::Get(name) => {
                let found = cache.get(weak(name), &key(name));
                assert_eq!(found.map(|value| value.0), list.look_up(name));
            }
            Op::Insert { name, weight } => {
                let serial = list.stats.misses;
                let compute = || (serial, vec![0; weight].into(), token.clone());
                let value = cache.get_or_insert_with(weak(name), &key(name), compute).unwrap();
                let expected = list.look_up(name).unwrap_or_else(|| {
                    let bytes = weight + Subject::entry_overhead(weak(name));
                    list.insert(Row { name, serial, bytes });
                    serial
                });
                assert_eq!(value.0, expected);
            }
            Op::Fail(name) => {
                let found = cache.try_get_or_insert_with(weak(name), &key(name), || Err(()));
                assert_eq!(found.map(|value| value.0), list.look_up(name).ok_or(Error::Failed(())));
            }
            Op::Panic(name) => {
                // This unwinds without calling the panic hook, which a fuzzer takes for a finding.
                let unwind = || panic::resume_unwind(Box::new(()));
                let call = || cache.get_or_insert_with(weak(name), &key(name), unwind).unwrap().0;
                assert_eq!(
                    panic::catch_unwind(panic::AssertUnwindSafe(call)).ok(),
                    list.look_up(name)
                );
            }
            Op::Kill(anchor) => {
                anchors[anchor] = Anchor::new();
                list.stats.evictions.key_died += list.remove_users_of(anchor);
            }
            Op::Evict(anchor) => {
                let count = list.remove_users_of(anchor);
                list.stats.evictions.requested += count;
                assert_eq!(cache.evict(&anchors[anchor]) as u64, count);
            }
            Op::EvictOldest => {
                let oldest = (!list.rows.is_empty()).then(|| list.rows.remove(0).bytes);
                list.stats.evictions.requested += u64::from(oldest.is_some());
                assert_eq!(cache.evict_oldest(), oldest);
            }
            Op::Clear => {
                list.stats.evictions.requested += list.rows.drain(..).count() as u64;
                cache.clear();
            }
        }
        // This comes first: no call to the cache may be needed for keys and values to be dropped.
        assert_eq!(Arc::strong_count(token) - 1, 2 * list.rows.len(), "keys and values alive");
        (list.stats.entries, list.stats.bytes) = (list.rows.len(), list.bytes());
        assert_eq!(cache.stats(), list.stats);
        let order = list.rows.iter().map(|row| row.name.strong);
        assert!(cache.keys().iter().map(|key| key.0).eq(order), "the order of recency");
        list.stats.bytes
    }
}
