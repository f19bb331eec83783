//! `plimsoll._native`: the PJRT plug-in as Python hosts it, the command line, and tensor files.
//!
//! `python/plimsoll/_native.pyi` has the types of these functions.

mod callbacks;
mod files;
mod heap;
#[cfg(unix)]
mod interrupts;
mod lock;

use std::ffi::OsString;
use std::process::ExitCode;
use std::ptr::NonNull;

use plimsoll::{Canceller, ErrorKind, RuntimeBuilder};
use plimsoll_pjrt::{Api, Host};
use pyo3::exceptions::{PyMemoryError, PyNotImplementedError, PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

struct Interpreter;

impl Host for Interpreter {
    fn configure(builder: RuntimeBuilder) -> RuntimeBuilder {
        builder.custom_call(callbacks::TARGET, callbacks::IntoPython)
    }

    fn supervise(
        canceller: &Canceller,
        run: &mut dyn FnMut() -> plimsoll::Result<()>,
    ) -> plimsoll::Result<()> {
        #[cfg(unix)]
        let _until_it_ends = interrupts::forward_to(canceller);
        #[cfg(not(unix))]
        let _ = canceller;
        run()
    }
}

/// The table of PJRT's functions, in the capsule that jaxlib takes.
#[pyfunction]
fn api(py: Python<'_>) -> PyResult<Bound<'_, PyCapsule>> {
    static API: Api = Api::new::<Interpreter>();
    #[cfg(unix)]
    interrupts::prepare(py)?;
    #[allow(unsafe_code)]
    // SAFETY: the table is a constant, of the type that the capsule's name promises.
    unsafe {
        PyCapsule::new_with_pointer(py, NonNull::from(&API).cast(), c"pjrt_c_api")
    }
}

/// The bytes that a size such as `512MiB` stands for.
#[pyfunction]
fn parse_size(text: &str) -> PyResult<usize> {
    plimsoll::parse_size(text).map_err(|why| PyValueError::new_err(format!("{why}, not `{text}`")))
}

/// Runs the `plimsoll` command, and returns its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, words: Vec<OsString>) -> u8 {
    heap::start_counting();
    let status = py.detach(|| plimsoll_cli::run(&words));
    (0..=u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(1)
}

/// The Python exception for an error of the library.
fn exception(error: &plimsoll::Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Unsupported => PyNotImplementedError::new_err(message),
        ErrorKind::OverLimit => PyMemoryError::new_err(message),
        ErrorKind::Io => PyOSError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(api, module)?)?;
    module.add_function(wrap_pyfunction!(parse_size, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_function(wrap_pyfunction!(files::argument_names, module)?)?;
    module.add_function(wrap_pyfunction!(files::save_tensors, module)?)
}
