//! Questions about a buffer, and the end of its life.

use std::sync::Arc;

use plimsoll::DType;

use super::client::Client;
use super::statuses::Event;
use crate::array::Array;
use crate::element_types;
use crate::ffi::{Lent, Out, Owned, Unused, View, entries, hand_over};

/// `PJRT_Buffer`.
#[derive(Debug)]
pub(super) struct Buffer {
    pub(super) array: Array,
    client: Arc<Client>,
}

impl Buffer {
    pub(super) fn hand_over(client: &Client, array: Array) -> *const Self {
        hand_over(Self { array, client: client.share() })
    }
}

entries! {
    Destroy = "Buffer_Destroy" (buffer: Owned<Buffer>) {
        buffer.take();
    }

    ElementType = "Buffer_ElementType" (buffer: Lent<Buffer>, code: Out<u32>) {
        code.write(element_types::to_code(buffer.get()?.array.dtype)?);
    }

    /// `Buffer_UnpaddedDimensions` too.
    Dimensions = "Buffer_Dimensions" (buffer: Lent<Buffer>, dimensions: Out<View<i64>>) {
        dimensions.write(View::of(&buffer.get()?.array.dimensions));
    }

    DynamicDimensions = "Buffer_DynamicDimensionIndices" (_buffer: Unused, axes: Out<View<usize>>) {
        axes.write(View::of(&[]));
    }

    Size = "Buffer_OnDeviceSizeInBytes" (buffer: Lent<Buffer>, bytes: Out<usize>) {
        let Array { dtype, dimensions, .. } = &buffer.get()?.array;
        bytes.write(dimensions.iter().product::<i64>() as usize * dtype.map_or(0, DType::width));
    }

    /// `Buffer_Memory` too.
    Device = "Buffer_Device" (buffer: Lent<Buffer>, device: Out<*const Client>) {
        device.write(buffer.get()?.client.address());
    }

    Delete = "Buffer_Delete" (buffer: Lent<Buffer>) {
        buffer.get()?.array.delete();
    }

    IsDeleted = "Buffer_IsDeleted" (buffer: Lent<Buffer>, is_deleted: Out<bool>) {
        is_deleted.write(buffer.get()?.array.is_deleted());
    }

    /// `Buffer_CopyToDevice` too.
    Duplicate = "Buffer_CopyToMemory" (buffer: Lent<Buffer>, to: Lent<Client>, copy: Out<*const Buffer>) {
        let (original, client) = (&buffer.get()?.array, to.get()?);
        let array = match original.dtype {
            Some(_) => Array::new(&client.backend, client.backend.copy_of(&*original.read()?)?)?,
            None => Array::token(&client.backend)?,
        };
        copy.write(Buffer::hand_over(client, array));
    }

    /// Saying so lets NumPy view a buffer, where it would otherwise copy it.
    IsOnCpu = "Buffer_IsOnCpu" (_buffer: Unused, is_on_cpu: Out<bool>) {
        is_on_cpu.write(true);
    }

    ReadyEvent = "Buffer_ReadyEvent" (buffer: Lent<Buffer>, event: Out<*const Event>) {
        event.write(Event::hand_over(buffer.get()?.array.read().map(drop)));
    }

    /// `Buffer_OpaqueDeviceMemoryDataPointer` too.
    Address = "Buffer_UnsafePointer" (buffer: Lent<Buffer>, address: Out<*const u8>) {
        address.write(buffer.get()?.array.read()?.bytes().as_ptr());
    }

    BeginView = "Buffer_IncreaseExternalReferenceCount" (buffer: Lent<Buffer>) {
        buffer.get()?.array.begin_view()?;
    }

    EndView = "Buffer_DecreaseExternalReferenceCount" (buffer: Lent<Buffer>) {
        buffer.get()?.array.end_view()?;
    }
}
