//! Integration tests, in one binary.

mod html;
