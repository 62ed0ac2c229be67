//! The lexical rules of the HTML standard: names, attributes and comments, as ranges of the source.

use std::ops::Range;

use memchr::{memchr, memchr_iter};

use super::names::NameHash;

/// Each byte of a name in lower case, and zero for those that end one.
const NAME_BYTES: [u8; 256] = {
    let (mut table, mut byte) = ([0xFF; 256], 1_u8);
    while byte < 0xFF {
        let ends_name = byte.is_ascii_whitespace() || matches!(byte, b'/' | b'>' | b'=');
        table[byte as usize] = if ends_name { 0 } else { byte.to_ascii_lowercase() };
        byte += 1;
    }
    table
};

/// How a tag ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Plain,
    SelfClosing,
    /// The source ends first, and the tag does not count.
    CutOff,
}

/// A position in the source.
pub(super) struct Scanner<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) at: usize,
}

impl<'a> Scanner<'a> {
    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    #[inline]
    fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) {
        while self.peek().is_some_and(&skipped) {
            self.at += 1;
        }
    }

    #[inline]
    pub(super) fn tag_name(&mut self) -> NameHash {
        let mut name = self.name(NameHash::default());
        while self.peek() == Some(b'=') {
            self.at += 1;
            name = self.name(name.add(b'='));
        }
        name
    }

    #[inline]
    fn name(&mut self, mut name: NameHash) -> NameHash {
        while let Some(byte @ 1..) = self.peek().map(|byte| NAME_BYTES[usize::from(byte)]) {
            name = name.add(byte);
            self.at += 1;
        }
        name
    }

    /// Reads the rest of a tag, and gives `each` the name and the value of every attribute.
    #[inline]
    pub(super) fn attributes(&mut self, mut each: impl FnMut(NameHash, Range<usize>)) -> Ending {
        while let Some(byte) = self.peek() {
            self.at += 1;
            match byte {
                b'>' => return Ending::Plain,
                b'/' if self.peek() == Some(b'>') => {
                    self.at += 1;
                    return Ending::SelfClosing;
                }
                b'/' | b' ' | b'\n' | b'\t' | b'\r' | b'\x0C' => {}
                _ => {
                    let name = self.name(NameHash::default().add(byte.to_ascii_lowercase()));
                    each(name, self.value());
                }
            }
        }
        Ending::CutOff
    }

    #[inline]
    fn value(&mut self) -> Range<usize> {
        self.skip_while(|byte| byte.is_ascii_whitespace());
        if self.peek() != Some(b'=') {
            return 0..0;
        }
        self.at += 1;
        self.skip_while(|byte| byte.is_ascii_whitespace());
        let start = self.at;
        let Some(quote @ (b'"' | b'\'')) = self.peek() else {
            self.skip_while(|byte| byte != b'>' && !byte.is_ascii_whitespace());
            return start..self.at;
        };
        self.at += 1;
        let end = memchr(quote, self.rest()).map_or(self.bytes.len(), |len| self.at + len);
        self.at = self.bytes.len().min(end + 1);
        start + 1..end
    }

    /// Passes a comment, a doctype or a processing instruction, from its `<`.
    pub(super) fn skip_declaration(&mut self) {
        let rest = self.rest();
        let is_comment = rest.starts_with(b"<!--");
        // The dashes that open a comment may also close it, as in `<!-->`.
        let closes = |&at: &usize| !is_comment || rest[..at].ends_with(b"--") || rest[4..at].ends_with(b"--!");
        self.at += memchr_iter(b'>', rest).find(closes).map_or(rest.len(), |at| at + 1);
    }
}
