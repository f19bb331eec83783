//! An error, in the form that C receives.
#![allow(unsafe_code, reason = "C calls these functions with its own pointers")]

use std::ffi::c_void;

use plimsoll::{Error, ErrorKind};

// The status codes of gRPC and Abseil, which JAX puts at the start of an exception's text.
const CANCELLED: u32 = 1;
const INVALID_ARGUMENT: u32 = 3;
const RESOURCE_EXHAUSTED: u32 = 8;
const UNIMPLEMENTED: u32 = 12;
const INTERNAL: u32 = 13;

/// `PJRT_Error`. The caller owns it, and destroys it through the table of functions or its own.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct Failure {
    methods: &'static Methods,
    pub(crate) code: u32,
    pub(crate) message: Box<str>,
}

/// What a function of the table returns: null, or an error.
pub(crate) type Status = Option<Box<Failure>>;

/// `PJRT_Error_FunctionTable`.
#[derive(Debug)]
#[repr(C)]
struct Methods {
    struct_size: usize,
    instance_size: usize,
    extensions: usize,
    destroy: extern "C" fn(Status),
    message: unsafe extern "C" fn(&Failure, *mut *const u8, *mut usize),
    code: extern "C" fn(&Failure) -> u32,
    for_each_payload: extern "C" fn(&Failure, *const c_void, *mut c_void),
}

static METHODS: Methods = Methods {
    struct_size: size_of::<Methods>(),
    instance_size: size_of::<&Methods>(),
    extensions: 0,
    destroy,
    message,
    code,
    for_each_payload,
};

impl Failure {
    pub(crate) fn of(error: &Error) -> Box<Self> {
        let code = match error.kind() {
            ErrorKind::Invalid => INVALID_ARGUMENT,
            ErrorKind::Unsupported => UNIMPLEMENTED,
            ErrorKind::OverLimit => RESOURCE_EXHAUSTED,
            ErrorKind::Cancelled => CANCELLED,
            _ => INTERNAL,
        };
        Box::new(Self { methods: &METHODS, code, message: format!("plimsoll: {error}").into() })
    }
}

extern "C" fn destroy(_: Status) {}

unsafe extern "C" fn message(failure: &Failure, start: *mut *const u8, len: *mut usize) {
    // SAFETY: the caller passes the addresses of two of its variables.
    unsafe {
        start.write(failure.message.as_ptr());
        len.write(failure.message.len());
    }
}

extern "C" fn code(failure: &Failure) -> u32 {
    failure.code
}

extern "C" fn for_each_payload(_: &Failure, _: *const c_void, _: *mut c_void) {}
