//! Making buffers, and copying between them and the caller's memory.
#![allow(unsafe_code, reason = "the caller's memory is known only by an address and strides")]

use std::ptr;

use plimsoll::{DType, Error, Result, TensorType};
use smallvec::SmallVec;

use super::buffers::Buffer;
use super::client::Client;
use super::statuses::Event;
use crate::array::Array;
use crate::element_types;
use crate::ffi::{Lent, List, Out, Unused, entries};
use crate::strides::Strides;

/// `PJRT_Buffer_MemoryLayout`. Both members of its union start with a header and a list.
#[repr(C)]
pub(super) struct Layout {
    headers: [Unused; 4],
    /// The axes from the fastest to the slowest, or the strides.
    list: List<i64>,
    tile_shapes: [Unused; 2],
    tile_count: Unused,
    kind: u32,
}

impl Layout {
    const TILED: u32 = 0;

    fn strides<'a>(&self, ty: &'a TensorType) -> Result<Strides<'a>> {
        // SAFETY: a tiled layout has its number of tiles.
        if self.kind != Self::TILED || unsafe { self.tile_count.assume_init() } != 0 {
            return Err(Error::unsupported("a layout may only give the order of the axes"));
        }
        Strides::in_order(ty, self.list.get()?)
    }
}

/// Checks the caller's description of a new buffer.
fn tensor_type(
    client: &Client,
    code: u32,
    sizes: &[i64],
    layout: &Lent<Layout>,
) -> Result<TensorType> {
    let Some(dtype) = element_types::from_code(code)? else {
        // A program ignores what it is given for a token, so any array will do.
        return Ok(TensorType::new(DType::Bool, [0]));
    };
    let shape = sizes.iter().map(|&size| usize::try_from(size));
    let shape = shape.collect::<Result<SmallVec<[_; 4]>, _>>();
    let shape =
        shape.map_err(|_| Error::invalid(format!("the shape {sizes:?} has a negative size")))?;
    let ty = TensorType::new(dtype, shape);
    ty.check(client.backend.runtime.limits())?;
    if let Some(layout) = layout.optional()
        && layout.strides(&ty)? != Strides::row_major(&ty)
    {
        return Err(Error::unsupported(
            "every array is row-major, and no other layout is supported",
        ));
    }
    Ok(ty)
}

entries! {
    /// It always copies, so that the ledger counts every array, and none changes under a program.
    FromHost = "Client_BufferFromHostBuffer" (
        client: Lent<Client>,
        data: *const u8,
        element_type: u32,
        dimensions: List<i64>,
        strides: List<i64>,
        _semantics: Unused<u32>,
        _device_and_memory: [Unused; 2],
        layout: Lent<Layout>,
        done: Out<*const Event>,
        buffer: Out<*const Buffer>,
    ) {
        let client = client.get()?;
        let ty = tensor_type(client, *element_type, dimensions.get()?, layout)?;
        let strides = Strides::given(&ty, strides.get()?)?;
        if data.is_null() && ty.bytes() > 0 {
            return Err(Error::invalid(format!("the pointer to the elements of {ty} is null")));
        }
        let mut tensor = client.backend.zeros(&ty)?;
        let bytes = tensor.bytes_mut();
        strides.for_each_run(|range, offset| {
            let run = &mut bytes[range];
            // SAFETY: the caller has an element at every offset that its shape and strides give.
            unsafe { ptr::copy_nonoverlapping(data.offset(offset), run.as_mut_ptr(), run.len()) };
        });
        if ty.dtype().bits() < 8 {
            // Each such element has a byte, in which the kernels expect no other bit to be set.
            let (is_bool, mask) = (ty.dtype().bits() == 1, (1 << ty.dtype().bits()) - 1);
            bytes.iter_mut().for_each(|x| *x = if is_bool { u8::from(*x != 0) } else { *x & mask });
        }
        buffer.write(Buffer::hand_over(client, Array::new(&client.backend, tensor)?));
        done.write(Event::hand_over(Ok(())));
    }

    Zeros = "Client_CreateUninitializedBuffer" (
        client: Lent<Client>,
        dimensions: List<i64>,
        element_type: u32,
        layout: Lent<Layout>,
        _device_and_memory: [Unused; 2],
        buffer: Out<*const Buffer>,
    ) {
        let client = client.get()?;
        let ty = tensor_type(client, *element_type, dimensions.get()?, layout)?;
        let array = Array::new(&client.backend, client.backend.zeros(&ty)?)?;
        buffer.write(Buffer::hand_over(client, array));
    }

    /// With no destination, it only says how large one must be.
    ToHost = "Buffer_ToHostBuffer" (
        buffer: Lent<Buffer>,
        layout: Lent<Layout>,
        destination: *mut u8,
        room: Out<usize>,
        done: Out<*const Event>,
    ) {
        let tensor = buffer.get()?.array.read()?;
        let (ty, bytes) = (tensor.ty(), tensor.bytes());
        if destination.is_null() {
            room.write(bytes.len());
        } else {
            // SAFETY: a caller that gives a destination gives its size.
            let room = unsafe { room.assume_init() };
            if room < bytes.len() {
                let needed = bytes.len();
                return Err(Error::invalid(format!("{ty} has {needed} bytes, and there is room for {room}")));
            }
            let strides = layout.optional().map(|layout| layout.strides(ty)).transpose()?;
            strides.unwrap_or_else(|| Strides::row_major(ty)).for_each_run(|range, offset| {
                let run = &bytes[range];
                // SAFETY: the strides are dense, so they stay within the bytes that were just checked.
                unsafe { ptr::copy(run.as_ptr(), destination.offset(offset), run.len()) };
            });
        }
        // A caller that asks only for the size destroys no event.
        let is_copy = !destination.is_null() || bytes.is_empty();
        done.write(if is_copy { Event::hand_over(Ok(())) } else { ptr::null() });
    }
}
