//! The tests' binary Office files with bytes changed, in a sound container. The first byte picks the file, and each three
//! after it are a place and a new byte.
#![no_main]

use std::io::{Cursor, Read, Write};
use std::sync::LazyLock;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

type Parts = Vec<(String, Vec<u8>)>;

const NAMES: [&str; 8] =
    ["embedding.doc", "embedding.ppt", "report.doc", "form.doc", "counts.xls", "talk.ppt", "days.xlsb", "report.rtf"];
const STREAMS: [&str; 6] = ["WordDocument", "1Table", "Data", "Workbook", "Current User", "PowerPoint Document"];

static FILES: LazyLock<[Parts; 8]> = LazyLock::new(|| NAMES.map(unpack));

fn read(mut source: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes).unwrap();
    bytes
}

fn unpack(name: &str) -> Parts {
    let path = format!("{}/../crates/webwell-extract/tests/office/{name}.gz", env!("CARGO_MANIFEST_DIR"));
    let bytes = read(flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap()));
    if let Ok(mut file) = cfb::CompoundFile::open(Cursor::new(&bytes)) {
        STREAMS.iter().filter_map(|&name| Some((name.into(), read(file.open_stream(name).ok()?)))).collect()
    } else if let Ok(mut file) = ZipArchive::new(Cursor::new(&bytes)) {
        let names: Vec<String> = file.file_names().map(String::from).collect();
        names.into_iter().map(|name| (name.clone(), read(file.by_name(&name).unwrap()))).collect()
    } else {
        vec![(String::new(), bytes)]
    }
}

fn pack(mut parts: Parts) -> Vec<u8> {
    if parts[0].0.is_empty() {
        return parts.remove(0).1;
    }
    if STREAMS.contains(&&*parts[0].0) {
        let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
        parts.iter().for_each(|(name, bytes)| file.create_stream(name).unwrap().write_all(bytes).unwrap());
        return file.into_inner().into_inner();
    }
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        archive.write_all(&bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, changes)) = input.split_first() else { return };
    let mut parts = FILES[usize::from(choice) % NAMES.len()].clone();
    let mut bytes: Vec<_> = parts.iter_mut().flat_map(|(_, bytes)| bytes).collect();
    for &[low, high, byte] in changes.as_chunks().0 {
        let place = usize::from(u16::from_le_bytes([low, high])) % bytes.len();
        *bytes[place] = byte;
    }
    webwell_fuzz::convert(&pack(parts), "application/octet-stream", webwell_extract::Mode::Readable);
});
