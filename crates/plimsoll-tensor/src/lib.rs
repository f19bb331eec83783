//! The data that every plimsoll crate shares: element types, shapes, counted buffers, constant
//! blobs, tensor [`files`], and the one [`Error`] and [`Limits`]. It knows nothing of programs.
#![forbid(unsafe_code)]

mod blob;
mod buffer;
mod dtype;
mod element;
mod error;
pub mod files;
mod limits;
mod tensor;
mod types;

pub use blob::{Blob, BlobId, BlobStore, BlobWriter};
pub use buffer::Buffer;
pub use dtype::DType;
pub use element::{Bool, C64, C128, Element};
pub use error::{Error, ErrorKind, Result};
pub use half::{bf16, f16};
pub use limits::Limits;
#[doc(hidden)]
pub use num_complex::{Complex32, Complex64};
pub use plimsoll_sync::{Ledger, Owner, Reservation};
pub use tensor::Tensor;
pub use types::{DYNAMIC, Dims, TensorType};
