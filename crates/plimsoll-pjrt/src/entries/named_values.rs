//! Named values: the options that a client is given, and the attributes that the plug-in states.
#![allow(unsafe_code, reason = "a value's type says what its union holds")]

use plimsoll::{Error, Result};

use crate::ffi::{Items, List, Out, Unused, View, entries};

const TEXT: u32 = 0;
const INTEGER: u32 = 1;
const INTEGERS: u32 = 2;

/// The StableHLO that JAX is asked to send: the version that it sends to plug-ins which name none
/// is up to twelve weeks old, and lacks the newest ops. An older JAX sends its own.
const STABLEHLO: [i64; 3] = [1, 17, 0];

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

/// `PJRT_NamedValue`, for a list of three integers that is a constant.
#[repr(C)]
pub(super) struct Attribute {
    struct_size: usize,
    extensions: usize,
    name: &'static [u8; 25],
    name_len: usize,
    kind: u32,
    values: &'static [i64; 3],
    len: usize,
}

static ATTRIBUTES: [Attribute; 1] = {
    let name = b"stablehlo_current_version";
    [Attribute {
        struct_size: size_of::<Attribute>(),
        extensions: 0,
        name,
        name_len: name.len(),
        kind: INTEGERS,
        values: &STABLEHLO,
        len: STABLEHLO.len(),
    }]
};

entries! {
    PluginAttributes = "Plugin_Attributes" (attributes: Out<View<Attribute>>) {
        attributes.write(View::of(&ATTRIBUTES));
    }
}
