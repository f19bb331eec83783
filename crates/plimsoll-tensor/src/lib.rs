//! The data that every plimsoll crate shares: element types, shapes, tensors, constant blobs, and
//! the one [`Error`] and [`Limits`]. It knows nothing of programs. The default feature `files` adds
//! the module that reads and writes tensor files.
//!
//! To use `plimsoll-decode`, `plimsoll-compact` or `plimsoll-exec` without a runtime, start from a
//! [`Ledger`], which counts bytes against a limit, and a [`BlobStore`] for the constants.
//!
//! What these pages do not show is for plimsoll's own crates, and may change in any release.
#![forbid(unsafe_code)]

mod blob;
mod buffer;
mod dtype;
mod element;
mod encoding;
mod error;
#[cfg(feature = "files")]
pub mod files;
mod float_format;
mod limits;
mod pages;
mod tensor;
mod types;

pub use blob::{Blob, BlobStore};
#[doc(hidden)]
pub use blob::{BlobId, BlobWriter};
#[doc(hidden)]
pub use buffer::Buffer;
pub use dtype::DType;
#[doc(hidden)]
pub use dtype::{Kind, Spellings, Tag};
pub use element::{Bool, C64, C128, Element};
#[doc(hidden)]
pub use encoding::{Encoding, Minifloat, regroup};
pub use error::{Error, ErrorKind, Result};
#[doc(hidden)]
pub use float_format::FloatFormat;
pub use half::{bf16, f16};
pub use limits::Limits;
#[doc(hidden)]
pub use num_complex::{Complex32, Complex64};
#[doc(hidden)]
pub use plimsoll_sync::{Allowance, Demand, Reservation, Watch};
pub use plimsoll_sync::{Ledger, Owner, Refusal, Usage};
pub use tensor::Tensor;
#[doc(hidden)]
pub use types::Dims;
pub use types::{DYNAMIC, TensorType};
