//! A running program's calls back into Python. `python/plimsoll/_callbacks.py` is the other half.

use plimsoll::{CallSite, CustomCall, Error, ErrorKind, Result};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyByteArray;

use crate::lock::with_python;

/// The custom call that every callback is.
pub(crate) const TARGET: &str = "xla_ffi_python_cpu_callback";

pub(crate) struct IntoPython;

impl CustomCall for IntoPython {
    fn run(
        &self,
        site: &CallSite,
        arguments: &[&[u8]],
        results: &mut [&mut [u8]],
        _: &mut [u8],
    ) -> Result<()> {
        // The configuration is `{index = 7 : ui64}`.
        let number = site.config().split(' ').find_map(|word| word.parse().ok());
        let number = number.ok_or_else(|| Error::invalid("it has no number"))?;
        with_python(|py| {
            let returned =
                call(py, number, site, arguments).map_err(|error| failure(py, &error))?;
            if !returned.iter().map(|bytes| bytes.len()).eq(results.iter().map(|room| room.len())) {
                return Err(Error::invalid("what it returned is not of the declared types"));
            }
            results.iter_mut().zip(returned).for_each(|(room, bytes)| room.copy_from_slice(&bytes));
            Ok(())
        })
    }
}

/// The arguments are copied, since Python may keep them after the run has reused their bytes.
fn call(
    py: Python<'_>,
    number: u64,
    site: &CallSite,
    arguments: &[&[u8]],
) -> PyResult<Vec<PyBackedBytes>> {
    let described =
        site.arguments().iter().zip(arguments).map(|(ty, bytes)| {
            (ty.dtype().spellings().numpy, ty.shape(), PyByteArray::new(py, bytes))
        });
    py.import("plimsoll._callbacks")?
        .call_method1("call", (number, Vec::from_iter(described)))?
        .extract()
}

fn failure(py: Python<'_>, error: &PyErr) -> Error {
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        // It cannot pass through the run, so Python is made to raise it again afterwards.
        #[allow(unsafe_code)]
        // SAFETY: it only sets a flag, and may be called at any time.
        unsafe {
            pyo3::ffi::PyErr_SetInterrupt();
        }
        return Error::new(ErrorKind::Cancelled, "it was interrupted");
    }
    let traceback = error.traceback(py).and_then(|traceback| traceback.format().ok());
    Error::new(
        ErrorKind::Io,
        format!("it raised an exception\n{}{error}", traceback.unwrap_or_default()),
    )
}
