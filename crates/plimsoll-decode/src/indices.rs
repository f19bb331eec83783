//! The numbers by which a visitor is told of values, regions and locations.

macro_rules! indices {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub(crate) usize);

        impl $name {
            /// The number, counted from 0, for side tables.
            pub fn get(self) -> usize {
                self.0
            }
        }
    )*};
}

indices! {
    /// Identifies a [`Value`](crate::Value).
    ValueIndex,
    /// Identifies a [`Region`](crate::Region).
    RegionIndex,
    /// Identifies a recorded location.
    LocationIndex
}
