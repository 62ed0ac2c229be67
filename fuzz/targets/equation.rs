//! An equation of Equation Editor or MathType, embedded in an RTF file.
#![no_main]

use std::io::{Cursor, Write};

libfuzzer_sys::fuzz_target!(|equation: &[u8]| {
    let header = [[28, 0, 0, 0], [0; 4], (equation.len() as u32).to_le_bytes(), [0; 4], [0; 4], [0; 4], [0; 4]];
    let mut file = cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    file.create_stream("Equation Native").unwrap().write_all(&[header.as_flattened(), equation].concat()).unwrap();
    let file = file.into_inner().into_inner();
    let opening = format!(r"{{\rtf1 So {{\object{{\*\objdata\bin{} ", file.len());
    webwell_fuzz::convert(&[opening.as_bytes(), &file, b"}}}"].concat(), "text/rtf", webwell_extract::Mode::Readable);
});
