//! Tensor files: safetensors, npy and npz, and for reading Flax's msgpack and Hugging Face's shards.
//!
//! A [`TensorFile`] holds only a file's headers. Each tensor is streamed, when it is asked for,
//! straight into the buffer that keeps it. [`save`] writes a file whole or not at all.

mod atomic;
mod cast;
mod destination;
mod entry;
mod foreign;
mod format;
mod headers;
mod msgpack;
mod npy;
mod npz;
mod reader;
mod safetensors;
mod shards;
mod spliced;
mod transfer;
mod watched;
mod writer;

#[doc(hidden)]
pub use atomic::AtomicFile;
#[doc(hidden)]
pub use cast::cast as cast_element;
pub use entry::{Entry, Named};
pub use reader::TensorFile;
pub use writer::save;
#[doc(hidden)]
pub use writer::{Format, PiecewiseFile};
