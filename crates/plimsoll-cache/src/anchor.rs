//! What makes an object a weak key: an identity, and a drop that evicts its entries.

use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;
use std::{fmt, mem, ptr};

use crate::release::release;
use crate::sync::{Mutex, lock};
use crate::table::Table;

/// The identity of a weak key. Dropping it drops every entry that it is a part of.
///
/// Put one in a type of your own and implement [`Anchored`], or use a [`Key`].
///
/// The entries are gone from their caches when the drop returns, and their strong keys and values
/// have been dropped too, with two exceptions. If another thread is evicting or listing the same
/// entry just then, that thread drops it. And if values own the keys of other entries, in a chain
/// more than 16 long, the deeper ones are dropped just before the outermost drop returns, so that
/// the stack cannot overflow.
#[derive(Default)]
pub struct Anchor(pub(crate) Arc<Dependents>);

impl Anchor {
    /// A new identity, unequal to all others.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Drop for Anchor {
    fn drop(&mut self) {
        // The table is emptied and unlocked first, since evicting an entry locks it again.
        let dependents = mem::take(&mut *lock(&self.0.0));
        let entries: Vec<_> = dependents.into_items().collect();
        // All of them leave their caches before any is dropped, which runs the user's code.
        entries.iter().for_each(|entry| entry.key_died());
        release(entries);
    }
}

impl fmt::Debug for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Anchor({:p})", self.0)
    }
}

/// A type that can be a weak key.
///
/// ```
/// use plimsoll_cache::{Anchor, Anchored, Cache};
///
/// struct Mesh {
///     vertices: Vec<[f32; 3]>,
///     anchor: Anchor,
/// }
///
/// impl Anchored for Mesh {
///     fn anchor(&self) -> &Anchor {
///         &self.anchor
///     }
/// }
///
/// let sizes = Cache::<(), usize>::builder().build();
/// let mesh = Mesh { vertices: vec![[0.0; 3]; 8], anchor: Anchor::new() };
/// assert_eq!(sizes.get_or_insert_with(&mesh, &(), || mesh.vertices.len()), Ok(8));
/// drop(mesh);
/// assert_eq!(sizes.stats().entries, 0);
/// ```
pub trait Anchored {
    /// The anchor that stands for this object.
    fn anchor(&self) -> &Anchor;
}

impl Anchored for Anchor {
    #[inline]
    fn anchor(&self) -> &Anchor {
        self
    }
}

macro_rules! anchored_through {
    ($($pointer:ty),+) => {$(
        impl<T: Anchored + ?Sized> Anchored for $pointer {
            fn anchor(&self) -> &Anchor {
                T::anchor(self)
            }
        }
    )+};
}
anchored_through!(&T, Box<T>, Rc<T>, Arc<T>);

/// A shared value that can be a weak key: an `Arc` whose last drop also drops its cache entries.
#[derive(Debug, Default)]
pub struct Key<T>(Arc<(Anchor, T)>);

impl<T> Key<T> {
    /// Gives `value` a new identity, which its clones share.
    pub fn new(value: T) -> Self {
        Self(Arc::new((Anchor::new(), value)))
    }
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deref for Key<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.1
    }
}

impl<T> Anchored for Key<T> {
    fn anchor(&self) -> &Anchor {
        &self.0.0
    }
}

/// An entry as its anchors see it. One anchor can serve caches of different types, hence a trait.
pub(crate) trait Dependent: std::any::Any + Send + Sync {
    /// Takes the entry out of its cache.
    fn key_died(&self);
}

/// The entries that have one anchor in their key.
///
/// The address of this table is the anchor's identity. Each of the entries holds an `Arc` of it, so
/// a new anchor cannot get the same address, and be taken for the old one, while any of them lives.
#[derive(Default)]
pub(crate) struct Dependents(Mutex<Table<Arc<dyn Dependent>>>);

impl Dependents {
    pub(crate) const BYTES_PER_ENTRY: usize = Table::<Arc<dyn Dependent>>::BYTES_PER_ITEM;

    /// Adds `entry`, unless a key that names this anchor twice has done so already.
    pub(crate) fn add(&self, hash: u64, entry: &Arc<impl Dependent>) {
        let mut table = lock(&self.0);
        if table.find(hash, |other| ptr::addr_eq(&**other, &**entry)).is_none() {
            table.insert(hash, entry.clone());
        }
    }

    pub(crate) fn remove(&self, hash: u64, entry: &impl Dependent) {
        lock(&self.0).remove(hash, |other| ptr::addr_eq(&**other, entry));
    }

    /// Those of the entries that have type `E` and that `wanted` accepts.
    pub(crate) fn select<E: Dependent>(&self, wanted: impl Fn(&E) -> bool) -> Vec<Arc<E>> {
        let table = lock(&self.0);
        let typed = table.iter().filter_map(|entry| {
            let entry: Arc<dyn std::any::Any + Send + Sync> = entry.clone();
            entry.downcast::<E>().ok()
        });
        typed.filter(|entry| wanted(entry)).collect()
    }
}
