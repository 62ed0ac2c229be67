//! The formats other than HTML and the text of PDFs.

#[cfg(feature = "office")]
mod binary_office;
#[cfg(feature = "office")]
mod embedded;
#[cfg(feature = "office")]
mod office;
#[cfg(feature = "pdf-images")]
mod pictures;
#[cfg(feature = "office")]
mod sheets;
#[cfg(all(feature = "feeds", feature = "images"))]
mod text;

use url::Url;
use webwell_extract::{Document, Error, Input, extract};

fn read_as(content_type: &str, bytes: &[u8]) -> Result<Document, Error> {
    let url = Url::parse("https://example.com/files/a").unwrap();
    let mut input = Input::new(bytes);
    (input.content_type, input.url) = (Some(content_type), Some(&url));
    extract(&input)
}

fn read(bytes: &[u8]) -> Result<Document, Error> {
    read_as("application/octet-stream", bytes)
}

fn refusal(bytes: &[u8]) -> String {
    read(bytes).unwrap_err().to_string()
}

#[cfg(feature = "office")]
fn zip(parts: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in parts {
        archive.start_file(*name, stored).unwrap();
        std::io::Write::write_all(&mut archive, text.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
