//! What plimsoll's threads share: the worker [`Pool`], the byte [`Ledger`], a [`Canceller`] and
//! the [`Watch`] that polls it, the [`FloatMode`], and the [`primitives`] that loom can swap.
//!
//! This crate is internal to plimsoll. It offers no API to users and may change in any release,
//! but for what the other crates export as their own.

mod allowance;
mod cancel;
mod demand;
mod float_mode;
mod ledger;
mod pool;
pub mod primitives;
#[cfg(feature = "simd")]
pub mod simd;
mod watch;

pub use allowance::Allowance;
pub use cancel::Canceller;
pub use demand::Demand;
pub use float_mode::{FloatMode, Subnormals};
pub use ledger::{Ledger, Owner, Reclaim, Refusal, Reservation, Usage};
pub use pool::{Pool, Team};
pub use watch::{Stopped, Watch};
