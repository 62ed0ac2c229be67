//! Values on their way between Python and the library.

use pyo3::PyErr;
use pyo3::exceptions::PyException;
use serde::Serialize;
use serde::de::DeserializeOwned;
use webwell::{Error, ErrorCode};

pyo3::create_exception!(webwell._native, Failure, PyException, "An error of the library, as its code and its message.");

pub(crate) fn raise(error: impl std::borrow::Borrow<Error>) -> PyErr {
    let error = error.borrow();
    Failure::new_err((error.code().as_str(), error.message().to_owned()))
}

/// An `INVALID_ARGS` error names the field at fault.
pub(crate) fn read<T: DeserializeOwned>(json: &str) -> Result<T, Error> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|error| {
        let cause = error.inner();
        // The position is in JSON that the caller never saw.
        let position = format!(" at line {} column {}", cause.line(), cause.column());
        let cause = cause.to_string().replace(&position, "").replace("usize", "a whole number, 0 or more");
        let field = if error.path().iter().next().is_some() { format!("{}: ", error.path()) } else { String::new() };
        Error::new(ErrorCode::InvalidArgs, field + &cause)
    })
}

pub(crate) fn write(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("requests and records are plain data")
}
