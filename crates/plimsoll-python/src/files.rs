//! What `plimsoll.export` needs of the library.

use std::path::PathBuf;

use plimsoll::{DType, Error, Runtime, TensorType, files};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::exception;

/// The names by which plimsoll knows a program's arguments, in order.
#[pyfunction]
pub(crate) fn argument_names(py: Python<'_>, program: &str) -> PyResult<Vec<String>> {
    let names = py.detach(|| {
        let runtime = Runtime::builder().threads(1).build()?;
        let program = runtime.load_from("the program", program.as_bytes())?;
        Ok(program.arguments().iter().map(|port| port.name().to_owned()).collect())
    });
    names.map_err(|error| exception(&error))
}

/// Writes a tensor file. Each tensor is a key, NumPy's name for its element type, a shape and bytes.
#[pyfunction]
pub(crate) fn save_tensors(
    py: Python<'_>,
    path: PathBuf,
    tensors: Vec<(String, String, Vec<usize>, PyBackedBytes)>,
) -> PyResult<()> {
    let saved = py.detach(|| {
        let types = tensors.iter().map(|(key, name, shape, _)| {
            let dtype = DType::ALL.iter().find(|dtype| dtype.spellings().numpy == name);
            let unknown = || Error::unsupported(format!("`{key}`: {name} is not supported"));
            Ok(TensorType::new(*dtype.ok_or_else(unknown)?, shape))
        });
        let types = types.collect::<plimsoll::Result<Vec<_>>>()?;
        let entries =
            tensors.iter().zip(&types).map(|((key, .., bytes), ty)| (&**key, ty, &**bytes));
        files::save(&path, &Vec::from_iter(entries), &[])
    });
    saved.map_err(|error| exception(&error))
}
