//! The boundary with C: the guard around every call, and the types of its arguments' fields.
//!
//! Each function of PJRT takes one struct, which starts with its own size and holds both what is
//! passed in and what is returned. [`entries!`] declares such a struct with the code that serves it.
//!
//! The safe methods here follow raw pointers. That is sound because a value of these types that
//! can be read comes only from a struct that C passed to [`call`], whose contract is PJRT's own.
#![allow(unsafe_code, reason = "this is where C's pointers are followed")]

use std::mem::MaybeUninit;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::{ptr, slice};

use plimsoll::{Error, ErrorKind, Result};

use crate::failure::{Failure, Status};

/// The struct of one function's arguments.
///
/// # Safety
/// It is `repr(C)`, starts with its size, and is valid when all its bytes are zero.
pub(crate) unsafe trait Entry: Sized {
    /// The function's name in the header.
    const NAME: &str;
    /// Where the last field ends that every caller must have.
    const LEAST_SIZE: usize;

    fn serve(&mut self) -> Result<()>;
}

/// Declares functions of the table: for each, its name, its struct's fields and its body.
///
/// A struct lists only the fields up to the last that is used. Those after `optional` came with
/// later versions of PJRT, and reach the caller only if its struct has room for them.
macro_rules! entries {
    ($(
        $(#[$doc:meta])*
        $name:ident $(<$host:ident>)? = $text:literal ($($field:ident: $ty:ty),* $(,)?)
        $(optional ($($late:ident: $late_ty:ty),* $(,)?))?
        $body:block
    )*) => {$(
        $(#[$doc])*
        #[repr(C)]
        pub(super) struct $name $(<$host>)? {
            header: [std::mem::MaybeUninit<usize>; 2],
            $($field: $ty,)*
            $($($late: $late_ty,)*)?
            $(host: std::marker::PhantomData<$host>,)?
        }

        #[allow(unsafe_code)]
        // SAFETY: it is declared above, and its fields are numbers and the types of `ffi`.
        unsafe impl $(<$host: $crate::host::Host>)? $crate::ffi::Entry for $name $(<$host>)? {
            const NAME: &str = concat!("PJRT_", $text);
            const LEAST_SIZE: usize = {
                let ends = [
                    size_of::<usize>(),
                    $(std::mem::offset_of!(Self, $field) + size_of::<$ty>(),)*
                ];
                ends[ends.len() - 1]
            };

            fn serve(&mut self) -> plimsoll::Result<()> {
                let Self { $($field,)* $($($late,)*)? .. } = self;
                $body
                Ok(())
            }
        }
    )*};
}
pub(crate) use entries;

/// Serves one call from C. It touches no more of the struct than the caller says it has, and
/// turns a panic into an error.
///
/// # Safety
/// `arguments` is null or is PJRT's struct for this function, filled in as PJRT requires: each
/// pointer is null or valid for its length, and each handle came from this library and is alive.
pub(crate) unsafe extern "C" fn call<E: Entry>(arguments: *mut E) -> Status {
    let serve = || {
        // SAFETY: every struct starts with its size.
        let size = unsafe { arguments.cast::<usize>().as_ref() }.map_or(0, |&size| size);
        if size < E::LEAST_SIZE {
            let (name, least) = (E::NAME, E::LEAST_SIZE);
            return Err(Error::invalid(format!(
                "{name} needs a struct of {least} bytes, not {size}"
            )));
        }
        if size >= size_of::<E>() {
            // SAFETY: it has all our fields, and is lent to this call alone.
            return unsafe { &mut *arguments }.serve();
        }
        // The caller's struct is shorter than ours, so the work is done on a copy.
        let mut copy = MaybeUninit::<E>::zeroed();
        // SAFETY: both have `size` bytes, and the fields that the caller lacks are valid as zeros.
        unsafe {
            ptr::copy_nonoverlapping(arguments.cast::<u8>(), copy.as_mut_ptr().cast(), size);
            let outcome = copy.assume_init_mut().serve();
            ptr::copy_nonoverlapping(copy.as_ptr().cast::<u8>(), arguments.cast(), size);
            outcome
        }
    };
    let outcome = panic::catch_unwind(AssertUnwindSafe(serve)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(Error::new(ErrorKind::Io, format!("{} met a bug in plimsoll: {text}", E::NAME)))
    });
    outcome.err().map(|error| Failure::of(&error))
}

/// A field that is not read. The caller may have left anything in it.
pub(crate) type Unused<T = usize> = MaybeUninit<T>;

/// A field that the call fills in.
pub(crate) type Out<T> = MaybeUninit<T>;

/// A pointer to something that the caller lends for the call: one of its structs, or an object of ours.
#[derive(Debug)]
#[repr(transparent)]
pub(crate) struct Lent<T>(*const T);

impl<T> Lent<T> {
    pub(crate) fn optional(&self) -> Option<&T> {
        // SAFETY: by the contract of `call`, it is null or alive.
        unsafe { self.0.as_ref() }
    }

    pub(crate) fn get(&self) -> Result<&T> {
        self.optional().ok_or_else(null::<T>)
    }
}

/// A pointer to one of our objects, which the caller is giving up.
#[derive(Debug)]
#[repr(transparent)]
pub(crate) struct Owned<T>(*const T);

impl<T> Owned<T> {
    pub(crate) fn is(&self, object: &T) -> bool {
        ptr::eq(self.0, object)
    }

    /// The share that [`hand_over`] gave the caller.
    pub(crate) fn take(&mut self) -> Option<Arc<T>> {
        let pointer = std::mem::take(&mut self.0);
        // SAFETY: by the contract of `call` it came from `hand_over`, and is not used again.
        (!pointer.is_null()).then(|| unsafe { Arc::from_raw(pointer) })
    }
}

/// Gives the caller a share of `object`, which comes back as an [`Owned`].
pub(crate) fn hand_over<T>(object: impl Into<Arc<T>>) -> *const T {
    Arc::into_raw(object.into())
}

/// A pointer to the first of some items, whose number is in another field.
#[derive(Debug)]
#[repr(transparent)]
pub(crate) struct Items<T>(*mut T);

impl<T> Items<T> {
    pub(crate) fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// # Safety
    /// `len` is the number of items that the caller says there are.
    pub(crate) unsafe fn get(&self, len: usize) -> Result<&[T]> {
        // SAFETY: by the contract of `call`, so many are there.
        Ok(unsafe { slice::from_raw_parts(self.start(len)?, len) })
    }

    /// Room for `len` items that the call is to write.
    ///
    /// # Safety
    /// PJRT has the caller make room for so many.
    pub(crate) unsafe fn room(&self, len: usize) -> Result<*mut [T]> {
        Ok(ptr::slice_from_raw_parts_mut(self.start(len)?, len))
    }

    fn start(&self, len: usize) -> Result<*mut T> {
        match len {
            0 => Ok(ptr::dangling_mut()),
            _ if self.0.is_null() => Err(null::<T>()),
            _ if len > isize::MAX as usize / size_of::<T>().max(1) => {
                Err(Error::invalid(format!("no list can have {len} items")))
            }
            _ => Ok(self.0),
        }
    }
}

/// A pointer and then a length, as the caller gives them.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct List<T>(Items<T>, usize);

impl<T> List<T> {
    pub(crate) fn get(&self) -> Result<&[T]> {
        // SAFETY: that is the caller's own number.
        unsafe { self.0.get(self.1) }
    }
}

/// A pointer and then a length, as they are returned. What they point to must live as long as the
/// object that was asked.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct View<T>(*const T, usize);

impl<T> View<T> {
    pub(crate) fn of(items: &[T]) -> Self {
        Self(items.as_ptr(), items.len())
    }
}

impl View<u8> {
    pub(crate) fn text(text: &str) -> Self {
        Self::of(text.as_bytes())
    }
}

/// What PJRT has the caller call when it has finished with a list.
pub(crate) type Deleter = extern "C" fn(usize);

/// The deleter of a list that is a constant.
pub(crate) extern "C" fn keep(_: usize) {}

fn null<T>() -> Error {
    let name = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
    Error::invalid(format!("a pointer to `{}` is null", name.trim_end_matches('>')))
}
