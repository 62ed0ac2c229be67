//! Ways into a long document: its headings, a named section, the passages that match a query, and slices.
//!
//! Every offset counts bytes of [`Document::content`](crate::Document::content) and lies on a character boundary.

mod chunks;
mod headings;
mod passages;
mod query;
mod score;
mod section;
mod slice;
mod words;

pub use headings::{Heading, headings};
pub use passages::{Passage, passages};
pub use section::{fragment, section};
pub use slice::slice_end;
