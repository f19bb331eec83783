//! Compiling and running. One object stands for an executable and for its loaded form.
#![allow(unsafe_code, reason = "the lists of a run have their lengths in other fields")]

use std::sync::Arc;

use plimsoll::{Error, Result, TensorType};

use super::buffers::Buffer;
use super::client::Client;
use super::device::signed;
use super::statuses::Event;
use crate::element_types;
use crate::executable::{Executable, Few, Footprint};
use crate::ffi::{Deleter, Items, Lent, List, Out, Owned, Unused, View, entries, hand_over, keep};

/// The protocol buffer of a `DeviceAssignment` with one replica of one computation, on device 0.
const ASSIGNMENT: [u8; 9] = [0x08, 1, 0x10, 1, 0x1a, 3, 0x0a, 1, 0];

/// `PJRT_Executable` and `PJRT_LoadedExecutable`.
#[derive(Debug)]
pub(super) struct Handle {
    executable: Executable,
    /// The results' types, in the three lists that C reads.
    element_types: Box<[u32]>,
    ranks: Box<[usize]>,
    dimensions: Box<[i64]>,
    this: std::sync::Weak<Self>,
    client: Arc<Client>,
}

/// `PJRT_Program`.
#[repr(C)]
pub(super) struct Program {
    header: [Unused; 2],
    code: List<u8>,
    format: List<u8>,
}

/// `PJRT_ExecuteOptions`, as far as it is read.
#[repr(C)]
pub(super) struct Options {
    header: [Unused; 2],
    transfers: [Unused; 4],
    launch: Unused<i32>,
    /// The slots of the arguments that are not donated this time.
    kept: List<i64>,
}

/// The slots that `options` keeps from being donated. An old caller's options have none.
fn kept(options: &Items<usize>) -> Result<&[i64]> {
    // SAFETY: the struct starts with its size, and is read as a whole only if it is that long.
    unsafe {
        if options.is_null() || options.get(1)?[0] < size_of::<Options>() {
            return Ok(&[]);
        }
        (*options.room(1)?.cast::<Options>()).kept.get()
    }
}

entries! {
    /// XLA's compile options are not read: none of them applies.
    Compile = "Client_Compile" (
        client: Lent<Client>,
        program: Lent<Program>,
        _options: [Unused; 2],
        loaded: Out<*const Handle>,
    ) {
        let (client, program) = (client.get()?, program.get()?);
        if program.format.get()? != b"mlir" {
            let format = String::from_utf8_lossy(program.format.get()?);
            return Err(Error::unsupported(format!("a program's format must be `mlir`, not `{format}`")));
        }
        let executable = Executable::compile(&client.backend, program.code.get()?)?;
        let types = executable.result_types()?;
        let codes = types.iter().map(|ty| element_types::to_code(ty.as_ref().map(TensorType::dtype)));
        let shapes = types.iter().map(|ty| ty.as_ref().map_or(&[][..], TensorType::shape));
        let element_types = codes.collect::<Result<_>>()?;
        loaded.write(hand_over(Arc::new_cyclic(|this| Handle {
            executable,
            element_types,
            ranks: shapes.clone().map(<[_]>::len).collect(),
            dimensions: shapes.flatten().map(|&size| size as i64).collect(),
            this: this.clone(),
            client: client.share(),
        })));
    }

    /// Each list has an item for each device.
    Execute = "LoadedExecutable_Execute" (
        loaded: Lent<Handle>,
        options: Items<usize>,
        argument_lists: Lent<Items<Lent<Buffer>>>,
        device_count: usize,
        argument_count: usize,
        result_lists: Lent<Items<*const Buffer>>,
        events: Items<*const Event>,
    ) {
        let Handle { executable, client, .. } = loaded.get()?;
        if *device_count != 1 {
            return Err(Error::invalid(format!("there is one device, not {device_count}")));
        }
        let arguments = match *argument_count {
            0 => &[],
            // SAFETY: that is the length of each of the lists.
            count => unsafe { argument_lists.get()?.get(count)? },
        };
        let arrays = arguments.iter().map(|buffer| Ok(&buffer.get()?.array));
        let arrays = arrays.collect::<Result<Few<_>>>()?;
        // SAFETY: the caller makes room for every result.
        let results = unsafe { result_lists.get()?.room(executable.result_count())? };

        let made = executable.run(&client.backend, &arrays, kept(options)?)?;
        for (index, array) in made.into_iter().enumerate() {
            // SAFETY: there is one array for each result.
            unsafe { results.cast::<*const Buffer>().add(index).write(Buffer::hand_over(client, array)) };
        }
        if !events.is_null() {
            // SAFETY: a caller that wants events makes room for one for each device.
            unsafe { events.room(1)?.cast::<*const Event>().write(Event::hand_over(Ok(()))) };
        }
    }

    /// `Executable_Destroy` too.
    Destroy = "LoadedExecutable_Destroy" (loaded: Owned<Handle>) {
        loaded.take();
    }

    Share = "LoadedExecutable_GetExecutable" (loaded: Lent<Handle>, executable: Out<*const Handle>) {
        let share = loaded.get()?.this.upgrade().expect("a handle that can be reached is alive");
        executable.write(hand_over(share));
    }

    Delete = "LoadedExecutable_Delete" (loaded: Lent<Handle>) {
        loaded.get()?.executable.delete();
    }

    IsDeleted = "LoadedExecutable_IsDeleted" (loaded: Lent<Handle>, is_deleted: Out<bool>) {
        is_deleted.write(loaded.get()?.executable.is_deleted());
    }

    Devices = "LoadedExecutable_AddressableDevices" (loaded: Lent<Handle>, devices: Out<View<usize>>) {
        devices.write(loaded.get()?.client.as_list());
    }

    /// The one device is replica 0 of partition 0.
    LogicalIds = "LoadedExecutable_AddressableDeviceLogicalIds" (_loaded: Unused, ids: Out<View<[i32; 2]>>) {
        ids.write(View::of(&[[0, 0]]));
    }

    Assignment = "LoadedExecutable_GetDeviceAssignment" (
        _loaded: Unused,
        bytes: Out<View<u8>>,
        owner: Out<usize>,
        deleter: Out<Deleter>,
    ) {
        bytes.write(View::of(&ASSIGNMENT));
        owner.write(0);
        deleter.write(keep);
    }

    Name = "Executable_Name" (_executable: Unused, name: Out<View<u8>>) {
        name.write(View::text("main"));
    }

    /// `Executable_NumPartitions` too.
    Replicas = "Executable_NumReplicas" (_executable: Unused, count: Out<usize>) {
        count.write(1);
    }

    OutputCount = "Executable_NumOutputs" (executable: Lent<Handle>, count: Out<usize>) {
        count.write(executable.get()?.ranks.len());
    }

    OutputTypes = "Executable_OutputElementTypes" (executable: Lent<Handle>, codes: Out<View<u32>>) {
        codes.write(View::of(&executable.get()?.element_types));
    }

    OutputDimensions = "Executable_OutputDimensions" (
        executable: Lent<Handle>,
        count: Out<usize>,
        dimensions: Out<*const i64>,
        ranks: Out<*const usize>,
    ) {
        let executable = executable.get()?;
        count.write(executable.ranks.len());
        dimensions.write(executable.dimensions.as_ptr());
        ranks.write(executable.ranks.as_ptr());
    }

    CodeSize = "Executable_SizeOfGeneratedCodeInBytes" (executable: Lent<Handle>, bytes: Out<i64>) {
        bytes.write(executable.get()?.executable.footprint().map_or(0, |it| signed(it.code)));
    }

    MemoryStats = "Executable_GetCompiledMemoryStats" (executable: Lent<Handle>, on_device: Out<[i64; 5]>)
    optional (on_host: Out<[i64; 5]>, peak_and_total: Out<[i64; 2]>, of_allocations: Out<[i64; 3]>) {
        let Footprint { code, arguments, results, aliased, arena } = executable.get()?.executable.footprint()?;
        let peak = code + arguments + results - aliased + arena;
        on_device.write([code, arguments, results, aliased, arena].map(signed));
        on_host.write([0; 5]);
        peak_and_total.write([signed(peak); 2]);
        of_allocations.write([peak, peak - arena, arena].map(signed));
    }
}
