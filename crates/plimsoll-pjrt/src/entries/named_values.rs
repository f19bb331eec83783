//! Named values: the options that a client is given, and the attributes that the plug-in states.
#![allow(unsafe_code, reason = "a value's type says what its union holds")]

use plimsoll::{Error, Result};

use crate::ffi::{Items, List, Out, Unused, View, entries};

const TEXT: u32 = 0;
const INTEGER: u32 = 1;
const INTEGERS: u32 = 2;
const BOOLEAN: u32 = 4;

/// The StableHLO that JAX is asked to send: the version that it sends to plug-ins which name none
/// is up to twelve weeks old, and lacks the newest ops. An older JAX sends its own.
static STABLEHLO: [i64; 3] = [1, 17, 0];

/// `PJRT_NamedValue`, as a caller gives it.
#[repr(C)]
pub(super) struct NamedValue {
    header: [Unused; 2],
    name: List<u8>,
    kind: u32,
    value: Value,
    len: Unused,
}

#[repr(C)]
union Value {
    text: std::mem::ManuallyDrop<Items<u8>>,
    integer: i64,
}

impl NamedValue {
    /// Its name, and its value as text.
    pub(super) fn read(&self) -> Result<(&str, String)> {
        let name = str::from_utf8(self.name.get()?).map_err(Error::invalid)?;
        let value = match self.kind {
            TEXT => {
                // SAFETY: the type says that the union holds text, and then `len` is its length.
                let bytes = unsafe { self.value.text.get(self.len.assume_init()) }?;
                String::from_utf8_lossy(bytes).into()
            }
            // SAFETY: the type says that the union holds an integer.
            INTEGER => unsafe { self.value.integer }.to_string(),
            _ => {
                return Err(Error::invalid(format!(
                    "the option `{name}` is not text or an integer"
                )));
            }
        };
        Ok((name, value))
    }
}

/// `PJRT_NamedValue`, as a constant of ours.
#[repr(C)]
pub(super) struct Attribute {
    struct_size: usize,
    extensions: usize,
    name: *const u8,
    name_len: usize,
    kind: u32,
    /// A list of integers. Null, which is all zeros, also stands for `false`.
    value: *const i64,
    len: usize,
}

// SAFETY: it points only to constants.
unsafe impl Sync for Attribute {}

impl Attribute {
    const fn new(name: &'static str, kind: u32, value: *const i64, len: usize) -> Self {
        let (name, name_len) = (name.as_ptr(), name.len());
        Self { struct_size: size_of::<Self>(), extensions: 0, name, name_len, kind, value, len }
    }
}

static ATTRIBUTES: [Attribute; 2] = [
    Attribute::new("stablehlo_current_version", INTEGERS, STABLEHLO.as_ptr(), STABLEHLO.len()),
    // So JAX leaves its cache of compiled programs alone, and does not warn that it cannot fill it.
    Attribute::new("supports_executable_serialization", BOOLEAN, std::ptr::null(), 1),
];

entries! {
    PluginAttributes = "Plugin_Attributes" (attributes: Out<View<Attribute>>) {
        attributes.write(View::of(&ATTRIBUTES));
    }
}
