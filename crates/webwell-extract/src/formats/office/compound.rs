//! The container of Office 97 files, which holds named streams.

use std::io::{Cursor, Read, Write};

use cfb::CompoundFile;

pub(super) struct Compound(CompoundFile<Cursor<Vec<u8>>>);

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

    pub(super) fn into_bytes(self) -> Vec<u8> {
        self.0.into_inner().into_inner()
    }
}
