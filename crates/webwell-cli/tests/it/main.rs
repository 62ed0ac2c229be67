//! The real binary. It has no seams, so these tests name only listeners of their own.

mod extract;
mod fetch;
mod manual;
mod options;
mod serve;
mod shell;
mod support;
