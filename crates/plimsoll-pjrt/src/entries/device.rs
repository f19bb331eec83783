//! What the one device and its one memory say of themselves.

use super::client::Client;
use super::named_values::Attribute;
use crate::ffi::{Deleter, Lent, Out, Unused, View, entries, keep};

/// A figure that a device need not give, and whether it has.
#[repr(C)]
pub(super) struct Statistic(i64, bool);

impl Statistic {
    fn of(bytes: Option<usize>) -> Self {
        Self(bytes.map_or(0, signed), bytes.is_some())
    }
}

pub(super) fn signed(bytes: usize) -> i64 {
    i64::try_from(bytes).unwrap_or(i64::MAX)
}

entries! {
    /// Every id and index of a description, a device or a memory.
    Number = "DeviceDescription_Id" (_device: Unused, number: Out<i32>) {
        number.write(0);
    }

    Kind = "DeviceDescription_Kind" (_device: Unused, kind: Out<View<u8>>) {
        kind.write(View::text("plimsoll"));
    }

    /// `DeviceDescription_DebugString` too.
    Label = "DeviceDescription_ToString" (_device: Unused, label: Out<View<u8>>) {
        label.write(View::text("PlimsollDevice(id=0)"));
    }

    /// Its `ToString` and `DebugString` too.
    MemoryKind = "Memory_Kind" (_memory: Unused, kind: Out<View<u8>>) {
        kind.write(View::text("device"));
    }

    DescriptionAttributes = "DeviceDescription_Attributes" (
        _device: Unused,
        count: Out<usize>,
        attributes: Out<*const Attribute>,
    ) {
        count.write(0);
        attributes.write(std::ptr::null());
    }

    Attributes = "Device_GetAttributes" (
        _device: Unused,
        attributes: Out<View<Attribute>>,
        owner: Out<usize>,
        deleter: Out<Deleter>,
    ) {
        attributes.write(View::of(&[]));
        owner.write(0);
        deleter.write(keep);
    }

    /// `Device_DefaultMemory` too.
    Itself = "Device_GetDescription" (device: Lent<Client>, part: Out<*const Client>) {
        part.write(device.get()?.address());
    }

    IsAddressable = "Device_IsAddressable" (_device: Unused, is_addressable: Out<bool>) {
        is_addressable.write(true);
    }

    /// The runtime's ledger: arrays, plans, constants and arenas.
    MemoryStats = "Device_MemoryStats" (device: Lent<Client>, in_use: Out<i64>)
    optional (
        peak: Out<Statistic>,
        allocations: Out<[Statistic; 2]>,
        limit: Out<Statistic>,
        pools: Out<[Statistic; 6]>,
    ) {
        let backend = &device.get()?.backend;
        let usage = backend.runtime.usage();
        in_use.write(signed(usage.total()));
        peak.write(Statistic::of(Some(usage.peak())));
        limit.write(Statistic::of(backend.limit()));
        allocations.write([None; 2].map(Statistic::of));
        pools.write([None; 6].map(Statistic::of));
    }
}
