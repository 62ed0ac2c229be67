//! Markdown as a server sends it, and the outline, sections and passages of it.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    webwell_fuzz::convert(text, "text/markdown; charset=utf-8", webwell_extract::Mode::Readable);
});
