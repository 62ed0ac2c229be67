//! Feeds html5gum's tokens to the tree builder without copying them.
//!
//! The reader and the sink share one cursor, so the sink can jump over scripts, styles and SVG with a vectorised
//! search instead of tokenizing them.

use std::cell::Cell;
use std::convert::Infallible;

use html5gum::{Emitter, Reader, State, Tokenizer};
use memchr::{memchr, memchr2};

use super::build::{Builder, hash};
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

const TAGS_BETWEEN_CHECKS: usize = 4096;

/// Parses a page or a fragment. In `xhtml`, any element can close itself.
pub(crate) fn parse<'a>(source: &'a str, xhtml: bool, stop: &Stop) -> Result<Dom<'a>, Error> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(Error::Failed("the page is over 512 MiB of markup; read it in raw mode".into()));
    }
    let rest = Cell::new(source.as_bytes());
    let mut builder = Builder::new(source);
    let sink = Sink::new(&mut builder, &rest, xhtml);
    for Ok(nodes) in Tokenizer::new_with_emitter(Cursor(&rest), sink) {
        stop.check()?;
        if nodes > MAX_NODES {
            return Err(Error::Failed("the page has over a million elements and texts; read it in raw mode".into()));
        }
    }
    Ok(builder.finish())
}

struct Cursor<'c, 'a>(&'c Cell<&'a [u8]>);

impl Reader for Cursor<'_, '_> {
    type Error = Infallible;

    #[inline]
    fn read_byte(&mut self) -> Result<Option<u8>, Infallible> {
        Ok(self.0.get().split_first().map(|(&byte, rest)| {
            self.0.set(rest);
            byte
        }))
    }

    fn try_read_string(&mut self, wanted: &[u8], case_sensitive: bool) -> Result<bool, Infallible> {
        let Some((next, rest)) = self.0.get().split_at_checked(wanted.len()) else { return Ok(false) };
        let found = if case_sensitive { next == wanted } else { next.eq_ignore_ascii_case(wanted) };
        if found {
            self.0.set(rest);
        }
        Ok(found)
    }

    // Each caller passes a constant needle, so inlining leaves only one arm of the match.
    #[expect(clippy::inline_always)]
    #[inline(always)]
    fn read_until<'b>(&'b mut self, needle: &[u8], _: &'b mut [u8; 4]) -> Result<Option<&'b [u8]>, Infallible> {
        let input = self.0.get();
        let Some(first) = input.first() else { return Ok(None) };
        // In text and values there is no need to stop at NUL and CR: the writer deals with both.
        let found = match *needle {
            _ if needle.contains(first) => Some(1),
            [a, b, 0, b'\r'] => memchr2(a, b, input),
            [a, 0, b'\r'] => memchr(a, input),
            _ => input.iter().position(|&byte| byte <= b'`' && needle.contains(&byte)),
        };
        let (chunk, rest) = input.split_at(found.unwrap_or(input.len()));
        self.0.set(rest);
        Ok(Some(chunk))
    }
}

/// A text or attribute value being read: a range of the source for as long as it equals one.
#[derive(Default)]
struct Run {
    span: Span,
    copy: Vec<u8>,
}

impl Run {
    #[inline]
    fn push(&mut self, chunk: &[u8], source: &[u8]) {
        if self.copy.is_empty() {
            let at = chunk.as_ptr().addr().wrapping_sub(source.as_ptr().addr());
            if self.span.len == 0 && at < source.len() {
                self.span = Span::new(at, chunk.len());
                return;
            }
            if at == self.span.range().end && at < source.len() {
                self.span.len += chunk.len() as u32;
                return;
            }
            self.copy.extend_from_slice(&source[self.span.range()]);
        }
        self.copy.extend_from_slice(chunk);
    }

    #[inline]
    fn take(&mut self, dom: &mut Dom) -> Span {
        let mut span = std::mem::take(&mut self.span);
        if !self.copy.is_empty() {
            span = match std::str::from_utf8(&self.copy) {
                Ok(text) => dom.own(text),
                Err(_) => dom.own(&String::from_utf8_lossy(&self.copy)),
            };
            self.copy.clear();
        }
        span
    }
}

/// A name's first letter comes alone, and is not worth a call to copy it.
#[inline]
fn push_name(name: &mut Vec<u8>, chunk: &[u8]) {
    match chunk {
        &[letter] => name.push(letter),
        _ => name.extend_from_slice(chunk),
    }
}

/// What the attribute being read is.
#[derive(Clone, Copy)]
enum Reading {
    Name,
    Value(Attr),
    Skipped,
}

struct Sink<'c, 'a> {
    builder: &'c mut Builder<'a>,
    rest: &'c Cell<&'a [u8]>,
    source: &'a [u8],
    xhtml: bool,
    text: Run,
    value: Run,
    name: Vec<u8>,
    attr_name: Vec<u8>,
    reading: Reading,
    first_attr: usize,
    /// The name of the `title` or `textarea` whose text is being read.
    last_start: Vec<u8>,
    kind: TagKind,
    /// Cleared once an SVG has no end, so that no later one searches the whole page again.
    svg_balanced: bool,
    tags: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum TagKind {
    Start,
    SelfClosing,
    End,
}

impl<'c, 'a> Sink<'c, 'a> {
    fn new(builder: &'c mut Builder<'a>, rest: &'c Cell<&'a [u8]>, xhtml: bool) -> Self {
        Self {
            builder,
            rest,
            source: rest.get(),
            xhtml,
            text: Run::default(),
            value: Run::default(),
            name: Vec::new(),
            attr_name: Vec::new(),
            reading: Reading::Skipped,
            first_attr: 0,
            last_start: Vec::new(),
            kind: TagKind::Start,
            svg_balanced: true,
            tags: 0,
        }
    }

    fn begin_tag(&mut self, kind: TagKind) {
        self.kind = kind;
        self.name.clear();
        self.first_attr = self.builder.dom.attrs.len();
    }

    fn flush_text(&mut self) {
        let span = self.text.take(&mut self.builder.dom);
        if span.len > 0 {
            self.builder.text(span);
        }
    }

    fn settle_attr_name(&mut self) {
        if matches!(self.reading, Reading::Name) {
            let earlier = &self.builder.dom.attrs[self.first_attr..];
            let attr = Attr::parse(&self.attr_name).filter(|&attr| earlier.iter().all(|other| other.0 != attr));
            self.reading = attr.map_or(Reading::Skipped, Reading::Value);
        }
    }

    fn flush_attr(&mut self) {
        self.settle_attr_name();
        if let Reading::Value(attr) = std::mem::replace(&mut self.reading, Reading::Skipped) {
            let mut value = self.value.take(&mut self.builder.dom);
            if value.len as usize > MAX_VALUE_BYTES && !matches!(attr, Attr::Data | Attr::Tex | Attr::Alt | Attr::Style)
            {
                value.len = self.builder.dom.resolve(value).floor_char_boundary(MAX_VALUE_BYTES) as u32;
            }
            self.builder.dom.attrs.push((attr, value));
        }
    }

    /// Moves the cursor past `len` bytes, which become a text node if they are to be kept.
    fn jump(&mut self, len: usize, keep: bool) {
        let rest = self.rest.get();
        if keep && len > 0 {
            self.builder.text(Span::new(self.source.len() - rest.len(), len));
        }
        self.rest.set(&rest[len..]);
    }

    fn start_tag(&mut self, tag: Tag, name: u32) -> Option<State> {
        let attrs = Span::new(self.first_attr, self.builder.dom.attrs.len() - self.first_attr);
        let foreign = matches!(tag, Tag::Svg | Tag::Math) || self.builder.is_open(Tag::Math);
        let in_svg = self.builder.is_open(Tag::Svg);
        self.builder.start(if matches!(tag, Tag::Xmp | Tag::Plaintext) { Tag::Pre } else { tag }, name, attrs);
        if self.kind == TagKind::SelfClosing && (self.xhtml || foreign || in_svg) && !tag.is_void() {
            self.builder.end(tag, name);
            return None;
        }
        let mut rest = self.rest.get();
        if matches!(tag, Tag::Iframe | Tag::Style) && self.builder.is_open(Tag::Noscript) {
            // Browsers do not parse what is in a `noscript`, so an end tag missing there goes unnoticed.
            let len = raw_text_len(&rest[..rest.len().min(MAX_NOSCRIPT_BYTES)], b"noscript");
            if len < MAX_NOSCRIPT_BYTES {
                rest = &rest[..len];
            }
        }
        match tag {
            Tag::Script => self.jump(script_len(rest), true),
            Tag::Style | Tag::Xmp => self.jump(raw_text_len(rest, &self.name), true),
            Tag::Iframe | Tag::Fallback => self.jump(raw_text_len(rest, &self.name), false),
            Tag::Plaintext => self.jump(rest.len(), true),
            Tag::Svg if self.svg_balanced => match svg_len(rest) {
                Some(len) => self.jump(len, false),
                None => self.svg_balanced = false,
            },
            Tag::Title | Tag::Textarea if !in_svg => {
                self.last_start.clone_from(&self.name);
                return Some(State::RcData);
            }
            _ => {}
        }
        None
    }
}

impl Emitter for Sink<'_, '_> {
    /// A pause for the caller to check its limits, with the number of nodes so far.
    type Token = usize;

    #[inline]
    fn pop_token(&mut self) -> Option<usize> {
        (self.tags >= TAGS_BETWEEN_CHECKS).then(|| {
            self.tags = 0;
            self.builder.dom.len()
        })
    }

    #[inline]
    fn emit_string(&mut self, chunk: &[u8]) {
        self.text.push(chunk, self.source);
    }

    fn init_start_tag(&mut self) {
        self.begin_tag(TagKind::Start);
    }

    fn init_end_tag(&mut self) {
        self.begin_tag(TagKind::End);
    }

    #[inline]
    fn push_tag_name(&mut self, chunk: &[u8]) {
        push_name(&mut self.name, chunk);
    }

    fn set_self_closing(&mut self) {
        if self.kind == TagKind::Start {
            self.kind = TagKind::SelfClosing;
        }
    }

    fn init_attribute(&mut self) {
        self.flush_attr();
        self.attr_name.clear();
        self.reading = Reading::Name;
    }

    #[inline]
    fn push_attribute_name(&mut self, chunk: &[u8]) {
        push_name(&mut self.attr_name, chunk);
    }

    /// Jumps over a quoted value that is not kept, which may be a long document full of character references.
    fn init_attribute_value(&mut self) {
        self.settle_attr_name();
        let rest = self.rest.get();
        if let (Reading::Skipped, &[.., quote @ (b'"' | b'\'')]) =
            (self.reading, &self.source[..self.source.len() - rest.len()])
        {
            self.jump(memchr(quote, rest).unwrap_or(0), false);
        }
    }

    fn push_attribute_value(&mut self, chunk: &[u8]) {
        if matches!(self.reading, Reading::Value(_)) {
            self.value.push(chunk, self.source);
        }
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.flush_attr();
        self.flush_text();
        self.tags += 1;
        let (tag, name) = (Tag::parse(&self.name).unwrap_or(Tag::Other), hash(&self.name));
        if self.kind == TagKind::End {
            self.builder.end(if tag == Tag::Xmp { Tag::Pre } else { tag }, name);
            return None;
        }
        self.start_tag(tag, name)
    }

    fn emit_eof(&mut self) {
        self.flush_text();
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.name == self.last_start
    }

    /// Makes `CDATA` sections text, as they are in XML.
    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        self.xhtml || self.builder.is_open(Tag::Math)
    }

    #[inline]
    fn should_emit_errors(&mut self) -> bool {
        false
    }

    #[inline]
    fn emit_error(&mut self, _: html5gum::Error) {}
    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn init_comment(&mut self) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn emit_current_comment(&mut self) {}
    fn init_doctype(&mut self) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn set_force_quirks(&mut self) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn emit_current_doctype(&mut self) {}
    fn init_processing_instruction(&mut self) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
    fn emit_current_processing_instruction(&mut self) {}
}
