//! A page's content stream, in a sound file: the operators, layout and tables.
#![no_main]

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../crates/webwell-extract/tests/it/pdf_builder.rs"]
mod pdf_builder;

libfuzzer_sys::fuzz_target!(|stream: &str| {
    webwell_fuzz::convert(&pdf_builder::pdf(&[stream]), "application/pdf", webwell_extract::Mode::Readable);
});
