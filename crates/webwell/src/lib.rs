//! Web search and guarded page reading for LLM agents.

mod error;

pub use error::{Error, ErrorCode};
