//! Turns the bytes of a web page, PDF or text file into a [`Document`]. No network, no async.

mod document;
mod error;
mod html;
mod input;

pub use document::{Anchor, Document, Metadata};
pub use error::Error;
pub use input::{Input, Mode, Stop};
