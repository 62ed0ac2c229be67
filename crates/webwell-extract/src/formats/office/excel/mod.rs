//! Excel's three formats. Each has a reader, which puts the values and styles that it finds into a `grid`.

mod biff;
mod drawings;
pub(super) mod graph;
mod grid;
mod styles;
mod values;
pub(super) mod xls;
mod xls_objects;
pub(super) mod xlsb;
pub(super) mod xlsx;
