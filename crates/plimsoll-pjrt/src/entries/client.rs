//! The client. It has one device with one memory, so one object stands for all three, and for the
//! device's description.
#![allow(unsafe_code, reason = "C keeps data of its own on a memory")]

use std::ffi::c_void;
use std::sync::{Arc, Mutex, Weak};

use plimsoll::{Error, Result};

use super::named_values::NamedValue;
use crate::backend::Backend;
use crate::ffi::{Lent, List, Out, Owned, Unused, View, entries, hand_over};
use crate::{lock, options};

/// JAX chooses how to lower each primitive by this name, and plimsoll runs what it writes for a CPU.
const PLATFORM: &str = "cpu";
const PLATFORM_VERSION: &str = concat!("plimsoll ", env!("CARGO_PKG_VERSION"));

/// `PJRT_Client`, `PJRT_Device`, `PJRT_DeviceDescription` and `PJRT_Memory`.
#[derive(Debug)]
#[repr(C)]
pub(super) struct Client {
    /// A memory starts with these.
    methods: &'static MemoryMethods,
    pub(super) backend: Backend,
    /// Its own address, as the list of its devices and of its memories.
    addresses: [usize; 1],
    this: Weak<Self>,
    notes: Mutex<Vec<Note>>,
}

/// `PJRT_Memory_FunctionTable`.
#[derive(Debug)]
#[repr(C)]
struct MemoryMethods {
    struct_size: usize,
    extensions: usize,
    instance_size: usize,
    get_note: extern "C" fn(&Client, usize) -> usize,
    set_note: extern "C" fn(&Client, usize, usize, Destructor),
}

type Destructor = Option<extern "C" fn(usize)>;

/// Data that the caller keeps on the memory, under a key of its own.
#[derive(Debug)]
struct Note {
    key: usize,
    data: usize,
    destructor: Destructor,
}

static MEMORY_METHODS: MemoryMethods = MemoryMethods {
    struct_size: size_of::<MemoryMethods>(),
    extensions: 0,
    instance_size: size_of::<&MemoryMethods>(),
    get_note,
    set_note,
};

impl Client {
    /// A share of it. Arrays and executables each hold one, and so may outlive the caller's.
    pub(super) fn share(&self) -> Arc<Self> {
        self.this.upgrade().expect("a client that can be reached is alive")
    }

    pub(super) fn as_list(&self) -> View<usize> {
        View::of(&self.addresses)
    }

    pub(super) fn address(&self) -> *const Self {
        self.this.as_ptr()
    }
}

extern "C" fn get_note(memory: &Client, key: usize) -> usize {
    lock(&memory.notes).iter().find(|note| note.key == key).map_or(0, |note| note.data)
}

extern "C" fn set_note(memory: &Client, key: usize, data: usize, destructor: Destructor) {
    let mut notes = lock(&memory.notes);
    let old = notes.iter().position(|note| note.key == key).map(|index| notes.swap_remove(index));
    notes.push(Note { key, data, destructor });
    // A destructor may ask for another note.
    drop((notes, old));
}

impl Drop for Note {
    fn drop(&mut self) {
        if let Some(destructor) = self.destructor {
            destructor(self.data);
        }
    }
}

entries! {
    Initialize = "Plugin_Initialize" () {}

    Create<H> = "Client_Create" (
        options: List<NamedValue>,
        _key_value_store: Unused<[*const c_void; 4]>,
        client: Out<*const Client>,
    ) {
        let options = options.get()?.iter().map(NamedValue::read).collect::<Result<Vec<_>>>()?;
        let backend = Backend::new::<H>(options::builder(&options)?)?;
        client.write(hand_over(Arc::new_cyclic(|this: &Weak<Client>| Client {
            methods: &MEMORY_METHODS,
            backend,
            addresses: [this.as_ptr().expose_provenance()],
            this: this.clone(),
            notes: Mutex::default(),
        })));
    }

    Destroy = "Client_Destroy" (client: Owned<Client>) {
        client.take();
    }

    PlatformName = "Client_PlatformName" (_client: Unused, name: Out<View<u8>>) {
        name.write(View::text(PLATFORM));
    }

    PlatformVersion = "Client_PlatformVersion" (_client: Unused, version: Out<View<u8>>) {
        version.write(View::text(PLATFORM_VERSION));
    }

    ProcessIndex = "Client_ProcessIndex" (_client: Unused, index: Out<i32>) {
        index.write(0);
    }

    /// Every function that lists the devices or the memories of a client, a device or a memory.
    Devices = "Client_Devices" (client: Lent<Client>, devices: Out<View<usize>>) {
        devices.write(client.get()?.as_list());
    }

    /// `Client_LookupAddressableDevice` too.
    LookUpDevice = "Client_LookupDevice" (client: Lent<Client>, id: i32, device: Out<*const Client>) {
        if *id != 0 {
            return Err(Error::invalid(format!("there is no device {id}, only device 0")));
        }
        device.write(client.get()?.address());
    }

    DefaultAssignment = "Client_DefaultDeviceAssignment" (
        _client: Unused,
        replicas: i32,
        partitions: i32,
        room: usize,
        assignment: Option<&'static mut Out<i32>>,
    ) {
        if (*replicas, *partitions) != (1, 1) {
            let asked = format!("{replicas} replicas of {partitions} partitions");
            return Err(Error::unsupported(format!("there is one device, too few for {asked}")));
        }
        let first = assignment.take().filter(|_| *room > 0);
        let first = first.ok_or_else(|| Error::invalid("there is no room for the assignment"))?;
        first.write(0);
        *assignment = Some(first);
    }
}
