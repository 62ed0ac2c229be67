//! Decides what a body is, from its `Content-Type` and its first bytes.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::{Error, charset};

/// How many bytes are looked at, so that a download's start and the whole body get one verdict.
const WINDOW: usize = 1024;

/// The kinds of body that can be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// HTML or XHTML.
    Html,
    /// A PDF file.
    Pdf,
    /// Any other text: plain, Markdown, JSON, XML, YAML, source code.
    Text,
}

/// Tells what a body is from its `Content-Type` header and its first 1,024 bytes.
///
/// The bytes settle a missing, generic or plainly wrong type.
///
/// # Errors
///
/// [`Error::Unsupported`] if the body is not HTML, PDF or text.
pub fn sniff(content_type: Option<&str>, first_bytes: &[u8]) -> Result<Kind, Error> {
    identify(content_type, first_bytes).map(|(kind, _)| kind)
}

/// The kind, and the media type that the body is read as.
pub(crate) fn identify(content_type: Option<&str>, bytes: &[u8]) -> Result<(Kind, String), Error> {
    let head = &bytes[..bytes.len().min(WINDOW)];
    let declared = content_type.map(media_type).unwrap_or_default();
    let declared_kind = kind_of(&declared);
    let text = readable_start(content_type, head);
    let start = text.trim_start().to_ascii_lowercase();
    let found = |kind, media_type: &str| Ok((kind, media_type.to_owned()));

    // Readers accept junk before the signature, but a page about PDFs may quote it too.
    let quotes_signature = matches!(declared_kind, Some(Kind::Html | Kind::Text)) || !is_binary(&text);
    if start.starts_with("%pdf-") || (text.contains("%PDF-") && (declared_kind == Some(Kind::Pdf) || !quotes_signature))
    {
        return found(Kind::Pdf, "application/pdf");
    }
    let generic = is_generic(&declared);
    let page = starts_page(&start);
    if !page && is_binary(&text) {
        return match declared_kind {
            Some(Kind::Pdf) => found(Kind::Pdf, "application/pdf"),
            Some(_) => Err(unsupported(&format!("the body is binary data, although it is labelled {declared}"))),
            None if generic => Err(unsupported("the body is binary data")),
            None => Err(unsupported(&format!("the body is {declared}"))),
        };
    }
    let json = starts_json(&start);
    match declared_kind {
        Some(Kind::Html) if json => found(Kind::Text, "application/json"),
        Some(Kind::Text) if page && matches!(&*declared, "text/xml" | "application/xml") => {
            found(Kind::Html, "application/xhtml+xml")
        }
        Some(kind @ (Kind::Html | Kind::Text)) => Ok((kind, declared)),
        _ if page || (generic && starts_fragment(&start)) => found(Kind::Html, "text/html"),
        Some(_) if !json => found(Kind::Pdf, "application/pdf"),
        None if !generic => Err(unsupported(&format!("the body is {declared}"))),
        _ if json => found(Kind::Text, "application/json"),
        _ if start.starts_with("<?xml") => found(Kind::Text, "application/xml"),
        _ => found(Kind::Text, "text/plain"),
    }
}

fn unsupported(cause: &str) -> Error {
    Error::Unsupported(format!("{cause}; only HTML, PDF and text can be read"))
}

/// The header's type in lower case, or nothing if it is malformed. It is quoted in errors, so it must be a token.
fn media_type(header: &str) -> String {
    const MAX_LENGTH: usize = 128;
    let name = header.split([';', ',']).next().unwrap_or_default().trim();
    let is_token = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/+-._".contains(&byte));
    if is_token && name.contains('/') && name.len() <= MAX_LENGTH { name.to_ascii_lowercase() } else { String::new() }
}

fn kind_of(media_type: &str) -> Option<Kind> {
    let (top, subtype) = media_type.split_once('/')?;
    match (top, subtype.strip_prefix("x-").unwrap_or(subtype)) {
        ("text", "html") | ("application", "xhtml+xml") => Some(Kind::Html),
        ("application" | "text", "pdf") => Some(Kind::Pdf),
        ("text", _)
        | (
            "application",
            "json" | "ndjson" | "jsonl" | "xml" | "yaml" | "toml" | "javascript" | "ecmascript" | "typescript" | "sh"
            | "sql" | "tex",
        ) => Some(Kind::Text),
        _ => ["+json", "+xml", "+yaml"].iter().any(|suffix| subtype.ends_with(suffix)).then_some(Kind::Text),
    }
}

fn is_generic(media_type: &str) -> bool {
    let subtype = media_type.split_once('/').map_or("unknown", |(_, subtype)| subtype);
    matches!(subtype, "unknown" | "octet-stream" | "binary" | "download" | "x-download" | "force-download")
}

/// Only ASCII matters here, so any encoding but UTF-16 can be read as UTF-8.
fn readable_start(content_type: Option<&str>, head: &[u8]) -> String {
    let wide = content_type.and_then(charset::parameter).filter(|&named| named == UTF_16LE || named == UTF_16BE);
    let encoding: &'static Encoding = wide.unwrap_or(encoding_rs::UTF_8);
    encoding.decode(head).0.into_owned()
}

/// Compressed data is about one tenth control codes. Text may hold a stray one.
fn is_binary(text: &str) -> bool {
    let controls = text.bytes().filter(|byte| matches!(byte, 0..=8 | 0x0E..=0x1A | 0x1C..=0x1F)).count();
    controls > 1 && controls * 50 > text.chars().count()
}

fn starts_json(start: &str) -> bool {
    let inside = |opener| start.strip_prefix(opener).map(str::trim_start);
    inside('{').is_some_and(|rest| rest.starts_with('"')) || inside('[').is_some_and(|rest| rest.starts_with('{'))
}

fn starts_page(start: &str) -> bool {
    opens_with(start, &["!doctype html", "html", "head", "body"])
}

/// The tags that the WHATWG MIME Sniffing standard takes as HTML, and their modern peers.
fn starts_fragment(start: &str) -> bool {
    const TAGS: [&str; 20] = [
        "script", "iframe", "h1", "h2", "div", "font", "table", "a", "style", "title", "b", "br", "p", "meta", "link",
        "article", "main", "section", "header", "ul",
    ];
    opens_with(start, &TAGS) || (start.starts_with("<!--") && !start.contains("-->"))
}

/// Whether the first tag after any XML declaration and comments is one of `names`.
fn opens_with(mut start: &str, names: &[&str]) -> bool {
    while let Some((_, closer)) = [("<?", "?>"), ("<!--", "-->")].iter().find(|(opener, _)| start.starts_with(opener)) {
        start = start.split_once(closer).map_or("", |(_, rest)| rest.trim_start());
    }
    let ends_name = |rest: &str| rest.starts_with(|c: char| c == '>' || c == '/' || c.is_ascii_whitespace());
    start.strip_prefix('<').is_some_and(|tag| names.iter().any(|name| tag.strip_prefix(name).is_some_and(ends_name)))
}
