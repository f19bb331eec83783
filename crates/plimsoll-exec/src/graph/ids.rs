//! Typed indices, and the vectors that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use get_size2::GetSize;
use plimsoll_tensor::Allowance;

/// An index that fits only one kind of [`Table`].
pub(crate) trait Id: Copy {
    fn new(index: usize) -> Self;

    fn index(self) -> usize;
}

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $name(u32);

        impl GetSize for $name {}

        impl Id for $name {
            fn new(index: usize) -> Self {
                Self(index.try_into().expect("memory runs out before the ids do"))
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids!(BufferId, BlockId);

impl BufferId {
    /// The buffer of every graph that holds its immediates. An empty tensor is an empty part of it.
    pub(crate) const IMMEDIATES: Self = Self(0);
}

impl BlockId {
    /// The block that a run starts in.
    pub(crate) const MAIN: Self = Self(0);
}

/// One `T` for each id.
#[derive(Debug)]
pub(crate) struct Table<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> Table<I, T> {
    pub(crate) fn push(&mut self, item: T) -> I {
        // By a quarter, where a vector would double: these are the planner's largest tables.
        if self.0.len() == self.0.capacity() {
            let more = self.0.len() / 4 + 1;
            Allowance::grow(&mut self.0, more);
        }
        self.0.push(item);
        I::new(self.0.len() - 1)
    }

    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = I> + use<I, T> {
        (0..self.0.len()).map(I::new)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.ids().zip(&self.0)
    }

    pub(crate) fn get(&self, id: I) -> Option<&T> {
        self.0.get(id.index())
    }

    /// The items that were pushed after the first `count`.
    pub(crate) fn since(&self, count: usize) -> &[T] {
        &self.0[count..]
    }

    pub(crate) fn into_iter(self) -> impl Iterator<Item = (I, T)> {
        self.ids().zip(self.0)
    }

    /// A side table: something more for each of the same ids.
    pub(crate) fn map<U>(&self, mut make: impl FnMut(I, &T) -> U) -> Table<I, U> {
        Table(self.iter().map(|(id, item)| make(id, item)).collect(), PhantomData)
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
