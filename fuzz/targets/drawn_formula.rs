//! A formula as MathJax or KaTeX draws it.
#![no_main]

libfuzzer_sys::fuzz_target!(|formula: &[u8]| {
    let page = [b"<!doctype html><p>So ", formula, b" holds."].concat();
    webwell_fuzz::convert(&page, "text/html; charset=utf-8", webwell_extract::Mode::Full);
});
