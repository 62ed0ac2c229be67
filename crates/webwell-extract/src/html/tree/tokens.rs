//! Reads the source as tags and texts, and feeds them to the tree builder without copying them.
//!
//! Scripts, styles, SVG and unused attributes are jumped over with a vectorised search, which a general tokenizer
//! cannot do. `reference.rs` holds the result to html5ever's.

use std::borrow::Cow;
use std::ops::Range;

use htmlize::Context;
use memchr::{memchr, memchr2, memmem};

use super::build::Builder;
use super::names::NameHash;
use super::scan::{Ending, Scanner};
use super::skip::{raw_text_len, script_len, svg_len};
use super::{Attr, Dom, Span, Tag};
use crate::{Error, Stop};

/// The most elements and runs of text in one page.
const MAX_NODES: usize = 1_000_000;

/// Spans are 32 bits wide, and must also cover the text that the tree owns.
const MAX_SOURCE_BYTES: usize = 512 << 20;

/// Attributes that name or point to something are cut off here, since each may be read many times.
const MAX_VALUE_BYTES: usize = 4096;

/// How far the end of a `noscript` is looked for from a frame or a style in it.
const MAX_NOSCRIPT_BYTES: usize = 16 << 10;

/// Parses a page or a fragment. In `xhtml`, any element can close itself.
pub(crate) fn parse<'a>(source: &'a str, xhtml: bool, stop: &Stop) -> Result<Dom<'a>, Error> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(Error::Failed("the page is over 512 MiB of markup; read it in raw mode".into()));
    }
    let scanner = Scanner { bytes: source.as_bytes(), at: 0 };
    let mut parser =
        Parser { scanner, builder: Builder::new(source), text: Span::default(), xhtml, svg_balanced: true };
    while !parser.scanner.rest().is_empty() {
        stop.check()?;
        if parser.builder.dom.len() > MAX_NODES {
            return Err(Error::Failed("the page has over a million elements and texts; read it in raw mode".into()));
        }
        parser.token();
    }
    parser.flush_text();
    Ok(parser.builder.finish())
}

/// The `charset`, `http-equiv` and `content` of each `meta` tag, in a page of any encoding that extends ASCII.
pub(crate) fn meta_tags(bytes: &[u8]) -> impl Iterator<Item = [&[u8]; 3]> {
    const WANTED: [NameHash; 3] = [NameHash::of(b"charset"), NameHash::of(b"http-equiv"), NameHash::of(b"content")];
    let mut scanner = Scanner { bytes, at: 0 };
    std::iter::from_fn(move || {
        loop {
            scanner.at += memchr(b'<', scanner.rest())?;
            if scanner.rest().starts_with(b"<!") {
                scanner.skip_declaration();
                continue;
            }
            scanner.at += 1;
            if scanner.rest().first()?.is_ascii_alphabetic() {
                let (name, mut values) = (scanner.tag_name(), [&bytes[..0]; 3]);
                scanner.attributes(|name, value| {
                    if let Some(index) = WANTED.iter().position(|&wanted| wanted == name) {
                        values[index] = &bytes[value];
                    }
                });
                if name == NameHash::of(b"meta") {
                    return Some(values);
                }
            }
        }
    })
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    builder: Builder<'a>,
    /// The text since the last tag, which comments do not interrupt.
    text: Span,
    xhtml: bool,
    /// Cleared once an SVG has no end, so that no later one searches the whole page again.
    svg_balanced: bool,
}

impl Parser<'_> {
    fn token(&mut self) {
        match self.scanner.rest() {
            [b'<', letter, ..] if letter.is_ascii_alphabetic() => self.start_tag(),
            [b'<', b'/', letter, ..] if letter.is_ascii_alphabetic() => self.end_tag(),
            [b'<', b'!' | b'?', ..] | [b'<', b'/', _, ..] => self.declaration(),
            _ => self.text(),
        }
    }

    fn text(&mut self) {
        let Scanner { bytes, at: start } = self.scanner;
        let mut end = memchr2(b'<', b'&', &bytes[start + 1..]).map_or(bytes.len(), |len| start + 1 + len);
        let span = if bytes[start] == b'&' || bytes.get(end) == Some(&b'&') {
            end = memchr(b'<', &bytes[end..]).map_or(bytes.len(), |len| end + len);
            unescaped(&mut self.builder.dom, start..end, Context::General)
        } else {
            Span::new(start, end - start)
        };
        self.scanner.at = end;
        self.add_text(span);
    }

    fn add_text(&mut self, span: Span) {
        if span.len > 0 {
            self.text = if self.text.len == 0 { span } else { self.builder.dom.join(self.text, span) };
        }
    }

    fn flush_text(&mut self) {
        if self.text.len > 0 {
            self.builder.text(std::mem::take(&mut self.text));
        }
    }

    fn declaration(&mut self) {
        const OPEN: &[u8] = b"<![CDATA[";
        let rest = self.scanner.rest();
        if !rest.starts_with(OPEN) || !(self.xhtml || self.builder.is_open(Tag::Math)) {
            return self.scanner.skip_declaration();
        }
        let end = memmem::find(rest, b"]]>").unwrap_or(rest.len());
        self.add_text(Span::new(self.scanner.at + OPEN.len(), end - OPEN.len()));
        self.scanner.at += rest.len().min(end + 3);
    }

    fn end_tag(&mut self) {
        self.flush_text();
        self.scanner.at += 2;
        let name = self.scanner.tag_name();
        if self.scanner.attributes(|_, _| {}) != Ending::CutOff {
            let tag = Tag::named(name).unwrap_or(Tag::Other);
            self.builder.end(if tag == Tag::Xmp { Tag::Pre } else { tag }, name);
        }
    }

    fn start_tag(&mut self) {
        self.flush_text();
        self.scanner.at += 1;
        let start = self.scanner.at;
        let name = self.scanner.tag_name();
        let (tag, spelling) = (Tag::named(name).unwrap_or(Tag::Other), start..self.scanner.at);
        let (attrs, ending) = self.attributes();
        if ending == Ending::CutOff {
            return;
        }
        let in_svg = self.builder.is_open(Tag::Svg);
        let is_xml = self.xhtml || in_svg || matches!(tag, Tag::Svg | Tag::Math) || self.builder.is_open(Tag::Math);
        self.builder.start(if matches!(tag, Tag::Xmp | Tag::Plaintext) { Tag::Pre } else { tag }, name, attrs);
        if ending == Ending::SelfClosing && is_xml && !tag.is_void() {
            return self.builder.end(tag, name);
        }
        let (rest, spelling) = (self.scanner.rest(), &self.scanner.bytes[spelling]);
        match tag {
            Tag::Script => self.jump(script_len(rest), true),
            Tag::Style | Tag::Xmp => self.jump(self.raw_text_len(spelling), true),
            Tag::Iframe | Tag::Fallback => self.jump(self.raw_text_len(spelling), false),
            Tag::Plaintext => self.jump(rest.len(), true),
            Tag::Svg if self.svg_balanced => match svg_len(rest) {
                Some(len) => self.jump(len, false),
                None => self.svg_balanced = false,
            },
            Tag::Title | Tag::Textarea if !in_svg => {
                let text = self.scanner.at..self.scanner.at + raw_text_len(rest, spelling);
                self.scanner.at = text.end;
                self.text = unescaped(&mut self.builder.dom, text, Context::General);
            }
            _ => {}
        }
    }

    /// Keeps the first of each attribute that the reader has a use for.
    fn attributes(&mut self) -> (Span, Ending) {
        let dom = &mut self.builder.dom;
        let (first, mut seen) = (dom.attrs.len(), 0_u128);
        let ending = self.scanner.attributes(|name, mut value| {
            let Some(attr) = Attr::named(name).filter(|&attr| seen & (1 << attr as u8) == 0) else { return };
            seen |= 1 << attr as u8;
            if value.len() > MAX_VALUE_BYTES && !matches!(attr, Attr::Data | Attr::Tex | Attr::Alt | Attr::Style) {
                value.end = dom.source.floor_char_boundary(value.start + MAX_VALUE_BYTES);
            }
            if attr == Attr::Srcset {
                // Only the first of its addresses is of use.
                let text = &dom.source[value.clone()];
                value.end -= text.trim_ascii_start().split_once(' ').map_or(0, |(_, rest)| rest.len());
            }
            // A reference in a class is as meaningless decoded as it is written.
            let span = if attr != Attr::Class && memchr(b'&', &dom.source.as_bytes()[value.clone()]).is_some() {
                unescaped(dom, value, Context::Attribute)
            } else {
                Span::new(value.start, value.len())
            };
            dom.attrs.push((attr, span));
        });
        (Span::new(first, dom.attrs.len() - first), ending)
    }

    /// Browsers do not parse what is in a `noscript`, so an end tag missing there goes unnoticed.
    fn raw_text_len(&self, name: &[u8]) -> usize {
        let mut rest = self.scanner.rest();
        if self.builder.is_open(Tag::Noscript) {
            let len = raw_text_len(&rest[..rest.len().min(MAX_NOSCRIPT_BYTES)], b"noscript");
            if len < MAX_NOSCRIPT_BYTES {
                rest = &rest[..len];
            }
        }
        raw_text_len(rest, name)
    }

    /// Moves past `len` bytes, which become a text node if they are to be kept.
    fn jump(&mut self, len: usize, keep: bool) {
        if keep && len > 0 {
            self.builder.text(Span::new(self.scanner.at, len));
        }
        self.scanner.at += len;
    }
}

fn unescaped(dom: &mut Dom, range: Range<usize>, context: Context) -> Span {
    let source = dom.source;
    match htmlize::unescape_in(&source[range.clone()], context) {
        Cow::Borrowed(_) => Span::new(range.start, range.len()),
        Cow::Owned(text) => dom.own(&text),
    }
}
