//! The headers, footers and comments of an RTF file, which anydoc skips. They are made into a file of their own.

use super::blocks::flatten;
use super::marks::{self, SECTION};
use super::rtf::tokens;
use super::sections::{Outline, comment};
use crate::markdown::{Block, Span};

#[derive(Clone, Copy)]
enum Kind {
    Fonts,
    RunningLine,
    Author,
    Comment,
}

pub(super) struct Asides {
    /// Each of them after a section's mark.
    pub(super) file: Vec<u8>,
    kinds: Vec<Kind>,
}

impl Asides {
    /// `None` if there are none.
    pub(super) fn find(bytes: &[u8]) -> Option<Self> {
        // What stands before the first group names the code page.
        let head = bytes.iter().skip(1).position(|&byte| byte == b'{')? + 1;
        let mut asides = Self { file: bytes[..head].to_vec(), kinds: Vec::new() };
        let mut depth = 0_usize;
        for (token, word, _) in tokens(bytes) {
            if depth > 0 {
                asides.file.extend(token);
                depth = depth + usize::from(token == b"{") - usize::from(token == b"}");
                continue;
            }
            let kind = match word {
                b"fonttbl" => Kind::Fonts,
                b"header" | b"headerl" | b"headerr" | b"headerf" | b"footer" | b"footerl" | b"footerr" | b"footerf" => {
                    Kind::RunningLine
                }
                b"atnauthor" => Kind::Author,
                b"annotation" => Kind::Comment,
                _ => continue,
            };
            let (mark, index) = ((SECTION as u16).cast_signed(), asides.kinds.len());
            let opening = match kind {
                Kind::Fonts => r"{\fonttbl ".to_owned(),
                _ => format!(r"\par\pard\plain{{\uc0\u{mark} {index}}}\par{{"),
            };
            asides.file.extend(opening.bytes());
            asides.kinds.push(kind);
            depth = 1;
        }
        asides.file.extend(br"\par}");
        asides.kinds.iter().any(|kind| !matches!(kind, Kind::Fonts)).then_some(asides)
    }

    /// Takes what was read from their file.
    pub(super) fn add_to(&self, outline: &mut Outline, blocks: &[Block]) {
        let mut author = String::new();
        for part in blocks.chunk_by(|_, next| !matches!(next, Block::PageBreak { .. })) {
            let Block::PageBreak { number, .. } = part[0] else { continue };
            let mut spans = Vec::new();
            flatten(part.to_vec(), &mut spans);
            let text = marks::plain(Span::text(&spans).trim());
            match self.kinds.get(number) {
                Some(Kind::RunningLine) => outline.running_lines.add(&text),
                Some(Kind::Author) => author = text,
                Some(Kind::Comment) => outline.comments.push(comment(&std::mem::take(&mut author), &text)),
                _ => {}
            }
        }
    }
}
