//! The container of Office 97 files, which holds named streams.

use std::io::{Cursor, Read, Write};

use cfb::CompoundFile;

use crate::Error;

pub(super) const SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";
pub(super) const ENCRYPTED_PACKAGE: &str = "EncryptedPackage";

pub(super) struct Compound(CompoundFile<Cursor<Vec<u8>>>);

pub(super) fn too_old(program: &str) -> Error {
    Error::Unsupported(format!(
        "the file is in a format from before {program} 97, which cannot be read; look for a newer copy"
    ))
}

impl Compound {
    pub(super) fn open(bytes: &[u8]) -> Option<Self> {
        CompoundFile::open(Cursor::new(bytes.to_vec())).ok().map(Self)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.exists(name)
    }

    pub(super) fn stream(&mut self, name: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.open_stream(name).ok()?.read_to_end(&mut bytes).ok().map(|_| bytes)
    }

    /// Writes over a stream, which may grow.
    pub(super) fn write(&mut self, name: &str, bytes: &[u8]) -> Option<()> {
        let mut stream = self.0.open_stream(name).ok()?;
        stream.write_all(bytes).and_then(|()| stream.flush()).ok()
    }

    /// These streams of a folder, as a file of their own. `None` if the first is missing.
    pub(super) fn copy(&mut self, folder: &str, names: &[&str]) -> Option<Vec<u8>> {
        self.has(&format!("{folder}/{}", names.first()?)).then_some(())?;
        let mut copy = CompoundFile::create(Cursor::new(Vec::new())).ok()?;
        for name in names {
            let Some(bytes) = self.stream(&format!("{folder}/{name}")) else { continue };
            copy.create_stream(name)
                .and_then(|mut stream| stream.write_all(&bytes).and_then(|()| stream.flush()))
                .ok()?;
        }
        Some(Self(copy).into_bytes())
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        self.0.into_inner().into_inner()
    }
}
