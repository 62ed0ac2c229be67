//! The files that are embedded in a document. Each leaves a mark in the text, where `embedded` later puts what it holds.

use memchr::memmem;

use super::compound::{Compound, SIGNATURE};
use crate::Error;
use crate::formats::limits::{self, MAX_PART_BYTES, MIB};

/// Stands on both sides of an object's index. Unicode reserves it for such use inside a program.
pub(super) const OBJECT: char = '\u{FDD6}';

/// The streams that hold the text of a Word 97 and of a PowerPoint 97 file.
const DOCUMENTS: [&[&str]; 2] =
    [&["WordDocument", "0Table", "1Table", "Data"], &["PowerPoint Document", "Current User"]];

#[derive(Default)]
pub(super) enum Object {
    /// The stream of Equation Editor or MathType.
    Equation(Vec<u8>),
    /// The stream of an Excel 97 workbook, or of a chart of that age.
    Workbook(Vec<u8>),
    /// An archive or a compound file, which may be any kind of document.
    File(Vec<u8>),
    #[default]
    Other,
}

#[derive(Default)]
pub(super) struct Objects {
    pub(super) list: Vec<Object>,
    bytes: usize,
}

impl Object {
    /// A compound file may have a header before it.
    pub(super) fn from_file(bytes: Vec<u8>) -> Self {
        if bytes.starts_with(b"PK") {
            return Self::File(bytes);
        }
        let file = memmem::find(&bytes, SIGNATURE).and_then(|start| Compound::open(&bytes[start..]));
        file.map(|mut file| Self::from_storage(&mut file, "")).unwrap_or_default()
    }

    pub(super) fn from_storage(file: &mut Compound, path: &str) -> Self {
        let mut stream = |names: &[&str]| names.iter().find_map(|name| file.stream(&format!("{path}/{name}")));
        (stream(&["Equation Native"]).map(Self::Equation))
            .or_else(|| stream(&["Workbook", "Book"]).map(Self::Workbook))
            .or_else(|| stream(&["Package", "package_stream"]).map(Self::File))
            .or_else(|| DOCUMENTS.iter().find_map(|streams| file.copy(path, streams)).map(Self::File))
            .unwrap_or_default()
    }
}

impl Objects {
    /// Gives its mark.
    pub(super) fn add(&mut self, object: Object) -> Result<String, Error> {
        if let Object::Equation(bytes) | Object::Workbook(bytes) | Object::File(bytes) = &object {
            self.bytes += bytes.len();
        }
        if self.bytes > MAX_PART_BYTES {
            return Err(limits::over(format_args!("{} MiB of embedded files", MAX_PART_BYTES / MIB)));
        }
        self.list.push(object);
        Ok(mark(self.list.len() - 1))
    }
}

pub(super) fn mark(index: usize) -> String {
    format!("{OBJECT}{index}{OBJECT}")
}
