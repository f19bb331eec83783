//! A caller of the C interface, for the tests and the fuzz target.
//!
//! It shares no declaration with the plug-in. It finds a function by its number in the table, and
//! passes its struct as a row of words, which on a 64-bit machine is what each one is.
#![allow(unsafe_code, dead_code, reason = "it plays C's part, and no test uses all of it")]

use std::{ptr, slice};

pub(crate) const INVALID_ARGUMENT: u32 = 3;
pub(crate) const RESOURCE_EXHAUSTED: u32 = 8;
pub(crate) const UNIMPLEMENTED: u32 = 12;
pub(crate) const F32: usize = 11;

/// The places of some functions in `PJRT_Api`.
#[derive(Clone, Copy)]
pub(crate) enum Function {
    DestroyError = 0,
    ErrorMessage = 1,
    ErrorCode = 2,
    DestroyEvent = 5,
    Await = 8,
    CreateClient = 10,
    DestroyClient = 11,
    Devices = 15,
    Compile = 20,
    FromHost = 22,
    MemoryStats = 34,
    OutputCount = 44,
    Serialize = 49,
    DestroyExecutable = 50,
    DeleteExecutable = 53,
    ExecutableIsDeleted = 54,
    Execute = 55,
    DestroyBuffer = 58,
    BufferDevice = 65,
    DeleteBuffer = 67,
    IsDeleted = 68,
    CopyToDevice = 69,
    ToHost = 70,
    Address = 73,
    BeginView = 74,
    EndView = 75,
    CompiledMemoryStats = 96,
}

#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) code: u32,
    pub(crate) message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// What lies beyond the end of a struct, and must still lie there after the call.
const UNTOUCHED: usize = 0x5a5a_5a5a;
const HEADER_WORDS: usize = 2;

/// Calls a function with a struct of just these fields, and returns them as it left them.
pub(crate) fn call<const N: usize>(function: Function, fields: [usize; N]) -> Result<[usize; N]> {
    let (error, fields) = call_raw(function, fields);
    if error == 0 {
        return Ok(fields);
    }
    let (_, [_, code]) = call_raw(Function::ErrorCode, [error, 0]);
    let (_, [_, start, len]) = call_raw(Function::ErrorMessage, [error, 0, 0]);
    // SAFETY: the message lives as long as the error.
    let message = unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(start), len) };
    let failure = Failure { code: code as u32, message: String::from_utf8_lossy(message).into() };
    call_raw(Function::DestroyError, [error]);
    Err(failure)
}

fn call_raw<const N: usize>(function: Function, fields: [usize; N]) -> (usize, [usize; N]) {
    let mut words = [UNTOUCHED; 32];
    (words[0], words[1]) = ((HEADER_WORDS + N) * size_of::<usize>(), 0);
    words[HEADER_WORDS..][..N].copy_from_slice(&fields);
    let table = ptr::from_ref(plimsoll_pjrt::GetPjrtApi());
    // SAFETY: the functions follow five words of header and version, and each takes one pointer.
    let error = unsafe {
        let functions = table.cast::<unsafe extern "C" fn(*mut usize) -> usize>().add(5);
        functions.add(function as usize).read()(words.as_mut_ptr())
    };
    assert!(words[HEADER_WORDS + N..].iter().all(|&word| word == UNTOUCHED));
    (error, words[HEADER_WORDS..][..N].try_into().unwrap())
}

/// A function in the table that an error, or a memory, points to with its first word.
///
/// # Safety
/// `object` is one of those, and `F` is the type of that function.
unsafe fn method<F: Copy>(object: usize, number: usize) -> F {
    // SAFETY: the functions follow three words of sizes and extensions.
    unsafe { ptr::with_exposed_provenance::<*const F>(object).read().add(3 + number).read() }
}

/// Makes a call that fails, and reads and destroys the error through its own table.
pub(crate) fn fail_by_methods<const N: usize>(function: Function, fields: [usize; N]) -> Failure {
    let (error, _) = call_raw(function, fields);
    assert_ne!(error, 0);
    let (mut start, mut len) = (ptr::null(), 0);
    // SAFETY: these are an error's methods, and its message lives until it is destroyed.
    unsafe {
        method::<extern "C" fn(usize, &mut *const u8, &mut usize)>(error, 1)(
            error, &mut start, &mut len,
        );
        let message = String::from_utf8_lossy(slice::from_raw_parts(start, len)).into();
        let code = method::<extern "C" fn(usize) -> u32>(error, 2)(error);
        // It has no payloads, so the visitor is never called.
        method::<extern "C" fn(usize, usize, usize)>(error, 3)(error, 0, 0);
        method::<extern "C" fn(usize)>(error, 0)(error);
        Failure { code, message }
    }
}

pub(crate) fn address<T: ?Sized>(place: *const T) -> usize {
    place.expose_provenance()
}

fn finish(event: usize) -> Result<()> {
    let outcome = call(Function::Await, [event]);
    call(Function::DestroyEvent, [event]).and(outcome).map(drop)
}

/// A program of `x` and `y`, each of `n` numbers, which needs an arena of `n * n`. It returns
/// `x + z` in the place of `x`, and `z = (y ⊗ y) · y`. So if `y` is all ones, `z` is all `n`.
pub(crate) fn program(n: usize) -> String {
    let (vector, matrix) = (format!("tensor<{n}xf32>"), format!("tensor<{n}x{n}xf32>"));
    format!(
        "func.func @main(%x: {vector} {{tf.aliasing_output = 0 : i32}}, %y: {vector})
            -> ({vector}, {vector}) {{
          %outer = stablehlo.dot_general %y, %y, contracting_dims = [] x []
            : ({vector}, {vector}) -> {matrix}
          %z = stablehlo.dot_general %outer, %y, contracting_dims = [1] x [0]
            : ({matrix}, {vector}) -> {vector}
          %sum = stablehlo.add %x, %z : {vector}
          return %sum, %z : {vector}, {vector}
        }}"
    )
}

#[derive(Debug)]
pub(crate) struct Client {
    pub(crate) handle: usize,
    pub(crate) device: usize,
}

#[derive(Debug)]
pub(crate) struct Buffer(pub(crate) usize);

#[derive(Debug)]
pub(crate) struct Executable(pub(crate) usize);

impl Client {
    /// A client with one thread, and these options too.
    pub(crate) fn with(name: &str, value: &str) -> Result<Self> {
        let text = |name: &str, value: &str| {
            [56, 0, address(name), name.len(), 0, address(value), value.len()]
        };
        let options = [text("threads", "1"), text(name, value)];
        let [.., handle] = call(Function::CreateClient, [address(&options), 2, 0, 0, 0, 0, 0])?;
        let [_, devices, count] = call(Function::Devices, [handle, 0, 0])?;
        assert_eq!(count, 1);
        // SAFETY: the list lives as long as the client.
        Ok(Self { handle, device: unsafe { *ptr::with_exposed_provenance(devices) } })
    }

    pub(crate) fn new() -> Self {
        Self::with("subnormals", "flush").unwrap()
    }

    /// The bytes in use, and the most that have been.
    pub(crate) fn usage(&self) -> (usize, usize) {
        let [_, in_use, peak, _] = call(Function::MemoryStats, [self.device, 0, 0, 0]).unwrap();
        (in_use, peak)
    }

    /// Leaves a boxed number on the device's memory, and returns the one that was there.
    pub(crate) fn swap_note(&self, number: usize) -> Option<usize> {
        const KEY: usize = 1;
        extern "C" fn free(data: usize) {
            // SAFETY: it was boxed below, and the memory has given it up.
            drop(unsafe { Box::from_raw(ptr::with_exposed_provenance_mut::<usize>(data)) });
        }
        type Set = extern "C" fn(usize, usize, usize, extern "C" fn(usize));
        // SAFETY: the device is its own memory, these are its methods, and a note is a box or null.
        unsafe {
            let old =
                method::<extern "C" fn(usize, usize) -> usize>(self.device, 0)(self.device, KEY);
            let old = ptr::with_exposed_provenance::<usize>(old).as_ref().copied();
            method::<Set>(self.device, 1)(
                self.device,
                KEY,
                address(Box::into_raw(number.into())),
                free,
            );
            old
        }
    }

    pub(crate) fn compile(&self, code: impl AsRef<[u8]>) -> Result<Executable> {
        let program = [48, 0, address(code.as_ref()), code.as_ref().len(), address("mlir"), 4];
        let [.., handle] = call(Function::Compile, [self.handle, address(&program), 0, 0, 0])?;
        Ok(Executable(handle))
    }

    pub(crate) fn vector(&self, elements: &[f32]) -> Result<Buffer> {
        self.array(elements, F32, &[elements.len() as i64], &[])
    }

    /// `first` must reach every element that the shape and the strides name.
    pub(crate) fn array<T: ?Sized>(
        &self,
        first: *const T,
        code: usize,
        shape: &[i64],
        strides: &[i64],
    ) -> Result<Buffer> {
        let (client, data, rank, count) = (self.handle, address(first), shape.len(), strides.len());
        let (shape, strides) = (address(shape), address(strides));
        let fields = [client, data, code, shape, rank, strides, count, 0, self.device, 0, 0, 0, 0];
        let [.., event, buffer] = call(Function::FromHost, fields)?;
        finish(event).map(|()| Buffer(buffer))
    }
}

impl Buffer {
    pub(crate) fn read(&self) -> Result<Vec<f32>> {
        let [_, _, _, bytes, event] = call(Function::ToHost, [self.0, 0, 0, 0, 0])?;
        call(Function::DestroyEvent, [event])?;
        let mut elements = vec![0_f32; bytes / 4];
        let [.., event] =
            call(Function::ToHost, [self.0, 0, address(elements.as_mut_ptr()), bytes, 0])?;
        finish(event).map(|()| elements)
    }

    pub(crate) fn address(&self) -> usize {
        call(Function::Address, [self.0, 0]).unwrap()[1]
    }

    pub(crate) fn is_deleted(&self) -> bool {
        call(Function::IsDeleted, [self.0, 0]).unwrap()[1] != 0
    }
}

impl Executable {
    pub(crate) fn run<const N: usize>(&self, arguments: &[&Buffer]) -> Result<[Buffer; N]> {
        self.run_keeping(arguments, &[])
    }

    /// The arguments at the positions in `kept` are not donated.
    pub(crate) fn run_keeping<const N: usize>(
        &self,
        arguments: &[&Buffer],
        kept: &[i64],
    ) -> Result<[Buffer; N]> {
        assert_eq!(call(Function::OutputCount, [self.0, 0])?[1], N);
        let arguments: Vec<_> = arguments.iter().map(|buffer| buffer.0).collect();
        let (mut results, mut event) = ([0; N], 0);
        let lists = [address(&*arguments), address(&raw mut results)];
        let options = [72, 0, 0, 0, 0, 0, 0, address(kept), kept.len()];
        let (options, [given, made]) =
            (address(&options), lists.each_ref().map(|list| address(list)));
        call(
            Function::Execute,
            [self.0, options, given, 1, arguments.len(), made, address(&raw mut event), 0],
        )?;
        finish(event).map(|()| results.map(Buffer))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        call(Function::DestroyClient, [self.handle]).unwrap();
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        call(Function::DestroyBuffer, [self.0]).unwrap();
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        call(Function::DestroyExecutable, [self.0]).unwrap();
    }
}
