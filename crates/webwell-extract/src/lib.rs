//! Turns the bytes of a web page, PDF or text file into a [`Document`]. No network, no async.

mod charset;
mod document;
mod error;
mod extract;
mod html;
mod input;
mod invisible;
mod lines;
pub mod navigate;
mod pdf;
mod served_markdown;
mod sniff;

pub use document::{Anchor, Document, Metadata};
pub use error::Error;
pub use extract::extract;
#[cfg(feature = "training")]
#[doc(hidden)]
pub use html::select::training;
pub use html::select::{Fate, ScoredBlock, explain};
pub use input::{Input, Mode, Stop};
pub use invisible::strip as strip_invisible;
pub use pdf::serve_pdf_worker;
pub use sniff::{Kind, sniff};
