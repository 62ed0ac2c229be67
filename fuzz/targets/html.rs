//! Whole pages: charsets, the tree, shaping, selection and Markdown.
#![no_main]

use webwell_extract::Mode;

libfuzzer_sys::fuzz_target!(|page: &[u8]| {
    let mode = if page.len().is_multiple_of(2) { Mode::Readable } else { Mode::Full };
    webwell_fuzz::convert(page, "text/html", mode);
});
