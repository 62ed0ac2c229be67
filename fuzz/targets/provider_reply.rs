//! A status line, header lines, a blank line and a body, read as every provider's reply.
#![no_main]

libfuzzer_sys::fuzz_target!(|reply: &[u8]| webwell::read_as_every_provider(reply));
